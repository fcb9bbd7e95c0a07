//! The shapes in which JSON and Python hold a graph.

use super::draft::Draft;
use super::header::said_direction;
use super::lexer::{Language, tokens};
use super::literal::{Document, Kind, Value, WRAPPERS};
use super::notes::Notes;
use super::{BOTH_WAYS, GraphReader, Source, quoted};
use crate::graph::Builder;
use grundy_core::{Result, Setting};

/// The usual keys of an edge's ends.
const ENDS: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];
/// The first key of a dictionary is a name or a tuple, of fewer tokens than this.
const LONGEST_KEY: usize = 200;
const SHAPES: &str = "write a dictionary of lists, as {\"a\": [\"b\"]}, a list of pairs, or node-link data";

/// Whether `text` starts as a dictionary or a list of edges does. `{1,2} {1}` is an edge between two names.
pub(super) fn opens(text: &str) -> bool {
    let words: Vec<&str> = tokens(text, Language::Json).take(LONGEST_KEY).collect();
    match if words.get(1) == Some(&"=") { &words[2..] } else { &words } {
        ["{", rest @ ..] => rest.iter().find(|word| matches!(**word, ":" | "}")) == Some(&":"),
        ["[", "[" | "{" | "(", ..] => !text.contains("->"),
        [call, "(", "<class 'list'>" | "<class 'set'>" | "{", ..] => WRAPPERS.contains(call),
        _ => false,
    }
}

pub(super) fn read(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let Draft { reader, builder, notes, .. } = draft;
    let document = Document::read(source, builder.meter)?;
    let root = document.root();
    if root.kind() == Kind::List {
        return root.items().try_for_each(|item| edge(item, reader, builder, notes));
    }
    if root.kind() != Kind::Dictionary {
        return root.fault("this is neither a dictionary nor a list", SHAPES);
    }
    // In a dictionary of lists, these keys are vertices, and their values are lists of names.
    let links = ["links", "edges", "adjacency"].into_iter().find_map(|key| Some((key, root.get(key)?)));
    let directed = root.get("directed").filter(|value| value.kind() == Kind::Atom);
    let is_nested =
        |list: Value<'_>| list.kind() == Kind::List && list.items().any(|item| item.kind() != Kind::Atom);
    let nodes = root.get("nodes").or_else(|| root.get("vertices"));
    let as_json = Setting::GraphFormat.to("json");
    let Some((key, links)) =
        links.filter(|&(_, links)| directed.is_some() || is_nested(links) || nodes.is_some_and(is_nested))
    else {
        let lengths = |keys: [&str; 2]| keys.map(|key| root.get(key).map(|list| list.items().count()));
        let are_columns = |keys| matches!(lengths(keys), [Some(one @ 1..), Some(other)] if one == other);
        if ENDS.into_iter().any(are_columns) {
            let help = format!("save a table as CSV; for vertices, use {as_json}");
            notes.doubt(&help, || "the keys are the columns of a table of edges, or vertices".into())?;
        }
        return dictionary(root, builder);
    };
    note_direction(root, notes)?;
    if directed.is_none() && !notes.may_be_undirected {
        let help = format!("for directed edges, add \"directed\": true, or use {as_json}");
        notes.doubt(&help, || "the edges may be directed or undirected, as the file does not say".into())?;
    }
    for node in nodes.into_iter().flat_map(Value::items) {
        builder.vertex(&id(node).name()?)?;
        builder.meter.tick(100)?;
    }
    let listed = builder.interner.names.len();
    for (link, from) in links.items().zip(0..) {
        if key != "adjacency" {
            edge(link, reader, builder, notes)?;
        } else if from < listed {
            for option in link.items() {
                let to = builder.vertex(&id(option).name()?)?;
                builder.edge(from as u32, to)?;
            }
        } else {
            return link.fault("there are more lists of options than nodes", SHAPES);
        }
    }
    builder.flush()?;
    if nodes.is_some() && builder.interner.names.len() > listed {
        let name = quoted(builder.interner.names.get(listed));
        let help = "name the ends of an edge by their ids, and not by their places in the list";
        return links.fault(format!("an edge has the end {name}, which is not among the nodes"), help);
    }
    Ok(())
}

fn id(node: Value<'_>) -> Value<'_> {
    node.get("id").unwrap_or(node)
}

fn note_direction(attributes: Value<'_>, notes: &mut Notes) -> Result<()> {
    let is_end = |key: Value<'_>| ENDS.as_flattened().contains(&key.text());
    for (key, value) in attributes.entries() {
        if !is_end(key) && said_direction(key.text(), value.text()).is_some_and(|said| !notes.allows(said)) {
            return key.fault(format!("{} marks edges as undirected", quoted(key.text())), BOTH_WAYS);
        }
    }
    Ok(())
}

/// `{"source": a, "target": b}`, `[a, b]` or `(a, b, {…})`
fn edge(item: Value<'_>, reader: &GraphReader, builder: &mut Builder<'_>, notes: &mut Notes) -> Result<()> {
    note_direction(item, notes)?;
    let by_keys = |[from, to]: [&str; 2]| item.get(from).zip(item.get(to));
    let by_place = |place: &str| item.items().nth(place.parse::<usize>().ok()?.checked_sub(1)?);
    let has_attributes = |third: Value<'_>| matches!(third.kind(), Kind::Dictionary | Kind::Set);
    let ends = match (item.kind(), &reader.columns) {
        (Kind::Dictionary, Some([from, to])) => by_keys([from, to]),
        (Kind::Dictionary, None) => ENDS.into_iter().find_map(by_keys),
        (Kind::List | Kind::Tuple, Some([from, to])) => by_place(from).zip(by_place(to)),
        (Kind::List | Kind::Tuple, None) if by_place("3").is_none_or(has_attributes) => {
            by_place("1").zip(by_place("2"))
        }
        _ => None,
    };
    let Some((from, to)) = ends else {
        let help =
            format!("name an edge's two keys or places with {}, or else {SHAPES}", Setting::EdgeColumns);
        return item.fault("an item is neither a pair nor has a `source` and a `target`", help);
    };
    builder.source(&from.name()?)?;
    builder.option(&to.name()?)
}

/// Whether `value` is `{}`, or a dictionary of plain values.
fn is_attributes(value: Value<'_>) -> bool {
    let is_plain = |item: Value<'_>| matches!(item.kind(), Kind::Atom | Kind::Null);
    (value.kind() == Kind::Dictionary && value.items().all(is_plain))
        || (value.kind() == Kind::Set && value.items().next().is_none())
}

/// `{a: [b, c]}`, or NetworkX's `{a: {b: {…}, c: {…}}}`
fn dictionary(root: Value<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let is_tuple = |value: Value<'_>| value.kind() != Kind::Atom || value.text().starts_with('(');
    let has_tuples = root.entries().any(|(key, _)| is_tuple(key));
    let mut is_key = Vec::new();
    for (key, value) in root.entries() {
        let name = key.name()?;
        let refuse = |cause: &str, help| value.fault(format!("{} {cause}", quoted(&name)), help);
        let from = builder.vertex(&name)? as usize;
        builder.meter.tick(100)?;
        is_key.resize(is_key.len().max(from + 1), false);
        if std::mem::replace(&mut is_key[from], true) {
            return refuse("is a key twice, so its options are the last list, or both", "join the lists");
        }
        let step = match value.kind() {
            Kind::Atom => return refuse("has a value that is not a list", SHAPES),
            Kind::Dictionary if value.entries().all(|(_, item)| is_attributes(item)) => 2,
            Kind::Dictionary => return refuse("has a dictionary of something other than options", SHAPES),
            Kind::Tuple if is_tuple(key) && value.items().any(|item| !is_tuple(item)) => {
                let help = "put a tuple in a list, as `[(0, 1)]`";
                return refuse("has one tuple for an option, or several options", help);
            }
            _ => 1,
        };
        builder.source(&name)?;
        for option in value.items().step_by(step) {
            if option.kind() != Kind::Atom && !has_tuples {
                let help = "leave weights out; for a vertex that is a tuple, give it a key of its own";
                return refuse("has an option that is a vertex with a weight, or a tuple", help);
            }
            builder.option(&option.name()?)?;
        }
    }
    Ok(())
}
