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

use super::draft::Draft;
use super::lexer::{Language, Lexer, Token, tokens};
use super::notes::Direction;
use super::{BOTH_WAYS, MOST_NESTING, Source, malformed};
use crate::graph::STRIDE;
use grundy_core::{Lease, Result, Setting};

/// The bytes that a mention may take: in its list, in a chain, and while repeats are dropped.
const MENTION: usize = 64;
/// The bytes of a named subgraph, or of opening it again.
const SUBGRAPH: usize = 192;

/// One side of an arrow.
enum End {
    /// A stretch of [`Parser::mentions`].
    Mentions(Range<usize>),
    /// A place in [`Parser::subgraphs`].
    Subgraph(usize),
}

/// Whether `text` starts as `digraph {` or `strict graph G {` does.
pub(super) fn opens(text: &str) -> bool {
    let words: Vec<String> = tokens(text, Language::Dot).take(4).map(str::to_lowercase).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let words = words.strip_prefix(&["strict"]).unwrap_or(&words);
    matches!(words, ["graph" | "digraph", "{", ..] | ["graph" | "digraph", _, "{" | "+", ..])
}

struct Parser<'a, 's, 'm> {
    lexer: Lexer<'a, 's>,
    draft: &'a mut Draft<'m>,
    /// The last id that was read.
    id: String,
    /// The vertices as they were named, since the last statement that was outside every subgraph.
    mentions: Vec<u32>,
    /// How many mentions belong to named subgraphs, which can be opened again.
    kept: usize,
    lease: Lease,
    /// The bytes that are held for subgraphs.
    held: usize,
    /// The stretches of `mentions` in each named subgraph.
    subgraphs: Vec<Vec<Range<usize>>>,
    /// A subgraph's name holds only within its parent. This gives the scope that it opens, and its place.
    named: FxHashMap<(usize, String), (usize, usize)>,
    scope: usize,
    scopes: usize,
}

pub(super) fn read(source: &mut Source<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let mut parser = Parser {
        lexer: Lexer::new(source, Language::Dot)?,
        lease: draft.builder.meter.lease(0)?,
        draft,
        id: String::new(),
        mentions: Vec::new(),
        kept: 0,
        held: 0,
        subgraphs: Vec::new(),
        named: FxHashMap::default(),
        scope: 0,
        scopes: 0,
    };
    if parser.lexer.token == Token::End { Ok(()) } else { parser.graph() }
}

impl Parser<'_, '_, '_> {
    /// Covers what is held, and `more` bytes.
    fn claim(&mut self, more: usize) -> Result<()> {
        self.lease.resize((self.held + MENTION * self.mentions.len() + more) as u64)
    }

    fn graph(&mut self) -> Result<()> {
        self.lexer.eat_keyword("strict")?;
        let is_undirected = self.lexer.is_keyword("graph");
        if !self.draft.notes.allows(if is_undirected { Direction::Both } else { Direction::One }) {
            return self.lexer.fault("the graph is undirected, and a move needs a direction", BOTH_WAYS);
        }
        if !self.lexer.eat_keyword(if is_undirected { "graph" } else { "digraph" })? {
            let help = format!("if the file is not DOT, name its format with {}", Setting::GraphFormat);
            return self.lexer.expected("`digraph`", &help);
        }
        if self.at_id() {
            self.id()?;
        }
        self.block(0)?;
        self.lexer.end("keep one graph in a file, and check its braces")
    }

    fn block(&mut self, depth: usize) -> Result<()> {
        let line = self.lexer.line;
        if depth > MOST_NESTING {
            return malformed(line, format!("subgraphs are nested over {MOST_NESTING} deep"), "flatten them");
        }
        self.lexer.expect('{', "put a graph's name in double quotes if it has spaces")?;
        while !self.lexer.eat('}')? {
            if self.lexer.token == Token::End {
                let help = "check that the file is whole, and ends with `}`";
                return malformed(line, "this `{` is never closed", help);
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
                let help = "put a vertex named graph, node or edge in double quotes";
                return self.lexer.expected("`[` after a keyword", help);
            }
            return self.attributes();
        }
        let first = if self.at_subgraph() {
            self.subgraph(depth)?
        } else {
            self.id()?;
            if self.lexer.eat('=')? {
                return self.id();
            }
            self.vertices()?
        };
        // Edges are made last, since a later end may open an earlier one again.
        let mut ends: SmallVec<[End; 2]> = smallvec![first];
        while self.at_edge() {
            self.lexer.advance()?;
            ends.push(if self.at_subgraph() {
                self.held += MENTION;
                self.subgraph(depth)?
            } else {
                self.id().and_then(|()| self.vertices())?
            });
        }
        for pair in ends.windows(2) {
            let targets = self.members(&pair[1])?;
            for source in self.members(&pair[0])? {
                targets.iter().try_for_each(|&target| self.draft.builder.edge(source, target))?;
            }
        }
        if self.lexer.token == Token::Dashes {
            return self.lexer.fault("`--` is an undirected edge, and a move needs a direction", BOTH_WAYS);
        }
        self.attributes()
    }

    /// Whether an edge of an allowed kind comes next. A file that mixes the kinds is refused at its end.
    fn at_edge(&mut self) -> bool {
        match self.lexer.token {
            Token::Arrow => self.draft.notes.allows(Direction::One),
            Token::Dashes => self.draft.notes.allows(Direction::Both),
            _ => false,
        }
    }

    fn members(&self, end: &End) -> Result<SmallVec<[u32; 4]>> {
        let ranges = match end {
            End::Mentions(range) => std::slice::from_ref(range),
            End::Subgraph(place) => &self.subgraphs[*place],
        };
        let mut members: SmallVec<_> =
            ranges.iter().flat_map(|range| &self.mentions[range.clone()]).copied().collect();
        self.draft.builder.meter.tick(10 * (members.len() + ranges.len()) as u64)?;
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
        self.scopes += 1;
        let (mut scope, mut place) = (self.scopes, None);
        if self.lexer.eat_keyword("subgraph")? && self.at_id() {
            self.id()?;
            self.held += SUBGRAPH + self.id.len();
            let known =
                self.named.entry((self.scope, self.id.clone())).or_insert((scope, self.subgraphs.len()));
            (scope, place) = (known.0, Some(known.1));
            self.subgraphs.resize(self.named.len(), Vec::new());
        }
        self.claim(0)?;
        let (start, outer) = (self.mentions.len(), std::mem::replace(&mut self.scope, scope));
        self.block(depth + 1)?;
        self.scope = outer;
        let Some(place) = place else { return Ok(End::Mentions(start..self.mentions.len())) };
        self.kept = self.mentions.len();
        self.subgraphs[place].push(start..self.kept);
        Ok(End::Subgraph(place))
    }

    /// The vertex whose id has just been read, and any that follow it after commas.
    fn vertices(&mut self) -> Result<End> {
        let start = self.mentions.len();
        loop {
            if self.mentions.len() % STRIDE == STRIDE - 1 {
                self.claim(0)?;
            }
            self.mentions.push(self.draft.builder.vertex(&self.id)?);
            while self.lexer.eat(':')? {
                self.id()?;
            }
            if !self.lexer.eat(',')? {
                return Ok(End::Mentions(start..self.mentions.len()));
            }
            self.id()?;
        }
    }

    fn attributes(&mut self) -> Result<()> {
        while self.lexer.eat('[')? {
            while !self.lexer.eat(']')? {
                if !self.at_id() {
                    return self.lexer.expected("an attribute or `]`", "write `[label=\"text\"]`");
                }
                let line = self.lexer.line;
                self.id()?;
                let key = ["dir", "style"].into_iter().find(|&key| key == self.id);
                if self.lexer.eat('=')? {
                    self.id()?;
                    if let (Some(key @ "dir"), value @ ("back" | "both" | "none"))
                    | (Some(key @ "style"), value @ "invis") = (key, &*self.id)
                    {
                        let help = "each `a -> b` is a move from a to b, and there are no others";
                        let note = || {
                            format!("line {line}: `{key}={value}` changes only the drawing, and is ignored")
                        };
                        self.draft.notes.once(help, note);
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
                let help = "put a name in double quotes unless it is only letters, digits and `_`";
                return self.lexer.expected("a name", help);
            }
            let joinable = self.lexer.token == Token::Text;
            self.id.push_str(&self.lexer.text);
            self.lexer.advance()?;
            if !joinable || !self.lexer.eat('+')? {
                return Ok(());
            }
            self.claim(2 * self.id.len())?;
        }
    }
}
