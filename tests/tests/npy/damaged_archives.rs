//! Archives whose directory is wrong, or whose members cannot be unpacked.

use crate::{fixture_bytes, message};
use tensor::{DataErrorKind, Value, npy::npz};

fn three() -> Vec<Vec<u8>> {
    vec![vec![1], vec![2], vec![3]]
}

fn last(bytes: &[u8], part: &[u8]) -> usize {
    bytes
        .windows(part.len())
        .rposition(|own| own == part)
        .unwrap()
}

#[test]
fn no_flipped_bit_changes_the_value() {
    let ours = [three(), vec![vec![1]]].map(|value| npz::to_vec(&value).unwrap());
    for bytes in ours.into_iter().chain([fixture_bytes("unnamed.npz")]) {
        let whole: Value = npz::from_slice(&bytes).unwrap();
        for bit in 0..8 * bytes.len() {
            let mut bytes = bytes.clone();
            bytes[bit / 8] ^= 1 << (bit % 8);
            if let Ok(read) = npz::from_slice::<Value>(&bytes) {
                assert_eq!(read, whole, "bit {bit}");
            }
        }
    }
}

#[test]
fn both_copies_of_a_name_must_agree() {
    let mut bytes = npz::to_vec(&three()).unwrap();
    let at = last(&bytes, b"2.npy");
    bytes[at] = b'r';
    let error = npz::from_slice::<Vec<Vec<u8>>>(&bytes).unwrap_err();
    assert_eq!(
        (error.path(), error.kind()),
        ("r", DataErrorKind::Malformed)
    );
    assert_eq!(error.found(), Some("\"2.npy\" in the member's own header"));
}

#[test]
fn a_repeated_name_is_given() {
    let mut bytes = npz::to_vec(&three()).unwrap();
    for _ in ["in the directory", "in the header"] {
        let at = last(&bytes, b"2.npy");
        bytes[at] = b'1';
    }
    assert_eq!(
        message(npz::from_slice::<Value>(&bytes)),
        "1: expected one member of each name, found two of one (both are called `1.npy`)"
    );
}

#[test]
fn other_methods_and_passwords_are_unsupported() {
    // The flags are at byte 8 of an entry, and the method at byte 10.
    for (at, value, word) in [
        (10, 12, "bzip2"),
        (10, 14, "LZMA"),
        (10, 93, "Zstandard"),
        (10, 77, "unknown"),
        (8, 9, "encrypted"),
    ] {
        let mut bytes = npz::to_vec(&three()).unwrap();
        let entry = last(&bytes, b"PK\x01\x02");
        bytes[entry + at] = value;
        let error = npz::from_slice::<Vec<Vec<u8>>>(&bytes).unwrap_err();
        assert_eq!(
            (error.path(), error.kind()),
            ("2", DataErrorKind::Unsupported)
        );
        assert!(error.found().unwrap().contains(word), "{error}");
        assert_eq!(
            npz::from_slice::<([u8; 1], [u8; 1])>(&bytes).unwrap(),
            ([1], [2])
        );
    }
}
