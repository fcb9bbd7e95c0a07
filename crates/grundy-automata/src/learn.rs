//! Guessing a relation from questions about single tuples (Angluin; Rivest and Schapire).
//!
//! A guess is only a guess: whoever asks for it must check it, and hand back a tuple where it is wrong.

use super::table::{FIRST, State, Table};
use super::witness::decode;
use super::{Relation, Track};
use grundy_core::{Error, Int, Meter, Result};

/// Most relations that need more states than this need infinitely many.
const MAX_STATES: usize = 400;
/// Each state asks a question for each letter.
const MAX_TRACKS: usize = 6;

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
    meter: &'a Meter,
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
    pub fn new(tracks: Vec<Track>, oracle: Oracle<'a>, meter: &'a Meter) -> Result<Self> {
        if tracks.len() > MAX_TRACKS {
            return Err(Error::no_answer("the recurrence has too many numbers"));
        }
        let (sieve, next) = (vec![Sieve::Test(Vec::new(), [None; 2])], vec![vec![0; 1 << tracks.len()]]);
        Ok(Learner { tracks, oracle, meter, words: vec![Vec::new()], sieve, next, accepts: vec![false] })
    }

    fn ask(&mut self, word: &[usize]) -> Result<bool> {
        self.meter.tick(150 + 10 * (word.len() * self.tracks.len()) as u64)?;
        let values: Vec<Int> =
            (0..self.tracks.len()).map(|place| decode(word.iter().copied(), place)).collect();
        (self.oracle)(&values)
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
        self.next.push(vec![0; 1 << self.tracks.len()]);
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

    /// Takes in a tuple that the last guess was wrong about.
    pub fn refute(&mut self, values: &[Int]) -> Result<()> {
        let digits = values.iter().map(Int::bits).max().unwrap_or(0) + 1;
        let letter = |bit| values.iter().enumerate().map(|(i, v)| usize::from(v.big().bit(bit)) << i).sum();
        let word: Word = (0..digits).rev().map(letter).collect();
        // `guess` reads a run of signs as one letter, so the tuple is put that way.
        let signs = word.iter().take_while(|&&letter| letter == word[0]).count();
        let was_wrong = self.correct(&word[signs - 1..])?;
        if was_wrong { Ok(()) } else { Err(Error::no_answer("no automaton was found for the recurrence")) }
    }

    pub fn guess(&mut self) -> Result<Relation> {
        let (mut table, letters) = (Table::new(self.tracks.len(), self.meter)?, 1 << self.tracks.len());
        // After the start comes a state for each letter of signs, which stays put while that letter
        // repeats. So the guess is a relation between numbers, however wrong it may be.
        let number = |state: usize| FIRST + (letters + state - 1) as State;
        let row_of = |this: &mut Self, state| -> Result<Vec<State>> {
            (0..letters).map(|letter| this.step(state, letter).map(number)).collect()
        };
        table.push(false, (0..letters).map(|signs| FIRST + signs as State));
        for signs in 0..letters {
            let state = self.step(0, signs)?;
            let mut row = row_of(self, state)?;
            row[signs] = FIRST + signs as State;
            table.push(self.accepts[state], row);
        }
        let mut state = 1;
        while state < self.words.len() {
            table.push(self.accepts[state], row_of(self, state)?);
            state += 1;
        }
        Relation::of_table(&self.tracks, &table, self.meter)
    }
}
