//! Which game a checkpoint is of.
//!
//! It holds the rules as they were typed, and the parameters that were given. The release that reads it parses those
//! again, and compares what they mean. So nothing inside grundy has to stay the same, only the language.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::game::Game;
use grundy_core::text::excerpt;
use grundy_core::{Clause, Error, Expr, Meter, Result, Rule, Rules, excuse};

/// In JSON, `["param b; take powers(b)",{"b":"6"}]`.
type Stated = (String, BTreeMap<String, String>);

pub(super) struct Identity {
    pub(super) bytes: Vec<u8>,
    pub(super) rules: Arc<Rules>,
}

impl Identity {
    pub(super) fn of(game: &Game, meter: &Meter) -> Result<Identity> {
        let given = game.parameters().zip(game.given.iter());
        let given = given.filter_map(|(name, value)| Some((name.to_owned(), value.as_ref()?.to_string())));
        let stated: Stated = (game.text().to_owned(), given.collect());
        let bytes = serde_json::to_vec(&stated).expect("texts have a form in JSON");
        Ok(Identity { bytes, rules: game.bound(meter)? })
    }

    /// Refuses the identity that was found in the checkpoint `name`, unless it is of the same game.
    pub(super) fn check(&self, found: &[u8], name: &str, meter: &Meter) -> Result<()> {
        if found == self.bytes {
            return Ok(());
        }
        let (text, given): Stated = serde_json::from_slice(found).unwrap_or_default();
        let bound = || {
            let game = Game::parse_on(&text, meter)?;
            let game = given.iter().try_fold(game, |game, (name, value)| game.with_text(name, value))?;
            Ok((game.lease(meter)?, game.bound(meter)?))
        };
        if excuse(bound())?.is_some_and(|(_lease, rules)| meaning(&rules) == meaning(&self.rules)) {
            return Ok(());
        }
        // The clock may have cut the folding of constants short.
        meter.check()?;
        let statements =
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        let mut game = format!("`{}`", excerpt(&Vec::from_iter(statements).join("; ")));
        game.extend(given.first_key_value().map(|_| {
            let values = Vec::from_iter(given.iter().map(|(name, value)| format!("{name}={value}")));
            format!(" with {}", excerpt(&values.join(" ")))
        }));
        Err(Error::input(format!("the checkpoint `{name}` is of another game: {game}"))
            .with_help("name another file, or give the rules and parameters that it was made with"))
    }
}

type Move<'r> = (&'r [Clause], Vec<(&'r [Expr], &'r [Clause], Option<&'r Expr>)>);

/// All that the values of bound rules depend on. The option `win` is among the requirements.
fn meaning(rules: &Rules) -> (bool, usize, &[Expr], Vec<Move<'_>>) {
    fn of_rule(rule: &Rule) -> Move<'_> {
        let parts =
            rule.parts.iter().map(|part| (&part.position[..], &part.clauses[..], part.copies.as_ref()));
        (&rule.clauses, parts.collect())
    }
    let mut moves = Vec::from_iter(rules.rules.iter().map(of_rule));
    moves.sort();
    (rules.has_tuples(), rules.arity(), &rules.requires, moves)
}
