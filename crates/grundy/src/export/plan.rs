//! Decides what to write, and words the warnings.

use std::sync::Arc;

use super::code::MAX_INPUT;
use super::comment::{comment, describe, exact_range};
use super::embed;
use super::judging::{Judging, is_tame, opened_for_input};
use super::layout::has_one_component;
use super::method::{Method, Quotient};
use super::spelling::Spelling;
use super::writer::Writer;
use super::{Export, Exported};
use crate::ask::Pattern;
use crate::game::Game;
use crate::solve::HeapQuotient;
use grundy_core::error::Diagnostic;
use grundy_core::lang::{Contest, Param};
use grundy_core::law::Code;
use grundy_core::{
    Binary, Budget, Error, ErrorKind, Expr, Int, MILLISECOND, Meter, Mover, Position, Result, Rules, Setting,
    Status, attempt,
};
use grundy_kernels::search::RuleSearch;

/// A common limit on the characters of a submission.
const MAX_SOURCE: usize = 64_000;
/// A table of more cells takes over 4 GB.
const MAX_CELLS: i64 = 1_000_000_000;
/// The work allowed for writing the code. The search for a pattern may have used all the time.
const WRITING_WORK: u64 = 5000 * MILLISECOND;
/// The work of rehearsing a table: most faults in the rules show at its first positions.
const REHEARSAL: u64 = 100 * MILLISECOND;

fn try_a_table() -> String {
    format!("export the mex loop with {}, where N is the largest position", Setting::To.to("N"))
}

pub(super) fn export(
    game: &Game,
    request: &Export,
    lang: &'static Spelling,
    budget: &Budget,
) -> Result<Exported> {
    let meter = budget.start();
    let (game, contest) = match request.program {
        true => opened_for_input(game, &meter).map(|(game, contest)| (game, Some(contest)))?,
        false => (opened(game, request), None),
    };
    let (game, needs_quotient) = for_misere_play(game, contest.as_deref(), &meter)?;
    let (game, _lease, writing) = (&game, game.lease(&meter)?, meter.overtime(WRITING_WORK));
    let mut arguments = game.arguments(&meter)?;
    // A graph or a board is made once as the program starts, and not written out wherever it is used.
    let is_bulky =
        |param: &Param| request.program && !param.of_type.is_number() && !param.of_type.is_numbers();
    arguments
        .iter_mut()
        .zip(&game.rules.params)
        .filter(|(_, param)| is_bulky(param))
        .for_each(|(value, _)| *value = None);
    let rules = Arc::new(game.rules.bind(&arguments, &meter));
    let mut judging =
        contest.map(|contest| Judging::new(game, &contest, &arguments, &rules, &writing)).transpose()?;
    let is_free = |param: &usize| arguments[*param].is_none() && game.rules.params[*param].default.is_none();
    let free = judging
        .as_ref()
        .map_or_else(|| (0..arguments.len()).filter(is_free).collect(), |own| own.free.clone());
    let mut warnings = Vec::new();
    let search = if judging.as_ref().is_some_and(|own| own.suits_outcomes(&rules)) {
        Method::Outcomes
    } else {
        Method::Search
    };
    let method = match &request.corner {
        given if needs_quotient => {
            let last =
                given.as_ref().map_or(Ok(MAX_INPUT), |given| corner(&rules, given).map(|own| own[0]))?;
            Method::Quotient(Quotient::new(&HeapQuotient::of(game, Some(&last.into()), &meter)?, last).into())
        }
        Some(given) => {
            let corner = corner(&rules, given)?;
            if arguments.iter().all(Option::is_some) {
                rehearse(&rules, &corner, &meter)?;
            }
            let is_winner_enough = judging.as_ref().is_some_and(Judging::is_winner_enough);
            let is_slow = free.is_empty() && embed::is_slow(&rules, &corner, &meter);
            let listed = is_slow.then(|| embed::table(&rules, &corner, is_winner_enough, &meter));
            if let Some(Ok(None)) = listed {
                let message = "the code takes seconds or more for its table, which is too large to write out";
                warnings
                    .push(Diagnostic::new(message).with_help("give a smaller corner, if the problem allows"));
            }
            let table = Method::Table(corner);
            let mut trial = Writer::new(lang, &rules, &free, &table, &writing);
            match listed.transpose()?.flatten() {
                Some(listed) => listed,
                None if rules.is_numeric() && trial.descends() => {
                    trial.check().and_then(|()| within_memory(table.clone()))?
                }
                None => trial.check().map(|()| search)?,
            }
        }
        None if !rules.has_tuples() || free.iter().any(|&param| !rules.params[param].of_type.is_number()) => {
            search
        }
        None => match find_pattern(game, request.certain, &meter).and_then(|found| {
            judging.as_ref().map_or(Ok(()), |own| own.accepts(&rules, &found)).map(|()| found)
        }) {
            Err(error)
                if request.program && matches!(error.kind(), ErrorKind::NoAnswer | ErrorKind::Timeout) =>
            {
                let message =
                    format!("the program searches, which is slow on large positions: {}", error.message());
                warnings.push(Diagnostic::new(message).with_help(try_a_table()));
                search
            }
            found => found?,
        },
    };
    let mut conditions = rules.stated_requires().to_vec();
    let mut writer = Writer::new(lang, &rules, &free, &method, &writing);
    match &method {
        Method::Pattern(pattern) => {
            conditions.extend(pattern.conditions.iter().cloned());
            let is_slow =
                write_pattern(&mut writer, pattern, &[&rules.requires[..], &pattern.conditions].concat());
            let suggest =
                |error: Error| if error.help().is_none() { error.with_help(try_a_table()) } else { error };
            writer.check().map_err(suggest)?;
            if pattern.status == Status::Conjectured {
                let message = format!("the pattern is conjectured, not proved: {}", pattern.reason);
                warnings.push(
                    Diagnostic::new(message).with_help(format!("{} refuses a conjecture", Setting::Certain)),
                );
            }
            if method.is_outcome() && judging.as_ref().is_some_and(|own| !own.is_winner_enough()) {
                let message = "the pattern says only who wins, so the program stops at a case with two parts that are wins";
                warnings.push(Diagnostic::new(message).with_help(try_a_table()));
            }
            warnings.extend(is_slow.then(|| Diagnostic::new("the code may be slow on large positions")));
        }
        Method::Quotient(quotient) => writer.quotient(quotient),
        Method::Table(_) => writer.table(),
        Method::Listed { formula, sense, .. } => drop(writer.formula(formula, *sense, &[])),
        Method::Search | Method::Outcomes => writer.search(),
    }
    conditions.extend(
        (0..).zip(method.corner()).map(|(axis, side)| Expr::position(axis).binary(Binary::Le, *side)),
    );
    if let Some(judging) = &mut judging {
        if judging.lists_runs(&rules, &method, &writing)? {
            warnings.push(Diagnostic::new(
                "the program goes through each range of heaps, which is slow on long ones",
            ));
        }
        let counting = judging
            .counting(&rules, &method)
            .map_err(|error| error.with_help("`judge` can still answer it"))?;
        writer.main(judging, &counting, &conditions, request.file.as_deref());
    }
    writer.check()?;
    let source = writer.finish(request.file.as_deref());
    let mut paragraphs = describe(game, &arguments, &method);
    paragraphs.push(exact_range(&rules, &free, &method));
    if source.may_overflow {
        let message =
            "the code stops with a message if a number outgrows its type, which could not be ruled out";
        warnings.push(Diagnostic::new(message).with_help("Python's integers have any size"));
        paragraphs.push("It stops with a message if a number outgrows its type.".to_owned());
    }
    paragraphs.extend(source.needs.map(str::to_owned));
    let code = comment(lang, &paragraphs) + &source.text;
    if code.chars().count() > MAX_SOURCE {
        let message =
            format!("the code is {} KB long, and many judges take at most 64 KB", code.len().div_ceil(1000));
        warnings.push(
            Diagnostic::new(message)
                .with_help(format!("with {}, the code computes its table as it runs", Setting::To.to("N"))),
        );
    }
    let status = match &method {
        Method::Pattern(pattern) => pattern.status,
        Method::Quotient(_) => Status::Proved,
        _ => Status::Computed,
    };
    Ok(Exported { code, status, warnings })
}

/// The game to write, and whether that takes a quotient. A program for a tame game adds normal values, and one
/// position that no move splits is played as in normal play.
fn for_misere_play(game: Game, contest: Option<&Contest>, meter: &Meter) -> Result<(Game, bool)> {
    let (rules, arguments) = (game.rules.clone(), game.arguments(meter)?);
    if !rules.misere || contest.is_some() && is_tame(&rules.bind(&arguments, meter), meter) {
        return Ok((game, false));
    }
    game.refuse_win(true)?;
    let is_heap =
        rules.has_tuples() && rules.arity() == 1 && rules.bind(&arguments, meter).symbolic().is_empty();
    // An empty case would count as a loss.
    let is_alone = contest.is_none_or(|contest| has_one_component(&contest.layout));
    match is_alone.then(|| game.in_normal_play("an exported function", meter)) {
        Some(Err(error)) if error.kind() == ErrorKind::Input && (is_heap || contest.is_some()) => {}
        Some(twin) => return Ok((twin?, false)),
        None => {}
    }
    let message = "no theorem shows that this game is tame, so its misère sums need a quotient, which is for heaps \
        and needs a value for every parameter";
    is_heap
        .then_some((game, true))
        .ok_or_else(|| Error::no_answer(message).with_help("`judge` can still answer it"))
}

/// The game without the defaults of the parameters that a function is to be given.
fn opened(game: &Game, request: &Export) -> Game {
    let mut rules = (*game.rules).clone();
    // A set or a list is mostly declared by its default.
    for param in
        rules.params.iter_mut().filter(|param| request.corner.is_some() && !param.of_type.is_number())
    {
        param.default = None;
    }
    game.with_rules(rules)
}

fn corner(rules: &Rules, given: &Position) -> Result<Vec<i64>> {
    rules.need_tuples("a table")?;
    let corner = rules.corner(given.clone())?;
    let too_far =
        || Error::input("exported code takes numbers up to 10^18").with_help("give a smaller corner");
    corner.iter().map(|side| side.to_i64().filter(|side| *side <= MAX_INPUT).ok_or_else(too_far)).collect()
}

fn within_memory(table: Method) -> Result<Method> {
    let cells = table.corner().iter().fold(1i64, |cells, side| cells.saturating_mul(side + 1));
    if cells > MAX_CELLS + 1 {
        let help = format!("give a smaller corner, or leave out {} to export a pattern", Setting::To);
        return Err(
            Error::input("the table would have more than 10^9 cells, which is the limit").with_help(help)
        );
    }
    Ok(table)
}

/// Works out the first positions, so that a fault in the rules is told now and not by the exported code.
fn rehearse(rules: &Arc<Rules>, corner: &[i64], meter: &Meter) -> Result<()> {
    let trial = meter.within(REHEARSAL, |meter| {
        let (mut search, mut numbers) = (RuleSearch::new(rules.clone(), meter)?, vec![0; corner.len()]);
        loop {
            let position: Position = numbers.iter().map(|&number| Int::small(number)).collect();
            meter.tick(100)?;
            if Mover::new(rules, meter).is_legal(&position)? {
                search.value(&position, meter)?;
            }
            let Some(axis) = (0..corner.len()).rfind(|&axis| numbers[axis] < corner[axis]) else {
                return Ok(());
            };
            numbers[axis] += 1;
            numbers[axis + 1..].fill(0);
        }
    });
    attempt(trial).map(drop)
}

fn find_pattern(game: &Game, certain: bool, meter: &Meter) -> Result<Method> {
    let suggest = |error: Error| match error.kind() {
        crate::ErrorKind::Input => error,
        _ => error.with_help(try_a_table()),
    };
    let pattern = Pattern::of(game, meter).map_err(suggest)?;
    if certain && !pattern.status.is_certain() {
        let message = format!("the pattern is only conjectured: {}", pattern.reason);
        return Err(Error::no_answer(message).with_help(format!(
            "drop {}, or {}",
            Setting::Certain,
            try_a_table()
        )));
    }
    Ok(Method::Pattern(Box::new(pattern)))
}

/// Gives whether the code may be slow.
fn write_pattern(writer: &mut Writer, pattern: &Pattern, conditions: &[Expr]) -> bool {
    match pattern.law.code() {
        Code::Formula(formula, sense) => writer.formula(&formula, sense, conditions),
        Code::Automaton(law) => {
            writer.automaton(law);
            false
        }
        Code::MaximumNim(game) => {
            writer.maximum_nim(game, conditions);
            false
        }
    }
}
