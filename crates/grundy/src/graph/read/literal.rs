//! A value in JSON or in Python's literals, which add tuples, sets, single quotes and keys of any kind.

use std::borrow::Cow;

use super::lexer::{Language, Lexer, Token};
use super::{MOST_NESTING, Source, WHOLE, malformed};
use crate::graph::STRIDE;
use grundy_core::{Lease, Meter, Result};

/// What Python prints as a call whose last argument is the value.
pub(super) const WRAPPERS: [&str; 7] =
    ["set", "frozenset", "defaultdict", "OrderedDict", "np.int64", "np.float64", "np.str_"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A string, a number or a truth value.
    Atom,
    Null,
    List,
    Tuple,
    Set,
    /// Its items are keys and values in turn.
    Dictionary,
    Call,
}

struct Node {
    kind: Kind,
    line: u32,
    /// The place of the first node that is not inside this one.
    end: u32,
    /// Where its text starts. The next node's follows it.
    start: u32,
}

/// Every value of a file, each before those inside it. This takes a quarter of the memory of a tree.
pub(super) struct Document {
    nodes: Vec<Node>,
    text: String,
    lease: Lease,
    leased: usize,
}

impl Document {
    /// Reads one value, perhaps after `name =`.
    pub(super) fn read(source: &mut Source<'_>, meter: &Meter) -> Result<Document> {
        let mut document =
            Document { nodes: Vec::new(), text: String::new(), lease: meter.lease(0)?, leased: 0 };
        let mut lexer = Lexer::new(source, Language::Json)?;
        document.value(&mut lexer, 0)?;
        if lexer.eat('=')? {
            document.nodes.clear();
            document.value(&mut lexer, 0)?;
        }
        lexer.end("keep one dictionary or list in a file").map(|()| document)
    }

    fn value(&mut self, lexer: &mut Lexer<'_, '_>, depth: usize) -> Result<()> {
        let bytes = self.nodes.len() * size_of::<Node>() + self.text.len() + lexer.text.len();
        if depth > MOST_NESTING || bytes > u32::MAX as usize {
            let cause = format!("the values are nested over {MOST_NESTING} deep, or pass 4 GiB");
            return lexer.fault(cause, "write the graph as a list of edges");
        }
        if bytes > self.leased {
            self.leased = bytes + STRIDE;
            self.lease.resize(self.leased as u64)?;
        }
        let (mut kind, close) = match lexer.token {
            Token::Word if WRAPPERS.contains(&&*lexer.text) => (Kind::Call, Some(')')),
            Token::Word if matches!(&*lexer.text, "None" | "null") => (Kind::Null, None),
            Token::Word | Token::Text => (Kind::Atom, None),
            Token::Symbol('[') => (Kind::List, Some(']')),
            Token::Symbol('(') => (Kind::Tuple, Some(')')),
            Token::Symbol('{') => (Kind::Set, Some('}')),
            _ => return lexer.expected("a value", WHOLE),
        };
        let at = self.nodes.len();
        self.nodes.push(Node { kind, line: lexer.line as u32, end: 0, start: self.text.len() as u32 });
        self.text.push_str(if close.is_none() { &lexer.text } else { "" });
        lexer.advance()?;
        if kind == Kind::Call {
            lexer.expect('(', "put a name in quotes")?;
        }
        while let Some(close) = close
            && !lexer.eat(close)?
        {
            let is_first = self.nodes.len() == at + 1;
            self.value(lexer, depth + 1)?;
            let opens_entry = kind == Kind::Set && is_first && lexer.token == Token::Symbol(':');
            if kind == Kind::Dictionary || opens_entry {
                kind = Kind::Dictionary;
                lexer.expect(':', "give each key a value")?;
                self.value(lexer, depth + 1)?;
            }
            if !lexer.eat(',')? && lexer.token != Token::Symbol(close) {
                return lexer.expected(&format!("`,` or `{close}`"), WHOLE);
            }
        }
        (self.nodes[at].kind, self.nodes[at].end) = (kind, self.nodes.len() as u32);
        Ok(())
    }

    pub(super) fn root(&self) -> Value<'_> {
        Value { document: self, at: 0 }.unwrapped()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value<'d> {
    document: &'d Document,
    at: usize,
}

impl<'d> Value<'d> {
    fn node(self) -> &'d Node {
        &self.document.nodes[self.at]
    }

    fn unwrapped(self) -> Self {
        if self.kind() == Kind::Call { self.items().last().unwrap_or(self) } else { self }
    }

    pub(super) fn kind(self) -> Kind {
        self.node().kind
    }

    /// The text of an atom, and nothing for other values.
    pub(super) fn text(self) -> &'d str {
        let Document { nodes, text, .. } = self.document;
        &text[self.node().start as usize
            ..nodes.get(self.at + 1).map_or(text.len(), |next| next.start as usize)]
    }

    pub(super) fn items(self) -> impl Iterator<Item = Value<'d>> {
        let inside = move |at: usize| (at < self.node().end as usize).then_some(Value { at, ..self });
        std::iter::successors(inside(self.at + 1), move |item| inside(item.node().end as usize))
            .map(Value::unwrapped)
    }

    /// The keys and values of a dictionary, and none for other values.
    pub(super) fn entries(self) -> impl Iterator<Item = (Value<'d>, Value<'d>)> {
        let mut items = self.items().take_while(move |_| self.kind() == Kind::Dictionary);
        std::iter::from_fn(move || items.next().zip(items.next()))
    }

    pub(super) fn get(self, key: &str) -> Option<Value<'d>> {
        self.entries().find(|(found, _)| found.text().eq_ignore_ascii_case(key)).map(|(_, value)| value)
    }

    /// The name of a vertex. JSON writes a tuple as a list, so both are named `(1, 2)`.
    pub(super) fn name(self) -> Result<Cow<'d, str>> {
        match self.kind() {
            Kind::Atom => Ok(self.text().into()),
            Kind::List | Kind::Tuple if self.node().end as usize - self.at < STRIDE => {
                let parts = self.items().map(Value::name).collect::<Result<Vec<_>>>()?;
                Ok(format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" }).into())
            }
            _ => self
                .fault("this is not the name of a vertex", "a name is a string, a number or a short tuple"),
        }
    }

    pub(super) fn fault<T>(self, cause: impl std::fmt::Display, help: impl Into<String>) -> Result<T> {
        malformed(self.node().line.into(), cause, help)
    }
}
