//! A law that is an automaton, in words.

use indexmap::{IndexMap, IndexSet};

use grundy_core::law::{Automaton, Form};

/// A longer table is for a program to read.
const MAX_SHOWN: usize = 16;

/// The letters that can stand after some contexts, each with the contexts after it.
fn letters(law: &Automaton, contexts: &[usize]) -> Vec<(Vec<u8>, Vec<usize>)> {
    contexts.iter().fold(vec![Default::default()], |letters, &context| {
        let longer = |(digits, after): &(Vec<u8>, Vec<usize>)| {
            let each = |digit| {
                Some((
                    [&digits[..], &[digit]].concat(),
                    [&after[..], &[law.numeration().after(context, digit)?]].concat(),
                ))
            };
            Vec::from_iter((0..u8::MAX).map_while(each))
        };
        letters.iter().flat_map(longer).collect()
    })
}

/// A sentence on how to read the position, and a line for each state if those are few.
pub(crate) fn describe(law: &Automaton, names: &[String]) -> Vec<String> {
    let mut reached = IndexSet::from([(0, vec![0; law.arity()])]);
    let (mut rows, mut done) = (IndexMap::<u32, IndexMap<Vec<u8>, u32>>::new(), 0);
    while let Some((state, contexts)) = reached.get_index(done).cloned() {
        for (digits, after) in letters(law, &contexts) {
            let next = law.read(state, &digits);
            rows.entry(state).or_default().insert(digits, next);
            reached.insert((next, after));
        }
        done += 1;
    }
    let (subject, reading) = match names {
        [name] => (name.clone(), "its digits"),
        _ => (format!("({})", names.join(", ")), "a digit of each at a time"),
    };
    let told = if law.is_outcome() { "tells whether the player to move wins" } else { "gives the value" };
    let mut lines = vec![
        format!("Write {subject} in {}.", law.numeration()),
        format!(
            "An automaton of {} states reads {reading}, the highest first, and its last state {told}.",
            rows.len()
        ),
    ];
    if rows.len() > MAX_SHOWN {
        return lines;
    }
    let name = |state: &u32| char::from(b'A' + rows.get_index_of(state).unwrap_or(0) as u8);
    lines.push("It starts in A.".to_owned());
    for (state, row) in &rows {
        let mut targets = IndexMap::<char, Vec<String>>::new();
        let mut letters = Vec::from_iter(row);
        letters.sort();
        for (digits, next) in letters {
            let digits = Vec::from_iter(digits.iter().map(u8::to_string)).join(",");
            targets.entry(name(next)).or_default().push(if names.len() == 1 {
                digits
            } else {
                format!("({digits})")
            });
        }
        targets.sort_by(|_, a, _, b| a.len().cmp(&b.len()));
        let count = targets.len();
        let step = |(place, (to, letters)): (usize, (&char, &Vec<String>))| match (
            place + 1 == count,
            letters.len(),
        ) {
            (true, _) if count == 1 => format!("always to {to}"),
            (true, 3..) => format!("otherwise to {to}"),
            _ => format!("{} to {to}", letters.join(" ")),
        };
        let output = match law.outputs()[*state as usize] {
            0 if law.is_outcome() => "loses".to_owned(),
            _ if law.is_outcome() => "wins".to_owned(),
            value => format!("gives {value}"),
        };
        lines.push(format!(
            "  {} {output}; {}",
            name(state),
            Vec::from_iter(targets.iter().enumerate().map(step)).join(", ")
        ));
    }
    lines
}
