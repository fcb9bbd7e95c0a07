//! The options of a position.

use super::{Argument, Flow, GO_ON, Scope};
use crate::budget::GrowingLease;
use crate::text::excerpt;
use crate::{
    Clause, Entries, Error, ErrorKind, Int, Meter, Part, Position, Result, Rule, Rules, Setting, Var,
};

/// How many times over the parts of an option are held: the list doubles as it grows, and is copied to be sorted.
const HELD: u64 = 3;
/// So many parts take less than the process itself, and must fit however small the budget is.
const UNCLAIMED: usize = 1 << 12;

/// What one option leaves. One of these serves option after option.
#[derive(Default)]
pub struct Parts {
    parts: Vec<Part>,
    lease: GrowingLease,
}

impl Parts {
    #[inline]
    fn push(&mut self, part: Part, meter: &Meter) -> Result<()> {
        let many = |cause: &str| format!("a move leaves over {} parts: {cause}", self.parts.len());
        let own = if self.parts.len() < UNCLAIMED { 0 } else { size_of::<Part>() as u64 };
        let bytes = HELD * (own + part.position.heap_bytes());
        self.lease.grow(bytes, meter).map_err(|error| error.reword(many))?;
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
    pub(super) rules: &'a Rules,
    pub(super) meter: &'a Meter,
    most_parts: usize,
}

/// Takes a rule, the scope of one of its turns, and the parts that it leaves.
pub type VisitTurn<'v> = dyn FnMut(&Rule, &Scope, &[Part]) -> Result<Flow> + 'v;

impl<'a> Mover<'a> {
    pub fn new(rules: &'a Rules, meter: &'a Meter) -> Self {
        Mover { rules, meter, most_parts: usize::MAX }
    }

    /// The same, but it gives up at an option with more parts.
    pub fn at_most(self, most_parts: usize) -> Self {
        Mover { most_parts, ..self }
    }

    /// Whether a position has a value: it is legal, and has no option `win`.
    #[inline]
    pub fn is_legal(&self, position: &(impl Entries + ?Sized)) -> Result<bool> {
        let scope = Scope::at(position, &[], self.meter);
        if has_negative(&scope) {
            return Ok(false);
        }
        for require in &self.rules.requires {
            if !scope.holds(require).map_err(|error| self.rules.locate(error, position))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether a legal position has the option `win`.
    #[inline]
    pub fn is_hot(&self, position: &Position) -> Result<bool> {
        let Some(wins) = &self.rules.wins else { return Ok(false) };
        Scope::at(position, &[], self.meter)
            .holds(&wins.is_hot)
            .map_err(|error| self.rules.locate(error, position))
    }

    /// Visits the parts of each legal option, until `visit` stops the walk. An option can come twice.
    pub fn for_each(
        &self,
        position: &(impl Entries + ?Sized),
        visit: &mut dyn FnMut(&[Part]) -> Result<Flow>,
    ) -> Result<Flow> {
        self.for_each_candidate(position, &self.rules.rules, &mut |_, _, parts| {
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

    /// Visits what each turn of each of `rules` would leave, legal or not.
    pub fn for_each_candidate(
        &self,
        position: &(impl Entries + ?Sized),
        rules: &[Rule],
        visit: &mut VisitTurn,
    ) -> Result<Flow> {
        let (scope, mut parts) = (Scope::at(position, &[], self.meter), Parts::default());
        for rule in rules {
            let flow = self.turns(rule, &rule.clauses, &scope, &mut |scope| {
                self.parts(rule, scope, &mut parts)?;
                visit(rule, scope, &parts)
            })?;
            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(GO_ON)
    }

    /// [`Scope::turns`] for some of the clauses of `rule`, with errors that name the position.
    pub fn turns(
        &self,
        rule: &Rule,
        clauses: &[Clause],
        scope: &Scope,
        turn: &mut dyn FnMut(&Scope) -> Result<Flow>,
    ) -> Result<Flow> {
        scope.turns(clauses, turn).map_err(|error| self.rules.locate(error.at(rule.span), scope))
    }

    /// Fills `parts` with what `rule` leaves, in the turn that `scope` describes.
    #[inline]
    pub fn parts(&self, rule: &Rule, scope: &Scope, parts: &mut Parts) -> Result<()> {
        parts.parts.clear();
        parts.lease.reuse();
        self.meter.tick(10)?;
        let filled = match rule.clauses.last() {
            Some(Clause::Take(local, _))
                if let Some(amount) = scope.var(Var::Local(*local))
                    && !amount.is_positive() =>
            {
                Err(self.bad_amount(rule, amount))
            }
            _ => scope.parts(&rule.parts, &mut |part| match parts.len() < self.most_parts {
                true => parts.push(part, self.meter),
                false => Err(Error::no_answer("a move leaves too many parts")),
            }),
        };
        filled.map_err(|error| self.rules.locate(error.at(rule.span), scope))
    }

    #[cold]
    fn bad_amount(&self, rule: &Rule, amount: &Int) -> Error {
        let typed = excerpt(self.rules.text.get(rule.span.range()).unwrap_or_default());
        let is_single = |clause: &Clause| matches!(clause, Clause::Take(_, crate::lang::Set::Items(items)) if items.len() == 1);
        let help = match rule.clauses.last().is_some_and(is_single) {
            true => format!("add the guard `if {typed} > 0`"),
            false if amount.is_zero() => format!("write `take {typed} except 0`"),
            false => "start the amounts from 1, with `max(1, …)`".to_owned(),
        };
        let error = Error::input(format!("the amount to take is {amount}, and it must be at least 1"));
        error.with_help(help)
    }
}

impl Entries for Scope<'_> {
    fn entries(&self) -> (&[Int], &[crate::Datum]) {
        (self.position, self.others)
    }
}

#[inline]
fn has_negative(scope: &Scope) -> bool {
    scope.position.iter().chain(scope.others.iter().filter_map(Argument::as_integer)).any(Int::is_negative)
}

impl Rules {
    /// Names the position at which the rules failed, unless the error has its place already.
    #[cold]
    pub fn locate(&self, error: Error, position: &(impl Entries + ?Sized)) -> Error {
        if error.kind() != ErrorKind::Input || error.has_text() {
            return error;
        }
        error.reword(|cause| format!("at {}, {cause}", self.describe(position))).in_text(&self.text)
    }

    /// `n = 7`, or `(a, b) = (3, 5)`.
    pub fn describe(&self, position: &(impl Entries + ?Sized)) -> String {
        let (numbers, others) = position.entries();
        let entries = numbers.iter().map(Int::to_string).chain(others.iter().map(Argument::to_string));
        let entries = entries.map(|entry| excerpt(&entry)).collect::<Vec<_>>().join(", ");
        match self.arity() {
            1 => format!("{} = {entries}", self.names[0]),
            _ => format!("({}) = ({entries})", self.names.join(", ")),
        }
    }

    /// Refuses a question that needs a table of positions, if those are no tuples of numbers.
    pub fn need_tuples(&self, question: &str) -> Result<()> {
        let Some((name, held)) = self.names.iter().zip(&self.types).find(|entry| !entry.1.is_number()) else {
            return Ok(());
        };
        let error =
            Error::input(format!("{question} needs positions that are numbers, and `{name}` is {held}"));
        let help = "such a game can be solved, played, judged, and exported as a program";
        let example = self
            .params
            .iter()
            .filter(|param| param.of_type.is_number())
            .map(|param| format!("{}=5", param.name));
        Err(error.with_help(match Vec::from_iter(example).join(",") {
            example if example.is_empty() => help.to_owned(),
            example => {
                format!("{help}; {} tabulates its `start` over the parameters", Setting::To.to(example))
            }
        }))
    }

    /// The corner of a table, for which one number stands for a square.
    pub fn corner(&self, given: Position) -> Result<Position> {
        let corner =
            if given.len() == 1 { std::iter::repeat_n(&given[0], self.arity()).collect() } else { given };
        self.check_form(&corner).map(|()| corner)
    }

    /// Refuses what does not have the form of a position.
    #[inline]
    pub fn check_form(&self, position: &Position) -> Result<()> {
        let (numbers, others) = position.entries();
        let fits = match others {
            [] => numbers.len() == self.arity() && self.has_tuples(),
            _ => {
                others.len() == self.arity()
                    && self.types.iter().zip(others).all(|(held, entry)| held.admits(entry))
            }
        };
        if !fits {
            return Err(self.misfit(position));
        }
        if numbers.iter().chain(others.iter().filter_map(Argument::as_integer)).any(Int::is_negative) {
            let shown = excerpt(&position.to_string());
            return Err(Error::input(format!(
                "`{shown}` is not a legal position: its numbers cannot be negative"
            )));
        }
        Ok(())
    }

    #[cold]
    fn misfit(&self, position: &Position) -> Error {
        let shown = excerpt(&position.to_string());
        let count = |n: usize| if n == 1 { "one number".to_owned() } else { format!("{n} numbers") };
        if !self.has_tuples() {
            let types: Vec<String> = self.types.iter().map(ToString::to_string).collect();
            let example: Vec<String> = self.types.iter().map(crate::Type::example).collect();
            let error = Error::input(format!(
                "a position of this game is {}, and `{shown}` is not",
                types.join(", and ")
            ));
            return error.with_help(format!(
                "write it like `{}`, in quotes where a shell would change it",
                example.join(",")
            ));
        }
        if !position.is_tuple() {
            return Error::input(format!(
                "a position of this game holds no list, set or text, and `{shown}` does"
            ))
            .with_help("separate heaps with spaces, and the numbers of one position with commas");
        }
        let (wanted, found) = (count(self.arity()), count(position.len()));
        let help = match self.arity() {
            1 => "separate heaps with spaces, and group thousands as `12_345`".to_owned(),
            _ => format!("write it as `{}`, with commas and no spaces", self.names.join(",")),
        };
        Error::input(format!("a position of this game is {wanted}, and `{shown}` is {found}")).with_help(help)
    }

    /// Refuses a position that a user asked about, unless it is legal with these arguments. It may be hot.
    #[inline]
    pub fn check_position(
        &self,
        position: &Position,
        arguments: &[Option<Argument>],
        meter: &Meter,
    ) -> Result<()> {
        self.check_form(position)?;
        for require in self.stated_requires() {
            if !Scope::at(position, arguments, meter)
                .holds(require)
                .map_err(|error| self.locate(error, position))?
            {
                let shown = excerpt(&position.to_string());
                let message = format!("`{shown}` is not a legal position: it fails this requirement");
                return Err(Error::input(message).at(require.span()).in_text(&self.text));
            }
        }
        Ok(())
    }
}
