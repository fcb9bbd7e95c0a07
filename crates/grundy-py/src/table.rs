//! A table: as memory for NumPy, as text, and as a picture.

use grundy::report::{Report, TableFormat, TableView};
use grundy::{Error, Game};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Drawn, Said, drawn, integer, said, text};
use crate::work::Limits;

pub(crate) fn format(name: &str) -> grundy::Result<TableFormat> {
    Ok(match name {
        "grid" => TableFormat::Grid,
        "csv" => TableFormat::Csv,
        "bfile" => TableFormat::Bfile,
        "sequence" => TableFormat::Sequence,
        "dot" => TableFormat::Dot,
        _ => {
            return Err(Error::input(format!("`{name}` is no format"))
                .with_help("they are grid, csv, bfile, sequence and dot"));
        }
    })
}

/// Memory that NumPy reads and writes in place. Rust only frees it, once no array has it as its base.
#[pyclass(frozen, module = "grundy._native")]
pub(crate) struct Cells {
    _memory: Box<dyn Send + Sync>,
    address: usize,
    len: usize,
    width: usize,
}

impl Cells {
    fn new<T: Send + Sync + 'static>(mut cells: Vec<T>) -> Cells {
        Cells {
            address: cells.as_mut_ptr().expose_provenance(),
            len: cells.len(),
            width: size_of::<T>(),
            _memory: Box::new(cells),
        }
    }
}

#[pymethods]
impl Cells {
    #[getter(__array_interface__)]
    fn array_interface<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, order) = (PyDict::new(py), if cfg!(target_endian = "little") { '<' } else { '>' });
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.len,))?;
        interface.set_item("typestr", format!("{order}u{}", self.width))?;
        interface.set_item("data", (self.address, false)).map(|()| interface)
    }
}

#[pyclass(module = "grundy._native")]
pub(crate) struct Table {
    pub(crate) game: Game,
    /// `None` once it has given up its cells.
    pub(crate) own: Option<grundy::Table>,
}

fn spent() -> PyErr {
    PyValueError::new_err("the table has given up its cells")
}

impl Table {
    fn own(&self) -> PyResult<&grundy::Table> {
        self.own.as_ref().ok_or_else(spent)
    }
}

#[pymethods]
impl Table {
    /// The status, the method, and the two corners as they are typed.
    fn about(&self) -> PyResult<(String, &str, String, String)> {
        let own = self.own()?;
        Ok((own.status().to_string(), own.method(), own.corners().0.to_string(), own.corners().1.to_string()))
    }

    /// The values, the bits of the cells that have one, and those of the cells that win at once.
    fn take_cells<'py>(&mut self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Cells, Cells)> {
        let table = self.own.take().ok_or_else(spent)?;
        let (cells, [legal, hot]) = py.detach(|| table.into_cells());
        let values = match cells {
            grundy::Cells::U8(own) => Cells::new(own).into_bound_py_any(py),
            grundy::Cells::U16(own) => Cells::new(own).into_bound_py_any(py),
            grundy::Cells::U32(own) => Cells::new(own).into_bound_py_any(py),
            grundy::Cells::Integers(own) => {
                own.iter().map(|own| integer(py, own)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
            }
        };
        Ok((values?, Cells::new(legal), Cells::new(hot)))
    }

    fn text(
        &self,
        py: Python<'_>,
        form: &str,
        losing: bool,
        columns: Option<usize>,
        limits: Limits,
    ) -> PyResult<String> {
        let (own, mut view) = (self.own()?, TableView::default());
        limits.run(py, |budget| {
            (view.format, view.losing, view.columns) = (format(form)?, losing, columns);
            text(Report::table(&self.game, own, view, budget)?)
        })
    }

    fn summary(&self, py: Python<'_>, limits: Limits) -> PyResult<Said> {
        let own = self.own()?;
        limits.run(py, |budget| said(|| Report::summary(own, true, budget)))
    }

    fn plot(&self, py: Python<'_>, title: Option<&str>, limits: Limits) -> PyResult<Drawn> {
        let own = self.own()?;
        limits.run(py, |_| Ok(drawn(own.plot()?, title)))
    }
}
