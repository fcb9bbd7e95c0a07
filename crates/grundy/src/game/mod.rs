//! A game: its rules, and the values given to its parameters.

mod catalogue;
mod formats;
mod look;
mod outline;
mod roles;
#[cfg(test)]
mod tests;
mod vertices;
mod warnings;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use catalogue::CatalogueEntry;
pub(crate) use look::{Look, column_name, elements};
pub use outline::{Holds, Outline, Parameter};
pub(crate) use roles::Roles;
pub(crate) use vertices::Vertices;

use grundy_core::text::{excerpt, nearest};
use grundy_core::{
    Arguments, Budget, Collection, Datum, Error, Int, Lease, Meter, Position, Result, Rules, Scope, Setting,
    Type,
};

/// The most memory that a byte of the rules takes as a token and a node, and what a rule and a node take afterwards.
const PARSING_BYTES: u64 = 48;
const RULE_BYTES: u64 = 1024;
const NODE_BYTES: u64 = 96;

/// An impartial game, stated in the rule language. It is cheap to clone.
///
/// ```
/// use grundy::Game;
/// let game = Game::parse("param b; take powers(b)")?.with("b", 6)?;
/// assert_eq!(game.position_names(), ["n"]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(crate) rules: Arc<Rules>,
    /// The values that were given. Defaults are filled in later, since they may depend on these.
    pub(crate) given: Arc<Arguments>,
    /// If a parameter is a graph from a file.
    pub(crate) vertices: Option<Arc<Vertices>>,
}

impl Game {
    /// Reads rules.
    pub fn parse(rules: &str) -> Result<Game> {
        let rules = Rules::parse(rules)?;
        Ok(Game { given: vec![None; rules.params.len()].into(), rules: Arc::new(rules), vertices: None })
    }

    /// Like [`Game::parse`], but refuses rules that are too long to read within the budget's memory.
    pub fn parse_within(rules: &str, budget: &Budget) -> Result<Game> {
        Game::parse_on(rules, &budget.start())
    }

    pub(crate) fn parse_on(rules: &str, meter: &Meter) -> Result<Game> {
        let too_long = |error: Error| error.reword(|cause| format!("the rules are too long: {cause}"));
        // A rule ends at each of these outside brackets: `take 1, 3, 4` is three.
        let (mut depth, mut bytes) = (0i64, 0);
        for byte in rules.bytes() {
            depth += i64::from(b"([{".contains(&byte)) - i64::from(b")]}".contains(&byte));
            bytes += if depth <= 0 && b",;".contains(&byte) { RULE_BYTES } else { PARSING_BYTES };
        }
        let _lease = meter.lease(bytes).map_err(too_long)?;
        Game::parse(rules)
    }

    /// Claims the memory of the rules, and of one bound copy of them.
    pub(crate) fn lease(&self, meter: &Meter) -> Result<Lease> {
        let mut bytes = RULE_BYTES * self.rules.rules.len() as u64;
        self.rules.for_each_expr(&mut |expr| bytes += NODE_BYTES * expr.size() as u64);
        meter.lease(bytes)
    }

    /// The same game with a value for an integer parameter.
    pub fn with(&self, parameter: &str, value: impl Into<Int>) -> Result<Game> {
        self.with_all(parameter, [value])
    }

    /// The same game with the members of a set or list parameter.
    pub fn with_all(
        &self,
        parameter: &str,
        values: impl IntoIterator<Item = impl Into<Int>>,
    ) -> Result<Game> {
        let values: Vec<Int> = values.into_iter().map(Into::into).collect();
        self.with_argument(self.param(parameter)?, Datum::of(Collection::List, values))
    }

    /// The same game with a parameter's value as people type it: `10^9+7`, `1,3,4`, `{1,3,4}`, `1..20`, `[2,0,2]`,
    /// `[{1},{0,2},{1}]`, or for a text any word.
    pub fn with_text(&self, parameter: &str, value: &str) -> Result<Game> {
        let index = self.param(parameter)?;
        let is_graph = value.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        let game =
            is_graph.then(|| self.with_graph_type(index).ok()).flatten().unwrap_or_else(|| self.clone());
        let held = &game.rules.params[index].of_type;
        let value = match game
            .vertices
            .as_ref()
            .filter(|named| named.parameter != index && named.roles.parameters[index])
        {
            Some(vertices) => vertices.read(value, held),
            None => {
                Datum::parse(value, &if held.is_number() { Type::list(Type::Number) } else { held.clone() })
            }
        };
        game.with_argument(
            index,
            value.map_err(|error| error.reword(|cause| format!("for `{parameter}`, {cause}")))?,
        )
    }

    /// A list of numbers stands for a set too, and one of a single number for that number.
    pub(crate) fn with_argument(&self, index: usize, value: Datum) -> Result<Game> {
        let (name, held) = (&self.rules.params[index].name, &self.rules.params[index].of_type);
        let numbers = value.as_several().filter(|_| Type::list(Type::Number).admits(&value));
        let value = match (held, numbers.map(|list| &list.items[..])) {
            (Type::Number, Some([only])) => only.clone(),
            (Type::Number, Some(items)) => {
                let message =
                    format!("the parameter `{name}` is one number, and it was given {}", items.len());
                return Err(Error::input(message)
                    .with_help(format!("to make it a set, declare `param {name} = {{1}}`")));
            }
            (Type::Set, Some(items)) => Datum::of(Collection::Set, items.iter().cloned()),
            _ => value,
        };
        if !held.admits(&value) {
            let message =
                format!("the parameter `{name}` is {held}, and `{}` is not", excerpt(&value.to_string()));
            let example = held.example();
            let help = format!(
                "write it like `{name}={example}`, or give the rules a default of the type that you mean"
            );
            return Err(Error::input(message).with_help(help));
        }
        let mut game = self.clone();
        Arc::make_mut(&mut game.given)[index] = Some(value);
        game.vertices.take_if(|vertices| vertices.parameter == index);
        Ok(game)
    }

    /// The position that the rules name with `start`, if they do.
    ///
    /// ```
    /// let game = grundy::Game::parse("param r = 2; start 0..r; S{} -> S except x for x in S")?;
    /// assert_eq!(game.start(&grundy::Budget::new())?.unwrap().to_string(), "{0,1,2}");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn start(&self, budget: &Budget) -> Result<Option<Position>> {
        self.start_on(&budget.start())
    }

    pub(crate) fn start_on(&self, meter: &Meter) -> Result<Option<Position>> {
        let Some(start) = &self.rules.start else { return Ok(None) };
        let arguments = self.rules.with_defaults(self.given.to_vec(), meter)?;
        self.rules.check_arguments(&arguments, true, meter)?;
        Scope::new(&[], &arguments, meter)
            .position_of(start)
            .map(Some)
            .map_err(|error| error.in_text(&self.rules.text))
    }

    /// A position as people type it.
    pub(crate) fn position(&self, text: &str) -> Result<Position> {
        match &self.vertices {
            Some(vertices) => vertices.read_position(text, &self.rules.types),
            None => Position::parse(text, &self.rules.types)
                .or_else(|error| self.cells(text).unwrap_or(Err(error))),
        }
    }

    pub(crate) fn spell(&self, position: &Position) -> String {
        self.vertices
            .as_ref()
            .map_or_else(|| position.to_string(), |vertices| vertices.spell_position(position))
    }

    pub(crate) fn param(&self, name: &str) -> Result<usize> {
        self.parameters().position(|known| known == name).ok_or_else(|| {
            let help = match nearest(name, self.parameters(), 1).pop() {
                Some(near) => format!("did you mean `{near}`?"),
                None if self.given.is_empty() => "this game has no parameters".to_owned(),
                None => {
                    format!("its parameters are `{}`", self.parameters().collect::<Vec<_>>().join("`, `"))
                }
            };
            Error::input(format!("the game has no parameter `{}`", excerpt(name))).with_help(help)
        })
    }

    /// The rules, as they were written.
    pub fn text(&self) -> &str {
        &self.rules.text
    }

    /// What the rules call the entries of a position.
    pub fn position_names(&self) -> &[String] {
        &self.rules.names
    }

    /// The names of the parameters.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.rules.params.iter().map(|param| param.name.as_str())
    }

    /// The values of the parameters, with their defaults. Those that have neither stay symbolic.
    pub(crate) fn arguments(&self, meter: &Meter) -> Result<Arguments> {
        let arguments = self.rules.with_defaults(self.given.to_vec(), meter)?;
        self.rules.check_arguments(&arguments, false, meter)?;
        Ok(arguments)
    }

    /// The rules with every parameter replaced by its value. It is an error if one has none.
    pub(crate) fn bound(&self, meter: &Meter) -> Result<Arc<Rules>> {
        let arguments = self.rules.with_defaults(self.given.to_vec(), meter)?;
        self.rules.check_arguments(&arguments, true, meter)?;
        Ok(Arc::new(self.rules.bind(&arguments, meter)))
    }

    pub(crate) fn with_rules(&self, rules: Rules) -> Game {
        Game { rules: Arc::new(rules), ..self.clone() }
    }

    /// Refuses a table over numbers that stand for named vertices. `roles` has a mark for each of `names`, of which
    /// the empty ones are not in the table.
    pub(crate) fn need_plain_numbers<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
        roles: fn(&Roles) -> &[bool],
    ) -> Result<()> {
        let marks = self.vertices.iter().flat_map(|vertices| roles(&vertices.roles));
        let Some((name, _)) = names.zip(marks).find(|own| *own.1 && !own.0.is_empty()) else { return Ok(()) };
        let help = "solve each vertex by its name, or tabulate the graph itself";
        Err(Error::input(format!("a table is over numbers, and `{name}` is a vertex")).with_help(help))
    }

    /// Refuses the option `win`, if play is misère.
    pub(crate) fn refuse_win(&self, is_misere: bool) -> Result<()> {
        let Some(wins) = self.rules.wins.as_ref().filter(|_| is_misere) else { return Ok(()) };
        let error = Error::input("`win` does not combine with misère play").at(wins.rules[0].span);
        Err(error
            .in_text(&self.rules.text)
            .with_help("if reaching the goal loses, forbid those moves with a guard"))
    }

    /// Refuses a game whose position is not one number, for a checkpoint.
    pub(crate) fn need_one_heap(&self) -> Result<()> {
        let position = match self.rules.arity() {
            _ if !self.rules.has_tuples() => "a list, a set or a text".to_owned(),
            1 => return Ok(()),
            count => format!("{count} numbers"),
        };
        let message =
            format!("a checkpoint is for games of one heap, and this game's position has {position}");
        Err(Error::input(message).with_help(format!("leave out {}", Setting::Checkpoint)))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(rules: &str) -> Result<Game> {
        Game::parse(rules)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let given = self.rules.spell_arguments(&self.given);
        f.debug_struct("Game").field("rules", &self.text()).field("parameters", &given).finish()
    }
}
