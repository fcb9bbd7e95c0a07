//! The turns of clauses, and the parts that each leaves.

use super::expr::Binding;
use super::{Flow, GO_ON, Scope};
use crate::lang::PartRule;
use crate::{Clause, Datum, Error, Int, Part, Position, Result, Set};

impl Scope<'_> {
    /// Runs `task` with a value for one more local.
    #[inline]
    pub fn with<T>(&self, local: usize, value: Datum, task: impl FnOnce(&Scope) -> T) -> T {
        task(&Scope { bound: Some(&Binding { local, value, outer: self.bound }), ..*self })
    }

    /// Calls `turn` with the scope of each turn of `clauses`, until it stops the walk.
    pub fn turns(&self, clauses: &[Clause], turn: &mut dyn FnMut(&Scope) -> Result<Flow>) -> Result<Flow> {
        let Some((clause, inner)) = clauses.split_first() else { return turn(self) };
        let mut go_on = |local: &usize, value| match inner {
            [] => self.with(*local, value, &mut *turn),
            _ => self.with(*local, value, |scope| scope.turns(inner, turn)),
        };
        match clause {
            Clause::If(condition) if self.holds(condition)? => self.turns(inner, turn),
            Clause::If(_) => Ok(GO_ON),
            Clause::Let(local, value) => go_on(local, self.datum(value)?),
            Clause::For(local, Set::Of(list)) => self.each(list, &mut |entry| go_on(local, entry)),
            Clause::For(local, set) | Clause::Take(local, set) => {
                let limit = self.position.first().filter(|_| matches!(clause, Clause::Take(..)));
                self.members(set)?.each(limit, self.meter, &mut |member| go_on(local, member.into()))
            }
        }
    }

    /// Visits the parts of an option, in the turn that this scope describes.
    #[inline]
    pub fn parts(&self, parts: &[PartRule], visit: &mut impl FnMut(Part) -> Result<()>) -> Result<()> {
        for part in parts {
            let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| self.value(copies))?;
            if let (true, Some(expr)) = (copies.is_negative(), &part.copies) {
                let error = Error::input(format!("the number of copies is {copies}")).at(expr.span());
                return Err(error.with_help("guard the rule, or write `max(0, …)`"));
            }
            let mut add = |scope: &Scope| {
                visit(Part { position: scope.position_of(&part.position)?, copies: copies.clone() })
                    .map(|()| GO_ON)
            };
            if !copies.is_zero() {
                let _ =
                    if part.clauses.is_empty() { add(self) } else { self.turns(&part.clauses, &mut add) }?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn position_of(&self, entries: &[crate::Expr]) -> Result<Position> {
        if let [only] = entries {
            return self.datum(only).map(Position::single);
        }
        if !entries.iter().all(|entry| entry.of_type().is_number()) {
            return entries
                .iter()
                .map(|entry| self.datum(entry))
                .collect::<Result<smallvec::SmallVec<[_; 2]>>>()
                .map(Position::of);
        }
        let mut numbers = Position::default();
        for entry in entries {
            numbers.push(self.value(entry)?);
        }
        Ok(numbers)
    }
}
