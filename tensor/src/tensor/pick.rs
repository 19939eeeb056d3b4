//! Copies of the cells that a tensor of indices names.
#![allow(unsafe_code)]

use super::{Operand, Tensor, operand::Sealed};
use crate::element::{Element, Tree};
use crate::kernels::{copy::copy, walk::Walk};
use crate::scalar::{Integer, cast};
use crate::shape::{self, Arrangement, Dense, Layout, SameOtherAxes, Shape, Splice, Spliced};
use crate::storage::Storage;

/// [`Integer`], with advice for the caller of `take`. rustc takes whatever is not a tensor for a
/// scalar, so a slice of indices arrives here as the type of one index.
#[diagnostic::on_unimplemented(
    message = "the indices must be a tensor, not `{Self}`",
    label = "this needs a tensor of fixed-width integers, such as `i64`",
    note = "write constants as `tensor![0, 2]`, and a slice as `Tensor::from_iter(indices.iter().map(|&i| i as i64))`"
)]
pub trait IndexCell: Integer {}

#[diagnostic::do_not_recommend]
impl<I: Integer> IndexCell for I {}

/// No type implements it.
pub trait Never: IndexCell {}

// These never apply. Where a second impl fails beside the one above, rustc reports `IndexCell`
// itself, and not the `Integer` behind it.
macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> IndexCell for $list where Self: Never {}
    )*};
}
lists! {
    [I] &[I];
    [I] Vec<I>;
    [I] &Vec<I>;
    [I, const N: usize] [I; N];
    [I, const N: usize] &[I; N];
}

/// Gives tensors [`take`](Self::take) and [`take_along_axis`](Self::take_along_axis). It is
/// sealed, and in the prelude.
///
/// Indices are of any integer type, and negative ones count from the end.
// See `Narrow` for why this is a trait.
pub trait Take<T: Element, S: Shape, I: Element, R: Operand<I>>: Sealed {
    /// Copies the positions of axis `A` that `indices` names. Its axes replace that one.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let table = tensor![[0, 1], [10, 11], [20, 21]];
    /// assert_eq!(table.take::<0>(tensor![-1, 0]), tensor![[20, 21], [0, 1]]);
    /// ```
    #[must_use]
    fn take<const A: isize>(&self, indices: R) -> Tensor<T, Spliced<S, A, R::Shape>>
    where
        I: Integer + IndexCell,
        S: Splice<A, R::Shape>;

    /// For each cell of `indices`, copies the cell that has that position along axis `A`, and the
    /// same one along the others.
    ///
    /// # Panics
    ///
    /// If an index is out of bounds, or the run-time lengths of the other axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let scores = tensor![[1, 9], [8, 2]];
    /// assert_eq!(scores.take_along_axis::<1>(tensor![[1], [0]]), tensor![[9], [8]]);
    /// ```
    #[must_use]
    fn take_along_axis<const A: isize>(&self, indices: R) -> Tensor<T, R::Shape>
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout, I: Element, R: Operand<I>> Take<T, S, I, R>
    for Tensor<T, S, B, L>
{
    #[track_caller]
    fn take<const A: isize>(&self, indices: R) -> Tensor<T, Spliced<S, A, R::Shape>>
    where
        I: Integer + IndexCell,
        S: Splice<A, R::Shape>,
    {
        let (indices, axis) = (indices.as_view(), S::POSITION);
        let (sizes, strides) = (self.sizes(), self.strides());
        let (sizes, strides) = (sizes.as_ref(), strides.as_ref());
        let offsets = offsets(indices.iter(), sizes, strides, axis);

        let mut taken = <Spliced<S, A, R::Shape> as Shape>::Index::default();
        let after = axis + R::Shape::RANK;
        taken.as_mut()[..axis].copy_from_slice(&sizes[..axis]);
        taken.as_mut()[axis..after].copy_from_slice(indices.sizes().as_ref());
        taken.as_mut()[after..].copy_from_slice(&sizes[axis + 1..]);
        let shape: Spliced<S, A, R::Shape> = shape::from_sizes(taken.as_ref());
        let write = |to| {
            if shape::count(taken.as_ref()) > 0 {
                let dense = Dense::load(shape, ());
                let outer = Walk::new(&sizes[..axis], [&strides[..axis]]);
                let inner = Walk::new(
                    &sizes[axis + 1..],
                    [&dense.as_ref()[after..], &strides[axis + 1..]],
                );
                // SAFETY: the offsets are in bounds, and the result has a cell for each one read.
                unsafe { gather::<T::Leaves>(to, self.pointers(), outer, &offsets, inner) }
            }
        };
        // SAFETY: `gather` writes the result's cells, in order.
        unsafe { Tensor::allocate(shape, false, write) }
    }

    #[track_caller]
    fn take_along_axis<const A: isize>(&self, indices: R) -> Tensor<T, R::Shape>
    where
        I: Integer + IndexCell,
        S: SameOtherAxes<A, R::Shape>,
    {
        let (indices, axis) = (indices.as_view(), S::POSITION);
        let (sizes, wanted, mut strides) = (self.sizes(), indices.sizes(), self.strides());
        let (sizes, wanted) = (sizes.as_ref(), wanted.as_ref());
        assert!(
            sizes[..axis] == wanted[..axis] && sizes[axis + 1..] == wanted[axis + 1..],
            "cannot take along axis {axis} of the shape {sizes:?} with indices of shape {wanted:?}",
        );
        let offsets = offsets(indices.iter(), sizes, strides.as_ref(), axis);
        strides.as_mut()[axis] = 0;
        let mut lanes = Walk::new(wanted, [strides.as_ref()]).offsets();
        Tensor::generate(indices.shape(), |at| {
            let [lane] = lanes.next().expect("the walk has the result's shape");
            // SAFETY: `lane` is a position on the other axes, and the offset one on this axis.
            T::from_leaves(unsafe { T::Leaves::read(self.pointers(), lane + offsets[at]) })
        })
    }
}

/// The offset of each index along `axis`, which is proven to be in bounds.
#[track_caller]
fn offsets<I: Integer>(
    indices: impl ExactSizeIterator<Item = I>,
    sizes: &[usize],
    strides: &[isize],
    axis: usize,
) -> Vec<isize> {
    let mut offsets = Vec::with_capacity(indices.len());
    for index in indices {
        let position = match index < I::ZERO {
            true => usize::try_from(sizes[axis] as i64 + cast::<I, i64>(index)).ok(),
            false => index.try_into().ok(),
        };
        let Some(position) = position.filter(|&position| position < sizes[axis]) else {
            panic!("the index {index} is out of bounds for axis {axis} of the shape {sizes:?}")
        };
        offsets.push(strides[axis].wrapping_mul(position as isize));
    }
    offsets
}

/// Copies the block `inner` from each offset within each cell of `outer`, one after another.
///
/// # Safety
///
/// Those blocks are readable cells of `from`, and `to` has room for them all.
unsafe fn gather<T: Tree>(
    to: T::Pointers,
    from: T::Pointers,
    outer: Walk<1>,
    offsets: &[isize],
    inner: Walk<2>,
) {
    let (block, mut at) = (inner.len() as isize, 0);
    for [start] in outer.offsets() {
        for offset in offsets {
            // SAFETY: the caller's promise.
            unsafe {
                if block == 1 {
                    T::read(from, start + offset).write(to, at);
                } else {
                    let (to, from) = (T::offset(to, at), T::offset(from, start + offset));
                    T::zip(to, from, 1, &mut |column, to, from| {
                        copy(inner, column.scalar.size(), column.width, to, from)
                    });
                }
            }
            at += block;
        }
    }
}
