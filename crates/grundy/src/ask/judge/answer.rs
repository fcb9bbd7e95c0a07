//! From the components of a case to the text that answers it.

use super::cases::{Cases, Worth};
use super::frame::Frame;
use super::winning::Kept;
use crate::game::Game;
use crate::solve::{Moves, Question};
use grundy_core::lang::{Contest, Field, Piece};
use grundy_core::{Collection, Datum, Expr, Meter, Node, Part, Result, Scope, Var, excuse};

pub(super) struct Answers<'a> {
    contest: &'a Contest,
    pub(super) cases: Cases<'a>,
    /// `None` unless the output tells of moves.
    kept: Option<Kept>,
    text: String,
}

impl<'a> Answers<'a> {
    pub(super) fn new(game: &Game, contest: &'a Contest, certain: bool, meter: &'a Meter) -> Result<Self> {
        // A loss has the value 0 and no winning move, so only the first text can call for work.
        let (layout, first) = (&contest.layout, &contest.output.texts[0]);
        let [needs_value, counts] =
            [Field::Value, Field::Moves].map(|field| first.places().contains(&layout.field(field)));
        let kept = (counts || !first.winnings.is_empty()).then(Kept::default);
        let moves = if kept.is_some() { Moves::All } else { Moves::None };
        let question = Question {
            misere: game.rules.misere,
            certain,
            explain: false,
            needs_value,
            is_hasty: true,
            moves,
        };
        Ok(Answers {
            contest,
            cases: Cases::new(game.clone(), &layout.params(), question, meter)?,
            kept,
            text: String::new(),
        })
    }

    /// Whether a component needs more of the layout than its own numbers and the parameters.
    pub(super) fn captures(&self) -> bool {
        !self.contest.output.texts[0].winnings.is_empty()
    }

    /// The places in the frame that it needs, if the brackets with the index `origin` add it.
    pub(super) fn captured(&self, origin: usize) -> Vec<usize> {
        self.contest.output.texts[0].captured(origin)
    }

    /// Adds a component, which the brackets with the index `origin` make in `scope`.
    #[inline]
    pub(super) fn add(&mut self, part: Part, origin: usize, scope: &Scope) -> Result<()> {
        if let Some(kept) = &mut self.kept {
            kept.add(&part, origin, scope, &self.contest.output.texts[0], &mut self.cases)?;
        }
        self.cases.add(part)
    }

    /// Adds the heaps from one end to the other without listing them, if it can. To name moves, it cannot.
    pub(super) fn add_run(&mut self, [low, high]: &[Expr; 2], scope: &Scope) -> Result<bool> {
        // An end of an empty run need not have a value.
        match (&self.kept, excuse(scope.value(low))?, excuse(scope.value(high))?) {
            (None, Some(low), Some(high)) => self.cases.add_run(&low, &high),
            _ => Ok(false),
        }
    }

    /// Ends the case in hand, and gives what is to be printed for it.
    pub(super) fn finish(&mut self, frame: &mut Frame) -> Result<&str> {
        let Question { needs_value, misere, .. } = self.cases.question;
        let needs_value = needs_value || !misere && self.kept.as_ref().is_some_and(Kept::needs_values);
        let worth = self.cases.finish(needs_value)?;
        let is_lost = matches!(&worth, Worth::Value(value) if value.is_zero());
        let template = &self.contest.output.texts[usize::from(is_lost)];
        frame.scope(|| template.places())?;
        let (moves, lists) = match &self.kept {
            Some(kept) if !is_lost => kept.moves(&worth, template, &frame.values, &mut self.cases)?,
            _ => (0.into(), template.winnings.iter().map(|_| Datum::of(Collection::List, [0; 0])).collect()),
        };
        self.kept.iter_mut().for_each(Kept::clear);
        template
            .winnings
            .iter()
            .zip(lists)
            .for_each(|(winning, list)| frame.values[winning.place] = Some(list));
        frame.set_field(Field::Moves, Some(moves.into()));
        frame.set_field(
            Field::Value,
            if let Worth::Value(value) = &worth { Some(value.into()) } else { None },
        );
        let value = Node::Var(Var::Param(self.contest.layout.field(Field::Value)));
        self.text.clear();
        for piece in &template.pieces {
            match piece {
                Piece::Text(text) => self.text.push_str(text),
                Piece::Hole(expr) if matches!(worth, Worth::Hot) && *expr.node() == value => {
                    self.text.push_str("win")
                }
                Piece::Hole(expr) if matches!(worth, Worth::Hot) && expr.any(&|node| *node == value) => {
                    let error = grundy_core::Error::input("a part wins at once, so the case has no value");
                    return Err(error
                        .at(expr.span())
                        .in_text(&template.text)
                        .with_help("`{value}` alone prints `win`"));
                }
                Piece::Hole(expr) => {
                    let datum = Scope::new(&[], &frame.values, frame.meter).datum(expr);
                    datum.map_err(|error| error.in_text(&template.text))?.print(&mut self.text);
                }
            }
        }
        self.cases.judgement.cases += 1;
        frame.set_field(Field::Case, Some((self.cases.judgement.cases + 1).into()));
        Ok(&self.text)
    }
}
