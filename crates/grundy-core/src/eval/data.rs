//! The values of expressions that are no numbers, or that are made from such.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::faults::{mistyped, outside, unbound};
use super::{Flow, GO_ON, Members, STOP, Scope, Visit, Words, binary_word, combinatorics};
use crate::datum::Several;
use crate::lang::Function;
use crate::{Binary, Clause, Collection, Datum, Error, Expr, Gathering, Node, Result, Set, Var};

/// The work of making a list, besides its items.
const ALLOCATION: u64 = 100;

static NO_MEMBERS: LazyLock<Datum> = LazyLock::new(|| Datum::of(Collection::Set, [0; 0]));

impl Scope<'_> {
    pub fn datum(&self, expr: &Expr) -> Result<Datum> {
        if expr.of_type().is_number() {
            return self.value(expr).map(Datum::Integer);
        }
        if let Some(held) = self.held(expr) {
            return self.meter.tick(8).map(|()| held.clone());
        }
        self.meter.tick(ALLOCATION)?;
        let datum = match expr.node() {
            Node::If(condition, then, otherwise) => {
                self.datum(if self.holds(condition)? { then } else { otherwise })
            }
            Node::Set(set) if matches!(&**set, Set::Items(items) if items.is_empty()) => {
                Ok(NO_MEMBERS.clone())
            }
            Node::Set(_) | Node::Call(Function::Union | Function::Intersection, _) => {
                self.gather(expr, Collection::Set)
            }
            Node::Comprehension(_)
            | Node::Call(Function::Partitions | Function::Subsets | Function::Runs, _) => {
                self.gather(expr, Collection::List)
            }
            Node::Call(function, arguments) => self.call(*function, arguments),
            _ => Err(unbound()),
        };
        datum.map_err(|error| error.at(expr.span()))
    }

    /// The value of an expression that only points into what is held already, without copying it.
    #[inline]
    pub(super) fn held<'s>(&'s self, expr: &'s Expr) -> Option<&'s Datum> {
        match expr.node() {
            Node::Datum(datum) => Some(datum),
            Node::Var(Var::Position(axis)) => self.others.get(*axis),
            Node::Var(Var::Param(place)) => self.arguments.get(*place)?.as_ref(),
            Node::Var(Var::Local(local)) => self.local(*local),
            Node::Call(function, arguments) => self.held_entry(*function, arguments),
            _ => None,
        }
    }

    pub(super) fn held_entry<'s>(&'s self, function: Function, arguments: &'s [Expr]) -> Option<&'s Datum> {
        match (function, arguments) {
            (Function::Entry, [list, index]) => {
                let list = self.held(list)?.as_several().filter(|list| list.kind != Collection::Text)?;
                list.items.get(usize::try_from(self.word(index)?).ok()?)
            }
            (Function::Unpack(count), [list]) => {
                self.held(list).filter(|list| list.as_several().is_some_and(|list| list.items.len() == count))
            }
            _ => None,
        }
    }

    /// The value of a list, a set or a text.
    pub(super) fn several(&self, expr: &Expr) -> Result<Arc<Several>> {
        match self.datum(expr)? {
            Datum::Several(several) => Ok(several),
            Datum::Integer(_) => Err(mistyped().at(expr.span())),
        }
    }

    /// Visits the entries of a list, a set or a text. Those that are made one by one are not kept.
    pub fn each(&self, expr: &Expr, visit: &mut Visit) -> Result<Flow> {
        match expr.node() {
            // Most comprehensions make a number of each entry of one list.
            Node::Comprehension(list)
                if let ([Clause::For(local, Set::Of(source))], true) =
                    (&list.clauses[..], list.head.is_numeric())
                    && let Some(Datum::Several(source)) = self.held(source)
                    && source.kind != Collection::Text =>
            {
                let against = self.against(&list.head, *local);
                let work = if against.is_some() { 6 } else { 5 + Scope::work(&list.head) };
                for item in &source.items {
                    self.meter.tick(work)?;
                    let word =
                        against.and_then(|(op, other)| binary_word(op, item.as_integer()?.to_i64()?, other));
                    let entry = match word {
                        Some(word) => visit(word.into()),
                        None => self.with(*local, item.clone(), |scope| match scope.word(&list.head) {
                            Some(word) => visit(word.into()),
                            None => visit(scope.datum(&list.head)?),
                        }),
                    };
                    if entry?.is_break() {
                        return Ok(STOP);
                    }
                }
                Ok(GO_ON)
            }
            Node::Call(Function::Runs, list) => self.runs(&list[0], visit),
            Node::Comprehension(list) => {
                self.turns(&list.clauses, &mut |scope| visit(scope.datum(&list.head)?))
            }
            Node::Call(Function::Partitions, n) => {
                combinatorics::partitions(&self.value(&n[0])?, self.meter, visit)
            }
            Node::Call(Function::Subsets, set) => {
                combinatorics::subsets(&*self.several(&set[0])?, self.meter, visit)
            }
            Node::Set(_) | Node::Call(Function::Union | Function::Intersection, _) => {
                let members = self.members_of(expr)?;
                members.need_an_end().map_err(|error| error.at(expr.span()))?;
                members.each(None, self.meter, &mut |member| visit(member.into()))
            }
            _ => {
                let several = self.several(expr)?;
                for item in &several.items {
                    self.meter.tick(5)?;
                    if visit(several.entry(item))?.is_break() {
                        return Ok(STOP);
                    }
                }
                Ok(GO_ON)
            }
        }
    }

    /// The operator and the value of y, if `head` is `local OP y` and y is the same for every value of `local`.
    fn against(&self, head: &Expr, local: usize) -> Option<(Binary, i64)> {
        let (Node::Binary(op, entry, other), local) = (head.node(), Var::Local(local)) else { return None };
        let is_fixed = matches!(other.node(), Node::Const(_) | Node::Var(_)) && other != entry;
        (matches!(entry.node(), Node::Var(var) if *var == local) && is_fixed)
            .then(|| Some((*op, self.word(other)?)))?
    }

    /// Visits `[start, length]` for each longest run of true entries.
    fn runs(&self, list: &Expr, visit: &mut Visit) -> Result<Flow> {
        let (mut start, mut at, mut pair) = (0usize, 0usize, Datum::of(Collection::List, [0, 0]));
        let mut end_run = |start: usize, at: usize| {
            self.meter.tick(30)?;
            pair.set_pair(start, at - start);
            visit(pair.clone())
        };
        let walk = self.each(list, &mut |entry| {
            at += 1;
            match entry.is_zero().then(|| std::mem::replace(&mut start, at)) {
                Some(start) if start + 1 < at => end_run(start, at - 1),
                _ => Ok(GO_ON),
            }
        })?;
        if walk.is_continue() && start < at { end_run(start, at) } else { Ok(walk) }
    }

    pub(super) fn gather(&self, expr: &Expr, kind: Collection) -> Result<Datum> {
        let mut items = Gathering::default();
        let _ = self.each(expr, &mut |item| items.push(item, self.meter).map(|()| GO_ON))?;
        Ok(items.finish(kind))
    }

    /// A set or a list of numbers, which may be endless.
    pub(super) fn members_of(&self, expr: &Expr) -> Result<Members> {
        let both = |sets: &[Expr]| {
            Ok::<_, Error>([self.members_of(&sets[0])?, self.members_of(&sets[1])?].map(Box::new))
        };
        Ok(match expr.node() {
            Node::Set(set) => self.members(set)?,
            Node::Call(Function::Union, sets) => both(sets).map(|[a, b]| Members::Union(a, b))?,
            Node::Call(Function::Intersection, sets) => {
                let mut sets = both(sets)?;
                sets.sort_by_key(|set| set.need_an_end().is_err());
                let [a, b] = sets;
                Members::Both(a, b)
            }
            _ => Members::Held(self.several(expr)?),
        })
    }

    /// `X[i]`
    pub(super) fn entry(&self, list: &Expr, index: &Expr) -> Result<Datum> {
        let (list, index) = (self.several(list)?, self.value(index)?);
        let item = index.to_usize().and_then(|index| list.items.get(index));
        item.map(|item| list.entry(item)).ok_or_else(|| outside(&index, list.items.len()))
    }

    /// `X[SET]`
    pub(super) fn slice(&self, list: &Expr, indexes: &Expr) -> Result<Datum> {
        let (list, mut chosen) = (self.several(list)?, Gathering::default());
        let len = list.items.len();
        match if let Node::Set(set) = indexes.node() { self.runs_of(set, len) } else { None } {
            Some([first, second]) => {
                chosen.reserve(first.len() + second.len());
                [first, second]
                    .into_iter()
                    .try_for_each(|run| chosen.extend(&list.items[run], self.meter))?;
            }
            None => drop(self.members_of(indexes)?.each(
                Some(&(len as i64 - 1).into()),
                self.meter,
                &mut |index| {
                    index
                        .to_usize()
                        .map_or(Ok(()), |at| chosen.push(list.items[at].clone(), self.meter))
                        .map(|()| GO_ON)
                },
            )?),
        }
        Ok(chosen.finish(in_order(&list)))
    }

    /// The indexes below `len` as two runs, for the usual slices: a range, perhaps without one index.
    fn runs_of(&self, set: &Set, len: usize) -> Option<[Range<usize>; 2]> {
        let clamp = |index: i64| index.clamp(0, len as i64) as usize;
        match set {
            Set::Range { low, high, step } if step.is(1) => {
                let end =
                    high.as_ref().map_or(Some(len), |high| Some(clamp(self.word(high)?.checked_add(1)?)))?;
                Some([clamp(self.word(low)?).min(end)..end, 0..0])
            }
            Set::Except(range, gap)
                if let (Set::Range { .. }, Set::Items(gap)) = (&**range, &**gap)
                    && let [gap] = &gap[..] =>
            {
                let ([Range { start, end }, _], gap) = (self.runs_of(range, len)?, self.word(gap)?);
                Some([start..clamp(gap).clamp(start, end), clamp(gap.checked_add(1)?).clamp(start, end)..end])
            }
            _ => None,
        }
    }
}

/// The kind of a collection's items in another order.
pub(super) fn in_order(several: &Several) -> Collection {
    if several.kind == Collection::Text { Collection::Text } else { Collection::List }
}
