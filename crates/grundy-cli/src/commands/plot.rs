//! `grundy plot`

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use grundy::{Position, Status};
use serde_json::json;

use crate::failure::{self, Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::graph_file::{self, GraphArgs};
use crate::limits::{Limits, Patience};
use crate::output_file::OutputFile;

/// Draw the Grundy values, in the terminal or as SVG or PNG
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy plot halving --to 1000
  grundy plot wythoff --to 300 -o wythoff.png
  grundy plot --graph moves.txt -o moves.svg")]
pub(crate) struct Plot {
    #[arg(help = GAME_HELP, required_unless_present = "graph", allow_negative_numbers = true)]
    game: Option<String>,
    /// Values of the game's parameters, such as b=6 or S=1,3,4
    #[arg(value_name = "PARAMETER", allow_negative_numbers = true)]
    parameters: Vec<String>,
    /// The last position, such as 1e6 or 30,40; 10 means 10,10 for pairs
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true, required_unless_present = "graph")]
    to: Option<String>,
    /// The first position [default: 0]
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true)]
    from: Option<String>,
    /// A graph's file in place of a game, or - for stdin; name vertices to draw only what they reach
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "from"])]
    graph: Option<PathBuf>,
    /// Write the picture to a file that ends in .svg or .png
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The picture's title [default: the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The last player to move loses; the values are misère values
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    graph_args: GraphArgs,
    #[command(flatten)]
    limits: Limits,
}

type Encoder = fn(&grundy::Plot) -> Vec<u8>;

fn encoder(path: &Path) -> Result<Encoder> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(|plot| plot.svg().into_bytes()),
        Some("png") => Ok(grundy::Plot::png),
        _ => Err(Failure::usage(
            format!("`{}` does not end in .svg or .png", path.display()),
            "the ending chooses the format; leave out -o to draw in the terminal",
        )),
    }
}

impl Plot {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result {
        let file =
            self.output.as_deref().map(|path| Ok::<_, Failure>((encoder(path)?, OutputFile::check(path)?)));
        let file = file.transpose()?;
        let words: Vec<&str> = self.game.iter().chain(&self.parameters).map(String::as_str).collect();
        let (plot, status) = match &self.graph {
            Some(path) => (self.graph(path, &words)?, Status::Computed),
            None => self.table(&words)?,
        };
        let plot = self.title.iter().fold(plot, |plot, title| plot.title(title));
        if let Some((encode, file)) = &file {
            file.write(&encode(&plot))?;
        }
        let text = |colour| {
            let size = terminal_size::terminal_size_of(io::stdout());
            let (columns, rows) = size.map_or((80, 24), |(columns, rows)| (columns.0.into(), rows.0.into()));
            plot.text(columns, rows, colour)
        };
        if self.limits.json {
            let (path, text) =
                (self.output.as_deref().map(Path::to_string_lossy), file.is_none().then(|| text(false)));
            writeln!(out, "{}", json!({ "status": status.to_string(), "file": path, "text": text }))?;
        } else if file.is_none() {
            let colour = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            out.write_all(text(colour).as_bytes())?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn graph(&self, path: &Path, names: &[&str]) -> Result<grundy::Plot> {
        let plot = self.limits.run(Patience::Unlimited, |budget| -> Result<_> {
            let graph = self.graph_args.load(path, budget)?;
            let values = if self.misere { graph.misere_values(budget) } else { graph.values(budget) }?;
            Ok(values.plot(&graph_file::vertices(&graph, names)?, budget)?)
        })?;
        let name = path.file_name().filter(|&name| name != "-");
        Ok(name.into_iter().fold(plot, |plot, name| plot.title(&name.to_string_lossy())))
    }

    /// `words` are the game and its parameters.
    fn table(&self, words: &[&str]) -> Result<(grundy::Plot, Status)> {
        let game = game_arg::load_with(words[0], &words[1..])?;
        let game = if self.misere { game.misere() } else { game };
        if let count @ 3.. = game.position_names().len() {
            let message = format!("a plot shows games of one or two numbers, and this one has {count}");
            return Err(Failure::usage(message, "`grundy table` shows it a slice at a time"));
        }
        let corner = |text: &Option<String>| text.as_deref().unwrap_or("0").parse::<Position>();
        let (from, to) = (corner(&self.from)?, corner(&self.to)?);
        let table = self.limits.run(Patience::Unlimited, |budget| game.table_between(from, to, budget))?;
        if self.limits.verbose || table.status() != Status::Computed {
            failure::note(format!("the values are {}: {}", table.status(), table.method()));
        }
        let title: Vec<&str> = words.iter().flat_map(|word| word.split_whitespace()).collect();
        Ok((table.plot()?.title(&title.join(" ")), table.status()))
    }
}
