//! The texts of an `output` statement.

use std::sync::Arc;

use super::{Expr, Type, Var};

#[derive(Clone, Debug)]
pub struct Output {
    /// For a first-player win, and for a loss. Each ends with what follows an answer.
    pub texts: [Template; 2],
}

#[derive(Clone, Debug)]
pub struct Template {
    /// What the spans point into.
    pub text: Arc<str>,
    pub pieces: Vec<Piece>,
    pub winnings: Vec<Winning>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    /// An expression in the frame of the layout.
    Hole(Expr),
}

/// `winning(EXPR)`. Its list is worked out before the text is printed, and takes a place after the layout's variables.
#[derive(Clone, Debug)]
pub struct Winning {
    pub place: usize,
    pub expr: Expr,
    pub names: Vec<MoveName>,
}

/// A name in `winning(…)` whose meaning depends on the move. The first of its sources that has it gives its value.
#[derive(Clone, Debug)]
pub struct MoveName {
    pub name: String,
    /// The local that stands for it in the expression.
    pub local: usize,
    pub of_type: Type,
    /// What it is in each of [`Rules::all_rules`](super::Rules::all_rules).
    pub by_rule: Vec<Option<Var>>,
    /// What it is at each of [`Layout::origins`](super::Layout::origins).
    pub by_origin: Vec<Option<Var>>,
    pub otherwise: Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fallback {
    /// This place in the frame, at the end of the case.
    Frame(usize),
    /// The index of the component.
    Part,
    None,
}

impl Template {
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        for piece in &self.pieces {
            if let Piece::Hole(expr) = piece {
                visit(expr);
            }
        }
        self.winnings.iter().for_each(|winning| visit(&winning.expr));
    }

    /// The places in the frame that it reads, some of them twice.
    pub fn places(&self) -> Vec<usize> {
        let mut places = Vec::new();
        for name in self.names().filter(|name| name.by_rule.contains(&None)) {
            places.extend(name.by_origin.iter().copied().filter_map(place));
            places.extend(if let Fallback::Frame(place) = name.otherwise { Some(place) } else { None });
        }
        self.for_each_expr(&mut |expr| places.extend(expr.params()));
        places
    }

    /// The names in each `winning(…)`.
    pub fn names(&self) -> impl Iterator<Item = &MoveName> {
        self.winnings.iter().flat_map(|winning| &winning.names)
    }

    /// The places that it reads where the brackets with the index `origin` add a component.
    pub fn captured(&self, origin: usize) -> Vec<usize> {
        self.names()
            .filter(|name| name.by_rule.contains(&None))
            .filter_map(|name| place(name.by_origin[origin]))
            .collect()
    }
}

fn place(var: Option<Var>) -> Option<usize> {
    if let Some(Var::Param(place)) = var { Some(place) } else { None }
}
