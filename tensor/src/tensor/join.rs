//! Several tensors copied into one.

use super::trace::{Op, step};
use super::{Operand, Tensor, View, operand::Sealed};
use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::uninit::{Filled, Uninit};
use crate::shape::rule::{AddsUp, Rule};
use crate::shape::{self, Concatenate, Const, Dim, Dyn, Insert, Inserted};
use crate::shape::{Axis, Layout, SameOtherAxes, Shape, With};
use crate::storage::Storage;

/// Gives tensors [`concat`](Self::concat) and [`concat_to`](Self::concat_to). It is sealed, and in
/// the prelude.
// See `Narrow` for why this is a trait.
pub trait Concat<T: Element, S: Shape, R: Operand<T>>: Sealed {
    /// A copy with `other` appended along axis `A`, whose length is inferred.
    ///
    /// A run-time length loses its name, since it is another length now.
    /// [`into_dyn`](Tensor::into_dyn) gives it one.
    ///
    /// # Panics
    ///
    /// If the run-time lengths of the other axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = tensor![[1, 2]].concat::<0>(tensor![[3, 4], [5, 6]]);
    /// assert_eq!(x, tensor![[1, 2], [3, 4], [5, 6]]);
    ///
    /// struct Seq;
    /// let mut cache = tensor![1, 2].into_dyn::<0, Seq>();
    /// cache = cache.concat::<0>(tensor![3]).into_dyn::<0, Seq>();
    /// assert_eq!(cache.as_slice(), [1, 2, 3]);
    /// ```
    #[must_use]
    fn concat<const A: isize>(&self, other: R) -> Tensor<T, S::Concatenated>
    where
        S: Concatenate<A, R::Shape>;

    /// [`concat`](Self::concat) with the length stated, which works at any size.
    ///
    /// # Panics
    ///
    /// If run-time lengths do not add up to `N`. Static ones are checked at `cargo build`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let words = Tensor::<f32, Shape![50257, 8]>::zeros();
    /// let more = words.concat_to::<0, 50260>(Tensor::<f32, Shape![3, 8]>::ones());
    /// assert_eq!(more[[50259, 0]], 1.0);
    /// ```
    #[must_use]
    fn concat_to<const A: isize, const N: usize>(&self, other: R) -> Tensor<T, S::With<Const<N>>>
    where
        S: SameOtherAxes<A, R::Shape>;
}

impl<T: Element, S: Shape, B: Storage, L: Layout, R: Operand<T>> Concat<T, S, R>
    for Tensor<T, S, B, L>
{
    #[track_caller]
    fn concat<const A: isize>(&self, other: R) -> Tensor<T, S::Concatenated>
    where
        S: Concatenate<A, R::Shape>,
    {
        concat(self.view(), other.as_view(), S::POSITION)
    }

    #[track_caller]
    fn concat_to<const A: isize, const N: usize>(&self, other: R) -> Tensor<T, S::With<Const<N>>>
    where
        S: SameOtherAxes<A, R::Shape>,
    {
        let () = AddsUp::<S::Dim, S::Other, N>::HOLDS;
        concat(self.view(), other.as_view(), S::POSITION)
    }
}

#[track_caller]
pub(super) fn concat<T: Element, O: Shape>(
    first: View<T, impl Shape, impl Layout>,
    second: View<T, impl Shape, impl Layout>,
    axis: usize,
) -> Tensor<T, O> {
    let (left, right, mut sizes) = (first.sizes(), second.sizes(), O::Index::default());
    let (left, right) = (left.as_ref(), right.as_ref());
    sizes.as_mut().copy_from_slice(left);
    sizes.as_mut()[axis] += right[axis];
    let agree = left[..axis] == right[..axis] && left[axis + 1..] == right[axis + 1..];
    let Some(shape) = O::with_sizes(sizes.as_ref()).filter(|_| agree) else {
        let into = shape::Pattern::of::<O>();
        panic!("cannot join the shapes {left:?} and {right:?} along axis {axis} into {into}")
    };
    step!(Op::Join(axis), first, second).finish(Tensor::build(
        shape,
        joining(&[first.detached(), second.detached()], axis),
    ))
}

/// Written where no shape is in scope, so that all shapes share it.
fn joining<T: Element>(
    parts: &[DynView<'_, T>],
    axis: usize,
) -> impl FnOnce(Uninit<'_, T>) -> Filled<'_> {
    move |output| output.concat(axis, parts)
}

/// Gives arrays and slices of tensors [`stack`](Self::stack) and [`concat_all`](Self::concat_all).
/// It is sealed, and in the prelude.
pub trait Stack<T: Element, S: Shape, D: Dim>: Sealed {
    /// Copies the tensors into one, along a new axis `A`. An array gives it a static length.
    ///
    /// If there are no tensors, the other run-time axes have length 0.
    ///
    /// # Panics
    ///
    /// If the tensors' run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let (a, b) = (tensor![1, 2], tensor![3, 4]);
    /// assert_eq!([&a, &b].stack::<1>(), tensor![[1, 3], [2, 4]]);
    /// assert_eq!(vec![a, b].stack::<0>().to_vec(), [1, 2, 3, 4]);
    /// ```
    #[must_use]
    fn stack<const A: isize>(&self) -> Tensor<T, Inserted<S, A, D>>
    where
        S: Insert<A>;

    /// Copies the tensors into one, end to end along axis `A`, whose length is then a run-time one.
    ///
    /// # Panics
    ///
    /// If the run-time lengths of the other axes differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let days = [Tensor::from_iter([1, 2]), Tensor::from_iter([]), Tensor::from_iter([3])];
    /// assert_eq!(days.concat_all::<0>().as_slice(), [1, 2, 3]);
    /// ```
    #[must_use]
    #[doc(alias = "concatenate")]
    fn concat_all<const A: isize>(&self) -> Tensor<T, S::With<Dyn>>
    where
        S: Axis<A>;
}

impl<R: Sealed, const N: usize> Sealed for [R; N] {}
impl<R: Sealed> Sealed for [R] {}

impl<T: Element, R: Operand<T>, const N: usize> Stack<T, R::Shape, Const<N>> for [R; N] {
    #[track_caller]
    fn stack<const A: isize>(&self) -> Tensor<T, Inserted<R::Shape, A, Const<N>>>
    where
        R::Shape: Insert<A>,
    {
        stack(self, R::Shape::INSERTED)
    }

    #[track_caller]
    fn concat_all<const A: isize>(&self) -> Tensor<T, With<R::Shape, A, Dyn>>
    where
        R::Shape: Axis<A>,
    {
        concat_all(self, R::Shape::POSITION)
    }
}

impl<T: Element, R: Operand<T>> Stack<T, R::Shape, Dyn> for [R] {
    #[track_caller]
    fn stack<const A: isize>(&self) -> Tensor<T, Inserted<R::Shape, A, Dyn>>
    where
        R::Shape: Insert<A>,
    {
        stack(self, R::Shape::INSERTED)
    }

    #[track_caller]
    fn concat_all<const A: isize>(&self) -> Tensor<T, With<R::Shape, A, Dyn>>
    where
        R::Shape: Axis<A>,
    {
        concat_all(self, R::Shape::POSITION)
    }
}

#[track_caller]
fn stack<T: Element, R: Operand<T>, O: Shape>(parts: &[R], axis: usize) -> Tensor<T, O> {
    let each = parts
        .first()
        .map_or_else(shape::least_sizes::<R::Shape>, |part| {
            part.as_view().sizes()
        });
    for (index, part) in parts.iter().enumerate() {
        let sizes = part.as_view().sizes();
        assert!(
            sizes == each,
            "cannot stack: item 0 has the shape {each:?}, and item {index} {sizes:?}"
        );
    }
    let mut sizes = O::Index::default();
    sizes.as_mut()[..axis].copy_from_slice(&each.as_ref()[..axis]);
    sizes.as_mut()[axis] = parts.len();
    sizes.as_mut()[axis + 1..].copy_from_slice(&each.as_ref()[axis..]);
    let shape = shape::from_sizes::<O>(sizes.as_ref());
    let step = step!(Op::Join(axis), each of parts);
    let parts = parts
        .iter()
        .map(|part| part.as_view().into_detached().into_erased().unsqueeze(axis));
    step.finish(Tensor::build(shape, |output| output.concat(axis, parts)))
}

#[track_caller]
fn concat_all<T: Element, R: Operand<T>, O: Shape>(parts: &[R], axis: usize) -> Tensor<T, O> {
    let first = (parts.first()).map_or_else(shape::least_sizes::<R::Shape>, |part| {
        part.as_view().sizes()
    });
    let (mut sizes, mut total) = (first, 0usize);
    for (index, part) in parts.iter().enumerate() {
        let found = part.as_view().sizes();
        sizes.as_mut()[axis] = found.as_ref()[axis];
        assert!(
            found == sizes,
            "cannot join along axis {axis}: item 0 has the shape {first:?}, and item {index} {found:?}"
        );
        total = total.saturating_add(found.as_ref()[axis]);
    }
    sizes.as_mut()[axis] = total;
    let step = step!(Op::Join(axis), each of parts);
    let parts = parts
        .iter()
        .map(|part| part.as_view().into_detached().into_erased());
    step.finish(Tensor::build(shape::from_sizes(sizes.as_ref()), |output| {
        output.concat(axis, parts)
    }))
}
