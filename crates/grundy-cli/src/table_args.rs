//! `GAME PARAMETER… --to CORNER` or `--graph FILE VERTEX…`, for `table` and `plot`.

use std::path::{Path, PathBuf};

use clap::Args;
use grundy::{Budget, Game, GraphValues, Position, Table};

use crate::checkpoint_arg::CheckpointFile;
use crate::failure::Result;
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
    /// The last position, such as 1e6 or 30,40; 10 means 10,10 for pairs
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
        let game =
            game_arg::load_with(self.game.as_deref().unwrap_or_default(), &self.parameters, &self.limits)?;
        Ok(if self.misere { game.misere() } else { game })
    }

    pub(crate) fn table(&self, game: &Game, checkpoint: Option<CheckpointFile>) -> Result<Table> {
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
