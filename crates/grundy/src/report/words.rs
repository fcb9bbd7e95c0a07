//! Positions, moves and verdicts in plain words.

use std::fmt::{self, Display};

use super::board::Picture;
pub(super) use super::page::{shown, when};
use crate::{Component, Evaluation, Int, Move, Solution, Sum, Winner};

/// More copies than this cannot be counted at a glance, so their number is given.
const FEW_COPIES: u64 = 3;

pub(super) fn is_token(component: &Component) -> bool {
    component.as_token().is_some()
}

/// The size of a component that is one heap.
pub(super) fn heap(component: &Component) -> Option<&Int> {
    let is_named = component
        .game()
        .is_some_and(|game| game.vertices.as_ref().is_some_and(|named| named.roles.entries[0]));
    component.position().filter(|position| position.len() == 1 && !is_named).map(|position| &position[0])
}

/// One copy of the component.
pub(super) fn one(component: &Component) -> String {
    shown(component.clone().times(1).as_ref().unwrap_or(component))
}

/// The same, but a board or a long set is only counted.
pub(super) fn brief(component: &Component) -> String {
    Picture::of(component).and_then(|picture| picture.brief()).unwrap_or_else(|| one(component))
}

/// Each part that is a board, drawn with the move if that is made in it.
pub(super) fn boards(sum: &Sum, made: Option<&Move>) -> impl Iterator<Item = String> {
    sum.components().iter().enumerate().filter_map(move |(at, component)| {
        let taking = made.filter(|made| made.component == at).and_then(|made| made.taking.as_deref());
        let title = when(sum.components().len() > 1, format_args!("part {}:\n", at + 1));
        Some(title + &Picture::of(component)?.with_move(taking)?)
    })
}

pub(super) fn joined(items: impl Iterator<Item: Display> + Clone, between: &'static str) -> impl Display {
    fmt::from_fn(move |f| {
        let gaps = std::iter::once("").chain(std::iter::repeat(between));
        items.clone().zip(gaps).try_for_each(|(item, gap)| write!(f, "{gap}{item}"))
    })
}

/// A long list on several lines, which break after commas.
pub(super) fn wrapped(list: &str) -> String {
    const WIDTH: usize = 100;
    let (mut text, mut used) = (String::new(), 0);
    for item in list.split_inclusive(", ") {
        if used > 0 && used + item.chars().count() > WIDTH {
            text.pop();
            text += "\n     ";
            used = 5;
        }
        text += item;
        used += item.chars().count();
    }
    text
}

/// Positions with their numbers of copies: `nothing`, `1 + 1`, or `2 + (9 copies of 5)`.
pub(super) fn multiset(
    parts: impl ExactSizeIterator<Item = (String, Int)> + Clone,
    between: &'static str,
) -> impl Display {
    let (count, nothing) = (parts.len(), (parts.len() == 0).then(|| "nothing".to_owned()));
    let spell = move |(part, copies): (String, Int)| match copies.to_u64() {
        Some(few @ ..=FEW_COPIES) => vec![part; few as usize].join(between),
        _ if count == 1 => format!("{copies} copies of {part}"),
        _ => format!("({copies} copies of {part})"),
    };
    joined(parts.map(spell).chain(nothing), between)
}

pub(super) fn parts(parts: &[Component], between: &'static str) -> impl Display {
    multiset(parts.iter().map(|part| (one(part), part.copies().clone())), between)
}

pub(super) fn value(own: &Evaluation) -> String {
    own.value
        .as_ref()
        .map_or_else(|| if own.wins_at_once { "win" } else { "not 0" }.to_owned(), ToString::to_string)
}

/// What a component is called, and what its place is called.
pub(super) fn nouns(sum: &Sum) -> (&'static str, &'static str) {
    match sum.components() {
        all if all.iter().all(|component| heap(component).is_some()) => ("heap", "size"),
        all if all.iter().all(is_token) => ("token", "vertex"),
        _ => ("part", "position"),
    }
}

/// `take 5 from heap 2 (11 → 6)`
pub(super) fn describe(sum: &Sum, noun: &str, made: &Move) -> impl Display {
    let (component, which) = (&sum.components()[made.component], format!("{noun} {}", made.component + 1));
    let taking = made.taking.as_ref().and_then(|taking| Some(Picture::of(component)?.taking(taking)));
    let taking =
        taking.map(|taking| taking + &when(sum.components().len() > 1, format_args!(", in {which}")));
    let (from, to) = (one(component), parts(&made.to, " + "));
    fmt::from_fn(move |f| match &made.to[..] {
        _ if let Some(taking) = &taking => f.write_str(taking),
        [] if made.wins_at_once => write!(f, "end the game in {which} ({from} → win)"),
        [] => write!(f, "remove {which} ({from} → {to})"),
        _ if component.last.is_some() => write!(f, "move in {which} ({from} → {to})"),
        [left] if is_token(left) => write!(f, "move {which} from {from} to {to}"),
        [left] if *left.copies() == 1 => match heap(component).zip(heap(left)) {
            Some((old, new)) if new < old => write!(f, "take {} from {which} ({from} → {to})", old - new),
            _ => write!(f, "move in {which} ({from} → {to})"),
        },
        _ => write!(f, "split {which} ({from} → {to})"),
    })
}

/// Who wins, with a conjecture never stated as a fact.
pub(super) fn verdict(solution: &Solution, first: &str, second: &str) -> String {
    let outcome = match solution.winner {
        Winner::First => first,
        Winner::Second => second,
        _ => "The game is a draw",
    };
    let doubt = when(!solution.status.is_certain(), ", if a conjectured pattern holds");
    format!("{outcome}{}{doubt}", when(solution.is_misere, " in misère play"))
}
