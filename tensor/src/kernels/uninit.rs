//! Filling new memory. A kernel shows that it has written all of its output by giving it back
//! initialised: a `&mut [T]` for slots, and [`Filled`] for the columns of a tensor.
#![allow(unsafe_code)]

use super::copy::copy_cells;
use super::geometry::Geometry;
use super::parallel;
use super::view::DynView;
use super::walk::Walk;
use crate::element::{Element, Pointers, Tree};
use crate::scalar::Scalar;
use crate::shape::{self, MAX_RANK};
use std::borrow::Borrow;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{ptr, slice};

/// Memory for values that have yet to be written.
pub(crate) type Slots<T> = [MaybeUninit<T>];

/// `slots` as `kernel` gives them back. It panics if that is any other slice.
#[inline(always)]
fn filled_by<T>(slots: &mut Slots<T>, kernel: impl FnOnce(&mut Slots<T>) -> &mut [T]) -> &mut [T] {
    let (start, len) = (slots.as_ptr().cast::<T>(), slots.len());
    let values = kernel(slots);
    assert!(values.len() == len && (len == 0 || ptr::eq(values.as_ptr(), start)));
    values
}

/// # Safety
/// Each slot must have been written.
#[inline(always)]
pub(super) unsafe fn assume_init<T>(slots: &mut Slots<T>) -> &mut [T] {
    // SAFETY: a written `MaybeUninit<T>` is a `T`, with the same layout.
    unsafe { slice::from_raw_parts_mut(slots.as_mut_ptr().cast(), slots.len()) }
}

/// `value` in every slot.
#[inline(always)]
pub(super) fn fill<T: Copy>(slots: &mut Slots<T>, value: T) -> &mut [T] {
    slots.fill(MaybeUninit::new(value));
    // SAFETY: each slot has just been written.
    unsafe { assume_init(slots) }
}

/// Has `kernel` fill each chunk of at most `len` slots in turn. It is given the chunk's number.
#[inline(always)]
pub(super) fn fill_chunks<T>(
    slots: &mut Slots<T>,
    len: usize,
    mut kernel: impl FnMut(usize, &mut Slots<T>) -> &mut [T],
) -> &mut [T] {
    for (index, chunk) in slots.chunks_mut(len).enumerate() {
        filled_by(
            chunk,
            #[inline(always)]
            |chunk| kernel(index, chunk),
        );
    }
    // SAFETY: the chunks cover the slots, and `filled_by` has checked each.
    unsafe { assume_init(slots) }
}

/// Has `kernel` fill the parts of [`parallel::for_each_chunk_mut`]. It is given the part's start.
#[inline]
pub(super) fn fill_in_parallel<T: Send>(
    slots: &mut Slots<T>,
    unit: usize,
    cost: usize,
    kernel: impl Fn(usize, &mut Slots<T>) -> &mut [T] + Sync,
) -> &mut [T] {
    parallel::for_each_chunk_mut(slots, unit, cost, |start, part| {
        filled_by(part, |part| kernel(start, part));
    });
    // SAFETY: the parts cover the slots, and `filled_by` has checked each.
    unsafe { assume_init(slots) }
}

/// Replaces the contents of `values` by the `len` that `kernel` writes.
#[inline(always)]
pub(super) fn refill<T>(
    values: &mut Vec<T>,
    len: usize,
    kernel: impl FnOnce(&mut Slots<T>) -> &mut [T],
) {
    values.clear();
    values.reserve_exact(len);
    filled_by(&mut values.spare_capacity_mut()[..len], kernel);
    // SAFETY: `filled_by` has checked that so many values were written.
    unsafe { values.set_len(len) }
}

/// `Iterator::collect` by way of `fold`, which a strided iterator runs much faster than `next`.
pub(crate) fn collect<T>(values: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut all = Vec::with_capacity(values.len());
    let slots = all.spare_capacity_mut();
    let len = values.fold(0, |at, value| (slots[at].write(value), at + 1).1);
    // SAFETY: the fold has written that many slots, one after another.
    unsafe { all.set_len(len) };
    all
}

/// Fills slots from the front. Running past their end panics.
pub(super) struct Writer<'a, T> {
    slots: &'a mut Slots<T>,
    /// So many have been written.
    len: usize,
}

impl<'a, T: Copy> Writer<'a, T> {
    #[inline(always)]
    pub(super) fn new(slots: &'a mut Slots<T>) -> Self {
        Self { slots, len: 0 }
    }

    /// Writes over `values`.
    #[inline(always)]
    pub(super) fn over(values: &'a mut [T]) -> Self {
        // SAFETY: a writer stores nothing but values, and never lends its slots out.
        Self::new(unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), values.len()) })
    }

    /// Where the next value goes, for a prefetch.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(super) fn next_address(&self) -> *const T {
        self.slots[self.len..].as_ptr().cast()
    }

    /// Appends `f(0)` to `f(count - 1)`, each of which gives `N` values.
    #[inline(always)]
    pub(super) fn extend_with<const N: usize>(
        &mut self,
        count: usize,
        mut f: impl FnMut(usize) -> [T; N],
    ) {
        let chunks = &mut self.slots[self.len..].as_chunks_mut::<N>().0[..count];
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let values = f(index);
            // SAFETY: the chunk has `N` slots.
            unsafe { chunk.as_mut_ptr().cast::<[T; N]>().write(values) }
        }
        self.len += count * N;
    }

    /// Appends the first of what `f` makes of each item here, and the second to `other`.
    #[cfg(feature = "fft")]
    #[inline(always)]
    pub(super) fn extend_both<I: Copy>(
        &mut self,
        other: &mut Writer<'_, T>,
        items: &[I],
        f: impl Fn(I) -> [T; 2],
    ) {
        let (ours, theirs) = (
            &mut self.slots[self.len..][..items.len()],
            &mut other.slots[other.len..][..items.len()],
        );
        for ((ours, theirs), &item) in ours.iter_mut().zip(theirs).zip(items) {
            [*ours, *theirs] = f(item).map(MaybeUninit::new);
        }
        (self.len, other.len) = (self.len + items.len(), other.len + items.len());
    }

    /// Appends `values`, and gives their copy.
    #[inline(always)]
    pub(super) fn extend_from_slice(&mut self, values: &[T]) -> &mut [T] {
        let slots = &mut self.slots[self.len..][..values.len()];
        self.len += values.len();
        // SAFETY: the slots are as many as the values, and are borrowed mutably, so they are others.
        unsafe {
            values
                .as_ptr()
                .copy_to_nonoverlapping(slots.as_mut_ptr().cast(), values.len());
            assume_init(slots)
        }
    }

    /// The values that have been written.
    #[inline(always)]
    pub(super) fn finish(self) -> &'a mut [T] {
        // SAFETY: the first `len` slots have been written.
        unsafe { assume_init(&mut self.slots[..self.len]) }
    }
}

/// Makes `'a` invariant, so that it names one tensor under construction.
type Brand<'a> = PhantomData<fn(&'a ()) -> &'a ()>;

/// The columns of a dense tensor under construction. `Tensor::build` lends them.
pub(crate) struct Uninit<'a, T: Element> {
    pointers: Pointers<T>,
    sizes: &'a [usize],
    len: usize,
    brand: Brand<'a>,
}

/// Proof that each cell of an [`Uninit`] has been written.
pub(crate) struct Filled<'a>(Brand<'a>);

impl<'a, T: Element> Uninit<'a, T> {
    /// # Safety
    /// `shape::checked_count` must accept `sizes`. Each column must be aligned and not null, and have
    /// space for those cells, which nothing else reaches for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(pointers: Pointers<T>, sizes: &'a [usize]) -> Self {
        let len = shape::count(sizes);
        Self {
            pointers,
            sizes,
            len,
            brand: PhantomData,
        }
    }

    #[inline(always)]
    pub(super) fn pointers(&self) -> Pointers<T> {
        self.pointers
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn sizes(&self) -> &'a [usize] {
        self.sizes
    }

    /// # Safety
    /// Each cell must have been written.
    #[inline(always)]
    pub(super) unsafe fn assume_filled(self) -> Filled<'a> {
        Filled(PhantomData)
    }

    /// Calls `f` with 0, 1, 2 and so on, once for each cell.
    #[inline(always)]
    pub(crate) fn generate(self, mut f: impl FnMut(usize) -> T) -> Filled<'a> {
        for at in 0..self.len {
            let value = f(at).into_leaves();
            // SAFETY: the columns have space for `len` cells.
            unsafe { value.write(self.pointers, at as isize) }
        }
        Filled(PhantomData)
    }

    /// Calls `cell` with each position on the last axis, and `next_row` after each row. Both get
    /// `state`.
    #[inline(always)]
    pub(crate) fn generate_rows<S>(
        self,
        mut state: S,
        mut cell: impl FnMut(&mut S, usize) -> T,
        next_row: impl Fn(&mut S),
    ) -> Filled<'a> {
        let columns = self.sizes.last().map_or(1, |&columns| columns);
        for row in (0..self.len).step_by(columns.max(1)) {
            for column in 0..columns {
                let value = cell(&mut state, column).into_leaves();
                // SAFETY: `columns` divides `len`, so `row + column` is below it.
                unsafe { value.write(self.pointers, (row + column) as isize) }
            }
            next_row(&mut state);
        }
        Filled(PhantomData)
    }

    /// Copies `source` in row-major order. It must have as many cells.
    #[inline(always)]
    pub(crate) fn copy(self, source: &DynView<'_, T>) -> Filled<'a> {
        assert!(source.len() == self.len);
        let (to, from) = (self.pointers, source.first());
        // SAFETY: either walk visits each cell of the source, and each of our `len` cells once.
        unsafe {
            match source.dense_len() {
                Some(len) => copy_cells::<T::Leaves>(&Walk::new(&[len], [&[1]; 2]), to, from),
                None => copy_cells::<T::Leaves>(&walk_into_dense(source.geometry()), to, from),
            }
        }
        Filled(PhantomData)
    }

    /// Copies the parts one after another along `axis`. They must agree with the result on the other
    /// axes, and fill that one.
    #[inline]
    pub(crate) fn concat<'b>(
        self,
        axis: usize,
        parts: impl IntoIterator<Item = impl Borrow<DynView<'b, T>>>,
    ) -> Filled<'a> {
        let (mut strides, mut done) = ([0; MAX_RANK], 0);
        shape::dense_strides(self.sizes, &mut strides);
        for part in parts {
            let part = part.borrow();
            let fits = |(at, (&ours, &theirs))| {
                if at == axis {
                    theirs <= ours - done
                } else {
                    theirs == ours
                }
            };
            assert!(
                part.sizes().len() == self.sizes.len()
                    && self.sizes.iter().zip(part.sizes()).enumerate().all(fits)
            );
            let walk = Walk::new(part.sizes(), [&strides, part.strides()]);
            let to = T::Leaves::offset(self.pointers, strides[axis].wrapping_mul(done as isize));
            // SAFETY: the part fits into our cells from position `done` of the axis on.
            unsafe { copy_cells::<T::Leaves>(&walk, to, part.first()) };
            done += part.sizes()[axis];
        }
        assert!(done == self.sizes[axis]);
        Filled(PhantomData)
    }
}

impl<'a, T: Scalar> Uninit<'a, T> {
    /// Has `kernel` fill the only column.
    #[inline(always)]
    pub(crate) fn fill(self, kernel: impl FnOnce(&mut Slots<T>) -> &mut [T]) -> Filled<'a> {
        // SAFETY: the column is aligned, has space for `len` values, and is ours alone.
        filled_by(
            unsafe { slice::from_raw_parts_mut(self.pointers.cast(), self.len) },
            kernel,
        );
        Filled(PhantomData)
    }
}

/// Overwrites `output` with the cells of `source`, in row-major order. It must have as many.
pub(super) fn copy_into<T: Scalar>(output: &mut [T], source: &DynView<'_, T>) {
    let sizes = [output.len()];
    // SAFETY: the slice is one column of so many cells, and is ours alone. A copy writes only values.
    unsafe { Uninit::new(output.as_mut_ptr(), &sizes) }.copy(source);
}

/// The walk that copies `source` to dense cells of the same sizes.
#[inline]
pub(super) fn walk_into_dense(source: &Geometry) -> Walk<2> {
    let mut dense = [0; MAX_RANK];
    shape::dense_strides(source.sizes(), &mut dense);
    Walk::new(source.sizes(), [&dense, source.strides()])
}
