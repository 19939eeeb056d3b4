//! The element that stands for an enum with `#[derive(Data)]` and `#[tensor(discriminants)]`.

use super::{Element, Type};
use std::marker::PhantomData;

/// An enum that is stored as its discriminants.
pub trait Coded: 'static {
    /// A sum, in which each variant has a code.
    fn description() -> Type;
}

/// The position of a variant of `T`. Unlike `T`, it is surely `Copy`.
pub struct Tag<T>(u8, PhantomData<fn() -> T>);

impl<T> Copy for Tag<T> {}

impl<T> Clone for Tag<T> {
    fn clone(&self) -> Self {
        *self
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<T: Coded> Element for Tag<T> {
    type Leaves = u8;

    fn element_type() -> Type {
        T::description()
    }

    fn into_leaves(self) -> u8 {
        self.0
    }

    fn from_leaves(position: u8) -> Self {
        Self(position, PhantomData)
    }
}
