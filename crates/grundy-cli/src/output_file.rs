//! A file that is written whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::failure::{Failure, Result};
use crate::watcher;

pub(crate) type Contents<'c> = dyn FnMut(&mut dyn Write) -> io::Result<()> + 'c;

/// A path that was found writable before the work started.
pub(crate) struct OutputFile {
    path: PathBuf,
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::usage(format!("`{}` cannot be written: {error}", path.display()), "choose another path")
}

impl OutputFile {
    /// Leaves nothing behind, so that an interrupted run does not litter.
    pub(crate) fn check(path: &Path) -> Result<OutputFile> {
        watcher::whole(|| OutputFile::probe(path)).map_err(|error| unwritable(path, &error))
    }

    /// Replaces the file. After a failure, it is as it was.
    pub(crate) fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(&mut |file| file.write_all(bytes)).map_err(|error| unwritable(&self.path, &error))
    }

    /// The same, for contents that are too long to hold a second time.
    pub(crate) fn write_with(&self, contents: &mut Contents) -> io::Result<()> {
        watcher::whole(|| self.replace(contents))
    }

    fn probe(path: &Path) -> io::Result<OutputFile> {
        // A link stays a link, and its target is replaced.
        let output = OutputFile { path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()) };
        match fs::metadata(&output.path) {
            Ok(metadata) if metadata.is_file() => drop(OpenOptions::new().append(true).open(&output.path)?),
            Ok(_) => return Err(io::Error::other("it is not a plain file")),
            Err(error)
                if error.kind() == io::ErrorKind::NotFound && !path.to_string_lossy().ends_with('/') => {}
            Err(error) => return Err(error),
        }
        match output.folder().try_exists()? {
            true => output.temporary().map(|_| output),
            false => Err(io::Error::other(format!("there is no folder {}", output.folder().display()))),
        }
    }

    fn replace(&self, contents: &mut Contents) -> io::Result<()> {
        let mut file = self.temporary()?;
        contents(file.as_file_mut())?;
        if let Ok(existing) = fs::metadata(&self.path) {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// It has the permissions of any new file, not those of a private one.
    fn temporary(&self) -> io::Result<NamedTempFile> {
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        Builder::new().prefix(".grundy").make_in(self.folder(), create)
    }
}
