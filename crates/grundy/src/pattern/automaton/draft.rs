//! An automaton with gaps, where no legal position leads. Filling them well lets states merge.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use grundy_core::law::Automaton;
use grundy_core::{Meter, Numeration, Result};

/// It reads a *letter* at a time: a digit of each number.
pub(super) struct Draft {
    pub(super) numeration: Numeration,
    pub(super) arity: usize,
    pub(super) rows: Vec<Vec<Option<usize>>>,
    pub(super) outputs: Vec<Option<u32>>,
}

fn leader(leaders: &[usize], mut state: usize) -> usize {
    while leaders[state] != state {
        state = leaders[state];
    }
    state
}

impl Draft {
    /// In the order of a row.
    pub(super) fn letters(&self) -> impl Iterator<Item = Vec<u8>> + use<> {
        let (radix, arity) = (self.numeration.radix(), self.arity as u32);
        (0..radix.pow(arity))
            .map(move |letter| (0..arity).rev().map(|i| (letter / radix.pow(i) % radix) as u8).collect())
    }

    /// Joins two states and all that this entails, unless that joins two outputs.
    fn join(&mut self, leaders: &mut Vec<usize>, pair: (usize, usize), meter: &Meter) -> Result<bool> {
        let (mut trial, mut pending) = (leaders.clone(), vec![pair]);
        let (mut rows, mut outputs) = (FxHashMap::default(), self.outputs.clone());
        while let Some((a, b)) = pending.pop() {
            let [a, b] = [a, b].map(|state| leader(&trial, state));
            let (kept, gone) = (a.min(b), a.max(b));
            if kept == gone {
                continue;
            }
            meter.tick((100 + trial.len() + 8 * self.rows[0].len()) as u64)?;
            if outputs[kept].zip(outputs[gone]).is_some_and(|(a, b)| a != b) {
                return Ok(false);
            }
            (trial[gone], outputs[kept]) = (kept, outputs[kept].or(outputs[gone]));
            let [own, other] = [kept, gone].map(|state| rows.get(&state).unwrap_or(&self.rows[state]));
            pending.extend(own.iter().zip(other).filter_map(|(a, b)| a.zip(*b)).filter(|(a, b)| a != b));
            let row = Vec::from_iter(own.iter().zip(other).map(|(a, b)| a.or(*b)));
            rows.insert(kept, row);
        }
        rows.into_iter().for_each(|(state, row)| self.rows[state] = row);
        (*leaders, self.outputs) = (trial, outputs);
        Ok(true)
    }

    /// The law, with each state joined to the first that it can be.
    pub(super) fn finish(mut self, is_outcome: bool, meter: &Meter) -> Result<Option<Automaton>> {
        let (mut leaders, mut kept) = (Vec::from_iter(0..self.rows.len()), Vec::new());
        // States whose output is settled are joined first, so that each such verdict stays one plain state.
        let after = |state: usize| self.rows[state].iter().flatten().copied();
        let is_settled = |&state: &usize| {
            after(state).flat_map(after).chain(after(state)).all(|to| self.outputs[to] == self.outputs[state])
        };
        let finals = Vec::from_iter((0..self.rows.len()).filter(is_settled));
        for (index, &state) in finals.iter().enumerate() {
            for &earlier in &finals[..index] {
                if self.join(&mut leaders, (earlier, state), meter)? {
                    break;
                }
            }
        }
        for state in 0..self.rows.len() {
            for &earlier in &kept {
                if leaders[state] != state || self.join(&mut leaders, (earlier, state), meter)? {
                    break;
                }
            }
            kept.extend((leaders[state] == state).then_some(state));
        }
        kept.retain(|&state| leaders[state] == state);
        let number = |state: usize| kept.partition_point(|&other| other < leader(&leaders, state)) as u32;
        // The states between the digits of one place come after those.
        let (radix, mut between, mut next) = (self.numeration.radix(), IndexSet::new(), Vec::new());
        for &state in &kept {
            let targets = Vec::from_iter(self.rows[state].iter().flatten().map(|&to| number(to)));
            let usual = targets.iter().max_by_key(|&to| targets.iter().filter(|&other| other == to).count());
            let mut row =
                Vec::from_iter(self.rows[state].iter().map(|to| to.map_or(*usual.unwrap_or(&0), number)));
            while row.len() > radix {
                row = row
                    .chunks(radix)
                    .map(|run| (kept.len() + between.insert_full(run.to_vec()).0) as u32)
                    .collect();
            }
            next.extend(row);
        }
        let outputs =
            kept.iter().map(|&state| self.outputs[state].unwrap_or(0)).chain(between.iter().map(|_| 0));
        let outputs = Vec::from_iter(outputs);
        next.extend(between.into_iter().flatten());
        Ok(Automaton::new(self.numeration, self.arity, is_outcome, &next, &outputs))
    }
}
