//! The state of a translation from the rule language to automata.
//!
//! A number becomes a [`Sum`], in which each part that is not linear is a track with a definition. A
//! condition becomes a [`Relation`]. Either need only be right where the *context* holds (the guards and
//! branches around it), and where evaluation has raised no error yet. Such errors are kept as *faults*.

use rustc_hash::FxHashMap;

use grundy_automata::{Logic, Relation, Sum, Track};
use grundy_core::lang::Names;
use grundy_core::text::excerpt;
use grundy_core::{Error, Int, Meter, Result, Rules};

/// An operand with at most this many values is taken one value at a time.
const MAX_CASES: usize = 64;

/// Translates something for one value of an operand.
type Case<'c, 'a, T> = &'c mut dyn FnMut(&mut Translator<'a>, &Int) -> Result<T>;

/// The tracks are the position's numbers, the parameters, a value, and then fresh ones.
pub(super) struct Translator<'a> {
    pub(super) rules: &'a Rules,
    pub(super) logic: Logic<'a>,
    pub(super) meter: &'a Meter,
    pub(super) names: Names,
    pub(super) locals: Vec<Sum>,
    /// What `g(…)` stands for, between a position and the value track.
    pub(super) calls: Option<Relation>,
    /// Whether the value track holds 2 to the power of the value.
    pub(super) in_exponents: bool,
    pub(super) context: Vec<Relation>,
    /// Relates a natural number on track 0 to its product with the recurrence's root, rounded down, on track 1.
    pub(super) beatty: Option<Relation>,
    definitions: FxHashMap<Track, Relation>,
    faults: Vec<Relation>,
    next_track: Track,
}

impl<'a> Translator<'a> {
    pub(super) fn new(rules: &'a Rules, logic: Logic<'a>) -> Self {
        Translator {
            rules,
            logic,
            meter: logic.meter,
            beatty: None,
            names: rules.printer(),
            locals: Vec::new(),
            calls: None,
            in_exponents: false,
            context: Vec::new(),
            definitions: FxHashMap::default(),
            faults: Vec::new(),
            next_track: rules.arity() + rules.params.len() + 1,
        }
    }

    pub(super) fn param(&self, index: usize) -> Track {
        self.rules.arity() + index
    }

    pub(super) fn value(&self) -> Track {
        self.param(self.rules.params.len())
    }

    /// The value that a number on the value track stands for.
    pub(super) fn value_of(&self, held: Int) -> Int {
        if self.in_exponents { held.bits().saturating_sub(1).into() } else { held }
    }

    pub(super) fn fresh(&mut self) -> Track {
        self.next_track += 1;
        self.next_track - 1
    }

    pub(super) fn position(&self) -> Vec<Sum> {
        (0..self.rules.arity()).map(Sum::atom).collect()
    }

    /// The sum of the position's numbers.
    pub(super) fn total(&self) -> Sum {
        self.position().iter().fold(Sum::int(0), Sum::add)
    }

    /// No number of the position is negative.
    pub(super) fn natural(&self) -> Result<Relation> {
        let each = self.position().into_iter().map(|number| self.at_least(&number, 0));
        self.logic.all(each.collect::<Result<_>>()?)
    }

    pub(super) fn outside(&self, shown: &str) -> Error {
        Error::no_answer(format!("automata cannot express `{}`", excerpt(shown)))
    }

    /// `conjuncts`, and the definitions of the defined tracks that they read.
    pub(super) fn with_definitions(&self, mut conjuncts: Vec<Relation>) -> Vec<Relation> {
        let mut read: Vec<Track> = conjuncts.iter().flat_map(|relation| relation.tracks().to_vec()).collect();
        read.sort_unstable();
        read.dedup();
        conjuncts.extend(self.definitions_of(read.into_iter()));
        conjuncts
    }

    pub(super) fn definitions_of(
        &self,
        tracks: impl Iterator<Item = Track>,
    ) -> impl Iterator<Item = Relation> {
        tracks.filter_map(|track| self.definitions.get(&track).cloned())
    }

    /// All of `conjuncts`, with the definitions put in for the defined tracks.
    pub(super) fn close(&self, conjuncts: Vec<Relation>) -> Result<Relation> {
        self.logic.exists(|track| self.definitions.contains_key(&track), self.with_definitions(conjuncts))
    }

    /// Whether `condition` holds wherever the context does.
    pub(super) fn is_sure(&self, condition: &Relation) -> Result<bool> {
        let conjuncts = self.context.iter().cloned().chain([condition.not(self.meter)?]).collect();
        Ok(self.logic.exists(|_| true, conjuncts)?.is_empty())
    }

    /// A new number, which the conjuncts about its track must fix.
    pub(super) fn define(
        &mut self,
        conjuncts: impl FnOnce(&mut Self, Track) -> Result<Vec<Relation>>,
    ) -> Result<Sum> {
        let track = self.fresh();
        let conjuncts = conjuncts(self, track)?;
        self.definitions.insert(track, self.close(conjuncts)?);
        Ok(Sum::atom(track))
    }

    /// A track that holds `sum`.
    pub(super) fn name(&mut self, sum: &Sum) -> Result<Track> {
        if let Some(&track) = sum.terms.keys().next().filter(|&&track| *sum == Sum::atom(track)) {
            return Ok(track);
        }
        let track = self.fresh();
        self.definitions.insert(track, self.equal(&Sum::atom(track), sum)?);
        Ok(track)
    }

    pub(super) fn equal(&self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.close(vec![self.logic.equal(a, b)?])
    }

    pub(super) fn at_most(&self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.close(vec![self.logic.at_most(a, b)?])
    }

    pub(super) fn less(&self, a: &Sum, b: &Sum) -> Result<Relation> {
        self.close(vec![self.logic.less(a, b)?])
    }

    pub(super) fn at_least(&self, a: &Sum, least: i64) -> Result<Relation> {
        self.at_most(&Sum::int(least), a)
    }

    /// `relation` with `position` in place of the position, and `value` in place of the value track.
    pub(super) fn apply(&mut self, relation: &Relation, position: &[Sum], value: Track) -> Result<Relation> {
        let moved = self.moved(relation, position, value)?;
        self.close(vec![moved])
    }

    /// The same, but it may read defined tracks.
    pub(super) fn moved(&mut self, relation: &Relation, position: &[Sum], value: Track) -> Result<Relation> {
        let mut targets: Vec<Track> = (0..self.value()).chain([value]).collect();
        for &track in relation.tracks().iter().filter(|&&track| track < position.len()) {
            targets[track] = self.name(&position[track])?;
        }
        relation.rename(|track| targets.get(track).copied().unwrap_or(track), self.meter)
    }

    /// Translates something that is evaluated only where `condition` holds.
    pub(super) fn assuming<T>(
        &mut self,
        condition: &Relation,
        inner: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let depth = self.context.len();
        self.context.push(condition.clone());
        let result = inner(self);
        self.context.truncate(depth);
        result
    }

    /// Notes that evaluation raises an error here unless `condition` holds.
    pub(super) fn demand(&mut self, condition: &Relation) -> Result<()> {
        let mut fault = condition.not(self.meter)?;
        for assumption in self.context.iter().rev() {
            if fault.is_empty() {
                return Ok(());
            }
            fault = fault.and(assumption, self.meter)?;
        }
        if !fault.is_empty() {
            self.faults.push(self.logic.exists(|track| track >= self.value(), vec![fault])?);
        }
        Ok(())
    }

    pub(super) fn demand_at_least(&mut self, number: &Sum, least: i64) -> Result<()> {
        self.demand(&self.at_least(number, least)?)
    }

    /// Notes that evaluation always raises an error here. Any number will do for the result.
    pub(super) fn fail(&mut self) -> Result<Sum> {
        self.demand(&self.logic.constant(false)?).map(|()| Sum::int(0))
    }

    /// The positions and parameters at which something translated since the last call raises an error.
    pub(super) fn take_faults(&mut self) -> Result<Relation> {
        let faults = std::mem::take(&mut self.faults);
        self.logic.any(faults.into_iter().map(Ok))
    }

    /// The number that is each sum where its condition holds. No two conditions may overlap.
    pub(super) fn piecewise(&mut self, pieces: &[(Relation, Sum)]) -> Result<Sum> {
        self.define(|this, track| {
            let piece = |(condition, sum): &(Relation, Sum)| {
                this.equal(&Sum::atom(track), sum)?.and(condition, this.meter)
            };
            Ok(vec![this.logic.any(pieces.iter().map(piece))?])
        })
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub(super) fn choose(&mut self, condition: Relation, then: Sum, otherwise: Sum) -> Result<Sum> {
        self.piecewise(&[(condition.not(self.meter)?, otherwise), (condition, then)])
    }

    /// The values that `sum` takes in the context, if they are few.
    pub(super) fn few_values(&mut self, sum: &Sum) -> Result<Option<Vec<Int>>> {
        if let Some(value) = sum.as_const() {
            return Ok(Some(vec![value.clone()]));
        }
        let track = self.fresh();
        let conjuncts = self.context.iter().cloned().chain([self.equal(&Sum::atom(track), sum)?]).collect();
        let taken = self.logic.exists(|other| other != track, conjuncts)?;
        taken.values(&Sum::atom(track), MAX_CASES, self.meter)
    }

    /// `case` of each value of `sum`, with the condition for that value, if the values are few.
    pub(super) fn cases<T>(
        &mut self,
        sum: &Sum,
        case: Case<'_, 'a, T>,
    ) -> Result<Option<Vec<(Relation, T)>>> {
        let Some(values) = self.few_values(sum)? else { return Ok(None) };
        let each = values.iter().map(|value| {
            let condition = self.equal(sum, &Sum::int(value))?;
            let result = self.assuming(&condition, |this| case(this, value))?;
            Ok((condition, result))
        });
        each.collect::<Result<_>>().map(Some)
    }

    /// A number that is worked out for each value of `sum`, if the values are few.
    pub(super) fn by_cases(&mut self, sum: &Sum, case: Case<'_, 'a, Sum>) -> Result<Option<Sum>> {
        match self.cases(sum, case)?.as_deref() {
            None => Ok(None),
            Some([(_, only)]) => Ok(Some(only.clone())),
            Some(pieces) => self.piecewise(pieces).map(Some),
        }
    }
}
