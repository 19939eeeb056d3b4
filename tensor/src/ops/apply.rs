//! Hands tensors to the elementwise kernel, and reuses an owned operand's memory when it can.
#![allow(unsafe_code)]

use super::cellwise::{self, Values};
use crate::element::{Element, Pointers};
use crate::kernels::elementwise::Cells;
use crate::kernels::walk::Walk;
use crate::kernels::{Kernel, explicit};
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Arrangement, Dense, Layout, Shape};
use crate::tensor::{Operand, Tensor, View, ViewMut};
use std::mem::MaybeUninit;

/// A tuple of views to read. `N` counts the output too.
pub(super) trait Sources<const N: usize>: Copy {
    type Values: Values<N>;

    /// Where each view starts.
    fn pointers(self) -> <Self::Values as Values<N>>::Pointers;

    /// Whether each view is `len` contiguous cells.
    fn are_dense(self, len: usize) -> bool;

    /// The walk over the output and the views, stretched to its shape. It panics if one does not
    /// stretch.
    fn walk<O: Shape>(self, shape: O, strides: O::Strides) -> Walk<N>;
}

macro_rules! sources {
    ($($n:literal: $($T:ident $S:ident $L:ident $at:tt)*;)*) => {$(
        #[allow(unused_variables, clippy::unused_unit)]
        impl<$($T: Element, $S: Shape, $L: Layout),*> Sources<$n> for ($(View<'_, $T, $S, $L>,)*) {
            type Values = ($($T,)*);

            #[inline(always)]
            fn pointers(self) -> ($(Pointers<$T>,)*) {
                ($(self.$at.pointers(),)*)
            }
            #[inline(always)]
            fn are_dense(self, len: usize) -> bool {
                true $(&& self.$at.is_dense() && self.$at.len() == len)*
            }
            #[inline]
            fn walk<O: Shape>(self, shape: O, strides: O::Strides) -> Walk<$n> {
                Walk::new(shape.sizes().as_ref(), [strides.as_ref(), $(self.$at.stretch(shape).strides().as_ref()),*])
            }
        }
    )*};
}

sources! {
    1: ;
    2: A SA LA 0;
    3: A SA LA 0 B SB LB 1;
    4: A SA LA 0 B SB LB 1 C SC LC 2;
    5: A SA LA 0 B SB LB 1 C SC LC 2 D SD LD 3;
    6: A SA LA 0 B SB LB 1 C SC LC 2 D SD LD 3 E SE LE 4;
    7: A SA LA 0 B SB LB 1 C SC LC 2 D SD LD 3 E SE LE 4 F SF LF 5;
}

/// A new tensor of `f` of the sources, which broadcast to `shape`.
#[inline]
#[track_caller]
pub(super) fn map<U: Element, O: Shape, V: Sources<N>, const N: usize>(
    shape: O,
    sources: V,
    f: impl Fn(V::Values) -> U + Sync,
) -> Tensor<U, O> {
    // SAFETY: `cellwise::map` writes each of the cells.
    unsafe {
        produce(shape, sources, |output, inputs, cells| {
            cellwise::map(output, inputs, cells, f)
        })
    }
}

/// A new tensor of what `kernel` makes of the sources, which broadcast to `shape`.
#[inline]
#[track_caller]
pub(super) fn run<T: Number, O: Shape, V, const K: usize, const N: usize>(
    shape: O,
    sources: V,
    kernel: &impl Kernel<T, K>,
) -> Tensor<T, O>
where
    V: Sources<N, Values: Into<[T; K]>>,
{
    // SAFETY: the inputs are `K` of `T`, since only those become `[T; K]`, and every cell is written.
    unsafe {
        produce(shape, sources, |output: *mut T, inputs, cells| {
            explicit::run(V::Values::operands(output.cast(), inputs), cells, kernel);
        })
    }
}

/// A new tensor for `kernel` to fill in. It is given the output, the sources and their cells.
///
/// # Safety
/// `kernel` must write every cell of the output.
#[inline(always)]
#[track_caller]
unsafe fn produce<U: Element, O: Shape, V: Sources<N>, const N: usize>(
    shape: O,
    sources: V,
    kernel: impl FnOnce(Pointers<U>, <V::Values as Values<N>>::Pointers, Cells<'_, N>),
) -> Tensor<U, O> {
    let write = |output| {
        let len = shape::count(shape.sizes().as_ref());
        let walk;
        let cells = if sources.are_dense(len) {
            Cells::Dense(len)
        } else {
            walk = sources.walk(shape, Dense::load(shape, ()));
            Cells::Strided(&walk)
        };
        kernel(output, sources.pointers(), cells);
    };
    // SAFETY: the caller's promise.
    unsafe { Tensor::allocate(shape, false, write) }
}

/// Replaces each cell of `target` by `f` of it and of the sources, which broadcast to its shape.
#[inline]
pub(super) fn update<U: Element, O: Shape, L: Layout, V: Sources<N>, const N: usize>(
    target: ViewMut<'_, U, O, L>,
    sources: V,
    f: impl Fn(U, V::Values) -> U + Sync,
) {
    let walk;
    let cells = if target.is_dense() && sources.are_dense(target.len()) {
        Cells::Dense(target.len())
    } else {
        walk = sources.walk(target.shape(), target.strides());
        Cells::Strided(&walk)
    };
    // SAFETY: `cells` describes the views and the target, whose cells are distinct and its alone.
    unsafe { cellwise::update(target.pointers(), sources.pointers(), cells, f) }
}

/// `f` of each cell of `x`.
#[inline]
#[track_caller]
pub(super) fn unary<T: Scalar, X: Operand<T>>(
    x: X,
    f: impl Fn(T) -> T + Sync,
) -> Tensor<T, X::Shape> {
    match x.try_into_owned() {
        Ok(mut owned) => {
            update(owned.view_mut(), (), adapt::own(f));
            owned
        }
        Err(x) => map(x.as_view().shape(), (x.as_view(),), adapt::one(f)),
    }
}

/// `f` of each pair of cells. `O` is the shape that both broadcast to.
#[inline]
#[track_caller]
pub(super) fn binary<T: Scalar, X: Operand<T>, Y: Operand<T>, O: Shape>(
    x: X,
    y: Y,
    f: impl Fn(T, T) -> T + Sync,
) -> Tensor<T, O> {
    let shape: O = shape::broadcast_shapes(x.as_view().shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        return relabel(unary(x, adapt::with_right(f, only(&y))), shape);
    }
    if const { X::Shape::RANK == 0 } {
        return relabel(
            unary(y, adapt::with_right(adapt::swapped(f), only(&x))),
            shape,
        );
    }
    let x = match reuse(x, shape) {
        Ok(mut owned) => {
            update(owned.view_mut(), (y.as_view(),), adapt::own_and_one(f));
            return owned;
        }
        Err(x) => x,
    };
    match reuse(y, shape) {
        Ok(mut owned) => {
            update(
                owned.view_mut(),
                (x.as_view(),),
                adapt::own_and_one(adapt::swapped(f)),
            );
            owned
        }
        Err(y) => map(shape, (x.as_view(), y.as_view()), adapt::two(f)),
    }
}

/// [`binary`] for a result of another type, which needs memory of its own.
#[inline]
#[track_caller]
pub(super) fn binary_to<T: Scalar, U: Scalar, S: Shape, Y: Operand<T>, O: Shape>(
    x: View<'_, T, S, impl Layout>,
    y: Y,
    f: impl Fn(T, T) -> U + Sync,
) -> Tensor<U, O> {
    let shape: O = shape::broadcast_shapes(x.shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        map(shape, (x,), adapt::one(adapt::with_right(f, only(&y))))
    } else {
        map(shape, (x, y.as_view()), adapt::two(f))
    }
}

/// [`binary`], written over `x`.
#[inline]
#[track_caller]
pub(super) fn assign<T: Scalar, S: Shape, Y: Operand<T>>(
    x: ViewMut<'_, T, S, impl Layout>,
    y: Y,
    f: impl Fn(T, T) -> T + Sync,
) {
    let _: S = shape::broadcast_shapes(x.shape(), y.as_view().shape());
    if const { Y::Shape::RANK == 0 } {
        update(x, (), adapt::own(adapt::with_right(f, only(&y))));
    } else {
        update(x, (y.as_view(),), adapt::own_and_one(f));
    }
}

/// The cells of a tensor under construction.
///
/// # Safety
/// `first` must be what `Tensor::allocate` gave for `shape`, and the slice must end with that call.
#[inline(always)]
pub(super) unsafe fn room<'a, T>(first: *mut T, shape: impl Shape) -> &'a mut [MaybeUninit<T>] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts_mut(first.cast(), shape::count(shape.sizes().as_ref())) }
}

/// The value of an operand with no axes.
#[inline(always)]
fn only<T: Scalar>(x: &impl Operand<T>) -> T {
    x.as_view().get(Default::default())
}

/// `x` as the result, if it is owned and dense, and does not have to stretch.
#[inline(always)]
fn reuse<T: Scalar, X: Operand<T>, O: Shape>(x: X, shape: O) -> Result<Tensor<T, O>, X> {
    if shape::checked_count(shape.sizes().as_ref()) != Some(x.as_view().len()) {
        return Err(x);
    }
    x.try_into_owned().map(|owned| relabel(owned, shape))
}

#[inline(always)]
fn relabel<T: Scalar, S: Shape, O: Shape>(x: Tensor<T, S>, shape: O) -> Tensor<T, O> {
    x.with_shape(shape)
        .expect("an operand that does not stretch has as many cells as the result")
}

/// Functions of plain arguments, in the forms that the kernel takes.
pub(super) mod adapt {
    pub fn one<T, U>(f: impl Fn(T) -> U) -> impl Fn((T,)) -> U {
        #[inline(always)]
        move |(x,)| f(x)
    }

    pub fn two<T, U>(f: impl Fn(T, T) -> U) -> impl Fn((T, T)) -> U {
        #[inline(always)]
        move |(x, y)| f(x, y)
    }

    pub fn own<T>(f: impl Fn(T) -> T) -> impl Fn(T, ()) -> T {
        #[inline(always)]
        move |x, ()| f(x)
    }

    pub fn own_and_one<T>(f: impl Fn(T, T) -> T) -> impl Fn(T, (T,)) -> T {
        #[inline(always)]
        move |x, (y,)| f(x, y)
    }

    pub fn swapped<T>(f: impl Fn(T, T) -> T) -> impl Fn(T, T) -> T {
        #[inline(always)]
        move |x, y| f(y, x)
    }

    pub fn with_right<T: Copy, U>(f: impl Fn(T, T) -> U, y: T) -> impl Fn(T) -> U {
        #[inline(always)]
        move |x| f(x, y)
    }
}
