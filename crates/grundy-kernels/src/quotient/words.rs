//! The least sum of heaps that has each element of a monoid.
//!
//! Sums are compared by their largest heaps first. An option is then less than its sum, and a part of a least sum is
//! a least sum.

use grundy_core::{Meter, Result};

/// Heaps by their numbers, from the largest down. The derived order is the one above.
pub(super) type Word = Vec<u32>;

const UNSEEN: u32 = u32::MAX;

/// The elements that some heaps generate, in the order of their least sums. The first is that of the empty sum.
pub(super) struct Words {
    /// The element at each place.
    pub(super) elements: Vec<u32>,
    /// For each place after the first, the largest heap of its sum, and the place of the rest.
    pub(super) links: Vec<(u32, u32)>,
    /// The place of each element.
    pub(super) places: Vec<u32>,
    /// For each heap, how many elements it and the earlier ones generate.
    pub(super) orders: Vec<usize>,
}

impl Words {
    /// The elements are below `bound`, and 0 is the identity. `add` gives the element of a sum with one more heap.
    pub(super) fn new(
        bound: usize,
        heaps: usize,
        add: impl Fn(u32, usize) -> u32,
        meter: &Meter,
    ) -> Result<Words> {
        let mut own =
            Words { elements: vec![0], links: vec![(0, 0)], places: vec![UNSEEN; bound], orders: Vec::new() };
        own.places[0] = 0;
        for heap in 0..heaps {
            let mut place = if own.places[add(0, heap) as usize] == UNSEEN { 0 } else { own.len() };
            while let Some(&element) = own.elements.get(place) {
                meter.tick(10)?;
                let sum = add(element, heap);
                if own.places[sum as usize] == UNSEEN {
                    own.places[sum as usize] = own.len() as u32;
                    own.elements.push(sum);
                    own.links.push((heap as u32, place as u32));
                }
                place += 1;
            }
            own.orders.push(own.len());
        }
        Ok(own)
    }

    pub(super) fn len(&self) -> usize {
        self.elements.len()
    }

    /// Whether the least sum at `place` is a heap added to the one at `rest`.
    pub(super) fn is_link(&self, heap: usize, rest: usize, place: usize) -> bool {
        place != 0 && self.links[place] == (heap as u32, rest as u32)
    }

    /// The heaps of the least sum at a place.
    pub(super) fn word(&self, mut place: usize) -> impl Iterator<Item = u32> + Clone {
        std::iter::from_fn(move || {
            let (heap, rest) = self.links[place];
            (std::mem::replace(&mut place, rest as usize) != 0).then_some(heap)
        })
    }
}
