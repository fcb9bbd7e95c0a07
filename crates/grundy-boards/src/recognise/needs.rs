//! The turns of clauses at all positions at once: each with the elements that a position needs for it.

use super::pointwise::{is_countable, is_free, is_pointwise_set};
use grundy_core::eval::{Members, binary_word};
use grundy_core::lang::Function;
use grundy_core::{Binary, Clause, Datum, Error, Expr, GO_ON, Int, Node, Result, Scope, Set, Unary, Var};

/// A guard that can hold in more ways, or a rule that grows larger as its names are spelt out, is left to the search.
const MOST_WAYS: usize = 1 << 12;
const MOST_NODES: usize = 1 << 14;
/// The same for the elements of several ways, which take a megabyte that the budget does not see.
const MOST_ELEMENTS: usize = 1 << 18;

/// Elements, by their places on the board.
pub(super) type Elements = Vec<u32>;

/// A condition holds at the positions that contain one of these.
type Ways = Vec<Elements>;

pub(super) fn no_removal<T>() -> Result<T> {
    Err(Error::no_answer("the rules are not those of a removal game"))
}

/// One turn, seen from the whole board and from the empty one.
#[derive(Clone, Copy)]
pub(super) struct Turn<'t> {
    pub(super) elements: &'t [Int],
    pub(super) whole: &'t Scope<'t>,
    pub(super) empty: &'t Scope<'t>,
}

type Visit<'v> = dyn FnMut(Turn, &[u32]) -> Result<()> + 'v;

/// The clauses and what follows them, with each name for a set that reads the position spelt out after its `let`.
pub(super) fn spelt_out(clauses: &[Clause], last: &Expr) -> Result<(Vec<Clause>, Expr)> {
    let (mut clauses, mut last) = (clauses.to_vec(), last.clone());
    for place in 0..clauses.len() {
        let Clause::Let(local, value) = clauses[place].clone() else { continue };
        if !is_free(&value) {
            if value.reads() > MOST_NODES {
                return no_removal();
            }
            let spell = |expr: &Expr| expr.replace(Var::Local(local), &value);
            clauses[place + 1..]
                .iter_mut()
                .for_each(|clause| *clause = clause.map(spell, |set| set.map(&mut &spell)));
            last = spell(&last);
        }
    }
    Ok((clauses, last))
}

impl Turn<'_> {
    pub(super) fn place(&self, element: &Int) -> Option<u32> {
        self.elements.binary_search(element).ok().map(|place| place as u32)
    }

    fn with(&self, local: usize, value: Datum, task: impl FnOnce(Turn) -> Result<()>) -> Result<()> {
        let elements = self.elements;
        self.whole.with(local, value.clone(), |whole| {
            self.empty.with(local, value, |empty| task(Turn { elements, whole, empty }))
        })
    }

    /// Visits each turn of the clauses, once for each way in which a position that has `need` can come to it.
    pub(super) fn each(&self, clauses: &[Clause], need: &[u32], visit: &mut Visit) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else { return visit(*self, need) };
        self.whole.meter.tick(100 + need.len() as u64)?;
        let mut go_on = |local: usize, value: Datum, more: &[u32]| {
            self.with(local, value, |turn| turn.each(inner, &[need, more].concat(), visit)).map(|()| GO_ON)
        };
        let walk = match *clause {
            Clause::If(ref condition) => {
                let ways = self.ways(condition, true)?;
                return ways.iter().try_for_each(|way| self.each(inner, &[need, way].concat(), visit));
            }
            Clause::Let(local, ref value) if is_free(value) => go_on(local, self.whole.datum(value)?, &[]),
            // The name is not read, but its value might fail.
            Clause::Let(local, ref value) if is_countable(value) => {
                self.whole.datum(value).and_then(|_| go_on(local, self.empty.datum(value)?, &[]))
            }
            Clause::For(local, Set::Of(ref list)) if is_free(list) => {
                self.whole.each(list, &mut |entry| go_on(local, entry, &[]))
            }
            Clause::For(local, Set::Of(ref list))
                if let Node::Call(Function::Subsets, set) = list.node()
                    && is_countable(&set[0]) =>
            {
                let always = self.always(&Set::Of(set[0].clone()))?;
                self.whole.each(list, &mut |subset| {
                    let members = subset.as_several().into_iter().flat_map(|subset| subset.numbers());
                    let more =
                        members.map(|member| self.need(member, &always)).collect::<Result<Vec<_>>>()?;
                    go_on(local, subset, &Vec::from_iter(more.into_iter().flatten()))
                })
            }
            Clause::For(local, ref set) if is_pointwise_set(set) => {
                let always = self.always(set)?;
                self.whole.members(set)?.each(None, self.whole.meter, &mut |member| {
                    let more = self.need(&member, &always)?;
                    go_on(local, member.into(), more.as_slice())
                })
            }
            _ => no_removal(),
        };
        walk.map(drop)
    }

    /// The members that a pointwise set has at every position. It must have no others at the empty one.
    fn always(&self, set: &Set) -> Result<Members> {
        let (always, ever, meter) = (self.empty.members(set)?, self.whole.members(set)?, self.whole.meter);
        if !set.all(&is_free) {
            let _ = always.each(None, meter, &mut |member| {
                if ever.contains(&member, meter)? { Ok(GO_ON) } else { no_removal() }
            })?;
        }
        Ok(always)
    }

    /// What it takes for a member of a set at the whole board to be one at a position.
    fn need(&self, member: &Int, always: &Members) -> Result<Option<u32>> {
        Ok(if always.contains(member, self.whole.meter)? { None } else { self.place(member) })
    }

    /// The positions at which a condition is true, or else false, if no element can count against that.
    fn ways(&self, condition: &Expr, is_true: bool) -> Result<Ways> {
        let fixed = |holds: bool| Ok(Ways::from_iter((holds == is_true).then(Vec::new)));
        match condition.node() {
            _ if is_free(condition) => fixed(self.whole.holds(condition)?),
            Node::Unary(Unary::Not, inner) => self.ways(inner, !is_true),
            Node::If(choice, a, b) if is_free(choice) => {
                self.ways(if self.whole.holds(choice)? { a } else { b }, is_true)
            }
            Node::Binary(op @ (Binary::And | Binary::Or), a, b) => {
                let (first, is_both) = (self.ways(a, is_true)?, (*op == Binary::And) == is_true);
                if is_settled(&first, is_both) {
                    Ok(first)
                } else {
                    joined(first, self.ways(b, is_true)?, is_both)
                }
            }
            Node::In(member, set) if is_free(member) && is_pointwise_set(set) => {
                let (ever, always) = (self.whole.holds(condition)?, self.empty.holds(condition)?);
                match self.place(&self.whole.value(member)?).filter(|_| ever != always) {
                    None => fixed(ever),
                    Some(place) if ever == is_true => Ok(vec![vec![place]]),
                    Some(_) => no_removal(),
                }
            }
            Node::Call(function @ (Function::All | Function::Any), list)
                if let Node::Comprehension(list) = list[0].node() =>
            {
                let (is_all, (clauses, head)) =
                    ((*function == Function::All) == is_true, spelt_out(&list.clauses, &list.head)?);
                let mut ways = Ways::from_iter(is_all.then(Vec::new));
                self.each(&clauses, &[], &mut |turn, need| {
                    if is_all && !need.is_empty() {
                        return no_removal();
                    } else if !is_settled(&ways, is_all) {
                        let own = joined(vec![need.to_vec()], turn.ways(&head, is_true)?, true)?;
                        ways = joined(std::mem::take(&mut ways), own, is_all)?;
                    }
                    Ok(())
                })?;
                Ok(ways)
            }
            Node::Call(Function::Compare(op @ (Binary::Eq | Binary::Ne)), sets) => {
                self.counted(sets, &|count| (count == 0) == ((*op == Binary::Eq) == is_true))
            }
            Node::Binary(op, a, b) if op.is_comparison() && (is_free(a) || is_free(b)) => {
                let (len, other) = if is_free(a) { (b, a) } else { (a, b) };
                let (Node::Call(Function::Len, set), Some(other)) =
                    (len.node(), self.whole.value(other)?.to_i64())
                else {
                    return no_removal();
                };
                let compare = |count| {
                    if is_free(a) { binary_word(*op, other, count) } else { binary_word(*op, count, other) }
                };
                self.counted(set, &|count| compare(count) == Some(is_true.into()))
            }
            Node::Call(Function::Len, set) => self.counted(set, &|count| (count != 0) == is_true),
            _ => no_removal(),
        }
    }

    /// The positions at which a test `holds` for the size of a pointwise set, or of the difference between two.
    fn counted(&self, sets: &[Expr], holds: &dyn Fn(i64) -> bool) -> Result<Ways> {
        if !sets.iter().all(is_countable) {
            return no_removal();
        }
        let listed = |scope: &Scope| {
            let mut members = Vec::new();
            for set in sets {
                members.extend(
                    scope.datum(set)?.as_several().into_iter().flat_map(|set| set.numbers()).cloned(),
                );
            }
            scope.meter.tick(100 + 50 * members.len() as u64)?;
            members.sort();
            Ok::<_, Error>(Vec::from_iter(
                members.chunk_by(Int::eq).filter(|run| run.len() == 1).flatten().cloned(),
            ))
        };
        let (ever, always) = (listed(self.whole)?, listed(self.empty)?);
        let only = |own: &[Int], other: &[Int]| {
            Elements::from_iter(
                own.iter().filter(|x| other.binary_search(x).is_err()).filter_map(|x| self.place(x)),
            )
        };
        let (elements, step) = match (only(&ever, &always), only(&always, &ever)) {
            (gained, lost) if lost.is_empty() => (gained, 1),
            (gained, lost) if gained.is_empty() => (lost, -1),
            _ => return no_removal(),
        };
        let holds = |present: usize| holds(always.len() as i64 + step * present as i64);
        let Some(least) = (0..=elements.len()).find(|&present| holds(present)) else { return Ok(Vec::new()) };
        if (least..=elements.len()).all(holds) { choices(&elements, least) } else { no_removal() }
    }
}

/// Whether a conjunction, or else a disjunction, is the same whatever is joined to it.
fn is_settled(ways: &Ways, is_both: bool) -> bool {
    if is_both { ways.is_empty() } else { ways.iter().any(Vec::is_empty) }
}

fn joined(mut first: Ways, second: Ways, is_both: bool) -> Result<Ways> {
    let size = |ways: &Ways, times: usize| {
        ways.iter().map(Vec::len).sum::<usize>().saturating_mul(if is_both { times } else { 1 })
    };
    let (count, elements) = (
        first.len().max(1) * second.len().max(1),
        size(&first, second.len()).saturating_add(size(&second, first.len())),
    );
    match (is_both, &second[..]) {
        _ if count > MOST_WAYS || first.len() + second.len() > 2 && elements > MOST_ELEMENTS => {
            return no_removal();
        }
        (false, _) => first.extend(second),
        (true, [only]) => first.iter_mut().for_each(|way| way.extend(only)),
        (true, _) => {
            first = first.iter().flat_map(|a| second.iter().map(move |b| [&a[..], b].concat())).collect()
        }
    }
    Ok(first)
}

/// The subsets of this size.
fn choices(elements: &[u32], size: usize) -> Result<Ways> {
    let (mut ways, mut chosen) = (Ways::new(), Vec::from_iter(0..size));
    loop {
        ways.push(chosen.iter().map(|&place| elements[place]).collect());
        let Some(last) = (0..size).rfind(|&turn| chosen[turn] + size - turn < elements.len()) else {
            return Ok(ways);
        };
        let next = chosen[last] + 1;
        chosen[last..].iter_mut().zip(next..).for_each(|(place, next)| *place = next);
        if ways.len() * size > MOST_WAYS {
            return no_removal();
        }
    }
}
