//! Positions and the values of parameters, in the ways that people type them.

use std::str::FromStr;

use crate::datum::PUNCTUATION;
use crate::lang::MAX_LIST_DEPTH;
use crate::text::excerpt;
use crate::{Collection, Datum, Error, Int, Position, Result, Type};

/// Parsing takes no budget, so a range such as `1..20` is written out only up to this many members.
const MAX_RANGE: i64 = 1 << 20;

/// Without a game to say what is meant, a text needs its quotes.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position> {
        Position::parse(text, &[])
    }
}

impl Position {
    /// A position whose entries are expected to have these types. Whether they do is for the rules to check.
    #[doc(hidden)]
    pub fn parse(text: &str, types: &[Type]) -> Result<Position> {
        let inner = text.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
        let entries = match types {
            // A shell takes the braces from `{1,2,5}`, so a lone number is more likely a slip than a set.
            [Type::Set | Type::List(_)] if inner.trim().parse::<Int>().is_ok() => {
                vec![inner.parse::<Int>()?.into()]
            }
            [only] if !only.is_number() => vec![Datum::parse(inner, only)?],
            _ => items(inner, |index| types.get(index).cloned().unwrap_or(Type::Any), &mut Room::new())?,
        };
        Ok(Position::of(entries))
    }
}

/// What is left of the limits on one value.
struct Room {
    depth: usize,
    members: i64,
}

impl Room {
    fn new() -> Room {
        Room { depth: MAX_LIST_DEPTH, members: MAX_RANGE }
    }
}

impl Datum {
    /// A value that is expected to have this type. The outer brackets of a list or set may be left out.
    pub fn parse(text: &str, wanted: &Type) -> Result<Datum> {
        let is_bare = split(text).len() > 1 || !text.trim().starts_with(['[', '{']);
        match wanted {
            Type::Set | Type::List(_) if is_bare => collection(text, wanted, &mut Room::new()),
            Type::Sequence(_) if split(text).len() > 1 => collection(text, wanted, &mut Room::new()),
            Type::Text if !text.starts_with('"') => Ok(Datum::text(text)),
            _ => value(text, wanted, &mut Room::new()),
        }
    }
}

/// The pieces between the commas that stand outside brackets and quotes.
fn split(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0, false, false);
    let separates = |c: char| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = is_quoted && c == '\\' && !is_escaped;
        depth += i32::from(!is_quoted) * (i32::from("[{".contains(c)) - i32::from("]}".contains(c)));
        !is_quoted && depth == 0 && matches!(c, ',' | '，')
    };
    text.split(separates).collect()
}

fn items(text: &str, wanted: impl Fn(usize) -> Type, room: &mut Room) -> Result<Vec<Datum>> {
    let pieces = split(text);
    let items = pieces.iter().enumerate().map(|(index, piece)| value(piece, &wanted(index), room));
    items.collect::<Result<_>>().map_err(|error| match pieces.len() > 1 && room.depth == MAX_LIST_DEPTH {
        true => error.reword(|message| format!("in `{}`, {message}", excerpt(text))),
        false => error,
    })
}

fn value(text: &str, wanted: &Type, room: &mut Room) -> Result<Datum> {
    let (text, is_word) = (text.trim(), matches!(wanted, Type::Text | Type::Sequence(_)));
    let between = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    if let Some(quoted) = between('"', '"') {
        let pieces = quoted.split("\\\\").map(|piece| piece.replace("\\\"", "\"").replace("\\n", "\n"));
        return Ok(Datum::text(&pieces.collect::<Vec<_>>().join("\\")));
    }
    if let Some(inner) = between('[', ']').or_else(|| between('{', '}')) {
        let too_deep =
            || Error::input(format!("lists stand more than {MAX_LIST_DEPTH} deep, which is the limit"));
        room.depth = room.depth.checked_sub(1).ok_or_else(too_deep)?;
        let is_set = text.starts_with('{') && matches!(wanted, Type::Any | Type::Number);
        let made = collection(inner, if is_set { &Type::Set } else { wanted }, room)?;
        room.depth += 1;
        return Ok(made);
    }
    match text.split_once("..") {
        _ if is_word && !text.contains(|c| PUNCTUATION.contains(c)) => Ok(Datum::text(text)),
        Some(_) if !wanted.is_number() => {
            collection(text, if *wanted == Type::Any { &Type::Set } else { wanted }, room)
        }
        _ if text.contains(['[', ']', '{', '}', '"']) => {
            let help =
                format!("write it like `{}`, in quotes where a shell would change it", wanted.example());
            Err(Error::input(format!("the brackets or quotes of `{}` do not match", excerpt(text)))
                .with_help(help))
        }
        _ => text.parse::<Int>().map(Datum::Integer),
    }
}

/// The list or set of what stands between the brackets. Among numbers, `a..b` stands for all from a to b.
fn collection(text: &str, wanted: &Type, room: &mut Room) -> Result<Datum> {
    let (item, mut made) = (if wanted.is_number() { Type::Any } else { wanted.item() }, Vec::new());
    for piece in split(text).into_iter().filter(|_| !text.trim().is_empty()) {
        let is_plain = !piece.contains(['[', '{', '"']);
        match piece.split_once("..").filter(|_| is_plain && matches!(item, Type::Number | Type::Any)) {
            Some((low, high)) => {
                let (low, high) = (low.parse::<Int>()?, high.parse::<Int>()?);
                let count = (&high - &low + 1).max(Int::ZERO).to_i64().filter(|&count| count <= room.members);
                let long = || {
                    Error::input(format!("`{}` has over 2^20 members, which is the limit", excerpt(piece)))
                };
                room.members -= count.ok_or_else(long)?;
                made.extend((0..count.unwrap_or(0)).map(|offset| Datum::from(&low + offset)));
            }
            None if item == Type::Any && is_plain && piece.trim().starts_with(char::is_alphabetic) => {
                made.push(Datum::text(piece.trim()));
            }
            None => made.push(value(piece, &item, room)?),
        }
    }
    if *wanted == Type::Set && made.iter().any(|member| member.as_integer().is_none()) {
        return Err(Error::input(format!("a set holds only numbers, and `{}` has more", excerpt(text))));
    }
    Ok(Datum::of(if *wanted == Type::Set { Collection::Set } else { Collection::List }, made))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_spelt_as_they_are_read() {
        let (numbers, words) = (Type::list(Type::Number), Type::list(Type::Text));
        let cases = [
            ("[3,1,1]", vec![], "[3,1,1]"),
            ("{5, 2,5}", vec![], "{2,5}"),
            ("(4,[],7,{1e2})", vec![], "4,[],7,{100}"),
            ("[[1],[-2,3]],\"a, \\\"b\\\\\"", vec![], "[[1],[-2,3]],\"a, \\\"b\\\\\""),
            ("2,1..3", vec![Type::Number, Type::Set], "2,{1,2,3}"),
            ("{1..3,7}", vec![Type::Set], "{1,2,3,7}"),
            ("3,1", vec![numbers], "[3,1]"),
            ("007", vec![Type::Text], "007"),
            ("[..#,#..]", vec![words], "[..#,#..]"),
        ];
        for (typed, types, spelt) in cases {
            let position = Position::parse(typed, &types).unwrap();
            assert_eq!(
                (position.to_string(), &Position::parse(spelt, &types).unwrap()),
                (spelt.to_owned(), &position)
            );
        }
        assert_ne!("[1],2".parse::<Position>().unwrap(), "1,[2]".parse().unwrap());
        let deep = "[".repeat(100) + &"]".repeat(100);
        for text in ["[1", "[1]2", "1[2]", "[1],", "{1]", "{[1]}", "abc", "0..1e9", "[1][2]", &deep] {
            assert!(text.parse::<Position>().is_err(), "{text}");
        }
    }
}
