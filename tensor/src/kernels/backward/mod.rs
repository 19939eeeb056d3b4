//! The loops of the rules that other operations cannot express quickly. Each adds to its outputs, unless they are slots.

mod attention;
mod convolution;
mod pooling;

pub(crate) use attention::attention;
pub(crate) use convolution::Convolution;
pub(crate) use pooling::{average_pool, max_pool};

use super::dispatch::{self, Loop};
use super::walk::Walk;
use crate::scalar::Real;

/// Adds `values` to the cells of `totals` that `walk` visits from `first`, which may repeat.
pub(crate) fn add_at<T: Real>(totals: &mut [T], first: isize, walk: Walk<1>, values: &[T]) {
    if !values.is_empty() {
        dispatch::backward(AddAt {
            totals,
            first,
            walk,
            values,
        });
    }
}

fn add<T: Real>(totals: &mut [T], values: &[T]) {
    add_at(totals, 0, Walk::new(&[values.len()], [&[1]]), values);
}

struct AddAt<'a, T> {
    totals: &'a mut [T],
    first: isize,
    walk: Walk<1>,
    values: &'a [T],
}

impl<T: Real> Loop for AddAt<'_, T> {
    #[inline(always)]
    fn run<Level>(mut self) {
        let (len, [step]) = self.walk.pop();
        for ([row], values) in self.walk.offsets().zip(self.values.chunks_exact(len)) {
            let start = self.first + row;
            if step == 1 {
                for (total, &x) in self.totals[start as usize..][..len].iter_mut().zip(values) {
                    *total += x;
                }
            } else {
                for (at, &x) in (0..).zip(values) {
                    self.totals[(start + at * step) as usize] += x;
                }
            }
        }
    }
}
