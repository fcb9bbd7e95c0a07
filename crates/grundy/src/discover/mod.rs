//! The search for a game's law: theorems first, then the finders, the attack and the prover.

mod direct;
mod family;
mod lift;
mod settings;
mod stretched;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use verify::{Fault, Judgement, judge_law};

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::budget::{MILLISECOND, Meter};
use crate::error::{Result, attempt};
use crate::eval::{Argument, Arguments, Scope};
use crate::lang::{Expr, Node, Rules, Set};
use crate::law::Law;
use crate::pattern::attack::{Attack, Tally, largest_constant};
use crate::pattern::{Effort, all_hold};
use crate::position::Position;
use crate::proof::{self, Decision, Proof};
use direct::Direct;
use family::Families;

/// A table can be made long enough for rules whose numbers are all below this.
const SMALL: i64 = 200;
/// A game of one number can have its own table even with numbers up to this.
const LONG: i64 = 5000;
/// The work of learning a formula for one setting of large parameters.
const FAMILY_WORK: u64 = 4000 * MILLISECOND;
/// A formula with more nodes is hard to read.
const CLUMSY: usize = 40;
/// After this many settings of the parameters, more are likely to follow, and each must be cheap.
const FEW_SETTINGS: usize = 3;

/// The work that the prover may have for one question.
const PROVER_WORK: u64 = 1200 * MILLISECOND;

/// What is known of a game's law.
#[derive(Clone, Debug)]
pub(crate) enum Finding {
    Proved(Proof),
    Conjectured(Conjecture),
    /// What was tried, and what was seen.
    Nothing(String),
}

/// A law that held wherever it was tested.
#[derive(Clone, Debug)]
pub(crate) struct Conjecture {
    pub(crate) law: Law,
    /// Where it was tested, as clauses that begin "it matches".
    pub(crate) tested: String,
    /// It is claimed only where these hold. They do for the arguments and positions that were asked about.
    pub(crate) conditions: Vec<Expr>,
    /// Why it is not proved.
    pub(crate) undecided: String,
}

/// The same law with values in place of the parameters.
pub(crate) fn bind_law(rules: &Rules, law: &Law, arguments: &[Option<Argument>]) -> Law {
    let bind = |formula| rules.bind_formula(formula, arguments);
    match law {
        Law::Values { kind, formula, quick } => {
            Law::Values { kind: *kind, formula: bind(formula), quick: quick.as_ref().map(bind) }
        }
        Law::Outcome(formula) => Law::Outcome(bind(formula)),
        Law::Periodic(_) => law.clone(),
    }
}

/// Finds the laws of one game, and remembers them from one setting of its parameters to the next.
pub(crate) struct Discoverer {
    rules: Arc<Rules>,
    is_patient: bool,
    /// The theorem that holds whatever the parameters are, once it has been looked for.
    general: Option<Option<Proof>>,
    families: Families,
    found: FxHashMap<Arguments, Finding>,
    settings: usize,
}

impl Discoverer {
    /// For rules whose parameters are not bound.
    pub(crate) fn new(rules: Arc<Rules>) -> Discoverer {
        let families = Families::new(rules.clone());
        Discoverer {
            rules,
            is_patient: false,
            general: None,
            families,
            found: FxHashMap::default(),
            settings: 0,
        }
    }

    /// Lets a periodicity theorem have the whole budget, where nothing better is found.
    pub(crate) fn patient(self) -> Discoverer {
        Discoverer { is_patient: true, ..self }
    }

    /// The best law for these arguments. It may mention parameters, to be evaluated with `arguments`.
    pub(crate) fn find(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Finding> {
        if let Some(rules) = self.rules.without_overruled_defaults(arguments) {
            *self = Discoverer { is_patient: self.is_patient, ..Discoverer::new(Arc::new(rules)) };
        }
        if self.settings >= FEW_SETTINGS {
            let general = self
                .general
                .get_or_insert_with(|| proof::by_shape(&self.rules.bind(&vec![None; arguments.len()])));
            if let Some(proof) = general
                && all_hold(proof.conditions(), Scope::new(&[], arguments, meter))?
            {
                return Ok(Finding::Proved(proof.clone()));
            }
        }
        if let Some(known) = self.found.get(arguments)
            && self.still_stands(known, arguments, queried, meter)?
        {
            return Ok(known.clone());
        }
        self.settings += 1;
        let finding = self.search(arguments, queried, meter)?;
        if self.found.len() < 1 << 12 {
            self.found.insert(arguments.to_vec(), finding.clone());
        }
        Ok(finding)
    }

    /// Whether an earlier finding will do for these positions too.
    fn still_stands(
        &self,
        known: &Finding,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<bool> {
        let Finding::Conjectured(conjecture) = known else { return Ok(true) };
        for position in queried {
            if !all_hold(&conjecture.conditions, Scope::new(position, arguments, meter))? {
                return Ok(false);
            }
        }
        Ok(queried.is_empty() || spot_check(&self.rules, &conjecture.law, arguments, queried, meter)?)
    }

    fn search(
        &mut self,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Finding> {
        let rules = Arc::new(self.rules.bind(arguments));
        let Some(proof) = proof::by_shape(&rules) else {
            return self.learn(rules, arguments, queried, meter);
        };
        // A theorem's formula for the general case can be clumsy where the finders have a plain one.
        if self.is_patient && proof.law().formula().is_some_and(|formula| formula.expr.size() > CLUMSY) {
            let learnt = attempt(
                meter.within(1000 * MILLISECOND, |meter| self.learn(rules, arguments, queried, meter)),
            )?;
            let is_plain = |law: &Law| {
                !matches!(law, Law::Outcome(_))
                    && law.formula().is_some_and(|formula| formula.expr.size() <= CLUMSY)
            };
            if let Some(Finding::Proved(plain)) = learnt
                && is_plain(plain.law())
            {
                return Ok(Finding::Proved(plain));
            }
        }
        Ok(Finding::Proved(proof))
    }

    fn learn(
        &mut self,
        rules: Arc<Rules>,
        arguments: &[Option<Argument>],
        queried: &[Position],
        meter: &Meter,
    ) -> Result<Finding> {
        if !settings::symbolic(&rules).is_empty() {
            return self.families.symbolic(arguments, meter);
        }
        let is_one_of_many = self.settings > FEW_SETTINGS;
        if is_one_of_many && let Some(conjecture) = self.families.quickly(arguments, queried, meter)? {
            return Ok(Finding::Conjectured(conjecture));
        }
        let mut direct = Direct::new(rules.clone(), queried, meter);
        if let Some(proof) = direct.by_table(30 * MILLISECOND, meter)? {
            return Ok(Finding::Proved(proof));
        }
        let largest = largest_constant(&rules);
        let is_vast = largest > if rules.arity() == 1 { LONG } else { SMALL };
        let mut finding = (!is_vast).then(|| direct.find(Effort::Deep, meter)).transpose()?;
        if largest > SMALL && matches!(finding, None | Some(Finding::Nothing(_))) {
            let learn = |meter: &Meter| {
                let mut learnt = self.families.given(arguments, queried, meter)?;
                if learnt.is_none()
                    && largest_constant(&self.rules.bind(&settings::collections(arguments))) > SMALL
                {
                    learnt = lift::find(&rules, queried, meter)?;
                }
                Ok(learnt)
            };
            finding = attempt(meter.within(FAMILY_WORK, learn))?.flatten().or(finding);
            if !matches!(finding, Some(Finding::Proved(_))) {
                finding = direct.by_table(500 * MILLISECOND, meter)?.map(Finding::Proved).or(finding);
            }
        }
        let finding = finding.map_or_else(|| direct.find(Effort::Quick, meter), Ok)?;
        if self.is_patient { direct.persist(finding, meter) } else { Ok(finding) }
    }
}

/// Whether the mex equation holds at the first of `queried`, as far as a moment's work shows.
fn spot_check(
    rules: &Rules,
    law: &Law,
    arguments: &[Option<Argument>],
    queried: &[Position],
    meter: &Meter,
) -> Result<bool> {
    let attack =
        Attack { rules: &rules.bind(arguments), law: &bind_law(rules, law, arguments), conditions: &[] };
    Ok(attack.at(queried, 64.0, 0, &mut Tally::default(), meter)?.is_none())
}

/// Where moves split, a law of outcomes cannot be attacked far out, since the parts' outcomes do not
/// decide their sum's. Then only a short one is believed, and never a list of the losing positions so far.
fn is_testable(rules: &Rules, law: &Law) -> bool {
    let is_list = |node: &Node| match node {
        Node::In(_, set) => {
            matches!(&**set, Set::Sorted(members) if members.len() > 4 || members.iter().any(|member| *member > 40))
        }
        Node::Const(number) => *number > 40,
        node => matches!(node, Node::Index(..)),
    };
    !matches!(law, Law::Outcome(formula) if rules.splits() && (formula.expr.size() > 30 || formula.expr.any(&is_list)))
}

/// The prover's decision on a law, within what is left of `allowance`.
fn decide(rules: &Rules, law: &Law, allowance: &mut u64, meter: &Meter) -> Result<Decision> {
    let start = meter.spent();
    let decision = meter.within((*allowance).min(PROVER_WORK / 2), |meter| proof::decide(rules, law, meter));
    *allowance = allowance.saturating_sub(meter.spent() - start);
    Ok(attempt(decision)?
        .unwrap_or_else(|| Decision::Undecided("the work allowed for a proof ran out".to_owned())))
}
