//! The operations on lists, sets and texts, by name. What they compute is in `eval`.

use super::Binary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// `[a, b]`
    List,
    /// `{e CLAUSES}`, as the set of a comprehension.
    Set,
    /// `X[i]`
    Entry,
    /// `X[SET]`
    Slice,
    /// The list of `for (a, b) in …`, which must have this many entries.
    Unpack(usize),
    /// `X + Y`
    Concat,
    /// `X * k`
    Repeat,
    Union,
    Intersection,
    /// A comparison of two values that need not be numbers.
    Compare(Binary),
    /// `x in X`, where x need not be a number.
    Contains,
    Len,
    Sum,
    Min,
    Max,
    Any,
    All,
    Distinct,
    Sorted,
    Reversed,
    Put,
    Runs,
    Factors,
    Partitions,
    Subsets,
    NimProduct,
    Grid,
    Edges,
    Arcs,
    Reach,
    Text,
    Join,
}

/// Those that are called by name, with their arguments.
pub(super) const FUNCTIONS: [(Function, &str, &[&str]); 21] = [
    (Function::Len, "len", &["A"]),
    (Function::Sum, "sum", &["A"]),
    (Function::Min, "min", &["A"]),
    (Function::Max, "max", &["A"]),
    (Function::Any, "any", &["A"]),
    (Function::All, "all", &["A"]),
    (Function::Distinct, "distinct", &["A"]),
    (Function::Sorted, "sorted", &["A"]),
    (Function::Reversed, "reversed", &["A"]),
    (Function::Put, "put", &["A", "i", "x"]),
    (Function::Runs, "runs", &["A"]),
    (Function::Factors, "factors", &["n"]),
    (Function::Partitions, "partitions", &["n"]),
    (Function::Subsets, "subsets", &["S"]),
    (Function::NimProduct, "nim_product", &["a", "b"]),
    (Function::Grid, "grid", &["rows", "columns"]),
    (Function::Edges, "edges", &["n", "U", "V"]),
    (Function::Arcs, "arcs", &["n", "U", "V"]),
    (Function::Reach, "reach", &["G", "v", "S"]),
    (Function::Text, "text", &["x"]),
    (Function::Join, "join", &["A", "\" \""]),
];

impl Function {
    /// The name that it is called by, if it has one.
    pub fn name(self) -> Option<&'static str> {
        FUNCTIONS.iter().find(|function| function.0 == self).map(|function| function.1)
    }
}
