//! How a question is answered: the methods in the order that they are tried, and the one loop that tries them.
//!
//! There are three questions, or [`Goal`]s. `solve`, `judge` and far tables ask for the values of some positions,
//! `pattern` and `export` ask for a law, and `check` brings one. All go down [`SCHEDULE`], and run each method whose
//! stage and whose own condition hold. A long table, which only hopes for a law, has its few methods in [`long_table`].
//!
//! Work is counted, in units of about a nanosecond, so that the clock never decides which method answers. A method
//! that runs out of work or memory is passed over. Only the clock, cancelling or a fault in the input ends the question.

mod boards;
mod compute;
mod effort;
mod inquiry;
mod instance;
mod laws;
mod long_table;
#[cfg(test)]
mod tests;

pub(crate) use effort::{is_hopeless, is_long};
pub(crate) use instance::{Instance, Knowledge, Need};
pub(crate) use long_table::law_to_fill;

use crate::discover::Size::{self, Large, Medium, Small};
use crate::discover::{Finding, Rounds, Verdict};
use crate::pattern::Aim::{self, Outcomes, Values};
use crate::pattern::Effort::{self, Deep, Linear, Quick};
use crate::proof::Proof;
use Gives::{Computed, Found, Judged, Proved, Round};
use grundy_core::budget::MILLISECOND as MS;
use grundy_core::{Error, Law, Meter, Position, Result, attempt};
use inquiry::{Goal, Inquiry};

/// Not worth saving: the process takes about as long to start.
const INSTANT: u64 = MS;
/// Enough for what is nearly immediate: a period that shows early, or a search of some 100,000 options.
const BRIEF: u64 = 30 * MS;
/// Nobody notices it, and it is less than the first round of the finders takes.
const BLINK: u64 = 50 * MS;
/// Enough to prove the period of most subtraction and octal games that have one.
const SHORT: u64 = 100 * MS;
/// About what the finders take for a law that they find at all.
const MOMENT: u64 = 300 * MS;
/// The turns of a periodicity theorem among the finders. Each goes on with the table of the last, and is as long as
/// the finders' next table would take, with half a second more.
const SECOND_TRY: u64 = 600 * MS;
const THIRD_TRY: u64 = 1300 * MS;
/// As long as anybody waits for a formula that only reads better.
const LONG: u64 = 1000 * MS;
/// The computing that is always preferred to a conjecture. All the cases of a judge's input share one of these.
const CERTAINTY: u64 = 2000 * MS;
/// A round of the finders has its own limits on tables, terms, proofs and attacks. This ends one whose candidates
/// keep failing late, and leaves most of the default time for other methods.
const ROUND: u64 = 4000 * MS;
/// The search for a law would go on for as long as a longer table might show a period. This ends it where other
/// methods are waiting.
const LAW: u64 = 6000 * MS;
/// A table's estimate can be low, but not by this factor. It is begun only if it may take so much more.
const SLACK: u64 = 4;
/// Whatever the caller's budget allows.
const ALL: u64 = u64::MAX;

#[rustfmt::skip]
static SCHEDULE: &[Stage] = &[
    // Lists, sets and texts have no tables, and so no laws.
    stage(|q| q.is_open() && !q.has_tuples(), &[
        method("a removal game", |q| q.may_be_removal(), ALL, Computed(compute::removal)),
        method("a search",       |q| q.may_need_less(),  ALL, Computed(compute::search_anyway)),
    ]),
    // Among many settings, a proof that covers this one is as certain as computing, and costs nothing.
    stage(|q| q.is_open() && q.is_one_of_many(), &[method("a proof for other settings", ALWAYS, ALL, Proved(laws::proved_for_others))]),
    // Values from the definition are certain, so they come first, for as long as they are cheap.
    rationed(|q| q.is_open() && q.may_compute(), COMPUTING),
    // A judge's input asks about one game again and again.
    stage(|q| q.is_open() && !q.is_searching, &[
        method("a theorem for every setting", |q| q.is_one_of_many(), ALL, Proved(laws::general_theorem)),
        method("an earlier finding",          ALWAYS,                 ALL, Found(laws::earlier)),
    ]),
    // Without one, the search for a law begins: theorems before finders.
    stage(|q| q.is_searching, &[
        method(LEARNT,                        |q| q.is_guessing(),   ALL,  Found(laws::learnt)),
        THEOREM,
        method("tameness",                    |q| q.has_no_law() && q.is_misere(), ROUND, Proved(laws::tameness)),
        method("a plainer formula",           |q| q.is_clumsy(),     LONG, Proved(laws::plainer)),
        method("a formula in the parameters", |q| q.needs_family(),  ALL,  Found(laws::symbolic)),
        method(LEARNT,                        |q| q.may_borrow(),    ALL,  Found(laws::learnt)),
        method(PERIOD,                        |q| q.has_no_law(),    BRIEF, Proved(laws::period)),
        method("independent numbers",         |q| q.has_no_law() && !q.is_heap(), ROUND, Proved(laws::summands)),
        method("a product of coin games",     |q| q.has_no_law() && !q.is_heap(), ROUND, Proved(laws::factors)),
    ]),
    // The finders on the game's own tables: values before winners, unless only those are wanted, and small tables before large ones.
    stage(|q| q.is_searching && q.fits_tables(), &[
        SHORT_VALUES,
        method("periods along each number",     |q| q.has_no_proof() && !q.is_heap(), LONG, Proved(laws::lattice)),
        method(PERIOD,                          |q| q.has_no_law(),     SECOND_TRY, Proved(laws::period)),
        method("periods and recurrences",       |q| q.has_no_law(),     ROUND, Round(Values, Linear, Medium)),
        method(SHORT_WINNERS.name,              |q| q.wants_winner(),   ROUND, Round(Outcomes, Quick, Small)),
        method("long formulas for the winner",  |q| q.wants_winner(),   ROUND, Round(Outcomes, Deep, Medium)),
        method("long formulas for the values",  |q| q.has_no_law(),     ROUND, Round(Values, Deep, Medium)),
        method("an automaton for the values",   |q| q.has_no_proof(),   ROUND, Found(laws::automaton_of_values)),
        SHORT_WINNERS,
        method("an automaton for the winner",   |q| q.has_no_proof() && q.has_no_values(), ALL, Found(laws::automaton_of_outcomes)),
        method("a formula for the prover",      |q| q.has_no_proof() && !q.has_no_law(), ROUND, Proved(laws::decidable_formula)),
        method(PERIOD,                          |q| q.may_find_more(),  THIRD_TRY, Proved(laws::period)),
        method("long periods of the values",    |q| q.may_find_more(),  ROUND, Round(Values, Linear, Large)),
        method("long formulas for the winner",  |q| q.has_no_law() && !q.is_alone(), ROUND, Round(Outcomes, Deep, Medium)),
        method("long periods of the winner",    |q| q.has_no_law(),     ROUND, Round(Outcomes, Linear, Large)),
        STRIP,
    ]),
    // Rules with large numbers are learnt with small ones in their place.
    stage(|q| q.is_searching && q.has_large_numbers(), &[
        method("a formula in the large numbers", |q| q.has_no_law(),   ROUND,      Found(laws::with_large_numbers)),
        method(PERIOD,                           |q| q.has_no_proof(), SECOND_TRY, Proved(laws::period)),
    ]),
    // Their own table is no guide to them, but the prover may still confirm what it suggests.
    stage(|q| q.is_searching && !q.fits_tables(), &[SHORT_VALUES, SHORT_WINNERS, STRIP]),
    // Some periods show only after hours, and whoever asks for the law may want to wait.
    stage(|q| matches!(q.goal, Goal::Law), &[method(PERIOD, |q| q.may_have_period(), ALL, Proved(laws::period))]),
    // With no law to fall back on, there is nothing to save the ration for.
    stage(|q| q.is_open() && q.was_rationed && !q.has_answer(), COMPUTING),
    // A conjecture stands only if a last search cannot replace it.
    rationed(|q| q.is_open() && q.has_answer(), &[
        method("a last search", compute::may_finish, CERTAINTY, Computed(compute::search)),
    ]),
    // Nothing is left but to spend the whole budget.
    stage(|q| q.is_open() && q.wants_values() && !q.has_answer(), &[
        method(PERIOD,       |q| q.is_heap(), ALL, Proved(compute::period)),
        method("any table",  ALWAYS,          ALL, Computed(compute::table_if_dense)),
        method("any search", ALWAYS,          ALL, Computed(compute::search_unless_hopeless)),
    ]),
    // A user's formula is easiest to judge beside a proved one.
    stage(|q| matches!(q.goal, Goal::Check(_)), &[
        THEOREM,
        method(PERIOD,                     |q| q.has_no_law(), SECOND_TRY, Proved(laws::period)),
        method("the trial of the formula", ALWAYS,             ALL,        Judged(laws::try_formula)),
    ]),
];

/// A search suits sparse games and a table dense ones, so each gets a turn before the other gets a longer one.
#[rustfmt::skip]
static COMPUTING: &[Method] = &[
    method("a small table",   ALWAYS,            SLACK * INSTANT,   Computed(compute::table)),
    THEOREM,
    // It runs whatever its estimate, since it also finds most faults in the rules.
    method("a short search",  ALWAYS,            2 * INSTANT,       Computed(compute::search_anyway)),
    method(PERIOD,            |q| q.is_heap(),   SHORT,             Proved(compute::period)),
    // What a case of an input reaches is mostly a small part of a table, and its favourite spares it a second try.
    method("a search",        |q| q.is_shared(), BRIEF,             Computed(compute::search)),
    method("a table",         ALWAYS,            SLACK * BLINK,     Computed(compute::table)),
    method("a search",        |q| !q.is_shared(), BRIEF,             Computed(compute::search)),
    method("a table's start", |q| q.may_spend(), CERTAINTY,         Computed(compute::start_table)),
    method("a large table",   ALWAYS,            SLACK * CERTAINTY, Computed(compute::table)),
    method("a long search",   ALWAYS,            MOMENT,            Computed(compute::search)),
];

const THEOREM: Method =
    method("a theorem on the rules' shape", |q| !q.has_tried_theorems(), ALL, Proved(laws::theorem));
const SHORT_VALUES: Method =
    method("short formulas for the values", |q| q.has_no_law(), ROUND, Round(Values, Quick, Small));
const SHORT_WINNERS: Method =
    method("short formulas for the winner", |q| q.has_no_law(), ROUND, Round(Outcomes, Quick, Small));
const STRIP: Method =
    method("formulas for a narrow strip", |q| q.has_no_law() && !q.is_heap(), ROUND, Found(laws::in_strip));
const LEARNT: &str = "a formula of other settings";
const PERIOD: &str = "a periodicity theorem";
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
    Computed(fn(&mut Inquiry, &Meter) -> Result<()>),
    Proved(fn(&mut Inquiry, &Meter) -> Result<Option<Proof>>),
    /// A law that has stood its trial, proved or conjectured.
    Found(fn(&mut Inquiry, &Meter) -> Result<Option<Finding>>),
    /// The same, by a round of the finders on one of the game's tables.
    Round(Aim, Effort, Size),
    Judged(fn(&mut Inquiry, &Meter) -> Result<Option<Verdict>>),
}

const fn method(name: &'static str, when: Condition, work: u64, gives: Gives) -> Method {
    Method { name, when, work, gives }
}

const fn stage(when: Condition, methods: &'static [Method]) -> Stage {
    Stage { when, is_rationed: false, methods }
}

const fn rationed(when: Condition, methods: &'static [Method]) -> Stage {
    Stage { when, is_rationed: true, methods }
}

/// The one loop.
fn run(inquiry: &mut Inquiry, meter: &Meter) -> Result<()> {
    for stage in &SCHEDULE[..if inquiry.has_tuples() { SCHEDULE.len() } else { 1 }] {
        // The cases of one input are alike, so what answered the last is tried first.
        let is_computing = std::ptr::eq(stage.methods, COMPUTING);
        let favourite = inquiry.knowledge.favourite.filter(|_| is_computing);
        for index in
            favourite.into_iter().chain((0..stage.methods.len()).filter(|&index| Some(index) != favourite))
        {
            let method = &stage.methods[index];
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
                inquiry.note(outcome.err(), spent, !matches!(method.gives, Computed(_)))?;
                if is_computing && inquiry.is_shared() && !inquiry.is_open() {
                    inquiry.knowledge.favourite = Some(index);
                }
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
            Computed(run) => {
                return run(inquiry, meter).map(|()| {
                    if inquiry.is_open() { "values are still lacking" } else { "it gives the values" }
                });
            }
            Judged(run) => {
                inquiry.verdict = run(inquiry, meter)?;
                return Ok("it gives the verdict");
            }
            Proved(run) => run(inquiry, meter)?.map(Finding::Proved),
            Found(run) => run(inquiry, meter)?,
            Round(aim, effort, size) => inquiry.rounds(meter).round(*aim, *effort, *size, meter)?,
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

/// The best law of a game. With none, the error says what was tried. A table that `instance` has is used, and grows.
pub(crate) fn law(instance: &mut Instance, knowledge: &mut Knowledge, meter: &Meter) -> Result<Finding> {
    let has_table = instance.table.is_some();
    let mut inquiry = Inquiry::new(instance, knowledge, Goal::Law);
    let result = run(&mut inquiry, meter);
    if has_table && let Some(table) = inquiry.finders_table() {
        inquiry.instance.table = Some(table);
    }
    result.map_err(|error| inquiry.explain(error))?;
    inquiry.found().cloned().ok_or_else(|| {
        let help = "look at the values in a table or a plot, and check a formula of your own";
        Error::no_answer(format!("no pattern found: {}", inquiry.seen().unwrap_or_default())).with_help(help)
    })
}

/// The same, if it shows within seconds.
pub(crate) fn ready_law(
    instance: &mut Instance,
    knowledge: &mut Knowledge,
    meter: &Meter,
) -> Result<Option<Finding>> {
    attempt(meter.within(LAW, |meter| law(instance, knowledge, meter)))
}

/// A short formula for the winner that the prover confirms, or else an automaton.
pub(crate) fn law_of_outcomes(
    instance: &Instance,
    may_guess: bool,
    meter: &Meter,
) -> Result<Option<Finding>> {
    let mut rounds = Rounds::new(instance.rules.clone(), Vec::new(), meter);
    match attempt(meter.within(LONG, |meter| rounds.round(Outcomes, Quick, Small, meter)))? {
        Some(Some(found @ Finding::Proved(_))) => Ok(Some(found)),
        _ => meter.within(ROUND, |meter| rounds.automaton(Outcomes, may_guess, meter)),
    }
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
