//! The verifier of misère quotients. It shares no code with the search, and the manual has its proofs.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use grundy_core::{Error, Lease, Meter, Period, Result, Rules};
use grundy_kernels::quotient::{Element, Monoid, Options};
use grundy_kernels::shape::{Reach, take_and_break};
use grundy_kernels::table::{Cells, Values};

/// The misère quotient of some heaps. Only [`Verified::new`] can make one.
pub(crate) struct Verified {
    monoid: Monoid,
    _lease: Lease,
}

/// The heaps 0, 1, 2, … of a take-and-break game, by their numbers in a monoid.
#[derive(Clone)]
pub(crate) struct Series {
    pub(crate) reach: Reach,
    pub(crate) heaps: Vec<u32>,
}

/// All that the checks see of a heap: its element, and those of its options.
type Transition = (usize, BTreeSet<usize>);

fn need(holds: bool, fault: &str) -> Result<()> {
    if holds {
        Ok(())
    } else {
        Err(Error::no_answer(format!("the monoid is not the misère quotient: {fault}")))
    }
}

impl Verified {
    /// `moves` has the options of each heap.
    pub(crate) fn new(monoid: &Monoid, moves: &[Options], meter: &Meter) -> Result<Verified> {
        let (Monoid { products, values, cap, heaps }, order) = (monoid, monoid.order());
        let _lease = meter.lease(Monoid::bytes(order) + 2 * heaps.len() as u64)?;
        let is_table = order > 0 && products.len() == order * order && heaps.len() == moves.len();
        need(is_table && products.iter().chain(heaps).all(|&x| usize::from(x) < order), "it is no table")?;
        let mut transitions = BTreeSet::new();
        for (heap, options) in moves.iter().enumerate() {
            meter.tick(100 + 40 * options.len() as u64)?;
            need(options.iter().flatten().all(|&part| (part as usize) < heap), "play may not end")?;
            need(!options.is_empty() || heaps[heap] == 0, "a heap with no move is not the identity")?;
            let times = |sum: usize, &part: &u32| {
                usize::from(products[sum * order + usize::from(heaps[part as usize])])
            };
            let left = BTreeSet::from_iter(options.iter().map(|option| option.iter().fold(0, times)));
            transitions.extend((!left.is_empty()).then_some((heaps[heap].into(), left)));
        }
        let rows = Vec::from_iter(products.chunks(order));
        is_reduced_monoid(&rows, values, &transitions, meter)?;
        need(
            values[0] == 1 && values.iter().all(|value| value <= cap),
            "the empty sum has not the value 1, or one is too great",
        )?;
        for value in (0..*cap).filter(|value| values.iter().any(|own| own >= value)) {
            obeys_the_mex(value, &rows, values, &transitions, meter)?;
        }
        Ok(Verified { monoid: monoid.clone(), _lease })
    }

    pub(crate) fn monoid(&self) -> &Monoid {
        &self.monoid
    }
}

fn is_reduced_monoid(
    rows: &[&[Element]],
    values: &[u8],
    heaps: &BTreeSet<Transition>,
    meter: &Meter,
) -> Result<()> {
    let (order, times) = (rows.len(), |x: usize, y: usize| usize::from(rows[x][y]));
    let (_lease, mut seen) = (meter.lease((order * order) as u64)?, FxHashSet::default());
    for x in 0..order {
        meter.tick(6 * order as u64)?;
        need(
            times(0, x) == x && (0..x).all(|y| times(x, y) == times(y, x)),
            "it is not commutative with the identity 1",
        )?;
        need(
            seen.insert(Vec::from_iter((0..order).map(|y| values[times(x, y)]))),
            "no sum tells two elements apart",
        )?;
    }
    // Light's test: what associates with every pair is closed under products, so generators will do.
    let (mut generated, mut is_generated) = (vec![0], Vec::from_iter((0..order).map(|x| x == 0)));
    for &(heap, _) in heaps {
        let mut done = if is_generated[heap] { generated.len() } else { 0 };
        for x in (0..order).filter(|_| !is_generated[heap]) {
            meter.tick(order as u64)?;
            let (left, own) = (rows[times(x, heap)], rows[x]);
            need(
                left.iter().zip(rows[heap]).all(|(&xy, &y)| xy == own[usize::from(y)]),
                "it is not associative",
            )?;
        }
        while let Some(sum) = generated.get(done).map(|&x| times(x, heap)) {
            generated.extend((!std::mem::replace(&mut is_generated[sum], true)).then_some(sum));
            done += 1;
        }
    }
    need(generated.len() == order, "the heaps do not generate it")
}

/// No move keeps `value`, and a sum with a move and a greater value has one to it. For 0, that is a loss.
fn obeys_the_mex(
    value: u8,
    rows: &[&[Element]],
    values: &[u8],
    heaps: &BTreeSet<Transition>,
    meter: &Meter,
) -> Result<()> {
    let (order, times) = (rows.len(), |x: usize, y: usize| usize::from(rows[x][y]));
    let _lease = meter.lease(order as u64 * (9 * order as u64 + 60 * heaps.len() as u64))?;
    // For each heap: beside which elements a move in it leaves the value, and the elements that it turns into each.
    let mut tables = Vec::new();
    for (heap, options) in heaps {
        meter.tick((order * (40 + options.len())) as u64)?;
        let leaves = Vec::from_iter(
            (0..order).map(|x| options.iter().any(|&option| values[times(option, x)] == value)),
        );
        need((0..order).all(|x| !leaves[x] || values[times(*heap, x)] != value), "a move keeps the value")?;
        let mut factors = vec![Vec::new(); order];
        (0..order).for_each(|x| factors[times(*heap, x)].push(x as Element));
        tables.push((*heap, leaves, factors));
    }
    // The pairs (before, after) that split a sum of a greater value, with no such move in the first part.
    let mut pending =
        Vec::from_iter((0..order).filter(|&sum| values[sum] > value).map(|sum| (0, sum as Element)));
    let mut is_reached = vec![false; order * order];
    while let Some((before, after)) = pending.pop() {
        let mut work = 4 * tables.len();
        for (heap, leaves, factors) in &tables {
            let (longer, rests) = (times(before.into(), *heap), &factors[usize::from(after)]);
            for &rest in rests.iter().filter(|&&rest| !leaves[times(before.into(), rest.into())]) {
                need(rest != 0, "a sum has no move to a lesser value")?;
                if !std::mem::replace(&mut is_reached[longer * order + usize::from(rest)], true) {
                    pending.push((longer as Element, rest));
                }
            }
            work += 2 * rests.len();
        }
        meter.tick(work as u64)?;
    }
    Ok(())
}

impl Series {
    /// With no heaps yet, if the periodicity theorem covers these bound rules.
    pub(crate) fn of(rules: &Rules, meter: &Meter) -> Option<Series> {
        let game = rules.requires.is_empty().then(|| take_and_break(rules, meter))??;
        Some(Series { reach: game.reach()?, heaps: Vec::new() })
    }

    /// The elements of all heaps, if those so far repeat for as long as the theorem asks. It holds if `monoid` is verified.
    pub(crate) fn period(&self, monoid: &Monoid, meter: &Meter) -> Result<Option<Period>> {
        let mut values = Values::new(meter)?;
        meter.tick(5 * self.heaps.len() as u64)?;
        values.cells = Cells::U16(self.heaps.iter().map(|&heap| monoid.heaps[heap as usize]).collect());
        let found = self.reach.proved_period(&values, meter)?;
        Ok(found.map(|found| Period::least(|n| values.get(n), found.preperiod, found.period, 0)))
    }
}
