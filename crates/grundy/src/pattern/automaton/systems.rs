//! Which systems of digits a sample may be automatic in.

use crate::pattern::Sample;
use grundy_core::Numeration;

/// The most letters. A place has one for each choice of its digits.
const MAX_LETTERS: usize = 300;
/// The greatest coefficient of a recurrence of one, two, three and four terms.
const MAX_COEFFICIENTS: [i64; 4] = [16, 16, 2, 1];
/// Where no slope tells them apart, recurrences with a greater first coefficient are left out, as they are many.
const BLIND_COEFFICIENT: i64 = 3;
/// How many systems are taken from a slope, and how large the numbers may be that relate it to their root.
const FROM_SLOPE: usize = 3;
const MAX_HEIGHT: i64 = 8;
/// A slope points to a system if it is nearer than this.
const MAX_DISTANCE: f64 = 0.005;
/// A ray holds the pairs whose slope is within this share of its last one's.
const RAY_WIDTH: f64 = 0.03;

/// The fewest digits first. Coefficients that never rise make the root a Pisot number (Brauer), as do `[c, -1]` and `[c, 0, 1]`.
fn all() -> Vec<Numeration> {
    let (mut lists, mut all) = (vec![Vec::new()], Vec::new());
    for most in MAX_COEFFICIENTS {
        let longer = |list: &Vec<i64>| {
            Vec::from_iter((1..=*list.last().unwrap_or(&most)).map(|next| [&list[..], &[next]].concat()))
        };
        lists = lists.iter().filter(|list| list.iter().all(|&c| c <= most)).flat_map(longer).collect();
        all.extend(lists.iter().cloned());
    }
    all.extend(
        (3..=MAX_COEFFICIENTS[1])
            .map(|c| vec![c, -1])
            .chain((1..=MAX_COEFFICIENTS[2]).map(|c| vec![c, 0, 1])),
    );
    // A power of a base has the automatic sets of that base.
    all.retain(
        |list| !matches!(list[..], [base] if (2..base).any(|root| (2..5).any(|e| root.pow(e) == base))),
    );
    let mut all = Vec::from_iter(all.iter().filter_map(|list| Numeration::new(list)));
    all.sort_by_key(|system| system.radix() + system.coefficients().len());
    all
}

/// The slope of the ray through the farthest losing pair, by least squares.
fn slope(sample: &Sample) -> Option<f64> {
    let pairs =
        || sample.marked.iter().map(|(pair, _)| (pair[0].min(pair[1]) as f64, pair[0].max(pair[1]) as f64));
    let (low, high) = pairs().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let ray = Vec::from_iter(pairs().filter(|(x, y)| (y * low / (x * high) - 1.0).abs() < RAY_WIDTH));
    let mean =
        |term: fn(f64, f64) -> f64| ray.iter().map(|&(x, y)| term(x, y)).sum::<f64>() / ray.len() as f64;
    let (x, y) = (mean(|x, _| x), mean(|_, y| y));
    Some((mean(|x, y| x * y) - x * y) / (mean(|x, _| x * x) - x * x)).filter(|slope| slope.is_finite())
}

/// How far a slope is from the simple numbers (p + qθ) / r, where θ is the system's root.
fn distance(slope: f64, system: &Numeration) -> f64 {
    let &[c, d] = system.coefficients() else { return f64::MAX };
    let root = (c as f64 + ((c * c + 4 * d) as f64).sqrt()) / 2.0;
    let pairs =
        (1..=MAX_HEIGHT).flat_map(|r| (-MAX_HEIGHT..=MAX_HEIGHT).filter(|&q| q != 0).map(move |q| (r, q)));
    let miss = |(r, q): (i64, i64)| {
        let rest = r as f64 * slope - q as f64 * root;
        (rest - rest.round()).abs() * ((r + q.abs()) * (r + q.abs()) * system.radix() as i64) as f64
    };
    pairs.map(miss).fold(f64::MAX, f64::min)
}

/// The systems that the sample points to, the likeliest first, and some others.
pub(super) fn candidates(sample: &Sample) -> (Vec<Numeration>, Vec<Numeration>) {
    let mut all = all();
    all.retain(|system| system.radix().saturating_pow(sample.arity as u32) <= MAX_LETTERS);
    // A move that divides by a number makes digits in that base matter.
    let is_written =
        |base: i64| sample.arity == 1 && sample.bases().iter().any(|&own| (1..6).any(|e| base.pow(e) == own));
    let mut likely = Vec::from_iter(
        all.iter().copied().filter(|system| matches!(system.coefficients(), &[base] if is_written(base))),
    );
    if let Some(slope) = sample.is_long().then(|| slope(sample)).flatten() {
        let mut distances = Vec::from_iter(all.iter().map(|&system| (distance(slope, &system), system)));
        distances.sort_by(|a, b| a.0.total_cmp(&b.0));
        distances.retain(|&(distance, _)| distance < MAX_DISTANCE);
        likely.extend(distances.iter().take(FROM_SLOPE).map(|&(_, system)| system));
    }
    all.retain(|system| match system.coefficients() {
        _ if likely.contains(system) => false,
        [_] => true,
        list => list[0] <= BLIND_COEFFICIENT,
    });
    (likely, all)
}
