//! A removal game with listed moves, as a sum of components.
//!
//! A position here is the list of its legal moves. Elements that none of those needs are dead, and play no part.

use rustc_hash::FxHashMap;

use super::searches::Searches;
use super::symmetry::Symmetry;
use crate::digraph::Digraph;
use crate::forest::Forest;
use crate::recognise::Move;
use crate::search::{Knowledge, SMALL, Wanted};
use grundy_core::budget::GrowingLease;
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, MILLISECOND, Meter, Result, STOP, attempt};

/// A component with fewer moves is searched in about a millisecond, so no mirror is sought to spare that.
const HARD: usize = 32;
/// The work of excluding values one by one before the plain mex is considered.
const BEFORE_MEX: u64 = 5 * MILLISECOND;

/// What gives a component its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    Forest,
    Mirror,
    Search,
}

/// Isomorphic components.
pub(super) struct Class {
    /// The moves of the first that was met.
    moves: Vec<u32>,
    pub(super) means: Means,
    pub(super) known: Knowledge,
}

pub(super) struct Component {
    pub(super) moves: Vec<u32>,
    pub(super) class: usize,
}

pub(super) struct Game {
    /// Those of one component of the board are neighbours.
    pub(super) moves: Vec<Move>,
    graph: Digraph,
    symmetry: Symmetry,
    pub(super) searches: Searches,
    pub(super) classes: Vec<Class>,
    by_invariant: FxHashMap<u64, Vec<usize>>,
    lease: GrowingLease,
}

fn kills(moves: &[Move], elements: usize, meter: &Meter) -> Result<Digraph> {
    let mut needed_by = vec![Vec::new(); elements];
    for (own, number) in moves.iter().zip(0..) {
        own.need.iter().for_each(|&element| needed_by[element as usize].push(number));
    }
    let mut last_killer = vec![u32::MAX; moves.len()];
    Digraph::new(moves.len(), meter, |killer, list| {
        for &element in &moves[killer as usize].remove {
            let killed = &needed_by[element as usize];
            meter.tick(2 * killed.len() as u64)?;
            list.extend(
                killed
                    .iter()
                    .filter(|&&own| std::mem::replace(&mut last_killer[own as usize], killer) != killer),
            );
        }
        Ok(())
    })
}

impl Game {
    pub(super) fn new(mut moves: Vec<Move>, elements: usize, meter: &Meter) -> Result<Game> {
        let mut graph = kills(&moves, elements, meter)?;
        let components = graph.components(&Vec::from_iter(0..moves.len() as u32), meter)?;
        if !components.iter().flatten().is_sorted() {
            moves =
                components.iter().flatten().map(|&own| std::mem::take(&mut moves[own as usize])).collect();
            graph = kills(&moves, elements, meter)?;
        }
        let (symmetry, searches) =
            (Symmetry::new(&graph, meter)?, Searches::new(components.iter().map(Vec::len)));
        let (classes, by_invariant, lease) = Default::default();
        Ok(Game { moves, graph, symmetry, searches, classes, by_invariant, lease })
    }

    pub(super) fn legal(&self, is_present: &[bool]) -> Vec<u32> {
        let is_legal =
            |own: &u32| self.moves[*own as usize].need.iter().all(|&element| is_present[element as usize]);
        (0..self.moves.len() as u32).filter(is_legal).collect()
    }

    pub(super) fn components(&mut self, position: &[u32], meter: &Meter) -> Result<Vec<Component>> {
        let components = self.graph.components(position, meter)?.into_iter();
        components.map(|moves| Ok(Component { class: self.class(&moves, meter)?, moves })).collect()
    }

    fn class(&mut self, moves: &[u32], meter: &Meter) -> Result<usize> {
        let invariant = self.symmetry.colour(moves, meter)?;
        for &class in self.by_invariant.get(&invariant).into_iter().flatten() {
            let other = &self.classes[class].moves;
            if other == moves || self.symmetry.is_like(&self.graph, other, meter)? {
                return Ok(class);
            }
        }
        let (means, known) = match Forest::of_moves(&self.graph, moves, meter)? {
            Some(forest) if (forest.value as usize) < Knowledge::MOST_MOVES => {
                (Means::Forest, Knowledge::exactly(forest.value))
            }
            _ if self.symmetry.has_mirror(&self.graph, meter)? => (Means::Mirror, Knowledge::exactly(0)),
            _ => (Means::Search, Knowledge::default()),
        };
        self.lease.grow(256 + size_of_val(moves) as u64, meter)?;
        self.by_invariant.entry(invariant).or_default().push(self.classes.len());
        self.classes.push(Class { moves: moves.to_vec(), means, known });
        Ok(self.classes.len() - 1)
    }

    /// Each move of a position that has a mirror, with its answer.
    pub(super) fn mirror(&mut self, position: &[u32], meter: &Meter) -> Result<Option<Vec<(u32, u32)>>> {
        self.symmetry.colour(position, meter)?;
        let has_mirror = self.symmetry.has_mirror(&self.graph, meter)?;
        Ok(has_mirror.then(|| position.iter().map(|&own| (own, self.symmetry.image(own))).collect()))
    }

    /// The classes that do not cancel in pairs, the smallest first.
    fn odd<'c>(&self, components: impl IntoIterator<Item = &'c Component>) -> Vec<usize> {
        let mut classes = Vec::from_iter(components.into_iter().map(|component| component.class));
        classes.sort_unstable_by_key(|&class| (self.classes[class].moves.len(), class));
        classes.chunk_by(usize::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
    }

    fn ask(&mut self, class: usize, wanted: Wanted, meter: &Meter) -> Result<Knowledge> {
        let Class { moves, known, .. } = &mut self.classes[class];
        if !known.answers(wanted) {
            let (search, position) = self.searches.of(&self.moves, &self.graph, moves, meter)?;
            *known |= search.ask(&position, wanted, meter)?;
        }
        Ok(*known)
    }

    pub(super) fn value(&mut self, class: usize, meter: &Meter) -> Result<u32> {
        if let Some(value) = attempt(meter.within(BEFORE_MEX, |meter| self.exclude(class, meter)))? {
            return Ok(value);
        }
        let (search, position) =
            self.searches.of(&self.moves, &self.graph, &self.classes[class].moves, meter)?;
        if search.prefers_mex(&position, meter)? {
            self.ask(class, None, meter)?;
        }
        self.exclude(class, meter)
    }

    /// Asks for one value after another, so that a search that is stopped has told what it could.
    fn exclude(&mut self, class: usize, meter: &Meter) -> Result<u32> {
        loop {
            let least = Some(self.classes[class].known.least()).filter(|&least| least < SMALL);
            if let Some(value) = self.ask(class, least, meter)?.value() {
                return Ok(value);
            }
        }
    }

    fn xor(&mut self, classes: &[usize], meter: &Meter) -> Result<u32> {
        classes.iter().try_fold(0, |xor, &class| Ok(xor ^ self.value(class, meter)?))
    }

    pub(super) fn sum(&mut self, components: &[Component], meter: &Meter) -> Result<u32> {
        self.xor(&self.odd(components), meter)
    }

    /// The values that a position is known not to have.
    pub(super) fn excluded(&self, components: &[Component]) -> Vec<u32> {
        let known = self.odd(components).into_iter().map(|class| self.classes[class].known);
        let xor = known.clone().filter_map(Knowledge::value).fold(0, |xor, value| xor ^ value);
        let [open] = Vec::from_iter(known.filter(|known| known.value().is_none()))[..] else {
            return Vec::new();
        };
        (0..open.least()).map(|value| value ^ xor).collect()
    }

    /// Whether a position has a value. Its largest component is asked only that.
    pub(super) fn has_value(&mut self, components: &[Component], value: u32, meter: &Meter) -> Result<bool> {
        let mut classes = self.odd(components);
        let open = classes.iter().rposition(|&class| self.classes[class].known.value().is_none());
        let Some(largest) = open.map(|place| classes.remove(place)) else {
            return Ok(self.xor(&classes, meter)? == value);
        };
        let wanted = value ^ self.xor(&classes, meter)?;
        Ok(self.ask(largest, Some(wanted), meter)?.value() == Some(wanted))
    }

    fn after(&self, position: &[u32], made: u32) -> Vec<u32> {
        let killed = self.graph.kills().of(made);
        position.iter().copied().filter(|own| *own != made && killed.binary_search(own).is_err()).collect()
    }

    /// A move that leaves the value `wanted`, by leaving a mirror on all the components that are hard to search.
    pub(super) fn move_to_mirror(
        &mut self,
        components: &[Component],
        wanted: u32,
        meter: &Meter,
    ) -> Result<Option<u32>> {
        let is_hard = |class: &usize| {
            self.classes[*class].means == Means::Search && self.classes[*class].moves.len() >= HARD
        };
        let (hard, mut easy): (Vec<usize>, Vec<usize>) = self.odd(components).into_iter().partition(is_hard);
        let first = |class: usize| components.iter().find(|component| component.class == class);
        // The mirror may take an easy component into what the move leaves of a hard one.
        let mut within = Vec::from_iter(
            hard.into_iter().filter_map(first).flat_map(|component| &component.moves).copied(),
        );
        if within.is_empty() {
            return Ok(None);
        } else if self.xor(&easy, meter)? != wanted {
            if wanted != 0 {
                return Ok(None);
            }
            within.extend(easy.drain(..).filter_map(first).flat_map(|component| &component.moves));
        }
        within.sort_unstable();
        for &made in &within {
            meter.tick(5 * within.len() as u64)?;
            let left = self.after(&within, made);
            if left.len().is_multiple_of(2) && self.mirror(&left, meter)?.is_some() {
                return Ok(Some(made));
            }
        }
        Ok(None)
    }

    /// Visits the moves that leave a value, some of them twice, in an order that no thread has a say in.
    pub(super) fn moves_to(
        &mut self,
        components: &[Component],
        wanted: u32,
        meter: &Meter,
        visit: &mut dyn FnMut(&Move) -> Result<Flow>,
    ) -> Result<Flow> {
        if let Some(made) = self.move_to_mirror(components, wanted, meter)?
            && visit(&self.moves[made as usize])?.is_break()
        {
            return Ok(STOP);
        }
        // A component is sure to have a move to each smaller value. If that of the largest is open, it may have one.
        let odd = self.odd(components);
        let values: Option<Vec<u32>> = odd.iter().map(|&class| self.classes[class].known.value()).collect();
        let change = values.map(|values| values.into_iter().fold(wanted, |xor, value| xor ^ value));
        let mut order = Vec::from_iter(components);
        order.sort_by_cached_key(|component| {
            let value = self.classes[component.class].known.value().zip(change);
            let is_sure =
                value.map_or(odd.last() == Some(&component.class), |(value, change)| value ^ change < value);
            (!is_sure || !odd.contains(&component.class), component.moves.len())
        });
        for component in order {
            let mut others = odd.clone();
            match others.iter().position(|&class| class == component.class) {
                Some(place) => drop(others.remove(place)),
                None => others.push(component.class),
            }
            meter.tick(20 * odd.len() as u64)?;
            let target = wanted ^ self.xor(&others, meter)?;
            if self.moves_within(component, target, meter, visit)?.is_break() {
                return Ok(STOP);
            }
        }
        Ok(GO_ON)
    }

    fn moves_within(
        &mut self,
        Component { moves, class }: &Component,
        target: u32,
        meter: &Meter,
        visit: &mut dyn FnMut(&Move) -> Result<Flow>,
    ) -> Result<Flow> {
        let (is_forest, mut order) = (self.classes[*class].means == Means::Forest, Vec::new());
        if is_forest {
            let cuts = Forest::of_moves(&self.graph, moves, meter)?
                .into_iter()
                .flat_map(|forest| forest.cuts(target));
            order.extend(cuts.map(|cut| (0, cut)));
        } else if self.classes[*class].known.value() != Some(target) && (target as usize) < moves.len() {
            // The search has mostly taken the options in this order too.
            for &made in moves {
                let largest =
                    self.graph.components(&self.after(moves, made), meter)?.into_iter().max_by_key(Vec::len);
                let search = largest
                    .map(|largest| self.searches.of(&self.moves, &self.graph, &largest, meter))
                    .transpose()?;
                order.push((search.map_or(0, |(search, position)| search.difficulty(&position)), made));
            }
        }
        order.sort_unstable();
        for (_, made) in order {
            let is_good = is_forest || {
                let left = self.components(&self.after(moves, made), meter)?;
                self.has_value(&left, target, meter)?
            };
            if is_good && visit(&self.moves[made as usize])?.is_break() {
                return Ok(STOP);
            }
        }
        Ok(GO_ON)
    }
}
