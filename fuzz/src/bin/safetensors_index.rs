//! The index of a sharded checkpoint, in a folder of shards and beside a file that it may not reach.
#![no_main]

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;
use tensor::{Shared, Value, prelude::*, safetensors};

/// The only cell of the file outside the index's folder.
const OUTSIDE: u8 = 99;

static INDEX: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = std::env::temp_dir().join(format!("tensor-fuzz-{}", std::process::id()));
    let folder = root.join("model");
    fs::create_dir_all(folder.join("sub")).unwrap();
    safetensors::save(root.join("a"), &(OUTSIDE,)).unwrap();
    safetensors::save(folder.join("a"), &(1u8, 2u8)).unwrap();
    safetensors::save(folder.join("sub/b"), &(3u8, 4u8, [0.5f32; 3], true)).unwrap();
    fs::write(folder.join("c.bin"), b"PK\x03\x04").unwrap();
    folder.join("model.safetensors.index.json")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = &*INDEX;
    fs::write(path, bytes).unwrap();
    let listed = safetensors::list(path);
    assert_eq!(listed.is_ok(), safetensors::metadata(path).is_ok());

    // Bytes are compared, since a NaN equals nothing.
    let written = |value: Result<Value, _>| {
        let bytes = value.and_then(|value| safetensors::to_vec(&value));
        bytes.map_err(|error| error.to_string())
    };
    let copied = written(safetensors::load(path));
    // SAFETY: only this process writes to the folder, and not before the value is dropped.
    assert_eq!(written(unsafe { safetensors::load_mapped(path) }), copied);
    assert!(listed.is_ok() || copied.is_err());

    // An input with a zero byte may be a safetensors file, which can hold any cell.
    let first = safetensors::load::<(Tensor<u8, Shape![], Shared>,)>(path);
    assert!(bytes.contains(&0) || !first.is_ok_and(|(cell,)| cell.sum() == OUTSIDE));
});
