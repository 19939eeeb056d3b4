//! One column of a node.

use crate::scalar::{Scalar, ScalarType, with_scalar};
use crate::storage::{Buffer, OutOfMemory, Owned, Ref, Shared};
use crate::tensor::Column;
use std::io::{self, Write};
use std::sync::Arc;

/// The name of each variant that a column of tags counts. There are none if a file has names that
/// belong to no array, and so may have lost those of this column.
pub(crate) type VariantNames = Arc<[String]>;

/// A dense column. What is written is usually borrowed, and what is read is owned.
pub(crate) enum Cells<'a> {
    Borrowed(Column<Ref<'a>>),
    Owned(Column<Owned>),
    Shared(Column<Shared>),
    /// The discriminants of an enum. A format takes them for integers, but they cannot be added.
    Codes(Column<Owned>),
    /// The bytes of a string, which cannot be added either.
    Text(Column<Ref<'a>>),
    /// Tags that carry their meaning, on their way to or from a format with names.
    Tags(Box<(Cells<'a>, VariantNames)>),
}

impl<'a> Cells<'a> {
    pub(crate) fn from_slice<T: Scalar>(values: &'a [T]) -> Self {
        Self::Borrowed(values.into())
    }

    /// Adopts `bytes`, which are in the host's order. As a `bool`, any byte but zero is true.
    pub(crate) fn from_bytes(scalar: ScalarType, bytes: Buffer<u8>) -> Self {
        Self::Owned(Column::from_bytes(scalar, bytes))
    }

    /// The same cells as tags of `variants`, or as they are.
    pub(crate) fn with_variants(self, variants: Option<&VariantNames>) -> Self {
        match variants {
            Some(names) => Self::Tags(Box::new((self.without_variants(), names.clone()))),
            None => self,
        }
    }

    pub(crate) fn without_variants(self) -> Self {
        match self {
            Self::Tags(tags) => tags.0,
            cells => cells,
        }
    }

    pub(crate) fn variants(&self) -> Option<&VariantNames> {
        match self {
            Self::Tags(tags) => Some(&tags.1),
            _ => None,
        }
    }

    pub(crate) fn borrowed(&self) -> Cells<'_> {
        Cells::Borrowed(self.view()).with_variants(self.variants())
    }

    pub(crate) fn view(&self) -> Column<Ref<'_>> {
        match self {
            Self::Borrowed(column) | Self::Text(column) => *column,
            Self::Owned(column) | Self::Codes(column) => column.view(),
            Self::Shared(column) => column.view(),
            Self::Tags(tags) => tags.0.view(),
        }
    }

    pub(crate) fn scalar(&self) -> ScalarType {
        self.view().scalar_type()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.view().as_bytes()
    }

    pub(crate) fn write_little_endian(&self, writer: &mut dyn Write) -> io::Result<()> {
        if cfg!(target_endian = "little") {
            return writer.write_all(self.bytes());
        }
        self.bytes().chunks(1 << 14).try_for_each(|chunk| {
            let mut bytes = chunk.to_vec();
            self.scalar().swap_if_big_endian(&mut bytes);
            writer.write_all(&bytes)
        })
    }

    /// The number of scalars.
    pub(crate) fn len(&self) -> usize {
        self.bytes().len() / self.scalar().size()
    }

    /// A copy of one of `parts` equal pieces.
    pub(crate) fn part(&self, index: usize, parts: usize) -> Result<Cells<'static>, OutOfMemory> {
        let width = self.bytes().len() / parts;
        let bytes = Buffer::copy_of(&self.bytes()[index * width..][..width])?;
        Ok(Cells::from_bytes(self.scalar(), bytes).with_variants(self.variants()))
    }

    /// Equal in type and in every scalar, so that a NaN equals nothing.
    pub(crate) fn equals(&self, other: &Cells) -> bool {
        with_scalar!(self.scalar(), T => self.view().as_slice::<T>() == other.view().as_slice::<T>())
    }

    /// Copies only what is borrowed.
    pub(crate) fn into_shared(self) -> Result<Column<Shared>, OutOfMemory> {
        match self.without_variants() {
            Self::Shared(column) => Ok(column),
            cells => Ok(cells.into_owned()?.into_shared()),
        }
    }

    /// Copies only what is borrowed or still shared.
    pub(crate) fn into_owned(self) -> Result<Column<Owned>, OutOfMemory> {
        match self {
            Self::Owned(column) | Self::Codes(column) => Ok(column),
            Self::Tags(tags) => tags.0.into_owned(),
            Self::Shared(column) => (column.try_into_owned())
                .or_else(|shared| Cells::Borrowed(shared.view()).into_owned()),
            Self::Borrowed(column) | Self::Text(column) => {
                let bytes = Buffer::copy_of(column.as_bytes())?;
                Ok(Column::from_bytes(column.scalar_type(), bytes))
            }
        }
    }
}
