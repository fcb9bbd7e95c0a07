//! The law of rules whose parameters are bound, from their own table.

use std::sync::Arc;

use super::{Conjecture, Finding, PROVER_WORK, decide, is_testable};
use crate::budget::{MILLISECOND, Meter};
use crate::error::{ErrorKind, Result, attempt};
use crate::int::Int;
use crate::lang::{Binary, Expr, Rules};
use crate::law::{Law, PatternKind};
use crate::pattern::attack::{Attack, Tally, dormant, largest_constant};
use crate::pattern::{self, Aim, Claim, Effort, Sheet, Survey, excuse, steps};
use crate::position::Position;
use crate::proof::{self, Decision, Proof};

/// The most cells and the work of each of the ever larger tables.
pub(super) const LEVELS: [(usize, u64); 3] =
    [(1 << 12, 12 * MILLISECOND), (1 << 17, 120 * MILLISECOND), (1 << 20, 800 * MILLISECOND)];
/// The most cells that the deep search looks at.
const DEEP_CELLS: usize = 1 << 14;
/// A number of a queried position is small up to this.
const STRIP: usize = 12;
const ATTACK_WORK: u64 = 90 * MILLISECOND;

pub(super) struct Direct<'d> {
    rules: Arc<Rules>,
    queried: &'d [Position],
    survey: Survey,
    sheets: Vec<Arc<Sheet>>,
    /// What keeps the positions within the table's short sides, if they are not the rules' own.
    strip: Vec<Expr>,
    prover_work: u64,
    /// The laws that failed, which need not be tried again.
    fallen: Vec<Expr>,
    /// How the last of them failed.
    setback: Option<String>,
}

impl<'d> Direct<'d> {
    pub(super) fn new(rules: Arc<Rules>, queried: &'d [Position], meter: &Meter) -> Self {
        let survey = Survey::new(rules.clone(), Vec::new(), meter);
        Direct {
            rules,
            queried,
            survey,
            sheets: Vec::new(),
            strip: Vec::new(),
            prover_work: PROVER_WORK,
            fallen: Vec::new(),
            setback: None,
        }
    }

    /// A period that a theorem proves from a table of at most this much work.
    pub(super) fn by_table(&mut self, work: u64, meter: &Meter) -> Result<Option<Proof>> {
        if self.rules.arity() != 1 {
            return Ok(None);
        }
        Ok(attempt(meter.within(work, |meter| proof::by_table(self.survey.line(meter)?, meter)))?.flatten())
    }

    /// Spends the rest of the budget on a periodicity theorem, if one could better `finding`.
    pub(super) fn persist(&mut self, finding: Finding, meter: &Meter) -> Result<Finding> {
        let is_open = match &finding {
            Finding::Proved(proof) => matches!(proof.law(), Law::Outcome(_)),
            Finding::Conjectured(conjecture) => !matches!(conjecture.law, Law::Values { .. }),
            Finding::Nothing(_) => true,
        };
        if !is_open || self.rules.arity() != 1 {
            return Ok(finding);
        }
        let table = self.survey.line(meter)?;
        match (proof::by_table(table, meter), finding) {
            (Ok(Some(proof)), _) => Ok(Finding::Proved(proof)),
            (Err(error), _) if !error.is_setback() && error.kind() != ErrorKind::Timeout => Err(error),
            (Err(_), Finding::Nothing(seen)) => Ok(Finding::Nothing(format!(
                "{seen}; no period is proved by the first {} heaps, where the budget ran out",
                table.values.len()
            ))),
            (_, finding) => Ok(finding),
        }
    }

    /// The best law that the game's own tables give. With `Effort::Quick` only a short table is searched.
    pub(super) fn find(&mut self, effort: Effort, meter: &Meter) -> Result<Finding> {
        match self.search(effort, meter) {
            Ok(Some(finding)) => Ok(finding),
            Ok(None) => Ok(self.in_strip(meter)?.unwrap_or_else(|| Finding::Nothing(self.seen()))),
            Err(error) if error.is_setback() => Ok(Finding::Nothing(error.message().to_owned())),
            Err(error) if error.kind() == ErrorKind::Timeout && !self.sheets.is_empty() => {
                Err(error.reword(|cause| format!("{cause}; so far, {}", self.seen())))
            }
            Err(error) => Err(error),
        }
    }

    fn search(&mut self, effort: Effort, meter: &Meter) -> Result<Option<Finding>> {
        let first = self.sheet(0, meter)?;
        if let Some(finding) = self.values(&first, Effort::Quick, meter)? {
            return Ok(Some(finding));
        }
        if effort == Effort::Quick {
            return self.propose(&first, Aim::Outcomes, effort, meter);
        }
        let second = self.sheet(1, meter)?;
        let corner = second.cropped(DEEP_CELLS);
        if let Some(proof) = self.by_table(300 * MILLISECOND, meter)? {
            return Ok(Some(Finding::Proved(proof)));
        }
        for (sheet, effort) in [(&*second, Effort::Linear), (&corner, Effort::Deep)] {
            if let Some(finding) = self.values(sheet, effort, meter)? {
                return Ok(Some(finding));
            }
        }
        let mut outcomes = self.propose(&first, Aim::Outcomes, Effort::Quick, meter)?;
        // Only a line is cheap enough to search for a long period when a lesser answer is at hand.
        if outcomes.is_none() || self.rules.arity() == 1 {
            let third = self.sheet(2, meter)?;
            if let Some(proof) = self.by_table(500 * MILLISECOND, meter)? {
                return Ok(Some(Finding::Proved(proof)));
            }
            if let Some(finding) = self.values(&third, Effort::Linear, meter)? {
                return Ok(Some(finding));
            }
            for (sheet, effort) in [(&corner, Effort::Deep), (&*third, Effort::Linear)] {
                if outcomes.is_none() {
                    outcomes = self.propose(sheet, Aim::Outcomes, effort, meter)?;
                }
            }
        }
        Ok(outcomes)
    }

    fn sheet(&mut self, level: usize, meter: &Meter) -> Result<Arc<Sheet>> {
        while self.sheets.len() <= level {
            let (cells, work) = LEVELS[self.sheets.len()];
            let sheet = match (self.sheets.last(), self.survey.sheet(cells, work, meter)) {
                (Some(last), Err(error)) if error.is_setback() => last.clone(),
                (Some(last), Ok(sheet)) if sheet.len() < last.len() => last.clone(),
                (_, sheet) => Arc::new(sheet?),
            };
            self.sheets.push(sheet);
        }
        Ok(self.sheets[level].clone())
    }

    fn values(&mut self, sheet: &Sheet, effort: Effort, meter: &Meter) -> Result<Option<Finding>> {
        if effort == Effort::Quick
            && let Some(finding) = self.steps(sheet, meter)?
        {
            return Ok(Some(finding));
        }
        if let Some(law) = pattern::period(sheet, meter)?
            && let Some(finding) = self.trial(law, Vec::new(), sheet, meter)?
        {
            return Ok(Some(finding));
        }
        self.propose(sheet, Aim::Values, effort, meter)
    }

    fn steps(&mut self, sheet: &Sheet, meter: &Meter) -> Result<Option<Finding>> {
        let largest = self.queried.iter().map(|position| &position[0] + 1).max().unwrap_or_default();
        let climb = |horizon: &Int| {
            let found =
                meter.within(1000 * MILLISECOND, |meter| steps::find(&self.rules, sheet, horizon, meter));
            Ok::<_, crate::Error>(attempt(excuse(found))?.flatten().flatten())
        };
        let horizon = Int::small(10).pow(19);
        let Some(mut stairs) = climb(&horizon)? else { return Ok(None) };
        if largest > horizon && stairs.end.is_some() {
            let Some(higher) = climb(&largest)? else { return Ok(None) };
            stairs = higher;
        }
        // A closed form reads better than steps, if it has the same ones.
        let mut closed: Vec<Law> = pattern::period(sheet, meter)?.into_iter().collect();
        closed.extend(pattern::propose(std::slice::from_ref(sheet), Aim::Values, Effort::Quick, meter)?);
        for law in closed.into_iter().filter(|law| law.kind() != PatternKind::Recurrence) {
            let (mut claim, mut agrees) = (Claim::new(&law, &[]), true);
            let lasts = stairs.steps.windows(2).map(|two| (&two[1].0 - 1, two[0].1));
            for (heap, value) in stairs.steps.iter().cloned().chain(lasts) {
                agrees = agrees && claim.try_value(&[heap], meter)? == Some(value.into());
            }
            if agrees && let Some(finding) = self.trial(law, Vec::new(), sheet, meter)? {
                return Ok(Some(finding));
            }
        }
        let law = Law::Values {
            kind: PatternKind::Steps,
            formula: pattern::polish(&stairs.formula).into(),
            quick: None,
        };
        let end = stairs.end.map(|end| Expr::position(0).binary(Binary::Lt, Expr::int(end)));
        let mut finding = self.trial(law, end.into_iter().collect(), sheet, meter)?;
        if let Some(Finding::Conjectured(conjecture)) = &mut finding {
            conjecture.tested +=
                &format!("; bisection on the rules' bounds finds these {} steps", stairs.steps.len());
        }
        Ok(finding)
    }

    /// The shortest candidate that stands, unless the prover confirms a longer one and not it.
    fn propose(&mut self, sheet: &Sheet, aim: Aim, effort: Effort, meter: &Meter) -> Result<Option<Finding>> {
        let mut best = None;
        for law in pattern::propose(std::slice::from_ref(sheet), aim, effort, meter)? {
            match best {
                None => best = self.trial(law, Vec::new(), sheet, meter)?,
                Some(Finding::Conjectured(_)) => {
                    if let Decision::Proved(proof) = decide(&self.rules, &law, &mut self.prover_work, meter)?
                    {
                        best = Some(Finding::Proved(proof));
                    }
                }
                Some(_) => break,
            }
        }
        Ok(best)
    }

    /// Tests a law that fits `fitted` on a longer table, tries to prove it, and attacks it far out.
    fn trial(
        &mut self,
        law: Law,
        conditions: Vec<Expr>,
        fitted: &Sheet,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let (rules, key) = (self.rules.clone(), law.formula().map(|formula| formula.expr));
        if !is_testable(&rules, &law) || key.as_ref().is_some_and(|key| self.fallen.contains(key)) {
            return Ok(None);
        }
        let conditions = [conditions, self.strip.clone()].concat();
        let mut sheet = self.sheet(1, meter)?;
        let misfit = |sheet: &Sheet| {
            Ok::<_, crate::Error>(sheet.first_misfit(&law, meter)?.map(|index| sheet.position(index)))
        };
        let mut failure = misfit(&sheet)?;
        let (mut tally, mut undecided) =
            (Tally::default(), "it is claimed only for some positions".to_owned());
        if failure.is_none() && conditions.is_empty() {
            match decide(&rules, &law, &mut self.prover_work, meter)? {
                Decision::Proved(proof) => return Ok(Some(Finding::Proved(proof))),
                Decision::Refuted(refuted) => failure = Some(refuted.position),
                Decision::Undecided(why) => undecided = why,
            }
        }
        if failure.is_none()
            && (2 * sheet.reach() < 3 * fitted.reach()
                || largest_constant(&rules) * 3 > sheet.reach() as i64
                    && largest_constant(&rules) < LEVELS[2].0 as i64)
        {
            sheet = self.sheet(2, meter)?;
            failure = misfit(&sheet)?;
        }
        if failure.is_none() {
            let attack = Attack { rules: &rules, law: &law, conditions: &conditions };
            failure =
                attack.run(&sheet, self.queried, ATTACK_WORK, &mut tally, meter)?.map(|failure| failure.0);
        }
        if let Some(position) = failure {
            self.fallen.extend(key);
            self.setback = Some(format!("the last candidate failed at {}", rules.describe(&position)));
            return Ok(None);
        }
        if law.kind() != PatternKind::Steps
            && let Some(why) = dormant(&rules, &sheet, meter)?
        {
            self.setback = Some(format!("a candidate fits, but {why}"));
            return Ok(None);
        }
        let table = format!("it matches {}", sheet.describe(&rules));
        let tested = tally.describe().map_or(table.clone(), |far| format!("{table}; {far}"));
        Ok(Some(Finding::Conjectured(Conjecture { law, tested, conditions, undecided })))
    }

    /// A period that holds only where some numbers are as small as those of the queried positions.
    fn in_strip(&self, meter: &Meter) -> Result<Option<Finding>> {
        let largest = |axis: usize| {
            self.queried
                .iter()
                .map(|position| position[axis].to_usize())
                .try_fold(0, |all, next| Some(next?.max(all)))
        };
        let small: Vec<(usize, usize)> = (0..self.rules.arity())
            .filter_map(|axis| Some((axis, largest(axis).filter(|&largest| largest <= STRIP)?)))
            .collect();
        if small.len() + 1 != self.rules.arity() || small.is_empty() {
            return Ok(None);
        }
        let mut narrow = Direct::new(self.rules.clone(), self.queried, meter);
        for (axis, largest) in small {
            narrow.survey.confine(axis, largest + 1);
            narrow.strip.push(Expr::position(axis).binary(Binary::Le, largest as i64));
        }
        let Some(sheet) = attempt(narrow.sheet(1, meter))? else { return Ok(None) };
        narrow.propose(&sheet.cropped(DEEP_CELLS), Aim::Values, Effort::Quick, meter)
    }

    /// What was tried, how far, and what the table showed.
    fn seen(&self) -> String {
        let Some(sheet) = self.sheets.last() else { return String::new() };
        let cells = || (0..sheet.len()).filter_map(|index| Some((sheet.value(index)?, index)));
        let at = |index: usize| self.rules.describe(&sheet.position(index));
        let tried = match self.rules.arity() {
            1 => "period, digit recurrence, steps or short expression",
            _ => "period, recurrence, short expression, Beatty sequence or ratio",
        };
        let mut clauses =
            vec![format!("no {tried} fits the values or the outcomes of {}", sheet.describe(&self.rules))];
        if let Some((largest, index)) = cells().rev().max_by_key(|cell| cell.0) {
            clauses.push(format!("the largest value is {largest}, first at {}", at(index)));
        }
        let losing = || cells().filter(|cell| cell.0 == 0);
        if let Some((_, index)) = losing().next_back() {
            clauses.push(format!("{} positions lose, the last at {}", losing().count(), at(index)));
        }
        clauses.extend(self.setback.clone());
        clauses.join("; ")
    }
}
