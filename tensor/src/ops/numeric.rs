//! The elements that the arithmetic operators take.
//!
//! A second impl of each operator, for complex numbers, would keep rustc from inferring the element
//! type of `-x.astype()`, in any program whose dependencies turn that feature on. So both kinds share one.

use crate::element::Element;
use crate::scalar::Number;

/// An element that has `+`, `-`, `*` and `/`: a [`Number`], or a `Complex` one with the feature
/// `complex`. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number type",
    note = "`astype` converts a tensor of bool and `count_true` counts it; `fields` gives the columns of a record"
)]
pub trait Numeric: Element + Operators {}

/// The working half of [`Numeric`].
pub trait Operators: Sized {
    fn __plus(a: Self, b: Self) -> Self;
    fn __minus(a: Self, b: Self) -> Self;
    fn __times(a: Self, b: Self) -> Self;
    fn __divide(a: Self, b: Self) -> Self;
    fn __negated(a: Self) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Number> Numeric for T {}

macro_rules! forward {
    ($($name:ident $to:ident($($argument:ident),*);)*) => {$(
        #[inline(always)]
        fn $name($($argument: Self),*) -> Self {
            T::$to($($argument),*)
        }
    )*};
}

impl<T: Number> Operators for T {
    forward! {
        __plus plus(a, b);
        __minus minus(a, b);
        __times times(a, b);
        __divide divide(a, b);
        __negated negated(a);
    }
}
