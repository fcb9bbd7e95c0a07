//! Heaps that each reach back by a distance of their own: `take 1..f(n)`, whatever f is.
//!
//! A value is among the options if the last heap that had it is within reach. A tree of minima over those last heaps
//! finds the least value that is not, in logarithmic time however the reach jumps about.

use std::sync::Arc;

use super::{Job, Kernel, Offer, Values, options_at};
use grundy_core::analysis::normal;
use grundy_core::{Clause, Expr, GO_ON, Int, Lease, Meter, Mover, Result, Rules, Scope, Set, Var};

/// Up to this many options at a typical heap, the compiler lists them faster than the tree is walked.
const MOST_LISTED: f64 = 200.0;
const TYPICAL_HEAP: i64 = 1000;
/// The work of a heap's walks up and down the tree.
const WALKS: u64 = 60;

struct Reach {
    rules: Arc<Rules>,
    /// The least heap that a heap can move to, if it is not below 0.
    farthest: Expr,
    /// A leaf for each value, with one more than the last heap that had it, and above them the minima.
    tree: Vec<u32>,
    lease: Lease,
}

pub(super) fn offer(job: &Job) -> Offer {
    let is_long = farthest(job.rules).is_some()
        && options_at(job.rules, &[TYPICAL_HEAP.into()], job.meter) > MOST_LISTED;
    if is_long { offer_at_any_reach(job) } else { Ok(None) }
}

pub(super) fn offer_at_any_reach(Job { rules, meter, .. }: &Job) -> Offer {
    let Some(farthest) = farthest(rules) else { return Ok(None) };
    let kernel =
        Reach { rules: Arc::new((*rules).clone()), farthest, tree: vec![0; 2], lease: meter.lease(0)? };
    Ok(Some((
        Box::new(kernel),
        "last-occurrence kernel",
        "a heap can move to all that are within its reach".to_owned(),
    )))
}

/// Where the moves are guards, and then one loop that leaves each heap from some bound up to n - 1: that bound.
fn farthest(rules: &Rules) -> Option<Expr> {
    let ([rule], [], 1, false) = (&rules.rules[..], &rules.requires[..], rules.arity(), rules.splits())
    else {
        return None;
    };
    let ((last, guards), [part], n) = (rule.clauses.split_last()?, &rule.parts[..], Expr::position(0)) else {
        return None;
    };
    let Set::Range { low, high: Some(high), step } = last.set()? else { return None };
    let (left, member) = (&part.position[0], Expr::from(Var::Local(last.local()?)));
    let is_same = |a: &Expr, b: Expr| a.is_numeric() && normal(&(a - b)).is(0) && is_total(a);
    (step.is(1) && guards.iter().all(|guard| guard.set().is_none())).then_some(())?;
    match () {
        () if low.is(1) && is_same(left, &n - &member) => Some(&n - high),
        () if matches!(last, Clause::For(..)) && *left == member && is_same(high, &n - 1) => {
            Some(low.clone())
        }
        () => None,
    }
}

/// Whether it is only sums, so that nothing which may fail has cancelled out of its normal form.
fn is_total(expr: &Expr) -> bool {
    use grundy_core::{Binary, Node};
    !expr.any(&|node| {
        !matches!(node, Node::Const(_) | Node::Var(_) | Node::Binary(Binary::Add | Binary::Sub, ..))
    })
}

impl Reach {
    /// The least value whose last heap is before `first`.
    fn mex(&mut self, first: u32) -> Result<usize> {
        let leaves = self.tree.len() / 2;
        if self.tree[1] > first {
            return self.widen(2 * leaves, []).map(|()| leaves);
        }
        let mut node = 1;
        while node < leaves {
            node = 2 * node + usize::from(self.tree[2 * node] > first);
        }
        Ok(node - leaves)
    }

    /// Makes the tree anew with this many leaves, and with the values of `heaps`, which start from 0.
    fn widen(&mut self, leaves: usize, heaps: impl IntoIterator<Item = u32>) -> Result<()> {
        self.lease.resize(3 * leaves as u64 * size_of::<u32>() as u64)?;
        let (mut tree, old) = (vec![0; 2 * leaves], &self.tree[self.tree.len() / 2..]);
        tree[leaves..][..old.len()].copy_from_slice(old);
        heaps.into_iter().zip(1..).for_each(|(value, after)| tree[leaves + value as usize] = after);
        (1..leaves).rev().for_each(|node| tree[node] = tree[2 * node].min(tree[2 * node + 1]));
        self.tree = tree;
        Ok(())
    }

    fn note(&mut self, value: usize, heap: u32) {
        let mut node = self.tree.len() / 2 + value;
        self.tree[node] = heap + 1;
        while node > 1 {
            node /= 2;
            self.tree[node] = self.tree[2 * node].min(self.tree[2 * node + 1]);
        }
    }
}

impl Kernel for Reach {
    fn extend(&mut self, values: &mut Values, len: usize, meter: &Meter) -> Result<()> {
        let (rules, mut reported) = (self.rules.clone(), meter.spent());
        let (rule, mover) = (&rules.rules[0], Mover::new(&rules, meter));
        // Only a fresh kernel has not seen the value 0, which is that of the heap 0.
        if self.tree[self.tree.len() / 2] == 0 {
            let most = values.iter().max().unwrap_or(0) as usize;
            self.widen((most + 1).next_power_of_two(), values.iter().take(u32::MAX as usize - 1))?;
        }
        while values.len() < len {
            let too_long = |_| grundy_core::Error::no_answer("this kernel stops at 2^32 heaps");
            let (heap, position) =
                (u32::try_from(values.len() + 1).map_err(too_long)? - 1, [Int::from(values.len())]);
            let mut first = heap;
            let _ = mover.turns(
                rule,
                &rule.clauses[..rule.clauses.len() - 1],
                &Scope::new(&position, &[], meter),
                &mut |scope| {
                    first = scope.value(&self.farthest)?.clamp(Int::ZERO, heap.into()).to_u64().unwrap_or(0)
                        as u32;
                    Ok(GO_ON)
                },
            )?;
            meter.tick(WALKS)?;
            let value = self.mex(first)?;
            self.note(value, heap);
            values.push(value as u32)?;
            values.report(len, &mut reported, meter);
        }
        Ok(())
    }

    fn cost(&self, len: f64, _: &Meter) -> f64 {
        len * (2 * WALKS + Scope::work(&self.farthest)) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{meter, naive, rules};

    #[test]
    fn any_reach_gives_the_values_of_the_definition() {
        let mut rng = fastrand::Rng::with_seed(4);
        let forms = [
            "take 1..C[n]",
            "n -> n - k if n > 0 for k in 1..C[n - 1]",
            "n -> m let r = C[n] if r % 7 != 3 for m in n - r..n - 1",
            "take 1..len([c for c in C[0..n] if c > n / 3])",
        ];
        for (form, most) in forms.into_iter().flat_map(|form| [2, 9, 70, 600].map(|most| (form, most))) {
            let reaches = Vec::from_iter((0..=300).map(|_| rng.i32(-1..most)));
            let rules = rules(&format!("param C = {reaches:?}; {form}"));
            let (farthest, lease) = (farthest(&rules).unwrap(), meter().lease(0).unwrap());
            let mut kernel = Reach { rules: rules.clone(), farthest, tree: vec![0; 2], lease };
            let mut values = Values::new(&meter()).unwrap();
            [77, 301].into_iter().for_each(|len| kernel.extend(&mut values, len, &meter()).unwrap());
            assert_eq!(values.iter().collect::<Vec<_>>(), naive(&rules, &[300]), "{form}");
        }
        let others =
            ["take 2..n", "take 1..n step 2", "n -> m for m in 0..n-2", "n -> n - k for k in 1..n if k != 3"];
        assert!(others.iter().all(|other| farthest(&rules(other)).is_none()));
    }
}
