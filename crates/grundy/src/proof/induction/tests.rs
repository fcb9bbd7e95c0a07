use std::sync::Arc;

use super::translator::Translator;
use super::{Decision, compare, decide};
use crate::proof::soundness::Truth;
use crate::proof::{by_shape, by_table};
use grundy_automata::{Logic, Sum};
use grundy_core::eval::fold;
use grundy_core::{
    Binary, Expr, Formula, Int, Law, List, MILLISECOND, Node, Numeration, Rules, Scope, Set, Unary,
};
use grundy_kernels::table::{Dense, Grid};
use grundy_kernels::testing::{meter, random_expr};

/// A formula that starts with `wins` is an outcome law.
fn parse(rules: &str, formula: &str) -> (Arc<Rules>, Law) {
    let rules = Rules::parse(rules).unwrap_or_else(|error| panic!("{rules}: {error}")).bind(&[], &meter());
    let parse = |text| rules.bind_formula(&Formula::parse(text, &rules).unwrap(), &[], &meter());
    let law = formula
        .strip_prefix("wins ")
        .map_or_else(|| Law::values(parse(formula)), |f| Law::outcomes(parse(f)));
    (rules.into(), law)
}

fn decision(rules: &str, formula: &str) -> Decision {
    let (rules, law) = parse(rules, formula);
    decide(&rules, &law, &[], &meter().slice(2000 * MILLISECOND)).unwrap()
}

const LASKER: &str = "take 1..n; n -> [a, n - a] for a in 1..n-1";
const NIM3: &str = "(a, b, c) -> (a - k, b, c), (a, b - k, c), (a, b, c - k) for k in 1..max(a, b, c)";
const WYTHOFF: &str = "(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)";
const LATE: &str = "take 1, 2; n -> 0 if n == 10**12 + 2";
const COWS: &str = "take 1; n -> [n/2] * k if n > 0 and n % 2 == 0";

const TRUE_LAWS: &[(&str, &str)] = &[
    ("take 1..n", "n"),
    (WYTHOFF, "wins min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) / 2"),
    ("take powers(3)", "n % 2"),
    ("(a, b) -> (a - 1, b + 1) if a > b + 1; (a, b) -> (a + 1, b - 1) if b > a + 1", "abs(a - b) / 2 % 2"),
    ("n -> n / 3 if n > 0", "if n == 0 then 0 else 1 - g(n / 3)"),
    ("n -> 0 if n in fibonacci", "n in fibonacci"),
    ("take 1, 20000", "if n % 20001 == 20000 then 2 else n % 20001 % 2"),
    (LASKER, "if n % 4 == 3 then n + 1 else if n % 4 == 0 and n > 0 then n - 1 else n"),
    (NIM3, "a xor b xor c"),
    (NIM3, "wins a xor b xor c"),
    (LATE, "if n < 10**12 + 2 then n % 3 else if n == 10**12 + 2 then 3 else (n - 10**12 - 3) % 3"),
    (
        "n -> []; n -> a for a in 0..n-1; n -> [a, b] for b in 1..n-1 for a in 0..b-1",
        "2 * n + 1 - popcount(n) % 2",
    ),
    (
        "require pass <= 1; (n, pass) -> (m, pass) for m in 0..n-1; (n, pass) -> (n, 0) if pass == 1 and n > 0",
        "if pass == 0 or n == 0 then n else if n % 2 == 1 then n + 1 else n - 1",
    ),
    ("take 1.. except {3, 6}", "n / 9 * 3 + n % 3"),
    ("take k for k in 1..n if popcount(k) == 1", "n % 3"),
    ("take powers(4)", "[0, 1, 0, 1, 2][n % 5]"),
    ("take 1.. step 2", "n & 1"),
    ("take 3..17", "n % 20 / 3"),
    (
        "take 1; n -> [n/2] * 3 if n > 0 and n % 2 == 0",
        "if n < 5 then [0,1,0,1,2][n] else if n % 2 == 1 then 0 else if g(n / 2) == 1 then 2 else 1",
    ),
    ("require n >= 1; n -> [i for i in a..n-1] for a in 1..n-1", "(n & -n) / 2"),
    ("require n >= 1; n -> [i for i in a..n-1] for a in 1..n", "1 << ctz(n)"),
    (
        "require a >= 1 and b >= 1; (a, b) -> (x, a - x) for x in 1..a-1; (a, b) -> (x, b - x) for x in 1..b-1",
        "ctz(((a - 1) | (b - 1)) + 1)",
    ),
    ("n -> m for m in 0..n/2 if n > 0", "if n == 0 then 0 else ilog(n, 2) + 1"),
    ("n -> m for m in 0..n/2 if n > 0", "if n == 0 then 0 else g(n / 2) + 1"),
    ("n -> n / 2 if n > 0", "if n == 0 then 0 else 1 - ilog(n, 2) % 2"),
    ("take 1..n/2", "wins popcount(n + 1) != 1"),
    ("take max(powers(2) upto n) if n > 0", "popcount(n) % 2"),
    ("(a, b) -> (a - 1, b + 2), (a, b - 1)", "(a + b) % 2"),
    ("(a, b) -> (a - k, b + k) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b", "wins b != 0"),
    ("require n <= 10**18; n -> n + 1, n + 2", "(10**18 - n) % 3"),
    ("take 1, 2", "if n < 3 then n else g(n - 3)"),
    ("n -> n + 1 if n % 2 == 1; n -> n - 3 if n % 2 == 0", "n % 2"),
    ("n -> n / k for k in {2, 4} if n > 0", "if n < 8 then [0,1,2,2,0,0,0,0][n] else g(n / 8)"),
    (
        "n -> [a, n - 2 - a] for a in 0..n-2",
        "if n >= 87 then g(53 + (n - 53) % 34) else [0,0,1,1,2,0,3,1,1,0,3,3,2,2,4,0,5,2,2,3,3,0,1,1,3,0,2,1,1,0,4,5,\
         2,7,4,0,1,1,2,0,3,1,1,0,3,3,2,2,4,4,5,5,2,3,3,0,1,1,3,0,2,1,1,0,4,5,3,7,4,8,1,1,2,0,3,1,1,0,3,3,2,2,4,4,5,5,9][n]",
    ),
    (
        "take 1..n; n -> [a, b, n - a - b] for a in 1..n/3 for b in a..(n-a)/2",
        "if n % 8 == 7 then n + 1 else if n % 8 == 0 and n > 0 then n - 1 else n",
    ),
];

#[test]
fn true_laws_are_proved() {
    for (rules, formula) in TRUE_LAWS {
        let decision = decision(rules, formula);
        assert!(matches!(decision, Decision::Proved(_)), "{rules}: {formula}: {decision:?}");
    }
}

#[test]
fn a_symbolic_parameter_is_one_more_track() {
    let cows = "if k % 2 == 0 then (if n < 3 then n else 1 - n % 2) else if n < 5 then [0,1,0,1,2][n] \
                else if n % 2 == 1 then 0 else if g(n / 2) == 1 then 2 else 1";
    let cases = [
        (&*format!("param k; {COWS}"), cows, "[p0 >= 0]"),
        ("param goal; require n <= goal; n -> n + 1, n + 2", "(goal - n) % 3", "[]"),
        ("param k; require k <= 9; take 1..k", "n % (k + 1)", "[p0 >= 0]"),
        ("param k; n -> m for m in k..n-1", "max(n - k, 0)", "[p0 >= 0]"),
    ];
    for (rules, formula, conditions) in cases {
        let Decision::Proved(proof) = decision(rules, formula) else { panic!("{rules}") };
        assert_eq!(format!("{:?}", proof.conditions()), conditions, "{rules}");
    }
    let Decision::Refuted(failure) = decision("param k; take 1; take 2 if k == 10**9", "n % 2") else {
        panic!()
    };
    assert_eq!(format!("{} {:?}", failure.position, failure.arguments), "2 [Some(1000000000)]");
}

#[test]
fn false_laws_are_refuted_where_they_first_fail() {
    let cases = [
        (LATE, "n % 3", "1000000000002", 3),
        (LASKER, "n", "3", 4),
        (NIM3, "(a + b) xor c", "1,1,0", 0),
        ("take 1..n; n -> [1, n - 1] if n == 10**30 + 1", "n", "1000000000000000000000000000001", -1),
        ("take 1", "n % 2 - 2 * (n == 77)", "77", 1),
        ("take 1", "n % 2 + 0 / (if n == 90 then 0 else 1)", "90", 0),
        ("take 1", "[0, 1, 0, 1][n]", "4", 0),
        ("take 1", "if n == 0 then 0 else g(n)", "1", 1),
        (
            WYTHOFF,
            "wins min(a, b) != (abs(a - b) + isqrt(5 * (a - b) ** 2)) / 2 + (b - a == 10**15)",
            "1618033988749894,2618033988749894",
            0,
        ),
        ("take 1, 2", "wins n % 3 or n == 300", "300", 0),
        ("require n <= 1000; n -> n + 1", "n % 2 * (n > 10)", "9", 1),
    ];
    for (rules, formula, position, mex) in cases {
        let decision = decision(rules, formula);
        let Decision::Refuted(failure) = decision else { panic!("{rules}: {formula}: {decision:?}") };
        let mex = if mex < 0 { &failure.position[0] + 1 } else { Int::small(mex) };
        assert_eq!((&*failure.position.to_string(), failure.mex, failure.is_earliest), (position, mex, true));
    }
}

#[test]
fn what_is_not_proved_says_why() {
    let cases = [
        ("take squares", "n % 2", "`squares`"),
        ("take 1..isqrt(n)", "n % 2", "`isqrt(n)`"),
        ("take 1..n/2", "if n % 2 == 0 then n / 2 else g(n / 2)", "no small automaton"),
        ("take 1", "n % 2 + 0 * (n * 10**9 > 5 * n + 10**9 * (n / 7))", "too many states"),
        // The equation holds, but the game is not one.
        ("n -> n + 1", "n % 2", "play ends"),
        ("n -> n xor 1", "n % 2", "play ends"),
        ("take 1; n -> [n - 1] + [n] * 2 if n > 0", "n % 2", "play ends"),
        ("(a, b) -> (a + 1, b), (a, b - 1)", "(a + b) % 2", "play ends"),
        ("take 1; take 0 if n == 10**9", "n % 2", "error at n = 1000000000"),
        ("take 1 if 1 / (n != 500)", "n % 2", "error at n = 500"),
        ("take 1 if [1, 1][n == 7 or 2 * (n == 9)] + [1][n == 11]", "n % 2", "error at n = 11"),
        ("take 1 if 1 << (if n == 40 then -1 else 0)", "n % 2", "error at n = 40"),
        ("take 1; n -> [n - 1] * (if n == 6 then -1 else 1)", "n % 2", "error at n = 6"),
        ("require 1 / (n != 70); take 1", "n % 2", "error at n = 70"),
        ("take 1", "if n % 2 == 1 then 1 else g(n + 1) - 1", "a call of `g`"),
        ("octal 0.77", "wins n % 3", "several parts"),
    ];
    for (rules, formula, why) in cases {
        let decision = decision(rules, formula);
        assert!(
            matches!(&decision, Decision::Undecided(reason) if reason.contains(why)),
            "{rules}: {decision:?}"
        );
    }
}

#[test]
fn a_formula_is_compared_with_what_a_theorem_gives() {
    let cases = [
        ("take 1, primes", "n & 3", None),
        ("take 1, primes", "n % 4 * (n != 10**15 + 2)", Some("1000000000000002 2")),
        ("take 1, primes", "wins n % 4 or n == 10**15", Some("1000000000000000 0")),
        ("take 1, primes", "[0, 1, 2, 3, 0][n]", Some("5 1")),
        ("take powers(6)", "if n % 7 == 6 then 2 else n % 7 & 1", None),
        ("octal 0.77", "wins n > 0", None),
        ("octal 0.77", "wins n % 3", Some("3 1")),
        ("param l; take 1..n", "max(n, l - abs(l))", None),
    ];
    for (text, formula, failure) in cases {
        let ((rules, law), meter) = (parse(text, formula), meter());
        let by_table =
            || by_table(&mut Dense::new(&rules, Grid::default(), &meter).unwrap(), &meter).unwrap();
        let known = by_shape(&rules, &meter).or_else(by_table).unwrap();
        match compare(&rules, &law, &known, &meter).unwrap() {
            Decision::Proved(proof) => assert!(failure.is_none() && proof.conditions() == known.conditions()),
            Decision::Refuted(found) => {
                assert_eq!(Some(&*format!("{} {}", found.position, found.mex)), failure)
            }
            Decision::Undecided(why) => panic!("{text}: {formula}: {why}"),
        }
    }
}

/// `expr` with one constant moved by one, or one operator swapped for a neighbour, in every way.
fn mutants(expr: &Expr) -> Vec<Expr> {
    use Binary::*;
    let swaps =
        [(Add, Sub), (Eq, Ne), (Lt, Le), (Gt, Ge), (And, Or), (Xor, BitOr), (BitAnd, Xor), (Div, Mod)];
    let mut found = match expr.node() {
        Node::Const(value) => vec![Expr::int(value + 1), Expr::int(value - 1)],
        Node::Var(_) => vec![expr + 1],
        Node::Binary(op, a, b) => {
            let others = swaps.iter().flat_map(|&(x, y)| [(x, y), (y, x)]).filter(|(from, _)| from == op);
            others.map(|(_, to)| a.clone().binary(to, b)).collect()
        }
        _ => Vec::new(),
    };
    let mut place = 0;
    expr.for_each_child(&mut |child| {
        place += 1;
        for mutant in mutants(child) {
            let mut at = 0;
            found.push(expr.map_children(&mut |child| {
                at += 1;
                if at == place { mutant.clone() } else { child.clone() }
            }));
        }
    });
    found
}

#[test]
fn a_proved_formula_changed_in_one_place_is_rejected() {
    let (mut rng, mut refuted) = (fastrand::Rng::with_seed(6), 0);
    for (text, formula) in TRUE_LAWS.iter().filter(|(text, _)| !text.contains("10**18")) {
        let (rules, law) = parse(text, formula);
        let truth =
            Truth::of(&rules, [if text.contains("for b") { 40 } else { 130 }, 20, 8][rules.arity() - 1]);
        assert_eq!(truth.first_miss(&law), None, "{text}");
        let mut mutants = mutants(&law.formula().unwrap().expr);
        rng.shuffle(&mut mutants);
        for mutant in mutants.into_iter().take(40) {
            let shown = rules.printer().show(&mutant);
            let law = if law.is_outcome() { Law::outcomes(mutant) } else { Law::values(mutant) };
            let decision = decide(&rules, &law, &[], &meter().slice(30 * MILLISECOND)).unwrap();
            let objection = truth.objection(&law, &decision, &[Int::small(1_000_000_000_000)]);
            assert_eq!(objection, None, "{text}: {shown}");
            refuted += usize::from(matches!(decision, Decision::Refuted(_)));
        }
    }
    assert!(refuted > 300, "{refuted}");
}

/// Like `random_expr`, with sets, lists and counts of bits on top.
fn random_formula(rng: &mut fastrand::Rng) -> Expr {
    let [a, b, c] = [2, 1, 1].map(|depth| random_expr(rng, 2, depth));
    let (small, other) = (rng.i64(-1..5), rng.i64(1..5));
    let count = match rng.u8(..4) {
        0 => a.clone().unary(Unary::Popcount),
        1 => a.clone().unary(Unary::Ctz) - small,
        2 => a.clone().binary(Binary::Ilog, 2) + small,
        _ => c
            .clone()
            .select(a.clone().unary(Unary::Ctz), small)
            .binary(Binary::Max, b.clone().binary(Binary::Ilog, 2)),
    };
    let set = match rng.u8(..5) {
        0 => Set::Range { low: b.clone(), high: Some(c.clone()), step: small.into() },
        1 => Set::Items(vec![b.clone(), c.clone()]),
        2 => Set::Upto(Box::new(Set::Powers(other.into())), c.clone()),
        3 => Set::Upto(Box::new(Set::Powers(small.into())), 30.into()),
        _ => Set::Except(Box::new(Set::range(small, &b)), Box::new(Set::Items(vec![c.clone()]))),
    };
    let list = |items: Vec<Expr>, index| Node::Index(List::Items(items), index).into();
    match rng.u8(..15) {
        11 => a
            .binary(Binary::Min, &b * other)
            .binary(rng.choice([Binary::Div, Binary::Mod]).unwrap(), b.binary(Binary::Max, small)),
        0 => Node::In(a, Box::new(set)).into(),
        1 => Node::Least(Box::new(set)).into(),
        2 => Node::Greatest(Box::new(set)).into(),
        3 => list(vec![b, c, small.into()], a % other),
        4 => list([3, small, 0].map(Expr::int).to_vec(), if rng.bool() { a % other } else { a }),
        5 => (count * small + b) % other,
        6 => count.binary(Binary::Xor, b).binary(Binary::BitAnd, other),
        7 => count.binary(rng.choice([Binary::Lt, Binary::Eq, Binary::Ge]).unwrap(), small),
        8 => Expr::int(small).binary(Binary::Shl, count),
        9 => count.binary(Binary::Min, other),
        10 => {
            a.binary(rng.choice([Binary::Div, Binary::Mod, Binary::Mul, Binary::Shr]).unwrap(), b % other - 1)
        }
        _ => random_expr(rng, 2, 3),
    }
}

#[test]
fn an_expression_and_its_automaton_have_the_same_values_and_errors() -> crate::Result<()> {
    let (mut rng, rules) = (fastrand::Rng::with_seed(7), Rules::parse("(a, b) -> (a - 1, b)")?);
    let (mut values, mut errors) = (0, 0);
    for round in 0..3000 {
        let numeration = Numeration::new([&[2][..], &[1, 1], &[2], &[3], &[2], &[2, 1]][round % 6]).unwrap();
        let (expr, slice, meter) =
            (fold(&random_formula(&mut rng)), meter().slice(10 * MILLISECOND), meter());
        let mut t = Translator::new(&rules, Logic { numeration, meter: &slice });
        let Ok(graph) = t.function(&expr.clone().into(), &t.natural()?) else { continue };
        let t = Translator::new(&rules, Logic { numeration, meter: &meter });
        for _ in 0..6 {
            let position =
                [0, 1].map(|_| Int::from(rng.u64(..1 << 40) >> rng.choice([0, 34, 37, 38]).unwrap()));
            let [a, b] = [0, 1].map(|i| t.equal(&Sum::atom(i), &Sum::int(&position[i])));
            let found = graph.and(&a?.and(&b?, &meter)?, &meter)?.values(&Sum::atom(t.value()), 2, &meter)?;
            let evaluated = Scope::new(&position, &[], &meter.slice(MILLISECOND)).value(&expr);
            if evaluated.as_ref().is_err_and(crate::Error::is_inconclusive) {
                continue;
            }
            let expected = Vec::from_iter(evaluated.ok());
            *(if expected.is_empty() { &mut errors } else { &mut values }) += 1;
            assert_eq!(found, Some(expected), "{expr:?} at {position:?}");
        }
    }
    assert!(values > 5000 && errors > 500, "{values} {errors}");
    Ok(())
}

#[test]
fn a_root_of_a_multiple_of_a_square_is_exact() -> crate::Result<()> {
    let (mut rng, rules, meter) = (fastrand::Rng::with_seed(8), Rules::parse("take 1")?, meter());
    for radicand in [
        "5 * n * n",
        "2 * n ** 2",
        "(n - 9) ** 2 * 3",
        "n * n / 2",
        "20 * n * n / 9",
        "9 * n * n / 4",
        "13 * n * n",
        "n * 21 * n",
    ] {
        let formula = Formula::parse(&format!("isqrt({radicand})"), &rules)?;
        let numeration = super::systems::candidates(&rules, &formula.expr)[0];
        let mut t = Translator::new(&rules, Logic { numeration, meter: &meter });
        let graph = t.function(&formula, &t.natural()?)?;
        // At the weights, a multiple of the root comes closest to a whole number.
        let random = Vec::from_iter((0..12).map(|_| Int::from(rng.u64(..) >> rng.u8(..64))));
        for n in numeration.weights().take(40).step_by(3).chain(random).chain([Int::ZERO]) {
            let found = graph.and(&t.equal(&Sum::atom(0), &Sum::int(&n))?, &meter)?.values(
                &Sum::atom(t.value()),
                2,
                &meter,
            )?;
            assert_eq!(found, Some(vec![Scope::new(&[n], &[], &meter).value(&formula.expr)?]), "{radicand}");
        }
    }
    Ok(())
}
