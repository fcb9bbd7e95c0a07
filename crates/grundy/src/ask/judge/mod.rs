//! Reads a contest's input and writes its output.

mod cases;
mod numbers;
mod reader;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};

use crate::game::Game;
use grundy_core::lang::{Layout, Template};
use grundy_core::{Budget, Error, Result, Rules, Status};

/// What a run of [`Game::judge`] came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The number of cases answered.
    pub cases: u64,
    /// The weakest status of any answer.
    pub status: Status,
    /// The first conjecture that an answer rests on, with how far it was tested.
    pub conjecture: Option<String>,
}

impl Game {
    /// The same game with another `input` statement, such as `T T*case(N N*n)`.
    pub fn with_input(&self, layout: &str) -> Result<Game> {
        let input = Some(Layout::parse(layout, &self.rules)?);
        Ok(self.with_rules(Rules { input, ..(*self.rules).clone() }))
    }

    /// The same game with another `output` statement: the texts for a first-player win and for a loss.
    pub fn with_output(&self, first: &str, second: &str) -> Result<Game> {
        let output = Some([Template::parse(first)?, Template::parse(second)?]);
        Ok(self.with_rules(Rules { output, ..(*self.rules).clone() }))
    }

    /// The same game in misère play, as if its rules said `misere`.
    #[must_use]
    pub fn misere(&self) -> Game {
        self.with_rules(Rules { misere: true, ..(*self.rules).clone() })
    }

    /// Answers a contest's input, case by case as it comes, in the formats of the game's `input` and `output`.
    /// With `certain`, no answer rests on a conjecture. The outer error is a failure to write.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let mut output = Vec::new();
    /// Game::named("osho")?.judge("3  1 2 3  1 7 3  2 6 11 3 2".as_bytes(), &mut output, false, &Budget::new())??;
    /// assert_eq!(output, b"2\n1\n2\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn judge(
        &self,
        mut input: impl Read,
        mut output: impl Write,
        certain: bool,
        budget: &Budget,
    ) -> io::Result<Result<Judgement>> {
        let (meter, mut failure) = (budget.start(), None);
        let mut write = |line: &str, flush: bool| {
            let written =
                output.write_all(line.as_bytes()).and_then(|()| if flush { output.flush() } else { Ok(()) });
            written.map_err(|error| {
                failure = Some(error);
                Error::input("the output cannot be written")
            })
        };
        let judgement = reader::run(self, &mut input, &mut write, certain, &meter);
        failure.map_or_else(|| output.flush().map(|()| judgement), Err)
    }
}
