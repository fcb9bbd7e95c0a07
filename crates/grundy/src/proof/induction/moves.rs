//! The rules as relations: which positions are legal, and what each move leaves.

use super::translator::Translator;
use grundy_automata::{Relation, Sum, Track};
use grundy_core::lang::PartRule;
use grundy_core::{Clause, Error, Expr, Int, Result, Rule, Set, Var};

/// Outside binary, the xor of values below this power of two is listed.
const SMALL_VALUES: usize = 16;

/// The moves of one rule.
pub(super) struct Move {
    /// Together they hold for the position and the loop variables of each move, legal or not.
    pub(super) turn: Vec<Relation>,
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) copies: Sum,
    pub(super) heaps: Heaps,
}

impl Part {
    /// The position, if it is one copy of one.
    pub(super) fn plain(&self) -> Option<&[Sum]> {
        match &self.heaps {
            Heaps::One(position) if self.copies.as_const() == Some(&Int::ONE) => Some(position),
            _ => None,
        }
    }
}

pub(super) enum Heaps {
    One(Vec<Sum>),
    /// Each heap from the first to the second, as in a coin-turning game.
    Run(Sum, Sum),
}

/// The values of the positions, and if there are runs, the xor of the values below each heap.
pub(super) struct Known<'k> {
    pub(super) legal: &'k Relation,
    /// It holds only legal positions.
    pub(super) values: &'k Relation,
    pub(super) prefixes: Option<Relation>,
}

impl Translator<'_> {
    /// The legal positions, for the parameters that meet `conditions`. It notes the faults of the requirements at
    /// every tuple of natural numbers.
    pub(super) fn legal(&mut self, conditions: &[Expr]) -> Result<Relation> {
        let conditions =
            conditions.iter().map(|condition| self.condition(condition)).collect::<Result<_>>()?;
        self.meeting(&self.rules.requires, self.natural()?.and(&self.logic.all(conditions)?, self.meter)?)
    }

    /// Those of `positions` that meet one requirement after another.
    pub(super) fn meeting(&mut self, requires: &[Expr], positions: Relation) -> Result<Relation> {
        requires.iter().try_fold(positions, |met, require| {
            self.assuming(&met, |this| this.condition(require))?.and(&met, self.meter)
        })
    }

    pub(super) fn moves(&mut self, rule: &Rule, legal: &Relation) -> Result<Move> {
        self.locals = vec![Sum::int(0); rule.locals.len()];
        self.names.locals = rule.locals.to_vec();
        self.assuming(legal, |this| {
            rule.clauses.iter().try_for_each(|clause| this.clause(clause))?;
            // Every part is evaluated before any is found illegal.
            let parts = rule.parts.iter().map(|part| this.part(part)).collect::<Result<Vec<_>>>()?;
            Ok(Move { turn: this.context.clone(), parts })
        })
    }

    /// The conjuncts that hold for each legal move.
    pub(super) fn legal_turn(&mut self, moves: &Move, legal: &Relation) -> Result<Vec<Relation>> {
        let parts = moves.parts.iter().map(|part| self.is_legal(part, legal));
        moves.turn.iter().cloned().map(Ok).chain(parts).collect()
    }

    fn clause(&mut self, clause: &Clause) -> Result<()> {
        match clause {
            Clause::If(condition) => {
                let holds = self.condition(condition)?;
                self.context.push(holds);
            }
            Clause::Let(local, value) => self.locals[*local] = self.number(value)?,
            Clause::For(local, set) | Clause::Take(local, set) => {
                let member = Sum::atom(self.fresh());
                let is_member = self.membership(&member, set)?;
                self.context.push(is_member);
                if matches!(clause, Clause::Take(..)) {
                    self.context.push(self.at_most(&member, &Sum::atom(0))?);
                    self.demand_at_least(&member, 1)?;
                }
                self.locals[*local] = member;
            }
        }
        Ok(())
    }

    fn part(&mut self, part: &PartRule) -> Result<Part> {
        let copies = part.copies.as_ref().map_or(Ok(Sum::int(1)), |copies| self.number(copies))?;
        self.demand_at_least(&copies, 0)?;
        let heaps = self.assuming(&self.at_least(&copies, 1)?, |this| match &part.clauses[..] {
            [] => this.numbers(&part.position).map(Heaps::One),
            [Clause::For(local, Set::Range { low, high: Some(high), step })]
                if step.is(1) && part.position == [Expr::from(Var::Local(*local))] =>
            {
                Ok(Heaps::Run(this.number(low)?, this.number(high)?))
            }
            _ => Err(Error::no_answer(
                "automata cannot add up a list of parts, unless it is `[i for i in a..b]`",
            )),
        })?;
        Ok(Part { copies, heaps })
    }

    /// Each position that the part leaves: where it does so, and its numbers. For a run they read a new track.
    pub(super) fn left_by(&mut self, part: &Part) -> Result<(Vec<Relation>, Vec<Sum>, Option<Track>)> {
        let is_there = self.at_least(&part.copies, 1)?;
        Ok(match &part.heaps {
            Heaps::One(position) => (vec![is_there], position.clone(), None),
            Heaps::Run(low, high) => {
                let track = self.fresh();
                let heap = Sum::atom(track);
                let conjuncts = vec![is_there, self.at_most(low, &heap)?, self.at_most(&heap, high)?];
                (conjuncts, vec![heap], Some(track))
            }
        })
    }

    fn is_legal(&mut self, part: &Part, legal: &Relation) -> Result<Relation> {
        let (mut conjuncts, position, each) = self.left_by(part)?;
        conjuncts.push(self.apply(legal, &position, self.value())?.not(self.meter)?);
        self.logic.exists(|track| Some(track) == each, conjuncts)?.not(self.meter)
    }

    /// Relates each position to the values of its options by one rule.
    pub(super) fn options(&mut self, moves: &Move, known: &Known) -> Result<Relation> {
        let unordered = self.unordered(moves, known.legal)?;
        self.sums(unordered.as_ref().unwrap_or(moves), known, &[])
    }

    /// Relates the position and the `kept` variables of a turn to the value of what it leaves.
    pub(super) fn sums(&mut self, moves: &Move, known: &Known, kept: &[Track]) -> Result<Relation> {
        let (mut conjuncts, value, meter) = (moves.turn.clone(), self.value(), self.meter);
        let is_hidden = |track| track > value && !kept.contains(&track);
        // Where all known values are one, as for outcomes, the value track would only be in the way.
        if let [part] = &moves.parts[..]
            && let Some(position) = part.plain()
            && let Some([only]) = known.values.values(&Sum::atom(value), 1, meter)?.as_deref()
        {
            let moved = self.moved(&known.values.project(value, meter)?, position, value)?;
            conjuncts.extend(self.with_definitions(vec![moved]));
            return self
                .logic
                .exists(is_hidden, conjuncts)?
                .and(&self.equal(&Sum::atom(value), &Sum::int(only))?, meter);
        }
        let mut total = None;
        for part in &moves.parts {
            let own = self.fresh();
            match part.plain() {
                // Left apart, the conjuncts can be joined in the best order.
                Some(position) => {
                    let moved = self.moved(known.values, position, own)?;
                    conjuncts.extend(self.with_definitions(vec![moved]));
                }
                None => {
                    conjuncts.extend([self.is_legal(part, known.legal)?, self.part_value(part, known, own)?])
                }
            }
            if let Some(so_far) = total.replace(own) {
                let both = *total.insert(self.fresh());
                conjuncts.push(self.nim_sum([so_far, own, both], known.values)?);
            }
        }
        let Some(total) = total else {
            conjuncts.push(self.equal(&Sum::atom(value), &Sum::int(i64::from(self.in_exponents)))?);
            return self.logic.exists(is_hidden, conjuncts);
        };
        let options = self.logic.exists(|track| is_hidden(track) && track != total, conjuncts)?;
        options.rename(|track| if track == total { value } else { track }, meter)
    }

    /// The third track is the xor of the others, if those are nim sums of the `values`.
    fn nim_sum(&self, tracks: [Track; 3], values: &Relation) -> Result<Relation> {
        if !self.logic.numeration.is_binary()
            && let Some(all) = values.values(&Sum::atom(self.value()), SMALL_VALUES, self.meter)?
            && let Some(bits) =
                all.iter().map(Int::bits).max().filter(|&bits| bits <= u64::from(SMALL_VALUES.ilog2()))
        {
            return self.logic.tabulated(|x, y| x ^ y, tracks, (1 << bits) - 1);
        }
        self.logic.bitwise(|x, y| x ^ y, tracks)
    }

    /// The splits in three with their parts in every order, if that is the simpler relation. The values are the
    /// same, but `a <= b <= c` would make the automata keep apart what they could merge.
    fn unordered(&mut self, moves: &Move, legal: &Relation) -> Result<Option<Move>> {
        let heaps =
            moves.parts.iter().map(|part| Some(part.plain()?[0].clone())).collect::<Option<Vec<Sum>>>();
        let Some(heaps) = heaps.filter(|heaps| heaps.len() == 3 && self.rules.arity() == 1) else {
            return Ok(None);
        };
        let (tracks, meter) = ([(); 3].map(|()| self.fresh()), self.meter);
        let mut conjuncts = self.legal_turn(moves, legal)?;
        for (track, heap) in tracks.iter().zip(&heaps) {
            conjuncts.push(self.equal(&Sum::atom(*track), heap)?);
        }
        let ordered =
            self.logic.exists(|track| track > self.value() && !tracks.contains(&track), conjuncts)?;
        let mut any_order = ordered.clone();
        // These three swaps, each made or not, give all six orders.
        for (x, y) in [(0, 1), (1, 2), (0, 1)].map(|(i, j)| (tracks[i], tracks[j])) {
            let swap = |track| if track == x || track == y { x + y - track } else { track };
            any_order = any_order.rename(swap, meter)?.or(&any_order, meter)?;
        }
        let parts =
            tracks.map(|track| Part { copies: Sum::int(1), heaps: Heaps::One(vec![Sum::atom(track)]) });
        Ok((any_order.states() < ordered.states())
            .then(|| Move { turn: vec![any_order], parts: parts.into() }))
    }

    /// What the part adds to an option's value, on the track `own`.
    fn part_value(&mut self, part: &Part, known: &Known, own: Track) -> Result<Relation> {
        let (Known { values, prefixes, .. }, meter) = (known, self.meter);
        let mut counts =
            self.close(vec![self.logic.divides(&Int::small(2), &part.copies.clone().plus(1))?])?;
        let once = match (&part.heaps, prefixes) {
            _ if counts.is_empty() => counts.clone(),
            (Heaps::One(position), _) => self.apply(values, position, own)?,
            (Heaps::Run(low, high), Some(prefixes)) => {
                counts = counts.and(&self.at_most(low, high)?, meter)?;
                let ends = [self.fresh(), self.fresh()];
                let conjuncts = vec![
                    self.apply(prefixes, std::slice::from_ref(low), ends[0])?,
                    self.apply(prefixes, &[high.clone().plus(1)], ends[1])?,
                    self.logic.bitwise(|x, y| x ^ y, [ends[0], ends[1], own])?,
                ];
                self.logic.exists(|track| ends.contains(&track), conjuncts)?
            }
            (Heaps::Run(..), None) => return Err(self.outside("[i for i in a..b]")),
        };
        let nothing = self.equal(&Sum::atom(own), &Sum::int(0))?.and_not(&counts, meter)?;
        if nothing.is_empty() { Ok(once) } else { once.and(&counts, meter)?.or(&nothing, meter) }
    }
}
