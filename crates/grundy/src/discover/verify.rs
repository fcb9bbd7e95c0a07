//! The trial of a law that a user brought.

use std::sync::Arc;

use indexmap::IndexSet;

use super::direct::LEVELS;
use super::settings::{Region, Setting, describe, symbolic, tabulate};
use super::{PROVER_WORK, bind_law, decide};
use crate::analysis::Facts;
use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::eval::{Arguments, GO_ON, Mover, STOP, fold};
use crate::int::Int;
use crate::lang::{Expr, Node, Rules, Var};
use crate::law::Law;
use crate::pattern::attack::{Attack, Flaw, Tally, dormant};
use crate::pattern::{Claim, Survey, shorten, simplify};
use crate::position::{Part, Position};
use crate::proof::{self, Decision, Failure, Proof};
use crate::search::RuleSearch;

const MAX_OPTIONS: usize = 20;

pub(crate) enum Judgement {
    Proved(Proof),
    Stands { tested: String, undecided: String },
    Fails(Fault),
}

/// Where a law fails. For a law of outcomes, a value is 1 for a win and 0 for a loss.
pub(crate) struct Fault {
    pub(crate) position: Position,
    /// The values of the parameters that were symbolic.
    pub(crate) arguments: Arguments,
    pub(crate) claimed: Int,
    /// The true value, if it is certain.
    pub(crate) value: Option<Int>,
    /// Otherwise, how the equation fails.
    pub(crate) why: String,
    pub(crate) options: Vec<(Vec<Part>, Int)>,
    pub(crate) has_more_options: bool,
}

/// Judges a law for rules whose given parameters are bound. It is an error if the formula has no value
/// at a legal position.
pub(crate) fn judge_law(rules: Rules, law: &Law, meter: &Meter) -> Result<Judgement> {
    let (rules, is_general) = (Arc::new(rules.clone()), !symbolic(&rules).is_empty());
    let mut theorem = proof::by_shape(&rules);
    let mut settings = Vec::new();
    if is_general {
        let region = Region::whole(Vec::new());
        let mut drawn = region.draw(&rules, 1, 8, 40, meter)?;
        drawn.extend(region.draw(&rules, 9, 60, 30, meter)?);
        settings = tabulate(&rules, drawn, 40, 300 * MILLISECOND, meter)?;
    } else {
        let mut survey = Survey::new(rules.clone(), Vec::new(), meter);
        for (cells, work) in &LEVELS[..2] {
            let sheet = attempt(survey.sheet(*cells, *work, meter))?;
            settings.extend(sheet.map(|sheet| Setting {
                arguments: Vec::new(),
                rules: rules.clone(),
                sheet,
            }));
        }
        if theorem.is_none() && rules.arity() == 1 {
            theorem = attempt(
                meter.within(500 * MILLISECOND, |meter| proof::by_table(survey.line(meter)?, meter)),
            )?
            .flatten();
        }
    }
    for setting in &settings {
        if let Some(fault) = in_table(setting, law, meter)? {
            return Ok(Judgement::Fails(fault));
        }
    }
    if let Some(proof) = &theorem
        && is_same(&rules, proof, law, meter)?
    {
        return Ok(Judgement::Proved(proof.clone()));
    }
    if let Some(known) = &theorem {
        match attempt(meter.within(300 * MILLISECOND, |meter| proof::compare(&rules, law, known, meter)))? {
            Some(Decision::Proved(proof)) => return Ok(Judgement::Proved(proof)),
            Some(Decision::Refuted(failure)) => return refuted(failure, law, meter).map(Judgement::Fails),
            _ => {}
        }
    }
    let mut work = PROVER_WORK;
    let mut undecided = match decide(&rules, law, &mut work, meter)? {
        Decision::Proved(proof) => return Ok(Judgement::Proved(proof)),
        Decision::Refuted(failure) => return refuted(failure, law, meter).map(Judgement::Fails),
        Decision::Undecided(why) => why,
    };
    if !is_general {
        let (cells, work) = LEVELS[2];
        if let Some(sheet) =
            attempt(Survey::new(rules.clone(), Vec::new(), meter).sheet(cells, work / 2, meter))?
        {
            settings = vec![Setting { arguments: Vec::new(), rules: rules.clone(), sheet }];
            if let Some(fault) = in_table(&settings[0], law, meter)? {
                return Ok(Judgement::Fails(fault));
            }
        }
    }
    let (mut tally, mut proved) = (Tally::default(), Vec::new());
    for setting in settings.iter().step_by(settings.len().div_ceil(8).max(1)) {
        let bound = bind_law(&rules, law, &setting.arguments);
        let attack = Attack { rules: &setting.rules, law: &bound, conditions: &[] };
        let allowed = if is_general { 40 } else { 300 } * MILLISECOND;
        if let Some((position, flaw)) = attack.run(&setting.sheet, &[], allowed, &mut tally, meter)? {
            return far_out(position, flaw, law, &setting.arguments, meter).map(Judgement::Fails);
        }
    }
    if is_general
        && let Some((arguments, position, flaw)) =
            Region::whole(Vec::new()).attack(&rules, law, &mut tally, meter)?
    {
        return far_out(position, flaw, law, &arguments, meter).map(Judgement::Fails);
    }
    for setting in settings.iter().take(if is_general { 6 } else { 0 }) {
        match decide(&setting.rules, &bind_law(&rules, law, &setting.arguments), &mut work, meter)? {
            Decision::Proved(_) => proved.push(rules.spell_arguments(&setting.arguments)),
            Decision::Refuted(failure) => {
                return refuted(Failure { arguments: setting.arguments.clone(), ..failure }, law, meter)
                    .map(Judgement::Fails);
            }
            Decision::Undecided(_) => break,
        }
    }
    let Some(last) = settings.last() else {
        return Err(crate::Error::no_answer("even a small table takes too much work"));
    };
    let mut clauses = vec![format!("it matches {}", describe(&rules, &settings))];
    clauses.extend(tally.describe());
    clauses.extend((!proved.is_empty()).then(|| format!("it is proved for {}", proved.join(", "))));
    clauses.extend(dormant(&last.rules, &last.sheet, meter)?.map(|why| format!("but {why}")));
    if let Some(formula) =
        theorem.and_then(|proof| proof.law().formula()).filter(|formula| formula.expr.size() < 60)
    {
        undecided += &format!(", though `{}` is proved", rules.printer().show(&formula.expr));
    }
    Ok(Judgement::Stands { tested: clauses.join("; "), undecided })
}

/// Whether the user's law is a proved one, as `pattern` would print it.
fn is_same(rules: &Rules, proof: &Proof, law: &Law, meter: &Meter) -> Result<bool> {
    let proved = proof.law();
    let mut forms: Vec<Expr> = proved.formula().into_iter().map(|formula| formula.expr).collect();
    if let Law::Periodic(period) = proved {
        forms.extend(shorten(period, meter)?.formula().map(|formula| formula.expr));
    }
    let is_alike = matches!(proved, Law::Outcome(_)) == matches!(law, Law::Outcome(_));
    let Some(own) = law.formula().filter(|_| is_alike).map(|own| fold(&own.expr)) else { return Ok(false) };
    // Simplifying can drop a term that fails or a call that never ends, so the user's formula must have none.
    let facts = Facts::default().given_all(rules.requires.iter().chain(proof.conditions()));
    let is_total = facts.is_total(&without_calls(&own)) && facts.assumptions().is_empty();
    let shown = |expr: &Expr| rules.printer().show(expr);
    Ok(forms.iter().any(|form| {
        [fold(form), simplify(form)].iter().any(|form| shown(form) == shown(&own))
            || (is_total
                && count_calls(&own) == count_calls(&simplify(&own))
                && simplify(form) == simplify(&own))
    }))
}

fn count_calls(expr: &Expr) -> usize {
    let mut calls = 0;
    expr.walk(&mut |inner| calls += usize::from(matches!(inner.node(), Node::Recur(_))));
    calls
}

/// `expr` with a stand-in for each call, which fails where the call's arguments do.
fn without_calls(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut without_calls);
    match expr.node() {
        Node::Recur(arguments) => {
            arguments.iter().fold(Expr::from(Var::Local(0)), |sum, argument| sum + argument)
        }
        _ => expr,
    }
}

impl Fault {
    fn at(position: Position, law: &Law, arguments: &Arguments, meter: &Meter) -> Result<Fault> {
        let claimed = Claim::new(law, arguments).value(&position, meter)?;
        let (value, why, options) = (None, String::new(), Vec::new());
        Ok(Fault {
            position,
            arguments: arguments.clone(),
            claimed,
            value,
            why,
            options,
            has_more_options: false,
        })
    }
}

/// The first position of a table that the law gets wrong, with its options.
fn in_table(
    Setting { arguments, rules, sheet }: &Setting,
    law: &Law,
    meter: &Meter,
) -> Result<Option<Fault>> {
    let Some(index) = sheet.first_misfit(law, meter)? else { return Ok(None) };
    let mut fault = Fault::at(sheet.position(index), law, arguments, meter)?;
    let shown = |value: i64| Int::small(if matches!(law, Law::Outcome(_)) { value.min(1) } else { value });
    fault.value = sheet.value(index).map(shown);
    let mut options = IndexSet::new();
    let walk = Mover::new(rules, meter).for_each(&fault.position, &mut |parts| {
        options.insert(Part::canonical(parts));
        Ok(if options.len() > MAX_OPTIONS { STOP } else { GO_ON })
    })?;
    fault.has_more_options = walk.is_break();
    let mut search = RuleSearch::new(rules.clone(), meter)?;
    for parts in options.into_iter().take(MAX_OPTIONS) {
        let mut sum = 0;
        for part in parts.iter().filter(|part| part.copies.is_odd()) {
            sum ^= sheet
                .get(&part.position)
                .map_or_else(|| search.value(&part.position, meter).map(i64::from), Ok)?;
        }
        fault.options.push((parts, shown(sum)));
    }
    Ok(Some(fault))
}

fn refuted(failure: Failure, law: &Law, meter: &Meter) -> Result<Fault> {
    let fault = Fault::at(failure.position, law, &failure.arguments, meter)?;
    let why = match (law, failure.mex.is_zero()) {
        (Law::Outcome(_), true) => "it says the same after every move".to_owned(),
        (Law::Outcome(_), false) => "it says the same after some move".to_owned(),
        _ => format!("the mex of what it gives for the options is {}", failure.mex),
    };
    Ok(Fault { value: failure.is_earliest.then_some(failure.mex), why, ..fault })
}

fn far_out(position: Position, flaw: Flaw, law: &Law, arguments: &Arguments, meter: &Meter) -> Result<Fault> {
    let spelt = |parts: &[Part]| match parts {
        [] => "nothing".to_owned(),
        _ => parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + "),
    };
    let why = match (flaw, law) {
        (Flaw::Undefined(error), _) => return Err(error),
        (Flaw::Negative, _) => "no value is negative".to_owned(),
        (Flaw::Repeated(parts), Law::Outcome(_)) => {
            format!("it says the same after the move to {}", spelt(&parts))
        }
        (Flaw::Repeated(parts), _) => format!("it gives the same for the option {}", spelt(&parts)),
        (Flaw::Missing(_), Law::Outcome(_)) => "it says the same after every move".to_owned(),
        (Flaw::Missing(value), _) => format!("it gives {value} for no option"),
    };
    Ok(Fault { why, ..Fault::at(position, law, arguments, meter)? })
}
