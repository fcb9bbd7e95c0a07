//! What a sum asks of each board, whether that is rules, a graph or a program's own game.

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::answer::Evaluation;
use super::component::{Component, CustomBoard, number};
use crate::graph::{Graph, GraphValues};
use crate::outcome::Value;
use crate::schedule::Need;
use grundy_boards::{Anatomy, Taking};
use grundy_core::analysis::Goal;
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, Int, Meter, Mover, Nimber, Part, Position, Result, Rules, STOP, Status};

pub(super) type Visit<'v> = &'v mut dyn FnMut(&[Part]) -> Result<Flow>;

/// A board at work. All values are those of normal play. The provided methods suit a board that is simply searched.
pub(crate) trait Engine {
    /// Refuses a position that is not legal.
    fn check(&self, _position: &Position, _meter: &Meter) -> Result<()> {
        Ok(())
    }

    /// The bound rules, if it has such.
    fn rules(&self) -> Option<&Rules> {
        None
    }

    /// Whether a legal position has the option `win`. The methods about values are only for those that do not.
    fn is_hot(&self, position: &Position, meter: &Meter) -> Result<bool> {
        self.rules().map_or(Ok(false), |rules| Mover::new(rules, meter).is_hot(position))
    }

    /// Visits the parts of each option that leaves nothing hot, until `visit` stops the walk. One can come twice.
    fn for_each_option(&self, position: &Position, meter: &Meter, visit: Visit) -> Result<Flow>;

    /// The same for the options that meet a goal, whatever they leave.
    fn find_options(
        &self,
        position: &Position,
        goal: &dyn Goal,
        meter: &Meter,
        visit: Visit,
    ) -> Result<Flow> {
        self.for_each_option(position, meter, &mut |parts| {
            if goal.is_met(parts, meter)? { visit(parts) } else { Ok(GO_ON) }
        })
    }

    /// Works until [`Engine::evaluate`] can answer for these legal positions.
    fn prepare(&self, _positions: &[Position], _need: Need, _meter: &Meter) -> Result<()> {
        Ok(())
    }

    fn evaluate(&self, position: &Position, meter: &Meter) -> Result<Evaluation>;

    /// Who wins a legal position that is played alone. Its value comes only if that costs no more.
    fn winner(&self, position: &Position, _certain: bool, meter: &Meter) -> Result<Evaluation> {
        self.evaluate(position, meter)
    }

    /// Whether the player to move wins a legal position that is played alone in misère play, if a search for just
    /// that is the way to find out.
    fn wins_misere(&self, _position: &Position, _meter: &Meter) -> Result<Option<bool>> {
        Ok(None)
    }

    /// What is known of a legal position with no more work: its value, or `None` for a win. A conjecture counts
    /// only if it is trusted.
    fn recall(
        &self,
        _position: &Position,
        _is_trusting: bool,
        _meter: &Meter,
    ) -> Result<Option<(Option<Int>, Status)>> {
        Ok(None)
    }

    /// The value of what a move from an evaluated position leaves, if it is known.
    fn option_value(&self, _from: &Position, parts: &[Part], meter: &Meter) -> Result<Option<Value>> {
        let mut sum = Nimber::default();
        for part in parts.iter().filter(|part| part.copies.is_odd()) {
            match self.evaluate(&part.position, meter)?.value {
                Some(Value::Finite(value)) => sum = sum + value,
                other => return Ok(other.filter(|_| parts.len() == 1)),
            }
        }
        Ok(Some(Value::Finite(sum)))
    }

    /// Visits the options of an evaluated position that have the value `wanted`.
    fn options_with(&self, position: &Position, wanted: &Int, meter: &Meter, visit: Visit) -> Result<Flow> {
        listed_with(self, position, wanted, meter, visit)
    }

    /// In a removal game, the legal moves that need one of these ascending elements.
    fn takings(&self, _position: &Position, _among: &[Int], _meter: &Meter) -> Result<Vec<Taking>> {
        Ok(Vec::new())
    }

    /// In a removal game, why a position has its value.
    fn anatomy(&self, _position: &Position, _meter: &Meter) -> Result<Option<Anatomy>> {
        Ok(None)
    }

    /// Refuses a position from which play may not end, or that is too large to find that out.
    fn need_an_end(&self, position: &Position, meter: &Meter) -> Result<()> {
        self.evaluate(position, meter).map(drop)
    }

    /// Whether a theorem shows that the misère values are the normal ones, with 0 and 1 swapped.
    fn is_tame(&self, _meter: &Meter) -> bool {
        false
    }
}

pub(super) fn listed_with<E: Engine + ?Sized>(
    engine: &E,
    position: &Position,
    wanted: &Int,
    meter: &Meter,
    visit: Visit,
) -> Result<Flow> {
    engine.for_each_option(position, meter, &mut |parts| match engine.option_value(position, parts, meter)? {
        Some(Value::Finite(value)) if value.0 == *wanted => visit(parts),
        _ => Ok(GO_ON),
    })
}

pub(super) fn computed(value: Int) -> Evaluation {
    static REASON: LazyLock<Arc<str>> = LazyLock::new(|| "from the definition".into());
    Evaluation::finite(Some(value), Status::Computed, REASON.clone())
}

/// A component of a sum, with its place in the sum and its engine.
pub(super) struct Seat<'c> {
    pub(super) index: usize,
    pub(super) component: &'c Component,
    pub(super) engine: Rc<dyn Engine>,
}

/// The worth of each seat that is `wanted`.
pub(super) fn evaluate_all(
    seats: &[Seat],
    wanted: impl Fn(&Seat) -> bool,
    need: Need,
    meter: &Meter,
) -> Result<Vec<Option<Evaluation>>> {
    // The positions of one board are prepared together, so that one table serves them all.
    let mut groups: IndexMap<*const (), Vec<&Seat>, FxBuildHasher> = IndexMap::default();
    for seat in seats.iter().filter(|seat| wanted(seat)) {
        groups.entry(Rc::as_ptr(&seat.engine).cast()).or_default().push(seat);
    }
    let mut evaluations = vec![None; seats.len()];
    for group in groups.values() {
        let positions: Vec<Position> = group.iter().map(|seat| seat.component.position.clone()).collect();
        group[0].engine.prepare(&positions, need, meter)?;
        for seat in group {
            evaluations[seat.index] = Some(seat.engine.evaluate(&seat.component.position, meter)?);
        }
    }
    Ok(evaluations)
}

impl Engine for Graph {
    fn for_each_option(&self, position: &Position, meter: &Meter, visit: Visit) -> Result<Flow> {
        visit_all(self.successors(number(position)).chunks(1), meter, visit)
    }

    fn evaluate(&self, position: &Position, meter: &Meter) -> Result<Evaluation> {
        let (values, vertex) =
            (GraphValues { graph: self, labels: self.labels(meter)? }, number(position) as usize);
        Ok(Evaluation {
            winner: values.winner(vertex),
            value: Some(values.value(vertex)),
            ..computed(Int::ZERO)
        })
    }

    fn need_an_end(&self, position: &Position, meter: &Meter) -> Result<()> {
        if self.labels(meter)?.is_acyclic() {
            Ok(())
        } else {
            Graph::need_an_end(self, number(position), meter)
        }
    }
}

impl Engine for Arc<dyn CustomBoard> {
    fn for_each_option(&self, position: &Position, meter: &Meter, visit: Visit) -> Result<Flow> {
        visit_all(self.options(number(position)).iter().map(|parts| &parts[..]), meter, visit)
    }

    fn evaluate(&self, position: &Position, meter: &Meter) -> Result<Evaluation> {
        self.value(number(position), meter).map(|value| computed(value.into()))
    }
}

fn visit_all<'o>(options: impl Iterator<Item = &'o [u32]>, meter: &Meter, visit: Visit) -> Result<Flow> {
    for parts in options {
        meter.tick(50)?;
        if visit(&Vec::from_iter(parts.iter().map(|&part| Part::single(part))))?.is_break() {
            return Ok(STOP);
        }
    }
    Ok(GO_ON)
}
