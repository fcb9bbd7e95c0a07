//! How a game meets a contest: its formats, and the parameters that the input gives.

use std::sync::Arc;

use super::Game;
use grundy_core::lang::{Contest, Formats};
use grundy_core::{Error, Result, Rules, Type};

impl Game {
    /// The same game with another `input` statement, such as `T T*case(N N*n)`.
    pub fn with_input(&self, layout: &str) -> Result<Game> {
        self.with_formats(Some(layout), None)
    }

    /// The same game with another `output` statement: the texts for a first-player win and for a loss.
    pub fn with_output(&self, first: &str, second: &str) -> Result<Game> {
        self.with_formats(None, Some([first, second]))
    }

    /// Both at once, for texts that use the layout's variables. `None` keeps a statement as it is.
    pub fn with_formats(&self, layout: Option<&str>, texts: Option<[&str; 2]>) -> Result<Game> {
        let Formats { input, output, graphs } = self.contest().formats.clone();
        let (input, output) =
            (layout.map(str::to_owned).or(input), texts.map(|texts| texts.map(str::to_owned)).or(output));
        self.read_again(Formats { input, output, graphs })
    }

    /// The same game, in which a parameter is a list of sets.
    pub(crate) fn with_graph_type(&self, parameter: usize) -> Result<Game> {
        let (param, mut formats) = (&self.rules.params[parameter], self.contest().formats.clone());
        if param.of_type == Type::list(Type::Set) {
            return Ok(self.clone());
        }
        formats.graphs.push(parameter);
        let unfit =
            |cause: &str| format!("`{}` cannot be a graph, which is a list of sets: {cause}", param.name);
        self.read_again(formats).map_err(|error| error.reword(unfit))
    }

    fn read_again(&self, formats: Formats) -> Result<Game> {
        let game =
            self.with_rules(Rules { misere: self.rules.misere, ..Rules::parse_with(self.text(), formats)? });
        // That can settle the type of a parameter that has its value already.
        let mut given =
            self.given.iter().enumerate().filter_map(|(index, value)| Some((index, value.clone()?)));
        let game = given.try_fold(game, |game, (index, value)| game.with_argument(index, value))?;
        Ok(Game { vertices: self.vertices.clone(), ..game })
    }

    /// The same game in misère play, as if its rules said `misere`.
    #[must_use]
    pub fn misere(&self) -> Game {
        self.with_rules(Rules { misere: true, ..(*self.rules).clone() })
    }

    fn contest(&self) -> &Arc<Contest> {
        self.rules.contest.as_ref().expect("only bound rules have no formats")
    }

    /// The game for an input, and its formats. It is an error unless each parameter has one source.
    pub(crate) fn for_contest(&self) -> Result<(Game, Arc<Contest>)> {
        self.refuse_win(self.rules.misere)?;
        if self.contest().layout.items.is_empty() {
            return self.with_input(&self.standard_layout()?)?.for_contest();
        }
        let (mut rules, read) = ((*self.rules).clone(), self.contest().layout.params());
        for (index, param) in rules.params.iter_mut().enumerate() {
            let name = &param.name;
            match (read.contains(&index), self.given[index].is_some()) {
                (true, true) => {
                    let message =
                        format!("`{name}` is read from the input, so it cannot be given a value too");
                    return Err(
                        Error::input(message).with_help("drop the value, or write `_` for it in the layout")
                    );
                }
                (false, false) if param.default.is_none() => {
                    let help = format!(
                        "give it one, such as `{name}={}`, or read it in the layout",
                        param.of_type.example()
                    );
                    return Err(Error::input(format!("the parameter `{name}` has no value")).with_help(help));
                }
                (true, false) => param.default = None,
                _ => {}
            }
        }
        Ok((self.with_rules(rules), self.contest().clone()))
    }

    /// A count of cases, each a count of positions and the positions. A list or a set is a count and its numbers.
    fn standard_layout(&self) -> Result<String> {
        let Rules { names, types, .. } = &*self.rules;
        let is_taken = |name: &String| names.contains(name) || self.parameters().any(|param| param == name);
        let [cases, parts, length] = ["T", "N", "K"].map(|name| {
            std::iter::successors(Some(name.to_owned()), |name| Some(format!("{name}_")))
                .find(|name| !is_taken(name))
                .unwrap_or_default()
        });
        let entry = |(name, held): (&String, &Type)| match (held, held.item()) {
            (Type::Number, _) => Ok(name.clone()),
            (_, Type::Number | Type::Any) => Ok(format!("{length} {length}*{name}")),
            (Type::Text | Type::Sequence(_), Type::Text) => Ok(format!("word({name})")),
            _ => Err(Error::input(format!("`{name}` is {held}, and the rules do not say how it is read"))
                .with_help(
                    "add a layout that computes the position, such as `input case(R R*word(row) -> row)`",
                )),
        };
        let position = names.iter().zip(types).map(entry).collect::<Result<Vec<_>>>()?.join(" ");
        let position = if position.contains(' ') { format!("({position})") } else { position };
        Ok(format!("{cases} {cases}*case({parts} {parts}*{position})"))
    }
}
