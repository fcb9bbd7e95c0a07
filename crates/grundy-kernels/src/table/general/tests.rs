use super::plan::Choice;
use super::*;
use crate::testing::{meter, random_expr, random_take_rules, rules};
use grundy_core::{Budget, Clause, Int, MILLISECOND};

/// The values that a kernel gives, and the error that stops it.
type Outcome = (Vec<u32>, Option<String>);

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
fn general(rules: &Arc<Rules>, corner: &[usize], simd: Simd, rng: &mut fastrand::Rng) -> Outcome {
    let ((grid, cells), meter) = (grid(corner), meter());
    let mut values = Values::new(&meter).unwrap();
    let (mut kernel, mut result) = (General::new(rules, &grid, simd, &meter).unwrap(), Ok(()));
    assert!(kernel.cost(cells as f64, &meter) > 0.0);
    while result.is_ok() && values.len() < cells {
        let len = cells.min(values.len() + rng.usize(1..=cells));
        result = kernel.extend(&mut values, len, &meter);
    }
    outcome(&values, result)
}

/// The outcome with lanes chosen at random, and how many cells were doubted.
pub(in crate::table) fn forced(
    rules: &Arc<Rules>,
    corner: &[usize],
    simd: Simd,
    rng: &mut fastrand::Rng,
) -> (Outcome, usize) {
    let ((grid, cells), meter) = (grid(corner), meter());
    let (mut values, mut naive) = (Values::new(&meter).unwrap(), Naive::new(rules, &grid, &meter).unwrap());
    let (mut batches, mut result, mut doubted) =
        (Batches::new(rules, &grid, simd, &meter).unwrap(), Ok(()), 0);
    let fallback = &mut |values: &Values| {
        doubted += 1;
        naive.next(values, &meter)
    };
    values.reserve(cells).unwrap();
    while result.is_ok() && values.len() < cells {
        let len = cells.min(values.len() + rng.usize(1..=cells));
        let choose = |rule: &grundy_core::lang::Rule| {
            let is_loop = |clause: &Clause| matches!(clause, Clause::For(_, set) | Clause::Take(_, set) if !sets::is_unrolled(set));
            let loops: Vec<_> =
                (0..rule.clauses.len()).filter(|&place| is_loop(&rule.clauses[place])).collect();
            let clause = rng.choice(loops);
            Choice { clause, is_spread: clause.is_some() && rng.bool(), cost: 0.0 }
        };
        let choices: Vec<_> = rules.rules.iter().map(choose).collect();
        // A stage that reaches far has wide lanes and checked arithmetic, but its lists would be long.
        let has_list = ["primes", "squares", "fibonacci"].iter().any(|name| rules.text.contains(name));
        let end = if rng.u8(..3) == 0 && !has_list { MAX_CELLS } else { len };
        batches.write(values.len()..end, &choices, &meter).unwrap();
        while result.is_ok() && values.len() < len {
            result = batches.fill_block(&mut values, len, fallback, &meter);
        }
    }
    (outcome(&values, result), doubted)
}

/// Compares every way of running the rules with the definition, and gives the cells and the most that were doubted.
fn compare(text: &str, corner: &[usize], work: u64, rng: &mut fastrand::Rng) -> Option<(usize, usize)> {
    let rules = crate::testing::try_rules(text).ok()?;
    let (expected, mut most) = (defined(&rules, corner, work)?, 0);
    for simd in Simd::all() {
        let (by_force, doubted) = forced(&rules, corner, simd, rng);
        for found in [by_force, general(&rules, corner, simd, rng)] {
            let first = found.0.iter().zip(&expected.0).position(|(a, b)| a != b);
            assert!(
                found == expected,
                "{text} to {corner:?} with {simd:?}: cell {first:?}, {:?}, {:?}",
                found.1,
                expected.1
            );
        }
        most = most.max(doubted);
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
            (Diagonals::find(&rules, Simd::best(), &meter).unwrap(), Values::new(&meter).unwrap());
        let result = diagonals.extend(&grid, &mut values, cells, &meter);
        assert_eq!(result.ok(), is_ordered.then_some(true), "{text}");
        assert!(!is_ordered || values.iter().eq(crate::testing::naive(&rules, corner)), "{text}");
    }
}

/// Writes rules of every form. In a template, `#` is a small number, `$` a name in scope, `@` an expression and `?` a set.
struct Writer<'r> {
    rng: &'r mut fastrand::Rng,
    names: Vec<String>,
    depth: usize,
}

impl Writer<'_> {
    fn pick(&mut self, templates: &str) -> String {
        let template = self.rng.choice(templates.split(" ; ").collect::<Vec<_>>()).unwrap();
        self.depth += 1;
        let text = template.chars().map(|c| self.fill(c)).collect();
        self.depth -= 1;
        text
    }

    fn fill(&mut self, c: char) -> String {
        match c {
            '#' => self.rng.u8(1..8).to_string(),
            '$' => self.names[self.rng.usize(..self.names.len()).max(self.rng.usize(..self.names.len()))].clone(),
            '@' if self.depth > 3 => self.pick("$ ; #"),
            '@' if self.rng.u8(..4) == 0 => {
                let printer = grundy_core::lang::Names { position: self.names.clone(), ..Default::default() };
                format!("({})", printer.show(&random_expr(self.rng, self.names.len(), 3)))
            }
            '@' => self.pick(
                "$ ; $ ; $ ; # ; ($ / #) ; ($ - #) ; ($ % #) ; (# * $ - $) ; (@ + @) ; (@ - @) ; ($ * $) ; (@ / (# - 2 * $ * 9)) ; \
                 (@ % ($ + 1)) ; gcd(@, @) ; (@ xor @) ; [#, #, #][@ % 3] ; [@, @][$ % 2] ; (@ in ?) ; min(? upto 99) ; \
                 max(? upto @) ; (if @ < @ then @ else @) ; ($ * 1000000007 * $ % #) ; (1 << $ % 70) ; (@ >> $) ; prime_pi($)",
            ),
            '?' if self.depth > 3 => self.pick("1..# ; {#, $}"),
            '?' => self.pick(
                "1..$ ; 1..$ ; 0..$ / # ; @..@ ; 1..# ; #..$ step # ; 1..$ step $ % # + 1 ; {@, @, #} ; {#, #} ; {1, 2, 4, 7, 9, 3#} ; \
                 squares upto $ ; primes upto $ ; fibonacci upto @ ; powers(#) upto $ ; powers($ + 1) upto @ ; divisors($ + 1) ; \
                 digits($ * #) ; ? except {#, $} ; 1..$ except ? ; ? upto @",
            ),
            _ => c.to_string(),
        }
    }

    fn clauses(&mut self, most: usize) -> String {
        let clause = |_| {
            let name = format!("v{}", self.names.len());
            let text = self.pick(
                " for _ in ? ;  for _ in ? ;  for _ in ? ;  for _ in 1..$ ;  let _ = @ ;  if @ ;  if @ <= @ ;  if # * $ > $ and @ != @ ;  \
                 if $ % # != 1 or @ < @",
            );
            let named = text.replace(" _ ", &format!(" {name} "));
            self.names.extend((named != text).then_some(name));
            named
        };
        (0..most).map(clause).collect()
    }

    /// A position that is mostly earlier than the one in hand.
    fn position(&mut self, arity: usize) -> String {
        let falling = self.rng.usize(..arity);
        let number = |place: usize| {
            let name = self.names[place].clone();
            let templates = match place.cmp(&falling) {
                std::cmp::Ordering::Less => "_ ; _ ; _ / 2",
                std::cmp::Ordering::Equal => {
                    "_ - 1 - $ ; _ - # - # * $ ; _ - 1 - abs(@) ; min(_ - 1, @) ; (_ - 1) / # ; _ - #"
                }
                std::cmp::Ordering::Greater => "_ ; _ ; _ ; _ - $ ; _ - $ ; @ % 9 ; _ + 1",
            };
            self.pick(&templates.replace('_', &name))
        };
        let numbers: Vec<_> = (0..arity).map(number).collect();
        if arity == 1 { numbers.concat() } else { format!("({})", numbers.join(", ")) }
    }

    fn rule(&mut self, arity: usize) -> String {
        self.names.truncate(arity);
        let count = self.rng.usize(..4);
        let (pattern, clauses) = (self.names.join(", "), self.clauses(count));
        let (a, b) = (self.position(arity), self.position(arity));
        let option = match self.rng.u8(..9) {
            0 | 1 => format!("[{a}, {b}]"),
            2 => format!("[{a}] * {} + [{b}]", self.pick("$ ; # ; abs(@)")),
            3 => {
                let count = self.rng.usize(1..3);
                let inner = self.clauses(count);
                format!("[{}{inner}]{}", self.position(arity), self.pick(" ;  ;  * $"))
            }
            4 => format!("{a}, []"),
            _ => a,
        };
        if arity == 1 {
            format!("{pattern} -> {option}{clauses}")
        } else {
            format!("({pattern}) -> {option}{clauses}")
        }
    }

    fn game(&mut self, arity: usize) -> String {
        self.names = ["x", "y", "z"].map(String::from)[..arity].to_vec();
        let require =
            self.pick(" ;  ;  ; \nrequire $ % # != 2 ; \nrequire $ + $ < 9# ; \nrequire @ < # or @");
        let count = self.rng.usize(1..4);
        (0..count).map(|_| self.rule(arity)).collect::<Vec<_>>().join("\n") + &require
    }
}

#[test]
fn generated_rules_agree_with_the_definition() {
    let (mut cells, mut doubted) = (0, 0);
    for seed in 0..500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let corners: [&[usize]; 9] =
            [&[40], &[65], &[130], &[577], &[1025], &[9, 11], &[3, 63], &[3, 80], &[4, 5, 6]];
        let corner = rng.choice(corners).unwrap();
        let text = match corner.len() {
            1 if rng.u8(..6) == 0 => random_take_rules(rng),
            arity => Writer { rng, names: Vec::new(), depth: 0 }.game(arity),
        };
        let counts = compare(&text, corner, 10 * MILLISECOND, rng).unwrap_or_default();
        if counts.0 == grid(corner).1 {
            // Another kernel may claim these rules.
            crate::table::kernel_tests::agrees(&text, "", corner);
        }
        (cells, doubted) = (cells + counts.0, doubted + counts.1);
    }
    assert!(cells > 30_000 && doubted < cells / 5, "{doubted} of {cells} cells were doubted");
}

/// Memory may run out while the table by sums is copied, with values above the ceiling copied already.
#[test]
fn blocks_go_on_from_a_table_by_sums_that_ran_out_of_memory() {
    let rules = rules("(a, b) -> (a, b - k) for k in 1..b if a == 24; (a, b) -> (a - 1, b + 1) if b < 2");
    let ((grid, cells), meter) = (grid(&[24, 290]), Budget::new().memory(1 << 20).start());
    let mut kernel = General::new(&rules, &grid, Simd::best(), &meter).unwrap();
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
    let mut kernel = General::new(&rules, &Grid::default(), Simd::best(), &meter).unwrap();
    kernel.batches.allow(65_529).unwrap();
    kernel.extend(&mut found, 65_541, &meter).unwrap();
    kernel.naive.extend(&mut expected, 65_541, &meter).unwrap();
    assert!(found.iter().eq(expected.iter()) && found.get(65_540) > 65_536);
}

#[test]
fn lists_that_the_budget_cannot_hold_are_left_to_the_definition() {
    for (text, last) in [
        ("n -> [i for i in 0..n-1 for j in 1..9]", 200),
        ("n -> n - 1 - d % 5 for d in divisors((n + 1) * 720720)", 100),
    ] {
        let doubted = |bytes| {
            let (rules, meter) = (rules(text), Budget::new().memory(bytes).start());
            let mut kernel = General::new(&rules, &Grid::default(), Simd::best(), &meter).unwrap();
            let choice = Choice { clause: None, is_spread: false, cost: 0.0 };
            kernel.batches.write(0..last + 1, &[choice], &meter).unwrap();
            let mut values = Values::new(&meter).unwrap();
            kernel.extend(&mut values, last + 1, &meter).unwrap();
            assert!(values.iter().eq(crate::testing::naive(&rules, &[last])), "{text}");
            kernel.work.1
        };
        assert!(doubted(150_000) > 10 * doubted(1 << 30), "{text}");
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
        let mut kernel = General::new(&rules(text), &grid, Simd::best(), &meter).unwrap();
        let cost = kernel.cost(cells as f64, &meter);
        kernel.extend(&mut Values::new(&meter).unwrap(), cells, &meter).unwrap();
        let ratio = cost / meter.spent() as f64;
        assert!((0.4..2.5).contains(&ratio), "{text}: {ratio}");
    }
}

#[test]
fn an_endless_loop_is_stopped_by_the_budget() {
    for text in ["n -> n - 1 for k in 1..1e15 if k % 7 == n", "n -> [n - 1 for k in 1..1e15 if k * k == n]"] {
        let meter = Budget::new().start().slice(5 * MILLISECOND);
        let mut kernel = General::new(&rules(text), &Grid::default(), Simd::best(), &meter).unwrap();
        assert!(
            kernel.extend(&mut Values::new(&meter).unwrap(), 9, &meter).unwrap_err().is_inconclusive(),
            "{text}"
        );
    }
}
