//! The vector loops of a sweep: which values below 64 the xor of some evenly spaced cells takes.

use grundy_compiler::{Sifter, Walk};
use grundy_core::simd::{Bytes, LANES, Shuffles, Simd, vectorised};

#[derive(Clone, Copy)]
pub(super) struct Planes {
    simd: Simd,
    shuffles: Shuffles,
}

impl Planes {
    pub(super) fn new(simd: Simd) -> Option<Planes> {
        Some(Planes { simd, shuffles: simd.shuffles()? })
    }

    /// The options of [`LANES`] turns from `turn` on.
    #[inline(always)]
    fn turns(&self, walk: &Walk, turn: usize) -> Bytes {
        let (shuffles, at) = (self.shuffles, walk.place(turn));
        let load =
            |start: usize| shuffles.load(walk.cells[start..][..LANES].try_into().expect("so many are taken"));
        // The two loads overlap by a byte, so that neither goes beyond the last cell.
        let evens = |start: usize| load(start).evens_then_odds(load(start + LANES - 1));
        match walk.step {
            1 => load(at),
            -1 => load(at - (LANES - 1)).reverse(),
            2 => evens(at),
            -2 => evens(at - 2 * (LANES - 1)).reverse(),
            _ => shuffles.repeat([walk.cells[at]; 4]),
        }
    }

    /// Bit `b` of a lane of plane `p` says whether the lane has held `8 * p + b` in one of `count` blocks. `None` if
    /// there are too few planes.
    #[inline(always)]
    fn planes<const PLANES: usize>(
        &self,
        count: usize,
        block: impl Fn(usize) -> Bytes,
    ) -> Option<[[u8; LANES]; PLANES]> {
        let every = |byte: u8| self.shuffles.repeat([byte; 4]);
        let halves = [0, 64].map(|shift| (0x8040_2010_0804_0201u128 << shift).to_le_bytes());
        let halves = [self.shuffles.table(halves[0]), self.shuffles.table(halves[1])];
        let (mut planes, mut any) = ([every(0); PLANES], every(0));
        for index in 0..count {
            let values = block(index);
            let (low, high) = (values.and(every(15)), values.and(every(!15)));
            for (place, plane) in planes.iter_mut().enumerate() {
                let bit = halves[place % 2].look_up(low);
                *plane = plane.or(if PLANES == 2 {
                    bit
                } else {
                    bit.and(high.equals(every(16 * (place as u8 / 2))))
                });
            }
            any = any.or(values);
        }
        let (fits, mut stored) =
            (any.min(every(8 * PLANES as u8 - 1)).equals(any).mask() == u32::MAX, [[0; LANES]; PLANES]);
        for (bytes, plane) in stored.iter_mut().zip(planes) {
            *bytes = plane.store();
        }
        fits.then_some(stored)
    }

    /// Gives `read` as few planes as serve, and no fewer than `needed` says, which it updates.
    #[inline(always)]
    fn sift<T>(
        &self,
        count: usize,
        needed: &mut u8,
        block: impl Fn(usize) -> Bytes + Copy,
        read: impl Fn(&[[u8; LANES]]) -> T,
    ) -> T {
        if *needed <= 2 {
            match self.planes::<2>(count, block) {
                Some(planes) => return read(&planes),
                None => *needed = 4,
            }
        }
        if *needed <= 4 {
            match self.planes::<4>(count, block) {
                Some(planes) => return read(&planes),
                None => *needed = 8,
            }
        }
        read(&self.planes::<8>(count, block).expect("a sweep's values are below 64"))
    }
}

impl Sifter for Planes {
    fn along(&self, walks: &[Walk], count: usize, needed: &mut u8) -> u64 {
        vectorised!(self.simd, {
            self.sift(
                count.div_ceil(LANES),
                needed,
                #[inline(always)]
                |block| {
                    // The last block overlaps the one before it, which does no harm.
                    let (turn, mut values) =
                        ((block * LANES).min(count - LANES), self.shuffles.repeat([0; 4]));
                    for walk in walks {
                        values = values.xor(self.turns(walk, turn));
                    }
                    values
                },
                #[inline(always)]
                |planes| {
                    planes
                        .iter()
                        .rev()
                        .fold(0, |bits, plane| bits << 8 | u64::from(plane.iter().fold(0, |a, b| a | b)))
                },
            )
        })
    }

    fn across(&self, walks: &[Walk], count: usize, needed: &mut u8) -> [u64; LANES] {
        vectorised!(self.simd, {
            self.sift(
                count,
                needed,
                #[inline(always)]
                |turn| {
                    let mut values = self.shuffles.repeat([0; 4]);
                    for walk in walks {
                        values =
                            values.xor(self.turns(&Walk { first: walk.place(turn), step: 1, ..*walk }, 0));
                    }
                    values
                },
                #[inline(always)]
                |planes| {
                    std::array::from_fn(|lane| {
                        planes.iter().rev().fold(0, |bits, plane| bits << 8 | u64::from(plane[lane]))
                    })
                },
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sifted_values_are_those_of_the_walks() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for planes in Simd::all().filter_map(Planes::new).flat_map(|planes| std::iter::repeat_n(planes, 300))
        {
            // Most cells are 0, so that a lost lane loses a value.
            let (bound, count, mut memo) = (1 << rng.u8(1..7), rng.usize(LANES..140), rng.u8(..9));
            let cells: Vec<u8> =
                (0..4000).map(|_| if rng.u8(..20) == 0 { rng.u8(..bound) } else { 0 }).collect();
            let walk = |_| Walk { cells: &cells, first: rng.usize(1500..2500), step: rng.isize(-2..=2) };
            let walks: Vec<Walk> = (0..1 + count % 3).map(walk).collect();
            let defined = |shift: usize| {
                let value =
                    |turn| walks.iter().fold(0, |value, walk| value ^ cells[walk.place(turn) + shift]);
                (0..count).fold(0u64, |bits, turn| bits | 1 << value(turn))
            };
            assert_eq!(planes.along(&walks, count, &mut memo), defined(0));
            assert_eq!(planes.across(&walks, count, &mut memo), std::array::from_fn(defined));
        }
    }
}
