//! What a judge's layout reads, and where.

use std::collections::BTreeSet;

use grundy_core::lang::{Count, Item, Layout};

/// A variable that the input gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Count(usize),
    Param(usize),
}

/// Whether `item`, or any item in it, passes `test`.
pub(super) fn has(item: &Item, test: &dyn Fn(&Item) -> bool) -> bool {
    test(item)
        || match item {
            Item::Repeat(_, item) | Item::Rest(item, _) => has(item, test),
            Item::Group(items) | Item::Case(items) => items.iter().any(|item| has(item, test)),
            _ => false,
        }
}

pub(super) fn is_number(item: &Item) -> bool {
    matches!(item, Item::Number(_))
}

fn is_param(item: &Item) -> bool {
    matches!(item, Item::Param(_) | Item::Fill(..))
}

/// Whether a parameter is read in or after the first of `items` that reads a position's number.
pub(super) fn changes_late(items: &[Item]) -> bool {
    items.iter().skip_while(|item| !has(item, &is_number)).any(|item| has(item, &is_param))
}

/// Whether the components of one case may have different parameters.
pub(super) fn mixes_parameters(layout: &Layout) -> bool {
    let mixes = |item: &Item| match item {
        Item::Case(items) => {
            let is_nested = |item: &Item| has(item, &|item| matches!(item, Item::Group(_)));
            changes_late(items) && items.iter().any(is_nested)
        }
        _ => false,
    };
    layout.items.iter().any(|item| has(item, &mixes))
}

/// The number that an item reads directly, however often, if it reads one.
pub(super) fn axis_of(item: &Item) -> Option<usize> {
    match item {
        Item::Number(axis) => Some(*axis),
        Item::Repeat(_, item) | Item::Rest(item, _) => axis_of(item),
        _ => None,
    }
}

/// The slots that cannot be declared where they are read.
pub(super) fn shared_slots(layout: &Layout) -> BTreeSet<Slot> {
    let mut seen = <[BTreeSet<Slot>; 2]>::default();
    share(&Item::Group(layout.items.clone()), layout, &mut Vec::new(), &mut seen);
    let [_, shared] = seen;
    shared
}

/// `seen` holds the slots that have been read, and those that are shared.
fn share(item: &Item, layout: &Layout, visible: &mut Vec<Slot>, seen: &mut [BTreeSet<Slot>; 2]) {
    if let Item::Repeat(Count::Named(count), _) | Item::Fill(Count::Named(count), _) = item {
        seen[1].extend(Some(Slot::Count(*count)).filter(|slot| !visible.contains(slot)));
    }
    let slot = match item {
        Item::Count(count) => Slot::Count(*count),
        Item::Param(param) | Item::Fill(_, param) => Slot::Param(*param),
        Item::Repeat(_, item) | Item::Rest(item, _) => {
            return share(item, layout, &mut visible.clone(), seen);
        }
        Item::Group(items) | Item::Case(items) => {
            items.iter().for_each(|item| share(item, layout, visible, seen));
            let needed = layout.params.iter().map(|param| Slot::Param(*param));
            let is_needed = matches!(item, Item::Case(_)) || items.iter().any(|item| axis_of(item).is_some());
            let is_direct = items.iter().any(|item| axis_of(item).is_some()) || !changes_late(items);
            return seen[1].extend(needed.filter(|slot| is_needed && is_direct && !visible.contains(slot)));
        }
        Item::Number(_) | Item::Skip => return,
    };
    visible.push(slot);
    if !seen[0].insert(slot) {
        seen[1].insert(slot);
    }
}
