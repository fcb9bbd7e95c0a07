//! The types of the functions on lists, sets and texts.

use super::Checker;
use super::unify::{NUMBER, SET, Shape, TEXT, Term};
use crate::lang::{Expr, Function, List, Node, Set, Var};
use crate::{Error, Result};

impl Checker {
    pub(super) fn call(&mut self, call: &Expr, function: Function, parsed: &[Expr]) -> Result<(Node, Term)> {
        let (arguments, found): (Vec<Expr>, Vec<Term>) =
            parsed.iter().map(|argument| self.check(argument)).collect::<Result<_>>()?;
        let [item, row] = [Shape::Open; 2].map(|shape| self.terms.fresh(shape));
        let mut fresh = |shape| self.terms.fresh(shape);
        let (several, numbers) = (fresh(Shape::Collection(item)), fresh(Shape::Collection(NUMBER)));
        let (wanted, result) = match function {
            Function::List if parsed.is_empty() => {
                (vec![], fresh(Shape::List(*self.empty_lists.entry(call.address()).or_insert(item))))
            }
            Function::List => (vec![item; parsed.len()], fresh(Shape::List(item))),
            Function::Set => (vec![numbers], SET),
            Function::Len | Function::Distinct => (vec![several], NUMBER),
            Function::Sum | Function::Any | Function::All => (vec![numbers], NUMBER),
            Function::Min | Function::Max | Function::Entry => (vec![several], item),
            Function::Unpack(_) => (vec![several], found[0]),
            Function::Sorted | Function::Reversed => (vec![several], row),
            Function::Put => (vec![fresh(Shape::Sequence(item)), NUMBER, item], found[0]),
            Function::Runs | Function::Partitions => {
                let list = fresh(Shape::List(NUMBER));
                (vec![if function == Function::Runs { numbers } else { NUMBER }], fresh(Shape::List(list)))
            }
            Function::Factors => (vec![NUMBER], fresh(Shape::List(NUMBER))),
            Function::Subsets => (vec![numbers], fresh(Shape::List(SET))),
            Function::NimProduct => (vec![NUMBER; 2], NUMBER),
            Function::Grid => (vec![NUMBER; 2], fresh(Shape::List(SET))),
            Function::Edges | Function::Arcs => {
                (vec![NUMBER, numbers, fresh(Shape::Collection(NUMBER))], fresh(Shape::List(SET)))
            }
            Function::Reach => {
                (vec![fresh(Shape::List(numbers)), NUMBER, fresh(Shape::Collection(NUMBER))], SET)
            }
            Function::Join => (vec![several, TEXT], TEXT),
            // `text` takes anything, and the parser writes the others as operators.
            _ => (vec![], TEXT),
        };
        for ((argument, &found), wanted) in parsed.iter().zip(&found).zip(wanted) {
            self.demand(argument, found, wanted)
                .map_err(|error| self.with_function(error, function, found))?;
        }
        let node = match (function, &arguments[..]) {
            (Function::Entry, [_, _]) if self.waits_for(found[1]) => {
                return Ok((Node::Call(function, arguments), row));
            }
            (Function::Entry, [_, _]) if self.terms.shape(found[1]) != Shape::Number => {
                self.demand(&parsed[1], found[1], numbers)?;
                return Ok((Node::Call(Function::Slice, arguments), self.ordered(&parsed[0], found[0])?));
            }
            (Function::Sorted | Function::Reversed, _) => {
                return Ok((Node::Call(function, arguments), self.ordered(&parsed[0], found[0])?));
            }
            (Function::Entry, [list, index]) if let Some(param) = self.numbers_param(list) => {
                Node::Index(List::Param(param), index.clone())
            }
            (Function::Entry, [list, index])
                if let (Node::Call(Function::List, items), true) =
                    (list.node(), list.of_type().is_numbers()) =>
            {
                Node::Index(List::Items(items.clone()), index.clone())
            }
            (Function::Len, [list])
                if let Node::Var(Var::Param(param)) = *list.node()
                    && param < self.params =>
            {
                Node::Len(param)
            }
            (Function::Min | Function::Max, [list]) => match (list.node(), self.numbers_param(list)) {
                (Node::Set(set), _) => extreme(function, set.clone(), call)?,
                (_, Some(param)) => extreme(function, Box::new(Set::Param(param)), call)?,
                _ => Node::Call(function, arguments),
            },
            _ => Node::Call(function, arguments),
        };
        Ok((node, result))
    }

    /// The type of a collection's entries in another order. Those of a set make a list.
    fn ordered(&mut self, expr: &Expr, term: Term) -> Result<Term> {
        match self.terms.shape(term) {
            Shape::Set => Ok(self.terms.fresh(Shape::List(NUMBER))),
            _ => self.sequence(expr, term).map(|_| term),
        }
    }
}

fn extreme(function: Function, set: Box<Set>, call: &Expr) -> Result<Node> {
    match function {
        Function::Min => Ok(Node::Least(set)),
        _ if set.is_endless() => {
            let error = Error::input("an endless set has no greatest member").at(call.span());
            Err(error.with_help("cut it off with `upto`"))
        }
        _ => Ok(Node::Greatest(set)),
    }
}
