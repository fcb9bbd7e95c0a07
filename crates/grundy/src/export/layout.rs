//! What a judge's layout reads, and where.

use std::collections::BTreeSet;

use grundy_core::lang::{Group, Item, Layout};
use grundy_core::{Clause, Rule};

/// The variable of exported code for a place in the frame. A parameter and what is read for it share one.
pub(super) fn slot(layout: &Layout, place: usize) -> usize {
    let variable = place.checked_sub(layout.first_variable).and_then(|index| layout.variables.get(index));
    variable.and_then(|variable| variable.param).unwrap_or(place)
}

fn adds(item: &Item) -> bool {
    matches!(item, Item::Number(..) | Item::Group(Group { origin: Some(_), .. }))
}

/// Whether a parameter is read in or after the first of `items` that reads a position's number or adds a component.
pub(super) fn changes_late(layout: &Layout, items: &[Item]) -> bool {
    let first = items.iter().position(|item| Item::all(std::slice::from_ref(item)).into_iter().any(adds));
    let sets = Item::all(&items[first.unwrap_or(items.len())..]).into_iter().flat_map(Item::sets);
    sets.into_iter().any(|place| slot(layout, place) != place)
}

fn cases(layout: &Layout) -> impl Iterator<Item = &Group> {
    Item::all(&layout.items)
        .into_iter()
        .filter_map(|item| if let Item::Case(case) = item { Some(case) } else { None })
}

pub(super) fn has_one_case(layout: &Layout) -> bool {
    cases(layout).count() == 1 && layout.items.iter().any(|item| matches!(item, Item::Case(_)))
}

/// Whether the components of one case may have different parameters.
pub(super) fn mixes_parameters(layout: &Layout) -> bool {
    let is_nested = |items| {
        Item::all(items).iter().any(|item| matches!(item, Item::Group(Group { origin: Some(_), .. })))
    };
    cases(layout).any(|case| changes_late(layout, &case.items) && is_nested(&case.items))
}

/// At least and at most how many components a group has, where 2 stands for any more.
fn components(Group { items, arrow, .. }: &Group) -> [usize; 2] {
    let of_item = |item: &Item| match item {
        Item::Number(axis, ..) => [usize::from(*axis == 0); 2],
        Item::Group(group) => components(group),
        _ => [0, 2 * usize::from(Item::all(item.children()).into_iter().any(adds))],
    };
    let of_rule = |rule: &Rule| match (rule.parts.iter().all(|part| part.is_plain()), rule.parts.len()) {
        (true, len) if rule.clauses.iter().all(|clause| matches!(clause, Clause::Let(..))) => [len; 2],
        (true, len) if !rule.clauses.iter().any(|clause| matches!(clause, Clause::For(..))) => [0, len],
        _ => [0, 2],
    };
    items
        .iter()
        .map(of_item)
        .chain(arrow.iter().map(of_rule))
        .fold([0; 2], |[a, b], [least, most]| [a + least, b + most])
}

/// Whether no case has more than one component.
pub(super) fn has_lone_components(layout: &Layout) -> bool {
    cases(layout).all(|case| components(case)[1] <= 1)
}

/// Whether every case has exactly one.
pub(super) fn has_one_component(layout: &Layout) -> bool {
    cases(layout).all(|case| components(case) == [1; 2])
}

/// The number that an item reads directly, however often, if it reads one.
pub(super) fn axis_of(item: &Item) -> Option<usize> {
    match item {
        Item::Number(axis, ..) => Some(*axis),
        Item::Repeat(repeat) => axis_of(&repeat.item),
        _ => None,
    }
}

/// The slots that cannot be declared where they are read, since they are read twice or used beyond that block.
/// `uses` gives the places that an item reads once its own items are done.
pub(super) fn shared_slots(layout: &Layout, uses: &dyn Fn(&Item) -> Vec<usize>) -> BTreeSet<usize> {
    let mut sharing = Sharing { layout, uses, read: BTreeSet::new(), shared: BTreeSet::new() };
    let mut visible = Vec::new();
    layout.items.iter().for_each(|item| sharing.item(item, &mut visible));
    sharing.shared.intersection(&sharing.read).copied().collect()
}

struct Sharing<'s> {
    layout: &'s Layout,
    uses: &'s dyn Fn(&Item) -> Vec<usize>,
    read: BTreeSet<usize>,
    shared: BTreeSet<usize>,
}

impl Sharing<'_> {
    fn note(&mut self, used: Vec<usize>, visible: &[usize]) {
        self.shared.extend(
            used.into_iter().map(|place| slot(self.layout, place)).filter(|slot| !visible.contains(slot)),
        );
    }

    fn item(&mut self, item: &Item, visible: &mut Vec<usize>) {
        if let Item::Repeat(repeat) = item {
            self.note((self.uses)(item), visible);
            let mut inner = visible.clone();
            self.item(&repeat.item, &mut inner);
            self.note(repeat.gathers.iter().map(|gather| gather.0).collect(), &inner);
        } else {
            item.children().iter().for_each(|child| self.item(child, visible));
            self.note((self.uses)(item), visible);
        }
        for slot in item.sets().into_iter().map(|place| slot(self.layout, place)) {
            visible.push(slot);
            self.shared.extend((!self.read.insert(slot)).then_some(slot));
        }
    }
}
