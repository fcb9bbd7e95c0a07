//! Maps from numbered positions to values that keep neighbours together.

use rustc_hash::FxHashMap;

/// One cache line. Play mostly goes to nearby positions, which a plain hash table would scatter.
const PAGE: usize = 16;
/// Pages come in chunks of so many. One long vector would be copied as it grew, and could not fill the heap's holes.
const CHUNK: usize = 1 << 10;
const ABSENT: u32 = u32::MAX;

/// The number of a page, or a key. Packed, it makes an entry of the directory a quarter smaller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(4))]
struct Number(u64);

#[derive(Default)]
pub(super) struct Pages {
    directory: FxHashMap<Number, u32>,
    chunks: Vec<Vec<[u32; PAGE]>>,
    len: usize,
    /// Keys below this have few neighbours, and would waste most of a page each.
    scattered: u64,
    singles: FxHashMap<Number, u32>,
}

impl Pages {
    pub(super) fn new(scattered: u64) -> Pages {
        Pages { scattered, ..Pages::default() }
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        if key < self.scattered {
            return self.singles.get(&Number(key)).copied();
        }
        let page = *self.directory.get(&Number(key / PAGE as u64))? as usize;
        Some(self.chunks[page / CHUNK][page % CHUNK][key as usize % PAGE]).filter(|&value| value != ABSENT)
    }

    /// Sets or removes a value, which must be below `u32::MAX`.
    #[inline]
    pub(super) fn set(&mut self, key: u64, value: Option<u32>) {
        if key < self.scattered {
            match value {
                Some(value) => self.singles.insert(Number(key), value),
                None => self.singles.remove(&Number(key)),
            };
            return;
        }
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
        self.len + self.singles.len()
    }

    /// Whether a look-up is likely to miss the cache.
    pub(super) fn is_large(&self) -> bool {
        self.directory.len() + self.singles.len() / 4 > 1 << 16
    }

    /// The most memory that it can hold after one more key.
    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.directory) + bytes_of(&self.singles) + self.directory.len() * size_of::<[u32; PAGE]>()
    }
}

/// A full map is copied into one of twice the size.
fn bytes_of(map: &FxHashMap<Number, u32>) -> usize {
    map.capacity() * if map.len() == map.capacity() { 60 } else { 20 }
}

/// For values below 3, a page fits in its entry of the directory, so a key with no neighbours wastes nothing.
#[derive(Default)]
pub(super) struct SmallPages(FxHashMap<Number, u32>);

impl SmallPages {
    #[inline]
    fn place(key: u64) -> (Number, u64) {
        (Number(key / PAGE as u64), key % PAGE as u64 * 2)
    }

    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        let (page, shift) = Self::place(key);
        (self.0.get(&page)? >> shift & 3).checked_sub(1)
    }

    #[inline]
    pub(super) fn set(&mut self, key: u64, value: Option<u32>) {
        let (page, shift) = Self::place(key);
        let page = self.0.entry(page).or_default();
        *page = *page & !(3 << shift) | value.map_or(0, |value| value + 1) << shift;
    }

    /// The most memory that it can hold after one more key.
    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.0)
    }
}
