//! How many positions of a family are lost, and how many won.

use crate::count::{self, Question};
use crate::game::Game;
use grundy_core::lang::Family;
use grundy_core::{Budget, Error, Int, Result, Setting, Status, excuse};

/// What [`Game::count`] is to count.
#[derive(Clone, Debug)]
pub struct Counting {
    family: String,
    times: Int,
    sum: Option<String>,
    modulus: Option<Int>,
    certain: bool,
}

impl Counting {
    /// The members of a family, which is written as an option with clauses: `[n, 2 * n] for n in 1..100`.
    pub fn new(family: &str) -> Counting {
        Counting { family: family.to_owned(), times: Int::ONE, sum: None, modulus: None, certain: false }
    }

    /// The sums of so many members instead, chosen in order and with repeats.
    #[must_use]
    pub fn times(self, times: impl Into<Int>) -> Counting {
        Counting { times: times.into(), ..self }
    }

    /// Also adds up an expression in the family's variables, over every member of each sum.
    #[must_use]
    pub fn sum(self, expression: &str) -> Counting {
        Counting { sum: Some(expression.to_owned()), ..self }
    }

    /// Gives each result modulo this, which is at least 1.
    #[must_use]
    pub fn modulo(self, modulus: impl Into<Int>) -> Counting {
        Counting { modulus: Some(modulus.into()), ..self }
    }

    /// Refuses to rest on a conjecture.
    #[must_use]
    pub fn certain(self) -> Counting {
        Counting { certain: true, ..self }
    }
}

/// The answer of [`Game::count`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// How many the player to move loses.
    pub losing: Int,
    /// How many the player to move wins.
    pub winning: Int,
    /// What the [expression](Counting::sum) adds up to over the losing ones, if there is one.
    pub losing_sum: Option<Int>,
    /// The same over the winning ones.
    pub winning_sum: Option<Int>,
    /// The status of the weakest value or law that it rests on.
    pub status: Status,
    pub(crate) modulus: Option<Int>,
    /// A clause for each method that was used, and for each law.
    pub(crate) methods: Vec<String>,
    pub(crate) laws: Vec<String>,
}

impl Game {
    /// Counts the members of a family that the player to move loses and wins. Every parameter needs a value.
    ///
    /// If no method reaches so far, the error is of kind [`NoAnswer`](crate::ErrorKind::NoAnswer), and says which
    /// bounds would do.
    ///
    /// ```
    /// use grundy::{Budget, Counting, Game};
    /// let count = Game::named("nim")?.count(&Counting::new("[n, 2 * n, 3 * n] for n in 1..2**10"), &Budget::new())?;
    /// assert_eq!(count.losing, 144);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn count(&self, counting: &Counting, budget: &Budget) -> Result<Count> {
        let Counting { family, times, sum, modulus, certain } = counting;
        if let Some(modulus) = modulus.as_ref().filter(|modulus| !modulus.is_positive()) {
            let help = format!("give one of at least 1, or leave out {} for exact results", Setting::Mod);
            return Err(Error::input(format!("the modulus is {modulus}")).with_help(help));
        }
        if times.is_negative() {
            let help = format!("give {} a number of members, from 0 up", Setting::Times);
            return Err(Error::input(format!("a sum cannot have {times} members")).with_help(help));
        }
        let (family, meter) = (Family::parse(family, sum.as_deref(), &self.rules)?, &budget.start());
        let is_lone = *times == 1
            && family.rules.iter().all(|rule| matches!(&rule.parts[..], [only] if only.is_plain()));
        self.refuse_win(self.rules.misere)?;
        // One position that no move splits has all the methods of normal play.
        let is_twin = self.rules.misere && is_lone;
        let twin = is_twin.then(|| excuse(self.in_normal_play("a count", meter))).transpose()?.flatten();
        let question = Question { family: &family, times, modulus: modulus.as_ref(), is_certain: *certain };
        let totals = count::count(twin.as_ref().unwrap_or(self), &question, meter)?;
        Ok(Count {
            losing: totals.losing.count,
            winning: totals.winning.count,
            losing_sum: sum.as_ref().map(|_| totals.losing.sum),
            winning_sum: sum.as_ref().map(|_| totals.winning.sum),
            status: totals.status,
            modulus: modulus.clone(),
            methods: totals.methods,
            laws: totals.laws,
        })
    }
}
