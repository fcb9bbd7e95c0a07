//! The definition as code: a loop that fills a table, or a search where moves may raise numbers.

use super::code::{Code, Level, atom, call, fill};
use super::condition::{all, fixed, here};
use super::writer::Writer;
use grundy_core::{Expr, Type, Var};

impl Writer<'_> {
    /// Writes `grundy_table`.
    pub(super) fn table(&mut self) {
        let (lang, cells) = (self.lang, self.method.corner().iter().map(|side| side + 1).product::<i64>());
        self.function(lang.function, "grundy_table", lang.types.table.owned, |writer| {
            writer.take_free();
            let mut list = |name, of_type, value: i64, length: i64| {
                let name = writer.name(name);
                writer.line(fill(lang.filled, &[&name, &atom(value), &atom(length), &atom(of_type)]));
                name
            };
            let (table, seen) =
                (list("g", lang.types.table.owned, 0, cells), list("seen", lang.types.list.owned, -1, 2));
            (writer.store, writer.listed) = (table.clone(), Some(Vec::new()));
            writer.assume(&fixed(&writer.rules.requires));
            let lines = writer.draft(|writer| writer.cells(0, &seen));
            for (.., name, value) in writer.listed.take().unwrap_or_default() {
                writer.declare(&name, lang.types.list.owned, value);
            }
            writer.lines.extend(lines);
            writer.result(&table);
        });
    }

    /// The loops over the numbers from `axis` on, around the mex.
    fn cells(&mut self, axis: usize, seen: &Code) {
        let (lang, corner, table) = (self.lang, self.method.corner(), self.store.clone());
        if let Some(&side) = corner.get(axis) {
            let (ends, wish) = ([0, side, 1].map(Expr::int), &self.rules.names[axis]);
            return self.count_up(Var::Position(axis), wish, ends.each_ref(), &mut |writer| {
                writer.cells(axis + 1, seen)
            });
        }
        self.when(&all(&self.rules.requires), |writer| {
            let mut stamp = writer.long(&writer.method.cell(&here(corner.len())));
            if corner.len() > 1 {
                stamp = writer.keep("cell", stamp);
            }
            writer.options(&writer.rules.rules, false, &mut |writer, _, value, _| {
                writer.assign(&fill(lang.item, &[seen, value]), "", &stamp);
            });
            let place = fill(lang.item, &[&table, &stamp]);
            writer.assign(&place, "", call("mex", &[fill(lang.lend, &[seen]), stamp]));
        });
    }

    /// Writes `grundy` with a `Search` as its first parameter, or `wins` with an `Outcomes`.
    pub(super) fn search(&mut self) {
        let (lang, is_outcome) = (self.lang, self.method.is_outcome());
        let (name, result) = if is_outcome { ("wins", "bool") } else { ("grundy", lang.integer(false)) };
        self.function(lang.function, name, result, |writer| {
            let (position, search) = (writer.take_position("search"), writer.store.clone());
            let start = writer.copies(&position);
            let look = writer.look(&start);
            writer.statement(&look);
            writer.block(lang.repeat_while, &atom(format!("{search}.pending()")), |writer| {
                let lines = writer.draft(|writer| {
                    let values = writer.holder("options", &lang.types.list);
                    writer.assume(&all(&writer.rules.requires));
                    writer.options(&writer.rules.rules, false, &mut |writer, _, value, _| {
                        if is_outcome { writer.statement(value) } else { writer.push(&values, value) }
                    });
                    if !is_outcome {
                        writer.statement(format!("{search}.settle({})", writer.borrowed(&values)));
                    }
                });
                for (axis, name) in position.iter().enumerate() {
                    if !is_outcome || writer.uses(&lines, &name.text) {
                        writer.assign(name, "", fill(lang.lists.at, &[&search, &atom(axis)]));
                    }
                }
                writer.lines.extend(lines);
            });
            // The last position to be settled is the first again.
            writer.result(&if is_outcome { atom(format!("{search}.has_won")) } else { look });
        });
    }

    /// The entries of a position in variables, to be passed on and still kept.
    pub(super) fn copies(&self, position: &[Code]) -> Vec<Code> {
        let copy = |(entry, held): (&Code, &Type)| {
            if held.is_number() { entry.clone() } else { fill(self.lang.lists.own, &[entry]) }
        };
        position.iter().zip(&self.rules.types).map(copy).collect()
    }

    /// Writes `winning_moves`: the number of different options whose value is `target`.
    pub(super) fn winning_moves(&mut self) {
        let lang = self.lang;
        self.function(lang.inner_function, "winning_moves", lang.integer(false), |writer| {
            writer.take_position("g");
            let target = writer.parameter("target", lang.integer(false));
            let moves = writer.holder("moves", &lang.types.moves);
            writer.assume(&all(&writer.rules.requires));
            writer.options(&writer.rules.rules, true, &mut |writer, _, value, parts| {
                writer.block(lang.when, &value.infix("==", &target, Level::Compare), |writer| {
                    writer.statement(fill(lang.add_move, &[&moves, parts.unwrap_or(&atom(""))]));
                    writer.changes(&moves);
                });
            });
            writer.result(&fill(lang.length, &[&moves]));
        });
    }
}
