//! The matrix product.

use crate::kernels::matmul::matmul;
use crate::kernels::{DynView, uninit::Slots};
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Layout, MAX_RANK, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Tensor};

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The matrix product, as a new tensor. Either side may have any strides.
    ///
    /// | `self`        | `other`       | Result                      |
    /// |---------------|---------------|-----------------------------|
    /// | `[.., K]`     | `[K]`         | `[..]`                      |
    /// | `[.., K]`     | `[K, N]`      | `[.., N]`                   |
    /// | `[a.., M, K]` | `[b.., K, N]` | `[broadcast(a, b).., M, N]` |
    ///
    /// `f32` and `f64` have tuned kernels, whose last bits depend on the
    /// [`SimdLevel`](crate::SimdLevel). Integers wrap, and 16-bit floats add up in `f32`.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
    /// assert_eq!(x.matmul(x.t()), tensor![[14.0, 32.0], [32.0, 77.0]]);
    /// assert_eq!(x.matmul(tensor![1.0, 0.0, -1.0]), tensor![-2.0, -2.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn matmul<R: Operand<T>>(&self, other: R) -> Tensor<T, <S as Matmul<R::Shape>>::Output>
    where
        T: Number,
        S: Matmul<R::Shape>,
    {
        let other = other.as_view();
        let (a, b) = (self.detached(), other.detached());
        let shape = product_shape(self.shape(), other.shape());
        step!(Op::Matmul, self, other).finish(Tensor::from_kernel(shape, multiplying(&a, &b)))
    }
}

/// It panics if run-time lengths differ.
#[inline(always)]
#[track_caller]
pub(crate) fn product_shape<S: Matmul<R, Output = O>, R: Shape, O: Shape>(a: S, b: R) -> O {
    // The bound has compared static lengths already.
    if const { S::STATIC.is_some() && R::STATIC.is_some() } {
        return O::STATIC.expect("the shape is static");
    }
    let sizes = product_sizes(
        (a.sizes().as_ref(), S::STRETCHES),
        (b.sizes().as_ref(), R::STRETCHES),
    );
    shape::from_sizes(&sizes[..O::RANK])
}

fn multiplying<T: Number>(
    a: &DynView<'_, T>,
    b: &DynView<'_, T>,
) -> impl FnOnce(&mut Slots<T>) -> &mut [T] {
    |c| matmul(c, a, b)
}

/// The lengths of an operand, and which of its axes broadcast.
type Factor<'a> = (&'a [usize], &'a [bool]);

/// The lengths of the product, and then ones. It panics if run-time lengths differ.
// Not inlined, or each pair of shapes in a user's program would have a copy.
#[inline(never)]
#[track_caller]
fn product_sizes(a: Factor<'_>, b: Factor<'_>) -> [usize; MAX_RANK] {
    match try_product_sizes(a, b) {
        Some(sizes) => sizes,
        None => mismatch(a.0, b.0),
    }
}

pub(crate) fn try_product_sizes(
    (a, a_stretches): Factor<'_>,
    (b, b_stretches): Factor<'_>,
) -> Option<[usize; MAX_RANK]> {
    let (a_inner, b_inner) = (a.len() - 1, b.len().saturating_sub(2));
    // The leading axes are the batches and then the rows of `a`, which `b` does not have.
    let leading = if b_inner == 0 {
        a_inner
    } else {
        a_inner.max(b_inner + 1)
    };
    let (mut sizes, mut agree) = ([1; MAX_RANK], a[a_inner] == b[b_inner]);
    let a_start = leading - a_inner;
    sizes[a_start..leading].copy_from_slice(&a[..a_inner]);
    for axis in (0..b_inner).filter(|&axis| !b_stretches[axis]) {
        let place = leading - 1 - b_inner + axis;
        agree &= place < a_start || a_stretches[place - a_start] || sizes[place] == b[axis];
        sizes[place] = b[axis];
    }
    if let Some(&columns) = b.get(b_inner + 1) {
        sizes[leading] = columns;
    }
    agree.then_some(sizes)
}

#[cold]
#[track_caller]
fn mismatch(left: &[usize], right: &[usize]) -> ! {
    panic!("cannot multiply {left:?} by {right:?} as matrices: their run-time lengths differ")
}
