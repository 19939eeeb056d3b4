use crate::{Matrix, random};
use tensor::prelude::*;

#[test]
fn agrees_with_a_plain_loop() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let [m, k, n] = [20, 40, 70].map(|limit| rng.usize(0..limit));
        let (a, b) = (random(m, k, &mut rng), random(k, n, &mut rng));
        let expected = Matrix::from_fn_shaped(shape![_ = m, _ = n], |[i, j]| {
            (0..k).map(|p| a.get([i, p]) * b.get([p, j])).sum::<f32>()
        });
        assert_eq!(a.matmul(&b), expected);
        assert_eq!(b.t().matmul(a.t()), expected.t().to_dense());
        assert_eq!(a.view().flip::<1>().matmul(b.view().flip::<0>()), expected);
        assert_eq!(
            a.astype::<i32>().matmul(b.astype::<i32>()),
            expected.astype::<i32>()
        );
    }
}

#[test]
fn vectors_lose_their_axis() {
    let (a, v) = (tensor![[1.0, 2.0], [3.0, 4.0]], tensor![1.0, 10.0]);
    assert_eq!(a.matmul(&v), tensor![21.0, 43.0]);
    assert_eq!(v.matmul(&a), tensor![31.0, 42.0]);
    assert_eq!(v.matmul(&v).get([]), 101.0);
}

#[test]
fn batches_broadcast() {
    let mut rng = fastrand::Rng::with_seed(2);
    let a = Tensor::<f64, Shape![2, One, 4, 5]>::from_fn(|_| rng.i8(..).into());
    let b = Tensor::<f64, Shape![3, 5, 6]>::from_fn(|_| rng.i8(..).into());
    let expected = Tensor::<f64, Shape![2, 3, 4, 6]>::from_fn(|[x, y, i, j]| {
        (0..5).map(|p| a.get([x, 0, i, p]) * b.get([y, p, j])).sum()
    });
    assert_eq!(a.matmul(&b), expected);
    let by_first = a.view().flip::<0>().matmul(b.view().index_axis::<0>(0));
    assert_eq!(
        by_first.flip::<0>().squeeze::<1>().to_dense(),
        expected.index_axis::<1>(0).to_dense()
    );
}

#[test]
#[should_panic(expected = "cannot multiply [2, 3] by [4, 5] as matrices")]
fn unequal_inner_lengths_panic() {
    let ones = |m, n| Matrix::<f32>::ones_shaped(shape![_ = m, _ = n]);
    let _ = ones(2, 3).matmul(ones(4, 5));
}

#[test]
#[should_panic(expected = "cannot multiply [2, 3, 3] by [1, 3, 3] as matrices")]
fn unequal_batches_panic() {
    let ones = |n| Tensor::<f32, Shape![_, 3, 3]>::ones_shaped(shape![_ = n, 3, 3]);
    let _ = ones(2).matmul(ones(1));
}

#[test]
fn arrays_multiply_as_tensors_do() {
    let mut rng = fastrand::Rng::with_seed(3);
    macro_rules! check {
        ($($left:ty, $right:ty;)*) => {$(
            let a = Array::<f32, $left>::from_fn(|_| rng.i8(..).into());
            let b = Array::<f32, $right>::from_fn(|_| rng.i8(..).into());
            assert_eq!(a.matmul(b), a.view().matmul(b).to_array());
            let flipped = b.view().flip::<0>();
            assert_eq!(a.matmul(flipped), a.view().matmul(flipped).to_array());
        )*};
    }
    check! {
        Shape![3], Shape![3];
        Shape![2, 3], Shape![3];
        Shape![4, 4], Shape![4, 4];
        Shape![2, 3, 5], Shape![5, 37];
        Shape![2, 0], Shape![0, 3];
        Shape![4, 5], Shape![3, 5, 2];
        Shape![2, One, 4, 5], Shape![3, 5, 6];
        Shape![2, 3, 4, 4], Shape![2, One, 4, 4];
    }
}

#[test]
fn integers_wrap_and_halves_add_up_in_f32() {
    let bytes = Tensor::<u8, Shape![9, 9]>::full(200);
    assert_eq!(
        bytes.matmul(&bytes).get([8, 8]),
        (9 * 200 * 200 % 256) as u8
    );
    let ones = Tensor::<f16, Shape![2, 4096]>::ones();
    assert_eq!(ones.matmul(ones.t()).get([1, 1]).to_f32(), 4096.0);
}
