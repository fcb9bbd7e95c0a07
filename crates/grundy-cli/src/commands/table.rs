//! `grundy table`

use grundy::report::{TableFormat, TableView};

use super::*;

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Rows and columns, to be read
    Grid,
    /// A header, then a line for each position
    Csv,
    /// Lines `n value`, as in the OEIS
    Bfile,
    /// With --losing, lines `1 0`, `2 2`, …: the losing heaps as a b-file
    Sequence,
    /// A Graphviz graph of the moves, with the winning ones marked
    Dot,
}

/// Print the Grundy values of all positions up to a corner
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy table 'take 1..n/2' --to 40
  grundy table wythoff --to 10 --format csv
  grundy table cram --to r=4,c=7
  grundy table 0.6 --to 1e6 --summary
  grundy table 0.6 --to 1e9 --summary --checkpoint officers.table
  grundy table --graph moves.txt --format dot")]
pub(crate) struct Table {
    /// How to write the values
    #[arg(long, default_value = "grid", conflicts_with_all = ["json", "summary"])]
    format: Format,
    /// Values in a row of the grid [default: the period on a terminal, or 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), conflicts_with = "graph")]
    columns: Option<u32>,
    /// Print only the positions that the player to move loses
    #[arg(long, conflicts_with = "summary")]
    losing: bool,
    /// Print only the count, the largest value, a checksum and a histogram
    #[arg(long)]
    summary: bool,
    #[arg(long, value_name = "FILE", help = CHECKPOINT_HELP, conflicts_with = "graph")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    args: TableArgs,
}

impl Table {
    pub(crate) fn run(self) -> Result {
        let (args, mut view) = (&self.args, TableView::default());
        (view.losing, view.columns) = (self.losing, self.columns.map(|columns| columns as usize));
        (view.width, view.underlines) = (output::screen().map(|screen| screen.0), output::has_colour());
        view.format = match self.format {
            Format::Grid => TableFormat::Grid,
            Format::Csv => TableFormat::Csv,
            Format::Bfile => TableFormat::Bfile,
            Format::Sequence => TableFormat::Sequence,
            Format::Dot => TableFormat::Dot,
        };
        if let Some(path) = &args.graph {
            view.check(None, !args.words().is_empty())?;
            return args.with_graph(path, |values, picked| match self.summary {
                true => args.limits.print(Report::graph_summary(values, picked)),
                false => args.limits.print(Report::graph(values, picked, view)?),
            });
        }
        let game = args.game()?;
        view.check_axes(Some(args.axes(&game)?), false)?;
        let table = args.table(&game, self.checkpoint.as_deref().map(CheckpointFile::check).transpose()?)?;
        match self.summary {
            true => args.limits.print(args.run(|budget| Report::summary(&table, args.limits.json, budget))?),
            false => args.limits.print(args.run(|budget| Report::table(&game, &table, view, budget))?),
        }
    }
}
