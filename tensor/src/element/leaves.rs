//! The sealed tree of scalars that an element is stored as, and access to its columns.
#![allow(unsafe_code)]

use crate::scalar::{Scalar, ScalarType};
use std::{array, ptr, slice};

/// A tree of scalars: a scalar, `()`, a pair of trees, or an array of trees.
///
/// Each scalar in the tree is one column of a tensor. An array adds no column: it makes each of
/// its item's columns `N` times as long. The trait is sealed.
pub trait Leaves: Tree {}

impl<T: Tree> Leaves for T {}

/// What one column holds for each cell of a tensor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnType {
    pub(crate) scalar: ScalarType,
    /// Scalars for each cell: the product of the lengths of the arrays around the leaf.
    pub(crate) width: usize,
}

/// Takes scalars of any type.
pub trait Sink {
    fn put<T: Scalar>(&mut self, column: usize, scalar: T);
}

/// The working half of [`Leaves`]. Positions count whole trees, so one stride serves all columns.
pub trait Tree: Copy + Send + Sync + 'static {
    /// One pointer for each column.
    type Pointers: Copy;

    const ZEROED: Self;
    const COLUMNS: usize;
    /// Whether the tree is a bare scalar.
    const IS_SCALAR: bool = Self::SCALAR.is_some();
    /// The type of a tree that is one scalar.
    const SCALAR: Option<ScalarType> = None;
    const NULL: Self::Pointers;

    /// Shows `f` each column in order, and lets it replace the pointer. `width` starts at 1.
    fn visit(
        pointers: &mut Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, &mut *mut u8),
    );

    /// Shows `f` each column of two tensors, in order. `width` starts at 1.
    fn zip(
        left: Self::Pointers,
        right: Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, *mut u8, *mut u8),
    );

    /// Gives `sink` each scalar of `tree`. The columns are numbered from `first`.
    fn pour(tree: &Self, first: usize, sink: &mut impl Sink);

    /// Moves the pointers by `at` cells. It wraps, since an empty tensor's may point anywhere.
    fn offset(pointers: Self::Pointers, at: isize) -> Self::Pointers;

    /// # Safety
    ///
    /// Cell `at` of each column is initialised, and nobody is writing it.
    unsafe fn read(pointers: Self::Pointers, at: isize) -> Self;

    /// # Safety
    ///
    /// Cell `at` is inside each column, and nobody else is reading or writing it.
    unsafe fn write(self, pointers: Self::Pointers, at: isize);

    /// Runs `f` while the first `len` cells of each column are a `&mut` argument. That tells LLVM
    /// that the columns are disjoint, so it drops overlap tests and stores of unchanged fields.
    ///
    /// # Safety
    ///
    /// `len` is not zero, those cells are initialised, and until `f` returns they are reached
    /// only through the pointers that it is given.
    unsafe fn lend(pointers: Self::Pointers, len: usize, f: impl FnOnce(Self::Pointers));
}

// Not `inline(always)`: `f` has to be inlined into this before this is inlined into its caller.
#[inline]
fn lend_column<T>(column: &mut [T], f: impl FnOnce(*mut T)) {
    f(column.as_mut_ptr());
}

impl<T: Scalar> Tree for T {
    type Pointers = *mut T;

    const ZEROED: T = T::ZERO;
    const COLUMNS: usize = 1;
    const SCALAR: Option<ScalarType> = Some(T::TYPE);
    const NULL: *mut T = ptr::dangling_mut();

    #[inline(always)]
    fn visit(pointer: &mut *mut T, width: usize, f: &mut impl FnMut(ColumnType, &mut *mut u8)) {
        let mut bytes = pointer.cast();
        f(
            ColumnType {
                scalar: T::TYPE,
                width,
            },
            &mut bytes,
        );
        *pointer = bytes.cast();
    }

    #[inline(always)]
    fn zip(
        left: Self::Pointers,
        right: Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, *mut u8, *mut u8),
    ) {
        f(
            ColumnType {
                scalar: T::TYPE,
                width,
            },
            left.cast(),
            right.cast(),
        );
    }

    #[inline]
    fn pour(scalar: &T, first: usize, sink: &mut impl Sink) {
        sink.put(first, *scalar);
    }

    #[inline(always)]
    fn offset(pointer: *mut T, at: isize) -> *mut T {
        pointer.wrapping_offset(at)
    }

    #[inline(always)]
    unsafe fn read(pointer: *mut T, at: isize) -> T {
        // SAFETY: the cell is inside the column, initialised, and not being written.
        unsafe { pointer.offset(at).read() }
    }

    #[inline(always)]
    unsafe fn write(self, pointer: *mut T, at: isize) {
        // SAFETY: the cell is inside the column, and nobody else reaches it.
        unsafe { pointer.offset(at).write(self) }
    }

    #[inline(always)]
    unsafe fn lend(pointer: *mut T, len: usize, f: impl FnOnce(*mut T)) {
        // A function pointer hides the call from the MIR inliner, which would drop `noalias`.
        let lend: fn(&mut [T], _) = lend_column;
        // SAFETY: the `len` cells are initialised, and reached only through this slice meanwhile.
        lend(unsafe { slice::from_raw_parts_mut(pointer, len) }, f);
    }
}

impl Tree for () {
    type Pointers = ();

    const ZEROED: () = ();
    const COLUMNS: usize = 0;
    const NULL: () = ();

    #[inline(always)]
    fn visit((): &mut (), _: usize, _: &mut impl FnMut(ColumnType, &mut *mut u8)) {}

    #[inline(always)]
    fn zip(
        (): Self::Pointers,
        (): Self::Pointers,
        _: usize,
        _: &mut impl FnMut(ColumnType, *mut u8, *mut u8),
    ) {
    }

    fn pour((): &(), _: usize, _: &mut impl Sink) {}

    #[inline(always)]
    fn offset((): (), _: isize) {}

    #[inline(always)]
    unsafe fn read((): (), _: isize) {}

    #[inline(always)]
    unsafe fn write(self, (): (), _: isize) {}

    #[inline(always)]
    unsafe fn lend((): (), _: usize, f: impl FnOnce(())) {
        f(());
    }
}

impl<A: Tree, B: Tree> Tree for (A, B) {
    type Pointers = (A::Pointers, B::Pointers);

    const ZEROED: Self = (A::ZEROED, B::ZEROED);
    const COLUMNS: usize = A::COLUMNS + B::COLUMNS;
    const NULL: Self::Pointers = (A::NULL, B::NULL);

    #[inline(always)]
    fn visit(
        (a, b): &mut Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, &mut *mut u8),
    ) {
        A::visit(a, width, f);
        B::visit(b, width, f);
    }

    #[inline(always)]
    fn zip(
        left: Self::Pointers,
        right: Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, *mut u8, *mut u8),
    ) {
        A::zip(left.0, right.0, width, f);
        B::zip(left.1, right.1, width, f);
    }

    #[inline]
    fn pour((a, b): &Self, first: usize, sink: &mut impl Sink) {
        A::pour(a, first, sink);
        B::pour(b, first + A::COLUMNS, sink);
    }

    #[inline(always)]
    fn offset((a, b): Self::Pointers, at: isize) -> Self::Pointers {
        (A::offset(a, at), B::offset(b, at))
    }

    #[inline(always)]
    unsafe fn read((a, b): Self::Pointers, at: isize) -> Self {
        // SAFETY: cell `at` of the pair is cell `at` of each half.
        unsafe { (A::read(a, at), B::read(b, at)) }
    }

    #[inline(always)]
    unsafe fn write(self, (a, b): Self::Pointers, at: isize) {
        // SAFETY: cell `at` of the pair is cell `at` of each half.
        unsafe {
            self.0.write(a, at);
            self.1.write(b, at);
        }
    }

    #[inline(always)]
    unsafe fn lend((a, b): Self::Pointers, len: usize, f: impl FnOnce(Self::Pointers)) {
        // SAFETY: the columns of the pair are those of its halves, which share no cell.
        unsafe {
            A::lend(
                a,
                len,
                #[inline(always)]
                |a| {
                    B::lend(
                        b,
                        len,
                        #[inline(always)]
                        |b| f((a, b)),
                    )
                },
            )
        }
    }
}

impl<A: Tree, const N: usize> Tree for [A; N] {
    type Pointers = A::Pointers;

    const ZEROED: Self = [A::ZEROED; N];
    const COLUMNS: usize = A::COLUMNS;
    const NULL: Self::Pointers = A::NULL;

    #[inline(always)]
    fn visit(
        pointers: &mut A::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, &mut *mut u8),
    ) {
        // A saturated width makes every allocation but an empty one fail its size check.
        A::visit(pointers, width.saturating_mul(N), f);
    }

    #[inline(always)]
    fn zip(
        left: Self::Pointers,
        right: Self::Pointers,
        width: usize,
        f: &mut impl FnMut(ColumnType, *mut u8, *mut u8),
    ) {
        A::zip(left, right, width.saturating_mul(N), f);
    }

    fn pour(items: &Self, first: usize, sink: &mut impl Sink) {
        items.iter().for_each(|item| A::pour(item, first, sink));
    }

    #[inline(always)]
    fn offset(pointers: A::Pointers, at: isize) -> A::Pointers {
        A::offset(pointers, at.wrapping_mul(N as isize))
    }

    #[inline(always)]
    unsafe fn read(pointers: A::Pointers, at: isize) -> Self {
        let items = Self::offset(pointers, at);
        // SAFETY: a cell of this tree is `N` consecutive cells of `A`.
        array::from_fn(
            #[inline(always)]
            |k| unsafe { A::read(items, k as isize) },
        )
    }

    #[inline(always)]
    unsafe fn write(self, pointers: A::Pointers, at: isize) {
        let items = Self::offset(pointers, at);
        for (k, item) in self.iter().enumerate() {
            // SAFETY: a cell of this tree is `N` consecutive cells of `A`.
            unsafe { item.write(items, k as isize) }
        }
    }

    #[inline(always)]
    unsafe fn lend(pointers: A::Pointers, len: usize, f: impl FnOnce(A::Pointers)) {
        match len.checked_mul(N) {
            // SAFETY: `len` cells of this tree are `len * N` cells of `A`.
            Some(len @ 1..) => unsafe { A::lend(pointers, len, f) },
            // The columns hold no bytes, so there is nothing to lend.
            _ => f(pointers),
        }
    }
}
