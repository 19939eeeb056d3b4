//! The private folder, and the temporary files that values travel through.

use super::error::{ServerError, ServerErrorKind};
use super::pipes::is_sendable;
use std::fmt::Display;
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::{env, fs, io};
use tempfile::TempDir;

pub(super) struct Folder {
    path: PathBuf,
    /// The path, if a command can hold it. Otherwise the server must run inside the folder.
    word: Option<String>,
    files: AtomicU64,
    /// `None` once the folder is removed.
    guard: Mutex<Option<TempDir>>,
}

/// A temporary file, which is removed when this is dropped.
pub(super) struct TempFile {
    pub(super) path: PathBuf,
    /// The file's name in a command.
    pub(super) word: String,
}

impl Folder {
    /// A folder under `TMPDIR` that only this user can enter.
    pub(super) fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let guard = builder
            .prefix("futhark-server-")
            .tempdir_in(path::absolute(env::temp_dir())?)?;
        let word = guard.path().to_str().filter(|word| is_sendable(word));
        Ok(Self {
            path: guard.path().into(),
            word: word.map(String::from),
            files: AtomicU64::new(0),
            guard: Mutex::new(Some(guard)),
        })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the folder must be the server's working directory.
    pub(super) fn must_be_current(&self) -> bool {
        self.word.is_none()
    }

    /// A new name in the folder. The file does not exist yet.
    pub(super) fn file(&self) -> TempFile {
        let name = format!("f{}", self.files.fetch_add(1, Relaxed));
        TempFile {
            path: self.path.join(&name),
            word: format!("{}/{name}", self.word.as_deref().unwrap_or(".")),
        }
    }

    /// The error for a file in the folder that could not be written or read.
    pub(super) fn error(&self, problem: impl Display) -> ServerError {
        let place = format!("a temporary file in {}", self.path.display());
        ServerError::new(ServerErrorKind::Data, problem).within(place)
    }

    pub(super) fn remove(&self) {
        *self.guard.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}
