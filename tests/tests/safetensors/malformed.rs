//! Cut files and lying headers.

use crate::{file, fixture};
use std::fs;
use tensor::{DataErrorKind, Value, safetensors};

fn message(bytes: &[u8]) -> String {
    let error = safetensors::from_slice::<Value>(bytes).unwrap_err();
    error.to_string()
}

/// A file of `len` bytes of data, and `u16` tensors with these names, shapes and offsets.
fn claiming(tensors: &[(&str, &str, u64, u64)], len: usize) -> Vec<u8> {
    let tensors = tensors.iter().map(|(name, shape, start, end)| {
        format!(r#""{name}":{{"dtype":"U16","shape":[{shape}],"data_offsets":[{start},{end}]}}"#)
    });
    let header = format!("{{{}}}", tensors.collect::<Vec<_>>().join(","));
    file(&header, &vec![0; len])
}

#[test]
fn every_cut_is_refused() {
    let bytes = fs::read(fixture("types")).unwrap();
    for len in 0..bytes.len() {
        // Even a type that asks for nothing.
        let error = safetensors::from_slice::<()>(&bytes[..len]).unwrap_err();
        assert_eq!(error.kind(), DataErrorKind::Malformed);
        assert!(error.found().unwrap().starts_with("only "), "{error}");
    }
}

#[test]
fn offsets_must_cover_the_data_exactly() {
    let check = |tensors: &[_], len, expected: &str| {
        let message = message(&claiming(tensors, len));
        assert!(message.starts_with(expected), "{message}");
    };
    let a = ("a", "2", 0, 4);
    check(
        &[a, ("b", "2", 2, 6)],
        6,
        "b: expected the offset 4, found 2",
    );
    check(
        &[a, ("b", "2", 0, 4)],
        4,
        "b: expected the offset 4, found 0",
    );
    check(
        &[a, ("b", "1", 6, 8)],
        8,
        "b: expected the offset 4, found 6",
    );
    check(&[a, ("a", "2", 4, 8)], 8, "a: expected one tensor of this");
    check(&[a, a], 4, "a: expected one tensor of this name, found two");
    check(&[a], 3, "a: expected 4 bytes of [2]u16, found only 3");
    check(&[a], 9, "expected the end of the file, found 5 more bytes");
    check(&[("a", "2", 4, 0)], 4, "a: expected offsets in order");
    check(&[("a", "3", 0, 4)], 4, "a: expected 6 bytes of [3]u16");
    let end = u64::MAX;
    check(&[("a", "1", end - 2, end)], 2, "a: expected the offset 0");
}

#[test]
fn shapes_have_limits() {
    for shape in ["4294967296,4294967296", "0,18446744073709551615"] {
        let message = message(&claiming(&[("a", shape, 0, 0)], 0));
        assert!(message.starts_with("a: expected a tensor that fits in memory"));
    }
    let of_rank = |rank| claiming(&[("a", &vec!["1"; rank].join(","), 0, 2)], 2);
    assert!(safetensors::from_slice::<Value>(&of_rank(127)).is_ok());
    let expected = "a: expected at most 127 axes, found more";
    assert_eq!(message(&of_rank(128)), expected);

    for sizes in [&[1; 128][..], &[1 << 40, 1 << 40, 0]] {
        let cells = vec![0u8; usize::from(sizes[0] == 1)];
        let error = safetensors::to_vec(&tensor::AnyTensor::from_vec(sizes, cells).unwrap());
        assert_eq!(error.unwrap_err().kind(), DataErrorKind::Unsupported);
    }
}

#[test]
fn bad_json_names_its_place() {
    let deep = format!(r#"{{"a":{{"more":{}"#, "[".repeat(100_000));
    for (header, path, cause) in [
        ("", "", "EOF"),
        ("[]", "", "expected an object"),
        ("{} x", "", "trailing characters"),
        (r#"{"a":{"dtype":"U8"}}"#, "a", "missing field `shape`"),
        (r#"{"a":{"shape":[-1]}}"#, "a", "`-1`"),
        (r#"{"__metadata__":{"a":1}}"#, "__metadata__", "a string"),
        (&deep, "a", "EOF"),
    ] {
        let error = safetensors::from_slice::<Value>(&file(header, &[])).unwrap_err();
        assert_eq!(
            (error.kind(), error.path()),
            (DataErrorKind::Malformed, path)
        );
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    assert!(message(b"version https://git-lfs.example/spec/v1\n").contains("Git LFS pointer"));
    assert!(message(b"PK\x03\x04\0\0\x08\x08 and so on").contains("zip archive"));
    assert!(message(b"\x93NUMPY\x01\x00 and so on").contains("not a safetensors file"));
}

#[test]
fn a_header_past_the_limit_is_not_read() {
    let path = tempfile::NamedTempFile::new().unwrap();
    fs::write(&path, 100_000_001u64.to_le_bytes()).unwrap();
    path.as_file().set_len(100_000_009).unwrap();
    let error = safetensors::list(&path).unwrap_err();
    assert_eq!(
        error.expected(),
        Some("a header of at most 100000000 bytes")
    );
    assert_eq!(error.file(), Some(path.path()));
}

#[test]
fn unusual_files_are_read() {
    let header = r#" { "__metadata__": null,
        "1": {"data_offsets": [3, 5], "shape": [], "dtype": "U16", "more": 1},
        "new": {"dtype": "F3", "shape": [2], "data_offsets": [2, 3]},
        "0": {"dtype": "BOOL", "shape": [2], "data_offsets": [0, 2]} } "#;
    let value = safetensors::from_slice::<([bool; 2], u16)>(&file(header, &[0, 7, 9, 1, 2]));
    assert_eq!(value.unwrap(), ([false, true], 0x201));
}

#[test]
fn no_changed_byte_panics() {
    let (bytes, mut rng) = (
        fs::read(fixture("types")).unwrap(),
        fastrand::Rng::with_seed(1),
    );
    let refused = (0..2000).filter(|_| {
        let mut bytes = bytes.clone();
        let at = rng.usize(..bytes.len());
        bytes[at] = rng.choice(*b"0129,[]\"-e\xff").unwrap();
        safetensors::from_slice::<Value>(&bytes).is_err()
    });
    assert!((1000..2000).contains(&refused.count()));
}
