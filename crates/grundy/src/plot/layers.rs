//! A graph in layers, after Sugiyama: which layer each vertex is in, and where along it.

use rustc_hash::FxHashMap;

use crate::graph::GraphValues;
use crate::outcome::{Value, Winner};
use grundy_core::{Meter, Result};

/// A graph with more of any of these is too large to read.
const MOST_VERTICES: usize = 300;
const MOST_SLOTS: usize = 12_000;
/// The sweeps that order the layers. As many again settle them.
const SWEEPS: usize = 24;
/// Pulling this much harder between passes keeps long edges straight.
const PULL_OF_PASSES: f32 = 4.0;

pub(super) struct Vertex {
    pub(super) name: String,
    pub(super) value: Value,
    pub(super) winner: Winner,
    /// The longest way down to an end, leaving out the edges that close cycles.
    pub(super) layer: usize,
    /// Each option, and whether the move wins.
    pub(super) options: Vec<(usize, bool)>,
}

/// The vertices that can be reached from `roots`, in the graph's order, each with its layer.
pub(super) fn layered(values: GraphValues<'_>, roots: &[usize], meter: &Meter) -> Result<Vec<(u32, u32)>> {
    let graph = values.graph;
    let _lease = meter.lease(graph.bytes() + 16 * graph.vertex_count() as u64)?;
    // Starting where no edge ends, the search turns the fewest edges upwards.
    let mut entered = vec![false; graph.vertex_count()];
    graph.vertices().flat_map(|from| graph.successors(from)).for_each(|&to| entered[to as usize] = true);
    let everywhere = graph.vertices().filter(|&vertex| !entered[vertex as usize]).chain(graph.vertices());
    let starts = roots.iter().map(|&root| root as u32).chain(everywhere.filter(|_| roots.is_empty()));
    // One more than the layer, and 0 until the search leaves the vertex.
    let mut heights = vec![0u32; graph.vertex_count()];
    graph.postorder(starts, meter, |vertex| {
        heights[vertex as usize] =
            1 + graph.successors(vertex).iter().map(|&to| heights[to as usize]).max().unwrap_or(0);
    })?;
    let reached = graph.vertices().zip(heights).filter(|&(_, height)| height > 0);
    Ok(reached.map(|(vertex, height)| (vertex, height - 1)).collect())
}

/// A vertex, or a place where edges pass through a layer.
pub(super) struct Slot {
    pub(super) layer: usize,
    pub(super) x: f32,
}

/// A stretch of edge between two layers that are next to each other.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) wins: bool,
}

/// The first slots are the vertices. Edges of one kind to one vertex share their slots, like rivers that join,
/// which keeps a dense game legible and leaves no doubt where an edge ends.
pub(super) struct Network {
    pub(super) vertices: Vec<Vertex>,
    pub(super) slots: Vec<Slot>,
    pub(super) links: Vec<Link>,
    pub(super) width: f32,
}

impl Network {
    /// `None` if the graph is too large to draw.
    pub(super) fn new(values: GraphValues<'_>, layered: &[(u32, u32)]) -> Option<Network> {
        if layered.len() > MOST_VERTICES {
            return None;
        }
        let place = |vertex: usize| layered.partition_point(|&(other, _)| (other as usize) < vertex);
        let describe = |&(vertex, layer): &(u32, u32)| Vertex {
            name: values.graph.name(vertex as usize).to_owned(),
            value: values.value(vertex as usize),
            winner: values.winner(vertex as usize),
            layer: layer as usize,
            options: values.marked_options(vertex as usize).map(|(to, wins)| (place(to), wins)).collect(),
        };
        let vertices: Vec<Vertex> = layered.iter().map(describe).collect();
        let mut slots: Vec<Slot> =
            vertices.iter().map(|vertex| Slot { layer: vertex.layer, x: 0.0 }).collect();
        let (mut links, mut passes) = (Vec::new(), FxHashMap::default());
        for (source, vertex) in vertices.iter().enumerate() {
            for &(target, wins) in vertex.options.iter().filter(|&&(target, _)| target != source) {
                let (mut from, goal) = (source, vertices[target].layer);
                loop {
                    let layer =
                        if goal < slots[from].layer { slots[from].layer - 1 } else { slots[from].layer + 1 };
                    let mut pass = || *passes.entry((target, wins, layer)).or_insert(slots.len());
                    let to = if layer == goal { target } else { pass() };
                    links.push(Link { from, to, wins });
                    if to < slots.len() {
                        break;
                    }
                    slots.push(Slot { layer, x: 0.0 });
                    from = to;
                }
            }
        }
        let fits = slots.len() + links.len() <= 2 * MOST_SLOTS;
        fits.then_some(Network { vertices, slots, links, width: 0.0 })
    }

    pub(super) fn layers(&self) -> usize {
        self.vertices.iter().map(|vertex| vertex.layer + 1).max().unwrap_or(0)
    }

    /// Sets each slot's `x`, from 0, and the whole width. Sweeps go down and up in turn; each sorts
    /// a layer by the mean place of its neighbours, and puts it as near to those places as `width` allows.
    pub(super) fn arrange(&mut self, width: impl Fn(usize) -> f32) {
        let mut rows = vec![Vec::new(); self.layers()];
        self.slots.iter().enumerate().for_each(|(at, slot)| rows[slot.layer].push(at));
        let mut neighbours = vec![Vec::new(); self.slots.len()];
        for &Link { from, to, .. } in &self.links {
            let weight = if from.min(to) >= self.vertices.len() { PULL_OF_PASSES } else { 1.0 };
            neighbours[from].push((to, weight));
            neighbours[to].push((from, weight));
        }
        let mut wanted = vec![0.0; self.slots.len()];
        for sweep in 0..2 * SWEEPS {
            for step in 0..rows.len() {
                let layer = if sweep % 2 == 0 { rows.len() - 1 - step } else { step };
                for &slot in &rows[layer] {
                    // The first sweeps look only at where they come from, and the later ones settle.
                    let counts = |other: usize| {
                        sweep >= SWEEPS || (self.slots[other].layer > layer) == (sweep % 2 == 0)
                    };
                    let pulls = neighbours[slot].iter().filter(|&&(other, _)| counts(other));
                    let (sum, total) = pulls.fold((0.0, 0.0), |(sum, total), &(other, weight)| {
                        (sum + weight * self.slots[other].x, total + weight)
                    });
                    wanted[slot] = if total > 0.0 { sum / total } else { self.slots[slot].x };
                }
                rows[layer].sort_by(|&a, &b| wanted[a].total_cmp(&wanted[b]));
                let places = spread(rows[layer].iter().map(|&slot| (wanted[slot], width(slot))));
                rows[layer].iter().zip(places).for_each(|(&slot, x)| self.slots[slot].x = x);
            }
        }
        let halves = || self.slots.iter().enumerate().map(|(at, slot)| (slot.x, width(at) / 2.0));
        let left = halves().map(|(x, half)| x - half).fold(f32::MAX, f32::min);
        self.width = halves().map(|(x, half)| x + half).fold(left, f32::max) - left;
        self.slots.iter_mut().for_each(|slot| slot.x -= left);
    }
}

/// The centres nearest to the wanted ones, by least squares, for things of these widths in this order.
/// Pools adjacent violators: a run that would overlap moves as one block.
fn spread(things: impl Iterator<Item = (f32, f32)>) -> Vec<f32> {
    let (mut offsets, mut end) = (Vec::new(), 0.0);
    let mut blocks: Vec<(f32, usize)> = Vec::new();
    for (wanted, width) in things {
        offsets.push(end + width / 2.0);
        let (mut sum, mut count) = (wanted - end - width / 2.0, 1);
        end += width;
        while let Some((before, more)) =
            blocks.pop_if(|&mut (before, more)| before / more as f32 > sum / count as f32)
        {
            (sum, count) = (sum + before, count + more);
        }
        blocks.push((sum, count));
    }
    let shifts = blocks.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f32, count));
    shifts.zip(offsets).map(|(shift, offset)| shift + offset).collect()
}
