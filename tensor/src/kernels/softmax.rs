//! Softmax along one axis of dense values.

use super::dispatch::dispatch;
use super::folds::{Fold, Max, Sum};
use super::lanes::Native;
use super::reduce::fold_slice;
use crate::scalar::function::{Exp, Function};
use crate::scalar::{Float, ScalarType, cast, cast_slice_mut};
use pulp::{Simd, WithSimd};

/// Replaces `values`, of shape `[_, len, inner]`, by their softmax along the middle axis.
pub(crate) fn softmax<T: Float>(values: &mut [T], len: usize, inner: usize) {
    if values.is_empty() {
        return;
    }
    match (cast_slice_mut(values), inner) {
        (Some(values), 1) => return rows_f32(values, len),
        _ if T::TYPE != ScalarType::F64 => return gathered(values, len, inner, rows_f32),
        _ => {}
    }
    match (cast_slice_mut(values), inner) {
        (Some(values), 1) => rows_f64(values, len),
        _ => gathered(values, len, inner, rows_f64),
    }
}

/// Copies a few lanes at a time into rows of `W`, runs `rows` on them, and copies them back.
fn gathered<T: Float, W: Float>(
    values: &mut [T],
    len: usize,
    inner: usize,
    rows: fn(&mut [W], usize),
) {
    const LANES: usize = 16;
    let mut scratch = vec![W::ZERO; len * inner.min(LANES)];
    for plane in values.chunks_exact_mut(len * inner) {
        for first in (0..inner).step_by(LANES) {
            let scratch = &mut scratch[..len * LANES.min(inner - first)];
            for (lane, row) in scratch.chunks_exact_mut(len).enumerate() {
                let lane = plane[first + lane..].iter().step_by(inner);
                row.iter_mut()
                    .zip(lane)
                    .for_each(|(to, &from)| *to = cast(from));
            }
            rows(scratch, len);
            for (lane, row) in scratch.chunks_exact(len).enumerate() {
                let lane = plane[first + lane..].iter_mut().step_by(inner);
                lane.zip(row).for_each(|(to, &from)| *to = cast(from));
            }
        }
    }
}

// Not generic, so that they are compiled once, in this crate.
fn rows_f32(values: &mut [f32], len: usize) {
    dispatch(Rows { values, len });
}

fn rows_f64(values: &mut [f64], len: usize) {
    dispatch(Rows { values, len });
}

struct Rows<'a, T> {
    values: &'a mut [T],
    len: usize,
}

impl<T: Native> WithSimd for Rows<'_, T> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        // Short rows share one pass of `exp`, which then runs on whole vectors.
        const GROUP: usize = 1024;
        let Self { values, len } = self;
        for group in values.chunks_mut(len * (GROUP / len).max(1)) {
            for row in group.chunks_exact_mut(len) {
                let max = Max::run(simd, row);
                for x in row {
                    *x = T::minus(*x, max);
                }
            }
            for x in &mut *group {
                *x = Exp::anywhere(*x);
            }
            for row in group.chunks_exact_mut(len) {
                let scale = T::over(T::ONE, cast(fold_slice::<T, Sum, S>(simd, row)));
                for x in row {
                    *x = T::times(*x, scale);
                }
            }
        }
    }
}
