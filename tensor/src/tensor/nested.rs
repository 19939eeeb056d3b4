//! Tensors to and from nested `Vec`s and Rust arrays.

use super::Tensor;
use crate::element::Element;
use crate::shape::{self, Const, Depth, Dim, Layout, Nested, Shape, ShapeError, ranks};
use crate::storage::Storage;

/// A tensor of a static shape, written as nested brackets.
///
/// Brackets are always axes, and `[value; N]` repeats. Rows of unequal length do not compile.
///
/// ```
/// use tensor::prelude::*;
///
/// let x: Tensor<f32, Shape![2, 3]> = tensor![[1.0, 2.0, 3.0], [0.5; 3]];
/// assert_eq!(x[[1, 2]], 0.5);
/// ```
#[macro_export]
macro_rules! tensor {
    ($($rows:tt)*) => { $crate::__private::literal!($crate, $($rows)*) };
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Copies the values into one `Vec` for each axis. `try_from` goes the other way.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<i32, Shape![_, 2]>::try_from(vec![vec![1, 2], vec![3, 4]])?;
    /// assert_eq!(x.t().to_nested(), [[1, 3], [2, 4]]);
    /// # Ok::<(), ShapeError>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn to_nested(&self) -> Nested<T, S> {
        let mut values = self.iter();
        S::Depth::nest(self.sizes().as_ref(), &mut || {
            values.next().expect("one value for each cell")
        })
    }
}

fn from_nested<T: Element, S: Shape>(rows: Nested<T, S>) -> Result<Tensor<T, S>, ShapeError> {
    let mut sizes = shape::least_sizes::<S>();
    S::Depth::measure(&rows, sizes.as_mut());
    S::Depth::check(&rows, sizes.as_ref(), &mut Vec::new())?;
    let (shape, mut values) = (shape::fit(sizes.as_ref())?, S::Depth::values(rows));
    Ok(Tensor::generate(shape, |_| {
        values.next().expect("no row is ragged")
    }))
}

macro_rules! vecs {
    () => { T };
    ($first:ident $($rest:ident)*) => { Vec<vecs!($($rest)*)> };
}

macro_rules! arrays {
    () => { T };
    ($first:ident $($rest:ident)*) => { [arrays!($($rest)*); $first] };
}
pub(super) use arrays;

macro_rules! flattened {
    ($rows:expr, $last:ident) => { $rows };
    ($rows:expr, $first:ident $($rest:ident)+) => { flattened!($rows.as_flattened(), $($rest)+) };
}

macro_rules! conversions {
    ($($D:ident $N:ident)*) => {
        /// Fails if a row's length differs from the first's, or from a static length.
        impl<T: Element, $($D: Dim),*> TryFrom<vecs!($($D)*)> for Tensor<T, ($($D,)*)> {
            type Error = ShapeError;

            fn try_from(rows: vecs!($($D)*)) -> Result<Self, ShapeError> {
                from_nested(rows)
            }
        }

        impl<T: Element, $(const $N: usize),*> From<arrays!($($N)*)> for Tensor<T, ($(Const<$N>,)*)> {
            fn from(rows: arrays!($($N)*)) -> Self {
                let values = flattened!(&rows[..], $($N)*);
                Self::generate(Default::default(), |at| values[at])
            }
        }
    };
}
ranks!(conversions);

impl<T: Element> FromIterator<T> for Tensor<T, (shape::Dyn,)> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self::from(&Vec::from_iter(values))
    }
}

/// Copies the values. For a `Vec`, write `Tensor::from(&values)` or `Tensor::from_iter(values)`: Rust
/// allows no `From<Vec<T>>` beside the `TryFrom` that all shapes have.
///
/// ```
/// # use tensor::prelude::*;
/// let values = vec![(1, true), (2, false)];
/// let x: Tensor<_, Shape![_]> = Tensor::from(&values);
/// assert_eq!(x.to_vec(), values);
/// ```
impl<T: Element> From<&Vec<T>> for Tensor<T, (shape::Dyn,)> {
    fn from(values: &Vec<T>) -> Self {
        Self::from(&values[..])
    }
}

/// Copies the values.
impl<T: Element> From<&[T]> for Tensor<T, (shape::Dyn,)> {
    fn from(values: &[T]) -> Self {
        Self::generate((shape::Dyn::new(values.len()),), |at| values[at])
    }
}
