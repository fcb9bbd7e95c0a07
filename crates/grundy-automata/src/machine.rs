//! Relations from machines, whose states are anything that can be hashed.

use std::hash::Hash;
use std::rc::Rc;

use super::table::{ALWAYS, FIRST, Frontier, MAX_TRACKS, NEVER, Table, VOID};
use super::{Logic, Relation, Track, ascending};
use grundy_core::{Meter, Result};

/// What a machine does with a digit.
pub(super) enum Step<S> {
    To(S),
    /// Accepts or rejects, whatever follows.
    Verdict(bool),
}

/// Where a digit stands in a word.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    /// The place of its track among the tracks.
    pub(super) track: usize,
    pub(super) is_sign: bool,
    /// Whether a word can end after it.
    pub(super) is_last: bool,
}

impl Logic<'_> {
    pub(super) fn table(self, tracks: usize) -> Result<Table> {
        Table::new(tracks, self.numeration.radix(), self.meter)
    }

    pub(super) fn minimal(self, tracks: Vec<Track>, table: Table) -> Result<Relation> {
        Ok(Relation { tracks, numeration: self.numeration, table: Rc::new(table.minimised(self.meter)?) })
    }

    /// Every assignment, or none.
    pub fn constant(self, holds: bool) -> Result<Relation> {
        let table = Table { start: if holds { ALWAYS } else { NEVER }, ..self.table(0)? };
        Ok(Relation { tracks: Vec::new(), numeration: self.numeration, table: Rc::new(table) })
    }

    /// The relation of a machine that reads a digit at a time of some ascending tracks. It sees only digits that
    /// can stand where they do, and padding must not change what it accepts.
    pub(super) fn by_digits<S: Hash + Eq + Clone>(
        self,
        tracks: Vec<Track>,
        start: S,
        read: impl Fn(&S, Slot, u8) -> Step<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Relation> {
        let (mut table, mut states) = (self.table(tracks.len())?, Frontier::new());
        table.start = states.number((start, 0, [0u8; MAX_TRACKS]));
        while let Some((state, level, contexts)) = states.next(&mut table, 0)?.cloned() {
            self.meter.tick(50 + 50 * table.radix as u64)?;
            let (track, after) = (table.track(level), table.after(level));
            let slot =
                Slot { track, is_sign: usize::from(level) < tracks.len(), is_last: table.may_end(after) };
            let row = (0..table.radix as u8).map(|digit| {
                let mut contexts = contexts;
                match self.numeration.after(contexts[track].into(), digit) {
                    _ if slot.is_sign && digit < 2 => {}
                    Some(context) if !slot.is_sign => contexts[track] = context as u8,
                    _ => return VOID,
                }
                match read(&state, slot, digit) {
                    Step::To(next) => states.number((next, after, contexts)),
                    Step::Verdict(true) => ALWAYS,
                    Step::Verdict(false) => NEVER,
                }
            });
            let accepts = table.may_end(level) && accepts(&state);
            table.push(level, accepts, row);
        }
        self.minimal(tracks, table)
    }

    /// The same for a machine that reads a *letter* at a time: the signs of its arguments, or a digit of each. There is at
    /// least one argument, and they may repeat. `None` rejects for good.
    pub fn machine<S: Hash + Eq + Clone>(
        self,
        arguments: &[Track],
        start: impl Fn(&[u8]) -> Option<S>,
        step: impl Fn(&S, &[u8]) -> Option<S>,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Relation> {
        let (tracks, blank) = (ascending(arguments.iter().copied()), [0; MAX_TRACKS]);
        self.table(arguments.len())?;
        let read = |(state, letter): &(Option<S>, [u8; MAX_TRACKS]), slot: Slot, digit| {
            let mut letter = *letter;
            let own = letter.iter_mut().zip(arguments).filter(|(_, track)| **track == tracks[slot.track]);
            own.for_each(|(place, _)| *place = digit);
            if !slot.is_last {
                return Step::To((state.clone(), letter));
            }
            let letter = &letter[..arguments.len()];
            let next = state.as_ref().map_or_else(|| start(letter), |state| step(state, letter));
            next.map_or(Step::Verdict(false), |next| Step::To((Some(next), blank)))
        };
        self.by_digits(tracks.clone(), (None, blank), read, |(state, _)| state.as_ref().is_some_and(&accepts))
    }
}

impl Relation {
    /// The same relation with each track moved to `target(track)`. Tracks that meet must be equal.
    pub fn rename(&self, target: impl Fn(Track) -> Track, meter: &Meter) -> Result<Relation> {
        let targets: Vec<Track> = self.tracks.iter().map(|&track| target(track)).collect();
        if targets.is_sorted_by(|a, b| a < b) {
            return Ok(Relation { tracks: targets, ..self.clone() });
        }
        let (tracks, table) = (ascending(targets.iter().copied()), &self.table);
        // A digit waits until the table comes to it.
        let read = |&(mut state, mut waiting): &(_, [Option<u8>; MAX_TRACKS]), slot: Slot, digit| {
            let own = waiting.iter_mut().zip(&targets).filter(|(_, track)| **track == tracks[slot.track]);
            own.for_each(|(place, _)| *place = Some(digit));
            while state >= FIRST {
                let Some(digit) = waiting[table.track(table.levels[state as usize])].take() else {
                    return Step::To((state, waiting));
                };
                state = table.row(state)[usize::from(digit)];
            }
            Step::Verdict(state == ALWAYS)
        };
        let start = (table.start, [None; _]);
        self.logic(meter).by_digits(tracks.clone(), start, read, |&(state, _)| table.accepts(state))
    }
}
