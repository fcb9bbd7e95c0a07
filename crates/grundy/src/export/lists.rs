//! Constant lists. A long one is a string, with a letter or two for each value.

use super::code::{Code, Kind, Level, atom, between, fill};
use super::writer::Writer;
use grundy_core::Expr;

/// A longer list is written as letters, if its values allow.
const MAX_PLAIN: usize = 100;
/// The letters run from `0` to `~`.
const FIRST_LETTER: i64 = 48;
const LETTERS: i64 = 79;
const LINE: usize = 100;

impl Writer<'_> {
    /// The name of a list, which is defined only once.
    fn define(&mut self, template: &str, contents: &str, length: usize) -> Code {
        let spell = |name: &str| fill(template, &[&atom(name), &atom(contents), &atom(length)]).text;
        if let Some((name, _)) = self.lists.iter().find(|(name, text)| *text == spell(name)) {
            return atom(name);
        }
        let name = format!("LIST{}", self.lists.len() + 1);
        self.lists.push((name.clone(), spell(&name)));
        atom(name)
    }

    pub(super) fn number_list(&mut self, values: &[i64]) -> Code {
        let items: Vec<String> = values.iter().map(i64::to_string).collect();
        let mut contents = items.join(", ");
        if contents.len() > LINE * 3 / 4 {
            let width = items.iter().map(String::len).max().unwrap_or(0) + 1;
            contents = items.chunks(LINE / width).map(|row| format!("\n    {},", row.join(","))).collect();
            contents.push('\n');
        }
        self.define(self.lang.number_table, &contents, values.len())
    }

    /// `values[index]`
    pub(super) fn item_of(&mut self, values: &[i64], index: &Expr) -> Code {
        let (low, high) = (*values.iter().min().unwrap_or(&0), *values.iter().max().unwrap_or(&0));
        let index = self.long(index);
        if let Some(value) = index.range.as_point().and_then(|index| values.get(index.to_usize()?)) {
            return self.literal(&(*value).into());
        }
        if values.len() <= MAX_PLAIN || low < 0 || high >= LETTERS * LETTERS {
            let list = self.number_list(values);
            return fill(self.lang.item, &[&list, &index]).of(Kind::Long, between(low, high));
        }
        let mut digit = |unit: i64| {
            let letter = |value: &i64| char::from((value / unit % LETTERS + FIRST_LETTER) as u8);
            let row = |row: &[i64]| self.lang.escaped(&row.iter().map(letter).collect::<String>());
            let contents = values.chunks(LINE).map(row).collect::<Vec<_>>().join(self.lang.string_break);
            let list = self.define(self.lang.letter_table, &contents, values.len());
            fill(self.lang.letter, &[&list, &index]).infix("-", &atom(FIRST_LETTER), Level::Sum)
        };
        let mut code = digit(1);
        if high >= LETTERS {
            code = code.infix("+", &digit(LETTERS).infix("*", &atom(LETTERS), Level::Product), Level::Sum);
        }
        code.of(Kind::Long, between(low, high))
    }
}
