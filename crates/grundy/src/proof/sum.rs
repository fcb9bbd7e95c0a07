//! A sum in disguise: a position whose numbers fall into groups, each with moves and requirements of its own.
//!
//! It is then the sum of the groups' games, and by the Sprague–Grundy theorem its value is the xor of theirs.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Proof;
use super::ties::{joined, read_by};
use grundy_core::lang::PartRule;
use grundy_core::{Binary, Expr, Int, Law, Meter, Node, Result, Rule, Rules, Scope, Set, Var, excuse};

type Axes = BTreeSet<usize>;

pub(crate) struct Summands {
    rules: Arc<Rules>,
    /// The places of the numbers of each group, ascending.
    groups: Vec<Vec<usize>>,
    games: Vec<Arc<Rules>>,
}

fn axes_of(expr: &Expr) -> Axes {
    read_by(expr)
        .into_iter()
        .filter_map(|var| if let Var::Position(axis) = var { Some(axis) } else { None })
        .collect()
}

/// The numbers that a rule reads or changes, if it leaves one position.
fn touched_by(rule: &Rule) -> Option<Axes> {
    let [part] = &rule.parts[..] else { return None };
    let mut axes = Axes::new();
    rule.clauses.iter().for_each(|clause| clause.for_each_expr(&mut |expr| axes.extend(axes_of(expr))));
    for (axis, number) in
        part.position.iter().enumerate().filter(|&(axis, number)| *number != Expr::position(axis))
    {
        axes.insert(axis);
        axes.extend(axes_of(number));
    }
    (part.is_plain() && !axes.is_empty()).then_some(axes)
}

/// The formula with an error in place of each call.
fn without_calls(expr: &Expr) -> Expr {
    if let Node::Recur(_) = expr.node() { Expr::int(0) / 0 } else { expr.map_children(&mut without_calls) }
}

impl Summands {
    /// The groups of bound rules, if there are several.
    pub(crate) fn of(rules: &Arc<Rules>) -> Option<Summands> {
        (rules.is_numeric() && rules.wins.is_none() && rules.symbolic().is_empty()).then_some(())?;
        let moves =
            rules.rules.iter().map(|rule| Some((touched_by(rule)?, rule))).collect::<Option<Vec<_>>>()?;
        let requires = rules.requires.iter().flat_map(|all| all.operands(Binary::And));
        let requires = Vec::from_iter(requires.map(|require| (axes_of(&require), require)));
        let ties = moves.iter().map(|(axes, _)| axes).chain(requires.iter().map(|(axes, _)| axes));
        let mut groups = joined((0..rules.arity()).map(|axis| Axes::from([axis])).chain(ties.cloned()));
        groups.sort();
        let game = |group: &Axes| {
            let place = |var| {
                if let Var::Position(axis) = var {
                    Some(Expr::position(group.range(..axis).count()))
                } else {
                    None
                }
            };
            let (expr, own) = (|expr: &Expr| expr.substitute(&place), |axes: &Axes| axes.is_subset(group));
            let rule = |rule: &Rule| {
                let position = group.iter().map(|&axis| rule.parts[0].position[axis].clone()).collect();
                let narrow = Rule {
                    parts: vec![PartRule { position, clauses: Vec::new(), copies: None }],
                    ..rule.clone()
                };
                narrow.map(&expr, &|set: &Set| set.map(&mut |bound| expr(bound)))
            };
            Arc::new(Rules {
                names: group.iter().map(|&axis| rules.names[axis].clone()).collect(),
                types: group.iter().map(|&axis| rules.types[axis].clone()).collect(),
                requires: requires
                    .iter()
                    .filter(|(axes, _)| own(axes))
                    .map(|(_, require)| expr(require))
                    .collect(),
                rules: moves.iter().filter(|(axes, _)| own(axes)).map(|(_, each)| rule(each)).collect(),
                start: None,
                ..Rules::clone(rules)
            })
        };
        let (games, groups) =
            (groups.iter().map(game).collect(), Vec::from_iter(groups.into_iter().map(Vec::from_iter)));
        (groups.len() > 1).then(|| Summands { rules: rules.clone(), groups, games })
    }

    /// The proof for the sum, if `prove` gives a formula for the values of each game.
    pub(crate) fn prove(
        &self,
        prove: &mut dyn FnMut(&Arc<Rules>) -> Result<Option<Proof>>,
        meter: &Meter,
    ) -> Result<Option<Proof>> {
        let (mut formulas, mut argument) = (Vec::new(), Vec::new());
        for game in &self.games {
            let Some(proof) =
                prove(game)?.filter(|proof| !proof.law.is_outcome() && proof.conditions.is_empty())
            else {
                return Ok(None);
            };
            let Some(formula) = proof.law.formula() else { return Ok(None) };
            let (names, shown) = (game.names.join(", "), game.printer().show(&formula.expr));
            argument.push(format!("By itself, g({names}) = {shown}. That is proved: {}.", proof.reason));
            formulas.push(formula);
        }
        // A call of `g` has zeros for the other groups, so there those must add nothing, and make no call.
        let is_recursive = formulas.iter().any(|formula| formula.is_recursive());
        for (formula, group) in formulas.iter().zip(&self.groups).filter(|_| is_recursive) {
            let zeros = vec![Int::ZERO; group.len()];
            if excuse(Scope::new(&zeros, &[], meter).value(&without_calls(&formula.expr)))? != Some(Int::ZERO)
            {
                return Ok(None);
            }
        }
        let terms = Vec::from_iter(
            formulas.iter().zip(&self.groups).map(|(formula, group)| self.widened(&formula.expr, group)),
        );
        let Some(sum) = Expr::join(Binary::Xor, &terms) else { return Ok(None) };
        let groups =
            Vec::from_iter(self.games.iter().map(|game| format!("({})", game.names.join(", ")))).join(", ");
        let theorem = format!(
            "No move and no requirement involves two of {groups}. So a position is the sum of those games, and its value \
             is the xor of theirs."
        );
        argument.insert(0, theorem);
        Ok(Some(Proof::new(
            Law::values(sum),
            format!("the sum of the independent games on {groups}"),
            argument,
        )))
    }

    /// A group's formula in the numbers of the whole position.
    fn widened(&self, formula: &Expr, group: &[usize]) -> Expr {
        fn widen(expr: &Expr, group: &[usize], arity: usize) -> Expr {
            let expr = expr.map_children(&mut |child| widen(child, group, arity));
            match expr.node() {
                Node::Var(Var::Position(place)) => Expr::position(group[*place]),
                Node::Recur(own) => {
                    let number =
                        |axis| group.binary_search(&axis).map_or(Expr::int(0), |place| own[place].clone());
                    expr.with_node(Node::Recur((0..arity).map(number).collect()))
                }
                _ => expr,
            }
        }
        widen(formula, group, self.rules.arity())
    }
}
