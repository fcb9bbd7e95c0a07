//! A game whose options come from Python, which numbers its positions.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy::{Impartial, Options};
use pyo3::prelude::*;

use crate::work::Bridge;

/// The object has the methods `options` and `label`, of a position's number.
#[derive(Clone)]
pub(crate) struct Function {
    pub(crate) object: Arc<Py<PyAny>>,
    pub(crate) bridge: Arc<Bridge>,
}

#[derive(Clone)]
pub(crate) struct Numbered(pub(crate) u32, pub(crate) Function);

impl Impartial for Function {
    type Position = Numbered;

    fn options(&self, &Numbered(number, _): &Numbered, options: &mut Options<Numbered>) {
        let object = self.object.clone();
        let all = self
            .bridge
            .call(move |py| object.call_method1(py, "options", (number,))?.extract::<Vec<Vec<u32>>>(py));
        for parts in all.unwrap_or_default() {
            options.push_parts(parts.into_iter().map(|part| Numbered(part, self.clone())));
        }
    }
}

impl fmt::Debug for Numbered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, object) = (self.0, self.1.object.clone());
        let label =
            self.1.bridge.call(move |py| object.call_method1(py, "label", (number,))?.extract::<String>(py));
        f.write_str(&label.unwrap_or_default())
    }
}

impl PartialEq for Numbered {
    fn eq(&self, other: &Numbered) -> bool {
        self.0 == other.0
    }
}

impl Eq for Numbered {}

impl Hash for Numbered {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
