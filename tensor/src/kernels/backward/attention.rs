//! The gradients of attention. The weights of a block of queries are computed again, and never all kept.

use super::add;
use crate::kernels::DynView;
use crate::kernels::matmul::multiply;
use crate::kernels::matrix::Matrix;
use crate::kernels::nn::attention::{Mask, seen_by, weigh};
use crate::kernels::reduce::dot;
use crate::kernels::uninit;
use crate::scalar::{Real, cast};
use crate::shape;

const BLOCK: usize = 48;

/// The gradients of the queries, the keys, the values and the scores, each stretched to `batch`. The
/// last may be empty, if it is not wanted.
pub(crate) fn attention<T: Real>(
    mut outputs: [&mut [T]; 4],
    gradient: &[T],
    batch: &[usize],
    operands: [DynView<'_, T>; 3],
    mask: Mask<DynView<'_, bool>, DynView<'_, T>>,
) {
    let (heads, mut buffers) = (shape::count(batch), [const { Vec::new() }; 4]);
    let (mut operands, mut masks) = (
        operands.map(|operand| operand.matrices(batch)),
        mask.of_each_head(batch, 0),
    );
    for (head, gradient) in gradient.chunks_exact(gradient.len() / heads).enumerate() {
        let outputs = outputs.each_mut().map(|output| {
            let len = output.len() / heads;
            &mut output[head * len..][..len]
        });
        let operands = operands
            .each_mut()
            .map(|matrices| matrices.next().expect("each head has its operands"));
        one_head(outputs, gradient, operands, masks(), &mut buffers);
    }
}

fn product<T: Real>(buffer: &mut Vec<T>, a: Matrix<'_, T>, b: Matrix<'_, T>) {
    uninit::refill(buffer, a.height() * b.width(), |c| multiply(c, a, b));
}

fn one_head<T: Real>(
    [to_queries, to_keys, to_values, to_scores]: [&mut [T]; 4],
    gradient: &[T],
    [queries, keys, values]: [Matrix<'_, T>; 3],
    mask: Mask<Matrix<'_, bool>, Matrix<'_, T>>,
    [scaled, weights, slopes, part]: &mut [Vec<T>; 4],
) {
    let (sizes @ [count, len], depth) = ([queries.height(), keys.height()], queries.width());
    let (factor, block): (T, _) = (
        cast((depth as f64).sqrt().recip()),
        count.div_ceil(count.div_ceil(BLOCK)).next_multiple_of(6),
    );
    let gradient = Matrix::from_slice(gradient, [count, values.width()]);
    for first in (0..count).step_by(block) {
        let rows = block.min(count - first);
        let seen = seen_by(&mask, sizes, first + rows - 1);
        if seen == 0 {
            continue;
        }
        let (keys, values, gradient) = (
            keys.rows(0, seen),
            values.rows(0, seen),
            gradient.rows(first, rows),
        );
        scaled.resize(rows * depth, T::ZERO);
        uninit::copy_into(scaled, &queries.rows(first, rows).erased());
        scaled.iter_mut().for_each(|x| *x *= factor);
        let scaled = Matrix::from_slice(scaled, [rows, depth]);
        product(weights, scaled, keys.transposed());
        for (query, row) in (first..).zip(weights.chunks_exact_mut(seen)) {
            weigh(row, &mask, sizes, query);
        }
        let weights = Matrix::from_slice(weights, [rows, seen]);
        product(part, weights.transposed(), gradient);
        add(to_values, part);

        product(slopes, gradient, values.transposed());
        for (at, row) in slopes.chunks_exact_mut(seen).enumerate() {
            let mean: T = cast(dot(
                weights.row(at),
                Matrix::from_slice(row, [1, seen]).row(0),
            ));
            row.iter_mut()
                .zip(weights.row_slice(at))
                .for_each(|(slope, &weight)| *slope = weight * (*slope - mean));
            if !to_scores.is_empty() {
                add(&mut to_scores[(first + at) * len..], row);
            }
        }
        let slopes = Matrix::from_slice(slopes, [rows, seen]);
        product(part, slopes.transposed(), scaled);
        add(to_keys, part);
        product(part, slopes, keys);
        part.iter_mut().for_each(|x| *x *= factor);
        add(&mut to_queries[first * depth..], part);
    }
}
