//! What each function on lists, sets and texts computes.

use super::data::in_order;
use super::faults::{mistyped, outside};
use super::operator::at_least;
use super::{GO_ON, STOP, Scope, binary, combinatorics, graphs, primes};
use crate::datum::Several;
use crate::lang::Function;
use crate::{Binary, Collection, Datum, Error, Expr, Gathering, Int, Meter, Result};

impl Scope<'_> {
    pub(super) fn call(&self, function: Function, arguments: &[Expr]) -> Result<Datum> {
        let (meter, mut made) = (self.meter, Gathering::default());
        let several = |index: usize| self.several(&arguments[index]);
        let number = |index: usize| self.value(&arguments[index]);
        let truth = |holds: bool| Ok(i64::from(holds).into());
        let kind = match function {
            Function::Entry => return self.entry(&arguments[0], &arguments[1]),
            Function::Slice => return self.slice(&arguments[0], &arguments[1]),
            Function::Set => return self.gather(&arguments[0], Collection::Set),
            Function::Len => return Ok(several(0)?.items.len().into()),
            Function::Sum | Function::Min | Function::Max => return self.fold(function, &arguments[0]),
            Function::Any | Function::All => {
                let is_any = function == Function::Any;
                let settles = &mut |entry: Datum| Ok(if entry.is_zero() != is_any { STOP } else { GO_ON });
                return truth(self.each(&arguments[0], settles)?.is_break() == is_any);
            }
            Function::Compare(op) => {
                let (a, b) = (self.datum(&arguments[0])?, self.datum(&arguments[1])?);
                meter.tick(a.bytes().min(b.bytes()) / 8)?;
                return binary(op, &Int::small(a.cmp(&b) as i64), &Int::ZERO, meter).map(Datum::Integer);
            }
            Function::Contains => return truth(contains(&*several(1)?, &self.datum(&arguments[0])?, meter)?),
            Function::Distinct => return truth(is_distinct(&several(0)?.items, meter)?),
            Function::Unpack(count) => {
                let list = several(0)?;
                let message = format!("there are {count} names for a list of {} entries", list.items.len());
                return if list.items.len() == count {
                    Ok(Datum::Several(list))
                } else {
                    Err(Error::input(message))
                };
            }
            Function::NimProduct => {
                return combinatorics::nim_product(&number(0)?, &number(1)?, meter).map(Datum::Integer);
            }
            Function::Grid => return graphs::grid(&number(0)?, &number(1)?, meter),
            Function::Edges | Function::Arcs => {
                return graphs::joined(
                    &number(0)?,
                    [&*several(1)?, &*several(2)?],
                    function == Function::Edges,
                    meter,
                );
            }
            Function::Reach => {
                return graphs::reach(&*several(0)?, &number(1)?, &self.members_of(&arguments[2])?, meter);
            }
            // These are made one entry at a time.
            Function::Union
            | Function::Intersection
            | Function::Partitions
            | Function::Subsets
            | Function::Runs => {
                return Err(mistyped());
            }
            Function::List => {
                arguments.iter().try_for_each(|argument| made.push(self.datum(argument)?, meter))?;
                Collection::List
            }
            Function::Concat => {
                let (a, b) = (several(0)?, several(1)?);
                (a.kind == b.kind || b.items.is_empty()).then_some(()).ok_or_else(mistyped)?;
                [&a, &b].iter().try_for_each(|list| made.extend(&list.items, meter))?;
                a.kind
            }
            Function::Repeat => {
                let (list, times) = (several(0)?, number(1)?);
                let times = if times.is_negative() || list.items.is_empty() {
                    0
                } else {
                    times.to_u64().unwrap_or(u64::MAX)
                };
                // Refused at once, and not when the memory has run out.
                meter.lease(times.saturating_mul(size_of_val(&list.items[..]) as u64))?;
                (0..times).try_for_each(|_| made.extend(&list.items, meter))?;
                list.kind
            }
            Function::Sorted | Function::Reversed => {
                let list = several(0)?;
                made.extend(&list.items, meter)?;
                if function == Function::Reversed {
                    made.items_mut().reverse()
                } else {
                    sort(made.items_mut(), meter)?
                }
                in_order(&list)
            }
            Function::Put => {
                let (list, index, entry) = (several(0)?, number(1)?, self.datum(&arguments[2])?);
                let at = index.to_usize().filter(|&at| at < list.items.len());
                let at = at.ok_or_else(|| outside(&index, list.items.len()))?;
                let new = match list.kind {
                    Collection::Text => {
                        &entry.as_several().filter(|text| text.kind == list.kind).ok_or_else(mistyped)?.items
                            [..]
                    }
                    _ => std::slice::from_ref(&entry),
                };
                [&list.items[..at], new, &list.items[at + 1..]]
                    .iter()
                    .try_for_each(|items| made.extend(items, meter))?;
                list.kind
            }
            Function::Factors => {
                let n = number(0)?;
                at_least(1, &n, || "the argument of `factors`".to_owned())?;
                primes::factor(&n, meter)?
                    .into_iter()
                    .try_for_each(|prime| made.push(prime.into(), meter))?;
                Collection::List
            }
            Function::Text => {
                append_printed(&mut made, &self.datum(&arguments[0])?, meter)?;
                Collection::Text
            }
            Function::Join => {
                let (between, mut is_first) = (several(1)?, true);
                let _ = self.each(&arguments[0], &mut |entry| {
                    made.extend(if std::mem::take(&mut is_first) { &[] } else { &between.items }, meter)?;
                    append_printed(&mut made, &entry, meter).map(|()| GO_ON)
                })?;
                Collection::Text
            }
        };
        Ok(made.finish(kind))
    }

    /// `sum`, `min` or `max`.
    fn fold(&self, function: Function, list: &Expr) -> Result<Datum> {
        let mut result = (function == Function::Sum).then(|| Datum::from(0));
        let _ = self.each(list, &mut |entry| {
            result = Some(match (function, result.take(), entry) {
                (_, None, entry) => entry,
                (Function::Sum, Some(Datum::Integer(sum)), Datum::Integer(next)) => {
                    binary(Binary::Add, &sum, &next, self.meter)?.into()
                }
                (Function::Min, Some(least), entry) => least.min(entry),
                (_, Some(greatest), entry) => greatest.max(entry),
            });
            Ok(GO_ON)
        })?;
        result.ok_or_else(|| {
            let help = "guard it with `len(…) > 0`, or add an entry to fall back on, as in `max(A + [0])`";
            Error::input("the list is empty, so it has no least or greatest entry").with_help(help)
        })
    }
}

fn sort(items: &mut [Datum], meter: &Meter) -> Result<()> {
    let bytes: u64 = items.iter().map(Datum::bytes).sum();
    meter.tick(bytes / 8 * u64::from(items.len().max(1).ilog2())).map(|()| items.sort_unstable())
}

fn is_distinct(items: &[Datum], meter: &Meter) -> Result<bool> {
    let differ = |items: &[Datum]| items.array_windows().all(|[a, b]| a != b);
    meter.tick(3 * items.len() as u64)?;
    if !differ(items) || items.is_sorted() {
        return Ok(differ(items));
    }
    let mut sorted = Gathering::default();
    sorted.extend(items, meter)?;
    sort(sorted.items_mut(), meter).map(|()| differ(sorted.items_mut()))
}

/// As in Python, a text contains its pieces.
fn contains(list: &Several, entry: &Datum, meter: &Meter) -> Result<bool> {
    meter.tick(3 * list.items.len() as u64)?;
    Ok(match entry.as_several().filter(|_| list.kind == Collection::Text) {
        Some(piece) if piece.items.len() == 1 => list.items.contains(&piece.items[0]),
        Some(piece) => list.string().contains(&piece.string()),
        None => list.items.contains(entry),
    })
}

fn append_printed(text: &mut Gathering, datum: &Datum, meter: &Meter) -> Result<()> {
    let (mut printed, _lease) = (String::new(), meter.lease(3 * datum.bytes())?);
    meter.tick(2 * datum.bytes())?;
    datum.print(&mut printed);
    printed.chars().try_for_each(|c| text.push(u32::from(c).into(), meter))
}
