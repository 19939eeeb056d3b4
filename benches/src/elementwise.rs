//! Fused elementwise arithmetic.

use crate::harness::{Contender, Suite};
use crate::inputs::{matrix, vector};
use crate::{limit::Limit, python};
use ndarray::Zip;
use tensor::{Kernel, Lanes, zip};

struct Fused;

impl Kernel<f32, 3> for Fused {
    #[inline(always)]
    fn apply(&self, [a, b, c]: [Lanes<f32>; 3]) -> Lanes<f32> {
        let sum = a * b + c;
        sum.greater(0.0).select(sum, 0.0)
    }
}

pub fn rows(suite: &mut Suite) {
    fused(suite);
    let name = "relu(a*b+c) 1K, as a Kernel";
    if suite.wants(name) {
        let [a, b, c] = [1, 2, 3].map(|seed| vector(1 << 10, seed).0);
        let kernel = Contender::fresh("tensor", || zip((&a, &b, &c)).run(&Fused));
        let closure = Contender::fresh("our closure", || {
            zip((&a, &b, &c)).map(|a, b, c| (a * b + c).max(0.0))
        });
        suite.row(name, 0.9, kernel, [closure]);
    }
    for (name, rows, columns) in [
        ("add a row, 100,003x3", 100_003, 3),
        ("add a row, 1024x1024", 1024, 1024),
    ] {
        if suite.wants(name) {
            let ((a, x), (b, y)) = (matrix(rows, columns, 1), vector(columns, 2));
            let mut peers = python::contenders(&(&a, &b), "a + b", "a + b");
            peers.push(Contender::fresh("ndarray", || &x + &y));
            suite.limit(Limit::Copy(8 * a.len())).row(
                name,
                0.9,
                Contender::fresh("tensor", || &a + &b),
                peers,
            );
        }
    }
}

fn fused(suite: &mut Suite) {
    let fused = |a: f32, b: f32, c: f32| (a * b + c).max(0.0);
    for (size, len, target) in [
        ("1K", 1 << 10, 3.0),
        ("1,000", 1000, 0.9),
        ("64K", 1 << 16, 1.1),
        ("100,003", 100_003, 0.9),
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
            suite
                .limit(Limit::Read(16 * len))
                .row(&in_place, target, ours, [ndarray]);
        }
        let ours = Contender::fresh("tensor", || zip((&a, &b, &c)).map(fused));
        let ndarray = Contender::fresh("ndarray", || {
            Zip::from(&x)
                .and(&y)
                .and(&z)
                .map_collect(|&x, &y, &z| fused(x, y, z))
        });
        let mut peers = python::contenders(
            &(&a, &b, &c),
            "np.maximum(np.add(t := a * b, c, out=t), 0, out=t)",
            "torch.addcmul(c, a, b).relu_()",
        );
        peers.push(ndarray);
        let target = if len == 1 << 24 { 2.5 } else { 0.9 };
        suite
            .limit(Limit::Read(16 * len))
            .row(&fresh, target, ours, peers);
    }
}
