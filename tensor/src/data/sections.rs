//! A file as arrays at known offsets, so that several processes can each read or write a part.

use super::{DataError, Node};
use crate::element::Type;
use std::fs::File;
use std::io::{Read, Write};

/// One array of a file.
pub(crate) struct Section {
    /// Where the cells start. The header ends there.
    pub(crate) start: u64,
    pub(crate) header: Vec<u8>,
    /// The tensor's axes come first, and then any that lie within its element.
    pub(crate) sizes: Vec<usize>,
    pub(crate) is_column_major: bool,
    /// The bytes in one cell of those axes.
    pub(crate) width: usize,
}

/// The part of each array that has `len` positions along `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Slab {
    pub(crate) axis: usize,
    pub(crate) len: usize,
}

/// Writes the cells of a part of each section, in the order of the file.
pub(crate) type WriteCells<'a> = Box<dyn FnOnce(&mut dyn Write) -> Result<(), DataError> + 'a>;

/// A format whose files can be taken in parts. `ty` is always that of a tensor.
pub(crate) trait Sectioned {
    const NAME: &str;

    /// The start and the header of each section. It checks that the file has just their cells.
    fn headers(file: &mut File, ty: &Type) -> Result<Vec<(u64, Vec<u8>)>, DataError>;

    fn section(start: u64, header: Vec<u8>) -> Result<Section, DataError>;

    /// The part whose `cells` come one section after another.
    fn read(
        ty: &Type,
        sections: &[Section],
        part: Slab,
        cells: &mut dyn Read,
    ) -> Result<Node<'static>, DataError>;

    /// The sections of a `whole` tensor, of which `node` is a part.
    fn write<'a>(
        ty: &Type,
        node: Node<'a>,
        whole: Slab,
    ) -> Result<(Vec<Section>, WriteCells<'a>), DataError>;
}
