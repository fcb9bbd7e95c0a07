//! `grundy judge`

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek};
use std::path::Path;

use grundy::{Budget, Game};

use super::*;

/// Answers beyond this wait in a temporary file, so that they take little of what `--memory` leaves over.
const SPOOLED_BYTES: usize = 1 << 20;

/// Read a contest's input and print its output
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy judge halving < stones.in
  grundy judge osho powers.in
  grundy judge 'param l, r; take l..r' --input 'case(N l r N*n)' --output First Second")]
pub(crate) struct Judge {
    #[arg(help = GAME_HELP)]
    game: String,
    /// The input's file [default: stdin], and parameters that the input does not give, such as b=6
    #[arg(value_name = "FILE | PARAMETER")]
    words: Vec<String>,
    #[command(flatten)]
    formats: Formats,
    /// The last player to move loses
    #[arg(long)]
    misere: bool,
    /// Rest no answer on a conjecture
    #[arg(long)]
    certain: bool,
    #[command(flatten)]
    limits: Limits,
}

/// The flags that stand in for the `input` and `output` statements.
#[derive(Args)]
pub(crate) struct Formats {
    /// What the input holds, in order [default: the game's own, or 'T T*case(N N*n)']
    #[arg(long, value_name = "LAYOUT")]
    pub(crate) input: Option<String>,
    /// The lines for a first-player win and for a loss; they may hold {case}, {value}, {moves} and other expressions
    #[arg(long, num_args = 2, value_names = ["FIRST", "SECOND"], allow_hyphen_values = true, action = clap::ArgAction::Set)]
    pub(crate) output: Vec<String>,
}

impl Formats {
    pub(crate) fn apply(&self, game: Game) -> Result<Game> {
        let texts = if let [first, second] = &self.output[..] { Some([&**first, second]) } else { None };
        Ok(if self.input.is_none() && texts.is_none() {
            game
        } else {
            game.with_formats(self.input.as_deref(), texts)?
        })
    }
}

impl Judge {
    pub(crate) fn run(self) -> Result {
        let is_parameter =
            |word: &&String| game_arg::assignment(word).is_some() && !Path::new(word).is_file();
        let (parameters, files): (Vec<_>, Vec<_>) = self.words.iter().partition(is_parameter);
        let game = self.formats.apply(game_arg::load_with(&self.game, &parameters, &self.limits)?)?;
        let game = if self.misere { game.misere() } else { game };
        let input: Box<dyn Read> = match files[..] {
            [path] if path != "-" => {
                Box::new(File::open(path).map_err(|error| Failure::unreadable(Path::new(path), &error))?)
            }
            [] | [_] => Box::new(io::stdin().lock()),
            [_, extra, ..] => {
                let message = format!("`{extra}` is a second input");
                return Err(Failure::usage(message, "judge one file at a time"));
            }
        };
        // JSON waits for the last case, so that an error leaves stdout empty.
        let mut spool = tempfile::spooled_tempfile(SPOOLED_BYTES);
        let judge = |budget: &Budget| match self.limits.json {
            true => game.judge(input, BufWriter::new(&mut spool), self.certain, budget),
            false => game.judge(input, Out, self.certain, budget),
        };
        // A bar would get in the way of answers or typing on the same terminal.
        let judgement = match io::stdout().is_terminal() || (files.is_empty() && io::stdin().is_terminal()) {
            true => judge(&self.limits.budget(DefaultTimeout::Unlimited)),
            false => self.limits.run(DefaultTimeout::Unlimited, judge),
        }??;
        spool.rewind()?;
        self.limits.print(Report::judgement(&judgement, BufReader::new(spool)))
    }
}
