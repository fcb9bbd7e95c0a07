//! Statements and blocks, and the names in them.

use std::cell::OnceCell;
use std::fmt::Display;

use super::code::{Code, Kind, atom, fill};
use super::condition::negation;
use super::method::Method;
use super::scope::Scope;
use super::spelling::{Holder, Spelling, words};
use grundy_core::{Error, Expr, Meter, Result, Rules, Set};

/// The names of the functions that are written, and of the members of `Search`.
const OWN_NAMES: &str =
    "main grundy wins add_heap loses grundy_table winning_moves limit regular look pending settle at has_won";
/// A statement shares its header's line only if both are as short as this.
const SHORT_LINE: usize = 92;

#[derive(Clone, Default)]
pub(super) struct Line {
    pub(super) text: String,
    /// A variable that it declares, and the lines for the cases that it is changed later, and that it is never used.
    declares: Option<(String, String, Option<String>)>,
    pub(super) changes: Vec<String>,
    /// Whether it is a header with its statement.
    is_block: bool,
}

pub(super) struct Writer<'w> {
    pub(super) lang: &'static Spelling,
    /// Bound, but for the parameters in `free`.
    pub(super) rules: &'w Rules,
    pub(super) free: &'w [usize],
    pub(super) method: &'w Method,
    pub(super) meter: &'w Meter,
    /// It ends with the open block, as variables do.
    pub(super) scope: Scope,
    /// The open function's name for the table or the search.
    pub(super) store: Code,
    /// The open function's parameters, with their types.
    pub(super) parameters: Vec<(Code, String)>,
    /// The names and definitions of the constant lists.
    pub(super) lists: Vec<(String, String)>,
    /// The names and definitions of the finished functions, each before its users.
    pub(super) functions: Vec<(String, String)>,
    /// While a table's loop is written: the sets to list before it, with their limits, names and values.
    pub(super) listed: Option<Vec<(Set, Expr, Code, Code)>>,
    pub(super) lines: Vec<Line>,
    /// The reserved words, and then the variables of the open blocks.
    taken: Vec<String>,
    reserved: usize,
    /// The first error. What is written after it is never used.
    error: OnceCell<Error>,
}

impl<'w> Writer<'w> {
    pub(super) fn new(
        lang: &'static Spelling,
        rules: &'w Rules,
        free: &'w [usize],
        method: &'w Method,
        meter: &'w Meter,
    ) -> Self {
        let fixed = lang.reserved.split_whitespace().chain(OWN_NAMES.split(' ')).map(str::to_owned);
        let taken: Vec<String> = fixed.chain(lang.definitions().into_iter().map(|helper| helper.0)).collect();
        let (scope, store, reserved) = (Scope::new(meter), atom(""), taken.len());
        let (parameters, lists, functions, listed, lines, error) = Default::default();
        Writer {
            lang,
            rules,
            free,
            method,
            meter,
            scope,
            store,
            parameters,
            lists,
            functions,
            listed,
            lines,
            taken,
            reserved,
            error,
        }
    }

    /// Keeps `error` for [`Writer::check`], and gives a stand-in for the code that cannot be written.
    pub(super) fn refuse(&self, error: Error) -> Code {
        self.error.get_or_init(|| error);
        atom(0)
    }

    /// Charges for `work`, and says whether it is worth going on.
    pub(super) fn affords(&self, work: u64) -> bool {
        self.meter.tick(work).map_err(|error| self.refuse(error)).is_ok() && self.error.get().is_none()
    }

    pub(super) fn check(&mut self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// A name like `wish` that is free until the open block ends.
    pub(super) fn name(&mut self, wish: &str) -> Code {
        let letters: String = wish.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
        let mut stem = letters.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
        // Functions that are written on the way start with `set_`, and lists with `LIST`.
        if !stem.starts_with(|c: char| c.is_ascii_alphabetic()) || stem.starts_with("set_") {
            stem.insert(0, 'x');
        }
        if !(self.lang.allows)(&stem) || stem.starts_with("LIST") {
            stem.make_ascii_lowercase();
        }
        if self.taken[..self.reserved].contains(&stem) {
            stem.push('_');
        }
        let mut candidates = (1..).map(|turn| if turn == 1 { stem.clone() } else { format!("{stem}{turn}") });
        let name = candidates.find(|name| !self.taken.contains(name)).unwrap_or_default();
        self.taken.push(name.clone());
        atom(name)
    }

    pub(super) fn line(&mut self, text: impl Display) {
        self.lines.push(Line { text: text.to_string(), ..Line::default() });
    }

    pub(super) fn statement(&mut self, text: impl Display) {
        self.line(format!("{text}{}", self.lang.end));
    }

    /// Notes that the last statement changes `variable`.
    pub(super) fn changes(&mut self, variable: &Code) {
        self.lines.last_mut().into_iter().for_each(|line| line.changes.push(variable.to_string()));
    }

    /// `sign` is an operator, or empty for a plain assignment.
    pub(super) fn assign(&mut self, variable: &Code, sign: &str, value: impl Display) {
        self.statement(format!("{variable} {sign}= {value}"));
        self.changes(variable);
    }

    pub(super) fn push(&mut self, list: &Code, item: &Code) {
        self.statement(fill(self.lang.push, &[list, item]));
        self.changes(list);
    }

    /// A declaration is dropped if nothing uses the variable.
    pub(super) fn declare(&mut self, name: &Code, of_type: &str, value: impl Display) {
        let arguments = [name, &atom(of_type), &atom(&value)];
        // A word of the input must be read all the same.
        let unused = arguments[2].text.starts_with("next_").then(|| format!("{value}{}", self.lang.end));
        let [text, changed] = self.lang.variable.map(|template| fill(template, &arguments).text);
        self.lines.push(Line {
            text,
            declares: Some((name.to_string(), changed, unused)),
            ..Line::default()
        });
    }

    /// Defines a function that sees the variables here, before the statement in hand, and gives a call of it.
    /// So loops can stand in an expression, and still run only where that is evaluated.
    pub(super) fn closure(&mut self, wish: &str, result: &str, write: impl FnOnce(&mut Self)) -> Code {
        let (name, [header, end]) = (self.name(wish), self.lang.lists.closure);
        let body = self.body(write);
        if let Some(short) = (self.lang.lists.fold)(&Vec::from_iter(body.iter().map(|line| &*line.text))) {
            return atom(short);
        }
        let lines = self.draft(|writer| writer.braced(fill(header, &[&name, &atom(result)]), body));
        let text = lines.into_iter().map(|line| line.text).collect::<Vec<_>>().join("\n") + end;
        self.lines.push(Line {
            text,
            declares: Some((name.to_string(), String::new(), None)),
            is_block: true,
            ..Line::default()
        });
        atom(format!("{name}()"))
    }

    pub(super) fn variable(&mut self, wish: &str, of_type: &str, value: impl Display) -> Code {
        let name = self.name(wish);
        self.declare(&name, of_type, value);
        name
    }

    pub(super) fn holder(&mut self, wish: &str, holder: &Holder) -> Code {
        self.variable(wish, holder.owned, holder.empty)
    }

    /// Keeps a number in a new variable.
    pub(super) fn keep(&mut self, wish: &str, value: Code) -> Code {
        let name = self.variable(wish, self.lang.integer(value.kind == Kind::Wide), &value);
        name.of(value.kind.max(Kind::Long), value.range)
    }

    pub(super) fn uses(&self, lines: &[Line], name: &str) -> bool {
        lines
            .iter()
            .any(|line| line.text.contains(name) && words(&line.text, self.lang.comment).contains(&name))
    }

    /// Takes `condition` to hold for the rest of the open block.
    pub(super) fn assume(&mut self, condition: &Expr) {
        self.scope.assume(condition, self.meter);
    }

    /// Forgets afterwards what `write` binds and assumes.
    pub(super) fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = write(self);
        self.scope = outer;
        result
    }

    /// Takes `condition` to hold during `write`.
    pub(super) fn given<T>(&mut self, condition: &Expr, write: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|writer| {
            writer.assume(condition);
            write(writer)
        })
    }

    /// The lines that `write` writes, whose variables stay in the open block.
    pub(super) fn draft(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Line> {
        let start = self.lines.len();
        self.scoped(write);
        self.lines.split_off(start)
    }

    /// The lines that `write` writes, as the body of a block.
    pub(super) fn body(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Line> {
        let names = self.taken.len();
        let mut lines = self.draft(write);
        self.taken.truncate(names);
        for index in (0..lines.len()).rev() {
            let Some((name, changed, unused)) = lines[index].declares.take() else { continue };
            if !changed.is_empty() && lines[index + 1..].iter().any(|line| line.changes.contains(&name)) {
                lines[index].text = changed;
            } else if !self.uses(&lines[index + 1..], &name) {
                match unused {
                    Some(text) => lines[index].text = text,
                    None => drop(lines.remove(index)),
                }
            }
        }
        lines
    }

    /// Writes a block, unless it is empty.
    pub(super) fn wrap(&mut self, header: Code, body: Vec<Line>) {
        match (&body[..], self.lang.one_line) {
            ([], _) => {}
            ([only], Some(template))
                if header.text.len() + only.text.len() < SHORT_LINE && !only.is_block =>
            {
                let text = fill(template, &[&header, &atom(&only.text)]).text;
                self.lines.push(Line { text, is_block: true, ..only.clone() });
            }
            _ => self.braced(header, body),
        }
    }

    pub(super) fn braced(&mut self, header: impl Display, body: Vec<Line>) {
        let [open, close] = self.lang.block;
        self.line(format!("{header}{open}"));
        self.lines.extend(
            body.into_iter()
                .map(|line| Line { text: format!("    {}", line.text.replace('\n', "\n    ")), ..line }),
        );
        if !close.is_empty() {
            self.line(close);
        }
    }

    /// Writes `if … else …`, without a branch that is empty.
    pub(super) fn either(&mut self, test: &Code, then: Vec<Line>, otherwise: Vec<Line>) {
        if then.is_empty() {
            return self.wrap(fill(self.lang.when, &[&fill(self.lang.not, &[test])]), otherwise);
        }
        if otherwise.is_empty() {
            return self.wrap(fill(self.lang.when, &[test]), then);
        }
        self.braced(fill(self.lang.when, &[test]), then);
        let close = self.lang.block[1];
        self.lines.pop_if(|_| !close.is_empty());
        self.braced(format!("{close} else").trim_start(), otherwise);
    }

    /// Writes an `if` or a `while`.
    pub(super) fn block(&mut self, template: &str, test: &Code, write: impl FnOnce(&mut Self)) {
        let body = self.body(write);
        self.wrap(fill(template, &[test]), body);
    }

    pub(super) fn forever(&mut self, write: impl FnOnce(&mut Self)) {
        let body = self.body(write);
        self.braced(self.lang.forever, body);
    }

    /// Writes what `write` does, to run where `condition` holds.
    pub(super) fn when(&mut self, condition: &Expr, write: impl FnOnce(&mut Self)) {
        let test = self.test(condition);
        match test.range.holds() {
            Some(true) => self.given(condition, write),
            Some(false) => {}
            None => self.block(self.lang.when, &test, |writer| writer.given(condition, write)),
        }
    }

    /// Stops the program with `message` unless `condition` holds.
    pub(super) fn demand(&mut self, condition: &Expr, message: &str) {
        let fails = self.test(&negation(condition));
        if fails.range.holds() != Some(false) {
            self.fail_if(&fails, message);
        }
    }

    pub(super) fn fail_if(&mut self, test: &Code, message: &str) {
        self.block(self.lang.when, test, |writer| writer.fail(message));
    }

    pub(super) fn fail(&mut self, message: &str) {
        self.statement(format!("fail({})", self.lang.quoted(message)));
    }

    pub(super) fn result(&mut self, value: &Code) {
        self.line(fill(self.lang.result, &[value]));
    }
}
