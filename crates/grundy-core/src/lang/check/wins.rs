//! The condition for a position to have the option `win`.

use crate::lang::{Binary, Clause, Comprehension, Expr, Function, Node, Rule, Rules, Type, Unary, Var};

/// Names are written out in a condition up to this size, since a chain of `let` can double each time.
const MAX_INLINED: usize = 300;

/// The rules with the requirement that a position is not hot.
pub(super) fn exclude_hot(mut rules: Rules) -> Rules {
    if let Some(wins) = &mut rules.wins {
        let turns =
            Vec::from_iter(wins.rules.iter().map(|rule| guards(rule).unwrap_or_else(|| has_turn(rule))));
        wins.is_hot = Expr::join(Binary::Or, &turns).unwrap_or_else(|| Expr::int(0));
        wins.requires.clone_from(&rules.requires);
        rules.requires.push(wins.is_hot.clone().unary(Unary::Not));
    }
    rules
}

/// The guards of a rule without loops as one numeric condition, which kernels and theorems can take.
fn guards(rule: &Rule) -> Option<Expr> {
    rule.clauses.iter().try_rfold(Expr::int(1), |rest, clause| {
        let condition = match clause {
            Clause::If(guard) if rest.is(1) => guard.clone(),
            Clause::If(guard) => guard.clone().binary(Binary::And, rest),
            Clause::Let(local, value) => rest.replace(Var::Local(*local), value),
            Clause::For(..) | Clause::Take(..) => return None,
        };
        (condition.is_numeric() && condition.size() <= MAX_INLINED).then_some(condition)
    })
}

/// `any(1 CLAUSES)`
fn has_turn(rule: &Rule) -> Expr {
    let names = rule.bound().map(|(name, _)| name.to_owned()).collect();
    let turns = Comprehension { head: Expr::int(1), clauses: rule.clauses.clone(), names };
    let turns = Expr::typed(Node::Comprehension(Box::new(turns)), rule.span, Type::list(Type::Number));
    Expr::new(Node::Call(Function::Any, vec![turns]), rule.span)
}
