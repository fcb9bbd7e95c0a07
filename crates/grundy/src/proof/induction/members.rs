//! The members of a family as a relation on its variables, and how many of them have each value under a law.

use super::claim::Claim;
use super::moves::{Heaps, Known, Move};
use super::translator::Translator;
use grundy_automata::{Logic, Relation, Sum, Track};
use grundy_core::{Clause, Error, Expr, Int, Law, Meter, Numeration, Result, Rule, Rules, attempt};

/// The paths are counted once for each value.
const MAX_VALUES: usize = 256;

/// The variables of a family range over `low..=high`, and ascend in the order of the clauses or against it.
pub(crate) struct Chain {
    pub(crate) low: Int,
    pub(crate) high: Int,
    pub(crate) is_strict: bool,
    /// Whether they come in every order instead, and only differ.
    pub(crate) is_shuffled: bool,
}

impl Chain {
    /// In how many orders each set of `size` members comes.
    pub(crate) fn orders(&self, size: usize) -> Int {
        (1..=size).filter(|_| self.is_shuffled).fold(Int::ONE, |orders, k| orders * Int::from(k))
    }
}

/// Which members are to be counted by their values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    All,
    Zero,
    /// Those whose parts all have the value 0 or 1.
    Fickle,
}

pub(crate) struct Members<'a> {
    t: Translator<'a>,
    moves: Move,
    /// Those of the loops' variables.
    tracks: Vec<Track>,
    /// The turns whose parts are legal, hot or not.
    all: Relation,
    weight: Sum,
    /// No variable, and nothing that the weight adds up, is beyond this.
    bound: Int,
}

fn unless(holds: bool, why: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::no_answer(why)) }
}

impl<'a> Members<'a> {
    /// The rules and the family are bound. It is no answer if the family is endless, or can raise an error.
    pub(crate) fn new(
        rules: &'a Rules,
        family: &Rule,
        weight: &Expr,
        numeration: Numeration,
        meter: &'a Meter,
    ) -> Result<Self> {
        let (logic, mut is_numeric) =
            (Logic { numeration, meter }, weight.is_numeric() && rules.has_tuples());
        family.for_each_expr(&mut |expr| is_numeric &= expr.is_numeric());
        unless(
            is_numeric && rules.stated_requires().iter().all(Expr::is_numeric),
            "automata cannot express lists, sets or texts",
        )?;
        let mut t = Translator::new(rules, logic);
        let legal = t.meeting(rules.stated_requires(), t.natural()?)?;
        let moves = t.moves(family, &logic.constant(true)?)?;
        let loops = family
            .clauses
            .iter()
            .filter(|clause| matches!(clause, Clause::For(..)))
            .filter_map(Clause::local);
        let tracks = Vec::from_iter(loops.flat_map(|local| t.locals[local].terms.keys().copied()));
        let all = logic.all(t.legal_turn(&moves, &legal)?)?;
        let weight = t.assuming(&all, |t| t.number(weight))?;
        unless(t.take_faults()?.is_empty(), "the family or a requirement can raise an error")?;
        let mut members = Members { t, moves, tracks, all, weight, bound: Int::ZERO };
        let weighed = members.weighed(&members.all)?;
        for &track in members.tracks.iter().chain(members.weight.terms.keys()).filter(|_| !weighed.is_empty())
        {
            let ends = weighed
                .extremes(&Sum::atom(track), meter)?
                .ok_or_else(|| Error::no_answer("the family is endless"))?;
            members.bound = ends.iter().map(Int::abs).fold(members.bound, Int::max);
        }
        Ok(members)
    }

    /// `turns`, with a track for each part of the weight that is not linear. Those follow from the variables.
    fn weighed(&self, turns: &Relation) -> Result<Relation> {
        let definitions = self.t.definitions_of(self.weight.terms.keys().copied());
        self.t.logic.all(definitions.chain([turns.clone()]).collect())
    }

    /// How many of the turns there are, and their weight.
    fn count(&self, turns: &Relation) -> Result<(Int, Int)> {
        self.weighed(turns)?.count(&self.weight, &self.bound, self.t.meter)
    }

    pub(crate) fn total(&self) -> Result<(Int, Int)> {
        self.count(&self.all)
    }

    /// The greatest value of each variable, if there are members.
    pub(crate) fn corner(&self) -> Result<Option<Vec<Int>>> {
        let greatest = |&track| Ok(self.all.extremes(&Sum::atom(track), self.t.meter)?.map(|[_, high]| high));
        self.tracks.iter().map(greatest).collect()
    }

    /// The order of the variables, if the clauses say nothing else about them.
    pub(crate) fn chain(&self) -> Result<Option<Chain>> {
        let (logic, meter) = (self.t.logic, self.t.meter);
        let (turns, variables) = (
            logic.all(self.moves.turn.clone())?,
            Vec::from_iter(self.tracks.iter().map(|&track| Sum::atom(track))),
        );
        let Some(ends) =
            variables.iter().map(|x| turns.extremes(x, meter)).collect::<Result<Option<Vec<_>>>>()?
        else {
            return Ok(None);
        };
        let (Some(low), Some(high)) = (ends.iter().flatten().min(), ends.iter().flatten().max()) else {
            return Ok(None);
        };
        let within = variables
            .iter()
            .flat_map(|x| [logic.at_most(&Sum::int(low), x), logic.at_most(x, &Sum::int(high))]);
        let within = logic.all(within.collect::<Result<_>>()?)?;
        let pairs = || {
            variables
                .iter()
                .enumerate()
                .flat_map(|(place, x)| variables[place + 1..].iter().map(move |y| (x, y)))
        };
        let orders = [
            (false, Some(true)),
            (true, Some(true)),
            (false, Some(false)),
            (true, Some(false)),
            (true, None),
        ];
        for (is_strict, ascends) in orders {
            let ordered = pairs().try_fold(within.clone(), |all, (x, y)| {
                let (x, y) = if ascends == Some(false) { (y, x) } else { (x, y) };
                match ascends {
                    Some(_) => all.and(&logic.at_most(&x.clone().plus(i64::from(is_strict)), y)?, meter),
                    None => all.and_not(&logic.equal(x, y)?, meter),
                }
            })?;
            if ordered.xor(&turns, meter)?.is_empty() {
                return Ok(Some(Chain {
                    low: low.clone(),
                    high: high.clone(),
                    is_strict,
                    is_shuffled: ascends.is_none(),
                }));
            }
        }
        Ok(None)
    }

    /// The members with no hot part, each with its value. The law is claimed where `conditions` hold.
    fn valued(&mut self, law: &Law, conditions: &[Expr], wanted: Wanted) -> Result<Relation> {
        let (t, is_lone) = (&mut self.t, matches!(&self.moves.parts[..], [only] if only.plain().is_some()));
        let (claim, meter, value) = (Claim::new(t.rules, law)?, t.meter, t.value());
        unless(!law.is_outcome() || wanted == Wanted::Zero && is_lone, "the law tells only who wins")?;
        let legal = t.legal(&[])?;
        let claimed = t.meeting(conditions, legal.clone())?;
        unless(t.take_faults()?.is_empty(), "a requirement can raise an error")?;
        // A count of bits has an automaton only for the positions that occur, where it has few values.
        let values =
            match attempt(claim.values(t, &claimed))?.filter(|_| !std::mem::take(&mut t.in_exponents)) {
                Some(values) => values,
                None => {
                    t.in_exponents = false;
                    t.take_faults()?;
                    let occurring = self.occurring()?.and(&claimed, meter)?;
                    claim.values(&mut self.t, &occurring)?
                }
            };
        let t = &mut self.t;
        unless(!t.in_exponents, "automata cannot express the law's values")?;
        let has_runs = self.moves.parts.iter().any(|part| matches!(part.heaps, Heaps::Run(..)));
        let prefixes = has_runs.then(|| t.prefixes(law, &values)).transpose()?;
        let cold = t.logic.all(t.legal_turn(&self.moves, &legal)?)?;
        let valued = t.logic.all(t.legal_turn(&self.moves, &values.project(value, meter)?)?)?;
        unless(cold.and_not(&valued, meter)?.is_empty(), "the law does not reach every member")?;
        if wanted == Wanted::Fickle {
            unless(!has_runs, "a range of heaps is not counted in misère play")?;
            let values = values.and(&t.at_most(&Sum::atom(value), &Sum::int(1))?, meter)?;
            let legal = values.project(value, meter)?;
            return t.sums(&self.moves, &Known { legal: &legal, values: &values, prefixes }, &self.tracks);
        }
        t.sums(&self.moves, &Known { legal: &legal, values: &values, prefixes }, &self.tracks)
    }

    /// The count and the weight of those members, for each value or else for 0 alone.
    pub(crate) fn by_value(
        &mut self,
        law: &Law,
        conditions: &[Expr],
        wanted: Wanted,
    ) -> Result<Vec<(Int, (Int, Int))>> {
        let (sums, meter, value) = (self.valued(law, conditions, wanted)?, self.t.meter, self.t.value());
        let taken = if wanted == Wanted::Zero {
            Some(vec![Int::ZERO])
        } else {
            sums.values(&Sum::atom(value), MAX_VALUES, meter)?
        };
        let with = |own: Int| {
            let turns =
                sums.and(&self.t.equal(&Sum::atom(value), &Sum::int(&own))?, meter)?.project(value, meter)?;
            Ok((own, self.count(&turns)?))
        };
        taken
            .ok_or_else(|| Error::no_answer(format!("the members have more than {MAX_VALUES} values")))?
            .into_iter()
            .map(with)
            .collect()
    }

    /// The same for families in binary, however many values they have, as [`Relation::transforms`] gives it.
    #[expect(clippy::type_complexity, reason = "that function explains it")]
    pub(crate) fn transforms(
        families: &mut [Members],
        law: &Law,
        conditions: &[Expr],
        meter: &Meter,
    ) -> Result<Vec<(Vec<(Int, Int)>, Int)>> {
        let (mut relations, mut bound, mut value) = (Vec::new(), Int::ZERO, 0);
        for family in families {
            let sums = family.valued(law, conditions, Wanted::All)?;
            value = family.t.value();
            let ends = sums.extremes(&Sum::atom(value), meter)?;
            unless(
                ends.as_ref().map_or(sums.is_empty(), |[low, _]| !low.is_negative()),
                "a value is negative",
            )?;
            bound = ends.into_iter().flatten().fold(bound.max(family.bound.clone()), Int::max);
            relations.push((family.weighed(&sums)?, family.weight.clone()));
        }
        Relation::transforms(&relations, value, &bound, meter)
    }

    /// The positions that are parts of members.
    fn occurring(&mut self) -> Result<Relation> {
        let (t, mut occurring) = (&mut self.t, Vec::new());
        for part in &self.moves.parts {
            let (mut conjuncts, position, _) = t.left_by(part)?;
            for (axis, number) in position.iter().enumerate() {
                conjuncts.push(t.equal(&Sum::atom(axis), number)?);
            }
            occurring.push(
                t.logic.exists(|track| track >= t.value(), [conjuncts, vec![self.all.clone()]].concat()),
            );
        }
        t.logic.any(occurring)
    }
}

/// The systems of digits in which automata may be able to express a law.
pub(crate) fn systems_for(rules: &Rules, law: &Law) -> Result<Vec<Numeration>> {
    Ok(Claim::new(rules, law)?.systems())
}
