//! Loops that only mark the xor of cells that lie evenly spaced, as most splits do. They need no program.

use rustc_hash::FxHashMap;

use super::{Loop, Manner, Register, Step};
use crate::op::Op;

/// A sweep takes so many turns at once, and so no shorter loop.
pub(crate) const LANES: usize = 32;

/// Evenly spaced cells of one byte, whose values are below 64.
#[derive(Clone, Copy)]
pub struct Walk<'w> {
    pub cells: &'w [u8],
    pub first: usize,
    pub step: isize,
}

impl Walk<'_> {
    #[inline(always)]
    pub fn place(&self, turn: usize) -> usize {
        self.first.wrapping_add_signed(self.step * turn as isize)
    }
}

/// Vector loops that give the values which the xor of some walks takes in `count` turns, as the bits of a word.
/// They may keep in `memo` what helps with the same loop next time.
pub trait Sifter: Send + Sync {
    /// For at least 32 turns, and steps from -2 to 2.
    fn along(&self, walks: &[Walk], count: usize, memo: &mut u8) -> u64;

    /// For these walks, and for those that are each 1, 2, … bytes further on.
    fn across(&self, walks: &[Walk], count: usize, memo: &mut u8) -> [u64; LANES];
}

/// The cells that one part of an option visits: at `fixed` plus `moving`, which is times the turn if it `is_slope`.
#[derive(Clone, Copy)]
pub(crate) struct Stream {
    pub(crate) fixed: Register,
    pub(crate) moving: Register,
    pub(crate) is_slope: bool,
    pub(crate) limit: Register,
}

pub(crate) struct Sweep {
    pub(crate) from: Register,
    pub(crate) to: Register,
    /// Those of its loop. Where they are natural, every guard holds and every cell is below its limit.
    pub(crate) slacks: Vec<(Register, Register)>,
    pub(crate) streams: Vec<Stream>,
}

impl Sweep {
    pub(crate) fn of(turns: &Loop) -> Option<Sweep> {
        let (&Step::Mark { value }, body) = turns.body.split_last()? else { return None };
        let mut sums: FxHashMap<Register, Vec<Stream>> = FxHashMap::default();
        for step in body {
            match *step {
                Step::Cell { to, fixed, moving, limit, is_covered: true } => {
                    let slope = turns
                        .multiples
                        .iter()
                        .find(|multiple| multiple.0 == moving)
                        .map(|multiple| multiple.1);
                    sums.insert(
                        to,
                        vec![Stream {
                            fixed,
                            moving: slope.unwrap_or(moving),
                            is_slope: slope.is_some(),
                            limit,
                        }],
                    );
                }
                Step::Op { op: Op::Xor, to, a, b } if let Some((a, b)) = sums.get(&a).zip(sums.get(&b)) => {
                    sums.insert(to, [&a[..], b].concat());
                }
                Step::Op { .. } | Step::Leave { is_covered: true, .. } => {}
                _ => return None,
            }
        }
        let (from, to, slacks) = (turns.from, turns.to, turns.slacks.clone());
        sums.remove(&value).filter(|_| turns.manner == Manner::Marking).map(|streams| Sweep {
            from,
            to,
            slacks,
            streams,
        })
    }

    /// The registers that it reads, all of which are written before its loop.
    #[cfg(feature = "native")]
    pub(crate) fn inputs(&self) -> Vec<Register> {
        let lines = self.slacks.iter().flat_map(|&(first, slope)| [first, slope]);
        let places = self.streams.iter().flat_map(|stream| [stream.fixed, stream.moving, stream.limit]);
        let mut inputs: Vec<_> = [self.from, self.to].into_iter().chain(lines).chain(places).collect();
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }
}
