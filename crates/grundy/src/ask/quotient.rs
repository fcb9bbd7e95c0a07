//! The misère quotient of a game of heaps.

use crate::game::Game;
use crate::solve::HeapQuotient;
use grundy_core::law::Periodicity;
use grundy_core::{Budget, Error, Int, MILLISECOND, Result, Status};
use grundy_kernels::quotient::Presentation;

/// The work of naming the elements and finding the relations. The search may have used all the time.
const WORDING: u64 = 2000 * MILLISECOND;
/// Heaps are listed up to this one.
const MAX_LISTED: usize = 10_000;

/// A misère quotient, from [`Game::quotient`]. A sum of heaps is lost for the player to move exactly if the product
/// of their elements is one of the losing ones. Elements are written as `1`, `a` or `ab^2`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Quotient {
    /// The number of its elements.
    pub order: usize,
    /// It is the quotient of the heaps up to this one.
    pub to: Int,
    /// How the heaps' elements repeat, if a theorem shows that this is the quotient of all heaps.
    pub periodicity: Option<Periodicity>,
    /// Always proved, since no other is given.
    pub status: Status,
    /// The elements of the heaps that the earlier heaps do not generate.
    pub generators: Vec<String>,
    /// Such as `b^3 = b`. Applied from left to right, they turn each product into the name of its element.
    pub relations: Vec<String>,
    /// The elements of the sums that the player to move loses.
    pub losing_elements: Vec<String>,
    /// The element of each heap from 0 on, or `None` if it is not legal. The list ends at 10,000 at the latest.
    pub heaps: Vec<Option<String>>,
    /// Why it is not the quotient of all heaps, if that was asked for.
    pub shortfall: Option<String>,
}

impl Game {
    /// The misère quotient of all heaps. Where no theorem completes it, it grows until the budget ends, and that of the
    /// heaps so far is given, so give the budget a timeout. Every parameter needs a value.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    /// let kayles = Game::named("kayles")?.quotient(&Budget::new())?;
    /// assert_eq!((kayles.order, kayles.periodicity.unwrap().period), (40, 12));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn quotient(&self, budget: &Budget) -> Result<Quotient> {
        Quotient::of(self, None, budget)
    }

    /// The misère quotient of the heaps up to `last`. If the budget ends before, the error names the last heap that is settled.
    pub fn quotient_to(&self, last: impl Into<Int>, budget: &Budget) -> Result<Quotient> {
        match last.into() {
            last if last.is_negative() => {
                Err(Error::input(format!("there is no heap of {last}")).with_help("give one from 0 up"))
            }
            last => Quotient::of(self, Some(last), budget),
        }
    }
}

impl Quotient {
    fn of(game: &Game, last: Option<Int>, budget: &Budget) -> Result<Quotient> {
        game.need_plain_numbers(game.rules.names.iter().map(String::as_str), |roles| &roles.entries)?;
        let meter = budget.start();
        let (_lease, found) = (game.lease(&meter)?, HeapQuotient::of(game, last.as_ref(), &meter)?);
        let (monoid, meter) = (found.proved.monoid(), meter.overtime(WORDING));
        let (names, to) = (Presentation::new(monoid, &meter)?, last.unwrap_or_else(|| found.last().into()));
        let listed = to.to_usize().unwrap_or(usize::MAX).min(MAX_LISTED);
        let _lease = meter.lease(64 * listed as u64)?;
        Ok(Quotient {
            order: monoid.order(),
            to,
            periodicity: found.period.as_ref().map(|period| period.stated(Status::Proved)),
            status: Status::Proved,
            generators: names
                .generators
                .iter()
                .map(|&heap| names.name(monoid.heaps[heap as usize]))
                .collect(),
            relations: names.relations(&meter)?,
            losing_elements: names.losing(),
            heaps: (0..=listed).map(|heap| found.element(&heap.into()).map(|own| names.name(own))).collect(),
            shortfall: found
                .stop
                .as_ref()
                .map(|stop| stop.message().replace("no answer within", "it ran past")),
        })
    }
}
