//! The cheapest certain way to the values of one game with bound parameters, and a conjecture after that.

use std::sync::{Arc, LazyLock};

use super::effort::HOPELESS;
use super::{Evaluation, KnownLaw, Need, effort};
use crate::budget::{MILLISECOND, Meter};
use crate::discover::{Discoverer, Finding};
use crate::error::{Error, ErrorKind, Result, attempt};
use crate::eval::{Arguments, Flow, GO_ON, Mover};
use crate::game::Game;
use crate::int::Int;
use crate::lang::Rules;
use crate::position::{Part, Position};
use crate::proof;
use crate::search::RuleSearch;
use crate::status::Status;
use crate::table::{Dense, Grid};

/// The computing that is always preferred to a conjecture.
const PATIENCE: u64 = 2000 * MILLISECOND;

/// The longest search that comes before the finders, in milliseconds of work.
const LONG_SEARCH: u64 = 300;

/// What all settings of a game's parameters share.
pub(super) struct Lore {
    discoverer: Discoverer,
    /// What is left of a patience that is shared, for as long as the game has a pattern to fall back on.
    shared_patience: Option<u64>,
}

impl Lore {
    pub(super) fn new(rules: &Rules, shares_patience: bool) -> Lore {
        let normal_play = Arc::new(Rules { misere: false, ..rules.clone() });
        Lore {
            discoverer: Discoverer::new(normal_play),
            shared_patience: shares_patience.then_some(PATIENCE),
        }
    }
}

pub(super) struct Valuer {
    /// Bound, and in normal play.
    pub(super) rules: Arc<Rules>,
    arguments: Arguments,
    law: Option<KnownLaw>,
    table: Option<Dense>,
    /// A table has cells that the question may never reach, so its errors wait for the search's word.
    table_error: Option<Error>,
    search: RuleSearch,
    has_tried_theorems: bool,
    /// What the finders said, once they have been asked.
    findings: Option<String>,
}

impl Valuer {
    pub(super) fn new(game: &Game, meter: &Meter) -> Result<Valuer> {
        let rules = Arc::new(Rules { misere: false, ..Arc::unwrap_or_clone(game.bound(meter)?) });
        let (arguments, search) = (game.arguments(meter)?, RuleSearch::new(rules.clone(), meter)?);
        Ok(Valuer {
            rules,
            arguments,
            law: None,
            table: None,
            table_error: None,
            search,
            has_tried_theorems: false,
            findings: None,
        })
    }

    fn computed(&self, position: &[Int]) -> Option<u32> {
        self.table.as_ref().and_then(|table| table.get(position)).or_else(|| self.search.get(position))
    }

    fn law_meets(&self, need: Need) -> bool {
        self.law.as_ref().is_some_and(|law| {
            (law.status.is_certain() || !need.certain) && (law.has_values() || !need.values)
        })
    }

    fn is_settled(&self, positions: &[Position], need: Need) -> bool {
        self.law_meets(Need { certain: true, ..need })
            || positions.iter().all(|position| self.computed(position).is_some())
    }

    /// Works until [`Valuer::evaluate`] can answer for these legal positions.
    pub(super) fn prepare(
        &mut self,
        positions: &[Position],
        need: Need,
        lore: &mut Lore,
        meter: &Meter,
    ) -> Result<()> {
        if self.is_settled(positions, need) {
            return Ok(());
        }
        if lore.shared_patience != Some(0) {
            let before = meter.spent();
            let settled =
                self.try_cheap_ways(positions, need, lore.shared_patience.unwrap_or(PATIENCE), meter)?;
            // Recognising the rules and estimating are not on the meter, but add up over many settings.
            lore.shared_patience = lore
                .shared_patience
                .map(|left| left.saturating_sub(meter.spent() - before + MILLISECOND / 20));
            if settled {
                return Ok(());
            }
        }
        // A conjecture is put to the test again at each new position.
        if self.findings.is_none() || self.law.as_ref().is_some_and(|law| !law.status.is_certain()) {
            self.discover(positions, lore, meter)?;
        }
        if !self.law_meets(need) && lore.shared_patience.take().is_some() {
            return self.prepare(positions, need, lore, meter);
        }
        if self.is_settled(positions, need) {
            return Ok(());
        }
        if self.law_meets(need) {
            return self.try_to_do_better(positions, lore.shared_patience.unwrap_or(PATIENCE), meter);
        }
        self.spend_all(positions, need, meter).map_err(|error| self.excuse(error, need))
    }

    /// A search suits sparse games and a table dense ones, so each gets a turn before the other gets a longer one.
    fn try_cheap_ways(
        &mut self,
        positions: &[Position],
        need: Need,
        patience: u64,
        meter: &Meter,
    ) -> Result<bool> {
        let up_to = |milliseconds: u64| patience.min(milliseconds * MILLISECOND);
        Ok(self.try_table(positions, up_to(1), meter)?
            || self.try_theorems()
            || self.try_search(positions, up_to(2), meter)?
            || self.try_period(positions, need, up_to(100), meter)?
            || self.try_table(positions, up_to(50), meter)?
            || self.try_search(positions, up_to(30), meter)?
            || self.try_table(positions, patience, meter)?
            || self.try_search(positions, up_to(LONG_SEARCH), meter)?)
    }

    fn try_theorems(&mut self) -> bool {
        let proof = (!std::mem::replace(&mut self.has_tried_theorems, true))
            .then(|| proof::by_shape(&self.rules))
            .flatten();
        proof.map(|proof| self.law = Some(KnownLaw::proved(&proof, Vec::new()))).is_some()
    }

    fn open<'p>(&self, positions: &'p [Position]) -> Vec<&'p Position> {
        positions.iter().filter(|position| self.computed(position).is_none()).collect()
    }

    /// The table, on a grid that has room for `positions`, and the cells that they need.
    fn table_for(&mut self, positions: &[Position], meter: &Meter) -> Result<(&mut Dense, usize)> {
        if let Some(error) = &self.table_error {
            return Err(Error::no_answer(error.message()));
        }
        let highest =
            |axis: usize| positions.iter().map(|position| &position[axis]).max().cloned().unwrap_or_default();
        let mut corner: Vec<Int> = (0..self.rules.arity()).map(highest).collect();
        for (number, &side) in
            corner[1..].iter_mut().zip(self.table.iter().flat_map(|table| &table.grid.sides))
        {
            // A wider grid starts afresh, so it leaves room to spare.
            *number = if *number < side as i64 {
                Int::from(side - 1)
            } else {
                Int::from(side * 3 / 2).max(number.clone())
            };
        }
        let (grid, cells) = Grid::up_to(&corner)?;
        let table = match self.table.take().filter(|table| table.grid == grid) {
            Some(table) => table,
            None => Dense::new(&self.rules, grid, meter)?,
        };
        Ok((self.table.insert(table), cells))
    }

    fn try_table(&mut self, positions: &[Position], work: u64, meter: &Meter) -> Result<bool> {
        let filled = self.table_for(positions, meter).and_then(|(table, cells)| {
            // Some kernels learn from a start that the rest is far cheaper than they feared.
            let mut len = table.values.len().max(1 << 10) * 2;
            while work >= PATIENCE
                && len < cells
                && (1.0..1e4).contains(&(table.cost(cells as f64, meter)? / work as f64))
                && table.cost(len as f64, meter)? < work as f64 / 20.0
            {
                meter.within(work / 4, |meter| table.extend(len, meter))?;
                len *= 2;
            }
            let is_cheap = table.cost(cells as f64, meter)? <= work as f64;
            // An estimate can be low, but not by so much.
            is_cheap
                .then(|| meter.within(work.saturating_mul(4), |meter| table.extend(cells, meter)))
                .transpose()
        });
        Ok(self.survive(filled)?.flatten().is_some())
    }

    fn survive<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.kind() == ErrorKind::Input => {
                self.table_error = Some(error);
                Ok(None)
            }
            other => attempt(other),
        }
    }

    /// Grows the table until a theorem proves its period, or until it holds the positions.
    fn try_period(&mut self, positions: &[Position], need: Need, work: u64, meter: &Meter) -> Result<bool> {
        let found = meter.within(work, |meter| self.find_period(positions, meter));
        Ok(self.survive(found)?.is_some() && self.is_settled(positions, need))
    }

    fn find_period(&mut self, positions: &[Position], meter: &Meter) -> Result<()> {
        if self.rules.arity() == 1 {
            let most =
                positions.iter().map(|heap| heap[0].to_usize().unwrap_or(usize::MAX)).max().unwrap_or(0);
            if let Some(proof) = proof::by_table_within(self.table_for(&[], meter)?.0, most, meter)? {
                self.law = Some(KnownLaw::proved(&proof, Vec::new()));
            }
        }
        Ok(())
    }

    fn search_effort(&self, positions: &[Position], meter: &Meter) -> Result<f64> {
        let largest = self
            .open(positions)
            .into_iter()
            .max_by_key(|position| position.iter().map(Int::bits).sum::<u64>());
        largest.map_or(Ok(0.0), |position| effort::of_search(&self.rules, position, meter))
    }

    fn search_all(&mut self, positions: &[Position], meter: &Meter) -> Result<()> {
        let result = self
            .open(positions)
            .into_iter()
            .try_for_each(|position| self.search.value(position, meter).map(drop));
        if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
            self.search = RuleSearch::new(self.rules.clone(), meter)?;
        }
        result
    }

    fn try_search(&mut self, positions: &[Position], work: u64, meter: &Meter) -> Result<bool> {
        // The shortest try is made whatever the estimate: it also finds most faults in the rules.
        if work == 0 || (work > 2 * MILLISECOND && self.search_effort(positions, meter)? > work as f64) {
            return Ok(false);
        }
        Ok(attempt(meter.within(work, |meter| self.search_all(positions, meter)))?.is_some())
    }

    /// A last search before a conjecture stands, unless the earlier ones showed that it would be too long.
    fn try_to_do_better(&mut self, positions: &[Position], patience: u64, meter: &Meter) -> Result<()> {
        if self.search.backlog() * (LONG_SEARCH * MILLISECOND) as f64 > patience as f64 {
            return Ok(());
        }
        match self.try_search(positions, patience, meter) {
            Err(error) if error.kind() != ErrorKind::Timeout => Err(error),
            _ => Ok(()),
        }
    }

    fn discover(&mut self, positions: &[Position], lore: &mut Lore, meter: &Meter) -> Result<()> {
        let queried: Vec<Position> = self.open(positions).into_iter().cloned().collect();
        let finding = lore.discoverer.find(&self.arguments, &queried, meter);
        (self.law, self.findings) = (None, Some(String::new()));
        match self.survive(finding)? {
            Some(Finding::Proved(proof)) => self.law = Some(KnownLaw::proved(&proof, self.arguments.clone())),
            Some(Finding::Conjectured(conjecture)) => {
                self.law = Some(KnownLaw::conjectured(&conjecture, &self.rules, self.arguments.clone()))
            }
            Some(Finding::Nothing(report)) => self.findings = Some(report),
            None => {}
        }
        Ok(())
    }

    fn spend_all(&mut self, positions: &[Position], need: Need, meter: &Meter) -> Result<()> {
        let period = self.find_period(positions, meter);
        let mut stopped = period.as_ref().err().cloned();
        if self.survive(period)?.is_some() && self.is_settled(positions, need) {
            return Ok(());
        }
        let by_search = self.search_effort(positions, meter)?;
        let by_table =
            self.table_for(positions, meter).and_then(|(table, cells)| table.cost(cells as f64, meter));
        let is_dense = by_table.is_ok_and(|cost| cost < (1e3 * by_search).max(1e10));
        if is_dense {
            let filled =
                self.table_for(positions, meter).and_then(|(table, cells)| table.extend(cells, meter));
            stopped = filled.as_ref().err().cloned();
            if self.survive(filled)?.is_some() {
                return Ok(());
            }
        }
        let work = if by_search > HOPELESS { 200 * MILLISECOND } else { u64::MAX };
        meter.within(work, |meter| self.search_all(positions, meter)).map_err(|error| {
            match (&self.table_error, error.kind()) {
                (Some(fault), ErrorKind::NoAnswer | ErrorKind::Memory | ErrorKind::Timeout) => fault.clone(),
                (_, ErrorKind::NoAnswer) if by_search > HOPELESS => {
                    stopped.unwrap_or_else(|| Error::no_answer("the position is too large to compute"))
                }
                _ => error,
            }
        })
    }

    /// Adds to a failure why no pattern could stand in.
    fn excuse(&self, error: Error, need: Need) -> Error {
        let why = match &self.law {
            _ if matches!(error.kind(), ErrorKind::Input | ErrorKind::Cancelled) => return error,
            Some(law) if need.values && !law.has_values() => {
                "a pattern tells who wins each part, but this needs their values"
            }
            Some(_) => "a pattern is known, but it is only conjectured",
            None => {
                self.findings.as_deref().filter(|report| !report.is_empty()).unwrap_or("no pattern was found")
            }
        };
        error.reword(|cause| format!("{cause}; {why}"))
    }

    pub(super) fn evaluate(&self, position: &[Int], meter: &Meter) -> Result<Evaluation> {
        static TEXTS: LazyLock<[Arc<str>; 2]> =
            LazyLock::new(|| ["from the definition".into(), "a search of the reachable positions".into()]);
        match (self.computed(position), &self.law) {
            (Some(value), _) => {
                let table = self.table.as_ref().filter(|table| table.get(position).is_some());
                let method =
                    Some(table.map_or_else(|| TEXTS[1].clone(), |table| table.method.as_str().into()));
                Ok(Evaluation {
                    method,
                    ..Evaluation::finite(Some(value.into()), Status::Computed, TEXTS[0].clone())
                })
            }
            (None, Some(law)) => {
                Ok(Evaluation::finite(law.value(position, meter)?, law.status, law.reason.clone()))
            }
            (None, None) => Err(Error::no_answer("the position has not been solved")),
        }
    }

    /// The value of what a move from `from` leaves, by the means that gave the value of `from`.
    pub(super) fn option_value(
        &mut self,
        from: &[Int],
        parts: &[Part],
        meter: &Meter,
    ) -> Result<Option<Int>> {
        if let (None, Some(law)) = (self.computed(from), &self.law) {
            return law.sum(parts, meter);
        }
        let (table, mut sum) = (&self.table, 0);
        let in_table = |position: &[Int]| table.as_ref()?.get(position);
        for Part { position, .. } in parts.iter().filter(|part| part.copies.is_odd()) {
            sum ^=
                in_table(position).map_or_else(|| self.search.next_value(position, &in_table, meter), Ok)?;
        }
        Ok(Some(sum.into()))
    }

    /// Visits the options of a solved position that have the value `wanted`. One can come twice.
    pub(super) fn options_with(
        &mut self,
        position: &Position,
        wanted: &Int,
        meter: &Meter,
        visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
    ) -> Result<Flow> {
        let rules = self.rules.clone();
        if let (None, Some(law)) = (self.computed(position), &self.law) {
            return law.options_with(&rules, position, wanted, meter, visit);
        }
        Mover::new(&rules, meter).for_each(position, &mut |parts| {
            if self.option_value(position, parts, meter)?.as_ref() == Some(wanted) {
                visit(parts)
            } else {
                Ok(GO_ON)
            }
        })
    }
}
