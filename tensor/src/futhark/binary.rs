//! The bytes of one leaf: `b`, the version, the rank, the type, the lengths, then the elements.

use super::layout::Slot;
use super::leaf::{Incoming, Outgoing, Piece, byte_len};
use crate::data::{DataError, Sizes, within};
use crate::scalar::ScalarType;
use crate::storage::Buffer;
use std::io::{self, BufRead, ErrorKind, Read, Write};

const MARK: u8 = b'b';
const VERSION: u8 = 2;
/// Futhark reads the rank as a signed byte.
const MAX_RANK: usize = i8::MAX as usize;
/// The bytes before the lengths.
const PREFIX: usize = 7;

fn label(scalar: ScalarType) -> [u8; 4] {
    let (mut label, name) = ([b' '; 4], scalar.name().as_bytes());
    label[4 - name.len()..].copy_from_slice(name);
    label
}

/// Converts between the host's byte order and the format's, which is little-endian.
fn swap_if_big_endian(bytes: &mut [u8], scalar: ScalarType) {
    if cfg!(target_endian = "big") {
        bytes
            .chunks_exact_mut(scalar.size())
            .for_each(<[u8]>::reverse);
    }
}

/// The bytes that [`write`] gives, if it succeeds.
pub(super) fn written_len(leaves: &[Outgoing]) -> usize {
    let len = |leaf: &Outgoing| PREFIX + 8 * leaf.sizes.len() + leaf.byte_len().unwrap_or(0);
    leaves.iter().map(len).fold(0, usize::saturating_add)
}

pub(super) fn write(writer: &mut dyn Write, leaves: &[Outgoing]) -> Result<(), DataError> {
    let headers: Vec<_> = leaves.iter().map(header).collect::<Result<_, _>>()?;
    for (leaf, header) in leaves.iter().zip(headers) {
        writer.write_all(&header)?;
        if leaf.pieces.is_empty() {
            write_piece(
                writer,
                &Piece::Zeros {
                    bytes: leaf.byte_len()?,
                },
                leaf.scalar,
            )?;
        }
        for piece in &leaf.pieces {
            write_piece(writer, piece, leaf.scalar)?;
        }
    }
    Ok(())
}

fn header(leaf: &Outgoing) -> Result<Vec<u8>, DataError> {
    let sizes = leaf.final_sizes();
    if sizes.len() > MAX_RANK {
        return Err(DataError::unsupported(
            format!("at most {MAX_RANK} axes"),
            sizes.len(),
        ));
    }
    leaf.byte_len()?;
    let mut header = vec![MARK, VERSION, sizes.len() as u8];
    header.extend(label(leaf.scalar));
    for size in sizes {
        let size =
            i64::try_from(size).map_err(|_| DataError::unsupported("lengths below 2^63", leaf))?;
        header.extend(size.to_le_bytes());
    }
    Ok(header)
}

fn write_piece(writer: &mut dyn Write, piece: &Piece, scalar: ScalarType) -> io::Result<()> {
    match piece {
        Piece::Zeros { bytes } => {
            io::copy(&mut io::repeat(0).take(*bytes as u64), writer).map(drop)
        }
        Piece::Cells(cells) if cfg!(target_endian = "little") => writer.write_all(cells.bytes()),
        Piece::Cells(cells) => {
            let mut bytes = cells.bytes().to_vec();
            swap_if_big_endian(&mut bytes, scalar);
            writer.write_all(&bytes)
        }
    }
}

/// A stream of leaves, which whitespace may surround.
pub(super) struct Input<'r> {
    reader: &'r mut dyn BufRead,
    offset: u64,
    /// The stream is known to be this long. It may be longer.
    known_len: u64,
}

struct Header {
    scalar: ScalarType,
    sizes: Vec<usize>,
}

impl std::fmt::Display for Header {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", Sizes(&self.sizes), self.scalar)
    }
}

impl<'r> Input<'r> {
    pub(super) fn new(reader: &'r mut dyn BufRead, known_len: u64) -> Self {
        Self {
            reader,
            offset: 0,
            known_len,
        }
    }

    /// One leaf for each slot, and then the end.
    pub(super) fn read_all(mut self, slots: &[Slot]) -> Result<Vec<Incoming>, DataError> {
        let leaves = slots
            .iter()
            .map(|slot| within(&slot.path, || self.leaf(slot)));
        let leaves = leaves.collect::<Result<_, _>>()?;
        let end = "the end of the data";
        match self.skip_whitespace()? {
            None => Ok(leaves),
            Some(MARK) => {
                Err(DataError::mismatch(end, self.header()?).note("a value is left over"))
            }
            Some(_) => Err(DataError::malformed(self.offset, end, self.excerpt()?)),
        }
    }

    /// The header is compared first, so a wrong file is refused before its elements are read.
    fn leaf(&mut self, slot: &Slot) -> Result<Incoming, DataError> {
        let header = match self.skip_whitespace()? {
            Some(MARK) => self.header()?,
            None => return Err(DataError::mismatch(slot, "the end of the data")),
            Some(_) => {
                let expected = format!("{slot} in Futhark's binary format");
                let error = DataError::malformed(self.offset, expected, self.excerpt()?);
                return Err(error.note("`futhark dataset -b` converts Futhark text"));
            }
        };
        if !slot.admits(header.scalar, &header.sizes) {
            return Err(DataError::mismatch(slot, header));
        }
        let bytes = self.elements(&header)?;
        Ok(Incoming {
            scalar: header.scalar,
            sizes: header.sizes,
            bytes,
        })
    }

    fn header(&mut self) -> Result<Header, DataError> {
        let start = self.offset;
        let [_, version, rank, name @ ..] = self.header_bytes::<PREFIX>()?;
        if version != VERSION {
            let (expected, found) = (
                format!("format version {VERSION}"),
                format!("version {version}"),
            );
            return Err(DataError::malformed(start + 1, expected, found));
        }
        if usize::from(rank) > MAX_RANK {
            return Err(DataError::malformed(
                start + 2,
                format!("at most {MAX_RANK} axes"),
                rank,
            ));
        }
        let named = |&scalar: &_| scalar != ScalarType::Bf16 && label(scalar) == name;
        let scalar = ScalarType::ALL.into_iter().find(named).ok_or_else(|| {
            DataError::malformed(start + 3, "the name of a scalar type", quoted(&name))
        })?;
        let sizes = (0..rank).map(|_| self.length()).collect::<Result<_, _>>()?;
        Ok(Header { scalar, sizes })
    }

    fn length(&mut self) -> Result<usize, DataError> {
        let start = self.offset;
        let len = i64::from_le_bytes(self.header_bytes()?);
        usize::try_from(len).map_err(|_| DataError::malformed(start, "the length of an axis", len))
    }

    fn header_bytes<const N: usize>(&mut self) -> Result<[u8; N], DataError> {
        let (mut bytes, mut filled) = ([0; N], 0);
        self.take(N, |chunk| {
            bytes[filled..][..chunk.len()].copy_from_slice(chunk);
            filled += chunk.len();
        })?;
        if filled < N {
            return Err(DataError::malformed(
                self.offset,
                "the rest of a header",
                "the end of the data",
            ));
        }
        Ok(bytes)
    }

    fn elements(&mut self, header: &Header) -> Result<Buffer<u8>, DataError> {
        let start = self.offset;
        let len = byte_len(header.scalar, &header.sizes)
            .ok_or_else(|| DataError::malformed(start, "an array that fits in memory", header))?;
        // A header may lie, so the buffer grows only with the bytes that are really there.
        let present = self.known_len.saturating_sub(start).min(len as u64);
        let mut bytes = Buffer::with_capacity(present as usize);
        self.take(len, |chunk| bytes.extend_from_slice(chunk))?;
        if bytes.len() < len {
            let (expected, found) = (
                format!("{len} bytes of {header}"),
                format!("only {}", bytes.len()),
            );
            return Err(DataError::malformed(start, expected, found).note("the data is cut short"));
        }
        swap_if_big_endian(&mut bytes, header.scalar);
        Ok(bytes)
    }

    /// Hands `sink` the next `len` bytes, or as many as there are.
    fn take(&mut self, mut len: usize, mut sink: impl FnMut(&[u8])) -> io::Result<()> {
        while len > 0 {
            let taken = self.consume(|available| {
                let chunk = &available[..len.min(available.len())];
                sink(chunk);
                chunk.len()
            })?;
            if taken == 0 {
                break;
            }
            len -= taken;
        }
        Ok(())
    }

    /// The first byte that is not whitespace, which stays unread.
    fn skip_whitespace(&mut self) -> io::Result<Option<u8>> {
        loop {
            let mut next = None;
            let skipped = self.consume(|available| {
                let rest = available.trim_ascii_start();
                next = rest.first().copied();
                available.len() - rest.len()
            })?;
            if next.is_some() || skipped == 0 {
                return Ok(next);
            }
        }
    }

    /// The next few bytes, for a message.
    fn excerpt(&mut self) -> io::Result<String> {
        let mut text = String::new();
        self.consume(|available| {
            text = quoted(&available[..available.len().min(12)]);
            0
        })?;
        Ok(text)
    }

    /// Shows `f` some bytes, none only at the end, and moves past as many as it says.
    fn consume(&mut self, f: impl FnOnce(&[u8]) -> usize) -> io::Result<usize> {
        let used = loop {
            match self.reader.fill_buf() {
                Ok(available) => break f(available),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        };
        self.reader.consume(used);
        self.offset += used as u64;
        Ok(used)
    }
}

fn quoted(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii())
}
