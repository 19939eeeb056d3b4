//! A save that has no room, or is killed.

use crate::system::{Limit, in_a_child, is_child, this_test, with_limit};
use crate::{assert_old_and_alone, formats, io_kind, old_file};
use std::io::ErrorKind;
use std::{env, fs};
use tensor::{futhark, prelude::*};

#[test]
fn passing_the_limit_on_file_size_is_an_error_in_a_child() {
    in_a_child(|| {
        let (_folder, path) = old_file();
        let noise = Vec::from_iter((0..100_000).map(|_| fastrand::u8(..)));
        for format in formats() {
            let error = with_limit(Limit::FileSize, 50_000, || (format.save)(&path, &noise));
            assert_eq!(io_kind(&error.unwrap_err()), ErrorKind::FileTooLarge);
            assert_old_and_alone(&path);
        }
    });
}

#[test]
fn a_full_device_is_an_error() {
    for format in formats::<u8>() {
        let error = (format.save)("/dev/full".as_ref(), &1).unwrap_err();
        assert_eq!(io_kind(&error), ErrorKind::StorageFull);
    }
}

/// Futhark stores a byte for each `()`, though the tensor takes no memory.
#[test]
fn more_than_the_disk_holds_is_refused_at_once() {
    let (_folder, path) = old_file();
    let units = Tensor::<(), _>::zeros_shaped(shape![_ = 1 << 60]);
    let error = futhark::save(&path, &units).unwrap_err();
    assert_eq!(io_kind(&error), ErrorKind::StorageFull);
    assert_old_and_alone(&path);
}

#[test]
fn a_killed_save_leaves_nothing_behind_in_a_child() {
    const TARGET: &str = "TENSOR_TEST_SAVE_TO";
    if is_child() {
        let units = Tensor::<(), _>::zeros_shaped(shape![_ = 1 << 29]);
        return futhark::save(env::var_os(TARGET).unwrap(), &units).unwrap();
    }
    let (folder, path) = old_file();
    let mut child = this_test();
    let mut child = child
        .env(TARGET, &path)
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let open = format!("/proc/{}/fd", child.id());
    let is_draft = |entry: fs::DirEntry| {
        fs::read_link(entry.path()).is_ok_and(|file| file.starts_with(&folder))
            && entry.path().metadata().is_ok_and(|file| file.len() > 1000)
    };
    while !fs::read_dir(&open).unwrap().flatten().any(is_draft) {
        assert!(child.try_wait().unwrap().is_none(), "it ended unseen");
    }
    child.kill().unwrap();
    child.wait().unwrap();

    assert_eq!(fs::read(&path).unwrap(), b"old");
    let has_unnamed_files = {
        use std::os::unix::fs::OpenOptionsExt;
        fs::File::options()
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .open(&folder)
            .is_ok()
    };
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let is_draft = name.starts_with("model.unfinished-save-");
        assert!(
            name == "model" || (is_draft && !has_unnamed_files),
            "{name}"
        );
    }
}
