//! Reductions: of the whole tensor, along an axis that goes, and along an axis that stays as `One`.

use crate::kernels::folds::{
    All, Any, ArgMax, ArgMin, CountTrue, FloatProduct, Fold, Max, Min, Sum, Variance,
    WrappingProduct,
};
use crate::kernels::reduce::{Statistic, fold_all, fold_axis, fold_dense, mend_overflow};
use crate::kernels::{DynView, uninit::Slots};
use crate::scalar::{Float, Number, Scalar, cast, is_finite};
use crate::shape::{self, Axis, Layout, One, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::{self, Op, Step, step};

/// A fold, and how its result becomes a cell.
pub(super) trait Reduction<T: Scalar> {
    type Fold: Fold<T>;
    type Output: Scalar;
    /// The operation's name, if it has no result for no values.
    const NEEDS_VALUES: Option<&str>;

    /// The rule of a result that is a float.
    const RULE: Option<trace::Reduction>;

    fn finish(partial: <Self::Fold as Fold<T>>::Partial, count: usize) -> Self::Output;
}

macro_rules! reductions {
    ($($Name:ident$(<$T:ident: $Class:ident>)? of $Input:ty: $Fold:ty, $Output:ty, $needs:expr, $rule:expr, |$partial:pat_param, $count:pat_param| $finish:expr;)*) => {$(
        struct $Name;

        impl$(<$T: $Class>)? Reduction<$Input> for $Name {
            type Fold = $Fold;
            type Output = $Output;
            const NEEDS_VALUES: Option<&str> = $needs;
            const RULE: Option<trace::Reduction> = $rule;

            #[inline(always)]
            fn finish($partial: <$Fold as Fold<$Input>>::Partial, $count: usize) -> $Output {
                $finish
            }
        }
    )*};
}

reductions! {
    Total<T: Number> of T: Sum, T, None, Some(trace::Reduction::Sum), |sum, _| cast(sum);
    Wrapped<T: Number> of T: WrappingProduct, T, None, None, |product, _| cast(product);
    Multiplied<T: Number> of T: FloatProduct, T, None, Some(trace::Reduction::Product), |product, _| cast(product.value());
    Mean<T: Float> of T: Sum, T, None, Some(trace::Reduction::Mean), |sum, count| cast(cast::<_, f64>(sum) / count as f64);
    MeanSquare<T: Float> of T: Variance, T, None, Some(trace::Reduction::Variance), |moments, _| cast(moments.variance());
    RootMeanSquare<T: Float> of T: Variance, T, None, Some(trace::Reduction::Deviation), |moments, _| cast(moments.variance().sqrt());
    Greatest<T: Number> of T: Max, T, Some("max"), Some(trace::Reduction::Extreme), |max, _| max;
    Least<T: Number> of T: Min, T, Some("min"), Some(trace::Reduction::Extreme), |min, _| min;
    PlaceOfGreatest<T: Number> of T: ArgMax, i64, Some("argmax"), None, |(_, index), _| index as i64;
    PlaceOfLeast<T: Number> of T: ArgMin, i64, Some("argmin"), None, |(_, index), _| index as i64;
    SomeTrue of bool: Any, bool, None, None, |any, _| any;
    AllTrue of bool: All, bool, None, None, |all, _| all;
}

/// Defines the two forms of a reduction along an axis.
macro_rules! along_an_axis {
    ($whole:ident, $axis:ident, $keep:ident: $Class:ident, $method:ident$(::<$R:ty>)?($($argument:expr)?), $Output:ty, $gone:literal, $kept:literal) => {
        along_an_axis!($whole, $axis, $keep: [T: $Class], $method$(::<$R>)?($($argument)?), $Output, "[[1.0, 6.0], [3.0, 4.0]]", $gone, $kept);
    };
    ($whole:ident, $axis:ident, $keep:ident: [$($T:ident: $Class:ident)?], $method:ident$(::<$R:ty>)?($($argument:expr)?), $Output:ty, $input:literal, $gone:literal, $kept:literal) => {
        #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") along axis `A`, which is removed.")]
        ///
        /// ```
        /// # use tensor::prelude::*;
        #[doc = concat!("let x = tensor!", $input, ";")]
        #[doc = concat!("assert_eq!(x.", stringify!($axis), "::<0>(), tensor!", $gone, ");")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $axis<const A: isize>(&self) -> Tensor<$Output, S::Without>
        where
            $($T: $Class,)?
            S: Axis<A>,
        {
            self.$method::<$($R,)? _>(S::POSITION $(, $argument)?)
        }

        #[doc = concat!("[`", stringify!($whole), "`](Self::", stringify!($whole), ") along axis `A`,")]
        /// which stays as [`One`], so that the result broadcasts against `self`.
        ///
        /// ```
        /// # use tensor::prelude::*;
        #[doc = concat!("let x = tensor!", $input, ";")]
        #[doc = concat!("assert_eq!(x.", stringify!($keep), "::<1>(), tensor!", $kept, ".unsqueeze::<1>());")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $keep<const A: isize>(&self) -> Tensor<$Output, S::With<One>>
        where
            $($T: $Class,)?
            S: Axis<A>,
        {
            self.$method::<$($R,)? _>(S::POSITION $(, $argument)?)
        }
    };
}

pub(super) use along_an_axis;

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The sum of the cells, or zero if there are none.
    ///
    /// Floats are added in pairs, and 16-bit ones in `f32`, so long sums stay accurate. Their last
    /// bits depend on the layout and the [`SimdLevel`](crate::SimdLevel). Integers wrap:
    /// [`sum_as`](Self::sum_as) gives a wider sum.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].sum(), 10);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn sum(&self) -> T
    where
        T: Number,
    {
        self.statistic::<Total>(Statistic::Sum)
    }

    /// [`sum`](Self::sum) as a tensor with no axes, which can carry a gradient.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].sum_all().item(), 10);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn sum_all(&self) -> Tensor<T, ()>
    where
        T: Number,
    {
        step!(Op::Reduce(trace::Reduction::Sum, 0, S::RANK), self)
            .finish(Tensor::full(self.detach().sum()))
    }

    along_an_axis!(sum, sum_axis, sum_keep: Number, statistic_axis::<Total>(Statistic::Sum), T, "[4.0, 10.0]", "[7.0, 7.0]");

    /// The product of the cells, or one if there are none. Integers wrap. Floats overflow or underflow
    /// only if the result does.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].prod(), 24);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn prod(&self) -> T
    where
        T: Number,
    {
        if const { T::TYPE.is_float() } {
            self.reduce::<Multiplied>()
        } else {
            self.reduce::<Wrapped>()
        }
    }

    along_an_axis!(prod, prod_axis, prod_keep: Number, product_axis(), T, "[3.0, 24.0]", "[6.0, 12.0]");

    /// The mean of the cells, or NaN if there are none.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 2.0], [3.0, 4.0]].mean(), 2.5);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn mean(&self) -> T
    where
        T: Float,
    {
        self.statistic::<Mean>(Statistic::Mean)
    }

    /// [`mean`](Self::mean) as a tensor with no axes, which can carry a gradient.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 2.0], [3.0, 4.0]].mean_all().item(), 2.5);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn mean_all(&self) -> Tensor<T, ()>
    where
        T: Float,
    {
        step!(Op::Reduce(trace::Reduction::Mean, 0, S::RANK), self)
            .finish(Tensor::full(self.detach().mean()))
    }

    along_an_axis!(mean, mean_axis, mean_keep: Float, statistic_axis::<Mean>(Statistic::Mean), T, "[2.0, 5.0]", "[3.5, 3.5]");

    /// The variance: the mean squared distance of the cells from their mean, or NaN if there are
    /// none. It divides by their number `n`, as NumPy does. For a sample's, see
    /// [`var_corrected`](Self::var_corrected).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1.0, 2.0], [3.0, 4.0]].var(), 1.25);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn var(&self) -> T
    where
        T: Float,
    {
        self.statistic::<MeanSquare>(Statistic::Variance)
    }

    along_an_axis!(var, var_axis, var_keep: Float, statistic_axis::<MeanSquare>(Statistic::Variance), T, "[1.0, 1.0]", "[6.25, 0.25]");

    /// The standard deviation, which is the root of [`var`](Self::var).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, 5.0].std(), 2.0);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn std(&self) -> T
    where
        T: Float,
    {
        self.statistic::<RootMeanSquare>(Statistic::Deviation)
    }

    along_an_axis!(std, std_axis, std_keep: Float, statistic_axis::<RootMeanSquare>(Statistic::Deviation), T, "[1.0, 1.0]", "[2.5, 0.5]");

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

    along_an_axis!(max, max_axis, max_keep: Number, reduce_axis::<Greatest>(), T, "[3.0, 6.0]", "[6.0, 4.0]");

    /// The least cell, or NaN if any is NaN.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[7, 1], [3, 4]].min(), 1);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn min(&self) -> T
    where
        T: Number,
    {
        self.reduce::<Least>()
    }

    along_an_axis!(min, min_axis, min_keep: Number, reduce_axis::<Least>(), T, "[1.0, 4.0]", "[1.0, 3.0]");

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
        self.index_of(self.detach().reduce::<PlaceOfGreatest>())
    }

    along_an_axis!(argmax, argmax_axis, argmax_keep: Number, reduce_axis::<PlaceOfGreatest>(), i64, "[1, 0]", "[1, 1]");

    /// The index of the least cell. The first wins a tie, and NaN is less than any number.
    ///
    /// # Panics
    ///
    /// If there are no cells.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[7, 1], [1, 4]].argmin(), [0, 1]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn argmin(&self) -> S::Index
    where
        T: Number,
    {
        self.index_of(self.detach().reduce::<PlaceOfLeast>())
    }

    along_an_axis!(argmin, argmin_axis, argmin_keep: Number, reduce_axis::<PlaceOfLeast>(), i64, "[0, 1]", "[0, 0]");

    /// The index of the cell with this number in row-major order.
    #[inline]
    fn index_of(&self, number: i64) -> S::Index {
        let (mut number, mut index) = (number as usize, self.sizes());
        if let Some((first, rest)) = index.as_mut().split_first_mut() {
            for place in rest.iter_mut().rev() {
                (*place, number) = (number % *place, number / *place);
            }
            *first = number;
        }
        index
    }

    #[inline]
    #[track_caller]
    fn fold<F: Fold<T>>(&self) -> F::Partial {
        if let Some(values) = self.dense_slice() {
            return fold_dense::<T, F>(values);
        }
        fold_all::<T, F>(&self.erased())
    }

    #[inline]
    #[track_caller]
    pub(super) fn reduce<R: Reduction<T>>(&self) -> R::Output {
        if let Some(name) = R::NEEDS_VALUES.filter(|_| self.is_empty()) {
            no_values(name, self.sizes().as_ref(), None);
        }
        R::finish(self.fold::<R::Fold>(), self.len())
    }

    #[inline]
    #[track_caller]
    fn statistic<R: Reduction<T, Output = T>>(&self, statistic: Statistic) -> T
    where
        T: Number,
    {
        let mut result = [self.reduce::<R>()];
        if const { T::TYPE.is_float() } && !is_finite(result[0]) {
            mend_overflow(statistic, &mut result, &self.erased(), None);
        }
        result[0]
    }

    #[inline]
    #[track_caller]
    fn statistic_axis<R: Reduction<T, Output = T>, O: Shape>(
        &self,
        axis: usize,
        statistic: Statistic,
    ) -> Tensor<T, O>
    where
        T: Number,
    {
        let mut results = self.fold_axis::<R, O>(axis);
        if const { T::TYPE.is_float() } {
            mend_overflow(
                statistic,
                results.as_mut_slice(),
                &self.detached(),
                Some(axis),
            );
        }
        self.reduction_step::<R>(axis).finish(results)
    }

    #[inline]
    #[track_caller]
    fn product_axis<O: Shape>(&self, axis: usize) -> Tensor<T, O>
    where
        T: Number,
    {
        if const { T::TYPE.is_float() } {
            self.reduce_axis::<Multiplied, O>(axis)
        } else {
            self.reduce_axis::<Wrapped, O>(axis)
        }
    }

    /// `O` is `S` without `axis`, or with `One` there.
    #[inline]
    #[track_caller]
    pub(super) fn reduce_axis<R: Reduction<T>, O: Shape>(
        &self,
        axis: usize,
    ) -> Tensor<R::Output, O> {
        self.reduction_step::<R>(axis)
            .finish(self.fold_axis::<R, O>(axis))
    }

    #[inline(always)]
    #[track_caller]
    fn reduction_step<R: Reduction<T>>(&self, axis: usize) -> Step {
        match R::RULE {
            Some(rule) => step!(Op::Reduce(rule, axis, axis + 1), self),
            None => Step::NONE,
        }
    }

    /// [`reduce_axis`](Self::reduce_axis), unrecorded.
    #[inline]
    #[track_caller]
    fn fold_axis<R: Reduction<T>, O: Shape>(&self, axis: usize) -> Tensor<R::Output, O> {
        let len = self.sizes().as_ref()[axis];
        if let Some(name) = R::NEEDS_VALUES.filter(|_| len == 0) {
            no_values(name, self.sizes().as_ref(), Some(axis));
        }
        let shape = shape::resized(self.shape(), axis, 1);
        Tensor::from_kernel(shape, folding::<T, R>(&self.detached(), axis, len))
    }
}

impl<S: Shape, B: Storage, L: Layout> Tensor<bool, S, B, L> {
    /// Whether some cell is `true`. With no cells, none is.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(tensor![3, 1, 4].greater(3).any());
    /// ```
    #[inline]
    #[must_use]
    pub fn any(&self) -> bool {
        self.reduce::<SomeTrue>()
    }

    along_an_axis!(any, any_axis, any_keep: [], reduce_axis::<SomeTrue>(), bool, "[[true, false], [false, false]]", "[true, false]", "[true, false]");

    /// Whether every cell is `true`, as it is when there are none.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(!tensor![3, 1, 4].greater(1).all());
    /// ```
    #[inline]
    #[must_use]
    pub fn all(&self) -> bool {
        self.reduce::<AllTrue>()
    }

    along_an_axis!(all, all_axis, all_keep: [], reduce_axis::<AllTrue>(), bool, "[[true, false], [true, true]]", "[true, false]", "[false, true]");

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

fn folding<T: Scalar, R: Reduction<T>>(
    view: &DynView<'_, T>,
    axis: usize,
    len: usize,
) -> impl FnOnce(&mut Slots<R::Output>) -> &mut [R::Output] {
    move |output| {
        fold_axis::<T, R::Fold, _>(output, view, axis, move |partial| R::finish(partial, len))
    }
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
