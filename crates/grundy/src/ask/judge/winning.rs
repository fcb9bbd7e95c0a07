//! The winning moves of a case: how many there are, and the lists of `winning(…)`.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::cases::{COMPONENT_BYTES, Cases, Worth};
use crate::game::Game;
use crate::outcome::Value;
use crate::schedule::Need;
use crate::solve::{Component, Engine, LOOKING, Leaves, Moves, Question};
use grundy_core::analysis::find_options;
use grundy_core::budget::GrowingLease;
use grundy_core::eval::VisitTurn;
use grundy_core::lang::{Fallback, Template};
use grundy_core::{
    Argument, Collection, Datum, Error, Expr, GO_ON, Gathering, Int, Mover, Part, Result, Rule, Rules, Scope,
    Status,
};

/// The components of a case, for an output that tells of their moves.
#[derive(Default)]
pub(super) struct Kept {
    boards: Vec<(Game, Rc<dyn Engine>)>,
    /// Each with the index of its board.
    parts: Vec<(Part, u32)>,
    /// For each part, the value where it was added of each name in `winning(…)`.
    captured: Vec<Option<Datum>>,
    lease: GrowingLease,
}

/// The options of one component that win, in their canonical spelling.
type Options = FxHashSet<Vec<Part>>;

impl Kept {
    /// `scope` is that of the layout's brackets, whose index is `origin`.
    pub(super) fn add(
        &mut self,
        part: &Part,
        origin: usize,
        scope: &Scope,
        template: &Template,
        cases: &mut Cases,
    ) -> Result<()> {
        let engine = cases.engine()?.clone();
        if self.boards.last().is_none_or(|board| !Rc::ptr_eq(&board.1, &engine)) {
            self.boards.push((cases.game.clone(), engine));
        }
        let before = self.captured.len();
        self.captured.extend(template.names().map(|name| scope.get(name.by_origin[origin]?)));
        let bytes = size_of::<(Part, u32)>() + size_of_val(&self.captured[before..]);
        self.lease.grow(2 * bytes as u64 + part.position.heap_bytes(), cases.meter)?;
        self.parts.push((part.clone(), self.boards.len() as u32 - 1));
        Ok(())
    }

    /// Whether the moves of several components may win, which only their values can tell.
    pub(super) fn needs_values(&self) -> bool {
        self.parts.len() > 1 || self.parts.iter().any(|part| part.0.copies != 1)
    }

    pub(super) fn clear(&mut self) {
        self.boards.clear();
        self.parts.clear();
        self.captured.clear();
        self.lease.reuse();
    }

    /// The number of winning moves of a case that is won, and the list of each `winning(…)`.
    pub(super) fn moves(
        &self,
        worth: &Worth,
        template: &Template,
        frame: &[Option<Argument>],
        cases: &mut Cases,
    ) -> Result<(Int, Vec<Datum>)> {
        let meter = cases.meter;
        let mut misere = if cases.question.misere { self.misere_options(cases)? } else { Vec::new() };
        let mut lists =
            Lists { template, frame, found: template.winnings.iter().map(|_| Found::default()).collect() };
        let (mut count, mut first, mut options) = (Int::ZERO, Int::ZERO, Options::default());
        let width = template.names().count();
        for (index, (part, board)) in self.parts.iter().enumerate() {
            let engine = &self.boards[*board as usize].1;
            let Some(rules) = engine.rules() else { continue };
            options.clear();
            let indexes = (first.clone(), &first + &part.copies);
            let captured = &self.captured[index * width..][..width];
            let mut visit = |rule: &Rule, scope: &Scope, _: &[Part]| {
                lists.add(rules, rule, scope, captured, &indexes).map(|()| GO_ON)
            };
            // Rules with lists have no law, and their options take long to list, so that is done once.
            let is_listed = !rules.is_numeric() && !cases.question.misere && !matches!(worth, Worth::Hot);
            let total = if let Worth::Value(total) = worth { Some(total) } else { None };
            match worth {
                Worth::Hot => options.extend(engine.is_hot(&part.position, meter)?.then(Vec::new)),
                _ if cases.question.misere => options = std::mem::take(&mut misere[index]),
                _ => normal_options(
                    &**engine,
                    part,
                    total,
                    is_listed.then_some(&mut visit as &mut VisitTurn),
                    &mut options,
                    cases,
                )?,
            }
            (count, first) = (count + &part.copies * Int::from(options.len()), indexes.1.clone());
            if is_listed || options.is_empty() || template.winnings.is_empty() {
                continue;
            }
            let _ = match &rules.wins {
                Some(wins) if matches!(worth, Worth::Hot) => {
                    Mover::new(rules, meter).for_each_candidate(&part.position, &wins.rules, &mut visit)
                }
                _ => find_options(rules, &part.position, &Leaves::OneOf(&options), meter, &mut visit),
            }?;
        }
        let sorted = |mut found: Found| {
            found.list.items_mut().sort_unstable();
            found.list.finish(Collection::List)
        };
        Ok((count, lists.found.into_iter().map(sorted).collect()))
    }

    fn misere_options(&self, cases: &mut Cases) -> Result<Vec<Options>> {
        let component = |(part, board): &(Part, u32)| {
            Component::new(&self.boards[*board as usize].0, &part.position).times(&part.copies)
        };
        let _lease = cases.meter.lease(COMPONENT_BYTES * self.parts.len() as u64)?;
        let components = self.parts.iter().map(component).collect::<Result<Vec<_>>>()?;
        let solution =
            cases.solver.solve(&components, Question { moves: Moves::All, ..cases.question }, cases.meter)?;
        solution.shortfall.map_or(Ok(()), |cause| Err(uncounted(&cause)))?;
        let mut options = vec![Options::default(); components.len()];
        for made in solution.moves {
            options[made.component].insert(made.to.iter().map(Component::as_part).collect());
        }
        Ok(options)
    }
}

fn uncounted(cause: &str) -> Error {
    Error::no_answer(format!("the winning moves cannot be counted: {cause}"))
}

/// The options that bring the sum from `total` to 0. With no total, the part is the whole sum.
/// With `turns`, it goes through the rules, and tells that of each turn that makes such an option.
fn normal_options(
    engine: &dyn Engine,
    part: &Part,
    total: Option<&Int>,
    turns: Option<&mut VisitTurn>,
    options: &mut Options,
    cases: &mut Cases,
) -> Result<()> {
    let (position, meter) = (&part.position, cases.meter);
    let (own, status) = match engine.recall(position, cases.is_trusting(), meter)? {
        Some((own, status)) if own.is_some() || total.is_none() => (own, status),
        _ => {
            engine.prepare(
                std::slice::from_ref(position),
                Need::new(cases.question.certain, total.is_some()),
                meter,
            )?;
            let evaluation = engine.evaluate(position, meter)?;
            cases.rely_on(&evaluation);
            (evaluation.nimber().map(|own| own.0.clone()), evaluation.status)
        }
    };
    let (target, mut lease) =
        (total.zip(own).map_or(Int::ZERO, |(total, own)| own ^ total), GrowingLease::default());
    let walk = meter.within(if status == Status::Computed { u64::MAX } else { LOOKING }, |meter| {
        let mut keep = |parts: &[Part]| {
            let bytes: u64 =
                parts.iter().map(|part| size_of::<Part>() as u64 + part.position.heap_bytes()).sum();
            lease
                .grow(if options.insert(Part::canonical(parts)) { 100 + bytes } else { 0 }, meter)
                .map(|()| GO_ON)
        };
        let Some((visit, rules)) = turns.zip(engine.rules()) else {
            return engine.options_with(position, &target, meter, &mut keep);
        };
        let mover = Mover::new(rules, meter);
        mover.for_each_candidate(position, &rules.rules, &mut |rule, scope, parts| {
            let value = mover.all_legal(parts)?.then(|| engine.option_value(position, parts, meter));
            match value.transpose()?.flatten() {
                Some(Value::Finite(value)) if value.0 == target => {
                    keep(parts).and_then(|_| visit(rule, scope, parts))
                }
                _ => Ok(GO_ON),
            }
        })
    });
    match walk {
        Err(error) if error.kind() == crate::ErrorKind::NoAnswer => {
            Err(uncounted("there are too many options to go through"))
        }
        walk => walk.map(drop),
    }
}

#[derive(Default)]
struct Found {
    list: Gathering,
    seen: FxHashSet<Datum>,
}

/// The values of each `winning(…)` so far.
struct Lists<'l> {
    template: &'l Template,
    frame: &'l [Option<Argument>],
    found: Vec<Found>,
}

impl Lists<'_> {
    /// Adds a move that is made in the turn `scope` of `rule`, in each of the components from one index to another.
    fn add(
        &mut self,
        rules: &Rules,
        rule: &Rule,
        scope: &Scope,
        captured: &[Option<Datum>],
        indexes: &(Int, Int),
    ) -> Result<()> {
        let (rule, meter) =
            (rules.all_rules().position(|own| std::ptr::eq(own, rule)).unwrap_or(0), scope.meter);
        let mut captured = captured.iter();
        for (winning, found) in self.template.winnings.iter().zip(&mut self.found) {
            let (mut values, mut part) = (Vec::new(), None);
            for (name, captured) in winning.names.iter().zip(&mut captured) {
                let own = name.by_rule[rule].and_then(|var| scope.get(var)).or_else(|| captured.clone());
                match (own, name.otherwise) {
                    (Some(value), _) => values.push((name.local, value)),
                    (None, Fallback::Part) => part = Some(name.local),
                    (None, Fallback::Frame(place)) if let Some(value) = &self.frame[place] => {
                        values.push((name.local, value.clone()))
                    }
                    _ => {
                        let error = Error::input(format!("a move wins that has no `{}`", name.name))
                            .at(winning.expr.span());
                        let help = format!("give every rule that name, as in `let {} = 0`", name.name);
                        return Err(error.with_help(help).in_text(&self.template.text));
                    }
                }
            }
            // Without `part`, the copies of a component tell nothing new.
            let end = if part.is_some() { indexes.1.clone() } else { &indexes.0 + 1 };
            for index in std::iter::successors(Some(indexes.0.clone()), |index| Some(index + 1))
                .take_while(|index| *index < end)
            {
                let scope = Scope::new(&[], &[], meter);
                let value = scope.with(part.unwrap_or(usize::MAX), index.into(), |scope| {
                    value_with(scope, &values, &winning.expr)
                });
                let value = value.map_err(|error| error.in_text(&self.template.text))?;
                if found.seen.insert(value.clone()) {
                    found.list.push(value, meter)?;
                }
            }
        }
        Ok(())
    }
}

fn value_with(scope: &Scope, locals: &[(usize, Datum)], expr: &Expr) -> Result<Datum> {
    match locals {
        [] => scope.datum(expr),
        [(local, value), others @ ..] => {
            scope.with(*local, value.clone(), |scope| value_with(scope, others, expr))
        }
    }
}
