//! What to show of a table.

/// How a table is written as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// Rows and columns, to be read.
    #[default]
    Grid,
    /// A header, then a line for each position.
    Csv,
    /// Lines `n value`, as in the OEIS.
    Bfile,
    /// The losing heaps as a b-file, numbered from 1.
    Sequence,
    /// A Graphviz graph of the moves.
    Dot,
}

/// What to show of a table, and how.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TableView {
    /// How to write it.
    pub format: TableFormat,
    /// Only the positions that the player to move loses.
    pub losing: bool,
    /// The values in a row of the grid.
    pub columns: Option<usize>,
    /// The width of a screen in characters. The grid then fits it, and folds at the period.
    pub width: Option<usize>,
    /// Whether the front end underlines exceptions to the period, so that the grid can say so.
    pub underlines: bool,
}
