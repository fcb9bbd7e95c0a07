//! A map from numbered positions to values that keeps neighbours together.

use rustc_hash::FxHashMap;

/// One cache line. Play mostly goes to nearby positions, which a plain hash table would scatter.
const PAGE: usize = 16;
/// Pages come in chunks of so many. One long vector would be copied as it grew, and could not fill the heap's holes.
const CHUNK: usize = 1 << 10;
const ABSENT: u32 = u32::MAX;

/// The number of a page. Packed, it makes an entry of the directory a quarter smaller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct Number(u64);

#[derive(Default)]
pub(super) struct Pages {
    directory: FxHashMap<Number, u32>,
    chunks: Vec<Vec<[u32; PAGE]>>,
    len: usize,
}

impl Pages {
    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        let page = *self.directory.get(&Number(key / PAGE as u64))? as usize;
        Some(self.chunks[page / CHUNK][page % CHUNK][key as usize % PAGE]).filter(|&value| value != ABSENT)
    }

    /// Sets or removes a value, which must be below `u32::MAX`.
    #[inline]
    pub(super) fn set(&mut self, key: u64, value: Option<u32>) {
        let next = self.directory.len();
        let page = *self.directory.entry(Number(key / PAGE as u64)).or_insert_with(|| {
            if next.is_multiple_of(CHUNK) {
                self.chunks.push(Vec::with_capacity(next.min(CHUNK)));
            }
            self.chunks[next / CHUNK].push([ABSENT; PAGE]);
            u32::try_from(next).expect("no memory holds so many pages")
        }) as usize;
        let old = std::mem::replace(
            &mut self.chunks[page / CHUNK][page % CHUNK][key as usize % PAGE],
            value.unwrap_or(ABSENT),
        );
        self.len = self.len + usize::from(value.is_some()) - usize::from(old != ABSENT);
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Whether a look-up is likely to miss the cache.
    pub(super) fn is_large(&self) -> bool {
        self.directory.len() > 1 << 16
    }

    /// Whether one more page makes the directory grow.
    fn is_full(&self) -> bool {
        self.directory.len() == self.directory.capacity()
    }

    /// The most memory that it can hold after one more page. A full directory is copied into one of twice the size.
    pub(super) fn bytes(&self) -> usize {
        self.directory.capacity() * if self.is_full() { 60 } else { 20 }
            + self.directory.len() * size_of::<[u32; PAGE]>()
    }
}
