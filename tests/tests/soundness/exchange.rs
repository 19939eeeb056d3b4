//! Tensors that leave for another library or come from one, with no `unsafe` step between.

use tensor::{AnyTensor, Shared, Strided, prelude::*};

#[test]
fn a_length_that_no_tensor_can_have_is_not_imported() {
    let managed = || {
        AnyTensor::from_vec::<u8>(&[usize::MAX, 0], vec![])
            .unwrap()
            .into_dlpack()
    };
    let error = Tensor::<u8, Shape![_, _], Shared, Strided>::try_from(managed()).unwrap_err();
    assert!(error.to_string().contains("isize::MAX"), "{error}");
    assert!(Tensor::<u8, Shape![_, _]>::try_from(managed()).is_err());
}

#[test]
fn axes_of_length_one_cost_a_copy_no_stack() {
    let sizes = [vec![1; 100_000], vec![2; 9]].concat();
    let any = AnyTensor::from_vec(&sizes, Vec::from_iter(0..512u16)).unwrap();
    let copy = any.clone().into_dlpack().to_dense().unwrap();
    assert!(AnyTensor::try_from(copy).unwrap() == any);
}

#[test]
fn an_exported_piece_cannot_write_its_neighbour() {
    let (left, right) = tensor![[1u8, 2], [3, 4]].split_at::<1>(1);
    let mut back = Tensor::<u8, Shape![2, 1]>::try_from(left.into_dlpack()).unwrap();
    back.fill(9);
    assert_eq!(right.to_vec(), [2, 4]);
}

#[test]
fn an_exported_view_outlives_its_cells() {
    let managed = tensor![1u8, 2].broadcast_to(shape![3, 2]).into_dlpack();
    let mut back = Tensor::<u8, Shape![3, 2]>::try_from(managed).unwrap();
    back[[0, 0]] = 9;
    assert_eq!(back, tensor![[9, 2], [1, 2], [1, 2]]);
}

#[cfg(feature = "ndarray")]
#[test]
fn any_stride_of_an_axis_of_length_one_comes_from_ndarray() {
    use ndarray::{ArrayView2, ShapeBuilder};

    let cells = [1.0f32; 40];
    let row = ArrayView2::from_shape((1, 40).strides((usize::MAX / 2, 1)), &cells).unwrap();
    let row = View::<f32, Shape![1, 40], Strided>::try_from(row).unwrap();
    assert_eq!(row.t().matmul(row).sum(), 1600.0);
    assert_eq!(row.matmul(row.t()).sum(), 40.0);
    assert_eq!(ArrayView2::from(row.flip::<0>()).sum(), 40.0);
}
