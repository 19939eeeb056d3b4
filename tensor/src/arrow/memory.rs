//! Columns and Arrow's buffers, each on the other's memory.
#![allow(unsafe_code)]

use crate::scalar::ScalarType;
use crate::storage::{Foreign, Owners, Shared};
use crate::tensor::Column;
use arrow_buffer::Buffer;
use std::ptr::NonNull;
use std::sync::Arc;

pub(super) fn lend(column: Column<Shared>) -> Buffer {
    let bytes = column.view().as_bytes();
    let (start, len) = (NonNull::from(bytes).cast(), bytes.len());
    if len == 0 {
        // It is aligned for every scalar, which an empty slice of bytes is not.
        return Buffer::from_vec(Vec::<u64>::new());
    }
    // SAFETY: the column keeps these bytes alive, and nothing writes a shared column.
    unsafe { Buffer::from_custom_allocation(start, len, Arc::new(column)) }
}

/// `buffer` must be that of an array of numbers of this type.
pub(super) fn adopt(scalar: ScalarType, buffer: Buffer) -> Column<Shared> {
    let (start, len) = (buffer.as_ptr().cast_mut(), buffer.len() / scalar.size());
    assert!(scalar != ScalarType::Bool && start.addr() % scalar.size() == 0);
    let storage = Shared(Owners::foreign(Foreign::shared(buffer)));
    // SAFETY: the buffer keeps the bytes alive and unchanged. They are aligned, and any are a number.
    unsafe { Column::from_parts(scalar, start, len, storage) }
}
