//! Sorting along any axis, the split one included.

use super::moves::Plan;
use super::regions::Region;
use super::team::Team;
use super::tensor::{Sharded, resized};
use crate::scalar::Scalar;
use crate::shape::{self, Axis, Dyn, Shape};
use crate::tensor::{Tensor, View};
use std::ops::Range;

type Line<T> = Tensor<T, (Dyn,)>;
type Cube = (Dyn, Dyn, Dyn);

impl<T: Scalar, S: Shape, const A: isize> Sharded<T, S, A> {
    /// [`Tensor::sort`] along axis `K`. It sends cells only if that is the split axis, and then no rank
    /// holds more than a few blocks at a time.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(3, |team| {
    ///     let x = Sharded::<i32, Shape![100], 0>::from_fn(team, |[i]| (i as i32 * 37) % 100);
    ///     assert_eq!(x.sort::<0>().all_gather(), Tensor::arange());
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn sort<const K: isize>(&self) -> Self
    where
        S: Axis<A> + Axis<K>,
    {
        let (split, axis) = (<S as Axis<A>>::POSITION, <S as Axis<K>>::POSITION);
        let lanes = |sizes: &[usize]| shape::around(sizes, axis..axis + 1);
        let (whole, mut own) = (self.shape.sizes(), self.shape.sizes());
        if whole.as_ref().contains(&0) {
            return Self::new(&self.team, self.shape, self.cells.clone());
        }
        own.as_mut()[split] = self
            .team
            .block(whole.as_ref()[split], self.team.rank())
            .len();
        let cells = self
            .cells
            .view()
            .with_shape(shape::from_sizes::<Cube>(&lanes(own.as_ref())));
        let cells = cells.expect("the axes are only merged");
        let sorted = if axis == split {
            self.team.sort_across(cells, lanes(whole.as_ref()))
        } else {
            cells.sort::<1>()
        };
        Self::new(&self.team, self.shape, sorted)
    }
}

impl Team {
    /// `cells` is this rank's block along the middle axis of `sizes`.
    #[track_caller]
    fn sort_across<T: Scalar>(
        &self,
        cells: View<'_, T, Cube>,
        sizes @ [outer, len, inner]: [usize; 3],
    ) -> Tensor<T, Cube> {
        let other = if outer < inner { 2 } else { 0 };
        if sizes[other] >= self.size() {
            // Each rank can have whole lanes of its own.
            let (call, count) = (
                format!("`sort` of the lanes {sizes:?}"),
                shape::count(&sizes),
            );
            let [blocks, lanes] = [1, other].map(|axis| self.blocks(&sizes, axis));
            let shape: Cube = resized(
                shape::from_sizes::<Cube>(&sizes),
                other,
                self.block(sizes[other], self.rank()).len(),
            );
            let sorted = self
                .sent(&call, count, cells, shape, &blocks, &|rank| {
                    vec![lanes(rank)]
                })
                .sort::<1>();
            return self.sent(
                &call,
                count,
                sorted.view(),
                cells.shape(),
                &lanes,
                &|rank| vec![blocks(rank)],
            );
        }
        let mut sorted = cells.sort::<1>();
        for (first, last) in (0..outer).flat_map(|first| (0..inner).map(move |last| (first, last)))
        {
            let mut lane = sorted
                .view_mut()
                .index_axis::<2>(last)
                .index_axis::<0>(first);
            let merged = self.merge(lane.to_dense(), len);
            lane.assign(merged);
        }
        sorted
    }

    /// This rank's block of one lane of `len` cells, of which each rank's `own` are sorted.
    ///
    /// Evenly spaced samples give splitters that leave no rank more than about twice its share.
    #[track_caller]
    fn merge<T: Scalar>(&self, own: Line<T>, len: usize) -> Line<T> {
        let (ranks, rank, call) = (
            self.size(),
            self.rank(),
            format!("`sort` of a lane of {len}"),
        );
        let span = |len: usize, range: Range<usize>| Region::new(&[len], 0, range);
        let (blocks, line) = (
            |rank| span(len, self.block(len, rank)),
            |len| (Dyn::new(len),),
        );
        if len < ranks * ranks {
            let all = self.sent(&call, len, own.view(), line(len), &blocks, &|_| {
                vec![span(len, 0..len)]
            });
            return all.sort::<0>().slice::<0>(self.block(len, rank));
        }
        let (count, sampled) = (ranks * ranks, |rank, number| {
            self.block(len, rank).len() / ranks * number
        });
        let rows = |rank: usize| span(count, rank * ranks..(rank + 1) * ranks);
        let everything = |_| vec![span(count, 0..count)];
        let samples = Line::generate(line(ranks), |number| own[[sampled(rank, number)]]);
        let samples = self.sent(
            &call,
            count,
            samples.view(),
            line(count),
            &rows,
            &everything,
        );

        // Equal cells count as ordered by rank and place, so that they too are spread out.
        let order = samples.argsort::<0>();
        let starts = Line::<i64>::generate(line(ranks), |part| {
            let at = order[[part * ranks]] as usize;
            match (at / ranks).cmp(&rank) {
                _ if part == 0 => 0,
                std::cmp::Ordering::Less => own.searchsorted(samples[[at]]).item(),
                std::cmp::Ordering::Equal => sampled(rank, at % ranks) as i64,
                std::cmp::Ordering::Greater => own.searchsorted_right(samples[[at]]).item(),
            }
        });
        let starts = self.sent(&call, count, starts.view(), line(count), &rows, &everything);
        let piece = |from: usize, part: usize| {
            let block = self.block(len, from);
            let start = |part| {
                if part == ranks {
                    block.end
                } else {
                    block.start + starts[[from * ranks + part]] as usize
                }
            };
            start(part)..start(part + 1)
        };
        let mut ends = vec![0];
        for part in 0..ranks {
            ends.push(
                ends[part]
                    + (0..ranks)
                        .map(|from| piece(from, part).len())
                        .sum::<usize>(),
            );
        }
        let pieces = |part: usize| {
            let (total, mut at) = (ends[part + 1] - ends[part], 0);
            let region = |piece: Range<usize>| {
                at += piece.len();
                Region::within(&[len], 0, piece.clone(), (at - piece.len(), total))
            };
            (0..ranks)
                .map(|from| piece(from, part))
                .map(region)
                .collect()
        };
        let part = self
            .sent(
                &call,
                len,
                own.view(),
                line(ends[rank + 1] - ends[rank]),
                &blocks,
                &pieces,
            )
            .sort::<0>();
        self.sent(
            &call,
            len,
            part.view(),
            own.shape(),
            &|rank| span(len, ends[rank]..ends[rank + 1]),
            &|rank| vec![blocks(rank)],
        )
    }

    #[track_caller]
    fn sent<T: Scalar, R: Shape>(
        &self,
        call: &str,
        cells: usize,
        source: View<'_, T, impl Shape>,
        shape: R,
        from: &dyn Fn(usize) -> Region,
        to: &dyn Fn(usize) -> Vec<Region>,
    ) -> Tensor<T, R> {
        self.moved(
            source,
            shape,
            Plan {
                call: format_args!("{call}"),
                cells,
                from,
                to,
                fill: None,
            },
        )
    }
}
