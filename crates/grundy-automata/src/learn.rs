//! Guessing a relation from questions about single tuples (Angluin; Rivest and Schapire).
//!
//! A guess is only a guess: whoever asks for it must check it, and hand back a tuple where it is wrong.

use super::witness::decode;
use super::{Logic, Relation, Track, padding};
use grundy_core::{Error, Int, Result};

/// Most relations that need more states than this need infinitely many.
const MAX_STATES: usize = 400;
/// Each state asks a question for each letter.
const MAX_LETTERS: usize = 256;

/// The signs, and then the digits of each place. A letter has those of all tracks, as a number in the radix.
type Word = Vec<usize>;
type Oracle<'a> = Box<dyn FnMut(&[Int]) -> Result<bool> + 'a>;

/// A decision tree that tells states apart by what they make of a suffix.
enum Sieve {
    State(usize),
    Test(Word, [Option<usize>; 2]),
}

pub struct Learner<'a> {
    tracks: Vec<Track>,
    oracle: Oracle<'a>,
    logic: Logic<'a>,
    letters: usize,
    /// A word that leads to each state. The first is the start, which no other word leads to.
    words: Vec<Word>,
    /// The root is the first, and tests the empty suffix.
    sieve: Vec<Sieve>,
    /// How far down the sieve each transition has come.
    next: Vec<Vec<usize>>,
    accepts: Vec<bool>,
}

impl<'a> Learner<'a> {
    /// `oracle` says whether the values of `tracks`, which ascend, are in the relation.
    pub fn new(tracks: Vec<Track>, oracle: Oracle<'a>, logic: Logic<'a>) -> Result<Self> {
        let letters = logic.numeration.radix().saturating_pow(tracks.len() as u32);
        if letters > MAX_LETTERS {
            return Err(Error::no_answer("the recurrence has too many numbers"));
        }
        let (sieve, next) = (vec![Sieve::Test(Vec::new(), [None; 2])], vec![vec![0; letters]]);
        Ok(Learner {
            tracks,
            oracle,
            logic,
            letters,
            words: vec![Vec::new()],
            sieve,
            next,
            accepts: vec![false],
        })
    }

    fn letter(&self, digits: impl DoubleEndedIterator<Item = u8>) -> usize {
        digits.rfold(0, |letter, digit| letter * self.logic.numeration.radix() + usize::from(digit))
    }

    /// A word that is no tuple of numbers is not in the relation.
    fn ask(&mut self, word: &[usize]) -> Result<bool> {
        self.logic.meter.tick(150 + 60 * (word.len() * self.tracks.len()) as u64)?;
        let (numeration, radix) = (&self.logic.numeration, self.logic.numeration.radix());
        let number = |place: u32| {
            let mut digits = word.iter().map(|letter| (letter / radix.pow(place) % radix) as u8);
            let sign = digits.next().filter(|&sign| sign < 2)?;
            digits.clone().try_fold(0, |context, digit| numeration.after(context, digit))?;
            Some(decode(numeration, sign, digits))
        };
        let values: Option<Vec<Int>> = (0..self.tracks.len() as u32).map(number).collect();
        values.map_or(Ok(false), |values| (self.oracle)(&values))
    }

    /// Makes a state of `word`, and returns its leaf.
    fn add_state(&mut self, word: Word) -> Result<usize> {
        if self.words.len() == MAX_STATES {
            return Err(Error::no_answer("no small automaton computes the recurrence"));
        }
        let accepts = self.ask(&word)?;
        self.accepts.push(accepts);
        self.sieve.push(Sieve::State(self.words.len()));
        self.words.push(word);
        self.next.push(vec![0; self.letters]);
        Ok(self.sieve.len() - 1)
    }

    fn step(&mut self, state: usize, letter: usize) -> Result<usize> {
        loop {
            let node = self.next[state][letter];
            let (suffix, branches) = match &self.sieve[node] {
                Sieve::State(next) => return Ok(*next),
                Sieve::Test(suffix, branches) => (suffix.clone(), *branches),
            };
            let word = [&self.words[state][..], &[letter]].concat();
            let answer = usize::from(self.ask(&[&word[..], &suffix].concat())?);
            let below = branches[answer].map_or_else(|| self.add_state(word), Ok)?;
            if let Sieve::Test(_, branches) = &mut self.sieve[node] {
                branches[answer] = Some(below);
            }
            self.next[state][letter] = below;
        }
    }

    fn run(&mut self, word: &[usize]) -> Result<usize> {
        word.iter().try_fold(0, |state, &letter| self.step(state, letter))
    }

    /// Splits states until the guess is right about `word`. Says whether it was wrong.
    fn correct(&mut self, word: &[usize]) -> Result<bool> {
        let (truth, before) = (self.ask(word)?, self.sieve.len());
        while self.run(word).map(|state| self.accepts[state])? != truth {
            // Putting a state's own word in place of the first `right` letters keeps the answer.
            let (mut right, mut wrong) = (0, word.len());
            while wrong - right > 1 {
                let middle = (right + wrong) / 2;
                let state = self.run(&word[..middle])?;
                let kept = self.ask(&[&self.words[state], &word[middle..]].concat())? == truth;
                *(if kept { &mut right } else { &mut wrong }) = middle;
            }
            let (from, letter) = (self.run(&word[..right])?, word[right]);
            let (old, node) = (self.step(from, letter)?, self.next[from][letter]);
            let new = self.add_state([&self.words[from][..], &[letter]].concat())?;
            self.sieve.push(Sieve::State(old));
            let mut branches = [Some(self.sieve.len() - 1); 2];
            branches[usize::from(truth)] = Some(new);
            self.sieve[node] = Sieve::Test(word[wrong..].to_vec(), branches);
        }
        Ok(self.sieve.len() > before)
    }

    /// Makes the next guess right about a tuple, and says whether that changes it.
    pub fn teach(&mut self, values: &[Int]) -> Result<bool> {
        let words = self.logic.words(values)?;
        let word: Word =
            (0..words[0].len()).map(|at| self.letter(words.iter().map(|word| word[at]))).collect();
        self.correct(&word)
    }

    pub fn guess(&mut self) -> Result<Relation> {
        let mut rows: Vec<Vec<usize>> = Vec::new();
        while rows.len() < self.words.len() {
            rows.push((0..self.letters).map(|letter| self.step(rows.len(), letter)).collect::<Result<_>>()?);
        }
        // The state after the signs stays put while padding follows. So the guess is a relation between numbers,
        // however wrong it may be.
        let start = |signs: &[u8]| {
            let padding = self.letter(signs.iter().map(|&sign| padding(&self.logic.numeration, sign)));
            Some((rows[0][self.letter(signs.iter().copied())], Some(padding)))
        };
        let step = |&(state, padding): &(usize, Option<usize>), digits: &[u8]| {
            let letter = self.letter(digits.iter().copied());
            Some(if padding == Some(letter) { (state, padding) } else { (rows[state][letter], None) })
        };
        self.logic.machine(&self.tracks, start, step, |&(state, _)| self.accepts[state])
    }
}
