//! A monoid by generators and relations, as the literature prints it.

use super::monoid::{Element, Monoid};
use super::words::Words;
use grundy_core::{Meter, Result};

/// Names for the elements of a monoid that [`Search`](super::Search) has found.
pub struct Presentation<'m> {
    monoid: &'m Monoid,
    words: Words,
    /// The heaps whose elements the earlier ones do not generate.
    pub generators: Vec<u32>,
}

impl<'m> Presentation<'m> {
    pub fn new(monoid: &'m Monoid, meter: &Meter) -> Result<Self> {
        let words = monoid.words(meter)?;
        let generators = words.links[1..].iter().filter(|link| link.1 == 0).map(|link| link.0).collect();
        Ok(Presentation { monoid, words, generators })
    }

    /// `ab^2c`, for generators from the largest down. After `z` come `a1`, `b1` and so on.
    fn spelt(&self, word: impl Iterator<Item = u32>) -> String {
        let (word, mut text) = (Vec::from_iter(word), String::new());
        for run in word.chunk_by(|a, b| a == b).rev() {
            let index = self.generators.partition_point(|&other| other < run[0]);
            text.push(char::from(b'a' + (index % 26) as u8));
            text.extend((index >= 26).then(|| (index / 26).to_string()));
            text.extend((run.len() > 1).then(|| format!("^{}", run.len())));
        }
        if text.is_empty() { "1".to_owned() } else { text }
    }

    pub fn name(&self, element: Element) -> String {
        self.spelt(self.words.word(element.into()))
    }

    pub fn losing(&self) -> Vec<String> {
        let losing = (0..self.monoid.order()).filter(|&element| self.monoid.values[element] == 0);
        losing.map(|element| self.name(element as Element)).collect()
    }

    /// One for each product that is not the name of its element, though all its proper divisors are. Applied from left
    /// to right, in any order, they turn every product into its name.
    pub fn relations(&self, meter: &Meter) -> Result<Vec<String>> {
        let (Presentation { monoid, words, .. }, mut relations) = (self, Vec::new());
        for &heap in &self.generators {
            let sum = |rest: usize| monoid.times(monoid.heaps[heap as usize], rest as Element);
            let is_name = |rest: usize| words.is_link(heap as usize, rest, sum(rest).into());
            for rest in (0..words.orders[heap as usize]).filter(|&rest| !is_name(rest)) {
                let word = Vec::from_iter(words.word(rest));
                meter.tick(100 + 20 * word.len().pow(2) as u64)?;
                let without = |at: usize| monoid.times(monoid.of(&word[..at]), monoid.of(&word[at + 1..]));
                if (0..word.len()).all(|at| is_name(without(at).into())) {
                    relations.push(format!(
                        "{} = {}",
                        self.spelt([heap].into_iter().chain(word)),
                        self.name(sum(rest))
                    ));
                }
            }
        }
        Ok(relations)
    }
}
