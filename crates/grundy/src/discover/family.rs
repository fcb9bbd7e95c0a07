//! Formulas in the parameters, learnt from small settings.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::settings::{Region, Setting, describe, symbolic, tabulate};
use super::{
    Conjecture, Finding, PROVER_WORK, SMALL, all_hold, bind_law, decide, is_testable, spot_check, stretched,
};
use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::eval::{Argument, Arguments, Scope};
use crate::int::Int;
use crate::lang::{Binary, Expr, Rules, Var};
use crate::law::Law;
use crate::pattern::attack::{Attack, Tally, dormant};
use crate::pattern::{self, Aim, Effort, Sheet, Survey};
use crate::position::Position;
use crate::proof::Decision;

/// Smaller values of a parameter often make a game of another sort, so the formula is only tried on them.
const LEAST_FITTED: i64 = 3;

/// What to look for, in order.
const ATTEMPTS: [(Aim, Effort); 4] = [
    (Aim::Values, Effort::Quick),
    (Aim::Values, Effort::Deep),
    (Aim::Outcomes, Effort::Quick),
    (Aim::Outcomes, Effort::Deep),
];

/// The formulas that have been learnt for a game.
pub(super) struct Families {
    rules: Arc<Rules>,
    regions: FxHashMap<Region, Family>,
    /// For the values of all parameters but one, the laws of some classes of that one.
    classes: FxHashMap<Arguments, Vec<Conjecture>>,
}

/// The small settings of a region, and what each of [`ATTEMPTS`] made of them.
struct Family {
    rules: Rules,
    fitted: Vec<Setting>,
    /// Larger settings with longer tables, made when the first candidate needs them.
    further: Option<Vec<Setting>>,
    results: [Option<Option<Conjecture>>; 4],
    /// Why the last candidate was dropped.
    setback: Option<String>,
}

impl Families {
    pub(super) fn new(rules: Arc<Rules>) -> Families {
        Families { rules, regions: FxHashMap::default(), classes: FxHashMap::default() }
    }

    fn learn(&mut self, region: &Region, attempt: usize, meter: &Meter) -> Result<Option<Conjecture>> {
        let family = match self.regions.entry(region.clone()) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(Family::new(&self.rules, region, meter)?)
            }
        };
        if family.results[attempt].is_none() {
            let result = family.search(region, ATTEMPTS[attempt], meter)?;
            // A search that the meter cut short may still succeed another time.
            meter.tick(1)?;
            family.results[attempt] = Some(result);
        }
        Ok(family.results[attempt].clone().flatten())
    }

    /// The law for all values of the parameters that `arguments` leaves symbolic.
    pub(super) fn symbolic(&mut self, arguments: &[Option<Argument>], meter: &Meter) -> Result<Finding> {
        let region = Region::whole(arguments.to_vec());
        for attempt in 0..ATTEMPTS.len() {
            if let Some(conjecture) = self.learn(&region, attempt, meter)?
                && let Some(finding) = self.regions[&region].prove(conjecture, meter)?
            {
                return Ok(finding);
            }
        }
        let family = &self.regions[&region];
        let tried = format!(
            "no formula in the parameters fits the values or the outcomes of {}",
            describe(&family.rules, &family.fitted)
        );
        Ok(Finding::Nothing(family.setback.as_ref().map_or(tried.clone(), |why| format!("{tried}; {why}"))))
    }

    /// The integer arguments above `least`.
    fn free(arguments: &[Option<Argument>], least: i64) -> Vec<(usize, &Int)> {
        let integer = |(index, argument)| match argument {
            &Some(Argument::Integer(ref value)) if *value > least => Some((index, value)),
            _ => None,
        };
        arguments.iter().enumerate().filter_map(integer).collect()
    }

    /// A law for arguments of which some are too large for a table: tested with them, and proved if it can be.
    pub(super) fn given(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let free = Families::free(arguments, SMALL / 8);
        if Families::free(arguments, SMALL).is_empty() {
            return Ok(None);
        }
        let (rules, mut prover_work) = (self.rules.bind(arguments), PROVER_WORK);
        // A formula for one class of a parameter is often simpler than one for all.
        let quick = if free.len() == 1 { [12, 1] } else { [1, 12] }.map(|stride| Some((stride, 0)));
        let deep = [(1, 1), (12, 1), (1, 2), (12, 2), (1, 3)].map(Some);
        for plan in quick.into_iter().chain([None]).chain(deep) {
            let learnt = match plan {
                Some((stride, attempt)) => {
                    self.learn(&Region::around(arguments, &free, stride), attempt, meter)?
                }
                None => self.stretched(arguments, meter)?,
            };
            let Some(mut conjecture) = learnt else { continue };
            if !all_hold(&conjecture.conditions, Scope::new(&[], arguments, meter))? {
                continue;
            }
            let (law, mut tally) = (bind_law(&self.rules, &conjecture.law, arguments), Tally::default());
            let attack = Attack { rules: &rules, law: &law, conditions: &[] };
            if attack
                .run(&Survey::outline(&rules, meter), queried, 90 * MILLISECOND, &mut tally, meter)?
                .is_some()
            {
                continue;
            }
            match decide(&rules, &law, &mut prover_work, meter)? {
                Decision::Proved(proof) => return Ok(Some(Finding::Proved(proof))),
                Decision::Refuted(_) => continue,
                Decision::Undecided(why) => conjecture.undecided = why,
            }
            conjecture.tested.extend(tally.describe().map(|far| format!("; with the given values, {far}")));
            return Ok(Some(Finding::Conjectured(Conjecture { conditions: Vec::new(), ..conjecture })));
        }
        Ok(None)
    }

    /// The law for the class of the one large argument, if there is just one.
    fn stretched(&mut self, arguments: &[Option<Argument>], meter: &Meter) -> Result<Option<Conjecture>> {
        let [free] = Families::free(arguments, SMALL)[..] else { return Ok(None) };
        let known = self.classes.entry(Region::around(arguments, &[free], 1).fixed).or_default();
        for conjecture in known.iter() {
            if all_hold(&conjecture.conditions, Scope::new(&[], arguments, meter))? {
                return Ok(Some(conjecture.clone()));
            }
        }
        let learnt = attempt(
            meter.within(700 * MILLISECOND, |meter| stretched::learn(&self.rules, arguments, free, meter)),
        )?
        .flatten();
        known.extend(learnt.clone());
        Ok(learnt)
    }

    /// A law for one setting among many: learnt once, and then tested only at the first position.
    pub(super) fn quickly(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Option<Conjecture>> {
        let (all, large) = (Families::free(arguments, -1), Families::free(arguments, SMALL / 8));
        let mut whole = Region::whole(arguments.to_vec());
        all.iter().for_each(|&(index, _)| whole.fixed[index] = None);
        let narrower =
            [(&all, 1), (&large, 1), (&large, 12)].into_iter().filter(|(free, _)| !free.is_empty());
        let regions = (!all.is_empty())
            .then_some(whole)
            .into_iter()
            .chain(narrower.map(|(free, stride)| Region::around(arguments, free, stride)));
        for attempts in [0..2, 2..4] {
            for (region, attempt) in regions
                .clone()
                .flat_map(|region| attempts.clone().map(move |attempt| (region.clone(), attempt)))
            {
                if let Some(conjecture) = self.learn(&region, attempt, meter)?
                    && all_hold(&conjecture.conditions, Scope::new(&[], arguments, meter))?
                    && spot_check(&self.rules, &conjecture.law, arguments, queried, meter)?
                {
                    return Ok(Some(conjecture));
                }
            }
            if attempts.start == 0
                && let Some(conjecture) = self.stretched(arguments, meter)?
                && spot_check(&self.rules, &conjecture.law, arguments, queried, meter)?
            {
                return Ok(Some(conjecture));
            }
        }
        Ok(None)
    }
}

impl Family {
    fn new(rules: &Rules, region: &Region, meter: &Meter) -> Result<Family> {
        let rules = rules.bind(&region.fixed);
        let (least, span, count) = match (symbolic(&rules).len(), region.stride) {
            (1, 1) => (LEAST_FITTED, 30, 30),
            (1, _) => (1, 14, 14),
            (_, 1) => (LEAST_FITTED - 1, 15, 60),
            _ => (0, 8, 30),
        };
        let fitted = tabulate(
            &rules,
            region.draw(&rules, least, span, count, meter)?,
            14,
            60 * MILLISECOND * rules.arity().pow(2).min(4) as u64,
            meter,
        )?;
        Ok(Family { rules, fitted, further: None, results: Default::default(), setback: None })
    }

    fn search(
        &mut self,
        region: &Region,
        (aim, effort): (Aim, Effort),
        meter: &Meter,
    ) -> Result<Option<Conjecture>> {
        if self.fitted.len() < 6 {
            return Ok(None);
        }
        let sheets: Vec<Sheet> = self.fitted.iter().map(|setting| setting.sheet.clone()).collect();
        for law in pattern::propose(&sheets, aim, effort, meter)? {
            if is_testable(&self.rules, &law)
                && let Some(conjecture) = self.trial(region, law, meter)?
            {
                return Ok(Some(conjecture));
            }
        }
        Ok(None)
    }

    /// Tests a law on larger and smaller settings than it was fitted to, and far out.
    fn trial(&mut self, region: &Region, law: Law, meter: &Meter) -> Result<Option<Conjecture>> {
        if self.further.is_none() {
            let span = if region.stride == 1 { 90 } else { 30 };
            let drawn = region.draw(
                &self.rules,
                LEAST_FITTED,
                span / symbolic(&self.rules).len() as i64,
                24,
                meter,
            )?;
            self.further = Some(tabulate(&self.rules, drawn, 40, 120 * MILLISECOND, meter)?);
        }
        let (further, mut tally) =
            (self.further.as_mut().map(std::mem::take).unwrap_or_default(), Tally::default());
        let mut failed = None;
        for (index, setting) in further.iter().enumerate() {
            let mut failure =
                setting.sheet.first_misfit(&law, meter)?.map(|cell| setting.sheet.position(cell));
            if failure.is_some() {
                // The next search will know better.
                let Setting { arguments, rules, sheet } = setting;
                self.fitted.push(Setting {
                    arguments: arguments.clone(),
                    rules: rules.clone(),
                    sheet: sheet.clone(),
                });
            } else if index % 8 == 0 {
                let attack = Attack {
                    rules: &setting.rules,
                    law: &bind_law(&self.rules, &law, &setting.arguments),
                    conditions: &[],
                };
                failure = attack
                    .run(&setting.sheet, &[], 12 * MILLISECOND, &mut tally, meter)?
                    .map(|failure| failure.0);
            }
            if let Some(position) = failure {
                failed = Some(self.failed_at(&position, &setting.arguments));
                break;
            }
        }
        if failed.is_none() {
            let failure = region.attack(&self.rules, &law, &mut tally, meter)?;
            failed = failure.map(|(arguments, position, _)| self.failed_at(&position, &arguments));
        }
        if let (None, Some(setting)) = (&failed, self.fitted.get(self.fitted.len() / 4)) {
            failed = dormant(&setting.rules, &setting.sheet, meter)?
                .map(|why| format!("a candidate fits, but {why}"));
        }
        let table = format!("it matches {}", describe(&self.rules, self.fitted.iter().chain(&further)));
        self.further = Some(further);
        if failed.is_some() {
            self.setback = failed;
            return Ok(None);
        }
        let conditions =
            region.conditions.iter().cloned().chain(self.lower_bounds(region, &law, meter)?).collect();
        let tested = tally.describe().map_or(table.clone(), |far| format!("{table}; {far}"));
        let undecided = "no theorem covers all values of the parameters".to_owned();
        Ok(Some(Conjecture { law, tested, conditions, undecided }))
    }

    fn failed_at(&self, position: &Position, arguments: &Arguments) -> String {
        format!(
            "the last candidate failed at {} with {}",
            self.rules.describe(position),
            self.rules.spell_arguments(arguments)
        )
    }

    /// Lower bounds on the parameters that keep out the smallest settings, where `law` fails on those.
    fn lower_bounds(&self, region: &Region, law: &Law, meter: &Meter) -> Result<Vec<Expr>> {
        let free = symbolic(&self.rules);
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
        for setting in tabulate(&self.rules, drawn.collect(), 14, 20 * MILLISECOND, meter)? {
            let value = |place: usize| value(&setting.arguments, place);
            if (0..free.len()).all(|place| value(place) >= bounds[place])
                && attempt(setting.sheet.first_misfit(law, meter))? != Some(None)
                && let Some(least) = (0..free.len()).min_by_key(|&place| value(place))
            {
                bounds[least] = value(least) + 1;
            }
        }
        let bounded = free.iter().zip(bounds).filter(|(_, bound)| *bound > 0);
        Ok(bounded.map(|(&index, bound)| Expr::from(Var::Param(index)).binary(Binary::Ge, bound)).collect())
    }

    /// Says for which small settings the prover confirms a law. `None` if it refutes one.
    fn prove(&self, mut conjecture: Conjecture, meter: &Meter) -> Result<Option<Finding>> {
        let (mut work, mut proved) = (PROVER_WORK / 4, Vec::new());
        if let Decision::Proved(proof) = decide(&self.rules, &conjecture.law, &mut work, meter)? {
            return Ok(Some(Finding::Proved(proof)));
        }
        work = PROVER_WORK / 4;
        for setting in self.fitted.iter().take(6) {
            match decide(
                &setting.rules,
                &bind_law(&self.rules, &conjecture.law, &setting.arguments),
                &mut work,
                meter,
            )? {
                Decision::Proved(_) => proved.push(self.rules.spell_arguments(&setting.arguments)),
                Decision::Refuted(_) => return Ok(None),
                Decision::Undecided(_) => break,
            }
        }
        if !proved.is_empty() {
            conjecture.tested += &format!("; it is proved for {}", proved.join(", "));
        }
        Ok(Some(Finding::Conjectured(conjecture)))
    }
}
