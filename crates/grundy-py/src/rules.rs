//! A game that is given by rules, and the questions about it.

use std::path::PathBuf;

use grundy::report::Report;
use grundy::{Component, Counting, Error, Export, Game, Holds, Int, Language, Position};
use pyo3::prelude::*;

use crate::convert::{Said, exception, said, with_keywords};
use crate::graph::Graph;
use crate::sum::Part;
use crate::table::Table;
use crate::work::Limits;

/// Whether it is a number, may be a text, and has vertices.
type Kind = (bool, bool, bool);

fn kind(Holds { is_number, may_be_text, has_vertices }: Holds) -> Kind {
    (is_number, may_be_text, has_vertices)
}

fn checkpoint(path: Option<PathBuf>) -> grundy::Result<Option<impl grundy::Checkpoint + 'static>> {
    path.map(|path| grundy_cli::checkpoint(&path).map_err(Error::input)).transpose()
}

fn sentences(diagnostics: &[grundy::Diagnostic]) -> Vec<String> {
    diagnostics.iter().map(|own| with_keywords(own).to_string()).collect()
}

#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Rules(Game);

#[pymethods]
impl Rules {
    /// Unless it `is_text`, it may be a name or a code too.
    #[new]
    fn new(py: Python<'_>, word: &str, is_text: bool, limits: Limits) -> PyResult<Rules> {
        limits
            .run(
                py,
                |budget| {
                    if is_text { Game::parse_within(word, budget) } else { Game::from_word(word, budget) }
                },
            )
            .map(Rules)
    }

    fn with_formats(
        &self,
        py: Python<'_>,
        layout: Option<&str>,
        texts: Option<(String, String)>,
        limits: Limits,
    ) -> PyResult<Rules> {
        limits
            .run(py, |_| {
                self.0.with_formats(layout, texts.as_ref().map(|(first, second)| [&**first, second]))
            })
            .map(Rules)
    }

    fn with_text(&self, py: Python<'_>, name: &str, value: &str, limits: Limits) -> PyResult<Rules> {
        limits.run(py, |_| self.0.with_text(name, value)).map(Rules)
    }

    fn with_graph(
        &self,
        py: Python<'_>,
        name: &str,
        graph: &Graph,
        is_directed: Option<bool>,
        limits: Limits,
    ) -> PyResult<Rules> {
        limits.run(py, |budget| self.0.with_graph(name, &graph.0, is_directed, budget)).map(Rules)
    }

    fn misere(&self) -> Rules {
        Rules(self.0.misere())
    }

    fn text(&self) -> &str {
        self.0.text()
    }

    fn warnings(&self, py: Python<'_>, limits: Limits) -> PyResult<Vec<String>> {
        limits.run(py, |_| Ok(sentences(&self.0.warnings())))
    }

    /// The entries of a position and the parameters, each with its name, and whether play is misère.
    #[expect(clippy::type_complexity, reason = "it is a tuple in Python")]
    fn outline(&self) -> (Vec<(String, Kind)>, Vec<(String, Kind)>, bool) {
        let outline = self.0.outline();
        let entries = self.0.position_names().iter().cloned().zip(outline.entries.into_iter().map(kind));
        (
            entries.collect(),
            outline.parameters.into_iter().map(|own| (own.name, kind(own.holds))).collect(),
            outline.is_misere,
        )
    }

    fn part(&self, py: Python<'_>, text: &str) -> PyResult<Part> {
        Component::parse(&self.0, text).map(Part).map_err(|error| exception(py, &error))
    }

    fn start(&self, py: Python<'_>, limits: Limits) -> PyResult<Option<Part>> {
        Ok(limits.run(py, |budget| self.0.start(budget))?.map(|start| Part(Component::new(&self.0, start))))
    }

    /// With `over`, it is of the start, over those parameters.
    fn table(
        &self,
        py: Python<'_>,
        first: &str,
        last: &str,
        over: Vec<String>,
        path: Option<PathBuf>,
        limits: Limits,
    ) -> PyResult<Table> {
        let own = limits.run(py, |budget| {
            let (first, last) = (first.parse::<Position>()?, last.parse::<Position>()?);
            match (checkpoint(path)?, &Vec::from_iter(over.iter().map(String::as_str))[..]) {
                (None, []) => self.0.table_between(first, last, budget),
                (Some(file), []) => self.0.table_with_checkpoint(first, last, file, budget),
                (None, over) => self.0.table_of_starts(over, first, last, budget),
                _ => Err(Error::input("a table over parameters has no checkpoint")
                    .with_help("leave out `checkpoint`")),
            }
        })?;
        Ok(Table { game: self.0.clone(), own: Some(own) })
    }

    fn pattern(
        &self,
        py: Python<'_>,
        explain: bool,
        path: Option<PathBuf>,
        limits: Limits,
    ) -> PyResult<(Said, Vec<String>)> {
        limits.run(py, |budget| {
            let pattern = checkpoint(path)?.map_or_else(
                || self.0.pattern(budget),
                |file| self.0.pattern_with_checkpoint(file, budget),
            )?;
            Ok((said(|| Ok(Report::pattern(&self.0, &pattern, explain)))?, pattern.explanation))
        })
    }

    fn check(
        &self,
        py: Python<'_>,
        formula: &str,
        wins: bool,
        explain: bool,
        limits: Limits,
    ) -> PyResult<Said> {
        limits.run(py, |budget| {
            let check =
                if wins { self.0.check_wins(formula, budget) } else { self.0.check(formula, budget) }?;
            said(|| Ok(Report::check(&self.0, &check, wins, explain)))
        })
    }

    #[expect(clippy::too_many_arguments, reason = "they are the command's flags")]
    fn count(
        &self,
        py: Python<'_>,
        family: &str,
        times: &str,
        sum: Option<&str>,
        modulus: Option<&str>,
        explain: bool,
        certain: bool,
        limits: Limits,
    ) -> PyResult<Said> {
        limits.run(py, |budget| {
            let counting =
                sum.into_iter().fold(Counting::new(family).times(times.parse::<Int>()?), Counting::sum);
            let counting =
                modulus.map(str::parse::<Int>).transpose()?.into_iter().fold(counting, Counting::modulo);
            let count = self.0.count(&if certain { counting.certain() } else { counting }, budget)?;
            said(|| Ok(Report::count(&count, explain)))
        })
    }

    fn quotient(&self, py: Python<'_>, last: Option<&str>, limits: Limits) -> PyResult<Said> {
        limits.run(py, |budget| {
            let quotient = last.map_or_else(
                || self.0.quotient(budget),
                |last| self.0.quotient_to(last.parse::<Int>()?, budget),
            )?;
            said(|| Ok(Report::quotient(&quotient)))
        })
    }

    /// The output, the number of cases, the status and the notes.
    fn judge(
        &self,
        py: Python<'_>,
        input: &[u8],
        certain: bool,
        limits: Limits,
    ) -> PyResult<(String, u64, String, Vec<String>)> {
        limits.run(py, |budget| {
            let mut output = Vec::new();
            let own = self
                .0
                .judge(input, &mut output, certain, budget)
                .map_err(|error| Error::no_answer(error.to_string()))??;
            Ok((
                String::from_utf8_lossy(&output).into_owned(),
                own.cases,
                own.status.to_string(),
                Report::judgement(&own, &[][..]).notes,
            ))
        })
    }

    /// The code, its status and the warnings.
    #[expect(clippy::too_many_arguments, reason = "they are the command's flags")]
    fn export(
        &self,
        py: Python<'_>,
        language: &str,
        program: bool,
        file: Option<&str>,
        last: Option<&str>,
        certain: bool,
        limits: Limits,
    ) -> PyResult<(String, String, Vec<String>)> {
        limits.run(py, |budget| {
            let request = Export::new(match &*language.to_lowercase() {
                "cpp" | "c++" => Language::Cpp,
                "python" | "py" => Language::Python,
                "rust" | "rs" => Language::Rust,
                _ => {
                    return Err(Error::input(format!("code is not written in `{language}`"))
                        .with_help("the languages are cpp, python and rust"));
                }
            });
            let request = file
                .into_iter()
                .fold(if program { request.program() } else { request }, Export::program_reading);
            let request =
                last.map(str::parse::<Position>).transpose()?.into_iter().fold(request, Export::table);
            let own = self.0.export(&if certain { request.certain() } else { request }, budget)?;
            Ok((own.code, own.status.to_string(), sentences(&own.warnings)))
        })
    }
}
