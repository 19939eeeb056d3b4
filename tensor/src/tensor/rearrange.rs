//! The steps that `rearrange!` expands to. Each checks its arguments, since anyone can call it.

use super::Tensor;
use crate::element::Element;
use crate::shape::rule::{Merges, Rule, Splits};
use crate::shape::{self, Const, Dim, DividesInto, Dyn, Flatten, IsDense, Layout, One, Shape};
use crate::shape::{Squeeze, Strided, ranks};
use crate::storage::Storage;
use std::marker::PhantomData;
use std::ops::Deref;

/// Splits, reorders and merges axes by an [einops](https://einops.rocks) pattern.
///
/// Each side of `->` names the axes in order. Brackets group several names into one axis, and `1`
/// is an axis of length 1. After the pattern, state the length of all but one name in each group
/// on the left: a constant, or `(dim)` for a value that is a dimension. The other lengths are
/// inferred, and mistakes are caught at `cargo check`.
///
/// A generic length cannot be inferred. State every part of an axis that is split, and the length
/// of a group on the right, as `(h d) = WIDTH`, or as `(h d) = _` for a run-time one. Stated
/// lengths are then checked at `cargo build`.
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
/// If a run-time length does not divide into the stated parts, or a group has not the stated length.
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
///
/// fn join_heads<const H: usize, const D: usize, const WIDTH: usize, S: Dim>(
///     heads: Tensor<i32, Shape![H, (S), D]>,
/// ) -> Tensor<i32, Shape![(S), WIDTH]> {
///     rearrange!(heads, "h s d -> s (h d)", (h d) = WIDTH)
/// }
/// assert_eq!(join_heads(tensor![[[1, 2]], [[3, 4]]]), tensor![[1, 2, 3, 4]]);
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
    HasRank::axes(shape)
}

/// [`HasRank`], with the message for `einsum!`.
#[diagnostic::on_unimplemented(
    message = "the pattern names {N} axes of this operand, but its shape is `{Self}`",
    label = "each letter is one axis, unless spaces part the names"
)]
pub trait Subscripted<const N: usize, A> {
    fn axes(self) -> A;
}

#[diagnostic::do_not_recommend]
impl<const N: usize, S: HasRank<N, Axes = A>, A> Subscripted<N, A> for S {
    #[inline(always)]
    fn axes(self) -> A {
        HasRank::axes(self)
    }
}

/// [`axes`] for an operand of `einsum!`.
#[inline(always)]
pub fn subscripted<const N: usize, S: Subscripted<N, A>, A>(shape: S) -> A {
    shape.axes()
}

/// Checks that an axis has length 1.
#[inline(always)]
pub fn unit(_: impl Squeeze) {}

/// The dimension of the axes merged.
#[inline(always)]
pub fn product<S: Flatten<Count = D>, D: Dim>(parts: S) -> D {
    shape::from_sizes::<(D,)>(&[run_time_product(parts).size()]).0
}

/// The axes merged into a run-time one.
#[inline(always)]
pub fn run_time_product(parts: impl Shape) -> Dyn {
    // `merge` refuses a count that has saturated.
    Dyn::new(shape::checked_count(parts.sizes().as_ref()).unwrap_or(usize::MAX))
}

/// The axes merged into the dimension that is stated for them.
#[inline]
#[track_caller]
pub fn stated_product<S: Shape, D: Dim>(parts: S, whole: D) -> D {
    let () = Merges::<S, D>::HOLDS;
    let (sizes, stated) = (parts.sizes(), whole.size());
    assert!(
        run_time_product(parts).size() == stated,
        "cannot merge the axes {sizes:?} into one of length {stated}"
    );
    whole
}

/// What is left of an axis when `parts` are split off. `split` refuses a remainder.
#[inline(always)]
pub fn quotient<D: Dim, P: DividesInto<D, Quotient = Q> + Dim, Q: Dim>(whole: D, parts: P) -> Q {
    shape::from_sizes::<(Q,)>(&[whole.size().checked_div(parts.size()).unwrap_or(0)]).0
}

/// Stated lengths `I`, which must fill an axis of `D`.
///
/// `rule` gives `__check!` the rule to evaluate. It cannot evaluate one about a type parameter, so
/// for that the call falls through to [`GenericFills::rule`], which waits for `cargo build`.
pub struct Fills<D, I>(GenericFills<D, I>);

/// [`Fills`] for any dimension.
pub struct GenericFills<D, I>(PhantomData<(D, I)>);

/// A dimension that is not a type parameter.
pub trait Concrete {
    /// The dimension without its name, which may be one.
    type Unnamed: Dim;
}

impl<const N: usize> Concrete for Const<N> {
    type Unnamed = Self;
}

impl Concrete for One {
    type Unnamed = Self;
}

impl<Name> Concrete for Dyn<Name> {
    type Unnamed = Dyn;
}

/// The claim that stated lengths fill an axis.
#[inline(always)]
pub fn fills<D: Dim, I: Shape>(_: D, _: I) -> Fills<D, I> {
    Fills(GenericFills(PhantomData))
}

impl<D: Concrete, I> Fills<D, I> {
    /// The rule, for `cargo check`.
    #[inline(always)]
    pub fn rule(&self) -> ((), PhantomData<Splits<D::Unnamed, I>>) {
        ((), PhantomData)
    }
}

impl<D, I> Deref for Fills<D, I> {
    type Target = GenericFills<D, I>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<D: Dim, I: Shape> GenericFills<D, I> {
    /// Checks the lengths at `cargo build`, and gives a rule that always holds.
    #[inline(always)]
    pub fn rule(&self) -> ((), PhantomData<Splits<Dyn, ()>>) {
        let () = Splits::<D, I>::HOLDS;
        ((), PhantomData)
    }
}

/// Checks at `cargo build`, for parts that may be generic.
#[inline(always)]
pub fn holds<D: Dim, I: Shape>(_: Fills<D, I>) {
    let () = Splits::<D, I>::HOLDS;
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
        None => crate::kernels::geometry::too_large(to.sizes().as_ref()),
    }
}
