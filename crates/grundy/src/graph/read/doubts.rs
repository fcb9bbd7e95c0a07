//! Names that were probably not meant as they are spelt.

use rustc_hash::FxHashMap;

use super::draft::{Draft, MOST_NAMES};
use super::notes::Notes;
use super::words::{group, is_nothing, is_odd};
use super::{GraphFormat, is_blank, quoted, refuse};
use crate::graph::STRIDE;
use crate::graph::names::Names;
use grundy_core::{Result, Setting};

/// A float holds every whole number below this.
const EXACT: f64 = 1e15;
/// A longer name is not a slip.
const LONGEST: usize = 256;
/// What people write for "no options". Unlike words for it, they never name the last position.
const DASHES: [&str; 5] = ["-", "--", "---", "–", "—"];
const SEPARATORS: [char; 3] = [',', ';', '|'];
const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];
/// What spreadsheets, R and pandas write for an empty or faulty cell.
const MISSING: [&str; 13] =
    ["None", "null", "<NA>", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "#REF!", "#VALUE!", "#DIV/0!"];

fn is_accent(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}')
}

/// What is left of a name without its case, its width, its kind of spaces, a final stop and the spelling of a whole number.
/// With `accents`, every accented Latin letter is the same, whether it is one character or two.
fn fold(name: &str, accents: bool) -> String {
    let mut folded = String::new();
    for c in name.replace(", ", ",").chars().flat_map(char::to_lowercase) {
        if is_accent(c) {
            folded.pop();
        }
        folded.push(match c {
            _ if c.is_whitespace() => ' ',
            '！'..='～' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c),
            'À'..='ɏ' | '\u{300}'..='\u{36F}' if accents => 'é',
            _ => c,
        });
    }
    let whole = folded.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < EXACT);
    let unstopped = folded.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric));
    match whole {
        Some(number) if folded.contains(['.', '+']) => number.to_string(),
        _ => unstopped.unwrap_or(&folded).to_owned(),
    }
}

/// Refuses or notes the names that have a second reading.
pub(super) fn check(draft: &mut Draft<'_>) -> Result<()> {
    const SOURCE: u8 = 1;
    const TARGET: u8 = 2;
    let (names, edges, meter) = (&draft.builder.interner.names, &draft.builder.edges, draft.builder.meter);
    let _lease = meter.lease(5 * names.len() as u64)?;
    let mut odd = Vec::new();
    for (vertex, name) in (0u32..).zip(names.iter()) {
        meter.tick(10 + name.len() as u64)?;
        odd.extend((name.len() < LONGEST && is_odd(name)).then_some(vertex));
    }
    let mut roles = vec![0; names.len()];
    for edges in edges.chunks(STRIDE).filter(|_| !odd.is_empty()) {
        meter.tick(10 * edges.len() as u64)?;
        for &[from, to] in edges {
            roles[from as usize] |= SOURCE;
            roles[to as usize] |= TARGET;
        }
    }
    // Punctuation that names have at both ends of edges is a habit of naming, as in `3,5 -> 2,5`.
    let mut habits = [0; 128];
    for &vertex in &odd {
        let name = names.get(vertex as usize);
        meter.tick(10 + name.len() as u64)?;
        name.bytes().filter(u8::is_ascii).for_each(|byte| habits[byte as usize] |= roles[vertex as usize]);
    }
    let is_table = draft.format == GraphFormat::Csv && !draft.has_lists;
    let (format, as_list) = match draft.format {
        GraphFormat::Edges => ("edges", format!("use {}", Setting::GraphFormat.to("adjacency"))),
        _ if is_table => ("csv", "put the header `vertex,options` above it".into()),
        GraphFormat::Csv => ("csv", "write it as `[b, c]`".into()),
        _ => ("adjacency", "write it as `[b, c]`".into()),
    };
    let (as_names, notes) = (Setting::GraphFormat.to(format), &mut draft.notes);
    for vertex in odd {
        let (name, role) = (names.get(vertex as usize), roles[vertex as usize]);
        meter.tick(100 + 20 * name.len() as u64)?;
        let has = |marks: &[char]| {
            name.chars().any(|c| marks.contains(&c) && habits[c as usize] != SOURCE | TARGET)
        };
        let is_vertex = |part: &str| names.find(part).is_some();
        let parts = || {
            let is_mark = |c| is_blank(c) || [SEPARATORS, OPENERS, CLOSERS].as_flattened().contains(&c);
            name.split(is_mark).map(|part| part.trim_matches(['\'', '"'])).filter(|part| !part.is_empty())
        };
        let is_list = || match role {
            TARGET if name.starts_with(['[', '{']) && has(&OPENERS) => true,
            TARGET if has(&SEPARATORS) => {
                parts().any(is_vertex) || draft.has_lists || (!is_table && group(name) < name.len())
            }
            SOURCE if draft.has_lists => false,
            TARGET | SOURCE => {
                (has(&SEPARATORS) || has(&[' '])) && parts().count() > 1 && parts().all(is_vertex)
            }
            _ => false,
        };
        let cause = |reading: &str| {
            let source = edges.iter().find(|edge| edge[1] == vertex).map(|edge| names.get(edge[0] as usize));
            let place = source.map(|source| format!(", after {},", quoted(source))).unwrap_or_default();
            format!("{}{place} {reading}", quoted(name))
        };
        let is_edge = |c| is_blank(c) || SEPARATORS.contains(&c) || matches!(c, ':' | '>' | '<' | '`');
        let has_dash = name.contains("--") || (edges.is_empty() && name.contains(['-', '=']));
        if role == 0 && (name.contains(is_edge) || has_dash) {
            let help = "if it is an edge, write it as `a b`, like every other";
            if edges.is_empty() && !draft.has_lists {
                let help = format!("{help}; for a vertex, use {as_names}");
                notes.doubt(&help, || cause("is an edge, or one vertex"))?;
            } else if group(name) < name.len() && !(draft.has_lists && name.contains(is_blank)) {
                notes.once(help, || cause("is read as one vertex with no edges"));
            }
        } else if role == 0 || draft.vouched.contains(&vertex) {
            continue;
        } else if role == TARGET && (DASHES.contains(&name) || (draft.has_lists && is_nothing(name))) {
            let (help, cause) =
                ("for no options, leave it out; for a vertex,", || cause("means no options, or is a vertex"));
            if draft.format != GraphFormat::Edges {
                return refuse(cause(), format!("{help} give it a line of its own"));
            }
            notes.doubt(&format!("{help} use {as_names}"), cause)?;
        } else if has(&OPENERS) && name.starts_with(OPENERS) && !name.contains(CLOSERS) {
            let help = format!("put a whole name in double quotes; if this is one, use {as_names}");
            notes.doubt(&help, || cause("is a piece of a tuple or a list, or a whole name"))?;
        } else if is_list() {
            let help = format!("for a list, {as_list}; for a name, use {as_names}");
            notes.doubt(&help, || cause("is a list of vertices, or one name"))?;
        }
    }
    note_spellings(names, notes);
    Ok(())
}

fn note_spellings(names: &Names, notes: &mut Notes) {
    let sample = || names.iter().take(MOST_NAMES).filter(|name| name.len() < LONGEST);
    let accents = sample().any(|name| name.contains(is_accent));
    let mut seen = FxHashMap::default();
    let twins = sample().find_map(|name| Some((seen.insert(fold(name, accents), name)?, name)));
    if let Some((one, other)) = twins {
        let message = format!("{} and {} are read as different vertices", quoted(one), quoted(other));
        notes.add(message, "if they are the same, spell them the same");
    }
    if let Some(name) = MISSING.into_iter().find(|name| names.find(name).is_some()) {
        let message = format!("`{name}` is read as the name of a vertex");
        notes.add(message, "if it stands for no vertex, leave the cell empty");
    }
}
