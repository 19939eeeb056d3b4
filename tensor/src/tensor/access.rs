//! Reading and writing single cells, and the slices behind tensors of scalars.
#![allow(unsafe_code)]

use super::{Tensor, View, ViewMut};
use crate::element::{Element, Tree};
use crate::scalar::Scalar;
use crate::shape::{self, IsDense, Layout, Shape, ShapeError, StaticShape};
use crate::storage::{Mut, Ref, Storage, Writable};
use std::ops::{Index, IndexMut};
use std::slice;

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The length of each axis.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let [rows, columns] = tensor![[1, 2, 3], [4, 5, 6]].sizes();
    /// assert_eq!((rows, columns), (2, 3));
    /// ```
    #[inline(always)]
    pub fn sizes(&self) -> S::Index {
        self.shape().sizes()
    }

    /// The number of cells, over all axes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2, 3], [4, 5, 6]].len(), 6);
    /// ```
    #[inline(always)]
    pub fn len(&self) -> usize {
        if const { S::COUNT.is_some() } {
            const { if let Some(count) = S::COUNT { count } else { 0 } }
        } else {
            shape::count(self.sizes().as_ref())
        }
    }

    /// Whether an axis has length 0.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(Tensor::<f32, Shape![3, 0]>::zeros().is_empty());
    /// ```
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The offset of a cell, which is proven to exist.
    #[inline(always)]
    #[track_caller]
    pub(super) fn offset_of(&self, index: S::Index) -> isize {
        let (sizes, strides) = (self.sizes(), self.strides());
        let mut offset = 0isize;
        for axis in 0..S::RANK {
            let at = index.as_ref()[axis];
            if at >= sizes.as_ref()[axis] {
                out_of_bounds(index, sizes);
            }
            offset = offset.wrapping_add(strides.as_ref()[axis].wrapping_mul(at as isize));
        }
        offset
    }

    /// The value of one cell. A tensor of scalars can also be indexed, as `x[[i, j]]`.
    ///
    /// # Panics
    ///
    /// If the index is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].get([1, 0]), 3);
    /// ```
    #[inline]
    #[track_caller]
    pub fn get(&self, index: S::Index) -> T {
        let at = self.offset_of(index);
        // SAFETY: the cell exists, so invariants 2 and 3 hold for it.
        T::from_leaves(unsafe { T::Leaves::read(self.pointers(), at) })
    }

    /// Replaces the value of one cell.
    ///
    /// # Panics
    ///
    /// If the index is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![None, None];
    /// x.set([1], Some(7u8));
    /// assert_eq!(x.to_vec(), [None, Some(7)]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: S::Index, value: T)
    where
        B: Writable,
    {
        let at = self.offset_of(index);
        // SAFETY: the cell exists, and by invariant 3 nothing else reaches it.
        unsafe { value.into_leaves().write(self.pointers(), at) }
    }
}

#[cold]
#[track_caller]
fn out_of_bounds<I: std::fmt::Debug>(index: I, sizes: I) -> ! {
    panic!("the index {index:?} is out of bounds for the shape {sizes:?}")
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The cells of a dense tensor of scalars, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].as_slice(), [1, 2, 3, 4]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn as_slice(&self) -> &[T]
    where
        L: IsDense,
    {
        self.dense_slice().expect("the layout is dense")
    }

    /// [`as_slice`](Self::as_slice), for writing.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![[4, 3], [2, 1]];
    /// x.as_mut_slice().sort();
    /// assert_eq!(x, tensor![[1, 2], [3, 4]]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn as_mut_slice(&mut self) -> &mut [T]
    where
        B: Writable,
        L: IsDense,
    {
        self.dense_slice_mut().expect("the layout is dense")
    }

    /// The cells, if they happen to be dense.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn dense_slice(&self) -> Option<&[T]> {
        match self.len() {
            0 => Some(&[]),
            // SAFETY: these are the tensor's cells, and by invariant 3 nothing is writing them.
            len if self.is_dense() => Some(unsafe { slice::from_raw_parts(self.pointers(), len) }),
            _ => None,
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn dense_slice_mut(&mut self) -> Option<&mut [T]>
    where
        B: Writable,
    {
        match self.len() {
            0 => Some(&mut []),
            len if self.is_dense() => {
                // SAFETY: these are the tensor's cells, and by invariant 3 nothing else reaches them.
                Some(unsafe { slice::from_raw_parts_mut(self.pointers(), len) })
            }
            _ => None,
        }
    }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Index<S::Index> for Tensor<T, S, B, L> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: S::Index) -> &T {
        let at = self.offset_of(index);
        // SAFETY: the cell exists, and by invariant 3 nothing is writing it.
        unsafe { &*self.pointers().offset(at) }
    }
}

impl<T: Scalar, S: Shape, B: Writable, L: Layout> IndexMut<S::Index> for Tensor<T, S, B, L> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, index: S::Index) -> &mut T {
        let at = self.offset_of(index);
        // SAFETY: the cell exists, and by invariant 3 nothing else reaches it.
        unsafe { &mut *self.pointers().offset(at) }
    }
}

/// Checks that `len` values fill a shape exactly.
#[inline]
pub(super) fn check_len(sizes: &[usize], len: usize) -> Result<(), ShapeError> {
    match shape::checked_count(sizes) {
        Some(count) if count == len => Ok(()),
        count => Err(wrong_len(sizes, count, len)),
    }
}

#[cold]
fn wrong_len(sizes: &[usize], count: Option<usize>, len: usize) -> ShapeError {
    let count = count.map_or("more than isize::MAX".into(), |count| count.to_string());
    let expected = format!("{count} for the shape {sizes:?}");
    ShapeError::new(
        "wrong number of values",
        expected,
        format!("the shape [{len}]"),
    )
}

impl<'a, T: Scalar, S: Shape> View<'a, T, S> {
    /// Views your own memory as a tensor, in row-major order. It fails unless the count is right.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let view = View::<u8, Shape![2, 2]>::from_slice(b"abcd")?;
    /// assert_eq!(view[[1, 0]], b'c');
    /// # Ok::<(), tensor::ShapeError>(())
    /// ```
    #[inline]
    pub fn from_slice(values: &'a [T]) -> Result<Self, ShapeError>
    where
        S: StaticShape,
    {
        Self::from_slice_shaped(S::default(), values)
    }

    /// [`from_slice`](Self::from_slice) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let view = View::from_slice_shaped(shape![_ = 2, 3], &[1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(view[[1, 0]], 4);
    /// # Ok::<(), tensor::ShapeError>(())
    /// ```
    #[inline]
    pub fn from_slice_shaped(shape: S, values: &'a [T]) -> Result<Self, ShapeError> {
        check_len(shape.sizes().as_ref(), values.len())?;
        // SAFETY: the slice is exactly the cells, and is borrowed for `'a`. A `Ref` never writes.
        Ok(unsafe { Self::from_dense_parts(values.as_ptr().cast_mut(), shape, Ref::UNMARKED) })
    }
}

impl<'a, T: Scalar, S: Shape> ViewMut<'a, T, S> {
    /// Views your own memory as a tensor to write to. It fails unless the count is right.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut pixels = [0u8; 4];
    /// ViewMut::<_, Shape![2, 2]>::from_mut_slice(&mut pixels)?.set([1, 0], 9);
    /// assert_eq!(pixels, [0, 0, 9, 0]);
    /// # Ok::<(), tensor::ShapeError>(())
    /// ```
    #[inline]
    pub fn from_mut_slice(values: &'a mut [T]) -> Result<Self, ShapeError>
    where
        S: StaticShape,
    {
        Self::from_mut_slice_shaped(S::default(), values)
    }

    /// [`from_mut_slice`](Self::from_mut_slice) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut pixels = [0u8; 4];
    /// ViewMut::from_mut_slice_shaped(shape![_ = 2, 2], &mut pixels)?.set([0, 1], 9);
    /// assert_eq!(pixels, [0, 9, 0, 0]);
    /// # Ok::<(), tensor::ShapeError>(())
    /// ```
    #[inline]
    pub fn from_mut_slice_shaped(shape: S, values: &'a mut [T]) -> Result<Self, ShapeError> {
        check_len(shape.sizes().as_ref(), values.len())?;
        // SAFETY: the slice is exactly the cells, and is borrowed exclusively for `'a`.
        Ok(unsafe { Self::from_dense_parts(values.as_mut_ptr(), shape, Mut::UNMARKED) })
    }
}

impl<T: Element, B: Storage, L: Layout> Tensor<T, (), B, L> {
    /// The value of a tensor with no axes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3].sum_axis::<0>().item(), 6);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn item(&self) -> T {
        self.get([])
    }
}
