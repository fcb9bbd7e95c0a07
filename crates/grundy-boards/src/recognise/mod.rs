//! Recognises a removal game by what its rules mean on one board, and lists its moves.
//!
//! The definition evaluates everything, at the whole board and at the empty one. The form of the rules shows that
//! those two settle all positions between them. Rules that fail anywhere are left for the search to report.

mod arcs;
mod needs;
mod pointwise;
#[cfg(test)]
mod tests;

pub(crate) use arcs::Arcs;
use grundy_core::budget::GrowingLease;
use grundy_core::lang::Function;
use grundy_core::{
    Clause, Expr, GO_ON, Int, Meter, Node, Position, Result, Rules, STOP, Scope, Set, Type, attempt,
};
use needs::{Elements, Turn, no_removal, spelt_out};
use pointwise::{is_countable, is_free, is_position};

/// It is legal while all of `need` is there, and removes at least one of those. Both ascend.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Move {
    pub(crate) need: Vec<u32>,
    pub(crate) remove: Vec<u32>,
}

pub(crate) enum Moves {
    Listed(Vec<Move>),
    /// Each element after its parent, with that parent, and whether a move cuts it off.
    Cuts(Vec<(u32, Option<u32>, bool)>),
}

pub(crate) struct Removal {
    pub(crate) moves: Moves,
    /// The moves are right for the positions that these allow.
    pub(crate) arcs: Arcs,
    pub(crate) lease: GrowingLease,
}

/// Whether rules can be those of a removal game, whatever their moves are.
pub(crate) fn may_remove(rules: &Rules) -> bool {
    // What each element of the board meets by itself, it meets in every position.
    let is_kept = |require: &Expr| {
        matches!(require.node(), Node::Call(Function::All, list)
            if matches!(list[0].node(), Node::Comprehension(list) if is_free(&list.head)
                && matches!(&list.clauses[..], [Clause::For(_, Set::Of(set))] if is_position(set))))
    };
    rules.types == [Type::Set]
        && rules.wins.is_none()
        && rules.rules.iter().all(|rule| matches!(&rule.parts[..], [only] if only.is_plain()))
        && rules.requires.iter().all(|require| is_free(require) || is_kept(require))
}

/// The game on a legal position with these ascending elements. Any error but the budget's means that it is none.
pub(crate) fn removal(rules: &Rules, elements: &[Int], meter: &Meter) -> Result<Removal> {
    let positions = [Position::set(elements), Position::set([0; 0])];
    let [whole, empty] = &positions.each_ref().map(|position| Scope::at(position, &[], meter));
    let (mut reader, mut moves, mut lease) = (Reader::default(), Vec::new(), GrowingLease::default());
    for rule in &rules.rules {
        let (clauses, left) = spelt_out(&rule.clauses, &rule.parts[0].position[0])?;
        Turn { elements, whole, empty }.each(&clauses, &[], &mut |turn, need| {
            let mut cut = Cut { need: need.to_vec(), ..Cut::default() };
            reader.read(&left, turn, &mut cut)?;
            [&mut cut.need, &mut cut.remove, &mut cut.seeds].into_iter().for_each(ascend);
            lease.grow(256 + 4 * (cut.need.len() + cut.remove.len()) as u64, meter)?;
            moves.push(cut);
            Ok(())
        })?;
    }
    let arcs = reader.reach.map(|reach| reach.1).unwrap_or_default();
    let moves = match as_cuts(&moves, &arcs) {
        Some(cuts) => Moves::Cuts(cuts),
        None => Moves::Listed(listed(moves, &arcs, &mut lease, meter)?),
    };
    Ok(Removal { moves, arcs, lease })
}

fn ascend(elements: &mut Elements) {
    elements.sort_unstable();
    elements.dedup();
}

/// A move that removes some elements, and others with all that hangs from them.
#[derive(Default)]
struct Cut {
    need: Elements,
    remove: Elements,
    seeds: Elements,
}

/// The forest, if the arcs form one and each move cuts off one subtree whenever that is there.
fn as_cuts(moves: &[Cut], arcs: &Arcs) -> Option<Vec<(u32, Option<u32>, bool)>> {
    let (forest, mut is_cut) =
        (arcs.as_forest().filter(|forest| !forest.is_empty())?, vec![false; arcs.0.len()]);
    for Cut { need, remove, seeds } in moves {
        let &[seed] = &seeds[..] else { return None };
        let is_implied =
            |&element: &u32| element == seed || arcs.0[element as usize].binary_search(&seed).is_ok();
        (need.contains(&seed)
            && need.iter().all(is_implied)
            && remove.iter().all(|&element| element == seed))
        .then_some(())?;
        is_cut[seed as usize] = true;
    }
    Some(forest.into_iter().map(|(element, parent)| (element, parent, is_cut[element as usize])).collect())
}

fn listed(cuts: Vec<Cut>, arcs: &Arcs, lease: &mut GrowingLease, meter: &Meter) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for Cut { need, mut remove, seeds } in cuts {
        let hanging = arcs.closure(&seeds, meter)?;
        lease.grow(8 * hanging.len() as u64, meter)?;
        remove.extend(hanging);
        ascend(&mut remove);
        let is_removed = |element: &u32| remove.binary_search(element).is_ok();
        let mut heads = remove.iter().filter_map(|&element| arcs.0.get(element as usize)).flatten();
        meter.tick(20 * (heads.clone().count() + remove.len()) as u64)?;
        if !need.iter().any(is_removed) || !heads.all(is_removed) {
            return no_removal();
        }
        moves.push(Move { need, remove });
    }
    moves.sort_unstable();
    moves.dedup();
    Ok(moves)
}

/// What a use of `reach` is, besides its graph.
#[derive(PartialEq)]
enum Reach {
    /// `reach(G, root, S except …)`
    Keeps(Expr),
    /// `S except reach(G, …, within)`
    Removes(Expr),
}

/// Reads options. All their uses of `reach` must be alike.
#[derive(Default)]
struct Reader {
    reach: Option<((Expr, Reach), Arcs)>,
}

impl Reader {
    /// Adds to `cut` what the option `left` removes.
    fn read(&mut self, left: &Expr, turn: Turn, cut: &mut Cut) -> Result<()> {
        match left.node() {
            _ if is_position(left) => Ok(()),
            Node::Set(set) if self.read_set(set, turn, cut)? => Ok(()),
            Node::Call(Function::Reach, arguments) if let [graph, root, within] = &arguments[..] => {
                self.note(graph, Reach::Keeps(root.clone()), turn)?;
                let later = cut.remove.len();
                self.read(within, turn, cut).map(|()| cut.seeds.extend(cut.remove.drain(later..)))
            }
            _ if is_countable(left) => {
                let (kept, made) = (turn.whole.datum(left)?, turn.empty.datum(left)?);
                let Some(kept) =
                    kept.as_several().filter(|_| made.as_several().is_some_and(|made| made.items.is_empty()))
                else {
                    return no_removal();
                };
                let mut kept = kept.numbers().peekable();
                cut.remove.extend(
                    (0..).zip(turn.elements).filter(|(_, x)| kept.next_if_eq(x).is_none()).map(|gone| gone.0),
                );
                turn.whole.meter.tick(5 * turn.elements.len() as u64)
            }
            _ => no_removal(),
        }
    }

    /// The same for an option that is the position `except` some sets, which takes no pass over the board. Says
    /// whether it is one.
    fn read_set(&mut self, left: &Set, turn: Turn, cut: &mut Cut) -> Result<bool> {
        let (kept, gone) = match left {
            Set::Of(left) => return self.read(left, turn, cut).map(|()| true),
            Set::Except(kept, gone) => (kept, gone),
            _ => return Ok(false),
        };
        if let Set::Of(gone) = &**gone
            && let Node::Call(Function::Reach, arguments) = gone.node()
            && let [graph, seed, within] = &arguments[..]
            && is_free(seed)
            && (is_position(within) || within.is_fixed())
            && let Some(seed) = turn.place(&turn.whole.value(seed)?)
            && attempt(self.note(graph, Reach::Removes(within.clone()), turn))?.is_some()
        {
            cut.seeds.push(seed);
        } else if gone.all(&is_free) {
            let mut turns = 0;
            let walk =
                turn.whole.members(gone)?.each(turn.elements.last(), turn.whole.meter, &mut |element| {
                    cut.remove.extend(turn.place(&element));
                    turns += 1;
                    // A pass over the board is then shorter.
                    Ok(if turns > 2 * turn.elements.len() { STOP } else { GO_ON })
                })?;
            if walk.is_break() {
                return Ok(false);
            }
        } else {
            return Ok(false);
        }
        self.read_set(kept, turn, cut)
    }

    fn note(&mut self, graph: &Expr, reach: Reach, turn: Turn) -> Result<()> {
        let (meter, reach) = (turn.whole.meter, (graph.clone(), reach));
        match &self.reach {
            Some((first, _)) if *first == reach => return Ok(()),
            None if graph.is_fixed() => {}
            _ => return no_removal(),
        }
        let arcs = match &reach.1 {
            Reach::Keeps(root)
                if root.is_fixed()
                    && let Some(root) = turn.place(&turn.whole.value(root)?) =>
            {
                Arcs::of(graph, turn, &|_| Ok(false))?.rooted(root)?
            }
            // It must hold the board, and no other vertex that an arc from the board leads to.
            Reach::Removes(within) => {
                let within = turn.whole.members(&Set::Of(within.clone()))?;
                for element in turn.elements {
                    if !within.contains(element, meter)? {
                        return no_removal();
                    }
                }
                Arcs::of(graph, turn, &|head| within.contains(head, meter))?
            }
            _ => return no_removal(),
        };
        self.reach = Some((reach, arcs));
        Ok(())
    }
}
