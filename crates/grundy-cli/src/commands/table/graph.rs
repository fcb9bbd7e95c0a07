//! `table --graph`

use std::io::{self, Write};

use grundy::{GraphValues, Value, Winner};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

/// A longer name pushes its own row aside, and does not widen the others.
const WIDEST: usize = 40;
/// How many winning moves a row of the grid names.
const MOVES_SHOWN: usize = 5;

/// A name with its control characters spelt out, since they would act on a terminal.
fn shown(name: &str) -> String {
    let mut text = String::with_capacity(name.len());
    name.chars().for_each(|c| if c.is_control() { text.extend(c.escape_default()) } else { text.push(c) });
    text
}

pub(super) fn names(values: GraphValues<'_>, vertices: &[usize], out: &mut dyn Write) -> io::Result<()> {
    vertices.iter().try_for_each(|&vertex| writeln!(out, "{}", shown(values.graph().name(vertex))))
}

pub(super) fn grid(values: GraphValues<'_>, vertices: &[usize], out: &mut dyn Write) -> io::Result<()> {
    let name = |vertex: usize| shown(values.graph().name(vertex));
    let cells = |&vertex: &usize| [name(vertex), values.value(vertex).to_string()];
    let widen = |widths: [usize; 2], cells: [String; 2]| {
        [0, 1].map(|at| widths[at].max(cells[at].width().min(WIDEST)))
    };
    let [names, numbers] = vertices.iter().map(cells).fold([6, 5], widen);
    writeln!(out, "{:names$}  {:>numbers$}  the player to move", "vertex", "value")?;
    for &vertex in vertices {
        let mut moves: Vec<String> = values.winning_options(vertex).take(MOVES_SHOWN + 1).map(name).collect();
        moves.iter_mut().skip(MOVES_SHOWN).for_each(|more| "…".clone_into(more));
        let outcome = match values.winner(vertex) {
            Winner::First if moves.is_empty() => "wins".to_owned(),
            Winner::First => format!("wins → {}", moves.join(" ")),
            Winner::Second => "loses".to_owned(),
            _ => "draws".to_owned(),
        };
        let [name, value] = cells(&vertex);
        writeln!(
            out,
            "{name}{:padding$}  {value:>numbers$}  {outcome}",
            "",
            padding = names.saturating_sub(name.width())
        )?;
    }
    Ok(())
}

/// Written as it goes, like the table of a game.
pub(super) fn json(values: GraphValues<'_>, vertices: &[usize], out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"{{"status":"computed","rows":["#)?;
    for (index, &vertex) in vertices.iter().enumerate() {
        let (name, value, winner) =
            (json!(values.graph().name(vertex)), values.value(vertex), values.winner(vertex));
        write!(
            out,
            r#"{}{{"position":{name},"value":"{value}","winner":"{winner}"}}"#,
            if index == 0 { "" } else { "," }
        )?;
    }
    writeln!(out, "]}}")
}

pub(super) fn summary(
    values: GraphValues<'_>,
    vertices: &[usize],
    as_json: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut histogram, mut argmax, mut edges) = (Vec::<usize>::new(), None, 0);
    let (mut infinite, mut drawn) = (0, 0);
    for &vertex in vertices {
        edges += values.graph().options(vertex).len();
        if let Value::Finite(value) = values.value(vertex) {
            let value = value.as_int().to_u64().unwrap_or_default() as usize;
            if value >= histogram.len() {
                histogram.resize(value + 1, 0);
                argmax = Some(values.graph().name(vertex));
            }
            histogram[value] += 1;
        } else {
            infinite += 1;
            drawn += usize::from(values.winner(vertex) == Winner::Draw);
        }
    }
    let (losing, max) = (histogram.first().copied().unwrap_or(0), histogram.len().checked_sub(1));
    let histogram: Vec<String> = histogram.iter().map(usize::to_string).collect();
    if as_json {
        let summary = json!({
            "count": vertices.len().to_string(),
            "edges": edges.to_string(),
            "max": max.map(|max| max.to_string()),
            "argmax": argmax,
            "losing": losing.to_string(),
            "infinite": infinite.to_string(),
            "drawn": drawn.to_string(),
            "status": "computed",
            "histogram": histogram,
        });
        return writeln!(out, "{summary}");
    }
    writeln!(out, "vertices   {}\nedges      {edges}\nlosing     {losing}", vertices.len())?;
    if infinite > 0 {
        writeln!(out, "infinite   {infinite}\ndrawn      {drawn}")?;
    }
    if let Some((max, name)) = max.zip(argmax) {
        writeln!(out, "largest    {max}, first at {}\nhistogram  {}", shown(name), histogram.join(" "))?;
    }
    Ok(())
}
