//! Checked rules. `take` and `octal` are already spelt out as ordinary rules.

use std::sync::Arc;

use super::{Expr, Layout, Names, Output, PartRule, Rule, Type};
use crate::error::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub struct Rules {
    pub text: Arc<str>,
    /// The names and the types of the position's entries.
    pub names: Vec<String>,
    pub types: Vec<Type>,
    pub params: Vec<Param>,
    /// What a position needs to have a value: that it is legal, and that it has no option `win`.
    pub requires: Vec<Expr>,
    pub rules: Vec<Rule>,
    pub wins: Option<Wins>,
    pub misere: bool,
    /// The rules whose misère values these have in normal play, if they were made for that. Those are not bound.
    pub misere_of: Option<Arc<Rules>>,
    pub start: Option<Vec<Expr>>,
    /// Bound rules have none.
    pub contest: Option<Arc<Contest>>,
    pub warnings: Vec<Diagnostic>,
}

/// The option `win`. A position that has it is hot, and to leave one loses as surely as to have no move. So hot
/// positions count as illegal, and every method for normal play applies to the rest unchanged.
#[derive(Clone, Debug)]
pub struct Wins {
    /// They leave no parts.
    pub rules: Vec<Rule>,
    /// Whether a legal position is hot.
    pub is_hot: Expr,
    /// The requirements that the rules state.
    pub requires: Vec<Expr>,
}

/// How a judge reads and answers, as stated or else by default.
#[derive(Clone, Debug)]
pub struct Contest {
    pub layout: Layout,
    pub output: Output,
    pub formats: Formats,
}

/// What is said of the rules from outside: the `input` and `output` statements that stand in for theirs, and types.
#[derive(Clone, Debug, Default)]
pub struct Formats {
    pub input: Option<String>,
    /// The texts for a win and for a loss, without their quotes.
    pub output: Option<[String; 2]>,
    /// The parameters that are given graphs. By themselves, most rules would do for a list of numbers too.
    pub graphs: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub of_type: Type,
    /// It may use earlier parameters.
    pub default: Option<Expr>,
    pub span: Span,
}

impl Rules {
    pub fn arity(&self) -> usize {
        self.names.len()
    }

    /// Whether every entry of a position is a number, so that positions can be tabled.
    pub fn has_tuples(&self) -> bool {
        self.types.iter().all(Type::is_number)
    }

    /// Whether the positions and every expression are [numeric](Expr::is_numeric). Kernels and theorems take no others.
    pub fn is_numeric(&self) -> bool {
        let mut is_numeric = self.has_tuples();
        self.for_each_expr(&mut |expr| is_numeric &= expr.is_numeric());
        is_numeric
    }

    /// What a position needs to be legal.
    pub fn stated_requires(&self) -> &[Expr] {
        self.wins.as_ref().map_or(&self.requires, |wins| &wins.requires)
    }

    /// The same rules with every legal move, those that leave a hot position included.
    pub fn with_hot(&self) -> Rules {
        Rules { requires: self.stated_requires().to_vec(), ..self.clone() }
    }

    /// The rules that leave parts, and then those of the option `win`.
    pub fn all_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().chain(self.wins.iter().flat_map(|wins| &wins.rules))
    }

    /// The names with which expressions in the position and the parameters are printed.
    pub fn printer(&self) -> Names {
        let params = self.params.iter().map(|param| param.name.clone()).collect();
        Names { position: self.names.clone(), params, locals: Vec::new() }
    }

    /// Whether a move can leave two or more parts.
    pub fn splits(&self) -> bool {
        self.rules.iter().any(|rule| rule.parts.len() > 1 || !rule.parts.iter().all(PartRule::is_plain))
    }

    /// Visits every outermost expression of the requirements and rules.
    pub fn for_each_expr(&self, visit: &mut dyn FnMut(&Expr)) {
        self.requires.iter().for_each(&mut *visit);
        self.rules.iter().for_each(|rule| rule.for_each_expr(visit));
    }
}
