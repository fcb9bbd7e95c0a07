//! Why a position has its value.

use super::game::{Game, Means};
use super::searches::needed;
use grundy_core::{Int, MILLISECOND, Meter, Result, attempt};

/// The work for all the values that the answer did not need.
const SPARE_WORK: u64 = 100 * MILLISECOND;

#[derive(Clone, Debug, Default)]
pub struct Anatomy {
    /// The elements that no legal move needs.
    pub dead: Vec<Int>,
    pub pieces: Vec<Piece>,
    /// If the whole position has a mirror: what each move needs, and what its answer needs.
    pub mirror: Vec<[Vec<Int>; 2]>,
}

/// A component.
#[derive(Clone, Debug)]
pub struct Piece {
    pub elements: Vec<Int>,
    pub value: Option<u32>,
    pub means: Means,
    /// The first piece that is isomorphic to it, if that is another.
    pub like: Option<usize>,
}

impl Anatomy {
    pub(super) fn of(
        game: &mut Game,
        elements: &[Int],
        is_present: &[bool],
        meter: &Meter,
    ) -> Result<Anatomy> {
        let named =
            |places: &[u32]| Vec::from_iter(places.iter().map(|&place| elements[place as usize].clone()));
        let (legal, mut anatomy) = (game.legal(is_present), Anatomy::default());
        let (components, spare) = (game.components(&legal, meter)?, meter.slice(SPARE_WORK));
        let mut firsts = rustc_hash::FxHashMap::default();
        for (place, component) in components.iter().enumerate() {
            let known = game.classes[component.class].known.value();
            anatomy.pieces.push(Piece {
                elements: named(&needed(component.moves.iter().map(|&own| &game.moves[own as usize]))),
                value: if known.is_some() { known } else { attempt(game.value(component.class, &spare))? },
                means: game.classes[component.class].means,
                like: Some(*firsts.entry(component.class).or_insert(place)).filter(|&first| first != place),
            });
        }
        let alive = needed(legal.iter().map(|&own| &game.moves[own as usize]));
        let dead = (0..elements.len() as u32)
            .filter(|own| is_present[*own as usize] && alive.binary_search(own).is_err());
        anatomy.dead = named(&Vec::from_iter(dead));
        let pairs = game.mirror(&legal, meter)?.into_iter().flatten().filter(|(own, answer)| own < answer);
        anatomy.mirror = pairs
            .map(|pair| <[u32; 2]>::from(pair).map(|own| named(&game.moves[own as usize].need)))
            .collect();
        Ok(anatomy)
    }
}
