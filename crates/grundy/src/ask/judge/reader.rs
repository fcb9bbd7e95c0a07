//! Follows a layout through the input.

use std::cell::Cell;
use std::io::Read;

use super::Judgement;
use super::answer::Answers;
use super::frame::Frame;
use super::words::{Words, Write};
use crate::game::Game;
use crate::proof::ends_of_run;
use grundy_core::error::Span;
use grundy_core::lang::{Contest, Group, Item, Layout, MAX_ARITY, Repeat, Rule, Times};
use grundy_core::text::excerpt;
use grundy_core::{
    Collection, Datum, Error, ErrorKind, GO_ON, Gathering, Int, Lease, Meter, Node, Part, Position, Result,
    Type,
};

/// Numbers that wait are looked at whenever this many more have come.
const WAITING: usize = 4096;
/// The memory of a number in a list that doubles as it grows.
const NUMBER_BYTES: u64 = 72;
const CHECK_COUNTS: &str = "check the counts in the input, and that the layout fits it";

/// The innermost brackets that are open.
#[derive(Default)]
struct Brackets<'b> {
    /// Where their numbers begin among those that wait.
    starts: [usize; MAX_ARITY],
    /// Their items, from the one that is being read.
    rest: &'b [Item],
    origin: usize,
    /// How many of their positions have gone to the case.
    added: Cell<usize>,
}

struct Reader<'r> {
    names: &'r [String],
    layout: &'r Layout,
    words: Words<'r>,
    frame: Frame<'r>,
    /// How many words have been taken, and how many components and texts have come of the layout.
    taken: u64,
    made: u64,
    /// For each of the position's numbers, those that wait for their brackets to close, with their lines.
    waiting: Vec<Vec<(Int, u64)>>,
    /// What those numbers hold outside themselves.
    heap_bytes: u64,
    lease: Lease,
    answers: Answers<'r>,
    meter: &'r Meter,
}

pub(super) fn run(
    game: &Game,
    input: &mut dyn Read,
    write: Write,
    certain: bool,
    meter: &Meter,
) -> Result<Judgement> {
    let (game, contest) = game.for_contest()?;
    let Contest { layout, .. } = &*contest;
    let mut reader = Reader {
        names: &game.rules.names,
        layout,
        words: Words::new(input, write, meter),
        frame: Frame::new(&game, &contest, meter),
        taken: 0,
        made: 0,
        waiting: vec![Vec::new(); game.rules.arity()],
        heap_bytes: 0,
        lease: meter.lease(0)?,
        answers: Answers::new(&game, &contest, certain, meter)?,
        meter,
    };
    layout.items.iter().try_for_each(|item| reader.item(item, &Brackets::default()))?;
    if let Some(extra) = reader.words.word(0)? {
        let (line, cases, extra) =
            (reader.words.last_line, reader.answers.cases.judgement.cases, excerpt(&extra));
        let message = format!(
            "line {line}: words are left over, from `{extra}` on, after the layout has ended with case {cases}"
        );
        return Err(Error::input(message).with_help(CHECK_COUNTS));
    }
    Ok(reader.answers.cases.judgement)
}

impl Reader<'_> {
    /// The next word, for the item at `span`.
    #[inline]
    fn take<T>(&mut self, span: Span, read: impl FnOnce(&mut Words) -> Result<Option<T>>) -> Result<T> {
        self.taken += 1;
        self.meter.tick(20)?;
        match read(&mut self.words) {
            Ok(Some(word)) => Ok(word),
            other => Err(self.mismatch(other.err(), span)),
        }
    }

    /// The error for a word that does not fit an item, or for none.
    #[cold]
    fn mismatch(&self, fault: Option<Error>, span: Span) -> Error {
        let (item, line) = (excerpt(&self.layout.text[span.range()]), self.words.last_line);
        let case = self.answers.cases.judgement.cases + 1;
        let error = match fault {
            Some(error) if error.kind() != ErrorKind::Input => return error,
            Some(error) => {
                error.reword(|cause| format!("line {line}: {cause}, where case {case} needs `{item}`"))
            }
            None if self.taken == 1 => {
                Error::input(format!("the input is empty, and `{item}` was expected")).with_help(CHECK_COUNTS)
            }
            None => Error::input(format!(
                "the input ends after line {line}, where case {case} still needs `{item}`"
            ))
            .with_help(CHECK_COUNTS),
        };
        error.at(span).in_text(&self.layout.text)
    }

    #[inline]
    fn set(&mut self, place: usize, value: Datum) {
        if let Some(param) = self.frame.set(place, value) {
            self.frame.values[param].iter().for_each(|value| self.answers.cases.set(param, value.clone()));
        }
    }

    fn item(&mut self, item: &Item, open: &Brackets) -> Result<()> {
        match item {
            &Item::Number(axis, place, span) => {
                let number = self.take(span, |words| words.number())?;
                let is_due = self.waiting[axis].len() % WAITING == WAITING - 1 || number.heap_bytes() > 0;
                self.heap_bytes += number.heap_bytes();
                self.frame.values[place] = Some((&number).into());
                self.waiting[axis].push((number, self.words.last_line));
                if is_due {
                    // Positions wait for their brackets to close only because a parameter or a variable may still come.
                    let changes = |item: &Item| {
                        matches!(item, Item::Case(_))
                            || item.sets().into_iter().any(|place| {
                                self.layout.variable(place).param.is_some()
                                    || self.answers.captures() && !matches!(item, Item::Number(..))
                            })
                    };
                    if !Item::all(open.rest).into_iter().any(changes) {
                        self.add_positions(open)?;
                    }
                    let waiting: usize = self.waiting.iter().map(Vec::len).sum();
                    self.lease.resize(NUMBER_BYTES * waiting as u64 + self.heap_bytes)?;
                }
            }
            &Item::Read(place, span) if self.layout.variable(place).of_type.is_number() => {
                let number = self.take(span, |words| words.number())?;
                self.set(place, number.into());
            }
            &Item::Read(place, span) => {
                let (word, mut text) =
                    (self.take(span, |words| words.word(usize::MAX))?, Gathering::default());
                word.chars().try_for_each(|c| text.push(u32::from(c).into(), self.meter))?;
                self.set(place, text.finish(Collection::Text));
            }
            &Item::Skip(span) => drop(self.take(span, |words| words.word(usize::MAX))?),
            Item::Print(text) => {
                self.made += 1;
                (self.words.write)(text, false)?;
            }
            Item::Repeat(repeat) => self.repeat(repeat, open)?,
            Item::Group(group) => self.brackets(group)?,
            Item::Case(group) => {
                self.brackets(group)?;
                let case = self.answers.cases.judgement.cases + 1;
                let text =
                    self.answers.finish(&mut self.frame).map_err(|error| in_case(error, None, case))?;
                (self.words.write)(text, false)?;
                self.made += 1;
                self.meter.report("cases", case, None);
            }
        }
        Ok(())
    }

    fn repeat(&mut self, Repeat { times, item, gathers }: &Repeat, open: &Brackets) -> Result<()> {
        let mut left = match times {
            Times::Count(count) => {
                let times = self.frame.scope(|| count.params()).and_then(|scope| scope.value(count));
                let times = times.map_err(|error| self.in_layout(error))?;
                // A count that is worked out, such as `{N - 1}`, is none where it falls below 0.
                if times.is_negative() && matches!(count.node(), Node::Var(_)) {
                    let (line, name) = (self.words.last_line, &self.layout.text[count.span().range()]);
                    let error =
                        Error::input(format!("line {line}: `{name}` is a count, so it cannot be {times}"));
                    return Err(error.at(count.span()).in_text(&self.layout.text).with_help(CHECK_COUNTS));
                }
                if times.is_negative() { 0 } else { times.to_u64().unwrap_or(u64::MAX) }
            }
            Times::Rest(_) => u64::MAX,
        };
        let mut lists: Vec<Gathering> = gathers.iter().map(|_| Gathering::default()).collect();
        while left > 0 {
            if let Times::Rest(until) = times
                && (!self.words.goes_on()? || !until.is_empty() && self.words.takes(until)?)
            {
                break;
            }
            let before = (self.taken, self.made);
            self.meter.tick(5)?;
            self.item(item, open)?;
            for (list, gather) in lists.iter_mut().zip(gathers) {
                self.frame.values[gather.0]
                    .iter()
                    .try_for_each(|value| list.push(value.clone(), self.meter))?;
            }
            if self.taken == before.0 && matches!(times, Times::Rest(_)) {
                let message =
                    format!("line {}: a count of 0 leaves the layout nothing to read", self.words.last_line);
                return Err(Error::input(message).with_help(CHECK_COUNTS));
            }
            // A turn that does nothing would do nothing again.
            left = if (self.taken, self.made) == before && gathers.is_empty() { 0 } else { left - 1 };
        }
        for (list, &(_, place)) in lists.into_iter().zip(gathers) {
            let is_set = self.layout.variable(place).of_type == Type::Set;
            self.set(place, list.finish(if is_set { Collection::Set } else { Collection::List }));
        }
        Ok(())
    }

    fn brackets(&mut self, Group { items, arrow, origin }: &Group) -> Result<()> {
        let mut open = Brackets { origin: origin.unwrap_or(0), ..Brackets::default() };
        open.starts.iter_mut().zip(&self.waiting).for_each(|(start, waiting)| *start = waiting.len());
        for (index, item) in items.iter().enumerate() {
            open.rest = &items[index..];
            self.item(item, &open)?;
        }
        if origin.is_none() {
            return Ok(());
        }
        let read = |axis: usize| open.added.get() + self.waiting[axis].len() - open.starts[axis];
        if let Some(axis) = (1..self.waiting.len()).find(|&axis| read(axis) != read(0)) {
            let [a, b] = [0, axis].map(|axis| format!("{} of `{}`", read(axis), self.names[axis]));
            return Err(self.in_layout(Error::input(format!("{a} and {b} do not make whole positions"))));
        }
        self.add_positions(&open)?;
        arrow.iter().try_for_each(|rule| {
            self.arrow(rule, open.origin).map_err(|error| self.in_layout(error.at(rule.span)))
        })
    }

    fn arrow(&mut self, rule: &Rule, origin: usize) -> Result<()> {
        let (answers, made) = (&mut self.answers, &mut self.made);
        let scope = self.frame.scope(|| [rule.params(), answers.captured(origin)].concat())?;
        let walk = scope.turns(&rule.clauses, &mut |scope| {
            *made += 1;
            for part in &rule.parts {
                if !ends_of_run(part).map_or(Ok(false), |ends| answers.add_run(&ends, scope))? {
                    scope.parts(std::slice::from_ref(part), &mut |part| answers.add(part, origin, scope))?;
                }
            }
            Ok(GO_ON)
        });
        walk.map(drop)
    }

    /// Adds the whole positions that wait in the open brackets to the case.
    fn add_positions(&mut self, Brackets { starts, added, origin, .. }: &Brackets) -> Result<()> {
        let whole =
            self.waiting.iter().zip(starts).map(|(waiting, start)| waiting.len() - start).min().unwrap_or(0);
        added.set(added.get() + whole);
        let scope =
            self.frame.scope(|| if whole > 0 { self.answers.captured(*origin) } else { Vec::new() })?;
        for offset in 0..whole {
            let mut position = Position::default();
            for (waiting, start) in self.waiting.iter_mut().zip(starts) {
                position.push(std::mem::take(&mut waiting[start + offset].0));
            }
            self.heap_bytes -= position.iter().map(Int::heap_bytes).sum::<u64>();
            let (line, case) =
                (self.waiting[0][starts[0] + offset].1, self.answers.cases.judgement.cases + 1);
            let part = Part { position, copies: Int::ONE };
            self.answers.add(part, *origin, &scope).map_err(|error| in_case(error, Some(line), case))?;
        }
        self.waiting
            .iter_mut()
            .zip(starts)
            .for_each(|(waiting, &start)| drop(waiting.drain(start..start + whole)));
        Ok(())
    }

    /// An error of one of the layout's own expressions.
    #[cold]
    fn in_layout(&self, error: Error) -> Error {
        let case = self.answers.cases.judgement.cases + 1;
        in_case(error.in_text(&self.layout.text), Some(self.words.last_line), case)
    }
}

#[cold]
fn in_case(error: Error, line: Option<u64>, case: u64) -> Error {
    let line = line.filter(|_| error.kind() == ErrorKind::Input).map(|line| format!("line {line}, "));
    error.reword(|cause| format!("{}case {case}: {cause}", line.unwrap_or_default()))
}
