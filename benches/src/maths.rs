//! Elementary functions, softmax and casts. Every contender makes a new output.

use crate::harness::{Contender, Suite};
use crate::inputs::matrix;
use crate::outcome::Outcome;
use crate::{limit::Limit, python};
use half::slice::HalfFloatSliceExt;
use tensor::prelude::*;

type Matrix<T> = Tensor<T, Shape![_, _]>;

/// A row that times `ours` beside an expression in NumPy and one in PyTorch, on values from -4 to 8.
fn row<T: Float + Into<f64>, U: Scalar + Into<f64>>(
    suite: &mut Suite,
    (name, target): (&str, f64),
    [rows, columns]: [usize; 2],
    ours: impl Fn(&Matrix<T>) -> Matrix<U>,
    [numpy, torch]: [&str; 2],
) where
    Matrix<T>: Data,
{
    if !suite.wants(name) {
        return;
    }
    let x = matrix(rows, columns, 1).0 * 8.0;
    // Peers take slow paths, or differ, outside a function's domain.
    let positive = name.starts_with("ln") || name.ends_with("u8 1M");
    let x = if positive { x.abs() + 0.5 } else { x }.astype::<T>();
    let mut peers = python::contenders(&x, numpy, torch);
    if size_of::<T>() == 2 || size_of::<U>() == 2 {
        peers.push(half_crate(&x));
    }
    let limit = Limit::Copy(x.len() * (size_of::<T>() + size_of::<U>()));
    suite
        .limit(limit)
        .row(name, target, Contender::fresh("tensor", || ours(&x)), peers);
}

/// The conversion that the `half` crate has for slices, from `x`'s type to the other.
fn half_crate<'a, T: Float>(x: &Matrix<T>) -> Contender<'a> {
    let (mut wide, mut narrow) = (x.astype::<f32>(), x.astype::<f16>());
    if size_of::<T>() == 2 {
        Contender::timed("half", wide.values(), move || {
            narrow.as_slice().convert_to_f32_slice(wide.as_mut_slice())
        })
    } else {
        Contender::timed("half", narrow.values(), move || {
            narrow
                .as_mut_slice()
                .convert_from_f32_slice(wide.as_slice())
        })
    }
}

pub fn rows(suite: &mut Suite) {
    const SQUARE: [usize; 2] = [1024, 1024];
    let softmax = ["", "torch.softmax(a, -1)"];
    let singles: [(_, _, fn(&Matrix<f32>) -> Matrix<f32>, _); 13] = [
        (
            ("exp 1024²", 3.0),
            SQUARE,
            |x| x.view().exp(),
            ["np.exp(a)", "a.exp()"],
        ),
        (
            ("exp 1,000", 0.9),
            [1, 1000],
            |x| x.view().exp(),
            ["np.exp(a)", "a.exp()"],
        ),
        (
            ("tanh 1024²", 1.3),
            SQUARE,
            |x| x.view().tanh(),
            ["np.tanh(a)", "a.tanh()"],
        ),
        (
            ("ln 1024²", 0.9),
            SQUARE,
            |x| x.view().ln(),
            ["np.log(a)", "a.log()"],
        ),
        (
            ("sin 1024²", 0.9),
            SQUARE,
            |x| x.view().sin(),
            ["np.sin(a)", "a.sin()"],
        ),
        (
            ("erf 1024²", 0.9),
            SQUARE,
            |x| x.view().erf(),
            ["", "a.erf()"],
        ),
        (
            ("sigmoid 1024²", 0.9),
            SQUARE,
            |x| x.view().sigmoid(),
            ["", "a.sigmoid()"],
        ),
        (
            ("gelu 1024²", 1.2),
            SQUARE,
            |x| x.view().gelu(),
            ["", "torch.nn.functional.gelu(a)"],
        ),
        (
            ("softmax rows 1024²", 1.7),
            SQUARE,
            |x| x.view().softmax::<1>(),
            softmax,
        ),
        (
            ("softmax rows 100,003×3", 0.9),
            [100_003, 3],
            |x| x.view().softmax::<1>(),
            softmax,
        ),
        (
            ("softmax rows 10,000×10", 0.9),
            [10_000, 10],
            |x| x.view().softmax::<1>(),
            softmax,
        ),
        (
            ("softmax rows 1,000×77", 0.9),
            [1000, 77],
            |x| x.view().softmax::<1>(),
            softmax,
        ),
        (
            ("softmax columns 1024²", 0.9),
            SQUARE,
            |x| x.view().softmax::<0>(),
            ["", "torch.softmax(a, 0)"],
        ),
    ];
    for (label, sizes, ours, peers) in singles {
        row(suite, label, sizes, ours, peers);
    }
    row::<f64, _>(
        suite,
        ("exp f64 1024²", 0.9),
        SQUARE,
        |x| x.view().exp(),
        ["np.exp(a)", "a.exp()"],
    );
    row::<f32, f16>(
        suite,
        ("cast f32 to f16 1M", 1.0),
        SQUARE,
        Tensor::astype,
        ["", "a.half()"],
    );
    row::<f16, f32>(
        suite,
        ("cast f16 to f32 1M", 1.0),
        SQUARE,
        Tensor::astype,
        ["", "a.float()"],
    );
    row::<f32, u8>(
        suite,
        ("cast f32 to u8 1M", 1.2),
        SQUARE,
        Tensor::astype,
        ["a.astype(np.uint8)", "a.byte()"],
    );
}
