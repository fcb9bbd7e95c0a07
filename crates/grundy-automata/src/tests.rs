//! Random sentences, against trying every value.

use fastrand::Rng;

use super::{Learner, Logic, Relation, Sum, Tally, Track};
use grundy_core::testing::meter;
use grundy_core::{Budget, ErrorKind, Int, MILLISECOND, Meter, Numeration, Result, attempt};

const TRACKS: usize = 4;
/// Quantifiers range from minus this to this, beyond the free tracks, so that witnesses can be longer.
const WIDE: i64 = 11;

type Meaning = Box<dyn Fn([i64; TRACKS]) -> bool>;

/// Binary, other bases, recurrences whose root is a unit or not, and one with a negative term.
fn systems(meter: &Meter) -> Vec<Logic<'_>> {
    let recurrences = [&[2][..], &[1, 1], &[3], &[2, 2], &[3, -1], &[2, 1], &[1, 1, 1]];
    recurrences.iter().map(|list| Logic { numeration: Numeration::new(list).unwrap(), meter }).collect()
}

fn contains(relation: &Relation, values: &[i64], padding: usize) -> bool {
    let own = Vec::from_iter(relation.tracks.iter().map(|&track| Int::from(values[track])));
    let mut words = relation.logic(&meter()).words(&own).unwrap();
    for word in &mut words {
        word.splice(1..1, vec![super::padding(&relation.numeration, word[0]); padding]);
    }
    let digits =
        (0..words.first().map_or(0, Vec::len)).flat_map(|place| words.iter().map(move |word| word[place]));
    let end = digits.fold(relation.table.start, |state, digit| relation.table.row(state)[usize::from(digit)]);
    assert_ne!(end, super::table::VOID);
    relation.table.accepts(end)
}

fn random_atom(rng: &mut Rng, logic: Logic) -> Result<(Relation, Meaning)> {
    let [x, y, z]: [Track; 3] = std::array::from_fn(|_| rng.usize(..TRACKS));
    let (a, b, c, m) = (rng.i64(-4..5), rng.i64(-4..5), rng.i64(-60..61) >> rng.u8(..3), rng.i64(1..7));
    let sum = Sum::atom(x).times(a).add(&Sum::atom(y).times(b)).plus(c);
    let value = move |v: [i64; TRACKS]| a * v[x] + b * v[y] + c;
    let list: Vec<u32> = (0..m).map(|_| rng.u32(..6)).collect();
    Ok(match rng.u8(..10) {
        0 => (logic.equal(&sum, &Sum::atom(z))?, Box::new(move |v| value(v) == v[z])),
        1 | 2 => (logic.less(&sum, &Sum::atom(z))?, Box::new(move |v| value(v) < v[z])),
        3 => (logic.divides(&m.into(), &sum)?, Box::new(move |v| value(v) % m == 0)),
        4 | 5 if !logic.numeration.is_binary() => {
            let meaning =
                move |v: [i64; TRACKS]| [x, y].iter().all(|&t| (0..4).contains(&v[t])) && v[x] ^ v[y] == v[z];
            (logic.tabulated(|x, y| x ^ y, [x, y, z], 3)?, Box::new(meaning))
        }
        6 if a < 0 || !logic.numeration.is_binary() => {
            let weights = Vec::from_iter(logic.numeration.weights().take(20));
            (logic.weight(x)?, Box::new(move |v| weights.contains(&v[x].into())))
        }
        4 => {
            let op = [|x, y| x & y, |x, y| x | y, |x, y| x ^ y][rng.usize(..3)];
            (logic.bitwise(op, [x, y, z])?, Box::new(move |v| op(v[x], v[y]) == v[z]))
        }
        5 => {
            let tally = if a < 0 { Tally::Modulo(m) } else { Tally::UpTo(m) };
            let count = move |ones: i64| if a < 0 { ones % m } else { ones.min(m) };
            let meaning = move |v: [i64; TRACKS]| v[x] >= 0 && count(v[x].count_ones().into()) == v[y];
            (logic.ones(x, tally, y)?, Box::new(meaning))
        }
        6 => (logic.highest_bit(x, y)?, Box::new(move |v| v[x] > 0 && v[y] == 1 << v[x].ilog2())),
        7 => (logic.among(x, &[a, b, c].map(Int::from))?, Box::new(move |v| [a, b, c].contains(&v[x]))),
        kind => (
            logic.look_up(&list, kind == 8, [x, y])?,
            Box::new(move |v| {
                (kind == 8 || (0..m).contains(&v[x])) && v[y] == i64::from(list[v[x].rem_euclid(m) as usize])
            }),
        ),
    })
}

fn random_sentence(rng: &mut Rng, depth: u32, logic: Logic) -> Result<(Relation, Meaning)> {
    let meter = logic.meter;
    if depth == 0 {
        return random_atom(rng, logic);
    }
    let ((a, f), (b, g)) = (random_sentence(rng, depth - 1, logic)?, random_sentence(rng, depth - 1, logic)?);
    let (x, y) = (rng.usize(..TRACKS), rng.usize(..TRACKS));
    let with = move |mut values: [i64; TRACKS], value| {
        values[x] = value;
        values
    };
    Ok(match rng.u8(..8) {
        0 => (a.not(meter)?, Box::new(move |v| !f(v))),
        1 => (a.or(&b, meter)?, Box::new(move |v| f(v) || g(v))),
        2 => (a.xor(&b, meter)?, Box::new(move |v| f(v) != g(v))),
        3 => (a.and_not(&b, meter)?, Box::new(move |v| f(v) && !g(v))),
        4 => (
            a.rename(|track| if track == x { y } else { track }, meter)?,
            Box::new(move |v| f(with(v, v[y]))),
        ),
        _ => {
            let [low, track, high] = [Sum::int(-WIDE), Sum::atom(x), Sum::int(WIDE)];
            let all = vec![a, b, logic.at_most(&low, &track)?, logic.at_most(&track, &high)?];
            let meaning = move |v| (-WIDE..=WIDE).any(|value| f(with(v, value)) && g(with(v, value)));
            (logic.exists(|track| track == x, all)?, Box::new(meaning))
        }
    })
}

#[test]
fn random_sentences_mean_what_they_say() -> Result<()> {
    let (mut rng, meter) = (Rng::with_seed(1), meter());
    let mut answers = [0; 2];
    for round in 0..1400 {
        let logic = systems(&meter)[if round % 2 == 0 { 0 } else { round as usize % 7 }];
        let Some((relation, meaning)) = attempt(meter.within(20 * MILLISECOND, |meter| {
            random_sentence(&mut rng, round / 2 % 4, Logic { meter, ..logic })
        }))?
        else {
            continue;
        };
        for _ in 0..100 {
            let size = 1 << rng.u32(..6);
            let values = std::array::from_fn(|_| rng.i64(-size..size));
            assert_eq!(
                contains(&relation, &values, rng.usize(..3)),
                meaning(values),
                "round {round}, {values:?}"
            );
            answers[usize::from(meaning(values))] += 1;
        }
        if logic.numeration.is_binary() {
            // Equal relations have equally small automata.
            let (other, _) = random_atom(&mut rng, logic)?;
            let twice = relation.xor(&other, &meter)?.xor(&other, &meter)?;
            assert_eq!(
                twice.states(),
                relation.and(&other.or(&other.not(&meter)?, &meter)?, &meter)?.states()
            );
        }
        let example = relation.example(&[0, 1, 2, 3]);
        assert_eq!(example.is_none(), relation.is_empty());
        assert!(example.is_none_or(|values| meaning(std::array::from_fn(|i| values[i].to_i64().unwrap()))));
    }
    assert!(answers.iter().all(|&count| count > 30_000), "{answers:?}");
    Ok(())
}

#[test]
fn unbounded_quantifiers_find_the_frobenius_number() -> Result<()> {
    let (meter, [n, x, y]) = (meter(), [0, 1, 2].map(Sum::atom));
    let binary = [(11, 13), (9, 20)].map(|coins| (coins, systems(&meter)[0]));
    for ((a, b), logic) in systems(&meter).into_iter().map(|logic| ((3, 5), logic)).chain(binary) {
        let natural = |number| logic.at_most(&Sum::int(0), number);
        let sum = logic.equal(&n, &x.times(a).add(&y.times(b)))?;
        let payable = logic.exists(|track| track > 0, vec![sum, natural(&x)?, natural(&y)?])?;
        assert_eq!(payable.not(&meter)?.least(&n.times(-1), &meter)?, Some(Int::small(a + b - a * b)));
        assert_eq!(payable.least(&n.times(-1), &meter)?, None);
        let gaps = natural(&n)?.and_not(&payable, &meter)?;
        assert_eq!(gaps.values(&n, 100, &meter)?.map(|gaps| gaps.len() as i64), Some((a - 1) * (b - 1) / 2));
        assert_eq!(payable.values(&n, 100, &meter)?, None);
    }
    Ok(())
}

/// Zero and the successor, which follows from the order of the words alone, fix addition.
#[test]
fn the_adder_of_each_system_obeys_the_axioms() -> Result<()> {
    let (meter, [x, y, z]) = (meter(), [0, 1, 2].map(Sum::atom));
    for logic in systems(&meter) {
        let compare =
            |&order: &std::cmp::Ordering, digits: &[u8]| Some(order.then(digits[0].cmp(&digits[1])));
        let natural = |signs: &[u8]| (signs == [0, 0]).then_some(std::cmp::Ordering::Equal);
        let before = |a, b| logic.machine(&[a, b], natural, compare, |order| order.is_lt());
        let between = logic.exists(|track| track == 9, vec![before(0, 9)?, before(9, 1)?])?;
        let next = before(0, 1)?.and_not(&between, &meter)?;
        let (sum, on) = (logic.equal(&x.clone().add(&y), &z)?, |relation: &Relation, tracks: [Track; 3]| {
            relation.rename(|track| tracks[track], &meter)
        });
        let with_zero = logic.all(vec![sum.clone(), logic.among(1, &[Int::ZERO])?])?.project(1, &meter)?;
        assert!(with_zero.xor(&logic.equal(&x, &z)?, &meter)?.is_empty());
        let stepped = logic.all(vec![on(&next, [1, 3, 0])?, on(&next, [2, 4, 0])?])?;
        assert!(sum.xor(&on(&sum, [0, 3, 4])?, &meter)?.and(&stepped, &meter)?.is_empty());
        assert!(!sum.and(&stepped, &meter)?.is_empty());
    }
    Ok(())
}

#[test]
fn paths_count_the_members_and_add_up_their_weights() -> Result<()> {
    let (mut rng, meter) = (Rng::with_seed(5), meter());
    for logic in systems(&meter).repeat(8) {
        let (relation, meaning) = random_sentence(&mut rng, 1, logic)?;
        let [x, y] = [0, 1].map(Sum::atom);
        let mut conjuncts = vec![relation.rename(|track| track % 2, &meter)?];
        for number in [&x, &y] {
            conjuncts.extend([logic.at_most(&Sum::int(-9), number)?, logic.at_most(number, &Sum::int(13))?]);
        }
        let members =
            (-9..=13).flat_map(|x| (-9..=13).map(move |y| [x, y, x, y])).filter(|&values| meaning(values));
        let expected = members.fold((0, 0), |(count, sum), [x, y, ..]| (count + 1, sum + 3 * x - y + 2));
        let found = logic.all(conjuncts)?.count(&x.times(3).sub(&y).plus(2), &13.into(), &meter)?;
        assert_eq!(found, (expected.0.into(), expected.1.into()));
    }
    Ok(())
}

#[test]
fn a_constant_costs_as_much_as_it_has_digits() -> Result<()> {
    let (meter, [x, y]) = (meter(), [0, 1].map(Sum::atom));
    let mut rng = Rng::with_seed(2);
    for logic in systems(&meter)[..3].repeat(10) {
        let (a, b, c) = (rng.i64(1..6), rng.i64(-5..6), rng.i64(-1 << 58..1 << 58) >> rng.u32(..50));
        let relation = logic.at_most(&x.times(a).add(&y.times(b)), &Sum::int(c))?;
        assert!(relation.states() < if logic.numeration.is_binary() { 4000 } else { 100_000 });
        for _ in 0..100 {
            let y = rng.i64(-1 << 58..1 << 58) >> rng.u32(..58);
            let x = (c - b * y) / a + (rng.i64(-1 << 40..1 << 40) >> rng.u32(..41));
            assert_eq!(contains(&relation, &[x, y], 1), a * x + b * y <= c);
        }
    }
    let huge = Int::small(10).pow(60);
    for logic in systems(&meter) {
        let above = logic.less(&Sum::int(&huge), &x.times(4))?;
        assert_eq!(above.least(&x.times(4), &meter)?, Some(&huge + 4));
    }
    Ok(())
}

#[test]
fn a_learner_that_is_told_its_mistakes_arrives() -> Result<()> {
    let (mut rng, meter) = (Rng::with_seed(3), meter());
    for logic in systems(&meter)[..3].repeat(10) {
        let (relation, _) = random_sentence(&mut rng, 1, logic)?;
        let relation = relation.rename(|track| track % 2, &meter)?;
        let oracle = |v: &[Int]| Ok(contains(&relation, &[0, 1].map(|i| v[i].to_i64().unwrap()), 0));
        let mut learner = Learner::new(vec![0, 1], Box::new(oracle), logic)?;
        let mut mistakes = 0;
        while let Some(values) = learner.guess()?.xor(&relation, &meter)?.example(&[0, 1]) {
            assert!(learner.teach(&values)?);
            mistakes += 1;
        }
        assert!(mistakes <= 4 * relation.states());
    }
    Ok(())
}

#[test]
fn work_and_memory_are_bounded() {
    let blow_up = |meter: &Meter| {
        let logic = systems(meter)[0];
        let each = [0, 1, 2].map(|track| logic.divides(&Int::small(1009), &Sum::atom(track)));
        logic.all(each.into_iter().collect::<Result<_>>()?).map(drop)
    };
    assert!(blow_up(&meter().slice(5 * MILLISECOND)).unwrap_err().is_inconclusive());
    assert_eq!(blow_up(&Budget::new().memory(1 << 20).start()).unwrap_err().kind(), ErrorKind::Memory);
}
