//! What outlasts a question: the knowledge of a game, and of each setting of its parameters.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::boards::Boards;
use crate::discover::{Families, Finding};
use crate::game::Game;
use crate::proof::Proof;
use grundy_compiler::HotLaw;
use grundy_core::eval::Calls;
use grundy_core::{Arguments, Error, ErrorKind, Int, Lease, Meter, Position, Result, Rules, Scope};
use grundy_kernels::search::RuleSearch;
use grundy_kernels::table::Dense;

/// A formula that has taken this much work at one position is to blame if the time runs out.
const SLOW_FORMULA: u64 = grundy_core::MILLISECOND;

/// What an answer must be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    pub(crate) certain: bool,
    /// The winner alone will not do.
    pub(crate) values: bool,
    /// The position is the whole sum, and no move is wanted: nothing but its winner will ever be asked for.
    pub(crate) is_alone: bool,
    /// No work is to go into a value where the winner would do.
    pub(crate) is_hasty: bool,
}

impl Need {
    pub(crate) fn new(certain: bool, values: bool) -> Need {
        Need { certain, values, is_alone: false, is_hasty: false }
    }
}

/// What all settings of a game's parameters share.
pub(crate) struct Knowledge {
    /// Not bound.
    pub(super) rules: Arc<Rules>,
    /// The theorem that holds whatever the parameters are, once it has been looked for.
    pub(super) general: Option<Option<Proof>>,
    pub(super) families: Families,
    /// For the first settings that were searched, the law, or else what was seen.
    pub(super) found: FxHashMap<Arguments, std::result::Result<Finding, Option<String>>>,
    /// Those of the settings whose search stopped at a law for the winner, since no more was asked.
    pub(super) hasty: FxHashSet<Arguments>,
    /// Whether an answer rests on a conjecture.
    pub(super) has_guessed: bool,
    /// How many searches for a law there have been.
    pub(super) searches: usize,
    /// What is left of the work that all settings share, for as long as the game has a law to fall back on.
    pub(super) ration: Option<u64>,
    /// Whether more questions are to be expected, as in a judge's input.
    pub(super) is_shared: bool,
    /// The place among the computing methods of the one that last gave an answer.
    pub(super) favourite: Option<usize>,
}

impl Knowledge {
    /// With `is_rationed`, all questions share the work that each would otherwise spend to avoid a conjecture.
    pub(crate) fn new(rules: Arc<Rules>, is_rationed: bool) -> Knowledge {
        let (families, ration) = (Families::new(rules.clone()), is_rationed.then_some(super::CERTAINTY));
        Knowledge {
            rules,
            general: None,
            families,
            found: FxHashMap::default(),
            hasty: FxHashSet::default(),
            has_guessed: false,
            searches: 0,
            ration,
            is_shared: is_rationed,
            favourite: None,
        }
    }
}

/// A game with values for some or all of its parameters, and what has been worked out for it.
pub(crate) struct Instance {
    /// Bound to `arguments`.
    pub(crate) rules: Arc<Rules>,
    pub(crate) arguments: Arguments,
    pub(crate) table: Option<Dense>,
    pub(crate) search: RuleSearch,
    pub(crate) boards: Boards,
    /// The law. It may mention parameters, to be evaluated with `arguments`.
    pub(super) finding: Option<Finding>,
    /// Its evidence in words, once that has been asked for.
    reason: OnceCell<Arc<str>>,
    calls: RefCell<Calls>,
    hot: RefCell<HotLaw>,
    /// How often the table has grown for a question, unless it is not to grow ahead of them.
    pub(super) growths: Option<u32>,
    /// A table has cells that the question may never reach, so its errors wait for the search's word.
    pub(super) table_error: Option<Error>,
    pub(super) has_tried_theorems: bool,
    _lease: Lease,
}

impl Instance {
    pub(crate) fn new(game: &Game, meter: &Meter) -> Result<Instance> {
        let (arguments, _lease) = (game.arguments(meter)?, game.lease(meter)?);
        let rules = Arc::new(game.rules.bind(&arguments, meter));
        let search = RuleSearch::new(rules.clone(), meter)?;
        Ok(Instance {
            rules,
            arguments,
            table: None,
            search,
            boards: Boards::default(),
            finding: None,
            reason: OnceCell::new(),
            calls: RefCell::default(),
            hot: RefCell::default(),
            growths: Some(0),
            table_error: None,
            has_tried_theorems: false,
            _lease,
        })
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        self.finding.as_ref()
    }

    pub(super) fn adopt(&mut self, finding: Finding) {
        (self.finding, self.reason, self.hot) = (Some(finding), OnceCell::new(), RefCell::default());
    }

    /// The evidence for its finding.
    pub(crate) fn reason(&self, finding: &Finding) -> Arc<str> {
        let words = || match finding {
            Finding::Conjectured(_) => format!("{}; {}", self.stated(finding), finding.reason()).into(),
            _ => finding.reason().into(),
        };
        self.reason.get_or_init(words).clone()
    }

    /// A conjecture in a clause.
    fn stated(&self, finding: &Finding) -> String {
        /// The most listed values and the most nodes that fit in a line or two.
        const SHOWN: (usize, usize) = (12, 100);
        let law = finding.law();
        let is_listed =
            law.period().is_some_and(|period| period.values.len() > SHOWN.0 && !period.is_shortened());
        let short =
            (!is_listed).then(|| law.formula()).flatten().filter(|formula| formula.expr.size() <= SHOWN.1);
        match (short.map(|formula| self.rules.printer().show(&formula.expr)), law.period()) {
            (Some(condition), _) if law.is_outcome() => format!("the first player wins if {condition}"),
            (Some(value), _) => format!("g({}) = {value}", self.rules.names.join(", ")),
            (None, Some(period)) => format!("the period is {} from {} on", period.period, period.preperiod),
            (None, None) if let Some(own) = law.automaton() => {
                format!("an automaton that reads {}", own.numeration())
            }
            (None, None) => "a long formula".to_owned(),
        }
    }

    /// The value of a position that the table, the search or a board has reached.
    #[inline]
    pub(crate) fn computed(&self, position: &Position) -> Option<u32> {
        let tabled = self.table.as_ref().and_then(|table| table.get(position));
        tabled.or_else(|| self.search.get(position)).or_else(|| self.boards.get(position)?.value)
    }

    pub(super) fn has_law_for(&self, need: Need) -> bool {
        self.finding.as_ref().is_some_and(|finding| {
            (finding.status().is_certain() || !need.certain) && (!finding.law().is_outcome() || !need.values)
        })
    }

    pub(super) fn is_certain_of(&self, positions: &[Position], need: Need) -> bool {
        self.has_law_for(Need { certain: true, ..need })
            || positions.iter().all(|position| self.is_computed(position, need))
    }

    pub(super) fn is_computed(&self, position: &Position, need: Need) -> bool {
        self.computed(position).is_some()
            || need.is_alone && self.search.outcome(position).is_some()
            || !need.values && self.boards.get(position).is_some()
    }

    /// What its own `finding` gives for a legal position: its value, or `None` for a win of unknown value.
    #[inline]
    pub(crate) fn value(&self, finding: &Finding, position: &[Int], meter: &Meter) -> Result<Option<Int>> {
        let scope = Scope::new(position, &self.arguments, meter);
        if !finding.status().is_certain() && !scope.all_hold(finding.conditions())? {
            return Err(Error::no_answer("the pattern that was found does not reach this position"));
        }
        // The user wrote no formula, so a fault in one is no fault of the input.
        let calls = &mut self.calls.borrow_mut();
        let before = meter.spent();
        calls.forget();
        match self.hot.borrow_mut().value(finding.law(), scope, calls) {
            Ok(value) if value.is_negative() => {
                Err(Error::no_answer("the pattern gives a negative value here, so it is wrong"))
            }
            Ok(value) => Ok((value.is_zero() || !finding.law().is_outcome()).then_some(value)),
            Err(error) if error.kind() == ErrorKind::Input => {
                Err(Error::no_answer(format!("the pattern gives no value: {}", error.message())))
            }
            Err(error) if error.kind() == ErrorKind::Timeout && meter.spent() - before > SLOW_FORMULA => {
                Err(error
                    .reword(|cause| format!("{cause}; the formula is known, but takes too many steps here")))
            }
            Err(error) => Err(error),
        }
    }
}
