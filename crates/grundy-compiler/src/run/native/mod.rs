//! Programs as machine code, by cranelift.
//!
//! The code reads and writes memory with no more checks than its program has. It is safe because a cell is read only
//! below a limit, and written only at an offset, that `cells` has held to the table; and because every other index
//! is checked where it is used. The interpreter checks everything, and the tests run both on the same programs.
#![allow(unsafe_code, reason = "it runs the machine code that it has made")]

mod emitter;
mod loops;
mod ops;
mod steps;

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{NATIVE, Run};
use crate::op::FAILED;
use crate::program::{DOUBT, Label, Program};

/// What machine code is given. Every field is a word.
#[repr(C)]
struct Context {
    run: usize,
    registers: usize,
    numbers: usize,
    /// How many of those there are.
    len: usize,
    views: usize,
    data: usize,
    table: usize,
    marks: usize,
    /// How many marks there are, before the one for what is not wanted.
    room: usize,
    stamp: usize,
    /// The weight that is not yet paid for, when the code returns.
    owed: u64,
    /// The address of `owed`, through which a copy passes unseen.
    mirror: usize,
}

/// What machine code calls, with its run and one number. Each gives [`FAILED`] if it has no answer.
type Helper = extern "C" fn(&mut Run<'_, '_>, i64) -> i64;

extern "C" fn call(run: &mut Run<'_, '_>, index: i64) -> i64 {
    run.call(index as usize)
}

extern "C" fn late(run: &mut Run<'_, '_>, offset: i64) -> i64 {
    run.world.neighbours.late(offset).unwrap_or(FAILED)
}

extern "C" fn defer(run: &mut Run<'_, '_>, value: i64) -> i64 {
    run.world.neighbours.defer(value).map_or(FAILED, |()| 0)
}

extern "C" fn ask(run: &mut Run<'_, '_>, count: i64) -> i64 {
    run.ask(count).unwrap_or(FAILED)
}

/// The turns that it has taken, counted from the loop's first: their start in the high half, and their end.
extern "C" fn sweep(run: &mut Run<'_, '_>, index: i64) -> i64 {
    let from = run.frame.registers[run.program.sweeps[index as usize].from];
    run.sweep(index as usize).map_or(0, |turns| (turns.start - from) << 32 | (turns.end - from))
}

extern "C" fn pay(run: &mut Run<'_, '_>, weight: i64) -> i64 {
    run.pay(weight as u64, NATIVE).map_or(FAILED, |()| 0)
}

pub(super) struct Code {
    entry: unsafe extern "C" fn(*mut Context) -> i64,
    /// The memory that holds the code. The lock is only there to let threads share the entry.
    module: Mutex<Option<JITModule>>,
}

impl Code {
    /// `None` if cranelift does not know the processor, or the system lets no program make code.
    pub(super) fn new(program: &Program) -> Option<Code> {
        use cranelift_codegen::settings::{self, Configurable, Flags};
        let mut flags = settings::builder();
        let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
        for (name, value) in [("opt_level", "speed"), ("enable_verifier", verifies), ("unwind_info", "false")]
        {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(Flags::new(flags)).ok()?;
        (isa.pointer_type() == I64).then_some(())?;
        let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        let mut context = module.make_context();
        context.func.signature.params.push(AbiParam::new(I64));
        context.func.signature.returns.push(AbiParam::new(I64));
        let id = module.declare_anonymous_function(&context.func.signature).ok()?;
        let mut scratch = FunctionBuilderContext::new();
        let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        emitter::emit(program, &mut builder);
        builder.finalize(module.target_config());
        let defined = module.define_function(id, &mut context);
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        // SAFETY: the function was declared with this signature, in the platform's calling convention.
        let entry = unsafe {
            std::mem::transmute::<*const u8, unsafe extern "C" fn(*mut Context) -> i64>(
                module.get_finalized_function(id),
            )
        };
        Some(Code { entry, module: Mutex::new(Some(module)) })
    }

    /// `run` must be of the program that this was made from, with a frame of that program.
    #[inline]
    pub(super) fn run(&self, run: &mut Run<'_, '_>) -> Label {
        let (frame, marks) = (&mut *run.frame, &mut run.world.marks);
        assert!(frame.registers.len() == run.program.registers.len());
        let mut context = Context {
            registers: frame.registers.as_mut_ptr().expose_provenance(),
            numbers: frame.numbers.as_mut_ptr().expose_provenance(),
            len: frame.numbers.len(),
            views: frame.views.as_ptr().expose_provenance(),
            data: run.program.data.as_ptr().expose_provenance(),
            table: run.world.table.address,
            marks: marks.bytes.as_mut_ptr().expose_provenance(),
            room: marks.bytes.len().saturating_sub(1),
            stamp: marks.stamp.into(),
            owed: 0,
            mirror: 0,
            run: std::ptr::from_mut(run).expose_provenance(),
        };
        context.mirror = (&raw mut context.owed).expose_provenance();
        // SAFETY: the context points to memory that `run` borrows, and the code stays within it: see the top of the file.
        let end = unsafe { (self.entry)(&raw mut context) };
        run.pay(context.owed, NATIVE).map_or(DOUBT, |()| end as Label)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: the code runs only while `self` is borrowed.
            unsafe { module.free_memory() }
        }
    }
}
