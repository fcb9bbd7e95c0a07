//! The type checker. It gives each expression its type, and each operator the node that its operands call for.
//!
//! Types are inferred by unification. An operator that can mean two things waits until its operands are known, so
//! the pass is repeated. When nothing more can be learnt, what is still open becomes a number.

mod call;
mod expr;
mod mismatch;
mod unify;
mod wins;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    Contest, Expr, Fallback, Item, Layout, Param, PartRule, Piece, Repeat, Rule, Rules, Template, Times, Var,
    Wins,
};
use crate::{Error, Result};
use unify::{NUMBER, Shape, Term, Terms};

/// Each pass but the last learns something, and rules that people write take at most four.
const MAX_PASSES: usize = 32;

struct Checker {
    terms: Terms,
    /// What the spans of the expressions in hand point into.
    text: Arc<str>,
    position: Vec<Term>,
    /// The parameters, and the rest of a layout's frame.
    frame: Vec<Term>,
    params: usize,
    locals: FxHashMap<usize, Term>,
    /// The entries of each `[]`, by its address.
    empty_lists: FxHashMap<usize, Term>,
    /// The open types that an operator waits for.
    blocked: Vec<Term>,
    /// What this pass made of the expressions that are shared, by their addresses.
    done: FxHashMap<usize, (Expr, Term)>,
}

pub(super) fn rules(parsed: &Rules) -> Result<Rules> {
    let rules = Checker::new(parsed, &parsed.text).settle(|checker| checker.rules(parsed));
    Ok(wins::exclude_hot(rules.map_err(|error| error.in_text(&parsed.text))?))
}

pub(super) fn formula(parsed: &Expr, text: &Arc<str>, rules: &Rules) -> Result<Expr> {
    let expr = Checker::new(rules, text).settle(|checker| checker.expect(parsed, NUMBER))?;
    let mut other = None;
    expr.walk(&mut |part| other = if part.is_numeric() { other } else { Some(part.span()) });
    let help = "use numbers, parameters, `[0, 1, 2][i]` and tests with `in`";
    other.map_or(Ok(expr), |span| {
        Err(Error::input("a formula builds no list, set or text").at(span).with_help(help))
    })
}

pub(super) fn family(parsed: &super::Family, rules: &Rules) -> Result<super::Family> {
    let checked = Checker::new(rules, &parsed.text).settle(|checker| {
        let mut family = parsed.clone();
        let locals =
            family.rules.iter_mut().map(|rule| checker.rule(rule, true)).collect::<Result<Vec<_>>>()?;
        checker.locals = locals.into_iter().next().unwrap_or_default();
        if let Some(super::Formula { expr, text }) = &mut family.weight {
            checker.in_text(text, |checker| checker.expect(expr, NUMBER).map(|checked| *expr = checked))?;
        }
        Ok(family)
    });
    checked.map_err(|error| error.in_text(&parsed.text))
}

impl Checker {
    fn new(rules: &Rules, text: &Arc<str>) -> Checker {
        let mut terms = Terms::new();
        let position = rules.types.iter().map(|known| terms.of(known)).collect();
        let frame = rules.params.iter().map(|param| terms.of(&param.of_type)).collect();
        let (locals, empty_lists, blocked, done) = Default::default();
        let (text, params) = (text.clone(), rules.params.len());
        Checker { terms, text, position, frame, params, locals, empty_lists, blocked, done }
    }

    /// Repeats `pass` until it meets only types that are settled.
    fn settle<T>(&mut self, pass: impl Fn(&mut Checker) -> Result<T>) -> Result<T> {
        let known = |checker: &Checker| {
            let declared = checker.position.iter().chain(&checker.frame[..checker.params]);
            Vec::from_iter(
                declared.chain(checker.empty_lists.values()).map(|&term| checker.terms.resolve(term)),
            )
        };
        for _ in 0..MAX_PASSES {
            let before = known(self);
            self.done.clear();
            let checked = pass(self)?;
            let mut open = std::mem::take(&mut self.blocked);
            open.extend(self.frame[..self.params].iter().filter(|&&term| self.is_open(term)));
            if known(self) != before {
                continue;
            }
            if open.is_empty() {
                return Ok(checked);
            }
            // One that has a type by now stays as it is.
            for term in open {
                self.terms.unify(term, NUMBER);
            }
        }
        Err(Error::input("the types of these rules cannot be worked out")
            .with_help("give each parameter a default"))
    }

    fn is_open(&self, term: Term) -> bool {
        self.terms.shape(term) == Shape::Open
    }

    fn rules(&mut self, parsed: &Rules) -> Result<Rules> {
        let mut rules = parsed.clone();
        for (index, param) in rules.params.iter_mut().enumerate() {
            param.default =
                param.default.as_ref().map(|own| self.expect(own, self.frame[index])).transpose()?;
        }
        // The layout says most about a parameter, so a use that disagrees with it is the one that is blamed.
        let layout = parsed.contest.as_ref().map(|contest| &contest.layout);
        layout.iter().try_for_each(|layout| self.variables(layout, &parsed.params))?;
        for require in &mut rules.requires {
            *require = self.expect(require, NUMBER)?;
        }
        let wins = rules.wins.iter_mut().flat_map(|Wins { rules, .. }| rules);
        let locals = rules.rules.iter_mut().chain(wins).map(|rule| self.rule(rule, false));
        let locals = locals.collect::<Result<Vec<_>>>()?;
        rules.start = rules.start.as_ref().map(|start| self.position(start, false)).transpose()?;
        if let Some(Contest { layout, output, .. }) = rules.contest.as_mut().map(Arc::make_mut) {
            let mut origins = vec![FxHashMap::default(); layout.origins.len()];
            self.in_text(&layout.text, |checker| checker.items(&mut layout.items, &mut origins))?;
            for template in &mut output.texts {
                self.in_text(&template.text.clone(), |checker| {
                    checker.template(template, &locals, &origins)
                })?;
            }
            let types = self.frame[layout.first_variable..].iter().map(|&term| self.terms.resolve(term));
            layout.variables.iter_mut().zip(types).for_each(|(variable, known)| variable.of_type = known);
        }
        rules.types = self.position.iter().map(|&term| self.terms.resolve(term)).collect();
        rules
            .params
            .iter_mut()
            .zip(&self.frame)
            .for_each(|(param, &term)| param.of_type = self.terms.resolve(term));
        Ok(rules)
    }

    fn in_text(&mut self, text: &Arc<str>, check: impl FnOnce(&mut Checker) -> Result<()>) -> Result<()> {
        let outer = std::mem::replace(&mut self.text, text.clone());
        let checked = check(self).map_err(|error| error.in_text(text));
        self.text = outer;
        checked
    }

    /// Checks it in place, and gives the types of its locals. `keeps_order` is for the parts of a layout.
    fn rule(&mut self, rule: &mut Rule, keeps_order: bool) -> Result<FxHashMap<usize, Term>> {
        rule.clauses = self.clauses(&rule.clauses, keeps_order)?;
        let is_bracketed = self.text.get(rule.span.range()).is_some_and(|typed| typed.starts_with('['));
        for part in &mut rule.parts {
            let copies = part.copies.as_ref().map(|copies| self.expect(copies, NUMBER)).transpose()?;
            let clauses = self.clauses(&part.clauses, true)?;
            *part = PartRule { position: self.position(&part.position, is_bracketed)?, clauses, copies };
        }
        Ok(std::mem::take(&mut self.locals))
    }

    fn position(&mut self, entries: &[Expr], is_bracketed: bool) -> Result<Vec<Expr>> {
        let types = self.position.clone();
        let entry = |(entry, wanted): (&Expr, Term)| {
            let (checked, found) = self.check(entry)?;
            if self.terms.unify(found, wanted) {
                return Ok(checked);
            }
            let error = self.mismatch(entry, found, wanted);
            Err(match (is_bracketed && entries.len() == 1, self.terms.shape(wanted)) {
                (true, Shape::List(_) | Shape::Sequence(_)) => error.with_help(
                    "square brackets at the start of an option list its parts, so one list is written `[[1, 2]]`",
                ),
                _ => error,
            })
        };
        entries.iter().zip(types).map(entry).collect()
    }

    /// Gives the frame its fields and the layout's variables.
    fn variables(&mut self, layout: &Layout, params: &[Param]) -> Result<()> {
        self.frame.truncate(self.params);
        self.frame.resize(layout.first_variable, NUMBER);
        for variable in &layout.variables {
            let mut read = self.terms.of(&variable.of_type);
            if let Some(param) = variable.param {
                if variable.of_type.is_numbers() {
                    read = self.terms.fresh(Shape::Collection(NUMBER));
                }
                if !self.terms.unify(read, self.frame[param]) {
                    let declared = self.terms.resolve(self.frame[param]);
                    return Err(
                        mismatch::misread(&params[param].name, &declared, variable).in_text(&layout.text)
                    );
                }
            }
            self.frame.push(read);
        }
        Ok(())
    }

    /// `origins` takes the types of each arrow's locals.
    fn items(&mut self, items: &mut [Item], origins: &mut [FxHashMap<usize, Term>]) -> Result<()> {
        for item in items {
            self.items(item.children_mut(), origins)?;
            match item {
                Item::Repeat(Repeat { times: Times::Count(count), .. }) => {
                    *count = self.expect(count, NUMBER)?
                }
                Item::Group(group) | Item::Case(group) if let Some(origin) = group.origin => {
                    for rule in &mut group.arrow {
                        origins[origin] = self.rule(rule, true)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn template(
        &mut self,
        template: &mut Template,
        rules: &[FxHashMap<usize, Term>],
        origins: &[FxHashMap<usize, Term>],
    ) -> Result<()> {
        for winning in &mut template.winnings {
            for name in &mut winning.names {
                let term = |(var, locals): (&Option<Var>, &FxHashMap<usize, Term>)| match (*var)? {
                    Var::Local(local) => locals.get(&local).copied(),
                    var => Some(self.var(var)),
                };
                let mut sources: Vec<Term> = name.by_rule.iter().zip(rules).filter_map(term).collect();
                if name.by_rule.contains(&None) {
                    sources.extend(name.by_origin.iter().zip(origins).filter_map(term));
                    sources.extend(match name.otherwise {
                        _ if !name.by_origin.contains(&None) && !origins.is_empty() => None,
                        Fallback::Frame(place) => Some(self.frame[place]),
                        Fallback::Part => Some(NUMBER),
                        Fallback::None => None,
                    });
                }
                let first = sources.first().copied().unwrap_or(NUMBER);
                if let Some(other) = sources.into_iter().find(|&other| !self.terms.unify(first, other)) {
                    let [a, b] = [first, other].map(|term| self.terms.resolve(term));
                    let message = format!("`{}` is {a} for some moves, and {b} for others", name.name);
                    return Err(Error::input(message)
                        .at(winning.expr.span())
                        .with_help("give one of them another name"));
                }
                name.of_type = self.terms.resolve(first);
                self.locals.insert(name.local, first);
            }
            let (expr, item) = self.check(&winning.expr)?;
            self.frame.resize(winning.place, NUMBER);
            self.frame.push(self.terms.fresh(Shape::List(item)));
            winning.expr = expr;
        }
        for piece in &mut template.pieces {
            if let Piece::Hole(expr) = piece {
                *expr = self.check(expr)?.0;
            }
        }
        Ok(())
    }

    fn var(&self, var: Var) -> Term {
        match var {
            Var::Position(axis) => self.position[axis],
            Var::Param(place) => self.frame[place],
            Var::Local(local) => self.locals[&local],
        }
    }
}
