//! A product with packed weights, a bias and an activation.

use super::for_native;
use crate::kernels::dispatch;
use crate::kernels::matmul::{Panels, Rows, multiply_packed};
use crate::kernels::uninit::{self, Slots};
use crate::kernels::vector::{Native, Vector};
use crate::scalar::function::{Function, Gelu, GeluTanh, Sigmoid, Silu, Tanh};
use crate::scalar::{Float, Real};
use pulp::{Simd, WithSimd};

/// What a layer does to each value after it has added its bias. Each is the method of that name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activation {
    /// Nothing.
    #[default]
    Identity,
    /// [`relu`](crate::Tensor::relu).
    Relu,
    /// [`gelu`](crate::Tensor::gelu).
    Gelu,
    /// [`gelu_tanh`](crate::Tensor::gelu_tanh).
    GeluTanh,
    /// [`silu`](crate::Tensor::silu).
    Silu,
    /// [`sigmoid`](crate::Tensor::sigmoid).
    Sigmoid,
    /// [`tanh`](crate::Tensor::tanh).
    Tanh,
}

/// Rows that are multiplied together. Each block reads all the weights.
const BLOCK: usize = 144;

type Layer<T, W> =
    for<'c> fn(&'c mut Slots<T>, Rows<'_, T>, Panels<'_, W, T>, Activation) -> &'c mut [T];

/// Fills `c` with the activation of the product, which is applied while a block is in the cache.
#[inline]
pub(crate) fn layer<'c, T: Real, W: Float>(
    c: &'c mut Slots<T>,
    a: Rows<'_, T>,
    b: Panels<'_, W, T>,
    activation: Activation,
) -> &'c mut [T] {
    for_native!(T, Layer<W>, native_layer)(c, a, b, activation)
}

fn native_layer<'c, T: Native, W: Float>(
    c: &'c mut Slots<T>,
    a: Rows<'_, T>,
    b: Panels<'_, W, T>,
    activation: Activation,
) -> &'c mut [T] {
    if c.is_empty() {
        return &mut [];
    }
    // A thread with few rows would spend its time reading the weights.
    let cost = size_of_val(b.weights)
        .saturating_mul(a.starts.len() / 16)
        .min((a.starts.len() / 16) << 20);
    uninit::fill_in_parallel(c, b.columns, cost, |start, part| {
        let starts = &a.starts[start / b.columns..][..part.len() / b.columns];
        let block = starts
            .len()
            .div_ceil(starts.len().div_ceil(BLOCK))
            .next_multiple_of(6);
        uninit::fill_chunks(part, block * b.columns, |number, c| {
            let starts = &starts[number * block..][..c.len() / b.columns];
            let c = multiply_packed(c, Rows { starts, ..a }, b);
            activate_native(c, activation);
            c
        })
    })
}

type Activate<T> = fn(&mut [T], Activation);

pub(crate) fn activate<T: Real>(values: &mut [T], activation: Activation) {
    for_native!(T, Activate, activate_native)(values, activation);
}

fn activate_native<T: Native>(values: &mut [T], activation: Activation) {
    if activation != Activation::Identity {
        dispatch::activation(Apply(values, activation));
    }
}

struct Apply<'a, T>(&'a mut [T], Activation);

impl<T: Native> WithSimd for Apply<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        match self.1 {
            Activation::Identity => {}
            Activation::Relu => self
                .0
                .iter_mut()
                .for_each(|x| *x = if *x >= T::ZERO { *x } else { T::ZERO }),
            Activation::Gelu => apply::<Gelu, T, S>(self.0),
            Activation::GeluTanh => apply::<GeluTanh, T, S>(self.0),
            Activation::Silu => apply::<Silu, T, S>(self.0),
            Activation::Sigmoid => apply::<Sigmoid, T, S>(self.0),
            Activation::Tanh => apply::<Tanh, T, S>(self.0),
        }
    }
}

/// `F` of `x`. Every level with vectors has fused multiply-add.
#[inline(always)]
pub(super) fn at_level<F: Function, T: Native, S: Simd>(x: T) -> T {
    if const { T::Vector::<S>::WIDTH > 1 } {
        F::of::<T, true>(x)
    } else {
        F::of::<T, false>(x)
    }
}

#[inline(always)]
fn apply<F: Function, T: Native, S: Simd>(values: &mut [T]) {
    for x in values {
        *x = at_level::<F, T, S>(*x);
    }
}
