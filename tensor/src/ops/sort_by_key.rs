//! Sorting records by their columns.

use crate::element::Element;
use crate::kernels::sort::{Direction, KeyColumns};
use crate::shape::{Along, Layout, OneAxis, Shape};
use crate::storage::{Ref, Storage};
use crate::tensor::{Record, Tensor};
use std::cmp::Reverse;

/// What a table of shape `S` can be sorted by: a column, a [`Reverse`] of a key, or a tuple of up to
/// eight keys. The trait is sealed.
///
/// A column is a tensor of the shape `S`, or a reference to one. Its elements are ordered as a derived
/// `Ord` would order them, so `None` is first. NaN is last, and the two zeros tie.
#[diagnostic::on_unimplemented(
    message = "cannot sort a table of shape `{S}` by `{Self}`",
    label = "a key is a column of that shape, a `Reverse` of a key, or a tuple of keys"
)]
pub trait SortKey<S> {
    #[doc(hidden)]
    #[track_caller]
    fn __push(&self, keys: &mut KeyColumns, direction: Direction);
}

#[diagnostic::do_not_recommend]
impl<T: Element, S, R: Along<0, S>, B: Storage, L: Layout> SortKey<S> for Tensor<T, R, B, L> {
    fn __push(&self, keys: &mut KeyColumns, direction: Direction) {
        keys.push(&self.detached(), direction);
    }
}

#[diagnostic::do_not_recommend]
impl<S, K: SortKey<S>> SortKey<S> for &K {
    fn __push(&self, keys: &mut KeyColumns, direction: Direction) {
        K::__push(self, keys, direction);
    }
}

#[diagnostic::do_not_recommend]
impl<S, K: SortKey<S>> SortKey<S> for Reverse<K> {
    fn __push(&self, keys: &mut KeyColumns, direction: Direction) {
        self.0.__push(keys, direction.reversed());
    }
}

macro_rules! tuples {
    ($($K:ident $key:ident)*) => {
        #[allow(non_snake_case)]
        #[diagnostic::do_not_recommend]
        impl<S, $($K: SortKey<S>),*> SortKey<S> for ($($K,)*) {
            fn __push(&self, keys: &mut KeyColumns, direction: Direction) {
                let ($($key,)*) = self;
                $($key.__push(keys, direction);)*
            }
        }
    };
}
crate::shape::ranks!(tuples);

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// A copy of a table, in the order of the [key](SortKey) that `key` makes of its
    /// [`fields`](Self::fields). Ties keep their order.
    ///
    /// # Panics
    ///
    /// If a column of the key has another run-time length.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// use std::cmp::Reverse;
    ///
    /// #[derive(Element, Clone, Copy)]
    /// struct Trade { day: u8, price: f32 }
    ///
    /// let trade = |day, price| Trade { day, price };
    /// let trades = tensor![trade(2, 5.0), trade(1, 3.0), trade(1, 4.0)];
    /// let sorted = trades.sort_by_key(|t| (t.day, Reverse(t.price)));
    /// assert_eq!(sorted.fields().price, tensor![4.0, 3.0, 5.0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "sort_values")]
    pub fn sort_by_key<'a, K: SortKey<S>>(
        &'a self,
        key: impl FnOnce(T::Fields<S, Ref<'a>, L>) -> K,
    ) -> Tensor<T, S>
    where
        T: Record,
        S: OneAxis,
    {
        self.taken(self.shape(), 0, self.argsort_by_key(key).erased())
    }

    /// The positions from which [`sort_by_key`](Self::sort_by_key) takes its rows.
    ///
    /// # Panics
    ///
    /// If a column of the key has another run-time length.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let pairs = tensor![(1, 9.0), (0, 7.0), (1, 8.0)];
    /// assert_eq!(pairs.argsort_by_key(|columns| columns), tensor![1, 2, 0]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "lexsort")]
    pub fn argsort_by_key<'a, K: SortKey<S>>(
        &'a self,
        key: impl FnOnce(T::Fields<S, Ref<'a>, L>) -> K,
    ) -> Tensor<i64, S>
    where
        T: Record,
        S: OneAxis,
    {
        let (mut keys, mut order) = (
            KeyColumns::new(self.len()),
            Tensor::zeros_shaped(self.shape()),
        );
        key(self.fields()).__push(&mut keys, Direction::Ascending);
        keys.order(order.as_mut_slice());
        order
    }
}
