//! The small tensor that lives where it is declared.
#![allow(unsafe_code)]

use super::nested::arrays;
use super::operand::{Sealed, SealedFor};
use super::{Operand, Tensor, View, ViewMut, make::advance};
use crate::element::{Element, Type};
use crate::scalar::Scalar;
use crate::shape::{Const, Dense, Dim, Layout, StaticShape, Transpose, ranks};
use crate::storage::Storage;
use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::{fmt, mem, ptr, slice};

/// A small tensor of scalars that is stored inline and is `Copy`, for a 3×3 matrix and the like.
///
/// It has the layout of nested Rust arrays, and converts to and from them. Every operation of
/// [`Tensor`] is available through [`view`](Self::view).
///
/// ```
/// use tensor::prelude::*;
///
/// let a = Array::from([[1, 2], [3, 4]]);
/// let b = a.view().t().to_array();
/// assert_eq!(<[[i32; 2]; 2]>::from(b), [[1, 3], [2, 4]]);
/// ```
#[repr(transparent)]
pub struct Array<T: Scalar, S: StaticShape>(S::Array<T>);

impl<T: Scalar, S: StaticShape> Array<T, S> {
    const LEN: usize = size_of::<Self>() / size_of::<T>();

    /// All zeros.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::<i32, Shape![2]>::zeros(), Array::from([0, 0]));
    /// ```
    #[inline(always)]
    #[must_use]
    pub const fn zeros() -> Self {
        // SAFETY: the array is nothing but scalars, for which zero bytes are valid.
        unsafe { mem::zeroed() }
    }

    /// All ones.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::<i32, Shape![2]>::ones(), Array::from([1, 1]));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn ones() -> Self {
        Self::full(T::ONE)
    }

    /// `value` in every cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::<_, Shape![2]>::full(7), Array::from([7, 7]));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn full(value: T) -> Self {
        let mut array = Self::zeros();
        array.as_mut_slice().fill(value);
        array
    }

    /// Calls `f` with the index of each cell, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let a = Array::<u8, Shape![2, 2]>::from_fn(|[i, j]| (10 * i + j) as u8);
    /// assert_eq!(a, Array::from([[0, 1], [10, 11]]));
    /// ```
    #[inline]
    #[must_use]
    pub fn from_fn<const RANK: usize>(mut f: impl FnMut([usize; RANK]) -> T) -> Self
    where
        S: StaticShape<Index = [usize; RANK]>,
    {
        let (mut array, mut index) = (Self::zeros(), [0; RANK]);
        for cell in array.as_mut_slice() {
            *cell = f(index);
            advance(&mut index, &S::default().sizes());
        }
        array
    }

    /// The cells, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::from([[1, 2], [3, 4]]).as_slice(), [1, 2, 3, 4]);
    /// ```
    #[inline(always)]
    pub const fn as_slice(&self) -> &[T] {
        // SAFETY: `StaticDim` is sealed, so the field is nested arrays of `LEN` scalars in all.
        unsafe { slice::from_raw_parts(ptr::from_ref(self).cast(), Self::LEN) }
    }

    /// [`as_slice`](Self::as_slice), for writing.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut a = Array::from([[1, 2], [3, 4]]);
    /// a.as_mut_slice().reverse();
    /// assert_eq!(a[[0, 0]], 4);
    /// ```
    #[inline(always)]
    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as for `as_slice`.
        unsafe { slice::from_raw_parts_mut(ptr::from_mut(self).cast(), Self::LEN) }
    }

    /// Borrows the cells as a tensor.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::from([1, 2]).view().flip::<0>(), tensor![2, 1]);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn view(&self) -> View<'_, T, S> {
        View::from_slice(self.as_slice()).expect("an array has the cells of its shape")
    }

    /// A copy with the last two axes swapped.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::from([[1, 2, 3]]).t(), Array::from([[1], [2], [3]]));
    /// ```
    #[inline(always)]
    #[must_use]
    #[doc(alias = "transpose")]
    pub fn t<R: StaticShape>(&self) -> Array<T, R>
    where
        S: Transpose<Transposed = R>,
    {
        let (sizes, mut swapped) = (S::default().sizes(), Array::zeros());
        let (rows, columns) = (sizes.as_ref()[S::RANK - 2], sizes.as_ref()[S::RANK - 1]);
        for (at, cell) in swapped.as_mut_slice().iter_mut().enumerate() {
            let within = at % (rows * columns);
            *cell = self.as_slice()[at - within + within % rows * columns + within / rows];
        }
        swapped
    }

    /// Borrows the cells as a tensor to write to.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut a = Array::from([[1, 2], [3, 4]]);
    /// a.view_mut().index_axis::<0>(1).fill(0);
    /// assert_eq!(a, Array::from([[1, 2], [0, 0]]));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn view_mut(&mut self) -> ViewMut<'_, T, S> {
        ViewMut::from_mut_slice(self.as_mut_slice()).expect("an array has the cells of its shape")
    }
}

impl<T: Scalar> Array<T, ()> {
    /// The value of an array with no axes.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::from([1, 2]).matmul(Array::from([3, 4])).item(), 11);
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn item(&self) -> T {
        self.0
    }
}

impl<T: Scalar, Rows: Dim, Columns: Dim> Array<T, (Rows, Columns)>
where
    (Rows, Columns): StaticShape<Index = [usize; 2]>,
{
    /// Ones on the diagonal, and zeros elsewhere.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(Array::<i32, Shape![2, 2]>::eye(), Array::from([[1, 0], [0, 1]]));
    /// ```
    #[inline]
    #[must_use]
    pub fn eye() -> Self {
        Self::from_fn(|[i, j]| if i == j { T::ONE } else { T::ZERO })
    }
}

impl<T: Scalar, S: StaticShape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Copies the cells into an inline [`Array`].
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![1, 2].to_array(), Array::from([1, 2]));
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn to_array(&self) -> Array<T, S> {
        let (mut array, mut index) = (Array::zeros(), S::Index::default());
        for cell in array.as_mut_slice() {
            *cell = self[index];
            advance(index.as_mut(), self.sizes().as_ref());
        }
        array
    }
}

impl<T: Scalar, S: StaticShape> From<Array<T, S>> for Tensor<T, S> {
    fn from(array: Array<T, S>) -> Self {
        array.view().to_dense()
    }
}

macro_rules! conversions {
    ($($_:ident $N:ident)*) => {
        impl<T: Scalar, $(const $N: usize),*> From<arrays!($($N)*)> for Array<T, ($(Const<$N>,)*)> {
            #[inline(always)]
            fn from(rows: arrays!($($N)*)) -> Self {
                Self(rows)
            }
        }

        impl<T: Scalar, $(const $N: usize),*> From<Array<T, ($(Const<$N>,)*)>> for arrays!($($N)*) {
            #[inline(always)]
            fn from(array: Array<T, ($(Const<$N>,)*)>) -> Self {
                array.0
            }
        }
    };
}
ranks!(conversions);

impl<T: Scalar, S: StaticShape> Index<S::Index> for Array<T, S> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, index: S::Index) -> &T {
        &self.as_slice()[self.view().offset_of(index) as usize]
    }
}

impl<T: Scalar, S: StaticShape> IndexMut<S::Index> for Array<T, S> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: S::Index) -> &mut T {
        let at = self.view().offset_of(index) as usize;
        &mut self.as_mut_slice()[at]
    }
}

macro_rules! operands {
    ($($type:ty),*) => {$(
        impl<T: Scalar, S: StaticShape> Sealed for $type {}
        impl<T: Scalar, S: StaticShape> SealedFor<T> for $type {}

        #[diagnostic::do_not_recommend]
        impl<T: Scalar, S: StaticShape> Operand<T> for $type {
            type Shape = S;
            type Layout = Dense;

            #[inline(always)]
            fn as_view(&self) -> View<'_, T, S> {
                self.view()
            }
        }
    )*};
}
operands!(Array<T, S>, &Array<T, S>);

/// It has the columns of nested Rust arrays, so it can be a field of an element.
#[diagnostic::do_not_recommend]
impl<T: Scalar, S: StaticShape> Element for Array<T, S>
where
    S::Array<T>: Element,
{
    type Leaves = <S::Array<T> as Element>::Leaves;

    const __MAY_BE_CONVERTED: bool = false;

    fn element_type() -> Type {
        S::Array::<T>::element_type()
    }

    #[inline(always)]
    fn into_leaves(self) -> Self::Leaves {
        self.0.into_leaves()
    }

    #[inline(always)]
    fn from_leaves(leaves: Self::Leaves) -> Self {
        Self(Element::from_leaves(leaves))
    }
}

impl<T: Scalar, S: StaticShape> Copy for Array<T, S> {}

impl<T: Scalar, S: StaticShape> Clone for Array<T, S> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Scalar, S: StaticShape> Default for Array<T, S> {
    fn default() -> Self {
        Self::zeros()
    }
}

impl<T: Scalar, S: StaticShape> PartialEq for Array<T, S> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_slice() == other.as_slice()
    }
}

impl<T: Scalar + Eq, S: StaticShape> Eq for Array<T, S> {}

impl<T: Scalar + Hash, S: StaticShape> Hash for Array<T, S> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}

impl<T: Scalar, S: StaticShape> fmt::Debug for Array<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().debug("array", f)
    }
}

impl<T: Scalar, S: StaticShape> fmt::Display for Array<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.view(), f)
    }
}
