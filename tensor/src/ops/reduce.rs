//! Reductions: of the whole tensor, along an axis that goes, and along an axis that stays as `One`.
#![allow(unsafe_code)]

use super::apply::room;
use crate::kernels::folds::{ArgMax, CountTrue, Fold, Max, Sum};
use crate::kernels::reduce::{fold_all, fold_axis, fold_dense};
use crate::kernels::walk::Walk;
use crate::scalar::{Float, Number, Scalar, cast};
use crate::shape::{self, Axis, Layout, One, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

/// A fold, and how its result becomes a cell.
trait Reduction<T: Scalar> {
    type Fold: Fold<T>;
    type Output: Scalar;
    /// The operation's name, if it has no result for no values.
    const NEEDS_VALUES: Option<&str>;

    fn finish(partial: <Self::Fold as Fold<T>>::Partial, count: usize) -> Self::Output;
}

macro_rules! reductions {
    ($($Name:ident: $Fold:ty, $Output:ty, $needs:expr, |$partial:pat_param, $count:pat_param| $finish:expr;)*) => {$(
        struct $Name;

        impl<T: Number> Reduction<T> for $Name {
            type Fold = $Fold;
            type Output = $Output;
            const NEEDS_VALUES: Option<&str> = $needs;

            #[inline(always)]
            fn finish($partial: <$Fold as Fold<T>>::Partial, $count: usize) -> $Output {
                $finish
            }
        }
    )*};
}

reductions! {
    Total: Sum, T, None, |sum, _| cast(sum);
    Mean: Sum, T, None, |sum, count| cast(cast::<_, f64>(sum) / count as f64);
    Greatest: Max, T, Some("max"), |max, _| max;
    Place: ArgMax, i64, Some("argmax"), |(_, index), _| index as i64;
}

/// Defines the two forms of a reduction along an axis.
macro_rules! along_an_axis {
    ($whole:ident, $axis:ident, $keep:ident: $Class:ident, $R:ty, $Output:ty, $gone:literal, $kept:literal) => {
        #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") along axis `A`, which is removed.")]
        ///
        /// ```
        /// # use tensor::prelude::*;
        /// let x = tensor![[1.0, 6.0], [3.0, 4.0]];
        #[doc = concat!("assert_eq!(x.", stringify!($axis), "::<0>(), tensor!", $gone, ");")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $axis<const A: isize>(&self) -> Tensor<$Output, S::Without>
        where
            T: $Class,
            S: Axis<A>,
        {
            self.reduce_axis::<$R, _>(S::POSITION)
        }

        #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") along axis `A`,")]
        /// which stays as [`One`], so that the result broadcasts against `self`.
        ///
        /// ```
        /// # use tensor::prelude::*;
        /// let x = tensor![[1.0, 6.0], [3.0, 4.0]];
        #[doc = concat!("assert_eq!(x.", stringify!($keep), "::<1>(), tensor!", $kept, ".unsqueeze::<1>());")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $keep<const A: isize>(&self) -> Tensor<$Output, S::With<One>>
        where
            T: $Class,
            S: Axis<A>,
        {
            self.reduce_axis::<$R, _>(S::POSITION)
        }
    };
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The sum of the cells, or zero if there are none.
    ///
    /// Floats are added in pairs, and 16-bit ones in `f32`, so long sums stay accurate. Their last
    /// bits depend on the layout and the [`SimdLevel`](crate::SimdLevel). Integers wrap: use
    /// [`astype`](Self::astype) first for a wider sum.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].sum(), 10);
    /// ```
    #[inline]
    #[must_use]
    pub fn sum(&self) -> T
    where
        T: Number,
    {
        self.reduce::<Total>()
    }

    along_an_axis!(sum, sum_axis, sum_keep: Number, Total, T, "[4.0, 10.0]", "[7.0, 7.0]");

    /// The mean of the cells, or NaN if there are none.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 2.0], [3.0, 4.0]].mean(), 2.5);
    /// ```
    #[inline]
    #[must_use]
    pub fn mean(&self) -> T
    where
        T: Float,
    {
        self.reduce::<Mean>()
    }

    along_an_axis!(mean, mean_axis, mean_keep: Float, Mean, T, "[2.0, 5.0]", "[3.5, 3.5]");

    /// The greatest cell, or NaN if any is NaN.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 7], [3, 4]].max(), 7);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn max(&self) -> T
    where
        T: Number,
    {
        self.reduce::<Greatest>()
    }

    along_an_axis!(max, max_axis, max_keep: Number, Greatest, T, "[3.0, 6.0]", "[6.0, 4.0]");

    /// The index of the greatest cell. The first wins a tie, and NaN is greater than any number.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 7], [7, 4]].argmax(), [0, 1]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn argmax(&self) -> S::Index
    where
        T: Number,
    {
        let (mut flat, mut index) = (self.reduce::<Place>() as usize, self.sizes());
        for place in index.as_mut().iter_mut().rev() {
            (*place, flat) = (flat % *place, flat / *place);
        }
        index
    }

    along_an_axis!(argmax, argmax_axis, argmax_keep: Number, Place, i64, "[1, 0]", "[1, 1]");

    #[inline]
    fn fold<F: Fold<T>>(&self) -> F::Partial {
        if let Some(values) = self.dense_slice() {
            return fold_dense::<T, F>(values);
        }
        let walk = Walk::new(self.sizes().as_ref(), [self.strides().as_ref()]);
        // SAFETY: the walk visits this tensor's cells.
        unsafe { fold_all::<T, F>(self.pointers(), walk) }
    }

    #[inline]
    #[track_caller]
    fn reduce<R: Reduction<T>>(&self) -> R::Output {
        if let Some(name) = R::NEEDS_VALUES.filter(|_| self.is_empty()) {
            no_values(name, self.sizes().as_ref(), None);
        }
        R::finish(self.fold::<R::Fold>(), self.len())
    }

    /// `O` is `S` without `axis`, or with `One` there.
    #[inline]
    #[track_caller]
    fn reduce_axis<R: Reduction<T>, O: Shape>(&self, axis: usize) -> Tensor<R::Output, O> {
        let (mut kept, strides) = (self.sizes(), self.strides());
        let (len, stride) = (
            std::mem::replace(&mut kept.as_mut()[axis], 1),
            strides.as_ref()[axis],
        );
        if let Some(name) = R::NEEDS_VALUES.filter(|_| len == 0) {
            no_values(name, self.sizes().as_ref(), Some(axis));
        }
        let mut sizes = kept;
        if O::RANK < S::RANK {
            sizes.as_mut().copy_within(axis + 1.., axis);
        }
        let shape = shape::from_sizes(&sizes.as_ref()[..O::RANK]);
        // SAFETY: the walk and the axis together visit this tensor's cells, and the kernel writes
        // each cell of the result.
        unsafe {
            Tensor::allocate(shape, false, |output| {
                let kept = Walk::new(kept.as_ref(), [strides.as_ref()]);
                fold_axis::<T, R::Fold, _>(
                    room(output, shape),
                    self.pointers(),
                    kept,
                    (len, stride),
                    finisher::<T, R>(len),
                );
            })
        }
    }
}

impl<S: Shape, B: Storage, L: Layout> Tensor<bool, S, B, L> {
    /// How many cells are `true`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![3, 1, 4].greater(2).count_true(), 2);
    /// ```
    #[inline]
    #[must_use]
    pub fn count_true(&self) -> usize {
        self.fold::<CountTrue>()
    }
}

fn finisher<T: Scalar, R: Reduction<T>>(
    count: usize,
) -> impl Fn(<R::Fold as Fold<T>>::Partial) -> R::Output {
    move |partial| R::finish(partial, count)
}

#[cold]
#[track_caller]
fn no_values(name: &str, sizes: &[usize], axis: Option<usize>) -> ! {
    match axis {
        Some(axis) => {
            panic!("`{name}` needs at least one value, but axis {axis} of {sizes:?} is empty")
        }
        None => panic!("`{name}` needs at least one value, but the shape is {sizes:?}"),
    }
}
