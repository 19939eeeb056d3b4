//! Hands tensors to the elementwise kernel, and reuses an owned operand's memory when it can.

use super::adapt;
use crate::element::Element;
use crate::kernels::elementwise::{self, Aligned, Inputs};
use crate::kernels::geometry::too_large;
use crate::kernels::uninit::{Filled, Uninit};
use crate::kernels::walk::Walk;
use crate::scalar::Scalar;
use crate::shape::{self, Layout, Shape};
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Seal, Tensor, View, ViewMut};
use std::mem::MaybeUninit;

/// A new tensor of `f` of the inputs, which broadcast to `shape`.
#[inline(always)]
#[track_caller]
pub(super) fn mapped<U: Element, O: Shape, I: Inputs<N>, const N: usize>(
    shape: O,
    inputs: I,
    f: impl Fn(I::Values) -> U + Sync,
) -> Tensor<U, O> {
    Tensor::build(
        shape,
        mapping(&aligned(shape, inputs, &mut MaybeUninit::uninit()), f),
    )
}

/// It panics if `shape` has too many cells.
#[inline(always)]
#[track_caller]
pub(super) fn aligned<O: Shape, I: Inputs<N>, const N: usize>(
    shape: O,
    inputs: I,
    place: &mut MaybeUninit<Walk<N>>,
) -> Aligned<'_, I, N> {
    let sizes = shape.sizes();
    let len = if const { O::COUNT.is_some() } {
        O::COUNT
    } else {
        shape::checked_count(sizes.as_ref())
    };
    let Some(len) = len else {
        too_large(sizes.as_ref())
    };
    Aligned::new(inputs, sizes.as_ref(), len, place)
}

fn mapping<U: Element, I: Inputs<N>, const N: usize>(
    inputs: &Aligned<'_, I, N>,
    f: impl Fn(I::Values) -> U + Sync,
) -> impl FnOnce(Uninit<'_, U>) -> Filled<'_> {
    move |output| elementwise::map(output, inputs, f)
}

/// `f` of each cell of `x`, recorded as `op`.
#[inline(always)]
#[track_caller]
pub(crate) fn unary<T: Element, X: Operand<T>>(
    op: &Op,
    x: X,
    f: impl Fn(T) -> T + Sync,
) -> Tensor<T, X::Shape> {
    step!(*op, x.as_view()).finish(of_one(x, f))
}

/// `f` of each pair of cells, recorded as `op`. `O` is the shape that both broadcast to.
#[inline(always)]
#[track_caller]
pub(crate) fn binary<T: Element, X: Operand<T>, Y: Operand<T>, O: Shape>(
    op: &Op,
    x: X,
    y: Y,
    f: impl Fn(T, T) -> T + Sync,
) -> Tensor<T, O> {
    step!(*op, x.as_view(), y.as_view()).finish(of_two(x, y, f))
}

#[inline]
#[track_caller]
fn of_one<T: Element, X: Operand<T>>(mut x: X, f: impl Fn(T) -> T + Sync) -> Tensor<T, X::Shape> {
    if const { X::__MAY_OWN } {
        x = match x.__reuse(Seal) {
            Ok(mut owned) => {
                elementwise::update(owned.erased_mut(), (), adapt::own(f));
                return owned;
            }
            Err(x) => x,
        };
    }
    let x = x.as_view();
    mapped(x.shape(), (x.detached(),), adapt::one(f))
}

#[inline]
#[track_caller]
fn of_two<T: Element, X: Operand<T>, Y: Operand<T>, O: Shape>(
    mut x: X,
    mut y: Y,
    f: impl Fn(T, T) -> T + Sync,
) -> Tensor<T, O> {
    let shape: O = shape::broadcast_shapes(x.as_view().shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        return relabel(
            of_one(x, adapt::with_right(f, only(y.as_view().detach()))),
            shape,
        );
    }
    if const { X::Shape::RANK == 0 } {
        return relabel(
            of_one(
                y,
                adapt::with_right(adapt::swapped(f), only(x.as_view().detach())),
            ),
            shape,
        );
    }
    if const { X::__MAY_OWN } {
        x = match reuse(x, shape) {
            Ok(mut owned) => {
                elementwise::update(
                    owned.erased_mut(),
                    (y.as_view().detached(),),
                    adapt::own_and_one(f),
                );
                return owned;
            }
            Err(x) => x,
        };
    }
    if const { Y::__MAY_OWN } {
        y = match reuse(y, shape) {
            Ok(mut owned) => {
                let f = adapt::own_and_one(adapt::swapped(f));
                elementwise::update(owned.erased_mut(), (x.as_view().detached(),), f);
                return owned;
            }
            Err(y) => y,
        };
    }
    mapped(
        shape,
        (x.as_view().detached(), y.as_view().detached()),
        adapt::two(f),
    )
}

/// [`binary`] for a result of another type, which has no gradient and needs memory of its own.
#[inline]
#[track_caller]
pub(super) fn binary_to<T: Scalar, U: Scalar, S: Shape, Y: Operand<T>, O: Shape>(
    x: View<'_, T, S, impl Layout>,
    y: Y,
    f: impl Fn(T, T) -> U + Sync,
) -> Tensor<U, O> {
    let shape: O = shape::broadcast_shapes(x.shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        mapped(
            shape,
            (x.detached(),),
            adapt::one(adapt::with_right(f, only(y.as_view().detach()))),
        )
    } else {
        mapped(shape, (x.detached(), y.as_view().detached()), adapt::two(f))
    }
}

/// [`binary`], written over `x`.
#[inline]
#[track_caller]
pub(crate) fn assign<T: Element, S: Shape, Y: Operand<T>>(
    mut x: ViewMut<'_, T, S, impl Layout>,
    y: Y,
    f: impl Fn(T, T) -> T + Sync,
) {
    let _: S = shape::broadcast_shapes(x.shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        elementwise::update(
            x.erased_mut(),
            (),
            adapt::own(adapt::with_right(f, only(y.as_view()))),
        );
    } else {
        elementwise::update(
            x.erased_mut(),
            (y.as_view().erased(),),
            adapt::own_and_one(f),
        );
    }
}

/// The value of an operand with no axes.
#[inline(always)]
#[track_caller]
fn only<T: Element>(x: View<'_, T, impl Shape, impl Layout>) -> T {
    x.get(Default::default())
}

/// `x` as the result, if it is owned and dense, and does not have to stretch.
#[inline(always)]
fn reuse<T: Element, X: Operand<T>, O: Shape>(x: X, shape: O) -> Result<Tensor<T, O>, X> {
    if shape::checked_count(shape.sizes().as_ref()) != Some(x.as_view().len()) {
        return Err(x);
    }
    x.__reuse(Seal).map(|owned| relabel(owned, shape))
}

#[inline(always)]
fn relabel<T: Element, S: Shape, O: Shape>(x: Tensor<T, S>, shape: O) -> Tensor<T, O> {
    x.with_shape(shape)
        .expect("an operand that does not stretch has as many cells as the result")
}
