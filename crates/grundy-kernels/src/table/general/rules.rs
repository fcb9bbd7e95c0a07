//! Rules as programs that list the options of cells.

use std::ops::Range;

use super::build::{Builder, Manner, ONE, Value, ZERO};
use super::expr::Names;
use super::operand::Op;
use super::program::{Program, Step};
use crate::table::Grid;
use grundy_core::lang::PartRule;
use grundy_core::{Binary, Clause, Expr, Meter, Node, Rule, Rules};

/// What the lanes of a program are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lanes {
    /// The turns of a loop, for one cell.
    Turns,
    /// Cells that differ in their last number alone.
    Row,
    /// Any cells.
    Cells,
}

/// The cells for which programs are written.
pub(super) struct Target<'t> {
    pub(super) rules: &'t Rules,
    pub(super) grid: &'t Grid,
    pub(super) cells: Range<usize>,
    pub(super) meter: &'t Meter,
}

type Body<'b> = dyn FnMut(&mut Builder) + 'b;
type Then<'t> = dyn FnMut(&mut Builder, &Names) + 't;

impl Target<'_> {
    /// A program for some of the rules, each with the clause whose turns are best as lanes, if any.
    pub(super) fn program(&self, lanes: Lanes, chosen: &[(&Rule, Option<usize>)]) -> Program {
        let (mut builder, row) = (Builder::new(), self.grid.row());
        let first = ((self.cells.start / row) as i64, ((self.cells.end - 1) / row) as i64);
        let ranges = [first].into_iter().chain(self.grid.sides.iter().map(|&side| (0, side as i64 - 1)));
        let mut position = Vec::new();
        for (place, range) in ranges.enumerate() {
            let mut number = builder.fresh(lanes != Lanes::Cells, range);
            builder.program.position.push(number.register());
            number.operand.slope = (lanes == Lanes::Row && place == self.grid.sides.len()).into();
            position.push(builder.within(number, range));
        }
        let locals = chosen.iter().map(|(rule, _)| rule.locals.len()).max().unwrap_or(0);
        let names = Names { position, locals: vec![ZERO; locals], meter: self.meter };
        guards(&mut builder, &self.rules.requires, &names, &mut |builder| {
            for &(rule, spread) in chosen {
                let best = if lanes == Lanes::Turns { Manner::Spread } else { Manner::Shedding };
                let manner = |clause| if Some(clause) == spread { best } else { Manner::Plain };
                let all: Vec<_> = rule.clauses.iter().zip((0..).map(manner)).collect();
                clauses(builder, &all, &names, &mut |builder, names| {
                    self.option(builder, &rule.parts, names);
                });
            }
        });
        builder.finish()
    }

    fn option(&self, builder: &mut Builder, parts: &[PartRule], names: &Names) {
        let (plain, varying): (Vec<_>, Vec<_>) = parts.iter().partition(|part| part.is_plain());
        let numbers = |builder: &mut Builder, part: &PartRule, names: &Names| -> Vec<Value> {
            part.position.iter().map(|number| builder.value(number, names)).collect()
        };
        let plain: Vec<_> = plain.into_iter().map(|part| numbers(builder, part, names)).collect();
        if varying.is_empty() {
            return self.if_legal(builder, &plain, names, &mut |builder| {
                plain.iter().for_each(|position| self.part(builder, position, None));
                let mask = builder.as_mask(builder.mask);
                builder.push(Step::Mark { mask });
            });
        }
        builder.can_clip = false;
        plain.iter().for_each(|position| self.part_or_spoil(builder, position, ONE, names));
        for part in varying {
            let copies = part.copies.as_ref().map_or(ONE, |copies| builder.value(copies, names));
            builder.doubt_if(Op::Lt, copies, ZERO);
            let (is_there, is_odd) = (builder.truth(copies), builder.with(Op::And, copies, 1));
            builder.guarded(is_there, &mut |builder| {
                let all: Vec<_> = part.clauses.iter().map(|clause| (clause, Manner::Exact)).collect();
                clauses(builder, &all, names, &mut |builder, names| {
                    let position = numbers(builder, part, names);
                    self.part_or_spoil(builder, &position, is_odd, names);
                });
            });
        }
        let mask = builder.as_mask(builder.mask);
        builder.push(Step::Mark { mask });
    }

    /// Writes `body` for the lanes in which all these positions are legal.
    fn if_legal(&self, builder: &mut Builder, parts: &[Vec<Value>], names: &Names, body: &mut Body) {
        let Some((position, others)) = parts.split_first() else { return body(builder) };
        let mut is_natural = ONE;
        for &number in position {
            let holds = at_most(builder, ZERO, number);
            is_natural = builder.both(is_natural, holds);
        }
        let part = Names { position: position.clone(), ..names.clone() };
        builder.guarded(is_natural, &mut |builder| {
            guards(builder, &self.rules.requires, &part, &mut |builder| {
                self.if_legal(builder, others, names, body)
            });
        });
    }

    /// A part of an option that has others whose legality is not known beforehand.
    fn part_or_spoil(&self, builder: &mut Builder, position: &[Value], is_odd: Value, names: &Names) {
        let mut is_legal = ONE;
        for &number in position {
            let is_natural = builder.op(Op::Le, ZERO, number);
            is_legal = builder.both(is_legal, is_natural);
        }
        let part = Names { position: position.to_vec(), ..names.clone() };
        for require in &self.rules.requires {
            let holds = builder.masked(is_legal, |builder| builder.condition(require, &part));
            is_legal = builder.both(is_legal, holds);
        }
        let is_illegal = builder.with(Op::Eq, is_legal, 0);
        let spoilt = builder.both(builder.mask, is_illegal);
        if spoilt.as_const() != Some(0) {
            let mask = builder.vector_index(spoilt);
            builder.push(Step::Spoil { mask });
        }
        builder.guarded(is_legal, &mut |builder| {
            let counts = builder.both(builder.mask, is_odd);
            self.part(builder, position, Some(counts));
        });
    }

    /// Adds a legal position to the option, in the lanes where it `counts` if that is not all that matter.
    fn part(&self, builder: &mut Builder, position: &[Value], counts: Option<Value>) {
        let mask = builder.as_mask(builder.mask);
        let rows = self.cells.end.div_ceil(self.grid.row());
        let mut index = ZERO;
        for (&number, &side) in position.iter().zip([rows].iter().chain(&self.grid.sides)) {
            let side = side as i64;
            if position.len() == 1 {
                index = number;
                break;
            }
            if number.high >= side {
                builder.push(Step::Below { number: number.operand, limit: side, mask });
            }
            let (number, scaled) =
                (builder.within(number, (0, side - 1)), builder.with(Op::Mul, index, side));
            index = builder.op(Op::Add, scaled, number);
        }
        builder.program.is_wide |= index.size() > i64::from(i32::MAX);
        let odd = counts.and_then(|counts| builder.as_mask(counts));
        builder.push(Step::Part { index: index.operand, mask, odd });
    }
}

/// The truth of `a <= b` in the turns that remain, after it has bounded the spread loop if it can.
fn at_most(builder: &mut Builder, a: Value, b: Value) -> Value {
    if a.high > b.low && builder.clip(a, b) { ONE } else { builder.op(Op::Le, a, b) }
}

/// Writes `body` for the lanes that pass all the conditions, which are tried in order.
fn guards(builder: &mut Builder, conditions: &[Expr], names: &Names, body: &mut Body) {
    let Some((condition, later)) = conditions.split_first() else { return body(builder) };
    let holds = match condition.node() {
        Node::Binary(Binary::And, ..) => {
            return guards(builder, &[&condition.operands(Binary::And), later].concat(), names, body);
        }
        Node::Binary(op @ (Binary::Le | Binary::Lt | Binary::Ge | Binary::Gt), a, b) if builder.can_clip => {
            let (a, b) = if matches!(op, Binary::Le | Binary::Lt) { (a, b) } else { (b, a) };
            let (mut a, b) = (builder.value(a, names), builder.value(b, names));
            if matches!(op, Binary::Lt | Binary::Gt) {
                a = builder.binary(Binary::Add, a, ONE, names);
            }
            at_most(builder, a, b)
        }
        _ => builder.condition(condition, names),
    };
    builder.guarded(holds, &mut |builder| guards(builder, later, names, body));
}

/// Writes `then` for each turn of the clauses.
fn clauses(builder: &mut Builder, all: &[(&Clause, Manner)], names: &Names, then: &mut Then) {
    let Some((&(clause, manner), inner)) = all.split_first() else { return then(builder, names) };
    let mut go_on = |builder: &mut Builder, bound: Option<(usize, Value)>| {
        let mut names = names.clone();
        if let Some((local, value)) = bound {
            names.locals[local] = value;
        }
        clauses(builder, inner, &names, then);
    };

    match clause {
        Clause::If(condition) => {
            guards(builder, std::slice::from_ref(condition), names, &mut |builder| go_on(builder, None));
        }
        Clause::Let(local, value) => {
            let value = builder.value(value, names);
            go_on(builder, Some((*local, value)));
        }
        Clause::For(local, set) | Clause::Take(local, set) => {
            let (members, is_take) = (builder.members(set, names), matches!(clause, Clause::Take(..)));
            let members = if is_take { builder.up_to(members, names.position[0]) } else { members };
            builder.each(&members, manner, names, &mut |builder, member| {
                if is_take {
                    builder.doubt_if(Op::Lt, member, ONE);
                }
                go_on(builder, Some((*local, member)));
            });
        }
    }
}
