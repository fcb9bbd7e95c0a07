//! The definition as code: a loop that fills a table, or a search where moves may raise numbers.

use super::code::{Level, atom, call, commas, fill};
use super::expr::all;
use super::options::{Store, cell};
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::error::Result;
use grundy_core::lang::{Expr, Var};

impl Writer<'_> {
    fn here(&self) -> Vec<Expr> {
        (0..self.rules.arity()).map(Expr::position).collect()
    }

    /// Whether a table up to `corner` can be filled in order.
    pub(super) fn fills_in_order(&mut self, corner: &[i64]) -> Result<bool> {
        let mut trial = Writer::new(self.lang, self.rules, self.free, self.meter);
        let mut scope = Scope::new(self.meter);
        trial.name_position(corner, &mut scope);
        trial.name_parameters(&mut scope);
        trial.descends(corner, &scope.given_all(&self.rules.requires, self.meter))
    }

    /// Writes `grundy_table`.
    pub(super) fn table(&mut self, corner: &[i64]) -> Result<()> {
        let (lang, cells) = (self.lang, corner.iter().map(|side| side + 1).product::<i64>());
        self.function(lang.function, "grundy_table", lang.types.table.owned, |writer| {
            let mut scope = Scope::new(writer.meter);
            let parameters = writer.name_parameters(&mut scope);
            let fixed: Vec<Expr> = writer.rules.requires.iter().filter(|r| r.is_fixed()).cloned().collect();
            let mut list = |name, of_type, value: i64, length: i64| {
                let name = writer.name(name);
                writer.line(
                    fill(lang.filled, &[&atom(&name), &atom(value), &atom(length), &atom(of_type)]).text,
                );
                name
            };
            let names =
                [list("g", lang.types.table.owned, 0, cells), list("seen", lang.types.list.owned, -1, 2)];
            writer.listed = Some(Vec::new());
            let scope = scope.given_all(&fixed, writer.meter);
            let lines = writer.draft(|writer| writer.cells(0, corner, &names, &scope))?;
            for (.., name, value) in writer.listed.take().unwrap_or_default() {
                writer.declare(&name, lang.types.list.owned, &value.text);
            }
            writer.append(lines);
            writer.result(&atom(&names[0]));
            Ok(parameters)
        })
    }

    /// The loops over the numbers from `axis` on, around the mex.
    fn cells(&mut self, axis: usize, corner: &[i64], names: &[String; 2], scope: &Scope) -> Result<()> {
        if let Some(&side) = corner.get(axis) {
            let (ends, wish) = ([0, side, 1].map(Expr::int), &self.rules.names[axis]);
            return self.count_up(Var::Position(axis), wish, ends.each_ref(), scope, &mut |writer, scope| {
                writer.cells(axis + 1, corner, names, scope)
            });
        }
        let [table, seen] = names;
        self.when(&all(&self.rules.requires), scope, |writer, scope| {
            let mut stamp = writer.long(&cell(&writer.here(), corner), scope)?;
            if corner.len() > 1 {
                stamp = writer.keep("cell", stamp);
            }
            writer.options(Store::Table(table, corner), false, scope, &mut |writer, value, _| {
                let mark = fill(writer.lang.item, &[&atom(seen), &value]);
                writer.change(seen, &format!("{} = {}", mark.text, stamp.text));
                Ok(())
            })?;
            let place = fill(writer.lang.item, &[&atom(table), &stamp]).text;
            let mex = call("mex", &[fill(writer.lang.lend, &[&atom(seen)]), stamp]).text;
            writer.change(table, &format!("{place} = {mex}"));

            Ok(())
        })
    }

    /// Writes `grundy`, with a `Search` as its first parameter.
    pub(super) fn search(&mut self) -> Result<()> {
        let lang = self.lang;
        self.function(lang.function, "grundy", lang.integer(false), |writer| {
            let mut scope = Scope::new(writer.meter);
            let (position, free) =
                (writer.name_position(&[], &mut scope), writer.name_parameters(&mut scope));
            let search = writer.name("search");
            let numbers = commas(&position.iter().map(|number| atom(&number.0)).collect::<Vec<_>>());
            let look = call(&format!("{search}.look"), &[fill(lang.position, &[&numbers])]);
            writer.statement(&look.text);
            writer.block(lang.repeat_while, &[&atom(format!("{search}.pending()"))], |writer| {
                for (axis, (name, _)) in position.iter().enumerate() {
                    writer.assign(name, "", &format!("{search}.at[{axis}]"));
                }
                let values = writer.holder("options", &lang.types.list);
                let scope = scope.given_all(&writer.rules.requires, writer.meter);
                writer.options(Store::Search(&search), false, &scope, &mut |writer, value, _| {
                    writer.push(&values, &value);
                    Ok(())
                })?;
                writer.statement(&format!("{search}.settle({})", fill(lang.borrow, &[&atom(values)]).text));
                Ok(())
            })?;
            // The last position to be settled is the first again.
            writer.result(&look);
            Ok([vec![(search, lang.types.search.passed)], position, free].concat())
        })
    }

    /// Writes `winning_moves`: the number of different options whose value is `target`.
    pub(super) fn winning_moves(&mut self, store: Store) -> Result<()> {
        let lang = self.lang;
        self.function(lang.inner_function, "winning_moves", lang.integer(false), |writer| {
            let (mut scope, corner) =
                (Scope::new(writer.meter), if let Store::Table(_, corner) = store { corner } else { &[] });
            let (position, free) =
                (writer.name_position(corner, &mut scope), writer.name_parameters(&mut scope));
            let (name, target) = (writer.name("g"), writer.name("target"));
            let (store, first) = match store {
                Store::Table(..) => {
                    (Store::Table(&name, corner), Some((name.clone(), lang.types.table.passed)))
                }
                Store::Search(_) => (Store::Search(&name), Some((name.clone(), lang.types.search.passed))),
                Store::Formula => (store, None),
            };
            let moves = writer.holder("moves", &lang.types.moves);
            let scope = scope.given_all(&writer.rules.requires, writer.meter);
            writer.options(store, true, &scope, &mut |writer, value, parts| {
                let is_good = value.infix("==", &atom(&target), Level::Compare);
                writer.block(lang.when, &[&is_good], |writer| {
                    writer.change(&moves, &fill(lang.add_move, &[&atom(&moves), &atom(parts)]).text);
                    Ok(())
                })
            })?;
            writer.result(&fill(lang.length, &[&atom(moves)]));
            Ok([first.into_iter().collect(), position, free, vec![(target, lang.integer(false))]].concat())
        })
    }
}
