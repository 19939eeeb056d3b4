//! Folds of `bool`.

use super::{Fold, one_by_one};
use pulp::Simd;

/// Whether some value is `true`.
pub(crate) type Any = Decided<true>;
/// Whether no value is `false`.
pub(crate) type All = Decided<false>;

/// `BY` if any value is, and otherwise its opposite.
pub(crate) struct Decided<const BY: bool>;

impl<const BY: bool> Fold<bool> for Decided<BY> {
    type Partial = bool;

    #[inline(always)]
    fn empty() -> bool {
        !BY
    }
    #[inline(always)]
    fn lift(x: bool, _: usize) -> bool {
        x
    }
    #[inline(always)]
    fn combine(a: bool, b: bool) -> bool {
        if BY { a | b } else { a & b }
    }
    #[inline(always)]
    fn run<S: Simd>(_: S, values: &[bool]) -> bool {
        for group in values.chunks(1024) {
            if one_by_one::<bool, Self>(group) == BY {
                return BY;
            }
        }
        !BY
    }
}

/// How many values are `true`.
pub(crate) struct CountTrue;

impl Fold<bool> for CountTrue {
    type Partial = usize;

    #[inline(always)]
    fn empty() -> usize {
        0
    }
    #[inline(always)]
    fn lift(x: bool, _: usize) -> usize {
        x.into()
    }
    #[inline(always)]
    fn combine(a: usize, b: usize) -> usize {
        a + b
    }
    #[inline(always)]
    fn run<S: Simd>(_: S, values: &[bool]) -> usize {
        // The count of a group fits a byte, so it is taken in lanes of bytes.
        let (groups, tail) = values.as_chunks::<128>();
        let mut total = one_by_one::<bool, Self>(tail);
        for group in groups {
            let mut count = 0u8;
            for &x in group {
                count = count.wrapping_add(x.into());
            }
            total += usize::from(count);
        }
        total
    }
}
