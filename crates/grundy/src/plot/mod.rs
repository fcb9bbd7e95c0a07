//! Pictures of values: in a terminal, as SVG, or as PNG.

mod axis;
mod font;
mod heat;
mod layers;
mod network;
mod png;
mod scatter;
mod scene;
mod svg;
mod table;
mod terminal;
#[cfg(test)]
mod tests;

use std::fmt;

use crate::graph::GraphValues;
use axis::{Axis, grouped};
use grundy_core::{Budget, Error, Result};
use heat::Heat;
use layers::Network;
use scatter::Scatter;
use scene::Scene;
use terminal::Screen;

/// A picture of a game's values. It holds bins and not positions, so it is small whatever the table's size.
///
/// ```
/// use grundy::{Budget, Graph};
///
/// let graph = Graph::from_edges([("a", "b"), ("b", "c")])?;
/// let plot = graph.values(&Budget::new())?.plot(&[], &Budget::new())?.title("A path");
/// assert!(plot.svg().contains("<title>A path</title>"));
/// assert!(plot.text(80, 24, false).contains("wins → c"));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Plot {
    title: String,
    subtitle: String,
    subject: Subject,
}

enum Subject {
    Scatter(Scatter),
    Heat(Heat),
    Network(Network),
}

impl Plot {
    /// Sets the title. One that is too long is cut short.
    #[must_use]
    pub fn title(mut self, title: &str) -> Plot {
        title.clone_into(&mut self.title);
        self
    }

    /// The picture as SVG, with its font inside.
    pub fn svg(&self) -> String {
        svg::Svg(&self.scene()).to_string()
    }

    /// The picture as PNG, at two pixels to one of the SVG.
    pub fn png(&self) -> Vec<u8> {
        png::render(&self.scene())
    }

    /// The picture as lines for a terminal of this size, which is taken to be at least 40 by 15, with ANSI
    /// colours if `colour` is true. A graph takes a line for each vertex, however many rows there are.
    pub fn text(&self, columns: usize, rows: usize, colour: bool) -> String {
        let (columns, rows) = (columns.clamp(40, 1000), rows.clamp(15, 500));
        let mut screen = Screen { columns, rows, colour, text: String::new() };
        screen.heading(&self.title, &self.subtitle);
        match &self.subject {
            Subject::Scatter(scatter) => scatter.print(&mut screen),
            Subject::Heat(heat) => heat.print(&mut screen),
            Subject::Network(network) => network.print(&mut screen),
        }
        screen.text
    }

    fn scene(&self) -> Scene {
        match &self.subject {
            Subject::Scatter(scatter) => scatter.scene(&self.title, &self.subtitle),
            Subject::Heat(heat) => heat.scene(&self.title, &self.subtitle),
            Subject::Network(network) => network.scene(&self.title, &self.subtitle),
        }
    }
}

impl fmt::Debug for Plot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plot")
            .field("title", &self.title)
            .field("subtitle", &self.subtitle)
            .finish_non_exhaustive()
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count as u64), if count == 1 { one } else { many })
}

impl GraphValues<'_> {
    /// A layered drawing, with values and winning edges, of what can be reached from `roots`, or of the whole
    /// graph if there are none. Past 300 vertices, or fewer if the edges are very many, the picture is instead a
    /// scatter plot of value against layer.
    ///
    /// # Errors
    /// If the graph has no vertices, or the budget runs out.
    ///
    /// # Panics
    /// If a root is not a vertex.
    pub fn plot(&self, roots: &[usize], budget: &Budget) -> Result<Plot> {
        let meter = budget.start();
        let (values, kind) = (*self, if self.labels.misere { "misère" } else { "Grundy" });
        let layered = layers::layered(values, roots, &meter)?;
        let top = layered.iter().map(|&(_, layer)| layer).max();
        let top = top.ok_or_else(|| Error::input("the graph has no vertices to draw"))?;
        let edges = layered.iter().map(|&(vertex, _)| self.graph.successors(vertex).len()).sum();
        let size = counted(layered.len(), "vertex", "vertices") + " and " + &counted(edges, "edge", "edges");
        let title = "Token game on a graph".to_owned();
        if let Some(network) = Network::new(values, &layered) {
            let subtitle = format!("{size}, each vertex with its {kind} value g (computed)");
            return Ok(Plot { title, subtitle, subject: Subject::Network(network.arranged()) });
        }
        let point = |&(vertex, layer): &(u32, u32)| Some((layer.into(), values.labels.get(vertex)?.into()));
        let points = layered.iter().filter_map(point);
        let largest = points.clone().map(|(_, value)| value).max().unwrap_or(0);
        let x = Axis::new("layer (moves to the end)", 0, top.into());
        let mut scatter = Scatter::new(&x, &Axis::new("value", 0, largest));
        scatter.extend(points.clone());
        let mut subtitle = format!("{size} are too many to draw: the vertices by layer and {kind} value");
        if let infinite @ 1.. = layered.len() - points.count() {
            subtitle += &format!(", without the {} of infinite value", grouped(infinite as u64));
        }
        Ok(Plot { title, subtitle, subject: Subject::Scatter(scatter) })
    }
}
