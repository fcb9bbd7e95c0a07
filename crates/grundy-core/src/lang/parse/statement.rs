//! Statements, and the game that they make together.

use super::{MAX_NODES, Meaning, Parser, too_large};
use crate::error::Span;
use crate::lang::lexer::{KEYWORDS, Kind};
use crate::lang::{MAX_ARITY, Param, ParamKind, Rule, Rules, Template, Var};
use crate::text::nearest;
use crate::{Error, Result};

type Pattern = Vec<(String, Span)>;

impl Parser {
    /// Statements come in any order, so the pattern and the parameters are read first.
    pub(super) fn rules(&mut self) -> Result<Rules> {
        let is_end = |at: usize| self.tokens[at].kind == Kind::End;
        let starts: Vec<usize> =
            (0..self.tokens.len()).filter(|&at| !is_end(at) && (at == 0 || is_end(at - 1))).collect();
        self.declare_pattern(&starts)?;
        let mut game = Rules {
            text: self.text.clone(),
            names: self.names.clone(),
            params: Vec::new(),
            requires: Vec::new(),
            rules: Vec::new(),
            misere: false,
            input: None,
            output: None,
            warnings: Vec::new(),
        };
        let (params, others): (Vec<_>, Vec<_>) =
            starts.iter().partition(|&&at| self.tokens[at].word() == "param");
        let mut nodes = 0;
        for start in params.into_iter().chain(others) {
            self.at = start;
            let first_rule = game.rules.len();
            self.statement(&mut game)?;
            self.expect_end()?;
            for rule in &game.rules[first_rule..] {
                rule.for_each_expr(&mut |expr| nodes += expr.size());
                if nodes > MAX_NODES {
                    return Err(too_large(rule.span));
                }
            }
        }
        game.warnings = std::mem::take(&mut self.warnings);
        Ok(game)
    }

    fn declare_pattern(&mut self, starts: &[usize]) -> Result<()> {
        let mut first: Option<Pattern> = None;
        for &start in starts {
            self.at = start;
            let span = self.span();
            let pattern = match self.word() {
                "param" | "require" | "misere" | "input" | "output" => continue,
                "take" | "octal" => vec![("n".to_owned(), span)],
                _ => self.rule_head()?,
            };
            let spelt =
                |pattern: &Pattern| pattern.iter().map(|name| name.0.as_str()).collect::<Vec<_>>().join(", ");
            let (expected, found) = (spelt(first.get_or_insert_with(|| pattern.clone())), spelt(&pattern));
            if expected != found {
                let message =
                    format!("this rule calls the position `{found}`, and an earlier one `{expected}`");
                let help = "use the same names in every rule; `take` and `octal` call the position `n`";
                return Err(Error::input(message).at(span.to(pattern[pattern.len() - 1].1)).with_help(help));
            }
        }
        let help = "add one, such as `take 1..n/2` or `n -> n - 1`";
        self.declare_position(
            first.ok_or_else(|| Error::input("the game has no rule for moving").with_help(help))?,
        )
    }

    pub(super) fn declare_position(&mut self, pattern: Pattern) -> Result<()> {
        self.names = pattern.iter().map(|name| name.0.clone()).collect();
        let mut numbers = pattern.iter().enumerate();
        numbers.try_for_each(|(i, (name, span))| self.declare(name, *span, Meaning::Number(Var::Position(i))))
    }

    /// `PATTERN ->`
    fn rule_head(&mut self) -> Result<Pattern> {
        let starts_rule = self.word() == "(" || matches!(self.ahead(1).word(), "->" | "=>" | ",");
        if !starts_rule {
            let error = self.unexpected("a statement");
            let keyword = self.name().and_then(|name| nearest(name, KEYWORDS[..7].iter().copied(), 1).pop());
            return Err(match keyword {
                Some(keyword) => error.with_help(format!("did you mean `{keyword}`?")),
                None if self.word() == "//" => error.with_help("a comment starts with `#`"),
                None => error.with_help(
                    "write a rule like `take 1..n/2` or `n -> n - 1`; \
                     a rule goes on to the next line only inside brackets, or before `for`, `if` or `let`",
                ),
            });
        }
        let pattern = self.pattern()?;
        if self.word() == "," {
            return Err(self.unexpected("`->`").with_help("several numbers go in brackets: `(a, b) -> …`"));
        }
        self.expect("->")?;
        Ok(pattern)
    }

    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        let start = self.span();
        let names =
            if self.eat("(") { self.listed(")", Self::expect_name)? } else { vec![self.expect_name()?] };
        if !(1..=MAX_ARITY).contains(&names.len()) {
            let message =
                format!("a position has from 1 to {MAX_ARITY} numbers, and this has {}", names.len());
            return Err(Error::input(message).at(self.since(start)));
        }
        Ok(names)
    }

    fn statement(&mut self, game: &mut Rules) -> Result<()> {
        let (keyword, span) = (self.word(), self.span());
        if matches!(keyword, "" | "(") {
            self.rule_head()?;
            game.rules.extend(self.options()?);
            return Ok(());
        }
        self.at += 1;
        match keyword {
            "param" => self.params(&mut game.params)?,
            "require" => game.requires.push(self.condition()?),
            "take" => game.rules.extend(self.take()?),
            "octal" => game.rules.extend(self.octal()?),
            "misere" => game.misere = true,
            "input" if game.input.is_none() => game.input = Some(self.layout()?),
            "output" if game.output.is_none() => {
                let first = self.template()?;
                self.expect("else")?;
                game.output = Some([first, self.template()?]);
            }
            _ => {
                return Err(Error::input(format!("there is already an `{keyword}`"))
                    .at(span)
                    .with_help("keep one"));
            }
        }
        Ok(())
    }

    fn params(&mut self, params: &mut Vec<Param>) -> Result<()> {
        loop {
            let (name, span) = self.expect_name()?;
            let (kind, default) = match self.eat("=") {
                false => (ParamKind::Integer, None),
                true if self.eat("{") => (ParamKind::Set, Some(self.listed("}", Self::expr)?)),
                true if self.eat("[") => (ParamKind::List, Some(self.listed("]", Self::expr)?)),
                true => (ParamKind::Integer, Some(vec![self.expr()?])),
            };
            if let Some(varying) = default.iter().flatten().find(|expr| !expr.is_fixed()) {
                let error = Error::input("a default cannot depend on the position").at(varying.span());
                return Err(error.with_help("name the value in the rule, with `let`"));
            }
            self.declare(&name, span, Meaning::param(params.len(), kind))?;
            params.push(Param { name, kind, default, span });
            if !self.eat(",") {
                return Ok(());
            }
            if matches!(self.ahead(0).kind, Kind::Number(_)) {
                return Err(self.unexpected("a name").with_help("a set needs braces: `param S = {1, 3, 4}`"));
            }
        }
    }

    fn octal(&mut self) -> Result<Vec<Rule>> {
        let help = "a code is `0.` or `4.` and then octal or hexadecimal digits, like `0.77`";
        let Kind::Code(code) = &self.ahead(0).kind else {
            return Err(self.unexpected("a code").with_help(help));
        };
        let digits = code.split_once('.').and_then(|(whole, places)| {
            let valid = matches!(whole, "" | "0" | "4") && (whole == "4" || !places.is_empty());
            let first = Some(if whole == "4" { 4 } else { 0 }).filter(|_| valid);
            [first].into_iter().chain(places.chars().map(|c| c.to_digit(16))).collect::<Option<Vec<u32>>>()
        });
        let span = self.span();
        let error = || Error::input(format!("`{}` is not a code", self.typed(span))).at(span).with_help(help);
        let digits = digits.ok_or_else(error)?;
        if digits.len() > 10_000 {
            return Err(Error::input("this code has more than 10,000 digits, which is the limit").at(span));
        }
        self.at += 1;
        Ok(Rule::of_code(&digits, span))
    }

    fn template(&mut self) -> Result<Template> {
        let Kind::Quoted(text) = &self.ahead(0).kind else {
            return Err(self
                .unexpected("a text in quotes")
                .with_help("write `output \"Alice\" else \"Bob\"`"));
        };
        let template = Template::parse(text).map_err(|error| error.at(self.span()))?;
        self.at += 1;
        Ok(template)
    }
}
