//! A removal game on one board, as its callers see it.

mod anatomy;
mod game;
mod searches;
mod symmetry;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::forest::Forest;
use crate::recognise::{self, Arcs, Moves, Removal};
pub use anatomy::{Anatomy, Piece};
use game::Game;
pub use game::Means;
use grundy_core::budget::GrowingLease;
use grundy_core::eval::Flow;
use grundy_core::{
    Datum, Entries, Error, ErrorKind, GO_ON, Int, Meter, Position, Result, Rules, STOP, attempt, excuse,
};

/// The memory of an element, in the few lists that hold something for each.
const ELEMENT_BYTES: u64 = 128;

enum Play {
    Listed(Box<Game>),
    /// See [`Moves::Cuts`].
    Cuts(Vec<(u32, Option<u32>, bool)>),
}

/// The moves of some rules on one set, and the values that have been found. It answers for the sets that it covers.
pub struct Board {
    elements: Vec<Int>,
    play: Play,
    arcs: Arcs,
    _lease: GrowingLease,
}

/// One move at a position.
#[derive(Debug)]
pub struct Taking {
    /// The elements that it is made at, and all that it removes.
    pub need: Vec<Int>,
    pub removed: Vec<Int>,
    /// Whether its need tells it from every other move: none has the same, or removes just that.
    pub is_sole: bool,
}

fn members(position: &Position) -> impl Iterator<Item = &Int> {
    position.entries().1.iter().filter_map(Datum::as_several).flat_map(|set| set.numbers())
}

impl Board {
    /// Whether it is worth trying [`Board::new`] on the positions of these rules.
    pub fn may_suit(rules: &Rules) -> bool {
        recognise::may_remove(rules)
    }

    /// The board of a legal position, if bound rules are those of a removal game there.
    pub fn new(rules: &Rules, position: &Position, meter: &Meter) -> Result<Option<Board>> {
        if !Board::may_suit(rules) {
            return Ok(None);
        }
        let elements = Vec::from_iter(members(position).cloned());
        let board =
            recognise::removal(rules, &elements, meter).and_then(|Removal { moves, arcs, mut lease }| {
                lease.grow(ELEMENT_BYTES * elements.len() as u64, meter)?;
                let play = match moves {
                    Moves::Listed(moves) => Play::Listed(Box::new(Game::new(moves, elements.len(), meter)?)),
                    Moves::Cuts(cuts) => Play::Cuts(cuts),
                };
                Ok(Board { elements, play, arcs, _lease: lease })
            });
        match board {
            // Whether the general search could do with less is for the caller to say.
            Err(error) if error.kind() == ErrorKind::Memory => Err(error),
            board => Ok(attempt(excuse(board))?.flatten()),
        }
    }

    fn presence(&self, position: &Position) -> Option<Vec<bool>> {
        let mut members = members(position).peekable();
        let is_present =
            Vec::from_iter(self.elements.iter().map(|element| members.next_if_eq(&element).is_some()));
        (members.next().is_none() && self.arcs.allow(&is_present)).then_some(is_present)
    }

    pub fn covers(&self, position: &Position) -> bool {
        self.presence(position).is_some()
    }

    fn present(&self, position: &Position, meter: &Meter) -> Result<Vec<bool>> {
        meter.tick(100 + 20 * self.elements.len() as u64)?;
        self.presence(position).ok_or_else(|| Error::no_answer("the position is not on this board"))
    }

    /// A failure says how far the search has come.
    pub fn value(&mut self, position: &Position, meter: &Meter) -> Result<u32> {
        let is_present = self.present(position, meter)?;
        let game = match &mut self.play {
            Play::Cuts(cuts) => return Ok(forest(cuts, &is_present).value),
            Play::Listed(game) => game,
        };
        let components = game.components(&game.legal(&is_present), meter)?;
        let value = game.sum(&components, meter).map_err(|error| {
            let (mut excluded, searched) = (game.excluded(&components), game.searches.searched());
            excluded.sort_unstable();
            match error.kind() {
                ErrorKind::Timeout | ErrorKind::Memory => {
                    error.reword(|cause| format!("{cause}; {}", progress(searched, &excluded)))
                }
                _ => error,
            }
        })?;
        game.searches.make_room(meter).map(|()| value)
    }

    /// Whether the player to move wins, which may take far less than the value.
    pub fn wins(&mut self, position: &Position, meter: &Meter) -> Result<bool> {
        let is_present = self.present(position, meter)?;
        let Play::Listed(game) = &mut self.play else { return Ok(self.value(position, meter)? != 0) };
        let components = game.components(&game.legal(&is_present), meter)?;
        Ok(game.move_to_mirror(&components, 0, meter)?.is_some() || !game.has_value(&components, 0, meter)?)
    }

    /// Visits the options that have a value, some of them twice.
    pub fn options_with(
        &mut self,
        position: &Position,
        wanted: u32,
        meter: &Meter,
        visit: &mut dyn FnMut(Position) -> Result<Flow>,
    ) -> Result<Flow> {
        let (is_present, elements) = (self.present(position, meter)?, &self.elements);
        let mut leave = |removed: &[u32]| {
            let mut is_left = is_present.clone();
            removed.iter().for_each(|&element| is_left[element as usize] = false);
            meter.tick(100 + 20 * elements.len() as u64)?;
            visit(Position::set(
                elements.iter().zip(is_left).filter(|element| element.1).map(|element| element.0),
            ))
        };
        match &mut self.play {
            Play::Listed(game) => {
                let components = game.components(&game.legal(&is_present), meter)?;
                game.moves_to(&components, wanted, meter, &mut |made| leave(&made.remove))
            }
            Play::Cuts(cuts) => {
                for cut in forest(cuts, &is_present).cuts(wanted) {
                    if leave(&self.arcs.closure(&[cut], meter)?)?.is_break() {
                        return Ok(STOP);
                    }
                }
                Ok(GO_ON)
            }
        }
    }

    /// The legal moves that need one of these ascending elements.
    pub fn takings(&self, position: &Position, among: &[Int], meter: &Meter) -> Result<Vec<Taking>> {
        let is_present = self.present(position, meter)?;
        let named = |places: &[u32]| {
            let present = places.iter().filter(|&&place| is_present[place as usize]);
            Vec::from_iter(present.map(|&place| self.elements[place as usize].clone()))
        };
        let is_among = |place: &u32| {
            is_present[*place as usize] && among.binary_search(&self.elements[*place as usize]).is_ok()
        };
        match &self.play {
            Play::Listed(game) => {
                let moves = game.legal(&is_present).into_iter().map(|own| &game.moves[own as usize]);
                let (mut takings, mut meanings) = (Vec::new(), FxHashMap::<_, FxHashSet<_>>::default());
                for own in moves.filter(|own| own.need.iter().any(is_among)) {
                    meter.tick(200 + 50 * own.remove.len() as u64)?;
                    let (need, removed) = (named(&own.need), named(&own.remove));
                    [&need, &removed].into_iter().for_each(|typed| {
                        _ = meanings.entry(typed.clone()).or_default().insert(removed.clone())
                    });
                    takings.push(Taking { need, removed, is_sole: true });
                }
                for Taking { need, removed, is_sole } in &mut takings {
                    // Otherwise the moves that it could be taken for may not be among these.
                    *is_sole = need.iter().all(|own| removed.binary_search(own).is_ok())
                        && meanings[need].len() == 1;
                }
                Ok(takings)
            }
            // A cut below another of them is not wanted, and all those would take long to list.
            Play::Cuts(cuts) => {
                let tops = cuts.iter().filter(|(own, parent, is_cut)| {
                    *is_cut && is_among(own) && !parent.as_ref().is_some_and(is_among)
                });
                tops.map(|&(own, ..)| {
                    Ok(Taking {
                        need: named(&[own]),
                        removed: named(&self.arcs.closure(&[own], meter)?),
                        is_sole: true,
                    })
                })
                .collect()
            }
        }
    }

    pub fn anatomy(&mut self, position: &Position, meter: &Meter) -> Result<Anatomy> {
        let is_present = self.present(position, meter)?;
        let cuts = match &mut self.play {
            Play::Listed(game) => return Anatomy::of(game, &self.elements, &is_present, meter),
            Play::Cuts(cuts) => cuts,
        };
        let named = |places: Vec<u32>| {
            Vec::from_iter(places.into_iter().map(|place| self.elements[place as usize].clone()))
        };
        let piece = |(vertices, value)| Piece {
            elements: named(vertices),
            value: Some(value),
            means: Means::Forest,
            like: None,
        };
        Ok(Anatomy {
            pieces: forest(cuts, &is_present).trees().into_iter().map(piece).collect(),
            ..Anatomy::default()
        })
    }

    /// What has given the value of a position, for those who ask.
    pub fn method(&self) -> String {
        match &self.play {
            Play::Cuts(_) => "the closed form for a forest".to_owned(),
            Play::Listed(game) => match game.searches.searched() {
                0 => "the components of a removal game, with no search".to_owned(),
                searched => format!("a search of {searched} positions of a removal game"),
            },
        }
    }
}

/// The forest of the elements that can be cut off. The others only pass their children's xor on.
fn forest(cuts: &[(u32, Option<u32>, bool)], is_present: &[bool]) -> Forest {
    let (mut vertices, mut nearest) = (Vec::new(), vec![None; is_present.len()]);
    for &(element, parent, is_cut) in cuts.iter().filter(|cut| is_present[cut.0 as usize]) {
        let above = parent.and_then(|parent| nearest[parent as usize]);
        nearest[element as usize] = if is_cut { Some(vertices.len()) } else { above };
        vertices.extend(is_cut.then_some((element, above)));
    }
    Forest::new(vertices)
}

fn progress(searched: u64, excluded: &[u32]) -> String {
    let values = match excluded {
        [] => "no value yet".to_owned(),
        [only] => format!("the value {only}"),
        [others @ .., last] => {
            format!("the values {} and {last}", Vec::from_iter(others.iter().map(u32::to_string)).join(", "))
        }
    };
    format!("the search reached {searched} positions, and has excluded {values}")
}
