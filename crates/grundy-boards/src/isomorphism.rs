//! Finds that two positions are the same game, or that one has a mirror strategy.
//!
//! Colours and labels are hashes, and only guide the search. Every map is checked arc by arc before it counts.

use crate::colouring::Colouring;
use crate::digraph::Digraph;
use crate::mask::mix;

/// The search for a map gives up after so many steps for each vertex. A board has eight corners to start from.
const STEPS_PER_VERTEX: usize = 16;
const NONE: u32 = u32::MAX;

/// A position, as its vertices and the colours of all.
struct Coloured<'c> {
    vertices: Vec<u32>,
    colours: &'c [u16],
}

impl<'c> Coloured<'c> {
    fn new(colouring: &'c Colouring) -> Self {
        Coloured { vertices: colouring.vertices().collect(), colours: colouring.colours() }
    }

    /// A vertex whose colour few others have.
    fn rarest(&self) -> Option<u32> {
        let (mut counts, bucket) = ([0u32; 64], |vertex: u32| self.colours[vertex as usize] as usize % 64);
        self.vertices.iter().for_each(|&vertex| counts[bucket(vertex)] += 1);
        self.vertices.iter().copied().min_by_key(|&vertex| counts[bucket(vertex)])
    }
}

/// A hash of the weights that a vertex kills, and of those that kill it.
#[inline(always)]
fn around(graph: &Digraph, vertex: u32, weights: &[u64]) -> u64 {
    match graph.sides() {
        [kills, killers] => kills.sum(vertex, weights) ^ killers.sum(vertex, weights).rotate_left(29),
        sides => sides[0].sum(vertex, weights),
    }
}

/// One vertex of the first position, in the order in which they get their images.
#[derive(Clone, Copy, Default)]
struct Step {
    vertex: u32,
    /// An earlier vertex in whose list it is, and the side of that list.
    parent: u32,
    side: u32,
    /// How many of the candidates for its image have been tried. It is 0 if it has no image by a choice of its own.
    tried: u32,
}

/// A backtracking search for an isomorphism.
pub(crate) struct Matcher {
    steps: Vec<Step>,
    /// For each vertex of the first position, and of the second, a label that a mapped pair shares, or else 0.
    labels: [Vec<u64>; 2],
    images: Vec<u32>,
    /// A number for each vertex, which marks it if it equals `stamp`.
    marks: Vec<u64>,
    stamp: u64,
    /// The steps of all its searches.
    work: usize,
}

impl Matcher {
    pub(crate) fn new(graph: &Digraph) -> Matcher {
        let (len, steps) = (graph.len() + 1, vec![Step::default(); graph.len() + 1]);
        let labels = [vec![0; len], vec![0; len]];
        Matcher { steps, labels, images: vec![0; len], marks: vec![0; len], stamp: 0, work: 0 }
    }

    /// The work since this was last asked.
    #[inline(always)]
    pub(crate) fn take_work(&mut self, graph: &Digraph) -> u64 {
        graph.work * std::mem::take(&mut self.work) as u64
    }

    /// Where the last map that was found takes a vertex.
    pub(crate) fn image(&self, vertex: u32) -> u32 {
        self.images[vertex as usize]
    }

    /// Whether it finds an isomorphism from one position to the other.
    pub(crate) fn are_isomorphic(&mut self, graph: &Digraph, from: &Colouring, to: &Colouring) -> bool {
        let (from, to) = (&Coloured::new(from), &Coloured::new(to));
        from.vertices.len() == to.vertices.len()
            && self.search::<false>(graph, from, to, 0)
            && self.is_isomorphism(graph, from, to)
    }

    /// Whether it finds an automorphism of order 2 that takes each move to one that it does not kill. The second
    /// player then answers each move with its image, and so the value is 0.
    pub(crate) fn has_mirror(&mut self, graph: &Digraph, position: &Colouring) -> bool {
        let position = &Coloured::new(position);
        let is_answer = |matcher: &Matcher, vertex: u32| {
            let image = matcher.image(vertex);
            image != vertex && matcher.image(image) == vertex && !graph.kills().of(vertex).contains(&image)
        };
        self.search::<true>(graph, position, position, 0)
            && self.is_isomorphism(graph, position, position)
            && position.vertices.iter().all(|&vertex| is_answer(self, vertex))
    }

    /// Up to so many automorphisms of a position, as the images of its vertices.
    pub(crate) fn automorphisms(
        &mut self,
        graph: &Digraph,
        position: &Colouring,
        most: usize,
    ) -> Vec<Vec<u32>> {
        let position = &Coloured::new(position);
        let nth = |skipped| {
            (self.search::<false>(graph, position, position, skipped)
                && self.is_isomorphism(graph, position, position))
            .then(|| position.vertices.iter().map(|&vertex| self.image(vertex)).collect())
        };
        (0..most).map_while(nth).collect()
    }

    /// Lists the vertices breadth first, so that each has few candidates: the neighbours of its parent's image.
    fn order(&mut self, graph: &Digraph, position: &Coloured) {
        self.stamp += 1;
        let (steps, marks, colours) = (&mut self.steps[..], &mut self.marks[..], position.colours);
        let (mut len, mut next) = (0, 0);
        for first in position.rarest().into_iter().chain(position.vertices.iter().copied()) {
            if len == position.vertices.len() {
                break;
            } else if std::mem::replace(&mut marks[first as usize], self.stamp) != self.stamp {
                (steps[len], len) = (Step { vertex: first, parent: NONE, side: 0, tried: 0 }, len + 1);
            }
            while next < len && len < position.vertices.len() {
                let parent = steps[next].vertex;
                for (lists, side) in graph.sides().iter().zip(0..) {
                    for &vertex in lists.groups(parent).as_flattened() {
                        steps[len] = Step { vertex, parent, side, tried: 0 };
                        let is_new = std::mem::replace(&mut marks[vertex as usize], self.stamp) != self.stamp;
                        len += usize::from(is_new & (colours[vertex as usize] != 0));
                    }
                }
                next += 1;
            }
        }
    }

    /// Fills `images` with a map that is very likely an isomorphism, after passing over `skipped` such.
    /// With `MIRROR` it also maps each image back.
    fn search<const MIRROR: bool>(
        &mut self,
        graph: &Digraph,
        from: &Coloured,
        to: &Coloured,
        mut skipped: usize,
    ) -> bool {
        self.order(graph, from);
        let Matcher { steps, labels: [own, theirs], images, .. } = self;
        let (steps, own, theirs) = (&mut steps[..from.vertices.len()], &mut own[..], &mut theirs[..]);
        let (mut depth, mut work) = (0, 0);
        while depth < steps.len() && work < STEPS_PER_VERTEX * steps.len() {
            let Step { vertex, parent, side, tried } = steps[depth];
            work += 1;
            if MIRROR && tried == 0 && own[vertex as usize] != 0 {
                depth += 1;
                continue;
            }
            if tried > 0 {
                let image = images[vertex as usize] as usize;
                (own[vertex as usize], theirs[image]) = (0, 0);
                if MIRROR {
                    (own[image], theirs[vertex as usize]) = (0, 0);
                }
            }
            let candidates = match parent {
                NONE => &to.vertices[..],
                _ => graph.sides()[side as usize].groups(images[parent as usize]).as_flattened(),
            };
            let (colour, mapped) = (from.colours[vertex as usize], around(graph, vertex, own));
            let fits = |&image: &u32| {
                to.colours[image as usize] == colour
                    && theirs[image as usize] == 0
                    && around(graph, image, theirs) == mapped
                    && !(MIRROR && (image == vertex || graph.kills().of(vertex).contains(&image)))
            };
            if let Some(unfit) = candidates[tried as usize..].iter().position(fits) {
                let (image, label) = (candidates[tried as usize + unfit], mix(depth as u64) | 1);
                steps[depth].tried += unfit as u32 + 1;
                (own[vertex as usize], theirs[image as usize], images[vertex as usize]) =
                    (label, label, image);
                if MIRROR {
                    let label = mix(label) | 1;
                    (own[image as usize], theirs[vertex as usize], images[image as usize]) =
                        (label, label, vertex);
                }
                if depth + 1 == steps.len() && skipped > 0 { skipped -= 1 } else { depth += 1 }
            } else {
                steps[depth].tried = 0;
                let Some(choice) = steps[..depth].iter().rposition(|step| step.tried > 0) else { break };
                depth = choice;
            }
            work += candidates.len() / 64;
        }
        from.vertices.iter().for_each(|&vertex| own[vertex as usize] = 0);
        to.vertices.iter().for_each(|&vertex| theirs[vertex as usize] = 0);
        self.work += 3 * (work + steps.len());
        depth == steps.len()
    }

    /// Whether `images` takes the first position onto the second, of the same size, and its arcs onto the other's.
    fn is_isomorphism(&mut self, graph: &Digraph, from: &Coloured, to: &Coloured) -> bool {
        let (marks, images, mut holds) = (&mut self.marks[..], &self.images[..], true);
        self.stamp += 1;
        for &vertex in &from.vertices {
            let image = images[vertex as usize] as usize;
            holds &=
                (to.colours[image] != 0) & (std::mem::replace(&mut marks[image], self.stamp) != self.stamp);
        }
        for &vertex in &from.vertices {
            let mut surplus = 0;
            self.stamp += 1;
            for &other in graph.kills().groups(images[vertex as usize]).as_flattened() {
                marks[other as usize] = self.stamp;
                surplus += i32::from(to.colours[other as usize] != 0);
            }
            for &other in graph.kills().groups(vertex).as_flattened() {
                let is_there = from.colours[other as usize] != 0;
                holds &= !is_there | (marks[images[other as usize] as usize] == self.stamp);
                surplus -= i32::from(is_there);
            }
            holds &= surplus == 0;
        }
        holds
    }
}
