//! What a take-and-break game is.

use std::ops::Range;
use std::sync::Arc;

/// What the Guy–Smith theorem needs to know of a game.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    /// The most that a move takes, and the most parts that it leaves.
    pub taken: usize,
    pub parts: usize,
    /// The least heap from which a period can be proved. It is at least 1 where parts must not be empty.
    pub floor: usize,
}

/// Take some tokens from a heap, and leave the rest in a number of non-empty parts, in every way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// May be 0 only if there are several parts.
    pub take: usize,
    /// From 0 to 3.
    pub parts: usize,
    /// Every part has at least this size, which is at least 1.
    pub least: usize,
    /// Of two parts, the larger has at least this size.
    pub larger: usize,
    /// Two parts differ by at least this much.
    pub gap: usize,
    /// The least heap that has this move.
    pub from: usize,
}

impl Move {
    /// The move of a bit of a code, which puts no limit on the parts.
    pub fn plain(take: usize, parts: usize) -> Move {
        Move { take, parts, least: 1, larger: 1, gap: 0, from: 0 }
    }

    /// What is left of the heap `n`, if that is enough for the parts.
    #[inline(always)]
    pub fn rest(&self, n: usize) -> Option<usize> {
        let rest = n.checked_sub(self.take).filter(|_| n >= self.from)?;
        (if self.parts == 0 { rest == 0 } else { rest >= self.parts * self.least }).then_some(rest)
    }

    /// The sizes of the smaller of two parts that add up to `rest`.
    #[inline(always)]
    pub fn smaller(&self, rest: usize) -> Range<usize> {
        let most = (rest.saturating_sub(self.gap) / 2).min(rest.saturating_sub(self.larger));
        self.least..self.least.max(most + 1)
    }
}

/// A game on heaps with finitely many [`Move`]s. It is cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TakeAndBreak {
    /// In order of the number of parts.
    moves: Arc<[Move]>,
}

impl TakeAndBreak {
    pub fn new(mut moves: Vec<Move>) -> Self {
        debug_assert!(moves.iter().all(|m| m.parts <= 3 && m.least >= 1 && (m.take >= 1 || m.parts >= 2)));
        moves.sort_unstable_by_key(|&m| (m.parts, m));
        moves.dedup();
        TakeAndBreak { moves: moves.into() }
    }

    /// The game of an octal or hexadecimal code. The first digit is the one before the point.
    #[cfg(test)]
    pub(crate) fn from_code(digits: &[u8]) -> Self {
        let moves = |(take, &digit): (usize, &u8)| {
            (0..4).filter(move |parts| digit >> parts & 1 == 1).map(move |parts| Move::plain(take, parts))
        };
        TakeAndBreak::new(digits.iter().enumerate().flat_map(moves).collect())
    }

    /// The code, if the game has one of a readable length.
    pub fn code(&self) -> Option<String> {
        if self.most_taken() > 40 || self.moves.iter().any(|&m| m != Move::plain(m.take, m.parts)) {
            return None;
        }
        let digit = |take| self.moves.iter().filter(|m| m.take == take).map(|m| 1 << m.parts).sum::<u8>();
        let places: String =
            (1..=self.most_taken().max(1)).map(|take| format!("{:X}", digit(take))).collect();
        Some(format!("{:X}.{places}", digit(0)))
    }

    /// The moves that leave this many parts.
    #[inline(always)]
    pub(crate) fn leaving(&self, parts: usize) -> &[Move] {
        let before = |parts| self.moves.partition_point(|m| m.parts < parts);
        &self.moves[before(parts)..before(parts + 1)]
    }

    #[inline(always)]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn most_taken(&self) -> usize {
        self.moves.iter().map(|m| m.take).max().unwrap_or(0)
    }

    pub(crate) fn most_parts(&self) -> usize {
        self.moves.last().map_or(0, |m| m.parts)
    }

    /// The largest of the limits on sizes, and at least 1.
    pub fn floor(&self) -> usize {
        self.moves.iter().map(|m| m.least.max(m.larger).max(m.from)).max().unwrap_or(1)
    }

    /// What the Guy–Smith theorem needs to know, unless it does not cover the game.
    pub fn reach(&self) -> Option<Reach> {
        let reach = Reach { taken: self.most_taken(), parts: self.most_parts().max(1), floor: self.floor() };
        (self.gap() == 0).then_some(reach)
    }

    /// The largest difference that a move demands between two parts.
    pub fn gap(&self) -> usize {
        self.moves.iter().map(|m| m.gap).max().unwrap_or(0)
    }
}
