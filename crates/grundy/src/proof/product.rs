//! The product of two coin-turning games: a move turns each coin whose column one game turns and whose row the other does.
//!
//! Its value is the nim product of theirs. That is the Tartan theorem of *Winning Ways*, chapter 14.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Proof;
use super::ties::{read_by, tied_by};
use grundy_core::lang::{Function, PartRule};
use grundy_core::{Binary, Clause, Expr, Law, Node, Result, Rule, Rules, Set, Var};

/// Locals are renamed to places from here on, where no rule has one, to compare rules.
const RENAMED: usize = usize::MAX / 8;

/// The two games on one number.
pub(crate) struct Factors([Arc<Rules>; 2]);

/// Clauses, with the number that they lead to if they are those of a part.
type Shape = (Vec<Clause>, Option<Expr>);

/// The same clauses with one condition in each guard.
fn apart(clauses: &[Clause]) -> Vec<Clause> {
    let each = |clause: &Clause| match clause {
        Clause::If(all) => all.operands(Binary::And).into_iter().map(Clause::If).collect(),
        _ => vec![clause.clone()],
    };
    clauses.iter().flat_map(each).collect()
}

/// The variables that clauses and parts tie to the second number, unless the first is among them.
fn tied_to_second(rule: &Rule) -> Option<Vec<Var>> {
    let clauses = rule.clauses.iter().chain(rule.parts.iter().flat_map(|part| &part.clauses));
    let mut ties = Vec::from_iter(apart(&Vec::from_iter(clauses.cloned())).iter().map(tied_by));
    for (axis, number) in rule.parts.iter().flat_map(|part| part.position.iter().enumerate()) {
        ties.push([vec![Var::Position(axis)], read_by(number)].concat());
    }
    let mut tied = vec![Var::Position(1)];
    while let Some(place) = ties.iter().position(|vars| vars.iter().any(|var| tied.contains(var))) {
        tied.extend(ties.swap_remove(place));
    }
    (!tied.contains(&Var::Position(0))).then_some(tied)
}

fn on_one_number(expr: &Expr) -> Expr {
    expr.replace(Var::Position(1), &Expr::position(0))
}

/// What `clauses` and `number` are whatever their locals are called. `outer` are the clauses that they stand in.
fn shape(outer: &[Clause], clauses: &[Clause], number: Option<&Expr>) -> Shape {
    let locals = Vec::from_iter(outer.iter().chain(clauses).filter_map(Clause::local));
    let renamed = |local| locals.iter().position(|&own| own == local).map_or(local, |place| RENAMED + place);
    let var = |var| if let Var::Local(local) = var { Some(Var::Local(renamed(local)).into()) } else { None };
    let expr = |expr: &Expr| expr.substitute(&var);
    let clause = |clause: &Clause| match clause.map(expr, |set| set.map(&mut |bound| expr(bound))) {
        Clause::For(local, set) => Clause::For(renamed(local), set),
        Clause::Let(local, value) => Clause::Let(renamed(local), value),
        other => other,
    };
    (clauses.iter().map(clause).collect(), number.map(expr))
}

/// The place of `item` in `known`, to which it is added if it is new.
fn place_of<K: PartialEq, T>(known: &mut Vec<(K, T)>, key: K, item: T) -> usize {
    known.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
        known.push((key, item));
        known.len() - 1
    })
}

/// The rule on each number, with its shape, if `rule` turns exactly the pairs of the coins that those two turn.
fn factors(rule: &Rule) -> Option<[(Vec<Shape>, Rule); 2]> {
    let second = tied_to_second(rule)?;
    let along = |axis: usize, clauses: &[Clause]| {
        let is_own = |clause: &Clause| tied_by(clause).iter().any(|var| second.contains(var)) == (axis == 1);
        let narrow = |clause: Clause| {
            clause.map(on_one_number, |set: &Set| set.map(&mut |bound| on_one_number(bound)))
        };
        Vec::from_iter(apart(clauses).into_iter().filter(is_own).map(narrow))
    };
    let clauses = [0, 1].map(|axis| along(axis, &rule.clauses));
    // Place 0 is that of the coin that goes from heads to tails.
    let head = PartRule { position: vec![Expr::position(0)], clauses: Vec::new(), copies: None };
    let mut coins = [0, 1].map(|_| vec![(shape(&[], &[], head.position.first()), head.clone())]);
    let mut pairs = BTreeSet::from([[0, 0]]);
    for part in &rule.parts {
        let pair = [0, 1].map(|axis| {
            let (position, own) = (vec![on_one_number(&part.position[axis])], along(axis, &part.clauses));
            let key = shape(&clauses[axis], &own, position.first());
            place_of(&mut coins[axis], key, PartRule { position, clauses: own, copies: None })
        });
        (part.copies.is_none() && pairs.insert(pair)).then_some(())?;
    }
    (pairs.len() == coins[0].len() * coins[1].len()).then(|| {
        [0, 1].map(|axis| {
            let (mut shapes, parts): (Vec<_>, _) = coins[axis].drain(1..).unzip();
            shapes.push(shape(&[], &clauses[axis], None));
            (shapes, Rule { clauses: clauses[axis].clone(), parts, ..rule.clone() })
        })
    })
}

impl Factors {
    /// The factors of bound rules, if they have each pair of a rule of the one and a rule of the other, and no more.
    pub(crate) fn of(rules: &Rules) -> Option<Factors> {
        let is_plain = rules.is_numeric() && rules.wins.is_none() && rules.symbolic().is_empty();
        (is_plain && rules.arity() == 2).then_some(())?;
        let (mut moves, mut pairs) = ([Vec::new(), Vec::new()], BTreeSet::new());
        for rule in &rules.rules {
            let [(first, across), (second, down)] = factors(rule)?;
            pairs.insert([place_of(&mut moves[0], first, across), place_of(&mut moves[1], second, down)]);
        }
        (pairs.len() == moves[0].len() * moves[1].len()).then_some(())?;
        let mut requires = [Vec::new(), Vec::new()];
        for require in rules.requires.iter().flat_map(|all| all.operands(Binary::And)) {
            let [first, second] = [0, 1].map(|axis| require.mentions(Var::Position(axis)));
            (!first || !second).then_some(())?;
            requires[usize::from(second)].push(on_one_number(&require));
        }
        Some(Factors([0, 1].map(|axis| {
            Arc::new(Rules {
                names: vec![rules.names[axis].clone()],
                types: vec![rules.types[axis].clone()],
                requires: std::mem::take(&mut requires[axis]),
                rules: moves[axis].drain(..).map(|(_, rule)| rule).collect(),
                start: None,
                ..rules.clone()
            })
        })))
    }

    /// The proof for the product, if `prove` gives each factor a formula that does not call itself.
    pub(crate) fn prove(
        &self,
        prove: &mut dyn FnMut(&Arc<Rules>) -> Result<Option<Proof>>,
    ) -> Result<Option<Proof>> {
        let [x, y] = [0, 1].map(|axis| &self.0[axis].names[0]);
        let mut argument = vec![format!(
            "A move is one of a coin-turning game on {x} and one of another on {y}, and turns each coin whose {x} \
             the first turns and whose {y} the second does. By the Tartan theorem, the value is the nim product of theirs."
        )];
        let mut values = Vec::new();
        for (axis, game) in self.0.iter().enumerate() {
            let proof = prove(game)?.filter(|proof| !proof.law.is_outcome() && proof.conditions.is_empty());
            let formula = proof.as_ref().and_then(|proof| proof.law.formula());
            let Some((proof, formula)) = proof.zip(formula.filter(|own| !own.is_recursive())) else {
                return Ok(None);
            };
            let (name, shown) = (&game.names[0], game.printer().show(&formula.expr));
            argument.push(format!("By itself, g({name}) = {shown}. That is proved: {}.", proof.reason));
            values.push(formula.expr.replace(Var::Position(0), &Expr::position(axis)));
        }
        let product = Expr::from(Node::Call(Function::NimProduct, values));
        let reason = format!("the product of the coin-turning games on {x} and on {y}");
        Ok(Some(Proof::new(Law::values(product), reason, argument)))
    }
}
