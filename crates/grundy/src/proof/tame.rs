//! Games whose misère values are their normal ones with 0 and 1 swapped.
//!
//! That holds if no move splits, and every position of value 0 that has a move has one to value 1.
//! Subtraction games have that by Ferguson's pairing, and maximum Nim since its options hold every smaller value.

use super::{Proof, maximum};
use grundy_core::{Binary, Expr, Law, Meter, Node, Period, Rules};
use grundy_kernels::shape::Heap;

/// Whether a theorem shows it for these bound rules. Every position is then fickle or firm.
pub(crate) fn swaps_in_misere_play(rules: &Rules, meter: &Meter) -> bool {
    Heap::of(rules, meter).is_some_and(|heap| {
        heap.subtraction_sets().is_some() || maximum::prove(rules, &heap, meter).is_some()
    })
}

fn swap(value: Expr) -> Expr {
    value.clone().binary(Binary::Xor, value.binary(Binary::Lt, 2))
}

/// A recurrence that is to give swapped values must swap those of its calls back.
fn with_swapped_calls(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut with_swapped_calls);
    if let Node::Recur(_) = expr.node() { swap(expr) } else { expr }
}

impl Proof {
    /// The misère values of the bound `rules` that this is about, if a theorem shows them to be tame.
    pub(crate) fn in_misere_play(mut self, rules: &Rules, meter: &Meter) -> Option<Proof> {
        (!self.law.is_outcome() && rules.symbolic().is_empty() && swaps_in_misere_play(rules, meter))
            .then_some(())?;
        self.law = match self.law.period().filter(|period| period.saltus == 0) {
            Some(Period { values, preperiod, period, .. }) => {
                Period::least(|n| values[n] ^ u32::from(values[n] < 2), *preperiod, *period, 0).into()
            }
            None => Law::values(swap(with_swapped_calls(&self.law.formula()?.expr))),
        };
        self.argument.push(
            "Those are the values in normal play. The game is tame, so misère play swaps 0 and 1.".to_owned(),
        );
        Some(Proof {
            reason: format!("the game is tame, so 0 and 1 are swapped; for normal play, {}", self.reason),
            ..self
        })
    }
}
