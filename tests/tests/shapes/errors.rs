//! Mistakes that only run time can see: a `Result`, or a panic on the caller's line.

use tensor::prelude::*;
use tests::assert_panics;

struct N;

fn any(rows: usize, columns: usize) -> Tensor<i32, Shape![_, _]> {
    Tensor::arange_shaped(shape![_ = rows, _ = columns])
}

#[test]
fn results_give_the_expected_and_the_found() {
    let text = |error: Option<ShapeError>| error.unwrap().to_string();
    assert_eq!(
        text(any(2, 3).reshape_to(shape![_ = 4, 2]).err()),
        "cannot reshape [2, 3]: expected a shape of 6 elements, found [4, 2]",
    );
    assert_eq!(
        text(any(2, 3).try_into_shape::<Shape![dyn N, dyn N]>().err()),
        "wrong shape: expected [dyn N, dyn N], found [2, 3]",
    );
    let ragged = vec![vec![vec![1, 2]], vec![vec![3, 4]], vec![vec![5]]];
    assert_eq!(
        text(Tensor::<i32, Shape![_, _, _]>::try_from(ragged).err()),
        "ragged row [2][0]: expected length 2, like the first, found 1",
    );
    assert_eq!(
        text(Tensor::<i32, Shape![_, 3]>::try_from(vec![vec![1, 2]]).err()),
        "wrong shape: expected [_, 3], found [1, 2]",
    );
    // The product of these lengths wraps to zero.
    let half = 1 << (usize::BITS / 2);
    assert!(
        text(Tensor::<u8, _>::from_vec_shaped(shape![_ = half, _ = half], vec![]).err())
            .contains("isize::MAX")
    );
    assert!(any(0, 0).reshape_to(shape![_ = half, _ = half]).is_err());
}

#[test]
fn positions_out_of_bounds() {
    assert_panics(
        "the index [2, 0] is out of bounds for the shape [2, 3]",
        || any(2, 3).get([2, 0]),
    );
    assert_panics(
        "the index [0, 3] is out of bounds for the shape [2, 3]",
        || any(2, 3)[[0, 3]],
    );
    assert_panics("the index [2] is out of bounds for the shape [2]", || {
        Array::from([1, 2])[[2]]
    });
    assert_panics(
        "the range 1..4 is out of bounds for axis 1 of the shape [2, 3]",
        || any(2, 3).slice::<1>(1..4),
    );
    assert_panics("the range 0..4 is out of bounds", || {
        slice!(any(2, 3), [.., ..4])
    });
    assert_panics("is out of bounds", || any(2, 3).slice::<0>(..=usize::MAX));
    assert_panics("is out of bounds", || {
        any(2, 3).narrow::<0>(usize::MAX, Const::<2>)
    });
    assert_panics("the index 2 is out of bounds for axis 0", || {
        any(2, 3).index_axis::<0>(2)
    });
    assert_panics("the range 0..3 is out of bounds for axis 0", || {
        any(2, 3).split_at::<0>(3)
    });
    assert_panics("by 0", || any(2, 3).step_by::<0>(0));
    assert_panics("the index -3 is out of bounds for axis 0", || {
        any(2, 3).take::<0>(tensor![-3])
    });
    assert_panics("the index 18446744073709551615 is out", || {
        any(2, 3).take::<0>(tensor![u64::MAX])
    });
    assert_panics("the index 3 is out", || {
        any(2, 3).take_along_axis::<1>(any(2, 2))
    });
}

#[test]
fn run_time_lengths_that_differ() {
    assert_panics("[2, 3] and [1, 3]", || any(2, 3).assign(any(1, 3)));
    assert_panics("[2, 3] and [2, 4] along axis 0", || {
        any(2, 3).concat::<0>(any(2, 4))
    });
    assert_panics("[2, 3] and [2, 3] along axis 0 into [5, _]", || {
        any(2, 3).concat_to::<0, 5>(any(2, 3))
    });
    assert_panics("item 0 has the shape [2, 3], and item 1 [3, 2]", || {
        [any(2, 3), any(3, 2)].stack::<0>()
    });
    assert_panics("[2, 3] with indices of shape [1, 1]", || {
        any(2, 3).take_along_axis::<1>(any(1, 1))
    });
    assert_panics("[2, 3] to [4, 3]", || {
        any(2, 3).broadcast_to(shape![4, 3]).len()
    });
    assert_panics("[2, 3] into [2, 2]", || {
        any(2, 3).split_axis::<1, Shape![2, 2]>()
    });
    assert_panics("[2, 3] into [1, 2]", || {
        rearrange!(any(2, 3), "a (b c) -> a b c", c = 2)
    });
}

#[test]
fn sizes_that_overflow() {
    let (half, most) = (1 << (usize::BITS / 2), isize::MAX as usize);
    assert_panics("too large", || {
        Tensor::<u8, _>::zeros_shaped(shape![_ = half, _ = half])
    });
    assert_panics("too large", || {
        Tensor::<[f32; 4], _>::zeros_shaped(shape![_ = most / 8])
    });
    assert_panics("too large", || {
        tensor![1].broadcast_to(shape![_ = half, _ = half]).len()
    });
    assert_panics("too large", || {
        Tensor::<[(); 4], _>::zeros_shaped(shape![_ = most]).unnest()
    });
    assert_panics("too large", || {
        Tensor::<u8, _>::zeros_shaped(shape![_ = half, _ = half, 0]).merge_axes::<0>()
    });
}
