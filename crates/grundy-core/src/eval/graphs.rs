//! Graphs, as lists of each vertex's set of neighbours.

use rustc_hash::FxHashSet;

use super::Members;
use super::faults::outside;
use super::operator::at_least;
use crate::datum::Several;
use crate::{Collection, Datum, Error, Gathering, Int, Meter, Result};

/// The memory and the work of a vertex's set, besides its members.
const VERTEX_BYTES: u64 = 100;
const VERTEX_WORK: u64 = 100;

/// The number of vertices, if they fit the memory.
fn count(vertices: &Int, meter: &Meter) -> Result<usize> {
    let count = vertices.to_usize().unwrap_or(usize::MAX);
    meter.lease((count as u64).saturating_mul(VERTEX_BYTES)).map(|_| count)
}

fn graph(neighbours: impl Iterator<Item = impl IntoIterator<Item = usize>>, meter: &Meter) -> Result<Datum> {
    let mut graph = Gathering::default();
    for set in neighbours {
        meter.tick(VERTEX_WORK)?;
        graph.push(Datum::of(Collection::Set, set), meter)?;
    }
    Ok(graph.finish(Collection::List))
}

pub(super) fn grid(rows: &Int, columns: &Int, meter: &Meter) -> Result<Datum> {
    [rows, columns].into_iter().try_for_each(|side| at_least(0, side, || "a side of a grid".to_owned()))?;
    let (cells, width) = (count(&(rows * columns), meter)?, columns.to_usize().unwrap_or(1));
    let around = |cell: usize| {
        let (left, right) =
            ((!cell.is_multiple_of(width)).then(|| cell - 1), (cell % width + 1 < width).then_some(cell + 1));
        [cell.checked_sub(width), left, right, Some(cell + width).filter(|&below| below < cells)]
            .into_iter()
            .flatten()
    };
    graph((0..cells).map(around), meter)
}

/// The vertices `0..=last`, with an arc from each of the first list to its partner in the second.
pub(super) fn joined(last: &Int, ends: [&Several; 2], is_both_ways: bool, meter: &Meter) -> Result<Datum> {
    at_least(0, last, || "the last vertex".to_owned())?;
    let [tails, heads] = ends.map(|list| list.items.len());
    if tails != heads {
        return Err(Error::input(format!(
            "the lists of ends have {tails} and {heads} entries, and must pair up"
        )));
    }
    let mut neighbours = vec![Vec::new(); count(&(last + 1), meter)?];
    let vertex = |end: &Int| {
        let help = "the first argument is the last vertex, so it is N where they are numbered from 1";
        let refusal =
            || Error::input(format!("an end is {end}, and the vertices are 0..{last}")).with_help(help);
        end.to_usize().filter(|_| end <= last).ok_or_else(refusal)
    };
    for (tail, head) in ends[0].numbers().zip(ends[1].numbers()) {
        let (tail, head) = (vertex(tail)?, vertex(head)?);
        meter.tick(VERTEX_WORK)?;
        neighbours[tail].push(head);
        neighbours[head].extend(is_both_ways.then_some(tail));
    }
    graph(neighbours.into_iter(), meter)
}

/// The members of `within` that paths within it reach from `root`.
pub(super) fn reach(graph: &Several, root: &Int, within: &Members, meter: &Meter) -> Result<Datum> {
    let (mut seen, mut pending, mut found) = (FxHashSet::default(), vec![root], Gathering::default());
    while let Some(vertex) = pending.pop() {
        meter.tick(30)?;
        if within.contains(vertex, meter)? && seen.insert(vertex) {
            let around = vertex.to_usize().and_then(|vertex| graph.items.get(vertex)?.as_several());
            pending.extend(around.ok_or_else(|| outside(vertex, graph.items.len()))?.numbers());
            found.push(vertex.into(), meter)?;
        }
    }
    Ok(found.finish(Collection::Set))
}
