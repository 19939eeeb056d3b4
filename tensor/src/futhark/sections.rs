//! A binary file as a section for each leaf, for sharded tensors.

use super::binary::{self, Header, MARK};
use super::input::Input;
use super::layout::LeafLayout;
use super::leaf::{Bytes, Incoming, byte_len};
use super::{decode, encode};
use crate::data::sections::{Section, Sectioned, Slab, WriteCells};
use crate::data::{DataError, Node, within};
use crate::element::Type;
use crate::storage::Buffer;
use std::fs::File;
use std::io::{BufReader, Read, Seek};

pub(crate) struct Futhark;

fn parse(header: &[u8]) -> Result<Header, DataError> {
    binary::read_header(&mut Input::new(header, header.len() as u64))
}

/// The next byte that is not white space, which Futhark's executables put after each array.
fn next_byte(file: &mut BufReader<&mut File>) -> Result<Option<u8>, DataError> {
    let mut bytes = file.bytes();
    Ok(bytes
        .find(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace))
        .transpose()?)
}

impl Sectioned for Futhark {
    const NAME: &str = "futhark";

    fn headers(file: &mut File, ty: &Type) -> Result<Vec<(u64, Vec<u8>)>, DataError> {
        let (len, mut file, mut all) = (
            file.metadata()?.len(),
            BufReader::with_capacity(64, file),
            Vec::new(),
        );
        for slot in LeafLayout::of(ty, false)?.slots {
            let mut header = match next_byte(&mut file)? {
                Some(MARK) => vec![MARK],
                Some(_) => {
                    return Err(DataError::unsupported("Futhark's binary format", "text")
                        .note("text has no offsets for each rank to read from"));
                }
                None => {
                    return Err(
                        DataError::mismatch(&slot, "the end of the data").within(&slot.path)
                    );
                }
            };
            (&mut file).take(6).read_to_end(&mut header)?;
            let rank = header.get(2).map_or(0, |&rank| u64::from(rank));
            (&mut file).take(8 * rank).read_to_end(&mut header)?;
            let (start, found) = (
                file.stream_position()?,
                within(&slot.path, || parse(&header))?,
            );
            if !slot.admits(found.scalar, &found.sizes) {
                return Err(DataError::mismatch(&slot, found).within(&slot.path));
            }
            let left = len.saturating_sub(start);
            let Some(bytes) =
                byte_len(found.scalar, &found.sizes).filter(|&bytes| bytes as u64 <= left)
            else {
                let error = DataError::malformed(
                    start,
                    format!("the cells of {found}"),
                    format!("only {left} bytes"),
                );
                return Err(error.note("the data is cut short"));
            };
            file.seek_relative(bytes as i64)?;
            all.push((start, header));
        }
        match next_byte(&mut file)? {
            Some(_) => Err(DataError::malformed(
                file.stream_position()? - 1,
                "the end of the data",
                "more",
            )),
            None => Ok(all),
        }
    }

    fn section(start: u64, header: Vec<u8>) -> Result<Section, DataError> {
        let Header { scalar, sizes } = parse(&header)?;
        Ok(Section {
            start,
            header,
            sizes,
            is_column_major: false,
            width: scalar.size(),
        })
    }

    fn read(
        ty: &Type,
        sections: &[Section],
        part: Slab,
        cells: &mut dyn Read,
    ) -> Result<Node<'static>, DataError> {
        let mut leaf = |section: &Section| {
            let Header { scalar, mut sizes } = parse(&section.header)?;
            sizes[part.axis] = part.len;
            let mut bytes = Buffer::zeroed(byte_len(scalar, &sizes).unwrap_or(usize::MAX))?;
            cells.read_exact(&mut bytes)?;
            scalar.swap_if_big_endian(&mut bytes);
            Ok(Incoming {
                scalar,
                sizes,
                bytes: Bytes::Read(bytes),
            })
        };
        decode::decode(
            &LeafLayout::of(ty, false)?,
            sections
                .iter()
                .map(&mut leaf)
                .collect::<Result<_, DataError>>()?,
        )
    }

    fn write<'a>(
        ty: &Type,
        node: Node<'a>,
        whole: Slab,
    ) -> Result<(Vec<Section>, WriteCells<'a>), DataError> {
        let (leaves, mut sections, mut end) = (encode::encode(ty, node, false)?, Vec::new(), 0u64);
        for leaf in &leaves {
            let mut sizes = leaf.final_sizes();
            sizes[whole.axis] = whole.len;
            let header = binary::header(leaf.scalar, &sizes);
            let bytes = byte_len(leaf.scalar, &sizes)
                .ok_or_else(|| DataError::unsupported("an array below 2^63 bytes", leaf))?;
            end += header.len() as u64;
            sections.push(Self::section(end, header)?);
            end = end.saturating_add(bytes as u64);
        }
        Ok((
            sections,
            Box::new(move |writer| {
                leaves
                    .iter()
                    .try_for_each(|leaf| binary::write_cells(writer, leaf))
            }),
        ))
    }
}
