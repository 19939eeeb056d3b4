//! Lengths that are zero, overflow or disagree.

use tensor::{__private as private, prelude::*};
use tests::assert_panics;

struct Rows;

#[test]
fn zero_sized_elements_touch_no_memory() {
    const LONGEST: usize = isize::MAX as usize;
    let units = Tensor::<(), _>::zeros_shaped(shape![_ = LONGEST]);
    assert_eq!(units.view().flip::<0>().to_dense().iter().len(), LONGEST);
    assert_panics("too large", || units.concat::<0>(&units));
    assert_panics("too large", || {
        Tensor::<[(); 2], _>::zeros_shaped(shape![_ = LONGEST]).unnest()
    });
    let mut hollow = Tensor::<[f32; 0], Shape![3]>::zeros();
    hollow.fill([]);
    assert_eq!(hollow.flip::<0>().unnest().to_dense().sizes(), [3, 0]);
    let far_apart = Tensor::<[(); 4], _>::zeros_shaped(shape![_ = LONGEST / 2 + 1])
        .step_by::<0>(LONGEST / 8 + 1);
    assert_eq!(far_apart.unnest().t().to_vec().len(), 16);
}

#[test]
fn sizes_that_overflow_are_refused() {
    const HALF: usize = 1 << (usize::BITS / 2);
    let wraps_to_zero = shape![_ = HALF, _ = HALF];
    assert_panics("too large", || Tensor::<u8, _>::zeros_shaped(wraps_to_zero));
    assert_panics("too large", || {
        Tensor::<u64, _>::zeros_shaped(shape![_ = usize::MAX / 8 + 1])
    });
    assert_panics("too large", || {
        tensor![1u8].broadcast_to(wraps_to_zero).len()
    });
    assert!(View::<u8, _>::from_slice_shaped(wraps_to_zero, &[]).is_err());
    let empty = Tensor::<u8, _>::zeros_shaped(shape![_ = 0, _ = HALF, _ = HALF]);
    assert!(empty.view().reshape_to(wraps_to_zero).is_err());
    assert_panics("too large", || empty.view().merge_axes::<1>());
}

#[test]
fn one_name_with_two_lengths_is_compared_at_run_time() {
    let rows = |len| Tensor::<u8, _>::zeros_shaped(shape![dyn Rows = len, 2]);
    assert_panics("do not match", || rows(1).assign(rows(99)));
    assert_panics("do not match", || rows(99) + rows(1));
    assert_panics("cannot join", || rows(1).concat::<1>(rows(99)));
    assert_panics("cannot stack", || [rows(1), rows(99)].stack::<0>());
    assert_panics("cannot take", || rows(1).take_along_axis::<1>(rows(99)));
    assert!(private::pair(rows(99), rows(1)).is_err());
}

#[test]
fn each_operand_of_a_kernel_has_its_length_compared() {
    let rows = |len| Tensor::<f32, _>::zeros_shaped(shape![dyn Rows = len]);
    let (short, long) = (rows(2), rows(99));
    assert_panics("do not match", || {
        zip((&long, &long, &short)).map(|a, b, c| a + b + c)
    });
    assert_panics("do not match", || {
        zip((&short,)).update(&mut rows(99), |a, b| a + b)
    });
    assert_panics("do not match", || long.equal(0.0).select(&long, &short));
    assert_panics("lengths differ", || long.dot(&short));

    let batch = |len| Tensor::<f32, _>::zeros_shaped(shape![dyn Rows = len, 2, 2]);
    assert_panics("lengths differ", || batch(99).matmul(batch(1)));

    // The counts of cells agree, so a test of those alone would pass.
    let matrix = |m, n| Tensor::<f32, _>::zeros_shaped(shape![dyn Rows = m, dyn Rows = n]);
    assert_panics("do not match", || matrix(2, 99) + matrix(99, 2));
    assert_panics("lengths differ", || matrix(2, 99).matmul(matrix(2, 99)));
}

#[test]
fn cells_made_of_an_empty_tensor_have_no_bytes() {
    let empty = Tensor::<(u8, f64), _>::zeros_shaped(shape![_ = 0, 0]);
    let mut hollow = empty.reshape_to(shape![99, 0]).unwrap().nest::<0>();
    hollow.for_each_mut(|cell| *cell = []);
    assert_eq!(hollow.take::<0>(tensor![98, 0]).len(), 2);
    assert_eq!(hollow.concat::<0>(hollow.view().flip::<0>()).len(), 198);
    assert_eq!(zip((&hollow,)).map(|cell| cell.len() as u8 + 1).sum(), 99);
}

#[test]
fn a_result_with_cells_reads_none_of_an_empty_operand() {
    // Its strides have wrapped, and its pointer has moved far from any allocation.
    const LONG: usize = isize::MAX as usize / 3;
    let empty = Tensor::<f32, _>::zeros_shaped(shape![_ = 0, _ = 5, _ = LONG]);
    let empty = empty.permute::<1, 2, 0>().slice::<1>(LONG - 3..);
    assert_eq!(empty.sum_axis::<2>().as_slice(), [0.0; 15]);
    assert_eq!(empty.matmul(empty.t()).as_slice(), [0.0; 45]);
    assert_panics("at least one value", || empty.max_axis::<2>());
    assert_panics("out of bounds", || empty.take::<2>(0));
}
