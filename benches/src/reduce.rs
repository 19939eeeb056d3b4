//! Sums, whole and along an axis.

use crate::harness::{Contender, Suite};
use crate::inputs::{matrix, vector};
use ndarray::Axis;

pub fn rows(suite: &mut Suite) {
    for (name, len, target) in [
        ("sum 1K", 1 << 10, 2.5),
        ("sum 64K", 1 << 16, 1.5),
        ("sum 16M", 1 << 24, 1.0),
    ] {
        if suite.wants(name) {
            let (a, x) = vector(len, 1);
            let ours = Contender::fresh("tensor", || a.sum());
            suite.row(
                name,
                target,
                ours,
                [Contender::fresh("ndarray", || x.sum())],
            );
        }
    }
    for (axis, target) in [(0, 1.5), (1, 1.0)] {
        let name = format!("sum over axis {axis}, 1024x1024");
        if suite.wants(&name) {
            let (a, x) = matrix(1024, 1024, 1);
            let ours = Contender::fresh("tensor", || {
                if axis == 0 {
                    a.sum_axis::<0>()
                } else {
                    a.sum_axis::<1>()
                }
            });
            suite.row(
                &name,
                target,
                ours,
                [Contender::fresh("ndarray", || x.sum_axis(Axis(axis)))],
            );
        }
    }
}
