//! A table in a few numbers.

use super::digest::{PIECE, Sums, digests};
use super::{CELL_WORK, Store, Table};
use grundy_core::{Budget, Int, Nimber, Position, Result};
use grundy_kernels::table::{Cell, with_cells};

/// Beyond this value a histogram is longer than any table that could fill it.
const MAX_HISTOGRAM: u64 = u32::MAX as u64;

/// A table in a few numbers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The number of legal positions.
    pub count: u64,
    /// The largest value, and the first position that has it. `None` if no position is legal.
    pub max: Option<(Nimber, Position)>,
    /// The number of positions of value 0.
    pub losing: u64,
    /// Over the values in order, `a += value; b += a` modulo 2^16, with b in the high half. It is ogsolve's.
    pub checksum: u32,
    /// How many positions have each value from 0 to the largest. Empty if that is 2^32 or more.
    pub histogram: Vec<u64>,
}

impl Table {
    /// Counts, the largest value and a checksum. It is an error if the histogram does not fit the budget
    /// beside the table.
    pub fn summary(&self, budget: &Budget) -> Result<Summary> {
        self.summary_to(MAX_HISTOGRAM, budget)
    }

    /// The summary, with a histogram that stops at the value `last`. A whole one can be larger than the table.
    pub(crate) fn summary_to(&self, last: u64, budget: &Budget) -> Result<Summary> {
        let meter = budget.start();
        let own = if let Store::Dense { values, .. } = &self.store { values.bytes() as u64 } else { 0 };
        let histogram = |max: u64| {
            let len = max.min(last) + 1;
            meter.lease(own + 8 * len).map(|_| vec![0; len as usize])
        };
        if let (Store::Dense { values, swapped: false, .. }, true) =
            (&self.store, self.legal.is_empty() && self.starts_at_origin())
        {
            return with_cells!(&values.cells, cells => {
                let digests = digests(cells, &meter)?;
                let max = digests.iter().map(|digest| digest.max).max().unwrap_or_default();
                let before = PIECE * digests.iter().take_while(|digest| digest.max < max).count();
                let first = before + cells[before..].iter().take_while(|&&value| value < max).count();
                let mut histogram = histogram(u64::from(Into::<u32>::into(max)))?;
                let mut sums = Sums::default();
                for (digest, piece) in digests.iter().zip(cells.chunks(PIECE)) {
                    sums = sums.then(digest.sums, piece.len());
                    histogram.iter_mut().zip(&digest.counts).for_each(|(times, &more)| *times += u64::from(more));
                    if digest.counts.is_empty() {
                        meter.tick(piece.len() as u64)?;
                        piece.iter().for_each(|value| histogram.get_mut(value.index()).into_iter().for_each(|times| *times += 1));
                    }
                }
                let max = Some((Nimber(max.into()), self.position(first)));
                Ok(Summary { count: cells.len() as u64, max, losing: histogram[0], checksum: sums.checksum(), histogram })
            });
        }
        let mut max: Option<(Int, usize)> = None;
        for (value, cell) in self.legal_cells().map(|cell| (self.value(cell), cell)) {
            meter.tick(CELL_WORK)?;
            if max.as_ref().is_none_or(|max| value > max.0) {
                max = Some((value, cell));
            }
        }
        let small = max.as_ref().and_then(|max| max.0.to_u64()).filter(|&max| max <= MAX_HISTOGRAM);
        let mut histogram = small.map(histogram).transpose()?.unwrap_or_default();
        let (mut count, mut losing, mut sums) = (0, 0, Sums::default());
        for value in self.legal_cells().map(|cell| self.value(cell)) {
            meter.tick(CELL_WORK)?;
            (count, losing) = (count + 1, losing + u64::from(value.is_zero()));
            value
                .to_usize()
                .and_then(|value| histogram.get_mut(value))
                .into_iter()
                .for_each(|times| *times += 1);
            let low = (value & Int::small(0xFFFF)).to_u64().unwrap_or(0) as u16;
            sums = sums.then(Sums(low, low), 1);
        }
        let max = max.map(|(value, cell)| (Nimber(value), self.position(cell)));
        Ok(Summary { count, max, losing, checksum: sums.checksum(), histogram })
    }
}

#[cfg(test)]
mod tests {
    use crate::{Budget, Game, Status};

    #[test]
    fn both_ways_give_the_summary_that_ogsolve_prints() {
        for rules in ["octal 0.6", "octal 0.6; require n < 1000"] {
            let summary = Game::parse(rules)
                .unwrap()
                .table(300, &Budget::new())
                .unwrap()
                .summary(&Budget::new())
                .unwrap();
            assert_eq!((summary.count, summary.losing, summary.checksum), (301, 12, 0x68D6_04B6));
            assert_eq!(summary.max, Some((15.into(), 278.into())));
            assert_eq!((summary.histogram.len(), summary.histogram.iter().sum::<u64>()), (16, 301));
        }
        let of = |rules: &str| {
            format!(
                "{:?}",
                Game::parse(rules).unwrap().table(5000, &Budget::new()).unwrap().summary(&Budget::new())
            )
        };
        assert_eq!(of("take 1..n/2"), of("take 1..n/2; require n < 10000"));
    }

    /// Few values, many in a byte, and more than a byte holds, in tables of several pieces.
    #[test]
    fn a_long_table_has_the_summary_of_its_values_on_any_threads() {
        for rules in ["take 1, 3, 4", "take 1..99", "take 1..n/900", "take 1..n/2"] {
            let table =
                Game::parse(rules).unwrap().table(2 * super::PIECE as u64 + 1234, &Budget::new()).unwrap();
            let values =
                Vec::from_iter(table.legal_cells().map(|cell| table.value(cell).to_usize().unwrap()));
            let (mut histogram, mut a, mut b) = (vec![0; values.iter().max().unwrap() + 1], 0, 0);
            for &value in &values {
                (histogram[value], a, b) =
                    (histogram[value] + 1, (a + value) % 65536, (b + a + value) % 65536);
            }
            let first = values.iter().position(|&value| value == histogram.len() - 1).unwrap();
            for threads in [1, 2] {
                let summary = table.summary(&Budget::new().threads(threads)).unwrap();
                assert_eq!(
                    (summary.checksum as usize, &summary.histogram),
                    (b << 16 | a, &histogram),
                    "{rules}"
                );
                assert_eq!(summary.max.unwrap().1, (first as u64).into(), "{rules}");
            }
        }
    }

    #[test]
    fn a_histogram_counts_beside_its_table_and_can_stop_short() {
        let table = Game::parse("take 1..n/2").unwrap().table(100_000, &Budget::new()).unwrap();
        let (whole, tight) = (table.summary(&Budget::new()).unwrap(), Budget::new().memory(500_000));
        assert!(table.summary(&tight).is_err());
        let short = table.summary_to(31, &tight).unwrap();
        assert_eq!((&short.histogram[..], short.max), (&whole.histogram[..32], whole.max));
    }

    #[test]
    fn a_box_has_the_values_of_the_whole_table() {
        let (budget, wythoff) = (Budget::new(), Game::named("wythoff").unwrap());
        let (whole, part) =
            (wythoff.table(9, &budget).unwrap(), wythoff.table_between([2, 5], [4, 9], &budget).unwrap());
        assert_eq!(
            part.iter().filter(|(position, value)| whole.get(position).as_ref() == Some(value)).count(),
            15
        );
        assert_eq!((part.get([1, 5]), part.get([2, 10])), (None, None));
        let far =
            Game::named("halving").unwrap().table_between(10u64.pow(18), 10u64.pow(18) + 2, &budget).unwrap();
        assert_eq!(
            (far.status(), far.get(10u64.pow(18) + 2).unwrap()),
            (Status::Proved, (10u64.pow(18) / 2 + 1).into())
        );
    }

    /// The misère values of Kayles and of Nim are from CGSuite's tests.
    #[test]
    fn misere_tables_have_the_published_values() {
        for (name, values) in [("kayles", "1 0 2 3 0 1"), ("nim", "1 0 2 3 4 5")] {
            let table = Game::named(name).unwrap().misere().table(5, &Budget::new()).unwrap();
            assert_eq!(
                table.iter().map(|(_, value)| value.to_string()).collect::<Vec<_>>().join(" "),
                values
            );
        }
    }
}
