//! Forests, in which a move cuts off the subtree of any one vertex.
//!
//! A subtree has the value 1 + the xor of its children's, and the forest has the xor of its trees'.

use crate::digraph::Digraph;
use grundy_core::{Meter, Result};

pub(crate) struct Forest {
    /// Each vertex, after its parent, with the place of that parent.
    vertices: Vec<(u32, Option<usize>)>,
    /// The value of each subtree.
    values: Vec<u32>,
    pub(crate) value: u32,
}

impl Forest {
    pub(crate) fn new(vertices: Vec<(u32, Option<usize>)>) -> Forest {
        let (mut values, mut value) = (vec![0; vertices.len()], 0);
        for (place, &(_, parent)) in vertices.iter().enumerate().rev() {
            values[place] += 1;
            let own = values[place];
            *parent.map_or(&mut value, |parent| &mut values[parent]) ^= own;
        }
        Forest { vertices, values, value }
    }

    /// The forest that these ascending moves form, if each is killed by exactly its ancestors.
    pub(crate) fn of_moves(graph: &Digraph, moves: &[u32], meter: &Meter) -> Result<Option<Forest>> {
        if moves.len() > 1 && graph.sides().len() == 1 {
            return Ok(None);
        }
        let place = |vertex: &u32| moves.binary_search(vertex).ok();
        let killers = |own: usize| graph.killers().of(moves[own]).iter().filter_map(place);
        meter.tick(30 * graph.work * moves.len() as u64)?;
        let depths = Vec::from_iter((0..moves.len()).map(|own| killers(own).count()));
        let mut order = Vec::from_iter(0..moves.len());
        order.sort_by_key(|&own| depths[own]);
        let (mut vertices, mut places) = (Vec::new(), vec![0; moves.len()]);
        for own in order {
            let parent = killers(own).max_by_key(|&killer| depths[killer]);
            if parent
                .is_some_and(|parent| !killers(own).filter(|&killer| killer != parent).eq(killers(parent)))
            {
                return Ok(None);
            }
            places[own] = vertices.len();
            vertices.push((moves[own], parent.map(|parent| places[parent])));
        }
        Ok(Some(Forest::new(vertices)))
    }

    /// The ascending vertices of each tree, and its value.
    pub(crate) fn trees(&self) -> Vec<(Vec<u32>, u32)> {
        let (mut trees, mut homes) = (Vec::<(Vec<u32>, u32)>::new(), Vec::new());
        for (&(vertex, parent), &value) in self.vertices.iter().zip(&self.values) {
            let home = parent.map_or(trees.len(), |parent| homes[parent]);
            trees.extend(parent.is_none().then(|| (Vec::new(), value)));
            trees[home].0.push(vertex);
            homes.push(home);
        }
        trees.iter_mut().for_each(|tree| tree.0.sort_unstable());
        trees
    }

    /// The vertices whose cut leaves this value.
    pub(crate) fn cuts(&self, wanted: u32) -> Vec<u32> {
        // What each subtree must come to, if it can.
        let mut targets: Vec<Option<u32>> = Vec::with_capacity(self.vertices.len());
        for (&(_, parent), own) in self.vertices.iter().zip(&self.values) {
            let change = match parent {
                None => Some(wanted ^ self.value),
                Some(parent) => targets[parent]
                    .and_then(|target| Some(target.checked_sub(1)? ^ (self.values[parent] - 1))),
            };
            targets.push(change.map(|change| change ^ own));
        }
        self.vertices.iter().zip(targets).filter(|cut| cut.1 == Some(0)).map(|cut| cut.0.0).collect()
    }
}
