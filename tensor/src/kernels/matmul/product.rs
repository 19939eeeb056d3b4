//! Runs a product of native floats: cuts it for accuracy and for threads, and calls a kernel.
#![allow(unsafe_code)]

use super::blocked::{DEPTH, PackedGemm, UnpackedGemm, WIDEST};
use super::choice::{Kernel, LONGEST_CHAIN};
use super::thin::{AxpyGemv, DotGemv, TransposedGemm};
use super::tile::ROWS;
use crate::kernels::matrix::Matrix;
use crate::kernels::uninit::{self, Slots};
use crate::kernels::vector::Native;
use crate::kernels::view::ThreadSafe;
use crate::kernels::{dispatch, parallel};
use std::ops::{Deref, Range};

// Not generic, so that they are compiled once, in this crate.
#[inline(never)]
pub(super) fn multiply_f32<'c>(
    c: &'c mut Slots<f32>,
    a: Matrix<'_, f32>,
    b: Matrix<'_, f32>,
) -> &'c mut [f32] {
    multiply(c, a, b)
}

#[inline(never)]
pub(super) fn multiply_f64<'c>(
    c: &'c mut Slots<f64>,
    a: Matrix<'_, f64>,
    b: Matrix<'_, f64>,
) -> &'c mut [f64] {
    multiply(c, a, b)
}

/// Fills `c`, which must have the size of the product. No size may be zero.
///
/// Each kernel adds up a cell in the same order wherever it lies, so the work can be shared among
/// threads at no change to the result.
#[inline]
fn multiply<'c, 'a, T: Native>(
    c: &'c mut Slots<T>,
    mut a: Matrix<'a, T>,
    mut b: Matrix<'a, T>,
) -> &'c mut [T] {
    if let Some(points) = super::points::of(a, b) {
        return points.transform(c);
    }
    if b.width() == 1 {
        // A dense column is also a dense row, and rows are what tiles vectorise.
        (a, b) = (b.transposed(), a.transposed());
    }
    let (m, k, n, kernel) = (a.height(), a.width(), b.width(), Kernel::choose(a, b));
    assert!(k == b.height() && k > 0 && !c.is_empty() && Some(c.len()) == m.checked_mul(n));
    if k > LONGEST_CHAIN && k > kernel.most_terms::<T>() {
        return in_halves(c, a, b);
    }
    let operands = Operands {
        c: c.as_mut_ptr().cast(),
        c_stride: n,
        a: a.into(),
        b: b.into(),
        m,
        k,
        n,
    };
    // SAFETY: the operands are two readable matrices and `c`, whose sizes have been checked. A kernel
    // writes each cell of its product, and the parts cover `c`.
    unsafe {
        if parallel::is_worth(cost::<T>([m, k, n])) {
            in_parts(operands, kernel);
        } else {
            Product::new(operands).run(kernel);
        }
        uninit::assume_init(c)
    }
}

/// The bytes that would take as long to stream. Each value of `b` serves about sixteen rows in the
/// time that it takes to arrive.
#[inline(always)]
pub(super) fn cost<T>([m, k, n]: [usize; 3]) -> usize {
    k.saturating_mul(n * size_of::<T>())
        .saturating_mul(1 + m / 16)
}

/// Adds the products over the two halves of the inner axis.
#[inline(never)]
fn in_halves<'c, T: Native>(
    c: &'c mut Slots<T>,
    a: Matrix<'_, T>,
    b: Matrix<'_, T>,
) -> &'c mut [T] {
    let (k, mut later) = (a.width(), Box::<[T]>::new_uninit_slice(c.len()));
    let (middle, later) = ((k / 2).next_multiple_of(DEPTH), &mut *later);
    let (c, later) = parallel::join(
        cost::<T>([a.height(), k, b.width()]),
        move || multiply(c, a.columns(0, middle), b.rows(0, middle)),
        move || {
            multiply(
                later,
                a.columns(middle, k - middle),
                b.rows(middle, k - middle),
            )
        },
    );
    c.iter_mut()
        .zip(later)
        .for_each(|(sum, more)| *sum += *more);
    c
}

/// Each part with rows of its own packs all of `b`, so columns are the first choice.
///
/// # Safety
/// As for [`Product::new`].
#[inline(never)]
unsafe fn in_parts<T: Native>(whole: Operands<T>, kernel: Kernel) {
    const COLUMNS: usize = 128;
    const HEIGHT: usize = 16 * ROWS;
    let by_columns = whole.n / COLUMNS >= 8.min(whole.m / HEIGHT).max(2);
    let (len, unit) = if by_columns {
        (whole.n, COLUMNS)
    } else {
        (whole.m, HEIGHT)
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
    let cost = cost::<T>([whole.m, whole.k, whole.n]);
    // SAFETY: `a` and `b` are only read, and the parts share no cell of `c`.
    let whole = unsafe { ThreadSafe::new(whole) };
    parallel::for_each(count, cost, |parts| {
        let range = edge(parts.start)..edge(parts.end);
        let part = if by_columns {
            whole.get().columns(range)
        } else {
            whole.get().rows(range)
        };
        // SAFETY: the part lies within the whole, is not empty, and has its cells of `c` to itself.
        unsafe { Product::new(part) }.run(kernel);
    });
}

/// The address and the strides of a matrix, with no promise about its cells. Strides count elements.
#[derive(Clone, Copy)]
pub(super) struct RawMatrix<T> {
    pub(super) first: *const T,
    pub(super) row_stride: isize,
    pub(super) column_stride: isize,
}

impl<T: Copy> RawMatrix<T> {
    /// It wraps, since kernels look past the edge, and an axis of length 1 may have any stride.
    #[inline(always)]
    pub(super) fn at(self, row: usize, column: usize) -> *const T {
        let down = self.row_stride.wrapping_mul(row as isize);
        let along = self.column_stride.wrapping_mul(column as isize);
        self.first.wrapping_offset(down.wrapping_add(along))
    }

    /// The part from `[row, column]` on.
    #[inline(always)]
    pub(super) fn skip(self, row: usize, column: usize) -> Self {
        Self {
            first: self.at(row, column),
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn transposed(self) -> Self {
        Self {
            row_stride: self.column_stride,
            column_stride: self.row_stride,
            ..self
        }
    }
}

impl<T: Native> From<Matrix<'_, T>> for RawMatrix<T> {
    #[inline(always)]
    fn from(matrix: Matrix<'_, T>) -> Self {
        let [row_stride, column_stride] = matrix.strides();
        Self {
            first: matrix.first(),
            row_stride,
            column_stride,
        }
    }
}

/// Where `c = a × b` lies: `a` is `m × k`, `b` is `k × n`, and `c` has `m` rows of `n` values.
#[derive(Clone, Copy)]
pub(super) struct Operands<T> {
    pub(super) c: *mut T,
    pub(super) c_stride: usize,
    pub(super) a: RawMatrix<T>,
    pub(super) b: RawMatrix<T>,
    pub(super) m: usize,
    pub(super) k: usize,
    pub(super) n: usize,
}

impl<T: Copy> Operands<T> {
    #[inline(always)]
    pub(super) fn cell(self, row: usize, column: usize) -> *mut T {
        self.c.wrapping_add(row * self.c_stride + column)
    }

    fn rows(self, rows: Range<usize>) -> Self {
        assert!(!rows.is_empty() && rows.end <= self.m);
        Self {
            c: self.cell(rows.start, 0),
            a: self.a.skip(rows.start, 0),
            m: rows.len(),
            ..self
        }
    }

    fn columns(self, columns: Range<usize>) -> Self {
        assert!(!columns.is_empty() && columns.end <= self.n);
        Self {
            c: self.cell(0, columns.start),
            b: self.b.skip(0, columns.start),
            n: columns.len(),
            ..self
        }
    }
}

/// [`Operands`] that a kernel may read and write.
pub(super) struct Product<T>(Operands<T>);

impl<T> Deref for Product<T> {
    type Target = Operands<T>;

    #[inline(always)]
    fn deref(&self) -> &Operands<T> {
        &self.0
    }
}

impl<T: Native> Product<T> {
    /// # Safety
    /// While the product lives, `a` and `b` must be readable, and `c` writable and reached by nothing
    /// else. No size may be zero.
    #[inline(always)]
    unsafe fn new(operands: Operands<T>) -> Self {
        Self(operands)
    }

    /// Writes each cell of `c`. A kernel panics if it does not take the strides.
    #[inline(always)]
    fn run(self, kernel: Kernel) {
        match kernel {
            Kernel::AxpyGemv => dispatch::axpy_gemv(AxpyGemv(self)),
            Kernel::TransposedGemm => dispatch::transposed_gemm(TransposedGemm(self)),
            Kernel::DotGemv => dispatch::dot_gemv(DotGemv(self)),
            Kernel::UnpackedGemm => dispatch::unpacked_gemm(UnpackedGemm(self)),
            Kernel::PackedGemm => dispatch::packed_gemm(PackedGemm(self)),
        }
    }
}
