//! What a summary needs to know of each piece of a table. A piece is read while it is in the cache, by any thread.

use grundy_core::{Meter, Result, threads};
use grundy_kernels::table::Cell;

/// The cells in a piece.
pub(super) const PIECE: usize = 1 << 17;
/// The pieces between two looks at the clock.
const ROUND: usize = 64;
/// Up to this many values, a pass in vectors for each is quicker than one pass cell by cell.
const FEW_VALUES: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Digest<C> {
    pub(super) max: C,
    pub(super) sums: Sums,
    /// How often each value occurs. Empty if some value passes a byte.
    pub(super) counts: Vec<u32>,
}

/// The halves of a checksum: the sum of some values, and the sum of their running sums.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums(pub(super) u16, pub(super) u16);

impl Sums {
    /// The sums of these values followed by `count` more.
    #[inline]
    pub(super) fn then(self, more: Sums, count: usize) -> Sums {
        Sums(
            self.0.wrapping_add(more.0),
            self.1.wrapping_add(self.0.wrapping_mul(count as u16)).wrapping_add(more.1),
        )
    }

    pub(super) fn checksum(self) -> u32 {
        u32::from(self.1) << 16 | u32::from(self.0)
    }
}

pub(super) fn digests<C: Cell>(cells: &[C], meter: &Meter) -> Result<Vec<Digest<C>>> {
    let mut digests = vec![Digest::default(); cells.len().div_ceil(PIECE)];
    for (digests, cells) in digests.chunks_mut(ROUND).zip(cells.chunks(ROUND * PIECE)) {
        let work = cells.len() as u64 / 2;
        meter.tick(work)?;
        let pieces = digests.iter_mut().zip(cells.chunks(PIECE));
        threads::share(&mut vec![(); threads::worth(work, meter)], pieces, |(), (digest, piece)| {
            let max = piece.iter().fold(C::default(), |max, &value| max.max(value));
            *digest = Digest { max, sums: sums(piece), counts: counts(piece, max.index()) };
        });
    }
    Ok(digests)
}

/// Each lane of a vector keeps the sums of its own cells, and they are weighted at the end.
fn sums<C: Cell>(cells: &[C]) -> Sums {
    const LANES: usize = 32;
    let ((vectors, rest), mut lanes) = (cells.as_chunks::<LANES>(), [[0u16; LANES]; 2]);
    for vector in vectors {
        for lane in 0..LANES {
            lanes[0][lane] = lanes[0][lane].wrapping_add(vector[lane].into() as u16);
            lanes[1][lane] = lanes[1][lane].wrapping_add(lanes[0][lane]);
        }
    }
    let whole = (0..LANES).fold(Sums::default(), |Sums(a, b), lane| {
        let own =
            lanes[1][lane].wrapping_mul(LANES as u16).wrapping_sub(lanes[0][lane].wrapping_mul(lane as u16));
        Sums(a.wrapping_add(lanes[0][lane]), b.wrapping_add(own))
    });
    rest.iter().map(|&value| value.into() as u16).fold(whole, |sums, value| sums.then(Sums(value, value), 1))
}

fn counts<C: Cell>(cells: &[C], max: usize) -> Vec<u32> {
    if max > u8::MAX.into() {
        return Vec::new();
    }
    if max < FEW_VALUES {
        let mut counts = Vec::from_iter((0..max as u32).map(|value| count(cells, C::narrow(value))));
        counts.push(cells.len() as u32 - counts.iter().sum::<u32>());
        return counts;
    }
    // Neighbours often have equal values, and separate counters do not wait for each other.
    let (mut lanes, (blocks, rest)) = ([[0u32; 256]; 8], cells.as_chunks::<8>());
    for &block in blocks {
        lanes.iter_mut().zip(block).for_each(|(lane, value)| lane[value.index() % 256] += 1);
    }
    rest.iter().for_each(|value| lanes[0][value.index()] += 1);
    (0..=max).map(|value| lanes.iter().map(|lane| lane[value]).sum()).collect()
}

/// How often `value` occurs. Each lane counts in a byte, for as long as that cannot overflow.
fn count<C: Cell>(cells: &[C], value: C) -> u32 {
    const LANES: usize = 64;
    let (vectors, rest) = cells.as_chunks::<LANES>();
    let some = |vectors: &[[C; LANES]]| {
        let mut counts = [0u8; LANES];
        for vector in vectors {
            (0..LANES).for_each(|lane| counts[lane] += u8::from(vector[lane] == value));
        }
        counts.into_iter().map(u32::from).sum::<u32>()
    };
    vectors.chunks(u8::MAX.into()).map(some).sum::<u32>()
        + rest.iter().filter(|&&cell| cell == value).count() as u32
}
