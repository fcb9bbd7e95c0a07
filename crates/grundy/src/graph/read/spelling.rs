//! Names that were probably not meant as they are spelt.

use rustc_hash::FxHashMap;

use super::quoted;
use crate::error::Diagnostic;
use crate::graph::names::Names;

/// How many names are compared. A habit of the program that saved the file shows early.
const SAMPLE: usize = 20_000;
/// What spreadsheets, R and pandas write for an empty or faulty cell.
const MISSING: [&str; 10] = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}')
}

/// What is left of a name without its case, its width, a final stop and the spelling of a whole number.
/// With `accents`, every accented Latin letter is the same, whether it is one character or two.
fn fold(name: &str, accents: bool) -> String {
    let mut folded = String::new();
    for c in name.chars().flat_map(char::to_lowercase) {
        if is_accent(c) {
            folded.pop();
        }
        folded.push(match c {
            '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
            'À'..='ɏ' | '\u{300}'..='\u{36F}' if accents => 'é',
            _ => c,
        });
    }
    match folded.parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 && folded.contains(['.', '+']) => {
            number.to_string()
        }
        _ => folded
            .strip_suffix('.')
            .filter(|rest| rest.ends_with(char::is_alphanumeric))
            .unwrap_or(&folded)
            .to_owned(),
    }
}

pub(super) fn notes(names: &Names) -> impl Iterator<Item = Diagnostic> {
    let sample = || names.iter().take(SAMPLE);
    let accents = sample().any(|name| name.contains(is_accent));
    let mut seen = FxHashMap::default();
    let twins = sample().find_map(|name| Some((seen.insert(fold(name, accents), name)?, name))).map(
        |(one, other)| {
            Diagnostic::new(format!("{} and {} are read as different vertices", quoted(one), quoted(other)))
                .with_help("if they are the same, spell them the same")
        },
    );
    let missing = MISSING.into_iter().find(|name| names.find(name).is_some()).map(|name| {
        Diagnostic::new(format!("`{name}` is read as the name of a vertex"))
            .with_help("if it stands for no vertex, leave the cell empty")
    });
    twins.into_iter().chain(missing)
}
