//! Subtraction sets too large for a table, whose remainders modulo a period are known.
//!
//! The small amounts already reach every lower value. It remains that no amount, however large, joins two
//! heaps of one value, and that depends only on its remainder.

use num_integer::Integer;

use super::Criterion;
use crate::proof::Proof;
use grundy_core::eval::Members;
use grundy_core::law::repeats;
use grundy_core::{GO_ON, Int, Meter, Mex, Named, Period, Result, Rules, Scope};
use grundy_kernels::shape::{Amounts, Heap};
use grundy_kernels::table::Values;

/// Most endless sets have no period at all, so the search is kept short.
const MAX_TABLE: usize = 1 << 14;
/// The theorem on finite sets does as well for amounts up to this.
const SMALL: i64 = 1 << 10;

pub(super) fn criterion(rules: &Rules, meter: &Meter) -> Result<Option<Criterion>> {
    let Some(heap) = Heap::of(rules, meter) else { return Ok(None) };
    let is_small = heap.largest_amount(meter)?.is_some_and(|largest| largest <= SMALL);
    Ok(heap.subtraction_sets().filter(|_| !is_small).map(|sets| Criterion {
        tables: 4..MAX_TABLE,
        prove: Box::new(move |values, meter| prove(&sets, values, meter)),
    }))
}

/// Marks, among others perhaps, the remainder of every member from `from` on. `from` is above the modulus,
/// which is the length of `marks`. Returns why no remainder is missed.
fn mark_late(set: &Members, from: &Int, marks: &mut [bool], meter: &Meter) -> Result<Option<&'static str>> {
    let p = marks.len();
    let reduce = |number: &Int| number.mod_floor(&p.into()).to_usize().unwrap_or(0);
    let mut mark = |number: usize| marks[number % p] = true;
    meter.tick(50 * p as u64)?;
    Ok(Some(match set {
        Members::Range { high: Some(bound), .. } | Members::Upto(_, bound) if bound < from => {
            return Ok(None);
        }
        Members::Upto(set, _) | Members::Except(set, _) => return mark_late(set, from, marks, meter),
        Members::Range { low, high, step } => {
            let terms = high.as_ref().and_then(|high| ((high - low).div_floor(step) + 1).to_usize());
            let (low, step) = (reduce(low), reduce(step));
            (0..terms.unwrap_or(p).min(p)).for_each(|k| mark(low + k * step));
            "the remainders of a range repeat after p steps"
        }
        Members::Few(_) | Members::Sorted(_) | Members::Divisors(_) => {
            let _ = set.each(None, meter, &mut |member| {
                if member >= *from {
                    mark(reduce(&member));
                }
                Ok(GO_ON)
            })?;
            "a finite set is listed in full"
        }
        Members::Held(_) | Members::Union(..) | Members::Both(..) => {
            (0..p).for_each(mark);
            "every remainder is allowed for"
        }
        Members::Powers(base) if *base == 1 => return Ok(None),
        Members::Powers(base) => {
            let first =
                std::iter::successors(Some(Int::ONE), |power| Some(power * base)).find(|power| power >= from);
            let base = reduce(base);
            let remainders =
                std::iter::successors(first.as_ref().map(reduce), |power| Some(power * base % p));
            remainders.take(p).for_each(mark);
            "each remainder of a power fixes the next, so p powers in a row show them all"
        }
        Members::Named(Named::Squares) => {
            (0..p).for_each(|k| mark(k * k));
            "the remainders of the squares repeat after p of them"
        }
        Members::Named(Named::Triangulars) => {
            (0..2 * p).for_each(|k| mark(k * (k + 1) / 2));
            "the remainders of the triangular numbers repeat after 2p of them"
        }
        Members::Named(Named::Factorials) => {
            let (mut capped, mut remainder) = (Int::ONE, 1);
            for k in 1..p {
                (capped, remainder) = ((capped * Int::from(k)).min(from.clone()), remainder * k % p);
                if capped >= *from {
                    mark(remainder);
                }
            }
            mark(0);
            "p divides every factorial from p! on"
        }
        Members::Named(Named::Fibonacci) => {
            // Each pair also fixes the one before it, so the first pair comes round again.
            let first = (0, 1 % p);
            let next = |&(a, b): &(usize, usize)| Some((b, (a + b) % p)).filter(|&pair| pair != first);
            std::iter::successors(Some(first), next).for_each(|(a, _)| mark(a));
            "the remainders of the Fibonacci numbers were followed until their first pair came back"
        }
        Members::Named(Named::Primes) => {
            (0..p).filter(|remainder| remainder.gcd(&p) == 1).for_each(mark);
            "a prime above p has no factor in common with p"
        }
    }))
}

fn marked(marks: &[bool]) -> impl Iterator<Item = usize> {
    (0..marks.len()).filter(|&remainder| marks[remainder])
}

fn prove(sets: &[Amounts], values: &Values, meter: &Meter) -> Result<Option<Proof>> {
    let (len, g) = (values.len().min(MAX_TABLE), |n: usize| values.get(n));
    let half = len / 2;
    meter.tick(8 * len as u64)?;
    let Some((p, start)) = repeats(len, g).find(|&(p, start)| p < half && start + p <= half) else {
        return Ok(None);
    };
    let (mut small, mut is_late, mut grounds) = (Vec::new(), vec![false; p], Vec::new());
    for amounts in sets {
        small.extend(amounts.up_to(len, meter)?);
        let members = Scope::new(&[], &[], meter).members(&amounts.set)?;
        let why = mark_late(&members, &half.into(), &mut is_late, meter)?;
        grounds.extend(why.filter(|why| !grounds.contains(why)));
    }
    let mut is_any = is_late.clone();
    small.iter().for_each(|amount| is_any[amount % p] = true);
    meter.tick(4 * ((start + p) * p + p * small.len()) as u64)?;

    // The value of the heaps from `start` on that are congruent to n.
    let cycle = |n: usize| g(start + (n + p - start % p) % p);
    let joins_cycle = marked(&is_any).any(|r| (0..p).any(|n| cycle(n) == cycle(n + r)));
    // From a heap beyond the table, it takes more than half of the table to reach one before `start`.
    let joins_start = marked(&is_late).any(|r| (0..start).any(|n| g(n) == cycle(n + r)));
    let mut mex = Mex::default();
    let mut reaches_lower = |n: usize| {
        small.iter().filter(|&&amount| start + amount <= n).for_each(|amount| mex.insert(g(n - amount)));
        mex.take() == g(n)
    };
    if joins_cycle || joins_start || !(len - p..len).all(&mut reaches_lower) {
        return Ok(None);
    }
    let remainders: Vec<String> = marked(&is_any).map(|remainder| remainder.to_string()).collect();
    let mut argument = vec![
            "Let the values of a subtraction game repeat with period p to the end of a table. They repeat for ever \
             if each of the last p heaps reaches every lower value within the repeating part, and no amount has a \
             remainder modulo p that could lead from a later heap to an equal value."
                .to_owned(),
            format!("The rules' amounts do not depend on the heap. In a table of {len} heaps, the period is {p} from heap {start}."),
            format!("Modulo {p}, every amount is one of {}.", grundy_core::text::excerpt(&remainders.join(", "))),
        ];
    if !grounds.is_empty() {
        argument.push(format!("Those from {half} on are covered because {}.", grounds.join(", and ")));
    }
    argument.push(
        "Both conditions were checked for each heap of one period and each of these remainders.".to_owned(),
    );
    let reason = format!("a subtraction set whose remainders modulo {p} are all known");
    Ok(Some(Proof::new(Period::least(g, start, p, 0), reason, argument)))
}
