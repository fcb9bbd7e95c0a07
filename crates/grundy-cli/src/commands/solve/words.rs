//! Positions, moves and verdicts in plain words.

use grundy::{Component, Int, Move, Solution, Sum, Value, Winner};

/// The size of a component that is one heap.
pub(crate) fn heap(component: &Component) -> Option<&Int> {
    component.position().filter(|position| position.len() == 1).map(|position| &position[0])
}

/// The component as it is typed, safe for a terminal whatever a vertex is called.
pub(crate) fn name(component: &Component) -> String {
    component
        .to_string()
        .chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// One copy of the component.
pub(crate) fn one(component: &Component) -> String {
    component.clone().times(1).map_or_else(|_| name(component), |one| name(&one))
}

pub(crate) fn parts(parts: &[Component]) -> String {
    if parts.is_empty() {
        "nothing".to_owned()
    } else {
        parts.iter().map(name).collect::<Vec<_>>().join(" + ")
    }
}

pub(crate) fn value(value: Option<&Value>) -> String {
    value.map_or_else(|| "not 0".to_owned(), ToString::to_string)
}

/// What a component is called, what its place is called, and "value".
pub(crate) fn headings(sum: &Sum) -> [&'static str; 3] {
    match sum.components() {
        all if all.iter().all(|component| heap(component).is_some()) => ["heap", "size", "value"],
        all if all.iter().all(|component| component.game().is_none()) => ["token", "vertex", "value"],
        _ => ["part", "position", "value"],
    }
}

/// `take 5 from heap 2 (11 → 6)`
pub(crate) fn describe(sum: &Sum, made: &Move) -> String {
    let component = &sum.components()[made.component];
    let (which, change) = (
        format!("{} {}", headings(sum)[0], made.component + 1),
        format!("{} → {}", one(component), parts(&made.to)),
    );
    match (heap(component), &made.to[..]) {
        (Some(from), [left]) if let Some(to) = heap(left).filter(|&to| to < from && *left.copies() == 1) => {
            format!("take {} from {which} ({change})", from - to)
        }
        (_, [left]) if left.game().is_none() => {
            format!("move {which} from {} to {}", one(component), name(left))
        }
        (_, [left]) if *left.copies() == 1 => format!("move in {which} ({change})"),
        (_, []) => format!("remove {which} ({change})"),
        _ => format!("split {which} ({change})"),
    }
}

/// Who wins, with a conjecture never stated as a fact.
pub(crate) fn verdict(solution: &Solution, first: &str, second: &str) -> String {
    let outcome = match solution.winner {
        Winner::First => first,
        Winner::Second => second,
        _ => "The game is a draw",
    };
    let play = if solution.is_misere { " in misère play" } else { "" };
    format!(
        "{outcome}{play}{}",
        if solution.status.is_certain() { "" } else { ", if a conjectured pattern holds" }
    )
}
