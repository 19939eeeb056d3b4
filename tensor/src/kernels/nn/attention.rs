//! Scaled dot-product attention. Only the scores of one block of queries exist at a time.

use super::layers::{Activation, layer};
use crate::kernels::matmul::{Panels, Rows, multiply, panel_width};
use crate::kernels::matrix::Matrix;
use crate::kernels::softmax::softmax;
use crate::kernels::uninit::{self, Slots};
use crate::kernels::{DynView, search};
use crate::scalar::{Real, Scalar, cast, is_nan};
use crate::shape;

/// Queries whose scores are computed together.
const BLOCK: usize = 48;
/// With fewer queries, packing the keys and the values costs more than it saves.
const FEW_QUERIES: usize = 12;

/// Which keys a query sees.
#[derive(Clone, Copy)]
pub(crate) enum Mask<Allowed, Bias> {
    All,
    /// Those up to its own position, where the last query has that of the last key.
    Causal,
    Allowed(Allowed),
    /// All, with this added to their scores.
    Bias(Bias),
}

impl<'a, T: Real> Mask<DynView<'a, bool>, DynView<'a, T>> {
    /// A function that gives the mask of each head in turn, from `first` on.
    pub(in crate::kernels) fn of_each_head(
        self,
        batch: &[usize],
        first: usize,
    ) -> impl FnMut() -> Mask<Matrix<'a, bool>, Matrix<'a, T>> + use<'a, T> {
        const EACH: &str = "each head has a mask";
        let mut masks = match self {
            Mask::All => Mask::All,
            Mask::Causal => Mask::Causal,
            Mask::Allowed(allowed) => Mask::Allowed(allowed.matrices(batch).skip(first)),
            Mask::Bias(bias) => Mask::Bias(bias.matrices(batch).skip(first)),
        };
        move || match &mut masks {
            Mask::All => Mask::All,
            Mask::Causal => Mask::Causal,
            Mask::Allowed(allowed) => Mask::Allowed(allowed.next().expect(EACH)),
            Mask::Bias(bias) => Mask::Bias(bias.next().expect(EACH)),
        }
    }
}

/// Fills `output` for each matrix of `queries`, `keys` and `values`, which broadcast to the leading axes
/// `batch`. A mask has all the axes of the scores.
pub(crate) fn attend<'a, T: Real>(
    output: &'a mut Slots<T>,
    batch: &[usize],
    operands: [DynView<'_, T>; 3],
    mask: Mask<DynView<'_, bool>, DynView<'_, T>>,
) -> &'a mut [T] {
    if output.is_empty() {
        return &mut [];
    }
    let (head, keys) = (
        output.len() / shape::count(batch),
        operands[1].sizes()[operands[1].sizes().len() - 2],
    );
    let cost = size_of_val(output).saturating_mul(keys / 8);
    uninit::fill_in_parallel(output, head, cost, |start, part| {
        let mut operands = operands.map(|operand| operand.matrices(batch).skip(start / head));
        let mut masks = mask.of_each_head(batch, start / head);
        let mut buffers = [const { Vec::new() }; 4];
        uninit::fill_chunks(part, head, |_, output| {
            one_head(
                output,
                operands
                    .each_mut()
                    .map(|matrices| matrices.next().expect("each head has its operands")),
                masks(),
                &mut buffers,
            )
        })
    })
}

fn one_head<'a, T: Real>(
    output: &'a mut Slots<T>,
    [queries, keys, values]: [Matrix<'_, T>; 3],
    mask: Mask<Matrix<'_, bool>, Matrix<'_, T>>,
    [scaled, scores, key_panels, value_panels]: &mut [Vec<T>; 4],
) -> &'a mut [T] {
    let (count, depth, width) = (queries.height(), queries.width(), values.width());
    let (factor, block): (T, _) = (
        cast((depth as f64).sqrt().recip()),
        count.div_ceil(count.div_ceil(BLOCK)).next_multiple_of(6),
    );
    let packs = count >= FEW_QUERIES;
    let (packed_keys, packed_values) = (
        Right::new(keys.transposed(), key_panels, packs),
        Right::new(values, value_panels, packs),
    );
    let sizes = [count, keys.height()];
    uninit::fill_chunks(output, block * width, |number, output| {
        let (first, rows) = (number * block, output.len() / width);
        let seen = seen_by(&mask, sizes, first + rows - 1);
        if seen == 0 {
            return uninit::fill(output, T::ZERO);
        }
        scaled.resize(rows * depth, T::ZERO);
        uninit::copy_into(scaled, &queries.rows(first, rows).erased());
        scaled.iter_mut().for_each(|x| *x *= factor);
        uninit::refill(scores, rows * seen, |scores| {
            packed_keys.times(scores, scaled, [rows, depth, seen])
        });
        for (query, row) in (first..).zip(scores.chunks_exact_mut(seen)) {
            weigh(row, &mask, sizes, query);
        }
        packed_values.times(output, scores, [rows, seen, width])
    })
}

/// How many of the keys `query` may see, where `sizes` counts the queries and the keys.
pub(in crate::kernels) fn seen_by<A, B>(
    mask: &Mask<A, B>,
    [queries, keys]: [usize; 2],
    query: usize,
) -> usize {
    match mask {
        Mask::Causal => (query + 1 + keys).saturating_sub(queries),
        _ => keys,
    }
}

/// Turns the scores of `query` into its weights.
pub(in crate::kernels) fn weigh<T: Real>(
    row: &mut [T],
    mask: &Mask<Matrix<'_, bool>, Matrix<'_, T>>,
    sizes: [usize; 2],
    query: usize,
) {
    let (row, hidden) = row.split_at_mut(seen_by(mask, sizes, query));
    hidden.fill(T::ZERO);
    match *mask {
        Mask::Allowed(allowed) => {
            combine(
                row,
                allowed,
                query,
                |score, allowed| if allowed { score } else { T::LOWEST },
            )
        }
        Mask::Bias(bias) => combine(row, bias, query, |score, bias| score + bias),
        Mask::All | Mask::Causal => {}
    }
    // A query that sees no key gets zeros, and not the NaN of a softmax.
    if row.first() == Some(&T::LOWEST)
        && !search::any(row, |score| score > T::LOWEST || is_nan(score))
    {
        row.fill(T::ZERO);
    } else {
        softmax(row, row.len(), 1);
    }
}

#[inline(always)]
fn combine<T: Copy, M: Scalar>(
    scores: &mut [T],
    mask: Matrix<'_, M>,
    query: usize,
    f: impl Fn(T, M) -> T,
) {
    match mask.row(query).as_slice() {
        Some(row) => scores
            .iter_mut()
            .zip(row)
            .for_each(|(score, &cell)| *score = f(*score, cell)),
        None => scores
            .iter_mut()
            .zip(mask.row(query).iter())
            .for_each(|(score, cell)| *score = f(*score, cell)),
    }
}

/// The right side of the products of one head.
enum Right<'a, T> {
    Plain(Matrix<'a, T>),
    Packed(Panels<'a, T, T>),
}

impl<'a, T: Real> Right<'a, T> {
    fn new(matrix: Matrix<'a, T>, buffer: &'a mut Vec<T>, packs: bool) -> Self {
        let (depth, columns, width) = (
            matrix.height(),
            matrix.width(),
            panel_width::<T>(matrix.width()),
        );
        if !packs || depth == 0 || columns == 0 {
            return Self::Plain(matrix);
        }
        let (whole, padded) = (columns - columns % width, columns.next_multiple_of(width));
        // Every head has these sizes, so the padding and the bias stay zero.
        buffer.resize(padded * (depth + 1), T::ZERO);
        let (weights, bias) = buffer.split_at_mut(padded * depth);
        for (first, panel) in (0..whole)
            .step_by(width)
            .zip(weights.chunks_exact_mut(depth * width))
        {
            uninit::copy_into(panel, &matrix.columns(first, width).erased());
        }
        for (at, row) in weights[whole * depth..].chunks_exact_mut(width).enumerate() {
            row.iter_mut()
                .zip(matrix.row(at).part(whole, width).iter())
                .for_each(|(cell, value)| *cell = value);
        }
        Self::Packed(Panels {
            weights,
            bias,
            columns,
            depth,
            width,
        })
    }

    /// The product of the dense `left`, of `m` by `k`, with the first `k` rows and `n` columns.
    fn times<'c>(&self, c: &'c mut Slots<T>, left: &[T], [m, k, n]: [usize; 3]) -> &'c mut [T] {
        match *self {
            Self::Plain(matrix) => multiply(
                c,
                Matrix::from_slice(left, [m, k]),
                matrix.rows(0, k).columns(0, n),
            ),
            Self::Packed(panels) => {
                let starts: [usize; BLOCK] = std::array::from_fn(|row| row * k);
                let rows = Rows {
                    values: left,
                    starts: &starts[..m],
                    runs: &[0],
                    len: k,
                };
                layer(
                    c,
                    rows,
                    Panels {
                        columns: n,
                        ..panels
                    },
                    Activation::Identity,
                )
            }
        }
    }
}
