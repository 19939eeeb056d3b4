//! Signs, neighbouring floats, and division that rounds down.

use super::adapt;
use super::apply::{binary, mapped, unary};
use crate::scalar::function::{Function, Trunc};
use crate::scalar::{Arithmetic, Float, Number, Scalar, cast, is_nan, same_type, with_float};
use crate::shape::{Broadcast, Broadcasted, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op, Unary};
use crate::tensor::{Operand, Tensor};

#[inline(always)]
fn sign<T: Number>(x: T) -> T {
    let other = if x < T::ZERO {
        T::negated(T::ONE)
    } else {
        T::magnitude(x)
    };
    if x > T::ZERO { T::ONE } else { other }
}

#[inline(always)]
fn signbit<T: Float>(x: T) -> bool {
    with_float!(T::TYPE, F => same_type::<T, F>(x).is_sign_negative(), else unreachable!())
}

#[inline(always)]
fn copysign<T: Float>(x: T, y: T) -> T {
    if signbit(y) {
        -T::magnitude(x)
    } else {
        T::magnitude(x)
    }
}

#[inline(always)]
fn reciprocal<T: Float>(x: T) -> T {
    T::ONE / x
}

#[inline(always)]
fn nextafter<T: Float>(x: T, y: T) -> T {
    let [outwards, inwards]: [T; 2] = with_float!(T::TYPE, F => {
        let bits = same_type::<T, F>(x).to_bits();
        same_type([F::from_bits(bits.wrapping_add(1)), F::from_bits(bits.wrapping_sub(1))])
    }, else unreachable!());
    let moved = if (x < y) == (x > T::ZERO) {
        outwards
    } else {
        inwards
    };
    let moved = if x == T::ZERO {
        copysign(outwards, y)
    } else {
        moved
    };
    let moved = if x == y { y } else { moved };
    if is_nan(x) | is_nan(y) { x + y } else { moved }
}

/// Whether the quotient that leaves `rest` was rounded up, towards zero.
#[inline(always)]
fn was_rounded_up<T: Number>(rest: T, divisor: T) -> bool {
    rest != T::ZERO && (rest < T::ZERO) != (divisor < T::ZERO)
}

#[inline(always)]
fn remainder<T: Number>(x: T, y: T) -> T {
    let rest = T::modulo(x, y);
    if was_rounded_up(rest, y) {
        T::plus(rest, y)
    } else if const { T::TYPE.is_float() } && rest == T::ZERO {
        T::times(T::ZERO, sign(y))
    } else {
        rest
    }
}

#[inline(always)]
fn floor_divide<T: Number>(x: T, y: T) -> T {
    if const { !T::TYPE.is_float() } {
        return T::minus(T::divide(x, y), cast(was_rounded_up(T::modulo(x, y), y)));
    }
    let (x, y): (T::Wide, T::Wide) = (cast(x), cast(y));
    let (rest, x, y): (f64, f64, f64) = (cast(Arithmetic::modulo(x, y)), cast(x), cast(y));
    // `x / y` may round up to a whole number, as 1 / 0.1 does. Without the rest it is near one.
    let whole = ((x - rest) / y).round() - f64::from(was_rounded_up(rest, y));
    cast(if y == 0.0 {
        x / y
    } else {
        whole.copysign(x / y)
    })
}

macro_rules! of_two {
    ($($(#[$doc:meta])* $name:ident: $Class:ident, $rule:expr, $x:literal, $y:literal => $z:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// # Panics
        ///
        /// If run-time lengths differ.
        ///
        /// ```
        /// # use tensor::prelude::*;
        #[doc = concat!("assert_eq!(tensor!", $x, ".", stringify!($name), "(", $y, "), tensor!", $z, ");")]
        /// ```
        #[inline]
        #[must_use]
        #[track_caller]
        pub fn $name<R: Operand<T>>(self, other: R) -> Tensor<T, Broadcasted<S, R::Shape>>
        where
            T: $Class,
            S: Broadcast<R::Shape>,
        {
            binary(&$rule, self, other, $name)
        }
    )*};
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// -1, 0 or 1 for each cell. NaN stays.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-7, 0, 3].sign(), tensor![-1, 0, 1]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "signum")]
    pub fn sign(self) -> Tensor<T, S>
    where
        T: Number,
    {
        unary(&Op::Flat, self, sign)
    }

    /// Where the sign bit is set, as it is in -0.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-0.0, 0.0].signbit(), tensor![true, false]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn signbit(&self) -> Tensor<bool, S>
    where
        T: Float,
    {
        mapped(self.shape(), (self.detached(),), adapt::one(signbit))
    }

    /// Rounds each cell towards zero, to a whole number.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![-1.5, 1.5].trunc(), tensor![-1.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    pub fn trunc(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Flat, self, Trunc::anywhere)
    }

    /// One divided by each cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![4.0, -0.5].reciprocal(), tensor![0.25, -2.0]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "recip")]
    pub fn reciprocal(self) -> Tensor<T, S>
    where
        T: Float,
    {
        unary(&Op::Unary(Unary::Reciprocal), self, reciprocal)
    }

    of_two! {
        /// The magnitude of `self` with the sign of `other`, which broadcasts.
        copysign: Float, Op::Binary(Binary::Copysign), "[2.0, -3.0]", "-0.0" => "[-2.0, -3.0]";
        /// The float next to each cell in the direction of `other`, which broadcasts.
        nextafter: Float, Op::Binary(Binary::Nextafter), "[1.0, 0.0]", "2.0" => "[1.0 + f64::EPSILON, 5e-324]";
        /// The quotient rounded down, as by Python's `//`. An integer divided by zero is zero.
        #[doc(alias = "div_floor")]
        floor_divide: Number, Op::Flat, "[7, -7]", "2" => "[3, -4]";
        /// What [`floor_divide`](Self::floor_divide) leaves, with the sign of `other`, as by Python's `%`.
        #[doc(alias = "mod")]
        remainder: Number, Op::Binary(Binary::Remainder), "[7, -7]", "3" => "[1, 2]";
    }
}
