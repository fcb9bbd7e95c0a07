//! Positions, and the parts that a move leaves.

use std::fmt;
use std::ops::Deref;

use smallvec::SmallVec;

use crate::datum::{Collection, Datum};
use crate::int::Int;

/// A position of a game: one entry, or a tuple. An entry is a number, a list, a set or a text: `10`, `3,5`, `4,[2,1]`.
/// If every entry is a number, it dereferences to them; otherwise to nothing, and [`Position::items`] takes it apart.
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Position;
/// assert_eq!("3,5".parse::<Position>()?, Position::from([3, 5]));
/// assert_eq!(Position::from(10).to_string(), "10");
/// let pair = Position::tuple([Position::from(4), Position::set([2, 1])]);
/// assert_eq!(pair.to_string(), "4,{1,2}");
/// assert_eq!(pair.items()[1].items(), [1, 2].map(Position::from));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(Held);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Held {
    Numbers(SmallVec<[Int; 2]>),
    /// At least one of these is no number.
    Others(SmallVec<[Datum; 2]>),
}

impl Default for Position {
    #[inline]
    fn default() -> Position {
        Position(Held::Numbers(SmallVec::new()))
    }
}

/// A position, however it is held.
pub trait Entries {
    /// Its entries if they are all numbers, and its entries if they are not. The other slice is empty.
    fn entries(&self) -> (&[Int], &[Datum]);
}

impl Entries for Position {
    #[inline]
    fn entries(&self) -> (&[Int], &[Datum]) {
        match &self.0 {
            Held::Numbers(numbers) => (numbers, &[]),
            Held::Others(others) => (&[], others),
        }
    }
}

impl Entries for [Int] {
    #[inline]
    fn entries(&self) -> (&[Int], &[Datum]) {
        (self, &[])
    }
}

impl<const N: usize> Entries for [Int; N] {
    fn entries(&self) -> (&[Int], &[Datum]) {
        (self, &[])
    }
}

impl Position {
    /// One list. An item that has several entries becomes a list of them.
    pub fn list(items: impl IntoIterator<Item = impl Into<Position>>) -> Position {
        Position::of([Datum::of(Collection::List, items.into_iter().map(|item| item.into().as_datum()))])
    }

    /// One set of numbers.
    pub fn set(members: impl IntoIterator<Item = impl Into<Int>>) -> Position {
        Position::of([Datum::of(Collection::Set, members.into_iter().map(Into::into))])
    }

    /// One text.
    pub fn text(text: &str) -> Position {
        Position::of([Datum::text(text)])
    }

    /// The entries of these positions, side by side.
    pub fn tuple(entries: impl IntoIterator<Item = Position>) -> Position {
        Position::of(entries.into_iter().flat_map(|entry| entry.data()))
    }

    /// The entries of a tuple, or else the items of its one list, set or text.
    pub fn items(&self) -> Vec<Position> {
        let items = match &self.data()[..] {
            [Datum::Several(several)] => several.items.iter().map(|item| several.entry(item)).collect(),
            entries => entries.to_vec(),
        };
        items.into_iter().map(|item| Position::of([item])).collect()
    }

    #[doc(hidden)]
    pub fn of(entries: impl IntoIterator<Item = Datum>) -> Position {
        let entries = SmallVec::from_iter(entries);
        match entries.iter().all(|entry: &Datum| entry.as_integer().is_some()) {
            true => entries.iter().filter_map(Datum::as_integer).collect(),
            false => Position(Held::Others(entries)),
        }
    }

    #[inline]
    pub(crate) fn single(entry: Datum) -> Position {
        Position(match entry {
            Datum::Integer(number) => Held::Numbers(SmallVec::from_buf_and_len([number, Int::ZERO], 1)),
            other => Held::Others(SmallVec::from_buf_and_len([other, 0.into()], 1)),
        })
    }

    #[doc(hidden)]
    pub fn data(&self) -> Vec<Datum> {
        self.iter().map(Datum::from).chain(self.entries().1.iter().cloned()).collect()
    }

    fn as_datum(&self) -> Datum {
        <[Datum; 1]>::try_from(self.data())
            .map_or_else(|entries| Datum::of(Collection::List, entries), |[entry]| entry)
    }

    /// Adds an entry to a tuple of numbers.
    #[inline]
    #[doc(hidden)]
    pub fn push(&mut self, number: Int) {
        if let Held::Numbers(numbers) = &mut self.0 {
            numbers.push(number);
        }
    }

    /// The numbers of a tuple.
    #[inline]
    #[doc(hidden)]
    pub fn numbers_mut(&mut self) -> &mut [Int] {
        if let Held::Numbers(numbers) = &mut self.0 { numbers } else { &mut [] }
    }

    /// Whether every entry is a number.
    #[inline]
    #[doc(hidden)]
    pub fn is_tuple(&self) -> bool {
        matches!(self.0, Held::Numbers(_))
    }

    /// Whether every entry is 0, or has no items.
    #[doc(hidden)]
    pub fn is_blank(&self) -> bool {
        self.data().iter().all(|entry| match entry {
            Datum::Integer(number) => number.is_zero(),
            Datum::Several(several) => several.items.is_empty(),
        })
    }

    /// The memory that it holds outside itself.
    #[inline]
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> u64 {
        match &self.0 {
            Held::Numbers(numbers) => {
                let spilled = if numbers.spilled() { (numbers.capacity() + 1) * size_of::<Int>() } else { 0 };
                spilled as u64 + numbers.iter().map(Int::heap_bytes).sum::<u64>()
            }
            Held::Others(others) => others.iter().map(Datum::bytes).sum(),
        }
    }
}

/// One or more equal parts that a move leaves. It is spelt `7`, or `7:3` for three copies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub position: Position,
    pub copies: Int,
}

impl Part {
    pub fn single(position: impl Into<Position>) -> Part {
        Part { position: position.into(), copies: Int::ONE }
    }

    /// The one spelling of a multiset of parts: ascending, with equal parts merged.
    pub fn canonical(parts: &[Part]) -> Vec<Part> {
        let mut parts = parts.to_vec();
        parts.sort();
        parts.dedup_by(|next, kept| {
            let same = next.position == kept.position;
            if same {
                kept.copies = &kept.copies + &next.copies;
            }
            same
        });
        parts
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.copies == 1 { self.position.fmt(f) } else { write!(f, "{}:{}", self.position, self.copies) }
    }
}

impl Deref for Position {
    type Target = [Int];

    #[inline]
    fn deref(&self) -> &[Int] {
        self.entries().0
    }
}

impl<T: Into<Int>> From<T> for Position {
    fn from(number: T) -> Position {
        Position::from_iter([number])
    }
}

impl<T: Into<Int>, const N: usize> From<[T; N]> for Position {
    fn from(numbers: [T; N]) -> Position {
        Position::from_iter(numbers)
    }
}

impl From<&Position> for Position {
    fn from(position: &Position) -> Position {
        position.clone()
    }
}

impl<T: Into<Int>> FromIterator<T> for Position {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Position {
        Position(Held::Numbers(numbers.into_iter().map(Into::into).collect()))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let ([number], true) = (&self[..], self.is_tuple()) {
            return fmt::Display::fmt(number, f);
        }
        f.pad(&self.data().iter().map(Datum::to_string).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
