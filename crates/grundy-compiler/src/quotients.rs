//! A loop that divides a number by its turn meets few quotients. Within each, the remainder is linear in the turn.

use grundy_core::analysis::Facts;
use grundy_core::lang::Rule;
use grundy_core::{Binary, Clause, Expr, Node, Set, Unary, Var};

/// Rules with the same options. If a loop divides by its turn, one takes the turns up to the root of the dividend, and
/// another takes the rest, quotient by quotient.
pub(crate) fn by_quotients(rule: &Rule, facts: &Facts) -> Vec<Rule> {
    let last_loop = rule.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..)));
    last_loop.and_then(|place| split(rule, place, facts)).map_or_else(|| vec![rule.clone()], Vec::from)
}

fn split(rule: &Rule, place: usize, facts: &Facts) -> Option<[Rule; 2]> {
    let Clause::For(local, Set::Range { low, high: Some(high), step }) = &rule.clauses[place] else {
        return None;
    };
    (step.is(1) && high.as_const().is_none()).then_some(())?;
    let (turn, inner) = (
        Expr::from(Var::Local(*local)),
        Rule { clauses: rule.clauses[place + 1..].to_vec(), ..rule.clone() },
    );
    let is_outer = |local| rule.clauses[..place].iter().any(|clause| clause.local() == Some(local));
    let is_dividend = |number: &Expr| {
        let is_fixed =
            (0..rule.locals.len()).all(|local| is_outer(local) || !number.mentions(Var::Local(local)));
        is_fixed && number.is_numeric() && facts.is_total(number) && facts.at_least(number, 0)
    };
    let dividend = std::cell::OnceCell::new();
    let look = |expr: &Expr| {
        expr.walk(&mut |part| match part.node() {
            Node::Binary(Binary::Div | Binary::Mod, a, b) if *b == turn && is_dividend(a) => {
                drop(dividend.set(a.clone()))
            }
            _ => {}
        });
        expr.clone()
    };
    inner.map(&look, &Set::clone);
    let (dividend, quotient) = (dividend.into_inner()?, Expr::from(Var::Local(rule.locals.len())));
    let change = |expr: &Expr| divided(expr, &dividend, &turn, &quotient);
    let inner = inner.map(&change, &|set| set.map(&mut |expr| change(expr)));

    let root = dividend.clone().unary(Unary::Isqrt);
    let over = |divisor: Expr| dividend.clone().binary(Binary::Div, divisor.binary(Binary::Max, 1));
    let first = low.clone().binary(Binary::Max, root.clone() + 1);
    let last =
        quotient.clone().select(high.clone().binary(Binary::Min, over(quotient.clone())), high.clone());
    let loops = [
        Clause::For(rule.locals.len(), Set::range(over(high.clone()), over(first.clone()))),
        Clause::For(*local, Set::range(first.binary(Binary::Max, over(quotient + 1) + 1), last)),
    ];
    let mut early = rule.clone();
    early.clauses[place] =
        Clause::For(*local, Set::range(low.clone(), high.clone().binary(Binary::Min, root)));
    let locals = rule.locals.iter().cloned().chain(["quotient".to_owned()]).collect();
    Some([
        early,
        Rule { clauses: [&rule.clauses[..place], &loops, &inner.clauses].concat(), locals, ..inner },
    ])
}

/// `expr`, given the quotient of `dividend` by `turn`.
fn divided(expr: &Expr, dividend: &Expr, turn: &Expr, quotient: &Expr) -> Expr {
    match expr.node() {
        Node::Binary(Binary::Div, a, b) if (a, b) == (dividend, turn) => quotient.clone(),
        Node::Binary(Binary::Mod, a, b) if (a, b) == (dividend, turn) => {
            a.clone() - quotient.clone().binary(Binary::Mul, b.clone())
        }
        _ => expr.map_children(&mut |child| divided(child, dividend, turn, quotient)),
    }
}
