//! Child processes, and the system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use std::{env, io, thread};

const CHILD: &str = "TENSOR_TEST_CHILD";
pub const NOBODY: u32 = 65534;

pub fn is_child() -> bool {
    env::var_os(CHILD).is_some()
}

/// A command that runs the calling test again, alone.
pub fn this_test() -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]);
    // Printing a backtrace can hang when memory is short.
    command.env(CHILD, "1").env("RUST_BACKTRACE", "0");
    command
}

#[track_caller]
pub fn assert_passes(command: &mut Command) {
    let output = command.output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}\n{output:?}");
}

/// Runs `test` in a process of its own, which it may change or abort.
#[track_caller]
pub fn in_a_child(test: impl FnOnce()) {
    if is_child() {
        test()
    } else {
        assert_passes(&mut this_test())
    }
}

pub fn is_root() -> bool {
    // SAFETY: it takes nothing and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

/// Makes a process of the superuser one of `NOBODY`.
pub fn give_up_root() {
    if is_root() {
        // SAFETY: no pointer is read, since the list of groups is empty.
        let results = unsafe {
            [
                libc::setgroups(0, std::ptr::null()),
                libc::setgid(NOBODY),
                libc::setuid(NOBODY),
            ]
        };
        assert_eq!(results, [0; 3]);
    }
}

pub enum Limit {
    FileSize,
    AddressSpace,
}

pub fn with_limit<T>(limit: Limit, bytes: u64, f: impl FnOnce() -> T) -> T {
    let resource = match limit {
        Limit::FileSize => libc::RLIMIT_FSIZE,
        Limit::AddressSpace => libc::RLIMIT_AS,
    };
    let mut old = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the pointer is to a live `rlimit`.
    assert_eq!(unsafe { libc::getrlimit(resource, &mut old) }, 0);
    let set = |rlim_cur| {
        let new = libc::rlimit { rlim_cur, ..old };
        // SAFETY: as above.
        assert_eq!(unsafe { libc::setrlimit(resource, &new) }, 0);
    };
    set(bytes);
    let result = f();
    set(old.rlim_cur);
    result
}

fn c_strings(path: &Path, name: &str) -> [CString; 2] {
    [path.as_os_str().as_bytes(), name.as_bytes()].map(|text| CString::new(text).unwrap())
}

pub fn set_attribute(path: &Path, name: &str, value: &[u8]) -> io::Result<()> {
    let ([path, name], start) = (c_strings(path, name), value.as_ptr().cast());
    // SAFETY: the strings end in a NUL, and the length is that of `value`.
    match unsafe { libc::setxattr(path.as_ptr(), name.as_ptr(), start, value.len(), 0) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

pub fn attribute(path: &Path, name: &str) -> Option<Vec<u8>> {
    let ([path, name], mut value) = (c_strings(path, name), [0u8; 4096]);
    let start = value.as_mut_ptr().cast();
    // SAFETY: the strings end in a NUL, and the length is that of `value`.
    let len = unsafe { libc::getxattr(path.as_ptr(), name.as_ptr(), start, value.len()) };
    Some(value[..usize::try_from(len).ok()?].into())
}
