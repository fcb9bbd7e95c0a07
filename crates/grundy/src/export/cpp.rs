//! C++17. Numbers of 128 bits need GCC or Clang.

use super::spelling::{Holder, Printed, Spelling, Types, Widths};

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
        std ll i128 min max llabs vector set cin cout ios freopen",
    // The headers' macros have capitals.
    allows: |name| name.len() <= 2 || !name.contains(|c: char| c.is_ascii_uppercase()),
    imports: &[
        ("min max sort find", "#include <algorithm>"),
        ("array", "#include <array>"),
        ("sqrt", "#include <cmath>"),
        ("freopen", "#include <cstdio>"),
        ("exit llabs", "#include <cstdlib>"),
        ("deque", "#include <deque>"),
        ("cin cerr", "#include <iostream>"),
        ("set", "#include <set>"),
        ("unordered_map", "#include <unordered_map>"),
        ("vector", "#include <vector>"),
        ("min max sqrt llabs cerr vector", "using namespace std;"),
        ("", "using ll = long long;"),
        ("i128", "using i128 = __int128;"),
    ],
    helpers: HELPERS,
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
        parts: Holder { owned: "vector<vector<ll>>", passed: "", empty: "{}" },
        moves: Holder { owned: "set<vector<vector<ll>>>", passed: "", empty: "{}" },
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
    length: "ll($0.size())",
    list: "{$0}",
    position: "{$0}",
    filled: "$3 $0($2, $1);",
    borrow: "$0",
    lend: "$0",
    contains: "contains($0, $1)",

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
            Printed::Variable(name) => format!(" << {name}"),
        };
        let line = format!("cout{}", pieces.iter().map(spell).collect::<String>());
        line.strip_suffix('"').map_or_else(|| format!("{line} << '\\n'"), |open| format!("{open}\\n\""))
    },
};

const HELPERS: &str = r#"[[noreturn]] void fail(const char* message) {
    cerr << message << '\n';
    exit(3);
}

ll fit(i128 x) {
    if (x <= -(1LL << 62) || x >= 1LL << 62) fail("a number is too large");
    return ll(x);
}

i128 fit128(i128 x) {
    if (x <= -(i128(1) << 126) || x >= i128(1) << 126) fail("a number is too large");
    return x;
}

i128 mul(i128 a, i128 b) {
    i128 product;
    if (__builtin_mul_overflow(a, b, &product)) fail("a number is too large");
    return fit128(product);
}

ll in_range(ll x) {
    if (x < 0 || x > 1000000000000000000) fail("a position is outside 0..10^18");
    return x;
}

INT floor_div_W(INT a, INT b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

INT floor_mod_W(INT a, INT b) {
    return (a % b + b) % b;
}

INT power_W(INT base, ll exponent) {
    INT result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result *= base;
        if (exponent > 1) base *= base;
    }
    return result;
}

i128 checked_power(i128 base, ll exponent) {
    i128 result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) result = mul(result, base);
        if (exponent > 1) base = mul(base, base);
    }
    return result;
}

INT gcd_W(INT a, INT b) {
    while (b != 0) {
        INT rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

INT isqrt_W(INT x) {
    if (x < 2) return x;
    INT root = INT(sqrt(double(x)));
    root = (root + x / root) / 2;
    while (root * root > x) root--;
    return root;
}

INT iroot_W(INT x, ll degree) {
    if (degree == 1 || x < 2) return x;
    INT root = 0;
    for (int bit = 62; bit >= 0; bit--) {
        INT guess = root + (INT(1) << bit), rest = x;
        for (ll i = 0; i < degree && rest > 0 && guess > 1; i++) rest /= guess;
        if (rest > 0) root = guess;
    }
    return root;
}

ll ilog_W(INT x, INT base) {
    ll exponent = 0;
    for (; x >= base && base > 1; x /= base) exponent++;
    return exponent;
}

ll popcount_W(INT x) {
    ll ones = 0;
    for (; x > 0; x &= x - 1) ones++;
    return ones;
}

ll ctz_W(INT x) {
    ll zeros = 0;
    for (; x > 0 && x % 2 == 0; x /= 2) zeros++;
    return zeros;
}

ll digit_sum_W(INT x) {
    ll sum = 0;
    for (; x > 0; x /= 10) sum += ll(x % 10);
    return sum;
}

// Miller-Rabin, with bases that decide every number of 64 bits.
bool is_prime(ll x) {
    if (x < 2) return false;
    for (ll base : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (x % base == 0 || base * base > x) return x == base || x % base != 0;
        ll odd = x - 1;
        while (odd % 2 == 0) odd /= 2;
        i128 y = 1, square = base;
        for (ll e = odd; e > 0; e /= 2, square = square * square % x) {
            if (e % 2 == 1) y = y * square % x;
        }
        if (y == 1) continue;
        for (; odd < x / 2 && y != x - 1; odd *= 2) y = y * y % x;
        if (y != x - 1) return false;
    }
    return true;
}

ll least_prime(ll x) {
    for (ll p = 2; p * p <= x; p++) {
        if (x % p == 0) return p;
        if (p == 1000 && is_prime(x)) break;
    }
    return x;
}

ll big_omega(ll x) {
    ll factors = 0;
    for (; x > 1; x /= least_prime(x)) factors++;
    return factors;
}

// Sieves the counts of primes up to each i, and up to each x / i.
ll prime_pi(ll x) {
    if (x < 2) return 0;
    ll root = isqrt(x);
    vector<ll> low(root + 1), high(root + 1);
    for (ll i = 1; i <= root; i++) low[i] = i - 1, high[i] = x / i - 1;
    for (ll p = 2; p <= root; p++) {
        if (low[p] == low[p - 1]) continue;
        for (ll i = 1; i <= root && i <= x / p / p; i++) {
            high[i] -= (i * p <= root ? high[i * p] : low[x / i / p]) - low[p - 1];
        }
        for (ll i = root; i >= p * p; i--) low[i] -= low[i / p] - low[p - 1];
    }
    return high[1];
}

vector<ll> set_of(vector<ll> members) {
    sort(members.begin(), members.end());
    members.erase(unique(members.begin(), members.end()), members.end());
    return members;
}

bool contains(const vector<ll>& members, ll x) {
    return find(members.begin(), members.end(), x) != members.end();
}

vector<ll> squares(ll limit) {
    vector<ll> members;
    for (ll i = 1; i * i <= limit; i++) members.push_back(i * i);
    return members;
}

vector<ll> triangulars(ll limit) {
    vector<ll> members;
    for (ll x = 1, i = 2; x <= limit; x += i++) members.push_back(x);
    return members;
}

vector<ll> factorials(ll limit) {
    vector<ll> members;
    for (ll x = 1, i = 1; x <= limit / i; i++) members.push_back(x *= i);
    return members;
}

vector<ll> fibonacci(ll limit) {
    vector<ll> members;
    for (ll x = 1, before = 1; x <= limit; x += before, before = x - before) members.push_back(x);
    return members;
}

vector<ll> primes(ll limit) {
    vector<ll> members;
    vector<bool> composite(max(limit, 0LL) + 1);
    for (ll p = 2; p <= limit; p++) {
        if (composite[p]) continue;
        members.push_back(p);
        for (ll i = p; i <= limit / p; i++) composite[i * p] = true;
    }
    return members;
}

vector<ll> powers(ll base, ll limit) {
    vector<ll> members;
    if (limit >= 1) members.push_back(1);
    for (ll x = 1; base > 1 && x <= limit / base;) members.push_back(x *= base);
    return members;
}

vector<ll> divisors(ll x) {
    vector<ll> members;
    for (ll d = 1; d * d <= x; d++) {
        if (x % d == 0) members.push_back(d), members.push_back(x / d);
    }
    return set_of(members);
}

vector<ll> digits(ll x) {
    vector<ll> members = {x % 10};
    while ((x /= 10) > 0) members.push_back(x % 10);
    return set_of(members);
}

// The least value that is not marked with `stamp`. It keeps room in `seen` for any xor of the values so far.
int mex(vector<ll>& seen, ll stamp) {
    size_t value = 0;
    while (seen[value] == stamp) value++;
    if (2 * value == seen.size()) seen.resize(4 * value, -1);
    return int(value);
}

// A search that keeps its own stack. A position is open, with the value -1, until its options are known.
struct Search {
    using Position = array<ll, ARITY>;
    struct Hash {
        size_t operator()(const Position& position) const {
            size_t sum = 0;
            for (ll x : position) sum = sum * 1000003 + x;
            return sum;
        }
    };
    unordered_map<Position, ll, Hash> known;
    vector<Position> stack;
    Position at{};
    // The value of a position. One that is not known yet goes on the stack.
    ll look(const Position& position) {
        auto found = known.find(position);
        if (found == known.end()) return stack.push_back(position), 0;
        if (found->second < 0) fail("play can return to a position");
        return found->second;
    }
    bool pending() {
        for (; !stack.empty(); stack.pop_back()) {
            at = stack.back();
            if (known.emplace(at, -1).first->second < 0) return true;
        }
        return false;
    }
    void settle(const vector<ll>& options) {
        if (stack.back() != at) return;
        vector<bool> seen(options.size() + 1);
        for (ll value : options) seen[min<size_t>(value, options.size())] = value < ll(options.size());
        known[at] = find(seen.begin(), seen.end(), false) - seen.begin();
    }
};

void add_move(set<vector<vector<ll>>>& moves, vector<vector<ll>> parts) {
    sort(parts.begin(), parts.end());
    moves.insert(parts);
}

deque<ll> ahead;

ll next_int() {
    ll x = -1;
?    if (!ahead.empty()) x = ahead.front(), ahead.pop_front();
?    else
    if (!(cin >> x)) fail("the input needs another number");
    if (x < 0 || x > 1000000000000000000) fail("the input has a number outside 0..10^18");
    return x;
}

vector<ll> next_ints(ll count) {
    vector<ll> numbers;
    while (count-- > 0) numbers.push_back(next_int());
    return numbers;
}

void skip() {
?    if (!ahead.empty()) return ahead.pop_front();
    ll x;
    if (!(cin >> x)) fail("the input needs another number");
}

// Whether the input goes on, and not with `last`, which is then skipped.
bool more(const deque<ll>& last) {
    for (ll x; ahead.size() < max<size_t>(last.size(), 1) && cin >> x;) ahead.push_back(x);
    if (cin.fail() && !cin.eof()) fail("the input has a word that is not a number");
    if (last.empty() || ahead.size() < last.size()) return !ahead.empty();
    if (!equal(last.begin(), last.end(), ahead.begin())) return true;
    ahead.erase(ahead.begin(), ahead.begin() + last.size());
    return false;
}"#;
