//! One dense column, with its scalar type known only at run time.
#![allow(unsafe_code)]

use super::Tensor;
use crate::element::{Element, Tree};
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{self, Shape};
use crate::storage::{Buffer, Owned, Ref, Shared, Storage};
use std::slice;

/// `len` consecutive scalars at `start`, which meet the invariants of a tensor with storage `B`.
#[derive(Clone, Copy)]
pub(crate) struct Column<B: Storage> {
    scalar: ScalarType,
    start: *mut u8,
    len: usize,
    storage: B,
}

// SAFETY: as for `Tensor`.
unsafe impl<B: Storage> Send for Column<B> {}
// SAFETY: as for `Tensor`.
unsafe impl<B: Storage> Sync for Column<B> {}

impl<B: Storage> Column<B> {
    /// # Safety
    /// The `len` scalars at `start` meet the invariants of a tensor with this storage.
    pub(crate) unsafe fn from_parts(
        scalar: ScalarType,
        start: *mut u8,
        len: usize,
        storage: B,
    ) -> Self {
        Self {
            scalar,
            start,
            len,
            storage,
        }
    }

    /// The first scalar, and the storage.
    pub(crate) fn into_parts(self) -> (*mut u8, B) {
        (self.start, self.storage)
    }

    pub(crate) fn scalar_type(&self) -> ScalarType {
        self.scalar
    }

    pub(crate) fn view(&self) -> Column<Ref<'_>> {
        let Self {
            scalar, start, len, ..
        } = *self;
        Column {
            scalar,
            start,
            len,
            storage: Ref::UNMARKED,
        }
    }
}

impl<'a> Column<Ref<'a>> {
    /// The scalars, if they are of type `T`.
    pub(crate) fn as_slice<T: Scalar>(self) -> Option<&'a [T]> {
        (self.scalar == T::TYPE).then(|| match self.len {
            0 => &[][..],
            // SAFETY: these are the column's scalars, borrowed for `'a`.
            len => unsafe { slice::from_raw_parts(self.start.cast(), len) },
        })
    }

    /// The bytes of the scalars, in the host's order.
    pub(crate) fn as_bytes(self) -> &'a [u8] {
        let bytes = Self {
            scalar: ScalarType::U8,
            len: self.len * self.scalar.size(),
            ..self
        };
        bytes.as_slice().expect("the type was just set")
    }
}

impl<'a, T: Scalar> From<&'a [T]> for Column<Ref<'a>> {
    fn from(values: &'a [T]) -> Self {
        let start = values.as_ptr().cast_mut().cast();
        Self {
            scalar: T::TYPE,
            start,
            len: values.len(),
            storage: Ref::UNMARKED,
        }
    }
}

impl<T: Scalar> From<Buffer<T>> for Column<Owned> {
    fn from(buffer: Buffer<T>) -> Self {
        let len = buffer.len();
        let (start, owners) = buffer.into_raw();
        Self {
            scalar: T::TYPE,
            start: start.cast(),
            len,
            storage: Owned(owners),
        }
    }
}

impl Column<Shared> {
    /// Takes ownership, if nothing else can reach the scalars.
    pub(crate) fn try_into_owned(self) -> Result<Column<Owned>, Self> {
        let Self {
            scalar,
            start,
            len,
            storage,
        } = self;
        match storage.0.is_unique() {
            true => Ok(Column {
                scalar,
                start,
                len,
                storage: Owned(storage.0),
            }),
            false => Err(Self {
                scalar,
                start,
                len,
                storage,
            }),
        }
    }
}

impl Column<Owned> {
    pub(crate) fn into_shared(self) -> Column<Shared> {
        let Self {
            scalar,
            start,
            len,
            storage,
        } = self;
        Column {
            scalar,
            start,
            len,
            storage: Shared(storage.0),
        }
    }

    /// The same bytes as scalars of the same size. Any byte but zero becomes a true `bool`.
    pub(crate) fn relabel(self, scalar: ScalarType) -> Self {
        assert_eq!(scalar.size(), self.scalar.size());
        if scalar == ScalarType::Bool && self.len > 0 {
            // SAFETY: the column owns `len` scalars of one byte.
            let bytes = unsafe { slice::from_raw_parts_mut(self.start, self.len) };
            bytes
                .iter_mut()
                .for_each(|byte| *byte = u8::from(*byte != 0));
        }
        Self { scalar, ..self }
    }

    /// Adopts `bytes` as whole scalars, in the host's order. Any byte but zero is a true `bool`.
    pub(crate) fn from_bytes(scalar: ScalarType, mut bytes: Buffer<u8>) -> Self {
        if scalar == ScalarType::Bool {
            bytes
                .iter_mut()
                .for_each(|byte| *byte = u8::from(*byte != 0));
        }
        // A buffer is aligned for every scalar, and only `bool` has invalid bit patterns.
        let len = bytes.len() / scalar.size();
        Self {
            scalar,
            len,
            ..bytes.into()
        }
    }
}

impl<T: Element, S: Shape, B: Storage> Tensor<T, S, B> {
    /// The columns, in the order of `T`'s leaves.
    pub(crate) fn into_columns(self) -> Vec<Column<B>> {
        let (count, mut columns) = (self.len(), Vec::with_capacity(T::Leaves::COLUMNS));
        let (mut pointers, _, _, storage) = self.into_parts();
        T::Leaves::visit(&mut pointers, 1, &mut |column, &mut start| {
            let storage = storage.select(columns.len()..columns.len() + 1);
            columns.push(Column {
                scalar: column.scalar,
                start,
                len: count * column.width,
                storage,
            });
        });
        columns
    }

    /// The reverse. It gives `None` unless the columns have the types and lengths that `T` needs.
    pub(crate) fn from_columns(shape: S, columns: Vec<Column<B>>) -> Option<Self> {
        let (pointers, storage) = join_columns::<T::Leaves, B>(shape.sizes().as_ref(), columns)?;
        // SAFETY: each column is exactly the cells of one leaf, and brings its own storage.
        Some(unsafe { Self::from_dense_parts(pointers, shape, storage) })
    }
}

/// What `from_columns` does for every shape.
#[inline(never)]
fn join_columns<T: Tree, B: Storage>(
    sizes: &[usize],
    columns: Vec<Column<B>>,
) -> Option<(T::Pointers, B)> {
    let count = shape::checked_count(sizes)?;
    let (mut pointers, mut rest) = (T::NULL, columns.iter());
    let mut fits = columns.len() == T::COLUMNS;
    T::visit(&mut pointers, 1, &mut |needed, pointer| match rest.next() {
        Some(column)
            if column.scalar == needed.scalar
                && Some(column.len) == count.checked_mul(needed.width) =>
        {
            *pointer = column.start;
        }
        _ => fits = false,
    });
    let storage = B::gather(columns.into_iter().map(|column| column.storage));
    fits.then_some((pointers, storage))
}
