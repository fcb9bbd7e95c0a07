//! A decided proof, in words.

use super::claim::Claim;
use super::termination::{Measure, Termination};
use grundy_core::lang::{Names, PartRule};
use grundy_core::{Binary, Clause, Expr, Node, Numeration, Rule, Unary};

/// More rules than this are counted instead of listed.
const MAX_LISTED: usize = 12;

const ON_CALLS: &str = "Each call of the formula goes to smaller natural numbers, so the recurrence has one solution. \
    An automaton was found that satisfies it at every position.";
const ON_MISERE: &str =
    "In misère play a position with no move is a win, so it counts as having one option, of value 0.";
const ON_RUNS: &str = "The xor of f over a..b is F(a) xor F(b + 1), where F(0) = 0 and F(i + 1) = F(i) xor f(i). An \
    automaton was found that satisfies this for every i.";
const ON_ROOTS: &str = "The square root rounds a multiple of the root of the digits' recurrence. An automaton for that was \
    found, and satisfies the recurrence that Euclid's algorithm gives.";
const ON_EXPONENTS: &str =
    "No move splits, so only the order of the values matters: each v is written as 2 ** v.";

/// What the decision procedure found on the way.
pub(super) struct Evidence {
    pub(super) termination: Termination,
    pub(super) numeration: Numeration,
    /// Those of the law's automaton, and of the options'.
    pub(super) states: [usize; 2],
    pub(super) in_exponents: bool,
    pub(super) has_runs: bool,
}

impl Claim<'_> {
    /// The reason, and the argument.
    pub(super) fn argue(
        &self,
        evidence: &Evidence,
        conditions: &[Expr],
        windows: Vec<String>,
    ) -> (String, Vec<String>) {
        let (names, position) = (self.rules.printer(), self.rules.names.join(", "));
        let mut every = match self.rules.arity() {
            1 => format!("every legal {position}"),
            _ => format!("every legal ({position})"),
        };
        self.symbolic.iter().for_each(|&param| every += &format!(" and every {}", names.params[param]));
        if let Some(condition) = Expr::join(Binary::And, conditions) {
            every += &format!(" where {}", names.show(&condition));
        }
        let f = format!("f({position})");
        let (reason, theorem, sentence) = match self.is_outcome() {
            true => (
                "exactly the winning positions have a move to a losing one",
                "Induction: if play always ends and no move splits a position, a set is the losing set when no \
                 move joins two of its members and every other position has a move into it. Let f be the \
                 law, which is 0 on the set.",
                format!("{f} is 0 exactly when f is 0 at no option"),
            ),
            false => (
                "the mex equation holds everywhere",
                "Induction: if play always ends, the only function that is everywhere the mex of its values at \
                 the options is the Grundy function. Let f be the law.",
                format!(
                    "{f} >= 0, no option has the value {f}, and each v with 0 <= v < {f} is the value of an option"
                ),
            ),
        };
        let mut argument = vec![
            theorem.to_owned(),
            termination(&evidence.termination, &self.rules.names),
            format!("The sentence: for {every}, neither the rules nor f raise an error, {sentence}."),
            self.options(),
        ];
        let is_root = |node: &Node| matches!(node, Node::Unary(Unary::Isqrt, _));
        let has_root = !evidence.numeration.is_binary()
            && self.formula.as_ref().is_some_and(|formula| formula.expr.any(&is_root));
        let remarks = [
            (self.rules.misere_of.is_some(), ON_MISERE),
            (self.is_recursive(), ON_CALLS),
            (has_root, ON_ROOTS),
            (evidence.has_runs, ON_RUNS),
            (evidence.in_exponents, ON_EXPONENTS),
        ];
        argument.extend(remarks.iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned()));
        argument.extend(windows);
        let Evidence { states: [law, options], numeration, .. } = evidence;
        argument.push(format!(
            "Reading numbers in {numeration}, an automaton of {law} states recognises f, and one of {options} states \
             the values of a position's options. Together they give an automaton for the positions where the sentence \
             fails, and it accepts nothing."
        ));
        let free =
            Vec::from_iter(self.symbolic.iter().map(|&param| names.params[param].as_str())).join(" and ");
        let scope = if free.is_empty() { free } else { format!(", for every {free}") };
        (format!("{reason}{scope}, decided by automata"), argument)
    }

    fn options(&self) -> String {
        let rules = &self.rules.rules[..self.rules.rules.len() - usize::from(self.rules.misere_of.is_some())];
        let mut listed: Vec<String> = rules.iter().take(MAX_LISTED).map(|rule| self.option(rule)).collect();
        if rules.len() > MAX_LISTED {
            listed.push(format!("and those of {} more rules", rules.len() - MAX_LISTED));
        }
        format!("The values of the options, where all their parts are legal, are: {}.", listed.join("; "))
    }

    /// `f(a) xor f(n - a) for a in 1..n - 1`
    fn option(&self, rule: &Rule) -> String {
        let mut names = Names { locals: rule.locals.to_vec(), ..self.rules.printer() };
        let is_free =
            !names.position.iter().chain(&names.params).chain(&names.locals).any(|name| name == "k");
        if let Some(Clause::Take(amount, _)) = rule.clauses.last().filter(|_| is_free) {
            names.locals[*amount] = "k".to_owned();
        }
        let part = |part: &PartRule| {
            let numbers: Vec<String> = part.position.iter().map(|number| names.show(number)).collect();
            let mut value = format!("f({})", numbers.join(", "));
            if !part.clauses.is_empty() {
                value = format!("(the xor of {value}{})", clauses(&part.clauses, &names));
            }
            match &part.copies {
                Some(copies) => format!("({value} if {} is odd)", names.show(copies)),
                None => value,
            }
        };
        let parts: Vec<String> = rule.parts.iter().map(part).collect();
        (if parts.is_empty() { "0".to_owned() } else { parts.join(" xor ") })
            + &clauses(&rule.clauses, &names)
    }
}

fn clauses(clauses: &[Clause], names: &Names) -> String {
    let clause = |clause: &Clause| match clause {
        Clause::For(local, set) | Clause::Take(local, set) => {
            format!(" for {} in {}", names.locals[*local], grundy_core::text::excerpt(&names.set(set)))
        }
        Clause::If(condition) => format!(" if {}", names.show(condition)),
        Clause::Let(local, value) => format!(" with {} = {}", names.locals[*local], names.show(value)),
    };
    clauses.iter().map(clause).collect()
}

fn termination(Termination { measures, stride }: &Termination, names: &[String]) -> String {
    let spell = |measure: &Measure| {
        if measure.is_empty() {
            return "sum of the distances between its numbers".to_owned();
        }
        let term = |(weight, name): (&i64, &String)| match weight {
            0 => None,
            1 => Some(name.clone()),
            -1 => Some(format!("-{name}")),
            _ => Some(format!("{weight} * {name}")),
        };
        measure.iter().zip(names).filter_map(term).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    };
    let order = measures.iter().map(spell).collect::<Vec<_>>().join(", or the same and a smaller ");
    let moves = if *stride == 1 { "a move".to_owned() } else { format!("{stride} moves") };
    if order.is_empty() {
        return format!("Play ends: automata show that no position is left after {moves}.");
    }
    let is_signed = measures.iter().flatten().any(|&weight| weight < 0);
    let floor = if is_signed { ", and that this cannot fall for ever, having a floor" } else { "" };
    format!("Play ends: automata show that whatever is left after {moves} has a smaller {order}{floor}.")
}
