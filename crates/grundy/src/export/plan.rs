//! Decides what to write, and words the warnings.

use std::sync::Arc;

use super::code::MAX_INPUT;
use super::comment::{comment, describe, exact_range};
use super::layout::mixes_parameters;
use super::method::Method;
use super::program::{Counting, Program};
use super::spelling::Spelling;
use super::writer::Writer;
use super::{Export, Exported};
use crate::ask::Pattern;
use crate::game::Game;
use grundy_core::error::Diagnostic;
use grundy_core::lang::{Layout, ParamKind, Piece, Template};
use grundy_core::law::Code;
use grundy_core::{
    Binary, Budget, Clause, Error, Expr, Int, MILLISECOND, Meter, Mover, Named, Position, Result, Rules, Set,
    Setting, Status, attempt,
};
use grundy_kernels::search::RuleSearch;

/// A common limit on the size of a submission.
const MAX_SOURCE: usize = 64 * 1024;
/// The longest range whose members are all tried, to count the winning moves of each component.
const MAX_TRIED: i64 = 1000;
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
    let layout = game.rules.input.clone().unwrap_or_else(|| Layout::standard(game.rules.arity()));
    let (game, meter) = (&opened(game, request, &layout)?, budget.start());
    let (arguments, _lease) = (game.arguments(&meter)?, game.lease(&meter)?);
    let is_free = |param: &usize| arguments[*param].is_none() && game.rules.params[*param].default.is_none();
    let free: Vec<usize> = (0..arguments.len()).filter(is_free).collect();
    let (rules, writing) = (Arc::new(game.rules.bind(&arguments, &meter)), meter.overtime(WRITING_WORK));
    let method = match &request.corner {
        Some(given) => {
            let corner = corner(&rules, given, &meter)?;
            if arguments.iter().all(Option::is_some) {
                rehearse(&rules, &corner, &meter)?;
            }
            let table = Method::Table(corner);
            let mut trial = Writer::new(lang, &rules, &free, &table, &writing);
            let descends = trial.descends();
            trial.check()?;
            if descends { within_memory(table)? } else { Method::Search }
        }
        None => find_pattern(game, &free, request.certain, &meter)?,
    };
    let (mut conditions, mut warnings) = (rules.requires.clone(), Vec::new());
    let mut writer = Writer::new(lang, &rules, &free, &method, &writing);
    match &method {
        Method::Pattern(pattern) => {
            conditions.extend(pattern.conditions.iter().cloned());
            let is_slow = write_pattern(&mut writer, pattern, &conditions);
            let suggest =
                |error: Error| if error.help().is_none() { error.with_help(try_a_table()) } else { error };
            writer.check().map_err(suggest)?;
            if pattern.status == Status::Conjectured {
                let message = format!("the pattern is conjectured, not proved: {}", pattern.reason);
                warnings.push(
                    Diagnostic::new(message).with_help(format!("{} refuses a conjecture", Setting::Certain)),
                );
            }
            warnings.extend(is_slow.then(|| Diagnostic::new("the code may be slow on large positions")));
        }
        Method::Table(corner) => {
            conditions
                .extend((0..).zip(corner).map(|(axis, side)| Expr::position(axis).binary(Binary::Le, *side)));
            writer.table();
        }
        Method::Search => writer.search(),
    }
    if request.program {
        let texts = &game.rules.output.clone().unwrap_or_else(Template::defaults);
        if method.is_outcome() && texts[0].0.iter().any(|piece| matches!(piece, Piece::Value | Piece::Moves))
        {
            let message = "the pattern says only who wins, so it cannot give `{value}` or `{moves}`";
            return Err(Error::no_answer(message).with_help(try_a_table()));
        }
        let counting =
            texts[0].0.contains(&Piece::Moves).then(|| counting(&rules, &method, &layout)).transpose()?;
        if counting == Some(Counting::Options) {
            writer.winning_moves();
        }
        writer.main(&Program {
            layout: &layout,
            texts,
            file: request.file.as_deref(),
            counting,
            conditions: &conditions,
        });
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
    if code.len() > MAX_SOURCE {
        let message =
            format!("the code is {} KB long, and many judges take at most 64 KB", code.len().div_ceil(1024));
        warnings.push(
            Diagnostic::new(message)
                .with_help(format!("with {}, the code computes its table as it runs", Setting::To.to("N"))),
        );
    }
    let status = if let Method::Pattern(pattern) = &method { pattern.status } else { Status::Computed };
    Ok(Exported { code, status, warnings })
}

/// The game without the defaults of the parameters that the code is to be given.
fn opened(game: &Game, request: &Export, layout: &Layout) -> Result<Game> {
    if request.program {
        return game.reading(&layout.params);
    }
    let mut rules = (*game.rules).clone();
    // A set or a list cannot be declared without a default.
    for param in
        rules.params.iter_mut().filter(|param| request.corner.is_some() && param.kind != ParamKind::Integer)
    {
        param.default = None;
    }
    Ok(game.with_rules(rules))
}

fn corner(rules: &Rules, given: &Position, meter: &Meter) -> Result<Vec<i64>> {
    let corner: Position = if given.len() == 1 {
        std::iter::repeat_n(&given[0], rules.arity()).collect()
    } else {
        given.clone()
    };
    Rules { requires: Vec::new(), ..rules.clone() }.check_position(&corner, &[], meter)?;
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

fn find_pattern(game: &Game, free: &[usize], certain: bool, meter: &Meter) -> Result<Method> {
    let rules = &game.rules;
    if let Some(param) = free.iter().map(|&param| &rules.params[param]).find(|p| p.kind != ParamKind::Integer)
    {
        let message =
            format!("the input gives the members of `{}`, and no pattern covers them all", param.name);
        return Err(Error::no_answer(message).with_help(try_a_table()));
    }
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
        Code::MaximumNim(game) => {
            writer.maximum_nim(game, conditions);
            false
        }
    }
}

/// How `{moves}` is counted. It is an error if no way is both sound and quick.
fn counting(rules: &Rules, method: &Method, layout: &Layout) -> Result<Counting> {
    let refuse = |why: &str, help: &str| {
        Err(Error::no_answer(format!("exported code cannot count `{{moves}}` here: {why}")).with_help(help))
    };
    let parts = || rules.rules.iter().flat_map(|rule| &rule.parts);
    if mixes_parameters(layout) {
        return refuse(
            "the parameters change within a case",
            "the judge can count them, without exported code",
        );
    }
    if parts().any(|part| part.copies.is_some()) {
        return refuse("a move leaves copies of a part", "the judge can count them, without exported code");
    }
    let Method::Pattern(pattern) = method else { return Ok(Counting::Options) };
    let is_heap = pattern.law.formula().is_some_and(|formula| formula.expr == Expr::position(0));
    if is_heap
        && rules.arity() == 1
        && !rules.splits()
        && rules.rules.iter().all(|rule| rule.parts.len() == 1)
    {
        return Ok(Counting::Nim);
    }
    let clauses =
        rules.rules.iter().flat_map(|rule| &rule.clauses).chain(parts().flat_map(|part| &part.clauses));
    let mut sets = clauses.filter_map(|clause| match clause {
        Clause::For(_, set) | Clause::Take(_, set) => Some(set),
        _ => None,
    });
    // A law that is claimed only for some positions may not be for their options.
    if sets.all(is_small) && pattern.conditions.iter().all(Expr::is_fixed) {
        return Ok(Counting::Options);
    }
    refuse("a large position has too many options to try", &try_a_table())
}

/// Whether a set has few members up to 10^18.
fn is_small(set: &Set) -> bool {
    match set {
        Set::Range { low, high: Some(high), .. } => {
            low.as_const().zip(high.as_const()).is_some_and(|(low, high)| high - low <= MAX_TRIED)
        }
        Set::Upto(set, _) | Set::Except(set, _) => is_small(set),
        Set::Named(named) => matches!(named, Named::Factorials | Named::Fibonacci),
        Set::Range { .. } | Set::Divisors(_) => false,
        Set::Items(_) | Set::Sorted(_) | Set::Param(_) | Set::Powers(_) | Set::Digits(_) => true,
    }
}
