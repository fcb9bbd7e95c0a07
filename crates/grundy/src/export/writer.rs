//! Statements, blocks and functions, and the names in them.

use super::code::{Code, Kind, MAX_INPUT, atom, between, commas, fill};
use super::file::helpers;
use super::scope::Scope;
use super::spelling::{Holder, Spelling, words};
use grundy_core::budget::Meter;
use grundy_core::error::Result;
use grundy_core::lang::{Expr, ParamKind, Rules, Set, Var};

/// The names of the functions that are written, and of the members of `Search`.
const OWN_NAMES: &str = "main grundy wins grundy_table winning_moves limit regular look pending settle at";
/// A statement shares its header's line only if both are as short as this.
const SHORT_LINE: usize = 92;

#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// A variable that it declares, and the line for the case that the variable is changed later.
    declares: Option<(String, String)>,
    changes: Vec<String>,
    /// Whether it is a header with its statement.
    is_block: bool,
}

/// A function's parameter: its name and its type.
pub(super) type Parameter = (String, &'static str);

pub(super) struct Writer<'w> {
    pub(super) lang: &'static Spelling,
    /// Bound, but for the parameters in `free`.
    pub(super) rules: &'w Rules,
    pub(super) free: &'w [usize],
    pub(super) meter: &'w Meter,
    /// The names and definitions of the constant lists.
    pub(super) lists: Vec<(String, String)>,
    /// The finished functions, each before its users.
    pub(super) functions: Vec<String>,
    /// While a table's loop is written: the sets to list before it, with their limits, names and values.
    pub(super) listed: Option<Vec<(Set, Expr, String, Code)>>,
    lines: Vec<Line>,
    reserved: Vec<String>,
    /// The variables of the open blocks.
    taken: Vec<String>,
}

impl<'w> Writer<'w> {
    pub(super) fn new(
        lang: &'static Spelling,
        rules: &'w Rules,
        free: &'w [usize],
        meter: &'w Meter,
    ) -> Self {
        let fixed = lang.reserved.split_whitespace().chain(OWN_NAMES.split(' ')).map(str::to_owned);
        let reserved = fixed.chain(helpers(lang).into_iter().map(|helper| helper.0)).collect();
        let (lists, functions, lines, taken) = Default::default();
        Writer { lang, rules, free, meter, lists, functions, listed: None, lines, reserved, taken }
    }

    /// A name like `wish` that is free until the open block ends.
    pub(super) fn name(&mut self, wish: &str) -> String {
        let letters: String = wish.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
        let mut stem = letters.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        // Functions that are written on the way start with `set_`, and lists with `LIST`.
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || stem.starts_with("set_") {
            stem.insert(0, 'x');
        }
        if !(self.lang.allows)(&stem) || stem.starts_with("LIST") {
            stem.make_ascii_lowercase();
        }
        if self.reserved.contains(&stem) {
            stem.push('_');
        }
        let mut candidates = (1..).map(|turn| if turn == 1 { stem.clone() } else { format!("{stem}{turn}") });
        let is_free = |name: &String| !self.taken.contains(name) && !self.reserved.contains(name);
        let name = candidates.find(is_free).unwrap_or_default();
        self.taken.push(name.clone());
        name
    }

    pub(super) fn line(&mut self, text: impl Into<String>) {
        self.lines.push(Line { text: text.into(), ..Line::default() });
    }

    pub(super) fn statement(&mut self, text: &str) {
        self.line(format!("{text}{}", self.lang.end));
    }

    /// A statement that changes `variable`.
    pub(super) fn change(&mut self, variable: &str, text: &str) {
        let text = format!("{text}{}", self.lang.end);
        self.lines.push(Line { text, changes: vec![variable.to_owned()], ..Line::default() });
    }

    /// Notes that the last statement changes `variable`.
    pub(super) fn also_changes(&mut self, variable: &str) {
        self.lines.last_mut().into_iter().for_each(|line| line.changes.push(variable.to_owned()));
    }

    /// `sign` is an operator, or empty for a plain assignment.
    pub(super) fn assign(&mut self, variable: &str, sign: &str, value: &str) {
        self.change(variable, &format!("{variable} {sign}= {value}"));
    }

    pub(super) fn push(&mut self, list: &str, item: &Code) {
        self.change(list, &fill(self.lang.push, &[&atom(list), item]).text);
    }

    /// A declaration is dropped if nothing uses the variable.
    pub(super) fn declare(&mut self, name: &str, of_type: &str, value: &str) {
        let arguments = [&atom(name), &atom(of_type), &atom(value)];
        let [text, changed] = self.lang.variable.map(|template| fill(template, &arguments).text);
        self.lines.push(Line { text, declares: Some((name.to_owned(), changed)), ..Line::default() });
    }

    pub(super) fn variable(&mut self, wish: &str, of_type: &str, value: &str) -> String {
        let name = self.name(wish);
        self.declare(&name, of_type, value);
        name
    }

    pub(super) fn holder(&mut self, wish: &str, holder: &Holder) -> String {
        self.variable(wish, holder.owned, holder.empty)
    }

    /// Keeps a number in a new variable.
    pub(super) fn keep(&mut self, wish: &str, value: Code) -> Code {
        let name = self.variable(wish, self.lang.integer(value.kind == Kind::Wide), &value.text);
        atom(name).of(value.kind.max(Kind::Long), value.range)
    }

    pub(super) fn uses(&self, lines: &[Line], name: &str) -> bool {
        lines
            .iter()
            .any(|line| line.text.contains(name) && words(&line.text, self.lang.comment).contains(&name))
    }

    /// The lines that `write` writes, whose variables stay in the open block.
    pub(super) fn draft(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Line>> {
        let outer = std::mem::take(&mut self.lines);
        let written = write(self);
        let lines = std::mem::replace(&mut self.lines, outer);
        written.map(|()| lines)
    }

    pub(super) fn append(&mut self, lines: Vec<Line>) {
        self.lines.extend(lines);
    }

    /// The lines that `write` writes, as the body of a block.
    pub(super) fn body(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Line>> {
        let names = self.taken.len();
        let mut lines = self.draft(write)?;
        self.taken.truncate(names);
        for index in (0..lines.len()).rev() {
            let Some((name, changed)) = lines[index].declares.take() else { continue };
            if lines[index + 1..].iter().any(|line| line.changes.contains(&name)) {
                lines[index].text = changed;
            } else if !self.uses(&lines[index + 1..], &name) && !lines[index].text.contains("next_int") {
                lines.remove(index);
            }
        }
        Ok(lines)
    }

    /// Writes a block, unless it is empty.
    pub(super) fn wrap(&mut self, header: &str, body: Vec<Line>) {
        match (&body[..], self.lang.one_line) {
            ([], _) => {}
            ([only], Some(template)) if header.len() + only.text.len() < SHORT_LINE && !only.is_block => {
                let text = fill(template, &[&atom(header), &atom(&only.text)]).text;
                self.lines.push(Line { text, is_block: true, ..only.clone() });
            }
            _ => self.braced(header, body),
        }
    }

    pub(super) fn braced(&mut self, header: &str, body: Vec<Line>) {
        let [open, close] = self.lang.block;
        self.line(format!("{header}{open}"));
        self.lines.extend(body.into_iter().map(|line| Line { text: format!("    {}", line.text), ..line }));
        if !close.is_empty() {
            self.line(close);
        }
    }

    /// Writes `if … else …`. Neither body is empty.
    pub(super) fn either(&mut self, condition: &Code, then: Vec<Line>, otherwise: Vec<Line>) {
        self.braced(&fill(self.lang.when, &[condition]).text, then);
        let close = self.lang.block[1];
        if !close.is_empty() {
            self.lines.pop();
        }
        self.braced(format!("{close} {}", self.lang.otherwise).trim_start(), otherwise);
    }

    pub(super) fn block(
        &mut self,
        template: &str,
        arguments: &[&Code],
        write: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let body = self.body(write)?;
        self.wrap(&fill(template, arguments).text, body);
        Ok(())
    }

    /// Writes what `write` does, to run where `condition` holds.
    pub(super) fn when(
        &mut self,
        condition: &Expr,
        scope: &Scope,
        write: impl FnOnce(&mut Self, &Scope) -> Result<()>,
    ) -> Result<()> {
        let (test, inner) = (self.test(condition, scope)?, scope.given(condition, self.meter));
        match test.range.holds() {
            Some(true) => write(self, &inner),
            Some(false) => Ok(()),
            None => self.block(self.lang.when, &[&test], |writer| write(writer, &inner)),
        }
    }

    /// Stops the program with `message` unless `condition` holds.
    pub(super) fn demand(&mut self, condition: &Expr, message: &str, scope: &Scope) -> Result<()> {
        let fails = self.test(&super::expr::negation(condition), scope)?;
        if fails.range.holds() == Some(false) {
            return Ok(());
        }
        self.fail_if(&fails, message)
    }

    pub(super) fn fail_if(&mut self, condition: &Code, message: &str) -> Result<()> {
        self.block(self.lang.when, &[condition], |writer| {
            writer.statement(&format!("fail({})", writer.lang.quoted(message)));
            Ok(())
        })
    }

    pub(super) fn result(&mut self, value: &Code) {
        self.line(fill(self.lang.result, &[value]).text);
    }

    /// Writes a function, even in the middle of another. `write` gives its parameters and writes its body.
    pub(super) fn function(
        &mut self,
        template: &str,
        name: &str,
        result: &str,
        write: impl FnOnce(&mut Self) -> Result<Vec<Parameter>>,
    ) -> Result<()> {
        let (listed, mut parameters) = (self.listed.take(), Vec::new());
        let body = self.body(|writer| write(writer).map(|given| parameters = given))?;
        let spell = |(name, of_type): &Parameter| {
            let is_changed = body.iter().any(|line| line.changes.contains(name));
            let role = if self.uses(&body, name) { usize::from(is_changed) } else { 2 };
            fill(self.lang.parameter[role], &[&atom(name), &atom(of_type)])
        };
        let parameters = commas(&parameters.iter().map(spell).collect::<Vec<_>>());
        let header = fill(template, &[&atom(name), &parameters, &atom(result)]).text;
        let lines = self.draft(|writer| {
            writer.braced(&header, body);
            Ok(())
        })?;
        self.functions.push(lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n"));
        self.listed = listed;
        Ok(())
    }

    /// Names the position's numbers, which go up to `corner`.
    pub(super) fn name_position(&mut self, corner: &[i64], scope: &mut Scope) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for (axis, wish) in self.rules.names.iter().enumerate() {
            let (name, high) = (self.name(wish), corner.get(axis).copied().unwrap_or(MAX_INPUT));
            *scope = scope.with(Var::Position(axis), atom(&name).of(Kind::Long, between(0, high)));
            parameters.push((name, self.lang.integer(false)));
        }
        parameters
    }

    /// Names the parameters that have no value.
    pub(super) fn name_parameters(&mut self, scope: &mut Scope) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for &index in self.free {
            let name = self.name(&self.rules.params[index].name);
            if self.rules.params[index].kind == ParamKind::Integer {
                *scope = scope.with(Var::Param(index), atom(&name).of(Kind::Long, between(0, MAX_INPUT)));
                parameters.push((name, self.lang.integer(false)));
            } else {
                scope.lists.insert(index, name.clone());
                parameters.push((name, self.lang.types.list.passed));
            }
        }
        parameters
    }

    /// The parameters that have no value, as the arguments of a call.
    pub(super) fn passed(&self, scope: &Scope) -> Vec<Code> {
        let pass = |index: &usize| match scope.lists.get(index) {
            Some(list) => Some(fill(self.lang.borrow, &[&atom(list)])),
            None => scope.numbers.get(&Var::Param(*index)).cloned(),
        };
        self.free.iter().filter_map(pass).collect()
    }
}
