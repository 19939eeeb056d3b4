//! Gives the cells of a tensor, or some of them, another shape.
#![allow(unsafe_code)]

use super::{Tensor, View};
use crate::element::{Element, Tree};
use crate::kernels::geometry::{Geometry, cannot_stretch, too_large};
use crate::shape::{self, Axis, Const, Dyn, Insert, Inserted, Layout, Shape, Strided};
use crate::storage::{Ref, Storage};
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
        /// Adds an axis of length 1.
        unsqueeze(axis: usize);
        /// Keeps the cells whose index is the same on two axes, and removes the second.
        diagonal(first: usize, second: usize);
        flip(axis: usize);
        step_by(axis: usize, step: usize);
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
        let pointers = T::Leaves::offset(pointers, geometry.offset());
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
        let (pointers, shape, strides, storage) = self.into_marked_parts();
        let geometry = Geometry::new(shape.sizes().as_ref(), strides.as_ref());
        Remap {
            pointers,
            storage,
            geometry,
        }
    }

    /// Swaps the last two axes. It is so common that it does without a [`Remap`], which is slower to
    /// compile.
    #[inline(always)]
    pub(super) fn swap_last_axes<R: Shape>(self) -> Tensor<T, R, B, Strided> {
        let (pointers, shape, from, storage) = self.into_marked_parts();
        let (mut sizes, mut strides) = (shape.sizes(), R::Strides::default());
        swap_last_axes(sizes.as_mut(), from.as_ref(), strides.as_mut());
        // SAFETY: these are the same cells, in another order.
        unsafe {
            Tensor::from_parts(
                pointers,
                shape::from_sizes(sizes.as_ref()),
                strides,
                storage,
            )
        }
    }

    /// The same cells in the same order, if the tensor is dense and `shape` has as many.
    #[inline(always)]
    pub(crate) fn with_shape<R: Shape>(self, shape: R) -> Option<Tensor<T, R, B>> {
        if const { L::DENSE && matches!((S::COUNT, R::COUNT), (Some(from), Some(to)) if from == to) }
        {
            let (pointers, storage) = self.into_cells();
            // SAFETY: both shapes cover the same run of consecutive cells.
            return Some(unsafe { Tensor::from_dense_parts(pointers, shape, storage) });
        }
        let fits =
            self.is_dense() && shape::checked_count(shape.sizes().as_ref()) == Some(self.len());
        let (pointers, storage) = self.into_cells();
        // SAFETY: both shapes cover the same run of consecutive cells.
        fits.then(|| unsafe { Tensor::from_dense_parts(pointers, shape, storage) })
    }

    /// A range of an axis, for callers whose types cannot name that axis.
    #[track_caller]
    pub(crate) fn narrowed<R: Shape>(
        self,
        axis: usize,
        range: Range<usize>,
    ) -> Tensor<T, R, B, Strided> {
        self.remap().narrow(axis, range).finish()
    }

    /// The cells before `mid` along an axis, and those from it on.
    #[inline(always)]
    #[track_caller]
    pub(super) fn halves(self, axis: usize, mid: usize) -> (Remap<T, B>, Remap<T, B>) {
        let end = self.sizes().as_ref()[axis];
        let storage = self.storage().select(0..T::Leaves::COLUMNS);
        let first = self.remap();
        let geometry = first.geometry;
        // Both hold the storage for a moment, and are then narrowed to different cells.
        let second = Remap {
            pointers: first.pointers,
            storage,
            geometry,
        };
        (first.narrow(axis, 0..mid), second.narrow(axis, mid..end))
    }
}

#[inline]
fn swap_last_axes(sizes: &mut [usize], from: &[isize], strides: &mut [isize]) {
    let last = sizes.len() - 1;
    strides.copy_from_slice(from);
    sizes.swap(last - 1, last);
    strides.swap(last - 1, last);
}

impl<T: Element, S: Shape, B: Storage> Tensor<T, S, B> {
    /// The same cells along one axis, so that what follows is compiled once for all shapes.
    #[inline(always)]
    pub(crate) fn into_flat(self) -> Tensor<T, (Dyn,), B> {
        let shape = (Dyn::new(self.len()),);
        let (pointers, storage) = self.into_cells();
        // SAFETY: both shapes cover the same run of consecutive cells.
        unsafe { Tensor::from_dense_parts(pointers, shape, storage) }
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
        let (pointers, from, strides, storage) = self.into_marked_parts();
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

/// The pieces of a tensor along one axis, each of shape `S`.
pub(super) struct Pieces<T: Element, S: Shape, B: Storage, L: Layout> {
    /// Piece 0, if there is one. It is only a pattern: its cells are never touched through it.
    first: Option<Tensor<T, S, B, L>>,
    /// Piece `k` is `k * step` cells further on. No two have the same position along the axis.
    step: isize,
    /// The pieces that have not been given out.
    left: Range<usize>,
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Pieces<T, S, B, L> {
    #[inline]
    pub(super) fn positions<W: Shape, M: Layout>(whole: Tensor<T, W, B, M>, axis: usize) -> Self {
        let (count, step) = (whole.sizes().as_ref()[axis], whole.strides().as_ref()[axis]);
        let first = (count > 0).then(|| whole.remap().pick(axis, 0).finish());
        Self {
            first,
            step,
            left: 0..count,
        }
    }

    #[inline]
    pub(super) fn chunks<W: Shape, M: Layout>(
        whole: Tensor<T, W, B, M>,
        axis: usize,
        len: usize,
    ) -> Self {
        let count = whole.sizes().as_ref()[axis] / len;
        let step = whole.strides().as_ref()[axis].wrapping_mul(len as isize);
        let first = (count > 0).then(|| whole.remap().narrow(axis, 0..len).finish());
        Self {
            first,
            step,
            left: 0..count,
        }
    }

    #[inline]
    pub(super) fn left(&self) -> Range<usize> {
        self.left.clone()
    }

    #[inline]
    pub(super) fn nth(&mut self, n: usize) -> Option<Tensor<T, S, B, L>> {
        self.piece(|left| left.nth(n))
    }

    #[inline]
    pub(super) fn next_back(&mut self) -> Option<Tensor<T, S, B, L>> {
        self.piece(Range::next_back)
    }

    /// Gives out the piece that `take` removes from those that are left.
    #[inline]
    fn piece(
        &mut self,
        take: impl FnOnce(&mut Range<usize>) -> Option<usize>,
    ) -> Option<Tensor<T, S, B, L>> {
        let (index, first) = (take(&mut self.left)?, self.first.as_ref()?);
        let pointers = T::Leaves::offset(
            first.detach().pointers(),
            self.step.wrapping_mul(index as isize),
        );
        let storage = first.storage().select(0..T::Leaves::COLUMNS);
        // SAFETY: these are cells of the whole tensor, and each index is given out only once.
        Some(unsafe { Tensor::from_parts(pointers, first.shape(), first.strides(), storage) })
    }
}

// Only for views: a clone of any other would give out the same cells twice, or copy one piece.
impl<T: Element, S: Shape, L: Layout> Clone for Pieces<T, S, Ref<'_>, L> {
    fn clone(&self) -> Self {
        Self {
            left: self.left.clone(),
            ..*self
        }
    }
}
