//! The file behind `--graph` or `G=@FILE`, and the flags that say how to read it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::{Args, ValueEnum};
use grundy::{Budget, Diagnostic, ErrorKind, Game, Graph, GraphFormat, GraphReader};

use crate::failure::{self, Failure, Result};

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Lines `a b` or `a -> b`
    Edges,
    /// Lines `a: b c d`, or `a b c d`
    Adjacency,
    /// An edge in each row, between commas, semicolons or tabs
    #[value(alias = "tsv")]
    Csv,
    /// A Graphviz digraph
    Dot,
    /// JSON or Python: a dictionary of lists, a list of edges, or node-link data
    #[value(alias = "python")]
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Header {
    Yes,
    No,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Graph files")]
pub(crate) struct GraphArgs {
    /// The format of the graph's file [default: told from its content and ending]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    graph_format: Option<Format>,
    /// Whether the graph's first row is a header: column names, or a contest's `N M` [default: if it fits]
    #[arg(long, value_name = "yes|no", ignore_case = true, hide_possible_values = true)]
    header: Option<Header>,
    /// The two columns that hold the edges, by the header's names or by numbers from 1
    #[arg(long, value_name = "FROM,TO", value_parser = two_columns)]
    edge_columns: Option<(String, String)>,
    /// Read every edge of G=@FILE both ways
    #[arg(long, conflicts_with = "graph")]
    undirected: bool,
}

fn two_columns(text: &str) -> std::result::Result<(String, String), &'static str> {
    let columns =
        text.split_once(',').filter(|(from, to)| !from.is_empty() && !to.is_empty() && !to.contains(','));
    columns
        .map(|(from, to)| (from.into(), to.into()))
        .ok_or("give two columns, as in `source,target` or `2,3`")
}

impl GraphArgs {
    /// Refuses flags that no file is there for.
    pub(crate) fn need_a_file(&self, has_file: bool) -> Result<()> {
        let given = [
            ("graph-format", self.graph_format.is_some()),
            ("header", self.header.is_some()),
            ("edge-columns", self.edge_columns.is_some()),
            ("undirected", self.undirected),
        ];
        given.iter().find(|flag| flag.1 && !has_file).map_or(Ok(()), |(flag, _)| {
            Err(Failure::usage(
                format!("`--{flag}` is for a graph's file"),
                "name one with `--graph FILE`, or as a parameter: `G=@FILE`",
            ))
        })
    }

    pub(crate) fn load(&self, path: &Path, budget: &Budget) -> Result<Graph> {
        self.read(path, |reader, input| reader.read(input, budget))
    }

    pub(crate) fn load_parameter(
        &self,
        path: &Path,
        game: &Game,
        name: &str,
        budget: &Budget,
    ) -> Result<Game> {
        self.read(path, |reader, input| reader.read_parameter(input, game, name, budget))
    }

    /// Reads the file, or stdin for `-`, and shows the notes.
    fn read<T>(
        &self,
        path: &Path,
        read: impl FnOnce(GraphReader, Box<dyn Read>) -> grundy::Result<(T, Vec<Diagnostic>)>,
    ) -> Result<T> {
        let mut reader = GraphReader::new()
            .undirected(self.undirected)
            .ending(&path.extension().unwrap_or_default().to_string_lossy());
        if let Some(format) = self.graph_format {
            reader = reader.format(match format {
                Format::Edges => GraphFormat::Edges,
                Format::Adjacency => GraphFormat::Adjacency,
                Format::Csv => GraphFormat::Csv,
                Format::Dot => GraphFormat::Dot,
                Format::Json => GraphFormat::Json,
            });
        }
        if let Some(header) = self.header {
            reader = reader.header(header == Header::Yes);
        }
        if let Some((from, to)) = &self.edge_columns {
            reader = reader.edge_columns(from, to);
        }
        let (input, name): (Box<dyn Read>, _) = if path == Path::new("-") {
            (Box::new(io::stdin()), "stdin".into())
        } else {
            (
                Box::new(File::open(path).map_err(|error| Failure::unreadable(path, &error))?),
                path.to_string_lossy(),
            )
        };
        let (graph, notes) = read(reader, input).map_err(|error| match error.kind() {
            ErrorKind::Input => error.reword(|cause| format!("{name}: {cause}")),
            _ => error,
        })?;
        notes.iter().for_each(|note| failure::note(format_args!("{name}: {}", failure::with_flags(note))));
        Ok(graph)
    }
}

/// The vertices of these names.
pub(crate) fn vertices(graph: &Graph, names: &[&str]) -> grundy::Result<Vec<usize>> {
    names.iter().map(|name| graph.vertex(name)).collect()
}
