//! New columns, compiled once for each element and not for each shape.

use crate::element::Tree;
use crate::kernels::geometry::too_large;
use crate::shape;
use crate::storage::{Allocator, OutOfMemory, Owned, memory};

/// Columns for a tensor of these lengths, which are uninitialised unless `zeroed`.
#[inline(always)]
#[track_caller]
pub(super) fn allocate<T: Tree>(sizes: &[usize], zeroed: bool) -> (T::Pointers, Owned) {
    let (mut pointers, mut widest) = (T::NULL, 0);
    T::visit(&mut pointers, 1, &mut |column, _| {
        widest = column
            .width
            .saturating_mul(column.scalar.size())
            .max(widest);
    });
    let count = match shape::checked_count(sizes) {
        Some(count) if count.saturating_mul(widest) <= Allocator::MAX_BYTES => count,
        _ => too_large(sizes),
    };
    let mut allocator = Allocator::new();
    T::visit(&mut pointers, 1, &mut |column, pointer| {
        *pointer = allocator.column(count * column.width * column.scalar.size(), zeroed);
    });
    (pointers, Owned(allocator.finish()))
}

/// Uninitialised columns, unless they do not fit in memory.
pub(super) fn try_allocate<T: Tree>(sizes: &[usize]) -> Result<(T::Pointers, Owned), OutOfMemory> {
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

/// Whether each column can be written for `count` cells from its pointer on.
#[inline]
pub(super) fn has_room<T: Tree>(mut pointers: T::Pointers, storage: &Owned, count: usize) -> bool {
    let (mut rooms, mut fits) = (storage.0.rooms(), true);
    T::visit(&mut pointers, 1, &mut |column, start| {
        let bytes = count
            .saturating_mul(column.width)
            .saturating_mul(column.scalar.size());
        let (start, room) = (start.addr(), rooms.next().flatten());
        fits &=
            room.is_some_and(|room| room.start <= start && start.saturating_add(bytes) <= room.end);
    });
    fits
}
