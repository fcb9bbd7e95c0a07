//! Graphviz DOT. Attributes and ports are read and dropped.
//!
//! ```text
//! graph      = ["strict"] "digraph" [id] "{" statements "}"
//! statement  = ("graph" | "node" | "edge") attributes | id "=" id | end {"->" end} attributes
//! end        = vertex {"," vertex} | ["subgraph" [id]] "{" statements "}"
//! vertex     = id [":" id [":" id]]
//! attributes = {"[" {id ["=" id] [";" | ","]} "]"}
//! ```

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::dot_lexer::{Lexer, Token};
use super::{Source, malformed, quoted};
use crate::budget::Lease;
use crate::error::{Diagnostic, Error, Result};
use crate::graph::Builder;

const MOST_NESTING: usize = 200;
const BOTH_WAYS: &str = "write `digraph { a -> b }`, with `b -> a` too if a token can move both ways";

/// One side of an arrow, as stretches of [`Parser::mentions`].
type End = SmallVec<[Range<usize>; 1]>;

struct Parser<'a, 's, 'm> {
    lexer: Lexer<'a, 's>,
    builder: &'a mut Builder<'m>,
    /// The last id that was read.
    id: String,
    /// The vertices as they were named, since the last statement that was outside every subgraph.
    mentions: Vec<u32>,
    /// How many mentions belong to named subgraphs, which can be opened again.
    kept: usize,
    lease: Lease,
    subgraphs: FxHashMap<String, End>,
    note: Option<Diagnostic>,
}

pub(super) fn read(
    source: &mut Source<'_>,
    builder: &mut Builder<'_>,
    notes: &mut Vec<Diagnostic>,
) -> Result<()> {
    let mut parser = Parser {
        lexer: Lexer::new(source)?,
        lease: builder.meter.lease(0)?,
        builder,
        id: String::new(),
        mentions: Vec::new(),
        kept: 0,
        subgraphs: FxHashMap::default(),
        note: None,
    };
    if parser.lexer.token != Token::End {
        parser.graph()?;
    }
    notes.extend(parser.note);
    Ok(())
}

impl Parser<'_, '_, '_> {
    fn expected(&self, what: &str, help: &str) -> Error {
        let found = if self.lexer.token == Token::End {
            "the end of the file".into()
        } else {
            quoted(&self.lexer.text)
        };
        malformed(self.lexer.line, format!("expected {what}, and found {found}"), help)
    }

    fn graph(&mut self) -> Result<()> {
        if self.lexer.is_keyword("strict") {
            self.lexer.advance()?;
        }
        if self.lexer.is_keyword("graph") {
            let cause = "the graph is undirected, and a move needs a direction";
            return Err(malformed(self.lexer.line, cause, BOTH_WAYS));
        }
        if !self.lexer.is_keyword("digraph") {
            return Err(
                self.expected("`digraph`", "if the file is not DOT, name its format with --graph-format")
            );
        }
        self.lexer.advance()?;
        if self.at_id() {
            self.id()?;
        }
        self.block(0)?;
        self.lexer.eat(';')?;
        match self.lexer.token {
            Token::End => Ok(()),
            _ => {
                Err(self
                    .expected("nothing after the graph", "keep one graph in a file, and check its braces"))
            }
        }
    }

    fn block(&mut self, depth: usize) -> Result<()> {
        let line = self.lexer.line;
        if depth > MOST_NESTING {
            return Err(malformed(
                line,
                format!("subgraphs are nested over {MOST_NESTING} deep"),
                "flatten them",
            ));
        }
        if !self.lexer.eat('{')? {
            return Err(self.expected("`{`", "put a graph's name in double quotes if it has spaces"));
        }
        while !self.lexer.eat('}')? {
            if self.lexer.token == Token::End {
                return Err(malformed(
                    line,
                    "this `{` is never closed",
                    "check that the file is whole, and ends with `}`",
                ));
            }
            if !self.lexer.eat(';')? {
                self.statement(depth)?;
            }
            if depth == 0 {
                self.mentions.truncate(self.kept);
            }
        }
        Ok(())
    }

    fn statement(&mut self, depth: usize) -> Result<()> {
        if ["graph", "node", "edge"].iter().any(|keyword| self.lexer.is_keyword(keyword)) {
            self.lexer.advance()?;
            if self.lexer.token != Token::Symbol('[') {
                return Err(self.expected(
                    "`[` after a keyword",
                    "put a vertex named graph, node or edge in double quotes",
                ));
            }
            return self.attributes();
        }
        let mut from = if self.at_subgraph() {
            self.subgraph(depth)?
        } else {
            self.id()?;
            if self.lexer.eat('=')? {
                return self.id();
            }
            self.vertices()?
        };
        while self.lexer.token == Token::Arrow {
            self.lexer.advance()?;
            let to = if self.at_subgraph() {
                self.subgraph(depth)?
            } else {
                self.id().and_then(|()| self.vertices())?
            };
            let targets = self.members(&to)?;
            for source in self.members(&from)? {
                targets.iter().try_for_each(|&target| self.builder.edge(source, target))?;
            }
            from = to;
        }
        if self.lexer.token == Token::Dashes {
            return Err(malformed(
                self.lexer.line,
                "`--` is an undirected edge, and a move needs a direction",
                BOTH_WAYS,
            ));
        }
        self.attributes()
    }

    fn members(&self, end: &End) -> Result<SmallVec<[u32; 4]>> {
        let mut members: SmallVec<_> =
            end.iter().flat_map(|range| &self.mentions[range.clone()]).copied().collect();
        self.builder.meter.tick(10 * (members.len() + end.len()) as u64)?;
        if members.len() > 1 {
            let mut seen = FxHashSet::default();
            members.retain(|vertex| seen.insert(*vertex));
        }
        Ok(members)
    }

    fn at_subgraph(&self) -> bool {
        self.lexer.token == Token::Symbol('{') || self.lexer.is_keyword("subgraph")
    }

    fn subgraph(&mut self, depth: usize) -> Result<End> {
        let mut name = None;
        if self.lexer.is_keyword("subgraph") {
            self.lexer.advance()?;
            if self.at_id() {
                self.id()?;
                name = Some(self.id.clone());
            }
        }
        let start = self.mentions.len();
        self.block(depth + 1)?;
        let range = start..self.mentions.len();
        let Some(name) = name else { return Ok(smallvec![range]) };
        self.kept = range.end;
        let parts = self.subgraphs.entry(name).or_default();
        parts.push(range);
        self.builder.meter.tick(parts.len() as u64)?;
        Ok(parts.clone())
    }

    /// The vertex whose id has just been read, and any that follow it after commas.
    fn vertices(&mut self) -> Result<End> {
        let start = self.mentions.len();
        loop {
            if self.mentions.len() == self.mentions.capacity() {
                self.lease.resize(8 * self.mentions.len() as u64)?;
            }
            self.mentions.push(self.builder.vertex(&self.id)?);
            while self.lexer.eat(':')? {
                self.id()?;
            }
            if !self.lexer.eat(',')? {
                return Ok(smallvec![start..self.mentions.len()]);
            }
            self.id()?;
        }
    }

    fn attributes(&mut self) -> Result<()> {
        while self.lexer.eat('[')? {
            while !self.lexer.eat(']')? {
                if !self.at_id() {
                    return Err(self.expected("an attribute or `]`", "write `[label=\"text\"]`"));
                }
                let line = self.lexer.line;
                self.id()?;
                let key = ["dir", "style"].into_iter().find(|&key| key == self.id);
                if self.lexer.eat('=')? {
                    self.id()?;
                    if let (Some(key @ "dir"), "back" | "both" | "none") | (Some(key @ "style"), "invis") =
                        (key, &*self.id)
                    {
                        let message = format!(
                            "line {line}: `{key}={}` changes only the drawing, and is ignored",
                            self.id
                        );
                        let help = "each `a -> b` is a move from a to b, and there are no others";
                        self.note.get_or_insert_with(|| Diagnostic::new(message).with_help(help));
                    }
                }
                if !self.lexer.eat(',')? {
                    self.lexer.eat(';')?;
                }
            }
        }
        Ok(())
    }

    fn at_id(&self) -> bool {
        matches!(self.lexer.token, Token::Word | Token::Text)
    }

    fn id(&mut self) -> Result<()> {
        self.id.clear();
        loop {
            if !self.at_id() {
                return Err(self.expected(
                    "a name",
                    "put a name in double quotes unless it is only letters, digits and `_`",
                ));
            }
            let joinable = self.lexer.token == Token::Text;
            self.id.push_str(&self.lexer.text);
            self.lexer.advance()?;
            if !joinable || !self.lexer.eat('+')? {
                return Ok(());
            }
        }
    }
}
