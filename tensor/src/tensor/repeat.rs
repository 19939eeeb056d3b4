//! Copies in which an axis, or each position along it, comes several times.

use super::trace::{Op, step};
use super::{Operand, Tensor, View};
use crate::element::Element;
use crate::kernels::DynView;
use crate::shape::{self, Along, Axis, Dyn, Layout, Repeat, Shape};
use crate::storage::Storage;

/// These panic if the result would have more than `isize::MAX` cells.
impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The whole of axis `A`, `times` in a row.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].tile::<0>(2).to_vec(), [1, 2, 1, 2]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn tile<const A: isize>(&self, times: usize) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>,
    {
        self.repeated(S::POSITION, S::POSITION, times)
    }

    /// [`tile`](Self::tile) by a constant, which keeps a static length static.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].tile_const::<0, 2>(), tensor![1, 2, 1, 2]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn tile_const<const A: isize, const TIMES: usize>(&self) -> Tensor<T, S::Repeated>
    where
        S: Repeat<A, TIMES>,
    {
        self.repeated(S::POSITION, S::POSITION, TIMES)
    }

    /// Each position along axis `A`, `times` in a row.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].repeat::<0>(2).to_vec(), [1, 1, 2, 2]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "repeat_interleave")]
    pub fn repeat<const A: isize>(&self, times: usize) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>,
    {
        self.repeated(S::POSITION, S::POSITION + 1, times)
    }

    /// [`repeat`](Self::repeat) by a constant, which keeps a static length static.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].repeat_const::<0, 2>(), tensor![1, 1, 2, 2]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn repeat_const<const A: isize, const TIMES: usize>(&self) -> Tensor<T, S::Repeated>
    where
        S: Repeat<A, TIMES>,
    {
        self.repeated(S::POSITION, S::POSITION + 1, TIMES)
    }

    /// [`repeat`](Self::repeat), with a count for each position.
    ///
    /// # Panics
    ///
    /// If a count is negative, or run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![7, 8, 9].repeat_each::<0>(tensor![2, 0, 1]).to_vec(), [7, 7, 9]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn repeat_each<const A: isize>(
        &self,
        counts: impl Operand<i64, Shape: Along<A, S>>,
    ) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>,
    {
        let indices = expanded(
            &counts.as_view().erased(),
            self.sizes().as_ref()[S::POSITION],
        );
        let shape = shape::resized(self.shape(), S::POSITION, indices.len());
        self.taken(shape, S::POSITION, indices.erased())
    }

    /// Makes `axis` so many `times` as long, by repeating each block of the axes from `block` on.
    #[track_caller]
    fn repeated<O: Shape>(&self, axis: usize, block: usize, times: usize) -> Tensor<T, O> {
        let sizes = self.sizes();
        let shape: O = shape::resized(
            self.shape(),
            axis,
            sizes.as_ref()[axis].saturating_mul(times),
        );
        if self.is_empty() {
            return step!(Op::Flat, self).finish(Tensor::zeros_shaped(shape));
        }
        let (outer, inner) = sizes.as_ref().split_at(block);
        let [outer, one, times, inner] =
            [shape::count(outer), 1, times, shape::count(inner)].map(Dyn::<()>::new);
        let spread = |dense: View<'_, T, S>| {
            let blocks = dense
                .with_shape((outer, one, inner))
                .expect("the axes are only merged");
            blocks.stretch((outer, times, inner)).to_dense()
        };
        let repeated = match self.view().try_into_dense() {
            Ok(dense) => spread(dense),
            Err(strided) => spread(strided.to_dense().view()),
        };
        repeated.with_shape(shape).expect("the axes are only split")
    }
}

/// Each number below `len`, as often as its count says.
#[track_caller]
fn expanded(counts: &DynView<'_, i64>, len: usize) -> Tensor<i64, (Dyn,)> {
    let found = counts.len();
    assert!(
        found == len,
        "expected {len} counts, one for each position, found {found}"
    );
    if let Some((at, count)) = counts.values().enumerate().find(|&(_, count)| count < 0) {
        panic!("cannot repeat position {at} {count} times");
    }
    let total = counts.values().fold(0usize, |total, count| {
        total.saturating_add(count.try_into().unwrap_or(usize::MAX))
    });
    let mut indices = (0..)
        .zip(counts.values())
        .flat_map(|(at, count)| (0..count).map(move |_| at));
    Tensor::generate((Dyn::new(total),), |_| {
        indices.next().expect("the total is that of the counts")
    })
}
