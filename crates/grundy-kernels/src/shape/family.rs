//! The normal form of a rule, with no order of loops, no `let` and no `take`.

use grundy_core::analysis::{Facts, conjuncts, normal};
use grundy_core::{Binary, Clause, Expr, Node, Rule, Rules, Set, Var};

/// Rules past these sizes are left to the compiler.
const MAX_FAMILIES: usize = 40_004;
const MAX_SIZE: usize = 300;
const MAX_CLAUSES: usize = 8;
/// Nested listed sets multiply the drafts, even where no family comes of them. So many may come to nothing.
const MAX_IDLE_DRAFTS: usize = 1 << 12;
/// A listed set up to this size becomes one family for each member.
const MAX_UNROLLED: usize = 16;

/// There is a move to `parts` for every choice of integers for `locals` that passes all the guards.
#[derive(Clone, Debug)]
pub struct Family {
    pub locals: Vec<Var>,
    /// Comparisons and tests of membership, in normal form. Each is total where those before it hold.
    /// Loop bounds are among them, and so is the legality of each part wherever it is in doubt.
    pub(crate) guards: Vec<Expr>,
    pub parts: Vec<Vec<Expr>>,
}

/// The families of one rule.
struct Harvest<'h> {
    rules: &'h Rules,
    rule: &'h Rule,
    families: Vec<Family>,
    /// How many more drafts may come to nothing.
    drafts: usize,
}

/// A family under construction, and what each local stands for.
#[derive(Clone)]
struct Draft {
    family: Family,
    values: Vec<Option<Expr>>,
    facts: Facts,
}

impl Family {
    /// The moves from the legal positions, or `None` if a rule may fail or leaves a varying number of parts.
    /// What had to be assumed of symbolic parameters is added to `facts`.
    pub fn of(rules: &Rules, facts: &Facts) -> Option<Vec<Family>> {
        let mut families = Vec::new();
        Family::each(rules, facts, |family| {
            families.push(family);
            Some(())
        })?;
        Some(families)
    }

    /// Visits the same families, with only those of one rule in memory.
    pub(super) fn each(
        rules: &Rules,
        facts: &Facts,
        mut visit: impl FnMut(Family) -> Option<()>,
    ) -> Option<()> {
        rules.is_numeric().then_some(())?;
        let (mut known, mut room, mut drafts) = (facts.clone(), MAX_FAMILIES, MAX_IDLE_DRAFTS);
        for require in &rules.requires {
            (require.size() <= MAX_SIZE && known.is_total(require)).then_some(())?;
            known = known.given(require);
        }
        for rule in &rules.rules {
            (rule.clauses.len() <= MAX_CLAUSES).then_some(())?;
            let family = Family { locals: Vec::new(), guards: Vec::new(), parts: Vec::new() };
            let draft = Draft { family, values: vec![None; rule.locals.len()], facts: known.clone() };
            let mut harvest = Harvest { rules, rule, families: Vec::new(), drafts };
            draft.follow(&rule.clauses, &mut harvest)?;
            (room, drafts) = (room.checked_sub(harvest.families.len())?, harvest.drafts);
            harvest.families.into_iter().try_for_each(&mut visit)?;
        }
        Some(())
    }

    /// The same family with `value` in place of a local, which `fresh` replaces in the list.
    pub(crate) fn change_variable(&self, local: Var, value: &Expr, fresh: Var) -> Family {
        let changed = |expr: &Expr| normal(&expr.replace(local, value));
        Family {
            locals: self.locals.iter().map(|&other| if other == local { fresh } else { other }).collect(),
            guards: self.guards.iter().map(changed).collect(),
            parts: self.parts.iter().map(|part| part.iter().map(changed).collect()).collect(),
        }
    }
}

impl Draft {
    fn inline(&self, expr: &Expr) -> Expr {
        expr.substitute(&|var| if let Var::Local(local) = var { self.values[local].clone() } else { None })
    }

    fn total(&self, expr: &Expr) -> Option<Expr> {
        Some(self.inline(expr)).filter(|expr| expr.size() <= MAX_SIZE && self.facts.is_total(expr))
    }

    fn guard(&mut self, condition: &Expr) {
        for conjunct in conjuncts(condition, true).iter().map(normal).filter(|conjunct| !conjunct.is(1)) {
            self.facts = self.facts.given(&conjunct);
            self.family.guards.push(conjunct);
        }
    }

    fn follow(mut self, clauses: &[Clause], harvest: &mut Harvest) -> Option<()> {
        let Some((clause, inner)) = clauses.split_first() else { return self.finish(harvest) };
        match clause {
            Clause::If(condition) => self.guard(&self.total(condition)?),
            Clause::Let(local, value) => self.values[*local] = Some(self.total(value)?),
            Clause::For(local, set) | Clause::Take(local, set) => {
                let set = set.map(&mut |expr| self.inline(expr));
                (set.all(&|expr| expr.size() <= MAX_SIZE) && self.facts.is_total_set(&set)).then_some(())?;
                let members = match &set {
                    Set::Items(items) => items.clone(),
                    Set::Sorted(members) if members.len() <= MAX_UNROLLED => {
                        members.iter().map(Expr::int).collect()
                    }
                    _ => {
                        let member = Expr::from(Var::Local(*local));
                        self.family.locals.push(Var::Local(*local));
                        self.guard(&Node::In(member.clone(), Box::new(set.clone())).into());
                        vec![member]
                    }
                };
                return members.into_iter().try_for_each(|member| {
                    harvest.drafts = harvest.drafts.checked_sub(1)?;
                    let mut draft = self.clone();
                    if matches!(clause, Clause::Take(..)) {
                        // An amount below 1 is an error, so there must be none.
                        (draft.facts.at_least(&member, 1) || draft.demand_positive(&member, &set))
                            .then_some(())?;
                    }
                    draft.values[*local] = Some(member);
                    draft.follow(inner, harvest)
                });
            }
        }
        self.follow(inner, harvest)
    }

    fn demand_positive(&self, amount: &Expr, set: &Set) -> bool {
        match set {
            Set::Upto(set, _) | Set::Except(set, _) => self.demand_positive(amount, set),
            Set::Range { low, .. } => self.facts.demand(low, 1),
            _ => self.facts.demand(amount, 1),
        }
    }

    fn finish(mut self, Harvest { rules, rule, families, drafts }: &mut Harvest) -> Option<()> {
        for part in &rule.parts {
            let copies = part.copies.as_ref().map_or(Some(1), |copies| copies.as_const()?.to_usize());
            let copies = copies.filter(|&copies| copies <= 3 && part.clauses.is_empty())?;
            let numbers = part.position.iter().map(|number| Some(normal(&self.total(number)?)));
            self.family.parts.extend(std::iter::repeat_n(numbers.collect::<Option<_>>()?, copies));
        }
        for part in self.family.parts.clone() {
            let signs = part.iter().map(|number| number.clone().binary(Binary::Ge, 0));
            let at_part = |var| if let Var::Position(index) = var { Some(part[index].clone()) } else { None };
            let requires = rules.requires.iter().filter(|require| !require.is_fixed());
            for condition in signs.chain(requires.map(|require| require.substitute(&at_part))) {
                if !self.facts.imply(&condition) {
                    self.guard(&condition);
                }
            }
        }
        if !self.family.guards.iter().any(|guard| guard.is(0)) {
            families.push(self.family);
            *drafts += rule.clauses.len();
        }
        (families.len() <= MAX_FAMILIES).then_some(())
    }
}
