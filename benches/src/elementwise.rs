//! Fused elementwise arithmetic.

use crate::harness::{Contender, Suite};
use crate::inputs::vector;
use ndarray::Zip;
use tensor::zip;

pub fn rows(suite: &mut Suite) {
    let fused = |a: f32, b: f32, c: f32| (a * b + c).max(0.0);
    for (size, len, target) in [
        ("1K", 1 << 10, 3.0),
        ("64K", 1 << 16, 1.1),
        ("16M", 1 << 24, 1.1),
    ] {
        let (in_place, fresh) = (
            format!("relu(a*b+c) {size}"),
            format!("relu(a*b+c) {size}, new output"),
        );
        if !suite.wants(&fresh) {
            continue;
        }
        let [(a, x), (b, y), (c, z)] = [1, 2, 3].map(|seed| vector(len, seed));
        if suite.wants(&in_place) {
            let ours = Contender::in_place("tensor", a.clone(), |out| {
                zip((&a, &b, &c)).update(out, |_, a, b, c| fused(a, b, c));
            });
            let ndarray = Contender::in_place("ndarray", x.clone(), |out| {
                Zip::from(out)
                    .and(&x)
                    .and(&y)
                    .and(&z)
                    .for_each(|out, &x, &y, &z| *out = fused(x, y, z));
            });
            suite.row(&in_place, target, ours, [ndarray]);
        }
        let ours = Contender::fresh("tensor", || zip((&a, &b, &c)).map(fused));
        let ndarray = Contender::fresh("ndarray", || {
            Zip::from(&x)
                .and(&y)
                .and(&z)
                .map_collect(|&x, &y, &z| fused(x, y, z))
        });
        suite.row(&fresh, 1.0, ours, [ndarray]);
    }
}
