//! The file that is written before it takes the place of another.

use super::folder_of;
use crate::data::DataError;
use std::fs::File;
use std::io;
use std::path::Path;
use tempfile::{Builder, NamedTempFile};

/// A temporary file that is to replace another. Dropping a draft removes its file.
pub(super) enum Draft {
    /// A file without a name, which not even a killed process leaves behind.
    #[cfg(target_os = "linux")]
    Unnamed(File),
    Named(NamedTempFile),
}

impl Draft {
    /// An empty file in the folder of `target`. Unless it is `private`, it has the permissions of
    /// any new file there.
    pub(super) fn beside(target: &Path, private: bool) -> Result<Self, DataError> {
        #[cfg(target_os = "linux")]
        if let Some(file) = unnamed::create(folder_of(target), mode(private)) {
            return Ok(Self::Unnamed(file));
        }
        Self::named(target, private).map(Self::Named)
    }

    /// [`beside`](Self::beside), for a file that other processes can open.
    #[cfg_attr(not(unix), allow(unused_variables))]
    pub(super) fn named(target: &Path, private: bool) -> Result<NamedTempFile, DataError> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, mode(private));
        options.write(true).create_new(true);
        let file = with_draft_name(target, |path| options.open(path));
        file.map_err(|error| blame_folder(error, target))
    }

    pub(super) fn file(&self) -> &File {
        match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => file,
            Self::Named(file) => file.as_file(),
        }
    }

    /// Gives it the name `target`, in one step.
    pub(super) fn put_at(self, target: &Path) -> Result<(), DataError> {
        let result = match self {
            #[cfg(target_os = "linux")]
            Self::Unnamed(file) => match unnamed::link(&file, target) {
                // Only a rename replaces a file, and only a file with a name can be renamed.
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                    with_draft_name(target, |path| unnamed::link(&file, path))
                        .and_then(|named| Ok(named.persist(target)?))
                }
                result => result,
            },
            Self::Named(file) => file.persist(target).map(drop).map_err(io::Error::from),
        };
        result.map_err(|error| blame_folder(error, target))
    }
}

/// A private file's contents must not be open to others even for a moment.
#[cfg(unix)]
fn mode(private: bool) -> u32 {
    if private { 0o600 } else { 0o666 }
}

/// Has `create` make a file with a new name, such as `model.npz.unfinished-save-Ab12Cd`.
fn with_draft_name<F>(
    target: &Path,
    create: impl FnMut(&Path) -> io::Result<F>,
) -> io::Result<NamedTempFile<F>> {
    /// At four bytes each, these leave room for the rest within a name's 255.
    const MOST_CHARACTERS: usize = 48;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let prefix = String::from_iter(name.chars().take(MOST_CHARACTERS)) + ".unfinished-save-";
    Builder::new()
        .prefix(&prefix)
        .make_in(folder_of(target), create)
}

fn blame_folder(error: io::Error, target: &Path) -> DataError {
    DataError::from(error).note(format!(
        "saving must create a file in the folder `{}` and rename it, so that a failure leaves \
         the old file whole",
        folder_of(target).display()
    ))
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    /// `None` if the file system cannot make such a file, or there is no `/proc` to link it from.
    pub(super) fn create(folder: &Path, mode: u32) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(open(folder, flags, Mode::from_raw_mode(mode)).ok()?);
        path_of(&file).exists().then_some(file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(linkat(
            CWD,
            path_of(file),
            CWD,
            name,
            AtFlags::SYMLINK_FOLLOW,
        )?)
    }

    fn path_of(file: &File) -> PathBuf {
        format!("/proc/thread-self/fd/{}", file.as_raw_fd()).into()
    }
}
