//! Why a sum is won or lost: the options, the mex, the xor, and what the move does.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::Page;
use super::board::Picture;
use super::page::Column::{Left, Right};
use super::words::{self, when};
use crate::solve::Product;
use crate::{Evaluation, Int, Nimber, Solution, Sum, Value, Winner};

pub(super) fn write(sum: &Sum, solution: &Solution, page: &mut Page<'_>) -> io::Result<()> {
    if let Some(product) = &solution.product {
        return multiply(sum, solution, product, page);
    }
    let noun = words::nouns(sum).0;
    for ((component, own), number) in sum.components().iter().zip(&solution.components).zip(1..) {
        let (title, picture) =
            (format!("{noun} {number} ({})", words::brief(component)), Picture::of(component));
        if let Some((picture, anatomy)) = picture.as_ref().zip(own.anatomy.as_deref()) {
            picture.explain(&title, anatomy, page)?;
        }
        // Those say more than some options would.
        let is_plain =
            own.anatomy.as_ref().is_none_or(|anatomy| anatomy.mirror.is_empty() && anatomy.pieces.len() <= 1);
        if component.last.is_some() {
            writeln!(page, "\n{title} has the xor of its heaps' values.")?;
        } else if is_plain {
            options(&title, own, picture.as_ref(), solution.is_misere, page)?;
        }
    }
    if let Some((made, anatomy)) = solution.moves.first().zip(solution.left.as_deref())
        && let Some(picture) = Picture::of(&made.to[0])
    {
        picture.explain("What the move leaves", anatomy, page)?;
    }
    if sum.components().iter().filter_map(|part| part.game()).any(|game| game.rules.wins.is_some()) {
        writeln!(
            page,
            "\nA move that lets the other player win at once is as good as none, so it is left out."
        )?;
    }
    let values: Option<Vec<&Nimber>> = solution.components.iter().map(Evaluation::nimber).collect();
    let (Some(values), Some(total), false) = (values, &solution.value, solution.is_misere) else {
        return writeln!(page, "\n{}", why_without_xor(solution));
    };
    let counted = |at: usize| values[at].as_int() * (sum.components()[at].copies() & 1);
    let bits = format!("{:b}", (0..values.len()).map(counted).max().unwrap_or_default()).len();
    let binary = |value: &Int| {
        let digits = format!("{value:b}");
        format!("= {}{digits}", "0".repeat(bits.saturating_sub(digits.len())))
    };
    writeln!(page, "\nThe values add in binary, without carries:")?;
    page.table([Right(2), Right(2), Left(1)], usize::MAX, |row| {
        for (at, value) in values.iter().enumerate() {
            let copies = sum.components()[at].copies();
            let remark =
                when(*copies != 1, format_args!("  ({copies} copies of {value}, which cancel in pairs)"));
            row(&[&format!("{noun} {}", at + 1), &counted(at), &(binary(&counted(at)) + &remark)])?;
        }
        row(&[&"xor", total, &binary(total.as_int())])
    })?;
    if total.is_zero() {
        let why =
            "Every move changes one value, and so the xor; the second player can always bring it back to 0";
        return writeln!(page, "\nThe xor is 0. {why}, and moves last.");
    }
    let Some(made) = solution.moves.first() else {
        return writeln!(page, "\nThe xor is {total}, not 0, so some move brings it to 0.");
    };
    let (before, which) = (values[made.component], made.component + 1);
    let change = format!("from {before} to {before} xor {total} = {}", before.clone() + total.clone());
    writeln!(page, "\nThe move changes the value of {noun} {which} {change}, which makes the xor 0.")?;
    let why = "Every reply makes it non-zero again, and can be answered in the same way";
    writeln!(page, "{why}, until the second player has no move.")
}

fn multiply(sum: &Sum, solution: &Solution, product: &Product, page: &mut Page<'_>) -> io::Result<()> {
    let (Product { order, generators, losing, elements, total, after }, noun) =
        (product, words::nouns(sum).0);
    let legend = Vec::from_iter(
        generators.iter().map(|(name, position)| format!("{name} of {}", words::shown(position))),
    );
    writeln!(
        page,
        "\nEach {noun} has an element of a quotient of order {order}, and a sum has their product."
    )?;
    writeln!(page, "{}", words::wrapped(&format!("The generators are the elements {}.", legend.join(", "))))?;
    writeln!(
        page,
        "{}\n",
        words::wrapped(&format!("The player to move loses exactly at {}.", losing.join(", ")))
    )?;
    page.table([Right(2), Right(2), Left(2)], usize::MAX, |row| {
        for ((part, element), number) in sum.components().iter().zip(elements).zip(1..) {
            let power =
                if *part.copies() == 1 { element.clone() } else { format!("({element})^{}", part.copies()) };
            row(&[&format!("{noun} {number}"), &words::brief(part), &power])?;
        }
        row(&[&"product", &"", total])
    })?;
    let Some((made, [left, product])) = solution.moves.first().zip(after.as_ref()) else {
        let verdict = if solution.winner == Winner::Second { "loses" } else { "does not lose" };
        return writeln!(page, "\nThe product {total} {verdict}.");
    };
    let (which, before) = (made.component + 1, &elements[made.component]);
    writeln!(
        page,
        "\nThe move changes the element of {noun} {which} from {before} to {left}, and the product to {product}, which loses."
    )
}

fn options(
    title: &str,
    own: &Evaluation,
    picture: Option<&Picture>,
    is_misere: bool,
    page: &mut Page<'_>,
) -> io::Result<()> {
    let value = words::value(own);
    if own.wins_at_once {
        return writeln!(page, "\n{title} has a move that wins at once, so it has no value.");
    }
    if own.options.is_empty() && own.lists_all_options {
        return writeln!(page, "\n{title} has no move, so its value is {value}.");
    }
    let picture = picture.filter(|_| own.options.iter().all(|option| option.0.taking.is_some()));
    writeln!(page, "\n{title} {}:", if picture.is_some() { "has the moves" } else { "can move to" })?;
    page.table([Right(2), Left(2)], usize::MAX, |row| {
        own.options.iter().try_for_each(|(made, value)| {
            let value = value.as_ref().map_or("unknown".to_owned(), ToString::to_string);
            match picture.zip(made.taking.as_deref()) {
                Some((picture, taking)) => row(&[&picture.typed(taking), &format!("to the value {value}")]),
                None => row(&[&words::parts(&made.to, " + "), &format!("of value {value}")]),
            }
        })
    })?;
    let finite =
        |value: &Option<_>| if let Some(Value::Finite(value)) = value { Some(value.clone()) } else { None };
    let seen: Option<BTreeSet<Nimber>> = own.options.iter().map(|option| finite(&option.1)).collect();
    let why = match (&own.value, seen.filter(|_| own.lists_all_options)) {
        (Some(Value::Finite(_)), Some(seen)) => {
            format!("mex{{{}}} = {value}", words::joined(seen.iter(), ", "))
        }
        (Some(Value::Finite(_)), None) => {
            format!("the least {}value that no option has is {value}", when(is_misere, "misère "))
        }
        (Some(_), _) => format!(
            "play can go round, and the value is {value}: infinite, with moves to the finite values listed"
        ),
        (None, _) => "some option is lost for the player to move, so the value is not 0".to_owned(),
    };
    writeln!(page, "{}  {why}", when(!own.lists_all_options, "  … and more\n"))
}

fn why_without_xor(solution: &Solution) -> &'static str {
    let is_valued = solution.components.iter().all(|own| own.value.is_some());
    match solution.winner {
        _ if solution.components.iter().any(|own| own.wins_at_once) => {
            "That move ends the whole game, whatever the other parts are."
        }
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
