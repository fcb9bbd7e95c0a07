//! Reads a contest's input and writes its output.

mod answer;
mod cases;
mod frame;
mod reader;
mod shortcut;
#[cfg(test)]
mod tests;
mod winning;
mod words;

use std::io::{self, Read, Write};

use crate::game::Game;
use grundy_core::{Budget, Error, Result, Status};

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
