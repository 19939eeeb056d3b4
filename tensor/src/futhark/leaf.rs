//! The plain arrays that a value is stored as.

use super::layout::Slot;
use crate::data::{Cells, DataError, Sizes};
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory, Owned, memory};
use crate::tensor::Column;
use std::fmt;
use std::ops::Deref;

/// Futhark reads the rank as a signed byte.
pub(super) const MAX_RANK: usize = i8::MAX as usize;

/// A leaf that has been read.
pub(super) struct Incoming {
    pub(super) scalar: ScalarType,
    pub(super) sizes: Vec<usize>,
    pub(super) bytes: Bytes,
}

/// The cells of a leaf, in the host's byte order.
pub(super) enum Bytes {
    Read(Buffer<u8>),
    /// A linked program's own memory, as scalars of the leaf's size.
    Adopted(Column<Owned>),
}

impl Bytes {
    /// As a `bool`, any byte but zero is true.
    pub(super) fn into_cells(self, scalar: ScalarType) -> Cells<'static> {
        match self {
            Self::Read(bytes) => Cells::from_bytes(scalar, bytes),
            Self::Adopted(column) => Cells::Owned(column.relabel(scalar)),
        }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Adopted(column) => column.view().as_bytes(),
        }
    }
}

/// A leaf to be written.
pub(super) struct Outgoing<'a> {
    pub(super) scalar: ScalarType,
    /// `None` is a length that nothing has fixed yet, in a slot that is unused or a list that is
    /// empty. The other items of an enclosing list may fix it. If they do not, it is 0.
    pub(super) sizes: Vec<Option<usize>>,
    /// The elements, in order. No pieces at all mean that every element is zero.
    pub(super) pieces: Vec<Piece<'a>>,
}

pub(super) enum Piece<'a> {
    Cells(Cells<'a>),
    Zeros { bytes: usize },
}

impl Incoming {
    /// Item `index` along the first axis.
    pub(super) fn row(&self, index: usize) -> Result<Self, OutOfMemory> {
        let width = self.bytes.len() / self.sizes[0];
        Ok(Self {
            scalar: self.scalar,
            sizes: self.sizes[1..].into(),
            bytes: Bytes::Read(Buffer::copy_of(&self.bytes[index * width..][..width])?),
        })
    }
}

impl<'a> Outgoing<'a> {
    pub(super) fn new(scalar: ScalarType, sizes: &[usize], cells: Option<Cells<'a>>) -> Self {
        let pieces = cells.into_iter().map(Piece::Cells).collect();
        Self {
            scalar,
            sizes: sizes.iter().copied().map(Some).collect(),
            pieces,
        }
    }

    /// Zeros for a slot that nothing fills.
    pub(super) fn blank(slot: &Slot, sizes: Vec<Option<usize>>) -> Result<Self, DataError> {
        let scalar = slot.scalar().ok_or_else(|| {
            let error = DataError::unsupported("at least one `AnyTensor`", "an empty list");
            error
                .note("Futhark gives even an empty array a type")
                .within(&slot.path)
        })?;
        Ok(Self {
            scalar,
            sizes,
            pieces: Vec::new(),
        })
    }

    pub(super) fn final_sizes(&self) -> Vec<usize> {
        self.sizes.iter().map(|size| size.unwrap_or(0)).collect()
    }

    /// The bytes that the elements take.
    pub(super) fn byte_len(&self) -> Result<usize, DataError> {
        byte_len(self.scalar, &self.final_sizes())
            .ok_or_else(|| DataError::unsupported("an array that fits in memory", self))
    }

    /// Fails if Futhark could not read the leaf.
    pub(super) fn check(&self) -> Result<(), DataError> {
        if self.sizes.len() > MAX_RANK {
            return Err(DataError::unsupported(
                format!("at most {MAX_RANK} axes"),
                self.sizes.len(),
            ));
        }
        self.byte_len()?;
        if self
            .sizes
            .iter()
            .flatten()
            .any(|&size| i64::try_from(size).is_err())
        {
            return Err(DataError::unsupported("lengths below 2^63", self));
        }
        Ok(())
    }

    /// Makes `rows` the items of one array, without copying them. There is at least one. An
    /// error is placed at `path` inside the row at fault.
    pub(super) fn stack(rows: Vec<Self>, path: &str) -> Result<Self, DataError> {
        let Self { scalar, sizes, .. } = &rows[0];
        let mut all = Self {
            scalar: *scalar,
            sizes: sizes.clone(),
            pieces: Vec::new(),
        };
        for (index, row) in rows.iter().enumerate() {
            if !all.unify(row) {
                let error = DataError::unsupported(&all, row);
                let why = "Futhark stores a list as one array, so its items must have one shape";
                return Err(error.note(why).within(path).within(index));
            }
        }
        let len = rows.len();
        if rows.iter().any(|row| !row.pieces.is_empty()) {
            let bytes = all.byte_len()?;
            let pieces = rows.iter().map(|row| row.pieces.len().max(1)).sum();
            memory::reserve(&mut all.pieces, pieces)?;
            for row in rows {
                if row.pieces.is_empty() {
                    all.pieces.push(Piece::Zeros { bytes });
                }
                all.pieces.extend(row.pieces);
            }
        }
        all.sizes.insert(0, Some(len));
        Ok(all)
    }

    /// Takes the lengths that only `other` has fixed, unless the two disagree.
    fn unify(&mut self, other: &Self) -> bool {
        let clash = |pair| matches!(pair, (&Some(a), &Some(b)) if a != b);
        let agree = self.scalar == other.scalar
            && self.sizes.len() == other.sizes.len()
            && !self.sizes.iter().zip(&other.sizes).any(clash);
        if agree {
            for (size, other) in self.sizes.iter_mut().zip(&other.sizes) {
                *size = size.or(*other);
            }
        }
        agree
    }
}

impl fmt::Display for Outgoing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Sizes(&self.final_sizes()), self.scalar)
    }
}

/// The bytes in an array, if that many can be allocated. A zero excuses any other length.
pub(super) fn byte_len(scalar: ScalarType, sizes: &[usize]) -> Option<usize> {
    if sizes.contains(&0) {
        return Some(0);
    }
    let len = sizes
        .iter()
        .try_fold(scalar.size(), |len, &size| len.checked_mul(size))?;
    isize::try_from(len).is_ok().then_some(len)
}
