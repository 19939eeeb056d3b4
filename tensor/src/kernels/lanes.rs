//! The vectors that a user's [`Kernel`](super::Kernel) computes on.
//!
//! They are arrays that the compiler keeps in vector registers, and not pulp's types. A pulp vector
//! outside an inlined dispatch turns each operation into a call, which users should not have to
//! know; an array merely falls back to baseline instructions.

use crate::scalar::{Number, is_nan};
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Sub};

/// One register of `f32` at the widest level, and a few at the others.
pub(super) const WIDTH: usize = 16;

/// Several numbers that are computed on at once, inside a [`Kernel`](crate::Kernel).
///
/// `+`, `-`, `*`, `/` and the methods work lane by lane, as they do on tensors, and take a vector
/// or a number on the right.
///
/// ```
/// use tensor::Lanes;
///
/// let x = -(Lanes::splat(3.0f32) * 2.0 - 1.0) / Lanes::splat(2.0);
/// assert_eq!(x, Lanes::splat(-2.5));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lanes<T>(pub(super) [T; WIDTH]);

/// One truth value for each lane of a [`Lanes`]. It has `&`, `|`, `^` and `!`.
///
/// ```
/// use tensor::Lanes;
///
/// let x = Lanes::splat(5);
/// assert_eq!((x.greater(0) & !x.equal(7)).select(x, 0), x);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask([bool; WIDTH]);

/// A plain loop, since `array::map` and `from_fn` are not always inlined.
macro_rules! each {
    ($lane:ident => $value:expr, $zero:expr) => {{
        let mut values = [$zero; WIDTH];
        #[allow(clippy::needless_range_loop)]
        for $lane in 0..WIDTH {
            values[$lane] = $value;
        }
        values
    }};
}

macro_rules! comparisons {
    ($($name:ident $operator:tt $example:literal;)*) => {$(
        #[doc = concat!("The lanes in which `self ", stringify!($operator), " other`.")]
        ///
        /// ```
        /// # use tensor::Lanes;
        #[doc = concat!("let mask = Lanes::splat(1).", stringify!($name), "(", $example, ");")]
        /// assert_eq!(mask.select(7, 0), Lanes::splat(7));
        /// ```
        #[inline(always)]
        #[must_use]
        pub fn $name(self, other: impl Into<Self>) -> Mask {
            let other = other.into();
            Mask(each!(lane => self.0[lane] $operator other.0[lane], false))
        }
    )*};
}

impl<T: Number> Lanes<T> {
    /// `value` in every lane. See [`Lanes`] for an example.
    #[inline(always)]
    #[must_use]
    pub fn splat(value: T) -> Self {
        Self([value; WIDTH])
    }

    /// `f` of each lane. It vectorises if `f` is plain arithmetic, or from [`math`](crate::math).
    ///
    /// ```
    /// # use tensor::Lanes;
    /// assert_eq!(Lanes::splat(9.0f32).map(f32::sqrt), Lanes::splat(3.0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn map(self, f: impl Fn(T) -> T) -> Self {
        Self(each!(lane => f(self.0[lane]), T::ZERO))
    }

    comparisons! {
        equal == "1";
        not_equal != "2";
        less < "2";
        less_equal <= "1";
        greater > "0";
        greater_equal >= "1";
    }

    /// The greater of each pair, or NaN if either is.
    ///
    /// ```
    /// # use tensor::Lanes;
    /// assert_eq!(Lanes::splat(-1).maximum(0), Lanes::splat(0));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn maximum(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        (self.greater(other) | self.nans()).select(self, other)
    }

    /// The lesser of each pair, or NaN if either is.
    ///
    /// ```
    /// # use tensor::Lanes;
    /// assert_eq!(Lanes::splat(9).minimum(6), Lanes::splat(6));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn minimum(self, other: impl Into<Self>) -> Self {
        let other = other.into();
        (self.less(other) | self.nans()).select(self, other)
    }

    #[inline(always)]
    fn nans(self) -> Mask {
        Mask(each!(lane => is_nan(self.0[lane]), false))
    }
}

impl<T: Number> From<T> for Lanes<T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self::splat(value)
    }
}

impl Mask {
    /// `yes` in the lanes that are set, and `no` in the others. See [`Mask`] for an example.
    #[inline(always)]
    #[must_use]
    pub fn select<T: Number>(self, yes: impl Into<Lanes<T>>, no: impl Into<Lanes<T>>) -> Lanes<T> {
        let (yes, no) = (yes.into(), no.into());
        Lanes(
            each!(lane => std::hint::select_unpredictable(self.0[lane], yes.0[lane], no.0[lane]), T::ZERO),
        )
    }
}

macro_rules! arithmetic {
    ($($Op:ident $op:ident $f:ident;)*) => {$(
        impl<T: Number, R: Into<Self>> $Op<R> for Lanes<T> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: R) -> Self {
                let other = other.into();
                Self(each!(lane => T::$f(self.0[lane], other.0[lane]), T::ZERO))
            }
        }
    )*};
}
arithmetic! {
    Add add plus;
    Sub sub minus;
    Mul mul times;
    Div div divide;
}

impl<T: Number> Neg for Lanes<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.map(T::negated)
    }
}

macro_rules! logic {
    ($($Op:ident $op:ident;)*) => {$(
        impl $Op for Mask {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(each!(lane => self.0[lane].$op(other.0[lane]), false))
            }
        }
    )*};
}
logic! {
    BitAnd bitand;
    BitOr bitor;
    BitXor bitxor;
}

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each!(lane => !self.0[lane], false))
    }
}
