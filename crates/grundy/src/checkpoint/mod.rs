//! A table of one heap that outlasts its run.

mod format;
mod identity;
mod keeper;
mod steps;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Write};

pub(crate) use keeper::Keeper;

/// Where the table of a game of one heap is kept between runs, such as a file.
///
/// [`Game::table_with_checkpoint`](crate::Game::table_with_checkpoint) and
/// [`Game::pattern_with_checkpoint`](crate::Game::pattern_with_checkpoint) go on from it, and save to it from time to
/// time and when they end, with or without an answer. What it holds is never shortened, and is refused and left alone
/// if it is damaged or of another game. Later releases read it too. The manual's page on checkpoints has the format.
///
/// ```
/// use std::fs::{self, File};
/// use std::io::{self, Read, Write};
/// use std::path::PathBuf;
///
/// struct InFile(PathBuf);
///
/// impl grundy::Checkpoint for InFile {
///     fn name(&self) -> String {
///         self.0.display().to_string()
///     }
///
///     fn open(&self) -> io::Result<Box<dyn Read>> {
///         Ok(Box::new(File::open(&self.0)?))
///     }
///
///     fn replace(&self, contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
///         let draft = self.0.with_extension("draft");
///         let mut file = File::create(&draft)?;
///         contents(&mut file)?;
///         file.sync_all()?;
///         fs::rename(draft, &self.0)
///     }
/// }
/// ```
pub trait Checkpoint {
    /// What messages call it.
    fn name(&self) -> String;

    /// What was last saved, or an error of the kind [`NotFound`](io::ErrorKind::NotFound) if nothing was.
    fn open(&self) -> io::Result<Box<dyn Read>>;

    /// Saves what `contents` writes. After a failure or a crash, it must hold all of that, or what it held before.
    fn replace(&self, contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()>;
}
