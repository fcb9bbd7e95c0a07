//! The misère quotient of a game's heaps from 0 up.

use std::cell::RefCell;
use std::rc::Rc;

use super::atoms::Atoms;
use super::cover::{Cover, Proved};
use crate::game::Game;
use crate::schedule::Knowledge;
use crate::solve::by_rules::ByRules;
use crate::solve::engine::Engine;
use grundy_core::analysis::Facts;
use grundy_core::{
    Error, ErrorKind, Expr, Int, MILLISECOND, Meter, Mover, Period, Position, Result, Setting, attempt,
    excuse,
};
use grundy_kernels::quotient::Element;

/// The work of looking beyond the last heap for a period, which nobody has asked for.
const LOOK_AHEAD: u64 = 100 * MILLISECOND;
/// With no last heap, the quotient so far is verified whenever the work has grown by one part in so many, since the
/// budget may end at any time.
const GROWTH: u64 = 4;

pub(crate) struct HeapQuotient {
    pub(crate) proved: Rc<Proved>,
    /// The element of each heap that was computed, if it is legal.
    elements: Vec<Option<Element>>,
    /// Those of all heaps, if the periodicity theorem gives them.
    pub(crate) period: Option<Period>,
    /// Why it goes no further, if it was to have every heap and has not.
    pub(crate) stop: Option<Error>,
}

struct Climb {
    atoms: Atoms,
    cover: Cover,
    board: usize,
    /// The heaps below this are settled, and the search had so many of its own by then.
    settled: (usize, usize),
    /// Whether every later heap has an element by a period, or is not legal.
    is_whole: bool,
}

impl Climb {
    fn step(&mut self, meter: &Meter) -> Result<()> {
        let (heap, engine) = (Position::from(self.settled.0), self.atoms.engine(self.board).clone());
        meter.tick(100)?;
        let _lease = meter.lease(8 * self.settled.0 as u64)?;
        if engine.rules().map_or(Ok(true), |rules| Mover::new(rules, meter).is_legal(&heap))? {
            self.is_whole = self.cover.reach(&mut self.atoms, self.board, &heap, meter)?;
        } else if let Some(rules) = engine.rules() {
            let below = Expr::int(&heap[0]) - Expr::position(0);
            self.is_whole = Facts::new(meter).given_all(&rules.requires).at_least(&below, 1);
            if self.is_whole {
                return Ok(());
            }
        }
        self.settled = (self.settled.0 + 1, self.cover.candidate().heaps.len());
        Ok(())
    }

    fn prove(&mut self, meter: &Meter) -> Result<HeapQuotient> {
        // Where moves raise heaps, the search can stop among those that the next one reaches.
        if self.cover.candidate().heaps.len() > self.settled.1 {
            return Err(Error::no_answer("a heap is half done"));
        }
        let proved = self.cover.prove(meter)?;
        meter.tick(100 * self.settled.0 as u64)?;
        let element = |heap| self.cover.element(&proved, &self.atoms, self.board, &Position::from(heap));
        let elements = (0..self.settled.0).map(element).collect();
        let period = proved.period(self.board).map(|own| own.0.clone());
        Ok(HeapQuotient { proved, elements, period, stop: None })
    }

    fn up_to(&mut self, last: &Int, meter: &Meter) -> Result<HeapQuotient> {
        while !self.is_whole && *last >= self.settled.0 as i64 {
            meter.report("heaps", self.settled.0 as u64, last.to_u64().map(|last| last.saturating_add(1)));
            self.step(meter).map_err(|error| match (error.kind(), self.settled.0.checked_sub(1)) {
                (ErrorKind::Input | ErrorKind::Cancelled, _) | (_, None) => error,
                (_, Some(heap)) => {
                    let order = self.cover.candidate().order();
                    let why = format!(
                        "the last heap that is settled is {heap}, at the order {order}, and beyond it"
                    );
                    let error = error.reword(|cause| format!("{cause}; {why} {}", self.cover.obstacle()));
                    error.with_help(format!("ask for {}", Setting::To.to(heap)))
                }
            })?;
        }
        self.prove(meter)
    }

    /// The quotient of all heaps, if it is no larger than `partial` and repeats within its heaps.
    fn completed(&mut self, partial: &HeapQuotient, meter: &Meter) -> Result<Option<HeapQuotient>> {
        let is_same = |climb: &Climb| climb.cover.candidate().order() == partial.proved.monoid().order();
        while !self.is_whole && is_same(self) {
            self.step(meter)?;
        }
        let whole = is_same(self).then(|| self.prove(meter)).transpose()?;
        Ok(whole
            .filter(|own| own.period.as_ref().is_some_and(|own| own.values.len() <= partial.elements.len())))
    }

    fn as_far_as_it_goes(&mut self, meter: &Meter) -> Result<HeapQuotient> {
        let (mut best, mut next) = (None, 0);
        let climbed = meter.early(|meter| {
            while !self.is_whole {
                meter.report("heaps", self.settled.0 as u64, None);
                self.step(meter)?;
                if meter.spent() >= next {
                    best = Some(self.prove(meter)?);
                    next = MILLISECOND + meter.spent() + meter.spent() / GROWTH;
                }
            }
            Ok(())
        });
        match climbed {
            Ok(()) => self.prove(meter),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::Cancelled) => Err(error),
            Err(error) => match self.prove(meter).ok().or(best).filter(|own| !own.elements.is_empty()) {
                Some(best) => Ok(HeapQuotient { stop: Some(error), ..best }),
                None => Err(error),
            },
        }
    }
}

impl HeapQuotient {
    /// For the heaps up to `last`. With none, it goes on until the theorem gives all, or the budget ends.
    pub(crate) fn of(game: &Game, last: Option<&Int>, meter: &Meter) -> Result<HeapQuotient> {
        if !game.rules.has_tuples() || game.rules.arity() != 1 {
            let help = "a sum of other positions can still be solved in misère play";
            return Err(Error::input("a quotient is for a game whose position is one number").with_help(help));
        }
        game.refuse_win(true)?;
        let knowledge = Rc::new(RefCell::new(Knowledge::new(game.rules.clone(), false)));
        let (engine, mut atoms): (Rc<dyn Engine>, _) =
            (Rc::new(ByRules::new(game, knowledge, meter)?), Atoms::new(meter)?);
        let board = atoms.board(&engine);
        let mut climb =
            Climb { atoms, cover: Cover::new(1, meter)?, board, settled: (0, 0), is_whole: false };
        let Some(last) = last else { return climb.as_far_as_it_goes(meter) };
        let partial = climb.up_to(last, meter)?;
        if partial.period.is_some() || !climb.cover.may_repeat(board) {
            return Ok(partial);
        }
        let whole = meter.overtime(LOOK_AHEAD);
        Ok(attempt(excuse(climb.completed(&partial, &whole)))?.flatten().flatten().unwrap_or(partial))
    }

    /// The last heap that was computed.
    pub(crate) fn last(&self) -> usize {
        self.elements.len().saturating_sub(1)
    }

    /// `None` for a heap that is not legal, or beyond it.
    pub(crate) fn element(&self, heap: &Int) -> Option<Element> {
        match &self.period {
            Some(period) => period.at(heap).to_u64().map(|element| element as Element),
            None => *self.elements.get(heap.to_usize()?)?,
        }
    }
}
