//! Arithmetic on inline arrays, with no dispatch and no allocation.

use crate::scalar::{Number, for_types};
use crate::shape::{Absorb, StaticShape};
use crate::tensor::{Array, Operand};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// `f` of each cell and of its counterpart in `other`. The shapes are static, so the copy folds away.
#[inline(always)]
#[track_caller]
fn combine<T: Number, S: StaticShape, R: Operand<T>>(
    array: Array<T, S>,
    other: R,
    f: impl Fn(T, T) -> T,
) -> Array<T, S> {
    let (other, mut stretched) = (other.as_view(), Array::zeros());
    match other.dense_slice() {
        Some(&[value]) => stretched = Array::full(value),
        Some(values) if values.len() == array.as_slice().len() => {
            stretched.as_mut_slice().copy_from_slice(values)
        }
        _ => stretched = other.stretch(S::default()).to_array(),
    }
    combine_dense(array, stretched, f)
}

#[inline(always)]
fn combine_dense<T: Number, S: StaticShape>(
    mut array: Array<T, S>,
    other: Array<T, S>,
    f: impl Fn(T, T) -> T,
) -> Array<T, S> {
    for (cell, &value) in array.as_mut_slice().iter_mut().zip(other.as_slice()) {
        *cell = f(*cell, value);
    }
    array
}

macro_rules! operators {
    ($($(#[$doc:meta])* $Op:ident $op:ident, $Assign:ident $assign:ident: $f:ident;)*) => {$(
        $(#[$doc])*
        impl<T: Number, S: StaticShape + Absorb<R::Shape>, R: Operand<T>> $Op<R> for Array<T, S> {
            type Output = Self;

            #[inline(always)]
            #[track_caller]
            fn $op(self, other: R) -> Self {
                combine(self, other, T::$f)
            }
        }

        impl<T: Number, S: StaticShape + Absorb<R::Shape>, R: Operand<T>> $Assign<R> for Array<T, S> {
            #[inline(always)]
            #[track_caller]
            fn $assign(&mut self, other: R) {
                *self = combine(*self, other, T::$f);
            }
        }
        for_types!(Number, operators, @scalars $Op $op $f,);
    )*};
    (@scalars $Op:ident $op:ident $f:ident, [$($T:ty,)*]) => {$(
        impl<S: StaticShape> $Op<Array<$T, S>> for $T {
            type Output = Array<$T, S>;

            #[inline(always)]
            fn $op(self, other: Array<$T, S>) -> Array<$T, S> {
                combine_dense(Array::full(self), other, <$T as crate::scalar::Arithmetic>::$f)
            }
        }
    )*};
}

operators! {
    /// The operators work cell by cell as a tensor's do, and give an `Array`. The right side may be
    /// anything that broadcasts to the left.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let a = Array::from([[1.0f32, 2.0], [3.0, 4.0]]);
    /// assert_eq!(2.0 * a + Array::from([10.0, 20.0]) - a / 1.0, Array::from([[11.0, 22.0], [13.0, 24.0]]));
    /// ```
    Add add, AddAssign add_assign: plus;
    Sub sub, SubAssign sub_assign: minus;
    Mul mul, MulAssign mul_assign: times;
    Div div, DivAssign div_assign: divide;
}

impl<T: Number, S: StaticShape> Neg for Array<T, S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        combine_dense(self, self, |value, _| T::negated(value))
    }
}
