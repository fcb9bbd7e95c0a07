//! Laws of misère play, which are about one position played alone.

use crate::game::Game;
use crate::proof;
use grundy_core::{Error, Meter, Result};

impl Game {
    /// The game itself or, if play is misère, the one whose normal values are its misère values.
    pub(crate) fn in_normal_play(&self, question: &str, meter: &Meter) -> Result<Game> {
        if !self.rules.misere {
            return Ok(self.clone());
        }
        self.refuse_win(true)?;
        let twin = proof::in_normal_play(&self.rules, &self.arguments(meter)?, meter)?;
        twin.map(|twin| self.with_rules(twin)).ok_or_else(|| {
            let why = match () {
                () if self.rules.splits() => "a move can leave several parts",
                () if !self.rules.is_numeric() => "the rules have lists, sets or texts",
                () => "a move leaves nothing, unless every parameter has a value and the empty position has no move",
            };
            Error::input(format!("{question} has no misère form where {why}"))
                .with_help("such a game can be solved, tabled, judged, counted and played; a game of heaps may have a quotient")
        })
    }
}
