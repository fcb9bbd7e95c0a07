//! Giving parameters their values, and folding what then is constant.

use super::{Argument, Arguments, Scope, constant};
use crate::datum::Several;
use crate::lang::{Comprehension, Wins};
use crate::text::excerpt;
use crate::{
    Binary, Budget, Clause, Collection, Datum, Error, Expr, Formula, Int, List, MILLISECOND, Meter, Node,
    Result, Rule, Rules, Set, Var,
};

/// The work of folding the constants of one game. Folding is optional: what is left is evaluated where it is used.
const BINDING: u64 = 50 * MILLISECOND;
/// The same for one expression of an analysis, which folds very many: only what is as good as free.
const FOLDING: u64 = MILLISECOND / 50;
/// A default is written out in place of its parameter up to this many nodes, since a chain of them can double each time.
const MAX_INLINED: usize = 100_000;

impl Rules {
    /// Fills in the defaults of the parameters that were not given. One whose default needs a
    /// symbolic parameter stays `None`, and [`Rules::bind`] puts the default's expression in its place.
    pub fn with_defaults(&self, mut arguments: Arguments, meter: &Meter) -> Result<Arguments> {
        for (index, param) in self.params.iter().enumerate() {
            let (None, Some(default)) = (&arguments[index], &param.default) else { continue };
            match Scope::new(&[], &arguments, meter).datum(default) {
                Ok(value) => arguments[index] = Some(value),
                Err(_) if arguments[..index].contains(&None) => {}
                Err(error) => return Err(error.in_text(&self.text)),
            }
        }
        Ok(arguments)
    }

    /// The rules without the defaults that `arguments` overrule and that use other parameters, if there are such.
    /// Otherwise making one of those parameters symbolic would put its default in its place.
    pub fn without_overruled_defaults(&self, arguments: &[Option<Argument>]) -> Option<Rules> {
        let is_derived = |default: &Expr| !default.params().is_empty();
        let is_overruled = |index: &usize| {
            arguments[*index].is_some() && self.params[*index].default.as_ref().is_some_and(is_derived)
        };
        let overruled: Vec<usize> = (0..arguments.len()).filter(is_overruled).collect();
        (!overruled.is_empty()).then(|| {
            let mut rules = self.clone();
            overruled.iter().for_each(|&index| rules.params[index].default = None);
            rules
        })
    }

    /// The moves alone, with these values in place of the parameters. The others keep their indices.
    /// Who wins at the end, and the formats of a judge, stay with the game.
    pub fn bind(&self, arguments: &[Option<Argument>], meter: &Meter) -> Rules {
        let meter = meter.aside(BINDING);
        let bound = |expr: &Expr| self.bind_with(expr, arguments, &meter);
        let requires = |requires: &[Expr]| {
            let conjuncts = requires.iter().flat_map(|require| require.operands(Binary::And));
            conjuncts
                .map(|conjunct| bound(&conjunct))
                .filter(|conjunct| is_constant_truth(conjunct, &meter) != Some(true))
                .collect()
        };
        let rules =
            |rules: &[Rule]| rules.iter().map(|rule| self.bind_rule(rule, arguments, &meter)).collect();
        Rules {
            text: self.text.clone(),
            names: self.names.clone(),
            types: self.types.clone(),
            params: self.params.clone(),
            requires: requires(&self.requires),
            rules: rules(&self.rules),
            wins: self.wins.as_ref().map(|wins| Wins {
                rules: rules(&wins.rules),
                is_hot: bound(&wins.is_hot),
                requires: requires(&wins.requires),
            }),
            misere: false,
            misere_of: self.misere_of.clone(),
            start: None,
            contest: None,
            warnings: Vec::new(),
        }
    }

    /// A rule of the game, or of its layout, with these values in place of the parameters.
    pub fn bind_rule(&self, rule: &Rule, arguments: &[Option<Argument>], meter: &Meter) -> Rule {
        let bound = |expr: &Expr| self.bind_with(expr, arguments, meter);
        rule.map(&bound, &|set| sort(bind_params(&set.map(&mut |expr| bound(expr)), arguments)))
    }

    /// A formula of this game with these values in place of the parameters.
    pub fn bind_formula(&self, formula: &Formula, arguments: &[Option<Argument>], meter: &Meter) -> Formula {
        Formula {
            expr: self.bind_with(&formula.expr, arguments, &meter.aside(BINDING)),
            text: formula.text.clone(),
        }
    }

    fn bind_with(&self, expr: &Expr, arguments: &[Option<Argument>], meter: &Meter) -> Expr {
        let mut expr = expr.clone();
        // A default uses only earlier parameters, so going backwards leaves none behind.
        for (index, param) in self.params.iter().enumerate().rev() {
            if let (None | Some(None), Some(default)) = (arguments.get(index), &param.default)
                && default.is_numeric()
                && !default.any(&|node| matches!(node, Node::Len(_)))
                && default.any(&|node| matches!(node, Node::Var(_)))
                && expr.size().saturating_mul(default.size()) < MAX_INLINED
                && meter.tick(50 * expr.size() as u64).is_ok()
            {
                expr = expr.replace(Var::Param(index), default);
            }
        }
        fold_with(&bind(&expr, arguments), meter)
    }

    /// Refuses parameters that are missing, or that a `require` rules out whatever the position.
    pub fn check_arguments(
        &self,
        arguments: &[Option<Argument>],
        all_needed: bool,
        meter: &Meter,
    ) -> Result<()> {
        if let Some((param, _)) =
            self.params.iter().zip(arguments).find(|(_, argument)| all_needed && argument.is_none())
        {
            let error = Error::input(format!("the parameter `{}` has no value", param.name)).at(param.span);
            return Err(error.in_text(&self.text).with_help(format!(
                "give it one, such as `{}={}`",
                param.name,
                param.of_type.example()
            )));
        }
        let Some(condition) = self.failed_requirement(arguments, meter) else { return Ok(()) };
        let message = match self.spell_arguments(arguments) {
            given if given.is_empty() => "this can never hold".to_owned(),
            given => format!("the rules do not allow {}", excerpt(&given)),
        };
        Err(Error::input(message).at(condition.span()).in_text(&self.text))
    }

    /// A requirement that these values of the parameters fail, whatever the position.
    pub fn failed_requirement(&self, arguments: &[Option<Argument>], meter: &Meter) -> Option<Expr> {
        let mut conditions = self.stated_requires().iter().flat_map(|require| require.operands(Binary::And));
        conditions.find(|condition| is_constant_truth(&bind(condition, arguments), meter) == Some(false))
    }

    /// The integer parameters that the rules still mention.
    pub fn symbolic(&self) -> Vec<usize> {
        let mut is_mentioned = vec![false; self.params.len()];
        self.for_each_expr(&mut |expr| {
            expr.walk(&mut |part| {
                if let Node::Var(Var::Param(index)) = part.node() {
                    is_mentioned[*index] = true;
                }
            });
        });
        (0..self.params.len()).filter(|&index| is_mentioned[index]).collect()
    }

    /// `n = 7`, or `n = 7 with k=3`.
    pub fn describe_with(&self, position: &[Int], arguments: &[Option<Argument>]) -> String {
        match (self.describe(position), self.spell_arguments(arguments)) {
            (position, arguments) if arguments.is_empty() => position,
            (position, arguments) => format!("{position} with {arguments}"),
        }
    }

    /// `b=6 S={1,3}`
    pub fn spell_arguments(&self, arguments: &[Option<Argument>]) -> String {
        let given = self
            .params
            .iter()
            .zip(arguments)
            .filter_map(|(param, argument)| Some((param, argument.as_ref()?)));
        given.map(|(param, argument)| format!("{}={argument}", param.name)).collect::<Vec<_>>().join(" ")
    }
}

/// Whether a bound condition holds, if that is the same at every position and is found with no error.
fn is_constant_truth(condition: &Expr, meter: &Meter) -> Option<bool> {
    let is_constant = !condition.reads_position() && condition.params().is_empty();
    is_constant.then(|| constant(condition, meter).ok())?.map(|value| !value.is_zero())
}

fn several(param: usize, arguments: &[Option<Argument>]) -> Option<&Several> {
    arguments.get(param)?.as_ref()?.as_several().map(|several| &**several)
}

fn constant_node(value: Datum) -> Node {
    if let Datum::Integer(number) = value { Node::Const(number) } else { Node::Datum(value) }
}

fn bind(expr: &Expr, arguments: &[Option<Argument>]) -> Expr {
    let expr = expr.map_children(&mut |child| bind(child, arguments));
    let node = match expr.node() {
        Node::Var(Var::Param(param)) => arguments.get(*param).cloned().flatten().map(constant_node),
        Node::Len(param) => several(*param, arguments).map(|list| Node::Const(list.items.len().into())),
        Node::Index(List::Param(param), index) => several(*param, arguments)
            .map(|list| Node::Index(List::Items(list.numbers().map(Expr::int).collect()), index.clone())),
        node => map_sets(node, &|set| bind_params(set, arguments)),
    };
    node.map_or(expr.clone(), |node| expr.with_node(node))
}

/// The node with its own sets changed, if it has any.
fn map_sets(node: &Node, change: &dyn Fn(&Set) -> Set) -> Option<Node> {
    match node {
        Node::In(member, set) => Some(Node::In(member.clone(), Box::new(change(set)))),
        Node::Least(set) => Some(Node::Least(Box::new(change(set)))),
        Node::Greatest(set) => Some(Node::Greatest(Box::new(change(set)))),
        Node::Set(set) => Some(Node::Set(Box::new(change(set)))),
        Node::Comprehension(list) => {
            let clauses =
                list.clauses.iter().map(|clause: &Clause| clause.map(Expr::clone, change)).collect();
            Some(Node::Comprehension(Box::new(Comprehension { clauses, ..(**list).clone() })))
        }
        _ => None,
    }
}

/// Changes the simple sets that `upto` and `except` join.
fn map_simple(set: &Set, change: &dyn Fn(&Set) -> Option<Set>) -> Set {
    match set {
        Set::Upto(set, bound) => Set::Upto(Box::new(map_simple(set, change)), bound.clone()),
        Set::Except(set, excluded) => {
            Set::Except(Box::new(map_simple(set, change)), Box::new(map_simple(excluded, change)))
        }
        _ => change(set).unwrap_or_else(|| set.clone()),
    }
}

fn bind_params(set: &Set, arguments: &[Option<Argument>]) -> Set {
    map_simple(set, &|set| match set {
        Set::Param(param) => several(*param, arguments).map(|list| Set::sorted(list.numbers().cloned())),
        _ => None,
    })
}

fn sort(set: Set) -> Set {
    map_simple(&set, &|set| match set {
        Set::Items(items) => {
            items.iter().map(|item| item.as_const().cloned()).collect::<Option<Vec<_>>>().map(Set::sorted)
        }
        Set::Of(expr)
            if let Node::Datum(Datum::Several(set)) = expr.node()
                && set.kind == Collection::Set =>
        {
            Some(Set::sorted(set.numbers().cloned()))
        }
        _ => None,
    })
}

/// Evaluates the cheap constant parts of `expr`. One that fails stays, to fail where it is used.
pub fn fold(expr: &Expr) -> Expr {
    fold_with(expr, &Budget::new().start().slice(FOLDING))
}

fn fold_with(expr: &Expr, meter: &Meter) -> Expr {
    let expr = expr.map_children(&mut |child| fold_with(child, meter));
    let expr =
        map_sets(expr.node(), &|set| sort(set.clone())).map_or(expr.clone(), |node| expr.with_node(node));
    // A set form stays as it is written, since it may be far longer when listed.
    let mut is_constant = !matches!(
        expr.node(),
        Node::Const(_) | Node::Datum(_) | Node::Var(_) | Node::Recur(_) | Node::Set(_)
    );
    expr.for_each_child(&mut |child| {
        is_constant &= match child.node() {
            Node::Set(set) => set.all(&|bound| bound.as_const().is_some()),
            node => matches!(node, Node::Const(_) | Node::Datum(_)),
        }
    });
    match expr.node() {
        Node::If(condition, then, otherwise) if condition.as_const().is_some() => {
            (if condition.is(0) { otherwise } else { then }).clone()
        }
        _ if is_constant => {
            // One long list must not use up the work that the other constants need.
            let work = if expr.is_numeric() { u64::MAX } else { BINDING / 10 };
            let value = meter.within(work, |meter| Scope::new(&[], &[], meter).datum(&expr));
            value.map_or(expr.clone(), |value| expr.with_node(constant_node(value)))
        }
        _ => expr,
    }
}
