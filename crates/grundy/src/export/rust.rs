//! Rust, in any edition, and without the newer library functions that judges lack.

use super::cpp::CPP;
use super::spelling::{Holder, Printed, Spelling, Types, Widths, double_braces};

const LIST: Holder = Holder { owned: "Vec<i64>", passed: "&[i64]", empty: "Vec::new()" };

pub(super) static RUST: Spelling = Spelling {
    reserved: "abstract as async await become box break const continue crate do dyn else enum extern false final \
        fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
        super trait true try type typeof unsafe unsized use virtual where while yield \
        bool i64 i128 usize std vec input out abs min max from len iter step_by contains new push writeln unwrap",
    allows: |name| !name.contains(|c: char| c.is_ascii_uppercase()),
    imports: &[
        ("BTreeSet", "use std::collections::BTreeSet;"),
        ("HashMap", "use std::collections::HashMap;"),
        ("VecDeque", "use std::collections::VecDeque;"),
        ("BufReader", "use std::io::{BufReader, BufWriter, Read, Write};"),
    ],
    helpers: HELPERS,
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
    length: "$0.len() as i64",
    list: "[$0]",
    position: "[$0]",
    filled: "let mut $0 = vec![$1; $2];",
    borrow: "&$0",
    lend: "&mut $0",
    contains: "$0.contains(&@1)",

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
    each: ["for &$0 in $1.iter()", "for _ in $1.iter()"],
    unused: Some("_"),
    result: "$0",
    push: "$0.push($1)",
    add_move: "add_move(&mut $0, $1)",

    main: "fn main()",
    lenient: Some("#[allow(unused_assignments)]"),
    open: [OPEN; 2],
    source: ["std::io::stdin()", "std::fs::File::open($0).expect(\"the input cannot be opened\")"],
    input: Some("input"),
    escape: |c| (!matches!(c, ' '..='~')).then(|| c.escape_unicode().to_string()),
    print: |pieces| {
        let (mut format, mut fields) = (String::new(), String::new());
        for piece in pieces {
            match piece {
                Printed::Text(text) => format += &RUST.escaped(&double_braces(text)),
                Printed::Variable(name) => (format, fields) = (format + "{}", fields + ", " + name),
            }
        }
        format!("writeln!(out, \"{format}\"{fields}).unwrap()")
    },
    ..CPP
};

const OPEN: &str = "let input = &mut Input::new();\nlet mut out = BufWriter::new(std::io::stdout());";

const HELPERS: &str = r#"fn fail(message: &str) -> ! {
    panic!("{}", message)
}

fn fit(x: i128) -> i64 {
    assert!(-(1 << 62) < x && x < 1 << 62, "a number is too large");
    x as i64
}

fn fit128(x: i128) -> i128 {
    assert!(-(1 << 126) < x && x < 1 << 126, "a number is too large");
    x
}

fn mul(a: i128, b: i128) -> i128 {
    fit128(a.checked_mul(b).expect("a number is too large"))
}

fn in_range(x: i64) -> i64 {
    assert!(0 <= x && x <= 1_000_000_000_000_000_000, "a position is outside 0..10^18");
    x
}

fn floor_div_W(a: INT, b: INT) -> INT {
    a / b - INT::from(a % b != 0 && (a < 0) != (b < 0))
}

fn floor_mod_W(a: INT, b: INT) -> INT {
    (a % b + b) % b
}

// Only 0, 1 and -1 have powers above the 200th that fit, and for those the parity is enough.
fn power_W(base: INT, exponent: i64) -> INT {
    base.pow(exponent.min(200 + exponent % 2) as u32)
}

fn checked_power(base: i128, exponent: i64) -> i128 {
    fit128(base.checked_pow(exponent.min(200 + exponent % 2) as u32).expect("a number is too large"))
}

fn gcd_W(a: INT, b: INT) -> INT {
    if b == 0 { a.abs() } else { gcd_W(b, a % b) }
}

fn isqrt_W(x: INT) -> INT {
    if x < 2 {
        return x;
    }
    let guess = (x as f64).sqrt() as INT;
    let mut root = (guess + x / guess) / 2;
    while root * root > x {
        root -= 1;
    }
    root
}

fn iroot_W(x: INT, degree: i64) -> INT {
    if degree == 1 {
        return x;
    }
    let fits = |root: INT| root.checked_pow(degree.min(200) as u32).map_or(false, |y| y <= x);
    (0..63).rev().fold(0, |root, bit| if fits(root + (1 << bit)) { root + (1 << bit) } else { root })
}

fn ilog_W(mut x: INT, base: INT) -> i64 {
    let mut exponent = 0;
    while x >= base && base > 1 {
        x /= base;
        exponent += 1;
    }
    exponent
}

fn popcount_W(x: INT) -> i64 {
    x.count_ones().into()
}

fn ctz_W(x: INT) -> i64 {
    if x == 0 { 0 } else { x.trailing_zeros().into() }
}

fn digit_sum_W(x: INT) -> i64 {
    if x == 0 { 0 } else { (x % 10) as i64 + digit_sum_W(x / 10) }
}

// Miller-Rabin, with bases that decide every number of 64 bits.
fn is_prime(x: i64) -> bool {
    if x < 2 {
        return false;
    }
    let (x, twos) = (i128::from(x), (x - 1).trailing_zeros());
    for &base in [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].iter() {
        if x % base == 0 || base * base > x {
            return x == base || x % base != 0;
        }
        let y = (twos..63).rev().fold(1, |y, bit| y * y % x * if x >> bit & 1 == 1 { base } else { 1 } % x);
        if y != 1 && std::iter::successors(Some(y), |y| Some(y * y % x)).take(twos as usize).all(|y| y != x - 1) {
            return false;
        }
    }
    true
}

fn least_prime(x: i64) -> i64 {
    (2..).take_while(|&p| p * p <= x && (p != 1000 || !is_prime(x))).find(|p| x % p == 0).unwrap_or(x)
}

fn big_omega(x: i64) -> i64 {
    if x < 2 { 0 } else { 1 + big_omega(x / least_prime(x)) }
}

// Sieves the counts of primes up to each i, and up to each x / i.
fn prime_pi(x: i64) -> i64 {
    if x < 2 {
        return 0;
    }
    let (root, x) = (isqrt(x) as usize, x as usize);
    let mut low: Vec<i64> = (0..=root).map(|i| i as i64 - 1).collect();
    let mut high: Vec<i64> = (0..=root).map(|i| (x / i.max(1)) as i64 - 1).collect();
    for p in 2..=root {
        if low[p] > low[p - 1] {
            for i in 1..=root.min(x / p / p) {
                high[i] -= if i * p <= root { high[i * p] } else { low[x / i / p] } - low[p - 1];
            }
            for i in (p * p..=root).rev() {
                low[i] -= low[i / p] - low[p - 1];
            }
        }
    }
    high[1]
}

fn set_of(members: &[i64]) -> Vec<i64> {
    let mut members = members.to_vec();
    members.sort_unstable();
    members.dedup();
    members
}

fn squares(limit: i64) -> Vec<i64> {
    (1..).map(|i| i * i).take_while(|&x| x <= limit).collect()
}

fn triangulars(limit: i64) -> Vec<i64> {
    (1..).map(|i: i128| (i * (i + 1) / 2) as i64).take_while(|&x| x <= limit).collect()
}

fn factorials(limit: i64) -> Vec<i64> {
    (1..=20).map(|i| (1..=i).product::<i64>()).take_while(|&x| x <= limit).collect()
}

fn fibonacci(limit: i64) -> Vec<i64> {
    let pairs = std::iter::successors(Some((1i64, 1)), |&(x, before)| x.checked_add(before).map(|y| (y, x)));
    pairs.map(|pair| pair.0).take_while(|&x| x <= limit).collect()
}

fn primes(limit: i64) -> Vec<i64> {
    let mut composite = vec![false; limit.max(0) as usize + 1];
    for p in 2..composite.len() {
        if !composite[p] {
            (p * p..composite.len()).step_by(p).for_each(|i| composite[i] = true);
        }
    }
    (2..=limit).filter(|&p| !composite[p as usize]).collect()
}

fn powers(base: i64, limit: i64) -> Vec<i64> {
    let all = std::iter::successors(Some(1i64), |x| x.checked_mul(base).filter(|_| base > 1));
    all.take_while(|&x| x <= limit).collect()
}

fn divisors(x: i64) -> Vec<i64> {
    let low = (1..).take_while(|d| d * d <= x).filter(|d| x % d == 0);
    set_of(&low.flat_map(|d| vec![d, x / d]).collect::<Vec<_>>())
}

fn digits(x: i64) -> Vec<i64> {
    set_of(&x.to_string().bytes().map(|digit| i64::from(digit) - 48).collect::<Vec<_>>())
}

// The least value that is not marked with `stamp`. It keeps room in `seen` for any xor of the values so far.
fn mex(seen: &mut Vec<i64>, stamp: i64) -> i64 {
    let value = seen.iter().take_while(|&&mark| mark == stamp).count();
    if 2 * value == seen.len() {
        seen.resize(4 * value, -1);
    }
    value as i64
}

type Position = [i64; ARITY];

// A search that keeps its own stack. A position is open, with the value -1, until its options are known.
#[derive(Default)]
pub struct Search {
    known: HashMap<Position, i64>,
    stack: Vec<Position>,
    at: Position,
}
impl Search {
    // The value of a position. One that is not known yet goes on the stack.
    fn look(&mut self, position: Position) -> i64 {
        let value = self.known.get(&position).cloned();
        assert!(value != Some(-1), "play can return to a position");
        self.stack.extend(Some(position).filter(|_| value.is_none()));
        value.unwrap_or(0)
    }
    fn pending(&mut self) -> bool {
        while let Some(&top) = self.stack.last() {
            self.at = top;
            if *self.known.entry(top).or_insert(-1) < 0 {
                return true;
            }
            self.stack.pop();
        }
        false
    }
    fn settle(&mut self, options: &[i64]) {
        if self.stack.last() == Some(&self.at) {
            let least = set_of(options).iter().zip(0..).take_while(|&(&value, place)| value == place).count();
            self.known.insert(self.at, least as i64);
        }
    }
}

fn add_move(moves: &mut BTreeSet<Vec<Position>>, mut parts: Vec<Position>) {
    parts.sort_unstable();
    moves.insert(parts);
}

struct Input {
    source: BufReader<Box<dyn Read>>,
?    ahead: VecDeque<i64>,
}
impl Input {
    fn new() -> Input {
        Input {
            source: BufReader::new(Box::new(SOURCE)),
?            ahead: VecDeque::new(),
        }
    }
    fn scan(&mut self) -> Option<i64> {
        let bytes = self.source.by_ref().bytes().map(Result::unwrap).skip_while(|&byte| byte <= b' ');
        let word: String = bytes.take_while(|&byte| byte > b' ').map(char::from).collect();
        if word.is_empty() { None } else { Some(word.parse().expect("the input has a word that is not a number")) }
    }
    fn next(&mut self) -> i64 {
?        if let Some(x) = self.ahead.pop_front() {
?            return x;
?        }
        self.scan().expect("the input needs another number")
    }
}

fn next_int(input: &mut Input) -> i64 {
    let x = input.next();
    assert!(0 <= x && x <= 1_000_000_000_000_000_000, "the input has a number outside 0..10^18");
    x
}

fn next_ints(input: &mut Input, count: i64) -> Vec<i64> {
    (0..count).map(|_| next_int(input)).collect()
}

fn skip(input: &mut Input) {
    input.next();
}

// Whether the input goes on, and not with `last`, which is then skipped.
fn more(input: &mut Input, last: &[i64]) -> bool {
    for _ in input.ahead.len()..last.len().max(1) {
        let x = input.scan();
        input.ahead.extend(x);
    }
    if !last.is_empty() && input.ahead.iter().take(last.len()).eq(last) {
        input.ahead.drain(..last.len());
        return false;
    }
    !input.ahead.is_empty()
}"#;
