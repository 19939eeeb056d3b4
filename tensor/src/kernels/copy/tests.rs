//! Copies against a plain loop, comparing the gaps and margins too.

use super::planes::copy_bytes;
use crate::kernels::testing::at_every_level;
use fastrand::Rng;

const CELLS: [usize; 15] = [1, 2, 4, 8, 3, 5, 7, 9, 12, 16, 17, 32, 33, 64, 65];
/// Odd, so that no cell is aligned.
const MARGIN: usize = 67;

/// Where the cells of one side lie, counted in cells.
#[derive(Debug)]
struct Side {
    strides: Vec<isize>,
    first: isize,
    span: usize,
}

impl Side {
    /// `order` lists the axes from the innermost, and `stride` may alter each dense stride.
    fn new(sizes: &[usize], order: &[usize], mut stride: impl FnMut(isize) -> isize) -> Self {
        let (mut strides, mut first, mut span) = (vec![0; sizes.len()], 0, 1);
        for &axis in order {
            strides[axis] = stride(span);
            let reach = strides[axis] * (sizes[axis].max(1) as isize - 1);
            first -= reach.min(0);
            span += reach.abs();
        }
        Self {
            strides,
            first,
            span: span as usize,
        }
    }

    fn random(rng: &mut Rng, sizes: &[usize], may_repeat: bool) -> Self {
        let mut order: Vec<_> = (0..sizes.len()).collect();
        rng.shuffle(&mut order);
        Self::new(sizes, &order, |dense| match rng.u8(..12) {
            0 | 1 => -dense,
            2 => dense * 2,
            3 => -dense - 1,
            4 if may_repeat => 0,
            _ => dense,
        })
    }

    /// The first byte of the cell that is number `at` in row-major order.
    fn byte(&self, sizes: &[usize], mut at: usize, cell: usize) -> usize {
        let mut offset = self.first;
        for (size, stride) in sizes.iter().zip(&self.strides).rev() {
            offset += (at % size) as isize * stride;
            at /= size;
        }
        MARGIN + offset as usize * cell
    }
}

fn check(sizes: &[usize], cell: usize, to: &Side, from: &Side) {
    let mut rng = Rng::with_seed(1);
    let [source, before] = [from, to].map(|side| {
        let mut bytes = vec![0; side.span * cell + 2 * MARGIN];
        rng.fill(&mut bytes);
        bytes
    });
    let mut expected = before.clone();
    for at in 0..sizes.iter().product() {
        expected[to.byte(sizes, at, cell)..][..cell]
            .copy_from_slice(&source[from.byte(sizes, at, cell)..][..cell]);
    }
    let [to_first, from_first] = [to, from].map(|side| MARGIN + side.first as usize * cell);
    at_every_level(|| {
        let mut found = before.clone();
        copy_bytes(
            sizes,
            cell,
            (&mut found, to_first, &to.strides),
            (&source, from_first, &from.strides),
        );
        assert!(
            found == expected,
            "{sizes:?} of {cell} bytes, {from:?} to {to:?}"
        );
    });
}

#[test]
fn transposes_around_each_block_and_tile_edge() {
    let lengths = [1, 2, 3, 4, 5, 8, 15, 16, 17, 31, 32, 33, 64, 65, 129, 259];
    for cell in [1, 2, 4, 8, 3] {
        for sizes in lengths.iter().flat_map(|&a| lengths.map(|b| [a, b])) {
            let to = Side::new(&sizes, &[1, 0], |dense| dense);
            check(
                &sizes,
                cell,
                &to,
                &Side::new(&sizes, &[0, 1], |dense| dense),
            );
        }
    }
}

#[test]
fn random_strides_match_a_plain_loop() {
    let mut rng = Rng::with_seed(2);
    for round in 0..4000 {
        let rank = rng.usize(..6);
        let longest = [0, 300, 80, 36, 9, 5][rank];
        let sizes: Vec<_> = (0..rank)
            .map(|_| {
                let most = if rng.u8(..3) == 0 { 4 } else { longest };
                rng.usize(usize::from(round % 50 != 0)..=most)
            })
            .collect();
        let cell = CELLS[rng.usize(..if round % 3 == 0 { CELLS.len() } else { 4 })];
        let to = Side::random(&mut rng, &sizes, false);
        check(&sizes, cell, &to, &Side::random(&mut rng, &sizes, true));
    }
}

#[test]
fn cells_of_no_bytes_write_nothing() {
    let side = |order| Side::new(&[9, 9], order, |dense| dense);
    check(&[9, 9], 0, &side(&[1, 0]), &side(&[0, 1]));
}
