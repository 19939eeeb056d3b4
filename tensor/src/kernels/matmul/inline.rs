//! A product whose sizes are constants where it is inlined.
#![allow(unsafe_code)]

use crate::scalar::{Arithmetic, Number, Scalar, cast};

/// `c = a × b` for dense matrices, with no dispatch. `k` must not be zero.
#[inline(always)]
pub(crate) fn inline_product<T: Number>(c: &mut [T], a: &[T], b: &[T], [m, k, n]: [usize; 3]) {
    /// As many sums as the narrowest registers hold with room to spare.
    const STRIP: usize = 32;
    let (c, a, b) = (&mut c[..m * n], &a[..m * k], &b[..k * n]);
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx")))]
    if T::TYPE == f32::TYPE && matches!(n, 4 | 8) {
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
    use std::arch::x86_64::{_mm_add_ps, _mm_loadu_ps, _mm_mul_ps, _mm_set1_ps, _mm_storeu_ps};
    assert!(T::TYPE == f32::TYPE);
    for (c, a) in c.chunks_exact_mut(n).zip(a.chunks_exact(k)) {
        for (vector, c) in c.chunks_exact_mut(4).enumerate() {
            // SAFETY: x86-64 always has SSE, and each slice has four `f32`.
            unsafe {
                let term = |p: usize| {
                    _mm_mul_ps(
                        _mm_set1_ps(cast(a[p])),
                        _mm_loadu_ps(b[p * n + 4 * vector..][..4].as_ptr().cast()),
                    )
                };
                let mut sum = term(0);
                for p in 1..k {
                    sum = _mm_add_ps(sum, term(p));
                }
                _mm_storeu_ps(c.as_mut_ptr().cast(), sum);
            }
        }
    }
}
