//! The mark that ties a tensor to a tape while `grad` runs, and the gate that it closes.

use std::sync::{Mutex, MutexGuard, PoisonError};

const NODE_BITS: u32 = 22;

/// The number of a tape, then that of one of its nodes. Zero is no mark.
///
/// A mark is live until its tape ends, and means nothing after that. No tape's number is used twice.
#[derive(Clone, Copy, PartialEq)]
pub struct Mark(u64);

impl Mark {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    pub(crate) fn is_some(self) -> bool {
        self.0 != 0
    }

    /// The gate, which each way to a tensor's cells passes, but those of operations with a rule.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn refuse_if_live(self) {
        if self.is_some() {
            gate(self);
        }
    }

    /// Whether a tape, on any thread, may still read the cells. If not, all its reads came before.
    pub(crate) fn is_live(self) -> bool {
        self.is_some() && tapes().live.contains(&(self.0 >> NODE_BITS))
    }
}

#[cold]
#[inline(never)]
#[track_caller]
fn gate(mark: Mark) {
    assert!(
        !mark.is_live(),
        "this would lose a gradient: use an operation that gives a tensor, or `detach()` first. Write \
         `sum_all()` for `sum()`, `mean_all()` for `mean()`, `matmul` for `dot`, `slice!` for an index, \
         `x = x + y` for `x += y`, `select` for a masked write, and `grad::custom` for `map`, `zip` or \
         any other operation without a rule"
    );
}

struct Tapes {
    last: u64,
    live: Vec<u64>,
}

fn tapes() -> MutexGuard<'static, Tapes> {
    static TAPES: Mutex<Tapes> = Mutex::new(Tapes {
        last: 0,
        live: Vec::new(),
    });
    TAPES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The source of one tape's marks, which are live until it is dropped.
pub(crate) struct Marks(u64);

impl Marks {
    #[track_caller]
    pub(crate) fn new() -> Self {
        let mut tapes = tapes();
        let number = tapes.last + 1;
        assert!(
            number <= u64::MAX >> NODE_BITS,
            "a process can call `grad` at most {} times",
            tapes.last
        );
        tapes.last = number;
        tapes.live.push(number);
        Self(number)
    }

    #[track_caller]
    pub(crate) fn of_node(&self, node: usize) -> Mark {
        const MOST: usize = 1 << NODE_BITS;
        assert!(
            node < MOST,
            "one call of `grad` records at most {MOST} parameters and operations"
        );
        Mark(self.0 << NODE_BITS | node as u64)
    }

    /// Undoes [`of_node`](Self::of_node), unless the mark is another tape's.
    pub(crate) fn node_of(&self, mark: Mark) -> Option<usize> {
        (mark.0 >> NODE_BITS == self.0).then_some((mark.0 % (1 << NODE_BITS)) as usize)
    }
}

impl Drop for Marks {
    fn drop(&mut self) {
        tapes().live.retain(|&number| number != self.0);
    }
}
