//! Games in which a move only takes from one heap.

use super::take::Take;
use super::{Amounts, Family, Window};
use grundy_core::analysis::{Facts, normal};
use grundy_core::{Binary, Expr, GO_ON, Int, Meter, Result, Rules, Scope, Set};

/// Each set is compared with all the others, so rules with more are left to the compiler.
const MAX_SETS: usize = 1 << 10;

/// The moves from a heap are the amounts of all its windows and sets.
///
/// They are those of the rules at every legal heap, and never lead from a legal heap to an illegal one.
#[derive(Clone)]
pub struct Heap {
    pub windows: Vec<Window>,
    pub sets: Vec<Amounts>,
    /// What is known of the symbolic parameters, and what had to be assumed of them.
    pub facts: Facts,
}

impl Heap {
    pub fn of(rules: &Rules, meter: &Meter) -> Option<Heap> {
        (rules.arity() == 1).then_some(())?;
        let facts = Facts::new(meter).given_all(rules.requires.iter().filter(|require| require.is_fixed()));
        let mut heap = Heap { windows: Vec::new(), sets: Vec::new(), facts };
        for family in Family::of(rules, &heap.facts)? {
            match Take::of(&family, &heap.facts)? {
                Take::Window(window) => heap.windows.push(window),
                Take::Amounts(Amounts { set: Set::Sorted(members), filter: None }) => {
                    let window =
                        |run: &[Int]| Window { low: Expr::int(&run[0]), high: run.last().map(Expr::int) };
                    heap.windows.extend(members.chunk_by(|a, b| a + 1 == *b).map(window));
                }
                Take::Amounts(amounts) if heap.sets.contains(&amounts) => {}
                Take::Amounts(amounts) => (heap.sets.len() < MAX_SETS).then(|| heap.sets.push(amounts))?,
            }
        }
        heap.merge_windows();
        Some(heap)
    }

    /// Joins the windows that touch, so that `take 1, 2, 3` is `take 1..3`.
    fn merge_windows(&mut self) {
        let (facts, mut windows) = (&self.facts, std::mem::take(&mut self.windows));
        windows.retain(|window| {
            window.high.as_ref().is_none_or(|high| !facts.at_least(&(&window.low - high), 1))
        });
        windows.sort_by(|a, b| a.low.cmp(&b.low));
        for next in windows {
            let touches = |last: &&mut Window| {
                facts.at_least(&(&next.low - &last.low), 0)
                    && last.high.as_ref().is_none_or(|high| facts.at_least(&(high - &next.low), -1))
            };
            let Some(last) = self.windows.last_mut().filter(touches) else {
                self.windows.push(next);
                continue;
            };
            last.high = last.high.take().zip(next.high).map(|(a, b)| {
                match (facts.at_least(&(&a - &b), 0), facts.at_least(&(&b - &a), 0)) {
                    (true, _) => a,
                    (_, true) => b,
                    _ => normal(&a.binary(Binary::Max, b)),
                }
            });
        }
    }

    /// Its only window, if that is all its moves.
    pub fn window(&self) -> Option<&Window> {
        if let ([window], []) = (&self.windows[..], &self.sets[..]) { Some(window) } else { None }
    }

    /// Whether its moves are only windows, and not only single amounts.
    pub(crate) fn slides(&self) -> bool {
        self.sets.is_empty() && self.windows.iter().any(|window| window.high.as_ref() != Some(&window.low))
    }

    /// All the amounts as sets, if this is a subtraction game: one whose amounts do not depend on the heap.
    pub fn subtraction_sets(&self) -> Option<Vec<Amounts>> {
        let as_set = |Window { low, high }: &Window| Amounts {
            set: Set::Range { low: low.clone(), high: high.clone(), step: Expr::int(1) },
            filter: None,
        };
        let sets = self.windows.iter().map(as_set).chain(self.sets.iter().cloned());
        self.windows.iter().all(Window::is_fixed).then(|| sets.collect())
    }

    /// A bound on the amounts of a subtraction game with bound parameters, if they are finitely many.
    pub fn largest_amount(&self, meter: &Meter) -> Result<Option<Int>> {
        let Some(sets) = self.subtraction_sets() else { return Ok(None) };
        let mut largest = Int::ZERO;
        for Amounts { set, .. } in &sets {
            if set.is_endless() {
                return Ok(None);
            }
            largest = largest
                .max(Scope::new(&[], &[], meter).members(set)?.greatest(None, meter)?.unwrap_or_default());
        }
        Ok(Some(largest))
    }
}

impl Amounts {
    /// The amounts up to `limit`, ascending. The parameters must be bound.
    pub fn up_to(&self, limit: usize, meter: &Meter) -> Result<Vec<usize>> {
        let mut amounts = Vec::new();
        self.each(limit, meter, &mut |amount| amounts.push(amount)).map(|()| amounts)
    }

    /// Visits what [`Amounts::up_to`] lists.
    pub fn each(&self, limit: usize, meter: &Meter, visit: &mut dyn FnMut(usize)) -> Result<()> {
        let scope = Scope::new(&[], &[], meter);
        let walk = scope.members(&self.set)?.each(Some(&limit.into()), meter, &mut |amount| {
            let amount = [amount];
            if self.filter.as_ref().map_or(Ok(true), |filter| scope.with_locals(&amount).holds(filter))? {
                amount[0].to_usize().into_iter().for_each(&mut *visit);
            }
            Ok(GO_ON)
        });
        walk.map(drop)
    }
}
