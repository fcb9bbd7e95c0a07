//! Formulas in the parameters, learnt from small settings.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::settings::{Region, SMALL, Setting, describe, tabulate};
use super::stretched;
use super::trial::{
    ATTACK_WORK, Cause, Conjecture, Fault, Finding, PROVER_WORK, Prover, SETTING_ATTACK_WORK, Trial, Verdict,
    is_testable, spot_check,
};
use crate::pattern::{self, Aim, Effort, Table, simplify};
use grundy_core::{
    Argument, Arguments, Binary, Error, Expr, Int, Law, MILLISECOND, Meter, Position, Result, Rules, Scope,
    Var, attempt,
};

/// The work of the tables that a formula is fitted to, for each number of a position; of those that it is tried
/// on, which are fewer and longer; and of those of the smallest settings.
const FITTED_WORK: u64 = 60 * MILLISECOND;
const FURTHER_WORK: u64 = 120 * MILLISECOND;
const SMALLEST_WORK: u64 = 20 * MILLISECOND;
/// The work of finding stretches: the tables of half a dozen ever finer classes.
const STRETCHES_WORK: u64 = 800 * MILLISECOND;
/// With fewer settings than this, too many formulas fit by chance.
const LEAST_SETTINGS: usize = 6;
/// A parameter up to this can keep its value in a small setting.
const KEPT: i64 = SMALL / 8;
/// Laws often turn on a parameter's remainder by 2, 3 or 4, so the settings of one class are this far apart.
const CLASS: i64 = 12;

/// Smaller values of a parameter often make a game of another sort, so the formula is only tried on them.
const LEAST_FITTED: i64 = 3;

/// What to look for, in order.
const ROUNDS: [(Aim, Effort); 4] = [
    (Aim::Values, Effort::Quick),
    (Aim::Values, Effort::Deep),
    (Aim::Outcomes, Effort::Quick),
    (Aim::Outcomes, Effort::Deep),
];

/// The formulas that have been learnt for a game.
pub(crate) struct Families {
    pub(super) rules: Arc<Rules>,
    regions: FxHashMap<Region, Family>,
    /// For the values of all parameters but one, the laws of some classes of that one.
    classes: FxHashMap<Arguments, Vec<Conjecture>>,
}

/// The small settings of a region, and what each of [`ROUNDS`] made of them.
struct Family {
    rules: Rules,
    fitted: Vec<Setting>,
    /// Larger settings with longer tables, made when the first candidate needs them.
    further: Option<Vec<Setting>>,
    results: [Option<Option<Conjecture>>; ROUNDS.len()],
    /// What became of the last candidate that was dropped.
    dropped: Option<String>,
}

impl Families {
    pub(crate) fn new(rules: Arc<Rules>) -> Families {
        Families { rules, regions: FxHashMap::default(), classes: FxHashMap::default() }
    }

    /// The law for all values of the parameters that `arguments` leaves symbolic. With none, the error says what was tried.
    pub(crate) fn symbolic(&self, arguments: &[Option<Argument>], meter: &Meter) -> Result<Finding> {
        let region = Region::whole(arguments.to_vec());
        let mut family = Family::new(&self.rules, &region, meter)?;
        for round in ROUNDS {
            if let Some(finding) = family.round(&region, round, &mut Prover::new(PROVER_WORK / 2), meter)? {
                return Ok(finding);
            }
        }
        let tried = format!(
            "no formula in the parameters fits the values or the outcomes of {}",
            describe(&family.rules, &family.fitted)
        );
        Err(Error::no_answer([tried].into_iter().chain(family.dropped).collect::<Vec<_>>().join("; ")))
    }

    /// What a round makes of a region. It is not put to the prover, which does far better once the parameters are bound.
    fn learn(&mut self, region: &Region, round: usize, meter: &Meter) -> Result<Option<Conjecture>> {
        let family = match self.regions.entry(region.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Family::new(&self.rules, region, meter)?),
        };
        if family.results[round].is_none() {
            let finding = family.round(region, ROUNDS[round], &mut Prover::new(0), meter)?;
            // A round that the meter cut short may still succeed another time.
            meter.tick(1)?;
            family.results[round] =
                Some(if let Some(Finding::Conjectured(found)) = finding { Some(found) } else { None });
        }
        Ok(family.results[round].clone().flatten())
    }

    /// The integer arguments above `least`.
    fn free(arguments: &[Option<Argument>], least: i64) -> Vec<(usize, &Int)> {
        let integer = |(index, argument)| match argument {
            &Some(Argument::Integer(ref value)) if *value > least => Some((index, value)),
            _ => None,
        };
        arguments.iter().enumerate().filter_map(integer).collect()
    }

    /// The first law of the `plans` that covers `arguments` and that `accept` takes. A plan is a region and a
    /// round, or `None` for stretches.
    fn first(
        &mut self,
        arguments: &[Option<Argument>],
        plans: impl IntoIterator<Item = Option<(Region, usize)>>,
        meter: &Meter,
        mut accept: impl FnMut(Conjecture) -> Result<Option<Finding>>,
    ) -> Result<Option<Finding>> {
        for plan in plans {
            let learnt = match plan {
                Some((region, round)) => self.learn(&region, round, meter)?,
                None => self.stretched(arguments, meter)?,
            };
            if let Some(conjecture) = learnt
                && Scope::new(&[], arguments, meter).all_hold(&conjecture.conditions)?
                && let Some(finding) = accept(conjecture)?
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    /// A law for arguments of which some are too large for a table, tried again with those arguments.
    pub(super) fn given(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        if Families::free(arguments, SMALL).is_empty() {
            return Ok(None);
        }
        let (free, general) = (Families::free(arguments, KEPT), self.rules.clone());
        let setting = Setting::untabled(general.bind(arguments, meter).into(), Vec::new(), meter);
        // A formula for one class of a parameter is often simpler than one for all.
        let quick = if free.len() == 1 { [CLASS, 1] } else { [1, CLASS] }.map(|stride| Some((stride, 0)));
        let deep = [(1, 1), (CLASS, 1), (1, 2), (CLASS, 2), (1, 3)].map(Some);
        let plans = quick.into_iter().chain([None]).chain(deep);
        let plans =
            plans.map(|plan| plan.map(|(stride, round)| (Region::around(arguments, &free, stride), round)));
        let prover = &mut Prover::new(PROVER_WORK);
        self.first(arguments, plans, meter, |mut learnt| {
            let law =
                learnt.law.bind(&general, arguments, meter).map(&|formula| simplify(&formula.expr).into());
            let trial =
                Trial { queried, ..Trial::new(&setting.rules, vec![setting.clone()], prover, ATTACK_WORK) };
            Ok(match trial.run(&law, Vec::new(), meter)?.finding(&setting.rules).ok() {
                Some(Finding::Conjectured(own)) => {
                    learnt
                        .tests
                        .extend(own.tests.iter().map(|test| format!("with the given values, {test}")));
                    Some(Finding::Conjectured(Conjecture { law: learnt.law, tests: learnt.tests, ..own }))
                }
                finding => finding,
            })
        })
    }

    /// The law for the class of the one large argument, if there is just one.
    fn stretched(&mut self, arguments: &[Option<Argument>], meter: &Meter) -> Result<Option<Conjecture>> {
        let [free] = Families::free(arguments, SMALL)[..] else { return Ok(None) };
        let known = self.classes.entry(Region::around(arguments, &[free], 1).fixed).or_default();
        for conjecture in known.iter() {
            if Scope::new(&[], arguments, meter).all_hold(&conjecture.conditions)? {
                return Ok(Some(conjecture.clone()));
            }
        }
        let learnt = attempt(
            meter.within(STRETCHES_WORK, |meter| stretched::learn(&self.rules, arguments, free, meter)),
        )?
        .flatten();
        known.extend(learnt.clone());
        Ok(learnt)
    }

    /// A law for one setting among many: learnt once, and then checked only at the first position.
    pub(crate) fn quickly(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let (all, large) = (Families::free(arguments, -1), Families::free(arguments, KEPT));
        let whole = Region::whole(Region::around(arguments, &all, 1).fixed);
        let narrower =
            [(&all, 1), (&large, 1), (&large, CLASS)].into_iter().filter(|(free, _)| !free.is_empty());
        let regions = (!all.is_empty())
            .then_some(whole)
            .into_iter()
            .chain(narrower.map(|(free, stride)| Region::around(arguments, free, stride)));
        let plans = |rounds: [usize; 2]| {
            regions.clone().flat_map(move |region| rounds.map(|round| Some((region.clone(), round))))
        };
        let rules = self.rules.clone();
        self.first(arguments, plans([0, 1]).chain([None]).chain(plans([2, 3])), meter, |learnt| {
            Ok(spot_check(&learnt, &rules, arguments, queried, meter)?
                .then_some(Finding::Conjectured(learnt)))
        })
    }
}

impl Family {
    fn new(rules: &Rules, region: &Region, meter: &Meter) -> Result<Family> {
        let rules = rules.bind(&region.fixed, meter);
        let (least, span, count) = match (rules.symbolic().len(), region.stride) {
            (1, 1) => (LEAST_FITTED, 30, 30),
            (1, _) => (1, 14, 14),
            (_, 1) => (LEAST_FITTED - 1, 15, 60),
            _ => (0, 8, 30),
        };
        let work = FITTED_WORK * rules.arity().pow(2).min(4) as u64;
        let fitted = tabulate(&rules, region.draw(&rules, least, span, count, meter)?, 14, work, meter)?;
        Ok(Family { rules, fitted, further: None, results: Default::default(), dropped: None })
    }

    /// The first candidate that stands on larger settings than it was fitted to.
    fn round(
        &mut self,
        region: &Region,
        (aim, effort): (Aim, Effort),
        prover: &mut Prover,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        if self.fitted.len() < LEAST_SETTINGS {
            return Ok(None);
        }
        let tables: Vec<Table> = self.fitted.iter().map(|setting| setting.table.clone()).collect();
        for law in pattern::propose(&tables, aim, effort, meter)?
            .into_iter()
            .filter(|law| is_testable(&self.rules, law))
        {
            let further = match self.further.take() {
                Some(further) => further,
                None => {
                    let span =
                        if region.stride == 1 { 90 } else { 30 } / self.rules.symbolic().len().max(1) as i64;
                    tabulate(
                        &self.rules,
                        region.draw(&self.rules, LEAST_FITTED, span, 24, meter)?,
                        40,
                        FURTHER_WORK,
                        meter,
                    )?
                }
            };
            // The smallest settings are the quickest to prove.
            let settings = [&self.fitted[..LEAST_SETTINGS], self.further.insert(further)].concat();
            let conditions = [region.conditions.clone(), self.lower_bounds(region, &law, meter)?].concat();
            let trial = Trial {
                region: Some(region),
                ..Trial::new(&self.rules, settings, prover, SETTING_ATTACK_WORK)
            };
            let verdict = trial.run(&law, conditions, meter)?;
            if let Verdict::Fails(Fault { cause: Cause::Table(setting), .. }) = &verdict {
                // The next round will know better.
                self.fitted.push(setting.clone());
            }
            match verdict.finding(&self.rules) {
                Ok(finding) => return Ok(Some(finding)),
                Err(why) => self.dropped = Some(why),
            }
        }
        Ok(None)
    }

    /// Lower bounds on the parameters that keep out the smallest settings, where `law` fails on those.
    fn lower_bounds(&self, region: &Region, law: &Law, meter: &Meter) -> Result<Vec<Expr>> {
        let free = self.rules.symbolic();
        let drawn = region.draw(
            &self.rules,
            0,
            if free.len() == 1 { LEAST_FITTED } else { 6 },
            6usize.pow(free.len().min(2) as u32),
            meter,
        )?;
        let mut bounds = vec![0; free.len()];
        let value = |arguments: &Arguments, place: usize| match &arguments[free[place]] {
            Some(Argument::Integer(value)) => value.to_i64().unwrap_or(i64::MAX),
            _ => i64::MAX,
        };
        let drawn = drawn.into_iter().filter(|arguments| {
            (0..free.len()).any(|place| value(arguments, place) < LEAST_FITTED * region.stride)
        });
        for setting in tabulate(&self.rules, drawn.collect(), 14, SMALLEST_WORK, meter)? {
            let value = |place: usize| value(&setting.arguments, place);
            if (0..free.len()).all(|place| value(place) >= bounds[place])
                && attempt(setting.table.first_misfit(law, meter))? != Some(None)
                && let Some(least) = (0..free.len()).min_by_key(|&place| value(place))
            {
                bounds[least] = value(least) + 1;
            }
        }
        let bounded = free.iter().zip(bounds).filter(|(_, bound)| *bound > 0);
        Ok(bounded.map(|(&index, bound)| Expr::from(Var::Param(index)).binary(Binary::Ge, bound)).collect())
    }
}
