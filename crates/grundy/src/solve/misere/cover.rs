//! A misère quotient that grows until it covers the positions that are asked about.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atoms::Atoms;
use crate::proof::{Series, Verified};
use grundy_core::{Error, Int, Meter, Part, Period, Position, Result};
use grundy_kernels::quotient::{Element, Monoid, Options, Search};

/// An option is a list of its parts, so it cannot have more copies of one.
const MAX_COPIES: usize = 1 << 10;
/// A period is looked for after each of so many heaps, and then as their number grows by one part in so many.
const SHORT_SERIES: usize = 64;

pub(super) struct Cover {
    search: Search,
    /// Atoms, in the order of the search.
    heaps: IndexSet<u32, FxBuildHasher>,
    /// For each board, its first heaps, if the periodicity theorem is about it.
    series: FxHashMap<usize, Option<Series>>,
    proved: Option<Rc<Proved>>,
}

/// What a cover has proved at some time.
pub(crate) struct Proved {
    verified: Verified,
    /// For each board whose heaps all have elements: those, and how many heaps the theorem has needed.
    periods: FxHashMap<usize, (Period, usize)>,
}

impl Proved {
    pub(crate) fn monoid(&self) -> &Monoid {
        self.verified.monoid()
    }

    pub(super) fn period(&self, board: usize) -> Option<&(Period, usize)> {
        self.periods.get(&board)
    }

    /// The misère value of an element, if it is below the cap.
    pub(super) fn value(&self, element: Element) -> Option<Int> {
        let value = self.monoid().values[usize::from(element)];
        (value < self.monoid().cap).then(|| i64::from(value).into())
    }

    pub(crate) fn reason(&self) -> String {
        let whole = if self.periods.is_empty() {
            ""
        } else {
            ", and holds for every heap by the periodicity theorem"
        };
        format!("a misère quotient of order {}, which is verified{whole}", self.monoid().order())
    }
}

impl Cover {
    pub(super) fn new(cap: u8, meter: &Meter) -> Result<Cover> {
        let (heaps, series, proved) = Default::default();
        Ok(Cover { search: Search::new(cap, meter)?, heaps, series, proved })
    }

    /// As far as the search has come. Nothing may rest on it.
    pub(super) fn candidate(&self) -> &Monoid {
        self.search.monoid()
    }

    /// Why it has stopped short, in a clause.
    pub(super) fn obstacle(&self) -> &'static str {
        match () {
            () if self.search.is_growing() => "no finite misère quotient was found",
            () if self.series.values().all(Option::is_some) => "no period of the misère quotient was found",
            () => "the periodicity theorem for misère quotients does not cover these rules",
        }
    }

    pub(super) fn atom(&self, number: u32) -> u32 {
        self.heaps[number as usize]
    }

    /// The element of a position, if `proved`, which is from this cover, reaches it.
    pub(super) fn element(
        &self,
        proved: &Proved,
        atoms: &Atoms,
        board: usize,
        position: &Position,
    ) -> Option<Element> {
        match proved.period(board) {
            Some((period, _)) => period.at(&position[0]).to_u64().map(|element| element as Element),
            None => {
                let heap = self.heaps.get_index_of(&atoms.find(board, position)?)?;
                proved.monoid().heaps.get(heap).copied()
            }
        }
    }

    /// Adds a position from which play ends, after all that it can reach, the least first.
    fn add(&mut self, atoms: &mut Atoms, board: usize, position: &Position, meter: &Meter) -> Result<u32> {
        let start = atoms.number(board, &[Part::single(position)])?[0].0;
        let (mut stack, mut lease) = (vec![start], meter.lease(0)?);
        while let Some(&atom) = stack.last() {
            if self.heaps.contains(&atom) {
                stack.pop();
                continue;
            }
            let (mut options, mut unknown) = (Options::new(), Vec::new());
            for parts in atoms.options(atom, meter)? {
                let mut option = Vec::new();
                for (part, copies) in parts {
                    let copies = copies.to_usize().filter(|&copies| copies <= MAX_COPIES);
                    let copies =
                        copies.ok_or_else(|| Error::no_answer("a move leaves too many copies of a part"))?;
                    meter.tick(40 + copies as u64)?;
                    match self.heaps.get_index_of(&part) {
                        Some(heap) => option.extend(std::iter::repeat_n(heap as u32, copies)),
                        None => unknown.push(part),
                    }
                }
                option.sort_unstable();
                options.push(option.into());
            }
            if unknown.is_empty() {
                options.sort_unstable();
                options.dedup();
                self.search.add(options, meter)?;
                self.heaps.insert(atom);
            }
            unknown.sort_unstable_by(|&a, &b| atoms.get(b).cmp(atoms.get(a)));
            unknown.dedup();
            stack.extend(unknown);
            lease.resize(8 * stack.len() as u64)?;
        }
        Ok(self.heaps.get_index_of(&start).unwrap_or(0) as u32)
    }

    fn series(&mut self, atoms: &Atoms, board: usize, meter: &Meter) -> Option<&mut Series> {
        let of = || Series::of(atoms.engine(board).rules()?, &meter.aside(u64::MAX));
        self.series.entry(board).or_insert_with(of).as_mut()
    }

    /// Whether the periodicity theorem is about a board that has been reached.
    pub(super) fn may_repeat(&self, board: usize) -> bool {
        self.series.get(&board).is_some_and(Option::is_some)
    }

    /// Goes on until a legal position has an element. It says whether every position of its board then has one.
    pub(super) fn reach(
        &mut self,
        atoms: &mut Atoms,
        board: usize,
        position: &Position,
        meter: &Meter,
    ) -> Result<bool> {
        let mut next_look = 0;
        while let Some(len) = self.series(atoms, board, meter).map(|series| series.heaps.len()) {
            if len >= next_look
                && let Some(series) = &self.series[&board]
            {
                if series.period(self.candidate(), meter)?.is_some() {
                    return Ok(true);
                }
                next_look = len + len / SHORT_SERIES;
            }
            if position[0] < len as i64 {
                return Ok(false);
            }
            let heap = self.add(atoms, board, &len.into(), meter)?;
            self.series(atoms, board, meter).into_iter().for_each(|series| series.heaps.push(heap));
        }
        if atoms.find(board, position).is_none_or(|atom| !self.heaps.contains(&atom)) {
            atoms.engine(board).need_an_end(position, meter)?;
            self.add(atoms, board, position, meter)?;
        }
        Ok(false)
    }

    /// Verifies what the search has come to.
    pub(super) fn prove(&mut self, meter: &Meter) -> Result<Rc<Proved>> {
        if let Some(proved) = self.proved.as_ref().filter(|own| own.monoid().heaps.len() == self.heaps.len())
        {
            return Ok(proved.clone());
        }
        let (verified, mut periods) =
            (Verified::new(self.candidate(), self.search.moves(), meter)?, FxHashMap::default());
        for (&board, series) in
            self.series.iter().filter_map(|(board, series)| Some((board, series.as_ref()?)))
        {
            periods.extend(
                series.period(verified.monoid(), meter)?.map(|period| (board, (period, series.heaps.len()))),
            );
        }
        Ok(self.proved.insert(Rc::new(Proved { verified, periods })).clone())
    }

    /// A quotient in which these legal positions have elements, and those.
    pub(super) fn cover(
        &mut self,
        atoms: &mut Atoms,
        positions: &[(usize, &Position)],
        meter: &Meter,
    ) -> Result<(Rc<Proved>, Vec<Element>)> {
        loop {
            let proved = self.proved.clone();
            meter.tick(100 * positions.len() as u64)?;
            let element = |&(board, position): &(usize, &Position)| {
                self.element(proved.as_ref()?, atoms, board, position)
            };
            let elements = Vec::from_iter(positions.iter().map(element));
            if let Some(found) = proved.zip(elements.iter().copied().collect()) {
                return Ok(found);
            }
            // A later board can break the period of an earlier one, which then goes on in the next turn.
            let mut open =
                Vec::from_iter(positions.iter().zip(elements).filter(|own| own.1.is_none()).map(|own| own.0));
            open.sort_unstable();
            let mut whole = None;
            for &(board, position) in open {
                if whole != Some(board) && self.reach(atoms, board, position, meter)? {
                    whole = Some(board);
                }
            }
            self.prove(meter)?;
        }
    }
}
