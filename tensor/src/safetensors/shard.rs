//! The files that an index names, which are closed between uses.

use crate::data::DataError;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Equal for all the names of one file, until it is replaced or written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Stamp {
    #[cfg(unix)]
    identity: (u64, u64),
    #[cfg(not(unix))]
    identity: PathBuf,
    len: u64,
    modified: Option<SystemTime>,
}

/// A file that can be opened again.
pub(super) struct ShardFile {
    pub(super) path: PathBuf,
    pub(super) stamp: Stamp,
}

impl ShardFile {
    pub(super) fn open(path: &Path) -> Result<(Self, File), DataError> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let file = open_regular(path)?;
        let about = file.metadata()?;
        let stamp = Stamp {
            #[cfg(unix)]
            identity: (about.dev(), about.ino()),
            #[cfg(not(unix))]
            identity: fs::canonicalize(path).unwrap_or_else(|_| path.into()),
            len: about.len(),
            modified: about.modified().ok(),
        };
        let path = path.into();
        Ok((Self { path, stamp }, file))
    }

    /// Fails if the path now leads to other contents, which the old header would misdescribe.
    pub(super) fn reopen(&self) -> Result<File, DataError> {
        let (now, file) = Self::open(&self.path)?;
        if now.stamp != self.stamp {
            return Err(io::Error::other("the shard changed after its header was read").into());
        }
        Ok(file)
    }
}

/// Refuses a pipe or a device, which could keep an `open` or a `read` waiting for ever.
pub(super) fn open_regular(path: &Path) -> Result<File, DataError> {
    let check = |about: Metadata| match about.is_file() {
        true => Ok(()),
        false if about.is_dir() => Err(DataError::invalid("a file", "a folder")),
        false => Err(DataError::invalid("a file", "a pipe, a socket or a device")),
    };
    check(fs::metadata(path)?)?;
    let mut options = File::options();
    // A pipe may have taken the file's place since the check.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        rustix::fs::OFlags::NONBLOCK.bits() as i32,
    );
    let file = options.read(true).open(path)?;
    check(file.metadata()?)?;
    Ok(file)
}
