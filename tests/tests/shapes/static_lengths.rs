//! Padding, windows, steps and cuts by constants, beside plain loops. Each result's type is stated.

use tensor::prelude::*;
use tensor::shape::{Pad, StepBy, Windows};
use tests::assert_panics;

struct Rows;

type Cell = (u8, bool);

/// Runs `check` on a flipped and transposed view of records.
fn with_grid(check: impl FnOnce(View<Cell, Shape![3, 7], Strided>)) {
    let grid = Tensor::<_, Shape![7, 3]>::from_fn(|[i, j]| ((i * 3 + j) as u8, i > j));
    check(grid.t().flip::<1>());
}

#[test]
fn padding() {
    with_grid(|x| {
        let expected = Tensor::<_, Shape![3, 10]>::from_fn(|[i, j]| match j {
            1..8 => x.get([i, j - 1]),
            _ => (99, true),
        });
        assert_eq!(x.pad_const::<-1, 1, 2>((99, true)), expected);
        assert_eq!(x.pad_const::<0, 0, 0>((99, true)), x);
    });
    let unit = tensor![5].sum_keep::<0>();
    assert_eq!(unit.pad_const::<0, 1, 1>(0), tensor![0, 5, 0]);
    // 2049, on the way, is not in the table.
    let wide: Tensor<u8, Shape![2176]> =
        Tensor::<u8, Shape![2048]>::ones().pad_const::<0, 1, 127>(0);
    assert_eq!((wide[[0]], wide[[2048]], wide[[2049]]), (0, 1, 0));
}

#[test]
fn windows() {
    with_grid(|x| {
        let expected = Tensor::<_, Shape![3, 5, 3]>::from_fn(|[i, j, k]| x.get([i, j + k]));
        assert_eq!(x.windows_const::<1, 3>(), expected);
        let whole = Tensor::<_, Shape![1, 7, 3]>::from_fn(|[_, j, k]| x.get([k, j]));
        assert_eq!(x.windows_const::<0, 3>(), whole);
    });
}

#[test]
fn steps() {
    with_grid(|x| {
        let expected = Tensor::<_, Shape![3, 3]>::from_fn(|[i, j]| x.get([i, 3 * j]));
        assert_eq!(x.step_by_const::<1, 3>(), expected);
        assert_eq!(x.step_by_const::<1, 1>(), x);
        let first = Tensor::<_, Shape![1, 7]>::from_fn(|at| x.get(at));
        assert_eq!(x.step_by_const::<0, 1000>(), first);
    });
    let _: Tensor<u8, Shape![0], _, _> = Tensor::<u8, Shape![0]>::zeros().step_by_const::<0, 2>();
    let mut x = tensor![1, 2, 3, 4];
    x.view_mut().step_by_const::<0, 2>().assign(tensor![7, 8]);
    assert_eq!(x, tensor![7, 2, 8, 4]);
}

#[test]
fn a_run_time_axis_stays_one() {
    let x = Tensor::<i32, _>::arange_shaped(shape![dyn Rows = 3]);
    let padded: Tensor<i32, Shape![_]> = x.pad_const::<0, 2, 0>(9);
    assert_eq!(padded.as_slice(), [9, 9, 0, 1, 2]);
    let stepped: View<i32, Shape![_], _> = x.view().step_by_const::<0, 2>();
    assert_eq!(stepped.to_vec(), [0, 2]);
    let none: View<i32, Shape![_, 5], _> = x.view().windows_const::<0, 5>();
    assert_eq!(none.sizes(), [0, 5]);
}

#[test]
fn generic_code_names_the_rules() {
    fn strided_windows<S>(x: &Tensor<i32, S>) -> Vec<i32>
    where
        S: Pad<0, 1, 1, Padded: Windows<0, 3, Windowed: StepBy<0, 2>>>,
    {
        let padded = x.pad_const::<0, 1, 1>(0);
        let windows = padded.view().windows_const::<0, 3>();
        windows.step_by_const::<0, 2>().to_vec()
    }
    assert_eq!(strided_windows(&tensor![1, 2, 3]), [0, 1, 2, 2, 3, 0]);
}

#[test]
fn positions_from_the_end() {
    const EDGE: usize = 2;
    with_grid(|x| {
        let inner = Tensor::<_, Shape![1, 5]>::from_fn(|[i, j]| x.get([i + 1, j + 1]));
        assert_eq!(slice!(x, [1..-1, 1..-1]), inner);
        assert_eq!(slice!(x, [-2..-1, 1..=-EDGE]), inner);
        assert_eq!(slice!(x, [-2..=-2, -(EDGE * 3)..-1]), inner);
        let corner = Tensor::<_, Shape![2]>::from_fn(|[j]| x.get([2, 5 + j]));
        assert_eq!(slice!(x, [-1, -EDGE..]), corner);
        assert_eq!(slice!(x, [..-0, ..=-1]), x);
        let _: View<_, Shape![0, 0], _> = slice!(x, [..-3, -0..]);
    });
}

#[test]
fn positions_from_the_end_of_a_run_time_axis() {
    let x = Tensor::<i32, _>::arange_shaped(shape![dyn Rows = 4]);
    let inner: View<i32, Shape![_]> = slice!(x.view(), [1..-1]);
    assert_eq!(inner.as_slice(), [1, 2]);
    assert_eq!(slice!(x.view(), [-3..]), tensor![1, 2, 3]);
    assert_eq!(slice!(x.view(), [-4]).get([]), 0);

    let message = "the position -5 is out of bounds for axis 0 of the shape [4]";
    assert_panics(message, || slice!(x.view(), [..-5]));
    assert_panics(message, || slice!(x.view(), [-5..]));
    assert_panics(message, || slice!(x.view(), [-5]));
    assert_panics("the range 3..2", || slice!(x.view(), [3..-2]));
}
