//! `grundy play`

use std::io::{BufRead, Read};

use grundy::report::Dialogue;

use super::*;
use crate::watcher;

/// A typed line can take about this many times its length in memory, once it is read as parts.
const BYTES_PER_TYPED_BYTE: u64 = 128;
/// Room for a few numbers of 10,000 digits, however little memory is allowed.
const SHORTEST_LINE_LIMIT: u64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Player {
    #[value(alias = "me")]
    You,
    #[value(alias = "grundy")]
    Computer,
}

/// Play a game, a sum or a graph against perfect play
#[derive(Args)]
#[command(
    after_help = "Examples:\n  grundy play nim 3 4 5\n  grundy play kayles 12 --first computer --misere"
)]
#[command(mut_arg("json", |flag| flag.hide(true)), mut_arg("verbose", |flag| flag.hide(true)))]
pub(crate) struct Play {
    /// Who moves first
    #[arg(long, value_name = "WHO", default_value = "you")]
    first: Player,
    #[command(flatten)]
    sum: SumArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Play {
    pub(crate) fn run(self, matches: &ArgMatches) -> Result {
        if self.limits.json {
            let help = "a program can get each move from `solve --json`";
            return Err(Failure::usage("`play` has no JSON form", help));
        }
        if self.sum.reads_stdin() {
            let message = "the moves come from stdin, so the graph cannot";
            return Err(Failure::usage(message, "put the graph in a file"));
        }
        let budget = self.limits.budget(DefaultTimeout::TenSeconds);
        let sum = self.sum.sum(matches, &budget)?;
        let mut dialogue =
            self.limits.run(DefaultTimeout::TenSeconds, |budget| Dialogue::new(sum, budget))?;
        // A failure to write shows when the prompt is flushed.
        let say = &mut |line: &dyn std::fmt::Display| _ = writeln!(Out, "{line}");
        watcher::allow(self.limits.timeout);
        let mut awaits = dialogue.open(self.first == Player::You, &budget, say)?;
        while awaits {
            watcher::allow(None);
            let line = self.ask()?;
            watcher::allow(self.limits.timeout);
            awaits = dialogue.reply(&line, &budget, say)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn ask(&self) -> Result<String> {
        write!(Out, "Your move: ").and_then(|()| Out.flush())?;
        let (most, mut bytes) =
            ((self.limits.memory / BYTES_PER_TYPED_BYTE).max(SHORTEST_LINE_LIMIT), vec![]);
        let read = io::stdin().lock().take(most + 1).read_until(b'\n', &mut bytes);
        if read.map_err(|error| Failure::unreadable("stdin".as_ref(), &error))? as u64 > most {
            let help = "put each move on a line of its own, or allow more with `--memory SIZE`";
            return Err(Failure::usage(format!("a line of stdin is longer than {most} bytes"), help));
        }
        let line = grundy::decode(&bytes).trim().to_owned();
        if bytes.is_empty() || !io::stdin().is_terminal() {
            writeln!(Out, "{}", line.escape_debug())?;
        }
        Ok(if bytes.is_empty() { "quit".to_owned() } else { line })
    }
}
