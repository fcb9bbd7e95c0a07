//! `--checkpoint FILE`, for `table` and `pattern`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use grundy::Checkpoint;

use crate::failure::Result;
use crate::output_file::{Contents, OutputFile};

pub(crate) const CHECKPOINT_HELP: &str =
    "Save a one-heap table in this file as it grows, and go on from it the next time";

pub(crate) struct CheckpointFile {
    path: PathBuf,
    output: OutputFile,
}

impl CheckpointFile {
    /// Refuses a file that could not be saved, before any work is spent on it.
    pub(crate) fn check(path: &Path) -> Result<CheckpointFile> {
        Ok(CheckpointFile { path: path.to_owned(), output: OutputFile::check(path)? })
    }
}

impl Checkpoint for CheckpointFile {
    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(File::open(&self.path)?))
    }

    fn replace(&self, contents: &mut Contents) -> io::Result<()> {
        self.output.write_with(contents)
    }
}
