//! Collects the components of one case after another, and answers each.

use std::fmt::Write;
use std::sync::Arc;

use super::Judgement;
use crate::budget::{Lease, Meter};
use crate::error::{Error, Result};
use crate::eval::{Argument, Scope};
use crate::game::Game;
use crate::graph::Winner;
use crate::int::Int;
use crate::lang::{Expr, Node, Piece, Rules, Template, Var};
use crate::position::Position;
use crate::proof;
use crate::solve::{Component, KnownLaw, Moves, Question, Solver};
use crate::status::Status;

pub(super) struct Cases<'m> {
    /// The game with the parameters as they stand.
    game: Game,
    shortcut: Option<Shortcut>,
    /// The xor of the components that took the shortcut.
    xor: Int,
    components: Vec<Component>,
    lease: Lease,
    solver: Solver,
    question: Question,
    texts: [Template; 2],
    meter: &'m Meter,
    pub(super) judgement: Judgement,
}

/// A theorem about all values of the parameters that the input gives. A new value then costs no analysis.
struct Shortcut {
    law: KnownLaw,
    /// What the theorem and the rules ask of those parameters.
    conditions: Vec<Expr>,
    /// Whether the conditions hold, if they have been tested since a parameter changed.
    applies: Option<bool>,
    /// The rules with only those parameters left in them.
    rules: Rules,
}

impl<'m> Cases<'m> {
    /// `read` lists the parameters that the input gives.
    pub(super) fn new(game: &Game, read: &[usize], certain: bool, meter: &'m Meter) -> Result<Self> {
        let mut rules = (*game.rules).clone();
        for &param in read {
            rules.params[param].default = None;
            if game.given[param].is_some() {
                let message = format!(
                    "`{}` is read from the input, so it cannot be given a value too",
                    rules.params[param].name
                );
                return Err(
                    Error::input(message).with_help("drop the value, or write `_` for it in the layout")
                );
            }
        }
        if let Some(missing) = (0..rules.params.len())
            .find(|p| !read.contains(p) && game.given[*p].is_none() && rules.params[*p].default.is_none())
        {
            let name = &rules.params[missing].name;
            let help = format!("give it one, such as `{name}=3`, or read it in the layout");
            return Err(Error::input(format!("the parameter `{name}` has no value")).with_help(help));
        }
        let texts = rules.output.clone().unwrap_or_else(Template::defaults);
        let shows = |piece: Piece| texts.iter().any(|text| text.0.contains(&piece));
        let moves = if shows(Piece::Moves) { Moves::All } else { Moves::None };
        let question = Question {
            misere: rules.misere,
            certain,
            explain: false,
            needs_value: shows(Piece::Value),
            moves,
        };
        let game = Game { rules: Arc::new(rules), given: game.given.clone() };
        let arguments = game.arguments(meter)?;
        let rules = game.rules.bind(&arguments);
        // A default that could not be written into the rules changes with the input, which the shortcut would miss.
        let mut is_settled = true;
        let is_unread = |node: &Node| matches!(node, Node::Var(Var::Param(param)) if !read.contains(param));
        rules.for_each_expr(&mut |expr| is_settled &= !expr.any(&is_unread));
        let shortcut = proof::by_shape(&rules).filter(|_| moves == Moves::None && is_settled).map(|proof| {
            let fixed = rules.requires.iter().filter(|require| require.is_fixed());
            let conditions = fixed.chain(proof.conditions()).cloned().collect();
            Shortcut { law: KnownLaw::proved(&proof, arguments), conditions, applies: None, rules }
        });
        let mut solver = Solver::default();
        solver.engines.shares_patience = true;
        let judgement = Judgement { cases: 0, status: Status::Computed, conjecture: None };
        Ok(Cases {
            game,
            shortcut,
            xor: Int::ZERO,
            components: Vec::new(),
            lease: meter.lease(0)?,
            solver,
            question,
            texts,
            meter,
            judgement,
        })
    }

    #[inline]
    pub(super) fn set(&mut self, param: usize, value: Argument) {
        if let Some(shortcut) = &mut self.shortcut {
            (shortcut.law.arguments[param], shortcut.applies) = (Some(value.clone()), None);
        }
        self.game.given[param] = Some(value);
    }

    #[inline]
    pub(super) fn add(&mut self, position: Position) -> Result<()> {
        if let Some(Shortcut { law, conditions, applies, rules }) = &mut self.shortcut {
            let scope = Scope::new(&[], &law.arguments, self.meter);
            if *applies.get_or_insert_with(|| {
                conditions.iter().all(|condition| scope.holds(condition).unwrap_or(false))
            }) {
                rules.check_position(&position, &law.arguments, self.meter)?;
                if let Some(value) = law.value(&position, self.meter)? {
                    self.xor = &self.xor ^ &value;
                    self.judgement.status = self.judgement.status.min(Status::Proved);
                    return Ok(());
                }
            }
        }
        // The line of an illegal position is known only now.
        let arguments = self.game.rules.with_defaults(self.game.given.clone(), self.meter)?;
        self.game
            .rules
            .check_position(&position, &arguments, self.meter)
            .or_else(|error| self.game.arguments(self.meter).and(Err(error)))?;
        self.components.push(Component::new(&self.game, position));
        self.lease.resize(400 * self.components.len() as u64)
    }

    /// Answers the case in hand with a line of output.
    pub(super) fn finish(&mut self) -> Result<String> {
        let (components, xor) = (std::mem::take(&mut self.components), std::mem::take(&mut self.xor));
        let (mut wins, mut value, mut moves) = (!xor.is_zero(), xor.clone(), Int::ZERO);
        if !components.is_empty() || self.question.misere {
            let question =
                Question { needs_value: self.question.needs_value || !xor.is_zero(), ..self.question };
            let solution = self.solver.solve(&components, question, self.meter)?;
            if let Some(cause) = solution.shortfall {
                return Err(Error::no_answer(format!("the winning moves cannot be counted: {cause}")));
            }
            let own = solution.value.map(|own| own.0 ^ xor);
            wins = own.as_ref().map_or(solution.winner == Winner::First, |value| !value.is_zero());
            value = own.unwrap_or_default();
            moves =
                solution.moves.iter().fold(moves, |count, made| count + &components[made.component].copies);
            self.judgement.status = self.judgement.status.min(solution.status);
            let guess = solution.components.iter().find(|component| !component.status.is_certain());
            self.judgement.conjecture =
                self.judgement.conjecture.take().or(guess.map(|guess| guess.reason().to_owned()));
        }
        self.judgement.cases += 1;
        let mut line = String::new();
        for piece in &self.texts[usize::from(!wins)].0 {
            // Writing to a string cannot fail.
            let _ = match piece {
                Piece::Text(text) => line.write_str(text),
                Piece::Case => write!(line, "{}", self.judgement.cases),
                Piece::Value => write!(line, "{value}"),
                Piece::Moves => write!(line, "{moves}"),
            };
        }
        Ok(line + "\n")
    }
}
