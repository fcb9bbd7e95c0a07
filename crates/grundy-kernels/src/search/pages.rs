//! A map from numbered positions to values that keeps neighbours together.

use rustc_hash::FxHashMap;

/// One cache line. Play mostly goes to nearby positions, which a plain hash table would scatter.
const PAGE: usize = 16;
const ABSENT: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Pages {
    directory: FxHashMap<u64, usize>,
    pages: Vec<[u32; PAGE]>,
    len: usize,
}

impl Pages {
    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<u32> {
        let page = *self.directory.get(&(key / PAGE as u64))?;
        Some(self.pages[page][key as usize % PAGE]).filter(|&value| value != ABSENT)
    }

    /// Sets or removes a value, which must be below `u32::MAX`.
    #[inline]
    pub(super) fn set(&mut self, key: u64, value: Option<u32>) {
        let page = *self.directory.entry(key / PAGE as u64).or_insert_with(|| {
            self.pages.push([ABSENT; PAGE]);
            self.pages.len() - 1
        });
        let old = std::mem::replace(&mut self.pages[page][key as usize % PAGE], value.unwrap_or(ABSENT));
        self.len = self.len + usize::from(value.is_some()) - usize::from(old != ABSENT);
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Whether a look-up is likely to miss the cache.
    pub(super) fn is_large(&self) -> bool {
        self.pages.len() > 1 << 16
    }

    /// Whether one more page makes the directory grow.
    fn is_full(&self) -> bool {
        self.directory.len() == self.directory.capacity()
    }

    /// The most memory that it can hold after one more page. A full directory is copied into one of twice the size.
    pub(super) fn bytes(&self) -> usize {
        self.directory.capacity() * if self.is_full() { 60 } else { 20 } + size_of_val(&self.pages[..])
    }
}
