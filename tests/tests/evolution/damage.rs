//! Damaged names are an error, and never mean positions.

use crate::{ALL, Format, OLD, Old};
use tensor::{DataErrorKind, prelude::*};

/// It reads the tags of `Old` as other states, if it goes by position.
#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Turned {
    Lost,
    Moving { speed: f32 },
    Idle,
}

const TURNED: [Turned; 3] = [Turned::Idle, Turned::Moving { speed: 2.5 }, Turned::Lost];

fn crc32(bytes: &[u8]) -> u32 {
    let step = |sum: u32, _| (sum >> 1) ^ (0xedb8_8320 * (sum & 1));
    !(bytes.iter()).fold(!0, |sum, &byte| (0..8).fold(sum ^ u32::from(byte), step))
}

fn npy_with_comment(tags: &[u8], comment: &str) -> Vec<u8> {
    let shape = tags.len();
    let text =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({shape},)}} #{comment}\n");
    [
        b"\x93NUMPY\x01\0",
        &(text.len() as u16).to_le_bytes()[..],
        text.as_bytes(),
        tags,
    ]
    .concat()
}

/// A file of `tags` whose names are `groups`, with the right checksum.
pub fn npy_with_names(tags: &[u8], groups: &str) -> Vec<u8> {
    let text = format!("tensor-variants-1 {groups} end-of-variants-");
    npy_with_comment(tags, &format!("{text}{:08x}", crc32(text.as_bytes())))
}

fn find(bytes: &[u8], word: &str) -> usize {
    (bytes
        .windows(word.len())
        .position(|it| it == word.as_bytes()))
    .unwrap()
}

#[test]
fn no_changed_byte_turns_names_into_positions() {
    for format in ALL {
        let bytes = format.write(&OLD);
        // From before the key, the `#` or the comment's length, to past the end.
        let first = find(&bytes, "tensor-variants-1").saturating_sub(26);
        let end = (find(&bytes, "end-of-variants-") + 26).min(bytes.len());
        let mut errors = 0;
        for at in first..end {
            for byte in (0..8).map(|bit| bytes[at] ^ 1 << bit).chain(*b"\0\n #\",") {
                let mut damaged = bytes.clone();
                damaged[at] = byte;
                match format.read::<Vec<Turned>>(&damaged) {
                    Ok(states) => assert_eq!(states, TURNED, "{format:?}: {byte} at {at}"),
                    Err(_) => errors += 1,
                }
            }
        }
        assert!(errors > 10 * (end - first - 30), "{format:?}: {errors}");
    }
}

#[test]
fn an_archive_that_is_cut_in_its_comment_is_an_error() {
    let bytes = Format::Npz.write(&OLD);
    for len in find(&bytes, "tensor-variants-1")..bytes.len() {
        assert!(
            Format::Npz.read::<Vec<Old>>(&bytes[..len]).is_err(),
            "{len}"
        );
    }
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

#[test]
fn senseless_names_are_an_error_despite_their_checksum() {
    let many = format!(
        "={}",
        Vec::from_iter((0..257).map(|it| format!("v{it}"))).join(",")
    );
    for groups in [
        "",
        "left,right",
        "=left,left",
        "=left;=right",
        "=%ff",
        &many,
        "other=left",
    ] {
        let error = Format::Npy
            .read::<Vec<Side>>(&npy_with_names(&[0], groups))
            .unwrap_err();
        assert_eq!(error.kind(), DataErrorKind::Malformed, "{groups}: {error}");
    }
    let error = Format::Npy.read::<Vec<Side>>(&npy_with_names(&[1], "=right"));
    assert_eq!(
        error.unwrap_err().to_string(),
        "expected a tag below 1, found tag 1 in cell 0"
    );
}

#[test]
fn other_comments_are_ignored() {
    let bytes = npy_with_comment(&[1], " made by a camera");
    assert_eq!(
        Format::Npy.read::<Vec<Side>>(&bytes).unwrap(),
        [Side::Right]
    );
}
