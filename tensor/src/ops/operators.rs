//! Rust's operators and their assigning forms.

use super::apply::{assign, binary, unary};
use super::numeric::{Numeric, Operators};
use crate::element::Element;
use crate::scalar::{Arithmetic, Bitwise, Integer, Logic, Number, Shift, for_types};
use crate::shape::{Absorb, Broadcast, Broadcasted, Layout, Shape};
use crate::storage::{Storage, Writable};
use crate::tensor::trace::{Binary, Op, Unary};
use crate::tensor::{Operand, Tensor, ViewMut};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};
use std::ops::{Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign};

/// `B: Writable`, as a bound on the right operand. As a bound on `B` it would hide the operator
/// from read-only tensors, and rustc would say only that, without `Writable`'s remedy.
pub trait WrittenTo<B: Storage> {
    fn target<T: Element, S: Shape, L: Layout>(
        tensor: &mut Tensor<T, S, B, L>,
    ) -> ViewMut<'_, T, S, L>;
}

impl<R, B: Writable> WrittenTo<B> for R {
    #[inline(always)]
    fn target<T: Element, S: Shape, L: Layout>(
        tensor: &mut Tensor<T, S, B, L>,
    ) -> ViewMut<'_, T, S, L> {
        tensor.view_mut()
    }
}

macro_rules! operators {
    ($Class:ident, and on the left any $Scalars:ident;
        $($(#[$doc:meta])* $Op:ident $op:ident, $Assign:ident $assign:ident: $f:ident, $rule:expr;)*) => {$(
        operators!(@tensor $(#[$doc])* $Op $op $Class $f, $rule, Tensor<T, S, B, L>);
        operators!(@tensor $Op $op $Class $f, $rule, &Tensor<T, S, B, L>);
        for_types!($Scalars, operators, @scalars $Op $op $f, $rule,);

        impl<T: $Class, S: Shape, B: Storage, L: Layout, R: Operand<T>> $Assign<R> for Tensor<T, S, B, L>
        where
            S: Absorb<R::Shape>,
            R: WrittenTo<B>,
        {
            #[inline]
            #[track_caller]
            fn $assign(&mut self, other: R) {
                assign(R::target(self), other, T::$f);
            }
        }
    )*};
    (@tensor $(#[$doc:meta])* $Op:ident $op:ident $Class:ident $f:ident, $rule:expr, $left:ty) => {
        $(#[$doc])*
        impl<T: $Class, S: Shape, B: Storage, L: Layout, R: Operand<T>> $Op<R> for $left
        where
            S: Broadcast<R::Shape>,
        {
            type Output = Tensor<T, Broadcasted<S, R::Shape>>;

            #[inline]
            #[track_caller]
            fn $op(self, other: R) -> Self::Output {
                binary(&$rule, self, other, T::$f)
            }
        }
    };
    // The orphan rule allows a scalar on the left only type by type.
    (@scalars $Op:ident $op:ident $f:ident, $rule:expr, [$($T:ty,)*]) => {$(
        operators!(@scalar $Op $op $f, $rule, $T, Tensor<$T, S, B, L>);
        operators!(@scalar $Op $op $f, $rule, $T, &Tensor<$T, S, B, L>);
    )*};
    (@scalar $Op:ident $op:ident $f:ident, $rule:expr, $T:ty, $right:ty) => {
        impl<S: Shape, B: Storage, L: Layout> $Op<$right> for $T {
            type Output = Tensor<$T, S>;

            #[inline]
            #[track_caller]
            fn $op(self, other: $right) -> Self::Output {
                binary(&$rule, self, other, <$T>::$f)
            }
        }
    };
}

operators! {
    Numeric, and on the left any Number;
    /// Adds cell by cell. Like every operator it broadcasts, takes a tensor, a reference, a view or
    /// a scalar on either side, and reuses the memory of an owned dense operand. Integers wrap, in
    /// every build.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let mut x = tensor![[1, 2], [3, 4]] + tensor![10, 20];
    /// x += 100;
    /// assert_eq!(x, tensor![[111, 122], [113, 124]]);
    /// ```
    Add add, AddAssign add_assign: __plus, Op::Binary(Binary::Add);
    /// Subtracts cell by cell.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(1.0 - tensor![0.25f32, 2.0], tensor![0.75, -1.0]);
    /// ```
    Sub sub, SubAssign sub_assign: __minus, Op::Binary(Binary::Sub);
    /// Multiplies cell by cell. [`matmul`](Tensor::matmul) is the matrix product.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![2, 3];
    /// assert_eq!(&x * &x, tensor![4, 9]);
    /// ```
    Mul mul, MulAssign mul_assign: __times, Op::Binary(Binary::Mul);
    /// Divides cell by cell. Integers round towards zero, and an integer divided by zero is zero.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![7, -7, 7] / tensor![2, 2, 0], tensor![3, -3, 0]);
    /// ```
    Div div, DivAssign div_assign: __divide, Op::Binary(Binary::Div);
}

operators! {
    Number, and on the left any Number;
    /// The remainder of a division, with the sign of the left side, as in Rust and NumPy's `fmod`.
    /// Division by zero leaves zero from an integer, and NaN from a float.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![7, -7, 7] % tensor![2, 2, 0], tensor![1, -1, 0]);
    /// ```
    Rem rem, RemAssign rem_assign: modulo, Op::Binary(Binary::Rem);
}

operators! {
    Bitwise, and on the left any Bitwise;
    /// Bitwise and, which for `bool` is logical and.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![1, 5, 9];
    /// assert_eq!(x.greater(2) & x.less(7), tensor![false, true, false]);
    /// ```
    BitAnd bitand, BitAndAssign bitand_assign: bit_and, Op::Refused;
    /// Bitwise or, which for `bool` is logical or.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0b01, 0b10] | 0b10, tensor![0b11, 0b10]);
    /// ```
    BitOr bitor, BitOrAssign bitor_assign: bit_or, Op::Refused;
    /// Bitwise exclusive or.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![0b01, 0b10] ^ 0b10, tensor![0b11, 0b00]);
    /// ```
    BitXor bitxor, BitXorAssign bitxor_assign: bit_xor, Op::Refused;
}

operators! {
    Integer, and on the left any Integer;
    /// Shifts left. A count that is negative, or not below the type's width, gives zero.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(3u8 << tensor![1u8, 7, 8], tensor![6, 128, 0]);
    /// ```
    Shl shl, ShlAssign shl_assign: shifted_left, Op::Refused;
    /// Shifts right, keeping the sign. A count that is negative, or not below the type's width,
    /// gives zero, or -1 for a negative value.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![8, -8, 8, -8] >> tensor![1, 1, 32, 32], tensor![4, -4, 0, -1]);
    /// ```
    Shr shr, ShrAssign shr_assign: shifted_right, Op::Refused;
}

macro_rules! prefixes {
    ($($(#[$doc:meta])* $Op:ident $op:ident, $Class:ident: $f:ident, $rule:expr;)*) => {$(
        prefixes!(@tensor $(#[$doc])* $Op $op $Class $f, $rule, Tensor<T, S, B, L>);
        prefixes!(@tensor $Op $op $Class $f, $rule, &Tensor<T, S, B, L>);
    )*};
    (@tensor $(#[$doc:meta])* $Op:ident $op:ident $Class:ident $f:ident, $rule:expr, $operand:ty) => {
        $(#[$doc])*
        impl<T: $Class, S: Shape, B: Storage, L: Layout> $Op for $operand {
            type Output = Tensor<T, S>;

            #[inline]
            #[track_caller]
            fn $op(self) -> Self::Output {
                unary(&$rule, self, T::$f)
            }
        }
    };
}

prefixes! {
    /// Negates each cell. Integers wrap, unsigned ones too.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(-tensor![1, -2], tensor![-1, 2]);
    /// ```
    Neg neg, Numeric: __negated, Op::Unary(Unary::Scale(-1.0));
    /// Inverts each bit, which for `bool` is logical not.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(!tensor![true, false], tensor![false, true]);
    /// ```
    Not not, Bitwise: bit_not, Op::Refused;
}
