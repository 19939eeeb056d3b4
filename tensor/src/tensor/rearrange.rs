//! The steps that `rearrange!` expands to. Each checks its arguments, since anyone can call it.

use super::Tensor;
use crate::element::Element;
use crate::shape::rule::{Rule, Splits};
use crate::shape::{self, Dim, DimDiv, Flatten, IsDense, Layout, Shape, Squeeze, Strided, ranks};
use crate::storage::Storage;
use std::marker::PhantomData;

/// Splits, reorders and merges axes by an [einops](https://einops.rocks) pattern.
///
/// Each side of `->` names the axes in order. Brackets group several names into one axis, and `1`
/// is an axis of length 1. After the pattern, state the length of all but one name in each group
/// on the left: a constant, or `(dim)` for a value that is a dimension. The other lengths are
/// inferred, and mistakes are caught at `cargo check`.
///
/// | The pattern | The result |
/// |---|---|
/// | only splits | the same cells, in the same layout |
/// | reorders, and merges nothing | the same cells, `Strided` |
/// | merges, and reorders nothing | the same cells; the tensor must be `Dense` |
/// | merges and reorders | an owned copy |
///
/// # Panics
///
/// If a run-time length does not divide into the stated parts.
///
/// ```
/// use tensor::prelude::*;
///
/// let image = Tensor::<f32, Shape![3, 224, 224]>::zeros();
/// let patches: Tensor<f32, Shape![196, 768]> =
///     rearrange!(image, "c (h p) (w q) -> (h w) (p q c)", p = 16, q = 16);
/// assert_eq!(patches.sizes(), [196, 768]);
///
/// let x = rearrange!(tensor![1, 2, 3, 4, 5, 6], "(a b) -> b a", b = 2);
/// assert_eq!(x, tensor![[1, 3, 5], [2, 4, 6]]);
/// ```
#[macro_export]
macro_rules! rearrange {
    ($tensor:expr, $($pattern_and_lengths:tt)*) => {
        $crate::__private::rearrange!($crate, ($tensor), $($pattern_and_lengths)*)
    };
}

/// The shape has `N` axes.
#[diagnostic::on_unimplemented(
    message = "the left side of the pattern has {N} axes, but the shape is `{Self}`",
    label = "each name, `1` or bracketed group is one axis"
)]
pub trait HasRank<const N: usize>: Shape {
    /// `Self`. It is left to inference when the rank is wrong, so that no second error follows.
    type Axes;

    fn axes(self) -> Self::Axes;
}

macro_rules! has_rank {
    ($($D:ident $_:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($D: Dim),*> HasRank<{ <[&str]>::len(&[$(stringify!($D)),*]) }> for ($($D,)*) {
            type Axes = Self;

            #[inline(always)]
            fn axes(self) -> Self {
                self
            }
        }
    };
}
has_rank!();
ranks!(has_rank);

/// The dimensions of a shape of `N` axes.
#[inline(always)]
pub fn axes<const N: usize, S: HasRank<N, Axes = A>, A>(shape: S) -> A {
    shape.axes()
}

/// Checks that an axis has length 1.
#[inline(always)]
pub fn unit(_: impl Squeeze) {}

/// The dimension of the axes merged.
#[inline(always)]
pub fn product<S: Flatten<Count = D>, D: Dim>(parts: S) -> D {
    // `merge` refuses a count that has saturated.
    let count = shape::checked_count(parts.sizes().as_ref()).unwrap_or(usize::MAX);
    shape::from_sizes::<(D,)>(&[count]).0
}

/// What is left of an axis when `parts` are split off. `split` refuses a remainder.
// One argument, so that rustc learns both types at once and guesses neither.
#[inline(always)]
pub fn quotient<D: DimDiv<P, Output = Q> + Dim, P: Dim, Q: Dim>((whole, parts): (D, P)) -> Q {
    shape::from_sizes::<(Q,)>(&[whole.size().checked_div(parts.size()).unwrap_or(0)]).0
}

/// The rule that stated lengths fill an axis.
#[inline(always)]
pub fn fills<D: Dim, I: Shape>(_: D, _: I) -> ((), PhantomData<Splits<D, I>>) {
    ((), PhantomData)
}

/// Checks a rule at `cargo build`, for lengths that may be generic.
#[inline(always)]
pub fn holds<R: Rule>(_: ((), PhantomData<R>)) {
    let () = R::HOLDS;
}

/// Splits axis `k` into `groups[k]` axes of the shape `to`.
#[inline]
#[track_caller]
pub fn split<T: Element, R: Shape, B: Storage, L: Layout>(
    tensor: Tensor<T, impl Shape, B, L>,
    groups: &[usize],
    to: R,
) -> Tensor<T, R, B, L> {
    let (mut remap, sizes, mut axis) = (tensor.remap(), to.sizes(), 0);
    for &parts in groups {
        remap = remap.split(axis, &sizes.as_ref()[axis..axis + parts]);
        axis += parts;
    }
    remap.finish()
}

/// Makes axis `k` what axis `order[k]` was.
#[inline]
pub fn reorder<T: Element, R: Shape, B: Storage>(
    tensor: Tensor<T, impl Shape, B, impl Layout>,
    order: &[usize],
    _: R,
) -> Tensor<T, R, B, Strided> {
    tensor.remap().permute(order).finish()
}

/// The cells of a dense tensor under the shape `to`.
#[inline]
#[track_caller]
pub fn merge<T: Element, R: Shape, B: Storage, L: IsDense>(
    tensor: Tensor<T, impl Shape, B, L>,
    to: R,
) -> Tensor<T, R, B> {
    match tensor.with_shape(to) {
        Some(merged) => merged,
        None => super::raw::too_large(to.sizes().as_ref()),
    }
}
