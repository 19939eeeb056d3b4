//! Tensors of scalars to and from the arrays and views of ndarray.
#![allow(unsafe_code)]

use crate::scalar::Scalar;
use crate::shape::{self, Layout, Shape, ShapeError};
use crate::storage::{Foreign, Mut, Owned, Owners, Ref, Storage};
use crate::tensor::{Tensor, View, ViewMut};
use ndarray::{Array, ArrayBase, ArrayView, ArrayViewMut, Axis, Dim, Dimension, IxDyn};
use ndarray::{RawData, ShapeBuilder, StrideShape};
use std::ptr;

/// `D` must be dynamic, or have as many axes as `sizes`.
#[track_caller]
fn dimension<D: Dimension>(sizes: &[usize]) -> D {
    let mut dimension = D::zeros(sizes.len());
    (sizes.iter().enumerate()).for_each(|(axis, &size)| dimension[axis] = size);
    // Only an empty tensor can fail this.
    let count = (sizes.iter()).try_fold(1isize, |count, &size| {
        count.checked_mul(size.max(1) as isize)
    });
    assert!(
        count.is_some(),
        "the shape {sizes:?} is too large for ndarray: its lengths other than 0 must multiply to an isize"
    );
    dimension
}

/// The cells of a tensor, with no negative stride, since ndarray makes no view from one.
struct Forwards<T, D> {
    /// The lowest address of a cell. It is aligned and not null, even if there is no cell.
    first: *mut T,
    shape: StrideShape<D>,
    reversed: Vec<Axis>,
}

impl<T: Scalar, D: Dimension> Forwards<T, D> {
    #[track_caller]
    fn of<S: Shape, B: Storage, L: Layout>(tensor: &Tensor<T, S, B, L>) -> Self {
        let (sizes, strides) = (tensor.sizes(), tensor.strides());
        let dimension: D = dimension(sizes.as_ref());
        let (mut first, mut steps, mut reversed) = (tensor.pointers(), D::zeros(S::RANK), vec![]);
        // The pointer and the strides of an empty tensor are arbitrary.
        if tensor.is_empty() {
            return Self {
                first: ptr::dangling_mut(),
                shape: dimension.into(),
                reversed,
            };
        }
        for (axis, (&size, &stride)) in sizes.as_ref().iter().zip(strides.as_ref()).enumerate() {
            // So is the stride of an axis of length 1.
            steps[axis] = if size > 1 { stride.unsigned_abs() } else { 0 };
            if size > 1 && stride < 0 {
                first = first.wrapping_offset(stride * (size as isize - 1));
                reversed.push(Axis(axis));
            }
        }
        Self {
            first,
            shape: dimension.strides(steps),
            reversed,
        }
    }
}

fn reverse<R: RawData, D: Dimension>(mut view: ArrayBase<R, D>, axes: &[Axis]) -> ArrayBase<R, D> {
    axes.iter().for_each(|&axis| view.invert_axis(axis));
    view
}

#[track_caller]
fn to_view<'a, T: Scalar, S: Shape, L: Layout, D: Dimension>(
    view: View<'a, T, S, L>,
) -> ArrayView<'a, T, D> {
    let cells = Forwards::of(&view);
    // SAFETY: these are the view's cells, which lie in one allocation and which nothing writes for
    // `'a`. No stride is negative, and `dimension` has checked the product of the lengths.
    let forwards = unsafe { ArrayView::from_shape_ptr(cells.shape, cells.first) };
    reverse(forwards, &cells.reversed)
}

#[track_caller]
fn to_view_mut<'a, T: Scalar, S: Shape, L: Layout, D: Dimension>(
    view: ViewMut<'a, T, S, L>,
) -> ArrayViewMut<'a, T, D> {
    let cells = Forwards::of(&view);
    // SAFETY: as in `to_view`. The cells are distinct, and the only way to them is consumed.
    let forwards = unsafe { ArrayViewMut::from_shape_ptr(cells.shape, cells.first) };
    reverse(forwards, &cells.reversed)
}

#[track_caller]
fn to_array<T: Scalar, S: Shape, L: Layout, D: Dimension>(view: View<T, S, L>) -> Array<T, D> {
    let dimension: D = dimension(view.sizes().as_ref());
    Array::from_shape_vec(dimension, view.to_vec()).expect("there is a value for each cell")
}

/// The shape and the strides of an array, if `S` and `L` allow them.
fn geometry<S: Shape, L: Layout>(
    sizes: &[usize],
    strides: &[isize],
) -> Result<(S, S::Strides), ShapeError> {
    let shape = shape::fit(sizes)?;
    if L::DENSE && !shape::is_dense(sizes, strides) {
        return Err(ShapeError::new(
            "a view of these cells must be `Strided`",
            "row-major order",
            format!("the strides {strides:?} for the shape {sizes:?}"),
        ));
    }
    let mut own = S::Strides::default();
    own.as_mut().copy_from_slice(strides);
    Ok((shape, own))
}

fn from_view<'a, T: Scalar, S: Shape, L: Layout, D: Dimension>(
    view: ArrayView<'a, T, D>,
) -> Result<View<'a, T, S, L>, ShapeError> {
    let (shape, strides) = geometry::<S, L>(view.shape(), view.strides())?;
    // SAFETY: ndarray keeps the count within an `isize`, and the cells are valid and unwritten for
    // `'a`. `geometry` has checked the layout.
    Ok(unsafe { Tensor::from_parts(view.as_ptr().cast_mut(), shape, strides, Ref::UNMARKED) })
}

fn from_view_mut<'a, T: Scalar, S: Shape, L: Layout, D: Dimension>(
    mut view: ArrayViewMut<'a, T, D>,
) -> Result<ViewMut<'a, T, S, L>, ShapeError> {
    let (shape, strides) = geometry::<S, L>(view.shape(), view.strides())?;
    // SAFETY: as in `from_view`. The cells are distinct, and the only way to them is consumed.
    Ok(unsafe { Tensor::from_parts(view.as_mut_ptr(), shape, strides, Mut::UNMARKED) })
}

fn from_array<T: Scalar, S: Shape, L: Layout, D: Dimension>(
    array: Array<T, D>,
) -> Result<Tensor<T, S, Owned, L>, ShapeError> {
    if L::DENSE && !shape::is_dense(array.shape(), array.strides()) {
        let strided: View<T, S, shape::Strided> = from_view(array.view())?;
        let (pointer, shape, strides, storage) = strided.to_dense().into_parts();
        // SAFETY: they are the parts of a dense tensor.
        return Ok(unsafe { Tensor::from_parts(pointer, shape, strides, storage) });
    }
    let (shape, strides) = geometry::<S, L>(array.shape(), array.strides())?;
    let (mut cells, offset) = array.into_raw_vec_and_offset();
    let pointer = cells.as_mut_ptr().wrapping_add(offset.unwrap_or(0));
    // SAFETY: a `Vec` is the only way to its memory, which is writable.
    let storage = Owned(Owners::foreign(unsafe { Foreign::exclusive(cells) }));
    // SAFETY: the cells of an owned array are distinct and lie in its `Vec`, whose heap memory stays
    // where it is. The owner only ever drops it. `geometry` has checked the layout.
    Ok(unsafe { Tensor::from_parts(pointer, shape, strides, storage) })
}

/// The conversions for one kind of dimension. A fixed one must have the tensor's rank.
macro_rules! conversions {
    ($D:ty, $($N:ident)?) => {
        /// Never copies.
        ///
        /// # Panics
        ///
        /// If the view is empty, and its other lengths multiply past `isize::MAX`.
        impl<'a, T: Scalar, S: Shape$(<Index = [usize; $N]>)?, L: Layout $(, const $N: usize)?>
            From<View<'a, T, S, L>> for ArrayView<'a, T, $D>
        where
            $D: Dimension,
        {
            #[track_caller]
            fn from(view: View<'a, T, S, L>) -> Self {
                to_view(view)
            }
        }

        /// Never copies. It panics as the conversion of a [`View`] does.
        impl<'a, T: Scalar, S: Shape$(<Index = [usize; $N]>)?, L: Layout $(, const $N: usize)?>
            From<ViewMut<'a, T, S, L>> for ArrayViewMut<'a, T, $D>
        where
            $D: Dimension,
        {
            #[track_caller]
            fn from(view: ViewMut<'a, T, S, L>) -> Self {
                to_view_mut(view)
            }
        }

        /// Copies the cells into row-major order, since a `Vec` cannot take over a tensor's
        /// memory. It panics as the conversion of a [`View`] does.
        impl<T: Scalar, S: Shape$(<Index = [usize; $N]>)?, B: Storage, L: Layout $(, const $N: usize)?>
            From<Tensor<T, S, B, L>> for Array<T, $D>
        where
            $D: Dimension,
        {
            #[track_caller]
            fn from(tensor: Tensor<T, S, B, L>) -> Self {
                to_array(tensor.view())
            }
        }

        /// Never copies. Fails if the shape is not `S`, or if `L` is `Dense` and the cells are not.
        impl<'a, T: Scalar, S: Shape$(<Index = [usize; $N]>)?, L: Layout $(, const $N: usize)?>
            TryFrom<ArrayView<'a, T, $D>> for View<'a, T, S, L>
        where
            $D: Dimension,
        {
            type Error = ShapeError;

            fn try_from(view: ArrayView<'a, T, $D>) -> Result<Self, ShapeError> {
                from_view(view)
            }
        }

        /// Never copies. Fails if the shape is not `S`, or if `L` is `Dense` and the cells are not.
        impl<'a, T: Scalar, S: Shape$(<Index = [usize; $N]>)?, L: Layout $(, const $N: usize)?>
            TryFrom<ArrayViewMut<'a, T, $D>> for ViewMut<'a, T, S, L>
        where
            $D: Dimension,
        {
            type Error = ShapeError;

            fn try_from(view: ArrayViewMut<'a, T, $D>) -> Result<Self, ShapeError> {
                from_view_mut(view)
            }
        }

        /// Takes over the array's memory, unless `L` is `Dense` and the cells are not, when it
        /// copies them. Fails if the shape is not `S`.
        impl<T: Scalar, S: Shape$(<Index = [usize; $N]>)?, L: Layout $(, const $N: usize)?>
            TryFrom<Array<T, $D>> for Tensor<T, S, Owned, L>
        where
            $D: Dimension,
        {
            type Error = ShapeError;

            fn try_from(array: Array<T, $D>) -> Result<Self, ShapeError> {
                from_array(array)
            }
        }
    };
}

conversions!(Dim<[usize; N]>, N);
conversions!(IxDyn,);
