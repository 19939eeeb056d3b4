//! Nobody gains or loses access to a file that is saved over.

use crate::system::{NOBODY, attribute, give_up_root, in_a_child, is_root, set_attribute};
use crate::{assert_old_and_alone, formats, io_kind, load, old_file};
use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;
use tensor::futhark;

const ACL: &str = "system.posix_acl_access";

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

fn access(path: &Path) -> (u32, u32, u32, [Option<Vec<u8>>; 3]) {
    let metadata = path.metadata().unwrap();
    let attributes = [ACL, "user.origin", "user.empty"].map(|name| attribute(path, name));
    (metadata.uid(), metadata.gid(), metadata.mode(), attributes)
}

/// A file system without attributes leaves only the mode to compare.
fn set_if_supported(path: &Path, name: &str, value: &[u8]) {
    if let Err(error) = set_attribute(path, name, value) {
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

/// `user::rw- user:1234:rw- group::--- mask::rw- other::---`, as the kernel stores it.
fn acl_with_one_grant() -> Vec<u8> {
    let entries = [
        (1, 6, !0),
        (2, 6, 1234),
        (4, 0, !0),
        (16, 6, !0),
        (32, 0, !0),
    ];
    let words = entries
        .iter()
        .flat_map(|(tag, rights, id)| [tag | rights << 16, *id]);
    [2].into_iter()
        .chain(words)
        .flat_map(u32::to_le_bytes)
        .collect()
}

#[track_caller]
fn assert_kept(path: &Path) {
    let before = access(path);
    for (format, value) in formats::<u8>().iter().zip(1..) {
        (format.save)(path, &value).unwrap();
        assert_eq!(load::<u8>(format.name, path).unwrap(), value);
        assert_eq!(access(path), before, "{}", format.name);
    }
}

#[test]
fn the_owner_the_group_and_the_special_bits_stay() {
    let (_folder, path) = old_file();
    if is_root() {
        chown(&path, Some(1234), Some(5678)).unwrap();
    }
    for mode in [0o6755, 0o1640, 0o600] {
        chmod(&path, mode);
        assert_kept(&path);
    }
}

#[test]
fn an_acl_and_other_attributes_stay_for_a_plain_user_in_a_child() {
    in_a_child(|| {
        give_up_root();
        let (_folder, path) = old_file();
        chmod(&path, 0o6700);
        set_if_supported(&path, "user.origin", &[7; 1000]);
        set_if_supported(&path, "user.empty", &[]);
        set_if_supported(&path, ACL, &acl_with_one_grant());
        assert_kept(&path);
    });
}

#[test]
fn a_default_acl_reaches_only_new_files() {
    let (folder, path) = old_file();
    chmod(&path, 0o660);
    set_if_supported(
        folder.path(),
        "system.posix_acl_default",
        &acl_with_one_grant(),
    );
    assert_kept(&path);

    let [plain, saved] = ["plain", "saved"].map(|name| folder.path().join(name));
    fs::write(&plain, "").unwrap();
    futhark::save(&saved, &1u8).unwrap();
    assert_eq!(access(&saved), access(&plain));
}

#[test]
fn a_file_is_never_taken_from_its_owner_in_a_child() {
    in_a_child(|| {
        let (folder, path) = old_file();
        // Only the superuser can set up another user's file.
        if !is_root() {
            return assert_kept(&path);
        }
        chmod(&path, 0o666);
        chown(&folder, Some(NOBODY), None).unwrap();
        give_up_root();
        let error = futhark::save(&path, &1u8).unwrap_err();
        assert_eq!(io_kind(&error), ErrorKind::PermissionDenied);
        assert!(error.to_string().contains("the owner 0"), "{error}");
        assert_old_and_alone(&path);
    });
}

#[test]
fn a_read_only_folder_is_named_in_a_child() {
    in_a_child(|| {
        give_up_root();
        let (folder, path) = old_file();
        chmod(folder.path(), 0o555);
        let error = futhark::save(&path, &1u8).unwrap_err();
        chmod(folder.path(), 0o755);
        assert_eq!(io_kind(&error), ErrorKind::PermissionDenied);
        let why = format!(
            "must create a file in the folder `{}`",
            folder.path().display()
        );
        assert!(error.to_string().contains(&why), "{error}");
        assert_old_and_alone(&path);
    });
}

#[test]
fn another_hard_link_keeps_the_old_contents() {
    let (folder, path) = old_file();
    // It is as long as a name can be.
    let link = folder.path().join("n".repeat(255));
    fs::hard_link(&path, &link).unwrap();
    futhark::save(&link, &7u8).unwrap();
    assert_eq!(futhark::load::<u8>(&link).unwrap(), 7);
    assert_eq!(fs::read(&path).unwrap(), b"old");
}
