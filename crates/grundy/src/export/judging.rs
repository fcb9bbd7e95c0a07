//! What a program must do to print what `judge` would: its formats with the parameters bound, and what they call for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::condition::is_in;
use super::layout::{has_lone_components, mixes_parameters};
use super::method::Method;
use crate::game::Game;
use crate::proof::{self, Prefix};
use grundy_core::analysis::Linear;
use grundy_core::lang::{Contest, Field, Item, Layout, Piece, Repeat, Template, Times};
use grundy_core::{Argument, Binary, Clause, Error, Expr, Meter, Named, Node, Result, Rule, Rules, Set, Var};

/// The longest range whose members are all tried, to find the winning moves of each component.
const MAX_TRIED: i64 = 1000;
const NO_MOVES: &str = "it does not find the moves of misère play";
/// Stands in a rule for the value that a winning move must leave.
pub(super) const TARGET: Var = Var::Local(usize::MAX / 4);

pub(super) struct Judging {
    pub(super) layout: Layout,
    pub(super) texts: [Template; 2],
    pub(super) is_misere: bool,
    /// The parameters without a value that the rules need.
    pub(super) free: Vec<usize>,
    /// The defaults of those, and of those that the formats need, which the input does not give.
    pub(super) derived: BTreeMap<usize, Expr>,
    /// What adds up the layout's runs of heaps, if they need not be listed.
    pub(super) prefix: Option<Prefix>,
}

/// How the winning moves of a component are found.
pub(super) struct Counting {
    /// Each heap is its own value, so there is a move to each smaller value and no other.
    pub(super) is_nim: bool,
    /// The rules to go through, which may have [`TARGET`] in place of a loop.
    pub(super) rules: Vec<Rule>,
}

/// The game for an input. A graph or a board that has a value gets it as its default, for the program to build.
pub(super) fn opened_for_input(game: &Game, meter: &Meter) -> Result<(Game, Arc<Contest>)> {
    let (game, contest) = game.for_contest()?;
    let mut rules = (*game.rules).clone();
    for (param, value) in rules.params.iter_mut().zip(game.given.iter()) {
        if let Some(value @ Argument::Several(_)) = value {
            meter.tick(value.bytes())?;
            param.default = Some(Expr::typed(Node::Datum(value.clone()), param.span, param.of_type.clone()));
        }
    }
    Ok((game.with_rules(rules), contest))
}

fn bind_items(items: &mut [Item], expr: &dyn Fn(&Expr) -> Expr, rule: &dyn Fn(&Rule) -> Rule) {
    for item in items {
        bind_items(item.children_mut(), expr, rule);
        match item {
            Item::Repeat(Repeat { times: Times::Count(count), .. }) => *count = expr(count),
            Item::Group(group) | Item::Case(group) => group.arrow.iter_mut().for_each(|own| *own = rule(own)),
            _ => {}
        }
    }
}

impl Judging {
    /// `rules` are those of `game`, bound to `arguments`.
    pub(super) fn new(
        game: &Game,
        contest: &Contest,
        arguments: &[Option<Argument>],
        rules: &Rules,
        meter: &Meter,
    ) -> Result<Judging> {
        let bind = |expr: &Expr| game.rules.bind_formula(&expr.clone().into(), arguments, meter).expr;
        let (mut layout, mut texts) = (contest.layout.clone(), contest.output.texts.clone());
        bind_items(&mut layout.items, &bind, &|rule| game.rules.bind_rule(rule, arguments, meter));
        for Template { pieces, winnings, .. } in &mut texts {
            winnings.iter_mut().for_each(|winning| winning.expr = bind(&winning.expr));
            pieces.iter_mut().for_each(|piece| {
                if let Piece::Hole(expr) = piece {
                    *expr = bind(expr);
                }
            });
        }
        let requires = rules.requires.iter().flat_map(Expr::params);
        let free: BTreeSet<usize> = rules.all_rules().flat_map(Rule::params).chain(requires).collect();
        let mut needed: BTreeSet<usize> =
            texts.iter().flat_map(Template::places).chain(free.iter().copied()).collect();
        Item::all(&layout.items).into_iter().for_each(|item| needed.extend(item.params()));
        let mut derived = BTreeMap::new();
        // A default uses only earlier parameters.
        for (index, param) in rules.params.iter().enumerate().rev() {
            let default = match (&arguments[index], &param.default) {
                // `winning(…)` sees a parameter by its name, which binding does not replace.
                (Some(Argument::Integer(value)), _) => Some(Expr::int(value)),
                (Some(value), _) => {
                    Some(Expr::typed(Node::Datum(value.clone()), param.span, param.of_type.clone()))
                }
                (None, default) => default.as_ref().map(bind),
            };
            if let Some(default) = default.filter(|_| needed.contains(&index)) {
                needed.extend(default.params());
                derived.insert(index, default);
            }
        }
        Ok(Judging {
            layout,
            texts,
            is_misere: game.rules.misere,
            free: free.into_iter().collect(),
            derived,
            prefix: None,
        })
    }

    /// Looks for a way to add up the layout's runs of heaps. It gives whether some must be listed even so.
    pub(super) fn lists_runs(&mut self, rules: &Rules, method: &Method, meter: &Meter) -> Result<bool> {
        let has_run = |item: &&Item| match item {
            Item::Group(group) | Item::Case(group) => {
                group.arrow.iter().flat_map(|rule| &rule.parts).any(|part| proof::ends_of_run(part).is_some())
            }
            _ => false,
        };
        let (true, Method::Pattern(pattern)) = (Item::all(&self.layout.items).iter().any(has_run), method)
        else {
            return Ok(false);
        };
        if !self.is_misere && !self.tells_of_moves() && pattern.conditions.is_empty() {
            self.prefix = Prefix::of(rules, &pattern.law, meter)?;
        }
        Ok(self.prefix.is_none())
    }

    /// Whether the text for a win shows a field.
    pub(super) fn shows(&self, field: Field) -> bool {
        self.texts[0].places().contains(&self.layout.field(field))
    }

    pub(super) fn tells_of_moves(&self) -> bool {
        self.shows(Field::Moves) || !self.texts[0].winnings.is_empty()
    }

    pub(super) fn is_winner_enough(&self) -> bool {
        has_lone_components(&self.layout)
            && !self.is_misere
            && !self.shows(Field::Value)
            && !self.tells_of_moves()
    }

    /// Whether a search for who wins will do.
    pub(super) fn suits_outcomes(&self, rules: &Rules) -> bool {
        self.is_winner_enough() && !rules.splits() && rules.rules.iter().all(|rule| rule.parts.len() == 1)
    }

    /// It is an error if a pattern cannot serve this problem.
    pub(super) fn accepts(&self, rules: &Rules, pattern: &Method) -> Result<()> {
        // A plain list of parts is mostly a list of one, whose numbers are far too large for a search.
        let computes =
            |item: &&Item| matches!(item, Item::Group(group) | Item::Case(group) if !group.arrow.is_empty());
        if pattern.is_outcome()
            && Item::all(&self.layout.items).iter().any(computes)
            && !has_lone_components(&self.layout)
        {
            return Err(Error::no_answer("the pattern says only who wins, and a case has several parts"));
        }
        self.counting(rules, pattern).map(drop)
    }

    /// It is an error if the output asks for more than `method` can give both soundly and quickly.
    pub(super) fn counting(&self, rules: &Rules, method: &Method) -> Result<Counting> {
        let by = if let Method::Pattern(_) = method { "its pattern" } else { "exported code" };
        let refuse = |why: &str| Err(Error::no_answer(format!("{by} cannot give this output: {why}")));
        let parts = || rules.rules.iter().flat_map(|rule| &rule.parts);
        let mut counting = Counting { is_nim: false, rules: rules.rules.clone() };
        match () {
            () if method.is_outcome()
                && (self.is_misere || self.shows(Field::Value) || self.tells_of_moves()) =>
            {
                return refuse("it says only who wins");
            }
            () if matches!(method, Method::Quotient(_)) && self.shows(Field::Value) => {
                return refuse("a quotient says only who wins");
            }
            () if rules.misere_of.is_some() && self.tells_of_moves() => return refuse(NO_MOVES),
            () if rules.wins.is_some() && self.shows(Field::Value) => {
                return refuse("a position that wins at once has no value");
            }
            () if !self.tells_of_moves() => return Ok(counting),
            () if self.is_misere => return refuse(NO_MOVES),
            () if mixes_parameters(&self.layout) => return refuse("the parameters change within a case"),
            () if self.shows(Field::Moves) && parts().any(|part| part.copies.is_some()) => {
                return refuse("a move leaves copies of a part");
            }
            () => {}
        }
        let Method::Pattern(pattern) = method else { return Ok(counting) };
        counting.is_nim = pattern.law.formula().is_some_and(|formula| formula.expr == Expr::position(0))
            && rules.arity() == 1
            && !rules.splits()
            && rules.rules.iter().all(|rule| rule.parts.len() == 1);
        if counting.is_nim {
            counting.rules.iter_mut().for_each(|rule| *rule = aimed(rule).unwrap_or(rule.clone()));
        }
        let clauses = counting
            .rules
            .iter()
            .flat_map(|rule| &rule.clauses)
            .chain(parts().flat_map(|part| &part.clauses));
        // A law that is claimed only for some positions may not be for their options.
        let is_quick =
            clauses.filter_map(Clause::set).all(is_small) && pattern.conditions.iter().all(Expr::is_fixed);
        match is_quick || counting.is_nim && self.texts[0].winnings.is_empty() {
            true => Ok(counting),
            false => refuse("a large position has too many options to try"),
        }
    }
}

/// Besides what the theorems recognise, plain `take` rules whose amounts are a parameter's members are tame.
pub(super) fn is_tame(rules: &Rules, meter: &Meter) -> bool {
    let subtracts =
        |rule: &Rule| matches!(&rule.clauses[..], [Clause::Take(_, amounts)] if amounts.all(&Expr::is_fixed));
    rules.requires.iter().all(Expr::is_fixed) && rules.rules.iter().all(subtracts)
        || proof::swaps_in_misere_play(rules, meter)
}

/// The rule with only the turn of its last loop that leaves the heap [`TARGET`], if that can be solved for.
fn aimed(rule: &Rule) -> Option<Rule> {
    let at = rule.clauses.iter().rposition(|clause| clause.set().is_some())?;
    let (local, set) = (rule.clauses[at].local()?, rule.clauses[at].set()?);
    let left = Some(&rule.parts[0].position[0]).filter(|left| left.is_numeric())?;
    let (slope, rest) = Linear::of(left).without(&Var::Local(local).into());
    let mut bound_later = rule.clauses[at..].iter().filter_map(Clause::local);
    (slope.abs() == 1 && !bound_later.any(|local| rest.expr().mentions(Var::Local(local)))).then_some(())?;
    let (target, mut aimed) = (Expr::from(TARGET), rule.clone());
    let solved = if slope == 1 { target - rest.expr() } else { rest.expr() - target };
    aimed
        .clauses
        .splice(at..=at, [Clause::Let(local, solved), Clause::If(is_in(&Var::Local(local).into(), set))]);
    Some(aimed)
}

/// Whether a set has few members up to 10^18.
fn is_small(set: &Set) -> bool {
    match set {
        Set::Range { low, high: Some(high), step } if let Node::Binary(Binary::Min, a, b) = high.node() => {
            [a, b].into_iter().any(|high| {
                is_small(&Set::Range { low: low.clone(), high: Some(high.clone()), step: step.clone() })
            })
        }
        Set::Range { low, high: Some(high), .. } => {
            low.as_const().zip(high.as_const()).is_some_and(|(low, high)| high - low <= MAX_TRIED)
        }
        Set::Upto(set, _) | Set::Except(set, _) => is_small(set),
        Set::Named(named) => matches!(named, Named::Factorials | Named::Fibonacci),
        Set::Range { .. } | Set::Divisors(_) | Set::Of(_) => false,
        Set::Items(_) | Set::Sorted(_) | Set::Param(_) | Set::Powers(_) | Set::Digits(_) => true,
    }
}
