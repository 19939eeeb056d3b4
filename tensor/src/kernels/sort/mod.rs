//! Sorting, and all that rests on an order of values.
//!
//! Every scalar becomes a key of one of three types, so the quicksort is compiled three times in all.
//! A stable order comes from sorting keys that hold their position in their low bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod groups;
mod keys;
mod lanes;
mod lookup;
mod order;
#[cfg(target_arch = "x86_64")]
mod quicksort;
#[cfg(test)]
mod tests;
mod top;

pub(crate) use groups::Groups;
pub(crate) use lanes::{argsort, quantiles, sort};
pub(crate) use lookup::{bin_of, member_of, place_in};
pub use order::KeyColumns;

/// Which way a sort runs. Ties keep their order either way.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Ascending,
    Descending,
}

impl Direction {
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::Ascending => Self::Descending,
            Self::Descending => Self::Ascending,
        }
    }

    /// What to xor an integer key with.
    fn flip(self) -> i64 {
        -i64::from(self == Self::Descending)
    }
}
