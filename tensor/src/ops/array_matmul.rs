//! The matrix product of inline arrays.

use crate::kernels::matmul::{SMALL_BYTES, inline_product, small_product};
use crate::scalar::{Number, Scalar};
use crate::shape::{Matmul, Shape, StaticShape};
use crate::tensor::{Array, Operand};

/// A longer sum needs the kernels, which add in pairs and so keep their digits.
const LONGEST_INLINE: usize = 512;

impl<T: Scalar, S: StaticShape> Array<T, S> {
    /// [`Tensor::matmul`](crate::Tensor::matmul), as a new `Array`.
    ///
    /// With an inner length up to 512 it allocates nothing. Floats from about 12×12 to 32×32 run on the
    /// kernels of tensors. Any other such product is a plain loop that is compiled into the caller, so a
    /// sum that overflows on the way stays infinite, and a large one is faster through [`view`](Self::view).
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let turn = Array::from([[0.0, -1.0], [1.0, 0.0]]);
    /// assert_eq!(turn.matmul(Array::from([3.0, 4.0])), Array::from([-4.0, 3.0]));
    /// assert_eq!(turn.matmul(turn.view().t()), Array::<_, Shape![2, 2]>::eye());
    /// ```
    #[inline(always)]
    #[must_use]
    #[track_caller]
    pub fn matmul<R>(&self, other: R) -> Array<T, <S as Matmul<R::Shape>>::Output>
    where
        T: Number,
        R: Operand<T, Shape: StaticShape>,
        S: Matmul<R::Shape, Output: StaticShape>,
    {
        let (other, copy) = (other.as_view(), &mut None);
        let b = match other.dense_slice() {
            Some(b) => b,
            None => copy.insert(other.to_array()).as_slice(),
        };
        let (a, mut product) = (self.as_slice(), Array::zeros());
        let k = const { from_end::<S>(0) };
        let n = const {
            if R::Shape::RANK > 1 {
                from_end::<R::Shape>(0)
            } else {
                1
            }
        };
        if a.is_empty() || b.is_empty() {
            return product;
        }
        if const { from_end::<S>(0) > LONGEST_INLINE } {
            return self.view().matmul(other).to_array();
        }
        if const { R::Shape::RANK == 2 && is_worth_dispatch::<T, S, R::Shape>() } {
            small_product(product.as_mut_slice(), a, b, [a.len() / k, k, n]);
            return product;
        }
        if const { R::Shape::RANK <= 2 } {
            inline_product(product.as_mut_slice(), a, b, [a.len() / k, k, n]);
            return product;
        }
        let (m, sizes) = (const { from_end::<S>(1) }, product.view().sizes());
        for (batch, c) in product.as_mut_slice().chunks_exact_mut(m * n).enumerate() {
            let a = &a[source::<S>(batch, sizes.as_ref()) * m * k..];
            let b = &b[source::<R::Shape>(batch, sizes.as_ref()) * k * n..];
            inline_product(c, a, b, [m, k, n]);
        }
        product
    }
}

/// Whether the kernels would be faster than a plain loop, and need no allocation.
const fn is_worth_dispatch<T: Scalar, S: Shape, R: Shape>() -> bool {
    let (Some(left), Some(right)) = (S::COUNT, R::COUNT) else {
        return false;
    };
    let (k, n, most) = (
        from_end::<S>(0),
        from_end::<R>(0),
        SMALL_BYTES / size_of::<T>(),
    );
    T::TYPE.is_float()
        && size_of::<T>() >= 4
        && k > 0
        && (n >= 16 || n >= 8 && k <= 16)
        && right <= most
        && left / k * n <= most
        && left * n >= 1500
}

/// The length of the axis that has `later` axes after it, or 1 if there is none.
const fn from_end<S: Shape>(later: usize) -> usize {
    if later < S::RANK
        && let Some(len) = S::LENGTHS[S::RANK - 1 - later]
    {
        len
    } else {
        1
    }
}

/// Which matrix of an operand goes into matrix number `batch` of a product of these `sizes`.
#[inline(always)]
fn source<S: Shape>(mut batch: usize, sizes: &[usize]) -> usize {
    let (mut number, mut step) = (0, 1);
    for (later, &size) in sizes.iter().rev().enumerate().skip(2) {
        number += batch % size % from_end::<S>(later) * step;
        (batch, step) = (batch / size, step * from_end::<S>(later));
    }
    number
}
