//! One question on its way down the schedule, and the conditions that the schedule puts to it.

use std::sync::Arc;

use super::instance::{Instance, Knowledge, Need};
use super::{CERTAINTY, SLACK};
use crate::discover::{Finding, Rounds, SMALL, Verdict};
use crate::game::elements;
use crate::pattern::attack::largest_constant;
use grundy_core::{Error, ErrorKind, Int, Law, MILLISECOND, Meter, Position, Result};
use grundy_kernels::table::Dense;

/// A game of one number can have its own tables even with numbers up to this.
const LONG: i64 = 5000;
/// A set of so many elements has few enough subsets to keep them all.
const FEW_ELEMENTS: usize = 24;
/// A formula with more nodes is hard to read.
pub(super) const CLUMSY: usize = 40;
/// After this many searches for a law, more settings are likely to follow, and each must be cheap.
pub(super) const FEW_SETTINGS: usize = 3;
/// The findings of this many settings are kept. A judge seldom comes back to one of more.
const KEPT_SETTINGS: usize = 1 << 12;
/// What each question costs the ration besides its counted work, for recognising the rules and for estimates.
const OVERHEAD: u64 = MILLISECOND / 20;
/// What is left of the ration once an answer rests on a conjecture, since no computing makes the whole certain again.
const AFTER_A_GUESS: u64 = 10 * MILLISECOND;
/// What is left once a conjecture is in hand. One case was hard enough to call for it, and a later one will be harder.
const BESIDE_A_GUESS: u64 = 50 * MILLISECOND;

#[derive(Clone, Copy)]
pub(super) enum Goal<'g> {
    /// The values of these legal positions.
    Values(&'g [Position], Need),
    Law,
    /// A verdict on this law.
    Check(&'g Law),
}

pub(super) struct Inquiry<'q> {
    pub(super) goal: Goal<'q>,
    pub(super) instance: &'q mut Instance,
    pub(super) knowledge: &'q mut Knowledge,
    /// Whether parameters without a value are left in the rules.
    is_symbolic: bool,
    /// Whether less than the full ration was left at the start.
    pub(super) was_rationed: bool,
    /// Whether the first stage is over.
    pub(super) has_computed: bool,
    /// Whether the search for a law has begun, since no earlier one will do.
    pub(super) is_searching: bool,
    /// What an earlier search saw in place of a law.
    pub(super) seen: Option<String>,
    pub(super) verdict: Option<Verdict>,
    /// Why the last method gave up, if it did.
    pub(super) stop: Option<Error>,
    largest_constant: Int,
    rounds: Option<Rounds>,
}

impl<'q> Inquiry<'q> {
    pub(super) fn new(instance: &'q mut Instance, knowledge: &'q mut Knowledge, goal: Goal<'q>) -> Self {
        if let Some(rules) = knowledge.rules.without_overruled_defaults(&instance.arguments) {
            *knowledge = Knowledge {
                ration: knowledge.ration,
                ..Knowledge::new(Arc::new(rules), knowledge.is_shared)
            };
        }
        let was_rationed = knowledge.ration.is_some_and(|left| left < CERTAINTY);
        knowledge.ration = knowledge.ration.map(|left| left.saturating_sub(OVERHEAD));
        Inquiry {
            goal,
            is_symbolic: instance.arguments.contains(&None) && !instance.rules.symbolic().is_empty(),
            largest_constant: Int::ZERO,
            instance,
            knowledge,
            was_rationed,
            has_computed: false,
            is_searching: false,
            seen: None,
            verdict: None,
            stop: None,
            rounds: None,
        }
    }

    pub(super) fn begin_search(&mut self) {
        (self.is_searching, self.largest_constant) = (true, largest_constant(&self.instance.rules));
        self.knowledge.searches += 1;
    }

    pub(super) fn positions(&self) -> &'q [Position] {
        if let Goal::Values(positions, _) = self.goal { positions } else { &[] }
    }

    /// The positions that have no computed value.
    pub(super) fn open(&self) -> impl Iterator<Item = &'q Position> {
        let need = if let Goal::Values(_, need) = self.goal { need } else { Need::new(false, true) };
        self.positions().iter().filter(move |position| !self.instance.is_computed(position, need))
    }

    pub(super) fn is_alone(&self) -> bool {
        matches!(self.goal, Goal::Values(_, need) if need.is_alone)
    }

    pub(super) fn wants_winner(&self) -> bool {
        self.is_alone() && self.has_no_law()
    }

    pub(super) fn is_shared(&self) -> bool {
        self.knowledge.is_shared
    }

    /// Whether positions can be tabled, which every method but a search needs.
    pub(super) fn has_tuples(&self) -> bool {
        self.instance.rules.has_tuples()
    }

    /// A board that has run out of memory would take far more as sets, unless it is small and its moves are many.
    pub(super) fn may_need_less(&self) -> bool {
        self.stop.is_none() || self.open().all(|position| elements(position).len() <= FEW_ELEMENTS)
    }

    pub(super) fn may_be_removal(&self) -> bool {
        grundy_boards::Board::may_suit(&self.instance.rules)
    }

    /// The open positions, at which a law is tried.
    pub(super) fn queried(&self) -> Vec<Position> {
        self.open().cloned().collect()
    }

    pub(super) fn rounds(&mut self, meter: &Meter) -> &mut Rounds {
        let rounds = self.rounds.take().unwrap_or_else(|| {
            let mut rounds = Rounds::new(self.instance.rules.clone(), self.queried(), meter);
            // No method computes values for a law, so the finders can borrow the table.
            *rounds.dense() = self.instance.table.take_if(|_| matches!(self.goal, Goal::Law));
            rounds
        });
        self.rounds.insert(rounds)
    }

    /// Takes the table that the finders have made or borrowed.
    pub(super) fn finders_table(&mut self) -> Option<Dense> {
        self.rounds.as_mut()?.dense().take()
    }

    pub(super) fn found(&self) -> Option<&Finding> {
        self.instance.finding()
    }

    /// Whether values or a law are wanted, and are not yet certain.
    pub(super) fn is_open(&self) -> bool {
        match self.goal {
            Goal::Values(positions, need) => !self.instance.is_certain_of(positions, need),
            Goal::Law => !self.is_searching,
            Goal::Check(_) => false,
        }
    }

    pub(super) fn wants_values(&self) -> bool {
        matches!(self.goal, Goal::Values(..))
    }

    /// Whether the law will do for the values that are wanted.
    pub(super) fn has_answer(&self) -> bool {
        matches!(self.goal, Goal::Values(_, need) if self.instance.has_law_for(need))
    }

    pub(super) fn may_compute(&self) -> bool {
        self.wants_values() && (self.knowledge.ration != Some(0) || !self.was_rationed)
    }

    pub(super) fn may_spend(&self) -> bool {
        !self.was_rationed || self.has_computed
    }

    pub(super) fn has_tried_theorems(&self) -> bool {
        self.instance.has_tried_theorems
    }

    pub(super) fn needs_family(&self) -> bool {
        self.is_symbolic && self.found().is_none()
    }

    pub(super) fn may_borrow(&self) -> bool {
        self.has_no_law() && self.is_one_of_many() && !self.knowledge.has_guessed
    }

    /// Whether an earlier answer to the same input rests on a conjecture, so that a proof here would gain nothing.
    pub(super) fn is_guessing(&self) -> bool {
        self.has_no_law() && self.is_one_of_many() && self.knowledge.has_guessed
    }

    pub(super) fn is_misere(&self) -> bool {
        self.instance.rules.misere_of.is_some()
    }

    pub(super) fn is_heap(&self) -> bool {
        self.instance.rules.arity() == 1
    }

    pub(super) fn is_one_of_many(&self) -> bool {
        let is_another =
            self.knowledge.has_guessed && !self.knowledge.found.contains_key(&self.instance.arguments);
        is_another || self.knowledge.searches >= FEW_SETTINGS + usize::from(self.is_searching)
    }

    /// This and the next few are about rules with no symbolic parameter, since only those have tables.
    pub(super) fn has_no_law(&self) -> bool {
        !self.is_symbolic && self.found().is_none()
    }

    pub(super) fn has_no_values(&self) -> bool {
        !self.is_symbolic && self.found().is_none_or(|found| found.law().is_outcome())
    }

    pub(super) fn has_no_proof(&self) -> bool {
        !self.is_symbolic
            && self.found().is_none_or(|found| !found.status().is_certain() && !self.knowledge.has_guessed)
    }

    /// Only a line is cheap enough to search further when the winner is known.
    pub(super) fn may_find_more(&self) -> bool {
        self.has_no_law() || self.has_no_values() && self.is_heap() && !self.is_alone()
    }

    pub(super) fn may_have_period(&self) -> bool {
        self.has_no_values()
            || self.has_no_proof() && self.found().is_some_and(|found| found.law().period().is_some())
    }

    /// Whether a table can reach well beyond every number in the rules.
    pub(super) fn fits_tables(&self) -> bool {
        self.largest_constant <= if self.is_heap() { LONG } else { SMALL }
    }

    pub(super) fn has_large_numbers(&self) -> bool {
        self.largest_constant > SMALL
    }

    /// Whether the law is to be read, and a theorem's formula for the general case is hard to.
    pub(super) fn is_clumsy(&self) -> bool {
        let formula = self
            .found()
            .filter(|_| !self.wants_values() && !self.is_symbolic)
            .and_then(|found| found.law().formula());
        formula.is_some_and(|formula| formula.expr.size() > CLUMSY)
    }

    /// The most work that the ration leaves for one method.
    pub(super) fn ration(&self, applies: bool) -> u64 {
        self.knowledge.ration.filter(|_| applies && self.was_rationed).map_or(u64::MAX, |left| SLACK * left)
    }

    /// Takes note of how a method ended. It is an error if no other may be tried.
    pub(super) fn note(&mut self, stop: Option<Error>, spent: u64, made_tables: bool) -> Result<()> {
        if !self.has_computed {
            self.knowledge.ration = self.knowledge.ration.map(|left| left.saturating_sub(spent));
        }
        match stop {
            Some(error) if error.kind() == ErrorKind::Input && made_tables && self.wants_values() => {
                (self.instance.table_error, self.is_searching) = (Some(error), false);
            }
            Some(error) if !error.is_inconclusive() => return Err(error),
            stop => self.stop = stop,
        }
        Ok(())
    }

    /// Keeps what the search for a law came to, for later questions.
    pub(super) fn conclude(&mut self) {
        let has_searched = self.is_searching || self.rounds.is_some();
        if has_searched && self.knowledge.found.len() < KEPT_SETTINGS {
            let found = self.found().cloned().ok_or_else(|| self.seen());
            if self.is_alone() && self.found().is_some_and(|found| found.law().is_outcome()) {
                self.knowledge.hasty.insert(self.instance.arguments.clone());
            }
            self.knowledge.found.insert(self.instance.arguments.clone(), found);
        }
        if self.has_computed && !self.has_answer() {
            self.knowledge.ration = None;
        }
        if self.has_answer() && self.is_open() {
            self.knowledge.has_guessed = self.knowledge.is_shared;
            self.knowledge.ration = self.knowledge.ration.map(|left| left.min(AFTER_A_GUESS));
        } else if self.found().is_some_and(|found| !found.status().is_certain()) {
            self.knowledge.ration = self.knowledge.ration.map(|left| left.min(BESIDE_A_GUESS));
        }
    }

    /// What the finders tried and saw.
    pub(super) fn seen(&self) -> Option<String> {
        let stop = self.stop.as_ref().filter(|_| !self.wants_values()).map(|stop| stop.message().to_owned());
        let mut clauses =
            Vec::from_iter(self.rounds.iter().filter_map(Rounds::seen).chain(self.seen.clone()).chain(stop));
        clauses.dedup();
        (!clauses.is_empty()).then(|| clauses.join("; "))
    }

    pub(super) fn last_stop(&self) -> Error {
        self.stop.clone().unwrap_or_else(|| Error::no_answer("the position is too large to compute"))
    }

    /// Adds to a failure why no law could stand in.
    pub(super) fn explain(&self, error: Error) -> Error {
        let why = match (self.goal, self.found(), &self.instance.table_error) {
            _ if !self.has_computed || matches!(error.kind(), ErrorKind::Input | ErrorKind::Cancelled) => {
                return error;
            }
            (.., Some(fault)) => return fault.clone(),
            (Goal::Values(_, need), Some(found), _) if need.values && found.law().is_outcome() => {
                "a pattern tells who wins each part, but this needs their values".to_owned()
            }
            (Goal::Values(..), Some(_), _) => "a pattern is known, but it is only conjectured".to_owned(),
            _ => self.seen().unwrap_or_else(|| "no pattern was found".to_owned()),
        };
        error.reword(|cause| format!("{cause}; {why}"))
    }
}
