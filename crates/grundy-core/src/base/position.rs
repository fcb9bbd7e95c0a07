//! Positions, and the parts that a move leaves.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::int::Int;

/// A position of a game: one entry, or a tuple. An entry is a number, a list or a set: `10`, `3,5`, `4,[2,1]`.
/// It dereferences to all its numbers, in order.
///
/// ```
/// # use grundy_core as grundy;
/// use grundy::Position;
/// assert_eq!("3,5".parse::<Position>()?, Position::from([3, 5]));
/// assert_eq!(Position::from(10).to_string(), "10");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// Flat, so that tables, searches and laws see one slice whatever the entries are.
    numbers: SmallVec<[Int; 2]>,
    /// The kind, the start and the end of each run of `numbers` that is one entry. A tuple of numbers pays one
    /// null pointer for it.
    collections: Option<Arc<Vec<(Collection, usize, usize)>>>,
}

/// An entry of a position that holds any number of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Collection {
    List,
    /// Ascending and without repeats, so that equal sets are equal positions.
    Set,
}

impl Collection {
    pub(crate) fn brackets(self) -> [char; 2] {
        if self == Collection::List { ['[', ']'] } else { ['{', '}'] }
    }
}

impl Position {
    #[inline]
    #[doc(hidden)]
    pub fn push(&mut self, number: Int) {
        self.numbers.push(number);
    }

    pub(crate) fn push_collection(&mut self, kind: Collection, mut members: Vec<Int>) {
        if kind == Collection::Set {
            members.sort_unstable();
            members.dedup();
        }
        let run = (kind, self.len(), self.len() + members.len());
        Arc::make_mut(self.collections.get_or_insert_default()).push(run);
        self.numbers.extend(members);
    }

    /// The numbers of a tuple.
    #[inline]
    #[doc(hidden)]
    pub fn numbers_mut(&mut self) -> &mut [Int] {
        &mut self.numbers
    }

    /// Whether every entry is a number.
    #[inline]
    #[doc(hidden)]
    pub fn is_tuple(&self) -> bool {
        self.collections.is_none()
    }

    /// The memory that it holds outside itself.
    #[inline]
    #[doc(hidden)]
    pub fn heap_bytes(&self) -> u64 {
        let spilled =
            if self.numbers.spilled() { (self.numbers.capacity() + 1) * size_of::<Int>() } else { 0 };
        spilled as u64 + self.iter().map(Int::heap_bytes).sum::<u64>()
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
        &self.numbers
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
        Position { numbers: numbers.into_iter().map(Into::into).collect(), collections: None }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let ([number], true) = (&self[..], self.is_tuple()) {
            return fmt::Display::fmt(number, f);
        }
        let spelt = |numbers: &[Int]| numbers.iter().map(Int::to_string).collect::<Vec<_>>();
        let mut entries = spelt(self);
        for &(kind, start, end) in self.collections.iter().flat_map(|runs| runs.iter().rev()) {
            let [open, close] = kind.brackets();
            entries.splice(start..end, [format!("{open}{}{close}", spelt(&self[start..end]).join(","))]);
        }
        f.pad(&entries.join(","))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
