//! Programs: steps over registers, each of which holds one word.

pub(crate) mod sweep;

use std::sync::Arc;

use crate::function::Function;
use crate::op::{Bounds, Op};
use sweep::{Sifter, Sweep};

/// Only a variable is written by more than one step.
pub(crate) type Register = usize;

/// The end of a block, of a loop's turn, or of the program.
pub(crate) type Label = usize;

/// The ways in which a program ends.
pub(crate) const DONE: Label = 0;
/// The definition must answer.
pub(crate) const DOUBT: Label = 1;
/// It ended before its last step, for a reason that its caller knows.
pub(crate) const EARLY: Label = 2;
pub(crate) const ENDS: usize = 3;

/// A loop that is paid for in advance is doubted if it has more turns, since nothing could stop it in time.
pub(crate) const MAX_TURNS: i64 = 1 << 24;

/// No slack with a slope up to this wraps round a word and back in [`MAX_TURNS`].
pub(crate) const MAX_SLOPE: i64 = (1 << 61) / MAX_TURNS;

/// A call keeps its results only under keys below this, which is 32 MiB of them.
pub(crate) const MAX_KEY: i64 = 1 << 22;

/// A slot for a list has at most so many words, since a deep search holds a set of slots for each move.
pub(crate) const MAX_ROOM: i64 = 1 << 16;

pub(crate) enum Step {
    Op {
        op: Op,
        to: Register,
        a: Register,
        b: Register,
    },
    Select {
        to: Register,
        condition: Register,
        a: Register,
        b: Register,
    },
    /// A word of the program's data, or the last one if the index is outside.
    Item {
        to: Register,
        index: Register,
    },
    Call {
        to: Register,
        call: usize,
    },
    /// A member of the list that a call has made, or 0.
    Member {
        to: Register,
        call: usize,
        index: Register,
    },
    /// Reads or writes a variable.
    Copy {
        to: Register,
        from: Register,
    },
    Block {
        label: Label,
        body: Vec<Step>,
    },
    /// Goes to a label if `when` is not 0. If it `is_covered`, it does not while its loop's slacks are natural.
    Leave {
        when: Register,
        label: Label,
        is_covered: bool,
    },
    Loop(Box<Loop>),
    /// The cell at the byte `fixed + moving` of the table. Unless that is below `limit`, it is late.
    Cell {
        to: Register,
        fixed: Register,
        moving: Register,
        limit: Register,
        is_covered: bool,
    },
    /// Writes the cell at a byte of the table.
    Store {
        offset: Register,
        value: Register,
    },
    /// Notes the value of an option.
    Mark {
        value: Register,
    },
    /// Writes one of the numbers for `Ask`.
    Put {
        index: Register,
        number: Register,
    },
    /// Reads one of those numbers.
    Get {
        to: Register,
        index: Register,
    },
    /// Gives the caller so many numbers, and takes its answer.
    Ask {
        to: Register,
        count: Register,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Its turns are all run, and only mark options, so that it does no harm to run one twice.
    Marking,
    /// Its turns are all run.
    Whole,
    /// It may be left early, and so is paid for turn by turn.
    Lazy,
    /// Something else keeps it short, so that its turns need only be counted.
    Brief,
}

impl Manner {
    pub(crate) fn is_prepaid(self) -> bool {
        matches!(self, Manner::Marking | Manner::Whole)
    }
}

/// Counts `turn` up from `from`, and stops before `to`.
pub(crate) struct Loop {
    pub(crate) manner: Manner,
    pub(crate) label: Label,
    pub(crate) turn: Register,
    pub(crate) from: Register,
    pub(crate) to: Register,
    /// Registers that hold the turn times a slope, each with its slope.
    pub(crate) multiples: Vec<(Register, Register)>,
    /// Lines, as their value at turn 0 and their slope, on which the covered steps of the body rely.
    pub(crate) slacks: Vec<(Register, Register)>,
    pub(crate) body: Vec<Step>,
    /// The sweep that can take some of its turns.
    pub(crate) sweep: Option<usize>,
    /// That of a turn.
    pub(crate) weight: u64,
}

pub(crate) struct Call {
    pub(crate) function: Function,
    pub(crate) arguments: Vec<Register>,
    /// A result outside these counts as a failure.
    pub(crate) bounds: Bounds,
    /// A small number that settles the result, and under which it is kept.
    pub(crate) key: Option<Register>,
}

#[derive(Default)]
pub(crate) struct Program {
    pub(crate) steps: Vec<Step>,
    /// The value of each register that is a constant. The caller fills the first `inputs` registers.
    pub(crate) registers: Vec<Option<i64>>,
    pub(crate) inputs: usize,
    /// One of these follows the inputs, and holds the result.
    pub(crate) variables: Vec<Register>,
    /// Constant lists. It is never empty.
    pub(crate) data: Vec<i64>,
    pub(crate) lease: Option<grundy_core::Lease>,
    pub(crate) calls: Vec<Call>,
    pub(crate) sweeps: Vec<Sweep>,
    /// How many numbers it may put.
    pub(crate) numbers: usize,
    /// If it makes lists, its caller gives it the numbers instead: so many slots of one size.
    pub(crate) slots: usize,
    /// Whether a run that takes long in the interpreter may start again as machine code.
    pub(crate) may_restart: bool,
    /// The bytes of a cell of the table.
    pub(crate) width: usize,
    /// Whether it asks its neighbours for a cell that is not below its limit. If not, it ends early.
    pub(crate) waits: bool,
    /// There is one only if every cell is one byte, and below 64.
    pub(crate) sifter: Option<Arc<dyn Sifter>>,
    /// How deep its blocks and loops are nested.
    pub(crate) depth: usize,
    /// That of the steps outside its loops, and of all of them.
    pub(crate) weight: u64,
    pub(crate) size: u64,
}

impl Program {
    /// Drops the steps whose results nothing reads, and weighs the others.
    pub(crate) fn prune(&mut self) {
        let mut pruner = Pruner {
            is_read: vec![false; self.registers.len()],
            calls: &self.calls,
            sweeps: self.sifter.is_some().then_some(&mut self.sweeps),
            size: 0,
        };
        self.weight = pruner.prune(&mut self.steps);
        self.size = pruner.size;
    }

    /// The work that it took to write.
    pub(crate) fn writing(&self) -> u64 {
        2000 + 150 * self.registers.len() as u64
    }

    /// The most that a turn of a loop weighs, without the loops in it.
    pub(crate) fn heaviest_turn(&self) -> u64 {
        fn heaviest(steps: &[Step]) -> u64 {
            let of = |step: &Step| match step {
                Step::Block { body, .. } => heaviest(body),
                Step::Loop(turns) if turns.sweep.is_some() => 3,
                Step::Loop(turns) => {
                    Some(heaviest(&turns.body)).filter(|&inner| inner > 0).unwrap_or(turns.weight)
                }
                _ => 0,
            };
            steps.iter().map(of).max().unwrap_or(0)
        }
        heaviest(&self.steps)
    }
}

struct Pruner<'p> {
    is_read: Vec<bool>,
    calls: &'p [Call],
    sweeps: Option<&'p mut Vec<Sweep>>,
    size: u64,
}

impl Pruner<'_> {
    fn prune(&mut self, steps: &mut Vec<Step>) -> u64 {
        let mut weight = 0;
        steps.reverse();
        steps.retain_mut(|step| self.weigh(step).map(|own| weight += own).is_some());
        steps.reverse();
        self.size += steps.len() as u64;
        weight
    }

    /// The time of a step in machine code, in additions, unless it is not needed.
    fn weigh(&mut self, step: &mut Step) -> Option<u64> {
        let (reads, weight): (&[Register], u64) = match *step {
            Step::Op { to, .. }
            | Step::Select { to, .. }
            | Step::Item { to, .. }
            | Step::Member { to, .. }
            | Step::Get { to, .. }
                if !self.is_read[to] =>
            {
                return None;
            }
            Step::Op { op, a, b, .. } => (&[a, b], op.weight()),
            Step::Select { condition, a, b, .. } => (&[condition, a, b], 1),
            Step::Item { index, .. } | Step::Member { index, .. } | Step::Get { index, .. } => (&[index], 3),
            Step::Call { call, .. } => {
                let Call { function, arguments, key, .. } = &self.calls[call];
                key.iter().for_each(|&key| self.is_read[key] = true);
                (arguments, if key.is_some() { 4 } else { function.weight() })
            }
            Step::Copy { from, .. } => (&[from], 0),
            Step::Block { ref mut body, .. } => return Some(self.prune(body)),
            Step::Leave { when, is_covered, .. } => (&[when], (!is_covered).into()),
            Step::Loop(ref mut turns) => {
                turns.weight = 1 + self.prune(&mut turns.body);
                turns.multiples.retain(|&(multiple, _)| self.is_read[multiple]);
                for &(a, b) in turns.multiples.iter().chain(&turns.slacks) {
                    (self.is_read[a], self.is_read[b]) = (true, true);
                }
                if let Some((sweeps, sweep)) = self.sweeps.as_mut().zip(Sweep::of(turns)) {
                    turns.sweep = Some(sweeps.len());
                    sweeps.push(sweep);
                }
                // Most loops end on a branch that was not foreseen.
                (&[turns.from, turns.to], 30)
            }
            Step::Cell { fixed, moving, limit, .. } => (&[fixed, moving, limit], 2),
            Step::Store { offset: a, value: b } | Step::Put { index: a, number: b } => (&[a, b], 1),
            Step::Mark { value } => (&[value], 1),
            Step::Ask { count, .. } => (&[count], 20),
        };
        reads.iter().for_each(|&register| self.is_read[register] = true);
        Some(weight)
    }
}
