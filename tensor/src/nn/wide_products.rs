//! Matrix products whose result has a wider type than an operand.

use crate::kernels::DynView;
use crate::kernels::matmul::{matmul_bytes, matmul_into_f32};
use crate::ops::matmul::product_shape;
use crate::scalar::Scalar;
use crate::shape::{Layout, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Op, step};
use crate::tensor::{Operand, Tensor};
use half::{bf16, f16};

/// Values of this type can multiply weights of `W`, into a type that holds their sums. The trait is sealed.
///
/// | Left | Right | Sum |
/// |---|---|---|
/// | `f32`, or the right's type | `f16`, `bf16` | `f32` |
/// | `i8`, `u8` | `i8` | `i32` |
#[diagnostic::on_unimplemented(
    message = "there is no wide product of `{Self}` and `{W}`",
    note = "f32 multiplies f16 and bf16, each of those itself, and i8 and u8 multiply i8",
    note = "`matmul` multiplies any number type by itself"
)]
pub trait WideProduct<W: Scalar>: Scalar + Sealed<W> {
    /// The type of the result.
    type Sum: Scalar;

    #[doc(hidden)]
    fn __multiply<S: Shape>(a: Operands<'_, Self, W>, shape: S) -> Tensor<Self::Sum, S>;
}

pub trait Sealed<W> {}

pub struct Operands<'a, A: Scalar, B: Scalar>(DynView<'a, A>, DynView<'a, B>);

macro_rules! products {
    ($($kernel:ident -> $Sum:ty: $(($A:ty, $B:ty))*;)*) => {$($(
        impl Sealed<$B> for $A {}

        #[diagnostic::do_not_recommend]
        impl WideProduct<$B> for $A {
            type Sum = $Sum;

            #[track_caller]
            fn __multiply<S: Shape>(Operands(a, b): Operands<'_, $A, $B>, shape: S) -> Tensor<$Sum, S> {
                let mut product = Tensor::zeros_shaped(shape);
                $kernel(product.as_mut_slice(), &a, &b);
                product
            }
        }
    )*)*};
}

products! {
    matmul_into_f32 -> f32: (f32, f16) (f32, bf16) (f16, f16) (bf16, bf16);
    matmul_bytes -> i32: (i8, i8) (u8, i8);
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`matmul`](Self::matmul) by narrow weights, into a [wide type](WideProduct). The weights are widened
    /// as they are read, so there is no converted copy of them.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(tensor![[100i8, 100]].matmul_wide(tensor![[100i8], [-1]]), tensor![[9900]]);
    /// assert_eq!(tensor![1.001f32].matmul_wide(tensor![[bf16::ONE]]), tensor![1.001]);
    /// ```
    #[must_use]
    #[track_caller]
    pub fn matmul_wide<W: Scalar, R: Operand<W>>(
        &self,
        weights: R,
    ) -> Tensor<T::Sum, <S as Matmul<R::Shape>>::Output>
    where
        T: WideProduct<W>,
        S: Matmul<R::Shape>,
    {
        let weights = weights.as_view();
        let product = T::__multiply(
            Operands(self.detached(), weights.detached()),
            product_shape(self.shape(), weights.shape()),
        );
        step!(Op::Matmul, self, weights).finish(product)
    }
}
