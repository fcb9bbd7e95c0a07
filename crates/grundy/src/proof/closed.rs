//! Subtraction games whose values have a closed form for every choice of their parameters.

use super::Proof;
use grundy_core::analysis::normal;
use grundy_core::eval::fold;
use grundy_core::law::Form;
use grundy_core::{Binary, Expr, Law, Meter, Period, Rules, Scope, Set};
use grundy_kernels::shape::{Amounts, Heap};

/// A longer period is stated only by its formula.
const MAX_PERIOD: usize = 1 << 14;

/// Take l..r: the value is n % (l + r) / l.
pub(super) fn range(rules: &Rules, heap: &Heap, meter: &Meter) -> Option<Proof> {
    let (window, n) = (heap.window().filter(|window| window.is_fixed())?, Expr::position(0));
    let (low, names) = (&window.low, rules.printer());
    let in_blocks = |x: Expr| if low.is(1) { x } else { x / low };
    let Some(high) = &window.high else {
        let reason = format!("any amount from {} can be taken", names.show(low));
        let theorem = "If any amount from l can be taken, the options of n are the heaps up to n - l, so by induction g(n) = n / l.";
        let argument =
            vec![theorem.to_owned(), format!("By the rules, {reason}, and there is no other move.")];
        return (!low.is(1)).then(|| Proof::new(Law::values(in_blocks(n)), reason, argument));
    };
    heap.facts.demand(&(high - low), 0).then_some(())?;
    let (period, amounts) = (normal(&(low + high)), names.set(&Set::range(low, high)));
    let argument = vec![
        "If the amounts are l..r, with 1 <= l <= r, then g(n) = n % (l + r) / l.".to_owned(),
        format!("The rules' moves are exactly `take {amounts}`."),
    ];
    let law = periodic(in_blocks(n % &period), &period, heap, meter);
    Some(Proof::new(law, format!("the amounts are the range {amounts}"), argument))
}

/// Take a power of b.
pub(super) fn powers(rules: &Rules, heap: &Heap, meter: &Meter) -> Option<Proof> {
    let ([], [Amounts { set: Set::Powers(base), filter: None }]) = (&heap.windows[..], &heap.sets[..]) else {
        return None;
    };
    let (n, is_odd, next) = (Expr::position(0), (base % 2).binary(Binary::Eq, 1), normal(&(base + 1)));
    let if_even =
        if base.is(2) { &n % 3 } else { (&n % &next).binary(Binary::Eq, base).select(2, &n % &next % 2) };
    let shown = rules.printer().show(base);
    let argument = vec![
        "If b is odd, so is every power, and g(n) = n % 2. If b is even, every power is 1 or -1 modulo b + 1, \
         and with r = n % (b + 1), g(n) is 2 if r = b, and r % 2 otherwise."
            .to_owned(),
        format!("The rules' moves are exactly `take powers({shown})`."),
    ];
    let law =
        periodic(fold(&is_odd.clone().select(&n % 2, if_even)), &fold(&is_odd.select(2, next)), heap, meter);
    Some(Proof::new(law, format!("the amounts are the powers of {shown}"), argument))
}

/// The law of a formula that repeats every `period` from 0.
fn periodic(formula: Expr, period: &Expr, heap: &Heap, meter: &Meter) -> Law {
    let meter = &meter.aside(u64::MAX);
    let listed = || {
        let period = period.as_const()?.to_usize().filter(|&period| period <= MAX_PERIOD)?;
        let value = |n: usize| {
            u32::try_from(Scope::new(&[n.into()], &[], meter).value(&formula).ok()?.to_u64()?).ok()
        };
        let values = (0..period).map(value).collect::<Option<Vec<u32>>>()?;
        Period::least(|n| values[n], 0, period, 0).restated(&formula.clone().into(), &heap.facts, meter)
    };
    listed().unwrap_or_else(|| Law::values(formula))
}
