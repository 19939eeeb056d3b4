//! A file as one section, for sharded tensors.

use super::decode::decode_items;
use super::encode::Encoded;
use super::header::{Header, up_to};
use crate::data::named::Rules;
use crate::data::sections::{Section, Sectioned, Slab, WriteCells};
use crate::data::{DataError, Node};
use crate::element::Type;
use std::fs::File;
use std::io::{Read, Seek};

pub(crate) struct Npy;

impl Sectioned for Npy {
    const NAME: &str = "npy";

    fn headers(file: &mut File, _: &Type) -> Result<Vec<(u64, Vec<u8>)>, DataError> {
        let len = file.metadata()?.len();
        let start = Header::read(file, Some(len))?.start;
        file.rewind()?;
        Ok(vec![(start, up_to(start as usize, file)?)])
    }

    fn section(start: u64, header: Vec<u8>) -> Result<Section, DataError> {
        let Header {
            shape,
            column_major,
            dtype,
            ..
        } = Header::read(&mut &header[..], None)?;
        Ok(Section {
            start,
            header,
            sizes: shape,
            is_column_major: column_major,
            width: dtype.size,
        })
    }

    fn read(
        ty: &Type,
        sections: &[Section],
        part: Slab,
        cells: &mut dyn Read,
    ) -> Result<Node<'static>, DataError> {
        let mut header = Header::read(&mut &sections[0].header[..], None)?;
        header.resize(part);
        decode_items(ty, &header, cells, true, &Rules::default())
    }

    fn write<'a>(
        ty: &Type,
        node: Node<'a>,
        whole: Slab,
    ) -> Result<(Vec<Section>, WriteCells<'a>), DataError> {
        let (prefix, cells) = Encoded::part_of(ty, node, whole)?;
        Ok((vec![Self::section(prefix.len() as u64, prefix)?], cells))
    }
}
