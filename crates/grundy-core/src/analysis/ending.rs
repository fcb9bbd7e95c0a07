//! Seeing that play can go on for ever, without following it until the memory runs out.

use super::Interval;
use crate::{Clause, Expr, Int, MILLISECOND, Meter, Rule, Rules, Set};

/// The work of looking. A search asks now and then as it grows, so this must be far less than it spends between.
const ENDING: u64 = 20 * MILLISECOND;

/// A rule that has a move from every position at or beyond `position` to another such.
pub fn endless_rule<'r>(rules: &'r Rules, position: &[Int], meter: &Meter) -> Option<&'r Rule> {
    rules.is_numeric().then_some(())?;
    let meter = meter.aside(ENDING);
    // One number grows and the others stay, or they all grow.
    let region = |only: usize| {
        let side = |(axis, number): (usize, &Int)| {
            let stays = only != axis && only != position.len();
            Interval::new(Some(number.clone()), stays.then(|| number.clone()))
        };
        Vec::from_iter(position.iter().enumerate().map(side))
    };
    let regions: Vec<_> = (0..=position.len()).map(region).collect();
    let is_endless = |rule: &&Rule| regions.iter().any(|area| stays_in(rules, rule, area, &meter).is_some());
    rules.rules.iter().find(is_endless)
}

fn stays_in(rules: &Rules, rule: &Rule, region: &[Interval], meter: &Meter) -> Option<()> {
    let mut locals = vec![Interval::all(); rule.locals.len()];
    for clause in &rule.clauses {
        let range = |expr: &Expr| Interval::over(expr, region, &locals, meter);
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
        let range = |number| Interval::over(number, region, &locals, meter);
        let numbers: Vec<Interval> = part.position.iter().map(range).collect();
        let holds = |require| Interval::over(require, &numbers, &[], meter).holds() == Some(true);
        let required = rules.requires.iter().all(holds);
        (part.is_plain() && required && numbers.iter().all(|number| number.at_least(0))).then_some(())?;
        returns |= numbers.iter().zip(region).all(|(number, side)| side.union(number) == *side);
    }
    returns.then_some(())
}
