//! What a judge's layout reads, and where.

use std::collections::BTreeSet;

use grundy_core::lang::{Count, Item, Layout};

/// A variable that the input gives.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Count(usize),
    Param(usize),
}

/// `items`, and all the items in them.
pub(super) fn within(items: &[Item]) -> Vec<&Item> {
    let inner = items.iter().flat_map(|item| match item {
        Item::Repeat(_, item) | Item::Rest(item, _) => within(std::slice::from_ref(item)),
        Item::Group(items) | Item::Case(items) => within(items),
        _ => Vec::new(),
    });
    items.iter().chain(inner).collect()
}

/// The count that says how often `item` reads.
pub(super) fn count_of(item: &Item) -> Option<usize> {
    match item {
        Item::Repeat(Count::Named(count), _) | Item::Fill(Count::Named(count), _) => Some(*count),
        _ => None,
    }
}

pub(super) fn is_number(item: &Item) -> bool {
    matches!(item, Item::Number(_))
}

/// Whether a parameter is read in or after the first of `items` that reads a position's number.
pub(super) fn changes_late(items: &[Item]) -> bool {
    let first = items.iter().position(|item| within(std::slice::from_ref(item)).into_iter().any(is_number));
    within(&items[first.unwrap_or(items.len())..])
        .iter()
        .any(|item| matches!(item, Item::Param(_) | Item::Fill(..)))
}

/// Whether the components of one case may have different parameters.
pub(super) fn mixes_parameters(layout: &Layout) -> bool {
    let is_nested = |items| within(items).iter().any(|item| matches!(item, Item::Group(_)));
    within(&layout.items)
        .iter()
        .any(|item| matches!(item, Item::Case(items) if changes_late(items) && is_nested(items)))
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
    seen[1].extend(count_of(item).map(Slot::Count).filter(|slot| !visible.contains(slot)));
    let slot = match item {
        Item::Count(count) => Slot::Count(*count),
        Item::Param(param) | Item::Fill(_, param) => Slot::Param(*param),
        Item::Repeat(_, item) | Item::Rest(item, _) => {
            return share(item, layout, &mut visible.clone(), seen);
        }
        Item::Group(items) | Item::Case(items) => {
            items.iter().for_each(|item| share(item, layout, visible, seen));
            let has_numbers = items.iter().any(|item| axis_of(item).is_some());
            let is_needed = has_numbers || (matches!(item, Item::Case(_)) && !changes_late(items));
            let params = layout.params.iter().map(|param| Slot::Param(*param));
            return seen[1].extend(params.filter(|slot| is_needed && !visible.contains(slot)));
        }
        Item::Number(_) | Item::Skip => return,
    };
    visible.push(slot);
    if !seen[0].insert(slot) {
        seen[1].insert(slot);
    }
}
