//! A column under construction.
#![allow(unsafe_code)]

use super::{OutOfMemory, Owners, block::UniqueBlock, memory};
use crate::scalar::Scalar;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::slice;

/// Like a `Vec`, but aligned to 64 bytes and able to become a tensor's column without a copy.
/// Running out of memory is an error.
///
/// `block` has space for `capacity` values, of which the first `len` are initialised.
pub(crate) struct Buffer<T: Scalar> {
    block: UniqueBlock,
    len: usize,
    capacity: usize,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Buffer<T> {
    fn allocate(len: usize, capacity: usize) -> Result<Self, OutOfMemory> {
        let bytes = capacity.saturating_mul(size_of::<T>());
        memory::check_machine_holds(bytes)?;
        let buffer = Self {
            block: UniqueBlock::new(bytes, len > 0, None)?,
            len,
            capacity,
            scalar: PhantomData,
        };
        memory::keep_headroom(bytes).map(|()| buffer)
    }

    pub(crate) fn with_capacity(capacity: usize) -> Result<Self, OutOfMemory> {
        Self::allocate(0, capacity)
    }

    /// `len` zeros. Large buffers get them from the system, at no cost until they are touched.
    pub(crate) fn zeroed(len: usize) -> Result<Self, OutOfMemory> {
        Self::allocate(len, len)
    }

    pub(crate) fn copy_of(values: &[T]) -> Result<Self, OutOfMemory> {
        let mut buffer = Self::with_capacity(values.len())?;
        buffer.extend_from_slice(values)?;
        Ok(buffer)
    }

    #[inline]
    fn start(&self) -> *mut T {
        self.block.data().cast()
    }

    /// Reserves `more` values by doubling, but not past the `most` that the buffer will ever hold.
    #[inline]
    pub(crate) fn reserve_up_to(&mut self, more: usize, most: usize) -> Result<(), OutOfMemory> {
        if more > self.capacity - self.len {
            return self.grow(more, most);
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, more: usize, most: usize) -> Result<(), OutOfMemory> {
        let (before, doubled) = (self.capacity, self.capacity.saturating_mul(2).min(most));
        self.set_capacity(self.len.saturating_add(more).max(doubled))?;
        memory::keep_headroom((self.capacity - before) * size_of::<T>())
    }

    #[cold]
    fn set_capacity(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        let bytes = capacity.saturating_mul(size_of::<T>());
        self.block.resize(self.len * size_of::<T>(), bytes)?;
        self.capacity = capacity;
        Ok(())
    }

    #[inline]
    pub(crate) fn extend_from_slice(&mut self, values: &[T]) -> Result<(), OutOfMemory> {
        self.reserve_up_to(values.len(), usize::MAX)?;
        // SAFETY: the capacity was just reserved, and `values` cannot borrow from a buffer
        // that is borrowed mutably.
        unsafe {
            self.start()
                .add(self.len)
                .copy_from_nonoverlapping(values.as_ptr(), values.len())
        };
        self.len += values.len();
        Ok(())
    }

    /// The start of the `len()` values, and their owner. Spare capacity is given back first.
    pub(crate) fn into_raw(mut self) -> (*mut T, Owners) {
        if self.capacity != self.len {
            // An allocator that cannot shrink the block leaves it whole.
            let _ = self.set_capacity(self.len);
        }
        (self.start(), Owners::of_block(self.block))
    }
}

impl<T: Scalar> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` values are initialised.
        unsafe { slice::from_raw_parts(self.start(), self.len) }
    }
}

impl<T: Scalar> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` values are initialised, and nobody else reaches them.
        unsafe { slice::from_raw_parts_mut(self.start(), self.len) }
    }
}
