//! Where a count gets its values from, and how certain they are.

use indexmap::IndexSet;

use crate::discover::Finding;
use crate::game::Game;
use crate::schedule::{self, Instance, Knowledge, Need};
use grundy_core::{Error, Expr, Int, Law, Meter, Position, Result, Status};

/// A law with the parameters' values in it, and where it is claimed.
pub(super) type Claimed = (Law, Vec<Expr>);

pub(super) struct Values {
    game: Game,
    pub(super) instance: Instance,
    knowledge: Knowledge,
    pub(super) is_certain: bool,
    /// Whether a position of a value above 1 counts as having none.
    pub(super) only_fickle: bool,
    has_sought_law: bool,
    /// The weakest status of a value so far, and the evidence for the laws that gave some.
    pub(super) status: Status,
    pub(super) reasons: IndexSet<String>,
    /// Whether the instance's law is among those.
    has_cited: bool,
}

impl Values {
    pub(super) fn new(game: &Game, is_certain: bool, meter: &Meter) -> Result<Values> {
        let instance = Instance::new(game, meter)?;
        game.rules.check_arguments(&instance.arguments, true, meter)?;
        let knowledge = Knowledge::new(game.rules.clone(), false);
        let (status, reasons) = (Status::Computed, IndexSet::new());
        Ok(Values {
            game: game.clone(),
            instance,
            knowledge,
            is_certain,
            only_fickle: false,
            has_sought_law: false,
            status,
            reasons,
            has_cited: false,
        })
    }

    /// What the values have rested on so far.
    pub(super) fn cited(&self) -> (Status, usize) {
        (self.status, self.reasons.len())
    }

    /// Forgets what an attempt that came to nothing has rested on since then.
    pub(super) fn cite_only(&mut self, (status, reasons): (Status, usize)) {
        (self.status, self.has_cited) = (status, false);
        self.reasons.truncate(reasons);
    }

    fn cite(&mut self) {
        if let Some(finding) =
            self.instance.finding().filter(|_| !std::mem::replace(&mut self.has_cited, true))
        {
            self.rest_on(finding.status(), &self.instance.reason(finding));
        }
    }

    pub(super) fn rest_on(&mut self, status: Status, reason: &str) {
        self.status = self.status.min(status);
        self.reasons.extend((status != Status::Computed).then(|| format!("{status}: {reason}")));
    }

    fn claimed(&self, finding: Option<&Finding>, meter: &Meter) -> Result<Claimed> {
        let finding = finding.ok_or_else(|| Error::no_answer("no pattern was found"))?;
        if self.is_certain && matches!(finding, Finding::Conjectured(_)) {
            return Err(Error::no_answer("the pattern is only conjectured"));
        }
        let (rules, arguments) = (&self.game.rules, &self.instance.arguments);
        let bind = |condition: &Expr| rules.bind_formula(&condition.clone().into(), arguments, meter).expr;
        Ok((finding.law().bind(rules, arguments, meter), finding.conditions().iter().map(bind).collect()))
    }

    /// The best law.
    pub(super) fn law(&mut self, meter: &Meter) -> Result<Claimed> {
        let has_values = self.instance.finding().is_some_and(|found| !found.law().is_outcome());
        if !std::mem::replace(&mut self.has_sought_law, true) && !has_values && self.game.rules.has_tuples() {
            schedule::ready_law(&mut self.instance, &mut self.knowledge, meter)?;
            self.has_cited = false;
        }
        self.claimed(self.instance.finding(), meter).inspect(|_| self.cite())
    }

    /// A law of the winner that automata may express where they cannot the best law.
    pub(super) fn law_of_outcomes(&mut self, meter: &Meter) -> Result<Claimed> {
        self.claimed(self.instance.finding(), meter)?;
        let finding = schedule::law_of_outcomes(&self.instance, !self.is_certain, meter)?;
        let claimed = self.claimed(finding.as_ref(), meter)?;
        finding.iter().for_each(|finding| self.rest_on(finding.status(), &finding.reason()));
        Ok(claimed)
    }

    /// Works until [`Values::get`] knows these positions, which are legal and not hot.
    pub(super) fn prepare(
        &mut self,
        positions: &[Position],
        is_winner_enough: bool,
        meter: &Meter,
    ) -> Result<()> {
        self.has_cited = false;
        schedule::values(
            &mut self.instance,
            &mut self.knowledge,
            positions,
            Need::new(self.is_certain, !is_winner_enough),
            meter,
        )
    }

    /// What is known of a position with no search: its value, or `None` for a win.
    #[inline]
    pub(super) fn get(
        &mut self,
        position: &Position,
        is_winner_enough: bool,
        meter: &Meter,
    ) -> Result<Option<Option<Int>>> {
        if let Some(value) = self.instance.computed(position) {
            return Ok(Some((value <= 1 || !self.only_fickle).then(|| value.into())));
        }
        if is_winner_enough && self.instance.boards.get(position).is_some() {
            return Ok(Some(None));
        }
        let suits = |found: &&Finding| {
            (is_winner_enough || !found.law().is_outcome())
                && (!self.is_certain || found.status().is_certain())
        };
        let Some(finding) = self.instance.finding().filter(suits) else { return Ok(None) };
        let value = self.instance.value(finding, position, meter)?;
        self.cite();
        Ok(Some(value.filter(|value| *value <= 1 || !self.only_fickle)))
    }
}
