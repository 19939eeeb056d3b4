//! A tensor of records as one tensor for each field.
#![allow(unsafe_code)]

use super::Tensor;
use crate::element::{Element, Tree};
use crate::kernels::geometry::too_large;
use crate::shape::{self, Axis, Const, Insert, Inserted, Layout, Shape, ShapeError};
use crate::storage::{Mut, Ref, Storage, Writable};

/// An [`Element`] with fields: a tuple, or a struct with `#[derive(Element)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no fields",
    note = "tuples and derived structs have fields; use `unnest` for an array and `is` for an enum"
)]
pub trait Record: Element {
    /// The same struct or tuple with a tensor in place of each field.
    type Fields<S: Shape, B: Storage, L: Layout>;

    #[doc(hidden)]
    fn into_fields<S: Shape, B: Storage, L: Layout>(
        tensor: Tensor<Self, S, B, L>,
    ) -> Self::Fields<S, B, L>;

    #[doc(hidden)]
    #[track_caller]
    fn from_fields<S: Shape, B: Storage, L: Layout>(
        fields: Self::Fields<S, B, L>,
    ) -> Result<Tensor<Self, S, B, L>, ShapeError>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// A view of each field. It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// struct Point { x: i32, y: i32 }
    ///
    /// let points = tensor![Point { x: 1, y: 10 }, Point { x: 2, y: 20 }];
    /// assert_eq!(points.fields().y.sum(), 30);
    /// assert_eq!(tensor![(1, true), (2, false)].fields().0, tensor![1, 2]);
    /// ```
    #[must_use]
    pub fn fields(&self) -> T::Fields<S, Ref<'_>, L>
    where
        T: Record,
    {
        T::into_fields(self.view())
    }

    /// A mutable view of each field, so that one can change while another is read.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// struct Point { x: i32, y: i32 }
    ///
    /// let mut points = tensor![Point { x: 1, y: 10 }, Point { x: 2, y: 20 }];
    /// let PointFields { mut x, y } = points.fields_mut();
    /// x += &y;
    /// assert_eq!(points.get([1]).x, 22);
    /// ```
    #[must_use]
    pub fn fields_mut(&mut self) -> T::Fields<S, Mut<'_>, L>
    where
        T: Record,
        B: Writable,
    {
        T::into_fields(self.view_mut())
    }

    /// Takes the tensor apart into its fields, without a copy.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// struct Point { x: i32, y: i32 }
    ///
    /// let points = tensor![Point { x: 1, y: 10 }, Point { x: 2, y: 20 }];
    /// let x: Tensor<i32, Shape![2]> = points.into_fields().x;
    /// assert_eq!(x, tensor![1, 2]);
    /// ```
    #[must_use]
    pub fn into_fields(self) -> T::Fields<S, B, L>
    where
        T: Record,
    {
        T::into_fields(self)
    }

    /// Puts fields together, without a copy. It fails unless their lengths and strides agree.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// struct Point { x: i32, y: i32 }
    ///
    /// let fields = PointFields { x: tensor![1, 2], y: tensor![10, 20] };
    /// let points = Tensor::<Point, _>::from_fields(fields)?;
    /// assert_eq!(points.get([1]).y, 20);
    /// # Ok::<(), ShapeError>(())
    /// ```
    #[track_caller]
    pub fn from_fields(fields: T::Fields<S, B, L>) -> Result<Self, ShapeError>
    where
        T: Record,
    {
        T::from_fields(fields)
    }
}

impl<T: Element, const N: usize, S: Shape, B: Storage, L: Layout> Tensor<[T; N], S, B, L> {
    /// Turns a tensor of arrays into one of their items, with a new last axis. It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let points = Tensor::<[i32; 3], Shape![2]>::full([1, 2, 3]);
    /// assert_eq!(points.unnest(), tensor![[1, 2, 3], [1, 2, 3]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn unnest(self) -> Tensor<T, Inserted<S, -1, Const<N>>, B, L>
    where
        S: Insert<-1>,
    {
        let (pointers, outer, outer_strides, storage) = self.into_parts();
        let mut sizes = <Inserted<S, -1, Const<N>> as Shape>::Index::default();
        let mut strides = <Inserted<S, -1, Const<N>> as Shape>::Strides::default();
        // No allocation bounds the strides of cells without bytes, so their offsets could overflow.
        let is_hollow = size_of::<T::Leaves>() == 0 && !L::DENSE;
        let scale = if is_hollow { 0 } else { N as isize };
        for axis in 0..S::RANK {
            sizes.as_mut()[axis] = outer.sizes().as_ref()[axis];
            strides.as_mut()[axis] = outer_strides.as_ref()[axis].wrapping_mul(scale);
        }
        (sizes.as_mut()[S::RANK], strides.as_mut()[S::RANK]) = (N, 1);
        if shape::checked_count(sizes.as_ref()).is_none() {
            too_large(sizes.as_ref());
        }
        // SAFETY: a cell of `[T; N]` is `N` consecutive cells of `T`, in the same columns.
        unsafe {
            Tensor::from_parts(
                pointers,
                shape::from_sizes(sizes.as_ref()),
                strides,
                storage,
            )
        }
    }
}

impl<T: Element, S: Shape, B: Storage> Tensor<T, S, B> {
    /// Turns the last axis into arrays, which undoes [`unnest`](Self::unnest). It never copies.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let points: Tensor<[i32; 3], Shape![2]> = tensor![[1, 2, 3], [4, 5, 6]].nest();
    /// assert_eq!(points.get([1]), [4, 5, 6]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn nest<const N: usize>(self) -> Tensor<[T; N], S::Without, B>
    where
        S: Axis<-1, Dim = Const<N>>,
    {
        let (pointers, shape, _, storage) = self.into_parts();
        let sizes = shape.sizes();
        let outer = &sizes.as_ref()[..S::POSITION];
        if shape::checked_count(outer).is_none() {
            too_large(outer);
        }
        // SAFETY: a dense row is `N` consecutive cells of `T`, which is a cell of `[T; N]`.
        unsafe { Tensor::from_dense_parts(pointers, shape::from_sizes(outer), storage) }
    }
}

/// The same columns as another element type.
#[inline]
#[track_caller]
pub fn cast<U, T, S, B, L>(tensor: Tensor<T, S, B, L>) -> Tensor<U, S, B, L>
where
    U: Element<Leaves = T::Leaves>,
    T: Element,
    S: Shape,
    B: Storage,
    L: Layout,
{
    let (pointers, shape, strides, storage) = tensor.into_parts();
    // SAFETY: the invariants speak only of the leaves, which are the same.
    unsafe { Tensor::from_parts(pointers, shape, strides, storage) }
}

/// A tensor of pairs as a pair of tensors.
#[inline]
pub fn unpair<X: Element, Y: Element, S: Shape, B: Storage, L: Layout>(
    tensor: Tensor<(X, Y), S, B, L>,
) -> (Tensor<X, S, B, L>, Tensor<Y, S, B, L>) {
    let ((left, right), shape, strides, storage) = tensor.into_parts();
    let (mid, end) = (X::Leaves::COLUMNS, X::Leaves::COLUMNS + Y::Leaves::COLUMNS);
    // SAFETY: each half takes its own columns, and their owners.
    unsafe {
        (
            Tensor::from_parts(left, shape, strides, storage.select(0..mid)),
            Tensor::from_parts(right, shape, strides, storage.select(mid..end)),
        )
    }
}

/// A pair of tensors as a tensor of pairs, which has one set of lengths and strides for both.
#[track_caller]
pub fn pair<X: Element, Y: Element, S: Shape, B: Storage, L: Layout>(
    left: Tensor<X, S, B, L>,
    right: Tensor<Y, S, B, L>,
) -> Result<Tensor<(X, Y), S, B, L>, ShapeError> {
    let (left, shape, strides, left_storage) = left.into_parts();
    let (right, right_shape, right_strides, right_storage) = right.into_parts();
    let sizes = shape.sizes();
    if shape != right_shape {
        let (expected, found) = (format!("{sizes:?}"), format!("{:?}", right_shape.sizes()));
        return Err(ShapeError::new(
            "the fields differ in shape",
            expected,
            found,
        ));
    }
    let differ = |axis: usize| {
        sizes.as_ref()[axis] > 1 && strides.as_ref()[axis] != right_strides.as_ref()[axis]
    };
    if shape::count(sizes.as_ref()) > 0 && (0..S::RANK).any(differ) {
        let problem = "the fields differ in their strides, which `into_dense` makes equal";
        return Err(ShapeError::new(
            problem,
            format!("{strides:?}"),
            format!("{right_strides:?}"),
        ));
    }
    let storage = B::gather([left_storage, right_storage]);
    // SAFETY: the lengths and strides reach the same cells as each tensor's own.
    Ok(unsafe { Tensor::from_parts((left, right), shape, strides, storage) })
}
