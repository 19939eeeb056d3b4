//! Running sums and products.

use crate::kernels::dispatch::{self, Loop};
use crate::scalar::{
    Number, Precision, cast, is_finite, join_exponent, power_of_two, split_exponent,
};

/// Replaces `values`, of shape `[_, len, inner]`, by their running sums along the middle axis.
///
/// `original` gives the values again, for sums that come back into range after they overflow.
pub(crate) fn cumsum<T: Number>(
    values: &mut [T],
    len: usize,
    inner: usize,
    original: &dyn Fn() -> Vec<T>,
) {
    if values.is_empty() {
        return;
    }
    dispatch::cumsum(Scan { values, len, inner });
    // The other floats are added in `f64`, which they cannot overflow.
    if const { T::TYPE.has(Precision::Double) } {
        let planes = values.chunks_exact(len * inner);
        let mut lasts = planes.flat_map(|plane| &plane[(len - 1) * inner..]);
        if !lasts.all(|&sum| is_finite(sum)) {
            mend_overflow(values, len, inner, &mut original());
        }
    }
}

/// Takes the `sums` that are not finite from those of the `values` on a smaller scale.
#[cold]
fn mend_overflow<T: Number>(sums: &mut [T], len: usize, inner: usize, values: &mut [T]) {
    let unit: T = cast(power_of_two(64));
    values.iter_mut().for_each(|x| *x = T::divide(*x, unit));
    dispatch::cumsum(Scan { values, len, inner });
    for (sum, &scaled) in sums.iter_mut().zip(&*values) {
        if !is_finite(*sum) {
            *sum = T::times(scaled, unit);
        }
    }
}

/// A running sum. Each type uses the fields that keep it accurate.
#[inline(always)]
fn advance<T: Number>(total: &mut T, extra: &mut f64, x: T) -> T {
    match T::TYPE.precision() {
        // `extra` is the whole sum.
        Precision::Half | Precision::Single => {
            *extra += cast::<T, f64>(x);
            cast(*extra)
        }
        // `extra` is what rounding has taken from `total`, by Knuth's exact addition.
        Precision::Double => {
            let (before, x): (f64, f64) = (cast(*total), cast(x));
            let sum = before + x;
            let part = sum - before;
            *extra += (before - (sum - part)) + (x - part);
            *total = cast(sum);
            cast(if extra.is_finite() { sum + *extra } else { sum })
        }
        Precision::Exact => {
            *total = T::plus(*total, x);
            *total
        }
    }
}

struct Scan<'a, T> {
    values: &'a mut [T],
    len: usize,
    inner: usize,
}

impl<T: Number> Loop for Scan<'_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        const STRIP: usize = 512;
        let Self { values, len, inner } = self;
        if inner == 1 {
            // Each addition waits for the one before it, so two lines go side by side.
            let mut pairs = values.chunks_exact_mut(2 * len);
            for pair in &mut pairs {
                let (first, second) = pair.split_at_mut(len);
                let (mut a, mut b) = ((T::ZERO, 0.0), (T::ZERO, 0.0));
                for (x, y) in first.iter_mut().zip(second) {
                    (*x, *y) = (
                        advance(&mut a.0, &mut a.1, *x),
                        advance(&mut b.0, &mut b.1, *y),
                    );
                }
            }
            let (mut total, mut extra) = (T::ZERO, 0.0);
            for x in pairs.into_remainder() {
                *x = advance(&mut total, &mut extra, *x);
            }
            return;
        }
        let (mut totals, mut extras) = ([T::ZERO; STRIP], [0.0; STRIP]);
        for plane in values.chunks_exact_mut(len * inner) {
            for start in (0..inner).step_by(STRIP) {
                let width = STRIP.min(inner - start);
                totals[..width].fill(T::ZERO);
                extras[..width].fill(0.0);
                for row in plane.chunks_exact_mut(inner) {
                    for ((x, total), extra) in
                        row[start..].iter_mut().zip(&mut totals).zip(&mut extras)
                    {
                        *x = advance(total, extra, *x);
                    }
                }
            }
        }
    }
}

/// Replaces `values`, of shape `[_, len, inner]`, by their running products along the middle axis.
pub(crate) fn cumprod<T: Number>(values: &mut [T], len: usize, inner: usize) {
    const STRIP: usize = 512;
    if values.is_empty() {
        return;
    }
    let mut products = vec![(T::ONE, 1.0, 0); STRIP.min(inner)];
    for plane in values.chunks_exact_mut(len * inner) {
        if inner == 1 {
            let mut product = products[0];
            plane
                .iter_mut()
                .for_each(|x| *x = multiply(&mut product, *x));
            continue;
        }
        for start in (0..inner).step_by(STRIP) {
            products.fill((T::ONE, 1.0, 0));
            for row in plane.chunks_exact_mut(inner) {
                for (x, product) in row[start..].iter_mut().zip(&mut products) {
                    *x = multiply(product, *x);
                }
            }
        }
    }
}

/// A running product. That of floats keeps its exponent apart, so it comes back into range.
#[inline(always)]
fn multiply<T: Number>((whole, fraction, exponent): &mut (T, f64, i64), x: T) -> T {
    if const { !T::TYPE.is_float() } {
        *whole = T::times(*whole, x);
        return *whole;
    }
    let (factor, shift) = split_exponent(cast(x));
    (*fraction, *exponent) = (*fraction * factor, *exponent + shift);
    if fraction.abs() >= power_of_two(200) {
        (*fraction, *exponent) = (*fraction * power_of_two(-200), *exponent + 200);
    }
    cast(join_exponent(*fraction, *exponent))
}
