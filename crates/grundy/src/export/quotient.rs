//! A misère quotient as code: a step from the element of a sum to that of one more heap, and a test for a loss.

use std::collections::BTreeSet;

use super::code::{Kind, between};
use super::condition::is_in;
use super::method::Quotient;
use super::writer::Writer;
use crate::solve::HeapQuotient;
use grundy_core::law::look_up;
use grundy_core::{Expr, Int, Period, Set};

impl Quotient {
    /// `last` is the last heap that it must serve, unless it has a period.
    pub(super) fn new(found: &HeapQuotient, last: i64) -> Quotient {
        let monoid = found.proved.monoid();
        let listed = found.period.as_ref().map_or(found.last() + 1, |period| period.values.len());
        let heaps = Vec::from_iter((0..listed).map(|heap| found.element(&heap.into()).unwrap_or(0)));
        let kinds = Vec::from_iter(BTreeSet::from_iter(heaps.iter().copied()));
        let kind = |heap: usize| kinds.partition_point(|&own| own < heaps[heap]) as u32;
        let rows =
            (0..monoid.order()).flat_map(|sum| kinds.iter().map(move |&own| monoid.times(own, sum as _)));
        let cycle = |&element| {
            let mut powers = vec![0];
            loop {
                let next = monoid.times(powers[powers.len() - 1], element);
                match powers.iter().position(|&own| own == next) {
                    Some(index) => return [index, powers.len() - index].map(|own| own as i64),
                    None => powers.push(next),
                }
            }
        };
        let join = |[index, period]: [i64; 2], [first, own]: [i64; 2]| {
            [index.max(first), num_integer::lcm(period, own)]
        };
        Quotient {
            corner: Vec::from_iter(found.period.is_none().then_some(last)),
            kind: match &found.period {
                Some(own) => Period::least(kind, own.preperiod, own.period, 0).listed().expr,
                None => {
                    look_up(&Vec::from_iter((0..listed).map(|heap| kind(heap).into())), Expr::position(0))
                }
            },
            kinds: kinds.len() as i64,
            steps: rows.map(|sum| i64::from(sum).into()).collect(),
            losing: (0..monoid.order()).filter(|&own| monoid.values[own] == 0).map(Int::from).collect(),
            powers: kinds.iter().map(cycle).fold([0, 1], join),
            reason: found.proved.reason(),
        }
    }
}

impl Writer<'_> {
    /// Writes `add_heap` and `loses`.
    pub(super) fn quotient(&mut self, quotient: &Quotient) {
        let (lang, order) = (self.lang, quotient.steps.len() as i64 / quotient.kinds);
        let take_sum = |writer: &mut Writer| {
            let (var, name) = (writer.scope.spare(), writer.parameter("element", lang.integer(false)));
            writer.scope.bind(var, name.of(Kind::Long, between(0, order - 1)));
            Expr::from(var)
        };
        self.function(lang.function, "add_heap", lang.integer(false), |writer| {
            let sum = take_sum(writer);
            writer.take_position("");
            let step = writer.long(&look_up(&quotient.steps, sum * quotient.kinds + &quotient.kind));
            writer.result(&step);
        });
        self.function(lang.function, "loses", "bool", |writer| {
            let sum = take_sum(writer);
            let test = writer.test(&is_in(&sum, &Set::sorted(quotient.losing.iter().cloned())));
            writer.result(&test);
        });
    }
}
