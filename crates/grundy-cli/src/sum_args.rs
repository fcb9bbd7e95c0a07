//! `GAME POSITION… + GAME POSITION…`, for `solve` and `play`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{ArgMatches, Args};
use grundy::{Budget, Component, Sum};

use crate::failure::{self, Failure, Result};
use crate::game_arg;
use crate::graph_file::GraphArgs;

#[derive(Args)]
pub(crate) struct SumArgs {
    /// A game, then its parameters (b=6, or G=@FILE for a graph) and positions (10, 3,5, [3,1,2], or 7:3 for three copies); `+` starts another game.
    /// A game is rules as text, a .game file, an octal code such as 0.77, or a name from `grundy games`
    #[arg(value_name = "GAME POSITION", allow_negative_numbers = true)]
    words: Vec<String>,
    /// Vertex names that could be taken for something else, such as `+`
    #[arg(last = true, value_name = "VERTEX")]
    literal: Vec<String>,
    /// A graph's file in place of a game, or - for stdin; its positions are vertex names
    #[arg(long, value_name = "FILE")]
    graph: Vec<PathBuf>,
    /// The last player to move loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    graph_args: GraphArgs,
}

/// What stands between two plus signs.
#[derive(Default)]
struct Summand<'a> {
    graphs: Vec<&'a PathBuf>,
    words: Vec<&'a str>,
}

impl SumArgs {
    pub(crate) fn reads_stdin(&self) -> bool {
        self.graph.iter().any(|path| path.as_os_str() == "-")
            || self.words.iter().any(|word| game_arg::graph_path(word) == Some("-"))
    }

    /// `matches` says where each `--graph` stood among the words.
    pub(crate) fn sum(&self, matches: &ArgMatches, budget: &Budget) -> Result<Sum> {
        let has_parameter = self.words.iter().any(|word| game_arg::graph_path(word).is_some());
        self.graph_args.need_a_file(has_parameter || !self.graph.is_empty())?;
        let places = |id| matches.indices_of(id).into_iter().flatten();
        let pluses: Vec<usize> = places("words")
            .zip(&self.words)
            .filter(|(_, word)| *word == "+")
            .map(|(place, _)| place)
            .collect();
        let mut summands: Vec<Summand> = (0..=pluses.len()).map(|_| Summand::default()).collect();
        let summand = |place| pluses.partition_point(|&plus| plus < place);
        places("graph").zip(&self.graph).for_each(|(place, path)| summands[summand(place)].graphs.push(path));
        let words = places("words").zip(&self.words).filter(|(_, word)| *word != "+");
        words.for_each(|(place, word)| summands[summand(place)].words.push(word));
        summands[pluses.len()].words.extend(self.literal.iter().map(String::as_str));

        let (mut components, mut graphs) = (Vec::new(), BTreeMap::new());
        for Summand { graphs: paths, words } in summands {
            let refuse = |message, help| Err(Failure::usage(message, help));
            match (&paths[..], &words[..]) {
                ([], []) => {
                    return refuse(
                        "a game is missing",
                        "name a game and its positions, as in `nim 3 4 5 + kayles 7`",
                    );
                }
                ([], [game, words @ ..]) => {
                    components.extend(positions(game, words, &self.graph_args, budget)?)
                }
                ([_], []) => {
                    return refuse("the graph has no tokens", "name the vertex of each token after the file");
                }
                (&[path], names) => {
                    if !graphs.contains_key(path) {
                        graphs.insert(path, self.graph_args.load(path, budget)?);
                    }
                    for name in names {
                        components.push(Component::token(&graphs[path], name)?);
                    }
                }
                _ => return refuse("two graphs share their tokens", "put a `+` before the second `--graph`"),
            }
        }
        Ok(Sum::new(components).misere(self.misere))
    }
}

fn positions(word: &str, words: &[&str], graph_args: &GraphArgs, budget: &Budget) -> Result<Vec<Component>> {
    let (mut game, mut components) = (game_arg::load(word, budget)?, Vec::new());
    let mut waiting: Vec<(&str, &str)> = Vec::new();
    for &word in words {
        if let Some((name, _)) = game_arg::assignment(word) {
            game = game_arg::assign(&game, word, graph_args, budget)?;
            if let Some((_, earlier)) = waiting.iter().find(|earlier| earlier.0 == name) {
                return Err(game_arg::unused(earlier));
            }
            waiting.push((name, word));
        } else {
            if components.is_empty() {
                game.warnings().iter().for_each(failure::warn);
            }
            components.push(Component::parse(&game, word)?);
            waiting.clear();
        }
    }
    if let Some(start) = components.is_empty().then(|| game.start(budget)).transpose()?.flatten() {
        game.warnings().iter().for_each(failure::warn);
        return Ok(vec![Component::new(&game, start)]);
    }
    if components.is_empty() {
        let example = match game.position_names().len() {
            1 => "10 11 12".to_owned(),
            numbers => vec!["5"; numbers].join(","),
        };
        let help =
            format!("give one or more after it, such as `{example}`, or name one in the rules with `start`");
        return Err(Failure::usage("the game has no position", help));
    }
    waiting.first().map_or(Ok(components), |(_, word)| Err(game_arg::unused(word)))
}
