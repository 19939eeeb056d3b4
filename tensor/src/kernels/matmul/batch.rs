//! Many products of one size.
#![allow(unsafe_code)]

use super::{Matrix, Product, inline_product, matmul, overflow};
use crate::kernels::dispatch::dispatch;
use crate::kernels::parallel::{self, Shared};
use crate::scalar::{Number, Scalar, ScalarType, cast_slice, is_finite};
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;
use std::slice;

/// Fills `c` with one product after another. Each operand moves on by its step for each.
///
/// # Safety
/// As for [`matmul`], for each product that `c` has room for. `m` and `n` must not be zero.
pub(crate) unsafe fn matmul_batch<T: Number>(
    c: &mut [MaybeUninit<T>],
    operands: [(Matrix<T>, isize); 2],
    sizes @ [m, k, n]: [usize; 3],
) {
    // Small products wait for memory, and large ones for the multipliers.
    let cost = size_of_val(c).saturating_mul(3 + k / 8);
    // SAFETY: the operands are only read, and each product has its own part of `c`.
    let shared = unsafe { Shared::new((c.as_mut_ptr(), operands)) };
    parallel::for_each(c.len() / (m * n), cost, |products| {
        let (c, operands) = shared.get();
        // SAFETY: as above.
        let c = unsafe {
            slice::from_raw_parts_mut(c.add(products.start * m * n), products.len() * m * n)
        };
        let [a, b] =
            operands.map(|(matrix, step)| (matrix.moved(products.start as isize * step), step));
        let is_dense = |(matrix, _): (Matrix<T>, _)| {
            [matrix.row_stride, matrix.column_stride] == [n as isize, 1]
        };
        // Sums of `bf16` can overflow `f32`, which only `matmul` corrects.
        let has_squares = T::TYPE != ScalarType::Bf16;
        if has_squares && m == k && k == n && (2..=4).contains(&n) && is_dense(a) && is_dense(b) {
            let is_finite = dispatch(Squares { c, a, b, side: n });
            for (i, c) in (0..)
                .zip(c.chunks_exact_mut(m * n))
                .take_while(|_| !is_finite)
            {
                overflow::mend(Product::new(
                    c,
                    a.0.moved(i * a.1),
                    b.0.moved(i * b.1),
                    sizes,
                ));
            }
            return;
        }
        for (i, c) in (0..).zip(c.chunks_exact_mut(m * n)) {
            // SAFETY: the caller's promise.
            unsafe { matmul(c, a.0.moved(i * a.1), b.0.moved(i * b.1), sizes) };
        }
    });
}

/// A batch of dense square matrices, with a side from 2 to 4.
struct Squares<'a, T> {
    c: &'a mut [MaybeUninit<T>],
    a: (Matrix<T>, isize),
    b: (Matrix<T>, isize),
    side: usize,
}

impl<T: Number> WithSimd for Squares<'_, T> {
    /// Whether each result is certainly finite.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> bool {
        match self.side {
            2 => self.run::<S, 4>(),
            3 => self.run::<S, 9>(),
            _ => self.run::<S, 16>(),
        }
    }
}

impl<T: Number> Squares<'_, T> {
    #[inline(always)]
    fn run<S: Simd, const CELLS: usize>(self) -> bool {
        let Self { c, a, b, .. } = self;
        let mut sums = [T::ZERO; CELLS];
        for (i, c) in (0..).zip(c.as_chunks_mut::<CELLS>().0) {
            // SAFETY: each matrix is `CELLS` contiguous values.
            let [a, b] = [a, b].map(|(matrix, step)| unsafe {
                slice::from_raw_parts(matrix.moved(i * step).first, CELLS)
            });
            let mut product = [T::ZERO; CELLS];
            if four_by_four::<T, S>(&mut product, a, b).is_none() {
                inline_product(&mut product, a, b, [const { CELLS.isqrt() }; 3]);
            }
            *c = product.map(MaybeUninit::new);
            for cell in 0..CELLS {
                sums[cell] = T::plus(sums[cell], product[cell]);
            }
        }
        sums.into_iter().all(is_finite)
    }
}

/// Two rows in each register, if these are 4×4 matrices of `f32` and the level has AVX2.
#[inline(always)]
fn four_by_four<T: Scalar, S: Simd>(c: &mut [T], a: &[T], b: &[T]) -> Option<()> {
    let [a, b]: [&[f32; 16]; 2] = [
        cast_slice(a)?.try_into().ok()?,
        cast_slice(b)?.try_into().ok()?,
    ];
    #[cfg(target_arch = "x86_64")]
    if S::F32_LANES >= 8 && c.len() == 16 {
        use std::arch::x86_64::*;
        // SAFETY: every level this wide has AVX2 and FMA, and each matrix has sixteen `f32`.
        unsafe {
            let row = |p: usize| b.as_ptr().add(4 * p);
            let b0 = _mm256_loadu2_m128(row(0), row(0));
            let b1 = _mm256_loadu2_m128(row(1), row(1));
            let b2 = _mm256_loadu2_m128(row(2), row(2));
            let b3 = _mm256_loadu2_m128(row(3), row(3));
            for half in [0, 8] {
                let rows = _mm256_loadu_ps(a.as_ptr().add(half));
                let sum = _mm256_mul_ps(_mm256_permute_ps::<0x00>(rows), b0);
                let sum = _mm256_fmadd_ps(_mm256_permute_ps::<0x55>(rows), b1, sum);
                let sum = _mm256_fmadd_ps(_mm256_permute_ps::<0xaa>(rows), b2, sum);
                let sum = _mm256_fmadd_ps(_mm256_permute_ps::<0xff>(rows), b3, sum);
                _mm256_storeu_ps(c.as_mut_ptr().add(half).cast(), sum);
            }
        }
        return Some(());
    }
    let _ = (c, a, b, S::F32_LANES);
    None
}
