//! Rules that remove by `reach`. An element then goes with all that hangs from it.
//!
//! Where every move removes a set that the arcs do not leave, so has every play. `reach` at such a position is then
//! `reach` at the whole board, cut down to the position.

use super::needs::{Elements, Turn, no_removal};
use grundy_core::{Expr, Int, Meter, Result};

/// For each element, those that cannot stay without it.
#[derive(Default)]
pub(crate) struct Arcs(pub(crate) Vec<Elements>);

impl Arcs {
    /// The arcs of a graph within the board. `is_stray` may refuse an arc that leaves it.
    pub(super) fn of(graph: &Expr, turn: Turn, is_stray: &dyn Fn(&Int) -> Result<bool>) -> Result<Arcs> {
        let graph = turn.whole.datum(graph)?;
        let heads = |element: &Int| {
            let list =
                element.to_usize().and_then(|vertex| graph.as_several()?.items.get(vertex)?.as_several());
            let Some(list) = list else { return no_removal() };
            turn.whole.meter.tick(100 + 50 * list.items.len() as u64)?;
            let mut heads = Elements::new();
            for head in list.numbers().filter(|&head| head != element) {
                match turn.place(head) {
                    None if is_stray(head)? => return no_removal(),
                    place => heads.extend(place),
                }
            }
            heads.sort_unstable();
            heads.dedup();
            Ok(heads)
        };
        turn.elements.iter().map(heads).collect::<Result<_>>().map(Arcs)
    }

    /// The arcs away from `root`, if it reaches every element, each by only one path.
    pub(super) fn rooted(mut self, root: u32) -> Result<Arcs> {
        let (mut parents, mut pending, mut reached) = (vec![None; self.0.len()], vec![root], 0);
        parents[root as usize] = Some(root);
        while let Some(vertex) = pending.pop() {
            let heads = &mut self.0[vertex as usize];
            heads.retain(|&head| Some(head) != parents[vertex as usize]);
            if heads.iter().any(|&head| parents[head as usize].replace(vertex).is_some()) {
                return no_removal();
            }
            pending.extend(&*heads);
            reached += 1;
        }
        if reached == self.0.len() { Ok(self) } else { no_removal() }
    }

    /// If they form a forest: the elements, each after its parent and with it.
    pub(super) fn as_forest(&self) -> Option<Vec<(u32, Option<u32>)>> {
        let mut has_parent = vec![false; self.0.len()];
        self.0
            .iter()
            .flatten()
            .all(|&head| !std::mem::replace(&mut has_parent[head as usize], true))
            .then_some(())?;
        let roots = (0..self.0.len() as u32).filter(|&element| !has_parent[element as usize]);
        let (mut order, mut next) = (Vec::from_iter(roots.map(|root| (root, None))), 0);
        while let Some(&(parent, _)) = order.get(next) {
            order.extend(self.0[parent as usize].iter().map(|&child| (child, Some(parent))));
            next += 1;
        }
        (order.len() == self.0.len()).then_some(order)
    }

    /// These elements and all that hangs from them, in ascending order.
    pub(crate) fn closure(&self, seeds: &[u32], meter: &Meter) -> Result<Elements> {
        let (mut found, mut pending) = (rustc_hash::FxHashSet::default(), seeds.to_vec());
        while let Some(element) = pending.pop() {
            meter.tick(30)?;
            if found.insert(element) {
                pending.extend(self.0.get(element as usize).into_iter().flatten());
            }
        }
        let mut found = Elements::from_iter(found);
        found.sort_unstable();
        Ok(found)
    }

    /// Whether no element that is present hangs from one that is not.
    pub(crate) fn allow(&self, is_present: &[bool]) -> bool {
        self.0
            .iter()
            .zip(is_present)
            .all(|(heads, &is_there)| is_there || !heads.iter().any(|&head| is_present[head as usize]))
    }
}
