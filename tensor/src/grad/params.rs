//! The tensors of a model that learn.

use super::Flat;
use crate::scalar::Float;
use crate::shape::{Dyn, Shape};
use crate::tensor::{Tensor, View, ViewMut};

/// A value whose tensors of `T` are learnt: an owned float tensor, an array, `Vec`, `Box`, `Option` or
/// tuple of `Params`, or a struct or enum with [`#[derive(Params)]`](derive@super::Params).
///
/// ```
/// use tensor::{grad::Params, prelude::*};
///
/// let mut model = (tensor![[1.0, 2.0]], vec![tensor![3.0]]);
/// let step = model.clone();
/// for (mut param, step) in model.params_mut().into_iter().zip(step.params()) {
///     zip((step,)).update(&mut param, |x, step| x - 0.5 * step);
/// }
/// assert_eq!(model, (tensor![[0.5, 1.0]], vec![tensor![1.5]]));
/// assert_eq!(model.zeros_like().0, tensor![[0.0, 0.0]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has something that is no parameter of `{T}`",
    label = "a parameter is an owned dense tensor of the loss's float type",
    note = "add `#[derive(Params)]` to your own struct, or `#[tensor(frozen)]` to a field that does not learn"
)]
pub trait Params<T: Float>: Sized {
    /// A value with zeros for each parameter, and a clone of each frozen field.
    fn zeros_like(&self) -> Self {
        self.__rebuild(&mut |param| Tensor::zeros_shaped(param.shape()))
    }

    /// The cells of each parameter, in the order of the fields. Inside `grad` they carry a gradient.
    fn params(&self) -> Vec<View<'_, T, (Dyn,)>> {
        let mut all = Vec::new();
        self.__visit(&mut |param| all.push(param));
        all
    }

    /// [`params`](Self::params), to write.
    fn params_mut(&mut self) -> Vec<ViewMut<'_, T, (Dyn,)>> {
        let mut all = Vec::new();
        self.__visit_mut(&mut |param| all.push(param.cells()));
        all
    }

    #[doc(hidden)]
    fn __visit<'a>(&'a self, f: &mut Visit<'_, 'a, T>);

    #[doc(hidden)]
    fn __visit_mut<'a>(&'a mut self, f: &mut VisitMut<'_, 'a, T>);

    /// A value with `f` of each parameter in its place.
    #[doc(hidden)]
    fn __rebuild(&self, f: &mut Rebuild<'_, T>) -> Self;
}

/// What is called with each parameter.
pub type Visit<'f, 'a, T> = dyn FnMut(View<'a, T, (Dyn,)>) + 'f;
/// The same, to write or mark it.
pub type VisitMut<'f, 'a, T> = dyn FnMut(&'a mut dyn Param<T>) + 'f;
/// What gives the cells in the place of each parameter.
pub type Rebuild<'f, T> = dyn FnMut(View<'_, T, (Dyn,)>) -> Flat<T> + 'f;

/// One parameter, with its shape forgotten. The methods are harmless in a user's hands.
pub trait Param<T: Float> {
    fn cells(&mut self) -> ViewMut<'_, T, (Dyn,)>;

    /// Puts it on this thread's tape, unless it is on a tape already.
    fn watch(&mut self) -> bool;

    fn forget_ended_mark(&mut self);
}

impl<T: Float, S: Shape> Param<T> for Tensor<T, S> {
    fn cells(&mut self) -> ViewMut<'_, T, (Dyn,)> {
        self.view_mut().into_flat()
    }

    fn watch(&mut self) -> bool {
        Tensor::watch(self)
    }

    fn forget_ended_mark(&mut self) {
        Tensor::forget_ended_mark(self);
    }
}

#[diagnostic::do_not_recommend]
impl<T: Float, S: Shape> Params<T> for Tensor<T, S> {
    fn __visit<'a>(&'a self, f: &mut Visit<'_, 'a, T>) {
        f(self.view().into_flat());
    }

    fn __visit_mut<'a>(&'a mut self, f: &mut VisitMut<'_, 'a, T>) {
        f(self);
    }

    fn __rebuild(&self, f: &mut Rebuild<'_, T>) -> Self {
        f(self.view().into_flat())
            .with_shape(self.shape())
            .expect("it has as many cells")
    }
}

macro_rules! containers {
    ($($Type:ty $([$N:ident])?: |$this:ident, $each:ident| $rebuilt:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Float, M: Params<T> $(, const $N: usize)?> Params<T> for $Type {
            fn __visit<'a>(&'a self, f: &mut Visit<'_, 'a, T>) {
                self.iter().for_each(|item| item.__visit(f));
            }

            fn __visit_mut<'a>(&'a mut self, f: &mut VisitMut<'_, 'a, T>) {
                self.iter_mut().for_each(|item| item.__visit_mut(f));
            }

            fn __rebuild(&self, f: &mut Rebuild<'_, T>) -> Self {
                let ($this, $each) = (self, |item: &M| item.__rebuild(f));
                $rebuilt
            }
        }
    )*};
}

containers! {
    [M; N] [N]: |items, each| items.each_ref().map(each);
    Vec<M>: |items, each| items.iter().map(each).collect();
    Option<M>: |item, each| item.as_ref().map(each);
}

#[diagnostic::do_not_recommend]
impl<T: Float, M: Params<T>> Params<T> for Box<M> {
    fn __visit<'a>(&'a self, f: &mut Visit<'_, 'a, T>) {
        M::__visit(self, f);
    }

    fn __visit_mut<'a>(&'a mut self, f: &mut VisitMut<'_, 'a, T>) {
        M::__visit_mut(self, f);
    }

    fn __rebuild(&self, f: &mut Rebuild<'_, T>) -> Self {
        Box::new(M::__rebuild(self, f))
    }
}

macro_rules! tuples {
    () => {};
    ($M:ident $m:ident $($Rest:ident $rest:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<T: Float, $M: Params<T>, $($Rest: Params<T>),*> Params<T> for ($M, $($Rest,)*) {
            fn __visit<'a>(&'a self, f: &mut Visit<'_, 'a, T>) {
                let ($m, $($rest,)*) = self;
                $m.__visit(f);
                $($rest.__visit(f);)*
            }

            fn __visit_mut<'a>(&'a mut self, f: &mut VisitMut<'_, 'a, T>) {
                let ($m, $($rest,)*) = self;
                $m.__visit_mut(f);
                $($rest.__visit_mut(f);)*
            }

            fn __rebuild(&self, f: &mut Rebuild<'_, T>) -> Self {
                let ($m, $($rest,)*) = self;
                ($m.__rebuild(f), $($rest.__rebuild(f),)*)
            }
        }
        tuples!($($Rest $rest)*);
    };
}
tuples!(M0 m0 M1 m1 M2 m2 M3 m3 M4 m4 M5 m5 M6 m6 M7 m7 M8 m8 M9 m9 M10 m10 M11 m11);
