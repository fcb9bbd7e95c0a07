//! Whether the first line was a header, such as a contest's `N M`. Only the whole graph can tell.

use std::ops::Range;

use super::draft::{Counts, Draft, number};
use super::{WHOLE, quoted};
use crate::graph::names::{Interner, numeral};
use crate::graph::{Builder, STRIDE};
use grundy_core::{Result, Setting};

/// The least memory that a vertex takes: its name, and its place in each array.
const BYTES_OF_A_VERTEX: u64 = 24;

pub(super) fn settle_first_line(draft: &mut Draft<'_>) -> Result<()> {
    if let Some(vertices) = draft.count.filter(|_| draft.notes.may_be_undirected && !draft.has_lists) {
        return try_tree(draft, vertices);
    }
    let (line, [from, to], others) = match (draft.counts, &draft.builder.edges[..]) {
        (Counts::Promised(line, vertices, edges), _) => return try_counts(draft, line, vertices, edges),
        (Counts::Possible(line), [first, others @ ..]) => (line, *first, others),
        _ => return Ok(()),
    };
    let name = |vertex: u32| draft.builder.interner.names.get(vertex as usize);
    if let (Some(vertices @ 1..), Some(edges)) = (numeral(name(from)), numeral(name(to))) {
        return try_counts(draft, line, vertices, edges);
    }
    if from != to && others.len() > 1 && !others.as_flattened().iter().any(|&end| end == from || end == to) {
        let (from, to) = (quoted(name(from)), quoted(name(to)));
        let message = format!("line {line} is read as an edge, though no other edge has {from} or {to}");
        draft.notes.add(message, &header_or_edge());
    }
    Ok(())
}

/// Takes a lone N for a header, if the N − 1 edges of a contest's tree follow.
fn try_tree(draft: &mut Draft<'_>, vertices: u32) -> Result<()> {
    let builder = &mut draft.builder;
    let _lease = builder.meter.lease(4 * builder.interner.names.len() as u64)?;
    let numbers: Vec<u32> = builder.interner.names.iter().map(number).collect();
    let ends = || builder.edges.as_flattened().iter().map(|&end| numbers[end as usize]);
    let base = u32::from(ends().all(|end| end > 0));
    let help = format!("if it is a vertex, use {}", Setting::Header.to("no"));
    if builder.edges.len() + 1 != vertices as usize || ends().any(|end| end - base >= vertices) {
        let message = format!("the first line, `{vertices}`, is read as a vertex");
        draft.notes.add(message, "if it is a header, add the number of edges to it");
        return Ok(());
    }
    draft.notes.add(format!("the first line is read as a header: {vertices} vertices, from {base}"), &help);
    renumber(builder, &numbers, base..base + vertices)
}

/// Takes the counts for a header if they fit.
fn try_counts(draft: &mut Draft<'_>, line: u64, vertices: u32, edges: u32) -> Result<()> {
    let (builder, notes) = (&mut draft.builder, &mut draft.notes);
    let is_promised = matches!(draft.counts, Counts::Promised(..));
    let _lease = builder.meter.lease(4 * builder.interner.names.len() as u64)?;
    let numbers: Vec<u32> = builder.interner.names.iter().map(number).collect();
    // Unless the line was known for a header, it became the first edge.
    let skip = usize::from(!is_promised);
    let (rows, (mut least, mut most)) = (builder.edges.len() - skip, draft.lone_range);
    for ends in builder.edges[skip..].as_flattened().chunks(STRIDE) {
        builder.meter.tick(5 * ends.len() as u64)?;
        for &end in ends {
            (least, most) = (least.min(numbers[end as usize]), most.max(numbers[end as usize]));
        }
    }
    let base = u32::from(least > 0);
    let (in_range, counted) = (most < vertices + base, rows == edges as usize);
    let misfit = match counted {
        true => format!("the vertices are not {vertices} numbered from 0 or 1"),
        false => format!("{rows} edges follow, not {edges}"),
    };
    if is_promised && !(in_range && counted) {
        notes.add(format!("line {line} is skipped as a header, but {misfit}"), WHOLE);
    }
    if in_range && (counted || is_promised) {
        let (last, may_start_at_0) = (vertices + base - 1, base == 1 && most < vertices);
        let mut message = format!(
            "line {line} is read as a header: {vertices} vertices, {base} to {last}, and {edges} edges"
        );
        if may_start_at_0 {
            message +=
                &format!(" (no edge has 0 or {vertices}; a line with just `0` would number them from 0)");
        }
        if !is_promised || may_start_at_0 {
            notes.add(message, &format!("if it is an edge, use {}", Setting::Header.to("no")));
        }
        builder.edges.drain(..skip);
        return renumber(builder, &numbers, base..last + 1);
    }
    // Any list of numbered edges may fit one of the two counts by chance; a spoilt header has a likely N.
    let likely = most.abs_diff(vertices) <= 1 + vertices / 4;
    if !is_promised && rows > 0 && edges > 0 && (counted || in_range) && likely {
        let message = format!("line {line} is read as an edge, and not as a header `N M`, since {misfit}");
        notes.add(message, &header_or_edge());
    }
    Ok(())
}

/// Makes the vertices those of `range`, in order.
fn renumber(builder: &mut Builder<'_>, numbers: &[u32], range: Range<u32>) -> Result<()> {
    for ends in builder.edges.as_flattened_mut().chunks_mut(STRIDE) {
        ends.iter_mut().for_each(|end| *end = numbers[*end as usize] - range.start);
        builder.meter.tick(5 * ends.len() as u64)?;
    }
    builder.interner = Interner::new(builder.meter)?;
    // Refuse an absurd count at once.
    builder.meter.lease(BYTES_OF_A_VERTEX * range.len() as u64)?;
    for vertex in range {
        builder.vertex(itoa::Buffer::new().format(vertex))?;
        builder.meter.tick(40)?;
    }
    Ok(())
}

fn header_or_edge() -> String {
    let [yes, no] = ["yes", "no"].map(|answer| Setting::Header.to(answer));
    format!("if it is a header, use {yes}; {no} silences this note")
}
