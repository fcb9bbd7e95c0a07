//! A number for each position of a game given by rules. No two positions share one.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use grundy_core::lang::MAX_ARITY;
use grundy_core::{Collection, Datum, Entries, Int, Position};

/// The top bit marks the number of a position that cannot be packed into the rest.
const LISTED: u64 = 1 << 63;
/// The memory of a listed position besides its bytes, in a table that doubles as it grows.
const LISTED_BYTES: u64 = 96;

/// A listed position is a string of numbers of seven bits a byte. Each has one of these in its lowest two bits.
const NATURAL: u128 = 0;
const NEGATIVE: u128 = 1;
/// Then so many decimal digits.
const LONG: u128 = 2;
/// Then so many items. If they are all small natural numbers, each is just one of these many bytes.
const SEVERAL: u128 = 3;
const WIDTHS: [usize; 3] = [0, 1, 4];
const KINDS: [Collection; 3] = [Collection::List, Collection::Set, Collection::Text];

pub(super) struct Keys {
    arity: usize,
    /// The bits of each number in a packed key.
    bits: usize,
    listed: IndexSet<SmallVec<[u8; 24]>, FxBuildHasher>,
    pub(super) bytes: u64,
}

type Bytes = SmallVec<[u8; 256]>;

impl Keys {
    pub(super) fn new(arity: usize) -> Keys {
        Keys { arity, bits: 63 / arity, listed: IndexSet::default(), bytes: 0 }
    }

    #[inline]
    pub(super) fn key(&mut self, position: &(impl Entries + ?Sized)) -> u64 {
        self.pack(position).unwrap_or_else(|| {
            let mut bytes = Bytes::new();
            spell(position, &mut bytes);
            self.intern(&bytes)
        })
    }

    /// The same for a position that is one list or text.
    pub(super) fn key_of_items(&mut self, kind: Collection, items: &[Datum]) -> u64 {
        let mut bytes = Bytes::new();
        write_items(kind, items, &mut bytes);
        self.intern(&bytes)
    }

    #[inline]
    fn intern(&mut self, bytes: &[u8]) -> u64 {
        self.find(bytes).unwrap_or_else(|| {
            self.bytes += LISTED_BYTES + bytes.len() as u64;
            LISTED | self.listed.insert_full(bytes.into()).0 as u64
        })
    }

    /// The same for natural numbers on machine words.
    #[inline]
    pub(super) fn key_of_words(&mut self, numbers: &[i64]) -> u64 {
        let pack =
            |key: u64, &number: &i64| (number >> self.bits == 0).then_some(key << self.bits | number as u64);
        numbers
            .iter()
            .try_fold(0, pack)
            .unwrap_or_else(|| self.key(&Position::from_iter(numbers.iter().copied())))
    }

    /// The number of a position, if it has one yet.
    #[inline]
    pub(super) fn get(&self, position: &(impl Entries + ?Sized)) -> Option<u64> {
        self.pack(position).or_else(|| {
            let mut bytes = Bytes::new();
            spell(position, &mut bytes);
            self.find(&bytes)
        })
    }

    #[inline]
    fn pack(&self, position: &(impl Entries + ?Sized)) -> Option<u64> {
        let (numbers, []) = position.entries() else { return None };
        numbers.iter().try_fold(0, |key, number| {
            Some(key << self.bits | number.to_u64().filter(|n| n >> self.bits == 0)?)
        })
    }

    fn find(&self, bytes: &[u8]) -> Option<u64> {
        self.listed.get_index_of(bytes).map(|index| LISTED | index as u64)
    }

    /// The numbers of a position, if they are packed.
    #[inline]
    pub(super) fn words(&self, key: u64) -> Option<SmallVec<[i64; MAX_ARITY]>> {
        let number = |place: usize| (key >> (place * self.bits) & ((1 << self.bits) - 1)) as i64;
        (key & LISTED == 0).then(|| (0..self.arity).rev().map(number).collect())
    }

    pub(super) fn position(&self, key: u64) -> Position {
        self.words(key).map(Position::from_iter).unwrap_or_else(|| {
            let mut bytes = &self.listed[(key ^ LISTED) as usize][..];
            Position::of((0..self.arity).map(|_| read(&mut bytes)))
        })
    }
}

fn spell(position: &(impl Entries + ?Sized), bytes: &mut Bytes) {
    let (numbers, others) = position.entries();
    numbers.iter().for_each(|number| write_number(number, bytes));
    others.iter().for_each(|entry| write(entry, bytes));
}

#[inline]
fn write_word(size: u64, tag: u128, bytes: &mut Bytes) {
    let mut word = u128::from(size) << 2 | tag;
    while word >= 0x80 {
        bytes.push(word as u8 | 0x80);
        word >>= 7;
    }
    bytes.push(word as u8);
}

#[inline]
fn write_number(number: &Int, bytes: &mut Bytes) {
    match number.to_i64() {
        Some(small @ 0..) => write_word(small as u64, NATURAL, bytes),
        Some(small) => write_word(!small as u64, NEGATIVE, bytes),
        None => {
            let digits = number.to_string();
            write_word(digits.len() as u64, LONG, bytes);
            bytes.extend_from_slice(digits.as_bytes());
        }
    }
}

fn write(datum: &Datum, bytes: &mut Bytes) {
    match datum {
        Datum::Integer(number) => write_number(number, bytes),
        Datum::Several(several) => write_items(several.kind, &several.items, bytes),
    }
}

fn write_items(kind: Collection, items: &[Datum], bytes: &mut Bytes) {
    let word = |item: &Datum| item.as_integer().and_then(Int::to_i64).unwrap_or(-1) as u64;
    let start = |width: usize| (items.len() * 3 + width) * 3 + kind as usize;
    let mut fixed = |width: usize| {
        write_word(start(width) as u64, SEVERAL, bytes);
        let first = bytes.len();
        bytes.resize(first + WIDTHS[width] * items.len(), 0);
        first
    };
    match items.iter().fold(0, |bits, item| bits | word(item)) {
        ..=0xFF => {
            let first = fixed(1);
            bytes[first..].iter_mut().zip(items).for_each(|(byte, item)| *byte = word(item) as u8);
        }
        0x100..=0xFFFF_FFFF => {
            let first = fixed(2);
            bytes[first..]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(items)
                .for_each(|(four, item)| *four = (word(item) as u32).to_le_bytes());
        }
        _ => {
            fixed(0);
            items.iter().for_each(|item| write(item, bytes));
        }
    }
}

fn read(bytes: &mut &[u8]) -> Datum {
    let length = bytes.iter().position(|&byte| byte < 0x80).map_or(0, |last| last + 1);
    let word = bytes[..length].iter().rfold(0, |word, &byte| word << 7 | u128::from(byte & 0x7F));
    let size = (word >> 2) as u64;
    *bytes = &bytes[length..];
    match word & 3 {
        NATURAL => size.into(),
        NEGATIVE => (!size as i64).into(),
        LONG => {
            let digits = bytes.split_off(..size as usize).unwrap_or_default();
            String::from_utf8_lossy(digits)
                .parse::<Int>()
                .expect("these digits were written from a number")
                .into()
        }
        _ => {
            let (kind, width, len) =
                (KINDS[size as usize % 3], WIDTHS[size as usize / 3 % 3], size as usize / 9);
            if width == 0 {
                return Datum::of(kind, (0..len).map(|_| read(bytes)));
            }
            let numbers = bytes.split_off(..width * len).unwrap_or_default().chunks(width);
            Datum::of(
                kind,
                numbers.map(|digits| digits.iter().rfold(0, |number, &digit| number << 8 | u32::from(digit))),
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_position_has_a_number_of_its_own() {
        let spelt = [
            "0,0",
            "2147483647,1",
            "2147483648,1",
            "1e30,-1",
            "-1,1e30",
            "[],{}",
            "{},[]",
            "\"\",[]",
            "[1],[2]",
            "[1,2],[]",
            "[[1],[]],3",
            "[[],[1]],3",
            "[97],0",
            "\"a\",0",
            "{97},0",
            "[-2^63,2^63-1,2^63,-2^63-1],31",
            "[32],32",
            "[255,256],0",
            "[2^32-1],[2^32]",
        ];
        let (positions, mut keys) = (spelt.map(|text| text.parse::<Position>().unwrap()), Keys::new(2));
        let numbers = positions.each_ref().map(|position| keys.key(position));
        assert_eq!(numbers.map(|key| keys.position(key)), positions);
        assert_eq!(positions.each_ref().map(|position| keys.get(position)), numbers.map(Some));
        assert_eq!(keys.get(&"[2],[1]".parse::<Position>().unwrap()), None);
    }
}
