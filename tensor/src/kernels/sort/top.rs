//! The few greatest of many values, found without sorting the rest.

use super::keys::Key;
use crate::kernels::dispatch::{self, Loop};
use crate::scalar::Scalar;

/// Values are compared a block at a time.
const BLOCK: usize = 32;

/// Lists, in ascending order, some positions among which are those of the `k` greatest values.
/// It gives `false` if too many would be listed to gain by it.
pub(super) fn candidates<T: Scalar>(values: &[T], k: usize, positions: &mut Vec<usize>) -> bool {
    let groups = (4 * k).next_multiple_of(BLOCK);
    if 4 * groups > values.len() {
        return false;
    }
    positions.clear();
    if const { T::TYPE.size() <= 4 } {
        dispatch::top_k(Search {
            values,
            k,
            positions,
            greatest: vec![i32::MIN; groups],
        });
    } else {
        dispatch::top_k(Search {
            values,
            k,
            positions,
            greatest: vec![i64::MIN; groups],
        });
    }
    true
}

struct Search<'a, T, K> {
    values: &'a [T],
    k: usize,
    positions: &'a mut Vec<usize>,
    /// The greatest key of each group. Values are dealt to the groups in turn.
    greatest: Vec<K>,
}

impl<T: Scalar, K: Key + Ord> Loop for Search<'_, T, K> {
    #[inline(always)]
    fn run<Level>(self) {
        let Self {
            values,
            k,
            positions,
            mut greatest,
        } = self;
        for round in values.chunks(greatest.len()) {
            for (greatest, &x) in greatest.iter_mut().zip(round) {
                *greatest = K::of(x).max(*greatest);
            }
        }
        // At least `k` values reach this bound, and few more unless they equal it.
        let place = greatest.len() - k;
        K::sort_part(&mut greatest, place..place + 1);
        let (bound, mut ties_wanted) = (greatest[place], k);

        let mut look_at = |block: &[T], start: usize, ties_wanted: &mut usize| {
            for (at, &x) in block.iter().enumerate() {
                let key = K::of(x);
                if key > bound || (key == bound && *ties_wanted > 0) {
                    *ties_wanted -= usize::from(key == bound);
                    positions.push(start + at);
                }
            }
        };
        let (blocks, rest) = values.as_chunks::<BLOCK>();
        for (number, block) in blocks.iter().enumerate() {
            let (mut any, with_ties) = (false, ties_wanted > 0);
            for &x in block {
                any |= (K::of(x) > bound) | (with_ties & (K::of(x) == bound));
            }
            if any {
                look_at(block, number * BLOCK, &mut ties_wanted);
            }
        }
        look_at(rest, blocks.len() * BLOCK, &mut ties_wanted);
    }
}
