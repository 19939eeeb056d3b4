//! Foreign tensors, sound and unsound.

use crate::producer::Foreign;
use std::mem::offset_of;
use tensor::dlpack::{Managed, sys::*};
use tensor::{AnyTensor, prelude::*};

type Row<T> = Tensor<T, Shape![_], Shared, Strided>;
type Matrix = Tensor<i32, Shape![_, _], Shared, Strided>;

const FIVE: &[i32] = &[1, 2, 3, 4, 5];
const COPIED: u64 = DLManagedTensorVersioned::IS_COPIED;

#[test]
#[cfg(target_pointer_width = "64")]
fn the_structs_have_the_layout_of_the_header() {
    macro_rules! layout {
        ($T:ty: $($field:ident)*) => { (size_of::<$T>(), align_of::<$T>(), [$(offset_of!($T, $field)),*]) };
    }
    assert_eq!(layout!(DLPackVersion: major minor), (8, 4, [0, 4]));
    assert_eq!(layout!(DLDevice: device_type device_id), (8, 4, [0, 4]));
    assert_eq!(layout!(DLDataType: code bits lanes), (4, 2, [0, 1, 2]));
    assert_eq!(
        layout!(DLTensor: data device ndim dtype shape strides byte_offset),
        (48, 8, [0, 8, 16, 20, 24, 32, 40])
    );
    assert_eq!(
        layout!(DLManagedTensor: dl_tensor manager_ctx deleter),
        (64, 8, [0, 48, 56])
    );
    assert_eq!(
        layout!(DLManagedTensorVersioned: version manager_ctx deleter flags dl_tensor),
        (80, 8, [0, 8, 16, 24, 32])
    );
}

#[test]
fn offsets_and_strides() {
    let offset = |bytes| Foreign::new(FIVE, &[2], &[]).with(|tensor| tensor.byte_offset = bytes);
    assert_eq!(offset(8).to::<Row<i32>>().to_vec(), [3, 4]);
    assert!(
        offset(2)
            .refusal::<Row<i32>>()
            .starts_with("expected i32 data aligned to 4 bytes, found the misaligned")
    );

    let backwards = || {
        Foreign::new(&[10, 20, 30], &[3], &[-1])
            .with(|tensor| tensor.data = tensor.data.wrapping_byte_add(8))
    };
    assert_eq!(backwards().to::<Row<i32>>().to_vec(), [30, 20, 10]);
    assert_eq!(
        backwards().to::<Tensor<i32, Shape![3]>>(),
        tensor![30, 20, 10]
    );
    assert_eq!(
        backwards().to::<AnyTensor>().as_slice(),
        Some(&[30, 20, 10][..])
    );
    assert!(
        backwards()
            .refusal::<Tensor<i32, Shape![3], Shared>>()
            .contains("found the strides [-1] for the shape [3]")
    );
}

#[test]
fn null_strides_and_a_null_shape() {
    assert_eq!(
        Foreign::new(&[1, 2, 3, 4, 5, 6], &[2, 3], &[])
            .to::<Matrix>()
            .to_nested(),
        [[1, 2, 3], [4, 5, 6]]
    );
    assert_eq!(
        Foreign::new(FIVE, &[], &[]).to::<Tensor<i32, ()>>().get([]),
        1
    );
}

#[test]
fn the_stride_of_an_axis_of_length_one_means_nothing() {
    for stride in [4, 0, -9, i64::MIN] {
        let foreign = Foreign::new(FIVE, &[1, 4], &[stride, 1]);
        let address = foreign.address();
        assert_eq!(
            foreign
                .to::<Tensor<i32, Shape![1, 4], Shared>>()
                .as_slice()
                .as_ptr(),
            address
        );
    }
}

#[test]
fn an_empty_tensor_needs_no_memory() {
    let foreign = Foreign::new::<i32>(&[], &[0, 3], &[i64::MAX, -7]);
    let deletions = foreign.deletions();
    assert_eq!(
        foreign
            .to::<Tensor<i32, Shape![_, 3], Shared>>()
            .to_dense()
            .sizes(),
        [0, 3]
    );
    assert_eq!(deletions.count(), 1);
    assert_eq!(
        Foreign::new::<i32>(&[], &[1, 3], &[]).refusal::<Matrix>(),
        "expected the cells of [1][3]i32, found a null pointer"
    );
}

#[test]
fn impossible_descriptors_are_refused() {
    let row = || Foreign::new(FIVE, &[4], &[]);
    let mut newer = row();
    newer.wrapper.version.major = 2;
    for (foreign, message) in [
        (newer, "expected DLPack 1.x, found version 2.99"),
        (Foreign::new(FIVE, &[4], &[(1 << 62) - 1]), "overflow"),
        (Foreign::new(FIVE, &[2], &[i64::MIN]), "overflow"),
        (Foreign::new(FIVE, &[2], &[-(1 << 60)]), "overflow"),
        (
            Foreign::new(FIVE, &[1 << 32, 1 << 32], &[0, 0]),
            "found [4294967296, 4294967296]",
        ),
        (Foreign::new(FIVE, &[0, -1], &[]), "found [0, -1]"),
        (Foreign::new(FIVE, &[1 << 60], &[0]), "memory"),
        (
            row().with(|tensor| tensor.byte_offset = u64::MAX),
            "overflow",
        ),
        (
            row().with(|tensor| tensor.ndim = -1),
            "expected 0 to 127 axes, found -1",
        ),
        (
            row().with(|tensor| tensor.ndim = i32::MAX),
            "expected 0 to 127 axes",
        ),
        (
            row().with(|tensor| tensor.shape = std::ptr::null_mut()),
            "found a null pointer",
        ),
        (
            row().with(|tensor| tensor.dtype.lanes = 4),
            "expected cells of one lane, found 4 lanes",
        ),
        (
            row().with(|tensor| tensor.dtype.code = 5),
            "found DLPack's type code 5 with 32 bits",
        ),
        (
            row().with(|tensor| tensor.device.device_type = 2),
            "expected memory on the host, found memory on CUDA device 0",
        ),
    ] {
        let error = foreign.refusal::<AnyTensor>();
        assert!(error.contains(message), "{error}");
    }
    // SAFETY: null is allowed.
    assert!(unsafe { Managed::from_raw(std::ptr::null_mut()) }.is_err());
}

#[test]
fn a_static_type_is_checked() {
    struct N;
    let matrix = || Foreign::new(FIVE, &[1, 4], &[]);
    assert_eq!(
        matrix().refusal::<Tensor<f32, Shape![_, 4]>>(),
        "expected [_][4]f32, found [1][4]i32"
    );
    assert_eq!(
        matrix().refusal::<Tensor<i32, Shape![_, 3], Shared>>(),
        "expected [_][3]i32, found [1][4]i32"
    );
    assert_eq!(
        matrix().refusal::<Row<i32>>(),
        "expected [_]i32, found [1][4]i32"
    );
    assert!(
        matrix()
            .refusal::<Tensor<i32, Shape![dyn N, dyn N]>>()
            .contains("one name")
    );
    let on_gpu = || matrix().with(|tensor| tensor.device.device_type = DLDevice::CUDA);
    assert!(on_gpu().refusal::<Matrix>().contains("CUDA"));
    assert!(
        on_gpu()
            .refusal::<Tensor<i32, Shape![_, _]>>()
            .contains("CUDA")
    );
}

#[test]
fn overlapping_cells_are_readable_but_never_writable() {
    for (strides, values) in [([0, 0], [1, 1, 1, 1]), ([1, 1], [1, 2, 2, 3])] {
        let foreign = || Foreign::new(FIVE, &[2, 2], &strides).flagged(COPIED);
        assert!(foreign().import().unwrap().is_read_only());
        let shared = foreign().to::<Matrix>();
        assert_eq!(shared.to_vec(), values);
        let mut owned = shared.into_dense();
        owned[[0, 1]] = 9;
        assert_eq!(owned[[1, 0]], values[2]);
        assert!(foreign().to::<Matrix>().into_dlpack().is_read_only());
    }
    assert!(
        !Foreign::new(FIVE, &[2, 2], &[1, 3])
            .import()
            .unwrap()
            .is_read_only()
    );
}

#[test]
fn only_memory_that_is_ours_alone_is_taken_over() {
    for (flags, taken) in [
        (0, false),
        (COPIED, true),
        (COPIED | DLManagedTensorVersioned::READ_ONLY, false),
    ] {
        let foreign = Foreign::new(FIVE, &[5], &[]).flagged(flags);
        let (address, deletions) = (foreign.address(), foreign.deletions());
        let owned = foreign.to::<Tensor<i32, Shape![5]>>();
        assert_eq!(
            (owned.as_slice().as_ptr() == address, deletions.count()),
            (taken, usize::from(!taken))
        );
    }
}

#[test]
fn any_byte_of_a_foreign_bool_is_decoded() {
    let foreign = || {
        Foreign::new(&[0u8, 1, 2, 255], &[4], &[])
            .with(|tensor| tensor.dtype.code = 6)
            .flagged(COPIED)
    };
    let bytes = |values: &[bool]| {
        values
            .iter()
            .map(|&value| u8::from(value))
            .collect::<Vec<_>>()
    };
    assert_eq!(bytes(&foreign().to::<Row<bool>>().to_vec()), [0, 1, 1, 1]);
    assert_eq!(
        bytes(foreign().to::<AnyTensor>().as_slice().unwrap()),
        [0, 1, 1, 1]
    );
}

#[test]
fn any_rank_with_any_strides() {
    let values: Vec<u16> = (0..1 << 11).collect();
    let mut strides: Vec<_> = (0..11).map(|axis| 1 << axis).collect();
    strides.resize(127, 5);
    let shape = [vec![2; 11], vec![1; 116]].concat();
    let any = Foreign::new(&values, &shape, &strides).to::<AnyTensor>();
    let reversed: Vec<_> = values
        .iter()
        .map(|value| value.reverse_bits() >> 5)
        .collect();
    assert_eq!(any.as_slice(), Some(&reversed[..]));
}

#[test]
fn the_descriptor_is_read_only_once() {
    let mut foreign = Foreign::new(FIVE, &[1, 4], &[]);
    let shape = foreign.wrapper.dl_tensor.shape;
    assert_eq!(shape, foreign.shape.as_mut_ptr());
    let managed = foreign.import().unwrap();
    // SAFETY: the import keeps the producer's array alive.
    unsafe { shape.swap(shape.add(1)) };
    assert_eq!(Matrix::try_from(managed).unwrap().sizes(), [1, 4]);
}

#[test]
fn the_last_holder_runs_the_deleter_on_its_own_thread() {
    let foreign = Foreign::new(FIVE, &[5], &[]);
    let deletions = foreign.deletions();
    let (head, tail) = foreign.to::<Row<i32>>().split_at::<0>(2);
    let exported = tail.clone().into_dlpack();
    drop((head, tail));
    assert_eq!(deletions.count(), 0);
    std::thread::spawn(|| drop(exported)).join().unwrap();
    assert_eq!(deletions.count(), 1);
}
