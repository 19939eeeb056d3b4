//! Arrays as the members of a zip archive.

use super::decode::Pending;
use super::encode::Encoded;
use super::header::{Header, up_to};
use super::{directory, dtype, items};
use crate::data::named::{self, Rules};
use crate::data::{Cells, DataError, Entry, Node, within};
use crate::element::{Kind, Type};
use crate::storage::memory;
use std::collections::{BTreeSet, HashSet};
use std::io::{self, Read, Seek, SeekFrom, Write};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, System, ZipArchive, ZipWriter};

const EXTENSION: &str = ".npy";
/// NumPy calls the arrays that it is given without names `arr_0`, `arr_1` and so on.
const UNNAMED: &str = "arr_";
/// What the fields of a large archive may [weigh](dtype::weight), for each of its bytes.
const WEIGHT_PER_BYTE: usize = 32;
/// The memory that deflating and inflating take. Both panic if they cannot have it.
const DEFLATE_STATE: usize = 448 << 10;
const INFLATE_STATE: usize = 128 << 10;

pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

pub(super) struct Archive<'r> {
    zip: ZipArchive<&'r mut dyn Source>,
    members: Vec<Member>,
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
            if name.ends_with('/') {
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
            // This says nothing about the member, so it cannot wait until that is needed.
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
        Ok(Self { zip, members })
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
    pub(super) fn decode(mut self, ty: &Type) -> Result<Node<'static>, DataError> {
        memory::check_room_for_parts(self.members.len(), directory::BYTES_PER_MEMBER)?;
        self.name_the_unnamed(ty);
        let Self { mut zip, members } = self;
        let (mut entries, mut places) = (Vec::new(), Vec::new());
        for (at, member) in members.iter().enumerate() {
            for (column, entry) in member.entries().into_iter().enumerate() {
                entries.push(entry);
                places.push((at, column));
            }
        }
        let mut pending = Vec::from_iter(members.iter().map(|_| Pending::default()));
        let mut read = |position: usize, _| {
            let (at, column) = places[position];
            pending[at].take(column, || read_member(&mut zip, &members[at]))
        };
        let result = named::unflatten(ty, &entries, Rules::default(), &mut read);
        result.map_err(|error| cause(&error, members).unwrap_or(error))
    }

    /// Renames `arr_0` and its like, if `ty` has no names of its own for them.
    fn name_the_unnamed(&mut self, ty: &Type) {
        let taken: HashSet<_> = self.members.iter().map(|one| one.name.clone()).collect();
        for member in &mut self.members {
            let name = match (&ty.0, member.name.strip_prefix(UNNAMED)) {
                (Kind::Array(..) | Kind::AnyArray | Kind::Sum(_), Some("0")) => "",
                (Kind::List(..), Some(number)) if number.parse::<usize>().is_ok() => number,
                (Kind::Record(_), Some(number))
                    if number.parse::<usize>().is_ok() && ty.names().contains(&number) =>
                {
                    number
                }
                _ => continue,
            };
            if !taken.contains(name) {
                member.name = name.into();
            }
        }
    }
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

/// The name of the member that holds the array called `name`.
pub(super) fn file_name(name: &str) -> Result<String, DataError> {
    /// A member's whole header must fit in 64 KiB.
    const MAX_NAME: usize = 65_000;
    if name.is_empty() {
        Ok(format!("{UNNAMED}0{EXTENSION}"))
    } else if name.len() > MAX_NAME {
        Err(DataError::unsupported(
            format!("a name of at most {MAX_NAME} bytes"),
            name.len(),
        ))
    } else if name.contains('\0') {
        let error = DataError::unsupported("a name without a NUL", format!("{name:?}"));
        Err(error.note("Python would cut it there"))
    } else {
        Ok(format!("{name}{EXTENSION}"))
    }
}

/// The most bytes that [`write`] gives for `members` that are not compressed.
pub(super) fn stored_len(members: &[(String, Encoded)]) -> usize {
    /// The records around one member, and those at the end, with room for 64-bit sizes.
    const RECORDS: usize = 160;
    let len = |(name, array): &(String, Encoded)| array.len() + 2 * name.len() + RECORDS;
    members.iter().map(len).fold(RECORDS, usize::saturating_add)
}

pub(super) fn write(
    members: &[(String, Encoded)],
    method: CompressionMethod,
    writer: &mut dyn Write,
) -> Result<(), DataError> {
    /// Sizes take 64 bits well before they must, since deflating can make data longer.
    const LARGE: usize = i32::MAX as usize;
    // These options have a fixed date.
    let options = SimpleFileOptions::DEFAULT
        .system(System::Unix)
        .compression_method(method);
    let from_zip = |error| match error {
        ZipError::Io(error) => error.into(),
        other => DataError::unsupported("members that an archive can hold", other),
    };
    memory::check_room_for_parts(members.len(), directory::BYTES_PER_MEMBER)?;
    let mut zip = ZipWriter::new_stream(UntilFailure(Some(writer)));
    for (name, array) in members {
        let options = options.large_file(array.len() > LARGE);
        if method != CompressionMethod::Stored {
            memory::check_room(DEFLATE_STATE)?;
        }
        zip.start_file(name, options).map_err(from_zip)?;
        array.write(&mut zip)?;
    }
    zip.finish().map(drop).map_err(from_zip)
}

/// Discards what follows a failure. A dropped `ZipWriter` tries to finish, and prints any error.
struct UntilFailure<'w>(Option<&'w mut dyn Write>);

impl Write for UntilFailure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(writer) = self.0.take() {
            writer.write_all(bytes)?;
            self.0 = Some(writer);
        }
        Ok(bytes.len())
    }

    /// Whoever owns the writer flushes it.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
