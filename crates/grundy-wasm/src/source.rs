//! What the editor and the fields beside it hold: a game or a graph, and sums of its positions.

use grundy::{
    Budget, Component, Diagnostic, Error, Game, Graph, GraphFormat, GraphReader, Parameter, Result, Sum,
};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Source {
    /// A graph's file, or else rules.
    pub(crate) is_graph: bool,
    pub(crate) text: String,
    /// Names and values. Those that are empty, or not in the rules, are left out.
    pub(crate) parameters: Vec<(String, String)>,
    pub(crate) misere: bool,
    format: String,
    header: String,
    edge_columns: String,
    undirected: bool,
}

/// The pieces of a line between the spaces that are outside brackets and quotes, and not after a comma.
fn words(line: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut last) = (0i32, false, ' ');
    let is_gap = |c: char| {
        is_quoted ^= c == '"' && last != '\\';
        depth += if is_quoted { 0 } else { i32::from("[{(".contains(c)) - i32::from("]})".contains(c)) };
        last = if c.is_whitespace() { last } else { c };
        c.is_whitespace() && depth <= 0 && !is_quoted && last != ','
    };
    line.split(is_gap).filter(|word| !word.is_empty()).collect()
}

impl Source {
    fn reader(&self) -> Result<GraphReader> {
        let format = match &*self.format {
            "edges" => Some(GraphFormat::Edges),
            "adjacency" => Some(GraphFormat::Adjacency),
            "csv" => Some(GraphFormat::Csv),
            "dot" => Some(GraphFormat::Dot),
            "json" => Some(GraphFormat::Json),
            _ => None,
        };
        let reader =
            format.into_iter().fold(GraphReader::new().undirected(self.undirected), GraphReader::format);
        let reader = if self.header.is_empty() { reader } else { reader.header(self.header == "yes") };
        match self.edge_columns.split_once(',') {
            Some((from, to)) => Ok(reader.edge_columns(from.trim(), to.trim())),
            None if self.edge_columns.trim().is_empty() => Ok(reader),
            None => {
                Err(Error::input("the edge columns need two names").with_help("write them like `from,to`"))
            }
        }
    }

    pub(crate) fn graph(&self, budget: &Budget) -> Result<(Graph, Vec<Diagnostic>)> {
        self.reader()?.read(self.text.as_bytes(), budget)
    }

    /// The rules, with no parameter given.
    pub(crate) fn rules(&self, budget: &Budget) -> Result<Game> {
        if self.is_graph {
            return Err(Error::input("this needs rules, and the editor has a graph"));
        }
        Game::parse_within(&self.text, budget).map(|game| if self.misere { game.misere() } else { game })
    }

    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        self.parameters
            .iter()
            .find(|own| own.0 == name)
            .map(|own| own.1.trim())
            .filter(|value| !value.is_empty())
    }

    /// The game with the parameters that are `wanted`, and the notes on its graphs. Those come first, as they name vertices.
    pub(crate) fn game_with(
        &self,
        wanted: impl Fn(&Parameter) -> bool,
        budget: &Budget,
    ) -> Result<(Game, Vec<Diagnostic>)> {
        let (mut game, mut notes) = (self.rules(budget)?, Vec::new());
        let mut parameters = game.outline().parameters;
        parameters.sort_by_key(|own| !own.is_graph);
        for Parameter { name, is_graph, .. } in parameters.iter().filter(|own| wanted(own)) {
            let Some(value) = self.value(name) else { continue };
            game = match game.with_text(name, value) {
                Ok(game) if !is_graph || value.starts_with("[{") => game,
                _ if *is_graph => {
                    let read = self.reader()?.read_parameter(value.as_bytes(), &game, name, budget);
                    let (game, more) =
                        read.map_err(|error| error.reword(|cause| format!("for `{name}`, {cause}")))?;
                    notes.extend(more);
                    game
                }
                failed => failed?,
            };
        }
        Ok((game, notes))
    }

    pub(crate) fn game(&self, budget: &Budget) -> Result<Game> {
        self.game_with(|_| true, budget).map(|own| own.0)
    }

    /// Positions as the command takes them after a game. `+` goes on to one of the catalogue, or an octal code.
    pub(crate) fn sum(&self, line: &str, budget: &Budget) -> Result<Sum> {
        let (words, mut components) = (words(line), Vec::new());
        for (index, words) in words.split(|&word| word == "+").enumerate() {
            match words {
                _ if index == 0 && self.is_graph => components = tokens(&self.graph(budget)?.0, words)?,
                _ if index == 0 => components = positions(self.game(budget)?, words, budget)?,
                [name, words @ ..] => {
                    components.extend(positions(Game::from_word(name, budget)?, words, budget)?)
                }
                [] => {
                    return Err(
                        Error::input("a game is missing after `+`").with_help("write it like `+ kayles 7`")
                    );
                }
            }
        }
        Ok(Sum::new(components).misere(self.misere))
    }
}

fn tokens(graph: &Graph, names: &[&str]) -> Result<Vec<Component>> {
    if names.is_empty() {
        return Err(
            Error::input("the graph has no tokens").with_help("name the vertex of each, with spaces between")
        );
    }
    let unquoted = |name: &&str| {
        Component::token(graph, name).or_else(|_| Component::token(graph, name.trim_matches('"')))
    };
    names.iter().map(unquoted).collect()
}

fn positions(mut game: Game, words: &[&str], budget: &Budget) -> Result<Vec<Component>> {
    let mut components = Vec::new();
    for word in words {
        match word.split_once('=').filter(|(name, _)| game.parameters().any(|own| own == *name)) {
            Some((name, value)) => game = game.with_text(name, value)?,
            None => components.push(Component::parse(&game, word)?),
        }
    }
    if components.is_empty() {
        let help = format!(
            "give one or more, such as `{}`, or name one in the rules with `start`",
            game.outline().example
        );
        let start =
            game.start(budget)?.ok_or_else(|| Error::input("the game has no position").with_help(help))?;
        components.push(Component::new(&game, start));
    }
    Ok(components)
}
