//! Constructors that return an error when memory runs out, for loading and saving.
#![allow(unsafe_code)]

use super::Tensor;
use crate::element::{Element, Pointers, Tree};
use crate::shape::{self, Arrangement, Dense, Layout, Shape};
use crate::storage::{Allocator, OutOfMemory, Owned, Storage, memory};

impl<T: Element, S: Shape> Tensor<T, S> {
    /// Calls `f` with 0, 1, 2 and so on, once for each cell.
    #[inline]
    pub(crate) fn try_generate(
        shape: S,
        mut f: impl FnMut(usize) -> T,
    ) -> Result<Self, OutOfMemory> {
        let (pointers, storage) = allocate::<T::Leaves>(shape.sizes().as_ref())?;
        for at in 0..shape::count(shape.sizes().as_ref()) {
            let value = f(at).into_leaves();
            // SAFETY: the new columns have room for that many cells.
            unsafe { value.write(pointers, at as isize) }
        }
        // SAFETY: the columns are new, have this shape, and the loop wrote every cell.
        Ok(unsafe { Self::from_dense_parts(pointers, shape, storage) })
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`to_dense`](Self::to_dense), unless the copy does not fit in memory.
    pub(crate) fn try_to_dense(&self) -> Result<Tensor<T, S>, OutOfMemory> {
        let (pointers, storage): (Pointers<T>, _) = allocate::<T::Leaves>(self.sizes().as_ref())?;
        // SAFETY: the columns are new and have the same shape, and the copy writes every cell.
        unsafe {
            self.copy_to(pointers, Dense::load(self.shape(), ()).as_ref());
            Ok(Tensor::from_dense_parts(pointers, self.shape(), storage))
        }
    }
}

/// Uninitialised columns for a tensor of these lengths.
fn allocate<T: Tree>(sizes: &[usize]) -> Result<(T::Pointers, Owned), OutOfMemory> {
    let count = shape::checked_count(sizes).ok_or(OutOfMemory { bytes: usize::MAX })?;
    let (mut pointers, mut cell) = (T::NULL, 0usize);
    T::visit(&mut pointers, 1, &mut |column, _| {
        cell = cell.saturating_add(column.width.saturating_mul(column.scalar.size()));
    });
    let bytes = count.saturating_mul(cell);
    memory::check_machine_holds(bytes)?;

    let (mut allocator, mut fits) = (Allocator::new(), bytes <= Allocator::MAX_BYTES);
    T::visit(&mut pointers, 1, &mut |column, pointer| {
        let start = fits.then(|| allocator.try_column(count * column.width * column.scalar.size()));
        match start {
            Some(Ok(start)) => *pointer = start,
            _ => fits = false,
        }
    });
    if !fits {
        return Err(OutOfMemory { bytes });
    }
    memory::keep_headroom(bytes)?;
    Ok((pointers, Owned(allocator.finish())))
}
