//! Saving that never leaves half a file, and changes nobody's access to it.

mod access;
#[cfg(unix)]
mod descriptor;
mod draft;
mod space;

use super::DataError;
use draft::Draft;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Replaces the file at `path` with what `write` gives, or leaves it as it was.
///
/// `write` gives at least `len` bytes. If the disk lacks room for those, nothing is written.
pub(crate) fn save(
    path: &Path,
    len: usize,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let target = follow_links(path)?;
    #[cfg(unix)]
    if let Some(open) = descriptor::open(&target)? {
        return fill(&open, len, write);
    }
    let old = match open_old(path)? {
        // A pipe or a device is written to, never replaced.
        Some(old) if !old.metadata()?.is_file() => return fill(&old, len, write),
        old => old,
    };

    let draft = Draft::beside(&target, old.is_some())?;
    if let Some(old) = &old {
        access::copy_owner(old, draft.file())?;
    }
    fill(draft.file(), len, write)?;
    finish(draft, old, &target)
}

/// The file to replace, if any. Opening it refuses a read-only one, which a rename would replace regardless.
fn open_old(path: &Path) -> Result<Option<File>, DataError> {
    match File::options().write(true).open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        old => Ok(Some(old?)),
    }
}

fn finish(draft: Draft, old: Option<File>, target: &Path) -> Result<(), DataError> {
    // These come last, since a write or a change of owner clears the setuid bit.
    if let Some(old) = old {
        access::copy_permissions(&old, draft.file())?;
    }
    // Otherwise a crash could leave the new name on a file whose contents never reached the disk.
    draft.file().sync_all()?;
    draft.put_at(target)
}

/// [`save`] for several writers, who each open the draft by its name. Dropping it leaves the old file.
pub(crate) struct SharedDraft {
    draft: tempfile::NamedTempFile,
    old: Option<File>,
    target: PathBuf,
}

impl SharedDraft {
    /// If the disk lacks room for `len` bytes, there is no draft.
    pub(crate) fn new(path: &Path, len: u64) -> Result<Self, DataError> {
        let target = follow_links(path)?;
        if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            return Err(DataError::unsupported(
                "a regular file",
                "a folder, a pipe or a device",
            ));
        }
        let old = open_old(path)?;
        let draft = Draft::named(&target, old.is_some())?;
        if let Some(old) = &old {
            access::copy_owner(old, draft.as_file())?;
        }
        space::bounded(draft.as_file(), len)?;
        Ok(Self { draft, old, target })
    }

    pub(crate) fn path(&self) -> &Path {
        self.draft.path()
    }

    pub(crate) fn finish(self) -> Result<(), DataError> {
        finish(Draft::Named(self.draft), self.old, &self.target)
    }
}

fn fill(
    file: &File,
    len: usize,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let mut writer = BufWriter::new(space::bounded(file, len as u64)?);
    write(&mut writer)?;
    Ok(writer.flush()?)
}

/// The name that a write to `path` would reach. Unlike `canonicalize`, it need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        // Such a link leads to an open file. Its text is only a name that the file once had.
        #[cfg(unix)]
        if descriptor::is_named_by(&path) {
            return Ok(path);
        }
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    // The system has its own error for a cycle.
    fs::metadata(path)?;
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The folder that holds `path`.
fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|one| !one.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}
