//! Numbers for the positions of all the games and graphs in a sum.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::budget::{Lease, Meter};
use crate::error::{Error, Result};
use crate::eval::{Flow, GO_ON};
use crate::int::Int;
use crate::lang::Rules;
use crate::position::{Part, Position};
use crate::proof;
use crate::search::RuleSearch;
use crate::solve::component::Place;
use crate::solve::{Component, moves};

/// Numbered positions, each with its number of copies.
pub(super) type Parts = Vec<(u32, Int)>;

pub(super) struct Atoms {
    boards: Vec<Board>,
    atoms: IndexSet<(usize, Position), FxBuildHasher>,
    lease: Lease,
}

/// A game or a graph.
struct Board {
    sample: Component,
    /// The bound rules, and a search in normal play, which finds their cycles and faults.
    rules: Option<(Arc<Rules>, RuleSearch)>,
    is_tame_by_theorem: bool,
}

impl Atoms {
    pub(super) fn new(meter: &Meter) -> Result<Atoms> {
        Ok(Atoms { boards: Vec::new(), atoms: IndexSet::default(), lease: meter.lease(0)? })
    }

    fn board(&mut self, component: &Component, meter: &Meter) -> Result<usize> {
        let is_same = |board: &Board| match (&board.sample.place, &component.place) {
            (Place::Rules(a, _), Place::Rules(b, _)) => Arc::ptr_eq(&a.rules, &b.rules) && a.given == b.given,
            (Place::Token(a, _), Place::Token(b, _)) => a.is_same(b),
            _ => false,
        };
        // Inputs with very many settings seldom return to an early one, and a second board for it does no harm.
        if let Some(index) =
            (0..self.boards.len()).rev().take(256).find(|&index| is_same(&self.boards[index]))
        {
            return Ok(index);
        }
        let rules = component.game().map(|game| game.bound(meter)).transpose()?;
        let is_tame_by_theorem = rules.as_deref().is_some_and(proof::swaps_in_misere_play);
        let rules =
            rules.map(|rules| Ok::<_, Error>((rules.clone(), RuleSearch::new(rules, meter)?))).transpose()?;
        self.boards.push(Board { sample: component.clone(), rules, is_tame_by_theorem });
        Ok(self.boards.len() - 1)
    }

    pub(super) fn is_tame_by_theorem(&mut self, component: &Component, meter: &Meter) -> Result<bool> {
        self.board(component, meter).map(|board| self.boards[board].is_tame_by_theorem)
    }

    /// Refuses a component that is illegal, or from which play may not end.
    pub(super) fn check(&mut self, component: &Component, meter: &Meter) -> Result<()> {
        let board = self.board(component, meter)?;
        match (&component.place, &mut self.boards[board].rules) {
            (Place::Rules(_, position), Some((rules, search))) => {
                rules.check_position(position, &[], meter)?;
                if crate::solve::effort::is_hopeless(rules, position, meter)? {
                    let message = format!(
                        "{position} is too large for misère play: no theorem shows that this game is tame, so it must be searched"
                    );
                    return Err(Error::no_answer(message));
                }
                search.value(position, meter).map(drop)
            }
            (Place::Token(graph, vertex), _) if !graph.labels(meter)?.is_acyclic() => {
                graph.need_an_end(*vertex, meter)
            }
            _ => Ok(()),
        }
    }

    /// The numbers of parts on the board of `component`.
    pub(super) fn of(&mut self, component: &Component, parts: &[Part], meter: &Meter) -> Result<Parts> {
        let board = self.board(component, meter)?;
        self.number(board, parts)
    }

    fn number(&mut self, board: usize, parts: &[Part]) -> Result<Parts> {
        let known = self.atoms.len();
        let parts = parts
            .iter()
            .map(|part| {
                (self.atoms.insert_full((board, part.position.clone())).0 as u32, part.copies.clone())
            })
            .collect();
        if self.atoms.len() / 64 != known / 64 {
            self.lease.resize(200 * self.atoms.len() as u64)?;
        }
        Ok(parts)
    }

    pub(super) fn for_each_option(
        &mut self,
        atom: u32,
        meter: &Meter,
        visit: &mut dyn FnMut(Parts) -> Result<Flow>,
    ) -> Result<()> {
        let (board, position) = self.atoms[atom as usize].clone();
        let Board { sample, rules, .. } = &self.boards[board];
        let (component, rules) =
            (sample.beside(&Part::single(position)), rules.as_ref().map(|rules| rules.0.clone()));
        let visit_parts =
            &mut |parts: &[Part]| meter.tick(60).and_then(|()| visit(self.number(board, parts)?));
        moves::for_each(&component, rules.as_deref(), meter, visit_parts).map(drop)
    }

    pub(super) fn options(&mut self, atom: u32, meter: &Meter) -> Result<Vec<Parts>> {
        let (mut options, mut lease) = (Vec::new(), meter.lease(0)?);
        self.for_each_option(atom, meter, &mut |parts| {
            options.push(parts);
            lease.resize(128 * options.len() as u64).map(|()| GO_ON)
        })?;
        Ok(options)
    }
}
