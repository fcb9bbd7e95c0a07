//! Statements, and the game that they make together.

use std::sync::Arc;

use super::{MAX_NODES, Parser, too_large};
use crate::error::Span;
use crate::lang::lexer::{self, KEYWORDS, Kind};
use crate::lang::{
    Contest, Expr, Formats, MAX_ARITY, Node, Output, Param, Rule, Rules, Template, Type, Var, Wins,
};
use crate::text::nearest;
use crate::{Error, Result};

/// Each name, with the type that its mark allows.
type Pattern = Vec<(String, Span, Type)>;

impl Parser {
    /// Statements come in any order, so the pattern and the parameters are read first, and the formats last.
    pub(super) fn rules(&mut self, formats: Formats) -> Result<Rules> {
        let is_end = |at: usize| self.tokens[at].kind == Kind::End;
        let mut starts: Vec<usize> =
            (0..self.tokens.len()).filter(|&at| !is_end(at) && (at == 0 || is_end(at - 1))).collect();
        self.declare_pattern(&starts)?;
        let mut game = Rules {
            text: self.text.clone(),
            names: self.names.clone(),
            types: self.marks.clone(),
            params: Vec::new(),
            requires: Vec::new(),
            rules: Vec::new(),
            wins: None,
            misere: false,
            misere_of: None,
            start: None,
            contest: None,
            warnings: Vec::new(),
        };
        let [input, output] = ["input", "output"].map(|keyword| {
            let found: Vec<usize> = starts.extract_if(.., |at| self.tokens[*at].word() == keyword).collect();
            found.get(1).map_or(Ok(found.first().copied()), |&at| Err(twice(keyword, self.tokens[at].span)))
        });
        starts.sort_by_key(|&at| self.tokens[at].word() != "param");
        let mut nodes = 0;
        for start in starts {
            self.at = start;
            self.locals.clear();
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
        if let (true, Some(wins)) = (game.misere, &game.wins) {
            let help = "drop `misere`; if reaching the goal loses, forbid those moves with a guard";
            return Err(Error::input("`win` does not combine with `misere`")
                .at(wins.rules[0].span)
                .with_help(help));
        }
        game.contest = Some(Arc::new(self.contest(&game, [input?, output?], formats)?));
        game.warnings = std::mem::take(&mut self.warnings);
        Ok(game)
    }

    /// `statements` says where `input` and `output` stand, if they do.
    fn contest(&mut self, game: &Rules, statements: [Option<usize>; 2], formats: Formats) -> Result<Contest> {
        let mut layout = match (&formats.input, statements[0]) {
            (Some(text), _) => self.on_text(text, false, |parser| {
                parser.eat("input");
                let layout = parser.layout(game.start.as_deref())?;
                parser.expect_last().map(|()| layout)
            })?,
            (None, Some(at)) => self.after_keyword(at, |parser| parser.layout(game.start.as_deref()))?,
            (None, None) => self.empty_layout(),
        };
        self.enter_output(game, &layout);
        let output = match (&formats.output, statements[1]) {
            (None, Some(at)) => self.after_keyword(at, Self::output)?,
            (texts, _) => {
                let texts =
                    texts.as_ref().map_or(["First", "Second"], |texts| texts.each_ref().map(String::as_str));
                let [first, second] = texts.map(|text| {
                    let outer = std::mem::replace(&mut self.text, text.into());
                    let template =
                        lexer::typed(text).and_then(|typed| self.template(&[&typed, &[('\n', Span::NONE)]]));
                    let text = std::mem::replace(&mut self.text, outer);
                    template.map_err(|error| error.in_text(&text))
                });
                Output { texts: [first?, second?] }
            }
        };
        self.settle_uses(&mut layout, output.texts.iter().flat_map(Template::places).collect())?;
        Ok(Contest { layout, output, formats })
    }

    fn after_keyword<T>(&mut self, at: usize, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.at = at + 1;
        let parsed = parse(self)?;
        self.expect_end().map(|()| parsed)
    }

    /// Whether the statement here gives the start, and is no rule for a position of that name.
    fn at_start(&self) -> bool {
        let arrow = self.find_outside_brackets(|parser, at| matches!(parser.tokens[at].word(), "->" | "=>"));
        self.name() == Some("start") && self.tokens[arrow].kind == Kind::End
    }

    fn declare_pattern(&mut self, starts: &[usize]) -> Result<()> {
        let mut first: Option<Pattern> = None;
        for &start in starts {
            self.at = start;
            let span = self.span();
            let pattern = match self.word() {
                "param" | "require" | "misere" | "input" | "output" => continue,
                "take" | "octal" => vec![("n".to_owned(), span, Type::Number)],
                _ if self.at_start() => continue,
                _ => self.rule_head()?,
            };
            let marked = |(name, _, mark): &(String, Span, Type)| match mark {
                Type::Number => name.clone(),
                Type::Set => format!("{name}{{}}"),
                _ => format!("{name}[]"),
            };
            let spelt = |pattern: &Pattern| pattern.iter().map(marked).collect::<Vec<_>>().join(", ");
            let (expected, found) = (spelt(first.get_or_insert_with(|| pattern.clone())), spelt(&pattern));
            if expected != found {
                let message =
                    format!("this rule calls the position `{found}`, and an earlier one `{expected}`");
                let help =
                    "use the same names and marks in every rule; `take` and `octal` call the position `n`";
                return Err(Error::input(message).at(span.to(pattern[pattern.len() - 1].1)).with_help(help));
            }
        }
        let help = "add one, such as `take 1..n/2` or `n -> n - 1`";
        self.declare_position(
            first.ok_or_else(|| Error::input("the game has no rule for moving").with_help(help))?,
        )
    }

    pub(super) fn declare_position(&mut self, pattern: Pattern) -> Result<()> {
        (self.names, self.marks) = pattern.iter().map(|(name, _, mark)| (name.clone(), mark.clone())).unzip();
        pattern
            .iter()
            .zip(0..)
            .try_for_each(|((name, span, _), axis)| self.declare(name, *span, Var::Position(axis)))
    }

    /// `PATTERN ->`
    fn rule_head(&mut self) -> Result<Pattern> {
        let starts_rule = self.word() == "(" || matches!(self.ahead(1).word(), "->" | "=>" | "," | "[" | "{");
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
            if self.eat("(") { self.listed(")", Self::marked_name)? } else { vec![self.marked_name()?] };
        if !(1..=MAX_ARITY).contains(&names.len()) {
            let message =
                format!("a position has from 1 to {MAX_ARITY} entries, and this has {}", names.len());
            return Err(Error::input(message).at(self.since(start)).with_help("make it a list: `A[] -> …`"));
        }
        Ok(names)
    }

    fn marked_name(&mut self) -> Result<(String, Span, Type)> {
        let (name, span) = self.expect_name()?;
        let (mark, closer) = match self.word() {
            "[" => (Type::Sequence(Type::Any.into()), "]"),
            "{" => (Type::Set, "}"),
            _ => return Ok((name, span, Type::Number)),
        };
        self.at += 1;
        let help = format!(
            "`{name}[]` marks a list or a text, and `{name}{{}}` a set, with nothing in the brackets"
        );
        self.expect(closer).map(|()| (name, span, mark)).map_err(|error| error.with_help(help))
    }

    fn statement(&mut self, game: &mut Rules) -> Result<()> {
        let (keyword, span) = (self.word(), self.span());
        if self.at_start() {
            self.at += 1;
            let start = self.position()?;
            start.iter().try_for_each(|entry| refuse_position(entry, "the start"))?;
            return game.start.replace(start).map_or(Ok(()), |_| Err(twice("start", span)));
        }
        if matches!(keyword, "" | "(") {
            self.rule_head()?;
            let (rules, wins) = self.moves()?;
            game.rules.extend(rules);
            for rule in wins {
                let blank = || Wins { rules: Vec::new(), is_hot: Expr::int(0), requires: Vec::new() };
                game.wins.get_or_insert_with(blank).rules.push(rule);
            }
            return Ok(());
        }
        self.at += 1;
        match keyword {
            "param" => self.params(&mut game.params)?,
            "require" => game.requires.push(self.condition()?),
            "take" => game.rules.extend(self.take()?),
            "octal" => game.rules.extend(self.octal()?),
            _ => game.misere = true,
        }
        Ok(())
    }

    fn params(&mut self, params: &mut Vec<Param>) -> Result<()> {
        loop {
            let (name, span) = self.expect_name()?;
            if matches!(self.word(), "[" | "{") {
                let help = format!("write `{name} = []` for a list, or `{name} = {{}}` for a set");
                return Err(self.unexpected("`=` or `,`").with_help(help));
            }
            let default = self.eat("=").then(|| self.value()).transpose()?;
            default.iter().try_for_each(|default| refuse_position(default, "a default"))?;
            self.collections
                .extend(default.as_ref().filter(|own| self.is_several(own)).map(|_| params.len()));
            self.declare(&name, span, Var::Param(params.len()))?;
            self.params.push(name.clone());
            params.push(Param { name, of_type: Type::Any, default, span });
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
}

fn twice(keyword: &str, span: Span) -> Error {
    Error::input(format!("this is a second `{keyword}`")).at(span).with_help("keep one")
}

fn refuse_position(expr: &Expr, what: &str) -> Result<()> {
    if !expr.any(&|node| matches!(node, Node::Var(Var::Position(_)))) {
        return Ok(());
    }
    let error = Error::input(format!("{what} cannot depend on the position")).at(expr.span());
    Err(error.with_help("use only numbers and parameters; in a rule, `let` names a value"))
}
