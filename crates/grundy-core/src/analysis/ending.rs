//! Seeing that play can go on for ever, without following it until the memory runs out.

use super::Interval;
use crate::{Clause, Expr, Int, MILLISECOND, Meter, Rule, Rules, Set, Var};

/// The work of looking. A search asks now and then as it grows, so this must be far less than it spends between.
const ENDING: u64 = 20 * MILLISECOND;

/// A rule that has a move from every position at or beyond `position` to another such.
pub fn endless_rule<'r>(rules: &'r Rules, position: &[Int], meter: &Meter) -> Option<&'r Rule> {
    let meter = meter.aside(ENDING);
    let beyond = |number: &Int| Interval::new(Some(number.clone()), None);
    // All the numbers grow, or one grows and the others stay.
    let region = |only: Option<usize>| -> Vec<Interval> {
        let grows = |index| only.is_none_or(|only| only == index);
        position
            .iter()
            .enumerate()
            .map(|(i, n)| if grows(i) { beyond(n) } else { Interval::point(n.clone()) })
            .collect()
    };
    let regions: Vec<_> = (0..position.len()).map(Some).chain([None]).map(region).collect();
    rules
        .rules
        .iter()
        .find(|rule| regions.iter().any(|region| stays_in(rules, rule, region, &meter).is_some()))
}

fn stays_in(rules: &Rules, rule: &Rule, region: &[Interval], meter: &Meter) -> Option<()> {
    let mut locals = vec![Interval::all(); rule.locals.len()];
    let range = |expr: &Expr, position: &[Interval], locals: &[Interval]| {
        let of_var = |var| match var {
            Var::Position(index) => position[index].clone(),
            Var::Local(index) => locals[index].clone(),
            Var::Param(_) => Interval::all(),
        };
        Interval::of(expr, &of_var, meter)
    };
    for clause in &rule.clauses {
        let range = |expr: &Expr| range(expr, region, &locals);
        let (local, value) = match clause {
            Clause::If(condition) if range(condition).holds()? => continue,
            Clause::Let(local, value) => (local, range(value)),
            Clause::For(local, Set::Range { low, high: Some(high), .. })
                if range(&(high - low)).at_least(0) =>
            {
                (local, range(low))
            }
            Clause::For(local, Set::Sorted(members)) => (local, Interval::point(members.last()?.clone())),
            Clause::For(local, Set::Items(items)) => (local, range(items.last()?)),
            _ => return None,
        };
        locals[*local] = value;
    }
    let mut returns = false;
    for part in &rule.parts {
        let numbers: Vec<Interval> =
            part.position.iter().map(|number| range(number, region, &locals)).collect();
        let required =
            rules.requires.iter().all(|require| range(require, &numbers, &[]).holds() == Some(true));
        (part.is_plain() && required && numbers.iter().all(|number| number.at_least(0))).then_some(())?;
        returns |= numbers.iter().zip(region).all(|(number, side)| side.union(number) == *side);
    }
    returns.then_some(())
}
