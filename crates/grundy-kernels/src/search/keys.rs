//! A number for each position of a game given by rules. No two positions share one.

use std::sync::Arc;

use smallvec::SmallVec;

use super::arena::Arena;
use super::packing::{Form, words_of_bytes, words_of_key};
use grundy_compiler::{Layout, Words};
use grundy_core::lang::MAX_ARITY;
use grundy_core::{Collection, Datum, Entries, Int, Position};

/// The top bit marks the number of a position that cannot be packed into the rest.
const LISTED: u64 = 1 << 63;
/// The first byte of a listed position that has no words.
const SPELT: u8 = 0;

/// The rest is a string of numbers of seven bits a byte. Each has one of these in its lowest two bits.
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
    /// The bits of each number in the key of a tuple. `None` if positions are no tuples.
    bits: Option<usize>,
    /// Then this is that of the first position. Those that have words by it are packed as words.
    layout: Option<Arc<Layout>>,
    listed: Arena,
    spare: Vec<u8>,
}

type Bytes = Vec<u8>;

impl Keys {
    pub(super) fn new(arity: usize, has_tuples: bool) -> Keys {
        let bits = has_tuples.then_some(63 / arity);
        Keys { arity, bits, layout: None, listed: Arena::default(), spare: Vec::new() }
    }

    #[inline]
    pub(super) fn bytes(&self) -> u64 {
        self.listed.bytes()
    }

    /// The keys below this are far from their neighbours.
    pub(super) fn scattered(&self) -> u64 {
        if self.bits.is_some() { 0 } else { LISTED }
    }

    #[inline]
    pub(super) fn key(&mut self, position: &(impl Entries + ?Sized)) -> u64 {
        self.pack(position).unwrap_or_else(|| {
            if self.bits.is_none() && self.layout.is_none() {
                self.layout = Some(Layout::of(position.entries().1).into());
            }
            let mut bytes = std::mem::take(&mut self.spare);
            let key = self.pack_or_spell(position, &mut bytes);
            self.spare = bytes;
            key.unwrap_or_else(|| self.intern())
        })
    }

    /// The same for the words of the layout.
    #[inline]
    pub(super) fn key_of_list(&mut self, words: &[i64]) -> u64 {
        pack_or_spell(words, &mut self.spare).unwrap_or_else(|| self.intern())
    }

    fn intern(&mut self) -> u64 {
        LISTED | self.listed.intern(&self.spare) as u64
    }

    /// The same for a tuple of natural numbers on machine words.
    #[inline]
    pub(super) fn key_of_words(&mut self, numbers: &[i64]) -> u64 {
        let pack = |bits| {
            numbers.iter().try_fold(0, |key: u64, &n| (n >> bits == 0).then_some(key << bits | n as u64))
        };
        self.bits.and_then(pack).unwrap_or_else(|| self.key(&Position::from_iter(numbers.iter().copied())))
    }

    /// The number of a position, if it has one yet.
    #[inline]
    pub(super) fn get(&self, position: &(impl Entries + ?Sized)) -> Option<u64> {
        self.pack(position).or_else(|| {
            let mut bytes = Bytes::new();
            let key = self.pack_or_spell(position, &mut bytes);
            key.or_else(|| self.listed.find(&bytes).map(|index| LISTED | index as u64))
        })
    }

    #[inline]
    fn pack(&self, position: &(impl Entries + ?Sized)) -> Option<u64> {
        let ((numbers, []), Some(bits)) = (position.entries(), self.bits) else { return None };
        numbers
            .iter()
            .try_fold(0, |key, number| Some(key << bits | number.to_u64().filter(|n| n >> bits == 0)?))
    }

    /// For what is no tuple of small numbers: its key, or else its bytes.
    fn pack_or_spell(&self, position: &(impl Entries + ?Sized), bytes: &mut Bytes) -> Option<u64> {
        let (numbers, others) = position.entries();
        let layout = self.layout.as_ref().filter(|_| numbers.is_empty());
        if let Some(words) = layout.and_then(|layout| layout.words(others)) {
            return pack_or_spell(&words, bytes);
        }
        bytes.clear();
        bytes.push(SPELT);
        numbers.iter().for_each(|number| write_number(number, bytes));
        others.iter().for_each(|entry| write(entry, bytes));
        None
    }

    /// The numbers of a tuple, if they are packed.
    #[inline]
    pub(super) fn words(&self, key: u64) -> Option<SmallVec<[i64; MAX_ARITY]>> {
        let bits = self.bits.filter(|_| key & LISTED == 0)?;
        let number = |place: usize| (key >> (place * bits) & ((1 << bits) - 1)) as i64;
        Some((0..self.arity).rev().map(number).collect())
    }

    /// The layout of a position that is no tuple, and its words, if it has such.
    pub(super) fn list(&self, key: u64) -> Option<(Arc<Layout>, Words)> {
        let layout = self.layout.clone()?;
        let words = match key & LISTED {
            0 => words_of_key(key),
            _ => words_of_bytes(self.listed.get((key ^ LISTED) as usize))?,
        };
        Some((layout, words))
    }

    pub(super) fn position(&self, key: u64) -> Position {
        let list = || self.list(key).map(|(layout, words)| layout.position(&words));
        self.words(key).map(Position::from_iter).or_else(list).unwrap_or_else(|| {
            let mut bytes = &self.listed.get((key ^ LISTED) as usize)[1..];
            Position::of((0..self.arity).map(|_| read(&mut bytes)))
        })
    }
}

#[inline]
fn pack_or_spell(words: &[i64], bytes: &mut Bytes) -> Option<u64> {
    let form = Form::of(words);
    let key = form.key(words);
    if key.is_none() {
        form.spell(words, bytes);
    }
    key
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
        let positions = spelt.map(|text| text.parse::<Position>().unwrap());
        // The first position gives the layout.
        for (first, has_tuples) in positions.iter().flat_map(|first| [(first, false), (first, true)]) {
            let mut keys = Keys::new(2, has_tuples);
            keys.key(first);
            let numbers = positions.each_ref().map(|position| keys.key(position));
            assert_eq!(numbers.map(|key| keys.position(key)), positions);
            assert_eq!(positions.each_ref().map(|position| keys.get(position)), numbers.map(Some));
            assert_eq!(keys.get(&"[2,2^40],[1]".parse::<Position>().unwrap()), None);
        }
    }

    #[test]
    fn lists_of_every_length_and_width_come_back_whole() {
        let (mut rng, mut keys, mut all) = (fastrand::Rng::with_seed(1), Keys::new(1, false), Vec::new());
        for (len, bits) in (0..70).flat_map(|len| (0..64).map(move |bits| (len, bits))) {
            let most = i64::MAX >> bits;
            for range in [0..=most, most..=most, -most..=most, !most..=!most] {
                let list = Position::list((0..len).map(|_| rng.i64(range.clone())));
                all.push((keys.key(&list), list));
            }
        }
        assert!(all.iter().filter(|(key, _)| key & LISTED == 0).count() > 500);
        for (key, list) in all {
            assert_eq!((keys.get(&list), keys.position(key)), (Some(key), list));
        }
    }
}
