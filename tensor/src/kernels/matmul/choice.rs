//! Which kernel multiplies native floats, and how the work is cut for threads and for accuracy.
#![allow(unsafe_code)]

use super::Product;
use super::blocked::{DEPTH, Packed, WIDEST};
use super::thin::{Dots, Multiples, STEPS};
use super::tile::ROWS;
use super::turned::Turned;
use crate::kernels::dispatch::dispatch;
use crate::kernels::lanes::Native;
use crate::kernels::{SimdLevel, parallel};

/// The most terms that any kernel adds one after another. Rounding errors grow with it.
pub(super) const LONGEST_CHAIN: usize = 512;

/// A `b` up to this size stays in the first cache wherever its rows lie.
const UNPACKED_BYTES: usize = 32 << 10;
/// Up to this many rows of `a`, reading `b` once is all that a product costs.
const STREAMING_ROWS: usize = 3;
/// A result with a side up to this long would leave most of a tile empty.
const THIN_SIDE: usize = 4;
/// Up to this many rows, dot products beat packing if each row has as many terms for each.
const DOT_ROWS: usize = 16;

#[derive(Clone, Copy)]
enum Kernel {
    Multiples,
    Turned,
    Dots,
    Unpacked,
    Packed,
}

impl<T: Native> Product<T> {
    /// Each kernel adds up a cell in the same order wherever it lies, so the work can be shared
    /// among threads at no change to the result.
    #[inline(always)]
    pub(super) fn run(mut self, again: fn(Self)) {
        if self.n == 1 {
            // A dense column is also a dense row, and rows are what tiles vectorise.
            (self.a, self.b) = (self.b.transposed(), self.a.transposed());
            (self.m, self.n) = (1, self.m);
        }
        let kernel = self.kernel();
        if self.k > LONGEST_CHAIN && self.k > Self::most_terms(kernel) {
            return self.in_halves(again);
        }
        match kernel {
            Kernel::Multiples => self.share(|part| dispatch(Multiples(part))),
            Kernel::Turned => self.share(|part| dispatch(Turned(part))),
            Kernel::Dots => self.share(|part| dispatch(Dots(part))),
            Kernel::Unpacked => self.share(dispatch),
            Kernel::Packed => self.share(|part| dispatch(Packed(part))),
        }
    }

    #[inline(always)]
    fn kernel(self) -> Kernel {
        let Self { a, b, m, k, n, .. } = self;
        let small = k.saturating_mul(n) <= UNPACKED_BYTES / size_of::<T>();
        let has_rows = b.column_stride == 1 && n >= WIDEST;
        let has_dots = a.column_stride == 1 && b.row_stride == 1 && k >= WIDEST;
        if has_rows && m <= STREAMING_ROWS && !small {
            Kernel::Multiples
        } else if Turned::suits(self) {
            Kernel::Turned
        } else if has_dots && (m.min(n) <= THIN_SIDE || m <= DOT_ROWS.min(k / DOT_ROWS)) {
            Kernel::Dots
        } else if b.column_stride == 1 && small {
            Kernel::Unpacked
        } else {
            Kernel::Packed
        }
    }

    /// The longest inner axis that `kernel` adds up within [`LONGEST_CHAIN`].
    fn most_terms(kernel: Kernel) -> usize {
        match kernel {
            Kernel::Multiples => LONGEST_CHAIN * STEPS,
            Kernel::Dots => LONGEST_CHAIN * SimdLevel::current().lanes::<T>(),
            Kernel::Turned | Kernel::Unpacked | Kernel::Packed => (LONGEST_CHAIN - DEPTH) * DEPTH,
        }
    }

    /// Adds the products over the two halves of the inner axis, each of which `run` computes.
    #[inline(never)]
    fn in_halves(self, run: fn(Self)) {
        let Self { a, b, m, k, n, .. } = self;
        let middle = (k / 2).next_multiple_of(DEPTH);
        let mut later = Box::<[T]>::new_uninit_slice(m * n);
        let second = Self {
            c: later.as_mut_ptr().cast(),
            c_stride: n,
            a: a.skip(0, middle),
            b: b.skip(middle, 0),
            k: k - middle,
            ..self
        };
        let first = Self { k: middle, ..self };
        parallel::join(self.cost(), || run(first), || run(second));
        for i in 0..m {
            for j in 0..n {
                // SAFETY: both products have just written this cell.
                unsafe { *first.cell(i, j) += *second.cell(i, j) };
            }
        }
    }

    #[inline(always)]
    fn share(self, kernel: impl Fn(Self) + Sync) {
        if parallel::is_worth(self.cost()) {
            self.in_parts(&kernel);
        } else {
            kernel(self);
        }
    }

    /// Each part with rows of its own packs all of `b`, so columns are the first choice.
    #[inline(never)]
    fn in_parts(self, kernel: &(dyn Fn(Self) + Sync)) {
        const COLUMNS: usize = 128;
        const HEIGHT: usize = 16 * ROWS;
        let by_columns = self.n / COLUMNS >= 8.min(self.m / HEIGHT).max(2);
        let (len, unit) = if by_columns {
            (self.n, COLUMNS)
        } else {
            (self.m, HEIGHT)
        };
        let count = (len / unit).max(1);
        // Parts are about equal, and start on a whole tile.
        let tile = if by_columns { WIDEST } else { ROWS };
        let edge = |part: usize| {
            if part == count {
                len
            } else {
                len / count * part / tile * tile
            }
        };
        parallel::for_each(count, self.cost(), |parts| {
            let range = edge(parts.start)..edge(parts.end);
            kernel(if by_columns {
                self.columns(range)
            } else {
                self.rows(range)
            });
        });
    }
}
