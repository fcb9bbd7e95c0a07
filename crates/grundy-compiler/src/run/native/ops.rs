//! The instructions for each operation. None may trap, on any words.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};
use cranelift_frontend::FunctionBuilder;

use crate::op::{FAILED, Op};

/// `constant` is the value of `b`, if that is known.
pub(super) fn emit(f: &mut FunctionBuilder, op: Op, a: Value, b: Value, constant: Option<i64>) -> Value {
    let mut compare = |condition| {
        let truth = f.ins().icmp(condition, a, b);
        f.ins().uextend(I64, truth)
    };
    match op {
        Op::Eq => compare(IntCC::Equal),
        Op::Ne => compare(IntCC::NotEqual),
        Op::Lt => compare(IntCC::SignedLessThan),
        Op::Below => compare(IntCC::UnsignedLessThan),
        Op::Add => f.ins().iadd(a, b),
        Op::Sub => f.ins().isub(a, b),
        Op::Mul => f.ins().imul(a, b),
        Op::Min => f.ins().smin(a, b),
        Op::Max => f.ins().smax(a, b),
        Op::And => f.ins().band(a, b),
        Op::Or => f.ins().bor(a, b),
        Op::Xor => f.ins().bxor(a, b),
        Op::Shl => f.ins().ishl(a, b),
        Op::Shr => f.ins().sshr(a, b),
        Op::Popcount => f.ins().popcnt(a),
        Op::Ctz => f.ins().ctz(a),
        Op::Clz => f.ins().clz(a),
        Op::CheckedMul => {
            let ((product, overflows), failed) = (f.ins().smul_overflow(a, b), f.ins().iconst(I64, FAILED));
            f.ins().select(overflows, failed, product)
        }
        Op::Quotient if constant.is_some_and(|divisor| divisor > 0) => f.ins().udiv(a, b),
        Op::Quotient => {
            let (a, b) = (f.ins().fcvt_from_sint(F64, a), f.ins().fcvt_from_sint(F64, b));
            let quotient = f.ins().fdiv(a, b);
            truncate(f, quotient)
        }
        Op::Isqrt => {
            let a = f.ins().fcvt_from_sint(F64, a);
            let root = f.ins().sqrt(a);
            truncate(f, root)
        }
        Op::Div => divide(f, a, b, constant),
    }
}

/// Of a natural number below 2^52, which is what the low bits of its sum with 2^52 are. A conversion would branch.
fn truncate(f: &mut FunctionBuilder, number: Value) -> Value {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let (whole, shift) = (f.ins().trunc(number), f.ins().f64const(SHIFT));
    let shifted = f.ins().fadd(whole, shift);
    let bits = f.ins().bitcast(I64, MemFlagsData::new(), shifted);
    f.ins().bxor_imm_u(bits, SHIFT.to_bits() as i64)
}

/// Rounds down. What it gives for a divisor of 0, or for an overflow, is never used.
fn divide(f: &mut FunctionBuilder, a: Value, b: Value, constant: Option<i64>) -> Value {
    if constant.is_some_and(|divisor| divisor > 0) {
        // The complement of a negative number is natural, and the floor of its quotient is the complement again.
        let sign = f.ins().sshr_imm_u(a, 63);
        let natural = f.ins().bxor(a, sign);
        let quotient = f.ins().udiv(natural, b);
        return f.ins().bxor(quotient, sign);
    }
    let (one, least) = (f.ins().iconst(I64, 1), f.ins().iconst(I64, FAILED + 1));
    let (a, b) = (f.ins().smax(a, least), f.ins().select(b, b, one));
    let quotient = f.ins().sdiv(a, b);
    let product = f.ins().imul(quotient, b);
    let signs = f.ins().bxor(a, b);
    let (is_inexact, step) = (f.ins().icmp(IntCC::NotEqual, product, a), f.ins().sshr_imm_u(signs, 63));
    let lower = f.ins().iadd(quotient, step);
    f.ins().select(is_inexact, lower, quotient)
}
