//! The misère value of a sum that is not tame, by a search over whole sums.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::atoms::{Atoms, Parts};
use grundy_core::{Error, GO_ON, Meter, Result, STOP};
use grundy_kernels::search::{Memo, Sink, Space};

/// Stands for every position that is the Nim heap of 1. Two of those cancel, even in misère play.
const ONE: u32 = u32::MAX;
/// A position with this many options is not taken for that heap, so that telling costs little.
const LISTED: usize = 32;
/// No search gets through so many copies of anything else.
const MAX_COPIES: u64 = 1 << 10;

/// Atoms in ascending order with their counts. Those without a move are left out.
type State = Box<[(u32, u32)]>;

pub(super) struct Whole {
    tables: Tables,
    memo: Memo,
}

#[derive(Default)]
struct Tables {
    states: IndexSet<State, FxBuildHasher>,
    options: FxHashMap<u32, Rc<[State]>>,
    /// What each atom counts as: itself, [`ONE`] or nothing.
    roles: FxHashMap<u32, Option<u32>>,
    bytes: u64,
}

struct Sums<'s> {
    tables: &'s mut Tables,
    atoms: &'s mut Atoms,
}

impl Whole {
    pub(super) fn new(meter: &Meter) -> Result<Whole> {
        Ok(Whole { tables: Tables::default(), memo: Memo::new(meter)? })
    }

    /// The misère value of parts from which play is known to end.
    pub(super) fn value(&mut self, atoms: &mut Atoms, parts: &Parts, meter: &Meter) -> Result<u32> {
        let mut sums = Sums { tables: &mut self.tables, atoms };
        let state = sums.state(parts, meter)?;
        let key = sums.key(state);
        self.memo.value(&mut sums, key, true, meter)
    }
}

fn merged(mut parts: Vec<(u32, u32)>) -> State {
    parts.sort_unstable();
    let counted =
        parts.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|part| part.1).sum::<u32>()));
    counted
        .map(|(atom, count)| (atom, if atom == ONE { count % 2 } else { count }))
        .filter(|part| part.1 > 0)
        .collect()
}

impl Sums<'_> {
    fn key(&mut self, state: State) -> u64 {
        let bytes = 72 + 8 * state.len() as u64;
        let (key, is_new) = self.tables.states.insert_full(state);
        self.tables.bytes += u64::from(is_new) * bytes;
        key as u64
    }

    fn has_move(&mut self, atom: u32, meter: &Meter) -> Result<bool> {
        let mut has_move = false;
        self.atoms.for_each_option(atom, meter, &mut |_| {
            has_move = true;
            Ok(STOP)
        })?;
        Ok(has_move)
    }

    fn role(&mut self, atom: u32, meter: &Meter) -> Result<Option<u32>> {
        if let Some(&role) = self.tables.roles.get(&atom) {
            return Ok(role);
        }
        let (mut reached, mut options) = (Vec::new(), 0);
        self.atoms.for_each_option(atom, meter, &mut |parts| {
            reached.extend(parts.iter().map(|part| part.0));
            options += 1;
            Ok(if options < LISTED { GO_ON } else { STOP })
        })?;
        let mut is_one = options < LISTED;
        for part in reached {
            is_one = is_one && !self.has_move(part, meter)?;
        }
        let role = (options > 0).then_some(if is_one { ONE } else { atom });
        self.tables.roles.insert(atom, role);
        Ok(role)
    }

    fn state(&mut self, parts: &Parts, meter: &Meter) -> Result<State> {
        let mut live = Vec::new();
        for (atom, copies) in parts {
            let Some(role) = self.role(*atom, meter)? else { continue };
            let copies = if role == ONE {
                Some(copies.is_odd().into())
            } else {
                copies.to_u64().filter(|&copies| copies < MAX_COPIES)
            };
            live.push((
                role,
                copies.ok_or_else(|| Error::no_answer("there are too many copies to search"))? as u32,
            ));
        }
        Ok(merged(live))
    }

    fn options_of(&mut self, atom: u32, meter: &Meter) -> Result<Rc<[State]>> {
        if let Some(options) = self.tables.options.get(&atom) {
            return Ok(options.clone());
        }
        let listed = if atom == ONE { vec![Vec::new()] } else { self.atoms.options(atom, meter)? };
        let mut options = listed.iter().map(|parts| self.state(parts, meter)).collect::<Result<Vec<_>>>()?;
        options.sort_unstable();
        options.dedup();
        self.tables.bytes +=
            100 + options.iter().map(|option| 48 + size_of_val(&**option) as u64).sum::<u64>();
        Ok(self.tables.options.entry(atom).or_insert(options.into()).clone())
    }
}

impl Space for Sums<'_> {
    fn options(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<()> {
        let state = self.tables.states[key as usize].clone();
        if state.is_empty() {
            // The player with no move has won, as if one move to a loss were left.
            sink.end_option();
        }
        for (index, &(atom, _)) in state.iter().enumerate() {
            for option in self.options_of(atom, meter)?.iter() {
                meter.tick(150 + 10 * state.len() as u64)?;
                let mut parts = [&state[..], option].concat();
                parts[index].1 -= 1;
                sink.part(self.key(merged(parts)), true);
                sink.end_option();
            }
        }
        Ok(())
    }

    fn cycle(&mut self, _keys: &[u64], _meter: &Meter) -> Error {
        Error::input("play can go round for ever")
    }

    fn bytes(&self) -> u64 {
        self.tables.bytes
    }
}
