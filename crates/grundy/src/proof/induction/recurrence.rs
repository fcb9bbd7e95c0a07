//! A formula as a relation between positions and values, even if it calls itself.
//!
//! A recurrence whose calls all go to smaller positions has one solution. So an automaton may be guessed in
//! any way at all: if putting it in for `g` gives it back, it is that solution.

use rustc_hash::FxHashMap;

use super::numbers::exponent_of;
use super::translator::Translator;
use grundy_automata::{Learner, Relation, Sum, Track};
use grundy_core::eval::Evaluator;
use grundy_core::{
    Argument, Binary, Claim, Error, Expr, Formula, Int, Law, MILLISECOND, Meter, Mover, Node, Result, Var,
    excuse,
};

/// A recurrence whose calls nest less deeply than this is simply unfolded.
const UNFOLDINGS: usize = 5;
/// The work allowed for guessing one automaton, for each digit but 0.
const GUESSING: u64 = 250 * MILLISECOND;
/// The longest run of heaps that is added up to guess the automaton of such sums.
const MAX_RUN: usize = 1 << 18;
/// Guarding a call copies its arguments, so nested calls grow exponentially. This is the most nodes allowed.
const MAX_SIZE: usize = 1 << 20;

type Oracle<'o> = Box<dyn FnMut(&[Int]) -> Result<bool> + 'o>;

/// A relation that is defined by its members of a smaller `size`.
pub(super) struct Recurrence<'o> {
    pub(super) tracks: Vec<Track>,
    /// It holds all the members, and `size` is natural on it.
    pub(super) domain: Relation,
    pub(super) size: Sum,
    /// These two only serve the guessing: a test of one tuple, and some tuples that are worth testing.
    pub(super) oracle: Oracle<'o>,
    pub(super) hints: Vec<Vec<Int>>,
}

/// The same formula, except that a call is an error unless its numbers are natural and have a smaller sum.
fn descending(expr: &Expr) -> Expr {
    let expr = expr.map_children(&mut descending);
    let Node::Recur(arguments) = expr.node() else { return expr };
    let sum = |numbers: &[Expr]| Expr::join(Binary::Add, numbers).unwrap_or_else(|| 0.into());
    let position: Vec<Expr> = (0..arguments.len()).map(Expr::position).collect();
    let is_smaller = sum(arguments).binary(Binary::Lt, sum(&position));
    let natural = arguments.iter().map(|argument| argument.clone().binary(Binary::Ge, 0));
    natural.fold(is_smaller, |all, next| all.binary(Binary::And, next)).select(&expr, Expr::int(0) / 0)
}

impl Translator<'_> {
    /// Relates each position of `domain` to the value of `formula`, where it has one.
    pub(super) fn function(&mut self, formula: &Formula, domain: &Relation) -> Result<Relation> {
        if !formula.is_recursive() {
            return self.graph(&formula.expr, domain);
        }
        // Calls may pass through illegal positions.
        let (formula, natural) = (Formula::from(descending(&formula.expr)), self.natural()?);
        if formula.expr.size() > MAX_SIZE {
            return Err(Error::no_answer("the calls of the formula nest too deeply"));
        }
        let mut unfold = |this: &mut Self, calls: &Relation| {
            this.calls = Some(calls.clone());
            this.graph(&formula.expr, &natural)
        };
        let mut guess = self.logic.constant(false)?;
        for _ in 0..UNFOLDINGS {
            let next = unfold(self, &guess)?;
            if next.xor(&guess, self.meter)?.is_empty() {
                return guess.and(domain, self.meter);
            }
            guess = next;
        }
        let params: Vec<usize> =
            (0..self.rules.params.len()).filter(|&p| formula.expr.mentions(Var::Param(p))).collect();
        let (arity, in_exponents, meter) = (self.rules.arity(), self.in_exponents, self.meter);
        let tracks = (0..arity).chain(params.iter().map(|&p| self.param(p))).chain([self.value()]).collect();
        let (mut arguments, mut known) = (vec![None; self.rules.params.len()], FxHashMap::default());
        let oracle = Box::new(|numbers: &[Int]| {
            let (given, value) = (&numbers[..numbers.len() - 1], &numbers[numbers.len() - 1]);
            if given[..arity].iter().any(Int::is_negative) {
                return Ok(false);
            }
            if !known.contains_key(given) {
                for (&param, number) in params.iter().zip(&given[arity..]) {
                    arguments[param] = Some(Argument::Integer(number.clone()));
                }
                let evaluate =
                    |meter: &Meter| Evaluator::new(&formula, &arguments).value(&given[..arity], meter);
                known.insert(given.to_vec(), excuse(meter.within(GUESSING / 10, evaluate))?);
            }
            let value = if in_exponents { exponent_of(value).map(Int::from) } else { Some(value.clone()) };
            Ok(value.is_some() && known[given] == value)
        });
        self.solve(self.on_positions(tracks, oracle)?, &mut unfold)?.and(domain, meter)
    }

    fn graph(&mut self, expr: &Expr, domain: &Relation) -> Result<Relation> {
        let value = self
            .assuming(domain, |this| if this.in_exponents { this.power(expr) } else { this.number(expr) })?;
        let sound = domain.and_not(&self.take_faults()?, self.meter)?;
        self.equal(&Sum::atom(self.value()), &value)?.and(&sound, self.meter)
    }

    fn on_positions<'o>(&self, tracks: Vec<Track>, oracle: Oracle<'o>) -> Result<Recurrence<'o>> {
        Ok(Recurrence { tracks, domain: self.natural()?, size: self.total(), oracle, hints: Vec::new() })
    }

    /// The relation that `unfold` gives back. For each tuple, `unfold` must look only at smaller ones.
    pub(super) fn solve(
        &mut self,
        Recurrence { tracks, domain, size, oracle, hints }: Recurrence,
        unfold: &mut dyn FnMut(&mut Self, &Relation) -> Result<Relation>,
    ) -> Result<Relation> {
        let (meter, start) = (self.meter, self.meter.spent());
        let mut learner = Learner::new(tracks.clone(), oracle, self.logic)?;
        hints.iter().try_for_each(|hint| learner.teach(hint).map(drop))?;
        while meter.spent() - start < GUESSING * (self.logic.numeration.radix() as u64 - 1) {
            let guess = learner.guess()?.and(&domain, meter)?;
            let differences = unfold(self, &guess)?.xor(&guess, meter)?;
            if differences.is_empty() {
                return Ok(guess);
            }
            // Below the first difference the guess is right, so at that one it is the guess that is wrong.
            let first = differences.minimising(&size, meter)?.and_then(|first| first.example(&tracks));
            if !first.map_or(Ok(false), |first| learner.teach(&first))? {
                break;
            }
        }
        Err(Error::no_answer("no small automaton computes the recurrence"))
    }

    /// Relates each heap to the xor of the `values` of the smaller heaps, with 0 for those that have none.
    pub(super) fn prefixes(&mut self, law: &Law, values: &Relation) -> Result<Relation> {
        let (value, meter) = (self.value(), self.meter);
        if values.tracks().iter().any(|&track| track != 0 && track != value) {
            return Err(Error::no_answer(
                "automata can add up a run of heaps only when the parameters have values",
            ));
        }
        let (heap, is_zero) = (Sum::atom(0), self.equal(&Sum::atom(value), &Sum::int(0))?);
        let values = is_zero.and_not(&values.project(value, meter)?, meter)?.or(values, meter)?;
        let first = is_zero.and(&self.equal(&heap, &Sum::int(0))?, meter)?;
        let mut unfold = |this: &mut Self, prefixes: &Relation| {
            let (before, last, below) = (this.fresh(), this.fresh(), [heap.clone().plus(-1)]);
            let conjuncts = vec![
                this.at_least(&heap, 1)?,
                this.apply(prefixes, &below, before)?,
                this.apply(&values, &below, last)?,
                this.logic.bitwise(|x, y| x ^ y, [before, last, value])?,
            ];
            this.logic.exists(|track| track > value, conjuncts)?.or(&first, meter)
        };
        let (mover, mut claim) = (Mover::new(self.rules, meter), Claim::new(law, &[]));
        let mut sums = vec![Int::ZERO];
        let oracle = Box::new(|numbers: &[Int]| {
            if numbers[0].is_negative() {
                return Ok(false);
            }
            let end = numbers[0].to_usize().filter(|&end| end <= MAX_RUN);
            let end = end.ok_or_else(|| Error::no_answer("no small automaton adds up a run of heaps"))?;
            for heap in sums.len() - 1..end {
                let position = [Int::from(heap)];
                let is_legal = mover.is_legal(&position[..])?;
                let value = if is_legal { claim.try_value(&position, meter)? } else { None };
                sums.push(&sums[heap] ^ value.filter(|value| !value.is_negative()).unwrap_or_default());
            }
            Ok(sums[end] == numbers[1])
        });
        self.solve(self.on_positions(vec![0, value], oracle)?, &mut unfold)
    }
}
