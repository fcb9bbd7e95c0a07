//! How far the end of a sequence repeats, for every shift, in linear time.

/// For each shift p from 1 to `len / 2`, the pair (p, n0) with the least n0 such that
/// `at(n + p) == at(n)` for all n from n0 to the end. It holds 4 bytes for each shift given so far.
///
/// This is the Z algorithm, on the sequence read backwards. For an arithmetic period, pass the differences.
pub fn repeats<T: PartialEq>(len: usize, at: impl Fn(usize) -> T) -> impl Iterator<Item = (usize, usize)> {
    let mut matched: Vec<u32> = vec![0];
    let (mut left, mut right) = (0, 0);
    (1..=len.min(u32::MAX as usize) / 2).map(move |shift| {
        let mut run = if shift < right { (matched[shift - left] as usize).min(right - shift) } else { 0 };
        while shift + run < len && at(len - 1 - run) == at(len - 1 - shift - run) {
            run += 1;
        }
        if shift + run > right {
            (left, right) = (shift, shift + run);
        }
        matched.push(run.min(u32::MAX as usize) as u32);
        (shift, len - shift - run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluator;
    use crate::law::Period;
    use crate::testing::meter;

    #[test]
    fn repeats_agree_with_direct_comparison() {
        let mut rng = fastrand::Rng::with_seed(4);
        for len in 0..200 {
            let values: Vec<bool> = (0..len).map(|n| n % 3 == 0 || rng.u8(..16) == 0).collect();
            for (p, start) in repeats(len, |n| values[n]) {
                assert_eq!(
                    start,
                    (0..len - p).rev().find(|&n| values[n + p] != values[n]).map_or(0, |n| n + 1)
                );
            }
        }
    }

    #[test]
    fn a_period_is_reduced_and_its_formula_gives_its_values() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let (start, p, saltus) = (rng.usize(0..6), rng.usize(1..5), rng.u32(0..3));
            let mut values: Vec<u32> = (0..start + p).map(|_| rng.u32(0..3)).collect();
            (start..100).for_each(|n| values.push(values[n] + saltus));
            let period = Period::least(|n| values[n], start + 3, 6 * p, 6 * saltus);
            assert!(period.preperiod <= start && p % period.period == 0);
            let formula = period.listed();
            for (n, &value) in values.iter().enumerate() {
                assert_eq!(period.at(&n.into()), i64::from(value));
                assert_eq!(
                    Evaluator::new(&formula, &[]).value(&[n.into()], &meter()).unwrap(),
                    i64::from(value)
                );
            }
        }
    }
}
