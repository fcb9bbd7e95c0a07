//! What the elements of a set are called: numbers, the vertices of a graph from a file, or the cells of a grid.

use std::sync::Arc;

use super::Game;
use super::vertices::Vertices;
use grundy_core::lang::Function;
use grundy_core::text::excerpt;
use grundy_core::{
    Binary, Budget, Datum, Entries, Error, Expr, Int, MILLISECOND, Node, Position, Result, Scope, Type,
};

/// The sides of a grid are numbers that take no work to speak of.
const LOOKING: u64 = MILLISECOND;
const LETTERS: usize = 26;

pub(crate) enum Look {
    Numbers,
    Names(Arc<Vertices>),
    Grid { rows: usize, columns: usize },
}

/// The elements of a position that is one set.
pub(crate) fn elements(position: &Position) -> Vec<&Int> {
    let set = position.entries().1.first().and_then(Datum::as_several);
    set.into_iter().flat_map(|set| set.numbers()).collect()
}

/// `a`, …, `z`, `aa`, …
pub(crate) fn column_name(column: usize) -> String {
    let before = (column / LETTERS).checked_sub(1).map(column_name).unwrap_or_default();
    format!("{before}{}", char::from(b'a' + (column % LETTERS) as u8))
}

impl Game {
    /// How to show a position that is one set.
    pub(crate) fn look(&self, position: &Position) -> Look {
        match (&self.vertices, self.grid(position)) {
            (Some(vertices), _) => Look::Names(vertices.clone()),
            (_, Some([rows, columns])) => Look::Grid { rows, columns },
            _ => Look::Numbers,
        }
    }

    /// A set that is typed as cells, such as `{a1,b1}`, if the game has such.
    pub(super) fn cells(&self, text: &str) -> Option<Result<Position>> {
        let [rows, columns] =
            self.grid(&Position::set([0; 0])).filter(|_| text.contains(|c: char| c.is_ascii_alphabetic()))?;
        let words = text.trim().trim_start_matches('{').trim_end_matches('}').split(',');
        Some(
            words
                .map(|word| Look::Grid { rows, columns }.read(word.trim()))
                .collect::<Result<Vec<_>>>()
                .map(Position::set),
        )
    }

    /// The sides of the `grid` in the rules, or else of the one whose rows and columns they find by `/ c` and `% c`,
    /// where c is a parameter and there is a `start`. With `/ 10` they more likely mean digits.
    fn grid(&self, position: &Position) -> Option<[usize; 2]> {
        (self.rules.types == [Type::Set]).then_some(())?;
        let (meter, mut arguments) = (Budget::new().start().slice(LOOKING), self.given.to_vec());
        let mut unused = Vec::new();
        for (place, param) in
            self.rules.params.iter().enumerate().filter(|param| self.given[param.0].is_none())
        {
            match &param.default {
                Some(default) if param.of_type.is_number() => {
                    arguments[place] = Scope::new(&[], &arguments, &meter).datum(default).ok()
                }
                default => unused.extend(default),
            }
        }
        let scope = Scope::new(&[], &arguments, &meter);
        let side = |expr: &Expr| {
            scope.value(Some(expr).filter(|expr| expr.is_fixed())?).ok()?.to_usize().filter(|&side| side > 0)
        };
        let (mut sides, mut quotients, mut remainders) = (None, Vec::new(), Vec::new());
        let mut note = |expr: &Expr| match expr.node() {
            Node::Call(Function::Grid, both) => sides = sides.or(side(&both[0]).zip(side(&both[1]))),
            Node::Binary(Binary::Div, _, by) if by.as_const().is_none() => quotients.extend(side(by)),
            Node::Binary(Binary::Mod, _, by) => remainders.extend(side(by)),
            _ => {}
        };
        unused
            .into_iter()
            .filter(|default| matches!(default.node(), Node::Call(Function::Grid, _)))
            .for_each(&mut note);
        self.rules.rules.iter().for_each(|rule| rule.for_each_expr(&mut |expr| expr.walk(&mut note)));
        let own = elements(position);
        let ends = |elements: &[&Int]| {
            elements.first().map_or(Some(0), |first| first.to_usize().and(elements.last()?.to_usize()))
        };
        let (rows, columns) = sides.or_else(|| {
            // The board stays as it starts, while play empties its last rows.
            let start = scope.position_of(self.rules.start.as_ref()?).unwrap_or_default();
            let columns = quotients.into_iter().find(|by| *by > 1 && remainders.contains(by))?;
            Some((ends(&elements(&start))?.max(ends(&own)?) / columns + 1, columns))
        })?;
        (ends(&own)? < rows.checked_mul(columns)?).then_some([rows, columns])
    }
}

impl Look {
    pub(crate) fn name(&self, element: &Int) -> String {
        match (self, element.to_usize()) {
            (Look::Names(vertices), _) => vertices.name(element),
            (Look::Grid { columns, .. }, Some(cell)) => {
                format!("{}{}", column_name(cell % columns), cell / columns + 1)
            }
            _ => element.to_string(),
        }
    }

    /// A cell may be given by its number too.
    pub(crate) fn read(&self, word: &str) -> Result<Int> {
        let (rows, columns) = match self {
            Look::Names(vertices) => return vertices.number(word).map(Int::from),
            Look::Grid { rows, columns } if word.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                (*rows, *columns)
            }
            _ => return word.parse(),
        };
        let (letters, digits) =
            word.split_at(word.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(word.len()));
        let digit = |before: usize, letter: u8| {
            before.checked_mul(LETTERS)?.checked_add(usize::from(letter.to_ascii_lowercase() - b'a') + 1)
        };
        let column = letters.bytes().try_fold(0, digit).filter(|column| *column <= columns);
        let cell = digits.parse().ok().filter(|row| (1..=rows).contains(row)).zip(column);
        let last = self.name(&(rows * columns - 1).into());
        cell.map(|(row, column)| ((row - 1) * columns + column - 1).into())
            .ok_or_else(|| Error::input(format!("`{}` is no cell from a1 to {last}", excerpt(word))))
    }

    /// What one element is called, and several.
    pub(crate) fn nouns(&self) -> [&'static str; 2] {
        match self {
            Look::Numbers => ["element", "elements"],
            Look::Names(_) => ["vertex", "vertices"],
            Look::Grid { .. } => ["cell", "cells"],
        }
    }
}
