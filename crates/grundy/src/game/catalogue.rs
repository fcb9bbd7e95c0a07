//! The games that ship with the library: ordinary `.game` files.

use super::Game;
use grundy_core::text::{excerpt, nearest};
use grundy_core::{Budget, Error, Result};

/// A game of the catalogue.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CatalogueEntry {
    /// The name for [`Game::named`].
    pub name: &'static str,
    /// The text of its `.game` file.
    pub rules: &'static str,
}

macro_rules! entries {
    ($($name:literal)*) => {
        &[$(CatalogueEntry { name: $name, rules: include_str!(concat!("../../games/", $name, ".game")) }),*]
    };
}

const CATALOGUE: &[CatalogueEntry] = entries!(
    "arc-kayles" "bash" "chomp" "cram" "dawsons-chess" "dawsons-kayles" "euclid" "fibonacci-nim" "grundy" "hackenbush"
    "halving" "kayles" "lasker" "mock-turtles" "nim" "node-kayles" "officers" "osho" "squares" "treblecross"
    "turning-corners" "wythoff"
);

impl CatalogueEntry {
    /// What the game is, in one line.
    pub fn description(&self) -> &'static str {
        self.rules.lines().next().unwrap_or_default().trim_start_matches(['#', ' '])
    }
}

impl Game {
    /// The games that have names, in alphabetical order.
    pub fn catalogue() -> &'static [CatalogueEntry] {
        CATALOGUE
    }

    /// A game as a user names one: by its rules, an octal code such as `0.77`, or a name of the catalogue.
    #[doc(hidden)]
    pub fn from_word(word: &str, budget: &Budget) -> Result<Game> {
        let is_name = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-.'/\\".contains(c));
        let is_code = word.split_once('.').is_some_and(|(whole, places)| {
            whole.bytes().all(|byte| byte.is_ascii_digit())
                && places.bytes().all(|byte| byte.is_ascii_alphanumeric())
        });
        match () {
            () if is_code => Game::parse_within(&format!("octal {word}"), budget),
            () if is_name => Game::named(word),
            () => Game::parse_within(word, budget),
        }
    }

    /// A game of the catalogue, such as `"nim"` or `"kayles"`.
    pub fn named(name: &str) -> Result<Game> {
        if let Some(entry) = CATALOGUE.iter().find(|entry| entry.name == name) {
            return Game::parse(entry.rules);
        }
        let names = || CATALOGUE.iter().map(|entry| entry.name);
        let help = match nearest(name, names(), 1).pop() {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the names are {}", names().collect::<Vec<_>>().join(", ")),
        };
        Err(Error::input(format!("there is no game called `{}`", excerpt(name))).with_help(help))
    }
}
