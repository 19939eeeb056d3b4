//! Reductions, whole and along an axis.

use crate::harness::{Contender, Suite};
use crate::inputs::{matrix, vector};
use crate::limit::Limit;
use crate::python;
use faer::ColRef;
use ndarray::Axis;

pub fn rows(suite: &mut Suite) {
    for (size, len, targets) in [
        ("1K", 1 << 10, [2.5, 2.0, 5.0, 4.0]),
        ("64K", 1 << 16, [1.5, 1.0, 1.8, 1.5]),
        ("16M", 1 << 24, [1.0, 1.0, 1.1, 1.1]),
        ("1,000", 1000, [0.9; 4]),
        ("100,003", 100_003, [0.9; 4]),
    ] {
        for (operation, target) in ["sum", "dot", "max", "argmax"].into_iter().zip(targets) {
            let name = format!("{operation} {size}");
            if suite.wants(&name) {
                whole(suite, &name, operation, len, target);
            }
        }
    }
    along_an_axis(suite, [1024, 1024], [1.5, 1.0]);
    along_an_axis(suite, [100_003, 3], [0.9; 2]);
    others(suite);
}

fn whole(suite: &mut Suite, name: &str, operation: &str, len: usize, target: f64) {
    let (a, x) = vector(len, 1);
    // Those that take a slice read the very memory that we do.
    let column = ColRef::from_slice(a.as_slice());
    if operation == "dot" {
        let (b, y) = vector(len, 2);
        let other = ColRef::from_slice(b.as_slice());
        let mut peers = python::contenders(&(&a, &b), "a @ b", "a @ b");
        peers.push(Contender::fresh("faer", || column.transpose() * other));
        peers.push(Contender::fresh("ndarray", || x.dot(&y)));
        let ours = Contender::fresh("tensor", || a.dot(&b));
        return suite
            .limit(Limit::Read(8 * len))
            .row(name, target, ours, peers);
    }
    let call = format!("a.{operation}()");
    let mut peers = python::contenders(&a, &call, &call);
    let ours = match operation {
        "sum" => {
            peers.push(Contender::fresh("faer", || column.sum()));
            peers.push(Contender::fresh("ndarray", || x.sum()));
            Contender::fresh("tensor", || a.sum())
        }
        "max" => {
            peers.push(Contender::fresh("ndarray", || {
                x.fold(f32::MIN, |max, &x| max.max(x))
            }));
            Contender::fresh("tensor", || a.max())
        }
        _ => Contender::fresh("tensor", || a.argmax()[0] as f32),
    };
    suite
        .limit(Limit::Read(4 * len))
        .row(name, target, ours, peers);
}

fn along_an_axis(suite: &mut Suite, [rows, columns]: [usize; 2], targets: [f64; 2]) {
    for (axis, target) in targets.into_iter().enumerate() {
        let name = format!("sum over axis {axis}, {rows}x{columns}");
        if suite.wants(&name) {
            let ((a, x), call) = (matrix(rows, columns, 1), format!("a.sum({axis})"));
            let mut peers = python::contenders(&a, &call, &call);
            peers.push(Contender::fresh("ndarray", || x.sum_axis(Axis(axis))));
            let ours = Contender::fresh("tensor", || match axis {
                0 => a.sum_axis::<0>(),
                _ => a.sum_axis::<1>(),
            });
            suite
                .limit(Limit::Read(4 * rows * columns))
                .row(&name, target, ours, peers);
        }
    }
}

/// Strided operands, and the reductions that do more than add.
fn others(suite: &mut Suite) {
    macro_rules! row {
        ($name:literal, $rows:literal, $columns:literal, |$a:ident| $ours:expr, $numpy:literal, $torch:literal) => {
            let name = concat!($name, ", ", $rows, "x", $columns);
            if suite.wants(name) {
                let ($a, _) = matrix($rows, $columns, 1);
                let (ours, peers) = (
                    Contender::fresh("tensor", || $ours),
                    python::contenders(&$a, $numpy, $torch),
                );
                suite
                    .limit(Limit::Read(4 * $rows * $columns))
                    .row(name, 0.9, ours, peers);
            }
        };
    }
    row!(
        "sum, transposed",
        1024,
        1024,
        |a| a.t().sum(),
        "a.T.sum()",
        "a.T.sum()"
    );
    row!(
        "sum, stepped",
        1024,
        1024,
        |a| a.view().step_by::<1>(2).sum(),
        "a[:, ::2].sum()",
        "a[:, ::2].sum()"
    );
    row!(
        "max over axis 1",
        100003,
        3,
        |a| a.max_axis::<1>(),
        "a.max(1)",
        "a.amax(1)"
    );
    row!(
        "argmax over axis 0",
        1024,
        1024,
        |a| a.argmax_axis::<0>().astype::<f32>(),
        "a.argmax(0)",
        "a.argmax(0)"
    );
    row!(
        "var over axis 0",
        1024,
        1024,
        |a| a.var_axis::<0>(),
        "a.var(0)",
        "a.var(0, correction=0)"
    );
    row!(
        "var over axis 1",
        1024,
        1024,
        |a| a.var_axis::<1>(),
        "a.var(1)",
        "a.var(1, correction=0)"
    );
    row!(
        "cumsum over axis 1",
        1024,
        1024,
        |a| a.cumsum::<1>(),
        "a.cumsum(1)",
        "a.cumsum(1)"
    );
}
