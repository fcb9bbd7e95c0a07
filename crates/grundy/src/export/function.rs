//! Functions, their parameters, and calls of them.

use std::mem::{replace, take};

use super::code::{Code, Kind, MAX_INPUT, any_long, atom, between, call, commas, fill};
use super::method::Method;
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::analysis::Interval;
use grundy_core::lang::Param;
use grundy_core::{Type, Var};

impl Writer<'_> {
    /// Writes a function, even in the middle of another. `write` names its parameters and writes its body.
    pub(super) fn function(
        &mut self,
        template: &str,
        name: &str,
        result: &str,
        write: impl FnOnce(&mut Self),
    ) {
        let outer = (
            self.listed.take(),
            take(&mut self.parameters),
            replace(&mut self.scope, Scope::new(self.meter)),
        );
        let body = self.body(write);
        let spell = |(name, of_type): &(Code, String)| {
            let is_changed = body.iter().any(|line| line.changes.contains(&name.text));
            let role = if self.uses(&body, &name.text) { usize::from(is_changed) } else { 2 };
            fill(self.lang.parameter[role], &[name, &atom(of_type)])
        };
        let parameters = commas(&self.parameters.iter().map(spell).collect::<Vec<_>>());
        let header = fill(template, &[&atom(name), &parameters, &atom(result)]);
        let lines = self.draft(|writer| writer.braced(header, body)).into_iter().map(|line| line.text);
        self.functions.push((name.to_owned(), lines.collect::<Vec<_>>().join("\n")));
        (self.listed, self.parameters, self.scope) = outer;
    }

    pub(super) fn parameter(&mut self, wish: &str, of_type: &str) -> Code {
        let name = self.name(wish);
        self.parameters.push((name.clone(), of_type.to_owned()));
        name
    }

    /// Gives the open function the parameters that [`Writer::call_on`] passes, and returns the position's.
    pub(super) fn take_position(&mut self, store: &str) -> Vec<Code> {
        if let Some(holder) = self.method.store(self.lang) {
            self.store = self.parameter(store, holder.passed);
        }
        let mut numbers = Vec::new();
        for (axis, wish) in self.rules.names.iter().enumerate() {
            let (held, side) = (&self.rules.types[axis], self.method.corner().get(axis).copied());
            let range = if held.is_number() { between(0, side.unwrap_or(MAX_INPUT)) } else { any_long() };
            numbers.push(self.parameter(wish, &self.type_name(held)).of(Kind::Long, range));
            self.scope.bind(Var::Position(axis), numbers[axis].clone());
        }
        self.take_free();
        numbers
    }

    /// Gives the open function the parameters of the rules that have no value.
    pub(super) fn take_free(&mut self) {
        for &index in self.free {
            let param = &self.rules.params[index];
            let name = self
                .parameter(&param.name, &self.passed_type(&param.of_type))
                .of(Kind::Long, self.param_range(index));
            self.scope.bind(Var::Param(index), name);
        }
    }

    /// The parameters that have no value, as the arguments of a call.
    pub(super) fn passed(&self) -> Vec<Code> {
        let pass = |&index: &usize| {
            let name = self.variable_for(Var::Param(index));
            if self.is_list(index) { self.borrowed(&name) } else { name }
        };
        self.free.iter().map(pass).collect()
    }

    pub(super) fn is_list(&self, param: usize) -> bool {
        !self.rules.params[param].of_type.is_number()
    }

    /// The numbers that a parameter with no value may be or hold. Only a list from the input may hold negative ones.
    pub(super) fn param_range(&self, param: usize) -> Interval {
        match &self.rules.params[param] {
            Param { default: Some(_), .. } => any_long(),
            Param { of_type: Type::Number | Type::Set, .. } => between(0, MAX_INPUT),
            _ => between(-MAX_INPUT, MAX_INPUT),
        }
    }

    pub(super) fn borrowed(&self, list: &Code) -> Code {
        fill(self.lang.borrow, &[list])
    }

    /// Calls a function of the table or the search, a position, the free parameters, and perhaps more.
    pub(super) fn call_on(&self, name: &str, position: &[Code], more: &[Code]) -> Code {
        let store = match self.method {
            Method::Pattern(_) | Method::Listed { .. } | Method::Quotient(_) => vec![],
            Method::Table(_) => vec![self.borrowed(&self.store)],
            Method::Search | Method::Outcomes => vec![fill(self.lang.lend, &[&self.store])],
        };
        call(name, &[&store, position, &self.passed(), more].concat())
    }
}
