//! Maximum Nim with any limit: [`MaximumNim::value`] in the target language.
//!
//! Its formula takes one step at a time, and for a limit that jumps it recurses as deep as the heap.

use super::code::{Code, atom};
use super::condition::{binary, fixed};
use super::writer::Writer;
use grundy_core::law::MaximumNim;
use grundy_core::{Binary, Expr};

impl Writer<'_> {
    pub(super) fn maximum_nim(&mut self, game: &MaximumNim, conditions: &[Expr]) {
        let (lang, long) = (self.lang, self.lang.integer(false));
        self.function(lang.inner_function, "limit", long, |writer| {
            writer.take_position("");
            writer.assume(&fixed(conditions));
            // No more than the heap can be taken, which also keeps the limit within 64 bits.
            let [is_below, least] =
                [Binary::Le, Binary::Min].map(|op| binary(&game.limit, op, Expr::position(0)));
            let limit = if writer.is_sure(&is_below) { &game.limit } else { &least };
            let value = writer.long(limit);
            writer.result(&value);
        });
        if !game.is_regular {
            self.function(lang.inner_function, "regular", long, |writer| writer.regular(game));
        }
        let limit = if game.is_regular { "limit" } else { "regular" };
        self.function(lang.function, "grundy", long, |writer| {
            let n = &writer.take_position("")[0];
            writer.forever(|writer| {
                let most = writer.keep("most", writer.apply(limit, n));
                let rises =
                    format!("{most} == 0 {} {} < {most}", lang.or, writer.apply(limit, format!("{n} - 1")));
                writer.block(lang.when, &atom(rises), |writer| writer.statement(format!("return {most}")));
                writer.remark("While the limit stays the same, many steps are taken at once.");
                let jump = writer.variable("jump", long, format!("{most} + 1"));
                let before = format!("{n} - 2 * {jump} + {most}");
                let stays = format!("{before} >= 0 {} {} == {most}", lang.and, writer.apply(limit, &before));
                writer.block(lang.repeat_while, &atom(stays), |writer| writer.assign(&jump, "*", 2));
                writer.assign(n, "-", &jump);
            });
        });
    }

    fn apply(&self, function: &str, heap: impl ToString) -> Code {
        self.call_on(function, &[atom(heap)], &[])
    }

    fn remark(&mut self, text: &str) {
        self.line(format!("{} {text}", self.lang.comment));
    }

    fn regular(&mut self, game: &MaximumNim) {
        let (lang, long, n) = (self.lang, self.lang.integer(false), &self.take_position("")[0]);
        self.remark("The least of limit(m) + n - m: a limit that gives the same values, and never jumps.");
        let best = self.keep("best", self.apply("limit", n));
        let m = self.variable("m", long, format!("{n} - {best} + 1"));
        let lag =
            game.lag.as_ref().map(|lag| format!(" {} {best} > {n} - {lag}", lang.and)).unwrap_or_default();
        self.block(lang.repeat_while, &atom(format!("{m} < {n}{lag}")), |writer| {
            let here = writer.keep("here", writer.apply("limit", &m));
            writer.block(lang.when, &atom(format!("{here} + {n} - {m} < {best}")), |writer| {
                let jump = writer.variable("jump", long, 1);
                let later = format!("{m} + {jump}");
                let stays = format!("{later} < {n} {} {} == {here}", lang.and, writer.apply("limit", &later));
                writer.block(lang.repeat_while, &atom(stays), |writer| writer.assign(&jump, "*", 2));
                writer.assign(&best, "", format!("{here} + {n} - {m} - {jump} {} 2", lang.divide));
            });
            writer.assign(&m, "", format!("{here} + {n} - {best} + 1"));
        });
        self.result(&best);
    }
}
