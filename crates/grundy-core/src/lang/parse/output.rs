//! The `output` statement: texts with holes, and `winning(…)` in those.

use std::collections::BTreeMap;

use super::Parser;
use crate::error::Span;
use crate::lang::layout::FIELDS;
use crate::lang::lexer::{self, Kind, Typed, unescape};
use crate::lang::{
    Expr, Fallback, Layout, MoveName, Node, Output, Piece, Rules, Template, Type, Var, Winning,
};
use crate::{Error, Result};

/// What the holes of an output share.
pub(super) struct Holes {
    first_field: usize,
    /// The next free place in the frame.
    place: usize,
    /// Every name that `winning(…)` can see.
    names: Vec<MoveName>,
    winnings: Vec<Winning>,
}

impl Parser {
    /// Brings the names of an output into scope, beside those of its layout.
    pub(super) fn enter_output(&mut self, rules: &Rules, layout: &Layout) {
        for (field, name) in FIELDS {
            self.scope.entry(name.to_owned()).or_insert(Var::Param(layout.field(field)));
        }
        let (rule_count, mut names) = (rules.all_rules().count(), BTreeMap::new());
        let mut note = |name: &str, tell: &dyn Fn(&mut MoveName)| {
            let local = names.len();
            tell(names.entry(name.to_owned()).or_insert_with(|| MoveName {
                name: name.to_owned(),
                local,
                of_type: Type::Any,
                by_rule: vec![None; rule_count],
                by_origin: vec![None; layout.origins.len()],
                otherwise: Fallback::None,
            }));
        };
        for (index, rule) in rules.all_rules().enumerate() {
            let position =
                rules.names.iter().zip(0..).map(|(name, axis)| (name.as_str(), Var::Position(axis)));
            for (name, var) in position.chain(rule.bound().map(|(name, local)| (name, Var::Local(local)))) {
                note(name, &|seen| seen.by_rule[index] = Some(var));
            }
        }
        for (index, origin) in layout.origins.iter().enumerate() {
            origin
                .iter()
                .rev()
                .for_each(|(name, var)| note(name, &|seen| seen.by_origin[index] = Some(*var)));
        }
        for (name, var) in &self.scope {
            if let Var::Param(place) = *var {
                note(name, &|seen| seen.otherwise = Fallback::Frame(place));
            }
        }
        let local = names.len();
        names.entry("part".to_owned()).or_insert_with(|| MoveName {
            name: "part".to_owned(),
            local,
            of_type: Type::Number,
            by_rule: vec![None; rule_count],
            by_origin: vec![None; layout.origins.len()],
            otherwise: Fallback::Part,
        });
        let names = names.into_values().zip(0..).map(|(name, local)| MoveName { local, ..name }).collect();
        let (first_field, place) = (self.params.len(), layout.first_variable + layout.variables.len());
        self.holes = Some(Holes { first_field, place, names, winnings: Vec::new() });
    }

    /// What follows `output`.
    pub(super) fn output(&mut self) -> Result<Output> {
        let first = self.quoted()?;
        self.expect("else")?;
        let second = self.quoted()?;
        let has_end = self.name() == Some("end");
        self.at += usize::from(has_end);
        let end = if has_end { self.quoted()? } else { vec![('\n', Span::NONE)] };
        Ok(Output { texts: [self.template(&[&first, &end])?, self.template(&[&second, &end])?] })
    }

    fn quoted(&mut self) -> Result<Vec<Typed>> {
        let Kind::Quoted(text) = self.ahead(0).kind.clone() else {
            let help = "write `output \"Alice\" else \"Bob\"`; a value goes in braces, as in \"{value}\"";
            return Err(self.unexpected("a text in quotes").with_help(help));
        };
        self.at += 1;
        Ok(text)
    }

    /// The pieces of these texts, one after the other.
    pub(super) fn template(&mut self, texts: &[&[Typed]]) -> Result<Template> {
        let mut pieces = Vec::new();
        for mut rest in texts.iter().copied() {
            while let Some(((c, span), after)) = unescape(rest)? {
                rest = after;
                let is_brace = matches!(c, '{' | '}');
                if is_brace && rest.first().is_some_and(|next| next.0 == c) {
                    rest = &rest[1..];
                } else if is_brace {
                    let help =
                        "write `{{` and `}}` for braces; a value goes between single ones, as in `{value}`";
                    let unpaired =
                        || Error::input(format!("this `{c}` has no partner")).at(span).with_help(help);
                    let hole = hole(&mut rest).filter(|_| c == '{').ok_or_else(unpaired)?;
                    if hole.is_empty() {
                        return Err(Error::input("these braces are empty").at(span).with_help(help));
                    }
                    pieces.push(Piece::Hole(self.in_hole(&hole)?));
                    continue;
                }
                match pieces.last_mut() {
                    Some(Piece::Text(text)) => text.push(c),
                    _ => pieces.push(Piece::Text(c.into())),
                }
            }
        }
        let winnings =
            self.holes.as_mut().map(|holes| std::mem::take(&mut holes.winnings)).unwrap_or_default();
        Ok(Template { text: self.text.clone(), pieces, winnings })
    }

    fn in_hole(&mut self, hole: &[Typed]) -> Result<Expr> {
        let typed: String = hole.iter().map(|typed| typed.0).collect();
        // Alone, these keep their meaning whatever the user has named.
        if let (Some(field), Some(holes)) = (FIELDS.iter().find(|field| field.1 == typed), &self.holes) {
            let span = hole[0].1.to(hole[hole.len() - 1].1);
            return Ok(Expr::new(Node::Var(Var::Param(holes.first_field + field.0 as usize)), span));
        }
        self.locals.clear();
        self.on_tokens(lexer::tokens(hole, false)?, |parser| {
            let value = parser.value()?;
            parser.expect_last().map(|()| value)
        })
    }

    /// What follows `winning`.
    pub(super) fn winning(&mut self, start: Span) -> Result<Node> {
        let Some(mut holes) = self.holes.take() else {
            let help = "use it in a text of `output`, as in \"{min(winning(k))}\", and not within itself";
            return Err(Error::input("`winning` has no meaning here").at(start).with_help(help));
        };
        let scope = holes.names.iter().map(|name| (name.name.clone(), Var::Local(name.local))).collect();
        let locals = holes.names.iter().map(|name| name.name.clone()).collect();
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::replace(&mut self.locals, locals));
        self.expect("(")?;
        let expr = self.value()?;
        if self.word() == "," {
            return Err(self
                .unexpected("`)`")
                .with_help("several values go in a list: `winning([part, k])`"));
        }
        self.expect(")")?;
        (self.scope, self.locals) = outer;
        let names =
            holes.names.iter().filter(|name| expr.mentions(Var::Local(name.local))).cloned().collect();
        holes.winnings.push(Winning { place: holes.place, expr, names });
        holes.place += 1;
        Ok(Node::Var(Var::Param(self.holes.insert(holes).place - 1)))
    }
}

/// Takes what stands before the brace that closes a hole, with `\"` and `\\` read as the characters that they spell.
fn hole(rest: &mut &[Typed]) -> Option<Vec<Typed>> {
    let (mut hole, mut depth, mut is_quoted, mut is_escaped) = (Vec::new(), 0, false, false);
    loop {
        let (typed, length) = match **rest {
            [('\\', start), (c @ ('"' | '\\'), end), ..] => ((c, start.to(end)), 2),
            _ => (*rest.first()?, 1),
        };
        *rest = &rest[length..];
        match typed.0 {
            '"' if !is_escaped => is_quoted = !is_quoted,
            '}' if !is_quoted && depth == 0 => return Some(hole),
            brace @ ('{' | '}') if !is_quoted => depth += if brace == '{' { 1 } else { -1 },
            _ => {}
        }
        is_escaped = typed.0 == '\\' && !is_escaped;
        hole.push(typed);
    }
}
