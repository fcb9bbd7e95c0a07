//! `GAME PARAMETER… --to CORNER` or `--graph FILE VERTEX…`, for `table` and `plot`.

use std::path::{Path, PathBuf};

use clap::Args;
use grundy::{Budget, Game, GraphValues, Int, Position, Table};

use crate::checkpoint_arg::CheckpointFile;
use crate::failure::{Failure, Result};
use crate::game_arg::{self, GAME_HELP};
use crate::graph_file::{self, GraphArgs};
use crate::limits::{DefaultTimeout, Limits};

#[derive(Args)]
pub(crate) struct TableArgs {
    #[arg(help = GAME_HELP, required_unless_present = "graph", allow_negative_numbers = true)]
    game: Option<String>,
    /// Values of the game's parameters, such as b=6 or S=1,3,4
    #[arg(value_name = "PARAMETER", allow_negative_numbers = true)]
    parameters: Vec<String>,
    /// The last position, such as 1e6 or 30,40; 10 means 10,10 for pairs. With r=5,c=8, the table is of the game's start over those parameters
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true, required_unless_present = "graph")]
    to: Option<String>,
    /// The first position [default: 0]
    #[arg(long, value_name = "CORNER", allow_negative_numbers = true)]
    from: Option<String>,
    /// A graph's file in place of a game, or - for stdin; name vertices to print only those, or to draw what they reach
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "from"])]
    pub(crate) graph: Option<PathBuf>,
    /// The last player to move loses; the values are misère values
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    graph_args: GraphArgs,
    #[command(flatten)]
    pub(crate) limits: Limits,
}

impl TableArgs {
    /// The game and its parameters, or the vertices.
    pub(crate) fn words(&self) -> Vec<&str> {
        self.game.iter().chain(&self.parameters).map(String::as_str).collect()
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce(&Budget) -> grundy::Result<T>) -> Result<T> {
        Ok(self.limits.run(DefaultTimeout::Unlimited, work)?)
    }

    pub(crate) fn game(&self) -> Result<Game> {
        let game = game_arg::load_as(
            self.game.as_deref().unwrap_or_default(),
            &self.parameters,
            &self.graph_args,
            &self.limits,
        )?;
        Ok(if self.misere { game.misere() } else { game })
    }

    /// How many numbers a position of the table has.
    pub(crate) fn axes(&self, game: &Game) -> Result<usize> {
        Ok(settings(self.to.as_deref())?.map_or(game.position_names().len(), |settings| settings.len()))
    }

    fn table_of_starts(&self, game: &Game, last: &[(&str, Int)]) -> Result<Table> {
        let names = Vec::from_iter(last.iter().map(|setting| setting.0));
        let from = match settings(self.from.as_deref())? {
            None => self.from.as_deref().unwrap_or("0").parse()?,
            Some(first) => {
                if let Some((name, _)) = first.iter().find(|setting| !names.contains(&setting.0)) {
                    return Err(Failure::usage(
                        format!("`--from` names `{name}`, and `--to` does not"),
                        "give it an end, or a fixed value after the game",
                    ));
                }
                let value =
                    |name| first.iter().rfind(|setting| setting.0 == name).map(|setting| setting.1.clone());
                Position::from_iter(names.iter().map(|&name| value(name).unwrap_or_default()))
            }
        };
        let to = Position::from_iter(last.iter().map(|setting| &setting.1));
        self.run(|budget| game.table_of_starts(&names, from, to, budget))
    }

    pub(crate) fn table(&self, game: &Game, checkpoint: Option<CheckpointFile>) -> Result<Table> {
        match settings(self.to.as_deref())? {
            Some(_) if checkpoint.is_some() => {
                return Err(Failure::usage(
                    "a table over parameters has no checkpoint",
                    "leave out `--checkpoint`",
                ));
            }
            Some(last) => return self.table_of_starts(game, &last),
            None => {}
        }
        let corner = |text: &Option<String>| text.as_deref().unwrap_or("0").parse::<Position>();
        let (from, to) = (corner(&self.from)?, corner(&self.to)?);
        self.run(|budget| match checkpoint {
            Some(file) => game.table_with_checkpoint(from, to, file, budget),
            None => game.table_between(from, to, budget),
        })
    }

    /// Gives `show` the values of the graph, and the vertices that are named.
    pub(crate) fn with_graph(
        &self,
        path: &Path,
        show: impl FnOnce(GraphValues, &[usize]) -> Result,
    ) -> Result {
        let graph =
            self.limits.run(DefaultTimeout::Unlimited, |budget| self.graph_args.load(path, budget))?;
        let vertices = graph_file::vertices(&graph, &self.words())?;
        let values =
            |budget: &_| if self.misere { graph.misere_values(budget) } else { graph.values(budget) };
        show(self.run(values)?, &vertices)
    }
}

/// The parameters of a corner like `r=5,c=8`, with their values.
fn settings(corner: Option<&str>) -> Result<Option<Vec<(&str, Int)>>> {
    let Some(corner) = corner.filter(|corner| corner.contains('=')) else { return Ok(None) };
    let setting = |piece| {
        let unnamed =
            || Failure::usage(format!("in `{corner}`, `{piece}` names no parameter"), "write each as `r=5`");
        let (name, value) = game_arg::assignment(piece).ok_or_else(unnamed)?;
        Ok((name, value.parse()?))
    };
    corner.split(',').map(str::trim).map(setting).collect::<Result<_>>().map(Some)
}
