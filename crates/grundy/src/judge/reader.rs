//! Follows a layout through the input.

use std::io::Read;

use super::Judgement;
use super::cases::Cases;
use super::numbers::Numbers;
use crate::budget::{Lease, Meter};
use crate::error::{Error, ErrorKind, Result};
use crate::eval::Argument;
use crate::game::Game;
use crate::int::Int;
use crate::lang::{Count, Item, Layout, Rules};
use crate::position::Position;

/// Writes a line, and flushes the output if asked to.
pub(super) type Write<'w> = &'w mut dyn FnMut(&str, bool) -> Result<()>;

struct Reader<'r> {
    rules: &'r Rules,
    layout: &'r Layout,
    numbers: Numbers<'r>,
    /// How many numbers have been taken.
    taken: u64,
    counts: Vec<u64>,
    /// For each of the position's numbers, those that wait for their brackets to close, with their lines.
    waiting: Vec<Vec<(Int, u64)>>,
    lease: Lease,
    cases: Cases<'r>,
    write: Write<'r>,
    meter: &'r Meter,
}

pub(super) fn run(
    game: &Game,
    input: &mut dyn Read,
    write: Write,
    certain: bool,
    meter: &Meter,
) -> Result<Judgement> {
    let (rules, standard) = (&*game.rules, Layout::standard(game.rules.arity()));
    let layout = rules.input.as_ref().unwrap_or(&standard);
    let cases = Cases::new(game, &layout.params, certain, meter)?;
    let (counts, waiting) = (vec![0; layout.counts.len()], vec![Vec::new(); rules.arity()]);
    let (numbers, lease) = (Numbers::new(input), meter.lease(0)?);
    let mut reader = Reader { rules, layout, numbers, taken: 0, counts, waiting, lease, cases, write, meter };
    reader.items(&layout.items)?;
    if let Some(extra) = reader.numbers.next()? {
        let (line, cases) = (reader.numbers.last_line, reader.cases.judgement.cases);
        let message = format!(
            "line {line}: numbers are left over, from {extra} on, after the layout has ended with case {cases}"
        );
        return Err(
            Error::input(message).with_help("check the counts in the input, and that the layout fits it")
        );
    }
    Ok(reader.cases.judgement)
}

impl Reader<'_> {
    #[inline]
    fn number(&mut self, name: &str) -> Result<Int> {
        self.taken += 1;
        self.meter.tick(20)?;
        self.numbers.next()?.ok_or_else(|| {
            let message = match self.taken {
                1 => format!("the input is empty, and `{name}` was expected"),
                _ => format!(
                    "the input ends after line {}, where case {} still needs `{name}`",
                    self.numbers.last_line,
                    self.cases.judgement.cases + 1
                ),
            };
            Error::input(message).with_help("check the counts in the input, and that the layout fits it")
        })
    }

    fn times(&self, count: Count) -> u64 {
        match count {
            Count::Literal(times) => times,
            Count::Named(index) => self.counts[index],
        }
    }

    fn items(&mut self, items: &[Item]) -> Result<()> {
        items.iter().try_for_each(|item| self.item(item))
    }

    fn item(&mut self, item: &Item) -> Result<()> {
        let (rules, layout) = (self.rules, self.layout);
        match item {
            Item::Number(index) => {
                let (number, waiting) =
                    (self.number(&rules.names[*index])?, self.waiting[*index].len() as u64);
                self.waiting[*index].push((number, self.numbers.last_line));
                if waiting % 4096 == 4095 {
                    self.lease.resize(48 * waiting * rules.arity() as u64)?;
                }
            }
            Item::Param(param) => {
                let value = self.number(&rules.params[*param].name)?;
                self.cases.set(*param, Argument::Integer(value));
            }
            Item::Count(index) => {
                let (name, count) = (&layout.counts[*index], self.number(&layout.counts[*index])?);
                let refusal = || {
                    Error::input(format!(
                        "line {}: `{name}` is a count, so it cannot be {count}",
                        self.numbers.last_line
                    ))
                };
                self.counts[*index] = count.to_u64().ok_or_else(refusal)?;
            }
            Item::Skip => drop(self.number("_")?),
            Item::Repeat(count, item) => {
                for _ in 0..self.times(*count) {
                    let before = (self.taken, self.cases.judgement.cases);
                    self.item(item)?;
                    if before == (self.taken, self.cases.judgement.cases) {
                        break;
                    }
                }
            }
            Item::Fill(count, param) => {
                let members = (0..self.times(*count))
                    .map(|_| self.number(&rules.params[*param].name))
                    .collect::<Result<_>>()?;
                self.cases.set(*param, Argument::of(rules.params[*param].kind, members));
            }
            Item::Rest(item, until) => self.rest(item, until)?,
            Item::Group(items) => self.brackets(items)?,
            Item::Case(items) => {
                self.brackets(items)?;
                let line = self.cases.finish().map_err(|error| self.in_case(error, None))?;
                (self.write)(&line, self.numbers.is_drained())?;
                self.meter.report("cases", self.cases.judgement.cases, None);
            }
        }
        Ok(())
    }

    fn rest(&mut self, item: &Item, until: &[Int]) -> Result<()> {
        while self.numbers.peek(0)?.is_some() {
            let mut matched = 0;
            while matched < until.len() && self.numbers.peek(matched)? == Some(&until[matched]) {
                matched += 1;
            }
            if matched > 0 && matched == until.len() {
                return until.iter().try_for_each(|_| self.number("until").map(drop));
            }
            let before = self.taken;
            self.item(item)?;
            if self.taken == before {
                return Err(Error::input(format!(
                    "line {}: a count of 0 leaves the layout nothing to read",
                    self.numbers.last_line
                )));
            }
        }
        Ok(())
    }

    fn brackets(&mut self, items: &[Item]) -> Result<()> {
        let mut starts = [0; crate::lang::MAX_ARITY];
        starts.iter_mut().zip(&self.waiting).for_each(|(start, waiting)| *start = waiting.len());
        self.items(items)?;
        let read = |axis: usize| self.waiting[axis].len() - starts[axis];
        if let Some(axis) = (1..self.waiting.len()).find(|&axis| read(axis) != read(0)) {
            let [a, b] = [0, axis].map(|axis| format!("{} of `{}`", read(axis), self.rules.names[axis]));
            let error = Error::input(format!("{a} and {b} do not make whole positions"));
            return Err(self.in_case(error, Some(self.numbers.last_line)));
        }
        for offset in 0..read(0) {
            let mut position = Position::default();
            for (waiting, start) in self.waiting.iter().zip(starts) {
                position.0.push(waiting[start + offset].0.clone());
            }
            let line = self.waiting[0][starts[0] + offset].1;
            self.cases.add(position).map_err(|error| self.in_case(error, Some(line)))?;
        }
        self.waiting.iter_mut().zip(starts).for_each(|(waiting, start)| waiting.truncate(start));
        Ok(())
    }

    #[cold]
    fn in_case(&self, error: Error, line: Option<u64>) -> Error {
        let line = line
            .filter(|_| error.kind() == ErrorKind::Input)
            .map(|line| format!("line {line}, "))
            .unwrap_or_default();
        error.reword(|cause| format!("{line}case {}: {cause}", self.cases.judgement.cases + 1))
    }
}
