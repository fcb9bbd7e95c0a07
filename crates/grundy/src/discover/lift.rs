//! Numbers in the rules that are too large for a table, treated as parameters.

use std::sync::Arc;

use super::family::Families;
use super::settings::SMALL;
use super::trial::Finding;
use crate::pattern::attack::{constants, largest_constant};
use grundy_core::error::Span;
use grundy_core::lang::{Param, Type};
use grundy_core::{Argument, Arguments, Expr, Int, Meter, Node, Position, Result, Rules, Scope, Set, Var};

/// The finders fit no more parameters than this.
const MAX_LIFTED: usize = 3;
/// Numbers that are this close to a small multiple of a parameter are written in terms of it.
const NEAR: i64 = 12;

/// The law of a game, learnt with small numbers in place of the large ones: its arguments, or else any in its rules.
pub(crate) fn with_large_numbers(
    families: &mut Families,
    arguments: &[Option<Argument>],
    queried: &[Position],
    meter: &Meter,
) -> Result<Option<Finding>> {
    let learnt = families.given(Scope::new(&[], arguments, meter), queried)?;
    let is_several = |argument: &Argument| matches!(argument, Argument::Several(_));
    let collections: Arguments =
        arguments.iter().map(|argument| argument.clone().filter(is_several)).collect();
    if learnt.is_some() || largest_constant(&families.rules.bind(&collections, meter)) <= SMALL {
        return Ok(learnt);
    }
    lifted(&families.rules.bind(arguments, meter), queried, meter)
}

fn lifted(rules: &Rules, queried: &[Position], meter: &Meter) -> Result<Option<Finding>> {
    let mut bases: Vec<Int> = Vec::new();
    for constant in constants(rules).into_iter().filter(|constant| *constant > SMALL) {
        if in_terms_of(&bases, &constant).is_none() {
            bases.push(constant);
        }
        if bases.len() > MAX_LIFTED {
            return Ok(None);
        }
    }
    let arguments: Arguments = bases.iter().cloned().map(|base| Some(Argument::Integer(base))).collect();
    let param = |index: usize| {
        let name = if bases.len() == 1 { "C".to_owned() } else { format!("C{}", index + 1) };
        Param { name, of_type: Type::Number, default: None, span: Span::NONE }
    };
    let (expr, set) = (|expr: &Expr| lift(expr, &bases), |set: &Set| lift_set(set, &bases));
    let lifted = Arc::new(Rules {
        params: (0..bases.len()).map(param).collect(),
        requires: rules.requires.iter().map(expr).collect(),
        rules: rules.rules.iter().map(|rule| rule.map(&expr, &set)).collect(),
        ..rules.clone()
    });
    let mut finding = Families::new(lifted.clone()).given(Scope::new(&[], &arguments, meter), queried)?;
    if let Some(Finding::Conjectured(conjecture)) = &mut finding {
        conjecture.law = conjecture.law.bind(&lifted, &arguments, meter);
        conjecture.tests[0]
            .insert_str(0, &format!("taking {} as a parameter, ", lifted.spell_arguments(&arguments)));
    }
    Ok(finding)
}

fn in_terms_of(bases: &[Int], constant: &Int) -> Option<Expr> {
    let multiples = bases.iter().enumerate().flat_map(|base| [1, 2, 3, 4, -1].map(|times| (base, times)));
    multiples.filter(|_| constant.abs() > SMALL).find_map(|((index, base), times)| {
        let rest = (constant - base * times).to_i64().filter(|rest| rest.abs() <= NEAR)?;
        Some(crate::pattern::simplify(&(Expr::int(times) * Expr::from(Var::Param(index)) + rest)))
    })
}

fn lift(expr: &Expr, bases: &[Int]) -> Expr {
    match expr.node() {
        Node::Const(constant) => in_terms_of(bases, constant).unwrap_or_else(|| expr.clone()),
        Node::In(member, set) => Node::In(lift(member, bases), Box::new(lift_set(set, bases))).into(),
        _ => expr.map_children(&mut |child| lift(child, bases)),
    }
}

fn lift_set(set: &Set, bases: &[Int]) -> Set {
    match set {
        Set::Sorted(members) => {
            Set::Items(members.iter().map(|member| lift(&Expr::int(member), bases)).collect())
        }
        Set::Upto(set, bound) => Set::Upto(Box::new(lift_set(set, bases)), lift(bound, bases)),
        Set::Except(set, excluded) => {
            Set::Except(Box::new(lift_set(set, bases)), Box::new(lift_set(excluded, bases)))
        }
        _ => set.map(&mut |expr| lift(expr, bases)),
    }
}
