//! Paths that name an open file: `/dev/stdout`, `/dev/fd/3`, `/proc/self/fd/3` and their like.
#![allow(unsafe_code)]

use super::folder_of;
use rustix::fs::{OFlags, fcntl_getfl};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::path::Path;

enum FileDescriptor {
    Ours(RawFd),
    OfAnotherProcess,
}

fn parse(path: &Path) -> Option<FileDescriptor> {
    let number = path.file_name()?.to_str()?.parse::<u32>().ok()?;
    let ours = FileDescriptor::Ours(number.try_into().ok()?);
    let folder = fs::canonicalize(folder_of(path)).ok()?;
    match Vec::from_iter(folder.to_str()?.split('/'))[..] {
        ["", "dev", "fd"] => Some(ours),
        ["", "proc", process, "fd"] | ["", "proc", process, "task", _, "fd"] => {
            let is_ours = Path::new("/proc/self/task").join(process).exists();
            Some(if is_ours {
                ours
            } else {
                FileDescriptor::OfAnotherProcess
            })
        }
        _ => None,
    }
}

/// Whether `path` itself, and not a link to it, names a descriptor.
pub(super) fn is_named_by(path: &Path) -> bool {
    parse(path).is_some()
}

/// The open file that `path` names, if it names one, set to write after what is there.
pub(super) fn open(path: &Path) -> io::Result<Option<File>> {
    let reopen = || File::options().append(true).open(path).map(Some);
    let number = match parse(path) {
        None => return Ok(None),
        Some(FileDescriptor::OfAnotherProcess) => return reopen(),
        Some(FileDescriptor::Ours(number)) => number,
    };
    // This fails unless the descriptor is open.
    fs::symlink_metadata(path)?;
    // A duplicate shares the position, so that later output follows ours and does not overwrite it.
    let file = File::from(if number == 1 {
        // What `print!` has buffered comes first.
        io::stdout().flush()?;
        io::stdout().as_fd().try_clone_to_owned()?
    } else {
        // SAFETY: the number is not negative, and the caller lent the descriptor by naming it. It
        // is only duplicated, which fails if it has been closed since.
        unsafe { BorrowedFd::borrow_raw(number) }.try_clone_to_owned()?
    });
    // A duplicate also shares this flag, with which a full pipe would be an error.
    if fcntl_getfl(&file)?.contains(OFlags::NONBLOCK) && !file.metadata()?.is_file() {
        return reopen().or(Ok(Some(file)));
    }
    Ok(Some(file))
}
