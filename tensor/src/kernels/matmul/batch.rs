//! Many products of one size.

use super::{inline_product, multiply, overflow};
use crate::kernels::matrix::{Batch, Batches};
use crate::kernels::uninit::{self, Slots, Writer};
use crate::kernels::{DynView, dispatch};
use crate::scalar::{Number, ScalarType, is_finite};
use pulp::{Simd, WithSimd};

/// [`matmul`](super::matmul) where an operand has more than two axes.
pub(super) fn multiply_batches<'c, T: Number>(
    c: &'c mut Slots<T>,
    a: &DynView<'_, T>,
    b: &DynView<'_, T>,
) -> &'c mut [T] {
    // An empty operand may have any strides.
    if a.len() == 0 || b.len() == 0 {
        return uninit::fill(c, T::ZERO);
    }
    let mut batches = Batches::of_product(a, b);
    uninit::fill_chunks(c, c.len() / batches.len(), |_, c| {
        let [a, b] = batches.next().expect("each chunk has a batch");
        multiply_each(c, a, b)
    })
}

/// Fills `c` with one product after another. No size is zero.
fn multiply_each<'c, T: Number>(
    c: &'c mut Slots<T>,
    a: Batch<'_, T>,
    b: Batch<'_, T>,
) -> &'c mut [T] {
    let ([m, k], [_, n]) = (a.sizes(), b.sizes());
    // Small products wait for memory, and large ones for the multipliers.
    let cost = size_of_val(c).saturating_mul(3 + k / 8);
    uninit::fill_in_parallel(c, m * n, cost, |start, c| {
        let (first, count) = (start / (m * n), c.len() / (m * n));
        let (a, b) = (a.part(first, count), b.part(first, count));
        // Sums of `bf16` can overflow `f32`, which only `multiply` corrects.
        if const { !matches!(T::TYPE, ScalarType::Bf16) }
            && m == k
            && k == n
            && (2..=4).contains(&n)
            && a.is_dense()
            && b.is_dense()
        {
            let mut output = Writer::new(c);
            let is_finite = dispatch::small_squares(Squares {
                c: &mut output,
                a,
                b,
                count,
            });
            let c = output.finish();
            for (i, c) in c
                .chunks_exact_mut(m * n)
                .enumerate()
                .take_while(|_| !is_finite)
            {
                overflow::mend(c, a.get(i), b.get(i));
            }
            return c;
        }
        uninit::fill_chunks(c, m * n, |i, c| multiply(c, a.get(i), b.get(i)))
    })
}

/// A batch of dense square matrices, with a side from 2 to 4.
struct Squares<'a, 'c, T> {
    c: &'a mut Writer<'c, T>,
    a: Batch<'a, T>,
    b: Batch<'a, T>,
    count: usize,
}

impl<T: Number> WithSimd for Squares<'_, '_, T> {
    /// Whether each result is certainly finite.
    type Output = bool;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> bool {
        match self.a.sizes()[0] {
            2 => self.run::<S, 4>(),
            3 => self.run::<S, 9>(),
            _ => self.run::<S, 16>(),
        }
    }
}

impl<T: Number> Squares<'_, '_, T> {
    #[inline(always)]
    fn run<S: Simd, const CELLS: usize>(self) -> bool {
        let Self { c, a, b, count } = self;
        let (a, b) = (
            a.part(0, count).dense::<CELLS>(),
            b.part(0, count).dense::<CELLS>(),
        );
        let mut sums = [T::ZERO; CELLS];
        #[cfg(target_arch = "x86_64")]
        if const { CELLS == 16 && T::TYPE.has(crate::scalar::Precision::Single) && S::F32_LANES >= 8 }
        {
            use crate::scalar::same_type;
            let avx2 = pulp::x86::V3::try_new().expect("every level this wide has AVX2");
            c.extend_with(
                count,
                #[inline(always)]
                |i| {
                    let product = four_by_four(avx2, same_type(*a(i)), same_type(*b(i)));
                    tally(&mut sums, same_type(product))
                },
            );
            return sums.into_iter().all(is_finite);
        }
        c.extend_with(
            count,
            #[inline(always)]
            |i| {
                let mut product = [T::ZERO; CELLS];
                inline_product(&mut product, a(i), b(i), [const { CELLS.isqrt() }; 3]);
                tally(&mut sums, product)
            },
        );
        sums.into_iter().all(is_finite)
    }
}

/// Adds `product` to `sums`, and gives it back.
#[inline(always)]
fn tally<T: Number, const CELLS: usize>(sums: &mut [T; CELLS], product: [T; CELLS]) -> [T; CELLS] {
    for cell in 0..CELLS {
        sums[cell] = T::plus(sums[cell], product[cell]);
    }
    product
}

/// Two rows in each register.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn four_by_four(
    pulp::x86::V3 { avx, fma, .. }: pulp::x86::V3,
    a: [f32; 16],
    b: [f32; 16],
) -> [f32; 16] {
    use std::arch::x86_64::{__m128, __m256};
    let (mut halves, [b0, b1, b2, b3]): ([__m256; 2], [__m128; 4]) = (pulp::cast(a), pulp::cast(b));
    for rows in &mut halves {
        let sum = avx._mm256_mul_ps(
            avx._mm256_permute_ps::<0x00>(*rows),
            avx._mm256_set_m128(b0, b0),
        );
        let sum = fma._mm256_fmadd_ps(
            avx._mm256_permute_ps::<0x55>(*rows),
            avx._mm256_set_m128(b1, b1),
            sum,
        );
        let sum = fma._mm256_fmadd_ps(
            avx._mm256_permute_ps::<0xaa>(*rows),
            avx._mm256_set_m128(b2, b2),
            sum,
        );
        *rows = fma._mm256_fmadd_ps(
            avx._mm256_permute_ps::<0xff>(*rows),
            avx._mm256_set_m128(b3, b3),
            sum,
        );
    }
    pulp::cast(halves)
}
