//! Norms that need no factorisation. A NaN gives NaN.

use super::{Fault, Task};
use crate::kernels::DynView;
use crate::kernels::reduce::dot;
use crate::scalar::{Real, cast};

/// A rough sum, on several chains so that it vectorises.
pub(super) fn sum_of_magnitudes<T: Real>(values: &[T]) -> T {
    let ((chunks, rest), mut sums) = (values.as_chunks::<8>(), [T::ZERO; 8]);
    for chunk in chunks {
        sums.iter_mut()
            .zip(chunk)
            .for_each(|(sum, &x)| *sum += T::magnitude(x));
    }
    sums.iter()
        .chain(rest)
        .fold(T::ZERO, |sum, &x| sum + T::magnitude(x))
}

fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, |most, x| if x > most || x.is_nan() { x } else { most })
}

/// The norm of order `p` of all the cells. It overflows or underflows only if the result does.
pub(crate) fn vector_norm<T: Real>(cells: &DynView<'_, T>, p: f64) -> T {
    if p == 2.0 && cells.sizes().len() == 1 {
        let squares: f64 = cast(dot(cells.line(), cells.line()));
        // Above this, what underflow takes from any number of squares cannot show.
        if (1e-20..f64::INFINITY).contains(&squares) {
            return cast(squares.sqrt());
        }
    }
    let magnitudes = || cells.values().map(|x| cast::<T, f64>(x).abs());
    if p == 0.0 {
        return cast(magnitudes().filter(|&x| x != 0.0).count() as u64);
    }
    let least = |least: f64, x: f64| if x < least || x.is_nan() { x } else { least };
    let unit = if p > 0.0 {
        greatest(magnitudes())
    } else {
        magnitudes().fold(f64::INFINITY, least)
    };
    if p.is_infinite() || unit == 0.0 || !unit.is_finite() {
        return cast(unit);
    }
    cast(match p {
        1.0 => magnitudes().sum(),
        2.0 => unit * magnitudes().map(|x| (x / unit).powi(2)).sum::<f64>().sqrt(),
        _ => {
            unit * magnitudes()
                .map(|x| (x / unit).powf(p))
                .sum::<f64>()
                .powf(p.recip())
        }
    })
}

pub(crate) fn frobenius<T: Real>(task: Task<'_, '_, T>) -> Result<(), Fault> {
    let cells = task.a.erased();
    task.outputs[0][0] = vector_norm(&cells.merged(&[2]).unwrap_or(cells), 2.0);
    Ok(())
}

/// The greatest sum of the magnitudes in a row, or in a column.
pub(crate) fn largest_line_sum<T: Real, const OF_ROWS: bool>(
    task: Task<'_, '_, T>,
) -> Result<(), Fault> {
    let a = if OF_ROWS { task.a } else { task.a.transposed() };
    let rows = if a.width() == 0 { 0 } else { a.height() };
    task.outputs[0][0] =
        cast(greatest((0..rows).map(|row| {
            a.row(row).iter().map(|x| cast::<T, f64>(x).abs()).sum()
        })));
    Ok(())
}
