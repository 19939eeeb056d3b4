//! The gradient that each node has been sent so far.
//!
//! Shape operations need no rule: a gradient is added back through the strides of the operand, which
//! undoes broadcasts, cuts, transposes, flips and windows alike.

use super::Flat;
use crate::kernels::backward::add_at;
use crate::kernels::walk::Walk;
use crate::nn::precision::{computing, into_type};
use crate::scalar::{Float, Real, ScalarType};
use crate::shape::{self, Dyn, MAX_RANK};
use crate::storage::Storage;
use crate::tensor::Tensor;
use crate::tensor::trace::Place;
use std::cmp::Reverse;

/// Those of `f64` nodes, and in `f32` those of all others. Each is in its node's row-major order.
pub struct Totals {
    pub(super) single: Vec<Option<Flat<f32>>>,
    pub(super) double: Vec<Option<Flat<f64>>>,
}

/// A type that rules compute in.
pub(super) trait Computed: Real {
    fn totals(all: &mut Totals) -> &mut [Option<Flat<Self>>];
}

impl Computed for f32 {
    fn totals(all: &mut Totals) -> &mut [Option<Flat<f32>>] {
        &mut all.single
    }
}

impl Computed for f64 {
    fn totals(all: &mut Totals) -> &mut [Option<Flat<f64>>] {
        &mut all.double
    }
}

impl Totals {
    pub(super) fn new(nodes: usize) -> Self {
        Self {
            single: (0..nodes).map(|_| None).collect(),
            double: (0..nodes).map(|_| None).collect(),
        }
    }

    pub(super) fn has(&self, node: usize) -> bool {
        self.single[node].is_some() || self.double[node].is_some()
    }

    /// The gradient of a node of `T`.
    pub(super) fn take<T: Float>(&mut self, node: usize) -> Option<Flat<T>> {
        computing!(T, R => R::totals(self)[node].take().map(into_type))
    }

    /// Adds `values`, which are in the row-major order of `place`.
    pub(super) fn add<R: Computed>(
        &mut self,
        place: &Place,
        values: Tensor<R, (Dyn,), impl Storage>,
    ) {
        if values.is_empty() {
            return;
        }
        let walk = Walk::new(place.geometry.sizes(), [place.geometry.strides()]);
        match (place.whole.1, R::TYPE) {
            (ScalarType::F64, ScalarType::F32) => {
                self.add_along(place, walk, values.astype::<f64>())
            }
            (ScalarType::F64, _) | (_, ScalarType::F32) => self.add_along(place, walk, values),
            _ => self.add_along(place, walk, values.astype::<f32>()),
        }
    }

    fn add_along<R: Computed>(
        &mut self,
        place: &Place,
        mut walk: Walk<1>,
        values: Tensor<R, (Dyn,), impl Storage>,
    ) {
        let (rank, mut sizes, mut order) = (walk.axes().len(), [0; MAX_RANK], [0; MAX_RANK]);
        for (axis, &(size, _)) in walk.axes().iter().enumerate() {
            (sizes[axis], order[axis]) = (size, axis);
        }
        let (sizes, order) = (&sizes[..rank], &mut order[..rank]);
        // What a broadcast repeated is summed first, which is faster and more accurate than adding in turn.
        if let Some(axis) = walk.axes().iter().position(|&(_, [stride])| stride == 0) {
            let lanes = values
                .view()
                .with_shape(super::rules::around(sizes, axis..axis + 1));
            walk.remove(axis);
            return self.add_along(
                place,
                walk,
                lanes
                    .expect("a value for each cell")
                    .sum_axis::<1>()
                    .into_flat(),
            );
        }
        order.sort_unstable_by_key(|&axis| Reverse(walk.axes()[axis].1));
        let span = order.iter().rev().try_fold(1, |span, &axis| {
            (walk.axes()[axis].1 == [span as isize]).then_some(span * sizes[axis])
        });
        let (total, whole) = (
            &mut R::totals(self)[place.node],
            shape::from_sizes(&[place.whole.0]),
        );
        match total {
            // The operand is the whole node, with its axes in any order.
            _ if span == Some(place.whole.0) && !order.is_sorted() => {
                let ordered = Tensor::copy_of(&values.erased().reshaped(sizes).permute(order));
                self.add_along(place, Walk::new(&[place.whole.0], [&[1]]), ordered);
            }
            None if span == Some(place.whole.0) => *total = Some(values.into_dense()),
            _ => {
                let total = total.get_or_insert_with(|| Tensor::zeros_shaped(whole));
                add_at(total.as_mut_slice(), place.offset, walk, values.as_slice());
            }
        }
    }

    /// Lets `f` add to the cells of `place`, in row-major order. A large operand may gain only a few values.
    pub(super) fn add_with<R: Computed>(&mut self, place: &Place, f: impl FnOnce(&mut [R])) {
        let zeros = |len| Flat::<R>::zeros_shaped((Dyn::new(len),));
        match place.geometry.dense_len() {
            Some(0) => {}
            Some(len) if (place.whole.1 == ScalarType::F64) == (R::TYPE == ScalarType::F64) => {
                let total = R::totals(self)[place.node].get_or_insert_with(|| zeros(place.whole.0));
                f(&mut total.as_mut_slice()[place.offset as usize..][..len]);
            }
            _ => {
                let mut values = zeros(shape::count(place.geometry.sizes()));
                f(values.as_mut_slice());
                self.add(place, values);
            }
        }
    }
}
