//! Our tensors, as a consumer in C sees them.

use std::slice;
use tensor::dlpack::{Managed, sys::*};
use tensor::{AnyTensor, prelude::*};

/// Reads each cell by DLPack's own formula.
///
/// # Safety
/// The tensor is a live matrix of `T`.
unsafe fn cells<T: Copy>(tensor: &DLTensor) -> Vec<T> {
    assert_eq!(
        (tensor.ndim, tensor.byte_offset, tensor.device),
        (2, 0, DLDevice::HOST)
    );
    // SAFETY: the caller's promise.
    unsafe {
        let [shape, strides] =
            [tensor.shape, tensor.strides].map(|axes| slice::from_raw_parts(axes, 2));
        let offsets =
            (0..shape[0]).flat_map(|i| (0..shape[1]).map(move |j| i * strides[0] + j * strides[1]));
        offsets
            .map(|at| *tensor.data.cast::<T>().offset(at as isize))
            .collect()
    }
}

/// The cells, flags and address of an export, which is then deleted.
fn consume<T: Copy>(managed: Managed) -> (Vec<T>, u64, *const T) {
    let raw = managed.into_raw();
    // SAFETY: the export is ours, and is deleted once.
    unsafe {
        assert_eq!((*raw).version.major, 1);
        let seen = (
            cells(&(*raw).dl_tensor),
            (*raw).flags,
            (*raw).dl_tensor.data.cast_const().cast(),
        );
        (*raw).deleter.unwrap()(raw);
        seen
    }
}

fn round_trip<T: Scalar>(code: u8, bits: u8) {
    let make = || {
        Tensor::<u8, Shape![3, 4]>::arange()
            .astype::<T>()
            .transpose()
            .flip::<1>()
            .step_by::<0>(2)
    };
    assert_eq!(consume::<T>(make().into_dlpack()).0, make().to_vec());

    let raw = make().into_dlpack().into_raw_legacy().unwrap();
    // SAFETY: the export is ours to read and to consume.
    let managed = unsafe {
        assert_eq!(
            (*raw).dl_tensor.dtype,
            DLDataType {
                code,
                bits,
                lanes: 1
            }
        );
        assert_eq!(cells::<T>(&(*raw).dl_tensor), make().to_vec());
        Managed::from_raw_legacy(raw)
    };
    assert_eq!(
        Tensor::<T, _, Shared, Strided>::try_from(managed.unwrap())
            .map(|back| make() == back)
            .ok(),
        Some(true)
    );
}

#[test]
fn every_scalar_in_both_wrappers() {
    macro_rules! each {
        ($($T:ty: $code:literal, $bits:literal;)*) => { $(round_trip::<$T>($code, $bits);)* };
    }
    each! {
        i8: 0, 8; i16: 0, 16; i32: 0, 32; i64: 0, 64; u8: 1, 8; u16: 1, 16; u32: 1, 32; u64: 1, 64;
        f16: 2, 16; f32: 2, 32; f64: 2, 64; bf16: 4, 16; bool: 6, 8;
    }
}

#[test]
fn only_a_view_is_copied_and_only_shared_cells_are_read_only() {
    let x = tensor![[1, 2], [3, 4]];
    let address = x.as_slice().as_ptr();
    assert_ne!(consume(x.view().into_dlpack()).2, address);

    let shared = x.into_shared();
    assert_eq!(
        consume(shared.clone().into_dlpack()),
        (
            vec![1, 2, 3, 4],
            DLManagedTensorVersioned::READ_ONLY,
            address
        )
    );
    assert_eq!(
        consume::<i32>(shared.clone().into_dlpack().to_dense().unwrap()).1,
        DLManagedTensorVersioned::IS_COPIED
    );
    assert_eq!(
        consume(shared.into_dlpack()),
        (vec![1, 2, 3, 4], 0, address)
    );
}

#[test]
fn shared_cells_are_copied_for_the_legacy_form() {
    let shared = tensor![[1, 2]].into_shared();
    let raw = shared.clone().into_dlpack().into_raw_legacy().unwrap();
    // SAFETY: the export is ours to write and to delete.
    unsafe {
        (*raw).dl_tensor.data.cast::<i32>().write(9);
        (*raw).deleter.unwrap()(raw);
    }
    assert_eq!(shared, tensor![[1, 2]]);
}

#[test]
fn an_empty_export_has_a_null_pointer() {
    assert_eq!(
        consume::<f32>(Tensor::<f32, Shape![0, 3]>::zeros().into_dlpack()),
        (vec![], 0, std::ptr::null())
    );
}

#[test]
fn an_any_tensor_goes_out_and_comes_back_uncopied() {
    let any = AnyTensor::from_vec(&[1; 20], vec![2.5f64]).unwrap();
    let address = any.as_slice::<f64>().unwrap().as_ptr();
    // SAFETY: the export is ours, and nobody writes it.
    let back =
        AnyTensor::try_from(unsafe { Managed::from_raw(any.into_dlpack().into_raw()) }.unwrap())
            .unwrap();
    assert_eq!(
        (back.sizes().len(), back.as_slice().unwrap().as_ptr()),
        (20, address)
    );
}
