//! The bytes of one leaf: `b`, the version, the rank, the type, the lengths, then the elements.

use super::input::Source;
use super::layout::{Slot, is_storable};
use super::leaf::{Bytes, Incoming, MAX_RANK, Outgoing, Piece, byte_len};
use crate::data::{DataError, Sizes};
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use std::io::{self, Read, Write};

pub(super) const MARK: u8 = b'b';
const VERSION: u8 = 2;
/// The bytes before the lengths.
const PREFIX: usize = 7;

fn label(scalar: ScalarType) -> [u8; 4] {
    let (mut label, name) = ([b' '; 4], scalar.name().as_bytes());
    label[4 - name.len()..].copy_from_slice(name);
    label
}

/// The bytes that [`write`] gives, if it succeeds.
pub(super) fn written_len(leaves: &[Outgoing]) -> usize {
    let len = |leaf: &Outgoing| PREFIX + 8 * leaf.sizes.len() + leaf.byte_len().unwrap_or(0);
    leaves.iter().map(len).fold(0, usize::saturating_add)
}

/// The leaves must have passed [`Outgoing::check`].
pub(super) fn write(writer: &mut dyn Write, leaves: &[Outgoing]) -> Result<(), DataError> {
    for leaf in leaves {
        writer.write_all(&header(leaf.scalar, &leaf.final_sizes()))?;
        write_cells(writer, leaf)?;
    }
    Ok(())
}

pub(super) fn header(scalar: ScalarType, sizes: &[usize]) -> Vec<u8> {
    let lengths = sizes.iter().flat_map(|&size| (size as u64).to_le_bytes());
    [MARK, VERSION, sizes.len() as u8]
        .into_iter()
        .chain(label(scalar))
        .chain(lengths)
        .collect()
}

pub(super) fn write_cells(writer: &mut dyn Write, leaf: &Outgoing) -> Result<(), DataError> {
    if leaf.pieces.is_empty() {
        let bytes = leaf.byte_len()?;
        write_piece(writer, &Piece::Zeros { bytes })?;
    }
    Ok(leaf
        .pieces
        .iter()
        .try_for_each(|piece| write_piece(writer, piece))?)
}

fn write_piece(writer: &mut dyn Write, piece: &Piece) -> io::Result<()> {
    match piece {
        Piece::Zeros { bytes } => {
            io::copy(&mut io::repeat(0).take(*bytes as u64), writer).map(drop)
        }
        Piece::Cells(cells) => cells.write_little_endian(writer),
    }
}

pub(super) struct Header {
    pub(super) scalar: ScalarType,
    pub(super) sizes: Vec<usize>,
}

impl std::fmt::Display for Header {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", Sizes(&self.sizes), self.scalar)
    }
}

/// The header is compared first, so a wrong file is refused before its elements are read.
pub(super) fn read(input: &mut Source, slot: Option<&Slot>) -> Result<Incoming, DataError> {
    let header = read_header(input)?;
    if let Some(slot) = slot.filter(|slot| !slot.admits(header.scalar, &header.sizes)) {
        return Err(DataError::mismatch(slot, header));
    }
    let bytes = Bytes::Read(elements(input, &header)?);
    let Header { scalar, sizes } = header;
    Ok(Incoming {
        scalar,
        sizes,
        bytes,
    })
}

pub(super) fn read_header(input: &mut Source) -> Result<Header, DataError> {
    let start = input.offset();
    let [_, version, rank, name @ ..] = header_bytes::<PREFIX>(input)?;
    if version != VERSION {
        let expected = format!("format version {VERSION}");
        let error = DataError::malformed(start + 1, expected, format!("version {version}"));
        return Err(match version.is_ascii_graphic() {
            true => error.note("whatever starts with `b` is a binary value"),
            false => error,
        });
    }
    if usize::from(rank) > MAX_RANK {
        return Err(DataError::malformed(
            start + 2,
            format!("at most {MAX_RANK} axes"),
            rank,
        ));
    }
    let named = |&scalar: &_| is_storable(scalar) && label(scalar) == name;
    let scalar = ScalarType::ALL.into_iter().find(named).ok_or_else(|| {
        let found = format!("\"{}\"", name.escape_ascii());
        DataError::malformed(start + 3, "the name of a scalar type", found)
    })?;
    let sizes = (0..rank).map(|_| length(input)).collect::<Result<_, _>>()?;
    Ok(Header { scalar, sizes })
}

fn length(input: &mut Source) -> Result<usize, DataError> {
    let start = input.offset();
    let len = i64::from_le_bytes(header_bytes(input)?);
    usize::try_from(len).map_err(|_| DataError::malformed(start, "the length of an axis", len))
}

fn header_bytes<const N: usize>(input: &mut Source) -> Result<[u8; N], DataError> {
    let (mut bytes, mut filled) = ([0; N], 0);
    input.take(N, |chunk| {
        bytes[filled..][..chunk.len()].copy_from_slice(chunk);
        filled += chunk.len();
        Ok(())
    })?;
    if filled < N {
        return Err(DataError::malformed(
            input.offset(),
            "the rest of a header",
            "the end of the data",
        ));
    }
    Ok(bytes)
}

fn elements(input: &mut Source, header: &Header) -> Result<Buffer<u8>, DataError> {
    let start = input.offset();
    let len = byte_len(header.scalar, &header.sizes)
        .ok_or_else(|| DataError::malformed(start, "an array that fits in memory", header))?;
    // A header may lie, so the buffer grows only with the bytes that are really there.
    let mut bytes = Buffer::with_capacity(input.known_left().min(len as u64) as usize)?;
    input.take(len, |chunk| {
        bytes.reserve_up_to(chunk.len(), len)?;
        bytes.extend_from_slice(chunk)
    })?;
    if bytes.len() < len {
        let (expected, found) = (
            format!("{len} bytes of {header}"),
            format!("only {}", bytes.len()),
        );
        return Err(DataError::malformed(start, expected, found).note("the data is cut short"));
    }
    header.scalar.swap_if_big_endian(&mut bytes);
    Ok(bytes)
}
