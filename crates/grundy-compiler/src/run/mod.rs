//! Runs programs: by an interpreter at first, and as machine code once they have run for as long as that takes to make.

mod interpret;
#[cfg(feature = "native")]
mod native;
mod sweep;
mod table;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use smallvec::SmallVec;

use crate::function::Buffer;
use crate::op::FAILED;
use crate::program::{Call, Label, MAX_KEY, Program};
use grundy_core::Meter;
pub use table::{Cell, Table};

/// The work of so many additions: interpreted, and in machine code.
const INTERPRETED: (u64, u64) = (3, 2);
const NATIVE: (u64, u64) = (1, 8);

/// The work of compiling: for any program, for each of its steps, and for each pair of them.
const COMPILING: [u64; 3] = [200_000, 10_000, 30];

/// The memory of compiling, for each step.
#[cfg(feature = "native")]
const COMPILING_BYTES: u64 = 12 << 10;

/// A recursion may take so much of the stack. A run takes up to so much for each open block, and for each step.
const MAX_STACK: usize = 400 << 10;
const RUN_STACK: (usize, usize) = (270, 8);

/// How a program is run. Only tests ask for other than the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tier {
    #[default]
    CompiledWhenHot,
    Interpreted,
    Compiled,
}

/// What a program asks of its caller. Where the caller has no answer, the program is in doubt.
pub(crate) trait Neighbours {
    /// The cell at a byte that is not below its limit.
    fn late(&mut self, _offset: i64) -> Option<i64> {
        None
    }

    /// Takes the value of an option that is beyond the marks.
    fn defer(&mut self, _value: i64) -> Option<()> {
        None
    }

    fn ask(&mut self, _numbers: &[i64]) -> Option<i64> {
        None
    }
}

impl Neighbours for () {}

/// The values of a position's options: those whose bytes hold the stamp. The last byte takes what is not wanted.
#[derive(Default)]
pub(crate) struct Marks<'m> {
    pub(crate) bytes: &'m mut [u8],
    pub(crate) stamp: u8,
}

/// What a program works on, besides its frame.
pub(crate) struct World<'w> {
    pub(crate) table: Table<'w>,
    pub(crate) marks: Marks<'w>,
    pub(crate) neighbours: &'w mut dyn Neighbours,
    pub(crate) meter: &'w Meter,
}

impl<'w> World<'w> {
    /// For a program with no table.
    pub(crate) fn new(neighbours: &'w mut dyn Neighbours, meter: &'w Meter) -> Self {
        World { table: Table::new::<u8>(&mut []), marks: Marks::default(), neighbours, meter }
    }
}

/// The memory of one program on one thread.
pub(crate) struct Frame {
    /// The caller writes the inputs here, and reads the result after them.
    pub(crate) registers: Vec<i64>,
    pub(crate) numbers: Vec<i64>,
    /// For each call, its list, or its kept results. Those are xored with [`FAILED`], so that 0 is unknown.
    buffers: Vec<Buffer>,
    /// The address and the length of each buffer, for machine code.
    views: Vec<[usize; 2]>,
    columns: Vec<sweep::Columns>,
    /// It wraps round to say when to look at the clock.
    calls: u8,
    /// The values that sweeps have marked, as bits. The caller clears it.
    pub(crate) swept: u64,
}

pub(crate) struct Routine {
    pub(crate) program: Program,
    #[cfg_attr(not(feature = "native"), expect(dead_code, reason = "there is only one tier"))]
    tier: Tier,
    /// The work that the interpreter has done.
    heat: AtomicU64,
    /// `None` inside if this machine cannot run what is compiled, or the budget has no room to compile.
    #[cfg(feature = "native")]
    code: std::sync::OnceLock<Option<native::Code>>,
}

impl Routine {
    pub(crate) fn new(program: Program, tier: Tier) -> Self {
        Routine {
            program,
            tier,
            heat: AtomicU64::new(0),
            #[cfg(feature = "native")]
            code: std::sync::OnceLock::new(),
        }
    }

    pub(crate) fn frame(&self) -> Frame {
        let Program { registers, numbers, calls, sweeps, .. } = &self.program;
        Frame {
            registers: registers.iter().map(|constant| constant.unwrap_or(0)).collect(),
            numbers: vec![0; *numbers],
            buffers: calls.iter().map(|_| Buffer::default()).collect(),
            views: vec![[0; 2]; calls.len()],
            columns: sweeps.iter().map(|_| Default::default()).collect(),
            calls: 0,
            swept: 0,
        }
    }

    /// How many runs may be open at once on one thread. A run itself counts as three blocks.
    pub(crate) fn max_depth(&self) -> usize {
        (MAX_STACK / (RUN_STACK.0 * (self.program.depth + 3) + RUN_STACK.1 * self.program.size as usize))
            .max(1)
    }

    fn compiling(&self) -> u64 {
        COMPILING.iter().rev().fold(0, |work, each| work * self.program.size + each)
    }

    /// The work of runs that come to so many additions in all.
    pub(crate) fn cost(&self, weight: f64) -> f64 {
        let [slow, fast] = [INTERPRETED, NATIVE].map(|(work, per)| weight * work as f64 / per as f64);
        if cfg!(feature = "native") { slow.min(2.0 * self.compiling() as f64 + fast) } else { slow }
    }

    /// Gives the label at which the program ends. One that has run out of budget is in doubt.
    #[inline]
    pub(crate) fn run(&self, frame: &mut Frame, world: World<'_>) -> Label {
        let mut run = Run { program: &self.program, frame, world, paid: 0, patience: u64::MAX };
        #[cfg(feature = "native")]
        if let Some(code) = self.code(run.world.meter) {
            return code.run(&mut run);
        }
        #[cfg(feature = "native")]
        if self.program.may_restart && self.tier == Tier::CompiledWhenHot && self.code.get().is_none() {
            run.patience = self.compiling();
        }
        let end = run.interpret();
        // A count that another thread overwrites only puts the compiling off.
        self.heat.store(self.heat.load(Relaxed) + run.paid, Relaxed);
        if run.paid > run.patience { self.run(run.frame, run.world) } else { end }
    }

    #[cfg(feature = "native")]
    #[inline]
    fn code(&self, meter: &Meter) -> Option<&native::Code> {
        if let Some(code) = self.code.get() {
            return code.as_ref();
        }
        let is_due = match self.tier {
            Tier::CompiledWhenHot => self.heat.load(Relaxed) > self.compiling(),
            tier => tier == Tier::Compiled,
        };
        is_due.then_some(())?;
        let compile = || {
            let _room = meter.lease(COMPILING_BYTES * self.program.size).ok()?;
            // A meter that runs out here says so again at the program's first charge.
            let _ = meter.tick(self.compiling());
            native::Code::new(&self.program)
        };
        self.code.get_or_init(compile).as_ref()
    }
}

/// A program while it runs. Its methods are what the interpreter and machine code have in common.
struct Run<'r, 'w> {
    program: &'r Program,
    frame: &'r mut Frame,
    world: World<'w>,
    /// The work of its own steps.
    paid: u64,
    /// It stops once that is more than this.
    patience: u64,
}

impl Run<'_, '_> {
    #[inline]
    fn pay(&mut self, weight: u64, (work, per): (u64, u64)) -> Option<()> {
        let work = weight * work / per + 1;
        self.paid += work;
        self.world.meter.tick(work).ok().filter(|()| self.paid <= self.patience)
    }

    /// The result of a call on the registers as they are, or [`FAILED`].
    fn call(&mut self, index: usize) -> i64 {
        let Call { function, arguments, bounds, key } = &self.program.calls[index];
        let Frame { registers, numbers, buffers, views, calls, .. } = &mut *self.frame;
        let (buffer, meter) = (&mut buffers[index], self.world.meter);
        let key =
            key.map(|key| registers[key]).filter(|key| (0..MAX_KEY).contains(key)).map(|key| key as usize);
        if let Some(&kept) = key.and_then(|key| buffer.words.get(key)).filter(|&&kept| kept != 0) {
            return kept ^ FAILED;
        }
        // A call can take far longer than was paid for it.
        *calls = calls.wrapping_add(1);
        if *calls == 0 && meter.check().is_err() {
            return FAILED;
        }
        let arguments: SmallVec<[i64; 4]> = arguments.iter().map(|&register| registers[register]).collect();
        let result = function.apply(&arguments, &self.program.data, numbers, buffer, meter);
        let result = result.filter(|result| (bounds.0..=bounds.1).contains(result)).unwrap_or(FAILED);
        if let Some(key) = key {
            if key >= buffer.words.len() && !buffer.is_full {
                buffer.is_full =
                    buffer.reserve(key + 1, meter).map(|()| buffer.words.resize(key + 1, 0)).is_none();
            }
            buffer.words.get_mut(key).into_iter().for_each(|kept| *kept = result ^ FAILED);
        }
        views[index] = [buffer.words.as_ptr().expose_provenance(), buffer.words.len()];
        result
    }

    fn ask(&mut self, count: i64) -> Option<i64> {
        self.world.neighbours.ask(self.frame.numbers.get(..usize::try_from(count).ok()?)?)
    }
}
