//! The loops behind every reduction.
//!
//! Values are folded in short stretches, whose results are combined in pairs. The rounding error
//! of a sum therefore grows with the logarithm of its length, along any axis. The pairs follow
//! from the sizes and strides alone, so threads change no result.

mod careful;
mod columns;
mod dot;
mod line;
mod overflow;
mod scan;
mod strided;
#[cfg(test)]
mod tests;

pub(super) use careful::ScaledMoments;
pub(crate) use careful::sum_of_products;
pub(crate) use dot::dot;
pub(crate) use line::fold_dense;
pub(crate) use overflow::{Statistic, mend_overflow};
pub(super) use overflow::{can_overflow, largest_finite, may_have_overflowed};
pub(crate) use scan::{cumprod, cumsum};
pub(crate) use strided::{fold_all, fold_axis};

/// The most values that are folded without first being halved.
const PIECE: usize = 1 << 16;
/// A contiguous run this long fills enough vectors to be folded by itself.
const LONG: usize = 32;

/// Where to halve `len` values so that both parts keep their alignment.
fn middle(len: usize) -> usize {
    if len < 256 {
        len / 2
    } else {
        (len / 2).next_multiple_of(64)
    }
}
