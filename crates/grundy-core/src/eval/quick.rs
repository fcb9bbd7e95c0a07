//! The options of a position, on machine words. Whatever does not fit those is left to the definition.

use smallvec::SmallVec;

use super::{Flow, GO_ON, Mover, STOP, Scope, Words};
use crate::{Clause, Error, Expr, Meter, Result, Rule, Rules, Set, Var};

/// Rules with more names, and options with more numbers, are rare enough for the definition.
const MAX_LOCALS: usize = 12;
const MAX_NUMBERS: usize = 1 << 10;

/// Takes the parts of an option, each as its numbers and then 1 or 0 for an odd or an even number of copies.
pub(super) type VisitWords<'v> = dyn FnMut(&[i64]) -> Result<Flow> + 'v;

enum End {
    Doubt,
    Stop,
    Error(Error),
}

impl From<Error> for End {
    fn from(error: Error) -> End {
        End::Error(error)
    }
}

type Step<T = ()> = std::result::Result<T, End>;

struct Turn<'t> {
    position: &'t [i64],
    locals: [i64; MAX_LOCALS],
    meter: &'t Meter,
}

impl Words for Turn<'_> {
    #[inline(always)]
    fn var_word(&self, var: Var) -> Option<i64> {
        match var {
            Var::Position(axis) => self.position.get(axis).copied(),
            Var::Local(local) => self.locals.get(local).copied(),
            Var::Param(_) => None,
        }
    }
}

impl Rules {
    /// Whether [`Mover::for_each_word`] takes these rules.
    pub fn fits_words(&self) -> bool {
        let fits = |rule: &Rule| {
            let mut sets = rule
                .clauses
                .iter()
                .chain(rule.parts.iter().flat_map(|part| &part.clauses))
                .filter_map(Clause::set);
            rule.locals.len() <= MAX_LOCALS
                && sets.all(|set| matches!(set, Set::Range { .. } | Set::Sorted(_)))
        };
        self.is_numeric() && self.rules.iter().all(fits)
    }
}

impl Mover<'_> {
    /// Like [`Mover::for_each`]. `None`, perhaps after some of the options, leaves the position to that.
    pub fn for_each_word(&self, position: &[i64], visit: &mut VisitWords) -> Result<Option<Flow>> {
        let (mut turn, mut parts) =
            (Turn { position, locals: [0; MAX_LOCALS], meter: self.meter }, SmallVec::new());
        let walk = self.rules.rules.iter().try_for_each(|rule| {
            turn.each(&rule.clauses, &mut |turn| {
                turn.parts(rule, &mut parts)?;
                let is_stopped = turn.are_legal(self.rules, &parts)? && visit(&parts)?.is_break();
                if is_stopped { Err(End::Stop) } else { Ok(()) }
            })
        });
        match walk {
            Ok(()) => Ok(Some(GO_ON)),
            Err(End::Stop) => Ok(Some(STOP)),
            Err(End::Doubt) => Ok(None),
            Err(End::Error(error)) => Err(error),
        }
    }
}

impl Turn<'_> {
    #[inline(always)]
    fn value(&self, expr: &Expr) -> Step<i64> {
        self.meter.tick(Scope::work(expr))?;
        self.word(expr).ok_or(End::Doubt)
    }

    fn each(&mut self, mut clauses: &[Clause], turn: &mut dyn FnMut(&mut Self) -> Step) -> Step {
        let (local, set, limit) = loop {
            let Some(clause) = clauses.split_off_first() else { return turn(self) };
            match clause {
                Clause::If(condition) if self.value(condition)? == 0 => return Ok(()),
                Clause::If(_) => {}
                Clause::Let(local, value) => self.locals[*local] = self.value(value)?,
                Clause::For(local, set) => break (*local, set, None),
                Clause::Take(local, set) => break (*local, set, Some(self.position[0])),
            }
        };
        let mut visit = |this: &mut Self, member: i64| {
            this.meter.tick(5)?;
            this.locals[local] =
                Some(member).filter(|&amount| limit.is_none() || amount > 0).ok_or(End::Doubt)?;
            if clauses.is_empty() { turn(this) } else { this.each(clauses, turn) }
        };
        match set {
            Set::Range { low, high, step } => {
                let (low, high) = (self.value(low)?, high.as_ref().map(|high| self.value(high)).transpose()?);
                let step = usize::try_from(self.value(step)?).ok().filter(|&step| step > 0);
                let (step, last) = step.zip(high.into_iter().chain(limit).min()).ok_or(End::Doubt)?;
                (low..=last).step_by(step).try_for_each(|member| visit(self, member))
            }
            Set::Sorted(members) => {
                let mut members =
                    members.iter().take_while(|&member| limit.is_none_or(|limit| *member <= limit));
                members.try_for_each(|member| visit(self, member.to_i64().ok_or(End::Doubt)?))
            }
            _ => Err(End::Doubt),
        }
    }

    #[inline(always)]
    fn parts(&mut self, rule: &Rule, parts: &mut SmallVec<[i64; 16]>) -> Step {
        parts.clear();
        self.meter.tick(10)?;
        for part in &rule.parts {
            let copies = part.copies.as_ref().map_or(Ok(1), |copies| self.value(copies))?;
            let mut add = |turn: &mut Self| {
                for number in &part.position {
                    parts.push(turn.value(number)?);
                }
                parts.push(copies & 1);
                if parts.len() > MAX_NUMBERS { Err(End::Doubt) } else { Ok(()) }
            };
            match copies {
                ..0 => return Err(End::Doubt),
                0 => {}
                _ if part.clauses.is_empty() => add(self)?,
                _ => self.each(&part.clauses, &mut add)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn are_legal(&self, rules: &Rules, parts: &[i64]) -> Step<bool> {
        if rules.requires.is_empty() {
            return Ok(parts.iter().all(|&number| number >= 0));
        }
        for position in parts.chunks(self.position.len() + 1) {
            if position.iter().any(|&number| number < 0) {
                return Ok(false);
            }
            for require in &rules.requires {
                if (Turn { position, ..*self }).value(require)? == 0 {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
