//! A product whose sizes are constants where it is inlined.

use crate::scalar::{Arithmetic, Number, Scalar, cast};

/// `c = a × b` for dense matrices, with no dispatch. `k` must not be zero.
#[inline(always)]
pub(crate) fn inline_product<T: Number>(c: &mut [T], a: &[T], b: &[T], [m, k, n]: [usize; 3]) {
    /// As many sums as the narrowest registers hold with room to spare.
    const STRIP: usize = 32;
    let (c, a, b) = (&mut c[..m * n], &a[..m * k], &b[..k * n]);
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
