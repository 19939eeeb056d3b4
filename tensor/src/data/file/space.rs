//! The room that a file has, on its disk and under the process's limit on the size of files.

use crate::data::DataError;
use std::fs::File;
use std::io::Write;

/// A writer to `file`, unless `len` more bytes are known not to fit.
#[cfg(not(unix))]
pub(super) fn bounded(file: &File, _len: u64) -> Result<impl Write, DataError> {
    Ok(file)
}

/// A writer to `file`, unless `len` more bytes are known not to fit.
#[cfg(unix)]
pub(super) fn bounded(file: &File, len: u64) -> Result<impl Write, DataError> {
    let is_file = file.metadata()?.is_file();
    let left = if is_file {
        unix::left_under_limit(file)?
    } else {
        u64::MAX
    };
    if len > left {
        let why = format!("{len} bytes are needed, and the limit on a file's size leaves {left}");
        return Err(DataError::from(unix::too_large()).note(why));
    }
    if is_file {
        unix::check_disk(file, len)?;
    }
    Ok(unix::Bounded { file, left })
}

#[cfg(unix)]
mod unix {
    use super::{DataError, File, Write};
    use rustix::fs::{OFlags, fcntl_getfl, fstatvfs};
    use rustix::io::Errno;
    use rustix::process::{Resource, getrlimit};
    use std::io::{self, Seek};

    /// Stops short of the limit, since the system ends a process that writes past it.
    pub(super) struct Bounded<'f> {
        pub(super) file: &'f File,
        pub(super) left: u64,
    }

    impl Write for Bounded<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if bytes.len() as u64 > self.left {
                return Err(too_large());
            }
            let written = self.file.write(bytes)?;
            self.left -= written as u64;
            Ok(written)
        }

        fn flush(&mut self) -> io::Result<()> {
            self.file.flush()
        }
    }

    pub(super) fn too_large() -> io::Error {
        Errno::FBIG.into()
    }

    pub(super) fn left_under_limit(mut file: &File) -> io::Result<u64> {
        let Some(limit) = getrlimit(Resource::Fsize).current else {
            return Ok(u64::MAX);
        };
        let start = match fcntl_getfl(file)?.contains(OFlags::APPEND) {
            true => file.metadata()?.len(),
            false => file.stream_position()?,
        };
        Ok(limit.saturating_sub(start))
    }

    pub(super) fn check_disk(file: &File, len: u64) -> Result<(), DataError> {
        /// A smaller write fails soon enough, and may fit a disk that compresses or misreports.
        const LARGE: u64 = 1 << 30;
        if len >= LARGE
            && let Ok(disk) = fstatvfs(file)
            && let free = disk.f_bfree.saturating_mul(disk.f_frsize)
            && disk.f_blocks > 0
            && len > free
        {
            let why = format!("{len} bytes are needed, and {free} are free");
            return Err(DataError::from(io::Error::from(Errno::NOSPC)).note(why));
        }
        Ok(())
    }
}
