//! What the headers of a file, of its bytes or of many shards say, before any tensor is read.

use super::header::Header;
use super::index::{self, Index};
use super::shard::{self, ShardFile, Stamp};
use crate::data::{DataError, Entry};
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{Cursor, ErrorKind};
use std::path::Path;

/// The tensors of one or more shards. A plain file is a checkpoint of one shard.
#[derive(Default)]
pub(super) struct Checkpoint<'a> {
    pub(super) entries: Vec<Entry>,
    /// Where the bytes of each entry are.
    pub(super) places: Vec<Place>,
    pub(super) shards: Vec<Shard<'a>>,
    index_metadata: BTreeMap<String, String>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) shard: usize,
    /// From the start of the shard.
    pub(super) start: u64,
}

pub(super) struct Shard<'a> {
    pub(super) source: Source<'a>,
    pub(super) metadata: BTreeMap<String, String>,
}

pub(super) enum Source<'a> {
    Slice(&'a [u8]),
    Open(File),
    /// There may be more shards than a process can have open.
    Closed(ShardFile),
}

/// Runs `f` on the file or the index at `path`, and names it in any error that names no shard.
pub(super) fn with_checkpoint<T>(
    path: &Path,
    f: impl FnOnce(Checkpoint) -> Result<T, DataError>,
) -> Result<T, DataError> {
    let result = Checkpoint::open(path).and_then(f);
    result.map_err(|error| match error.file() {
        Some(_) => error,
        None => error.in_file(path),
    })
}

impl<'a> Checkpoint<'a> {
    pub(super) fn of_slice(bytes: &'a [u8]) -> Result<Self, DataError> {
        let header = Header::read(&mut Cursor::new(bytes))?;
        Ok(Self::single(header, Source::Slice(bytes)))
    }

    fn open(path: &Path) -> Result<Self, DataError> {
        let mut file;
        if index::is_named(path) {
            file = shard::open_regular(path)?;
            if let Some(index) = Index::read(&file)? {
                return Self::sharded(index, path);
            }
        } else {
            file = File::open(path)?;
        }
        Ok(Self::single(Header::read(&mut file)?, Source::Open(file)))
    }

    fn single(header: Header, source: Source<'a>) -> Self {
        let (metadata, place) = (header.metadata, |start| Place { shard: 0, start });
        Self {
            entries: header.entries,
            places: header.starts.into_iter().map(place).collect(),
            shards: vec![Shard { source, metadata }],
            index_metadata: BTreeMap::new(),
        }
    }

    /// The index decides: a tensor that it does not place in a shard is not taken from there.
    fn sharded(index: Index, path: &Path) -> Result<Self, DataError> {
        let (mut all, mut shards) = (Self::default(), Shards::default());
        let mut spellings = HashMap::new();
        let folder = path.parent().unwrap_or(Path::new(""));
        for (name, spelling) in &index.tensors {
            let shard = match spellings.get(spelling) {
                Some(&shard) => shard,
                None => {
                    let path = folder.join(spelling);
                    let shard = shards.add(&path).map_err(|error| blame(error, &path))?;
                    *spellings.entry(spelling).or_insert(shard)
                }
            };
            let Some((entry, start)) = shards.tensors[shard].remove(name) else {
                let error = DataError::invalid("a tensor of this name", "none");
                let error = error.note("the index places it in this shard");
                return Err(error.within(name).in_file(&folder.join(spelling)));
            };
            all.entries.push(entry);
            all.places.push(Place { shard, start });
        }
        Ok(Self {
            shards: shards.opened,
            index_metadata: index.metadata,
            ..all
        })
    }

    /// Python's `save_model` stores a tied weight once, and records each name that it dropped as a
    /// key whose text is the name that it kept.
    pub(super) fn ties(&self) -> Vec<(&str, &str)> {
        let shards = self.shards.iter().flat_map(|shard| &shard.metadata);
        let pairs = self.index_metadata.iter().chain(shards);
        pairs.map(|(key, text)| (&**key, &**text)).collect()
    }

    /// Each key has the index's text, or else that of the first shard with one.
    pub(super) fn into_metadata(self) -> BTreeMap<String, String> {
        let shards = self.shards.into_iter().rev();
        let mut all = BTreeMap::new();
        all.extend(shards.flat_map(|shard| shard.metadata));
        all.extend(self.index_metadata);
        all
    }
}

/// The shards that an index has named so far. Each header is read once, under however many names.
#[derive(Default)]
struct Shards<'a> {
    opened: Vec<Shard<'a>>,
    /// For each shard, the entries that the index has yet to name, and where they start.
    tensors: Vec<HashMap<String, (Entry, u64)>>,
    positions: HashMap<Stamp, usize>,
}

impl Shards<'_> {
    /// The position of the shard at `path`.
    fn add(&mut self, path: &Path) -> Result<usize, DataError> {
        let (closed, mut file) = ShardFile::open(path)?;
        if let Some(&position) = self.positions.get(&closed.stamp) {
            return Ok(position);
        }
        let (header, position) = (Header::read(&mut file)?, self.opened.len());
        let tensors = header.entries.into_iter().zip(header.starts);
        let by_name = tensors.map(|tensor| (tensor.0.name().into(), tensor));
        self.tensors.push(by_name.collect());
        self.positions.insert(closed.stamp.clone(), position);
        self.opened.push(Shard {
            source: Source::Closed(closed),
            metadata: header.metadata,
        });
        Ok(position)
    }
}

/// Names the shard that could not be opened, and the likely reason.
fn blame(error: DataError, shard: &Path) -> DataError {
    let error = error.in_file(shard);
    if shard.extension().is_some_and(|end| end == "bin") {
        error.note(
            "a `.bin` shard is a PyTorch pickle, which is never read: \
             load the model's `model.safetensors.index.json`",
        )
    } else if (error.io_error()).is_some_and(|error| error.kind() == ErrorKind::NotFound) {
        error.note("the index names this shard")
    } else {
        error
    }
}
