//! A theorem about all values of the parameters that the input gives. A new value then costs no analysis.

use crate::game::Game;
use crate::proof;
use grundy_compiler::HotLaw;
use grundy_core::eval::Calls;
use grundy_core::{Argument, Arguments, Expr, Int, Law, Meter, Position, Result, Rules, Scope};

pub(super) struct Shortcut {
    law: Law,
    arguments: Arguments,
    /// What the theorem and the rules ask of those parameters.
    conditions: Vec<Expr>,
    /// Whether the conditions hold, if they have been tested since a parameter changed.
    applies: Option<bool>,
    /// The rules with only those parameters left in them.
    rules: Rules,
    hot: HotLaw,
}

impl Shortcut {
    pub(super) fn of(game: &Game, read: &[usize], meter: &Meter) -> Result<Option<Shortcut>> {
        let arguments = game.arguments(meter)?;
        let rules = game.rules.bind(&arguments, meter);
        // A default that could not be written into the rules changes with the input, which the shortcut would miss.
        let is_settled = rules.symbolic().iter().all(|param| read.contains(param)) && rules.wins.is_none();
        Ok(proof::by_shape(&rules, meter).filter(|_| is_settled).map(|proof| {
            let fixed = rules.requires.iter().filter(|require| require.is_fixed());
            let conditions = fixed.chain(proof.conditions()).cloned().collect();
            Shortcut {
                law: proof.law().clone(),
                arguments,
                conditions,
                applies: None,
                rules,
                hot: HotLaw::default(),
            }
        }))
    }

    pub(super) fn set(&mut self, param: usize, value: &Argument) {
        (self.arguments[param], self.applies) = (Some(value.clone()), None);
    }

    #[inline]
    pub(super) fn value(&mut self, position: &Position, meter: &Meter) -> Result<Option<Int>> {
        let scope = Scope::new(position, &self.arguments, meter);
        if !*self.applies.get_or_insert_with(|| scope.all_hold(&self.conditions).unwrap_or(false)) {
            return Ok(None);
        }
        self.rules.check_position(position, &self.arguments, meter)?;
        self.hot.value(&self.law, scope, &mut Calls::default()).map(Some)
    }
}
