//! The greatest of each 2×2 block, which is the usual pooling.
//!
//! Pairs along a row are one long loop, however narrow the image. Pairs of rows are then taken in whole
//! vectors, whose surplus the next row overwrites.

use super::Slide;
use crate::kernels::dispatch::{self, Loop};
use crate::kernels::uninit::Writer;
use crate::scalar::{Number, is_nan};

/// The cells of a short row that are handled at once.
pub(in crate::kernels) const LANES: usize = 8;

/// Whether the windows are 2×2 blocks that cover each plane.
pub(in crate::kernels) fn are_blocks(slides: [Slide; 2]) -> bool {
    slides.iter().all(|slide| {
        [
            slide.taps,
            slide.stride,
            slide.pad,
            slide.dilation,
            slide.len % 2,
        ] == [2, 2, 0, 1, 0]
    })
}

/// How many cells of planes of this width to take at once: pairs of rows that stay in the nearest cache.
pub(in crate::kernels) fn strip(width: usize) -> usize {
    2048usize.next_multiple_of(2 * width)
}

/// Whether `later` replaces `earlier`.
#[inline(always)]
pub(in crate::kernels) fn wins<T: Number>(later: T, earlier: T) -> bool {
    (later > earlier) | is_nan(later)
}

/// The greater of each pair of neighbours.
#[inline(always)]
pub(in crate::kernels) fn of_pairs<T: Number>(greater: &mut [T], cells: &[T]) {
    for (greater, &[left, right]) in greater.iter_mut().zip(cells.as_chunks().0) {
        *greater = if wins(right, left) { right } else { left };
    }
}

#[inline(always)]
pub(in crate::kernels) fn vector<T: Number>(values: &[T], at: usize) -> [T; LANES] {
    *values[at..]
        .first_chunk()
        .expect("a buffer has a vector to spare")
}

pub(super) fn max_of_blocks<T: Number>(output: &mut Writer<'_, T>, planes: &[T], width: usize) {
    dispatch::pool(Blocks {
        output,
        planes,
        width,
    });
}

struct Blocks<'a, 'o, T> {
    output: &'a mut Writer<'o, T>,
    planes: &'a [T],
    width: usize,
}

impl<T: Number> Loop for Blocks<'_, '_, T> {
    #[inline(always)]
    fn run<Level>(self) {
        let (half, strip) = (self.width / 2, strip(self.width));
        let [mut pairs, mut blocks] = [2, 4].map(|part| vec![T::ZERO; strip / part + LANES]);
        for cells in self.planes.chunks(strip) {
            of_pairs(&mut pairs, cells);
            for first in (0..cells.len() / 4).step_by(half) {
                for at in (0..half).step_by(LANES) {
                    let (mut top, bottom) = (
                        vector(&pairs, 2 * first + at),
                        vector(&pairs, 2 * first + half + at),
                    );
                    for (top, bottom) in top.iter_mut().zip(bottom) {
                        *top = if wins(bottom, *top) { bottom } else { *top };
                    }
                    blocks[first + at..][..LANES].copy_from_slice(&top);
                    // Otherwise LLVM prepares at length to vectorise across these few steps too.
                    std::hint::black_box(());
                }
            }
            self.output.extend_from_slice(&blocks[..cells.len() / 4]);
        }
    }
}
