//! C++17. Numbers of 128 bits need GCC or Clang.

use super::code::Level;
use super::spelling::{Holder, Lists, Printed, Spelling, Types, Widths};

pub(super) static CPP: Spelling = Spelling {
    comment: "//",
    reserved: "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
        char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
        continue decltype default delete do double dynamic_cast else enum explicit export extern false float for \
        friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private \
        protected public register reinterpret_cast requires return short signed sizeof static static_assert \
        static_cast struct switch template this thread_local throw true try typedef typeid typename typeof union \
        unsigned using virtual void volatile wchar_t while xor xor_eq \
        errno linux unix i386 stdin stdout stderr math_errhandling sched_priority \
        std ll i128 min max llabs vector set map get string tuple cin cout ios freopen",
    // The headers' macros have capitals.
    allows: |name| name.len() <= 2 || !name.contains(|c: char| c.is_ascii_uppercase()),
    imports: &[
        (
            "min max sort find search binary_search upper_bound min_element max_element fill_n",
            "#include <algorithm>",
        ),
        ("array", "#include <array>"),
        ("sqrt", "#include <cmath>"),
        ("freopen", "#include <cstdio>"),
        ("exit llabs strtoll", "#include <cstdlib>"),
        ("deque", "#include <deque>"),
        ("cin cerr", "#include <iostream>"),
        ("set", "#include <set>"),
        ("string", "#include <string>"),
        ("tuple", "#include <tuple>"),
        ("unordered_map", "#include <unordered_map>"),
        ("vector", "#include <vector>"),
        ("min max sqrt llabs cerr vector array", "using namespace std;"),
        ("", "using ll = long long;"),
        ("i128", "using i128 = __int128;"),
    ],
    helpers: include_str!("helpers/cpp.txt"),
    gap: "\n\n",
    widths: Some(Widths {
        names: ["ll", "i128"],
        literal: ["$0LL", "i128($0)"],
        widen: ["ll($0)", "i128($0)"],
        narrow: "ll($0)",
    }),
    promotes: true,
    types: Types {
        list: Holder { owned: "vector<ll>", passed: "const vector<ll>&", empty: "{}" },
        table: Holder { owned: "vector<int>", passed: "const vector<int>&", empty: "{}" },
        search: Holder { owned: "Search", passed: "Search&", empty: "{}" },
        outcomes: Holder { owned: "Outcomes", passed: "Outcomes&", empty: "{}" },
        parts: Holder { owned: "vector<Position>", passed: "", empty: "{}" },
        moves: Holder { owned: "set<vector<Position>>", passed: "", empty: "{}" },
    },

    truths: ["false", "true"],
    and: "&&",
    or: "||",
    not: "!@0",
    invert: "~@0",
    divide: "/",
    select: "%0 ? %1 : $2",
    count_truth: "ll($0)",
    abs: "llabs($0)",
    min: "min<$2>($0, $1)",
    max: "max<$2>($0, $1)",

    number_table: "const vector<ll> $0 = {$1};",
    letter_table: "const char $0[] =\n    \"$1\";",
    string_break: "\"\n    \"",
    item: "$0[$1]",
    letter: "ll($0[$1])",
    length: "ll(@0.size())",
    list: "{$0}",
    position: "{$0}",
    filled: "$3 $0($2, $1);",
    borrow: "$0",
    lend: "$0",
    contains: "contains($0, $1)",

    lists: Lists {
        of_type: ["vector<$0>", "const vector<$0>&"],
        literal: ["vector<$1>{$0}", "vector<$1>{}"],
        own: "$0",
        whole: "$0",
        entry: "@0.at($1)",
        each: "for (const auto& $0 : $1)",
        closure: ["auto $0 = [&]() -> $1", ";"],
        fold: |_| None,
        reserve: Some("$0.reserve(16)"),
        built_in: &[],
        position: ["array<ll, $1>", "tuple<$0>"],
        at: "get<$1>($0.at)",
    },

    function: "$2 $0($1)",
    inner_function: "$2 $0($1)",
    parameter: ["$1 $0", "$1 $0", "[[maybe_unused]] $1 $0"],
    variable: ["$1 $0 = $2;", "$1 $0 = $2;"],
    end: ";",
    block: [" {", "}"],
    one_line: Some("$0 $1"),
    when: "if ($0)",
    repeat_while: "while ($0)",
    forever: "while (true)",
    times: "for (ll $0 = $1; $0 > 0; $0--)",
    range: ["for (ll $0 = $1; $0 <= #2; $0++)", "for (ll $0 = $1; $0 <= #2; $0 += $4)"],
    each: ["for (ll $0 : $1)", "for ([[maybe_unused]] ll $0 : $1)"],
    unused: None,
    result: "return $0;",
    push: "$0.push_back($1)",
    add_move: "add_move($0, $1)",

    main: "int main()",
    lenient: None,
    after_main: None,
    open: [
        "ios::sync_with_stdio(false);\ncin.tie(nullptr);",
        "if (!freopen($0, \"r\", stdin)) fail(\"the input cannot be opened\");\n\
         ios::sync_with_stdio(false);\ncin.tie(nullptr);",
    ],
    source: ["", ""],
    input: None,
    unicode: None,
    escape: |c| match c {
        // Two of these could begin a trigraph.
        '?' => Some("\\?".to_owned()),
        ' '..='~' => None,
        _ => Some(c.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()),
    },
    print: |pieces| {
        let spell = |piece: &Printed| match piece {
            Printed::Text(text) => format!(" << {}", CPP.quoted(text)),
            Printed::Value(value) => format!(" << {}", value.at(Level::Sum)),
        };
        format!("cout{}", pieces.iter().map(spell).collect::<String>())
    },
};
