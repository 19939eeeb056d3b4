//! A value as a header and the tensors that follow it.

use super::header::{self, Dtype, Info, METADATA, PREFIX, VARIANTS};
use crate::data::named::{self, Leaf, variant_names};
use crate::data::{DataError, Node, Sizes, within};
use crate::element::Type;
use serde::ser::{SerializeMap, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};

/// A file that is ready to be written.
pub(super) struct Outgoing<'a> {
    header: Vec<u8>,
    leaves: Vec<Leaf<'a>>,
}

impl<'a> Outgoing<'a> {
    pub(super) fn new(
        ty: &Type,
        node: Node<'a>,
        prefix: &str,
        metadata: &BTreeMap<String, String>,
    ) -> Result<Self, DataError> {
        let is_reserved =
            |(key, text): &(&String, &String)| *key == VARIANTS || variant_names::is_whole(text);
        if let Some((key, _)) = metadata.iter().find(is_reserved) {
            let error = DataError::unsupported("metadata of your own", format!("{key:?}"));
            return Err(error.note("the names of variants are recorded under it"));
        }
        let mut leaves = named::flatten(ty, node, prefix)?;
        let mut metadata = metadata.clone();
        metadata.extend(variant_names::write(&leaves).map(|text| (VARIANTS.into(), text)));
        for leaf in &leaves {
            within(&leaf.name, || check(leaf))?;
        }
        leaves.sort_by(|a, b| (dtype(a).order, &a.name).cmp(&(dtype(b).order, &b.name)));
        let mut header = json(&leaves, &metadata).map_err(io::Error::from)?;
        // The tensors then start on a multiple of the widest scalar.
        header.resize(header.len().next_multiple_of(size_of::<u64>()), b' ');
        header::check_header_len(header.len() as u64)?;
        Ok(Self { header, leaves })
    }

    /// The bytes that [`write`](Self::write) gives.
    pub(super) fn len(&self) -> usize {
        let lens = self.leaves.iter().map(|leaf| leaf.cells.bytes().len());
        lens.fold(PREFIX as usize + self.header.len(), usize::saturating_add)
    }

    pub(super) fn write(&self, writer: &mut dyn Write) -> io::Result<()> {
        writer.write_all(&(self.header.len() as u64).to_le_bytes())?;
        writer.write_all(&self.header)?;
        for Leaf { cells, .. } in &self.leaves {
            cells.write_little_endian(writer)?;
        }
        Ok(())
    }
}

fn dtype(leaf: &Leaf) -> Dtype {
    Dtype::of(leaf.cells.scalar())
}

fn check(leaf: &Leaf) -> Result<(), DataError> {
    if leaf.name == METADATA {
        let error = DataError::unsupported("another name", "one that the format keeps for itself");
        return Err(error.note("`safetensors::Options::metadata` writes metadata"));
    }
    // Other readers multiply out even the lengths of an empty tensor.
    let mut lengths = leaf.sizes.iter().map(|&size| size.max(1));
    let bytes = lengths.try_fold(leaf.cells.scalar().size(), usize::checked_mul);
    if bytes.is_none_or(|bytes| bytes > isize::MAX as usize) {
        let expected = "lengths that fit in memory without their zeros";
        return Err(DataError::unsupported(expected, Sizes(&leaf.sizes)));
    }
    header::check_rank(&leaf.sizes)
}

fn json(leaves: &[Leaf], metadata: &BTreeMap<String, String>) -> serde_json::Result<Vec<u8>> {
    let mut serializer = serde_json::Serializer::new(Vec::new());
    let mut map = serializer.serialize_map(None)?;
    if !metadata.is_empty() {
        map.serialize_entry(METADATA, metadata)?;
    }
    let mut start = 0;
    for leaf in leaves {
        let end = start + leaf.cells.bytes().len() as u64;
        let info = Info {
            dtype: dtype(leaf).name.into(),
            shape: leaf.sizes.clone(),
            data_offsets: [start, end],
        };
        map.serialize_entry(&leaf.name, &info)?;
        start = end;
    }
    map.end()?;
    Ok(serializer.into_inner())
}
