//! The methods that give a law, or a verdict on one.

use std::sync::Arc;

use super::inquiry::{CLUMSY, Goal, Inquiry};
use crate::discover::{self, Finding, Rounds, Size, Verdict, spot_check};
use crate::pattern::{Aim, Effort};
use crate::proof::{self, Factors, Proof, Summands};
use grundy_core::{Meter, Result, Rules, Scope, attempt};

/// A law that was learnt from other settings is checked at so many new ones, and then at one in so many.
const CHECKED: (usize, usize) = (256, 16);

pub(super) fn theorem(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    q.instance.has_tried_theorems = true;
    Ok(proof::by_shape(&q.instance.rules, meter))
}

/// A theorem on the rules with their parameters left in, if these arguments meet its conditions.
pub(super) fn general_theorem(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    let (knowledge, arguments) = (&mut *q.knowledge, &q.instance.arguments);
    let general = || proof::by_shape(&knowledge.rules.bind(&vec![None; arguments.len()], meter), meter);
    let Some(proof) = knowledge.general.get_or_insert_with(general) else { return Ok(None) };
    Ok(Scope::new(&[], arguments, meter).all_hold(proof.conditions())?.then(|| proof.clone()))
}

pub(super) fn proved_for_others(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    q.knowledge.families.proved(Scope::new(&[], &q.instance.arguments, meter))
}

/// What an earlier search found for these arguments. A conjecture is checked again at the new positions, and a new
/// search begins if it fails or there was none.
pub(super) fn earlier(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    q.has_computed = true;
    q.instance.finding.take_if(|found| !found.status().is_certain());
    let (rules, arguments) = (&q.knowledge.rules, &q.instance.arguments);
    if matches!(q.goal, Goal::Values(_, need) if need.values) && q.knowledge.hasty.remove(arguments) {
        q.instance.finding = None;
        q.knowledge.found.remove(arguments);
    }
    match q.knowledge.found.get(arguments).cloned() {
        Some(Ok(Finding::Conjectured(found)))
            if !spot_check(&found, rules, arguments, &q.queried(), meter)? => {}
        Some(Ok(finding)) => return Ok(Some(finding)),
        Some(Err(seen)) => {
            q.seen = seen;
            return Ok(None);
        }
        None => {}
    }
    q.begin_search();
    Ok(None)
}

/// A short formula for the values that the prover confirms.
pub(super) fn plainer(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    for (effort, size) in
        [(Effort::Quick, Size::Small), (Effort::Linear, Size::Medium), (Effort::Deep, Size::Medium)]
    {
        match q.rounds(meter).round(Aim::Values, effort, size, meter)? {
            Some(Finding::Proved(proof)) => {
                let is_plain = proof.law().formula().is_some_and(|formula| formula.expr.size() <= CLUMSY);
                return Ok(is_plain.then_some(proof));
            }
            Some(Finding::Conjectured(_)) => break,
            None => {}
        }
    }
    Ok(None)
}

pub(super) fn symbolic(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    q.knowledge.families.symbolic(&q.instance.arguments, meter).map(Some)
}

pub(super) fn learnt(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    // Once a law has held for hundreds of settings, a sample of the others is check enough.
    let is_checked = q.knowledge.searches < CHECKED.0 || q.knowledge.searches.is_multiple_of(CHECKED.1);
    let queried = if is_checked { q.queried() } else { Vec::new() };
    let learnt = q.knowledge.families.quickly(&q.instance.arguments, &queried, meter)?;
    // Each of many settings must be cheap, so any law ends the search.
    q.is_searching = learnt.is_none();
    Ok(learnt)
}

/// A periodicity theorem on the finders' table.
pub(super) fn period(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    if q.is_heap() { q.rounds(meter).by_table(meter) } else { Ok(None) }
}

pub(super) fn automaton_of_values(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    q.rounds(meter).automaton(Aim::Values, false, meter)
}

pub(super) fn automaton_of_outcomes(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    let may_guess = q.has_no_law();
    q.rounds(meter).automaton(Aim::Outcomes, may_guess, meter)
}

pub(super) fn lattice(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    q.rounds(meter).lattice(meter)
}

/// A formula that tells as much as the conjectured one, and can be proved.
pub(super) fn decidable_formula(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    let aim = if q.has_no_values() { Aim::Outcomes } else { Aim::Values };
    q.rounds(meter).decidable_formula(aim, meter)
}

/// The values of other bound rules, by the methods that prove them soonest.
fn quick_proof(rules: &Arc<Rules>, meter: &Meter) -> Result<Option<Proof>> {
    let (mut rounds, mut proof) =
        (Rounds::new(rules.clone(), Vec::new(), meter), proof::by_shape(rules, meter));
    if proof.is_none() && rules.arity() == 1 {
        proof = attempt(meter.within(super::SHORT, |meter| rounds.by_table(meter)))?.flatten();
    }
    for (effort, size) in [(Effort::Quick, Size::Small), (Effort::Linear, Size::Medium)] {
        proof = proof.map_or_else(|| rounds.proof(effort, size, meter), |proof| Ok(Some(proof)))?;
    }
    Ok(proof)
}

/// The xor of the laws of the games that the rules are a sum of.
pub(super) fn summands(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    Summands::of(&q.instance.rules)
        .map_or(Ok(None), |all| all.prove(&mut |game| quick_proof(game, meter), meter))
}

/// The nim product of the laws of the coin-turning games that the rules are a product of.
pub(super) fn factors(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    Factors::of(&q.instance.rules).map_or(Ok(None), |both| both.prove(&mut |game| quick_proof(game, meter)))
}

/// For rules that stand for misère play, the law of normal play with 0 and 1 swapped.
pub(super) fn tameness(q: &mut Inquiry, meter: &Meter) -> Result<Option<Proof>> {
    let mut normal =
        q.instance.rules.misere_of.iter().map(|rules| Arc::new(rules.bind(&q.instance.arguments, meter)));
    let Some(normal) = normal.find(|rules| proof::swaps_in_misere_play(rules, meter)) else {
        return Ok(None);
    };
    Ok(quick_proof(&normal, meter)?.and_then(|proof| proof.in_misere_play(&normal, meter)))
}

pub(super) fn in_strip(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    q.rounds(meter).in_strip(meter)
}

pub(super) fn with_large_numbers(q: &mut Inquiry, meter: &Meter) -> Result<Option<Finding>> {
    let queried = q.queried();
    discover::with_large_numbers(&mut q.knowledge.families, &q.instance.arguments, &queried, meter)
}

pub(super) fn try_formula(q: &mut Inquiry, meter: &Meter) -> Result<Option<Verdict>> {
    let Goal::Check(law) = q.goal else { return Ok(None) };
    let theorem = if let Some(Finding::Proved(proof)) = q.found() { Some(proof) } else { None };
    discover::try_formula(&q.instance.rules, law, theorem, meter).map(Some)
}
