//! The start of a file: a length of eight bytes, then JSON that places each tensor.
//!
//! The `safetensors` crate's own header keeps one of two tensors of the same name, and refuses a
//! whole file for one type that it does not know, so the JSON is read here.

use crate::data::named::variant_names;
use crate::data::{DataError, Entry, Sizes};
use crate::scalar::ScalarType;
use crate::shape;
use crate::storage::{Buffer, memory};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::io::{Read, Seek, SeekFrom};

/// The bytes of the header's length.
pub(super) const PREFIX: u64 = 8;
/// The limit of the format's other readers.
const MAX_HEADER: u64 = 100_000_000;
const MAX_RANK: usize = 127;
pub(super) const METADATA: &str = "__metadata__";
/// The key in the metadata for the names of variants.
pub(super) const VARIANTS: &str = "__tensor_variants__";
pub(super) const LFS_POINTER: &str = "this is a Git LFS pointer: `git lfs pull` fetches the file";

/// The format's name for a scalar type, and where Python's writer puts tensors of that type.
pub(super) struct Dtype {
    pub(super) name: &'static str,
    /// Wide types come first, so all are aligned.
    pub(super) order: u8,
}

impl Dtype {
    pub(super) fn of(scalar: ScalarType) -> Self {
        let (order, name) = match scalar {
            ScalarType::U64 => (0, "U64"),
            ScalarType::I64 => (1, "I64"),
            ScalarType::F64 => (2, "F64"),
            ScalarType::F32 => (3, "F32"),
            ScalarType::U32 => (4, "U32"),
            ScalarType::I32 => (5, "I32"),
            ScalarType::Bf16 => (6, "BF16"),
            ScalarType::F16 => (7, "F16"),
            ScalarType::U16 => (8, "U16"),
            ScalarType::I16 => (9, "I16"),
            ScalarType::I8 => (10, "I8"),
            ScalarType::U8 => (11, "U8"),
            ScalarType::Bool => (12, "BOOL"),
        };
        Self { name, order }
    }
}

/// What the JSON says of one tensor. Offsets count from the end of the header.
#[derive(Deserialize, Serialize)]
#[serde(expecting = "an object with `dtype`, `shape` and `data_offsets`")]
pub(super) struct Info {
    pub(super) dtype: String,
    #[serde(deserialize_with = "lengths")]
    pub(super) shape: Vec<usize>,
    pub(super) data_offsets: [u64; 2],
}

/// Keeps only one length past the rank limit, since a length takes four times the memory of its text.
fn lengths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<usize>, D::Error> {
    struct Lengths;

    impl<'de> Visitor<'de> for Lengths {
        type Value = Vec<usize>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a sequence")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<usize>, A::Error> {
            let mut sizes = Vec::new();
            while let Some(size) = items.next_element()? {
                sizes.push(size);
                if sizes.len() > MAX_RANK {
                    return IgnoredAny.visit_seq(items).map(|_| sizes);
                }
            }
            Ok(sizes)
        }
    }
    deserializer.deserialize_seq(Lengths)
}

/// A header whose tensors fill the rest of the file exactly.
pub(super) struct Header {
    pub(super) entries: Vec<Entry>,
    /// Where the bytes of each entry start in the file.
    pub(super) starts: Vec<u64>,
    pub(super) metadata: BTreeMap<String, String>,
}

impl Header {
    pub(super) fn read(source: &mut (impl Read + Seek + ?Sized)) -> Result<Self, DataError> {
        let len = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let text = text(source, len)?;
        check_room(&text)?;
        let Json {
            tensors, metadata, ..
        } = Json::parse(&text)?;

        let mut seen = HashSet::new();
        if let Some((name, _)) = tensors.iter().find(|(name, _)| !seen.insert(name)) {
            return Err(DataError::invalid("one tensor of this name", "two").within(name));
        }
        let (mut entries, mut spans) = (Vec::new(), Vec::new());
        for (name, info) in tensors {
            spans.push(info.data_offsets);
            let scalar = info.check().map_err(|error| error.within(&name))?;
            entries.push(Entry::new(name, scalar.ok_or(info.dtype), info.shape));
        }
        let data = PREFIX + text.len() as u64;
        check_spans(&entries, &spans, data, len - data)?;
        let mut metadata = metadata.unwrap_or_default();
        name_variants(&mut metadata, &mut entries)?;
        Ok(Self {
            entries,
            starts: spans.iter().map(|[start, _]| data + start).collect(),
            metadata,
        })
    }
}

/// Moves the names of variants from `metadata` to the `entries` of their tags.
fn name_variants(
    metadata: &mut BTreeMap<String, String>,
    entries: &mut [Entry],
) -> Result<(), DataError> {
    if let Some(text) = metadata.remove(VARIANTS) {
        return variant_names::attach(&text, entries);
    }
    match metadata
        .iter()
        .find(|(_, text)| variant_names::is_whole(text))
    {
        Some((key, _)) => Err(variant_names::damaged(&format!("their key is {key:?}"))),
        None => Ok(()),
    }
}

pub(super) fn check_header_len(len: u64) -> Result<(), DataError> {
    if len > MAX_HEADER {
        let expected = format!("a header of at most {MAX_HEADER} bytes");
        return Err(DataError::unsupported(expected, len));
    }
    Ok(())
}

pub(super) fn check_rank(sizes: &[usize]) -> Result<(), DataError> {
    if sizes.len() > MAX_RANK {
        let expected = format!("at most {MAX_RANK} axes");
        return Err(DataError::unsupported(expected, "more"));
    }
    Ok(())
}

/// The JSON of a file of `len` bytes.
fn text(source: &mut (impl Read + ?Sized), len: u64) -> Result<Buffer<u8>, DataError> {
    let cut = |offset, expected: String, left| {
        DataError::malformed(offset, expected, format!("only {left}"))
    };
    let Some(left) = len.checked_sub(PREFIX) else {
        return Err(cut(0, format!("{PREFIX} bytes of a header's length"), len));
    };
    let mut prefix = [0; PREFIX as usize];
    source.read_exact(&mut prefix)?;
    let stated = u64::from_le_bytes(prefix);
    if stated > left {
        let error = cut(PREFIX, format!("{stated} bytes of header"), left);
        return Err(error.note(match &prefix {
            b"version " => LFS_POINTER,
            [b'P', b'K', 3, 4, ..] => "this is a zip archive, such as a PyTorch checkpoint",
            _ if stated > MAX_HEADER => "this is not a safetensors file",
            _ => "the file is cut short",
        }));
    }
    check_header_len(stated)?;
    let mut text = Buffer::zeroed(stated as usize)?;
    source.read_exact(&mut text)?;
    Ok(text)
}

/// Fails unless there is room for the strings and maps of the JSON `text`, which can only abort.
pub(super) fn check_room(text: &[u8]) -> Result<(), DataError> {
    /// About what a string takes beside its text, with its share of the tensor that it is in.
    const STRING: usize = 96;
    // Every other piece is a string. Escaped quotes only make the estimate rougher.
    let strings = text.split(|&byte| byte == b'"').skip(1).step_by(2);
    let bytes = strings.map(|string| string.len() + STRING).sum::<usize>();
    Ok(memory::check_room_for_parts(bytes >> 10, 1 << 10)?)
}

impl Info {
    /// The scalar type, if it is one of ours. Tensors of other types are never read.
    fn check(&self) -> Result<Option<ScalarType>, DataError> {
        check_rank(&self.shape)?;
        let [start, end] = self.data_offsets;
        let found = end.checked_sub(start).ok_or_else(|| {
            DataError::invalid("offsets in order", format!("{:?}", self.data_offsets))
        })?;
        let is_named = |&scalar: &ScalarType| Dtype::of(scalar).name == self.dtype;
        let Some(scalar) = ScalarType::ALL.into_iter().find(is_named) else {
            return Ok(None);
        };
        let ty = || format!("{}{scalar}", Sizes(&self.shape));
        let len = shape::checked_count(&self.shape)
            .and_then(|count| count.checked_mul(scalar.size()))
            .ok_or_else(|| DataError::invalid("a tensor that fits in memory", ty()))?;
        if len as u64 != found {
            let expected = format!("{len} bytes of {}", ty());
            return Err(DataError::invalid(
                expected,
                format!("offsets {found} apart"),
            ));
        }
        Ok(Some(scalar))
    }
}

/// The spans must cover the `len` bytes from `data` on, so no file can claim more than it holds.
fn check_spans(
    entries: &[Entry],
    spans: &[[u64; 2]],
    data: u64,
    len: u64,
) -> Result<(), DataError> {
    let mut order: Vec<_> = spans.iter().zip(entries).collect();
    order.sort_by_key(|&(span, _)| span);
    let mut at = 0;
    for (&[start, end], entry) in order {
        let fault = if start != at {
            DataError::invalid(format!("the offset {at}"), start)
                .note("tensors must neither overlap nor leave gaps")
        } else if end > len {
            let expected = format!("{} bytes of {}", end - start, entry.type_text());
            DataError::malformed(data + start, expected, format!("only {}", len - start))
                .note("the file is cut short")
        } else {
            at = end;
            continue;
        };
        return Err(fault.within(entry.name()));
    }
    match len - at {
        0 => Ok(()),
        more => Err(DataError::malformed(
            data + at,
            "the end of the file",
            format!("{more} more bytes"),
        )),
    }
}

/// The JSON object, with any repeated names.
#[derive(Default)]
struct Json {
    tensors: Vec<(String, Info)>,
    metadata: Option<BTreeMap<String, String>>,
    /// The key whose value could not be read.
    failed: String,
}

impl Json {
    fn parse(text: &[u8]) -> Result<Self, DataError> {
        let (mut json, mut parser) = (Self::default(), serde_json::Deserializer::from_slice(text));
        match parser
            .deserialize_map(&mut json)
            .and_then(|()| parser.end())
        {
            Ok(()) => Ok(json),
            Err(error) => Err(DataError::invalid("a safetensors header", "other text")
                .note(error)
                .within(json.failed)),
        }
    }
}

impl<'de> Visitor<'de> for &mut Json {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            self.failed = name;
            if self.failed != METADATA {
                let info = map.next_value()?;
                self.tensors.push((std::mem::take(&mut self.failed), info));
            } else if self.metadata.is_none() {
                self.metadata = map.next_value()?;
                self.failed.clear();
            } else {
                return Err(de::Error::duplicate_field(METADATA));
            }
        }
        Ok(())
    }
}
