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
use crate::pattern::{self, Aim, Effort, Table, integer, simplify};
use crate::proof::Proof;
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
/// The work of proving a law for many settings of an input at once. That of `take 1, 2, k` takes a third of it.
const REGION_PROOF_WORK: u64 = 100 * MILLISECOND;
/// With fewer settings than this, too many formulas fit by chance.
const LEAST_SETTINGS: usize = 6;
/// A parameter up to this can keep its value in a small setting.
const KEPT: i64 = SMALL / 8;
/// Laws often turn on a parameter's remainder by 2, 3 or 4, so the settings of one class are this far apart.
const CLASS: i64 = 12;

/// Smaller values of a parameter often make a game of another sort, so the formula is only tried on them.
const LEAST_FITTED: i64 = 3;
/// How many times as long as its largest number a table is: enough to show a few periods, and then far more.
const FITTED_LENGTH: usize = 14;
const FURTHER_LENGTH: usize = 40;
/// How many further settings there are, and how far they range, in a whole region and in one class: about
/// three times as far as the fitted ones, and twice.
const FURTHER_SETTINGS: usize = 24;
const FURTHER_SPANS: [i64; 2] = [90, 30];
/// With several parameters, their smallest settings are drawn from this many values each, to meet every order.
const SMALLEST_SPAN: i64 = 6;

/// What to look for, in order.
const ROUNDS: [(Aim, Effort); 4] = [
    (Aim::Values, Effort::Quick),
    (Aim::Values, Effort::Deep),
    (Aim::Outcomes, Effort::Quick),
    (Aim::Outcomes, Effort::Deep),
];

/// A region and one of [`ROUNDS`], or `None` for stretches.
type Plan = Option<(Region, usize)>;

/// The formulas that have been learnt for a game.
pub(crate) struct Families {
    pub(super) rules: Arc<Rules>,
    regions: FxHashMap<Region, Family>,
    /// For the values of all parameters but one, the laws of some classes of that one.
    classes: FxHashMap<Arguments, Vec<Conjecture>>,
}

/// The small settings of a region, and what each of [`ROUNDS`] made of them.
struct Family {
    region: Region,
    rules: Rules,
    fitted: Vec<Setting>,
    /// Larger settings with longer tables, made when the first candidate needs them.
    further: Option<Vec<Setting>>,
    results: [Option<Option<Finding>>; ROUNDS.len()],
    /// What became of the last candidate that was dropped.
    dropped: Option<String>,
}

impl Families {
    pub(crate) fn new(rules: Arc<Rules>) -> Families {
        Families { rules, regions: FxHashMap::default(), classes: FxHashMap::default() }
    }

    /// The law for all values of the parameters that `arguments` leaves symbolic. With none, the error says what was tried.
    pub(crate) fn symbolic(&self, arguments: &[Option<Argument>], meter: &Meter) -> Result<Finding> {
        let mut family = Family::new(&self.rules, Region::whole(arguments.to_vec()), meter)?;
        for round in ROUNDS {
            if let Some(finding) = family.round(round, &mut Prover::new(PROVER_WORK / 2), meter)? {
                return Ok(finding);
            }
        }
        let tables = describe(&family.rules, &family.fitted);
        let fits = if family.dropped.is_some() { "both stands its tests and fits" } else { "fits" };
        let dropped = family.dropped.map(|why| format!("; {why}")).unwrap_or_default();
        let tried = format!("no formula in the parameters {fits} the values or the outcomes");
        Err(Error::no_answer(format!("{tried} of {tables}{dropped}")))
    }

    /// What a round makes of a region, with so much work for the prover.
    fn learn(
        &mut self,
        region: Region,
        round: usize,
        proving: u64,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let family = match self.regions.entry(region.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Family::new(&self.rules, region, meter)?),
        };
        if family.results[round].is_none() {
            let finding = family.round(ROUNDS[round], &mut Prover::with_shares(proving, proving), meter)?;
            // A round that the meter cut short may still succeed another time.
            meter.tick(1)?;
            family.results[round] = Some(finding);
        }
        Ok(family.results[round].clone().flatten())
    }

    /// A law that has been proved for a region that holds these arguments.
    pub(crate) fn proved(&self, given: Scope) -> Result<Option<Proof>> {
        let holds = |region: &Region| {
            region.fixed.iter().zip(given.arguments).all(|(own, given)| own.is_none() || own == given)
        };
        for family in self.regions.values().filter(|family| holds(&family.region)) {
            for finding in family.results.iter().flatten().flatten() {
                if let Finding::Proved(proof) = finding
                    && given.all_hold(proof.conditions())?
                {
                    return Ok(Some(proof.clone()));
                }
            }
        }
        Ok(None)
    }

    /// The integer arguments above `least`.
    fn free(arguments: &[Option<Argument>], least: i64) -> Vec<(usize, &Int)> {
        let values = arguments.iter().map(integer).enumerate();
        values.filter_map(|(index, value)| Some((index, value.filter(|&value| *value > least)?))).collect()
    }

    /// The law that a plan gives, if it covers the `given` arguments.
    fn follow(&mut self, plan: Plan, proving: u64, given: Scope) -> Result<Option<Finding>> {
        let learnt = match plan {
            Some((region, round)) => self.learn(region, round, proving, given.meter)?,
            None => self.stretched(given)?.map(Finding::Conjectured),
        };
        let Some(learnt) = learnt else { return Ok(None) };
        Ok(given.all_hold(learnt.conditions())?.then_some(learnt))
    }

    /// A law for arguments of which some are too large for a table, tried again with those arguments.
    pub(super) fn given(&mut self, given: Scope, queried: &[Position]) -> Result<Option<Finding>> {
        let Scope { arguments, meter, .. } = given;
        if Families::free(arguments, SMALL).is_empty() {
            return Ok(None);
        }
        let (free, general) = (Families::free(arguments, KEPT), self.rules.clone());
        let setting = Setting::untabled(general.bind(arguments, meter).into(), Vec::new(), meter);
        // A formula for one class of a parameter is often simpler than one for all.
        let quick = if free.len() == 1 { [CLASS, 1] } else { [1, CLASS] }.map(|stride| Some((stride, 0)));
        let deep = [(1, 1), (CLASS, 1), (1, 2), (CLASS, 2), (1, 3)].map(Some);
        let prover = &mut Prover::new(PROVER_WORK);
        for plan in quick.into_iter().chain([None]).chain(deep) {
            let plan = plan.map(|(stride, round)| (Region::around(arguments, &free, stride), round));
            // The prover does better once the parameters are bound.
            let (law, mut tests) = match self.follow(plan, 0, given)? {
                Some(Finding::Conjectured(Conjecture { law, tests, .. })) => (law, tests),
                Some(proved) => return Ok(Some(proved)),
                None => continue,
            };
            let bound = law.bind(&general, arguments, meter).map(&|formula| simplify(&formula.expr).into());
            let trial =
                Trial { queried, ..Trial::new(&setting.rules, vec![setting.clone()], prover, ATTACK_WORK) };
            match trial.run(&bound, Vec::new(), meter)?.finding(&setting.rules) {
                Ok(Finding::Conjectured(own)) => {
                    tests.extend(own.tests.iter().map(|test| format!("with the given values, {test}")));
                    return Ok(Some(Finding::Conjectured(Conjecture { law, tests, ..own })));
                }
                Ok(proved) => return Ok(Some(proved)),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// The law for the class of the one large argument, if there is just one.
    fn stretched(&mut self, given: Scope) -> Result<Option<Conjecture>> {
        let Scope { arguments, meter, .. } = given;
        let [free] = Families::free(arguments, SMALL)[..] else { return Ok(None) };
        let others = Region::around(arguments, &[free], 1).fixed;
        let known = self.classes.entry(others.clone()).or_default();
        for conjecture in known.iter() {
            if given.all_hold(&conjecture.conditions)? {
                return Ok(Some(conjecture.clone()));
            }
        }
        let learn = |meter: &Meter| stretched::learn(&self.rules.bind(&others, meter), free, meter);
        let learnt = attempt(meter.within(STRETCHES_WORK, learn))?.flatten();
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
        let narrower = narrower.map(|(free, stride)| Region::around(arguments, free, stride));
        let regions = (!all.is_empty()).then_some(whole).into_iter().chain(narrower);
        let plans = |rounds: [usize; 2]| {
            regions.clone().flat_map(move |region| rounds.map(|round| Some((region.clone(), round))))
        };
        for plan in plans([0, 1]).chain([None]).chain(plans([2, 3])) {
            match self.follow(plan, REGION_PROOF_WORK, Scope::new(&[], arguments, meter))? {
                Some(Finding::Conjectured(learnt))
                    if !spot_check(&learnt, &self.rules, arguments, queried, meter)? => {}
                None => {}
                learnt => return Ok(learnt),
            }
        }
        Ok(None)
    }
}

impl Family {
    fn new(rules: &Rules, region: Region, meter: &Meter) -> Result<Family> {
        let rules = rules.bind(&region.fixed, meter);
        // The settings must stay small enough for a table, so a class, whose strides are long, gets fewer.
        let (strides, count) = match (rules.symbolic().len(), region.stride) {
            (1, 1) => (LEAST_FITTED..33, 30),
            (1, _) => (1..15, 14),
            (_, 1) => (LEAST_FITTED - 1..17, 60),
            _ => (0..8, 30),
        };
        let work = FITTED_WORK * rules.arity().pow(2).min(4) as u64;
        let fitted =
            tabulate(&rules, region.draw(&rules, strides, count, meter)?, FITTED_LENGTH, work, meter)?;
        Ok(Family { region, rules, fitted, further: None, results: Default::default(), dropped: None })
    }

    /// The first candidate that stands on larger settings than it was fitted to.
    fn round(&mut self, round: (Aim, Effort), prover: &mut Prover, meter: &Meter) -> Result<Option<Finding>> {
        if self.fitted.len() < LEAST_SETTINGS {
            return Ok(None);
        }
        let tables: Vec<Table> = self.fitted.iter().map(|setting| setting.table.clone()).collect();
        let laws = pattern::propose(&tables, round.0, round.1, meter)?;
        for law in laws.into_iter().filter(|law| is_testable(&self.rules, law)) {
            let further = self.further.take().map_or_else(|| self.further_settings(meter), Ok)?;
            // The smallest settings are the quickest to prove.
            let settings = [&self.fitted[..LEAST_SETTINGS], self.further.insert(further)].concat();
            let conditions = [self.region.conditions.clone(), self.lower_bounds(&law, meter)?].concat();
            let trial = Trial::new(&self.rules, settings, prover, SETTING_ATTACK_WORK);
            let verdict = Trial { region: Some(&self.region), ..trial }.run(&law, conditions, meter)?;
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

    fn further_settings(&self, meter: &Meter) -> Result<Vec<Setting>> {
        let span =
            FURTHER_SPANS[usize::from(self.region.stride > 1)] / self.rules.symbolic().len().max(1) as i64;
        let drawn =
            self.region.draw(&self.rules, LEAST_FITTED..LEAST_FITTED + span, FURTHER_SETTINGS, meter)?;
        tabulate(&self.rules, drawn, FURTHER_LENGTH, FURTHER_WORK, meter)
    }

    /// Lower bounds on the parameters that keep out the smallest settings, where `law` fails on those.
    fn lower_bounds(&self, law: &Law, meter: &Meter) -> Result<Vec<Expr>> {
        let (free, region) = (self.rules.symbolic(), &self.region);
        let span = if free.len() == 1 { LEAST_FITTED } else { SMALLEST_SPAN };
        let count = SMALLEST_SPAN.pow(free.len().min(2) as u32) as usize;
        let (mut drawn, mut bounds) = (region.draw(&self.rules, 0..span, count, meter)?, vec![0; free.len()]);
        let value = |given: &Arguments, place: usize| {
            integer(&given[free[place]]).and_then(Int::to_i64).unwrap_or(i64::MAX)
        };
        drawn.retain(|given| (0..free.len()).any(|place| value(given, place) < LEAST_FITTED * region.stride));
        for setting in tabulate(&self.rules, drawn, FITTED_LENGTH, SMALLEST_WORK, meter)? {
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
