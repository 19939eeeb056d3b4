//! The rule of each operation. They name no shape, and are compiled once for `f32` and once for `f64`.
//!
//! Each takes `g`, the gradient of the result in row-major order, and sends one to each operand that wants it.

mod cellwise;
mod layers;
#[cfg(feature = "linalg")]
mod linalg;
mod moves;
mod product;
mod reductions;

use super::totals::{Computed, Totals};
use super::{Flat, custom};
use crate::kernels::DynView;
use crate::kernels::geometry::Geometry;
use crate::nn::precision::Cells;
use crate::scalar::Scalar;
use crate::shape::{self, Dyn, MAX_RANK, One, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Entry, Input, Kept, Op, Place};
use crate::tensor::{Tensor, View};
use std::ops::Range;

pub(super) fn apply(totals: &mut Totals, node: usize, entry: Entry<'_>) {
    let Entry {
        op,
        inputs,
        result,
        custom,
    } = entry;
    if let Some(rule) = custom {
        let rule = rule
            .downcast::<custom::Rule>()
            .expect("only `custom` gives a node a rule");
        return rule.0(totals, node, inputs);
    }
    let (single, double) = (totals.single[node].take(), totals.double[node].take());
    let node = &mut Node {
        inputs,
        result,
        totals,
    };
    single.into_iter().for_each(|g| node.apply(op, g));
    double.into_iter().for_each(|g| node.apply(op, g));
}

/// An operation that has been reached, so its result is not empty.
struct Node<'a> {
    inputs: &'a [Input],
    result: Option<&'a Kept>,
    totals: &'a mut Totals,
}

impl<'a> Node<'a> {
    fn apply<R: Computed>(&mut self, op: &Op, g: Flat<R>) {
        match *op {
            Op::Refused | Op::Param | Op::Custom => unreachable!("these have no rule here"),
            Op::Flat => {}
            Op::Copy => self.send(0, g),
            Op::Unary(function) => self.unary(function, g),
            Op::Binary(function) => self.binary(function, g),
            Op::Select => self.select(g),
            Op::Join(axis) => self.join(axis, 0, g),
            Op::Pad { axis, before } => self.join(axis, before, g),
            Op::DiagEmbed => self.diag_embed(g),
            Op::Band(first, last) => self.band(first, last, g),
            Op::Take(axis) => self.take(axis, &dense(self.cells(1)), g),
            Op::TakeAlong(axis) => self.take_along(axis, &dense(self.cells(1)), g),
            Op::Compress(axis) => self.compress(axis, g),
            Op::Bincount => self.bincount(g),
            Op::Sort(axis, direction) => self.sort(axis, direction, g),
            Op::Reduce(reduction, first, end) => self.reduce(reduction, first..end, g),
            Op::Cumsum(axis) => self.cumsum(axis, g),
            Op::Cumprod(axis) => self.cumprod(axis, g),
            Op::Matmul => self.matmul(g),
            Op::Softmax(axis) => self.softmax(axis, g),
            Op::LogSoftmax(axis) => self.log_softmax(axis, g),
            Op::CrossEntropy => self.cross_entropy(g),
            Op::Norm {
                axis,
                epsilon,
                is_centred,
            } => self.norm(axis, epsilon, is_centred, g),
            Op::Convolve { slides, groups } => self.convolve(slides, groups, g),
            Op::MaxPool(slides) => self.max_pool(slides, g),
            Op::AveragePool(slides) => self.average_pool(slides, g),
            Op::Attend(kind) => self.attend(kind, g),
            #[cfg(feature = "linalg")]
            Op::Matrix(function) => self.matrix(function, g),
        }
    }

    fn sizes(&self, at: usize) -> &'a [usize] {
        self.inputs[at].geometry.sizes()
    }

    fn wants(&self, at: usize) -> bool {
        self.inputs.get(at).is_some_and(Input::wants)
    }

    fn cells<T: Scalar>(&self, at: usize) -> DynView<'a, T> {
        self.inputs[at].kept().view()
    }

    fn result<R: Computed>(&self) -> DynView<'a, R> {
        self.result
            .expect("`Op::reads_result` lists the rules that read it")
            .view()
    }

    /// `values` are in the operand's row-major order.
    fn send<R: Computed>(&mut self, at: usize, values: Tensor<R, impl Shape>) {
        if let Some(place) = self.inputs[at].place() {
            self.totals.add(&place, values.into_flat());
        }
    }

    /// `values` have the lengths `sizes`, to which the operand broadcasts.
    fn send_stretched<R: Computed>(
        &mut self,
        at: usize,
        sizes: &[usize],
        values: Tensor<R, (Dyn,), impl Storage>,
    ) {
        if let Some(place) = self.inputs[at].place() {
            self.totals.add(
                &Place {
                    geometry: place.geometry.stretched(sizes),
                    ..place
                },
                values,
            );
        }
    }

    fn add_with<R: Computed>(&mut self, at: usize, f: impl FnOnce(&mut [R])) {
        if let Some(place) = self.inputs[at].place() {
            self.totals.add_with(&place, f);
        }
    }
}

/// The axes before some, those axes, and the ones after, each merged.
type Lanes = (Dyn, Dyn, Dyn);

pub(super) fn around(sizes: &[usize], axes: Range<usize>) -> Lanes {
    shape::from_sizes(&shape::around(sizes, axes))
}

/// The shape with one cell for each of the lanes.
fn per_lane((outer, _, inner): Lanes) -> (Dyn, One, Dyn) {
    (outer, One, inner)
}

fn shaped<T: Scalar, S: Shape, B: Storage>(
    cells: Tensor<T, impl Shape, B>,
    shape: S,
) -> Tensor<T, S, B> {
    cells
        .with_shape(shape)
        .expect("the shape has as many cells")
}

fn viewed<T: Scalar, S: Shape>(values: &[T], shape: S) -> View<'_, T, S> {
    View::from_slice_shaped(shape, values).expect("the shape has as many cells")
}

/// Cells in row-major order, which are copied unless they lie that way.
struct Dense<'a, T: Scalar>(Cells<'a, T, (Dyn,)>);

fn dense<T: Scalar>(cells: DynView<'_, T>) -> Dense<'_, T> {
    Dense(match cells.as_slice() {
        Some(_) => Cells::Borrowed(cells),
        None => Cells::Copied(Tensor::copy_of(&cells)),
    })
}

impl<T: Scalar> std::ops::Deref for Dense<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0.values()
    }
}

/// The lengths that all of `shapes` broadcast to, and then `last`.
fn broadcast(shapes: &[&[usize]], last: &[usize]) -> Geometry {
    let (rank, mut sizes) = (
        shapes.iter().map(|sizes| sizes.len()).max().unwrap_or(0),
        [1; MAX_RANK],
    );
    for shape in shapes {
        let pairs = sizes[rank - shape.len()..].iter_mut().zip(*shape);
        pairs
            .filter(|(_, own)| **own != 1)
            .for_each(|(size, own)| *size = *own);
    }
    sizes[rank..][..last.len()].copy_from_slice(last);
    Geometry::dense(&sizes[..rank + last.len()])
}

/// The leading axes of a batch of matrices, and the last two.
fn matrices(sizes: &[usize]) -> (&[usize], [usize; 2]) {
    let (batch, sides) = sizes.split_last_chunk().expect("a matrix has two axes");
    (batch, *sides)
}
