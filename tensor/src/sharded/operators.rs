//! Rust's operators, which never communicate.

use super::tensor::{Local, Sharded};
use crate::element::Element;
use crate::ops::apply::{assign, binary, unary};
use crate::scalar::{Bitwise, Number, Scalar};
use crate::shape::{self, Absorb, Axis, Layout, Shape, Strided};
use crate::storage::Storage;
use crate::tensor::trace::Op;
use crate::tensor::{Operand, Tensor, View};
use std::ops::{
    Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign,
};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

/// The right side of an operator on a [`Sharded`]: a scalar, a `Sharded` of the same shape and split,
/// or a whole tensor that broadcasts to the shape. The trait is sealed.
///
/// ```
/// # use tensor::{prelude::*, sharded::*};
/// Team::threads(2, |team| {
///     let mut x = Sharded::<i32, Shape![3, 2], 0>::full(team, 1);
///     x += tensor![10, 20];
///     assert_eq!((&x * &x - 1).sum(), 3 * (120 + 440));
/// });
/// ```
#[diagnostic::on_unimplemented(
    message = "cannot combine `{Self}` with a tensor of `{T}` that has the shape `{S}` and is split along axis {A}",
    label = "this needs a scalar, a tensor that broadcasts, or the same shape and split",
    note = "`resplit` changes the axis that is split"
)]
pub trait ShardedOperand<T: Element, S: Shape, const A: isize>: Piece<T, S, A> {}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Shape, const A: isize, R: Piece<T, S, A>> ShardedOperand<T, S, A> for R {}

pub trait Piece<T: Element, S: Shape, const A: isize> {
    type Piece<'a>: Operand<T>
    where
        Self: 'a;

    /// The part that goes with this rank's block of `left`.
    #[track_caller]
    fn piece(&self, left: &Sharded<T, S, A>) -> Self::Piece<'_>;
}

impl<T: Scalar, S: Shape, const A: isize> Piece<T, S, A> for T {
    type Piece<'a> = T;

    fn piece(&self, _: &Sharded<T, S, A>) -> T {
        *self
    }
}

macro_rules! pieces {
    ($($and:tt)?) => {
        impl<T: Element, S: Axis<A>, const A: isize> Piece<T, S, A> for $($and)? Sharded<T, S, A> {
            type Piece<'a> = View<'a, T, Local<S, A>> where Self: 'a;

            fn piece(&self, left: &Sharded<T, S, A>) -> Self::Piece<'_> {
                left.team.check_is(&self.team);
                let _: S = shape::broadcast_shapes(left.shape, self.shape);
                self.local()
            }
        }

        impl<T: Element, S: Axis<A> + Absorb<R>, const A: isize, R: Shape, B: Storage, L: Layout> Piece<T, S, A>
            for $($and)? Tensor<T, R, B, L>
        {
            type Piece<'a> = View<'a, T, Local<S, A>, Strided> where Self: 'a;

            fn piece(&self, left: &Sharded<T, S, A>) -> Self::Piece<'_> {
                let _: S = shape::broadcast_shapes(left.shape, self.shape());
                self.view().stretch(left.shape).narrowed(S::POSITION, left.block())
            }
        }
    };
}
pieces!();
pieces!(&);

macro_rules! operators {
    ($($Class:ident: $Op:ident $op:ident, $Assign:ident $assign:ident, $f:ident;)*) => {$(
        impl<T: $Class, S: Axis<A>, const A: isize, R: ShardedOperand<T, S, A>> $Op<R> for &Sharded<T, S, A> {
            type Output = Sharded<T, S, A>;

            #[track_caller]
            fn $op(self, other: R) -> Self::Output {
                let local: Tensor<T, Local<S, A>> = binary(&Op::Refused, self.local(), other.piece(self), T::$f);
                Sharded::new(&self.team, self.shape, local)
            }
        }

        impl<T: $Class, S: Axis<A>, const A: isize, R: ShardedOperand<T, S, A>> $Op<R> for Sharded<T, S, A> {
            type Output = Self;

            #[track_caller]
            fn $op(mut self, other: R) -> Self {
                self.$assign(other);
                self
            }
        }

        impl<T: $Class, S: Axis<A>, const A: isize, R: ShardedOperand<T, S, A>> $Assign<R> for Sharded<T, S, A> {
            #[track_caller]
            fn $assign(&mut self, other: R) {
                let piece = other.piece(self);
                assign(self.local_mut(), piece, T::$f);
            }
        }
    )*};
}

operators! {
    Number: Add add, AddAssign add_assign, plus;
    Number: Sub sub, SubAssign sub_assign, minus;
    Number: Mul mul, MulAssign mul_assign, times;
    Number: Div div, DivAssign div_assign, divide;
    Number: Rem rem, RemAssign rem_assign, modulo;
    Bitwise: BitAnd bitand, BitAndAssign bitand_assign, bit_and;
    Bitwise: BitOr bitor, BitOrAssign bitor_assign, bit_or;
    Bitwise: BitXor bitxor, BitXorAssign bitxor_assign, bit_xor;
}

macro_rules! prefixes {
    ($($Class:ident: $Op:ident $op:ident, $f:ident;)*) => {$(
        impl<T: $Class, S: Shape, const A: isize> $Op for &Sharded<T, S, A> {
            type Output = Sharded<T, S, A>;

            fn $op(self) -> Self::Output {
                Sharded::new(&self.team, self.shape, unary(&Op::Refused, &self.cells, T::$f))
            }
        }

        impl<T: $Class, S: Shape, const A: isize> $Op for Sharded<T, S, A> {
            type Output = Self;

            fn $op(self) -> Self {
                Self::new(&self.team, self.shape, unary(&Op::Refused, self.cells, T::$f))
            }
        }
    )*};
}

prefixes! {
    Number: Neg neg, negated;
    Bitwise: Not not, bit_not;
}
