//! Paths that name an open file.

use crate::system::{is_child, this_test};
use crate::{assert_old_and_alone, formats, old_file};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::{fs::symlink, net::UnixStream};
use tensor::futhark;

const SEVEN: &[u8] = b"b\x02\x00  u8\x07";

#[test]
fn standard_streams_are_appended_to_in_a_child() {
    if is_child() {
        std::io::stdout().write_all(b"<").unwrap();
        for path in ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/proc/self/fd/2"] {
            futhark::save(path, &7u8).unwrap();
        }
        return std::io::stdout().write_all(b">").unwrap();
    }
    for append in [true, false] {
        let (folder, path) = old_file();
        let mut log = File::options()
            .write(true)
            .append(append)
            .open(&path)
            .unwrap();
        log.write_all(b"new").unwrap();
        let mut child = this_test();
        child.stdout(log.try_clone().unwrap()).stderr(log);
        assert!(child.status().unwrap().success());

        let (bytes, saved) = (
            fs::read(&path).unwrap(),
            [b"<", &SEVEN.repeat(4)[..], b">"].concat(),
        );
        assert!(bytes.starts_with(if append { b"oldnew" } else { b"new" }));
        assert!(bytes.windows(saved.len()).any(|part| part == saved));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn any_name_of_a_descriptor_writes_at_its_position() {
    let (folder, path) = old_file();
    let mut file = File::create(&path).unwrap();
    let (number, link) = (file.as_raw_fd(), folder.path().join("link"));
    symlink(format!("/dev/fd/{number}"), &link).unwrap();
    let own = format!("/proc/{}/fd", std::process::id());
    let folders = [
        "/dev/fd",
        "/proc/self/fd",
        "/proc/thread-self/fd",
        "/dev/./fd/",
        &own,
    ];
    let names = folders.map(|folder| format!("{folder}/{number}").into());

    let mut expected = Vec::new();
    for name in names.into_iter().chain([link]) {
        futhark::save(name, &7u8).unwrap();
        file.write_all(b"|").unwrap();
        expected.extend([SEVEN, b"|"].concat());
    }
    assert_eq!(fs::read(&path).unwrap(), expected);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_socket_is_written_to() {
    let (near, mut far) = UnixStream::pair().unwrap();
    futhark::save(format!("/dev/fd/{}", near.as_raw_fd()), &7u8).unwrap();
    let mut bytes = [0; SEVEN.len()];
    far.read_exact(&mut bytes).unwrap();
    assert_eq!(bytes, SEVEN);
}

#[test]
fn a_descriptor_that_is_closed_or_only_reads_is_an_error() {
    let (_folder, path) = old_file();
    let file = File::open(&path).unwrap();
    for format in formats::<u8>() {
        for number in [file.as_raw_fd(), i32::MAX] {
            (format.save)(format!("/dev/fd/{number}").as_ref(), &7).unwrap_err();
        }
    }
    assert_old_and_alone(&path);
}
