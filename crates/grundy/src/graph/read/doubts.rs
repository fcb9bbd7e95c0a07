//! Names that were probably not meant as they are spelt.

use rustc_hash::FxHashMap;

use super::rows::Rows;
use super::words::group;
use super::{GraphFormat, is_blank, quoted};
use crate::graph::STRIDE;
use crate::graph::names::Names;
use grundy_core::error::{Error, Result, Setting};

/// How many names are compared. A habit of the program that saved the file shows early.
pub(super) const SAMPLE: usize = 20_000;
/// A longer name is not a slip.
const LONGEST: usize = 256;
/// What people write for "no options". Dashes are nothing else, but the words may name the last position.
const DASHES: [&str; 5] = ["-", "--", "---", "–", "—"];
const NOTHING: [&str; 11] = ["none", "null", "nil", "nothing", "na", "n/a", "nan", "∅", "~", "()", "set()"];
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

fn is_nothing(name: &str) -> bool {
    let bare = name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).filter(|bare| !bare.is_empty());
    NOTHING.iter().any(|word| bare.unwrap_or(name).eq_ignore_ascii_case(word))
}

/// Whether a name may be something else: a mark for no options, a list, or an edge.
pub(super) fn is_odd(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.');
    !name.bytes().all(is_plain) || (name.len() > 1 && name.as_bytes()[0] > b'9' && is_nothing(name))
}

/// Refuses or notes the names that have a second reading.
pub(super) fn check(rows: &mut Rows<'_, '_>) -> Result<()> {
    let names = &rows.builder.interner.names;
    let mut found = odd_names(rows)?;
    found.extend(spellings(names));
    found.into_iter().try_for_each(|(weight, cause, help)| match weight {
        Weight::Note => {
            rows.note(cause, &help);
            Ok(())
        }
        Weight::Doubt => rows.doubt(cause, help),
        Weight::Fault => Err(Error::input(cause).with_help(help)),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Weight {
    Note,
    /// A refusal, unless the format was named.
    Doubt,
    Fault,
}

/// With its cause and its help.
type Finding = (Weight, String, String);

/// The first finding of each weight.
fn odd_names(rows: &Rows<'_, '_>) -> Result<Vec<Finding>> {
    const SOURCE: u8 = 1;
    const TARGET: u8 = 2;
    let (names, edges, meter) = (&rows.builder.interner.names, &rows.builder.edges, rows.builder.meter);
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
    let is_table = rows.format == GraphFormat::Csv && !rows.has_lists;
    let as_names = Setting::GraphFormat.to(match rows.format {
        GraphFormat::Csv => "csv",
        GraphFormat::Adjacency => "adjacency",
        _ => "edges",
    });
    let mut found: Vec<Finding> = Vec::new();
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
                parts().any(is_vertex) || rows.has_lists || (!is_table && group(name) < name.len())
            }
            SOURCE if rows.has_lists => false,
            TARGET | SOURCE => {
                (has(&SEPARATORS) || has(&[' '])) && parts().count() > 1 && parts().all(is_vertex)
            }
            _ => false,
        };
        let is_cut = || has(&OPENERS) && name.starts_with(OPENERS) && !name.contains(CLOSERS);
        let (weight, reading, help) = if role == 0 {
            let is_edge = |c| is_blank(c) || SEPARATORS.contains(&c) || matches!(c, ':' | '>' | '<' | '`');
            let help = "if it is an edge, write it as `a b`, like every other";
            match name.contains(is_edge)
                || name.contains("--")
                || (edges.is_empty() && name.contains(['-', '=']))
            {
                true if edges.is_empty() && !rows.has_lists => (
                    Weight::Doubt,
                    "is an edge, or one vertex",
                    format!("{help}; for a vertex, use {as_names}"),
                ),
                true if group(name) < name.len() && !(rows.has_lists && name.contains(is_blank)) => {
                    (Weight::Note, "is read as one vertex with no edges", help.into())
                }
                _ => continue,
            }
        } else if rows.vouched.contains(&vertex) {
            continue;
        } else if role == TARGET && (DASHES.contains(&name) || (rows.has_lists && is_nothing(name))) {
            let (weight, fix) = match rows.format {
                GraphFormat::Edges => (Weight::Doubt, format!("use {as_names}")),
                _ => (Weight::Fault, "give it a line of its own".into()),
            };
            (
                weight,
                "means no options, or is a vertex",
                format!("for no options, leave it out; for a vertex, {fix}"),
            )
        } else if is_list() && !is_cut() {
            let as_list = match rows.format {
                GraphFormat::Edges => format!("use {}", Setting::GraphFormat.to("adjacency")),
                GraphFormat::Csv if is_table => "put the header `vertex,options` above it".into(),
                _ => "write it as `[b, c]`".into(),
            };
            (
                Weight::Doubt,
                "is a list of vertices, or one name",
                format!("for a list, {as_list}; for a name, use {as_names}"),
            )
        } else if is_cut() {
            let help = format!("put a whole name in double quotes; if this is one, use {as_names}");
            (Weight::Doubt, "is a piece of a tuple or a list, or a whole name", help)
        } else {
            continue;
        };
        if found.iter().all(|finding| finding.0 != weight) {
            let source =
                edges.iter().find(|edge| edge[1] == vertex).map(|edge| quoted(names.get(edge[0] as usize)));
            let place = source.map(|source| format!(", after {source},")).unwrap_or_default();
            found.push((weight, format!("{}{place} {reading}", quoted(name)), help));
        }
    }
    Ok(found)
}

fn spellings(names: &Names) -> impl Iterator<Item = Finding> {
    let sample = || names.iter().take(SAMPLE).filter(|name| name.len() < LONGEST);
    let accents = sample().any(|name| name.contains(is_accent));
    let mut seen = FxHashMap::default();
    let twins = sample().find_map(|name| Some((seen.insert(fold(name, accents), name)?, name))).map(
        |(one, other)| {
            let cause = format!("{} and {} are read as different vertices", quoted(one), quoted(other));
            (Weight::Note, cause, "if they are the same, spell them the same".into())
        },
    );
    let missing = MISSING.into_iter().find(|name| names.find(name).is_some()).map(|name| {
        let cause = format!("`{name}` is read as the name of a vertex");
        (Weight::Note, cause, "if it stands for no vertex, leave the cell empty".into())
    });
    twins.into_iter().chain(missing)
}
