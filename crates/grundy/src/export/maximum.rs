//! Maximum Nim with any limit: [`MaximumNim::value`] in the target language.
//!
//! Its formula takes one step at a time, and for a limit that jumps it recurses as deep as the heap.

use super::code::{Code, atom, call, fill};
use super::scope::Scope;
use super::writer::Writer;
use grundy_core::error::Result;
use grundy_core::lang::{Binary, Expr};
use grundy_core::law::MaximumNim;

/// Calls a function of a heap, with the parameters.
type Apply<'a> = &'a dyn Fn(&str, &str) -> String;

impl Writer<'_> {
    pub(super) fn maximum_nim(&mut self, game: &MaximumNim, conditions: &[Expr]) -> Result<()> {
        // No more than the heap can be taken, which also keeps the limit within 64 bits.
        let limit = game.limit.clone().binary(Binary::Min, Expr::position(0));
        let fixed: Vec<Expr> = conditions.iter().filter(|condition| condition.is_fixed()).cloned().collect();
        self.of_heap(self.lang.inner_function, "limit", |writer, _, scope, _| {
            let scope = scope.given_all(&fixed, writer.meter);
            let is_below =
                writer.is_sure(&game.limit.clone().binary(Binary::Le, Expr::position(0)), &scope)?;
            let value = writer.long(if is_below { &game.limit } else { &limit }, &scope)?;
            writer.result(&value);
            Ok(())
        })?;
        if !game.is_regular {
            self.of_heap(self.lang.inner_function, "regular", |writer, n, _, apply| {
                writer.regular(game, n, apply)
            })?;
        }
        let limit = if game.is_regular { "limit" } else { "regular" };
        self.of_heap(self.lang.function, "grundy", |writer, n, _, apply| {
            let (lang, long) = (writer.lang, writer.lang.integer(false));
            let body = writer.body(|writer| {
                let most = writer.variable("most", long, &apply(limit, n));
                let rises = format!("{most} == 0 {} {} < {most}", lang.or, apply(limit, &format!("{n} - 1")));
                writer.block(lang.when, &[&atom(rises)], |writer| {
                    writer.statement(&format!("return {most}"));
                    Ok(())
                })?;
                writer.line(format!(
                    "{} While the limit stays the same, many steps are taken at once.",
                    lang.comment
                ));
                let jump = writer.variable("jump", long, &format!("{most} + 1"));
                let before = format!("{n} - 2 * {jump} + {most}");
                writer.double_while(
                    &jump,
                    &format!("{before} >= 0"),
                    &format!("{} == {most}", apply(limit, &before)),
                )?;
                writer.assign(n, "-", &jump);
                Ok(())
            })?;
            writer.braced(lang.forever, body);
            Ok(())
        })
    }

    fn of_heap(
        &mut self,
        template: &str,
        name: &str,
        write: impl FnOnce(&mut Self, &str, &Scope, Apply) -> Result<()>,
    ) -> Result<()> {
        self.function(template, name, self.lang.integer(false), |writer| {
            let mut scope = Scope::new(writer.meter);
            let parameters =
                [writer.name_position(&[], &mut scope), writer.name_parameters(&mut scope)].concat();
            let passed: Vec<Code> = writer.passed(&scope);
            let apply = |name: &str, heap: &str| call(name, &[&[atom(heap)], &passed[..]].concat()).text;
            write(writer, &parameters[0].0, &scope, &apply).map(|()| parameters)
        })
    }

    fn double_while(&mut self, variable: &str, first: &str, second: &str) -> Result<()> {
        let test = atom(format!("{first} {} {second}", self.lang.and));
        self.block(self.lang.repeat_while, &[&test], |writer| {
            writer.assign(variable, "*", "2");
            Ok(())
        })
    }

    fn regular(&mut self, game: &MaximumNim, n: &str, apply: Apply) -> Result<()> {
        let (lang, long) = (self.lang, self.lang.integer(false));
        let purpose = "The least of limit(m) + n - m: a limit that gives the same values, and never jumps.";
        self.line(format!("{} {purpose}", lang.comment));
        let best = self.variable("best", long, &apply("limit", n));
        let m = self.variable("m", long, &format!("{n} - {best} + 1"));
        let lag =
            game.lag.as_ref().map(|lag| format!(" {} {best} > {n} - {lag}", lang.and)).unwrap_or_default();
        self.block(lang.repeat_while, &[&atom(format!("{m} < {n}{lag}"))], |writer| {
            let here = writer.variable("here", long, &apply("limit", &m));
            let is_better = atom(format!("{here} + {n} - {m} < {best}"));
            writer.block(lang.when, &[&is_better], |writer| {
                let jump = writer.variable("jump", long, "1");
                let later = format!("{m} + {jump}");
                writer.double_while(
                    &jump,
                    &format!("{later} < {n}"),
                    &format!("{} == {here}", apply("limit", &later)),
                )?;
                let half = fill("$0 $1 2", &[&atom(&jump), &atom(lang.divide)]).text;
                writer.assign(&best, "", &format!("{here} + {n} - {m} - {half}"));
                Ok(())
            })?;
            writer.assign(&m, "", &format!("{here} + {n} - {best} + 1"));
            Ok(())
        })?;
        self.result(&atom(best));
        Ok(())
    }
}
