//! Scaled dot-product attention.

use super::Attend;
use super::precision::{Cells, computing, into_type, with_type};
use crate::kernels::DynView;
use crate::kernels::nn::attention::{Mask, attend};
use crate::ops::matmul::try_product_sizes;
use crate::scalar::{Float, Scalar};
use crate::shape::{self, Absorb, Layout, MAX_RANK, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Attention, Op, step};
use crate::tensor::{Operand, Tensor, View};

/// The lengths of the scores, and then the width of the values. It panics if run-time lengths differ.
#[track_caller]
fn lengths(
    (queries, stretches): (&[usize], &[bool]),
    keys: (&[usize], &[bool]),
    values: &[usize],
) -> ([usize; MAX_RANK], usize) {
    let (mut transposed, last) = ([0; MAX_RANK], keys.0.len() - 1);
    transposed[..=last].copy_from_slice(keys.0);
    transposed.swap(last - 1, last);
    match try_product_sizes((queries, stretches), (&transposed[..=last], keys.1)) {
        Some(scores) if keys.0[..last] == values[..last] => (scores, values[last]),
        _ => panic!(
            "queries of shape {queries:?} cannot attend to keys of shape {:?} and values of shape {values:?}",
            keys.0
        ),
    }
}

/// # Attention
///
/// `self` has the queries, `[.., L, D]`. With keys of `[.., S, D]` and values of `[.., S, E]`, the result is
/// `[.., L, E]`. The leading axes broadcast, so heads can share their keys through an axis of
/// [`One`](crate::One). Any strides are read as they are, and the memory that a call adds is linear in `S`.
/// Operands of `f16` and `bf16` are first copied to `f32`.
///
/// Scores are divided by `√D`: for another scale, multiply the queries. A query that sees no key gives
/// zeros. The values must be finite, even those of hidden keys, or NaN can reach any query. These panic if
/// run-time lengths differ.
impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// `softmax(queries · keysᵀ / √D) · values`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (keys, values) = (tensor![[900.0], [-900.0]], tensor![[1.0, 2.0], [3.0, 4.0]]);
    /// assert_eq!(tensor![[1.0], [0.0]].attention(keys, values), tensor![[1.0, 2.0], [2.0, 3.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "scaled_dot_product_attention", alias = "sdpa")]
    pub fn attention<K: Operand<T>, V: Operand<T>>(
        &self,
        keys: K,
        values: V,
    ) -> Tensor<T, S::Attended>
    where
        T: Float,
        S: Attend<K::Shape, V::Shape>,
    {
        self.attended(
            keys.as_view(),
            values.as_view(),
            Mask::<View<bool, ()>, View<T, ()>>::All,
        )
    }

    /// [`attention`](Self::attention) in which no query sees a later key.
    ///
    /// The queries are the last `L` of the `S` positions, as they are beside a
    /// [cache](super::KeyValueCache). PyTorch's `is_causal` takes them for the first.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let same = tensor![[1.0], [1.0]];
    /// assert_eq!(same.causal_attention(&same, tensor![[2.0], [4.0]]), tensor![[2.0], [3.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn causal_attention<K: Operand<T>, V: Operand<T>>(
        &self,
        keys: K,
        values: V,
    ) -> Tensor<T, S::Attended>
    where
        T: Float,
        S: Attend<K::Shape, V::Shape>,
    {
        self.attended(
            keys.as_view(),
            values.as_view(),
            Mask::<View<bool, ()>, View<T, ()>>::Causal,
        )
    }

    /// [`attention`](Self::attention) to the keys where `mask` is true. It broadcasts to `[.., L, S]`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let same = tensor![[1.0], [1.0]];
    /// assert_eq!(same.masked_attention(&same, tensor![[2.0], [4.0]], tensor![false, true]), tensor![[4.0], [4.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn masked_attention<K: Operand<T>, V: Operand<T>, M: Operand<bool>>(
        &self,
        keys: K,
        values: V,
        mask: M,
    ) -> Tensor<T, S::Attended>
    where
        T: Float,
        S: Attend<K::Shape, V::Shape, Scores: Absorb<M::Shape>>,
    {
        self.attended(
            keys.as_view(),
            values.as_view(),
            Mask::<_, View<T, ()>>::Allowed(mask.as_view()),
        )
    }

    /// [`attention`](Self::attention) with `bias` added to the scaled scores. It broadcasts to `[.., L, S]`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let same = tensor![[1.0], [1.0]];
    /// assert_eq!(same.biased_attention(&same, tensor![[2.0], [4.0]], tensor![0.0, -900.0]), tensor![[2.0], [2.0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn biased_attention<K: Operand<T>, V: Operand<T>, M: Operand<T>>(
        &self,
        keys: K,
        values: V,
        bias: M,
    ) -> Tensor<T, S::Attended>
    where
        T: Float,
        S: Attend<K::Shape, V::Shape, Scores: Absorb<M::Shape>>,
    {
        self.attended(
            keys.as_view(),
            values.as_view(),
            Mask::<View<bool, ()>, _>::Bias(bias.as_view()),
        )
    }

    #[track_caller]
    fn attended<K: Shape, V: Shape>(
        &self,
        keys: View<'_, T, K, impl Layout>,
        values: View<'_, T, V, impl Layout>,
        mask: Mask<View<'_, bool, impl Shape, impl Layout>, View<'_, T, impl Shape, impl Layout>>,
    ) -> Tensor<T, S::Attended>
    where
        S: Attend<K, V>,
    {
        let (sizes, width) = lengths(
            (self.sizes().as_ref(), S::STRETCHES),
            (keys.sizes().as_ref(), K::STRETCHES),
            values.sizes().as_ref(),
        );
        let rank = S::Scores::RANK;
        let scores: S::Scores = shape::from_sizes(&sizes[..rank]);
        let step = match mask {
            Mask::All => step!(Op::Attend(Attention::All), self, keys, values),
            Mask::Causal => step!(Op::Attend(Attention::Causal), self, keys, values),
            Mask::Allowed(allowed) => {
                step!(Op::Attend(Attention::Masked), self, keys, values, allowed)
            }
            Mask::Bias(bias) => step!(Op::Attend(Attention::Biased), self, keys, values, bias),
        };
        computing!(T, R => {
            let (queries, keys, values, widened) = (with_type(self.detach()), with_type(keys.detach()), with_type(values.detach()), &mut None);
            let mask = match mask {
                Mask::All => Mask::All,
                Mask::Causal => Mask::Causal,
                Mask::Allowed(allowed) => Mask::Allowed(allowed.stretch_to_fit(scores).into_erased()),
                Mask::Bias(bias) => Mask::Bias(stretched(widened.insert(with_type(bias.into_detached())), scores)),
            };
            let operands = [queries.erased(), keys.erased(), values.erased()];
            step.finish(into_type(Tensor::from_kernel(shape::resized(scores, rank - 1, width), |output| attend::<R>(output, &sizes[..rank - 2], operands, mask))))
        })
    }
}

#[track_caller]
fn stretched<'a, T: Scalar, M: Shape>(
    bias: &'a Cells<'_, T, M>,
    scores: impl Shape,
) -> DynView<'a, T> {
    View::<T, M, _>::from_erased(&bias.erased())
        .stretch_to_fit(scores)
        .into_erased()
}
