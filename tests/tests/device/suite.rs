//! What must hold on every device. The parent module says which.

use super::device;
use tensor::{Device, DeviceErrorKind, DeviceTensor, prelude::*};

#[test]
fn every_scalar_type_goes_there_and_back() {
    fn check<T: Scalar>() {
        let values = vec![T::ONE, T::ZERO, T::ONE];
        let x = Tensor::<T, Shape![3]>::from_vec(values.clone()).unwrap();
        let there = x.to_device(device()).unwrap();
        assert_eq!(there.device(), device());
        assert_eq!(there.to_host().unwrap().to_vec(), values);
        let zeros = DeviceTensor::<T, Shape![3]>::zeros(device()).unwrap();
        assert_eq!(zeros.to_host().unwrap().to_vec(), [T::ZERO; 3]);
    }
    macro_rules! check {
        ($($T:ty)*) => { $(check::<$T>();)* };
    }
    check!(bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64);
}

#[test]
fn strided_and_empty_views_arrive_in_row_major_order() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..50 {
        let (m, n) = (random.usize(..5), random.usize(..5));
        let x = Tensor::from_fn_shaped(shape![_ = m, _ = n], |[i, j]| (10 * i + j) as u16);
        let cells = (0..n).flat_map(|j| (0..m).map(move |i| (10 * i + j) as u16));
        let expected: Vec<_> = cells.collect();
        let there = x.t().to_device(device()).unwrap();
        let mut copy = DeviceTensor::zeros_shaped(there.shape(), device()).unwrap();
        copy.copy_from(&there).unwrap();
        assert_eq!(copy.sizes(), [n, m]);
        assert_eq!(copy.to_host().unwrap().to_vec(), expected);
    }
}

#[test]
fn a_tensor_with_no_axes_has_one_cell() {
    let x = Tensor::<f64, ()>::full(2.5).to_device(device()).unwrap();
    assert_eq!(x.to_host().unwrap().get([]), 2.5);
    assert_eq!(
        format!("{x:?}"),
        format!("DeviceTensor(f64 [] on {})", device())
    );
}

#[test]
fn copies_go_every_way_and_are_independent() {
    for other in [Device::cpu(), device()] {
        let mut x = tensor![1, 2].to_device(device()).unwrap();
        let mut y = x.to_device(other).unwrap();
        x.copy_from(&tensor![3, 4].flip::<0>()).unwrap();
        assert_eq!((y.device(), y.to_host().unwrap()), (other, tensor![1, 2]));
        y.copy_from(&x).unwrap();
        x.copy_from(&tensor![5, 6].to_device(other).unwrap())
            .unwrap();
        assert_eq!(y.to_host().unwrap(), tensor![4, 3]);
        assert_eq!(x.to_host().unwrap(), tensor![5, 6]);
    }
}

#[test]
fn unequal_lengths_are_an_error_with_both_shapes() {
    let mut x = DeviceTensor::<u8, _>::zeros_shaped(shape![_ = 2, _ = 3], device()).unwrap();
    let source = Tensor::ones_shaped(shape![_ = 3, _ = 2]);
    let there = source.to_device(device()).unwrap();
    for error in [x.copy_from(&source), x.copy_from(&there)].map(Result::unwrap_err) {
        assert_eq!(error.kind(), DeviceErrorKind::Mismatch);
        assert_eq!(
            error.to_string(),
            "expected a source of shape [2, 3], found [3, 2]"
        );
    }
    assert_eq!(x.to_host().unwrap().to_vec(), [0; 6]);
}

#[test]
fn a_size_that_overflows_is_an_error() {
    let error = DeviceTensor::<f32, _>::zeros_shaped(shape![_ = usize::MAX / 4], device());
    assert_eq!(error.unwrap_err().kind(), DeviceErrorKind::OutOfMemory);
}

#[test]
fn dlpack_keeps_the_address_and_so_does_a_write() {
    let managed = tensor![[1i64, 2]]
        .to_device(device())
        .unwrap()
        .into_dlpack();
    let address = managed.data();
    assert!(!managed.is_read_only());
    let mut x = DeviceTensor::<i64, Shape![1, 2]>::try_from(managed).unwrap();
    assert_eq!(
        (x.device(), x.to_host().unwrap()),
        (device(), tensor![[1, 2]])
    );
    x.copy_from(&tensor![[3, 4]]).unwrap();
    assert_eq!(x.into_dlpack().data(), address);
}

#[test]
fn an_import_checks_type_and_shape() {
    let export = || tensor![1u8, 2].to_device(device()).unwrap().into_dlpack();
    let error = DeviceTensor::<i8, Shape![2]>::try_from(export()).unwrap_err();
    assert_eq!(error.to_string(), "expected [2]i8, found [2]u8");
    let error = DeviceTensor::<u8, Shape![3]>::try_from(export()).unwrap_err();
    assert_eq!(error.to_string(), "expected [3]u8, found [2]u8");
}
