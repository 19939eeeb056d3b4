//! The index arithmetic of every shape operation, compiled once for all shapes.
#![allow(unsafe_code)]

use super::{Tensor, View, raw::too_large};
use crate::element::{Element, Tree};
use crate::shape::{self, Axis, Const, Dyn, Insert, Inserted, Layout, MAX_RANK, Shape, Strided};
use crate::storage::Storage;
use std::ops::Range;

/// A tensor with its storage set aside and its rank erased.
///
/// Each method leaves a subset of the cells, and repeats none that was not repeated before. That
/// is what lets [`Remap::finish`] hand the storage back.
pub(super) struct Remap<T: Element, B> {
    pointers: crate::element::Pointers<T>,
    storage: B,
    geometry: Geometry,
}

struct Geometry {
    rank: usize,
    sizes: [usize; MAX_RANK],
    strides: [isize; MAX_RANK],
    offset: isize,
}

// Offsets and strides wrap. They can overflow only where they are never followed: in an empty
// tensor, and along an axis of length 1.
impl Geometry {
    #[inline]
    fn new(sizes: &[usize], strides: &[isize]) -> Self {
        let rank = sizes.len();
        let mut geometry = Self {
            rank,
            sizes: [0; MAX_RANK],
            strides: [0; MAX_RANK],
            offset: 0,
        };
        geometry.sizes[..rank].copy_from_slice(sizes);
        geometry.strides[..rank].copy_from_slice(strides);
        geometry
    }

    #[inline]
    fn sizes(&self) -> &[usize] {
        &self.sizes[..self.rank]
    }

    #[inline]
    fn strides(&self) -> &[isize] {
        &self.strides[..self.rank]
    }

    #[inline]
    fn skip(&mut self, axis: usize, cells: usize) {
        self.offset = self
            .offset
            .wrapping_add(self.strides[axis].wrapping_mul(cells as isize));
    }

    #[inline]
    #[track_caller]
    fn narrow(&mut self, axis: usize, range: Range<usize>) {
        if range.start > range.end || range.end > self.sizes()[axis] {
            out_of_bounds(format_args!("range {range:?}"), axis, self.sizes());
        }
        self.skip(axis, range.start);
        self.sizes[axis] = range.len();
    }

    #[inline]
    #[track_caller]
    fn pick(&mut self, axis: usize, index: usize) {
        if index >= self.sizes()[axis] {
            out_of_bounds(format_args!("index {index}"), axis, self.sizes());
        }
        self.skip(axis, index);
        for axis in axis + 1..self.rank {
            (self.sizes[axis - 1], self.strides[axis - 1]) = (self.sizes[axis], self.strides[axis]);
        }
        self.rank -= 1;
    }

    #[inline]
    fn insert(&mut self, at: usize, size: usize, stride: isize) {
        assert!(at <= self.rank);
        for axis in (at..self.rank).rev() {
            (self.sizes[axis + 1], self.strides[axis + 1]) = (self.sizes[axis], self.strides[axis]);
        }
        (self.sizes[at], self.strides[at]) = (size, stride);
        self.rank += 1;
    }

    #[inline]
    #[track_caller]
    fn split(&mut self, axis: usize, parts: &[usize]) {
        let (size, mut stride) = (self.sizes()[axis], self.strides[axis]);
        if shape::checked_count(parts) != Some(size) {
            cannot_split(axis, self.sizes(), parts);
        }
        // One cell of the axis stands in while it is removed, even if it has none.
        self.sizes[axis] = 1;
        self.pick(axis, 0);
        for &part in parts.iter().rev() {
            self.insert(axis, part, stride);
            stride = stride.wrapping_mul(part as isize);
        }
    }

    #[inline]
    fn permute(&mut self, order: &[usize]) {
        let (sizes, strides, mut seen) = (self.sizes, self.strides, 0u32);
        for (axis, &from) in order.iter().enumerate() {
            (self.sizes[axis], self.strides[axis]) = (sizes[from], strides[from]);
            seen |= 1 << from;
        }
        assert!(
            order.len() == self.rank && seen == (1 << self.rank) - 1,
            "not a permutation"
        );
    }

    #[inline]
    fn flip(&mut self, axis: usize) {
        self.skip(axis, self.sizes()[axis].saturating_sub(1));
        self.strides[axis] = self.strides[axis].wrapping_neg();
    }

    #[inline]
    #[track_caller]
    fn step_by(&mut self, axis: usize, step: usize) {
        assert!(step > 0, "cannot step along an axis by 0");
        self.sizes[axis] = self.sizes()[axis].div_ceil(step);
        self.strides[axis] = self.strides[axis].wrapping_mul(step as isize);
    }

    /// The last cell of the last window is the last of the axis.
    #[inline]
    #[track_caller]
    fn windows(&mut self, axis: usize, len: usize) {
        self.sizes[axis] = (self.sizes()[axis] + 1).saturating_sub(len);
        self.insert(self.rank, len, self.strides[axis]);
        if shape::checked_count(self.sizes()).is_none() {
            too_large(self.sizes());
        }
    }
}

#[cold]
#[track_caller]
fn out_of_bounds(what: std::fmt::Arguments<'_>, axis: usize, sizes: &[usize]) -> ! {
    panic!("the {what} is out of bounds for axis {axis} of the shape {sizes:?}")
}

#[cold]
#[track_caller]
fn cannot_split(axis: usize, sizes: &[usize], parts: &[usize]) -> ! {
    panic!("cannot split axis {axis} of the shape {sizes:?} into {parts:?}")
}

macro_rules! steps {
    ($($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty),*);)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        #[track_caller]
        pub(super) fn $name(mut self, $($arg: $type),*) -> Self {
            self.geometry.$name($($arg),*);
            self
        }
    )*};
}

impl<T: Element, B: Storage> Remap<T, B> {
    steps! {
        /// Keeps a range of an axis.
        narrow(axis: usize, range: Range<usize>);
        /// Keeps one position of an axis, and removes the axis.
        pick(axis: usize, index: usize);
        /// Replaces an axis by several whose lengths multiply to its own.
        split(axis: usize, parts: &[usize]);
        /// Makes axis `k` what axis `order[k]` was.
        permute(order: &[usize]);
        flip(axis: usize);
        step_by(axis: usize, step: usize);
    }

    /// Adds an axis of length 1.
    #[inline(always)]
    pub(super) fn unsqueeze(mut self, axis: usize) -> Self {
        self.geometry.insert(axis, 1, 0);
        self
    }

    /// # Panics
    ///
    /// If the lengths do not fit `S` or the strides `L`, which the callers' signatures rule out.
    #[inline(always)]
    pub(super) fn finish<S: Shape, L: Layout>(self) -> Tensor<T, S, B, L> {
        let Self {
            pointers,
            storage,
            geometry,
        } = self;
        assert!(!L::DENSE || shape::is_dense(geometry.sizes(), geometry.strides()));
        let mut strides = S::Strides::default();
        strides.as_mut().copy_from_slice(geometry.strides());
        let pointers = T::Leaves::offset(pointers, geometry.offset);
        // SAFETY: these are cells of the tensor that `remap` consumed. Only `windows` adds repeats,
        // and only to a `View`.
        unsafe {
            Tensor::from_parts(
                pointers,
                shape::from_sizes(geometry.sizes()),
                strides,
                storage,
            )
        }
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    #[inline(always)]
    pub(super) fn remap(self) -> Remap<T, B> {
        let (pointers, shape, strides, storage) = self.into_parts();
        let geometry = Geometry::new(shape.sizes().as_ref(), strides.as_ref());
        Remap {
            pointers,
            storage,
            geometry,
        }
    }

    /// The same cells in the same order, if the tensor is dense and `shape` has as many.
    #[inline(always)]
    pub(crate) fn with_shape<R: Shape>(self, shape: R) -> Option<Tensor<T, R, B>> {
        let fits =
            self.is_dense() && shape::checked_count(shape.sizes().as_ref()) == Some(self.len());
        let (pointers, _, _, storage) = self.into_parts();
        // SAFETY: both shapes cover the same run of consecutive cells.
        fits.then(|| unsafe { Tensor::from_dense_parts(pointers, shape, storage) })
    }

    /// The cells before `mid` along an axis, and those from it on.
    #[inline(always)]
    #[track_caller]
    pub(super) fn halves(self, axis: usize, mid: usize) -> (Remap<T, B>, Remap<T, B>) {
        let end = self.sizes().as_ref()[axis];
        let storage = self.storage().select(0..T::Leaves::COLUMNS);
        let first = self.remap();
        let geometry = Geometry { ..first.geometry };
        // Both hold the storage for a moment, and are then narrowed to different cells.
        let second = Remap {
            pointers: first.pointers,
            storage,
            geometry,
        };
        (first.narrow(axis, 0..mid), second.narrow(axis, mid..end))
    }
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    /// Repeats cells until the view has the shape `to`.
    ///
    /// # Panics
    ///
    /// Unless each axis has length 1 or that of its counterpart, counting from the last.
    #[inline]
    #[track_caller]
    pub(crate) fn stretch<R: Shape>(self, to: R) -> View<'a, T, R, Strided> {
        let (pointers, from, strides, storage) = self.into_parts();
        let (from, sizes, mut stretched) = (from.sizes(), to.sizes(), R::Strides::default());
        if !shape::stretch_strides(
            from.as_ref(),
            strides.as_ref(),
            sizes.as_ref(),
            stretched.as_mut(),
        ) {
            cannot_stretch(from.as_ref(), sizes.as_ref());
        }
        if shape::checked_count(sizes.as_ref()).is_none() {
            too_large(sizes.as_ref());
        }
        // SAFETY: each cell is one of the view's, and `Ref` allows repeats.
        unsafe { Tensor::from_parts(pointers, to, stretched, storage) }
    }
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    /// Each run of `N` neighbours along axis `A`, as a new last axis. It never copies.
    ///
    /// Axis `A` then counts the runs, and has none if it was shorter than `N`.
    ///
    /// # Panics
    ///
    /// If the result would have more than `isize::MAX` cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1, 2, 4, 8];
    /// let pairs = x.view().windows::<0, 2>();
    /// assert_eq!(pairs.to_nested(), [[1, 2], [2, 4], [4, 8]]);
    /// assert_eq!(pairs.matmul(tensor![-1, 1]).as_slice(), [1, 2, 4]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn windows<const A: isize, const N: usize>(
        self,
    ) -> View<'a, T, Inserted<S::With<Dyn>, -1, Const<N>>, Strided>
    where
        S: Axis<A, With<Dyn>: Insert<-1>>,
    {
        let mut remap = self.remap();
        // Cells repeat, which `Ref` allows.
        remap.geometry.windows(S::POSITION, N);
        remap.finish()
    }
}

#[cold]
#[track_caller]
fn cannot_stretch(from: &[usize], to: &[usize]) -> ! {
    panic!("cannot broadcast the shape {from:?} to {to:?}")
}
