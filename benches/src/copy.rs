//! Copies that change the order of the cells.

use crate::harness::{Contender, Suite};
use crate::{limit::Limit, python};
use ndarray::{Array, ArrayView, Dimension, Ix2, Ix3, Ix4, s};
use tensor::prelude::*;

/// Seeded bytes, as any scalar.
fn cells<T: From<u8>, D: Dimension>(shape: D) -> Array<T, D> {
    let mut rng = fastrand::Rng::with_seed(1);
    Array::from_shape_simple_fn(shape, || rng.u8(..).into())
}

/// Times copying a view into a tensor that exists, and into a new one.
macro_rules! compare {
    ($suite:ident, $name:expr, $targets:expr, $ours:expr, $theirs:expr, $source:expr, $python:expr) => {{
        let (ours, theirs, [in_place, fresh]) = ($ours, $theirs, $targets);
        let ([numpy, torch], bytes) = ($python, 2 * size_of_val($source.as_slice()));
        if $suite.wants($name) {
            let inputs = (&$source, ours.to_dense());
            let (numpy, torch) = (
                format!("np.copyto(b, {numpy}) or b"),
                format!("b.copy_({torch})"),
            );
            let mut peers = python::contenders(&inputs, &numpy, &torch);
            peers.push(assigning(&theirs));
            let assign = Contender::in_place("tensor", ours.to_dense(), |out| out.assign(ours));
            $suite
                .limit(Limit::Copy(bytes))
                .row($name, in_place, assign, peers);
        }
        let to_dense = Contender::fresh("tensor", || ours.to_dense());
        let (numpy, torch) = (format!("{numpy}.copy()"), format!("{torch}.contiguous()"));
        let mut peers = python::contenders(&$source, &numpy, &torch);
        peers.extend(allocating(&theirs));
        $suite
            .limit(Limit::Copy(bytes))
            .row(&new_output($name), fresh, to_dense, peers);
    }};
}

fn new_output(name: &str) -> String {
    format!("{name}, new output")
}

fn assigning<'a, T, D>(view: &'a ArrayView<T, D>) -> Contender<'a>
where
    T: Copy + Default + Into<f64>,
    D: Dimension,
{
    Contender::in_place("ndarray", Array::default(view.raw_dim()), |out| {
        out.assign(view)
    })
}

/// Which of these two is faster depends on the shape.
fn allocating<'a, T, D>(view: &'a ArrayView<T, D>) -> [Contender<'a>; 2]
where
    T: Copy + Default + Into<f64>,
    D: Dimension,
{
    [
        Contender::fresh("ndarray", || view.as_standard_layout().into_owned()),
        Contender::fresh("ndarray", || {
            let mut out = Array::from_elem(view.raw_dim(), T::default());
            out.assign(view);
            out
        }),
    ]
}

pub fn rows(suite: &mut Suite) {
    for (n, targets) in [
        (1000, [2.0; 2]),
        (1024, [4.0; 2]),
        (3001, [2.0; 2]),
        (4096, [3.0, 4.0]),
    ] {
        let name = &format!("copy transpose {n}");
        if suite.wants(&new_output(name)) {
            let x = cells::<f32, _>(Ix2(n, n));
            let a = Tensor::from_fn_shaped(shape![_ = n, _ = n], |index| x[index]);
            compare!(suite, name, targets, a.t(), x.t(), a, ["a.T", "a.T"]);
        }
    }
    let name = "copy NCHW to NHWC";
    if suite.wants(&new_output(name)) {
        let x = cells::<f32, _>(Ix4(32, 64, 56, 56));
        let a = Tensor::from_fn_shaped(shape![32, 64, 56, 56], |index| x[index]);
        let (ours, theirs) = (
            a.view().permute::<0, 2, 3, 1>(),
            x.view().permuted_axes([0, 2, 3, 1]),
        );
        let python = ["a.transpose(0, 2, 3, 1)", "a.permute(0, 2, 3, 1)"];
        compare!(suite, name, [1.8, 1.8], ours, theirs, a, python);
    }
    let name = "copy HWC to CHW";
    if suite.wants(&new_output(name)) {
        let x = cells::<u8, _>(Ix3(1080, 1920, 3));
        let a = Tensor::from_fn_shaped(shape![1080, 1920, 3], |index| x[index]);
        let (ours, theirs) = (
            a.view().permute::<2, 0, 1>(),
            x.view().permuted_axes([2, 0, 1]),
        );
        let python = ["a.transpose(2, 0, 1)", "a.permute(2, 0, 1)"];
        compare!(suite, name, [6.0, 6.0], ours, theirs, a, python);
    }
    let name = "copy CHW to HWC";
    if suite.wants(&new_output(name)) {
        let x = cells::<u8, _>(Ix3(3, 1080, 1920));
        let a = Tensor::from_fn_shaped(shape![3, 1080, 1920], |index| x[index]);
        let (ours, theirs) = (
            a.view().permute::<1, 2, 0>(),
            x.view().permuted_axes([1, 2, 0]),
        );
        let python = ["a.transpose(1, 2, 0)", "a.permute(1, 2, 0)"];
        compare!(suite, name, [1.0, 1.0], ours, theirs, a, python);
    }
    let name = "copy flipped rows";
    if suite.wants(&new_output(name)) {
        let x = cells::<f32, _>(Ix2(1024, 1024));
        let a = Tensor::from_fn_shaped(shape![1024, 1024], |index| x[index]);
        compare!(
            suite,
            name,
            [1.0, 1.0],
            a.view().flip::<1>(),
            x.slice(s![.., ..;-1]),
            a,
            ["a[:, ::-1]", "a.flip(1)"]
        );
    }
}
