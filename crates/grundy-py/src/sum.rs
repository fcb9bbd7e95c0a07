//! Positions, their sums, and play.

use std::sync::Arc;

use grundy::report::{self, Report};
use grundy::{Budget, Component, Custom, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{Said, entries, exception, integer, said};
use crate::function::{Function, Numbered};
use crate::work::{Bridge, Limits};

/// A position of rules, or a token.
#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Part(pub(crate) Component);

#[pymethods]
impl Part {
    fn copies<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        integer(py, self.0.copies())
    }

    /// Its entries, or for a token or a range of heaps its spelling.
    fn value<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0.position() {
            Some(position) => entries(py, position)?.into_bound_py_any(py),
            None => self
                .0
                .clone()
                .times(1)
                .map_err(|error| exception(py, &error))?
                .to_string()
                .into_bound_py_any(py),
        }
    }
}

#[derive(FromPyObject)]
enum Given<'py> {
    Part(PyRef<'py, Part>),
    /// The index of a function, and the number of its position.
    Numbered(usize, u32),
}

/// After an exception it is not to be asked again, since a function's options may have been lost.
#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Sum {
    sum: grundy::Sum,
    is_misere: bool,
    functions: Vec<Custom<Function>>,
    bridge: Arc<Bridge>,
}

/// What a move leaves: each part as it would be given, with its copies.
type Left<'py> = Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>)>;

#[pymethods]
impl Sum {
    #[new]
    fn new(
        py: Python<'_>,
        parts: Vec<(Given<'_>, String)>,
        functions: Vec<Py<PyAny>>,
        misere: bool,
    ) -> PyResult<Sum> {
        let bridge = Bridge::new();
        let games = Vec::from_iter(
            functions.into_iter().map(|object| Function { object: object.into(), bridge: bridge.clone() }),
        );
        let functions = Vec::from_iter(games.iter().cloned().map(Custom::new));
        let component = |(given, copies): &(Given, String)| {
            let one = match *given {
                Given::Part(ref part) => part.0.clone(),
                Given::Numbered(game, number) => {
                    functions[game].component(Numbered(number, games[game].clone()))
                }
            };
            let copies = one.copies() * copies.parse::<grundy::Int>()?;
            one.times(copies)
        };
        let components = parts
            .iter()
            .map(component)
            .collect::<Result<Vec<_>, _>>()
            .map_err(|error| exception(py, &error))?;
        Ok(Sum { sum: grundy::Sum::new(components).misere(misere), is_misere: misere, functions, bridge })
    }

    /// `moves` is 0, 1, or more for all.
    fn solve<'py>(
        &self,
        py: Python<'py>,
        moves: u8,
        explain: bool,
        certain: bool,
        limits: Limits,
    ) -> PyResult<(Said, Vec<Left<'py>>)> {
        let sum = self.sum.clone().all_moves(moves > 1).explain(explain).certain(certain);
        let sum = if moves == 0 { sum.without_moves() } else { sum };
        let (said, solution) = limits.run_with(py, &self.bridge, |budget| {
            let solution = sum.solve(budget)?;
            Ok((said(|| Ok(Report::solution(&sum, &solution, moves > 1, explain)))?, solution))
        })?;
        let part = |own: &Component| {
            let given = match self.functions.iter().find_map(|function| function.position(own)) {
                Some(Numbered(number, _)) => number.into_bound_py_any(py)?,
                None => Part(own.clone()).into_bound_py_any(py)?,
            };
            Ok((given, integer(py, own.copies())?))
        };
        Ok((
            said,
            solution.moves.iter().map(|made| made.to.iter().map(part).collect()).collect::<PyResult<_>>()?,
        ))
    }

    /// The value of each part alone, for those that a search settles.
    fn values(&self, py: Python<'_>, limits: Limits) -> PyResult<Vec<u64>> {
        limits.run_with(py, &self.bridge, |budget| {
            let meter = budget.start();
            let value = |part: &Component| {
                let own =
                    grundy::Sum::new([part.clone()]).misere(self.is_misere).without_moves().solve(budget)?;
                let value = if let Some(Value::Finite(value)) = &own.components[0].value {
                    value.as_int().to_u64()
                } else {
                    None
                };
                meter.check().and(value.ok_or_else(|| grundy::Error::no_answer("only the winner is known")))
            };
            self.sum.components().iter().map(value).collect()
        })
    }

    fn dialogue(&self, py: Python<'_>, limits: Limits) -> PyResult<Dialogue> {
        let own =
            limits.run_with(py, &self.bridge, |budget| report::Dialogue::new(self.sum.clone(), budget))?;
        Ok(Dialogue { own, bridge: self.bridge.clone() })
    }
}

/// Each step gives the lines to show, and whether a line from the user is awaited.
#[pyclass(module = "grundy._native")]
pub(crate) struct Dialogue {
    own: report::Dialogue,
    bridge: Arc<Bridge>,
}

type Say<'s> = &'s mut dyn FnMut(&dyn std::fmt::Display);

impl Dialogue {
    fn step(
        &mut self,
        py: Python<'_>,
        limits: &Limits,
        step: impl FnOnce(&mut report::Dialogue, &Budget, Say) -> grundy::Result<bool> + Send,
    ) -> PyResult<(Vec<String>, bool)> {
        let (own, mut lines) = (&mut self.own, Vec::new());
        let awaits = limits.run_with(py, &self.bridge, |budget| {
            step(own, budget, &mut |line| lines.push(line.to_string()))
        })?;
        Ok((lines, awaits))
    }
}

#[pymethods]
impl Dialogue {
    fn open(&mut self, py: Python<'_>, user_starts: bool, limits: Limits) -> PyResult<(Vec<String>, bool)> {
        self.step(py, &limits, |own, budget, say| own.open(user_starts, budget, say))
    }

    fn reply(&mut self, py: Python<'_>, line: &str, limits: Limits) -> PyResult<(Vec<String>, bool)> {
        self.step(py, &limits, |own, budget, say| own.reply(line, budget, say))
    }
}
