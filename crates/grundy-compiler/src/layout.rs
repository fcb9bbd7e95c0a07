//! Positions with lists, sets or texts, as words.

use smallvec::SmallVec;

use crate::function::word;
use grundy_core::{Collection, Datum, Position};

/// The words of a position.
pub type Words = SmallVec<[i64; 32]>;

/// The kind of each entry of a position, with `None` for a number. The types of the rules may leave that open.
///
/// A number is one word. A collection is its length and then its items, but the last entry needs no length.
pub struct Layout(pub(crate) Vec<Option<Collection>>);

impl Layout {
    pub fn of(entries: &[Datum]) -> Layout {
        Layout(entries.iter().map(|entry| entry.as_several().map(|several| several.kind)).collect())
    }

    /// `None` for other kinds, a list of lists, or a number that no register holds.
    pub fn words(&self, entries: &[Datum]) -> Option<Words> {
        let (mut words, number) = (Words::new(), |datum: &Datum| word(datum.as_integer()?));
        (entries.len() == self.0.len()).then_some(())?;
        for (place, (entry, &kind)) in entries.iter().zip(&self.0).enumerate() {
            let Some(kind) = kind else {
                words.push(number(entry)?);
                continue;
            };
            let items = &entry.as_several().filter(|several| several.kind == kind)?.items;
            words.extend(self.has_length(place).then_some(items.len() as i64));
            words.reserve(items.len());
            items.iter().try_for_each(|item| number(item).map(|item| words.push(item)))?;
        }
        Some(words)
    }

    /// The position that has these words.
    pub fn position(&self, mut words: &[i64]) -> Position {
        Position::of(self.0.iter().enumerate().map(|(place, &kind)| {
            let first = |words: &mut &[i64]| words.split_off_first().copied().unwrap_or_default();
            let Some(kind) = kind else { return first(&mut words).into() };
            let len = if self.has_length(place) { first(&mut words) as usize } else { words.len() };
            Datum::of(kind, words.split_off(..len).unwrap_or_default().iter().copied())
        }))
    }

    pub(crate) fn has_length(&self, place: usize) -> bool {
        place + 1 < self.0.len()
    }
}
