//! Folds each column of a matrix, by halving its rows.

use super::middle;
use crate::kernels::folds::Fold;
use crate::kernels::matrix::Matrix;
use crate::kernels::{dispatch, parallel, uninit};
use crate::scalar::Scalar;
use pulp::{Simd, WithSimd};
use std::mem::MaybeUninit;

/// The most rows that are folded one after another.
const STRETCH: usize = 64;
/// Narrow rows without gaps are joined up to this width, to fill the vectors.
const JOINED: usize = 256;

/// Sets each of `partials` to the result for its column.
pub(super) fn fold_columns<T: Scalar, F: Fold<T>>(
    partials: &mut [F::Partial],
    rows: Matrix<'_, T>,
) {
    let (height, width) = (rows.height(), partials.len());
    let count = (JOINED / width).min(height / 8) / 8 * 8;
    let Some(joined) = (count > 0).then(|| rows.joined(count)).flatten() else {
        return fold_halves::<T, F>(partials, rows);
    };
    let wide = &mut [F::empty(); JOINED][..count * width];
    fold_halves::<T, F>(wide, joined);
    let done = joined.height() * count;
    partials.fill(F::empty());
    if done < height {
        fold_halves::<T, F>(partials, rows.rows(done, height - done));
        for partial in &mut *partials {
            *partial = F::renumber(*partial, done, 1);
        }
    }
    for (first, wide) in wide.chunks_exact(width).enumerate() {
        for (partial, &more) in partials.iter_mut().zip(wide) {
            *partial = F::combine(*partial, F::renumber(more, first, count));
        }
    }
}

fn fold_halves<T: Scalar, F: Fold<T>>(partials: &mut [F::Partial], rows: Matrix<'_, T>) {
    let height = rows.height();
    if height <= STRETCH {
        return in_contiguous_parts(rows, &mut |start, part| {
            dispatch::fold_columns(Stretch::<T, F>(
                &mut partials[start..][..part.width()],
                part,
            ));
        });
    }
    let (middle, mut later) = (middle(height), partials.to_vec());
    parallel::join(
        height * partials.len() * size_of::<T>(),
        || fold_halves::<T, F>(partials, rows.rows(0, middle)),
        || fold_halves::<T, F>(&mut later, rows.rows(middle, height - middle)),
    );
    for (partial, later) in partials.iter_mut().zip(later) {
        *partial = F::combine(*partial, F::renumber(later, middle, 1));
    }
}

/// Calls `f` on parts whose rows are contiguous, each with the number of its first column. Scattered
/// cells are gathered. There must be few rows.
fn in_contiguous_parts<T: Scalar>(rows: Matrix<'_, T>, f: &mut dyn FnMut(usize, Matrix<'_, T>)) {
    const BUFFER: usize = 2048;
    if rows.strides()[1] == 1 {
        return f(0, rows);
    }
    let (height, mut buffer) = (rows.height(), [MaybeUninit::uninit(); BUFFER]);
    for start in (0..rows.width()).step_by(BUFFER / height) {
        let width = (BUFFER / height).min(rows.width() - start);
        let part = rows.columns(start, width);
        let values = uninit::fill_chunks(&mut buffer[..height * width], width, |row, slots| {
            part.row(row).copy_to(slots)
        });
        f(start, Matrix::from_slice(values, [height, width]));
    }
}

struct Stretch<'a, T: Scalar, F: Fold<T>>(&'a mut [F::Partial], Matrix<'a, T>);

impl<T: Scalar, F: Fold<T>> WithSimd for Stretch<'_, T, F> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) {
        F::run_columns(self.0, self.1);
    }
}
