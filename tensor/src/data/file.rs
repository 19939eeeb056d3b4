//! Saving that never leaves half a file.

use super::DataError;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// Replaces the file at `path` with what `write` gives, or leaves it as it was.
pub(crate) fn save(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), DataError>,
) -> Result<(), DataError> {
    // Opening it refuses a read-only file, which a rename would replace regardless.
    let permissions = match File::options().write(true).open(path) {
        Ok(old) => {
            let metadata = old.metadata()?;
            // A pipe or a device is written to, never replaced.
            if !metadata.is_file() {
                return fill(&old, write);
            }
            Some(metadata.permissions())
        }
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };

    let target = follow_links(path)?;
    let new = create_beside(&target, permissions)?;
    fill(new.as_file(), write)?;
    // Otherwise a crash could leave the new name on a file whose contents never reached the disk.
    new.as_file().sync_all()?;
    new.persist(target).map_err(io::Error::from)?;
    Ok(())
}

fn fill(
    file: &File,
    write: impl FnOnce(&mut dyn Write) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    Ok(writer.flush()?)
}

/// The name that a write to `path` would reach. Unlike `canonicalize`, it need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    // A cycle of links has already failed to open; the bound is for one made since.
    const MAX_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// A temporary file with the old file's permissions, or else those of any new file.
fn create_beside(
    target: &Path,
    permissions: Option<Permissions>,
) -> io::Result<tempfile::NamedTempFile> {
    let directory = target.parent().unwrap_or(target);
    let new = tempfile::Builder::new().make_in(directory, |path| {
        let mut options = File::options();
        // A private file's contents must not be open to others even for a moment.
        #[cfg(unix)]
        if permissions.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        options.write(true).create_new(true).open(path)
    })?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    Ok(new)
}
