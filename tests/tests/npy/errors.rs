//! Files and values that are refused.

use crate::types::{Bodies, Particle, particle};
use crate::{array, file, fixture, fixture_bytes, message};
use tensor::{AnyTensor, DataErrorKind, Value, bf16, npy, npy::npz};

fn refusal(bytes: &[u8]) -> String {
    message(npy::from_slice::<Value>(bytes))
}

#[test]
fn types_that_are_not_ours() {
    for (name, found) in [
        ("objects", "[2]|O (pickled Python objects)"),
        ("strings", "[2]<U5 (strings)"),
        ("dates", "[2]<M8[D] (dates)"),
        (
            "bfloat16",
            "[2]<V2 (raw bytes, which is how NumPy saves bfloat16)",
        ),
    ] {
        let path = fixture(&format!("{name}.npy"));
        let error = npy::load::<AnyTensor>(&path).unwrap_err();
        assert_eq!(error.kind(), DataErrorKind::Unsupported);
        assert_eq!((error.file(), error.found()), (Some(&*path), Some(found)));
        assert_eq!(
            npy::load::<Vec<u16>>(&path).unwrap_err().found(),
            Some(found)
        );
        assert_eq!(npy::list(&path).unwrap()[0].scalar_type(), None);
    }
    assert_eq!(
        refusal(&fixture_bytes("record_with_object.npy")),
        "id: expected one of the scalar types, found [2]u8 (pickled with Python objects)"
    );
}

#[test]
fn complex_numbers_are_a_record_of_their_parts() {
    #[derive(tensor::Element, Clone, Copy, Debug, PartialEq)]
    struct Parts {
        re: f32,
        im: f32,
    }
    let parts: Vec<Parts> = npy::load(fixture("complex.npy")).unwrap();
    assert_eq!(parts, [Parts { re: 0.0, im: 0.0 }; 2]);
    // A record that only looks like one is written as it always was.
    assert!(
        String::from_utf8_lossy(&npy::to_vec(&parts).unwrap())
            .contains("[('re', '<f4'), ('im', '<f4')]")
    );
    assert_eq!(
        message(npy::load::<Vec<f32>>(fixture("complex.npy")))
            .split_once(": ")
            .unwrap()
            .1,
        "expected [_]f32, found [2]{re, im}"
    );
}

#[test]
fn another_type_than_the_one_asked_for() {
    let [grid, bodies] = ["grid.npy", "bodies.npy"].map(fixture_bytes);
    assert_eq!(
        message(npy::from_slice::<Vec<i32>>(&grid)),
        "expected [_]i32, found [2][3][4]i32"
    );
    assert_eq!(
        message(npy::from_slice::<Bodies>(&grid)),
        "expected [_][3]{position: [3]f32, mass: f64, id: u16}, found [2][3][4]i32"
    );
    assert_eq!(
        message(npy::from_slice::<Vec<i32>>(&bodies)),
        "expected [_]i32, found [2][3]{position, mass, id}"
    );
    let error = npy::from_slice::<AnyTensor>(&bodies).unwrap_err();
    assert_eq!(error.expected(), Some("an array of one scalar type"));

    let other = array("[('position', '<f4', (2,)), ('id', '<u2')]", "(0, 3)", &[]);
    assert_eq!(
        message(npy::from_slice::<Bodies>(&other)),
        "2 faults:\n  position: expected [_][3][3]f32, found [0][3][2]f32\n  \
         mass: expected [_][3]f64, found no array of this name"
    );
}

#[test]
fn an_unknown_tag() {
    let mut bytes = npy::to_vec(&[particle(0)]).unwrap();
    let tag = bytes.len() - 15;
    bytes[tag] = 3;
    assert_eq!(
        message(npy::from_slice::<Vec<Particle>>(&bytes)),
        "kind: expected a tag below 3, found tag 3 in cell 0"
    );
}

#[test]
fn other_formats_are_named() {
    let found = |bytes| {
        npy::from_slice::<u8>(bytes)
            .unwrap_err()
            .found()
            .unwrap()
            .to_owned()
    };
    assert_eq!(found(b""), "no data");
    assert_eq!(found(b"1,2,3\n4,5,6\n"), "\"1,2,3\\n\"");
    assert_eq!(found(b"\x80\x04K\x07."), "a Python pickle");
    assert_eq!(found(b"\x93NUMPY\x04\x00"), "version 4.0");
    assert_eq!(
        refusal(&fixture_bytes("model.npz")),
        "expected an npy file, found a zip archive, which `npz` reads at byte 0"
    );
    assert_eq!(
        message(npz::from_slice::<u8>(&fixture_bytes("grid.npy"))),
        "expected a zip archive, found a single array, which `npy` reads at byte 0"
    );
}

#[test]
fn cut_or_followed_by_more() {
    let bytes = fixture_bytes("grid.npy");
    for len in 0..bytes.len() {
        let error = npy::from_slice::<AnyTensor>(&bytes[..len]).unwrap_err();
        assert_eq!(error.kind(), DataErrorKind::Malformed, "{error}");
    }
    assert_eq!(
        refusal(&bytes[..130]),
        "expected 96 bytes of [2][3][4]i32, found only 2 at byte 128 (the data is cut short)"
    );
    assert_eq!(
        refusal(&bytes.repeat(2)),
        "expected the end of the data, found more at byte 224 (a file holds one array)"
    );
}

#[test]
fn malformed_headers() {
    const KEYS: &str = "expected the keys 'descr', 'fortran_order' and 'shape', once each";
    let rest = "'descr': '|u1', 'shape': ()";
    for (header, expected) in [
        (
            "[]",
            "expected a dictionary as the header, found a list of 0",
        ),
        ("{'a' 1}", "expected `:`, found `1` at byte 17"),
        (
            "{'a': 1 'b': 2}",
            "expected `,` or `}`, found `\\'` at byte 20",
        ),
        (
            "{'a",
            "expected a closing quote, found the end of the header at byte 15",
        ),
        (
            "{'\\ud800'",
            "expected the escape of a character, found `u` at byte 15",
        ),
        (
            "{'a': exit()}",
            "expected a Python literal, found `e` at byte 18",
        ),
        (
            "{} {}",
            "expected the end of the header, found `{` at byte 15",
        ),
        (
            &format!("{{{rest}}}"),
            &format!("{KEYS}, found no 'fortran_order'"),
        ),
        (
            &format!("{{{rest}, {rest}, 'fortran_order': True}}"),
            &format!("{KEYS}, found 5 keys"),
        ),
        (
            &format!("{{{rest}, 'fortran_order': 0}}"),
            "expected True or False for 'fortran_order', found 0",
        ),
    ] {
        assert_eq!(refusal(&file(header, &[0])), expected);
    }
    for (descr, shape, expected) in [
        ("'|u1'", "(3)", "expected a tuple of lengths, found 3"),
        ("'|u1'", "(-1,)", "expected the length of an axis, found -1"),
        (
            "'|u1'",
            "(1.0,)",
            "expected the length of an axis, found 1.0",
        ),
        ("'<i3'", "()", "expected a NumPy type, found '<i3'"),
        (
            "[('a', 4)]",
            "()",
            "a: expected a type or a list of fields, found 4",
        ),
        (
            "[('a', '|u1'), ('a', '|u1')]",
            "()",
            "a: expected one field of this name, found two",
        ),
        (
            "['a']",
            "()",
            "expected a field's name and type in a tuple, found 'a'",
        ),
    ] {
        assert_eq!(refusal(&array(descr, shape, &[0])), expected);
    }
}

#[test]
fn headers_past_a_limit() {
    let expected = |bytes: &[u8]| {
        let error = npy::from_slice::<Value>(bytes).unwrap_err();
        error.expected().unwrap().to_owned()
    };
    let huge = format!("({},)", isize::MAX);
    let deep = file(&"(".repeat(100_000), &[]);
    assert_eq!(expected(&deep), "at most 64 nested brackets in the header");
    assert_eq!(
        expected(b"\x93NUMPY\x02\x00\xff\xff\xff\xff"),
        "a header of at most 1048576 bytes"
    );
    let ones = format!("({})", "1,".repeat(65));
    assert_eq!(expected(&array("'|u1'", &ones, &[0])), "at most 64 axes");
    assert_eq!(
        expected(&array("'<f8'", &huge, &[])),
        "an array that fits in memory"
    );
    let wide = format!("[('a', '<f8', {huge})]");
    assert_eq!(
        expected(&array(&wide, "(0,)", &[])),
        "an item that fits in memory"
    );
    let long = format!("[('{}', '|u1')]", "n".repeat(1025));
    assert_eq!(
        expected(&array(&long, "()", &[0])),
        "at most 1024 bytes in a field's dotted name"
    );

    let nested = |levels| format!("{}'|u1'{}", "[('a', ".repeat(levels), ")]".repeat(levels));
    assert!(npy::from_slice::<Value>(&array(&nested(31), "()", &[0])).is_ok());
    assert!(npy::from_slice::<Value>(&array(&nested(32), "()", &[0])).is_err());
}

#[test]
fn records_are_not_an_empty_list() {
    let bytes = array("[('a', '|u1')]", "(2,)", &[1, 2]);
    assert_eq!(
        message(npy::from_slice::<Vec<Vec<u8>>>(&bytes)),
        "expected [_][_]u8, found [2]{a}"
    );
}

#[test]
fn items_without_bytes_take_no_time() {
    let many = format!("({},)", isize::MAX / 2);
    let value: Value = npy::from_slice(&array("[('a', '<f4', (0,))]", &many, &[])).unwrap();
    assert_eq!(
        value.type_with_sizes(),
        format!("[{}]{{a: [0]f32}}", isize::MAX / 2)
    );
    let descr = format!("[('a', [('b', '|u1', (0,))], {many}), ('c', '|u1')]");
    let value: Value = npy::from_slice(&array(&descr, "(1,)", &[7])).unwrap();
    assert_eq!(npy::to_vec(&value).unwrap().last(), Some(&7));
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut refused = 0;
    for name in [
        "nested.npy",
        "bodies_scattered.npy",
        "unnamed.npz",
        "model_compressed.npz",
    ] {
        let whole = fixture_bytes(name);
        for _ in 0..400 {
            let mut bytes = whole.clone();
            let byte = [random.u8(..), *random.choice(b"0179(),'[]").unwrap()][random.usize(..2)];
            bytes[random.usize(..whole.len())] = byte;
            let read = if name.ends_with('z') {
                npz::from_slice
            } else {
                npy::from_slice
            };
            refused += usize::from(read(&bytes).map(|_: Value| ()).is_err());
        }
    }
    assert!((800..1600).contains(&refused), "{refused}");
}

#[test]
fn values_without_a_form() {
    assert_eq!(
        message(npy::to_vec(&[(1u8, bf16::ONE)])),
        "1: expected a type that NumPy has, found bf16 \
         (convert it with `astype::<f32>()`, or save it as safetensors)"
    );
    assert_eq!(
        npz::to_vec(&(vec![1u8], bf16::ONE)).unwrap_err().path(),
        "1"
    );
    assert_eq!(
        message(npy::to_vec(&(vec![1u8], 2u8))),
        "expected one array, found ([_]u8, u8) (`npz` holds several)"
    );
    assert_eq!(
        message(npy::to_vec(&[(); 3])),
        "expected elements that hold data, found ()"
    );
    let too_deep = AnyTensor::from_vec(&[1; 65], vec![0u8]).unwrap();
    assert_eq!(
        message(npy::to_vec(&too_deep)),
        "expected at most 64 axes, found 65"
    );
}

#[test]
fn a_failed_save_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    std::fs::write(&path, "old").unwrap();
    for save in [npy::save, npz::save, npz::save_compressed] {
        assert_eq!(save(&path, &bf16::ONE).unwrap_err().file(), Some(&*path));
    }
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
