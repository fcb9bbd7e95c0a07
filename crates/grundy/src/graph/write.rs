//! A graph with its values, in other programs' formats.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, Write};

use super::GraphValues;
use super::read::is_blank;
use crate::outcome::Winner;

impl GraphValues<'_> {
    /// Writes the header `vertex,value` and a row for each of `vertices`. A name that a spreadsheet would run
    /// as a formula, such as `=A1`, gets an apostrophe in front. Give a buffered writer.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_csv(
        &self,
        vertices: impl IntoIterator<Item = usize>,
        mut out: impl Write,
    ) -> io::Result<()> {
        writeln!(out, "vertex,value")?;
        vertices.into_iter().try_for_each(|vertex| {
            writeln!(out, "{},{}", csv_cell(self.graph.name(vertex)), self.value(vertex))
        })
    }

    /// Writes the graph as Graphviz DOT, each vertex with its value. Losing vertices are filled, drawn ones are
    /// dashed, and the edges by which a lone token wins are bold and red. Give a buffered writer.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        let graph = self.graph;
        out.write_all(DOT_OPENING.as_bytes())?;
        for vertex in 0..graph.vertex_count() {
            let (name, value, winner) = (graph.name(vertex), self.value(vertex), self.winner(vertex));
            write!(out, "{}", DotVertex { name, value, winner, boxed: true })?;
        }
        for from in 0..graph.vertex_count() {
            for (to, wins) in self.marked_options(from) {
                write!(out, "{}", DotEdge { from: graph.name(from), to: graph.name(to), wins })?;
            }
        }
        writeln!(out, "}}")
    }
}

pub(crate) const DOT_OPENING: &str =
    "digraph game {\n  node [shape=box, style=rounded];\n  edge [color=gray50];\n";

pub(crate) struct DotVertex<'a, V> {
    pub(crate) name: &'a str,
    pub(crate) value: V,
    pub(crate) winner: Winner,
    pub(crate) boxed: bool,
}

impl<V: Display> Display for DotVertex<'_, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = match self.winner {
            Winner::First => "",
            Winner::Second => ", style=\"rounded,filled\", fillcolor=gold",
            Winner::Draw => ", style=\"rounded,dashed\"",
        };
        let border = if self.boxed { "" } else { ", penwidth=0" };
        // Graphviz expands entities and escapes in a label.
        let (id, label) = (dot_id(self.name), escaped(self.name).replace('&', "&amp;"));
        writeln!(f, "  {id} [label=\"{label}\\ng = {}\"{style}{border}];", self.value)
    }
}

pub(crate) struct DotEdge<'a> {
    pub(crate) from: &'a str,
    pub(crate) to: &'a str,
    pub(crate) wins: bool,
}

impl Display for DotEdge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = if self.wins { " [color=\"#D55E00\", penwidth=2.5]" } else { "" };
        writeln!(f, "  {} -> {}{style};", dot_id(self.from), dot_id(self.to))
    }
}

fn escaped(name: &str) -> String {
    name.replace('\\', "\\\\").replace('"', "\\\"")
}

/// An id keeps its backslashes, so in quotes an odd one cannot come before a quote or a line's end.
fn dot_id(name: &str) -> String {
    let odd = name.replace("\\\\", "");
    if !(odd.ends_with('\\') || odd.contains("\\\"") || odd.contains("\\\n")) {
        format!("\"{}\"", name.replace('"', "\\\""))
    } else if name.contains(['<', '>']) {
        format!("\"{}\"", escaped(name))
    } else {
        format!("<{name}>")
    }
}

fn csv_cell(name: &str) -> Cow<'_, str> {
    // A spreadsheet skips what cannot be seen, and may take wide signs for plain ones.
    let seen = name.trim_start_matches(|c: char| is_blank(c) || c.is_control());
    let is_signed = seen.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_signed_number(seen);
    let formula = name.chars().nth(1).is_some() && (is_signed || name.starts_with(['\t', '\r']));
    if formula || name.contains([',', ';', '"', '\t', '\n', '\r']) || name.trim() != name {
        format!("\"{}{}\"", if formula { "'" } else { "" }, name.replace('"', "\"\"")).into()
    } else {
        name.into()
    }
}

fn is_signed_number(name: &str) -> bool {
    name.parse::<f64>().is_ok_and(f64::is_finite)
}

#[cfg(test)]
mod tests {
    use crate::{Budget, Graph, GraphReader};

    #[test]
    fn any_name_comes_back_from_dot() {
        let names = [
            "a\"b",
            "end\\",
            "\\N",
            "node",
            "x\" -> \"y",
            "two\nlines",
            "a\\\\b",
            "a\\b",
            "\\\"",
            "&lt;",
            "<b>",
            "",
            "é;}",
        ];
        let graph = Graph::from_edges(names.iter().zip(&names[1..])).unwrap();
        let mut dot = Vec::new();
        graph.values(&Budget::new()).unwrap().write_dot(&mut dot).unwrap();
        let (again, _) = GraphReader::new().read(&dot[..], &Budget::new()).unwrap();
        assert_eq!((0..again.vertex_count()).map(|vertex| again.name(vertex)).collect::<Vec<_>>(), names);
        assert_eq!(again.edge_count(), 12);
        assert_eq!(String::from_utf8(dot).unwrap().matches("penwidth").count(), 6);
    }

    #[test]
    fn names_stay_text_in_csv() {
        let graph = Graph::from_edges([("=1+1", "a,\"b\""), ("-5", "-5"), ("-5", "=1+1")]).unwrap();
        let mut csv = Vec::new();
        graph.values(&Budget::new()).unwrap().write_csv(0..3, &mut csv).unwrap();
        assert_eq!(csv, b"vertex,value\n\"'=1+1\",1\n\"a,\"\"b\"\"\",0\n-5,inf{1}\n");
        for blank in ["", " ", "  ", "\t", "\n", "\u{A0}", "\u{3000}", "\u{FEFF}", " \x01"] {
            for sign in ['=', '+', '-', '@', '＝'] {
                assert_eq!(super::csv_cell(&format!("{blank}{sign}A1")), format!("\"'{blank}{sign}A1\""));
            }
        }
    }
}
