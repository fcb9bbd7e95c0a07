//! Follows a layout through the input.

use std::io::Read;

use super::Judgement;
use super::cases::Cases;
use super::numbers::Numbers;
use crate::game::Game;
use grundy_core::lang::{Count, Item, Layout, MAX_ARITY};
use grundy_core::{Argument, Error, ErrorKind, Int, Lease, Meter, Position, Result, Rules};

/// Writes a line, and flushes the output if asked to.
pub(super) type Write<'w> = &'w mut dyn FnMut(&str, bool) -> Result<()>;

/// Numbers that wait are looked at whenever this many more have come.
const WAITING: usize = 4096;
/// The memory of a number in a list that doubles as it grows.
const NUMBER_BYTES: u64 = 72;

/// The innermost brackets that are open.
#[derive(Default)]
struct Brackets<'b> {
    /// Where their numbers begin among those that wait.
    starts: [usize; MAX_ARITY],
    /// Their items, from the one that is being read.
    rest: &'b [Item],
    /// How many of their positions have gone to the case.
    added: std::cell::Cell<usize>,
}

/// Whether reading `item` can change a parameter, or end a case.
fn changes_game(item: &Item) -> bool {
    match item {
        Item::Param(_) | Item::Fill(..) | Item::Case(_) => true,
        Item::Repeat(_, item) | Item::Rest(item, _) => changes_game(item),
        Item::Group(items) => items.iter().any(changes_game),
        Item::Number(_) | Item::Count(_) | Item::Skip => false,
    }
}

struct Reader<'r> {
    rules: &'r Rules,
    layout: &'r Layout,
    numbers: Numbers<'r>,
    /// How many numbers have been taken.
    taken: u64,
    counts: Vec<u64>,
    /// For each of the position's numbers, those that wait for their brackets to close, with their lines.
    waiting: Vec<Vec<(Int, u64)>>,
    /// What those numbers hold outside themselves.
    heap_bytes: u64,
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
    let (numbers, lease) = (Numbers::new(input, meter), meter.lease(0)?);
    let mut reader = Reader {
        rules,
        layout,
        numbers,
        taken: 0,
        counts,
        waiting,
        heap_bytes: 0,
        lease,
        cases,
        write,
        meter,
    };
    layout.items.iter().try_for_each(|item| reader.item(item, &Brackets::default()))?;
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

    fn item(&mut self, item: &Item, open: &Brackets) -> Result<()> {
        let (rules, layout) = (self.rules, self.layout);
        match item {
            Item::Number(index) => {
                let number = self.number(&rules.names[*index])?;
                let is_due = self.waiting[*index].len() % WAITING == WAITING - 1 || number.heap_bytes() > 0;
                self.heap_bytes += number.heap_bytes();
                self.waiting[*index].push((number, self.numbers.last_line));
                if is_due {
                    // Positions wait for their brackets to close only because a parameter may still come.
                    if !open.rest.iter().any(changes_game) {
                        self.add_positions(open)?;
                    }
                    let waiting: usize = self.waiting.iter().map(Vec::len).sum();
                    self.lease.resize(NUMBER_BYTES * waiting as u64 + self.heap_bytes)?;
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
                    self.item(item, open)?;
                    if before == (self.taken, self.cases.judgement.cases) {
                        break;
                    }
                }
            }
            Item::Fill(count, param) => {
                let (mut members, mut bytes, mut lease) = (Vec::new(), 0, self.meter.lease(0)?);
                for _ in 0..self.times(*count) {
                    members.push(self.number(&rules.params[*param].name)?);
                    // Binding the rules writes each member out as an expression.
                    bytes += 3 * NUMBER_BYTES + members.last().map_or(0, Int::heap_bytes);
                    lease.resize(bytes)?;
                }
                self.cases.set(*param, Argument::of(rules.params[*param].kind, members));
            }
            Item::Rest(item, until) => self.rest(item, until, open)?,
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

    fn rest(&mut self, item: &Item, until: &[Int], open: &Brackets) -> Result<()> {
        while self.numbers.peek(0)?.is_some() {
            let mut matched = 0;
            while matched < until.len() && self.numbers.peek(matched)? == Some(&until[matched]) {
                matched += 1;
            }
            if matched > 0 && matched == until.len() {
                return until.iter().try_for_each(|_| self.number("until").map(drop));
            }
            let before = self.taken;
            self.item(item, open)?;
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
        let mut open = Brackets::default();
        open.starts.iter_mut().zip(&self.waiting).for_each(|(start, waiting)| *start = waiting.len());
        for (index, item) in items.iter().enumerate() {
            open.rest = &items[index..];
            self.item(item, &open)?;
        }
        let read = |axis: usize| open.added.get() + self.waiting[axis].len() - open.starts[axis];
        if let Some(axis) = (1..self.waiting.len()).find(|&axis| read(axis) != read(0)) {
            let [a, b] = [0, axis].map(|axis| format!("{} of `{}`", read(axis), self.rules.names[axis]));
            let error = Error::input(format!("{a} and {b} do not make whole positions"));
            return Err(self.in_case(error, Some(self.numbers.last_line)));
        }
        self.add_positions(&open)
    }

    /// Adds the whole positions that wait in the open brackets to the case.
    fn add_positions(&mut self, Brackets { starts, added, .. }: &Brackets) -> Result<()> {
        let whole =
            self.waiting.iter().zip(starts).map(|(waiting, start)| waiting.len() - start).min().unwrap_or(0);
        added.set(added.get() + whole);
        for offset in 0..whole {
            let mut position = Position::default();
            for (waiting, start) in self.waiting.iter_mut().zip(starts) {
                position.push(std::mem::take(&mut waiting[start + offset].0));
            }
            self.heap_bytes -= position.iter().map(Int::heap_bytes).sum::<u64>();
            let line = self.waiting[0][starts[0] + offset].1;
            self.cases.add(position).map_err(|error| self.in_case(error, Some(line)))?;
        }
        self.waiting
            .iter_mut()
            .zip(starts)
            .for_each(|(waiting, &start)| drop(waiting.drain(start..start + whole)));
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
