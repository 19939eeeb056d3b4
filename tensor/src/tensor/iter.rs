//! Visiting every cell, in row-major order.
#![allow(unsafe_code)]

use super::{Tensor, View, make::advance};
use crate::element::{Element, Pointers, Tree};
use crate::kernels::walk::{Offsets, Walk};
use crate::kernels::{Loop, dispatch_loop};
use crate::shape::{Layout, Shape};
use crate::storage::{Storage, Writable};
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// The values of a tensor, in row-major order. [`Tensor::iter`] makes it.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Iter<'a, T: Element> {
    /// Those of a view that is borrowed for `'a`.
    pointers: Pointers<T>,
    /// The starts of the rows after the current one.
    rows: Offsets<1>,
    row_len: usize,
    step: isize,
    /// The next of the `left` cells that remain in the current row.
    at: isize,
    left: usize,
    borrow: PhantomData<&'a ()>,
}

// SAFETY: it is a `View` and a position.
unsafe impl<T: Element> Send for Iter<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Element> Sync for Iter<'_, T> {}

impl<T: Element> Iterator for Iter<'_, T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        while self.left == 0 {
            [self.at] = self.rows.next()?;
            self.left = self.row_len;
        }
        // SAFETY: the walk visits the view's cells.
        let leaves = unsafe { T::Leaves::read(self.pointers, self.at) };
        self.at = self.at.wrapping_add(self.step);
        self.left -= 1;
        Some(T::from_leaves(leaves))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.left + self.rows.len() * self.row_len;
        (len, Some(len))
    }

    #[inline]
    fn fold<A, F: FnMut(A, T) -> A>(mut self, mut total: A, mut f: F) -> A {
        loop {
            for cell in 0..self.left as isize {
                // SAFETY: the walk visits the view's cells.
                let leaves = unsafe { T::Leaves::read(self.pointers, self.at + cell * self.step) };
                total = f(total, T::from_leaves(leaves));
            }
            let Some([at]) = self.rows.next() else {
                return total;
            };
            (self.at, self.left) = (at, self.row_len);
        }
    }
}

impl<T: Element> ExactSizeIterator for Iter<'_, T> {}

impl<T: Element> FusedIterator for Iter<'_, T> {}

impl<T: Element> fmt::Debug for Iter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

impl<'a, T: Element, S: Shape, L: Layout> IntoIterator for View<'a, T, S, L> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        let mut walk = self.walk();
        let (row_len, [step]) = walk.pop();
        let (pointers, rows) = (self.pointers(), walk.offsets());
        Iter {
            pointers,
            rows,
            row_len,
            step,
            at: 0,
            left: 0,
            borrow: PhantomData,
        }
    }
}

impl<'a, T: Element, S: Shape, B: Storage, L: Layout> IntoIterator for &'a Tensor<T, S, B, L> {
    type Item = T;
    type IntoIter = Iter<'a, T>;

    #[inline]
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    #[inline]
    pub(crate) fn walk(&self) -> Walk<1> {
        Walk::new(self.sizes().as_ref(), [self.strides().as_ref()])
    }

    /// The values, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert!(tensor![[1, 2], [3, 4]].t().iter().eq([1, 3, 2, 4]));
    /// ```
    #[inline]
    pub fn iter(&self) -> Iter<'_, T> {
        self.view().into_iter()
    }

    /// Each index with its value, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[0, 7], [9, 0]];
    /// let nonzero = x.indexed_iter().filter(|&(_, value)| value != 0);
    /// assert!(nonzero.eq([([0, 1], 7), ([1, 0], 9)]));
    /// ```
    #[inline]
    pub fn indexed_iter(&self) -> impl ExactSizeIterator<Item = (S::Index, T)> {
        let (sizes, mut next) = (self.sizes(), S::Index::default());
        self.iter().map(move |value| {
            let index = next;
            advance(next.as_mut(), sizes.as_ref());
            (index, value)
        })
    }

    /// Copies the values out, in row-major order.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].to_vec(), [1, 2, 3, 4]);
    /// ```
    #[must_use]
    pub fn to_vec(&self) -> Vec<T> {
        collect(self.iter())
    }

    /// Lets `f` change each value, in row-major order.
    ///
    /// The loop is compiled for each [`SimdLevel`](crate::SimdLevel), and vectorises across cells
    /// if `f` is plain arithmetic and choices.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut pairs = tensor![(1, 10), (2, 20)];
    /// pairs.for_each_mut(|(a, b)| *a += *b);
    /// assert_eq!(pairs, tensor![(11, 10), (22, 20)]);
    /// ```
    #[inline]
    pub fn for_each_mut(&mut self, f: impl FnMut(&mut T))
    where
        B: Writable,
    {
        let mut walk = self.walk();
        let (len, [step]) = walk.pop();
        dispatch_loop(UpdateRows::<T, _> {
            pointers: self.pointers(),
            rows: walk.offsets(),
            len,
            step,
            f,
        });
    }

    /// Writes `value` to every cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![1, 2, 3];
    /// x.view_mut().slice::<0>(1..).fill(0);
    /// assert_eq!(x, tensor![1, 0, 0]);
    /// ```
    #[inline]
    pub fn fill(&mut self, value: T)
    where
        B: Writable,
    {
        self.for_each_mut(set_to(value));
    }
}

/// Written where no shape is in scope, so that its loop is compiled once for each element.
fn set_to<T: Copy>(value: T) -> impl Fn(&mut T) {
    move |cell| *cell = value
}

/// The rows of a tensor that is mutably borrowed, each of `len` cells that lie `step` apart.
struct UpdateRows<T: Element, F> {
    pointers: Pointers<T>,
    rows: Offsets<1>,
    len: usize,
    step: isize,
    f: F,
}

impl<T: Element, F: FnMut(&mut T)> Loop for UpdateRows<T, F> {
    #[inline(always)]
    fn run<Level>(self) {
        let (len, mut f) = (self.len, self.f);
        for [row] in self.rows {
            let row = T::Leaves::offset(self.pointers, row);
            // SAFETY: these are a row of the tensor's cells, which nothing else reaches.
            unsafe {
                match self.step {
                    1 => T::Leaves::lend(
                        row,
                        len,
                        #[inline(always)]
                        |row| update(row, len, 1, &mut f),
                    ),
                    step => update(row, len, step, &mut f),
                }
            }
        }
    }
}

fn collect<T: Element>(values: Iter<'_, T>) -> Vec<T> {
    let (len, mut all) = (values.len(), Vec::with_capacity(values.len()));
    let room = &mut all.spare_capacity_mut()[..len];
    values
        .enumerate()
        .for_each(|(at, value)| _ = room[at].write(value));
    // SAFETY: `Iter` reports its length truly, so that many values were written.
    unsafe { all.set_len(len) };
    all
}

/// # Safety
///
/// The `len` cells that lie `step` apart are initialised, and nothing else reaches them.
#[inline(always)]
unsafe fn update<T: Element>(
    row: Pointers<T>,
    len: usize,
    step: isize,
    f: &mut impl FnMut(&mut T),
) {
    for cell in 0..len as isize {
        // SAFETY: the caller's promise.
        unsafe {
            let mut value = T::from_leaves(T::Leaves::read(row, cell * step));
            f(&mut value);
            value.into_leaves().write(row, cell * step);
        }
    }
}
