//! Positions and moves of a removal game: in words, and on a grid as a picture.

use std::fmt::Write as _;
use std::io::{self, Write};

use super::Page;
use super::page::Column::{Left, Right};
use super::page::{shown, when};
use crate::game::{Look, column_name, elements};
use crate::{Component, Int};
use grundy_boards::{Anatomy, Means, Taking};
use grundy_core::Type;

/// A wider or higher board does not fit a screen.
const LARGEST_DRAWN: usize = 38;
/// More elements than this are counted, and not named.
const MOST_NAMED: usize = 12;
/// The most components, and pairs of a mirror, that are listed. The first have a letter each.
const MOST_LISTED: usize = 26;

/// A component whose position is one set.
pub(super) struct Picture<'p> {
    pub(super) look: Look,
    elements: Vec<&'p Int>,
}

impl<'p> Picture<'p> {
    pub(super) fn of(component: &'p Component) -> Option<Self> {
        let (game, position) =
            component.game().filter(|game| game.rules.types == [Type::Set]).zip(component.position())?;
        Some(Picture { look: game.look(position), elements: elements(position) })
    }

    fn count(&self, count: usize) -> String {
        format!("{count} {}", self.look.nouns()[usize::from(count != 1)])
    }

    /// `a1 b1`
    fn spaced(&self, elements: &[Int]) -> String {
        Vec::from_iter(elements.iter().map(|element| shown(self.look.name(element)))).join(" ")
    }

    /// What to type for a move: where it is made, unless other moves may be made there too.
    pub(super) fn typed(&self, taking: &Taking) -> String {
        self.spaced(if taking.is_sole { &taking.need } else { &taking.removed })
    }

    /// `a1, b1 and c1`, or `17 cells`.
    fn listed(&self, elements: &[Int]) -> String {
        let mut names =
            Vec::from_iter(elements.iter().take(MOST_NAMED).map(|element| shown(self.look.name(element))));
        match names.pop() {
            Some(last) if names.is_empty() => last,
            Some(last) if elements.len() <= MOST_NAMED => format!("{} and {last}", names.join(", ")),
            _ => self.count(elements.len()),
        }
    }

    /// What stands for the position in a line, if its elements should not be spelt out there.
    pub(super) fn brief(&self) -> Option<String> {
        let count = self.count(self.elements.len());
        match self.look {
            Look::Grid { rows, columns } => Some(format!("{count} of {rows}×{columns}")),
            _ => (self.elements.len() > 2 * MOST_NAMED).then_some(count),
        }
    }

    /// `take c2 and d2`, or `take b2, and with it 8 cells`.
    pub(super) fn taking(&self, Taking { need, removed, .. }: &Taking) -> String {
        let others = Vec::from_iter(removed.iter().filter(|gone| need.binary_search(gone).is_err()).cloned());
        match (need.len() + others.len() == removed.len(), &others[..], need.len()) {
            (false, ..) => format!("take {}, by way of {}", self.listed(removed), self.listed(need)),
            (_, [], _) => format!("take {}", self.listed(need)),
            (.., count) => format!(
                "take {}, and with {} {}",
                self.listed(need),
                if count == 1 { "it" } else { "them" },
                self.listed(&others)
            ),
        }
    }

    /// The board, with a mark for each of its elements.
    fn draw(&self, mark: impl Fn(&Int) -> char) -> Option<String> {
        let Look::Grid { rows: rows @ ..=LARGEST_DRAWN, columns: columns @ ..=LARGEST_DRAWN } = self.look
        else {
            return None;
        };
        let (label, cell) = (2 + rows.to_string().len(), 1 + column_name(columns - 1).len());
        let mut text = " ".repeat(label);
        // Writing to a string cannot fail.
        (0..columns).for_each(|column| _ = write!(text, "{:>cell$}", column_name(column)));
        for own in 0..rows * columns {
            if own % columns == 0 {
                _ = write!(text, "\n{:>label$}", own / columns + 1);
            }
            let element = Int::from(own);
            _ = write!(
                text,
                "{:>cell$}",
                if self.elements.binary_search(&&element).is_ok() { mark(&element) } else { '.' }
            );
        }
        Some(text)
    }

    /// `o` for what is there, `X` for where a move is made, and `x` for what else it removes.
    pub(super) fn with_move(&self, made: Option<&Taking>) -> Option<String> {
        self.draw(|element| match made.filter(|made| made.removed.binary_search(element).is_ok()) {
            Some(made) if made.need.contains(element) => 'X',
            Some(_) => 'x',
            None => 'o',
        })
    }

    /// The mirror of the position, or else its components.
    pub(super) fn explain(&self, title: &str, anatomy: &Anatomy, page: &mut Page<'_>) -> io::Result<()> {
        let Anatomy { dead, pieces, mirror } = anatomy;
        let more = |count: usize| {
            when(count > MOST_LISTED, format_args!("  … and {} more\n", count.saturating_sub(MOST_LISTED)))
        };
        if !mirror.is_empty() {
            writeln!(
                page,
                "\n{title} has a mirror, so its value is 0. Each move leaves its image free, to answer it with:"
            )?;
            page.table([Right(2), Left(1), Left(1)], usize::MAX, |row| {
                mirror
                    .iter()
                    .take(MOST_LISTED)
                    .try_for_each(|[own, image]| row(&[&self.spaced(own), &"↔", &self.spaced(image)]))
            })?;
            return write!(page, "{}", more(mirror.len()));
        }
        if pieces.len()
            <= usize::from(dead.is_empty() && pieces.iter().all(|piece| piece.means == Means::Search))
        {
            return Ok(());
        }
        let letter = |place: usize| if place < MOST_LISTED { char::from(b'A' + place as u8) } else { '+' };
        let sum = when(pieces.len() > 1, "s, whose values add by xor");
        writeln!(page, "\n{title} has {} component{sum}:", pieces.len())?;
        let mark = |element: &Int| {
            pieces.iter().position(|piece| piece.elements.binary_search(element).is_ok()).map_or('o', letter)
        };
        let drawn = (pieces.len() > 1 || !dead.is_empty()).then(|| self.draw(mark)).flatten();
        drawn.iter().try_for_each(|board| writeln!(page, "\n{board}\n"))?;
        page.table([Right(2), Left(2), Left(2)], usize::MAX, |row| {
            pieces.iter().enumerate().take(MOST_LISTED).try_for_each(|(place, piece)| {
                let elements = if drawn.is_some() {
                    self.count(piece.elements.len())
                } else {
                    self.listed(&piece.elements)
                };
                let value =
                    piece.value.map_or("of unknown value".to_owned(), |value| format!("of value {value}"));
                let means = match (piece.like, piece.means) {
                    (Some(first), _) => format!("the same game as {}", letter(first)),
                    (_, Means::Forest) => {
                        when(piece.elements.len() > 1, "a tree has 1 + the xor of its branches")
                    }
                    (_, Means::Mirror) => "it has a mirror".to_owned(),
                    (_, Means::Search) => when(piece.value.is_some(), "by search"),
                };
                row(&[
                    &letter(place),
                    &elements,
                    &(value + &when(!means.is_empty(), format_args!(": {means}"))),
                ])
            })
        })?;
        write!(page, "{}", more(pieces.len()))?;
        if dead.is_empty() { Ok(()) } else { writeln!(page, "  no move needs {}", self.listed(dead)) }
    }
}
