//! Moves the cells of a tensor, to the ranks and back. Each collective says who holds what, before and after.

use super::exchange::{Column, Movement, zeroed};
use super::regions::Region;
use super::team::Team;
use super::tensor::Sharded;
use crate::data::cell_in_memory;
use crate::element::{Element, Tree};
use crate::kernels::geometry::too_large;
use crate::shape::{self, Axis, Dyn, Layout, Shape, ShapeError, With};
use crate::storage::Owned;
use crate::tensor::{self, Tensor, View};
use std::any::type_name;
use std::fmt;

/// A [`Movement`], with what the new tensor needs.
pub(super) struct Plan<'a, T> {
    pub(super) call: fmt::Arguments<'a>,
    pub(super) cells: usize,
    pub(super) from: &'a dyn Fn(usize) -> Region,
    pub(super) to: &'a dyn Fn(usize) -> Vec<Region>,
    /// For the cells that no rank sends.
    pub(super) fill: Option<T>,
}

impl Team {
    /// This rank's new tensor, of which `source` is its old one.
    #[track_caller]
    pub(super) fn moved<T: Element, R: Shape>(
        &self,
        source: View<'_, T, impl Shape>,
        shape: R,
        plan: Plan<'_, T>,
    ) -> Tensor<T, R> {
        let Some(len) = shape::checked_count(shape.sizes().as_ref()) else {
            too_large(shape.sizes().as_ref())
        };
        Tensor::from_columns(shape, self.moved_columns(source.into_flat(), len, plan))
            .expect("the columns were made for this shape")
    }

    #[track_caller]
    fn moved_columns<T: Element>(
        &self,
        source: View<'_, T, (Dyn,)>,
        len: usize,
        plan: Plan<'_, T>,
    ) -> Vec<tensor::Column<Owned>> {
        let Plan {
            call,
            cells,
            from,
            to,
            fill,
        } = plan;
        let (sources, mut columns) = (source.into_columns(), Vec::new());
        T::Leaves::visit(&mut { T::Leaves::NULL }, 1, &mut |column, _| {
            let (source, width) = (
                sources[columns.len()].as_bytes(),
                column.width * column.scalar.size(),
            );
            columns.push(Column {
                source,
                target: zeroed(len.saturating_mul(width)),
                width,
            });
        });
        for (column, cell) in columns
            .iter_mut()
            .zip(fill.map(cell_in_memory).unwrap_or_default())
        {
            fill_gaps(column, &cell, to(self.rank()));
        }
        let call = format_args!("{call} of {}", type_name::<T>());
        self.exchange(
            Movement {
                call,
                cells,
                from,
                to,
            },
            &mut columns,
        );
        let column = |(column, source): (Column<'_>, &tensor::Column<_>)| {
            tensor::Column::from_bytes(source.scalar_type(), column.target)
        };
        columns.into_iter().zip(&sources).map(column).collect()
    }
}

/// Writes `cell` wherever the target is in none of the regions.
fn fill_gaps(column: &mut Column<'_>, cell: &[u8], regions: Vec<Region>) {
    let (width, mut done) = (cell.len().max(1), 0);
    let end = column.target.len() / width;
    for place in regions
        .into_iter()
        .flat_map(Region::places)
        .chain(std::iter::once(end..end))
    {
        column.target[done * width..place.start * width]
            .chunks_exact_mut(width)
            .for_each(|gap| gap.copy_from_slice(cell));
        done = place.end;
    }
}

/// These are all collective.
impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// Deals out the root's tensor. The other ranks pass `None`.
    ///
    /// # Panics
    ///
    /// Unless just the root has a tensor.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let whole = tensor![1, 2, 3];
    ///     let x = Sharded::<_, _, 0>::scatter(team, 0, (team.rank() == 0).then(|| whole.view()));
    ///     assert_eq!(x.local().sum(), 3);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn scatter(team: &Team, root: usize, whole: Option<View<'_, T, S>>) -> Self
    where
        S: Axis<A>,
    {
        team.check_root(root, Some(whole.is_some()));
        team.agree(format_args!("`scatter` from rank {root}"), 0);
        let lengths = whole
            .map(|whole| Vec::from_iter(whole.sizes().as_ref().iter().map(|&size| size as u64)));
        let sizes = Vec::from_iter(
            team.broadcast(root, lengths)
                .into_iter()
                .map(|size| size as usize),
        );
        let (shape, cells, blocks) = (
            shape::from_sizes::<S>(&sizes),
            shape::count(&sizes),
            team.blocks(&sizes, S::POSITION),
        );
        let nothing = Tensor::zeros_shaped((Dyn::new(0),));
        let plan = Plan {
            call: format_args!("`scatter` along axis {A} in {sizes:?}"),
            cells,
            from: &|rank| Region::new(&[cells], 0, 0..if rank == root { cells } else { 0 }),
            to: &|rank| vec![blocks(rank)],
            fill: None,
        };
        Self::new(
            team,
            shape,
            team.moved(
                whole.map_or(nothing.view(), View::into_flat),
                team.local_shape(shape),
                plan,
            ),
        )
    }

    /// Joins a piece of any length from each rank, in the order of the ranks, and balances them.
    ///
    /// # Errors
    ///
    /// On every rank, unless the pieces together have the `shape`.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let piece = Tensor::full_shaped(shape![_ = 4 * team.rank()], 7);
    ///     let x = Sharded::<_, _, 0>::from_local(team, shape![4], piece.view()).unwrap();
    ///     assert_eq!(x.local().as_slice(), [7, 7]);
    /// });
    /// ```
    #[track_caller]
    pub fn from_local(
        team: &Team,
        shape: S,
        piece: View<'_, T, With<S, A, Dyn>, impl Layout>,
    ) -> Result<Self, ShapeError>
    where
        S: Axis<A>,
    {
        let (sizes, local, mut own) =
            (shape.sizes(), team.local_shape(shape), [0; shape::MAX_RANK]);
        let sizes = sizes.as_ref();
        own.iter_mut()
            .zip(piece.sizes().as_ref())
            .for_each(|(word, &size)| *word = size as u64);
        team.agree(format_args!("`from_local` along axis {A} in {sizes:?}"), 0);
        let starts = starts_of_pieces(sizes, S::POSITION, &team.gather_words(own))?;
        let (copy, blocks) = (&mut None, team.blocks(sizes, S::POSITION));
        let dense = piece
            .try_into_dense()
            .unwrap_or_else(|strided| copy.insert(strided.to_dense()).view());
        let plan = Plan {
            call: format_args!("`from_local`"),
            cells: shape::count(sizes),
            from: &|rank| Region::new(sizes, S::POSITION, starts[rank]..starts[rank + 1]),
            to: &|rank| vec![blocks(rank)],
            fill: None,
        };
        Ok(Self::new(team, shape, team.moved(dense, local, plan)))
    }

    /// The whole tensor on the root, and `None` on the other ranks.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.gather(1).map(|whole| whole.sum()), [None, Some(15)][team.rank()]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn gather(&self, root: usize) -> Option<Tensor<T, S>>
    where
        S: Axis<A>,
    {
        self.team.check_root(root, None);
        self.gathered(format_args!("`gather` to rank {root}"), &|rank| {
            rank == root
        })
    }

    /// The whole tensor, on every rank. See [`from_fn`](Self::from_fn) for an example.
    #[must_use]
    #[track_caller]
    pub fn all_gather(&self) -> Tensor<T, S>
    where
        S: Axis<A>,
    {
        self.gathered(format_args!("`all_gather`"), &|_| true)
            .expect("every rank gets it")
    }

    #[track_caller]
    fn gathered(
        &self,
        call: fmt::Arguments<'_>,
        gets_it: &dyn Fn(usize) -> bool,
    ) -> Option<Tensor<T, S>>
    where
        S: Axis<A>,
    {
        let cells = shape::count(self.shape.sizes().as_ref());
        let len = |rank| if gets_it(rank) { cells } else { 0 };
        let shape = (Dyn::<()>::new(len(self.team.rank())),);
        let flat = self.send(
            call,
            shape,
            &|rank| vec![Region::new(&[cells], 0, 0..len(rank))],
            None,
        );
        flat.with_shape(self.shape)
            .filter(|_| gets_it(self.team.rank()))
    }

    /// Gives each rank the regions `to`, as a tensor of `shape`.
    #[track_caller]
    pub(super) fn send<R: Shape>(
        &self,
        call: fmt::Arguments<'_>,
        shape: R,
        to: &dyn Fn(usize) -> Vec<Region>,
        fill: Option<T>,
    ) -> Tensor<T, R>
    where
        S: Axis<A>,
    {
        let sizes = self.shape.sizes();
        let (cells, from) = (
            shape::count(sizes.as_ref()),
            &self.team.blocks(sizes.as_ref(), S::POSITION),
        );
        let call = format_args!("{call}, from axis {A} in {sizes:?}");
        self.team.moved(
            self.cells.view(),
            shape,
            Plan {
                call,
                cells,
                from,
                to,
                fill,
            },
        )
    }
}

/// Where each rank's piece starts along `axis`, and where the last one ends.
fn starts_of_pieces(
    sizes: &[usize],
    axis: usize,
    pieces: &[[u64; shape::MAX_RANK]],
) -> Result<Vec<usize>, ShapeError> {
    let mut starts = vec![0usize];
    for (rank, piece) in pieces.iter().enumerate() {
        let piece = &piece.map(|size| size as usize)[..sizes.len()];
        if (0..sizes.len()).any(|other| other != axis && piece[other] != sizes[other]) {
            let expected = format!("{sizes:?} but for axis {axis}");
            return Err(ShapeError::new(
                format!("the piece of rank {rank} has the wrong shape"),
                expected,
                format!("{piece:?}"),
            ));
        }
        starts.push(starts[rank].saturating_add(piece[axis]));
    }
    match starts[pieces.len()] {
        total if total == sizes[axis] => Ok(starts),
        total => Err(ShapeError::new(
            format!("the pieces do not fill axis {axis}"),
            format!("{} positions", sizes[axis]),
            total,
        )),
    }
}
