//! `solve --explain`: the options, the mex, the xor, and why the move wins.

use std::io::{self, Write};

use grundy::{Component, Evaluation, Int, Nimber, Solution, Sum, Value, Winner};

use super::words;

pub(super) fn write(sum: &Sum, solution: &Solution, out: &mut dyn Write) -> io::Result<()> {
    let noun = words::headings(sum)[0];
    for (index, (component, own)) in sum.components().iter().zip(&solution.components).enumerate() {
        options(&format!("{noun} {} ({})", index + 1, words::one(component)), own, solution.is_misere, out)?;
    }
    let values: Option<Vec<&Nimber>> = solution.components.iter().map(Evaluation::nimber).collect();
    match (values, &solution.value) {
        (Some(values), Some(total)) if !solution.is_misere => {
            binary_columns(sum.components(), &values, total, noun, out)?;
            writeln!(out, "\n{}", why_by_xor(solution, &values, total, noun))
        }
        _ => writeln!(out, "\n{}", why_otherwise(solution)),
    }
}

fn options(title: &str, own: &Evaluation, is_misere: bool, out: &mut dyn Write) -> io::Result<()> {
    if own.options.is_empty() && own.lists_all_options {
        return writeln!(out, "\n{title} has no move, so its value is {}.", words::value(own.value.as_ref()));
    }
    writeln!(out, "\n{title} can move to:")?;
    let width = own.options.iter().map(|(made, _)| words::parts(&made.to).chars().count()).max().unwrap_or(0);
    for (made, value) in &own.options {
        let value = value.as_ref().map_or_else(|| "unknown".to_owned(), ToString::to_string);
        writeln!(out, "  {:>width$}  of value {value}", words::parts(&made.to))?;
    }
    let mut seen: Vec<&Nimber> = own
        .options
        .iter()
        .filter_map(|(_, value)| if let Some(Value::Finite(value)) = value { Some(value) } else { None })
        .collect();
    let is_plain = own.lists_all_options && seen.len() == own.options.len();
    seen.sort_unstable();
    seen.dedup();
    if !own.lists_all_options {
        writeln!(out, "  … and more")?;
    }
    match (&own.value, own.nimber()) {
        (_, Some(value)) if is_plain => {
            writeln!(
                out,
                "  mex{{{}}} = {value}",
                seen.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            )
        }
        (_, Some(value)) => writeln!(
            out,
            "  the least {}value that no option has is {value}",
            if is_misere { "misère " } else { "" }
        ),
        (Some(value), _) => writeln!(
            out,
            "  play can go round, and the value is {value}: infinite, with moves to the finite values listed"
        ),
        (None, _) => writeln!(out, "  some option is lost for the player to move, so the value is not 0"),
    }
}

fn binary(value: &Int) -> String {
    // The top digit first, by taking out ever smaller powers of two.
    let powers: Vec<Int> =
        std::iter::successors(Some(Int::from(1)), |power| Some(power * 2).filter(|next| next <= value))
            .collect();
    powers.iter().rev().map(|power| if value & power == 0 { '0' } else { '1' }).collect()
}

fn binary_columns(
    components: &[Component],
    values: &[&Nimber],
    total: &Nimber,
    noun: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut rows = Vec::new();
    for (index, (component, value)) in components.iter().zip(values).enumerate() {
        let (counted, remark) = match component.copies() {
            copies if *copies == 1 => (value.as_int().clone(), String::new()),
            copies => (
                value.as_int() * (copies & 1),
                format!("  ({copies} copies of {value}, which cancel in pairs)"),
            ),
        };
        rows.push((format!("{noun} {}", index + 1), counted, remark));
    }
    rows.push(("xor".to_owned(), total.as_int().clone(), String::new()));
    let widest = |width: fn(&(String, Int, String)) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let (label, digits, bits) = (
        widest(|row| row.0.len()),
        widest(|row| row.1.to_string().len()),
        widest(|row| binary(&row.1).len()),
    );
    writeln!(out, "\nThe values add in binary, without carries:")?;
    rows.iter().try_for_each(|(name, value, remark)| {
        writeln!(out, "  {name:>label$}  {value:>digits$} = {:0>bits$}{remark}", binary(value))
    })
}

fn why_by_xor(solution: &Solution, values: &[&Nimber], total: &Nimber, noun: &str) -> String {
    match solution.moves.first() {
        _ if total.is_zero() => "The xor is 0. Every move changes one value, and so the xor; the second player can always bring it back to 0, and moves last.".to_owned(),
        None => format!("The xor is {total}, not 0, so some move brings it to 0."),
        Some(made) => {
            let (before, which) = (values[made.component], made.component + 1);
            let after = before.clone() + total.clone();
            format!(
                "The move changes the value of {noun} {which} from {before} to {before} xor {total} = {after}, which makes the xor 0.\n\
                 Every reply makes it non-zero again, and can be answered in the same way, until the second player has no move."
            )
        }
    }
}

fn why_otherwise(solution: &Solution) -> &'static str {
    let is_valued = solution.components.iter().all(|own| own.value.is_some());
    match solution.winner {
        Winner::First if solution.is_misere && solution.moves.is_empty() => {
            "In misère play the player with no move wins."
        }
        Winner::First if solution.is_misere => {
            "Misère values do not add by xor. That of the whole sum is not 0, and the move leaves a sum of misère value 0, which loses."
        }
        _ if solution.is_misere => {
            "Misère values do not add by xor. That of the whole sum is 0: every move leaves a win for the other player."
        }
        Winner::First if !is_valued => {
            "Every other part is lost for the player to move, and the move makes this one lost too."
        }
        Winner::First => {
            "One part is infinite, and it can move to the xor of the others. That leaves a sum of value 0, nearer the end."
        }
        _ => {
            "No move leaves a finite sum of value 0, and the first player can avoid offering one, so neither can force an end."
        }
    }
}
