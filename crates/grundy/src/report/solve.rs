//! The winner of a sum, its winning moves and its values.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::board::Picture;
use super::json::{Text, list};
use super::page::Column::{Left, Right};
use super::words::{self, when};
use super::{Page, Report};
use crate::{Component, Evaluation, Int, Move, Solution, Status, Sum, Winner};

impl<'a> Report<'a> {
    /// What [`Sum::solve`] found. `all_moves` and `explain` say what the sum was asked for.
    pub fn solution(sum: &'a Sum, solution: &'a Solution, all_moves: bool, explain: bool) -> Report<'a> {
        let (moves, parts) = (&solution.moves, sum.components().iter().zip(&solution.components));
        let count = moves.iter().fold(Int::from(0), |n, made| n + sum.components()[made.component].copies());
        let to = |made: &'a Move| list(made.to.iter().map(Text));
        let at = |made: &Move| {
            let picture = Picture::of(&sum.components()[made.component]).zip(made.taking.as_deref());
            picture.map(|(picture, taking)| {
                Vec::from_iter(taking.need.iter().map(|element| picture.look.name(element)))
            })
        };
        let json = object! {
            winner => Text(solution.winner),
            value => solution.value.as_ref().map(Text),
            status => Text(solution.status),
            components => list(parts.clone().map(move |(component, own)| object! {
                position => Text(component),
                value => own.value.as_ref().map(Text),
                win if own.wins_at_once => true,
                copies => Text(component.copies()),
                status => Text(own.status),
                reason => own.reason(),
                options if explain => list(own.options.iter().map(move |(made, value)| {
                    object! { to => to(made), value => value.as_ref().map(Text) }
                })),
                all_options if explain => own.lists_all_options,
            })),
            moves => list(moves.iter().map(move |made| object! { component => made.component, to => to(made), at if made.taking.is_some() => at(made), win if made.wins_at_once => true })),
            product if solution.product.is_some() => solution.product.as_ref().map(|own| object! {
                order => Text(own.order), elements => &own.elements, total => &own.total, losing_elements => &own.losing,
            }),
            move_count if all_moves => solution.shortfall.is_none().then(|| count.to_string()),
        };
        let mut report = Report::new(json, move |page| {
            headline(sum, solution, all_moves.then_some(count), page)?;
            words::boards(sum, solution.moves.first()).try_for_each(|board| writeln!(page, "\n{board}"))?;
            values(sum, solution, page)?;
            if explain { super::explain::write(sum, solution, page) } else { Ok(()) }
        });
        report.methods.extend(
            parts.clone().map(|(part, own)| format!("{} is {}: {}", brief(part), own.status, own.method())),
        );
        let unknown = |(part, own): (_, &Evaluation)| {
            Some(format!("the value of {} is unknown: {}", brief(part), own.shortfall.as_ref()?))
        };
        report.notes.extend(parts.filter_map(unknown));
        let lack = if moves.is_empty() { "no winning move was found" } else { "more moves may win" };
        report.notes.extend(solution.shortfall.iter().map(|cause| format!("{lack}: {cause}")));
        if moves.len() > 1 && solution.winner == Winner::First && sum.components().iter().any(words::is_token)
        {
            let note = "where play can go round, only the first move is sure to bring the win nearer";
            report.notes.push(note.to_owned());
        }
        report
    }
}

fn brief(component: &Component) -> String {
    words::brief(component) + &when(*component.copies() != 1, format_args!(":{}", component.copies()))
}

/// `count` is that of all winning moves, if they are to be listed.
fn headline(sum: &Sum, solution: &Solution, count: Option<Int>, page: &mut Page<'_>) -> io::Result<()> {
    let verdict = words::verdict(solution, "The first player wins", "The second player wins");
    let (noun, is_short) = (words::nouns(sum).0, solution.shortfall.is_some());
    match (&solution.moves[..], count) {
        ([], _) if solution.winner == Winner::Second || is_short => writeln!(page, "{verdict}."),
        ([], _) => writeln!(page, "{verdict}, having no move."),
        ([made, ..], None) => writeln!(page, "{verdict}: {}.", words::describe(sum, noun, made)),
        (moves, Some(count)) => {
            let (at_least, plural) = (when(is_short, "at least "), when(count != 1, "s"));
            writeln!(page, "{verdict}, by {at_least}{count} move{plural}:")?;
            moves.iter().try_for_each(|made| writeln!(page, "  {}", words::describe(sum, noun, made)))
        }
    }
}

fn values(sum: &Sum, solution: &Solution, page: &mut Page<'_>) -> io::Result<()> {
    let ((noun, place), evaluations) = (words::nouns(sum), &solution.components);
    let unvalued = evaluations.iter().filter(|own| own.value.is_none()).max_by_key(|own| own.wins_at_once);
    let unknown = unvalued.map_or(if solution.is_misere { "not 0" } else { "inf" }.to_owned(), words::value);
    let total = solution.value.as_ref().map_or(unknown, ToString::to_string);
    writeln!(page)?;
    page.table([Right(2), Right(2), Right(2), Left(2)], usize::MAX, |row| {
        row(&[&noun, &place, &"value"])?;
        for ((component, own), number) in sum.components().iter().zip(evaluations).zip(1..) {
            row(&[&number, &brief(component), &words::value(own)])?;
        }
        row(&[&"", &if solution.is_misere { "misère" } else { "xor" }, &total, &solution.status])
    })?;
    let by_law = evaluations.iter().filter(|own| own.status != Status::Computed);
    let evidence: BTreeSet<_> = by_law.map(|own| (own.status, own.reason())).collect();
    let mut evidence = evidence.iter().enumerate();
    evidence
        .try_for_each(|(at, (status, reason))| writeln!(page, "{}{status}: {reason}", when(at == 0, "\n")))
}
