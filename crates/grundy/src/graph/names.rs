//! The names of the vertices, and the way back from a name to its number.
//!
//! Reading a large graph is mostly looking up names, so a look-up touches one place in memory where it can:
//! numerals index an array, and short names are their own keys in the hash table.

use std::hash::BuildHasher;
use std::hint::black_box;

use rustc_hash::FxBuildHasher;

use grundy_core::{Error, Lease, Meter, Result};

/// How many names are looked up together.
pub(super) const BATCH: usize = 256;
const NONE: u32 = u32::MAX;
/// Set in the key of a name that is too long to be its own key.
const HASHED: u64 = 1 << 63;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    vertex: u32,
}

const EMPTY: Slot = Slot { key: 0, vertex: NONE };

pub(super) struct Names {
    text: String,
    /// Name i is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    /// The vertex of each small numeral. One that was too large when it first came may be in `slots` only.
    numerals: Vec<u32>,
    /// Linear probing, at most three quarters full; the length is a power of two.
    slots: Vec<Slot>,
    used: usize,
}

/// The value of a numeral of up to nine digits with no leading zero.
#[inline]
pub(super) fn numeral(name: &str) -> Option<u32> {
    match name.as_bytes() {
        [] | [b'0', _, ..] => None,
        digits if digits.len() > 9 => None,
        digits => digits.iter().try_fold(0, |n, d| d.is_ascii_digit().then(|| n * 10 + u32::from(d - b'0'))),
    }
}

#[inline]
fn key(name: &str) -> u64 {
    if name.len() < 8 {
        name.bytes().fold(1, |key, byte| key << 8 | u64::from(byte))
    } else {
        FxBuildHasher.hash_one(name.as_bytes()) | HASHED
    }
}

#[inline]
fn home(key: u64, slots: usize) -> usize {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let mixed = key.wrapping_mul(ODD);
    ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> (64 - slots.trailing_zeros())) as usize
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub(super) fn get(&self, vertex: usize) -> &str {
        &self.text[self.bounds[vertex] as usize..self.bounds[vertex + 1] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|vertex| self.get(vertex))
    }

    pub(super) fn bytes(&self) -> u64 {
        (self.text.len() + 4 * (self.bounds.len() + self.numerals.len()) + size_of_val(&self.slots[..]))
            as u64
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        self.indexed(numeral(name)).or_else(|| self.probe(name, key(name)).ok())
    }

    #[inline]
    fn indexed(&self, numeral: Option<u32>) -> Option<u32> {
        self.numerals.get(numeral? as usize).copied().filter(|&vertex| vertex != NONE)
    }

    /// Brings what looking up `names` will read into the cache. The loads of one pass do not wait for each
    /// other, so their misses overlap; those of look-ups one after another do not.
    pub(super) fn prefetch<'n>(&self, names: impl Iterator<Item = &'n str>) {
        let (mut numerals, mut homes) = ([0; BATCH], [0; BATCH]);
        let (mut indexed, mut hashed, mut long) = (0, 0, false);
        for name in names.take(BATCH) {
            if let Some(numeral) = numeral(name).filter(|&numeral| (numeral as usize) < self.numerals.len()) {
                numerals[indexed] = numeral;
                indexed += 1;
            } else {
                homes[hashed] = home(key(name), self.slots.len());
                hashed += 1;
                long |= name.len() >= 8;
            }
        }
        black_box(numerals[..indexed].iter().fold(0, |all, &numeral| all ^ self.numerals[numeral as usize]));
        let homes = &mut homes[..hashed];
        homes.iter_mut().for_each(|at| *at = self.slots[*at].vertex as usize);
        if long {
            homes.iter_mut().for_each(|at| *at = self.bounds.get(*at).map_or(0, |&start| start as usize));
            let bytes = self.text.as_bytes();
            homes.iter_mut().for_each(|at| *at = bytes.get(*at).map_or(0, |&byte| byte.into()));
        }
        black_box(homes);
    }

    /// The vertex, or else the free slot where it belongs.
    #[inline]
    fn probe(&self, name: &str, key: u64) -> Result<u32, usize> {
        let mut at = home(key, self.slots.len());
        loop {
            let Slot { key: found, vertex } = self.slots[at];
            if found == key && (key & HASHED == 0 || self.get(vertex as usize) == name) {
                return Ok(vertex);
            }
            if vertex == NONE {
                return Err(at);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }
}

/// [`Names`] that are still growing, within a budget.
pub(super) struct Interner<'m> {
    pub(super) names: Names,
    lease: Lease,
    leased: u64,
    meter: &'m Meter,
}

impl<'m> Interner<'m> {
    pub(super) fn new(meter: &'m Meter) -> Result<Self> {
        let (text, numerals) = (String::new(), Vec::new());
        let names = Names { text, bounds: vec![0], numerals, slots: vec![EMPTY; 16], used: 0 };
        Ok(Interner { names, lease: meter.lease(0)?, leased: 0, meter })
    }

    /// The number of `name`, which is the next free one if the name is new.
    #[inline(always)]
    pub(super) fn intern(&mut self, name: &str) -> Result<u32> {
        let numeral = numeral(name);
        if let Some(vertex) = self.names.indexed(numeral) {
            return Ok(vertex);
        }
        let key = key(name);
        match (self.names.probe(name, key), numeral) {
            (Ok(vertex), None) => Ok(vertex),
            (Ok(vertex), Some(numeral)) => self.index(numeral, vertex).map(|_| vertex),
            (Err(free), _) => self.add(name, numeral, key, free),
        }
    }

    fn add(&mut self, name: &str, numeral: Option<u32>, key: u64, free: usize) -> Result<u32> {
        let vertex = self.names.len() as u32;
        let end = u32::try_from(self.names.text.len() + name.len())
            .map_err(|_| Error::input("the names of the vertices pass the limit of 4 GiB"))?;
        self.claim(name.len() + 4)?;
        self.names.text.push_str(name);
        self.names.bounds.push(end);
        if !numeral.map_or(Ok(false), |numeral| self.index(numeral, vertex))? {
            self.names.slots[free] = Slot { key, vertex };
            self.names.used += 1;
            if self.names.used * 4 > self.names.slots.len() * 3 {
                self.rehash()?;
            }
        }
        Ok(vertex)
    }

    /// Enters a numeral in the array, unless that would leave the array too sparse.
    fn index(&mut self, numeral: u32, vertex: u32) -> Result<bool> {
        let (numeral, len) = (numeral as usize, self.names.numerals.len());
        if numeral >= len {
            if numeral > 1024 + 16 * self.names.len() {
                return Ok(false);
            }
            self.claim(4 * (numeral + 1 - len))?;
            self.names.numerals.resize(numeral + 1, NONE);
        }
        self.names.numerals[numeral] = vertex;
        Ok(true)
    }

    #[cold]
    fn rehash(&mut self) -> Result<()> {
        let len = 2 * self.names.slots.len();
        self.claim(len * size_of::<Slot>())?;
        for slot in std::mem::replace(&mut self.names.slots, vec![EMPTY; len]) {
            if slot.vertex != NONE {
                let mut at = home(slot.key, len);
                while self.names.slots[at].vertex != NONE {
                    at = (at + 1) & (len - 1);
                }
                self.names.slots[at] = slot;
                self.meter.tick(10)?;
            }
        }
        Ok(())
    }

    fn claim(&mut self, more: usize) -> Result<()> {
        let needed = self.names.bytes() + more as u64;
        if needed > self.leased {
            self.lease.resize(needed + needed / 16)?;
            self.leased = needed + needed / 16;
        }
        Ok(())
    }
}
