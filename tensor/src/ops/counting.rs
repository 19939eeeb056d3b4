//! Counting values into bins.

use crate::kernels::DynView;
use crate::kernels::sort::bin_of;
use crate::scalar::{Integer, Number, Scalar, cast};
use crate::shape::{Absorb, Dyn, Layout, OneAxis, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Tensor};
use std::ops::RangeInclusive;

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// How often each of 0, 1, 2 and so on occurs, up to the greatest cell, in at least `min_len` bins.
    ///
    /// # Panics
    ///
    /// If a cell is negative, or the bins do not fit in memory.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![2, 0, 2].bincount(4).as_slice(), [1, 0, 2, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn bincount(&self, min_len: usize) -> Tensor<i64, (Dyn,)>
    where
        T: Integer,
    {
        self.bincount_weighted(1i64, min_len)
    }

    /// [`bincount`](Self::bincount), in which each cell counts as its weight. The weights broadcast.
    /// Floats are added in `f64`, and integers wrap.
    ///
    /// # Panics
    ///
    /// If a cell is negative, the bins do not fit in memory, or run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let sums = tensor![2, 0, 2].bincount_weighted(tensor![0.5, 1.0, 2.0], 0);
    /// assert_eq!(sums.as_slice(), [1.0, 0.0, 2.5]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn bincount_weighted<W: Number, R: Operand<W>>(
        &self,
        weights: R,
        min_len: usize,
    ) -> Tensor<W, (Dyn,)>
    where
        T: Integer,
        S: Absorb<R::Shape>,
    {
        let (least, greatest) = match self.is_empty() {
            true => (T::ZERO, None),
            false => (self.min(), Some(self.max())),
        };
        assert!(
            least >= T::ZERO,
            "`bincount` needs cells from 0 on, but one is {least}"
        );
        let needed = greatest.map_or(0, |x| x.try_into().unwrap_or(usize::MAX).saturating_add(1));
        let weights = weights.as_view().stretch_to_fit(self.shape());
        let (step, weights) = (step!(Op::Bincount, weights, self), weights.detached());
        if const { W::TYPE.is_float() } {
            step.finish(
                add_to_bins::<T, W, f64>(self.erased(), weights, needed.max(min_len)).astype(),
            )
        } else {
            add_to_bins::<T, W, W>(self.erased(), weights, needed.max(min_len))
        }
    }

    /// The counts in `bins` equally wide bins that cover `range`, and the `bins + 1` edges.
    ///
    /// A bin holds its lower edge, and the last one its upper edge too. NaN and cells outside the range
    /// are in no bin. Cells are compared as `f64`.
    ///
    /// # Panics
    ///
    /// If `bins` is zero or too many for memory, or the range is not finite with its start below its end.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (counts, edges) = tensor![0.0, 0.4, 0.5, 1.0, 7.0].histogram(2, 0.0..=1.0);
    /// assert_eq!((counts.to_vec(), edges.to_vec()), (vec![2, 2], vec![0.0, 0.5, 1.0]));
    /// ```
    #[must_use]
    #[track_caller]
    pub fn histogram(
        &self,
        bins: usize,
        range: RangeInclusive<f64>,
    ) -> (Tensor<i64, (Dyn,)>, Tensor<f64, (Dyn,)>)
    where
        T: Number,
    {
        let edges = even_edges(bins, range);
        (histogram(self.detached(), edges.as_slice()), edges)
    }

    /// The counts of a [`histogram`](Self::histogram) with these edges.
    ///
    /// # Panics
    ///
    /// If there are fewer than two edges, or they do not ascend.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let ages = tensor![4u8, 17, 18, 70];
    /// assert_eq!(ages.histogram_with_edges(tensor![0.0, 18.0, 65.0, 120.0]).as_slice(), [2, 1, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn histogram_with_edges(
        &self,
        edges: impl Operand<f64, Shape: OneAxis>,
    ) -> Tensor<i64, (Dyn,)>
    where
        T: Number,
    {
        histogram(self.detached(), &edges.as_view().to_vec())
    }
}

#[track_caller]
fn empty_bins<A: Scalar>(len: usize) -> Tensor<A, (Dyn,)> {
    match Tensor::try_generate((Dyn::new(len),), |_| A::ZERO) {
        Ok(bins) => bins,
        Err(error) => panic!("cannot count into {len} bins: {error}"),
    }
}

#[track_caller]
fn add_to_bins<T: Integer, W: Number, A: Number>(
    cells: DynView<'_, T>,
    weights: DynView<'_, W>,
    len: usize,
) -> Tensor<A, (Dyn,)> {
    let mut bins = empty_bins(len);
    let (totals, mut weights) = (bins.as_mut_slice(), weights.values());
    cells.values().for_each(|cell| {
        let total = &mut totals[cast::<T, u64>(cell) as usize];
        *total = A::plus(
            *total,
            cast(weights.next().expect("a weight for each cell")),
        );
    });
    bins
}

#[track_caller]
fn even_edges(bins: usize, range: RangeInclusive<f64>) -> Tensor<f64, (Dyn,)> {
    let (low, high) = range.into_inner();
    assert!(
        bins > 0 && low < high && (high - low).is_finite(),
        "a histogram needs a bin and a finite range that ascends, but has {bins} bins over {low:?}..={high:?}"
    );
    let (mut edges, width) = (
        empty_bins(bins.saturating_add(1)),
        (high - low) / bins as f64,
    );
    for (at, edge) in edges.as_mut_slice().iter_mut().enumerate() {
        *edge = if at == bins {
            high
        } else {
            high.min(low + at as f64 * width)
        };
    }
    edges
}

#[track_caller]
fn histogram<T: Scalar>(cells: DynView<'_, T>, edges: &[f64]) -> Tensor<i64, (Dyn,)> {
    assert!(
        edges.len() >= 2,
        "a histogram needs two edges or more, but has {}",
        edges.len()
    );
    if let Some(at) = edges.windows(2).position(|pair| !pair.is_sorted()) {
        panic!(
            "the edges of a histogram must ascend, but edge {} is {:?} after {:?}",
            at + 1,
            edges[at + 1],
            edges[at]
        );
    }
    let mut bins = empty_bins(edges.len() - 1);
    let counts = bins.as_mut_slice();
    cells
        .values()
        .filter_map(bin_of(edges))
        .for_each(|bin| counts[bin] += 1);
    bins
}
