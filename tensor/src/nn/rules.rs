//! The shapes that convolution, pooling and attention give.
//!
//! A window of `K` taps leaves `(X + 2 PAD - DILATION (K - 1) - 1) / STRIDE + 1` of a length `X`.

use super::Window;
use crate::shape::{
    Broadcast, Const, Dim, DimMul, Dyn, Formula, Join, Joined, Matrices, Number, One, RoundsUp,
    Same, Shape, Through, ToNumber,
};
use std::ops::{Add, Mul, Sub};
use typenum::{Diff, NonZero, Prod, Sum, U1};

/// The number of windows with so many taps along an axis of `X`.
pub trait Taps<X, const STRIDE: usize, const PAD: usize, const DILATION: usize> {
    type Count: Dim;
}

impl<Name, X, const S: usize, const P: usize, const D: usize> Taps<X, S, P, D> for Dyn<Name> {
    type Count = Dyn;
}

impl<const K: usize, X, const S: usize, const P: usize, const D: usize> Taps<X, S, P, D>
    for Const<K>
where
    X: Through<Slid<Self, Const<S>, Const<P>, Const<D>>>,
{
    type Count = X::Dim;
}

impl<X, const S: usize, const P: usize, const D: usize> Taps<X, S, P, D> for One
where
    Const<1>: Taps<X, S, P, D>,
{
    type Count = <Const<1> as Taps<X, S, P, D>>::Count;
}

pub struct Slid<Taps, Stride, Pad, Dilation>(Taps, Stride, Pad, Dilation);

type Reach<K, D> = Prod<Diff<Number<K>, U1>, Number<D>>;
type Padded<X, P> = Sum<Sum<X, Number<P>>, Number<P>>;

impl<X, K: ToNumber, S: ToNumber, P: ToNumber, D: ToNumber> Formula<X> for Slid<K, S, P, D>
where
    K::Number: Sub<U1, Output: Mul<D::Number>>,
    X: Add<P::Number, Output: Add<P::Number, Output: Sub<Reach<K, D>, Output: NonZero>>>,
    S::Number: RoundsUp<Diff<Padded<X, P>, Reach<K, D>>>,
{
    type Number = <S::Number as RoundsUp<Diff<Padded<X, P>, Reach<K, D>>>>::Quotient;
}

/// So many groups, each of which sees `Seen` channels, have `Channels` in all.
pub trait Groups<Seen, Channels> {}

impl<Channels> Groups<Channels, Channels> for One {}
// `unsqueeze` makes an axis of `One`, and `Shape![1]` one of `Const<1>`.
impl Groups<One, Const<1>> for One {}
impl Groups<Const<1>, One> for One {}
// With one impl, rustc would infer the filters' channels, and report a mismatch in its own words.
impl<Channels> Groups<[Channels; 0], Channels> for One {}
impl<const N: usize, Seen: DimMul<Self, Output: Same<Channels>>, Channels> Groups<Seen, Channels>
    for Const<N>
{
}

/// The last two axes of the shape can be pooled in windows of the shape `K` that move as `W` says.
#[diagnostic::on_unimplemented(
    message = "cannot pool the shape `{Self}` in windows of `{K}`",
    label = "its last two axes must each hold a window, and the stride be at least 1",
    note = "for a length above 1024, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait Pool2d<K, W>: Shape {
    /// The shape with the numbers of windows.
    type Pooled: Shape;
}

#[diagnostic::do_not_recommend]
impl<
    S: Matrices,
    KY,
    KX,
    Y: Dim,
    X: Dim,
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
> Pool2d<(KY, KX), Window<SY, SX, PY, PX, DY, DX>> for S
where
    KY: Taps<S::Rows, SY, PY, DY, Count = Y>,
    KX: Taps<S::Columns, SX, PX, DX, Count = X>,
{
    type Pooled = S::Resized<Y, X>;
}

/// Images `[N, C, H, W]` of this shape can be convolved with filters `F` of `[O, C / groups, KH, KW]`.
#[diagnostic::on_unimplemented(
    message = "cannot convolve images of shape `{Self}` with filters of shape `{F}`",
    label = "expected [batch, channels, height, width] and [filters, channels of a group, height, width], and that a filter fits",
    note = "for a length above 1024, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait Conv2d<F, W>: Shape {
    /// `[N, O, H', W']`.
    type Convolved: Shape;
}

#[diagnostic::do_not_recommend]
impl<
    N: Dim,
    C: Dim,
    H: Dim,
    W: Dim,
    O: Dim,
    Seen,
    KY,
    KX,
    Y: Dim,
    X: Dim,
    G,
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
> Conv2d<(O, Seen, KY, KX), Window<SY, SX, PY, PX, DY, DX, G>> for (N, C, H, W)
where
    G: Groups<Seen, C>,
    KY: Taps<H, SY, PY, DY, Count = Y>,
    KX: Taps<W, SX, PX, DX, Count = X>,
{
    type Convolved = (N, O, Y, X);
}

/// Signals `[N, C, L]` of this shape can be convolved with filters `F` of `[O, C / groups, K]`.
#[diagnostic::on_unimplemented(
    message = "cannot convolve signals of shape `{Self}` with filters of shape `{F}`",
    label = "expected [batch, channels, length] and [filters, channels of a group, length], and that a filter fits",
    note = "for a length above 1024, or a generic one, call `into_dyn::<AXIS, ()>()` first"
)]
pub trait Conv1d<F, W>: Shape {
    /// `[N, O, L']`.
    type Convolved: Shape;
}

#[diagnostic::do_not_recommend]
impl<
    N: Dim,
    C: Dim,
    L: Dim,
    O: Dim,
    Seen,
    K,
    X: Dim,
    G,
    const SY: usize,
    const SX: usize,
    const PY: usize,
    const PX: usize,
    const DY: usize,
    const DX: usize,
> Conv1d<(O, Seen, K), Window<SY, SX, PY, PX, DY, DX, G>> for (N, C, L)
where
    G: Groups<Seen, C>,
    K: Taps<L, SX, PX, DX, Count = X>,
{
    type Convolved = (N, O, X);
}

/// Queries `[.., L, D]` of this shape can attend to keys `K` of `[.., S, D]` and values `V` of `[.., S, E]`.
#[diagnostic::on_unimplemented(
    message = "queries of shape `{Self}` cannot attend to keys of shape `{K}` and values of shape `{V}`",
    label = "expected [.., L, D], [.., S, D] and [.., S, E], where the leading axes of keys and values are equal, and broadcast with the queries'"
)]
pub trait Attend<K, V>: Shape {
    /// `[.., L, S]`, which a mask broadcasts to.
    type Scores: Shape;
    /// `[.., L, E]`.
    type Attended: Shape;
}

#[diagnostic::do_not_recommend]
impl<Q: Matrices, K: Matrices, V: Matrices, Batch> Attend<K, V> for Q
where
    Q::Batch: Broadcast<K::Batch, Output = Batch>,
    (Q::Columns, K::Rows, K::Batch): Same<(K::Columns, V::Rows, V::Batch)>,
    Batch: Join<(Q::Rows, K::Rows)> + Join<(Q::Rows, V::Columns)>,
{
    type Scores = Joined<Batch, (Q::Rows, K::Rows)>;
    type Attended = Joined<Batch, (Q::Rows, V::Columns)>;
}
