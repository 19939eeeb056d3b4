//! The JSON that says which shard of a checkpoint holds each tensor.

use super::header::{self, PREFIX};
use super::shard;
use crate::data::DataError;
use crate::storage::Buffer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

/// The same as for a header.
const MAX_INDEX: u64 = 100_000_000;

/// An index that names each tensor once, and no shard outside its folder.
pub(super) struct Index {
    /// The name of each tensor, and that of its shard.
    pub(super) tensors: Vec<(String, String)>,
    /// A value that is not a string is kept as its JSON.
    pub(super) metadata: BTreeMap<String, String>,
}

/// Whether a file of this name may be an index.
pub(super) fn is_named(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(b".json")
}

/// Fails if `path` holds an index, since a file in its place would cut off the shards.
pub(super) fn check_replaceable(path: &Path) -> Result<(), DataError> {
    let read = || Index::read(&shard::open_regular(path)?);
    if is_named(path) && matches!(read(), Ok(Some(_))) {
        let found = "the index of a sharded checkpoint";
        return Err(DataError::unsupported("a file to replace", found)
            .note("`save` writes one file: give it a name such as `model.safetensors`"));
    }
    Ok(())
}

impl Index {
    /// `None` if `file` starts as a safetensors file does.
    pub(super) fn read(mut file: &File) -> Result<Option<Self>, DataError> {
        let mut start = Vec::new();
        file.take(PREFIX).read_to_end(&mut start)?;
        // The high half of a header's length is zero, and JSON holds no such byte.
        if let [_, _, _, _, 0, 0, 0, 0] = start[..] {
            return Ok(None);
        }
        let len = file.metadata()?.len();
        if len > MAX_INDEX {
            let expected = format!("an index of at most {MAX_INDEX} bytes");
            return Err(DataError::unsupported(expected, len));
        }
        let mut text = Buffer::zeroed(len as usize)?;
        file.rewind()?;
        file.read_exact(&mut text)?;
        Self::parse(&text).map(Some)
    }

    fn parse(text: &[u8]) -> Result<Self, DataError> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let other = |found| DataError::invalid("the index of a sharded checkpoint", found);
        if text.starts_with(b"version ") {
            return Err(other("other text").note(header::LFS_POINTER));
        }
        // serde would also take a list for the fields of a struct.
        if !text.trim_ascii_start().starts_with(b"{") {
            return Err(other("no JSON object"));
        }
        header::check_room(text)?;
        let json: Json =
            serde_json::from_slice(text).map_err(|error| other("other text").note(error))?;
        let Some(Pairs(tensors)) = json.weight_map else {
            return Err(other("JSON with no `weight_map`")
                .note("the weights are in `model.safetensors` or `model.safetensors.index.json`"));
        };

        let mut seen = HashSet::new();
        for (name, shard) in &tensors {
            if !seen.insert(name) {
                return Err(DataError::invalid("one tensor of this name", "two").within(name));
            }
            if !stays_inside(shard) {
                let expected = "the name of a file in the index's folder";
                return Err(DataError::invalid(expected, format!("{shard:?}")).within(name));
            }
        }
        let metadata = json.metadata.into_iter().flatten().map(|(key, raw)| {
            let text = serde_json::from_str(raw.get());
            (key, text.unwrap_or_else(|_| raw.get().into()))
        });
        Ok(Self {
            tensors,
            metadata: metadata.collect(),
        })
    }
}

/// Whether `name` stays below a folder on every system. Only the text counts, since Hugging Face's
/// cache makes each shard a link to another folder.
fn stays_inside(name: &str) -> bool {
    // Windows drops the dots and spaces that end a part, so `.. ` is no safer than `..`.
    let is_name = |part: &str| !part.trim_end_matches(['.', ' ']).is_empty();
    let mut parts = name.rsplit('/');
    !name.starts_with('/')
        && !name.contains(['\\', ':', '\0'])
        && parts.next().is_some_and(is_name)
        && parts.all(|part| matches!(part, "" | ".") || is_name(part))
}

#[derive(Deserialize)]
struct Json<'a> {
    #[serde(borrow)]
    metadata: Option<BTreeMap<String, &'a RawValue>>,
    weight_map: Option<Pairs>,
}

/// An object of strings, with any repeated keys.
struct Pairs(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object that gives each tensor's shard")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
