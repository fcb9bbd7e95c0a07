//! How a question is answered: the methods in the order that they are tried, and the one loop that tries them.
//!
//! There are three questions, or [`Goal`]s. `solve`, `judge` and far tables ask for the values of some positions,
//! `pattern` and `export` ask for a law, and `check` brings one. All go down [`SCHEDULE`], and run each method whose
//! stage and whose own condition hold.
//!
//! Work is counted, in units of about a nanosecond, so that the clock never decides which method answers. A method
//! that runs out of work or memory is passed over. Only the clock, cancelling or a fault in the input ends the question.

mod compute;
mod effort;
mod inquiry;
mod instance;
mod laws;
#[cfg(test)]
mod tests;

pub(crate) use effort::is_hopeless;
pub(crate) use instance::{Instance, Knowledge, Need};

use crate::discover::Size::{self, Large, Medium, Small};
use crate::discover::{Finding, Verdict};
use crate::pattern::Aim::{self, Outcomes, Values};
use crate::pattern::Effort::{self, Deep, Linear, Quick};
use crate::proof::Proof;
use grundy_core::budget::{MILLISECOND as MS, Meter};
use grundy_core::error::{Error, Result};
use grundy_core::law::Law;
use grundy_core::position::Position;
use inquiry::{Goal, Inquiry};

/// Not worth saving: the process takes about as long to start.
const INSTANT: u64 = 2 * MS;
/// Nobody notices it, and it is less than the first round of the finders takes.
const BLINK: u64 = 50 * MS;
/// Enough to prove the period of most subtraction and octal games that have one.
const SHORT: u64 = 100 * MS;
/// About what the finders take for a law that they find at all.
const MOMENT: u64 = 300 * MS;
/// The computing that is always preferred to a conjecture. All the cases of a judge's input share one of these.
const CERTAINTY: u64 = 2000 * MS;
/// A round of the finders has its own limits on tables, terms, proofs and attacks. This ends one whose candidates
/// keep failing late, and leaves most of the default time for other methods.
const ROUND: u64 = 4000 * MS;
/// A table's estimate can be low, but not by this factor. It is begun only if it may take so much more.
const SLACK: u64 = 4;
/// Whatever the caller's budget allows.
const ALL: u64 = u64::MAX;

const SCHEDULE: &[Stage] = &[
    // Values from the definition are certain, so they come first, for as long as they are cheap.
    Stage { when: |q| q.is_open() && q.may_compute(), is_rationed: true, methods: COMPUTING },
    // A judge's input asks about one game again and again.
    Stage {
        when: |q| q.is_open() && !q.is_searching,
        is_rationed: false,
        methods: &[
            method(
                "a theorem for every setting",
                |q| q.is_one_of_many(),
                ALL,
                Gives::Proof(laws::general_theorem),
            ),
            method("an earlier finding", ALWAYS, ALL, Gives::Law(laws::earlier)),
        ],
    },
    // Theorems before finders, values before outcomes, and small tables before large ones.
    Stage {
        when: |q| q.is_searching,
        is_rationed: false,
        methods: &[
            THEOREM,
            method("a plainer formula", |q| q.is_clumsy(), CERTAINTY / 2, Gives::Proof(laws::plainer)),
            method(
                "a formula in the parameters",
                |q| q.is_symbolic && q.found().is_none(),
                ALL,
                Gives::Law(laws::symbolic),
            ),
            method(
                "a formula from other settings",
                |q| q.has_no_law() && q.is_one_of_many(),
                ALL,
                Gives::Law(laws::learnt),
            ),
            period(|q| q.has_no_law() && q.is_heap(), 30 * MS),
            round("short formulas for the values", |q| q.is_for_tables(), Values, Quick, Small),
            period(|q| q.is_for_tables() && q.is_heap(), MOMENT + SHORT),
            round("periods and recurrences", |q| q.is_for_tables(), Values, Linear, Medium),
            round("long formulas for the values", |q| q.is_for_tables(), Values, Deep, Medium),
            round("short formulas for the winner", |q| q.is_for_tables(), Outcomes, Quick, Small),
            // Only a line is cheap enough to search further when the winner is known.
            period(|q| q.has_no_values() && q.fits_tables() && q.is_heap(), 1300 * MS),
            round(
                "long periods of the values",
                |q| q.fits_tables() && (q.has_no_law() || q.has_no_values() && q.is_heap()),
                Values,
                Linear,
                Large,
            ),
            round("long formulas for the winner", |q| q.is_for_tables(), Outcomes, Deep, Medium),
            round("long periods of the winner", |q| q.is_for_tables(), Outcomes, Linear, Large),
            method(
                "formulas for a narrow strip",
                |q| q.is_for_tables() && !q.is_heap(),
                ROUND,
                Gives::Law(laws::in_strip),
            ),
            // Rules with large numbers are learnt with small ones in their place.
            method(
                "a formula in the large numbers",
                |q| q.has_no_law() && q.has_large_numbers(),
                ROUND,
                Gives::Law(laws::with_large_numbers),
            ),
            period(|q| q.has_no_proof() && q.has_large_numbers() && q.is_heap(), 500 * MS),
            round(
                "short formulas for the values",
                |q| q.has_no_law() && !q.fits_tables(),
                Values,
                Quick,
                Small,
            ),
            round(
                "short formulas for the winner",
                |q| q.has_no_law() && !q.fits_tables(),
                Outcomes,
                Quick,
                Small,
            ),
            method(
                "formulas for a narrow strip",
                |q| q.has_no_law() && !q.fits_tables() && !q.is_heap(),
                ROUND,
                Gives::Law(laws::in_strip),
            ),
            // Some periods show only after hours, and whoever asks for the law may want to wait.
            period(|q| matches!(q.goal, Goal::Law) && q.is_heap() && q.may_have_period(), ALL),
        ],
    },
    // With no law to fall back on, there is nothing to save the ration for.
    Stage {
        when: |q| q.is_open() && q.was_rationed && !q.has_answer(),
        is_rationed: false,
        methods: COMPUTING,
    },
    Stage {
        when: |q| q.is_open() && q.has_answer(),
        is_rationed: true,
        methods: &[method("a last search", compute::may_finish, CERTAINTY, Gives::Values(compute::search))],
    },
    // Nothing is left but to spend the whole budget.
    Stage {
        when: |q| q.is_open() && q.wants_values() && !q.has_answer(),
        is_rationed: false,
        methods: &[
            method("a periodicity theorem", |q| q.is_heap(), ALL, Gives::Proof(compute::period)),
            method("a table", ALWAYS, ALL, Gives::Values(compute::table_if_dense)),
            method("a search", ALWAYS, ALL, Gives::Values(compute::search_unless_hopeless)),
        ],
    },
    // A user's formula is easiest to judge beside a proved one.
    Stage {
        when: |q| matches!(q.goal, Goal::Check(_)),
        is_rationed: false,
        methods: &[
            THEOREM,
            period(|q| q.has_no_law() && q.is_heap(), 600 * MS),
            method("the trial of the formula", ALWAYS, ALL, Gives::Verdict(laws::try_formula)),
        ],
    },
];

/// A search suits sparse games and a table dense ones, so each gets a turn before the other gets a longer one.
const COMPUTING: &[Method] = &[
    method("a table", ALWAYS, SLACK * INSTANT / 2, Gives::Values(compute::table)),
    THEOREM,
    // It runs whatever its estimate, since it also finds most faults in the rules.
    method("a search", ALWAYS, INSTANT, Gives::Values(compute::search_anyway)),
    method("a periodicity theorem", |q| q.is_heap(), SHORT, Gives::Proof(compute::period)),
    method("a table", ALWAYS, SLACK * BLINK, Gives::Values(compute::table)),
    method("a search", ALWAYS, MOMENT / 10, Gives::Values(compute::search)),
    method(
        "the start of a table",
        |q| !q.was_rationed || q.has_computed,
        CERTAINTY,
        Gives::Values(compute::start_table),
    ),
    method("a table", ALWAYS, SLACK * CERTAINTY, Gives::Values(compute::table)),
    method("a search", ALWAYS, MOMENT, Gives::Values(compute::search)),
];

const THEOREM: Method = method(
    "a theorem on the rules' shape",
    |q| !q.instance.has_tried_theorems,
    ALL,
    Gives::Proof(laws::theorem),
);

const ALWAYS: Condition = |_| true;

type Condition = fn(&Inquiry) -> bool;

struct Stage {
    /// The stage ends as soon as this fails.
    when: Condition,
    /// Whether it may spend only what is left of the [`CERTAINTY`] that a judge's cases share.
    is_rationed: bool,
    methods: &'static [Method],
}

struct Method {
    name: &'static str,
    when: Condition,
    /// The most work that it may spend.
    work: u64,
    gives: Gives,
}

enum Gives {
    /// Computed values, which it leaves in the table or the search.
    Values(fn(&mut Inquiry, &Meter) -> Result<()>),
    Proof(fn(&mut Inquiry, &Meter) -> Result<Option<Proof>>),
    /// A law that has stood its trial, proved or conjectured.
    Law(fn(&mut Inquiry, &Meter) -> Result<Option<Finding>>),
    /// The same, by a round of the finders on one of the game's tables.
    Round(Aim, Effort, Size),
    Verdict(fn(&mut Inquiry, &Meter) -> Result<Option<Verdict>>),
}

const fn method(name: &'static str, when: Condition, work: u64, gives: Gives) -> Method {
    Method { name, when, work, gives }
}

const fn round(name: &'static str, when: Condition, aim: Aim, effort: Effort, size: Size) -> Method {
    method(name, when, ROUND, Gives::Round(aim, effort, size))
}

/// A periodicity theorem on the finders' table. Each turn goes on where the last one stopped.
const fn period(when: Condition, work: u64) -> Method {
    method("a periodicity theorem", when, work, Gives::Proof(|q, meter| q.rounds(meter).by_table(meter)))
}

/// The one loop.
fn run(inquiry: &mut Inquiry, meter: &Meter) -> Result<()> {
    for stage in SCHEDULE {
        for method in stage.methods {
            if !(stage.when)(inquiry) {
                break;
            }
            if (method.when)(inquiry) {
                let (work, before) = (method.work.min(inquiry.ration(stage.is_rationed)), meter.spent());
                let outcome = meter.within(work, |meter| method.gives.run(inquiry, meter));
                let spent = meter.spent() - before;
                meter.attempted(method.name, spent, || {
                    outcome.as_ref().copied().unwrap_or_else(|error| error.message()).to_owned()
                });
                inquiry.note(outcome.err(), spent, !matches!(method.gives, Gives::Values(_)))?;
            }
        }
    }
    inquiry.conclude();
    Ok(())
}

impl Gives {
    /// Runs the method, keeps what it gives, and says what that is.
    fn run(&self, inquiry: &mut Inquiry, meter: &Meter) -> Result<&'static str> {
        let finding = match self {
            Gives::Values(run) => {
                return run(inquiry, meter)
                    .map(|()| if inquiry.is_open() { "done" } else { "it gives the values" });
            }
            Gives::Verdict(run) => {
                inquiry.verdict = run(inquiry, meter)?;
                return Ok("done");
            }
            Gives::Proof(run) => run(inquiry, meter)?.map(Finding::Proved),
            Gives::Law(run) => run(inquiry, meter)?,
            Gives::Round(aim, effort, size) => inquiry.rounds(meter).round(*aim, *effort, *size, meter)?,
        };
        let Some(finding) = finding else { return Ok("no law") };
        let gave = match (finding.status().is_certain(), finding.law().is_outcome()) {
            (true, false) => "it proves the values",
            (true, true) => "it proves who wins",
            (false, false) => "it conjectures the values",
            (false, true) => "it conjectures who wins",
        };
        inquiry.instance.adopt(finding);
        Ok(gave)
    }
}

/// Works until [`Instance::value`] can answer for these legal positions.
pub(crate) fn values(
    instance: &mut Instance,
    knowledge: &mut Knowledge,
    positions: &[Position],
    need: Need,
    meter: &Meter,
) -> Result<()> {
    if instance.is_certain_of(positions, need) {
        return Ok(());
    }
    let mut inquiry = Inquiry::new(instance, knowledge, Goal::Values(positions, need));
    let result = run(&mut inquiry, meter);
    let is_answered = inquiry.has_answer() || !inquiry.is_open();
    result
        .and_then(|()| if is_answered { Ok(()) } else { Err(inquiry.last_stop()) })
        .map_err(|error| inquiry.explain(error))
}

/// The best law of a game. With none, the error says what was tried.
pub(crate) fn law(instance: &mut Instance, knowledge: &mut Knowledge, meter: &Meter) -> Result<Finding> {
    let mut inquiry = Inquiry::new(instance, knowledge, Goal::Law);
    run(&mut inquiry, meter).map_err(|error| inquiry.explain(error))?;
    inquiry.found().cloned().ok_or_else(|| {
        let help = "look at the values in a table or a plot, and check a formula of your own";
        Error::no_answer(format!("no pattern found: {}", inquiry.seen().unwrap_or_default())).with_help(help)
    })
}

/// The verdict on a user's law, whose given parameters are bound.
pub(crate) fn check(
    instance: &mut Instance,
    knowledge: &mut Knowledge,
    law: &Law,
    meter: &Meter,
) -> Result<Verdict> {
    let mut inquiry = Inquiry::new(instance, knowledge, Goal::Check(law));
    run(&mut inquiry, meter)?;
    inquiry.verdict.take().ok_or_else(|| inquiry.last_stop())
}
