//! What newcomers type by habit, and the fix for each.

use super::Parser;
use super::atom::{functions, is_function};
use super::set::built_in_sets;
use crate::error::Span;
use crate::lang::lexer::{KEYWORDS, Kind};
use crate::lang::operator::level;
use crate::lang::{Binary, Expr, Function, Node, Set, Var};
use crate::text::{excerpt, nearest};
use crate::{Error, Result};

/// Names from other languages and from textbooks.
const FOREIGN_NAMES: [(&[&str], &str); 20] = [
    (&["sqrt"], "write `isqrt(x)`, which rounds down"),
    (&["cbrt"], "write `iroot(x, 3)`"),
    (&["log", "log2", "log10", "lg", "ln"], "write `ilog(x, base)`, which rounds down"),
    (&["pow"], "write `a ** b`"),
    (&["floor", "int"], "`/` already rounds down"),
    (&["ceil"], "write `(a + b - 1) / b` to round up"),
    (&["range"], "write `a..b`, which includes both ends"),
    (&["true", "True", "false", "False"], "write 1 for true and 0 for false"),
    (&["size", "length", "count"], "write `len(A)`, or `sum(x > 0 for x in A)` to count"),
    (&["sort", "reverse"], "write `sorted(A)` or `reversed(A)`"),
    (&["set", "list"], "write `{x for x in A}` for a set, or `[x for x in S]` for a list"),
    (
        &["win"],
        "`win` is an option by itself, as in `n -> win if n == 1`, unless a clause anywhere binds that name",
    ),
    (&["math", "np", "numpy"], "functions need no module: write `gcd(a, b)`, `isqrt(x)` or `ilog(x, base)`"),
    (&["bin"], "write `popcount(x)` for the number of ones, or `ilog(x, 2) + 1` for that of the digits"),
    (&["lambda"], "write only the formula, in the names of the position"),
    (&["lowbit"], "write `x & -x`"),
    (&["__builtin_popcount", "__builtin_popcountll", "bit_count"], "write `popcount(x)`"),
    (&["__gcd"], "write `gcd(a, b)`"),
    (
        &["odd", "odds", "even", "evens"],
        "write `1.. step 2` or `2.. step 2` for the set, and `x % 2 == 0` to test",
    ),
    (
        &["g", "sg", "mex"],
        "rules state only the moves; in a formula, `g(…)` is the value of another position",
    ),
];

/// The operands of `expr`, if it is `op` with no brackets around it.
fn unbracketed(expr: &Expr, op: Binary) -> Option<(&Expr, &Expr)> {
    match expr.node() {
        Node::Binary(found, a, b) if *found == op && a.span().to(b.span()) == expr.span() => Some((a, b)),
        _ => None,
    }
}

impl Parser {
    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let found =
            if self.at_end() { "nothing more".to_owned() } else { format!("`{}`", self.typed(self.span())) };
        let error = Error::input(format!("expected {wanted}, found {found}")).at(self.span());
        match self.advice(wanted) {
            Some(help) => error.with_help(help),
            None => error,
        }
    }

    fn advice(&self, wanted: &str) -> Option<String> {
        let previous = &self.tokens[self.at.saturating_sub(1)];
        let (before, here, after) =
            (self.typed(previous.span), self.typed(self.span()), self.typed(self.ahead(1).span));
        let follows_operand =
            self.at > 0 && previous.kind != Kind::End && matches!(previous.word(), "" | ")");
        let help = match self.word() {
            word if wanted == "a name" && KEYWORDS.contains(&word) => {
                "this is a keyword; choose another name"
            }
            "^" if matches!(previous.kind, Kind::Word(_)) || self.ahead(1).word() == "(" => {
                "write `**` for a power, or `xor` for exclusive or"
            }
            "^" => {
                return Some(format!(
                    "write `{before}**{after}` for a power, or `{before} xor {after}` for exclusive or"
                ));
            }
            "&&" => "write `and`",
            "||" => "write `or`",
            "!" if follows_operand => "write `!=` for \"is not\"; the set of factorials is `factorials`",
            "!" => "write `not`",
            "//" => "write `/`, which rounds down; a comment starts with `#`",
            "=" if wanted == "`in`" => "write `for k in 1..n`",
            "=" => "write `==` to compare",
            "=>" => "write `->` in a rule, or `>=` to compare",
            ":" if wanted == "`]`" => "write a slice as `A[2..4]`, which includes both ends",
            "?" | ":" => "write `if c then x else y`",
            "." if after.starts_with(char::is_alphabetic) => {
                "there are no methods: write `popcount(x)`, `ilog(x, 2) + 1` or `len(A)`"
            }
            "..." | "." => "write a range as `1..9`, or `1..9 step 2`",
            "..<" => "write `a..b - 1`: a range includes both ends",
            ".." | "..=" if follows_operand => "put the range in brackets",
            "," if wanted == "`)`" => {
                "several values go in square brackets, as a list, or in braces, as a set"
            }
            ".." => "a range needs its start, as in `1..9`",
            "or" | "and" if wanted.starts_with("`,`") => "separate the choices with commas",
            "if" if wanted == "a number or a name" => "put the `if … then … else …` in brackets",
            "if" if follows_operand && self.tokens[self.at..].iter().any(|token| token.word() == "else") => {
                "write `if c then x else y`, with the condition first"
            }
            "else" if wanted != "a statement" => "write `if c then x else y`; a guard has no `else`",
            "step" => "`step` follows a range, as in `1..9 step 2`",
            "take" | "param" | "require" | "octal" | "input" | "output" => {
                "separate statements with `;` or a line break"
            }
            "(" if follows_operand => "to multiply, write `*`",
            "" if !follows_operand || self.at_end() => return None,
            "" => match here.as_str() {
                "mod" => "write `%`",
                "div" => "write `/`",
                "to" => "write a range as `1..9`",
                "by" => "write `step`",
                "where" | "when" => "write `if`",
                _ => match nearest(&here, KEYWORDS, 1).pop().filter(|_| here.len() > 2) {
                    Some(keyword) => return Some(format!("did you mean `{keyword}`?")),
                    None => return Some(format!("put a `,` or an operator between `{before}` and `{here}`")),
                },
            },
            _ => return None,
        };
        Some(help.to_owned())
    }

    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Error {
        let shown = excerpt(name);
        if is_function(name) {
            return Error::input(format!("`{name}` is a function"))
                .at(span)
                .with_help(format!("write `{name}(…)`"));
        }
        let mut own: Vec<&str> = self.scope.keys().map(String::as_str).collect();
        own.sort_unstable();
        let known = own
            .iter()
            .copied()
            .chain(functions().map(|f| -> &str { f }))
            .chain(built_in_sets().map(|s| -> &str { s }));
        // Any one letter is a slip away from any other.
        let near =
            nearest(name, known, 1).pop().filter(|near| name.len() > 1 || near.eq_ignore_ascii_case(name));
        let help = if let Some((_, help)) = FOREIGN_NAMES.iter().find(|(names, _)| names.contains(&name)) {
            (*help).to_owned()
        } else if let Some(near) = near {
            format!("did you mean `{near}`?")
        } else if self.word() == "(" {
            format!("the functions are {}", functions().collect::<Vec<_>>().join(", "))
        } else if self.in_formula {
            format!("a formula can use `{}`", own.join("`, `"))
        } else if self.scope.contains_key("case") {
            let known =
                own.iter().filter(|name| !name.contains('\'')).copied().collect::<Vec<_>>().join("`, `");
            let moves =
                if self.holes.is_some() { "; a move's variables are seen in `winning(…)`" } else { "" };
            format!("the names here are `{known}`{moves}")
        } else {
            let position = self.names.join(", ");
            format!(
                "the position is `{position}`; declare `param {shown}`, or bind it with `for {shown} in …` before its use in a clause"
            )
        };
        Error::input(format!("unknown name `{shown}`")).at(span).with_help(help)
    }

    /// `if k | n`
    pub(super) fn refuse_divides(&self, condition: &Expr) -> Result<()> {
        let Some((a, b)) = unbracketed(condition, Binary::BitOr) else { return Ok(()) };
        let (a, b) = (self.term(a), self.term(b));
        let help =
            format!("write `{b} % {a} == 0` for \"{a} divides {b}\", or `({a} | {b}) != 0` for the bits");
        Err(Error::input("`|` is a bitwise or, not a test").at(condition.span()).with_help(help))
    }

    /// What was typed for `expr`, in brackets unless it is a single term.
    fn term(&self, expr: &Expr) -> String {
        match expr.node() {
            Node::Binary(op, ..) if op.level() < level::ATOM && unbracketed(expr, *op).is_some() => {
                format!("({})", self.typed(expr.span()))
            }
            _ => self.typed(expr.span()),
        }
    }

    /// `k == 1 or 2`
    pub(super) fn check_logic(&self, first: &Expr, rest: &[(Binary, Expr)]) -> Result<()> {
        let operands: Vec<&Expr> =
            [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect();
        operands.iter().try_for_each(|operand| self.refuse_divides(operand))?;
        let is_literal = |expr: &Expr| expr.as_const().is_some() && !self.typed(expr.span()).starts_with('(');
        for (i, operand) in operands.iter().enumerate() {
            let others: Vec<&Expr> =
                operands[i + 1..].iter().copied().take_while(|next| is_literal(next)).collect();
            if let (Node::Binary(op @ (Binary::Eq | Binary::Ne), subject, value), Some(last)) =
                (operand.node(), others.last())
            {
                let members: Vec<String> =
                    [value].iter().chain(&others).map(|member| self.typed(member.span())).collect();
                let word = if *op == Binary::Eq { "in" } else { "not in" };
                let help =
                    format!("write `{} {word} {{{}}}`", self.typed(subject.span()), members.join(", "));
                let message =
                    format!("`{}` joins tests, and `{}` is only a number", rest[0].0.name(), members[1]);
                return Err(Error::input(message).at(operand.span().to(last.span())).with_help(help));
            }
            if !others.is_empty() && is_literal(operand) {
                break;
            }
        }
        Ok(())
    }

    /// `a != b != c`
    pub(super) fn refuse_chained_inequality(&self, links: &[Expr]) -> Result<()> {
        let unequal: Vec<_> = links.iter().map(|link| unbracketed(link, Binary::Ne)).collect();
        let Some(start) = unequal.windows(2).position(|pair| pair.iter().all(Option::is_some)) else {
            return Ok(());
        };
        let run: Vec<(&Expr, &Expr)> = unequal[start..].iter().map_while(|link| *link).collect();
        let operands: Vec<&Expr> = [run[0].0].into_iter().chain(run.iter().map(|link| link.1)).collect();
        let typed: Vec<String> = operands.iter().map(|operand| self.typed(operand.span())).collect();
        let error = Error::input("a chain of `!=` compares only neighbours");
        let span = operands[0].span().to(operands[run.len()].span());
        Err(error.at(span).with_help(format!("write `distinct({})`", typed.join(", "))))
    }

    /// `k < n/2`
    pub(super) fn warn_of_rounding(&mut self, op: Binary, left: &Expr, right: &Expr) {
        let (other, quotient) = match op {
            _ if self.in_formula => return,
            Binary::Lt | Binary::Ge => (left, right),
            Binary::Gt | Binary::Le => (right, left),
            _ => return,
        };
        let Some((dividend, divisor)) = unbracketed(quotient, Binary::Div) else { return };
        // `x / c < p / c` compares the rows of two cells, and is meant to round.
        if unbracketed(other, Binary::Div).is_some_and(|own| own.1 == divisor) {
            return;
        }
        let (scaled, dividend) =
            (format!("{}*{}", self.term(divisor), self.term(other)), self.typed(dividend.span()));
        let (a, b) = if std::ptr::eq(other, left) { (scaled, dividend) } else { (dividend, scaled) };
        let help = format!(
            "to compare with the exact fraction, write `{a} {} {b}`; to keep this, put the division in brackets",
            op.name()
        );
        self.warn(left.span().to(right.span()), "the division rounds down before the comparison", help);
    }

    /// `n -> n - 1 | n - 2`
    pub(super) fn warn_of_alternatives(&mut self, option: &Expr) {
        let is_step = |expr: &Expr| matches!(expr.node(), Node::Binary(Binary::Sub | Binary::Div, ..));
        let operands = option.operands(Binary::BitOr);
        if unbracketed(option, Binary::BitOr).is_some() && operands.iter().all(is_step) {
            let typed: Vec<String> = operands.iter().map(|operand| self.typed(operand.span())).collect();
            let help = format!("for a choice of moves, write `{}`", typed.join(", "));
            self.warn(option.span(), "`|` is a bitwise or, so this is one option", help);
        }
    }

    /// `n -> (a, n - a)`
    pub(super) fn refuse_tuple_as_split(&mut self) -> Result<()> {
        if !self.eat("(") {
            return Ok(());
        }
        let comma = self.find_outside_brackets(|parser, at| parser.tokens[at].word() == ",");
        self.at -= 1;
        if self.tokens[comma].word() != "," {
            return Ok(());
        }
        let error = Error::input("a position is one entry here").at(self.span().to(self.tokens[comma].span));
        Err(error.with_help("a split into parts goes in square brackets: `[a, n - a]`"))
    }

    /// `take 1 | 2`, `take 1.. except 3, 6` and `take 1, 3..9`
    pub(super) fn check_amounts(&mut self, sets: &[(Set, Span)]) -> Result<()> {
        let single = |parser: &Self, set: &Set| match set {
            Set::Of(amount) if !parser.is_several(amount) => Some(amount.clone()),
            _ => None,
        };
        for (i, (set, span)) in sets.iter().enumerate() {
            let following = || sets[i + 1..].iter().map_while(|(set, _)| single(self, set));
            if let Set::Except(_, excluded) = set
                && let (Some(first), Some(last)) = (single(self, excluded), following().last())
            {
                let span = first.span().to(last.span());
                let help = format!("write `except {{{}}}`", self.typed(span));
                return Err(Error::input("several exceptions need braces").at(span).with_help(help));
            }
            let Some(amount) = single(self, set) else { continue };
            if unbracketed(&amount, Binary::BitOr).is_some() && amount.is_fixed() {
                let typed: Vec<_> =
                    amount.operands(Binary::BitOr).iter().map(|a| self.typed(a.span())).collect();
                let help = format!("write `take {}`", typed.join(", "));
                return Err(Error::input("`|` is a bitwise or, not a choice").at(*span).with_help(help));
            }
            if let Some((Set::Range { low, high, step }, range)) = sets.get(i + 1)
                && let (Some(first), Some(second), true) =
                    (amount.as_const(), low.as_const(), step.span() == Span::NONE)
                && second - first > 1
            {
                let high = high.as_ref().map(|high| self.typed(high.span())).unwrap_or_default();
                let help = format!(
                    "for {first}, {second}, {} and so on, write `{first}..{high} step {}`",
                    second + second - first,
                    second - first
                );
                self.warn(
                    span.to(*range),
                    format!("this is {first}, and then every number from {second}"),
                    help,
                );
            }
        }
        Ok(())
    }

    /// Whether `expr` is plainly no number, before its type is checked.
    pub(super) fn is_several(&self, expr: &Expr) -> bool {
        match expr.node() {
            Node::Var(Var::Param(param)) => self.collections.contains(param),
            Node::Set(_) | Node::Comprehension(_) | Node::Call(Function::List | Function::Set, _) => true,
            Node::Binary(Binary::BitOr | Binary::BitAnd, a, b) => self.is_several(a) || self.is_several(b),
            _ => false,
        }
    }
}
