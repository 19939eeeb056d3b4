//! Indices that load.

use crate::Folder;
use std::fs;
use tensor::safetensors::{self, Options};
use tensor::{DataErrorKind, Value, bf16, prelude::*};

#[derive(Data, Debug, PartialEq)]
struct Model {
    head: u8,
    layers: Vec<Layer>,
}

#[derive(Data, Debug, PartialEq)]
struct Layer {
    bias: u8,
}

#[test]
fn a_list_spans_shards() {
    let folder = Folder::new();
    folder.shard("a", &[("layers.0.bias", 1), ("layers.2.bias", 3)]);
    folder.shard("sub/b", &[("layers.1.bias", 2), ("head", 9)]);
    let map = [
        ("layers.2.bias", "a"),
        ("head", "sub/b"),
        ("layers.0.bias", "./a"),
        ("layers.1.bias", "sub/b"),
    ];
    let index = folder.index(&map);
    let layers = [1, 2, 3].map(|bias| Layer { bias }).into();
    assert_eq!(
        safetensors::load::<Model>(&index).unwrap(),
        Model { head: 9, layers }
    );
    let entries = safetensors::list(&index).unwrap();
    assert!(
        entries
            .iter()
            .map(|entry| entry.name())
            .eq(map.map(|(name, _)| name))
    );
}

#[test]
fn the_faults_of_all_shards_come_together() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 1)]);
    folder.shard("b", &[("1", 2)]);
    let index = folder.index(&[("0", "a"), ("1", "b")]);
    let error = safetensors::load::<(f32, [u8; 2], u8)>(&index).unwrap_err();
    assert!(error.faults().map(|fault| fault.path()).eq(["0", "1", "2"]));
    assert_eq!(
        (error.kind(), error.file()),
        (DataErrorKind::Mismatch, Some(&*index))
    );
}

#[test]
fn the_index_decides_what_a_shard_gives() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 1), ("1", 100), ("2", 100)]);
    folder.shard("b", &[("1", 2)]);
    let index = folder.index(&[("0", "a"), ("1", "b")]);
    assert_eq!(safetensors::load::<(u8, u8)>(&index).unwrap(), (1, 2));
    assert_eq!(
        safetensors::load::<(u8, u8, u8)>(&index)
            .unwrap_err()
            .path(),
        "2"
    );
}

#[test]
fn floats_are_converted() {
    let folder = Folder::new();
    safetensors::save(folder.path("a"), &([bf16::from_f32(1.5)],)).unwrap();
    let index = folder.index(&[("0", "a")]);
    let options = Options::new().convert_floats(true);
    assert_eq!(options.load::<(Vec<f32>,)>(index).unwrap().0, [1.5]);
}

#[test]
fn metadata_comes_from_the_index_and_then_from_the_shards() {
    let folder = Folder::new();
    let first = Options::new().metadata("format", "pt").metadata("by", "a");
    first.save(folder.path("a"), &(1u8,)).unwrap();
    let second = Options::new().metadata("format", "np").metadata("own", "b");
    second.save(folder.path("b"), &(1u8, 2u8)).unwrap();
    let text = r#"{"weight_map": {"0": "a", "1": "b"}, "other": [],
        "metadata": {"total_size": 2, "by": "\"me\"", "list": [1, null]}}"#;
    let found = safetensors::metadata(folder.write("index.json", text)).unwrap();
    let expected = [
        ("by", "\"me\""),
        ("format", "pt"),
        ("list", "[1, null]"),
        ("own", "b"),
        ("total_size", "2"),
    ];
    assert_eq!(found, expected.map(|(a, b)| (a.into(), b.into())).into());
}

#[test]
fn an_index_may_have_a_byte_order_mark_and_crlf() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 7)]);
    let text = "\u{feff}{\r\n  \"weight_map\": {\r\n    \"0\": \"a\"\r\n  }\r\n}\r\n";
    assert_eq!(
        safetensors::load::<(u8,)>(folder.write("x.json", text)).unwrap(),
        (7,)
    );
}

#[test]
fn a_safetensors_file_may_be_called_json() {
    let folder = Folder::new();
    // Among these headers are some whose length starts with the byte of `{` or of a space.
    for padding in 0..256 {
        let header = format!(
            r#"{{"0":{{"dtype":"U8","shape":[],"data_offsets":[0,1]}}}}{:padding$}"#,
            ""
        );
        let bytes = [
            &(header.len() as u64).to_le_bytes(),
            header.as_bytes(),
            &[7],
        ]
        .concat();
        assert_eq!(
            safetensors::load::<(u8,)>(folder.write("x.json", bytes)).unwrap(),
            (7,)
        );
    }
    for name in ["x.json", "model.safetensors.index.json"] {
        safetensors::save(folder.path(name), &(8u8,)).unwrap();
        assert_eq!(safetensors::load::<(u8,)>(folder.path(name)).unwrap(), (8,));
    }
}

#[test]
fn save_does_not_replace_an_index() {
    let folder = Folder::new();
    folder.shard("a", &[("0", 7)]);
    let index = folder.index(&[("0", "a")]);
    let before = fs::read(&index).unwrap();
    let error =
        safetensors::save(&index, &safetensors::load::<Value>(&index).unwrap()).unwrap_err();
    assert_eq!(error.found(), Some("the index of a sharded checkpoint"));
    assert_eq!(fs::read(&index).unwrap(), before);
}

#[cfg(unix)]
#[test]
fn the_links_of_a_hugging_face_cache_are_followed() {
    let folder = Folder::new();
    folder.shard("blobs/1f", &[("0", 7)]);
    folder.write("blobs/2e", r#"{"weight_map": {"0": "a.safetensors"}}"#);
    let snapshot = folder.path("snapshots/main");
    fs::create_dir_all(&snapshot).unwrap();
    for (blob, name) in [
        ("../../blobs/1f", "a.safetensors"),
        ("../../blobs/2e", "index.json"),
    ] {
        std::os::unix::fs::symlink(blob, snapshot.join(name)).unwrap();
    }
    assert_eq!(
        safetensors::load::<(u8,)>(snapshot.join("index.json")).unwrap(),
        (7,)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_header_is_read_once_under_all_its_names() {
    let bytes_read = || {
        let counts = fs::read_to_string("/proc/thread-self/io").ok()?;
        counts.split_whitespace().nth(1)?.parse::<u64>().ok()
    };
    let folder = Folder::new();
    let scalars = Vec::from_iter((0..600).map(|i| (i.to_string(), i as u8)));
    let shard = folder.shard("a", &scalars);
    let spell = |i: usize| {
        let link = format!("link{i}");
        match i % 3 {
            0 => return "./".repeat(i) + "a",
            1 => fs::hard_link(&shard, folder.path(&link)).unwrap(),
            _ => std::os::unix::fs::symlink("a", folder.path(&link)).unwrap(),
        }
        link
    };
    let index = folder.index(&Vec::from_iter((0..600).map(|i| (i.to_string(), spell(i)))));

    let before = bytes_read();
    let loaded: Vec<Tensor<u8, Shape![]>> = safetensors::load(&index).unwrap();
    // Not every kernel keeps the count.
    if let (Some(before), Some(after)) = (before, bytes_read()) {
        let [index, shard] = [index, shard].map(|path| fs::metadata(path).unwrap().len());
        assert!(after - before < 2 * (index + shard), "{}", after - before);
    }
    assert!(
        loaded
            .iter()
            .map(|x| x.as_slice()[0])
            .eq((0..600).map(|i| i as u8))
    );
}

/// It runs itself again under a limit, which would disturb the other tests.
#[cfg(unix)]
#[test]
#[allow(unsafe_code)]
fn there_may_be_more_shards_than_descriptors() {
    const INDEX: &str = "TENSOR_TEST_INDEX";
    const SHARDS: usize = 2000;
    type Scalars = Vec<Tensor<u8, Shape![], tensor::Shared>>;
    if let Some(index) = std::env::var_os(INDEX) {
        // SAFETY: nothing writes to the shards.
        let mapped = unsafe { safetensors::load_mapped::<Scalars>(&index) };
        for loaded in [mapped, safetensors::load(&index)] {
            let cells = loaded.unwrap().into_iter().map(|x| x.as_slice()[0]);
            assert!(cells.eq((0..SHARDS).map(|i| i as u8)));
        }
        return;
    }
    let folder = Folder::new();
    let map = Vec::from_iter((0..SHARDS).map(|i| (i.to_string(), format!("shard{i}"))));
    for (i, (name, shard)) in map.iter().enumerate() {
        folder.shard(shard, &[(name, i as u8)]);
    }
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            r#"ulimit -n 32 && exec "$0" more_shards_than_descriptors"#,
        ])
        .arg(std::env::current_exe().unwrap())
        .env(INDEX, folder.index(&map))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{report}");
}
