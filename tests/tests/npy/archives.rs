//! npz.

use crate::types::{Bodies, OnlyX, bodies};
use crate::{archive, array, fixture, fixture_bytes, message, texts};
use tensor::{AnyTensor, DataErrorKind, Value, npy::npz, prelude::*};

#[derive(Data, Debug, PartialEq)]
struct Layer {
    weight: [[f32; 2]; 2],
}

#[derive(Data, Debug, PartialEq)]
struct Model {
    layers: Vec<Layer>,
    step: i64,
    bodies: Bodies,
}

fn model() -> Model {
    let weights = [[[1.0, 2.0], [3.0, 4.0]], [[5.0, 6.0], [7.0, 8.0]]];
    Model {
        layers: weights.map(|weight| Layer { weight }).into(),
        step: 7,
        bodies: bodies(),
    }
}

#[test]
fn members_that_are_not_needed_may_be_anything() {
    for name in ["model.npz", "model_compressed.npz", "model_zip64.npz"] {
        assert_eq!(
            npz::load::<Model>(fixture(name)).unwrap(),
            model(),
            "{name}"
        );
    }
    let zip64 = fixture_bytes("model_zip64.npz");
    assert!(zip64.windows(4).any(|bytes| bytes == b"PK\x06\x06"));
}

#[test]
fn a_list_shows_everything_and_a_value_skips_nothing() {
    assert_eq!(
        texts(npz::list(fixture("model_compressed.npz"))),
        [
            "layers.1.weight: [2][2]f32",
            "layers.0.weight: [2][2]f32",
            "step: i64",
            "notes: [2]|O (pickled Python objects)",
            "bodies.position: [2][3][3]f32",
            "bodies.mass: [2][3]f64",
            "bodies.id: [2][3]u16",
            "docs/README: (not an array)",
        ]
    );
    let error = npz::load::<Value>(fixture("model.npz")).unwrap_err();
    assert_eq!(
        (error.path(), error.kind()),
        ("notes", DataErrorKind::Unsupported)
    );
}

#[test]
fn faults_are_reported_together() {
    #[derive(Data, Debug)]
    struct Other {
        step: u8,
        notes: Vec<u8>,
        rate: f32,
    }
    assert_eq!(
        message(npz::from_slice::<Other>(&fixture_bytes("model.npz"))),
        "3 faults:\n  step: expected u8, found i64\n  \
         notes: expected [_]u8, found [2]|O (pickled Python objects)\n  \
         rate: expected f32, found no array of this name"
    );
}

#[test]
fn arrays_that_numpy_named() {
    let path = fixture("unnamed.npz");
    let (grid, scalar): (AnyTensor, f64) = npz::load(&path).unwrap();
    assert_eq!((grid.sizes(), scalar), (&[2, 3, 4][..], 2.5));
    assert_eq!(npz::load::<AnyTensor>(&path).unwrap(), grid);
    assert_eq!(npz::load::<Vec<AnyTensor>>(&path).unwrap().len(), 2);
    let value: Value = npz::load(&path).unwrap();
    assert_eq!(value.type_with_sizes(), "{arr_0: [2][3][4]i32, arr_1: f64}");
}

#[test]
fn saving_gives_the_same_bytes_at_any_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    npz::save(&file, &model()).unwrap();
    let bytes = std::fs::read(file.path()).unwrap();
    assert_eq!(bytes, npz::to_vec(&model()).unwrap());
    // Midnight, 1 January 1980.
    assert_eq!(bytes[10..14], [0, 0, 33, 0]);

    npz::save_compressed(&file, &model()).unwrap();
    assert!(file.path().metadata().unwrap().len() < bytes.len() as u64);
    assert_eq!(npz::load::<Model>(&file).unwrap(), model());
}

#[test]
fn an_archive_may_be_empty() {
    let value: Value = npz::from_slice(&npz::to_vec(&()).unwrap()).unwrap();
    assert_eq!(value.type_with_sizes(), "()");
}

#[test]
fn names_that_an_archive_cannot_hold() {
    let named = |name: &str| Value::record([(name, Value::of(&1u8).unwrap())]).unwrap();
    assert_eq!(
        message(npz::to_vec(&named("a\0b"))),
        "expected a name without a NUL, found \"a\\0b\" (Python would cut it there)"
    );
    // A field can, so a file that was read may still be refused.
    let member = array("[('a\0b', '|u1')]", "(1,)", &[7]);
    let read: Value = npz::from_slice(&archive(&member, false, member.len())).unwrap();
    assert!(message(npz::to_vec(&read)).contains("without a NUL"));
    let longest = named(&"n".repeat(65_000));
    assert_eq!(
        npz::from_slice::<Value>(&npz::to_vec(&longest).unwrap()).unwrap(),
        longest
    );
    assert_eq!(
        npz::to_vec(&named(&"n".repeat(65_001)))
            .unwrap_err()
            .found(),
        Some("65001")
    );
}

#[test]
fn cut_or_followed_by_more() {
    let bytes = fixture_bytes("unnamed.npz");
    for len in 0..bytes.len() {
        let error = npz::from_slice::<Value>(&bytes[..len]).unwrap_err();
        assert_eq!(error.kind(), DataErrorKind::Malformed, "{len}: {error}");
    }
    assert_eq!(
        message(npz::from_slice::<Value>(&[&bytes[..], b"\n"].concat())),
        "expected the end of the data, found more after the archive"
    );
}

#[test]
fn a_member_must_be_what_the_archive_states() {
    let whole = array("'|u1'", "(3,)", &[1, 2, 3]);
    let read = |contents: &[u8], deflated| {
        npz::from_slice::<OnlyX>(&archive(contents, deflated, whole.len()))
    };
    for deflated in [false, true] {
        assert_eq!(read(&whole, deflated).unwrap().x, [1, 2, 3]);
        for contents in [
            &whole[..whole.len() - 1],
            &[&whole[..], &[0; 5000]].concat(),
        ] {
            let error = read(contents, deflated).unwrap_err();
            assert_eq!(
                (error.path(), error.kind()),
                ("x", DataErrorKind::Malformed),
                "{error}"
            );
        }

        let mut bytes = archive(&whole, deflated, whole.len());
        let last = bytes
            .windows(3)
            .position(|cells| cells == [1, 2, 3])
            .unwrap()
            + 2;
        bytes[last] = 4;
        assert_eq!(
            message(npz::from_slice::<OnlyX>(&bytes)),
            "x: expected the bytes that the archive states, found others (Invalid checksum)"
        );
    }
}

#[test]
fn a_bad_header_is_reported_if_its_member_is_needed() {
    let contents = array("'|u1'", "(-3,)", &[]);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, archive(&contents, false, contents.len())).unwrap();
    let expected = format!(
        "{}: x: expected the length of an axis, found -3",
        file.path().display()
    );
    assert_eq!(message(npz::load::<OnlyX>(&file)), expected);
    assert_eq!(message(npz::list(&file)), expected);
    npz::load::<()>(&file).unwrap();
}

#[test]
fn members_share_neither_names_nor_bytes() {
    let bytes = npz::to_vec(&(vec![1u8], vec![2u8])).unwrap();
    let name = bytes.windows(5).rposition(|name| name == b"1.npy").unwrap();
    let found = |at: usize, patch: &[u8]| {
        let mut bytes = bytes.clone();
        bytes[at..][..patch.len()].copy_from_slice(patch);
        npz::from_slice::<Value>(&bytes)
            .unwrap_err()
            .found()
            .unwrap()
            .to_owned()
    };
    assert_eq!(found(name, b"0"), "two of one");
    // In the directory, a member's offset is just before its name.
    assert_eq!(found(name - 4, &[0; 4]), "some that overlap");
}
