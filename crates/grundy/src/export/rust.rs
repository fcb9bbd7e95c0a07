//! Rust, in any edition, and without the newer library functions that judges lack.

use super::cpp::CPP;
use super::spelling::{Holder, Lists, Printed, Spelling, Types, Widths, double_braces};

const LIST: Holder = Holder { owned: "Vec<i64>", passed: "&[i64]", empty: "Vec::new()" };

pub(super) static RUST: Spelling = Spelling {
    reserved: "abstract as async await become box break const continue crate do dyn else enum extern false final \
        fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
        super trait true try type typeof unsafe unsized use virtual where while yield \
        bool i64 i128 usize std vec input out abs min max from len iter step_by contains new push write unwrap to_vec clone",
    allows: |name| !name.contains(|c: char| c.is_ascii_uppercase()),
    imports: &[
        ("RefCell", "use std::cell::RefCell;"),
        ("BTreeSet", "use std::collections::BTreeSet;"),
        ("HashMap", "use std::collections::HashMap;"),
        ("VecDeque", "use std::collections::VecDeque;"),
        ("BufReader", "use std::io::{BufReader, BufWriter, Read, Write};"),
    ],
    helpers: include_str!("helpers/rust.txt"),
    widths: Some(Widths {
        names: ["i64", "i128"],
        literal: ["$0i64", "$0i128"],
        widen: ["i64::from($0)", "i128::from($0)"],
        narrow: "@0 as i64",
    }),
    promotes: false,
    types: Types {
        list: LIST,
        table: LIST,
        search: Holder { owned: "Search", passed: "&mut Search", empty: "Search::default()" },
        outcomes: Holder { owned: "Outcomes", passed: "&mut Outcomes", empty: "Outcomes::default()" },
        parts: Holder { owned: "Vec<Position>", passed: "", empty: "Vec::new()" },
        moves: Holder { owned: "BTreeSet<Vec<Position>>", passed: "", empty: "BTreeSet::new()" },
    },

    invert: "!@0",
    select: "if $0 { $1 } else { $2 }",
    count_truth: "i64::from($0)",
    abs: "i64::abs($0)",
    min: "$2::min($0, $1)",
    max: "$2::max($0, $1)",

    number_table: "static $0: [i64; $2] = [$1];",
    letter_table: "static $0: &[u8] = b\"\\\n    $1\";",
    string_break: "\\\n    ",
    item: "$0[@1 as usize]",
    letter: "i64::from($0[@1 as usize])",
    length: "@0.len() as i64",
    list: "[$0]",
    position: "($0,)",
    filled: "let mut $0 = vec![$1; $2];",
    borrow: "&@0",
    lend: "&mut $0",
    contains: "@0.binary_search(&@1).is_ok()",
    lists: Lists {
        of_type: ["Vec<$0>", "&[$0]"],
        literal: ["vec![$0]", "Vec::<$1>::new()"],
        own: "@0.to_vec()",
        whole: "@0[..]",
        entry: "@0[@1 as usize]",
        each: "for $0 in @1.iter()",
        closure: ["let $0 = || -> $1", ";"],
        fold: |_| None,
        reserve: None,
        built_in: &[],
        position: ["($0,)"; 2],
        at: "$0.at.$1.clone()",
    },

    function: "pub fn $0($1) -> $2",
    inner_function: "fn $0($1) -> $2",
    parameter: ["$0: $1", "mut $0: $1", "_$0: $1"],
    variable: ["let $0: $1 = $2;", "let mut $0: $1 = $2;"],
    one_line: None,
    when: "if $0",
    repeat_while: "while $0",
    forever: "loop",
    times: "for _ in 0..%1",
    range: ["for $0 in %1..%3", "for $0 in (%1..%3).step_by(@4 as usize)"],
    each: ["for &$0 in @1.iter()", "for _ in @1.iter()"],
    unused: Some("_"),
    result: "$0",
    push: "$0.push($1)",
    add_move: "add_move(&mut $0, $1)",

    main: "fn main()",
    lenient: Some("#[allow(unused_assignments, unused_variables)]"),
    open: [OPEN; 2],
    source: ["std::io::stdin()", "std::fs::File::open($0).expect(\"the input cannot be opened\")"],
    input: Some("input"),
    escape: |c| (!matches!(c, ' '..='~')).then(|| c.escape_unicode().to_string()),
    print: |pieces| {
        let (mut format, mut fields) = (String::new(), String::new());
        for piece in pieces {
            match piece {
                Printed::Text(text) => format += &RUST.escaped(&double_braces(text)),
                Printed::Value(value) => (format, fields) = (format + "{}", fields + ", " + &value.text),
            }
        }
        format!("write!(out, \"{format}\"{fields}).unwrap()")
    },
    ..CPP
};

const OPEN: &str = "let input = &mut Input::new();\nlet mut out = BufWriter::new(std::io::stdout());";
