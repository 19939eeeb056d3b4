//! The matrix product.
#![allow(unsafe_code)]

use super::apply::room;
use crate::kernels::matmul::{Matrix, matmul, matmul_batch};
use crate::kernels::walk::Walk;
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Dims, Layout, MAX_RANK, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::{Operand, Tensor};
use std::mem::MaybeUninit;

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
        let (a, b) = (
            (self.sizes(), self.strides()),
            (other.sizes(), other.strides()),
        );
        let a = Factor {
            sizes: a.0.as_ref(),
            strides: a.1.as_ref(),
            stretches: S::STRETCHES,
        };
        let b = Factor {
            sizes: b.0.as_ref(),
            strides: b.1.as_ref(),
            stretches: R::Shape::STRETCHES,
        };
        let plan = Plan::new(a, b);
        let shape = shape::from_sizes(&plan.sizes[..plan.rank]);
        // SAFETY: the plan was made for these operands and this shape, and writes every cell.
        unsafe {
            Tensor::allocate(shape, false, |c| {
                plan.run(room(c, shape), self.pointers(), other.pointers())
            })
        }
    }
}

#[derive(Clone, Copy)]
struct Factor<'a> {
    sizes: &'a [usize],
    strides: &'a [isize],
    stretches: &'a [bool],
}

/// A product, as one row of `n` results for each index of the leading axes.
struct Plan {
    rank: usize,
    /// The lengths of the result.
    sizes: [usize; MAX_RANK],
    /// How many axes lead: all but that of `n`, which a vector on the right does not give.
    leading: usize,
    /// Each operand's strides along the leading axes.
    strides: [[isize; MAX_RANK]; 2],
    k: (usize, [isize; 2]),
    n: (usize, isize),
}

impl Plan {
    // Not inlined, or each pair of shapes in a user's program would have a copy.
    #[inline(never)]
    #[track_caller]
    fn new(a: Factor<'_>, b: Factor<'_>) -> Self {
        let (a_inner, b_inner) = (a.sizes.len() - 1, b.sizes.len().saturating_sub(2));
        let leading = if b_inner == 0 {
            a_inner
        } else {
            a_inner.max(b_inner + 1)
        };
        let (mut sizes, mut strides) = ([1; MAX_RANK], [[0; MAX_RANK]; 2]);
        let mut fixed = [false; MAX_RANK];
        let mut agree = a.sizes[a_inner] == b.sizes[b_inner];
        // The batch axes of `b` end before the rows of `a`.
        let b_start = leading.saturating_sub(b_inner + 1);
        for (side, (factor, count, start)) in
            [(a, a_inner, leading - a_inner), (b, b_inner, b_start)]
                .into_iter()
                .enumerate()
        {
            for axis in 0..count {
                if !factor.stretches[axis] {
                    agree &= !fixed[start + axis] || sizes[start + axis] == factor.sizes[axis];
                    fixed[start + axis] = true;
                    sizes[start + axis] = factor.sizes[axis];
                    strides[side][start + axis] = factor.strides[axis];
                }
            }
        }
        if !agree {
            mismatch(a.sizes, b.sizes);
        }
        let (mut rank, mut n) = (leading, (1, 1));
        if let Some(&size) = b.sizes.get(b_inner + 1) {
            (sizes[rank], n) = (size, (size, b.strides[b_inner + 1]));
            rank += 1;
        }
        let k = (a.sizes[a_inner], [a.strides[a_inner], b.strides[b_inner]]);
        Self {
            rank,
            sizes,
            leading,
            strides,
            k,
            n,
        }
    }

    /// # Safety
    /// `a` and `b` must be the first cells of the tensors that the plan was made for.
    unsafe fn run<T: Number>(&self, c: &mut [MaybeUninit<T>], a: *const T, b: *const T) {
        let ((k, [a_step, b_step]), (n, b_stride)) = (self.k, self.n);
        let matrix = |first, row_stride, column_stride| Matrix {
            first,
            row_stride,
            column_stride,
        };
        if self.leading <= 1 {
            let (a, b) = (
                matrix(a, self.strides[0][0], a_step),
                matrix(b, b_step, b_stride),
            );
            let m = if self.leading == 0 { 1 } else { self.sizes[0] };
            // SAFETY: the sizes and strides are the operands' own.
            return unsafe { matmul(c, a, b, [m, k, n]) };
        }
        // An empty operand may have any strides.
        if c.is_empty() || k == 0 {
            return c.fill(MaybeUninit::new(T::ZERO));
        }
        let mut batches = Walk::new(
            &self.sizes[..self.leading],
            [&self.strides[0], &self.strides[1]],
        );
        // The walk has merged every batch that shares one `b` into the rows, if strides allow.
        let (m, [a_stride, _]) = match batches.axes().last() {
            Some((_, [_, 0])) => batches.pop(),
            _ => (1, [0, 0]),
        };
        let (count, steps) = batches.pop();
        for (c, [a_at, b_at]) in c.chunks_exact_mut(count * m * n).zip(batches.offsets()) {
            let a = matrix(a.wrapping_offset(a_at), a_stride, a_step);
            let b = matrix(b.wrapping_offset(b_at), b_step, b_stride);
            // SAFETY: the sizes, strides and offsets are the operands' own, and `c` is not empty.
            unsafe { matmul_batch(c, [(a, steps[0]), (b, steps[1])], [m, k, n]) };
        }
    }
}

#[cold]
#[track_caller]
fn mismatch(left: &[usize], right: &[usize]) -> ! {
    panic!("cannot multiply {left:?} by {right:?} as matrices: their run-time lengths differ")
}
