use super::*;
use crate::testing::{meter, random_expr};
use crate::{Binary, Expr, Int, Scope, Var};

fn at(expr: &Expr, position: &[i64]) -> Option<Int> {
    Scope::new(&position.iter().map(|&n| n.into()).collect::<Vec<_>>(), &[], &meter()).value(expr).ok()
}

fn points() -> impl Iterator<Item = [i64; 2]> {
    let numbers = || (0..9).chain([15, 16, 31, 100]);
    numbers().flat_map(move |a| numbers().map(move |b| [a, b]))
}

#[test]
fn the_normal_form_keeps_every_value() {
    let mut rng = fastrand::Rng::with_seed(6);
    for _ in 0..3000 {
        let expr = random_expr(&mut rng, 2, 4);
        let (form, position) = (normal(&expr), [rng.i64(0..50), rng.i64(0..50)]);
        assert!(
            at(&expr, &position).is_none_or(|value| at(&form, &position) == Some(value)),
            "{expr:?} became {form:?}"
        );
    }
}

#[test]
fn spellings_of_a_quotient_have_one_form() {
    let n = Expr::position(0);
    let spellings =
        [&n - (&n + 1) / 2, n.clone().binary(Binary::Shr, 1), &n * 3 / 6, (&n + 2) / 2 - 1, &n * 2 / 2 / 2];
    assert!(spellings.iter().all(|spelling| normal(spelling) == &n / 2));
    assert_eq!(normal(&(&n / 2 / 3)), &n / 6);
}

#[test]
fn intervals_hold_every_value() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..4000 {
        let mut expr = random_expr(&mut rng, 2, 3);
        if rng.u8(..5) == 0 {
            let members = [0; 3].map(|_| crate::Int::from(rng.i64(-1..12)));
            expr = crate::Node::In(expr, Box::new(crate::Set::sorted(members))).into();
        }
        let sides = [0, 1].map(|_| (rng.i64(-5..40), rng.i64(1..9), rng.i64(0..6), rng.u8(..5) > 0));
        let domains = sides.map(|(low, stride, steps, ends)| {
            Interval::strided(
                Some(low.into()),
                ends.then(|| (low + stride * steps).into()),
                low.into(),
                stride.into(),
            )
            .unwrap()
        });
        let domain = |var| if var == Var::Position(0) { domains[0].clone() } else { domains[1].clone() };
        let interval = Interval::of(&expr, &domain, &meter());
        for _ in 0..12 {
            let position = sides.map(|(low, stride, steps, _)| low + stride * rng.i64(0..=steps));
            assert!(
                at(&expr, &position).is_none_or(|value| interval.contains(&value)),
                "{expr:?} at {position:?}: {interval:?}"
            );
        }
    }
}

#[test]
fn what_the_facts_imply_is_true() {
    let (mut rng, mut claims) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..4000 {
        let mut compare = |depth| {
            let op = rng.choice([Binary::Le, Binary::Lt, Binary::Ge, Binary::Ne]).unwrap();
            random_expr(&mut rng, 2, depth).binary(op, random_expr(&mut rng, 2, depth - 1))
        };
        let (premise, claim) = (compare(2), compare(3));
        let facts = Facts::new(&meter()).given(&premise);
        let (is_total, is_implied) = (facts.is_total(&claim), facts.imply(&claim));
        claims += usize::from(is_implied);
        for position in points().filter(|position| is_implied && at(&premise, position) == Some(Int::ONE)) {
            let value = at(&claim, &position);
            assert!(
                value != Some(Int::ZERO) && (value.is_some() || !is_total),
                "{premise:?}, so {claim:?}, at {position:?}"
            );
        }
    }
    assert!(claims > 400, "{claims}");
}

#[test]
fn rises_are_within_their_bounds() {
    let (mut rng, mut bounded) = (fastrand::Rng::with_seed(9), 0);
    for round in 0..4000 {
        let mut f = random_expr(&mut rng, 1, 3);
        if round % 4 == 0 {
            let op = rng.choice([Binary::Le, Binary::Gt, Binary::Eq, Binary::Ne]).unwrap();
            f = (Expr::position(0) * rng.i64(1..3))
                .binary(op, rng.i64(0..7))
                .select(f, random_expr(&mut rng, 1, 1));
        }
        if !Facts::new(&meter()).is_total(&f) {
            continue;
        }
        let rise = rise(&f, &Facts::new(&meter()));
        bounded += usize::from(rise.low.is_some() && !f.is_fixed());
        let values: Vec<Int> =
            (0..40).map(|n| at(&f, &[n]).unwrap_or_else(|| panic!("{f:?} fails at {n}"))).collect();
        assert!(values.windows(2).all(|pair| rise.contains(&(&pair[1] - &pair[0]))), "{f:?}: {rise:?}");
    }
    assert!(bounded > 600, "{bounded}");
}

#[test]
fn formulas_that_are_called_the_same_have_the_same_values() {
    let (mut rng, meter, mut alike) = (fastrand::Rng::with_seed(21), meter(), 0);
    let n = Expr::position(0);
    let test = |rng: &mut fastrand::Rng| {
        let side = |rng: &mut fastrand::Rng| match rng.u8(..4) {
            0 => Expr::int(rng.i64(-1..3)),
            1 => (&n + rng.i64(-1..2)) % rng.i64(2..4),
            2 => &n + rng.i64(-1..2),
            _ => Expr::int(0) * (Expr::int(1) / (&n - rng.i64(-1..3))),
        };
        use crate::lang::Binary::{Eq, Ge, Gt, Le, Lt, Ne};
        let (op, swaps) = (rng.choice([Eq, Ne, Lt, Le, Gt, Ge]).unwrap(), i64::from(rng.bool()));
        side(rng).binary(op, side(rng)).select(swaps, 1 - swaps)
    };
    for _ in 0..30_000 {
        let (known, new) = (test(&mut rng), test(&mut rng));
        if known != new && is_same(&known, &new, &Facts::new(&meter)) {
            alike += 1;
            for heap in 0..12 {
                let value = |expr| Scope::new(&[heap.into()], &[], &meter).value(expr).ok();
                assert!(
                    value(&known).is_none_or(|own| value(&new) == Some(own)),
                    "{known:?} and {new:?} at {heap}"
                );
            }
        }
    }
    assert!(alike > 100, "{alike}");
}

#[test]
fn shifts_and_rises_hold_where_they_are_claimed() {
    let (mut rng, meter, mut claims) = (fastrand::Rng::with_seed(22), meter(), [0; 2]);
    for _ in 0..6000 {
        let (f, period, start) =
            (random_expr(&mut rng, 1, 3), rng.choice([1, 2, 4, 12]).unwrap(), rng.i64(0..6));
        let at = |n: i64| Scope::new(&[n.into()], &[], &meter).value(&f).ok();
        if let Some(saltus) = shift(&f, &period.into(), Scope::new(&[start.into()], &[], &meter)) {
            claims[0] += usize::from(!f.is_fixed());
            (start..40).for_each(|n| {
                assert!(at(n).is_none_or(|own| at(n + period) == Some(own + &saltus)), "{f:?} at {n}")
            });
        }
        let facts = Facts::new(&meter);
        if let Some(most) = facts.is_total(&f).then(|| most_rise(&f, period, &facts)).flatten() {
            claims[1] += usize::from(!f.is_fixed());
            (0..40).for_each(|n| {
                assert!(at(n + period).zip(at(n)).is_none_or(|(b, a)| b - a <= most), "{f:?} at {n}")
            });
        }
    }
    assert!(claims.iter().all(|&count| count > 500), "{claims:?}");
}
