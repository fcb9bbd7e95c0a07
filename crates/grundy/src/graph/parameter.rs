//! A graph from a file as the value of a game's parameter.

use std::io::Read;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::read::Direction;
use super::{Graph, GraphReader};
use crate::game::{Game, Roles, Vertices};
use grundy_core::error::Diagnostic;
use grundy_core::text::excerpt;
use grundy_core::{Budget, Collection, Datum, Error, ErrorKind, Meter, Result, Setting};

/// The memory of a vertex and of an arc, as a name, a list and a set.
const VERTEX_BYTES: u64 = 256;
const ARC_BYTES: u64 = 64;

impl GraphReader {
    /// The game with the graph in `input` as the value of a parameter: the list of each vertex's set of neighbours.
    /// The rules see the vertices as numbers from 0, in the order of the file, and [`Component`](crate::Component)s
    /// spell them by name.
    ///
    /// The file may be undirected. If it does not say, its edges go one way, unless the rules require otherwise or
    /// [`GraphReader::undirected`] is set.
    ///
    /// ```
    /// use grundy::{Budget, Component, Game, GraphReader};
    ///
    /// let (file, game) = ("graph { a -- b -- c }".as_bytes(), Game::named("node-kayles")?);
    /// let (game, _notes) = GraphReader::new().read_parameter(file, &game, "G", &Budget::new())?;
    /// let start = game.start(&Budget::new())?.unwrap();
    /// assert_eq!(Component::new(&game, start).to_string(), "{a,b,c}");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn read_parameter(
        &self,
        input: impl Read,
        game: &Game,
        parameter: &str,
        budget: &Budget,
    ) -> Result<(Game, Vec<Diagnostic>)> {
        let parameter = game.param(parameter)?;
        let game = game.with_graph_type(parameter)?;
        let (graph, mut notes, is_directed) = self.read_either(input, budget)?;
        game.on_graph(parameter, &graph, is_directed, &mut notes, budget).map(|game| (game, notes))
    }

    /// Like [`GraphReader::read`] for a file that may be undirected. It gives each edge as it is listed, and whether
    /// the graph is directed, if that is said.
    #[doc(hidden)]
    pub fn read_either(
        &self,
        mut input: impl Read,
        budget: &Budget,
    ) -> Result<(Graph, Vec<Diagnostic>, Option<bool>)> {
        let (graph, notes, direction) = self.read_from(&mut input, true, budget)?;
        Ok((
            graph,
            notes,
            if self.undirected { Some(false) } else { direction.map(|own| own != Direction::Both) },
        ))
    }
}

impl Game {
    /// What [`GraphReader::read_parameter`] does for a graph in memory, which may not say whether it is directed.
    #[doc(hidden)]
    pub fn with_graph(
        &self,
        parameter: &str,
        graph: &Graph,
        is_directed: Option<bool>,
        budget: &Budget,
    ) -> Result<Game> {
        let parameter = self.param(parameter)?;
        self.with_graph_type(parameter)?.on_graph(parameter, graph, is_directed, &mut Vec::new(), budget)
    }

    fn on_graph(
        self,
        parameter: usize,
        graph: &Graph,
        is_directed: Option<bool>,
        notes: &mut Vec<Diagnostic>,
        budget: &Budget,
    ) -> Result<Game> {
        let (mut game, meter) = (self, budget.start());
        let _lease = meter
            .lease(VERTEX_BYTES * graph.vertex_count() as u64 + ARC_BYTES * graph.edge_count() as u64)?;
        let vertices = match game.vertices.take().filter(|vertices| vertices.parameter != parameter) {
            Some(vertices) => vertices,
            None => Arc::new(named(&game, parameter, graph)?),
        };
        let with = |is_both_ways| {
            let game = game.with_argument(parameter, neighbours(graph, &vertices, is_both_ways, &meter)?)?;
            if let Some(failed) = game.rules.failed_requirement(&game.given, &meter) {
                let error = Error::input("the graph is of the wrong kind: it fails this requirement");
                return Err(error.at(failed.span()).in_text(&game.rules.text));
            }
            meter.check().map(|()| Game { vertices: Some(vertices.clone()), ..game })
        };
        let is_both_ways = is_directed == Some(false);
        let arcs =
            || graph.vertices().flat_map(|tail| graph.successors(tail).iter().map(move |&head| [tail, head]));
        let listed = FxHashSet::from_iter(arcs().filter(|_| !is_both_ways));
        let one_way = arcs().find(|&[tail, head]| !listed.contains(&[head, tail]));
        let one_way = one_way.map(|ends| ends.map(|end| excerpt(graph.name(end as usize))));
        let Some([tail, head]) = one_way.filter(|_| !is_both_ways) else {
            return with(is_both_ways);
        };
        let help = format!("to read every edge both ways, use {}", Setting::Undirected);
        let game = match (with(false), is_directed) {
            (Ok(game), None) => {
                let message =
                    format!("the edges are read one way, so `{tail}` leads to `{head}` and not back");
                notes.push(Diagnostic::new(message).with_help(help));
                game
            }
            (Err(error), None) if error.kind() == ErrorKind::Input => with(true)?,
            (Err(error), _) if error.kind() == ErrorKind::Input => {
                with(true)?;
                let message = format!(
                    "the game needs an undirected graph, and `{tail}` leads to `{head}` but not back"
                );
                return Err(Error::input(message).with_help(help));
            }
            (game, _) => game?,
        };
        Ok(game)
    }
}

fn named(game: &Game, parameter: usize, graph: &Graph) -> Result<Vertices> {
    let roles = Roles::of(&game.rules, parameter);
    let is_early =
        |&other: &usize| other != parameter && roles.parameters[other] && game.given[other].is_some();
    if let Some(other) = (0..game.given.len()).find(is_early) {
        let [other, own] = [other, parameter].map(|place| &game.rules.params[place].name);
        return Err(Error::input(format!("`{other}` names vertices before there are any"))
            .with_help(format!("give `{own}` first")));
    }
    let names = IndexSet::from_iter((0..graph.vertex_count()).map(|vertex| graph.name(vertex).into()));
    Ok(Vertices { parameter, names, roles })
}

/// The graph on `vertices`, which may be those of another file.
fn neighbours(graph: &Graph, vertices: &Vertices, is_both_ways: bool, meter: &Meter) -> Result<Datum> {
    let number = |vertex| {
        let name = graph.name(vertex);
        let lacking = || {
            Error::input(format!("the first graph has no vertex `{}`", excerpt(name)))
                .with_help("name every vertex in the first file")
        };
        meter.tick(100).and_then(|()| vertices.names.get_index_of(name).ok_or_else(lacking))
    };
    let numbers = (0..graph.vertex_count()).map(number).collect::<Result<Vec<_>>>()?;
    let mut lists = vec![Vec::new(); vertices.names.len()];
    for (vertex, &tail) in numbers.iter().enumerate() {
        meter.tick(100 + 100 * graph.options(vertex).len() as u64)?;
        for head in graph.options(vertex).map(|head| numbers[head]) {
            lists[tail].push(head);
            lists[head].extend(is_both_ways.then_some(tail));
        }
    }
    Ok(Datum::of(Collection::List, lists.into_iter().map(|list| Datum::of(Collection::Set, list))))
}
