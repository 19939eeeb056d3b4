//! Parts of a tensor. A cut along the first axis stays dense.

use super::{AxisIter, Tensor, View, operand::Sealed, remap::Pieces};
use crate::element::Element;
use crate::shape::rule::{
    ChunkLength, Contains, ContainsBack, Fits, FitsBack, NoLonger, Rule, StepLength,
};
use crate::shape::{Axis, Const, Dim, DimSub, Dyn, Layout, Shape, StepBy, Strided, Trim, Windows};
use crate::storage::Storage;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

/// Cuts by constant ranges, one for each leading axis, and checks them at `cargo check`.
///
/// An entry is `..`, `a..b`, `a..=b`, `..b`, `a..`, or a single index, which removes its axis.
/// A position with a minus sign counts back from the end, so `-1` is the last and `-0` the end.
///
/// The lengths of the result are static, unless they depend on a run-time one. For positions known
/// only at run time, use [`Tensor::slice`], [`Narrow::narrow`] or [`Tensor::index_axis`].
///
/// # Panics
///
/// If an entry is out of bounds for a run-time axis.
///
/// ```
/// use tensor::prelude::*;
///
/// let x = tensor![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(slice!(x.view(), [.., 1..]), tensor![[2, 3], [5, 6]]);
/// assert_eq!(slice!(x.view(), [1, ..2]), tensor![4, 5]);
/// assert_eq!(slice!(x.view(), [-1, 1..-1]), tensor![5]);
/// ```
#[macro_export]
macro_rules! slice {
    ($tensor:expr, [$($entries:tt)*] $(,)?) => {
        $crate::__private::slice!($crate, ($tensor), $($entries)*)
    };
}

/// # Cutting
///
/// None of these copies. See also [`slice!`] and [`Narrow::narrow`], which give static lengths.
impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Keeps a range of axis `A`, whose length becomes a run-time one.
    ///
    /// # Panics
    ///
    /// If the range is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4].slice::<0>(1..3).as_slice(), [2, 3]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn slice<const A: isize>(
        self,
        range: impl RangeBounds<usize>,
    ) -> Tensor<T, S::With<Dyn>, B, S::Cut<L>>
    where
        S: Axis<A>,
    {
        let range = resolve(range, self.sizes().as_ref()[S::POSITION]);
        self.remap().narrow(S::POSITION, range).finish()
    }

    /// Keeps every `step`th position of axis `A`, starting with the first.
    ///
    /// # Panics
    ///
    /// If `step` is 0.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4, 5].step_by::<0>(2).to_vec(), [1, 3, 5]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn step_by<const A: isize>(self, step: usize) -> Tensor<T, S::With<Dyn>, B, Strided>
    where
        S: Axis<A>,
    {
        self.remap().step_by(S::POSITION, step).finish()
    }

    /// [`step_by`](Self::step_by) a constant, so that a static length stays static.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2, 3, 4, 5].step_by_const::<0, 2>(), tensor![1, 3, 5]);
    /// ```
    #[inline]
    #[must_use]
    pub fn step_by_const<const A: isize, const STEP: usize>(
        self,
    ) -> Tensor<T, S::Stepped, B, Strided>
    where
        S: StepBy<A, STEP>,
    {
        let () = StepLength::<STEP>::HOLDS;
        self.remap().step_by(S::POSITION, STEP).finish()
    }

    /// Keeps one position of axis `A`, and removes the axis.
    ///
    /// # Panics
    ///
    /// If the index is out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].index_axis::<1>(0), tensor![1, 3]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn index_axis<const A: isize>(self, index: usize) -> Tensor<T, S::Without, B, S::Cut<L>>
    where
        S: Axis<A>,
    {
        self.remap().pick(S::POSITION, index).finish()
    }

    /// [`index_axis`](Self::index_axis) at each position in turn.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![[1, 2], [3, 4]];
    /// for mut row in x.view_mut().iter_axis::<0>() {
    ///     row.as_mut_slice().reverse();
    /// }
    /// assert_eq!(x, tensor![[2, 1], [4, 3]]);
    /// ```
    #[inline]
    pub fn iter_axis<const A: isize>(self) -> AxisIter<T, S::Without, B, S::Cut<L>>
    where
        S: Axis<A>,
    {
        AxisIter {
            pieces: Pieces::positions(self, S::POSITION),
        }
    }

    /// The positions of axis `A` before `mid`, and the rest.
    ///
    /// # Panics
    ///
    /// If `mid` is past the end.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (train, test) = tensor![1, 2, 3].split_at::<0>(2);
    /// assert_eq!((train.as_slice(), test.as_slice()), (&[1, 2][..], &[3][..]));
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn split_at<const A: isize>(
        self,
        mid: usize,
    ) -> (
        Tensor<T, S::With<Dyn>, B, S::Cut<L>>,
        Tensor<T, S::With<Dyn>, B, S::Cut<L>>,
    )
    where
        S: Axis<A>,
    {
        let (first, second) = self.halves(S::POSITION, mid);
        (first.finish(), second.finish())
    }

    /// Cuts axis `A` into chunks of the static length `N`. Gives them, and what is left over.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (pairs, rest) = tensor![1, 2, 3, 4, 5].chunks_exact::<0, 2>();
    /// assert!(pairs.eq([tensor![1, 2], tensor![3, 4]]));
    /// assert_eq!(rest.as_slice(), [5]);
    /// ```
    #[inline]
    pub fn chunks_exact<const A: isize, const N: usize>(
        self,
    ) -> (
        AxisIter<T, S::With<Const<N>>, B, S::Cut<L>>,
        Tensor<T, S::With<Dyn>, B, S::Cut<L>>,
    )
    where
        S: Axis<A>,
    {
        let () = ChunkLength::<N>::HOLDS;
        let len = self.sizes().as_ref()[S::POSITION];
        let (whole, rest) = self.split_at::<A>(len - len % N);
        let pieces = Pieces::chunks(whole, S::POSITION, N);
        (AxisIter { pieces }, rest)
    }

    /// `slice!`'s `START..END`. The macro works out `N`, which a method cannot.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __range<const A: isize, const START: usize, const END: usize, const N: usize>(
        self,
    ) -> (
        Tensor<T, S::With<Const<N>>, B, S::Cut<L>>,
        PhantomData<Fits<S::Dim, START, END>>,
    )
    where
        S: Axis<A>,
    {
        (
            self.remap().narrow(S::POSITION, START..END).finish(),
            PhantomData,
        )
    }

    /// `slice!`'s `START..`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __from<const A: isize, const START: usize, D: Dim>(
        self,
    ) -> Tensor<T, S::With<D>, B, S::Cut<L>>
    where
        S: Axis<A, Dim: DimSub<Const<START>, Output = D>>,
    {
        let end = self.sizes().as_ref()[S::POSITION];
        self.remap().narrow(S::POSITION, START..end).finish()
    }

    /// `slice!`'s `INDEX`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __index<const A: isize, const INDEX: usize>(
        self,
    ) -> (
        Tensor<T, S::Without, B, S::Cut<L>>,
        PhantomData<Contains<S::Dim, INDEX>>,
    )
    where
        S: Axis<A>,
    {
        (self.index_axis::<A>(INDEX), PhantomData)
    }

    /// `slice!`'s `START..-BACK`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __trim<const A: isize, const START: usize, const BACK: usize, D: Dim>(
        self,
    ) -> Tensor<T, S::With<D>, B, S::Cut<L>>
    where
        S: Axis<A, Dim: Trim<START, BACK, Rest = D>>,
    {
        let end = from_end(BACK, self.sizes().as_ref(), S::POSITION);
        self.remap().narrow(S::POSITION, START..end).finish()
    }

    /// `slice!`'s `-FROM..-TO`, whose length is `N`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __range_back<const A: isize, const FROM: usize, const TO: usize, const N: usize>(
        self,
    ) -> (
        Tensor<T, S::With<Const<N>>, B, S::Cut<L>>,
        PhantomData<FitsBack<S::Dim, FROM, TO>>,
    )
    where
        S: Axis<A>,
    {
        let start = from_end(FROM, self.sizes().as_ref(), S::POSITION);
        let range = start..start.saturating_add(N);
        (
            self.remap().narrow(S::POSITION, range).finish(),
            PhantomData,
        )
    }

    /// `slice!`'s `-BACK`.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn __index_back<const A: isize, const BACK: usize>(
        self,
    ) -> (
        Tensor<T, S::Without, B, S::Cut<L>>,
        PhantomData<ContainsBack<S::Dim, BACK>>,
    )
    where
        S: Axis<A>,
    {
        let index = from_end(BACK, self.sizes().as_ref(), S::POSITION);
        (self.index_axis::<A>(index), PhantomData)
    }

    /// `slice!`'s `..`, which only needs the axis to exist.
    #[doc(hidden)]
    #[inline]
    pub fn __whole<const A: isize>(self) -> Self
    where
        S: Axis<A>,
    {
        self
    }
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    /// [`windows`](Self::windows) whose number is static if the axis is. It never copies.
    ///
    /// A static axis must be at least `N` long.
    ///
    /// # Panics
    ///
    /// If the result would have more than `isize::MAX` cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1, 2, 4, 8];
    /// assert_eq!(x.view().windows_const::<0, 2>(), tensor![[1, 2], [2, 4], [4, 8]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn windows_const<const A: isize, const N: usize>(self) -> View<'a, T, S::Windowed, Strided>
    where
        S: Windows<A, N>,
    {
        self.windows::<A, N>().remap().finish()
    }
}

/// The position that lies `back` before the end of an axis.
#[inline]
#[track_caller]
fn from_end(back: usize, sizes: &[usize], axis: usize) -> usize {
    let Some(position) = sizes[axis].checked_sub(back) else {
        panic!("the position -{back} is out of bounds for axis {axis} of the shape {sizes:?}")
    };
    position
}

/// A bound that saturates is past any axis, so the range is then refused.
#[inline]
fn resolve(range: impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1),
        Bound::Excluded(&end) => end,
        Bound::Unbounded => len,
    };
    start..end
}

/// Gives tensors [`narrow`](Self::narrow). It is sealed, and in the prelude.
// A turbofish is all or nothing, so an inherent method would read `narrow::<0, _>(..)`. With the
// argument's type on a trait, the axis is the method's only parameter.
pub trait Narrow<T: Element, S: Shape, B: Storage, L: Layout, D: Dim>: Sealed {
    /// Keeps `len` positions of axis `A`, from `start`. The axis takes the type of `len`.
    ///
    /// # Panics
    ///
    /// If they are out of bounds.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let start = 1;
    /// assert_eq!(tensor![1, 2, 3, 4].narrow::<0>(start, Const::<2>), tensor![2, 3]);
    /// ```
    #[must_use]
    fn narrow<const A: isize>(self, start: usize, len: D) -> Tensor<T, S::With<D>, B, S::Cut<L>>
    where
        S: Axis<A>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout, D: Dim> Narrow<T, S, B, L, D>
    for Tensor<T, S, B, L>
{
    #[inline]
    #[track_caller]
    fn narrow<const A: isize>(self, start: usize, len: D) -> Tensor<T, S::With<D>, B, S::Cut<L>>
    where
        S: Axis<A>,
    {
        let () = NoLonger::<D, S::Dim>::HOLDS;
        self.remap()
            .narrow(S::POSITION, start..start.saturating_add(len.size()))
            .finish()
    }
}
