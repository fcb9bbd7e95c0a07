//! Who wins, where no move splits. One option that loses settles a position, so the later ones are never listed.

use rustc_hash::FxHashSet;

use super::keys::Keys;
use super::pages::SmallPages;
use grundy_compiler::{ListMoves, Moves};
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, Lease, Meter, Mover, Result, Rules, STOP};

const LOSS: u32 = 0;
const WIN: u32 = 1;
/// The mark of a position on the path from the start.
const OPEN: u32 = 2;
/// The work of looking up an option, and of opening a position.
const PER_OPTION: u64 = 30;
const PER_POSITION: u64 = 150;
/// How many clauses may be open on the call stack at once, each with a few hundred bytes of it.
const MAX_DEPTH: usize = 200;
/// After so many descents that each went that deep, play may well be endless, which the search for values can tell.
const MAX_DESCENTS: usize = 1 << 12;

pub(super) struct Outcomes {
    known: SmallPages,
    is_misere: bool,
    lease: Lease,
    claimed: u64,
}

struct Descent<'d> {
    outcomes: &'d mut Outcomes,
    keys: &'d mut Keys,
    rules: &'d Rules,
    moves: &'d (Moves, ListMoves),
    meter: &'d Meter,
    /// How many more moves deep it may go.
    room: usize,
    /// The position at which it went no further, since it had no room or had been there.
    blocked_at: Option<u64>,
}

impl Outcomes {
    pub(super) fn new(is_misere: bool, meter: &Meter) -> Result<Outcomes> {
        Ok(Outcomes { known: SmallPages::default(), is_misere, lease: meter.lease(0)?, claimed: 0 })
    }

    pub(super) fn get(&self, key: u64) -> Option<bool> {
        self.known.get(key).map(|known| known == WIN)
    }

    /// Whether the player to move wins a legal position. `None` if play goes round or on and on.
    ///
    /// Where a descent runs out of room, the position that it has reached is settled first, and then it starts again.
    pub(super) fn wins(
        &mut self,
        rules: &Rules,
        moves: &(Moves, ListMoves),
        keys: &mut Keys,
        start: u64,
        meter: &Meter,
    ) -> Result<Option<bool>> {
        let room =
            (MAX_DEPTH / rules.rules.iter().map(|rule| rule.clauses.len() + 1).max().unwrap_or(1)).max(1);
        let mut descent = Descent { outcomes: self, keys, rules, moves, meter, room, blocked_at: None };
        let (mut waiting, mut seen) = (vec![start], FxHashSet::default());
        while let Some(&key) = waiting.last() {
            let _ = descent.option(key)?;
            match descent.blocked_at.take() {
                None => drop(waiting.pop()),
                Some(deep) if waiting.len() < MAX_DESCENTS && seen.insert(deep) => waiting.push(deep),
                Some(_) => return Ok(None),
            }
        }
        Ok(self.get(start))
    }
}

impl Descent<'_> {
    /// Goes on if the player to move wins here, and stops at a loss or where it is blocked.
    #[inline]
    fn option(&mut self, key: u64) -> Result<Flow> {
        self.meter.tick(PER_OPTION)?;
        let outcome = match self.outcomes.known.get(key) {
            None if self.room > 0 => self.open(key)?,
            Some(outcome @ (LOSS | WIN)) => Some(outcome),
            _ => self.blocked_at.replace(key).and(None),
        };
        Ok(if outcome == Some(WIN) { GO_ON } else { STOP })
    }

    fn open(&mut self, key: u64) -> Result<Option<u32>> {
        let Outcomes { known, lease, claimed, .. } = &mut *self.outcomes;
        let bytes = self.keys.bytes() + known.bytes() as u64;
        if bytes > *claimed {
            lease.resize(bytes + bytes / 8)?;
            *claimed = bytes + bytes / 8;
        }
        known.set(key, Some(OPEN));
        self.room -= 1;
        let walk = self.options(key);
        self.room += 1;
        let outcome = walk
            .as_ref()
            .ok()
            .filter(|_| self.blocked_at.is_none())
            .map(|walk| if walk.is_break() { WIN } else { LOSS });
        self.outcomes.known.set(key, outcome);
        walk.map(|_| outcome)
    }

    /// Stops if the player to move wins, at the first option that loses, or where it is blocked.
    fn options(&mut self, key: u64) -> Result<Flow> {
        let (rules, (moves, list_moves), meter, mut is_terminal) = (self.rules, self.moves, self.meter, true);
        // What it comes to that the next player has no move.
        let [after_last, at_end] = if self.outcomes.is_misere { [GO_ON, STOP] } else { [STOP, GO_ON] };
        self.meter.tick(PER_POSITION)?;
        let walk = if let Some(position) = self.keys.words(key) {
            moves.for_each(rules, &position, meter, &mut |parts| {
                is_terminal = false;
                let Some((_, numbers)) = parts.split_last() else { return Ok(after_last) };
                let key = self.keys.key_of_words(numbers);
                self.option(key)
            })?
        } else if let Some((layout, position)) = self.keys.list(key) {
            let _room =
                position.spilled().then(|| meter.lease(size_of_val(&position[..]) as u64)).transpose()?;
            list_moves.for_each((rules, &layout), &position, meter, |mut parts| {
                is_terminal = false;
                let Some((words, _)) = parts.next() else { return Ok(after_last) };
                meter.tick(words.len() as u64)?;
                let key = self.keys.key_of_list(words);
                self.option(key)
            })?
        } else {
            None
        };
        if let Some(flow) = walk {
            return Ok(if is_terminal { at_end } else { flow });
        }
        let flow = Mover::new(rules, meter).for_each(&self.keys.position(key), &mut |parts| {
            is_terminal = false;
            let [part] = parts else { return Ok(after_last) };
            self.meter.tick(part.position.heap_bytes() / 2)?;
            let key = self.keys.key(&part.position);
            self.option(key)
        })?;
        Ok(if is_terminal { at_end } else { flow })
    }
}
