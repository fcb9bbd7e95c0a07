//! Misère play of one position, as normal play.
//!
//! The player with no move wins. So give each position with no move one last move, to nothing. If no move splits, the
//! Grundy values are then the misère values, and every method for normal play applies.

use std::sync::Arc;

use super::induction::is_where_moves_are;
use grundy_core::eval::fold;
use grundy_core::lang::{Comprehension, Function, PartRule};
use grundy_core::{
    Argument, Binary, Clause, Expr, Int, MILLISECOND, Meter, Mover, Node, Result, Rule, Rules, STOP, Set,
    Type, Unary, Var, attempt, excuse,
};

/// A position with a move mostly has one among so many first turns of each loop.
const TURNS: [i64; 4] = [1, 2, 3, 8];
/// The most nodes of a condition that tries those, and the work of deciding that it is right.
const MAX_SIZE: usize = 4000;
const DECIDING: u64 = 300 * MILLISECOND;

/// The rules that have the misère values of `rules` with these arguments, unless a move can leave several parts.
pub(crate) fn in_normal_play(
    rules: &Arc<Rules>,
    arguments: &[Option<Argument>],
    meter: &Meter,
) -> Result<Option<Rules>> {
    if rules.splits() || !rules.is_numeric() || rules.wins.is_some() {
        return Ok(None);
    }
    let (mut twin, bound) = (
        Rules { misere: false, misere_of: Some(rules.clone()), ..Rules::clone(rules) },
        rules.bind(arguments, meter),
    );
    // A move to nothing must now leave a position with no move, which is worth the same.
    for rule in twin.rules.iter_mut().filter(|rule| rule.parts.is_empty()) {
        let Some(end) = first_end(&bound, meter)? else { return Ok(None) };
        rule.parts.push(PartRule {
            position: end.into_iter().map(Expr::int).collect(),
            clauses: Vec::new(),
            copies: None,
        });
    }
    let any = |each: Vec<Expr>| Expr::join(Binary::Or, &each).unwrap_or_else(|| Expr::int(0));
    let mut has_move = any(rules.rules.iter().map(|rule| has_legal_turn(rule, rules)).collect());
    // Kernels, provers and the search for a move need a condition with no loop.
    for turns in TURNS {
        let Some(plain) =
            rules.rules.iter().map(|rule| early_turn(rule, rules, turns)).collect::<Option<_>>().map(any)
        else {
            break;
        };
        let own = rules.bind_formula(&plain.clone().into(), arguments, meter).expr;
        match attempt(meter.within(DECIDING, |meter| is_where_moves_are(&own, &bound, meter)))? {
            Some(false) => continue,
            Some(true) => has_move = plain,
            None => {}
        }
        break;
    }
    let (clauses, span) = (vec![Clause::If(has_move.unary(Unary::Not))], grundy_core::error::Span::NONE);
    twin.rules.push(Rule { clauses, parts: Vec::new(), locals: [].into(), span });
    Ok(Some(twin))
}

/// A legal position with no move, among the first whose numbers are all equal.
fn first_end(rules: &Rules, meter: &Meter) -> Result<Option<Vec<Int>>> {
    let mover = Mover::new(rules, meter);
    for position in
        (0..3).map(|number| vec![Int::small(number); rules.arity()]).filter(|_| rules.symbolic().is_empty())
    {
        let is_end = || {
            Ok(mover.is_legal(&position[..])?
                && mover.for_each(&position[..], &mut |_| Ok(STOP))?.is_continue())
        };
        if excuse(is_end())? == Some(true) {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// Whether what a turn of `rule` leaves is legal.
fn leaves_legal(rule: &Rule, rules: &Rules) -> Expr {
    let Some(PartRule { position, .. }) = rule.parts.first() else { return Expr::int(1) };
    let changed = position.iter().enumerate().filter(|&(axis, number)| *number != Expr::position(axis));
    let there = |var| if let Var::Position(axis) = var { Some(position[axis].clone()) } else { None };
    let requires = rules.requires.iter().map(|require| require.substitute(&there));
    let all = Vec::from_iter(changed.map(|(_, number)| number.clone().binary(Binary::Ge, 0)).chain(requires));
    Expr::join(Binary::And, &all).unwrap_or_else(|| Expr::int(1))
}

/// `any(1 CLAUSES if LEGAL)`
fn has_legal_turn(rule: &Rule, rules: &Rules) -> Expr {
    let clauses = rule.clauses.iter().cloned().chain([Clause::If(leaves_legal(rule, rules))]).collect();
    let turns = Comprehension {
        head: Expr::int(1),
        clauses,
        names: rule.bound().map(|(name, _)| name.to_owned()).collect(),
    };
    let turns = Expr::typed(Node::Comprehension(Box::new(turns)), rule.span, Type::list(Type::Number));
    Expr::new(Node::Call(Function::Any, vec![turns]), rule.span)
}

/// A guess at the same, which tries only the first turns of each loop, and the last.
fn early_turn(rule: &Rule, rules: &Rules, turns: i64) -> Option<Expr> {
    rule.clauses.iter().try_rfold(leaves_legal(rule, rules), |rest, clause| {
        let condition = match clause {
            Clause::If(guard) => guard.clone().binary(Binary::And, rest),
            Clause::Let(local, value) => rest.replace(Var::Local(*local), value),
            Clause::For(local, set) | Clause::Take(local, set) => {
                let members: Vec<Expr> = match set {
                    Set::Range { low, high, step } => (0..turns)
                        .map(|turn| low + step * turn)
                        .chain(high.clone().filter(|_| turns > 2))
                        .collect(),
                    Set::Items(items) => items.iter().take(8 * turns as usize).cloned().collect(),
                    Set::Sorted(members) => members.iter().take(turns as usize).map(Expr::int).collect(),
                    _ => (1..=turns).map(Expr::int).collect(),
                };
                let turn = |member: &Expr| {
                    let rest = rest.replace(Var::Local(*local), member);
                    match set {
                        Set::Items(_) | Set::Sorted(_) => rest,
                        _ => Expr::from(Node::In(member.clone(), Box::new(set.clone())))
                            .binary(Binary::And, rest),
                    }
                };
                Expr::join(Binary::Or, &Vec::from_iter(members.iter().map(turn)))
                    .unwrap_or_else(|| Expr::int(0))
            }
        };
        (condition.size() <= MAX_SIZE).then(|| fold(&condition))
    })
}
