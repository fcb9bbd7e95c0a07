//! Graphs, from lists or from a file.

use grundy::report::{Report, TableView};
use grundy::{Budget, Component, Error, GraphFormat, GraphReader, GraphValues};
use pyo3::prelude::*;

use crate::convert::{Drawn, Said, drawn, exception, said, with_keywords};
use crate::sum::Part;
use crate::table::format;
use crate::work::Limits;

/// How a file is read.
#[derive(FromPyObject)]
pub(crate) struct Reading {
    ending: String,
    format: Option<String>,
    header: Option<bool>,
    edge_columns: Option<(String, String)>,
    undirected: bool,
}

impl Reading {
    fn reader(&self) -> grundy::Result<GraphReader> {
        let reader = GraphReader::new().ending(&self.ending).undirected(self.undirected);
        let reader = self.header.into_iter().fold(reader, GraphReader::header);
        let reader =
            self.edge_columns.iter().fold(reader, |reader, (from, to)| reader.edge_columns(from, to));
        Ok(match self.format.as_deref() {
            None => reader,
            Some("edges") => reader.format(GraphFormat::Edges),
            Some("adjacency") => reader.format(GraphFormat::Adjacency),
            Some("csv") => reader.format(GraphFormat::Csv),
            Some("dot") => reader.format(GraphFormat::Dot),
            Some("json") => reader.format(GraphFormat::Json),
            Some(other) => {
                return Err(Error::input(format!("`{other}` is no format"))
                    .with_help("they are edges, adjacency, csv, dot and json"));
            }
        })
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Graph(pub(crate) grundy::Graph);

impl Graph {
    fn labelled(&self, misere: bool, budget: &Budget) -> grundy::Result<GraphValues<'_>> {
        if misere { self.0.misere_values(budget) } else { self.0.values(budget) }
    }
}

#[pymethods]
impl Graph {
    /// The names are distinct, and each list has indexes of them.
    #[new]
    fn new(py: Python<'_>, names: Vec<String>, lists: Vec<Vec<usize>>, limits: Limits) -> PyResult<Graph> {
        // Naming every vertex first keeps their order.
        let rows =
            names.iter().map(|name| (name, &[][..])).chain(names.iter().zip(lists.iter().map(Vec::as_slice)));
        let rows = rows.map(|(name, list)| (name, list.iter().filter_map(|&head| names.get(head))));
        limits.run(py, |_| grundy::Graph::from_options(rows).map(Graph))
    }

    /// The names, the lists, whether the file says that it is directed, and the notes of a file's graph.
    #[staticmethod]
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn read(
        py: Python<'_>,
        data: &[u8],
        reading: Reading,
        limits: Limits,
    ) -> PyResult<(Vec<String>, Vec<Vec<usize>>, Option<bool>, Vec<String>)> {
        limits.run(py, |budget| {
            let (graph, notes, is_directed) = reading.reader()?.read_either(data, budget)?;
            let vertices = 0..graph.vertex_count();
            let names = vertices.clone().map(|vertex| graph.name(vertex).to_owned()).collect();
            let notes = notes.iter().map(|note| with_keywords(note).to_string()).collect();
            Ok((names, vertices.map(|vertex| graph.options(vertex).collect()).collect(), is_directed, notes))
        })
    }

    fn token(&self, py: Python<'_>, name: &str) -> PyResult<Part> {
        Component::token(&self.0, name).map(Part).map_err(|error| exception(py, &error))
    }

    fn report(&self, py: Python<'_>, misere: bool, form: &str, limits: Limits) -> PyResult<Said> {
        limits.run(py, |budget| {
            let (values, mut view) = (self.labelled(misere, budget)?, TableView::default());
            view.format = format(form)?;
            said(|| Report::graph(values, &[], view))
        })
    }

    fn plot(
        &self,
        py: Python<'_>,
        misere: bool,
        roots: Vec<String>,
        title: Option<&str>,
        limits: Limits,
    ) -> PyResult<Drawn> {
        limits.run(py, |budget| {
            let roots = roots.iter().map(|name| self.0.vertex(name)).collect::<Result<Vec<_>, _>>()?;
            Ok(drawn(self.labelled(misere, budget)?.plot(&roots, budget)?, title))
        })
    }
}
