//! The values of a graph's vertices, in each format.

use std::io::Write;

use super::json::{Text, list};
use super::page::Column::{Left, Right};
use super::words::{joined, shown};
use super::{Report, TableFormat, TableView};
use crate::{GraphValues, Result, Status, Value, Winner};

/// A longer name would push the other columns off a screen.
const WIDEST_NAME: usize = 40;
/// How many winning moves a row names, so that it stays on a line.
const MOVES_SHOWN: usize = 5;

fn vertices(values: GraphValues<'_>, picked: &[usize]) -> impl Iterator<Item = usize> + Clone {
    picked.iter().copied().chain(0..if picked.is_empty() { values.graph().vertex_count() } else { 0 })
}

fn outcome(values: GraphValues<'_>, vertex: usize) -> String {
    let name = |(at, to)| if at < MOVES_SHOWN { shown(values.graph().name(to)) } else { "…".to_owned() };
    let moves: Vec<_> = values.winning_options(vertex).take(MOVES_SHOWN + 1).enumerate().map(name).collect();
    match values.winner(vertex) {
        Winner::First if moves.is_empty() => "wins".to_owned(),
        Winner::First => format!("wins → {}", moves.join(" ")),
        Winner::Second => "loses".to_owned(),
        _ => "draws".to_owned(),
    }
}

impl<'a> Report<'a> {
    /// The table of the `picked` vertices, or of all if there are none.
    pub fn graph(values: GraphValues<'a>, picked: &'a [usize], view: TableView) -> Result<Report<'a>> {
        view.check(None, !picked.is_empty())?;
        let name = move |at| values.graph().name(at);
        let rows =
            vertices(values, picked).filter(move |&at| !view.losing || values.winner(at) == Winner::Second);
        let row = move |at| {
            object! { position => name(at), value => Text(values.value(at)), winner => Text(values.winner(at)) }
        };
        let json = object! { status => Text(Status::Computed), rows => list(rows.clone().map(row)) };
        let report = Report::new(json, move |page| match view.format {
            TableFormat::Csv => values.write_csv(rows, page),
            TableFormat::Dot => values.write_dot(page),
            _ if view.losing => rows.map(name).try_for_each(|name| writeln!(page, "{}", shown(name))),
            _ => page.table([Left(0), Right(2), Left(2)], WIDEST_NAME, |row| {
                row(&[&"vertex", &"value", &"the player to move"])?;
                let outcome = |at| std::fmt::from_fn(move |f| f.write_str(&outcome(values, at)));
                rows.clone().try_for_each(|at| row(&[&shown(name(at)), &values.value(at), &outcome(at)]))
            }),
        });
        Ok(report.of_graph(values))
    }

    /// Counts and a histogram of the `picked` vertices, or of all if there are none.
    pub fn graph_summary(values: GraphValues<'a>, picked: &[usize]) -> Report<'a> {
        let (mut histogram, mut argmax) = (Vec::new(), None);
        let [mut count, mut edges, mut infinite, mut drawn] = [0; 4];
        for vertex in vertices(values, picked) {
            (count, edges) = (count + 1, edges + values.graph().options(vertex).len());
            let Value::Finite(value) = values.value(vertex) else {
                infinite += 1;
                drawn += usize::from(values.winner(vertex) == Winner::Draw);
                continue;
            };
            let value = value.as_int().to_u64().unwrap_or_default() as usize;
            if value >= histogram.len() {
                histogram.resize(value + 1, 0usize);
                argmax = Some(values.graph().name(vertex));
            }
            histogram[value] += 1;
        }
        let (losing, max) = (histogram.first().copied().unwrap_or(0), histogram.len().checked_sub(1));
        let json = object! {
            count => Text(count), edges => Text(edges), max => max.map(Text), argmax => argmax,
            losing => Text(losing), infinite => Text(infinite), drawn => Text(drawn),
            status => Text(Status::Computed), histogram => list(histogram.clone().into_iter().map(Text)),
        };
        let report = Report::new(json, move |page| {
            writeln!(page, "vertices   {count}\nedges      {edges}\nlosing     {losing}")?;
            if infinite > 0 {
                writeln!(page, "infinite   {infinite}\ndrawn      {drawn}")?;
            }
            let Some((max, name)) = max.zip(argmax.map(shown)) else { return Ok(()) };
            writeln!(page, "largest    {max}, first at {name}\nhistogram  {}", joined(histogram.iter(), " "))
        });
        report.of_graph(values)
    }

    fn of_graph(self, values: GraphValues<'_>) -> Report<'a> {
        let method = match values.is_acyclic() {
            true => "the values are computed by a depth-first search",
            false => "the graph has cycles, so the values are computed by Smith's labelling",
        };
        Report { methods: vec![method.to_owned()], ..self }
    }
}
