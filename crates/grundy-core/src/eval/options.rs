//! The options of a position.

use super::{Flow, GO_ON, Members, Scope};
use crate::text::excerpt;
use crate::{Clause, Error, ErrorKind, Int, Lease, Meter, Part, Position, Result, Rule, Rules};

/// Parts are leased in steps of this many bytes, so an ordinary option leases nothing.
const LEASE_STEP: u64 = 1 << 18;
/// How many times over the parts of an option are held: the list doubles as it grows, and is copied to be sorted.
const HELD: u64 = 3;

/// What one option leaves. One of these serves option after option.
#[derive(Default)]
pub struct Parts {
    parts: Vec<Part>,
    bytes: u64,
    lease: Option<(Lease, u64)>,
}

impl Parts {
    #[inline]
    fn push(&mut self, part: Part, meter: &Meter) -> Result<()> {
        self.bytes += size_of::<Part>() as u64 + part.position.heap_bytes();
        if self.bytes > self.lease.as_ref().map_or(LEASE_STEP, |lease| lease.1) {
            let (lease, covered) = self.lease.get_or_insert((meter.lease(0)?, 0));
            let many = |cause: &str| format!("a move leaves over {} parts: {cause}", self.parts.len());
            lease.resize(HELD * (self.bytes + LEASE_STEP)).map_err(|error| error.reword(many))?;
            *covered = self.bytes + LEASE_STEP;
        }
        self.parts.push(part);
        Ok(())
    }
}

impl std::ops::Deref for Parts {
    type Target = [Part];

    #[inline]
    fn deref(&self) -> &[Part] {
        &self.parts
    }
}

/// Lists the moves of rules whose parameters are bound.
#[derive(Clone, Copy)]
pub struct Mover<'a> {
    rules: &'a Rules,
    meter: &'a Meter,
}

type Turn<'t> = dyn FnMut(&mut [Int]) -> Result<Flow> + 't;

impl<'a> Mover<'a> {
    pub fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Mover { rules, meter }
    }

    #[inline]
    pub fn is_legal(&self, position: &[Int]) -> Result<bool> {
        if position.iter().any(Int::is_negative) {
            return Ok(false);
        }
        for require in &self.rules.requires {
            if !Scope::new(position, &[], self.meter)
                .holds(require)
                .map_err(|error| self.locate(error, position))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits the parts of each legal option, until `visit` stops the walk. An option can come twice.
    pub fn for_each(&self, position: &[Int], visit: &mut dyn FnMut(&[Part]) -> Result<Flow>) -> Result<Flow> {
        self.for_each_candidate(position, &mut |_, parts| {
            if self.all_legal(parts)? { visit(parts) } else { Ok(GO_ON) }
        })
    }

    #[inline]
    pub fn all_legal(&self, parts: &[Part]) -> Result<bool> {
        for part in parts {
            if !self.is_legal(&part.position)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Visits what each turn of each rule would leave, legal or not.
    pub fn for_each_candidate(
        &self,
        position: &[Int],
        visit: &mut dyn FnMut(&Rule, &[Part]) -> Result<Flow>,
    ) -> Result<Flow> {
        let mut locals = smallvec::SmallVec::<[Int; 8]>::new();
        let mut parts = Parts::default();
        for rule in &self.rules.rules {
            locals.resize(locals.len().max(rule.locals.len()), Int::ZERO);
            let flow = self.turns(rule, &rule.clauses, position, &mut locals, &mut |locals| {
                self.parts(rule, position, locals, &mut parts)?;
                visit(rule, &parts)
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(GO_ON)
    }

    /// Calls `turn` with the locals of each turn of `clauses`, which are some of `rule`'s.
    pub fn turns(
        &self,
        rule: &Rule,
        clauses: &[Clause],
        position: &[Int],
        locals: &mut [Int],
        turn: &mut Turn,
    ) -> Result<Flow> {
        let Some((clause, inner)) = clauses.split_first() else { return turn(locals) };
        let scope = Scope::new(position, &[], self.meter).with_locals(locals);
        let locate = |error| self.locate(error, position);
        match clause {
            Clause::If(condition) if !scope.holds(condition).map_err(locate)? => return Ok(GO_ON),
            Clause::If(_) => {}
            Clause::Let(local, value) => locals[*local] = scope.value(value).map_err(locate)?,
            Clause::For(local, _) | Clause::Take(local, _) => {
                let members = self.loop_members(rule, clause, position, locals)?;
                let limit = matches!(clause, Clause::Take(..)).then(|| &position[0]);
                return members.each(limit, self.meter, &mut |member| {
                    if limit.is_some() && !member.is_positive() {
                        return Err(self.bad_amount(rule, &member, position));
                    }
                    locals[*local] = member;
                    self.turns(rule, inner, position, locals, turn)
                });
            }
        }
        self.turns(rule, inner, position, locals, turn)
    }

    fn loop_members(
        &self,
        rule: &Rule,
        clause: &Clause,
        position: &[Int],
        locals: &[Int],
    ) -> Result<Members> {
        let (Clause::For(_, set) | Clause::Take(_, set)) = clause else {
            return Ok(Members::few(Default::default()));
        };
        let members = Scope::new(position, &[], self.meter).with_locals(locals).members(set);
        members.map_err(|error| self.locate(error.at(rule.span), position))
    }

    /// Fills `parts` with what `rule` leaves, in the turn that `locals` describes.
    pub fn parts(&self, rule: &Rule, position: &[Int], locals: &mut [Int], parts: &mut Parts) -> Result<()> {
        parts.parts.clear();
        parts.bytes = 0;
        self.meter.tick(10)?;
        let value = |expr, locals: &[Int]| {
            Scope::new(position, &[], self.meter)
                .with_locals(locals)
                .value(expr)
                .map_err(|error| self.locate(error, position))
        };
        for part in &rule.parts {
            let copies = part.copies.as_ref().map_or(Ok(Int::ONE), |copies| value(copies, locals))?;
            if let (true, Some(expr)) = (copies.is_negative(), &part.copies) {
                let error = Error::input(format!("the number of copies is {copies}")).at(expr.span());
                return Err(self.locate(error.with_help("guard the rule, or write `max(0, …)`"), position));
            }
            let mut add = |locals: &mut [Int]| {
                let mut numbers = Position::default();
                for expr in &part.position {
                    numbers.push(value(expr, locals)?);
                }
                parts.push(Part { position: numbers, copies: copies.clone() }, self.meter).map(|()| GO_ON)
            };
            if !copies.is_zero() {
                let _ = if part.clauses.is_empty() {
                    add(locals)
                } else {
                    self.turns(rule, &part.clauses, position, locals, &mut add)
                }?;
            }
        }
        Ok(())
    }

    #[cold]
    fn bad_amount(&self, rule: &Rule, amount: &Int, position: &[Int]) -> Error {
        let typed = excerpt(self.rules.text.get(rule.span.range()).unwrap_or_default());
        let is_single = |clause: &Clause| matches!(clause, Clause::Take(_, crate::lang::Set::Items(items)) if items.len() == 1);
        let help = match rule.clauses.last().is_some_and(is_single) {
            true => format!("add the guard `if {typed} > 0`"),
            false if amount.is_zero() => format!("write `take {typed} except 0`"),
            false => "start the amounts from 1, with `max(1, …)`".to_owned(),
        };
        let error = Error::input(format!("the amount to take is {amount}, and it must be at least 1"));
        self.locate(error.at(rule.span).with_help(help), position)
    }

    #[cold]
    fn locate(&self, error: Error, position: &[Int]) -> Error {
        self.rules.locate(error, position)
    }
}

impl Rules {
    /// Names the position at which the rules failed.
    pub fn locate(&self, error: Error, position: &[Int]) -> Error {
        if error.kind() != ErrorKind::Input {
            return error;
        }
        error.reword(|cause| format!("at {}, {cause}", self.describe(position))).in_text(&self.text)
    }

    /// `n = 7`, or `(a, b) = (3, 5)`.
    pub fn describe(&self, position: &[Int]) -> String {
        let numbers: Vec<String> = position.iter().map(|number| excerpt(&number.to_string())).collect();
        match self.arity() {
            1 => format!("{} = {}", self.names[0], numbers.join(", ")),
            _ => format!("({}) = ({})", self.names.join(", "), numbers.join(", ")),
        }
    }

    /// Refuses a position that a user asked about, unless it is legal with these arguments.
    #[inline]
    pub fn check_position(
        &self,
        position: &Position,
        arguments: &[Option<super::Argument>],
        meter: &Meter,
    ) -> Result<()> {
        let shown = || excerpt(&position.to_string());
        if !position.is_tuple() {
            let message = format!("a position of this game holds no list or set, and `{}` does", shown());
            return Err(Error::input(message)
                .with_help("separate heaps with spaces, and the numbers of one position with commas"));
        }
        if position.len() != self.arity() {
            let count = |n: usize| if n == 1 { "one number".to_owned() } else { format!("{n} numbers") };
            let message = format!(
                "a position of this game is {}, and `{}` is {}",
                count(self.arity()),
                shown(),
                count(position.len())
            );
            let help = match self.arity() {
                1 => "separate heaps with spaces, and group thousands as `12_345`".to_owned(),
                _ => format!("write it as `{}`, with commas and no spaces", self.names.join(",")),
            };
            return Err(Error::input(message).with_help(help));
        }
        if position.iter().any(Int::is_negative) {
            return Err(Error::input(format!(
                "`{}` is not a legal position: its numbers cannot be negative",
                shown()
            )));
        }
        for require in &self.requires {
            if !Scope::new(position, arguments, meter)
                .holds(require)
                .map_err(|error| self.locate(error, position))?
            {
                let message = format!("`{}` is not a legal position: it fails this requirement", shown());
                return Err(Error::input(message).at(require.span()).in_text(&self.text));
            }
        }
        Ok(())
    }
}
