//! A graph that is being read, with what is needed to judge its rows after the last one.

use rustc_hash::FxHashSet;

use super::notes::Notes;
use super::words::{Piece, is_odd};
use super::{GraphFormat, GraphReader, malformed, quoted};
use crate::graph::Builder;
use crate::graph::names::numeral;
use grundy_core::{Meter, Result};

/// How many names are compared or remembered. A habit of the program that saved the file shows early.
pub(super) const MOST_NAMES: usize = 20_000;

/// What is known of a contest's header, `N M`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counts {
    Awaited,
    Absent,
    /// The first edge, which is on this line, may be one.
    Possible(u64),
    /// The user vouched for it: its line, N and M.
    Promised(u64, u32, u32),
}

pub(super) struct Draft<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) reader: &'a GraphReader,
    pub(super) format: GraphFormat,
    pub(super) notes: Notes,
    pub(super) counts: Counts,
    /// The least and greatest of the names that stand alone, as by [`number`].
    pub(super) lone_range: (u32, u32),
    /// Vertices with [odd](is_odd) names that are surely meant: they stand alone, or in quotes.
    pub(super) vouched: FxHashSet<u32>,
    pub(super) has_lists: bool,
    /// The first row, if it is one number and no other row is one name.
    pub(super) count: Option<u32>,
}

/// The value of a numeral, and for any other name a number that is no contest's vertex.
pub(super) fn number(name: &str) -> u32 {
    numeral(name).unwrap_or(u32::MAX)
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        reader: &'a GraphReader,
        format: GraphFormat,
        notes: Notes,
        meter: &'a Meter,
    ) -> Result<Self> {
        let counts = if reader.header.is_none() { Counts::Awaited } else { Counts::Absent };
        let (builder, lone_range, vouched) = (Builder::new(meter)?, (u32::MAX, 0), FxHashSet::default());
        Ok(Draft {
            builder,
            reader,
            format,
            notes,
            counts,
            lone_range,
            vouched,
            has_lists: false,
            count: None,
        })
    }

    /// `line` is given for a bare row of two names, which may be a header instead.
    #[inline]
    pub(super) fn edge(&mut self, line: Option<u64>, from: &str, to: &str) -> Result<()> {
        if self.counts == Counts::Awaited {
            self.counts = line.map_or(Counts::Absent, Counts::Possible);
        }
        self.builder.source(from)?;
        self.builder.option(to)
    }

    /// A row of one name.
    pub(super) fn lone(&mut self, name: &str) -> Result<()> {
        self.count =
            numeral(name).filter(|_| self.counts == Counts::Awaited && self.lone_range.0 > self.lone_range.1);
        self.lone_range = (self.lone_range.0.min(number(name)), self.lone_range.1.max(number(name)));
        self.builder.source(name)?;
        self.vouch(name)
    }

    /// A vertex and its options.
    pub(super) fn list(&mut self, line: u64, head: &str, options: &[Piece<'_>]) -> Result<()> {
        self.has_lists = true;
        if options.is_empty() {
            return self.lone(head);
        }
        self.builder.source(head)?;
        for option in options {
            let name = option.name().unwrap_or("->");
            if !matches!(option, Piece::Quoted(_)) && (name.ends_with(':') || name == "->") {
                let cause = format!("{} is not an option of {}", quoted(name), quoted(head));
                return malformed(line, cause, "write one list on a line, as `a: b c d`, or quote the name");
            }
            self.builder.option(name)?;
        }
        self.vouch_for_quoted(options)
    }

    pub(super) fn vouch_for_quoted(&mut self, pieces: &[Piece<'_>]) -> Result<()> {
        pieces
            .iter()
            .try_for_each(|piece| if let Piece::Quoted(name) = piece { self.vouch(name) } else { Ok(()) })
    }

    fn vouch(&mut self, name: &str) -> Result<()> {
        if self.vouched.len() < MOST_NAMES && is_odd(name) {
            self.builder.flush()?;
            self.vouched.extend(self.builder.interner.names.find(name));
        }
        Ok(())
    }
}
