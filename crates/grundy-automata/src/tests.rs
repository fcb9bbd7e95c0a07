//! Random sentences, against trying every value.

use fastrand::Rng;

use super::{Learner, Relation, Sum, Tally, Track};
use grundy_core::testing::meter;
use grundy_core::{Budget, ErrorKind, Int, MILLISECOND, Meter, Result};

const TRACKS: usize = 4;
/// Quantifiers range from minus this to this, beyond the free tracks, so that witnesses can be longer.
const WIDE: i64 = 11;

type Meaning = Box<dyn Fn([i64; TRACKS]) -> bool>;

fn contains(relation: &Relation, values: &[i64], padding: u32) -> bool {
    let digits = values.iter().map(|v| 65 - v.max(&!v).leading_zeros()).max().unwrap_or(1) + padding;
    let letter = |bit: u32| -> usize {
        relation.tracks.iter().enumerate().map(|(i, &t)| (values[t] >> bit.min(63) & 1) << i).sum::<i64>()
            as usize
    };
    relation.table.accepts((0..digits).rev().fold(0, |state, bit| relation.table.row(state)[letter(bit)]))
}

fn random_atom(rng: &mut Rng, meter: &Meter) -> Result<(Relation, Meaning)> {
    let [x, y, z]: [Track; 3] = std::array::from_fn(|_| rng.usize(..TRACKS));
    let (a, b, c, m) = (rng.i64(-4..5), rng.i64(-4..5), rng.i64(-20..21), rng.i64(1..7));
    let sum = Sum::atom(x).times(a).add(&Sum::atom(y).times(b)).plus(c);
    let value = move |v: [i64; TRACKS]| a * v[x] + b * v[y] + c;
    let list: Vec<u32> = (0..m).map(|_| rng.u32(..6)).collect();
    Ok(match rng.u8(..10) {
        0 => (Relation::equal(&sum, &Sum::atom(z), meter)?, Box::new(move |v| value(v) == v[z])),
        1 | 2 => (Relation::less(&sum, &Sum::atom(z), meter)?, Box::new(move |v| value(v) < v[z])),
        3 => (Relation::divides(&m.into(), &sum, meter)?, Box::new(move |v| value(v) % m == 0)),
        4 => {
            let op = [|x, y| x & y, |x, y| x | y, |x, y| x ^ y][rng.usize(..3)];
            (Relation::bitwise(op, [x, y, z], meter)?, Box::new(move |v| op(v[x], v[y]) == v[z]))
        }
        5 => {
            let tally = if a < 0 { Tally::Modulo(m) } else { Tally::UpTo(m) };
            let count = move |ones: i64| if a < 0 { ones % m } else { ones.min(m) };
            let meaning = move |v: [i64; TRACKS]| v[x] >= 0 && count(v[x].count_ones().into()) == v[y];
            (Relation::ones(x, tally, y, meter)?, Box::new(meaning))
        }
        6 => (Relation::highest_bit(x, y, meter)?, Box::new(move |v| v[x] > 0 && v[y] == 1 << v[x].ilog2())),
        7 => (
            Relation::among(x, &[a, b, c].map(Int::from), meter)?,
            Box::new(move |v| [a, b, c].contains(&v[x])),
        ),
        kind => (
            Relation::look_up(&list, kind == 8, [x, y], meter)?,
            Box::new(move |v| {
                (kind == 8 || (0..m).contains(&v[x])) && v[y] == i64::from(list[v[x].rem_euclid(m) as usize])
            }),
        ),
    })
}

fn random_sentence(rng: &mut Rng, depth: u32, meter: &Meter) -> Result<(Relation, Meaning)> {
    if depth == 0 {
        return random_atom(rng, meter);
    }
    let ((a, f), (b, g)) = (random_sentence(rng, depth - 1, meter)?, random_sentence(rng, depth - 1, meter)?);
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
            let all =
                vec![a, b, Relation::at_most(&low, &track, meter)?, Relation::at_most(&track, &high, meter)?];
            let meaning = move |v| (-WIDE..=WIDE).any(|value| f(with(v, value)) && g(with(v, value)));
            (Relation::exists(|track| track == x, all, meter)?, Box::new(meaning))
        }
    })
}

#[test]
fn random_sentences_mean_what_they_say() -> Result<()> {
    let (mut rng, meter) = (Rng::with_seed(1), meter());
    let mut answers = [0; 2];
    for round in 0..1200 {
        let (relation, meaning) = random_sentence(&mut rng, round % 4, &meter)?;
        for _ in 0..150 {
            let size = 1 << rng.u32(..6);
            let values = std::array::from_fn(|_| rng.i64(-size..size));
            assert_eq!(
                contains(&relation, &values, rng.u32(..3)),
                meaning(values),
                "round {round}, {values:?}"
            );
            answers[usize::from(meaning(values))] += 1;
        }
        // Equal relations have equally small automata.
        let (other, _) = random_atom(&mut rng, &meter)?;
        let twice = relation.xor(&other, &meter)?.xor(&other, &meter)?;
        assert_eq!(twice.states(), relation.and(&other.or(&other.not(&meter)?, &meter)?, &meter)?.states());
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
    for (a, b) in [(2, 3), (5, 7), (11, 13), (9, 20)] {
        let natural = |number| Relation::at_most(&Sum::int(0), number, &meter);
        let sum = Relation::equal(&n, &x.times(a).add(&y.times(b)), &meter)?;
        let payable = Relation::exists(|track| track > 0, vec![sum, natural(&x)?, natural(&y)?], &meter)?;
        assert_eq!(payable.not(&meter)?.least(&n.times(-1), &meter)?, Some(Int::small(a + b - a * b)));
        assert_eq!(payable.least(&n.times(-1), &meter)?, None);
        let gaps = natural(&n)?.and_not(&payable, &meter)?;
        assert_eq!(gaps.values(&n, 100, &meter)?.map(|gaps| gaps.len() as i64), Some((a - 1) * (b - 1) / 2));
        assert_eq!(payable.values(&n, 100, &meter)?, None);
    }
    Ok(())
}

#[test]
fn a_constant_costs_as_much_as_it_has_digits() -> Result<()> {
    let (meter, [x, y]) = (meter(), [0, 1].map(Sum::atom));
    let mut rng = Rng::with_seed(2);
    for _ in 0..40 {
        let (a, b, c) = (rng.i64(1..6), rng.i64(-5..6), rng.i64(-1 << 58..1 << 58) >> rng.u32(..50));
        let relation = Relation::at_most(&x.times(a).add(&y.times(b)), &Sum::int(c), &meter)?;
        assert!(relation.states() < 1500);
        for _ in 0..200 {
            let y = rng.i64(-1 << 58..1 << 58) >> rng.u32(..58);
            let x = (c - b * y) / a + (rng.i64(-1 << 40..1 << 40) >> rng.u32(..41));
            assert_eq!(contains(&relation, &[x, y], 1), a * x + b * y <= c);
        }
    }
    let huge = Int::small(10).pow(60);
    let above = Relation::less(&Sum::int(&huge), &x.times(4), &meter)?;
    assert_eq!(above.least(&x.times(4), &meter)?, Some(huge + 4));
    Ok(())
}

#[test]
fn a_learner_that_is_told_its_mistakes_arrives() -> Result<()> {
    let (mut rng, meter) = (Rng::with_seed(3), meter());
    for _ in 0..40 {
        let (relation, _) = random_sentence(&mut rng, 1, &meter)?;
        let relation = relation.rename(|track| track % 2, &meter)?;
        let oracle = |v: &[Int]| Ok(contains(&relation, &[0, 1].map(|i| v[i].to_i64().unwrap()), 0));
        let mut learner = Learner::new(vec![0, 1], Box::new(oracle), &meter)?;
        let mut mistakes = 0;
        while let Some(values) = learner.guess()?.xor(&relation, &meter)?.example(&[0, 1]) {
            learner.refute(&values)?;
            mistakes += 1;
        }
        assert!(mistakes <= 2 * relation.states());
    }
    Ok(())
}

#[test]
fn work_and_memory_are_bounded() {
    let blow_up = |meter: &Meter| {
        let each = [0, 1, 2].map(|track| Relation::divides(&Int::small(1009), &Sum::atom(track), meter));
        Relation::all(each.into_iter().collect::<Result<_>>()?, meter).map(drop)
    };
    assert!(blow_up(&meter().slice(5 * MILLISECOND)).unwrap_err().is_inconclusive());
    assert_eq!(blow_up(&Budget::new().memory(1 << 20).start()).unwrap_err().kind(), ErrorKind::Memory);
}
