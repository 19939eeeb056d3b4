//! `tensor!`, `slice!`, `rearrange!` and the lengths that are inferred.

use tensor::prelude::*;

struct Rows;

#[test]
fn literals() {
    const N: usize = 2;
    let x: Tensor<u8, Shape![2, 1, 2]> = tensor![[[1, 2]], [[3; N]],];
    assert_eq!(x.as_slice(), [1, 2, 3, 3]);
    let empty: Tensor<f32, Shape![2, 0]> = tensor![[], []];
    assert_eq!(empty.sizes(), [2, 0]);
    let values = [4, 5];
    assert_eq!(
        tensor![values[1], -values[0], i32::max(1, 2)].as_slice(),
        [5, -4, 2]
    );
}

#[test]
fn slices() {
    const START: usize = 1;
    let x = Tensor::<u8, Shape![3, 4]>::arange();
    let rows: View<u8, Shape![2, 4]> = slice!(x.view(), [START..=2]);
    assert_eq!(rows, tensor![[4, 5, 6, 7], [8, 9, 10, 11]]);
    let part: View<u8, Shape![2]> = slice!(x.view(), [2, START + 1..]);
    assert_eq!(part, tensor![10, 11]);
    assert_eq!(slice!(x.view(), [..2, 3]), tensor![3, 7]);
    assert_eq!(slice!(x.view(), [3.., 2..2]).sizes(), [0, 0]);
    assert_eq!(slice!(x.view(), [1, 1]).get([]), 5);
    let tail: View<u8, Shape![_, 1], Strided> = slice!(x.view().into_dyn::<0, Rows>(), [1.., ..1]);
    assert_eq!(tail.to_vec(), [4, 8]);
}

#[test]
fn rearrangements() {
    let x = Tensor::<u8, Shape![2, 6]>::arange();
    let split: View<u8, Shape![2, 2, 3]> = rearrange!(x.view(), "a (b c) -> a b c", c = 3);
    assert_eq!(
        split,
        tensor![[[0, 1, 2], [3, 4, 5]], [[6, 7, 8], [9, 10, 11]]]
    );
    let merged: View<u8, Shape![4, 3]> = rearrange!(x.view(), "a (b c) -> (a b) c", b = 2);
    assert_eq!(merged.as_slice().as_ptr(), x.as_slice().as_ptr());
    let copied: Tensor<u8, Shape![3, 4]> = rearrange!(x.view(), "a (b c) -> c (b a)", b = 2, c = 3);
    assert_eq!(copied, tensor![[0, 6, 3, 9], [1, 7, 4, 10], [2, 8, 5, 11]]);
    let units: View<u8, Shape![One, 6, One, 2], Strided> = rearrange!(x.view(), "a b -> 1 b () a");
    assert_eq!(rearrange!(units, "1 b 1 a -> a b"), x);
    let b = Dyn::<Rows>::new(3);
    let named: View<u8, Shape![2, dyn Rows, _]> = rearrange!(x.view(), "a (b c) -> a b c", b = (b));
    assert_eq!(named.sizes(), [2, 3, 2]);
    let large = Tensor::<u8, Shape![50257]>::zeros();
    assert_eq!(
        rearrange!(large, "(a b) -> b a", a = 29, b = 1733).sizes(),
        [1733, 29]
    );
}

#[test]
fn the_users_names_are_left_alone() {
    #[allow(non_upper_case_globals)]
    const p: usize = 2;
    let (tensor, axis0) = (tensor![1, 2, 3, 4], Const::<2>);
    let pairs = rearrange!(tensor.view(), "(type q) -> q type", q = p, type = (axis0));
    assert_eq!(pairs, tensor![[1, 3], [2, 4]]);
}

#[test]
fn inferred_lengths() {
    let zeros = Tensor::<u8, Shape![3, 32, 32]>::zeros();
    let flat: View<u8, Shape![3072]> = zeros.view().flatten();
    let twice: Tensor<u8, Shape![6144]> = flat.concat::<0>(flat);
    assert_eq!(twice.len(), 6144);
    let wide = Tensor::<u8, _>::zeros_shaped(shape![dyn Rows = 2, 50257]);
    let flat: View<u8, Shape![_]> = wide.view().flatten();
    assert_eq!(flat.len(), 100_514);
    let column = tensor![1, 2].unsqueeze::<1>();
    let square: Tensor<i32, Shape![2, 2]> = column.concat::<1>(&column);
    assert_eq!(square, tensor![[1, 1], [2, 2]]);
    let none: Tensor<u8, Shape![0]> = Tensor::<u8, Shape![999, 999, 0]>::zeros().flatten();
    assert!(none.is_empty());
}
