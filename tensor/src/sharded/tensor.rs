//! The sharded tensor, its constructors, and all that needs no other rank.

use super::regions::{Region, block};
use super::team::Team;
use crate::element::Element;
use crate::kernels::geometry::too_large;
use crate::scalar::Scalar;
use crate::shape::{self, Axis, Dim, DimAt, Dyn, Same, Shape, StaticShape, With};
use crate::tensor::{Tensor, View, ViewMut};
use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

/// Names one rank's share of the dimension `D`, so that it never mixes with the whole.
pub struct Part<D>(PhantomData<D>);

/// The shape of one rank's block of the shape `S`, which is split along axis `A`.
pub type Local<S, const A: isize> = With<S, A, Dyn<Part<DimAt<S, A>>>>;

/// A tensor of the shape `S`, of which each rank holds one dense block along axis `A`.
///
/// Of `n` positions on `p` ranks, each rank has `n / p`, and the first `n % p` one more. A block may
/// be empty. The [module](super) has an example.
#[derive(Clone)]
pub struct Sharded<T: Element, S: Shape, const A: isize> {
    pub(super) team: Team,
    pub(super) shape: S,
    /// The block, in row-major order.
    pub(super) cells: Tensor<T, (Dyn,)>,
}

impl Team {
    /// The positions of an axis of length `len` that `rank` holds.
    pub(super) fn block(&self, len: usize, rank: usize) -> Range<usize> {
        block(len, self.size(), rank)
    }

    /// The cells that each rank holds.
    pub(super) fn blocks<'a>(
        &'a self,
        sizes: &'a [usize],
        axis: usize,
    ) -> impl Fn(usize) -> Region + 'a {
        move |rank| Region::new(sizes, axis, self.block(sizes[axis], rank))
    }

    /// It panics if the whole has too many cells to number.
    #[track_caller]
    pub(super) fn local_shape<S: Axis<A>, const A: isize>(&self, shape: S) -> Local<S, A> {
        if shape::checked_count(shape.sizes().as_ref()).is_none() {
            too_large(shape.sizes().as_ref());
        }
        resized(
            shape,
            S::POSITION,
            self.block(shape.sizes().as_ref()[S::POSITION], self.rank())
                .len(),
        )
    }
}

/// `shape` with another length along `axis`.
pub(super) fn resized<S: Shape, R: Shape>(shape: S, axis: usize, len: usize) -> R {
    let mut sizes = shape.sizes();
    sizes.as_mut()[axis] = len;
    shape::from_sizes(sizes.as_ref())
}

impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    pub(super) fn new(team: &Team, shape: S, local: Tensor<T, impl Shape>) -> Self {
        Self {
            team: team.clone(),
            shape,
            cells: local.into_flat(),
        }
    }

    /// The shape of the whole tensor.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.shape().sizes(), [3, 2]);
    /// });
    /// ```
    pub fn shape(&self) -> S {
        self.shape
    }

    /// The team that holds it.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.team().size(), 2);
    /// });
    /// ```
    pub fn team(&self) -> &Team {
        &self.team
    }
}

/// None of these communicates.
impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// All zeros.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<i32, Shape![3], 0>::zeros(team).all_gather(), tensor![0, 0, 0]);
    /// });
    /// ```
    #[must_use]
    pub fn zeros(team: &Team) -> Self
    where
        S: Axis<A> + StaticShape,
    {
        Self::zeros_shaped(team, S::default())
    }

    /// [`zeros`](Self::zeros) for any shape.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<i32, _, 0>::zeros_shaped(team, shape![_ = 4]).local().len(), 2);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn zeros_shaped(team: &Team, shape: S) -> Self
    where
        S: Axis<A>,
    {
        Self::new(team, shape, Tensor::zeros_shaped(team.local_shape(shape)))
    }

    /// `value` in every cell.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<i32, Shape![3], 0>::full(team, 7).sum(), 21);
    /// });
    /// ```
    #[must_use]
    pub fn full(team: &Team, value: T) -> Self
    where
        S: Axis<A> + StaticShape,
    {
        Self::full_shaped(team, S::default(), value)
    }

    /// [`full`](Self::full) for any shape.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<i32, _, 0>::full_shaped(team, shape![_ = 3], 7).sum(), 21);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn full_shaped(team: &Team, shape: S, value: T) -> Self
    where
        S: Axis<A>,
    {
        Self::new(
            team,
            shape,
            Tensor::full_shaped(team.local_shape(shape), value),
        )
    }

    /// Calls `f` with the index, in the whole tensor, of each cell that this rank holds.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.all_gather(), tensor![[0, 1], [2, 3], [4, 5]]);
    /// });
    /// ```
    #[must_use]
    pub fn from_fn<const RANK: usize>(team: &Team, f: impl FnMut([usize; RANK]) -> T) -> Self
    where
        S: Axis<A> + StaticShape<Index = [usize; RANK]>,
    {
        Self::from_fn_shaped(team, S::default(), f)
    }

    /// [`from_fn`](Self::from_fn) for any shape.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     assert_eq!(Sharded::<u8, _, 0>::from_fn_shaped(team, shape![_ = 4], |[i]| i as u8).sum(), 6);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn from_fn_shaped(team: &Team, shape: S, mut f: impl FnMut(S::Index) -> T) -> Self
    where
        S: Axis<A>,
    {
        let first = team
            .block(shape.sizes().as_ref()[S::POSITION], team.rank())
            .start;
        let local = Tensor::from_fn_shaped(team.local_shape(shape), |local| {
            let mut index = S::Index::default();
            index.as_mut().copy_from_slice(local.as_ref());
            index.as_mut()[S::POSITION] += first;
            f(index)
        });
        Self::new(team, shape, local)
    }

    /// The positions of axis `A` that this rank holds.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.block(), [0..2, 2..3][team.rank()]);
    /// });
    /// ```
    pub fn block(&self) -> Range<usize>
    where
        S: Axis<A>,
    {
        self.team
            .block(self.shape.sizes().as_ref()[S::POSITION], self.team.rank())
    }

    /// This rank's block.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.local().sum(), [6, 9][team.rank()]);
    /// });
    /// ```
    #[must_use]
    pub fn local(&self) -> View<'_, T, Local<S, A>>
    where
        S: Axis<A>,
    {
        self.cells
            .view()
            .with_shape(self.team.local_shape(self.shape))
            .expect("the cells are the block")
    }

    /// This rank's block, to write to.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let mut x = Sharded::<i32, Shape![3], 0>::zeros(team);
    ///     x.local_mut().fill(team.rank() as i32);
    ///     assert_eq!(x.all_gather(), tensor![0, 0, 1]);
    /// });
    /// ```
    #[must_use]
    pub fn local_mut(&mut self) -> ViewMut<'_, T, Local<S, A>>
    where
        S: Axis<A>,
    {
        self.cells
            .view_mut()
            .with_shape(self.team.local_shape(self.shape))
            .expect("the cells are the block")
    }

    /// `f` of each cell, as [`Tensor::map`] computes it.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.map(|cell| cell * cell).sum(), 55);
    /// });
    /// ```
    #[must_use]
    pub fn map<U: Element>(&self, f: impl Fn(T) -> U + Sync) -> Sharded<U, S, A> {
        Sharded::new(&self.team, self.shape, self.cells.map(f))
    }

    /// What `f` makes of each rank's block. It must keep axis `A`, and may change the others.
    ///
    /// # Panics
    ///
    /// If `f` changes the length of axis `A`.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.map_local(|block| block.max_axis::<1>()).all_gather(), tensor![1, 3, 5]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn map_local<U: Element, R: KeepsSplit<A, S::Dim>>(
        &self,
        f: impl FnOnce(View<'_, T, Local<S, A>>) -> Tensor<U, R>,
    ) -> Sharded<U, R::Whole, A>
    where
        S: Axis<A>,
    {
        let local = f(self.local());
        let (expected, found) = (self.block().len(), local.sizes().as_ref()[R::SPLIT]);
        assert!(
            expected == found,
            "`map_local` must keep the split axis: expected {expected} positions, found {found}"
        );
        let shape = resized(
            local.shape(),
            R::SPLIT,
            self.shape.sizes().as_ref()[S::POSITION],
        );
        Sharded::new(&self.team, shape, local)
    }
}

impl<T: Scalar, S: Shape, const A: isize> Sharded<T, S, A> {
    /// Converts each cell, as [`Tensor::astype`] does.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.astype::<f32>().mean(), 2.5);
    /// });
    /// ```
    #[must_use]
    pub fn astype<U: Scalar>(&self) -> Sharded<U, S, A> {
        Sharded::new(&self.team, self.shape, self.cells.astype())
    }
}

/// The shape still has one rank's share of the dimension `D` as its axis `A`.
#[diagnostic::on_unimplemented(
    message = "`map_local` must keep the split axis {A}, but it gives the shape `{Self}`",
    label = "each rank has only its own block of that axis",
    note = "`sum_axis` and `sum` add up across the ranks, and `resplit` frees an axis"
)]
pub trait KeepsSplit<const A: isize, D>: Shape {
    #[doc(hidden)]
    const SPLIT: usize;

    /// The shape with `D` there.
    type Whole: Shape;
}

#[diagnostic::do_not_recommend]
impl<R: Axis<A, Dim: Same<Dyn<Part<D>>>>, const A: isize, D: Dim> KeepsSplit<A, D> for R {
    const SPLIT: usize = R::POSITION;

    type Whole = With<R, A, D>;
}

impl<T: Element, S: Shape, const A: isize> fmt::Debug for Sharded<T, S, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Sharded");
        fields
            .field("shape", &self.shape.sizes())
            .field("axis", &A)
            .field("team", &self.team)
            .finish_non_exhaustive()
    }
}
