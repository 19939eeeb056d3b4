//! The directory of a zip archive, checked against the rest of the file.

use super::archive::{Source, from_zip, stem};
use crate::data::DataError;
use crate::npy::header::{MAGIC, other_format, up_to};
use crate::storage::memory;
use std::collections::HashSet;
use std::io::SeekFrom;
use zip::ZipArchive;

/// The record that ends an archive has this many bytes, before a comment.
const END_LEN: usize = 22;
const END: &[u8] = b"PK\x05\x06";
/// A member's entry in the directory has this many, before its name.
const ENTRY_LEN: usize = 46;
const ENTRY: &[u8] = b"PK\x01\x02";
/// The header in front of a member's data has this many, before its name.
const LOCAL_LEN: usize = 30;
/// About the memory that describes one member, in the zip crate or here.
pub(super) const BYTES_PER_MEMBER: usize = 1024;

/// The directory of an archive of `len` bytes that fills `source`. Its members share no name or
/// bytes, and each has the name that its own header gives.
pub(super) fn read(
    source: &mut dyn Source,
    len: usize,
) -> Result<ZipArchive<&mut dyn Source>, DataError> {
    source.rewind()?;
    let first = up_to(MAGIC.len(), source)?;
    if !first.starts_with(b"PK") {
        return Err(other_format("a zip archive", &first));
    }
    check_room(source, len)?;

    let mut zip = ZipArchive::new(&mut *source).map_err(from_zip)?;
    // This also shows that the bytes of each member are inside the file.
    let overlap = zip.has_overlapping_entries();
    let (comment, start) = (zip.comment().len(), zip.central_directory_start());
    let header_start = |index| zip.by_index_data(index).map(|entry| entry.header_start());
    let headers: Result<Vec<_>, _> = (0..zip.len()).map(header_start).collect();
    let (headers, has_duplicates) = (headers.map_err(from_zip)?, zip.has_duplicate_names());
    drop(zip);

    source.seek(SeekFrom::End(-((END_LEN + comment) as i64)))?;
    if up_to(END.len(), source)? != END {
        return Err(DataError::invalid(
            "the end of the data",
            "more after the archive",
        ));
    }
    let names = names(source, start)?;
    check_distinct(&names, has_duplicates)?;
    if names.len() != headers.len() || (names.is_empty() && !first.starts_with(END)) {
        let expected = format!("the {} members that the archive states", headers.len());
        return Err(DataError::invalid(expected, "another number"));
    }
    if overlap.map_err(from_zip)? {
        return Err(DataError::invalid(
            "members with bytes of their own",
            "some that overlap",
        ));
    }
    for (name, header) in names.iter().zip(headers) {
        check_own_name(source, header, name)?;
    }
    ZipArchive::new(source).map_err(from_zip)
}

/// The little-endian number in `bytes`.
fn number(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .rfold(0, |number, &byte| number << 8 | usize::from(byte))
}

/// The zip crate aborts if it has no room for the directory.
fn check_room(source: &mut dyn Source, len: usize) -> Result<(), DataError> {
    let most = END_LEN + usize::from(u16::MAX);
    source.seek(SeekFrom::Start(len.saturating_sub(most) as u64))?;
    let tail = up_to(most, source)?;
    if let Some(end) = tail.windows(END_LEN).rfind(|end| end.starts_with(END)) {
        let most = number(&end[12..16]).min(len) / ENTRY_LEN;
        let members = match number(&end[10..12]) {
            0xffff => most,
            stated => stated.min(most),
        };
        memory::check_room_for_parts(members, BYTES_PER_MEMBER)?;
    }
    Ok(())
}

/// The name in each entry from `start` on, however many the archive says that there are.
fn names(source: &mut dyn Source, start: u64) -> Result<Vec<Vec<u8>>, DataError> {
    source.seek(SeekFrom::Start(start))?;
    let mut names = Vec::new();
    loop {
        let entry = up_to(ENTRY_LEN, source)?;
        if entry.len() < ENTRY_LEN || !entry.starts_with(ENTRY) {
            return Ok(names);
        }
        memory::reserve(&mut names, 1)?;
        names.push(up_to(number(&entry[28..30]), source)?);
        // The extra fields and the comment.
        up_to(number(&entry[30..32]) + number(&entry[32..34]), source)?;
    }
}

/// Names whose bytes differ can still be one name, which only `has_duplicates` tells.
fn check_distinct(names: &[Vec<u8>], has_duplicates: bool) -> Result<(), DataError> {
    if !has_duplicates {
        return Ok(());
    }
    let (error, mut seen) = (
        DataError::invalid("one member of each name", "two of one"),
        HashSet::new(),
    );
    Err(match names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => {
            let name = String::from_utf8_lossy(name);
            error
                .note(format!("both are called `{name}`"))
                .within(stem(&name))
        }
        None => error,
    })
}

/// No checksum covers a name, so its second copy is all that shows damage.
fn check_own_name(source: &mut dyn Source, header: u64, name: &[u8]) -> Result<(), DataError> {
    source.seek(SeekFrom::Start(header))?;
    let fixed = up_to(LOCAL_LEN, source)?;
    let own = up_to(fixed.get(26..28).map_or(0, number), source)?;
    if own == name {
        return Ok(());
    }
    let (name, own) = (String::from_utf8_lossy(name), String::from_utf8_lossy(&own));
    let expected = format!("the name {name:?}, as in the archive's directory");
    let found = format!("{own:?} in the member's own header");
    Err(DataError::malformed(header + LOCAL_LEN as u64, expected, found).within(stem(&name)))
}
