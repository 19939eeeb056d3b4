//! Which variables may share memory, and so which of them an entry point may overwrite.
//!
//! Futhark updates a consumed argument in place, which changes every alias of it, and no command
//! tells what the aliases are. So each variable has a claim on all memory that it may point into.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A chain of calls can add a claim with each call. Past this many, the memory is pinned instead.
const MAX_CLAIMS: usize = 32;

/// A clone is the ownership of an alias, such as a field. Both are shared until either is dropped.
#[derive(Clone)]
pub(super) enum Ownership {
    /// The arrays overlap neither each other nor a constant of the program.
    Owned(Claim),
    /// The arrays may be each other, a constant, or in any of the claimed memory.
    Borrowed(Arc<[Claim]>),
}

/// A share in the memory of one upload, copy or unique result.
#[derive(Clone, Default)]
pub(super) struct Claim(Arc<Memory>);

#[derive(Default)]
struct Memory {
    /// Whether there may be aliases that hold no claim, so that it must never be overwritten.
    pinned: AtomicBool,
}

impl Ownership {
    /// That of a value which shares memory with nothing.
    pub(super) fn fresh() -> Self {
        Self::Owned(Claim::default())
    }

    /// That of a result with so many outermost `arrays`, if their number is known.
    ///
    /// Futhark stars a result if any one of its arrays is unique. So the star vouches for the whole
    /// only if there is no other array.
    pub(super) fn of_result<'a>(
        is_starred: bool,
        arrays: Option<usize>,
        arguments: impl Iterator<Item = &'a Self>,
    ) -> Self {
        match (arrays, is_starred) {
            (Some(0), _) | (Some(1), true) => Self::fresh(),
            _ => Self::borrowing(arguments),
        }
    }

    /// That of a field with so many outermost `arrays`, in a record of this ownership.
    pub(super) fn of_field(&self, arrays: Option<usize>) -> Self {
        match arrays {
            Some(0) => Self::fresh(),
            _ => self.clone(),
        }
    }

    /// Whether the value may be overwritten, since nothing else can see its memory.
    pub(super) fn is_exclusive(&mut self) -> bool {
        match self {
            Self::Owned(Claim(memory)) => {
                Arc::get_mut(memory).is_some_and(|memory| !*memory.pinned.get_mut())
            }
            Self::Borrowed(_) => false,
        }
    }

    fn borrowing<'a>(lenders: impl Iterator<Item = &'a Self>) -> Self {
        let mut claims: Vec<_> = lenders.flat_map(Self::claims).cloned().collect();
        claims.sort_unstable_by_key(|claim| Arc::as_ptr(&claim.0));
        claims.dedup_by_key(|claim| Arc::as_ptr(&claim.0));
        if claims.len() > MAX_CLAIMS {
            // Dropping a claim publishes the store to the thread that next finds itself alone.
            (claims.drain(..)).for_each(|claim| claim.0.pinned.store(true, Relaxed));
        }
        Self::Borrowed(claims.into())
    }

    fn claims(&self) -> &[Claim] {
        match self {
            Self::Owned(claim) => std::slice::from_ref(claim),
            Self::Borrowed(claims) => claims,
        }
    }
}
