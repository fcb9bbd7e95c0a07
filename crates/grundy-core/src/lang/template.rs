//! The texts of an `output` statement.

use crate::text::excerpt;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(String),
    /// The number of the case, from 1.
    Case,
    /// The Grundy value of the case.
    Value,
    /// The number of winning moves.
    Moves,
}

#[derive(Clone, Debug)]
pub struct Template(pub Vec<Piece>);

impl Template {
    /// Parses what stands between the quotes.
    pub fn parse(mut text: &str) -> Result<Template> {
        const ESCAPES: [(&str, &str); 5] =
            [("\\\"", "\""), ("\\\\", "\\"), ("\\n", "\n"), ("{{", "{"), ("}}", "}")];
        const FIELDS: [(&str, Piece); 3] =
            [("{case}", Piece::Case), ("{value}", Piece::Value), ("{moves}", Piece::Moves)];
        let mut pieces = Vec::new();
        while !text.is_empty() {
            let plain = text.find(['\\', '{', '}']).unwrap_or(text.len());
            let (length, piece) = if plain > 0 {
                (plain, Piece::Text(text[..plain].to_owned()))
            } else if let Some((escape, meaning)) =
                ESCAPES.iter().find(|(escape, _)| text.starts_with(escape))
            {
                (escape.len(), Piece::Text((*meaning).to_owned()))
            } else if let Some((field, piece)) = FIELDS.iter().find(|(field, _)| text.starts_with(field)) {
                (field.len(), piece.clone())
            } else {
                let help = if text.starts_with('\\') {
                    "the escapes are `\\\"`, `\\\\` and `\\n`"
                } else {
                    "the fields are `{case}`, `{value}` and `{moves}`; write `{{` and `}}` for braces"
                };
                let message = format!("the output text cannot be read at `{}`", excerpt(text));
                return Err(Error::input(message).with_help(help));
            };
            match (pieces.last_mut(), piece) {
                (Some(Piece::Text(last)), Piece::Text(more)) => last.push_str(&more),
                (_, piece) => pieces.push(piece),
            }
            text = &text[length..];
        }
        Ok(Template(pieces))
    }

    pub fn defaults() -> [Template; 2] {
        ["First", "Second"].map(|text| Template(vec![Piece::Text(text.to_owned())]))
    }
}
