//! Working around cells that are NaN or `None`.

use super::reduce::{Reduction, along_an_axis};
use crate::element::Element;
use crate::kernels::folds::SumOfNumbers;
use crate::scalar::{Float, Number, Scalar, cast};
use crate::shape::{Axis, Dyn, Layout, One, Shape};
use crate::storage::Storage;
use crate::tensor::{Tensor, fields, trace};

/// The sum of the cells that are not NaN, or their mean.
struct OfNumbers<const MEAN: bool>;

impl<T: Float, const MEAN: bool> Reduction<T> for OfNumbers<MEAN> {
    type Fold = SumOfNumbers;
    type Output = T;
    const NEEDS_VALUES: Option<&str> = None;
    const RULE: Option<trace::Reduction> = Some(if MEAN {
        trace::Reduction::NanMean
    } else {
        trace::Reduction::NanSum
    });

    #[inline(always)]
    fn finish((sum, count): (f64, f64), _: usize) -> T {
        cast(if MEAN { sum / count } else { sum })
    }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The sum of the cells that are not NaN, or zero if there are none. They are added in `f64`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, f32::NAN, 3.0].nansum(), 4.0);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn nansum(&self) -> T
    where
        T: Float,
    {
        self.reduce::<OfNumbers<false>>()
    }

    along_an_axis!(nansum, nansum_axis, nansum_keep: [T: Float], reduce_axis::<OfNumbers<false>>(), T, "[[1.0, f32::NAN], [3.0, 4.0]]", "[4.0, 4.0]", "[1.0, 7.0]");

    /// The mean of the cells that are not NaN, or NaN if there are none. They are added in `f64`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1.0, f32::NAN, 3.0].nanmean(), 2.0);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn nanmean(&self) -> T
    where
        T: Float,
    {
        self.reduce::<OfNumbers<true>>()
    }

    along_an_axis!(nanmean, nanmean_axis, nanmean_keep: [T: Float], reduce_axis::<OfNumbers<true>>(), T, "[[1.0, f32::NAN], [3.0, 4.0]]", "[2.0, 4.0]", "[1.0, 3.5]");
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<Option<T>, S, B, L> {
    /// The value of each cell, with `default` for `None`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(4), None].unwrap_or(0), tensor![4, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "fillna", alias = "fill_null")]
    pub fn unwrap_or(&self, default: T) -> Tensor<T, S> {
        self.map(or(default))
    }

    /// The values of the cells that are `Some`, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(4), None, Some(6)].drop_none().as_slice(), [4, 6]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "dropna", alias = "drop_nulls")]
    pub fn drop_none(&self) -> Tensor<T, (Dyn,)> {
        self.with_flat(|cells| {
            let (_, values) = fields::unpair(fields::cast::<(u8, T), _, _, _, _>(cells));
            values.compress::<0>(cells.is_some())
        })
    }

    /// The [`sum`](Tensor::sum) of the cells that are `Some`. For a wider one, or one along an axis,
    /// start from [`unwrap_or(0)`](Self::unwrap_or).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(4), None, Some(6)].sum_some(), 10);
    /// ```
    #[must_use]
    pub fn sum_some(&self) -> T
    where
        T: Number,
    {
        self.unwrap_or(T::ZERO).sum()
    }

    /// The mean of the cells that are `Some`, or NaN if there are none.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![Some(4), None, Some(7)].mean_some(), 5.5);
    /// ```
    #[must_use]
    pub fn mean_some(&self) -> f64
    where
        T: Number,
    {
        self.unwrap_or(T::ZERO).sum_as::<f64>() / self.is_some().count_true() as f64
    }

    /// [`mean_some`](Self::mean_some) along axis `A`, which is removed.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[Some(4), None], [Some(7), Some(1)]];
    /// assert_eq!(x.mean_some_axis::<0>(), tensor![5.5, 1.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn mean_some_axis<const A: isize>(&self) -> Tensor<f64, S::Without>
    where
        T: Number,
        S: Axis<A>,
    {
        self.unwrap_or(T::ZERO).sum_axis_as::<A, f64>() / self.is_some().sum_axis_as::<A, f64>()
    }
}

fn or<T: Element>(default: T) -> impl Fn(Option<T>) -> T {
    #[inline(always)]
    move |cell| cell.unwrap_or(default)
}
