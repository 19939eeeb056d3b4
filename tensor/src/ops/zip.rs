//! A user's function over several tensors, in one pass.

use super::adapt;
use super::apply::{aligned, mapped};
use crate::element::Element;
use crate::kernels::{Kernel, elementwise};
use crate::scalar::Number;
use crate::shape::{self, Absorb, Broadcast, Broadcasted, Layout, Shape};
use crate::storage::{Storage, Writable};
use crate::tensor::{Operand, Tensor};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// Lines up one to six tensors or scalars, so that a function runs over them in one pass.
///
/// The operands broadcast, and may have any element types, records too. The function is compiled for each
/// [`SimdLevel`](crate::SimdLevel), and vectorises if it is plain arithmetic and choices. A call
/// that is not inlined, such as [`f32::exp`], keeps it to one cell at a time. The cells may be
/// visited in any order, and with the `rayon` feature on several threads.
///
/// ```
/// use tensor::prelude::*;
///
/// let (x, scale, bias) = (tensor![[1.0f32, -2.0], [3.0, 4.0]], tensor![2.0f32, 1.0], 0.5f32);
/// let y = zip((&x, &scale, bias)).map(|x, scale, bias| (x * scale + bias).max(0.0));
/// assert_eq!(y, tensor![[2.5, 0.0], [6.5, 4.5]]);
/// ```
#[inline]
pub fn zip<V, O: Operands<V>>(operands: O) -> Zip<V, O> {
    Zip {
        operands,
        values: PhantomData,
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// A new tensor of `f` of each cell. It is compiled and run as in [`zip()`], which takes more
    /// operands.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![Some(2), None];
    /// assert_eq!(x.map(|cell| cell.unwrap_or(-1)), tensor![2, -1]);
    /// ```
    #[inline]
    #[must_use]
    #[track_caller]
    #[doc(alias = "mapv")]
    pub fn map<U: Element>(&self, f: impl Fn(T) -> U + Sync) -> Tensor<U, S> {
        mapped(self.shape(), (self.erased(),), adapt::one(f))
    }
}

/// The operands `O`, whose cells have the types `V`. See [`zip()`].
#[derive(Clone, Copy, Debug)]
#[must_use = "nothing runs until `map`, `update` or `run`"]
pub struct Zip<V, O> {
    operands: O,
    values: PhantomData<V>,
}

/// A tuple of one to six [`Operand`]s, with the element types in the tuple `V`. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`zip` takes a tuple of one to six tensors or scalars, not `{Self}`",
    note = "write `zip((&a, &b))`, or `zip((&a,))` for one"
)]
pub trait Operands<V>: Sealed<V> {}

pub trait Sealed<V> {}

/// A list of shapes that broadcast together, as `(First, (Second, ()))`.
pub trait Shapes {
    type Output: Shape;

    #[track_caller]
    fn broadcast(self) -> Self::Output;
}

impl Shapes for () {
    type Output = ();

    fn broadcast(self) {}
}

impl<S: Shape + Broadcast<Rest::Output>, Rest: Shapes> Shapes for (S, Rest) {
    type Output = Broadcasted<S, Rest::Output>;

    #[inline(always)]
    fn broadcast(self) -> Self::Output {
        shape::broadcast_shapes(self.0, self.1.broadcast())
    }
}

macro_rules! list {
    () => { () };
    ($first:tt $($rest:tt)*) => { ($first, list!($($rest)*)) };
}

macro_rules! shapes {
    () => { () };
    ($X:ident $T:ident $($rest:tt)*) => { (<$X as Operand<$T>>::Shape, shapes!($($rest)*)) };
}

macro_rules! same {
    ($ignored:tt, $type:ty) => {
        $type
    };
}

macro_rules! zips {
    ($($(#[$map:meta])* map $(#[$update:meta])* update $inputs:literal: $($X:ident $T:ident $at:tt)*;)*) => {$(
        impl<$($T, $X),*> Sealed<($($T,)*)> for ($($X,)*) {}

        #[diagnostic::do_not_recommend]
        impl<$($T: Element, $X: Operand<$T>),*> Operands<($($T,)*)> for ($($X,)*) {}

        impl<$($T: Element, $X: Operand<$T>),*> Zip<($($T,)*), ($($X,)*)> {
            /// A new tensor of `f` of the operands' cells.
            ///
            /// # Panics
            ///
            /// If run-time lengths differ.
            $(#[$map])*
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn map<U: Element, S: Shape>(self, f: impl Fn($($T),*) -> U + Sync) -> Tensor<U, S>
            where
                shapes!($($X $T)*): Shapes<Output = S>,
            {
                let views = ($(self.operands.$at.as_view(),)*);
                let shape = list!($({ views.$at.shape() })*).broadcast();
                mapped(shape, ($(views.$at.erased(),)*), #[inline(always)] move |values| f($(values.$at),*))
            }

            /// Replaces each cell of `target` by `f` of it and of the operands' cells.
            ///
            /// # Panics
            ///
            /// If run-time lengths differ.
            $(#[$update])*
            #[inline]
            #[track_caller]
            pub fn update<U: Element, S: Absorb<R>, R: Shape>(
                self,
                target: &mut Tensor<U, S, impl Writable, impl Layout>,
                f: impl Fn(U, $($T),*) -> U + Sync,
            ) where
                shapes!($($X $T)*): Shapes<Output = R>,
            {
                let views = ($(self.operands.$at.as_view(),)*);
                let shape = list!($({ views.$at.shape() })*).broadcast();
                let _: S = shape::broadcast_shapes(target.shape(), shape);
                elementwise::update(target.erased_mut(), ($(views.$at.erased(),)*), #[inline(always)] move |old, values| f(old, $(values.$at),*));
            }
        }

        impl<T: Number, $($X: Operand<T>),*> Zip<($(same!($T, T),)*), ($($X,)*)> {
            /// A new tensor of what `kernel` makes of the operands. See [`Kernel`] for an example.
            ///
            /// # Panics
            ///
            /// If run-time lengths differ.
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn run<S: Shape>(self, kernel: &impl Kernel<T, $inputs>) -> Tensor<T, S>
            where
                shapes!($($X T)*): Shapes<Output = S>,
            {
                let views = ($(self.operands.$at.as_view(),)*);
                let shape = list!($({ views.$at.shape() })*).broadcast();
                let mut walk = MaybeUninit::uninit();
                let inputs = aligned(shape, ($(views.$at.erased(),)*), &mut walk);
                Tensor::build(shape, |output| elementwise::run_kernel(output, &inputs, kernel))
            }
        }
    )*};
}

zips! {
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// assert_eq!(zip((tensor![1, 2], 2)).map(|x, k| x % k == 0), tensor![false, true]);
    /// ```
    map
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (mut weights, gradient) = (tensor![1.0, 2.0], tensor![4.0, -4.0]);
    /// zip((&gradient,)).update(&mut weights, |w, g| w - 0.25 * g);
    /// assert_eq!(weights, tensor![0.0, 3.0]);
    /// ```
    update 1: A TA 0;
    map update 2: A TA 0 B TB 1;
    map update 3: A TA 0 B TB 1 C TC 2;
    map update 4: A TA 0 B TB 1 C TC 2 D TD 3;
    map update 5: A TA 0 B TB 1 C TC 2 D TD 3 E TE 4;
    map update 6: A TA 0 B TB 1 C TC 2 D TD 3 E TE 4 F TF 5;
}
