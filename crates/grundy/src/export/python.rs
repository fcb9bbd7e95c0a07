//! Python 3.8 and later.

use super::code::Level;
use super::cpp::CPP;
use super::spelling::{Holder, Lists, Printed, Spelling, Types, double_braces};

const LIST: Holder = Holder { owned: "list[int]", passed: "list[int]", empty: "[]" };

pub(super) static PYTHON: Spelling = Spelling {
    comment: "#",
    reserved: "False None True and as assert async await break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield \
        abs bool int len list max min open print range set sorted sys tuple gcd isqrt words str sum bisect groupby combinations",
    allows: |_| true,
    imports: &[
        ("list dict", "from __future__ import annotations\n"),
        ("sys", "import sys"),
        ("bisect", "from bisect import bisect"),
        ("combinations", "from itertools import combinations"),
        ("groupby", "from itertools import groupby"),
        ("gcd", "from math import gcd"),
        ("isqrt", "from math import isqrt"),
        ("NoReturn", "from typing import NoReturn"),
    ],
    helpers: include_str!("helpers/python.txt"),
    gap: "\n\n\n",
    widths: None,
    types: Types {
        list: LIST,
        table: LIST,
        search: Holder { owned: "Search", passed: "Search", empty: "Search()" },
        outcomes: Holder { owned: "Outcomes", passed: "Outcomes", empty: "Outcomes()" },
        parts: Holder { owned: "list[tuple]", passed: "", empty: "[]" },
        moves: Holder { owned: "set[object]", passed: "", empty: "set()" },
    },

    truths: ["False", "True"],
    and: "and",
    or: "or",
    not: "not @0",
    divide: "//",
    select: "%1 if %0 else $2",
    count_truth: "int($0)",
    abs: "abs($0)",
    min: "min($0, $1)",
    max: "max($0, $1)",

    number_table: "$0 = [$1]",
    letter_table: "$0 = (\n    b\"$1\"\n)",
    string_break: "\"\n    b\"",
    letter: "$0[$1]",
    length: "len($0)",
    list: "[$0]",
    position: "($0,)",
    filled: "$0 = [$1] * $2",
    lists: Lists {
        of_type: ["list[$0]"; 2],
        literal: ["[$0]", "[]"],
        entry: "@0[$1]",
        each: "for $0 in $1",
        closure: ["def $0() -> $1", ""],
        fold: comprehension,
        reserve: None,
        built_in: &[
            ("appended", "@0 + @1"),
            ("repeat", "@0 * @1"),
            ("ascending", "sorted($0)"),
            ("backwards", "@0[::-1]"),
            ("least_of", "min($0)"),
            ("greatest_of", "max($0)"),
            ("sum_of", "sum($0)"),
        ],
        at: "$0.at[$1]",
        ..CPP.lists
    },

    function: "def $0($1) -> $2",
    inner_function: "def $0($1) -> $2",
    parameter: ["$0: $1"; 3],
    variable: ["$0 = $2"; 2],
    end: "",
    block: [":", ""],
    one_line: None,
    when: "if $0",
    repeat_while: "while $0",
    forever: "while True",
    times: "for _ in range($1)",
    range: ["for $0 in range($1, $3)", "for $0 in range($1, $3, $4)"],
    each: ["for $0 in $1"; 2],
    unused: Some("_"),
    result: "return $0",
    push: "$0.append($1)",
    add_move: "$0.add(str(sorted($1)))",

    main: "def main() -> None",
    after_main: Some("main()"),
    open: ["", ""],
    source: ["sys.stdin.buffer", "open($0, \"rb\")"],
    unicode: Some("sys.stdout.reconfigure(encoding=\"utf-8\")"),
    escape: |c| (!matches!(c, ' '..='~')).then(|| format!("\\U{:08x}", u32::from(c))),
    print: |pieces| {
        // An f-string of Python 3.8 takes no quotes or backslashes between its braces, and calls read better outside.
        let is_plain = |piece: &Printed| !matches!(piece, Printed::Value(value) if value.text.contains(['"', '\\', '(', '[', '{']));
        let has_fields = pieces.iter().any(|piece| matches!(piece, Printed::Value(_)));
        if !pieces.iter().all(is_plain) {
            let spell = |piece: &Printed| match piece {
                Printed::Text(text) => PYTHON.quoted(text),
                Printed::Value(value) => value.to_string(),
            };
            let mut spelt: Vec<String> = pieces.iter().map(spell).collect();
            let end = if spelt.pop_if(|last| last == "\"\\n\"").is_some() { "" } else { ", end=\"\"" };
            return format!(
                "print({}{}{end})",
                spelt.join(", "),
                if spelt.len() > 1 { ", sep=\"\"" } else { "" }
            );
        }
        let spell = |piece: &Printed| match piece {
            Printed::Text(text) if has_fields => double_braces(text),
            Printed::Text(text) => text.clone(),
            Printed::Value(value) => format!("{{{}}}", value.at(Level::Sum)),
        };
        let text: String = pieces.iter().map(spell).collect();
        let (line, end) = text.strip_suffix('\n').map_or((&*text, ", end=\"\""), |line| (line, ""));
        format!("print({}{}{end})", if has_fields { "f" } else { "" }, PYTHON.quoted(line))
    },
    ..CPP
};

/// Nested loops and tests that only fill a list, or only look for one entry, as a comprehension.
fn comprehension(body: &[&str]) -> Option<String> {
    let clauses = |headers: &[&str]| {
        let clause = |(header, depth): (&&str, usize)| {
            let clause = header.strip_prefix(&"    ".repeat(depth))?.strip_suffix(':')?;
            let is_clause = clause.starts_with("for ") || depth > 0 && clause.starts_with("if ");
            (is_clause && !clause.contains('\n') && !clause.contains(" else ")).then(|| clause.to_owned())
        };
        headers.iter().zip(0..).map(clause).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
    };
    match body {
        [first, headers @ .., last, _] if let Some(list) = first.strip_suffix(" = []") => {
            let append = format!("{}{list}.append(", "    ".repeat(headers.len()));
            Some(format!(
                "[{} {}]",
                last.strip_prefix(&append)?.strip_suffix(')')?,
                clauses(headers)?.join(" ")
            ))
        }
        [headers @ .., last, otherwise @ ("return False" | "return True")]
            if last.trim().starts_with("return ") =>
        {
            let mut clauses = clauses(headers)?;
            let test = clauses.pop()?;
            let found = format!("any({} {})", test.strip_prefix("if ")?, clauses.join(" "));
            Some(if *otherwise == "return False" { found } else { format!("(not {found})") })
        }
        _ => None,
    }
}
