//! Reads the members of a zip archive as arrays.

use super::directory;
use crate::data::named::{self, Catalog, Rules, variant_names};
use crate::data::{Cells, DataError, Entry, Node, within};
use crate::element::Type;
use crate::npy::decode::Pending;
use crate::npy::header::{Header, up_to};
use crate::npy::{dtype, items};
use crate::storage::memory;
use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read, Seek, SeekFrom};
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

pub(super) const EXTENSION: &str = ".npy";
/// The member that holds the names of variants if they are too long for the archive's comment,
/// and the comment that then stands for them.
pub(super) const NAMES_MEMBER: &str = "__tensor_variants__";
pub(super) const NAMES_ARE_IN_A_MEMBER: &str = "tensor-variants-in __tensor_variants__";
/// What the fields of a large archive may [weigh](dtype::weight), for each of its bytes.
const WEIGHT_PER_BYTE: usize = 32;
/// The memory that inflating takes. The decoder panics if that allocation fails.
const INFLATE_STATE: usize = 128 << 10;

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(super) struct Archive<'r> {
    zip: ZipArchive<&'r mut dyn Source>,
    members: Vec<Member>,
    variant_names: Option<String>,
}

struct Member {
    index: usize,
    /// Without the extension.
    name: String,
    has_extension: bool,
    /// An error matters only if the member is needed.
    header: Result<Header, DataError>,
}

impl Member {
    fn entries(&self) -> Vec<Entry> {
        match &self.header {
            Ok(header) => header.entries(&self.name),
            Err(_) => vec![Entry::new(
                self.name.clone(),
                Err("(not an array)".into()),
                Vec::new(),
            )],
        }
    }
}

impl<'r> Archive<'r> {
    /// Reads the directory, and the header of each member.
    pub(super) fn open(source: &'r mut dyn Source) -> Result<Self, DataError> {
        // Headers deflate a thousandfold, so together they have only so much room.
        let len = usize::try_from(source.seek(SeekFrom::End(0))?).unwrap_or(usize::MAX);
        let room = dtype::MAX_WEIGHT.max(len.saturating_mul(WEIGHT_PER_BYTE));
        let mut zip = directory::read(source, len)?;
        let (mut members, mut weight) = (Vec::new(), 0usize);
        for index in 0..zip.len() {
            let name = zip
                .name_for_index(index)
                .unwrap_or(Err(ZipError::FileNotFound));
            let name = name.map_err(from_zip)?.into_owned();
            if name.ends_with('/') || name == NAMES_MEMBER {
                continue;
            }
            let header = check_can_unpack(&zip, index).and_then(|()| {
                let mut file = zip.by_index(index).map_err(from_zip)?;
                let stated = file.size();
                if file.compression() == CompressionMethod::Stored
                    && file.compressed_size() != stated
                {
                    let expected = format!("the {stated} bytes that the archive states");
                    return Err(DataError::invalid(expected, file.compressed_size()));
                }
                let header = Header::read(&mut file, Some(stated)).map_err(blame_archive)?;
                if header.is_structured() {
                    dtype::check_name(&name)?;
                }
                Ok(header)
            });
            // Other errors wait until the member is needed, but lack of memory is not the member's.
            let header = match header {
                Err(error) if is_out_of_memory(&error) => return Err(error),
                header => header,
            };
            if let Some(header) = header.as_ref().ok().filter(|one| one.weight > 0) {
                let names = header.dtype.columns.len().saturating_mul(name.len());
                weight = weight.saturating_add(header.weight).saturating_add(names);
                dtype::check_weight(weight, room)?;
            }
            memory::reserve(&mut members, 1)?;
            memory::keep_headroom(0)?;
            members.push(Member {
                index,
                name: stem(&name).into(),
                has_extension: name.ends_with(EXTENSION),
                header,
            });
        }
        Ok(Self {
            variant_names: recorded_names(&mut zip, len)?,
            zip,
            members,
        })
    }

    pub(super) fn list(self) -> Result<Vec<Entry>, DataError> {
        let mut entries = Vec::new();
        for member in self.members {
            entries.extend(member.entries());
            if member.has_extension {
                within(&member.name, || member.header)?;
            }
        }
        Ok(entries)
    }

    /// A node of the type `ty`.
    pub(super) fn decode(self, ty: &Type, rules: &Rules) -> Result<Node<'static>, DataError> {
        memory::check_room_for_parts(self.members.len(), directory::BYTES_PER_MEMBER)?;
        let (mut zip, mut members) = (self.zip, self.members);
        let mut entries = Vec::from_iter(members.iter().flat_map(Member::entries));
        if let Some(text) = &self.variant_names {
            variant_names::attach(text, &mut entries)?;
        }
        if rules.prefix.is_empty() {
            name_the_unnamed(&mut members, ty);
        }
        let mut places = Vec::new();
        for (at, member) in members.iter().enumerate() {
            for (column, mut renamed) in member.entries().into_iter().enumerate() {
                renamed.variants = entries[places.len()].variants.take();
                entries[places.len()] = renamed;
                places.push((at, column));
            }
        }
        let mut pending = Vec::from_iter(members.iter().map(|_| Pending::default()));
        let mut read = |position: usize, _| {
            let (at, column) = places[position];
            pending[at].take(column, || read_member(&mut zip, &members[at]))
        };
        let catalog = Catalog {
            options: Some("npz::Options"),
            ..Catalog::new(&entries)
        };
        let result = named::unflatten(ty, &catalog, rules, &mut read);
        result.map_err(|error| cause(&error, members).unwrap_or(error))
    }
}

/// Renames `arr_0` and its like, if `ty` has no names of its own for them.
fn name_the_unnamed(members: &mut [Member], ty: &Type) {
    let taken: HashSet<_> = members.iter().map(|one| one.name.clone()).collect();
    for member in members {
        let name = named::name_of_unnamed(ty, &member.name);
        if let Some(name) = name.filter(|name| !taken.contains(*name)) {
            member.name = name.into();
        }
    }
}

/// The text with the names of variants, in an archive of `len` bytes.
fn recorded_names(
    zip: &mut ZipArchive<&mut dyn Source>,
    len: usize,
) -> Result<Option<String>, DataError> {
    let comment = String::from_utf8_lossy(zip.comment()).into_owned();
    let Some(index) = zip.index_for_name(NAMES_MEMBER) else {
        return Ok(variant_names::is_ours(&comment).then_some(comment));
    };
    check_can_unpack(zip, index)?;
    let mut file = zip.by_index(index).map_err(from_zip)?;
    let text = up_to(len.saturating_mul(WEIGHT_PER_BYTE), &mut file).map_err(blame_archive)?;
    Ok(Some(String::from_utf8_lossy(&text).into_owned()))
}

/// The name of the array in the member called `name`.
pub(super) fn stem(name: &str) -> &str {
    name.strip_suffix(EXTENSION).unwrap_or(name)
}

/// Fails unless the member at `index` is packed in a way that can be read, with memory to do so.
fn check_can_unpack(zip: &ZipArchive<&mut dyn Source>, index: usize) -> Result<(), DataError> {
    const NAMES: [(CompressionMethod, &str); 6] = [
        (CompressionMethod::BZIP2, "bzip2"),
        (CompressionMethod::LZMA, "LZMA"),
        (CompressionMethod::XZ, "xz"),
        (CompressionMethod::ZSTD, "Zstandard"),
        (CompressionMethod::DEFLATE64, "Deflate64"),
        (CompressionMethod::PPMD, "PPMd"),
    ];
    let entry = zip.by_index_data(index).map_err(from_zip)?;
    if entry.encrypted() {
        return Err(DataError::unsupported(
            "a member with no password",
            "an encrypted one",
        ));
    }
    let method = entry.compression();
    if method == CompressionMethod::Stored {
        return Ok(());
    }
    if zip::SUPPORTED_COMPRESSION_METHODS.contains(&method) {
        return Ok(memory::check_room(INFLATE_STATE)?);
    }
    let name = NAMES.iter().find(|(known, _)| *known == method);
    let found = match name {
        Some((_, name)) => format!("the unsupported compression method {name}"),
        None => "an unknown compression method".into(),
    };
    Err(
        DataError::unsupported("a member that is stored or deflated", found)
            .note("`numpy.savez_compressed` deflates"),
    )
}

fn read_member(
    zip: &mut ZipArchive<&mut dyn Source>,
    member: &Member,
) -> Result<Vec<Option<Cells<'static>>>, DataError> {
    let Ok(header) = &member.header else {
        unreachable!("a member without a header has no scalar type, so it is never read")
    };
    check_can_unpack(zip, member.index)?;
    let mut file = zip.by_index(member.index).map_err(from_zip)?;
    let present = file.compression() == CompressionMethod::Stored;
    up_to(header.start as usize, &mut file)
        .and_then(|_| items::read(header, &mut file, present))
        .map_err(blame_archive)
}

/// Why a member has no header, if that is behind one of the faults in `error`.
fn cause(error: &DataError, members: Vec<Member>) -> Option<DataError> {
    let paths: BTreeSet<_> = error.faults().map(DataError::path).collect();
    let blamed = |name: &str| {
        let prefix = format!("{name}.");
        let next = paths.range(&*prefix..).next();
        name.is_empty()
            || paths.contains(name)
            || next.is_some_and(|path| path.starts_with(&prefix))
    };
    let mut members = members.into_iter().filter(|one| blamed(&one.name));
    members.find_map(|one| Some(one.header.err()?.within(one.name)))
}

pub(super) fn from_zip(error: ZipError) -> DataError {
    match error {
        ZipError::Io(error) => blame_archive(error.into()),
        ZipError::InvalidArchive(why) => {
            DataError::invalid("a whole zip archive", "a damaged or cut one").note(why)
        }
        other => DataError::unsupported(
            "a member that is stored or deflated, with no password",
            "another kind",
        )
        .note(other),
    }
}

fn is_out_of_memory(error: &DataError) -> bool {
    error
        .io_error()
        .is_some_and(|cause| cause.kind() == io::ErrorKind::OutOfMemory)
}

/// A bad checksum or stream arrives as an I/O error, though not as one from the system.
fn blame_archive(error: DataError) -> DataError {
    match error.io_error() {
        Some(cause) if cause.raw_os_error().is_none() && !is_out_of_memory(&error) => {
            DataError::invalid("the bytes that the archive states", "others").note(cause)
        }
        _ => error,
    }
}
