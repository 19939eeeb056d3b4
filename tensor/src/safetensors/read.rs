//! The tensors that a type asks for, each read into its own memory or found in a mapping.

use super::checkpoint::{Checkpoint, Place, Source};
use super::mapping::{Mapping, Unchanging};
use super::values;
use crate::data::named::{self, Catalog, Rules};
use crate::data::{self, Cells, DataError, Entry, Node};
use crate::element::Type;
use crate::scalar::ScalarType;
use crate::shape;
use crate::storage::Buffer;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// A node of the type `ty`. Files are mapped if there is a `promise`.
pub(super) fn node(
    checkpoint: &Checkpoint,
    ty: &Type,
    rules: &Rules,
    promise: Option<Unchanging>,
) -> Result<Node<'static>, DataError> {
    let catalog = Catalog {
        entries: &checkpoint.entries,
        ties: checkpoint.ties(),
        options: Some("safetensors::Options"),
        suggests_conversions: true,
    };
    let mut reader = Reader {
        checkpoint,
        promise,
        mappings: checkpoint.shards.iter().map(|_| None).collect(),
        last: None,
    };
    let mut node = named::unflatten(ty, &catalog, rules, &mut |position, wanted| {
        let source = &checkpoint.shards[checkpoint.places[position].shard].source;
        reader.read(position, wanted).map_err(|error| match source {
            Source::Closed(file) => error.in_file(&file.path),
            _ => error,
        })
    })?;
    if promise.is_some() {
        values::keep_shared(&mut node)?;
    }
    Ok(node)
}

/// Opens or maps each shard when it is needed.
struct Reader<'c> {
    checkpoint: &'c Checkpoint<'c>,
    promise: Option<Unchanging>,
    mappings: Vec<Option<Mapping>>,
    /// The one shard that is kept open, since the next tensor is likely to be in it too.
    last: Option<(usize, File)>,
}

impl Reader<'_> {
    fn read(&mut self, position: usize, wanted: ScalarType) -> Result<Cells<'static>, DataError> {
        let entry = &self.checkpoint.entries[position];
        let Place { shard, start } = self.checkpoint.places[position];
        if let Some(mapping) = &self.mappings[shard] {
            return shared(mapping, start, entry, wanted);
        }
        let file = match &self.checkpoint.shards[shard].source {
            Source::Slice(bytes) => return copied(Cursor::new(bytes), start, entry, wanted),
            Source::Open(file) => file,
            Source::Closed(closed) => {
                let open = self.last.take().filter(|(last, _)| *last == shard);
                let file = open.map_or_else(|| closed.reopen(), |(_, file)| Ok(file))?;
                &self.last.insert((shard, file)).1
            }
        };
        let Some(promise) = self.promise else {
            return copied(file, start, entry, wanted);
        };
        let mapping = self.mappings[shard].insert(Mapping::new(file, promise)?);
        shared(mapping, start, entry, wanted)
    }
}

/// The cells of `entry` where they lie, or else a copy.
fn shared(
    mapping: &Mapping,
    start: u64,
    entry: &Entry,
    wanted: ScalarType,
) -> Result<Cells<'static>, DataError> {
    if entry.scalar_type() == Some(wanted)
        && let Some(column) = mapping.column(start, wanted, shape::count(entry.sizes()))
    {
        return Ok(Cells::Shared(column));
    }
    copied(Cursor::new(mapping.bytes()), start, entry, wanted)
}

fn copied(
    mut source: impl Read + Seek,
    start: u64,
    entry: &Entry,
    wanted: ScalarType,
) -> Result<Cells<'static>, DataError> {
    let count = shape::count(entry.sizes());
    source.seek(SeekFrom::Start(start))?;
    Ok(match entry.scalar_type() {
        Some(stored) if stored != wanted => data::converted(wanted, count, &mut |piece| {
            cells(&mut source, stored, piece.len())
        })?,
        _ => cells(&mut source, wanted, count)?,
    })
}

/// The header has shown that the source holds this many.
fn cells(source: &mut dyn Read, scalar: ScalarType, count: usize) -> io::Result<Cells<'static>> {
    let mut bytes = Buffer::zeroed(count * scalar.size())?;
    source.read_exact(&mut bytes)?;
    scalar.swap_if_big_endian(&mut bytes);
    Ok(Cells::from_bytes(scalar, bytes))
}
