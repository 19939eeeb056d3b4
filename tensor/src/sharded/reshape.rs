//! Another shape or another split for the same cells.

use super::tensor::{Local, Sharded};
use crate::element::Element;
use crate::shape::rule::{Rule, SameCount};
use crate::shape::{Axis, Reshape, Shape, ShapeError};
use crate::tensor::Tensor;
use std::any::type_name;

/// A tensor of `()` has no columns, so it computes with shapes for free.
fn outline<S: Shape>(shape: S) -> Tensor<(), S> {
    Tensor::zeros_shaped(shape)
}

/// The caller checks the count, so that the error is on its caller's line.
fn reshaped<S: Reshape<R>, R: Shape>(shape: S) -> R {
    outline(shape).__reshape().0.shape()
}

/// These are all collective.
impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// The same tensor, split along axis `B`.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.resplit::<1>().local().sum(), [6, 9][team.rank()]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn resplit<const B: isize>(self) -> Sharded<T, S, B>
    where
        S: Axis<A> + Axis<B>,
    {
        let shape = self.shape;
        self.copied_if_needed(shape)
    }

    /// The same cells in row-major order, with the shape `R` and split along its axis `B`. It copies only
    /// if the blocks differ. The number of cells is checked at `cargo build`.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.reshape::<Shape![2, 3], 0>().local().sum(), [3, 12][team.rank()]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn reshape<R: Axis<B>, const B: isize>(self) -> Sharded<T, R, B>
    where
        S: Axis<A> + Reshape<R>,
    {
        let () = SameCount::<S, R>::HOLDS;
        let shape = reshaped(self.shape);
        self.copied_if_needed(shape)
    }

    /// [`reshape`](Self::reshape) that never copies.
    ///
    /// # Errors
    ///
    /// On every rank, it hands the tensor back if any rank would hold other cells than before.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     let x = x.try_reshape::<Shape![6], 0>().unwrap_err();
    ///     assert!(x.try_reshape::<Shape![3, 1, 2], 0>().is_ok());
    /// });
    /// ```
    #[track_caller]
    pub fn try_reshape<R: Axis<B>, const B: isize>(self) -> Result<Sharded<T, R, B>, Self>
    where
        S: Axis<A> + Reshape<R>,
    {
        let () = SameCount::<S, R>::HOLDS;
        let shape = reshaped(self.shape);
        self.without_copy(shape)
    }

    /// [`reshape`](Self::reshape) that always copies, and keeps the original.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.to_reshaped::<Shape![6], 0>().sum(), x.sum());
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn to_reshaped<R: Axis<B>, const B: isize>(&self) -> Sharded<T, R, B>
    where
        S: Axis<A> + Reshape<R>,
    {
        let () = SameCount::<S, R>::HOLDS;
        self.copied(reshaped(self.shape))
    }

    /// [`reshape`](Self::reshape) to any shape.
    ///
    /// # Errors
    ///
    /// Unless the number of cells stays the same.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.reshape_to::<_, 0>(shape![_ = 6]).unwrap().local().len(), 3);
    /// });
    /// ```
    #[track_caller]
    pub fn reshape_to<R: Axis<B>, const B: isize>(
        self,
        shape: R,
    ) -> Result<Sharded<T, R, B>, ShapeError>
    where
        S: Axis<A>,
    {
        self.team.agree(
            format_args!(
                "`reshape_to` from {:?} to {:?}",
                self.shape.sizes(),
                shape.sizes()
            ),
            0,
        );
        let shape = outline(self.shape).reshape_to(shape)?.shape();
        Ok(self.copied_if_needed(shape))
    }

    #[track_caller]
    fn copied_if_needed<R: Axis<B>, const B: isize>(self, shape: R) -> Sharded<T, R, B>
    where
        S: Axis<A>,
    {
        match self.without_copy(shape) {
            Ok(same_cells) => same_cells,
            Err(this) => this.copied(shape),
        }
    }

    #[track_caller]
    fn without_copy<R: Axis<B>, const B: isize>(self, shape: R) -> Result<Sharded<T, R, B>, Self>
    where
        S: Axis<A>,
    {
        let (old, new, name) = (self.shape.sizes(), shape.sizes(), type_name::<T>());
        self.team.agree(
            format_args!("a split along axis {B} in {new:?}, from axis {A} in {old:?} of {name}"),
            0,
        );
        let coincide = {
            let (from, to) = (
                self.team.blocks(old.as_ref(), S::POSITION),
                self.team.blocks(new.as_ref(), R::POSITION),
            );
            (0..self.team.size()).all(|rank| from(rank) == to(rank))
        };
        if coincide {
            Ok(Sharded::new(&self.team, shape, self.cells))
        } else {
            Err(self)
        }
    }

    #[track_caller]
    fn copied<R: Axis<B>, const B: isize>(&self, shape: R) -> Sharded<T, R, B>
    where
        S: Axis<A>,
    {
        let (sizes, local): (_, Local<R, B>) = (shape.sizes(), self.team.local_shape(shape));
        let blocks = self.team.blocks(sizes.as_ref(), R::POSITION);
        let call = format_args!("a copy that is split along axis {B} in {sizes:?}");
        Sharded::new(
            &self.team,
            shape,
            self.send(call, local, &|rank| vec![blocks(rank)], None),
        )
    }
}
