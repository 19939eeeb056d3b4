//! Matrix products, named by their sizes m, k and n.

use crate::harness::{Contender, Suite};
use crate::inputs::matrix;
use crate::limit::Limit;
use crate::outcome::Outcome;
use crate::python;
use faer::{Accum, MatMut, MatRef, Par, traits::ComplexField};
use glam::Mat4;
use nalgebra::SMatrix;
use std::hint::black_box;
use tensor::prelude::*;

pub fn rows(suite: &mut Suite) {
    array::<4>(suite, 1.0);
    array::<8>(suite, 2.5);
    array::<16>(suite, 1.5);
    batch(suite);
    for (n, target) in [(32, 1.2), (64, 1.0), (256, 0.95), (1024, 0.95)] {
        product::<f32>(suite, [n; 3], [false; 2], target);
    }
    for sizes in [[1, 384, 1536], [77, 384, 384], [1000; 3]] {
        for transposed in [[false, false], [false, true], [true, false]] {
            product::<f32>(suite, sizes, transposed, 0.9);
        }
        product::<f64>(suite, sizes, [false; 2], 0.9);
    }
    for rows in [4, 16] {
        product::<f32>(suite, [rows, 384, 1536], [false, true], 0.9);
    }
    product::<f64>(suite, [77, 384, 384], [false, true], 0.9);
}

type Operand<'a, T> = View<'a, T, Shape![_, _], Strided>;

/// The Rust peers write into memory that they already have, while we allocate the result.
fn product<T: Float + ComplexField + Into<f64>>(
    suite: &mut Suite,
    [m, k, n]: [usize; 3],
    transposed: [bool; 2],
    target: f64,
) where
    Tensor<T, Shape![_, _]>: Data,
{
    let [left, right] = transposed.map(|transposed| if transposed { ".T" } else { "" });
    let expression = format!("a{left} @ b{right}");
    let name = format!("matmul {m}x{k}x{n}, {}, {expression}", T::TYPE);
    if !suite.wants(&name) {
        return;
    }
    let stored = [(m, k, 0), (k, n, 1)].map(|(rows, columns, side)| {
        let [rows, columns] = if transposed[side] {
            [columns, rows]
        } else {
            [rows, columns]
        };
        matrix(rows, columns, side as u64).0.astype::<T>()
    });
    let [a, b]: [Operand<T>; 2] = [0, 1].map(|side| match transposed[side] {
        true => stored[side].t(),
        false => stored[side].view().into_strided(),
    });
    let [x, y] = [0, 1].map(|side| {
        let [rows, columns] = stored[side].sizes();
        let matrix = MatRef::from_row_major_slice(stored[side].as_slice(), rows, columns);
        if transposed[side] {
            matrix.transpose()
        } else {
            matrix
        }
    });
    let zeros = || Tensor::<T, _>::zeros_shaped(shape![_ = m, _ = n]);
    let mut peers = python::contenders(&(&stored[0], &stored[1]), &expression, &expression);
    peers.push(Contender::in_place("faer", zeros(), |c| {
        with_faer(c.as_mut_slice(), x, y)
    }));
    peers.push(Contender::in_place("gemm", zeros(), |c| {
        with_gemm(c.as_mut_slice(), x, y)
    }));
    let limit = match m {
        1 => Limit::Read(k * n * size_of::<T>()),
        _ => Limit::Flops(m * k * n * size_of::<T>() / 2),
    };
    let ours = Contender::fresh("tensor", || a.matmul(b));
    suite.limit(limit).row(&name, target, ours, peers);
}

fn with_faer<T: Float + ComplexField>(c: &mut [T], a: MatRef<T>, b: MatRef<T>) {
    // Its kernels are best on columns, so it gets the transposed problem.
    let c = MatMut::from_column_major_slice_mut(c, b.ncols(), a.nrows());
    faer::linalg::matmul::matmul(
        c,
        Accum::Replace,
        b.transpose(),
        a.transpose(),
        <T as Scalar>::ONE,
        Par::Seq,
    );
}

#[allow(unsafe_code)]
fn with_gemm<T: Float>(c: &mut [T], a: MatRef<T>, b: MatRef<T>) {
    let (m, k, n) = (a.nrows(), a.ncols(), b.ncols());
    assert_eq!((c.len(), k), (m * n, b.nrows()));
    // SAFETY: the sizes agree, and the strides are the operands' own.
    unsafe {
        gemm::gemm(
            m,
            n,
            k,
            c.as_mut_ptr(),
            1,
            n as isize,
            false,
            a.as_ptr(),
            a.col_stride(),
            a.row_stride(),
            b.as_ptr(),
            b.col_stride(),
            b.row_stride(),
            T::ZERO,
            T::ONE,
            false,
            false,
            false,
            gemm::Parallelism::None,
        );
    }
}

/// A contender whose operands the optimiser cannot see.
fn small<'a, M: 'a>(
    name: &'static str,
    [a, b]: [M; 2],
    values: impl Fn(&M) -> Vec<f32>,
    multiply: impl Fn(&M, &M) -> M + 'a,
) -> Contender<'a> {
    let values = values(&multiply(&a, &b))
        .into_iter()
        .map(f64::from)
        .collect();
    Contender::timed(name, values, move || {
        black_box(&multiply(black_box(&a), black_box(&b)));
    })
}

/// nalgebra and glam store columns, so they multiply the same memory in the other order.
fn array<const N: usize>(suite: &mut Suite, target: f64) {
    let name = format!("Array matmul {N}x{N}");
    if !suite.wants(&name) {
        return;
    }
    let inputs = [1, 2].map(|seed| matrix(N, N, seed).0);
    let slices = [0, 1].map(|side| inputs[side].as_slice());
    let arrays =
        [0, 1].map(|side| Array::<f32, Shape![N, N]>::from_fn(|index| inputs[side][index]));
    let [x, y] = slices.map(|values| MatRef::from_row_major_slice(values, N, N));
    let mut peers = vec![
        small(
            "nalgebra",
            slices.map(SMatrix::<f32, N, N>::from_column_slice),
            |c| c.as_slice().to_vec(),
            |a, b| b * a,
        ),
        Contender::in_place("faer", inputs[0].clone(), |c| {
            with_faer(c.as_mut_slice(), x, y)
        }),
    ];
    if N == 4 {
        peers.push(small(
            "glam",
            slices.map(Mat4::from_cols_slice),
            |c| c.to_cols_array().to_vec(),
            |a, b| *b * *a,
        ));
    }
    let ours = small(
        "tensor",
        arrays,
        |c| c.as_slice().to_vec(),
        |a, b| a.matmul(b),
    );
    suite
        .limit(Limit::Flops(2 * N * N * N))
        .row(&name, target, ours, peers);
}

impl Outcome for Vec<Mat4> {
    fn values(&self) -> Vec<f64> {
        self.iter()
            .flat_map(Mat4::to_cols_array)
            .map(f64::from)
            .collect()
    }
}

fn batch(suite: &mut Suite) {
    const COUNT: usize = 4096;
    let name = "4096 matmuls of 4x4";
    if !suite.wants(name) {
        return;
    }
    let [a, b] = [1, 2].map(|seed| {
        matrix(COUNT, 16, seed)
            .0
            .reshape_to(shape![COUNT, 4, 4])
            .unwrap()
    });
    let [x, y]: [Vec<_>; 2] = [&a, &b].map(|all| {
        all.as_slice()
            .chunks(16)
            .map(Mat4::from_cols_slice)
            .collect()
    });
    let glam = Contender::in_place("glam", x.clone(), |c| {
        for ((c, &x), &y) in c.iter_mut().zip(&x).zip(&y) {
            *c = y * x;
        }
    });
    let ours = Contender::fresh("tensor", || a.matmul(&b));
    suite
        .limit(Limit::Copy(3 * COUNT * size_of::<Mat4>()))
        .row(name, 2.5, ours, [glam]);
}
