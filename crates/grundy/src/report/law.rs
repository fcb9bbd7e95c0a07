//! A pattern that was found, or a formula that was checked.

use std::io::{self, Write};

use super::json::{Text, list};
use super::page::Column::Right;
use super::words::{self, when};
use super::{Page, Report};
use crate::{Check, Counterexample, Game, Int, Pattern, PatternKind, Periodicity, Status};

impl<'a> Report<'a> {
    /// What [`Game::pattern`] found, with its argument if `explain` is true.
    pub fn pattern(game: &'a Game, pattern: &'a Pattern, explain: bool) -> Report<'a> {
        let Pattern { kind, status, formula, condition, reason, explanation, periodicity, .. } = pattern;
        let json = object! {
            kind => Text(kind), status => Text(status), formula => formula, condition => condition, reason => reason,
            of if *kind == PatternKind::Automaton => if pattern.is_outcome() { "outcomes" } else { "values" },
            description if *kind == PatternKind::Automaton => &pattern.description,
            preperiod if periodicity.is_some() => periodicity.map(|found| Text(found.preperiod)),
            period if periodicity.is_some() => periodicity.map(|found| Text(found.period)),
            saltus if periodicity.is_some() => periodicity.map(|found| Text(found.saltus)),
            explanation if explain => explanation,
        };
        Report::new(json, move |page| {
            let n = game.position_names().join(", ");
            let subject = if *kind == PatternKind::Outcome { "wins if" } else { &format!("g({n}) =") };
            formula.iter().try_for_each(|formula| writeln!(page, "{subject} {formula}"))?;
            pattern.description.iter().try_for_each(|line| writeln!(page, "{line}"))?;
            if let Some(Periodicity { preperiod, period, saltus, .. }) = *periodicity {
                let rise = when(saltus != 0, format_args!(" + {saltus}"));
                writeln!(
                    page,
                    "period {period}: g({n} + {period}) = g({n}){rise} from {n} = {preperiod} on"
                )?;
            }
            verdict(game, *status, condition, reason, explain.then_some(explanation), page)
        })
    }

    /// What [`Game::check`] found, or if `wins` is true [`Game::check_wins`].
    pub fn check(game: &'a Game, check: &'a Check, wins: bool, explain: bool) -> Report<'a> {
        match check {
            Check::Fails(wrong) => counterexample(wrong, wins),
            Check::Holds { status, condition, reason, explanation, .. } => Report::new(
                object! {
                    holds => true, status => Text(status), condition => condition, reason => reason,
                    explanation if explain => explanation,
                },
                move |page| verdict(game, *status, condition, reason, explain.then_some(explanation), page),
            ),
        }
    }
}

/// "proved for every n: …", or "conjectured: …".
fn verdict(
    game: &Game,
    status: Status,
    condition: &Option<String>,
    reason: &str,
    explanation: Option<&Vec<String>>,
    page: &mut Page<'_>,
) -> io::Result<()> {
    if game.rules.wins.is_some() {
        writeln!(page, "except where a move wins at once: such a position is a win, and has no value")?;
    }
    if game.rules.misere {
        writeln!(page, "in misère play, for a position that is played alone")?;
    }
    let positions = if let [name] = game.position_names() { name } else { "position" };
    let scope = when(status.is_certain(), format_args!(" for every {positions}"));
    let condition = condition.as_ref().map_or(String::new(), |condition| format!(" where {condition}"));
    writeln!(page, "{status}{scope}{condition}: {reason}{}", when(explanation.is_some(), "\n"))?;
    explanation.into_iter().flatten().zip(1..).try_for_each(|(step, at)| writeln!(page, "{at}. {step}"))
}

fn counterexample(wrong: &Counterexample, wins: bool) -> Report<'_> {
    let json = object! {
        holds => false,
        position => Text(&wrong.position),
        parameters => super::json::Map(&wrong.parameters),
        claimed => Text(&wrong.claimed),
        value => wrong.value.as_ref().map(Text),
        reason => &wrong.message,
        options => list(wrong.options.iter().map(|(to, value)| object! { to => to, value => Text(value) })),
        all_options => !wrong.has_more_options,
    };
    let with_copies = |part: &String| {
        let counted =
            part.rsplit_once(':').and_then(|(one, copies)| Some((one.into(), copies.parse().ok()?)));
        counted.unwrap_or_else(|| (part.clone(), Int::from(1)))
    };
    Report::new(json, move |page| {
        writeln!(page, "{}{}", wrong.message, when(!wrong.options.is_empty(), "\n"))?;
        page.table([Right(2), Right(2)], usize::MAX, |row| {
            if !wrong.options.is_empty() {
                row(&[&"option", &if wins { "next player" } else { "value" }])?;
            }
            wrong.options.iter().try_for_each(|(parts, value)| {
                let outcome = if *value == 0 { "loses" } else { "wins" };
                row(&[
                    &words::multiset(parts.iter().map(with_copies), " + "),
                    if wins { &outcome } else { value },
                ])
            })
        })?;
        if wrong.has_more_options { writeln!(page, "  and more") } else { Ok(()) }
    })
}
