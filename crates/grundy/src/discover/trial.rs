//! The one trial that every candidate law meets, whether a finder or a user brought it.

use super::settings::{Region, Setting, describe};
use crate::pattern::attack::{Attack, Flaw, Tally, dormant};
use crate::proof::{self, Decision, Failure, Proof};
use grundy_core::law::PatternKind;
use grundy_core::{
    Argument, Arguments, Error, Expr, Formula, Int, Law, MILLISECOND, Meter, Node, Position, Result, Rules,
    Scope, Set, Status, attempt,
};

/// The work that the prover has for all the candidates of one question. Most proofs take under a fifth of it.
pub(super) const PROVER_WORK: u64 = 1600 * MILLISECOND;
/// The work of the attack on a law with bound parameters, which reaches some thousand positions.
pub(super) const ATTACK_WORK: u64 = 90 * MILLISECOND;
/// The same for each of a family's settings that is attacked, and for each that is too large for a table.
pub(super) const SETTING_ATTACK_WORK: u64 = 12 * MILLISECOND;
const LARGE_SETTING_ATTACK_WORK: u64 = 6 * MILLISECOND;
/// The work of comparing a formula with a proved law, which needs no automaton for the rules.
const COMPARISON_WORK: u64 = 300 * MILLISECOND;
/// One setting of a family in this many is attacked.
const ATTACKED: usize = 8;
/// How many settings are proved one by one, where the whole family cannot be.
const PROVED_SETTINGS: usize = 6;
/// A check that must cost next to nothing lists this many options.
const SPOT_OPTIONS: f64 = 64.0;

/// A law that has come through its trial.
#[derive(Clone, Debug)]
pub(crate) enum Finding {
    Proved(Proof),
    Conjectured(Conjecture),
}

/// A law that held wherever it was tested.
#[derive(Clone, Debug)]
pub(crate) struct Conjecture {
    pub(crate) law: Law,
    /// It is claimed only where these hold.
    pub(crate) conditions: Vec<Expr>,
    /// A clause for each test.
    pub(crate) tests: Vec<String>,
    /// Why it is not proved.
    pub(crate) undecided: String,
}

pub(crate) enum Verdict {
    Proved(Proof),
    Stands {
        conjecture: Conjecture,
        /// Why the tests may say nothing of far positions.
        doubt: Option<String>,
        /// An error that the rules raise far out.
        fault: Option<Error>,
    },
    Fails(Fault),
}

/// Where a law fails.
pub(crate) struct Fault {
    pub(crate) position: Position,
    /// The values of the parameters that were symbolic.
    pub(crate) arguments: Arguments,
    pub(crate) cause: Cause,
}

pub(crate) enum Cause {
    Table(Setting),
    Prover(Failure),
    Attack(Flaw),
}

/// The work that is left for proofs, and the most that one candidate gets.
pub(super) struct Prover {
    left: u64,
    each: u64,
}

type Longer<'l> = &'l mut dyn FnMut(&Meter) -> Result<Option<Setting>>;

/// What a law is tried against.
pub(super) struct Trial<'t> {
    /// Bound, but for the parameters that the law is to cover.
    pub(super) rules: &'t Rules,
    /// Tables that go beyond those that the law was fitted to, the smallest first.
    pub(super) settings: Vec<Setting>,
    /// Makes a longer table, which is worth its cost only if the prover cannot decide.
    pub(super) longer: Option<Longer<'t>>,
    /// Where settings that are too large for a table are drawn from.
    pub(super) region: Option<&'t Region>,
    pub(super) queried: &'t [Position],
    pub(super) theorem: Option<&'t Proof>,
    pub(super) prover: &'t mut Prover,
    /// The work of the attack on each setting.
    pub(super) attack: u64,
}

impl<'t> Trial<'t> {
    pub(super) fn new(rules: &'t Rules, settings: Vec<Setting>, prover: &'t mut Prover, attack: u64) -> Self {
        Trial { rules, settings, longer: None, region: None, queried: &[], theorem: None, prover, attack }
    }

    /// Tries a law that is claimed where `conditions` hold: on tables, by proof, and then far beyond the tables.
    pub(super) fn run(mut self, law: &Law, conditions: Vec<Expr>, meter: &Meter) -> Result<Verdict> {
        if let Some(fault) = in_tables(&self.settings, law, meter)? {
            return Ok(Verdict::Fails(fault));
        }
        let undecided = match self.decide(law, &conditions, meter)? {
            Decision::Proved(proof) => return Ok(Verdict::Proved(proof)),
            Decision::Refuted(failure) => return Ok(Verdict::Fails(failure.into())),
            Decision::Undecided(why) => why,
        };
        let longer = Vec::from_iter(self.longer.as_mut().map_or(Ok(None), |longer| longer(meter))?);
        if let Some(fault) = in_tables(&longer, law, meter)? {
            return Ok(Verdict::Fails(fault));
        }
        self.settings.extend(longer);
        // Of several tables for one setting, only the longest matters from here on.
        self.settings.reverse();
        self.settings.dedup_by(|earlier, kept| earlier.arguments == kept.arguments);
        self.settings.reverse();
        let mut tally = Tally::default();
        if let Some(fault) = self.attack(law, &conditions, &mut tally, meter)? {
            return Ok(Verdict::Fails(fault));
        }
        let mut proved = Vec::new();
        let of_family = self.settings.iter().filter(|setting| !setting.arguments.is_empty());
        for Setting { arguments, rules, .. } in of_family.take(PROVED_SETTINGS) {
            match self.prover.decide(rules, &law.bind(self.rules, arguments, meter), meter)? {
                Decision::Proved(_) => proved.push(self.rules.spell_arguments(arguments)),
                Decision::Refuted(failure) => {
                    return Ok(Verdict::Fails(Failure { arguments: arguments.clone(), ..failure }.into()));
                }
                Decision::Undecided(_) => break,
            }
        }
        // Small parameters leave the most room in a table, and the very smallest often make a game of another sort.
        let typical = self.settings.get(self.settings.len() / 4).filter(|setting| !setting.table.is_empty());
        let doubt = match typical.filter(|_| law.kind() != PatternKind::Steps) {
            Some(setting) => dormant(&setting.rules, &setting.table, meter)?,
            None => None,
        };
        let tests = [
            typical.map(|_| format!("it matches {}", describe(self.rules, &self.settings))),
            tally.describe(),
            (!proved.is_empty()).then(|| format!("it is proved for {}", proved.join(", "))),
            tally.fault.as_ref().map(|fault| format!("but the rules fail far out: {}", fault.message())),
        ];
        let tests = tests.into_iter().flatten().collect();
        let conjecture = Conjecture { law: law.clone(), conditions, tests, undecided };
        Ok(Verdict::Stands { conjecture, doubt, fault: tally.fault })
    }

    fn decide(&mut self, law: &Law, conditions: &[Expr], meter: &Meter) -> Result<Decision> {
        if !conditions.iter().all(Expr::is_fixed) {
            return Ok(Decision::Undecided("it is claimed only for some positions".to_owned()));
        }
        if let Some(known) = self.theorem {
            let is_alike = known.law().is_outcome() == law.is_outcome();
            if is_alike
                && let Some(proof) = law.definition().and_then(|own| known.restated(self.rules, &own, meter))
            {
                return Ok(Decision::Proved(proof));
            }
            let compared =
                meter.within(COMPARISON_WORK, |meter| proof::compare(self.rules, law, known, meter));
            if let Some(decision @ (Decision::Proved(_) | Decision::Refuted(_))) = attempt(compared)? {
                return Ok(decision);
            }
        }
        self.prover.decide_where(self.rules, law, conditions, meter)
    }

    fn attack(
        &self,
        law: &Law,
        conditions: &[Expr],
        tally: &mut Tally,
        meter: &Meter,
    ) -> Result<Option<Fault>> {
        let mut settings: Vec<_> =
            self.settings.iter().step_by(ATTACKED).map(|setting| (setting.clone(), self.attack)).collect();
        for arguments in self.region.map_or(Ok(Vec::new()), |region| region.large(self.rules, meter))? {
            let rules = self.rules.bind(&arguments, meter).into();
            settings.push((Setting::untabled(rules, arguments, meter), LARGE_SETTING_ATTACK_WORK));
        }
        let conditions: Vec<Expr> =
            conditions.iter().filter(|condition| !condition.is_fixed()).cloned().collect();
        for (Setting { arguments, rules, table }, work) in settings {
            let law = &law.bind(self.rules, &arguments, meter);
            let mut attack = Attack { rules: &rules, law, conditions: &conditions, tally, meter };
            if let Some((position, flaw)) = attack.run(&table, self.queried, work)? {
                return Ok(Some(Fault { position, arguments, cause: Cause::Attack(flaw) }));
            }
        }
        Ok(None)
    }
}

fn in_tables(settings: &[Setting], law: &Law, meter: &Meter) -> Result<Option<Fault>> {
    for setting @ Setting { arguments, table, .. } in settings {
        if let Some(index) = table.first_misfit(law, meter)? {
            let (position, cause) = (table.position(index), Cause::Table(setting.clone()));
            return Ok(Some(Fault { position, arguments: arguments.clone(), cause }));
        }
    }
    Ok(None)
}

/// Whether a conjecture that has stood its trial also holds at the first of `queried`, as far as a moment's work shows.
pub(crate) fn spot_check(
    conjecture: &Conjecture,
    rules: &Rules,
    arguments: &[Option<Argument>],
    queried: &[Position],
    meter: &Meter,
) -> Result<bool> {
    if queried.is_empty() {
        return Ok(true);
    }
    for position in queried {
        if !Scope::new(position, arguments, meter).all_hold(&conjecture.conditions)? {
            return Ok(false);
        }
    }
    let (bound, law) = (rules.bind(arguments, meter), conjecture.law.bind(rules, arguments, meter));
    let mut attack =
        Attack { rules: &bound, law: &law, conditions: &[], tally: &mut Tally::default(), meter };
    Ok(attack.at(queried, SPOT_OPTIONS, 0)?.is_none())
}

/// Where moves split, a law of outcomes cannot be attacked far out, since the parts' outcomes do not
/// decide their sum's. Then only a short one is worth a trial, and never a list of the losing positions so far.
pub(super) fn is_testable(rules: &Rules, law: &Law) -> bool {
    /// The most nodes, listed members and the largest constant that such a law has in the games we know.
    const LIMITS: (usize, usize, i64) = (30, 4, 40);
    let is_large = |number: &Int| *number > LIMITS.2;
    let is_list = |node: &Node| match node {
        Node::In(_, set) => {
            matches!(&**set, Set::Sorted(all) if all.len() > LIMITS.1 || all.iter().any(is_large))
        }
        Node::Const(number) => is_large(number),
        node => matches!(node, Node::Index(..)),
    };
    !(law.is_outcome() && rules.splits())
        || law.definition().is_some_and(|Formula { expr, .. }| expr.size() <= LIMITS.0 && !expr.any(&is_list))
}

impl Verdict {
    /// The law, if a finder may go on with it, or else what became of it.
    pub(super) fn finding(self, rules: &Rules) -> std::result::Result<Finding, String> {
        match self {
            Verdict::Proved(proof) => Ok(Finding::Proved(proof)),
            Verdict::Stands { conjecture, doubt: None, .. } => Ok(Finding::Conjectured(conjecture)),
            Verdict::Stands { doubt: Some(doubt), .. } => Err(format!("a candidate fits, but {doubt}")),
            Verdict::Fails(Fault { position, arguments, .. }) => {
                Err(format!("the last candidate failed at {}", rules.describe_with(&position, &arguments)))
            }
        }
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Fault {
        let Failure { position, arguments, .. } = failure.clone();
        Fault { position, arguments, cause: Cause::Prover(failure) }
    }
}

impl Prover {
    pub(super) fn new(work: u64) -> Prover {
        Prover::with_shares(work, work / 2)
    }

    pub(super) fn with_shares(left: u64, each: u64) -> Prover {
        Prover { left, each }
    }

    pub(super) fn decide(&mut self, rules: &Rules, law: &Law, meter: &Meter) -> Result<Decision> {
        self.decide_where(rules, law, &[], meter)
    }

    fn decide_where(
        &mut self,
        rules: &Rules,
        law: &Law,
        conditions: &[Expr],
        meter: &Meter,
    ) -> Result<Decision> {
        let (start, work) = (meter.spent(), self.left.min(self.each));
        let decide = |meter: &Meter| proof::decide(rules, law, conditions, meter);
        let decision = if self.left > 0 { attempt(meter.within(work, decide))? } else { None };
        self.left = self.left.saturating_sub(meter.spent() - start);
        Ok(decision.unwrap_or_else(|| Decision::Undecided("the work allowed for a proof ran out".to_owned())))
    }
}

impl Finding {
    pub(crate) fn law(&self) -> &Law {
        match self {
            Finding::Proved(proof) => proof.law(),
            Finding::Conjectured(conjecture) => &conjecture.law,
        }
    }

    pub(crate) fn status(&self) -> Status {
        if let Finding::Proved(_) = self { Status::Proved } else { Status::Conjectured }
    }

    pub(crate) fn conditions(&self) -> &[Expr] {
        match self {
            Finding::Proved(proof) => proof.conditions(),
            Finding::Conjectured(conjecture) => &conjecture.conditions,
        }
    }

    /// Why it holds, or how far it was tested.
    pub(crate) fn reason(&self) -> String {
        match self {
            Finding::Proved(proof) => proof.reason().to_owned(),
            Finding::Conjectured(conjecture) => conjecture.tests.join("; "),
        }
    }

    /// The argument of the proof, or a sentence for each test and one on why there is no proof.
    pub(crate) fn explanation(&self) -> Vec<String> {
        let sentence = |clause: &String| {
            let mut letters = clause.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
        };
        match self {
            Finding::Proved(proof) => proof.argument().to_vec(),
            Finding::Conjectured(Conjecture { tests, undecided, .. }) => {
                tests.iter().map(sentence).chain([format!("It is not proved: {undecided}.")]).collect()
            }
        }
    }
}
