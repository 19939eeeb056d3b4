//! The same cells in the same order, under other axes.

use super::{Tensor, View};
use crate::element::Element;
use crate::shape::rule::{Rule, SameCount, Splits, Stretches};
use crate::shape::{self, Axis, Dim, Dyn, Flatten, Insert, Inserted, IsDense, Layout, Merge, One};
use crate::shape::{Reshape, Shape, ShapeError, Splice, Spliced, Squeeze, StaticShape, Strided};
use crate::storage::Storage;
use std::marker::PhantomData;

/// Gives a dense tensor another shape, and checks the number of elements at `cargo check`.
///
/// The shape is written as in [`Shape!`](macro@crate::Shape). Run-time axes keep their names and
/// their order. Where an axis is generic, use [`Tensor::reshape`].
///
/// ```
/// use tensor::prelude::*;
///
/// struct Rows;
/// let images = Tensor::<u8, _>::zeros_shaped(shape![dyn Rows = 5, 8, 8]);
/// assert_eq!(reshape!(images, [dyn Rows, 64]).sizes(), [5, 64]);
/// ```
#[macro_export]
macro_rules! reshape {
    ($tensor:expr, [$($axes:tt)*] $(,)?) => {
        $crate::__check!($tensor.__reshape::<$crate::Shape![$($axes)*]>())
    };
}

/// # Reshaping
///
/// None of these copies.
impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`reshape!`] for generic code. It checks the number of elements at `cargo build`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// fn pairs<B: Dim>(x: Tensor<i32, Shape![(B), 4]>) -> Tensor<i32, Shape![(B), 2, 2]> {
    ///     x.reshape()
    /// }
    /// assert_eq!(pairs(tensor![[1, 2, 3, 4]]), tensor![[[1, 2], [3, 4]]]);
    /// ```
    #[inline]
    #[must_use]
    pub fn reshape<R: Shape>(self) -> Tensor<T, R, B>
    where
        L: IsDense,
        S: Reshape<R>,
    {
        let () = SameCount::<S, R>::HOLDS;
        self.__reshape().0
    }

    #[doc(hidden)]
    #[inline]
    pub fn __reshape<R: Shape>(self) -> (Tensor<T, R, B>, PhantomData<SameCount<S, R>>)
    where
        L: IsDense,
        S: Reshape<R>,
    {
        if const { R::STATIC.is_some() } {
            let shape = R::STATIC.expect("the shape is static");
            return (
                self.with_shape(shape)
                    .expect("the number of elements stays the same"),
                PhantomData,
            );
        }
        let mut sizes = R::Index::default();
        carry_lengths(
            S::LENGTHS,
            self.sizes().as_ref(),
            R::LENGTHS,
            sizes.as_mut(),
        );
        (self.with_sizes(sizes.as_ref()), PhantomData)
    }

    /// The same cells under lengths that are known to hold as many.
    #[inline(always)]
    pub(super) fn with_sizes<R: Shape>(self, sizes: &[usize]) -> Tensor<T, R, B> {
        self.with_shape(shape::from_sizes(sizes))
            .expect("the number of elements stays the same")
    }

    /// Gives a dense tensor any shape. It fails unless the number of elements stays the same.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1, 2, 3, 4, 5, 6];
    /// assert_eq!(x.view().reshape_to(shape![_ = 3, 2])?.get([2, 0]), 5);
    /// assert!(x.reshape_to(shape![_ = 4, 2]).is_err());
    /// # Ok::<(), ShapeError>(())
    /// ```
    #[inline]
    pub fn reshape_to<R: Shape>(self, shape: R) -> Result<Tensor<T, R, B>, ShapeError>
    where
        L: IsDense,
    {
        let (sizes, len) = (self.sizes(), self.len());
        self.with_shape(shape)
            .ok_or_else(|| cannot_reshape(sizes.as_ref(), len, shape.sizes().as_ref()))
    }

    /// Makes a dense tensor one long axis.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let pixels: Tensor<u8, Shape![784]> = Tensor::<u8, Shape![28, 28]>::zeros().flatten();
    /// assert_eq!(pixels.len(), 784);
    /// ```
    // Were the result `S::Count`, method lookup would fail first, and print typenum's types.
    #[inline]
    #[must_use]
    pub fn flatten<D: Dim>(self) -> Tensor<T, (D,), B>
    where
        L: IsDense,
        S: Flatten<Count = D>,
    {
        let len = self.len();
        self.with_sizes(&[len])
    }

    /// Merges axis `A` of a dense tensor with the next one.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let heads = Tensor::<f32, Shape![5, 12, 32]>::zeros();
    /// let merged: Tensor<f32, Shape![5, 384]> = heads.merge_axes::<1>();
    /// assert_eq!(merged.sizes(), [5, 384]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn merge_axes<const A: isize>(self) -> Tensor<T, S::Merged, B>
    where
        L: IsDense,
        S: Merge<A>,
    {
        let mut merged = <S::Merged as Shape>::Index::default();
        merge(self.sizes().as_ref(), S::POSITION, merged.as_mut());
        self.with_sizes(merged.as_ref())
    }

    /// Splits axis `A` into the static axes `I`. Unlike `reshape`, it takes any layout.
    ///
    /// # Panics
    ///
    /// If the axis has a run-time length that is not their product. A static one is checked at
    /// `cargo build`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2, 3, 4]];
    /// assert_eq!(x.split_axis::<-1, Shape![2, 2]>(), tensor![[[1, 2], [3, 4]]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn split_axis<const A: isize, I: StaticShape>(self) -> Tensor<T, Spliced<S, A, I>, B, L>
    where
        S: Splice<A, I>,
    {
        let () = Splits::<S::Dim, I>::HOLDS;
        self.remap()
            .split(S::POSITION, I::default().sizes().as_ref())
            .finish()
    }

    /// Adds the axis [`One`], which broadcasts, so that it is axis `A` of the result.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let column: Tensor<i32, Shape![2, One]> = tensor![1, 2].unsqueeze::<-1>();
    /// assert_eq!(column.sizes(), [2, 1]);
    /// ```
    #[inline]
    #[must_use]
    pub fn unsqueeze<const A: isize>(self) -> Tensor<T, Inserted<S, A, One>, B, L>
    where
        S: Insert<A>,
    {
        self.remap().unsqueeze(S::INSERTED).finish()
    }

    /// Removes axis `A`, whose length must be 1.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2]].squeeze::<0>(), tensor![1, 2]);
    /// ```
    #[inline]
    #[must_use]
    pub fn squeeze<const A: isize>(self) -> Tensor<T, S::Without, B, L>
    where
        S: Axis<A, Dim: Squeeze>,
    {
        self.remap().pick(S::POSITION, 0).finish()
    }

    /// Makes axis `A` a run-time one called `Name`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// struct Batch;
    /// let batch: Tensor<i32, Shape![dyn Batch, 2]> = tensor![[1, 2]].into_dyn::<0, Batch>();
    /// assert_eq!(batch.sizes(), [1, 2]);
    /// ```
    #[inline]
    #[must_use]
    pub fn into_dyn<const A: isize, Name: 'static>(self) -> Tensor<T, S::With<Dyn<Name>>, B, L>
    where
        S: Axis<A>,
    {
        self.remap().finish()
    }

    /// Gives the same lengths another type: static, run-time or renamed.
    ///
    /// It fails unless the static lengths of `R` are the tensor's, and axes of one name agree.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<f32, _>::zeros_shaped(shape![_ = 2, _ = 3]);
    /// assert!(x.view().try_into_shape::<Shape![2, 3]>().is_ok());
    /// let error = x.try_into_shape::<Shape![_, 4]>().unwrap_err();
    /// assert_eq!(error.to_string(), "wrong shape: expected [_, 4], found [2, 3]");
    /// ```
    #[inline]
    pub fn try_into_shape<R: Shape<Index = S::Index>>(
        self,
    ) -> Result<Tensor<T, R, B, L>, ShapeError> {
        shape::fit::<R>(self.sizes().as_ref())?;
        Ok(self.remap().finish())
    }

    /// A view that repeats cells until it has `shape`. Any axis of length 1 stretches here.
    ///
    /// # Panics
    ///
    /// If a run-time length is neither 1 nor the one asked for. Static ones are checked at
    /// `cargo build`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1], [2]].broadcast_to(shape![2, 3]), tensor![[1, 1, 1], [2, 2, 2]]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn broadcast_to<R: Shape>(&self, shape: R) -> View<'_, T, R, Strided> {
        let () = Stretches::<S, R>::HOLDS;
        self.view().stretch(shape)
    }
}

/// Fills in the lengths of the shape `to`: its static ones, and the run-time ones of `from`.
#[inline]
fn carry_lengths(
    from: &[Option<usize>],
    sizes: &[usize],
    to: &[Option<usize>],
    carried: &mut [usize],
) {
    let mut source = 0;
    for axis in 0..to.len() {
        carried[axis] = to[axis].unwrap_or_else(|| {
            while from[source].is_some() {
                source += 1;
            }
            source += 1;
            sizes[source - 1]
        });
    }
}

#[inline]
#[track_caller]
fn merge(sizes: &[usize], axis: usize, merged: &mut [usize]) {
    merged[..axis].copy_from_slice(&sizes[..axis]);
    merged[axis + 1..].copy_from_slice(&sizes[axis + 2..]);
    // Two axes of an empty tensor can have a product that no axis can.
    let Some(product) = shape::checked_count(&sizes[axis..axis + 2]) else {
        crate::kernels::geometry::too_large(&sizes[axis..axis + 2])
    };
    merged[axis] = product;
}

#[cold]
fn cannot_reshape(from: &[usize], len: usize, to: &[usize]) -> ShapeError {
    let expected = format!("a shape of {len} elements");
    ShapeError::new(
        format!("cannot reshape {from:?}"),
        expected,
        format!("{to:?}"),
    )
}
