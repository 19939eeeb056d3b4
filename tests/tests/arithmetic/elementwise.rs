use crate::{Matrix, random};
use std::panic::catch_unwind;
use tensor::{f16, prelude::*};

#[test]
fn every_kind_of_operand() {
    let (a, b) = (
        tensor![[8.0f32, 6.0], [4.0, 2.0]],
        tensor![[1.0f32, 2.0], [4.0, 8.0]],
    );
    let difference = tensor![[7.0, 4.0], [0.0, -6.0]];
    assert_eq!(&a - &b, difference);
    assert_eq!(a.clone() - &b, difference);
    assert_eq!(&a - b.clone(), difference);
    assert_eq!(a.view() - b.clone().into_shared(), difference);
    assert_eq!(
        a.clone().transpose() - b.clone().transpose(),
        difference.t().to_dense()
    );
    assert_eq!(&a / 2.0, tensor![[4.0, 3.0], [2.0, 1.0]]);
    assert_eq!(8.0 / &b, tensor![[8.0, 4.0], [2.0, 1.0]]);
    assert_eq!(1.0 - b.t(), tensor![[0.0, -3.0], [-1.0, -7.0]]);
    assert_eq!(-&a + a * 2.0, tensor![[8.0, 6.0], [4.0, 2.0]]);
}

#[test]
fn an_owned_operand_lends_its_buffer() {
    let (a, row) = (tensor![[1, 2], [3, 4]], tensor![10, 20]);
    let address = a.as_slice().as_ptr();
    let result = (-(100i32 - (row.clone() - (a + &row) * 2))).relu();
    assert_eq!(result.as_slice().as_ptr(), address);
}

#[test]
fn a_shared_operand_is_left_alone() {
    let a = tensor![1, -2].into_shared();
    assert_eq!(
        (a.clone() + 1, a.clone().relu()),
        (tensor![2, -1], tensor![1, 0])
    );
    assert_eq!(a.to_vec(), [1, -2]);
}

#[test]
fn broadcasting_agrees_with_a_plain_loop() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (m, n) = (rng.usize(0..20), rng.usize(0..200));
        let (a, b) = (random(m, n, &mut rng), random(n, m, &mut rng));
        let (row, column) = (a.sum_axis::<0>(), a.sum_keep::<1>());
        let expected = Matrix::from_fn_shaped(a.shape(), |[i, j]| {
            (column.get([i, 0]) - row.get([j])) * b.get([j, i]) + a.get([i, n - 1 - j])
        });
        let flipped = a.view().flip::<1>();
        assert_eq!((&column - &row) * b.t() + flipped, expected);
        assert_eq!(
            zip((&column, &row, b.t(), flipped)).map(|c, r, b, a| (c - r) * b + a),
            expected
        );

        let mut updated = b.clone();
        let mut target = updated.view_mut().transpose();
        target *= &column - &row;
        target += flipped;
        assert_eq!(updated.t().to_dense(), expected);
    }
}

#[test]
fn zip_mixes_types_and_updates_in_place() {
    let (mask, mut x) = (tensor![true, false], tensor![[1u8, 2], [3, 4]]);
    let scaled = zip((&x, 0.5f32)).map(|x, k| f32::from(x) * k);
    assert_eq!(scaled, tensor![[0.5, 1.0], [1.5, 2.0]]);
    zip((&mask, 9u8)).update(&mut x, |x, keep, other| if keep { x } else { other });
    assert_eq!(x, tensor![[1, 9], [3, 9]]);
}

#[test]
fn unequal_lengths_panic_with_both_shapes() {
    // A run-time length of 1 does not stretch: only `One` does.
    for (rows, columns) in [(3, 2), (1, 3)] {
        let ones = |m, n| Matrix::<f32>::ones_shaped(shape![_ = m, _ = n]);
        let operations: [fn(Matrix<f32>, Matrix<f32>); 4] = [
            |a, b| drop(a + b),
            |mut a, b| a += b,
            |a, b| drop(a.less(b)),
            |a, b| drop(zip((a, b)).map(f32::max)),
        ];
        for operation in operations {
            let panic = catch_unwind(|| operation(ones(2, 3), ones(rows, columns))).unwrap_err();
            let message = panic.downcast_ref::<String>().unwrap();
            assert!(
                message.contains(&format!("[2, 3] and [{rows}, {columns}]")),
                "{message}"
            );
        }
    }
}

#[test]
fn integers_wrap_and_division_by_zero_is_zero() {
    assert_eq!(tensor![250u8, 1] + 10, tensor![4, 11]);
    assert_eq!(
        tensor![i8::MIN, 7, -7] / tensor![-1, 0, 2],
        tensor![i8::MIN, 0, -3]
    );
    assert_eq!(-tensor![i32::MIN, 1], tensor![i32::MIN, -1]);
}

#[test]
fn comparisons_with_nan_are_false() {
    let x = tensor![1.0, 2.0, 3.0, f32::NAN];
    let masks = [
        x.equal(2.0),
        x.not_equal(2.0),
        x.less(2.0),
        x.less_equal(2.0),
        x.greater(2.0),
        x.greater_equal(2.0),
    ];
    let expected = [
        [0, 1, 0, 0],
        [1, 0, 1, 1],
        [1, 0, 0, 0],
        [1, 1, 0, 0],
        [0, 0, 1, 0],
        [0, 1, 1, 0],
    ];
    assert_eq!(masks.map(|mask| mask.astype::<u8>().to_vec()), expected);
}

#[test]
fn activations_at_their_corners() {
    let x = tensor![-1.0, 0.0, 2.0, f32::NAN];
    assert_eq!(x.view().relu().to_vec(), [0.0, 0.0, 2.0, 0.0]);
    assert_eq!(x.relu_derivative().to_vec(), [0.0, 0.0, 1.0, 1.0]);
    let cost = tensor![1.5, 0.5, 0.5, 2.0].cost_derivative(tensor![1.0, 1.0, 0.0, 3.0]);
    assert_eq!(cost.to_vec(), [0.0, -0.5, 0.5, -1.0]);
    assert_eq!(
        (tensor![f16::ZERO].exp() + f16::ONE).ln().to_vec(),
        [f16::LN_2]
    );
}

#[test]
fn softmax_survives_large_and_masked_scores() {
    let x = tensor![[1000.0, 1000.0], [f32::NEG_INFINITY, 1000.0]];
    assert_eq!(x.view().softmax::<-1>(), tensor![[0.5, 0.5], [0.0, 1.0]]);
    assert_eq!(x.t().softmax::<0>(), tensor![[0.5, 0.0], [0.5, 1.0]]);
    assert_eq!(x.softmax::<0>(), tensor![[1.0, 0.5], [0.0, 0.5]]);
}
