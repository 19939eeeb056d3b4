//! A product whose sizes are constants where it is inlined.

use crate::kernels::matrix::Matrix;
use crate::scalar::{Arithmetic, Number, Scalar, cast};
use std::mem::MaybeUninit;

/// `c = a × b` for dense matrices, with no dispatch. `k` must not be zero.
#[inline(always)]
pub(crate) fn inline_product<T: Number>(c: &mut [T], a: &[T], b: &[T], [m, k, n]: [usize; 3]) {
    /// As many sums as the narrowest registers hold with space to spare.
    const STRIP: usize = 32;
    let (c, a, b) = (&mut c[..m * n], &a[..m * k], &b[..k * n]);
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx")))]
    if const { T::TYPE.has(crate::scalar::Precision::Single) } && matches!(n, 4 | 8) {
        return narrow(c, a, b, [k, n]);
    }
    for i in 0..m {
        for strip in 0..n.div_ceil(STRIP) {
            let (first, width) = (strip * STRIP, STRIP.min(n - strip * STRIP));
            let term = |p: usize, j: usize| -> T::Wide {
                Arithmetic::times(cast(a[i * k + p]), cast(b[p * n + first + j]))
            };
            let mut sums = [T::Wide::ZERO; STRIP];
            for (j, sum) in sums[..width].iter_mut().enumerate() {
                *sum = term(0, j);
            }
            for p in 1..k {
                for (j, sum) in sums[..width].iter_mut().enumerate() {
                    *sum = Arithmetic::plus(*sum, term(p, j));
                }
            }
            for (j, &sum) in sums[..width].iter().enumerate() {
                c[i * n + first + j] = cast(sum);
            }
        }
    }
}

/// Rows of one or two vectors of `f32`. The compiler would vectorise across the rows, with many shuffles.
#[cfg(all(target_arch = "x86_64", not(target_feature = "avx")))]
#[inline(always)]
fn narrow<T: Scalar>(c: &mut [T], a: &[T], b: &[T], [k, n]: [usize; 2]) {
    use crate::scalar::same_type;
    let sse = pulp::core_arch::x86::Sse::try_new().expect("x86-64 always has SSE");
    for (c, a) in c.chunks_exact_mut(n).zip(a.chunks_exact(k)) {
        for (vector, c) in c.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let term = |p: usize| {
                let b: [f32; 4] = same_type(b[p * n..].as_chunks::<4>().0[vector]);
                sse._mm_mul_ps(sse._mm_set1_ps(cast(a[p])), pulp::cast(b))
            };
            let mut sum = term(0);
            for p in 1..k {
                sum = sse._mm_add_ps(sum, term(p));
            }
            *c = same_type::<[f32; 4], _>(pulp::cast(sum));
        }
    }
}

/// The most bytes of the right side or of the result in a [`small_product`].
pub(crate) const SMALL_BYTES: usize = 8 << 10;

/// [`inline_product`] on the kernels of the current level, with the result on the stack.
#[inline]
pub(crate) fn small_product<T: Number>(c: &mut [T], a: &[T], b: &[T], [m, k, n]: [usize; 3]) {
    let mut slots = [MaybeUninit::uninit(); SMALL_BYTES / size_of::<f32>()];
    c.copy_from_slice(super::multiply(
        &mut slots[..m * n],
        Matrix::from_slice(a, [m, k]),
        Matrix::from_slice(b, [k, n]),
    ));
}
