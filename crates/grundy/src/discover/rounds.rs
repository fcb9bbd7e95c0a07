//! The law of rules whose parameters are bound, in rounds of the finders on their own tables.

use std::sync::Arc;

use super::settings::Setting;
use super::trial::{ATTACK_WORK, Conjecture, Finding, PROVER_WORK, Prover, Trial, is_testable};
use crate::pattern::attack::largest_constant;
use crate::pattern::{self, Aim, Effort, Sample, Table, Tabulator, losers, steps};
use crate::proof::{self, Decision, MoveTest, Proof};
use grundy_core::law::PatternKind;
use grundy_core::{
    Binary, Claim, Error, ErrorKind, Expr, Int, Law, MILLISECOND, Meter, Position, Result, Rules, attempt,
    excuse,
};
use grundy_kernels::table::Dense;

/// Which of a game's ever larger tables.
#[derive(Clone, Copy)]
pub(crate) enum Size {
    Small,
    Medium,
    Large,
}

/// The most cells and the work of each size. A law from one is tried on the next, so each is many times the last.
const SIZES: [(usize, u64); 3] =
    [(1 << 12, 12 * MILLISECOND), (1 << 17, 120 * MILLISECOND), (1 << 20, 800 * MILLISECOND)];
/// The most cells that the deep search looks at, since it samples a few thousand anyway.
const DEEP_CELLS: usize = 1 << 14;
/// A number of a queried position is small up to this.
const STRIP: usize = 12;
/// The work of finding steps by bisection: enough for the most that are listed, up to 10^19.
const STEPS_WORK: u64 = 1000 * MILLISECOND;

/// The prover's work for all the automata of one aim, and for each. One in seven digits can take two seconds.
const AUTOMATON_WORK: (u64, u64) = (3200 * MILLISECOND, 2400 * MILLISECOND);

/// The tables of each size, made when they are first needed.
pub(super) struct Tables {
    tabulator: Tabulator,
    made: Vec<Table>,
    /// Why not even the smallest could be made.
    failure: Option<Error>,
}

impl Tables {
    pub(super) fn new(rules: Arc<Rules>, meter: &Meter) -> Tables {
        Tables { tabulator: Tabulator::new(rules, Vec::new(), meter), made: Vec::new(), failure: None }
    }

    pub(super) fn setting(&mut self, size: Size, meter: &Meter) -> Result<Setting> {
        while self.made.len() <= size as usize {
            let (cells, work) = SIZES[self.made.len()];
            let table = self.failure.clone().map_or_else(|| self.tabulator.table(cells, work, meter), Err);
            let table = match (self.made.last(), table) {
                (Some(last), Err(error)) if error.is_inconclusive() => last.clone(),
                (Some(last), Ok(table)) if table.len() < last.len() => last.clone(),
                (_, table) => table.inspect_err(|error| self.failure = Some(error.clone()))?,
            };
            self.made.push(table);
        }
        let (rules, table) = (self.tabulator.rules.clone(), self.made[size as usize].clone());
        Ok(Setting { arguments: Vec::new(), rules, table })
    }
}

pub(crate) struct Rounds {
    rules: Arc<Rules>,
    queried: Vec<Position>,
    tables: Tables,
    /// What keeps the positions within the table's short sides, if they are not the rules' own.
    strip: Vec<Expr>,
    prover: Prover,
    /// Whether automata can express the rules, once that is known.
    is_decidable: Option<bool>,
    /// The laws that failed, which need not be tried again.
    fallen: Vec<Expr>,
    /// What became of the last candidate that was dropped.
    dropped: Option<String>,
}

impl Rounds {
    pub(crate) fn new(rules: Arc<Rules>, queried: Vec<Position>, meter: &Meter) -> Self {
        let (tables, prover) = (Tables::new(rules.clone(), meter), Prover::new(PROVER_WORK));
        Rounds {
            rules,
            queried,
            tables,
            strip: Vec::new(),
            prover,
            is_decidable: None,
            fallen: Vec::new(),
            dropped: None,
        }
    }

    /// The table that the finders and the periodicity theorems share, once there is one.
    pub(crate) fn dense(&mut self) -> &mut Option<Dense> {
        &mut self.tables.tabulator.dense
    }

    /// A period that a theorem proves from as long a table as the meter allows.
    pub(crate) fn by_table(&mut self, meter: &Meter) -> Result<Option<Proof>> {
        let table = self.tables.tabulator.line(meter)?;
        proof::by_table(table, meter).map_err(|error| match error.kind() {
            ErrorKind::Input | ErrorKind::Cancelled => error,
            _ => Error::no_answer(format!(
                "no period is proved by the first {} heaps, where the budget ran out",
                table.values.len()
            )),
        })
    }

    /// The best law that the finders make of one table.
    pub(crate) fn round(
        &mut self,
        aim: Aim,
        effort: Effort,
        size: Size,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let table = self.table(effort, size, meter)?;
        if aim == Aim::Values {
            if effort == Effort::Quick
                && let Some(finding) = self.steps(&table, meter)?
            {
                return Ok(Some(finding));
            }
            if let Some(law) = pattern::period(&table, meter)?
                && let Some(finding) = self.trial(law, Vec::new(), &table, meter)?
            {
                return Ok(Some(finding));
            }
        }
        self.propose(&table, aim, effort, meter)
    }

    /// A law of the values that the finders offer and the prover confirms. No conjecture is wanted, so none is tested.
    pub(crate) fn proof(&mut self, effort: Effort, size: Size, meter: &Meter) -> Result<Option<Proof>> {
        let table = self.table(effort, size, meter)?;
        if let Some(proof) = self.first_proved(pattern::period(&table, meter)?, meter)? {
            return Ok(Some(proof));
        }
        self.first_proved(pattern::propose(std::slice::from_ref(&table), Aim::Values, effort, meter)?, meter)
    }

    /// Lines or an automaton, learnt from the table or from the losing pairs far beyond it. Where the prover gives up on an
    /// automaton, that is kept as a conjecture only if `may_guess`.
    pub(crate) fn automaton(&mut self, aim: Aim, may_guess: bool, meter: &Meter) -> Result<Option<Finding>> {
        if aim == Aim::Outcomes && self.rules.splits() || !self.is_decidable(meter)? {
            return Ok(None);
        }
        let table = self.tables.setting(Size::Medium, meter)?.table;
        let moves = (aim == Aim::Outcomes).then(|| MoveTest::new(&self.rules, meter)).transpose()?.flatten();
        let far =
            moves.iter().flat_map(|moves| [losers::in_square, losers::along_rays].map(|find| (find, moves)));
        let far = far.filter_map(|(find, moves)| find(moves, meter).transpose());
        let mut prover = Prover::with_shares(AUTOMATON_WORK.0, AUTOMATON_WORK.1);
        for sample in [Ok(Sample::of_table(&table, aim))].into_iter().chain(far) {
            let sample = sample?;
            for law in pattern::decidable(&sample, meter) {
                let law = law?;
                if table.first_misfit(&law, meter)?.is_some() {
                    continue;
                }
                let decision = prover.decide(&self.rules, &law, meter)?;
                match decision {
                    Decision::Proved(proof) => return Ok(Some(Finding::Proved(proof))),
                    // One that fits so long a run is right or nearly so, and no other system would do better.
                    Decision::Undecided(why) if sample.is_long() && law.automaton().is_some() => {
                        return if may_guess { self.guess(&law, &sample, why, meter) } else { Ok(None) };
                    }
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    /// The rest of the trial of a law that the prover left open.
    fn guess(
        &mut self,
        law: &Law,
        sample: &Sample,
        undecided: String,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let (setting, prover) = (self.tables.setting(Size::Medium, meter)?, &mut Prover::new(0));
        let trial =
            Trial { queried: &self.queried, ..Trial::new(&self.rules, vec![setting], prover, ATTACK_WORK) };
        Ok(match trial.run(law, Vec::new(), meter)?.finding(&self.rules) {
            Ok(Finding::Conjectured(found)) => {
                let tests = [sample.describe()].into_iter().chain(found.tests).collect();
                Some(Finding::Conjectured(Conjecture { undecided, tests, ..found }))
            }
            _ => None,
        })
    }

    /// Periods along each number, which the table suggests and a theorem confirms.
    pub(crate) fn lattice(&mut self, meter: &Meter) -> Result<Option<Proof>> {
        if self.rules.splits() || !self.is_decidable(meter)? {
            return Ok(None);
        }
        let table = self.tables.setting(Size::Medium, meter)?.table;
        pattern::axes(&table, meter)?.map_or(Ok(None), |axes| proof::by_periods(&self.rules, &axes, meter))
    }

    /// A formula with only such operators as the prover knows, if it confirms one.
    pub(crate) fn decidable_formula(&mut self, aim: Aim, meter: &Meter) -> Result<Option<Proof>> {
        if !self.is_decidable(meter)? {
            return Ok(None);
        }
        let table = self.table(Effort::Deep, Size::Medium, meter)?;
        self.prover = Prover::new(PROVER_WORK / 2);
        self.first_proved(pattern::decidable_formula(&table, aim, meter)?, meter)
    }

    fn is_decidable(&mut self, meter: &Meter) -> Result<bool> {
        let is_decidable = self.is_decidable.map_or_else(|| proof::can_express(&self.rules, meter), Ok)?;
        Ok(*self.is_decidable.insert(is_decidable))
    }

    fn first_proved(&mut self, laws: impl IntoIterator<Item = Law>, meter: &Meter) -> Result<Option<Proof>> {
        for law in laws {
            if let Decision::Proved(proof) = self.prover.decide(&self.rules, &law, meter)? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    fn table(&mut self, effort: Effort, size: Size, meter: &Meter) -> Result<Table> {
        let table = self.tables.setting(size, meter)?.table;
        Ok(if effort == Effort::Deep { table.cropped(DEEP_CELLS) } else { table })
    }

    fn steps(&mut self, table: &Table, meter: &Meter) -> Result<Option<Finding>> {
        let largest = self.queried.iter().map(|position| &position[0] + 1).max().unwrap_or_default();
        let climb = |horizon: &Int| {
            let found = meter.within(STEPS_WORK, |meter| steps::find(&self.rules, table, horizon, meter));
            Ok::<_, Error>(attempt(excuse(found))?.flatten().flatten())
        };
        let horizon = Int::small(10).pow(19);
        let Some(mut stairs) = climb(&horizon)? else { return Ok(None) };
        if largest > horizon && stairs.end.is_some() {
            let Some(higher) = climb(&largest)? else { return Ok(None) };
            stairs = higher;
        }
        // A closed form reads better than steps, if it has the same ones.
        let mut closed: Vec<Law> = pattern::period(table, meter)?.into_iter().collect();
        closed.extend(pattern::propose(std::slice::from_ref(table), Aim::Values, Effort::Quick, meter)?);
        for law in closed.into_iter().filter(|law| law.kind() != PatternKind::Recurrence) {
            let (mut claim, mut agrees) = (Claim::new(&law, &[]), true);
            let lasts = stairs.steps.windows(2).map(|two| (&two[1].0 - 1, two[0].1));
            for (heap, value) in stairs.steps.iter().cloned().chain(lasts) {
                agrees = agrees && claim.try_value(&[heap], meter)? == Some(value.into());
            }
            if agrees && let Some(finding) = self.trial(law, Vec::new(), table, meter)? {
                return Ok(Some(finding));
            }
        }
        let law = Law::of_kind(PatternKind::Steps, pattern::polish(&stairs.formula));
        let end = stairs.end.map(|end| Expr::position(0).binary(Binary::Lt, Expr::int(end)));
        let mut finding = self.trial(law, end.into_iter().collect(), table, meter)?;
        if let Some(Finding::Conjectured(conjecture)) = &mut finding {
            let count = stairs.steps.len();
            conjecture.tests.push(format!("bisection on the rules' bounds finds these {count} steps"));
        }
        Ok(finding)
    }

    /// The shortest candidate that stands, unless the prover confirms a longer one and not it.
    fn propose(&mut self, table: &Table, aim: Aim, effort: Effort, meter: &Meter) -> Result<Option<Finding>> {
        let mut best = None;
        for law in pattern::propose(std::slice::from_ref(table), aim, effort, meter)? {
            match best {
                None => best = self.trial(law, Vec::new(), table, meter)?,
                Some(Finding::Conjectured(_)) => {
                    if let Decision::Proved(proof) = self.prover.decide(&self.rules, &law, meter)? {
                        best = Some(Finding::Proved(proof));
                    }
                }
                Some(_) => break,
            }
        }
        Ok(best)
    }

    fn trial(
        &mut self,
        law: Law,
        conditions: Vec<Expr>,
        fitted: &Table,
        meter: &Meter,
    ) -> Result<Option<Finding>> {
        let key = law.formula().map(|formula| formula.expr);
        if !is_testable(&self.rules, &law) || key.as_ref().is_some_and(|key| self.fallen.contains(key)) {
            return Ok(None);
        }
        let (setting, constant) = (self.tables.setting(Size::Medium, meter)?, largest_constant(&self.rules));
        // A table tests little if it hardly goes beyond the fitted one, or beyond the rules' numbers.
        let reach = setting.table.reach();
        let is_short = 2 * reach < 3 * fitted.reach()
            || &constant * 3 > reach as i64 && constant < SIZES[Size::Large as usize].0 as i64;
        let longer =
            &mut |meter: &Meter| is_short.then(|| self.tables.setting(Size::Large, meter)).transpose();
        let trial = Trial::new(&self.rules, vec![setting], &mut self.prover, ATTACK_WORK);
        let trial = Trial { longer: Some(longer), queried: &self.queried, ..trial };
        let finding = trial.run(&law, [conditions, self.strip.clone()].concat(), meter)?.finding(&self.rules);
        if let Err(why) = &finding {
            self.fallen.extend(key);
            self.dropped = Some(why.clone());
        }
        Ok(finding.ok())
    }

    /// A period that holds only where some numbers are as small as those of the queried positions.
    pub(crate) fn in_strip(&self, meter: &Meter) -> Result<Option<Finding>> {
        let largest = |axis: usize| {
            let largest = self.queried.iter().try_fold(0, |all, at| Some(at[axis].to_usize()?.max(all)))?;
            (largest <= STRIP).then_some((axis, largest))
        };
        let small: Vec<(usize, usize)> = (0..self.rules.arity()).filter_map(largest).collect();
        if small.len() + 1 != self.rules.arity() || small.is_empty() {
            return Ok(None);
        }
        let mut narrow = Rounds::new(self.rules.clone(), self.queried.clone(), meter);
        for (axis, largest) in small {
            narrow.tables.tabulator.confine(axis, largest + 1);
            narrow.strip.push(Expr::position(axis).binary(Binary::Le, largest as i64));
        }
        let table = narrow.tables.setting(Size::Medium, meter)?.table;
        narrow.propose(&table.cropped(DEEP_CELLS), Aim::Values, Effort::Quick, meter)
    }

    /// What was tried, how far, and what the table showed.
    pub(crate) fn seen(&self) -> Option<String> {
        let Some(table) = self.tables.made.last() else {
            return self.tables.failure.as_ref().map(|error| error.message().to_owned());
        };
        let cells = || (0..table.len()).filter_map(|index| Some((table.value(index)?, index)));
        let at = |index: usize| self.rules.describe(&table.position(index));
        let tried = match self.rules.arity() {
            1 => "period, digit recurrence, steps or short expression",
            _ => "period, recurrence, short expression, Beatty sequence or ratio",
        };
        // A candidate that was dropped did fit a table.
        let fits = if self.dropped.is_some() { "both stands its tests and fits" } else { "fits" };
        let within = table.describe(&self.rules);
        let mut clauses = vec![format!("no {tried} {fits} the values or the outcomes of {within}")];
        if let Some((largest, index)) = cells().rev().max_by_key(|cell| cell.0) {
            clauses.push(format!("the largest value is {largest}, first at {}", at(index)));
        }
        let losing = || cells().filter(|cell| cell.0 == 0);
        if let Some((_, index)) = losing().next_back() {
            clauses.push(format!("{} positions lose, the last at {}", losing().count(), at(index)));
        }
        clauses.extend(self.dropped.clone());
        Some(clauses.join("; "))
    }
}
