//! Safetensors checkpoints that are sharded, or mapped.

mod mapped;
mod peer;
mod refusals;
mod shards;

use std::fs;
use std::path::PathBuf;
use tempfile::TempDir;

/// A folder that is removed with this.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// A file of `u8` scalars, written without the crate.
    fn shard(&self, name: &str, scalars: &[(impl AsRef<str>, u8)]) -> PathBuf {
        let tensors =
            (scalars.iter()).map(|(name, cell)| (name.as_ref(), "U8", vec![], vec![*cell]));
        self.write(name, file(tensors))
    }

    /// An index of tensors and their shards. The names are put in its JSON as they are.
    fn index(&self, map: &[(impl AsRef<str>, impl AsRef<str>)]) -> PathBuf {
        let pair = |(name, shard): (&str, &str)| format!(r#""{name}": "{shard}""#);
        let pairs = map.iter().map(|(a, b)| pair((a.as_ref(), b.as_ref())));
        let pairs = Vec::from_iter(pairs).join(",\n");
        let text = format!(r#"{{"metadata": {{"total_size": 3}}, "weight_map": {{{pairs}}}}}"#);
        self.write("model.safetensors.index.json", text)
    }
}

/// A file of tensors, each a name, a type, lengths and bytes. The first is at a multiple of 8.
fn file<'a>(tensors: impl IntoIterator<Item = (&'a str, &'a str, Vec<usize>, Vec<u8>)>) -> Vec<u8> {
    let (mut fields, mut data) = (Vec::new(), Vec::new());
    for (name, dtype, shape, bytes) in tensors {
        let offsets = [data.len(), data.len() + bytes.len()];
        fields.push(format!(
            r#""{name}":{{"dtype":"{dtype}","shape":{shape:?},"data_offsets":{offsets:?}}}"#
        ));
        data.extend(bytes);
    }
    let mut header = format!("{{{}}}", fields.join(",")).into_bytes();
    header.resize(header.len().next_multiple_of(8), b' ');
    [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
}
