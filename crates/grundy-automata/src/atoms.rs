//! The relations that are not linear: on bits, on lists, and on the weights of the digits.

use rustc_hash::{FxHashMap, FxHashSet};

use super::linear::{Adder, Places, Reading, Terms, small};
use super::machine::Slot;
use super::{Logic, Relation, Track, padding};
use grundy_core::{Error, Int, Result};

/// A count that a finite automaton can keep.
#[derive(Clone, Copy, Debug)]
pub enum Tally {
    /// Its remainder.
    Modulo(i64),
    /// The count, or this if it is more.
    UpTo(i64),
}

impl Tally {
    fn add(self, count: i64, more: i64) -> i64 {
        match self {
            Tally::Modulo(modulus) => (count + more) % modulus,
            Tally::UpTo(cap) => (count + more).min(cap),
        }
    }

    fn most(self) -> i64 {
        match self {
            Tally::Modulo(modulus) => modulus - 1,
            Tally::UpTo(cap) => cap,
        }
    }
}

/// `start`, if the signs are those of natural numbers.
fn natural<S: Clone>(start: S) -> impl Fn(&[u8]) -> Option<S> {
    move |signs| signs.iter().all(|&sign| sign == 0).then(|| start.clone())
}

impl Logic<'_> {
    fn need_binary(self) -> Result<()> {
        let why = || format!("automata cannot express bits when they read numbers in {}", self.numeration);
        if self.numeration.is_binary() { Ok(()) } else { Err(Error::no_answer(why())) }
    }

    /// Each bit of z is `op` of those of x and y.
    pub fn bitwise(self, op: fn(i64, i64) -> i64, [x, y, z]: [Track; 3]) -> Result<Relation> {
        self.need_binary()?;
        let check = |bits: &[u8]| (op(bits[0].into(), bits[1].into()) == i64::from(bits[2])).then_some(());
        self.machine(&[x, y, z], check, |(), bits| check(bits), |()| true)
    }

    /// The three are natural numbers up to `most`, and z is `op` of x and y.
    pub fn tabulated(self, op: fn(i64, i64) -> i64, [x, y, z]: [Track; 3], most: i64) -> Result<Relation> {
        let places = Places::new(self.numeration);
        let step = |&[x, y, z]: &[Terms; 3], digits: &[u8]| {
            let append = |number, place: usize| places.append(number, digits[place], most);
            Some([append(x, 0)?, append(y, 1)?, append(z, 2)?])
        };
        self.machine(&[x, y, z], natural([Terms::default(); 3]), step, |[x, y, z]| op(x[0], y[0]) == z[0])
    }

    /// x is natural, and `count` tallies its ones.
    pub fn ones(self, x: Track, tally: Tally, count: Track) -> Result<Relation> {
        self.need_binary()?;
        let (places, most) = (Places::new(self.numeration), small(&tally.most().into())?);
        let step = |&(ones, count): &_, bits: &[u8]| {
            Some((tally.add(ones, bits[0].into()), places.append(count, bits[1], most)?))
        };
        self.machine(&[x, count], natural((0, Terms::default())), step, |(ones, count)| *ones == count[0])
    }

    /// x is positive, and `power` is the greatest power of two up to it.
    pub fn highest_bit(self, x: Track, power: Track) -> Result<Relation> {
        self.need_binary()?;
        let step = |&begun: &bool, bits: &[u8]| match (begun, bits) {
            (false, [0, 0]) => Some(false),
            (false, [1, 1]) | (true, [_, 0]) => Some(true),
            _ => None,
        };
        self.machine(&[x, power], natural(false), step, |&begun| begun)
    }

    /// x is the weight of a place.
    pub fn weight(self, x: Track) -> Result<Relation> {
        let step = |&sum: &u8, digit: &[u8]| Some(sum + digit[0]).filter(|&sum| sum <= 1);
        self.machine(&[x], natural(0), step, |&sum| sum == 1)
    }

    /// x is one of `members`.
    pub fn among(self, x: Track, members: &[Int]) -> Result<Relation> {
        // A trie of the words without their padding. Its roots are 0 and 1, for the two signs.
        let (mut trie, mut ends, mut lease) =
            (FxHashMap::default(), FxHashSet::default(), self.meter.lease(0)?);
        for member in members {
            let word = &self.words(std::slice::from_ref(member))?[0];
            ends.insert(word[1..].iter().fold(usize::from(word[0]), |node, &digit| {
                let new = trie.len() + 2;
                *trie.entry((node, digit)).or_insert(new)
            }));
            lease.resize(64 * trie.len() as u64)?;
        }
        trie.extend([0, 1].map(|sign| ((sign, padding(&self.numeration, sign as u8)), sign)));
        let step = |&node: &usize, digit: &[u8]| trie.get(&(node, digit[0])).copied();
        self.machine(&[x], |sign| Some(usize::from(sign[0])), step, |node| ends.contains(node))
    }

    /// The sign and then the digits of each number, with no more padding than makes them equally long.
    pub(super) fn words(self, numbers: &[Int]) -> Result<Vec<Vec<u8>>> {
        let natural = |x: &Int| if x.is_negative() { -x - 1 } else { x.clone() };
        let digits = self.numeration.digits(&Vec::from_iter(numbers.iter().map(natural)), self.meter)?;
        let signed = |(number, digits): (&Int, Vec<u8>)| {
            let sign = u8::from(number.is_negative());
            [sign]
                .into_iter()
                .chain(digits.iter().map(|digit| digit ^ padding(&self.numeration, sign)))
                .collect()
        };
        Ok(numbers.iter().zip(digits).map(signed).collect())
    }

    /// `y == values[x]`, or if `is_cyclic`, `y == values[x % values.len()]`. There must be some values.
    pub fn look_up(self, values: &[u32], is_cyclic: bool, [x, y]: [Track; 2]) -> Result<Relation> {
        let (len, most) = (values.len() as i64, values.iter().max().map_or(0, |&most| most.into()));
        let (places, adder) = (Places::new(self.numeration), Adder::new(vec![1], self.numeration));
        let index = |x: Reading, is_sign, digit| {
            let x = adder.read(x, Slot { track: 0, is_sign, is_last: true }, digit);
            if is_cyclic { Some(x.modulo(len)) } else { (0..len).contains(&adder.value(x)).then_some(x) }
        };
        let start = |signs: &[u8]| {
            index(Reading::default(), true, signs[0]).zip(natural(Terms::default())(&signs[1..]))
        };
        let step =
            |&(x, y): &_, digits: &[u8]| index(x, false, digits[0]).zip(places.append(y, digits[1], most));
        let accepts =
            |&(x, y): &(_, Terms)| i64::from(values[adder.value(x).rem_euclid(len) as usize]) == y[0];
        self.machine(&[x, y], start, step, accepts)
    }
}
