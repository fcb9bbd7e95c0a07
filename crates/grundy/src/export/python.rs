//! Python 3.8 and later.

use super::cpp::CPP;
use super::spelling::{Holder, Printed, Spelling, Types, double_braces};

const LIST: Holder = Holder { owned: "list[int]", passed: "list[int]", empty: "[]" };

pub(super) static PYTHON: Spelling = Spelling {
    comment: "#",
    reserved: "False None True and as assert async await break class continue def del elif else except finally \
        for from global if import in is lambda nonlocal not or pass raise return try while with yield \
        abs bool int len list max min open print range set sorted sys tuple gcd isqrt words",
    allows: |_| true,
    imports: &[
        ("list", "from __future__ import annotations\n"),
        ("sys", "import sys"),
        ("gcd", "from math import gcd"),
        ("isqrt", "from math import isqrt"),
        ("NoReturn", "from typing import NoReturn"),
    ],
    helpers: HELPERS,
    gap: "\n\n\n",
    widths: None,
    types: Types {
        list: LIST,
        table: LIST,
        search: Holder { owned: "Search", passed: "Search", empty: "Search()" },
        parts: Holder { owned: "list[tuple[int, ...]]", passed: "", empty: "[]" },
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
    contains: "#1 in $0",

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
    add_move: "$0.add(tuple(sorted($1)))",

    main: "def main() -> None",
    after_main: Some("main()"),
    open: ["", ""],
    source: ["sys.stdin.buffer", "open($0, \"rb\")"],
    unicode: Some("sys.stdout.reconfigure(encoding=\"utf-8\")"),
    escape: |c| (!matches!(c, ' '..='~')).then(|| format!("\\U{:08x}", u32::from(c))),
    print: |pieces| {
        let has_fields = pieces.iter().any(|piece| matches!(piece, Printed::Variable(_)));
        let spell = |piece: &Printed| match piece {
            Printed::Text(text) if has_fields => double_braces(text),
            Printed::Text(text) => text.clone(),
            Printed::Variable(name) => format!("{{{name}}}"),
        };
        let text = PYTHON.quoted(&pieces.iter().map(spell).collect::<String>());
        format!("print({}{text})", if has_fields { "f" } else { "" })
    },
    ..CPP
};

const HELPERS: &str = r#"def fail(message: str) -> NoReturn:
    raise SystemExit(message)

def in_range(x: int) -> int:
    if not 0 <= x <= 10**18:
        fail("a position is outside 0..10^18")
    return x

def iroot(x: int, degree: int) -> int:
    if degree >= x.bit_length():
        return min(x, 1)
    root = 0
    for bit in range(x.bit_length() // degree, -1, -1):
        if (root + (1 << bit)) ** degree <= x:
            root += 1 << bit
    return root

def ilog(x: int, base: int) -> int:
    exponent = 0
    while x >= base > 1:
        x //= base
        exponent += 1
    return exponent

def popcount(x: int) -> int:
    return bin(x).count("1")

def ctz(x: int) -> int:
    return max((x & -x).bit_length() - 1, 0)

def digit_sum(x: int) -> int:
    return sum(map(int, str(x)))

# Miller-Rabin, with bases that decide every number of 64 bits.
def is_prime(x: int) -> bool:
    if x < 2:
        return False
    if x >> 64:
        fail("a number is too large")
    twos = ctz(x - 1)
    for base in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37):
        if x % base == 0 or base * base > x:
            return x == base or x % base != 0
        y = pow(base, x >> twos, x)
        if y != 1 and all(pow(y, 1 << i, x) != x - 1 for i in range(twos)):
            return False
    return True

def least_prime(x: int) -> int:
    for p in range(2, isqrt(x) + 1):
        if x % p == 0:
            return p
        if p == 1000 and is_prime(x):
            break
    return x

def big_omega(x: int) -> int:
    factors = 0
    while x > 1:
        x //= least_prime(x)
        factors += 1
    return factors

# Sieves the counts of primes up to each i, and up to each x // i.
def prime_pi(x: int) -> int:
    if x < 2:
        return 0
    root = isqrt(x)
    low = [i - 1 for i in range(root + 1)]
    high = [x // max(i, 1) - 1 for i in range(root + 1)]
    for p in range(2, root + 1):
        if low[p] > low[p - 1]:
            for i in range(1, min(root, x // p // p) + 1):
                high[i] -= (high[i * p] if i * p <= root else low[x // i // p]) - low[p - 1]
            for i in range(root, p * p - 1, -1):
                low[i] -= low[i // p] - low[p - 1]
    return high[1]

def set_of(members: list[int]) -> list[int]:
    return sorted(set(members))

def squares(limit: int) -> list[int]:
    return [i * i for i in range(1, isqrt(max(limit, 0)) + 1)]

def triangulars(limit: int) -> list[int]:
    return [i * (i + 1) // 2 for i in range(1, (isqrt(8 * max(limit, 0) + 1) + 1) // 2)]

def factorials(limit: int) -> list[int]:
    members, x = [], 1
    while x <= limit:
        members.append(x)
        x *= len(members) + 1
    return members

def fibonacci(limit: int) -> list[int]:
    members, x, before = [], 1, 1
    while x <= limit:
        members.append(x)
        x, before = x + before, x
    return members

def primes(limit: int) -> list[int]:
    composite = bytearray(max(limit, 0) + 1)
    for p in range(2, isqrt(max(limit, 0)) + 1):
        composite[p * p :: p] = b"\1" * (limit // p - p + 1)
    return [p for p in range(2, limit + 1) if not composite[p]]

def powers(base: int, limit: int) -> list[int]:
    return [base**i for i in range(ilog(limit, base) + 1) if limit >= 1]

def divisors(x: int) -> list[int]:
    return sorted({y for d in range(1, isqrt(x) + 1) if x % d == 0 for y in (d, x // d)})

def digits(x: int) -> list[int]:
    return sorted(set(map(int, str(x))))

# The least value that is not marked with `stamp`. It keeps room in `seen` for any xor of the values so far.
def mex(seen: list[int], stamp: int) -> int:
    value = 0
    while seen[value] == stamp:
        value += 1
    if 2 * value == len(seen):
        seen += [-1] * len(seen)
    return value

# A search that keeps its own stack. A position is open, with the value -1, until its options are known.
class Search:
    def __init__(self) -> None:
        self.known: dict[tuple[int, ...], int] = {}
        self.stack: list[tuple[int, ...]] = []
        self.at: tuple[int, ...] = ()
    # The value of a position. One that is not known yet goes on the stack.
    def look(self, position: tuple[int, ...]) -> int:
        value = self.known.get(position)
        if value is None:
            self.stack.append(position)
            return 0
        if value < 0:
            fail("play can return to a position")
        return value
    def pending(self) -> bool:
        while self.stack:
            self.at = self.stack[-1]
            if self.known.setdefault(self.at, -1) < 0:
                return True
            self.stack.pop()
        return False
    def settle(self, options: list[int]) -> None:
        if self.stack[-1] == self.at:
            self.known[self.at] = min(set(range(len(options) + 1)).difference(options))

words = SOURCE.read().split()[::-1]

def next_int() -> int:
    if not words:
        fail("the input needs another number")
    x = int(words.pop())
    if not 0 <= x <= 10**18:
        fail("the input has a number outside 0..10^18")
    return x

def next_ints(count: int) -> list[int]:
    return [next_int() for _ in range(count)]

def skip() -> None:
    if not words:
        fail("the input needs another number")
    words.pop()

# Whether the input goes on, and not with `last`, which is then skipped.
def more(last: list[int]) -> bool:
    if last and [int(word) for word in words[: -len(last) - 1 : -1]] == last:
        del words[-len(last) :]
        return False
    return bool(words)"#;
