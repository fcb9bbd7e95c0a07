//! Generated expressions, with operands that are negative or huge, mean the same in every language.

use fastrand::Rng;

use super::{HUGE, Trial, agree, grundy, pairs};

const SETS: [&str; 9] = [
    "squares",
    "triangulars",
    "factorials",
    "fibonacci",
    "primes",
    "powers(3) except 9",
    "-7..b step 3",
    "divisors(b + 1) upto 99",
    "digits(a)",
];

/// An expression that has a value for all `a` and `b`.
fn expression(random: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        let leaves =
            ["a", "b", "a", "b", "(a - b)", "(5 - a)", "0", "1", "2", "(-3)", "2000000000", "10**19"];
        return leaves[random.usize(..leaves.len())].to_owned();
    }
    let [x, y, z] = [depth, random.u32(1..=depth), 1].map(|depth| expression(random, depth - 1));
    let pick =
        |random: &mut Rng, words: &'static str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    match random.u32(..16) {
        0..=2 => format!("({x} {} {y})", pick(random, "+ - * & | xor")),
        3 | 4 => format!("({x} {} ({y} | 1))", pick(random, "/ %")),
        5 => format!("({x} {} {y})", pick(random, "< <= == != > >=")),
        6 => format!("({x} > {z} {} {y} != 1)", pick(random, "and or")),
        7 => format!("({}{x})", pick(random, "- ~")),
        8 => format!("(if not ({x} < {z}) then {y} else {z})"),
        9 => format!("{}({x}, {y})", pick(random, "min max gcd lcm")),
        10 => format!("{}(abs({x}))", pick(random, "isqrt popcount ctz digit_sum")),
        11 => format!("{}(abs({x}) + 1, {y} % 5 + 2)", pick(random, "iroot ilog")),
        12 => [
            format!("({x} >> {y} % 200)"),
            format!("({x} << {y} % 9)"),
            format!("(({x} % 19 - 9) ** ({y} % 30))"),
        ][random.usize(..3)]
        .clone(),
        13 => format!("{}({x} % 100000 + 2)", pick(random, "prime_pi big_omega least_prime is_prime")),
        14 => format!("({x} % 10**{} in {})", pick(random, "1 2 18"), SETS[random.usize(..SETS.len())]),
        _ => format!("[{y}, 7, {z}][{x} % 3]"),
    }
}

#[test]
fn generated_expressions() {
    let mut random = Rng::with_seed(std::env::var("GRUNDY_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let (numbers, mut trials) = ([0, 1, 6, 97, HUGE[1], 999_999_999_999_999_989, HUGE[6]], Vec::new());
    while trials.len() < 24 {
        let terms: Vec<String> = (0..4).map(|_| expression(&mut random, 3) + " % 1009").collect();
        // The heap 30 has the options below the sum's remainder, so that is its value.
        let game =
            format!("param a, b; n -> k for k in 0..n-1 if n < 30 or k < ({}) % 29", terms.join(" + "));
        let exported = grundy(&["export", &game, "--lang", "rust", "--to", "30"], "");
        if exported.code == 0 && !exported.err.contains("outgrows") {
            let rows = pairs(numbers, numbers).into_iter().map(|row| row + " 30");
            trials.push(Trial::values(&game, "a b n", rows).to(30));
        }
    }
    agree(&trials);
}
