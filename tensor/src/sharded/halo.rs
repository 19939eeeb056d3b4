//! A block with the cells of its neighbours.

use super::regions::Region;
use super::tensor::{Sharded, resized};
use crate::element::Element;
use crate::shape::{Axis, Dyn, Shape, With};
use crate::tensor::Tensor;

/// What lies beyond the ends of the split axis, for [`Sharded::halo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge<T> {
    /// This value.
    Fill(T),
    /// The other end, as on a ring.
    Wrap,
}

impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// This rank's block, with `width` more positions on both sides of axis `A`. It is collective.
    ///
    /// # Panics
    ///
    /// If an axis of length 0 is to wrap.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![4], 0>::from_fn(team, |[i]| i as i32);
    ///     assert_eq!(x.halo(1, Edge::Fill(9)).as_slice(), [[9, 0, 1, 2], [1, 2, 3, 9]][team.rank()]);
    ///     assert_eq!(x.halo(1, Edge::Wrap).as_slice(), [[3, 0, 1, 2], [1, 2, 3, 0]][team.rank()]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn halo(&self, width: usize, edge: Edge<T>) -> Tensor<T, With<S, A, Dyn>>
    where
        S: Axis<A>,
    {
        let (sizes, axis) = (self.shape.sizes(), S::POSITION);
        let (fill, name) = match edge {
            Edge::Fill(value) => (Some(value), "filled"),
            Edge::Wrap => (None, "wrapped"),
        };
        let n = sizes.as_ref()[axis];
        assert!(
            fill.is_some() || n > 0 || width == 0,
            "cannot wrap axis {axis} of the shape {sizes:?}, which is empty"
        );
        let wide = |rank| {
            self.team
                .block(n, rank)
                .len()
                .saturating_add(width.saturating_mul(2))
        };
        let shape: With<S, A, Dyn> = resized(self.shape, axis, wide(self.team.rank()));
        let to = |rank| {
            let (block, len) = (self.team.block(n, rank), wide(rank));
            let region = |positions, at| Region::within(sizes.as_ref(), axis, positions, (at, len));
            if fill.is_some() || sizes.as_ref().contains(&0) {
                let first = block.start.saturating_sub(width);
                return vec![region(
                    first..n.min(block.end.saturating_add(width)),
                    first + width - block.start,
                )];
            }
            // A halo that is wider than the axis goes round it several times.
            let (mut regions, mut at, mut position) =
                (Vec::new(), 0, (block.start + n - width % n) % n);
            while at < len {
                let count = (n - position).min(len - at);
                regions.push(region(position..position + count, at));
                (at, position) = (at + count, 0);
            }
            regions
        };
        self.send(
            format_args!("a {name} `halo` of width {width}"),
            shape,
            &to,
            fill,
        )
    }
}
