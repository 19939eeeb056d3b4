//! `Vec`s nested as deep as a shape has axes.

use super::ShapeError;
use super::tuple::Dims;
use std::marker::PhantomData;

/// `T` inside one `Vec` for each axis of `S`: `Vec<Vec<T>>` for a matrix.
pub type Nested<T, S> = <<S as Dims>::Depth as Depth>::Vecs<T>;

/// A number of `Vec`s around a value. Each `sizes` has one length for each.
pub trait Depth {
    type Vecs<T>;

    /// Takes the values from `next`, in row-major order.
    fn nest<T>(sizes: &[usize], next: &mut impl FnMut() -> T) -> Self::Vecs<T>;

    /// Notes the length of the first row at each depth. It leaves those below an empty row alone.
    fn measure<T>(rows: &Self::Vecs<T>, sizes: &mut [usize]);

    /// Finds the first row whose length differs. `path` leads to `rows`.
    fn check<T>(
        rows: &Self::Vecs<T>,
        sizes: &[usize],
        path: &mut Vec<usize>,
    ) -> Result<(), ShapeError>;

    /// The values, in row-major order.
    fn values<T>(rows: Self::Vecs<T>) -> impl Iterator<Item = T>;
}

pub struct Flat;

pub struct Deeper<D>(PhantomData<D>);

impl Depth for Flat {
    type Vecs<T> = T;

    fn nest<T>(_: &[usize], next: &mut impl FnMut() -> T) -> T {
        next()
    }

    fn measure<T>(_: &T, _: &mut [usize]) {}

    fn check<T>(_: &T, _: &[usize], _: &mut Vec<usize>) -> Result<(), ShapeError> {
        Ok(())
    }

    fn values<T>(value: T) -> impl Iterator<Item = T> {
        std::iter::once(value)
    }
}

impl<D: Depth> Depth for Deeper<D> {
    type Vecs<T> = Vec<D::Vecs<T>>;

    fn nest<T>(sizes: &[usize], next: &mut impl FnMut() -> T) -> Self::Vecs<T> {
        (0..sizes[0]).map(|_| D::nest(&sizes[1..], next)).collect()
    }

    fn measure<T>(rows: &Self::Vecs<T>, sizes: &mut [usize]) {
        sizes[0] = rows.len();
        if let Some(first) = rows.first() {
            D::measure(first, &mut sizes[1..]);
        }
    }

    fn check<T>(
        rows: &Self::Vecs<T>,
        sizes: &[usize],
        path: &mut Vec<usize>,
    ) -> Result<(), ShapeError> {
        if rows.len() != sizes[0] {
            let row: String = path.iter().map(|index| format!("[{index}]")).collect();
            let expected = format!("length {}, like the first", sizes[0]);
            return Err(ShapeError::new(
                format!("ragged row {row}"),
                expected,
                rows.len(),
            ));
        }
        if sizes.len() > 1 {
            for (index, row) in rows.iter().enumerate() {
                path.push(index);
                D::check(row, &sizes[1..], path)?;
                path.pop();
            }
        }
        Ok(())
    }

    fn values<T>(rows: Self::Vecs<T>) -> impl Iterator<Item = T> {
        rows.into_iter().flat_map(D::values)
    }
}
