//! Gives a new file the owner, the permissions and the extended attributes of the one it replaces.

use crate::data::DataError;
use std::fmt::Display;
use std::fs::File;
use std::io;

fn cannot_keep(what: impl Display, error: impl Into<io::Error>) -> DataError {
    DataError::from(error.into()).note(format!(
        "saving replaces the file, and the new one cannot be given {what}: remove the old file \
         first, or save under another name"
    ))
}

#[cfg(unix)]
pub(super) fn copy_owner(old: &File, new: &File) -> Result<(), DataError> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let (wanted, own) = (old.metadata()?, new.metadata()?);
    let (user, group) = (wanted.uid(), wanted.gid());
    if (user, group) == (own.uid(), own.gid()) {
        return Ok(());
    }
    fchown(new, Some(user), Some(group))
        .map_err(|error| cannot_keep(format!("the owner {user} and the group {group}"), error))
}

#[cfg(not(unix))]
pub(super) fn copy_owner(_old: &File, _new: &File) -> Result<(), DataError> {
    Ok(())
}

/// Copies the mode and the extended attributes, among which Linux keeps the ACL.
pub(super) fn copy_permissions(old: &File, new: &File) -> Result<(), DataError> {
    #[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple"))]
    attributes::copy(old, new)?;

    let wanted = old.metadata()?.permissions();
    let set = || {
        if new.metadata()?.permissions() != wanted {
            new.set_permissions(wanted.clone())?;
        }
        // The system drops, with no error, a setgid bit for a group that we are not in.
        match new.metadata()?.permissions() == wanted {
            true => Ok(()),
            false => Err(io::Error::from(io::ErrorKind::PermissionDenied)),
        }
    };
    set().map_err(|error| cannot_keep("the same permissions", error))
}

#[cfg(any(target_os = "linux", target_os = "android", target_vendor = "apple"))]
mod attributes {
    use super::{DataError, File, cannot_keep};
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
    use rustix::io::{Errno, Result};

    /// These are digests of the old contents.
    const NOT_COPIED: [&[u8]; 2] = [b"security.ima", b"security.evm"];

    pub(super) fn copy(old: &File, new: &File) -> std::result::Result<(), DataError> {
        let list = |file| names(file).map_err(|error| cannot_keep("the same attributes", error));
        let (mut wanted, own) = (list(old)?, list(new)?);
        // An ACL that came from the folder's default would grant what the old file did not.
        for name in own
            .iter()
            .filter(|name| is_acl(name) && !wanted.contains(name))
        {
            fremovexattr(new, &name[..]).map_err(|error| cannot_keep("the same ACL", error))?;
        }
        // An ACL may take away our right to set the others.
        wanted.sort_unstable_by_key(|name| is_acl(name));
        for name in wanted
            .iter()
            .filter(|name| !NOT_COPIED.contains(&&name[..]))
        {
            copy_one(old, new, name).map_err(|error| {
                cannot_keep(format!("the attribute `{}`", name.escape_ascii()), error)
            })?;
        }
        Ok(())
    }

    fn is_acl(name: &[u8]) -> bool {
        name.starts_with(b"system.")
    }

    fn copy_one(old: &File, new: &File, name: &[u8]) -> Result<()> {
        let get = |file| whole(|buffer| fgetxattr(file, name, buffer));
        let value = get(old)?;
        // Setting a security label needs a right, even if it changes nothing.
        if get(new).is_ok_and(|own| own == value) {
            return Ok(());
        }
        fsetxattr(new, name, &value, XattrFlags::empty())
    }

    fn names(file: &File) -> Result<Vec<Vec<u8>>> {
        let list = match whole(|buffer| flistxattr(file, buffer)) {
            Err(Errno::NOTSUP | Errno::NOSYS) => Vec::new(),
            list => list?,
        };
        let names = list
            .split(|&byte| byte == 0)
            .filter(|name| !name.is_empty());
        Ok(names.map(Vec::from).collect())
    }

    /// What `read` gives once its buffer is large enough.
    fn whole(read: impl Fn(&mut [u8]) -> Result<usize>) -> Result<Vec<u8>> {
        let mut buffer = vec![0; 256];
        loop {
            match read(&mut buffer) {
                Err(Errno::RANGE) => buffer.resize(2 * buffer.len(), 0),
                len => {
                    buffer.truncate(len?);
                    return Ok(buffer);
                }
            }
        }
    }
}
