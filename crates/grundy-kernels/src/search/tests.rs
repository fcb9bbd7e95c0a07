//! The searches, with their short cuts, against the definition.

use fastrand::Rng;

use super::RuleSearch;
use crate::testing::{meter, pick, random_splits, random_take_rules, try_rules};
use grundy_core::Position;

/// Whether the definition has a value for each position. Where it has, both searches agree with it.
fn agrees(text: &str, positions: impl Iterator<Item = Position>) -> bool {
    let (Ok(rules), meter) = (try_rules(text), meter()) else { return false };
    let [mut naive, mut values, mut outcomes] =
        [(); 3].map(|()| RuleSearch::new(rules.clone(), &meter).unwrap());
    let is_legal = |position: &Position| grundy_core::Mover::new(&rules, &meter).is_legal(position).unwrap();
    positions.filter(is_legal).all(|position| {
        let Ok(value) = naive.next_value(&position, &|_| None, false, &meter) else { return false };
        assert_eq!(values.value(&position, &meter).unwrap(), value, "{text} at {position}");
        assert_eq!(outcomes.wins(&position, &meter).unwrap(), value != 0, "{text} at {position}");
        true
    })
}

#[test]
fn generated_rules_have_the_values_and_outcomes_of_the_definition() {
    let (mut rng, heaps) = (Rng::with_seed(4), || [30, 7, 31, 18].into_iter().map(Position::from));
    let takes = (0..600).filter(|_| agrees(&random_take_rules(&mut rng), heaps())).count();
    let splits = (0..300).filter(|_| agrees(&random_splits(&mut rng), heaps())).count();
    assert!(takes > 300 && splits > 100, "{takes} {splits}");
}

#[test]
fn deep_play_and_numbers_past_a_word_change_nothing() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..20 {
        let text = pick(
            &mut rng,
            &["take 1, 2#", "take 1+#, 7; require n != 2#", "take k for k in 1..2+# if k != 2"],
        );
        assert!(agrees(&text, [5000, 99, 5001].into_iter().map(Position::from)), "{text}");
    }
    let growing = "(a, b) -> (a - 1, b * k) for k in {1, 2**31}; (a, b) -> (a - 2, b) if b % 3 == 1";
    assert!(agrees(growing, (0..12).map(|a| Position::from([a, 1]))));
}

#[test]
fn lists_that_are_cut_have_the_values_of_the_definition() {
    let mut rng = Rng::with_seed(6);
    let forms = [
        "[A[a..a+m-1] for (a, m) in runs([x < w for x in A])] for w in {x for x in A}",
        "[A[0..i-1], A[i+1+#..]] for i in 0..len(A)-1 if A[i] > #",
        "A[#+1..10**30] if len(A) > 0",
        "A[-#..len(A)-2] if len(A) > #",
        "[A[i..i] for i in 0..1100 + #] if len(A) > 68",
        "A[1.. step 2] if len(A) > #",
    ];
    for _ in 0..60 {
        let text = format!("A[] -> {}; A[] -> {}", pick(&mut rng, &forms), pick(&mut rng, &forms[..4]));
        let len = rng.choice([3, 12, 12, 70]).unwrap();
        let list = Position::list((0..len).map(|_| rng.i64(-1..9)));
        assert!(agrees(&text, [list].into_iter()), "{text}");
    }
}

#[test]
fn a_set_that_is_cut_from_a_list_has_no_repeats() {
    let text = "n -> n - 1, n - 2 if n > 1 and len([[1, 1], [2]][n % 2] except 4) == 1";
    assert!(agrees(text, (0..12).map(Position::from)));
}
