//! Answers as people and scripts read them, the same in every front end.

#[macro_use]
mod json;
mod board;
mod count;
mod explain;
mod graph;
mod grid;
mod law;
mod notation;
mod page;
mod play;
mod quotient;
mod solve;
mod table;
mod turn;
mod verbatim;
mod view;
mod words;

use std::io::{self, BufWriter, Write};

use page::Page;
pub use page::{Item, Role};
pub use play::Dialogue;
#[doc(hidden)]
pub use turn::Turn;
pub use view::{TableFormat, TableView};

/// An answer in words and rows, or as JSON. It is produced as it is read, so it can be larger than memory.
///
/// ```
/// use grundy::{Budget, Game, report::Report};
///
/// let (game, mut text) = (Game::named("nim")?, Vec::new());
/// Report::pattern(&game, &game.pattern(&Budget::new())?, false).write_text(&[], &mut text)?;
/// assert!(text.starts_with(b"g(n) = n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Report<'a> {
    /// What must be shown beside it, such as that a table is conjectured or a list is incomplete.
    pub notes: Vec<String>,
    /// How the answer was reached, for those who ask.
    pub methods: Vec<String>,
    text: WriteText<'a>,
    json: WriteJson<'a>,
}

type WriteText<'a> = Box<dyn FnOnce(&mut Page<'_>) -> io::Result<()> + 'a>;
type WriteJson<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

impl<'a> Report<'a> {
    fn new(
        json: impl serde::Serialize + 'a,
        text: impl FnOnce(&mut Page<'_>) -> io::Result<()> + 'a,
    ) -> Report<'a> {
        let json = move |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            serde_json::to_writer(&mut out, &json)?;
            writeln!(out).and_then(|()| out.flush())
        };
        Report { notes: Vec::new(), methods: Vec::new(), text: Box::new(text), json: Box::new(json) }
    }

    /// Gives `visit` the lines and cells in order, until it fails.
    pub fn for_each(self, mut visit: impl FnMut(Item<'_>) -> io::Result<()>) -> io::Result<()> {
        (self.text)(&mut Page(&mut visit))
    }

    /// Writes it as text. `styles` has what goes before and after a cell of a role, such as colour codes.
    pub fn write_text(self, styles: &[(Role, &str, &str)], mut out: impl Write) -> io::Result<()> {
        self.for_each(|item| item.write(styles, &mut out))
    }

    /// Writes it as one line of JSON, in which numbers are decimal strings.
    pub fn write_json(self, mut out: impl Write) -> io::Result<()> {
        (self.json)(&mut out)
    }
}
