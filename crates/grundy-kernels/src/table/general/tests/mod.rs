mod moves;
mod writer;

use super::*;
use crate::testing::{meter, random_take_rules, rules};
use grundy_compiler::{Pace, Reduced};
use grundy_core::{Budget, Int, MILLISECOND};
use writer::Writer;

/// The values that a kernel gives, and the error that stops it.
type Outcome = (Vec<u32>, Option<String>);

fn usual() -> Tools {
    tools(Tier::default(), Simd::best())
}

fn grid(corner: &[usize]) -> (Grid, usize) {
    Grid::up_to(&corner.iter().map(|&side| Int::from(side)).collect::<Vec<_>>()).unwrap()
}

fn outcome(values: &Values, result: Result<()>) -> Outcome {
    (values.iter().collect(), result.err().map(|error| format!("{error:?}")))
}

/// The outcome by the definition, unless that takes too long.
fn defined(rules: &Arc<Rules>, corner: &[usize], work: u64) -> Option<Outcome> {
    let ((grid, cells), meter) = (grid(corner), meter().slice(work));
    let mut values = Values::new(&meter).unwrap();
    let result = Naive::new(rules, &grid, &meter).unwrap().extend(&mut values, cells, &meter);
    (!result.as_ref().is_err_and(|error| error.is_inconclusive())).then(|| outcome(&values, result))
}

/// The outcome in several instalments.
fn general(rules: &Arc<Rules>, corner: &[usize], rng: &mut fastrand::Rng) -> Outcome {
    let ((grid, cells), meter) = (grid(corner), meter());
    let mut values = Values::new(&meter).unwrap();
    let (mut kernel, mut result) = (General::new(rules, &grid, &usual(), &meter).unwrap(), Ok(()));
    assert!(kernel.cost(cells as f64, &meter) > 0.0, "{}", rules.text);
    while result.is_ok() && values.len() < cells {
        let len = cells.min(values.len() + rng.usize(1..=cells));
        result = kernel.extend(&mut values, len, &meter);
    }
    outcome(&values, result)
}

/// The outcome by programs from the first cell on, with threads however little there is to share, and how many
/// cells were doubted.
pub(in crate::table) fn forced(
    rules: &Arc<Rules>,
    corner: &[usize],
    tier: Tier,
    threads: usize,
    rng: &mut fastrand::Rng,
) -> (Outcome, usize) {
    let ((grid, cells), meter) = (grid(corner), Budget::new().threads(threads).start());
    let (mut values, mut naive) = (Values::new(&meter).unwrap(), Naive::new(rules, &grid, &meter).unwrap());
    let simd = rng.choice(Simd::all().collect::<Vec<_>>()).unwrap();
    let (mut programs, mut doubted) = (Programs::new(rules, &grid, &tools(tier, simd), &meter), 0);
    let mut fill = || {
        while values.len() < cells {
            programs.pace = Pace { work: 1e5, is_serial: rng.bool() };
            let len = cells.min(values.len() + rng.usize(1..=2 * cells));
            if !programs.fill(&mut values, len, &meter)? {
                doubted += 1;
                naive.next(&values, &meter).and_then(|value| values.push(value))?;
            }
        }
        Ok(())
    };
    let result = fill();
    (outcome(&values, result), doubted)
}

/// Compares every way of running the rules with the definition, and gives the cells and the most that were doubted.
fn compare(text: &str, corner: &[usize], work: u64, rng: &mut fastrand::Rng) -> Option<(usize, usize)> {
    let rules = crate::testing::try_rules(text).ok()?;
    let (expected, mut most) = (defined(&rules, corner, work)?, 0);
    let check = |found: Outcome, way: &str| {
        let first = found.0.iter().zip(&expected.0).position(|(a, b)| a != b);
        assert!(
            found == expected,
            "{text} to {corner:?}, {way}: cell {first:?}, {:?}, {:?}",
            found.1,
            expected.1
        );
    };
    check(general(&rules, corner, rng), "as it comes");
    for tier in [Tier::Interpreted, Tier::Compiled] {
        for threads in [1, 2 + usize::from(rng.u8(..4) == 0)] {
            let (found, doubted) = forced(&rules, corner, tier, threads, rng);
            check(found, &format!("{tier:?} on {threads}"));
            most = most.max(doubted);
        }
    }
    Some((expected.0.len(), most))
}

#[test]
fn common_rules_agree_with_the_definition_and_do_not_lean_on_it() {
    let games: &[(&str, &[usize])] = &[
        ("n -> [n - 2*b, n - b] for b in 1..n/2", &[1030]),
        ("n -> [2*b, n - 2*b] for b in 1..(n-1)/2", &[1027]),
        ("take k for k in 1..n if (n xor k) % 5 == 1", &[1025]),
        ("take 1..n", &[513]),
        ("n -> m for m in {n - 1, n/2, n*2/3} if n > 0", &[4097]),
        (
            "(w, h) -> [(a, h), (w - a, h)] for a in 1..w/2; (w, h) -> [(w, a), (w, h - a)] for a in 2..h/2",
            &[30, 70],
        ),
        ("(a, b) -> (a - k, b), (a, b - k), (a - k, b - k) for k in 1..max(a, b)", &[6, 130]),
        ("(a, b, c) -> (a - k, b, c), (a, b - k, c), (a, b - 1, c - k) for k in 1..9", &[9, 8, 7]),
        ("take k for k in 1..n if gcd(n, k) == 1 and popcount(k) % 2 == 1", &[520]),
        ("take k for k in 1..n if is_prime(k + n) or k in squares or ctz(k) == isqrt(n) % 4", &[520]),
        ("take k for k in 1..n if 3 * k < n and 5 * k >= n and n % k < 3", &[1100]),
        ("take divisors(n) except n if n > 0", &[2000]),
        ("take digits(n) except 0", &[1200]),
        ("take min(digits(n) except 0), max(digits(n)), max(squares upto n) if n > 0", &[1200]),
        ("take powers(n % 5 + 1); take fibonacci except {2, 3}; take 3.. step n / 4 + 1", &[700]),
        ("take p for p in primes upto n if n % p != 1", &[1100]),
        ("n -> [n/k] * k for k in 2..n", &[520]),
        ("n -> [n/k + 1] * (n % k) + [n/k] * (k - n % k) for k in 2..n if n / k + 1 < n", &[300]),
        ("n -> [i - 1 for i in a..n-1 step 2] for a in 0..n", &[90]),
        ("n -> [d for d in {a, n / 2, n / 3}] for a in 0..n-1", &[200]),
        ("n -> [a, b, n - a - b] for a in 1..n/3 for b in a..(n - a)/2", &[100]),
        ("n -> n - k for j in 1..9 let k = [3, 1, 4][j % 3] * j; require n % 7 != 3", &[1100]),
        ("take k for k in 1..n if (k * k * k * n) % 1000003 % 3 == 0", &[600]),
        (
            "(a, b) -> (a - k*b, b) for k in 1..a/max(b,1) if b > 0; (a, b) -> (a, b - k*a) for k in 1..b/max(a,1) if a > 0",
            &[90, 150],
        ),
        ("n -> [a, n - 1 - 2 * a, n / 2] for a in 3..n if a != n / 3", &[700]),
        ("n -> [a, b, n - a - b - 1] for a in 0..5 for b in 0..n if a * b != 40", &[300]),
        ("n -> [n - 3 * a, a] for a in 1..n", &[400]),
        (
            "(w, h) -> [(a, h), (w - a, h)] for a in 1..w-1 if 3 * a != w; (w, h) -> (w, h - 2), (w - 1, h / 2)",
            &[90, 100],
        ),
        ("(w, h) -> [(a, h), (w - 1 - a, h - 1)] for a in 0..w-1; (w, h) -> (w, h - 1)", &[60, 70]),
        ("(w, h) -> (w - k, h - k) for k in 1..w; (w, h) -> (w, h - k) for k in 1..2", &[50, 120]),
        ("take k for k in 1..n if (n + 3 * k) % 7 != 2 and n * k % 11 == 4 or k % 641 == 0", &[1300]),
        ("n -> n % m, n / m for m in 2..n + 5 if n % m != n and n > 0", &[700]),
        ("(a, b) -> (b % k, (a + b) / k % (b + 1)) for k in b / 3 + 1..a if b % k < a", &[60, 40]),
        (
            "n -> n - k let m = n % 7 + 5 for k in 1..min(n,3) if any(x % 5 == k for x in {m} upto 9) or m - 5 == 1",
            &[100],
        ),
        ("n -> [a] * 2 + [n - 2*a] for a in 1..n; n -> [b for b in [n - a, a - 2]] for a in 0..n/2", &[90]),
        ("param G = [{x * 2 for x in 1..90}, {3}]; n -> n - k for k in 1..5 if n + k in G[n % 2]", &[300]),
        (
            "n -> [n - k, k / 2] for k in primes upto n if k % 3 == 1; take k for k in squares upto n * n if k < n",
            &[1500],
        ),
        ("n -> [n - 9] * (n % 3) + [n % 50 - 30], n - 2 if n > 50", &[203]),
        ("take 2**k for k in 0..ilog(n + 1, 2) if n >> k & 1", &[1100]),
    ];
    let rng = &mut fastrand::Rng::with_seed(1);
    for (text, corner) in games {
        rules(text);
        let (cells, doubted) = compare(text, corner, u64::MAX, rng).unwrap();
        assert!(cells == grid(corner).1 && doubted <= 1, "{text}: {doubted} of {cells} doubted");
    }
}

#[test]
fn errors_overflows_and_rising_moves_are_those_of_the_definition() {
    let games: &[(&str, &[usize])] = &[
        ("take k for k in 1..n if 100 / (n + k - 700) < 5 and 2 * k < n", &[600]),
        ("take 1..3; n -> n if n == 600", &[700]),
        ("take 550 - n..n", &[600]),
        ("n -> [n - 1] * (530 - n)", &[600]),
        ("take k for k in 1..70 if n ** k % 7 < 3", &[100]),
        ("take k for k in 1..n if (n << k) % 1e30 % 3 == 1", &[100]),
        ("take 1..1e30", &[70]),
        ("(a, b) -> (a - 2, b + 1), (a - 2, b - 1), (a - 1, b - 2), (a + 1, b - 2)", &[20, 70]),
        ("(a, b) -> (a - k, b + k), (a, b - k) for k in 1..a + 1", &[12, 12]),
        ("n -> n + k for k in 1..3; require n <= 600", &[700]),
    ];
    let rng = &mut fastrand::Rng::with_seed(2);
    for (text, corner) in games {
        rules(text);
        compare(text, corner, u64::MAX, rng).unwrap();
    }
}

#[test]
fn moves_that_raise_a_number_are_tabled_by_sums() {
    let games: &[(&str, &[usize], bool)] = &[
        ("(a, b) -> (a - 2, b + 1), (a - 2, b - 1), (a - 1, b - 2), (a + 1, b - 2)", &[60, 70], true),
        (
            "(a, b) -> (a - k, b + k), (a, b - k) for k in 1..a + b; require (a + 2 * b) % 5 != 1",
            &[20, 25],
            true,
        ),
        ("(a, b) -> (a + k, b - 2 * k), [(a - k, b), (k - 1, 0)] for k in 1..3", &[40, 30], true),
        ("(a, b) -> (a - 1, b + 2), (a, b - 1), (a, b - 2)", &[50, 40], true),
        (
            "(a, b, c) -> (a - 1, b + 1, c), (a, b - 1, c + 1), (a, b, c - 1), (a, b, c - 2)",
            &[9, 10, 11],
            true,
        ),
        // These fail beyond the sums on which an order is tried, and the last of them beyond the table too.
        ("(a, b) -> (a + 1, b - 2), (a - 1, b); (a, b) -> (a, b) if a == 40 and b == 9", &[50, 50], false),
        ("(a, b) -> (a + 1, b - 2), (a - 1, b) if 9 / (b - 60) < 10", &[50, 50], false),
    ];
    let rng = &mut fastrand::Rng::with_seed(3);
    for &(text, corner, is_ordered) in games {
        compare(text, corner, u64::MAX, rng).unwrap();
        let (rules, (grid, cells), meter) = (rules(text), grid(corner), meter());
        let (mut diagonals, mut values) =
            (Diagonals::find(&rules, &usual(), &meter).unwrap(), Values::new(&meter).unwrap());
        let result = diagonals.extend(&grid, &mut values, cells, &meter);
        assert_eq!(result.ok(), is_ordered.then_some(true), "{text}");
        assert!(!is_ordered || values.iter().eq(crate::testing::naive(&rules, corner)), "{text}");
    }
}

/// Compares generated rules until `count` of them have had a table, or an error, by the definition.
fn compare_generated(count: usize, mut seed: u64) {
    let (mut compared, mut cells, mut doubted) = (0, 0, 0);
    while compared < count {
        let rng = &mut fastrand::Rng::with_seed(seed);
        seed += 1;
        let corners: [&[usize]; 11] = [
            &[40],
            &[65],
            &[130],
            &[577],
            &[1025],
            &[9, 11],
            &[17, 13],
            &[3, 63],
            &[3, 80],
            &[44, 70],
            &[4, 5, 6],
        ];
        let corner = rng.choice(corners).unwrap();
        let text = match (corner.len(), rng.u8(..6)) {
            (1, 0) => random_take_rules(rng),
            (1, 1) => Writer::new(rng).split(),
            (arity, 0 | 1) => Writer::new(rng).mirrored(arity),
            (arity, _) => Writer::new(rng).game(arity),
        };
        let Some(counts) = compare(&text, corner, 10 * MILLISECOND, rng) else { continue };
        if counts.0 == grid(corner).1 {
            // Another kernel may claim these rules.
            crate::table::kernel_tests::agrees(&text, "", corner);
        }
        (compared, cells, doubted) = (compared + 1, cells + counts.0, doubted + counts.1);
    }
    assert!(cells > 60 * count && doubted < cells / 5, "{doubted} of {cells} cells were doubted");
}

#[test]
fn generated_rules_agree_with_the_definition() {
    compare_generated(300, 0);
}

#[test]
#[ignore = "it takes minutes"]
fn five_thousand_generated_rules_agree_with_the_definition() {
    compare_generated(5000, 1 << 32);
}

#[test]
fn symmetries_are_found_where_they_hold_and_nowhere_else() {
    let cuboid = "(x, y, z) -> [(a, b, c) for a in [i, x-1-i] for b in [j, y-1-j] for c in [k, z-1-k]] \
                  for i in 0..x-1 for j in 0..y-1 for k in 0..z-1";
    let by_bits = "(x, y) -> [(if p & 1 then i else x-1-i, if p & 2 then j else y-1-j) for p in 0..3] \
                   for i in 0..x-1 for j in 0..y-1";
    // The turns that are left of 24 for each number, and the pairs of numbers that can change places.
    let games: &[(&str, &[usize], f64, usize)] = &[
        ("n -> [a, n - a] for a in 1..n-1 if a != n - a", &[99], 12.0, 0),
        (
            "n -> [a, b] for a in 0..n-1 let b = n - 1 - a if gcd(a, b) == 1 and abs(b - a) > 2",
            &[99],
            12.0,
            0,
        ),
        ("n -> [a, n - a] for a in 1..n-1 if a > n - a", &[99], 23.0, 0),
        ("n -> [a, n - a] for a in 1..n-2", &[99], 22.0, 0),
        ("n -> [a, a, n - a] for a in 1..n-1", &[99], 23.0, 0),
        ("n -> [a, n - a] for a in 1..n-1 if 9 / (a - 40) < 1 and 9 / (n - a - 40) < 1", &[99], 23.0, 0),
        (cuboid, &[5, 7, 6], 1728.0, 3),
        (by_bits, &[9, 12], 144.0, 1),
        (
            "(a, b) -> (a - k*b, b) if b > 0 for k in 1..a/b; (a, b) -> (a, b - k*a) if a > 0 for k in 1..b/a",
            &[30, 20],
            2.0,
            1,
        ),
        (
            "(a, b) -> (a - 1, b), (a, b - 1), (a - 2, b - 1), (a - 1, b - 2); require a + b != 7",
            &[12, 30],
            4.0,
            1,
        ),
        ("(a, b) -> (a - 1, b), (a, b - 1), (a - 2, b - 1)", &[12, 12], 3.0, 0),
        ("(a, b) -> (a - 1, b), (a, b - 1); require a != 7", &[12, 12], 2.0, 0),
        ("(a, b, c) -> (a - 1, b, c), (a, b - 2, c), (a, b, c - 1)", &[7, 4, 5], 3.0, 1),
    ];
    let rng = &mut fastrand::Rng::with_seed(4);
    for &(text, corner, turns, swaps) in games {
        let reduced = Reduced::new(&rules(text), &meter());
        let found = crate::table::options_at(reduced.rules(), &vec![24.into(); corner.len()], &meter());
        assert_eq!((found, reduced.swaps()), (turns, swaps), "{text}");
        compare(text, corner, u64::MAX, rng).unwrap();
    }
}

#[test]
fn generated_rules_have_symmetries_and_near_misses() {
    let (rng, mut halved, mut swapped) = (&mut fastrand::Rng::with_seed(5), 0, 0);
    for _ in 0..100 {
        let (split, mirrored) = (rules(&Writer::new(rng).split()), Writer::new(rng).mirrored(2));
        halved +=
            usize::from(Reduced::new(&split, &meter()).rules().rules[0].clauses != split.rules[0].clauses);
        swapped +=
            crate::testing::try_rules(&mirrored).map_or(0, |rules| Reduced::new(&rules, &meter()).swaps());
    }
    assert!((10..80).contains(&halved) && (20..90).contains(&swapped), "{halved} halved, {swapped} swapped");
}

/// Memory may run out while the table by sums is copied, with values above the ceiling copied already.
#[test]
fn programs_go_on_from_a_table_by_sums_that_ran_out_of_memory() {
    let rules = rules("(a, b) -> (a, b - k) for k in 1..b if a == 24; (a, b) -> (a - 1, b + 1) if b < 2");
    let ((grid, cells), meter) = (grid(&[24, 290]), Budget::new().memory(1 << 20).start());
    let mut kernel = General::new(&rules, &grid, &usual(), &meter).unwrap();
    let mut values = Values::new(&meter).unwrap();
    values.reserve(cells).unwrap();
    // As if the doubted cells had been many.
    kernel.work.1 = u64::MAX / 2;
    kernel.extend(&mut values, cells - 280, &meter).unwrap();
    let _rest: Vec<_> = std::iter::from_fn(|| meter.lease(1 << 10).ok()).collect();
    kernel.extend(&mut values, cells, &meter).unwrap();
    assert!(matches!(kernel.diagonals.get(), Some(None)));
    assert!(values.iter().eq(crate::testing::naive(&rules, &[24, 290])));
}

/// No quick test reaches such values from the origin, so the earlier ones are made up.
#[test]
fn values_pass_sixteen_bits() {
    let (rules, meter) = (rules("n -> m for m in 0..n-1 if m * n != 7 * 65533; n -> [n - 1, 1]"), meter());
    let [mut found, mut expected] = [(); 2].map(|()| Values::new(&meter).unwrap());
    (0..65_530).for_each(|n| found.push(n).and(expected.push(n)).unwrap());
    let mut kernel =
        General::new(&rules, &Grid::default(), &tools(Tier::Compiled, Simd::best()), &meter).unwrap();
    kernel.extend(&mut found, 65_541, &meter).unwrap();
    kernel.naive.extend(&mut expected, 65_541, &meter).unwrap();
    assert!(found.iter().eq(expected.iter()) && found.get(65_540) > 65_536);
}

#[test]
fn lists_that_the_budget_cannot_hold_are_left_to_the_definition() {
    let (rules, last) = (rules("n -> n - 1 - d % 5 for d in divisors((n + 1) * 73513440)"), 40);
    let doubted = |room: u64| {
        let meter = Budget::new().memory(1 << 24).start();
        let mut kernel =
            General::new(&rules, &Grid::default(), &tools(Tier::Compiled, Simd::best()), &meter).unwrap();
        let (mut values, _rest) =
            (Values::new(&meter).unwrap(), meter.lease((1 << 24) - meter.leased() - room));
        let doubted = std::iter::repeat_with(|| kernel.step(&mut values, last + 1, &meter))
            .take(3)
            .any(|step| step.is_err());
        doubted || kernel.work.1 > 0
    };
    assert!(doubted(4000) && !doubted(1 << 20));
}

#[test]
fn chains_of_names_do_not_multiply_the_analysis() {
    let uses = |name: String| vec![name; 30].join(" xor ");
    let lets: String =
        (0..9).map(|place| format!(" let v{} = {}", place + 1, uses(format!("v{place}")))).collect();
    let loops: String =
        (0..9).map(|place| format!(" for v{} in [{}]", place + 1, uses(format!("v{place}")))).collect();
    for text in [
        format!("n -> [v0, v9 % n] for v0 in 0..n-1{lets}"),
        format!("n -> [v9 % n{loops}] for v0 in 0..n-1"),
    ] {
        compare(&text, &[20], u64::MAX, &mut fastrand::Rng::with_seed(6)).unwrap();
    }
}

#[test]
fn the_estimate_is_near_the_work() {
    let games: &[(&str, &[usize])] = &[
        ("n -> [n - 2*b, n - b] for b in 1..n/2", &[8000]),
        ("take k for k in 1..n if (n xor k) % 5 == 1", &[4000]),
        ("n -> m for m in {n - 1, n/2, n*2/3} if n > 0", &[300_000]),
        ("(a, b) -> (a - 2, b + 1), (a - 2, b - 1), (a - 1, b - 2), (a + 1, b - 2)", &[300, 300]),
    ];
    for (text, corner) in games {
        let ((grid, cells), meter) = (grid(corner), meter());
        let mut kernel = General::new(&rules(text), &grid, &usual(), &meter).unwrap();
        let cost = kernel.cost(cells as f64, &meter);
        kernel.extend(&mut Values::new(&meter).unwrap(), cells, &meter).unwrap();
        let ratio = cost / meter.spent() as f64;
        assert!((0.4..2.5).contains(&ratio), "{text}: {ratio}");
    }
}

#[test]
fn an_endless_loop_is_stopped_by_the_budget() {
    let games = [
        "n -> n - 1 for k in 1..1e15 if k % 7 == n",
        "n -> [n - 1 for k in 1..1e15 if k * k == n]",
        "n -> n - 1 for i in 1..1e6 for j in 1..1e6 for k in 1..1e6 if (i xor j xor k) % 7 == n",
    ];
    for (text, tier) in
        games.into_iter().flat_map(|text| [Tier::Interpreted, Tier::Compiled].map(|tier| (text, tier)))
    {
        let meter = Budget::new().start().slice(5 * MILLISECOND);
        let mut kernel =
            General::new(&rules(text), &Grid::default(), &tools(tier, Simd::best()), &meter).unwrap();
        assert!(
            kernel.extend(&mut Values::new(&meter).unwrap(), 9, &meter).unwrap_err().is_inconclusive(),
            "{text}"
        );
    }
}
