//! The options of a game that only cuts its list into pieces, as ranges. No piece is copied.

use std::ops::Range;

use super::{GO_ON, Mover, STOP, Scope};
use crate::lang::{Function, PartRule};
use crate::{Node, Position, Result, Rules, Set, Var};

/// An option with more pieces is left to the definition, which claims their memory.
const MAX_PIECES: usize = 1 << 10;

/// The indexes of a part, if it is a plain slice of the position.
fn indexes(part: &PartRule) -> Option<&Set> {
    let Node::Call(Function::Slice, arguments) = part.position[0].node() else { return None };
    match (arguments[0].node(), arguments[1].node(), &part.copies) {
        (Node::Var(Var::Position(0)), Node::Set(set), None) if matches!(**set, Set::Range { .. }) => {
            Some(set)
        }
        _ => None,
    }
}

impl Rules {
    /// Whether [`Mover::for_each_cut`] takes these rules.
    pub fn only_cuts(&self) -> bool {
        let mut parts = self.rules.iter().flat_map(|rule| &rule.parts);
        self.arity() == 1
            && !self.has_tuples()
            && self.requires.is_empty()
            && parts.all(|part| indexes(part).is_some())
    }
}

impl Mover<'_> {
    /// Visits the pieces of each option of a list with `len` entries. False, perhaps after some of the options,
    /// leaves the position to [`Mover::for_each`].
    pub fn for_each_cut(
        &self,
        position: &Position,
        len: usize,
        visit: &mut dyn FnMut(&[Range<usize>]) -> Result<()>,
    ) -> Result<bool> {
        let (scope, mut pieces) = (Scope::at(position, &[], self.meter), Vec::new());
        for rule in &self.rules.rules {
            let walk = self.turns(rule, &rule.clauses, &scope, &mut |scope| {
                pieces.clear();
                for part in &rule.parts {
                    let walk = scope.turns(&part.clauses, &mut |scope| {
                        self.meter.tick(30)?;
                        let piece = indexes(part).and_then(|set| scope.runs_of(set, len));
                        let piece = piece.filter(|_| pieces.len() < MAX_PIECES);
                        Ok(piece.map_or(STOP, |[piece, _]| {
                            pieces.push(piece);
                            GO_ON
                        }))
                    })?;
                    if walk.is_break() {
                        return Ok(STOP);
                    }
                }
                self.meter.tick(10).and_then(|()| visit(&pieces)).map(|()| GO_ON)
            })?;
            if walk.is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
