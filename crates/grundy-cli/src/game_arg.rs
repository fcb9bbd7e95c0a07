//! The GAME argument, and the words that give its parameters.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use grundy::{Budget, Game};

use crate::failure::{self, Failure, Result};
use crate::graph_file::GraphArgs;
use crate::limits::{DefaultTimeout, Limits};

/// The help for a GAME argument.
pub(crate) const GAME_HELP: &str =
    "Rules as text, a .game file, an octal code such as 0.77, or a name from `grundy games`";

/// Reading stops here: it is more than the longest rules take in any encoding.
const MAX_FILE_BYTES: u64 = 3 << 20;

pub(crate) fn load(word: &str, budget: &Budget) -> Result<Game> {
    if word.to_ascii_lowercase().ends_with(".game") {
        let mut bytes = Vec::new();
        let read = File::open(word).and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| Failure::unreadable(Path::new(word), &error))?;
        let text = grundy::decode(&bytes);
        failure::name_text(&text, word);
        Ok(Game::parse_within(&text, budget)?)
    } else if word == "take" || word == "octal" {
        let help = "put them in quotes, as one word: 'take 1..n/2'";
        Err(Failure::usage(format!("the rules stop at `{word}`"), help))
    } else if assignment(word).is_some() && !word.contains(' ') {
        let help = "name the game first, and then its parameters";
        Err(Failure::usage(format!("`{word}` comes before the game"), help))
    } else {
        let help = "rules go in a file that ends in `.game`; a graph follows `--graph`";
        Game::from_word(word, budget).map_err(|error| match Path::new(word).is_file() {
            true => Failure::usage(format!("`{word}` is a file, but not a `.game` file"), help),
            false => error.into(),
        })
    }
}

/// The name and the value of a word like `b=6`.
pub(crate) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=')
        .filter(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// The path in a word like `G=@FILE`.
pub(crate) fn graph_path(word: &str) -> Option<&str> {
    assignment(word)?.1.strip_prefix('@').filter(|path| !path.is_empty())
}

/// The game with the value that a word like `b=6` or `G=@FILE` gives. A text may begin with `@` itself.
pub(crate) fn assign(game: &Game, word: &str, graph_args: &GraphArgs, budget: &Budget) -> Result<Game> {
    let (name, value) = assignment(word).unwrap_or_default();
    match (game.with_text(name, value), graph_path(word)) {
        (Err(_), Some(path)) if game.parameters().any(|own| own == name) => {
            graph_args.load_parameter(Path::new(path), game, name, budget)
        }
        (Err(error), None) if Path::new(value).is_file() => {
            Err(error.with_help(format!("to read a graph from that file, write `{name}=@{value}`")).into())
        }
        (game, _) => Ok(game?),
    }
}

pub(crate) fn unused(word: &str) -> Failure {
    let help = "a value holds for the positions after it; write a set as `S=1,3,4`, since a shell expands braces that are not quoted";
    Failure::usage(format!("no position uses `{word}`"), help)
}

/// Loads a game and gives it the parameters in `words`, for a command that takes nothing else. It shows the warnings.
pub(crate) fn load_with(word: &str, words: &[impl AsRef<str>], limits: &Limits) -> Result<Game> {
    load_as(word, words, &GraphArgs::default(), limits)
}

/// The same, with flags for the files among the parameters.
pub(crate) fn load_as(
    word: &str,
    words: &[impl AsRef<str>],
    graph_args: &GraphArgs,
    limits: &Limits,
) -> Result<Game> {
    let budget = limits.budget(DefaultTimeout::Unlimited);
    let mut game = load(word, &budget)?;
    graph_args.need_a_file(words.iter().any(|word| graph_path(word.as_ref()).is_some()))?;
    for (index, word) in words.iter().map(AsRef::as_ref).enumerate() {
        let Some((name, _)) = assignment(word) else {
            let help = "only parameters, such as `b=6`, can follow the game";
            return Err(Failure::usage(format!("`{word}` is not expected here"), help));
        };
        if words[index + 1..]
            .iter()
            .filter_map(|later| assignment(later.as_ref()))
            .any(|later| later.0 == name)
        {
            return Err(unused(word));
        }
        game = assign(&game, word, graph_args, &budget)?;
    }
    game.warnings().iter().for_each(failure::warn);
    Ok(game)
}
