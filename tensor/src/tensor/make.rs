//! The constructors.

use super::{Tensor, access::check_len};
use crate::element::Element;
use crate::kernels::uninit::{Filled, Uninit};
use crate::scalar::{Number, Scalar, cast};
use crate::shape::{Dim, Shape, ShapeError, StaticShape};
use crate::storage::OutOfMemory;

/// # Making a tensor
///
/// Each constructor for a static shape has a `_shaped` twin that takes any shape as a value.
/// All of them panic if the tensor would be larger than `isize::MAX` cells or bytes.
impl<T: Element, S: Shape> Tensor<T, S> {
    /// All zeros. For an enum that is its first variant.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<i32, Shape![3]>::zeros(), tensor![0, 0, 0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn zeros() -> Self
    where
        S: StaticShape,
    {
        Self::zeros_shaped(S::default())
    }

    /// [`zeros`](Self::zeros) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<i32, _>::zeros_shaped(shape![_ = 2]).to_vec(), [0, 0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn zeros_shaped(shape: S) -> Self {
        Self::zeroed(shape)
    }

    /// `value` in every cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<_, Shape![2]>::full((1, true)), tensor![(1, true), (1, true)]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn full(value: T) -> Self
    where
        S: StaticShape,
    {
        Self::full_shaped(S::default(), value)
    }

    /// [`full`](Self::full) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::full_shaped(shape![_ = 2], 7).to_vec(), [7, 7]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn full_shaped(shape: S, value: T) -> Self {
        Self::generate(shape, always(value))
    }

    /// Calls `f` with the index of each cell, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<u8, Shape![2, 2]>::from_fn(|[i, j]| (10 * i + j) as u8);
    /// assert_eq!(x, tensor![[0, 1], [10, 11]]);
    /// ```
    // With `S::Index` in place of `RANK`, a closure's `|[i, j]|` could not be inferred.
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn from_fn<const RANK: usize>(f: impl FnMut([usize; RANK]) -> T) -> Self
    where
        S: StaticShape<Index = [usize; RANK]>,
    {
        Self::from_fn_shaped(S::default(), f)
    }

    /// [`from_fn`](Self::from_fn) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::from_fn_shaped(shape![_ = 3], |[i]| i == 1).to_vec(), [false, true, false]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn from_fn_shaped(shape: S, mut f: impl FnMut(S::Index) -> T) -> Self {
        let (sizes, outer) = (shape.sizes(), S::RANK.saturating_sub(1));
        let cell = |index: &mut S::Index, column| {
            if let Some(last) = index.as_mut().last_mut() {
                *last = column;
            }
            f(*index)
        };
        let next_row =
            |index: &mut S::Index| advance(&mut index.as_mut()[..outer], &sizes.as_ref()[..outer]);
        Self::build(shape, |output| {
            output.generate_rows(Default::default(), cell, next_row)
        })
    }

    /// Copies values in row-major order into aligned columns. It fails unless the count is right.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::from_vec(vec![1, 2, 3, 4]), Ok(tensor![[1, 2], [3, 4]]));
    /// ```
    pub fn from_vec(values: Vec<T>) -> Result<Self, ShapeError>
    where
        S: StaticShape,
    {
        Self::from_vec_shaped(S::default(), values)
    }

    /// [`from_vec`](Self::from_vec) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::from_vec_shaped(shape![_ = 2, 1], vec![5, 6])?.get([1, 0]), 6);
    /// # Ok::<(), tensor::ShapeError>(())
    /// ```
    pub fn from_vec_shaped(shape: S, values: Vec<T>) -> Result<Self, ShapeError> {
        check_len(shape.sizes().as_ref(), values.len())?;
        let values = values.as_slice();
        Ok(Self::generate(shape, |at| values[at]))
    }

    /// Calls `f` with 0, 1, 2 and so on, once for each cell.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn generate(shape: S, f: impl FnMut(usize) -> T) -> Self {
        Self::build(shape, generating(f))
    }

    /// [`generate`](Self::generate), unless the tensor does not fit in memory.
    #[inline]
    pub(crate) fn try_generate(shape: S, f: impl FnMut(usize) -> T) -> Result<Self, OutOfMemory> {
        Self::try_build(shape, generating(f))
    }
}

// These are written where no shape is in scope, so that all shapes share their loops.
fn generating<T: Element>(f: impl FnMut(usize) -> T) -> impl FnOnce(Uninit<'_, T>) -> Filled<'_> {
    |output| output.generate(f)
}

fn always<T: Copy>(value: T) -> impl Fn(usize) -> T {
    move |_| value
}

/// Moves an index to the next cell in row-major order.
#[inline(always)]
pub(super) fn advance(index: &mut [usize], sizes: &[usize]) {
    for axis in (0..sizes.len()).rev() {
        index[axis] += 1;
        if index[axis] < sizes[axis] {
            return;
        }
        index[axis] = 0;
    }
}

impl<T: Scalar, S: Shape> Tensor<T, S> {
    /// All ones, or all `true`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<f32, Shape![2]>::ones(), tensor![1.0, 1.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn ones() -> Self
    where
        S: StaticShape,
    {
        Self::full(T::ONE)
    }

    /// [`ones`](Self::ones) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<u8, _>::ones_shaped(shape![_ = 2]).to_vec(), [1, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn ones_shaped(shape: S) -> Self {
        Self::full_shaped(shape, T::ONE)
    }
}

impl<T: Number, S: Shape> Tensor<T, S> {
    /// 0, 1, 2 and so on, in row-major order. Each is converted as `as` would.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<i32, Shape![2, 2]>::arange(), tensor![[0, 1], [2, 3]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn arange() -> Self
    where
        S: StaticShape,
    {
        Self::arange_shaped(S::default())
    }

    /// [`arange`](Self::arange) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<f32, _>::arange_shaped(shape![_ = 3]).to_vec(), [0.0, 1.0, 2.0]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn arange_shaped(shape: S) -> Self {
        Self::generate(shape, |at| cast(at as i64))
    }
}

impl<T: Scalar, Rows: Dim, Columns: Dim> Tensor<T, (Rows, Columns)> {
    /// Ones on the diagonal, and zeros elsewhere.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<i32, Shape![2, 3]>::eye(), tensor![[1, 0, 0], [0, 1, 0]]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn eye() -> Self
    where
        (Rows, Columns): StaticShape,
    {
        Self::eye_shaped(Default::default())
    }

    /// [`eye`](Self::eye) for any shape.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Tensor::<i32, _>::eye_shaped(shape![_ = 2, _ = 2]).to_vec(), [1, 0, 0, 1]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn eye_shaped((rows, columns): (Rows, Columns)) -> Self {
        let mut eye = Self::zeros_shaped((rows, columns));
        (0..rows.size().min(columns.size())).for_each(|i| eye[[i, i]] = T::ONE);
        eye
    }
}

/// [`Default::default`] in every cell.
impl<T: Element + Default, S: StaticShape> Default for Tensor<T, S> {
    fn default() -> Self {
        Self::full(T::default())
    }
}
