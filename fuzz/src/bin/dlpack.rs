//! DLPack descriptors over a real buffer.
//!
//! `from_raw` needs the cells that a descriptor names to exist. So one whose cells are not all in
//! the buffer is put on a device, where nothing follows its pointer.
#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use std::{cell::Cell, ptr};
use tensor::dlpack::{Managed, sys::*};
use tensor::{AnyTensor, ScalarType, futhark, prelude::*};

const BYTES: usize = 4096;

unsafe extern "C" fn delete(wrapper: *mut DLManagedTensorVersioned) {
    // SAFETY: the context is the counter in `run`, which outlives the tensor.
    let count = unsafe { &*(*wrapper).manager_ctx.cast::<Cell<u32>>() };
    count.set(count.get() + 1);
}

/// Mostly small, so that many descriptors fit the buffer.
fn number(input: &mut Unstructured) -> Result<i64> {
    match input.arbitrary::<i8>()? {
        i8::MAX => input.arbitrary(),
        small => Ok(small.into()),
    }
}

/// The place in the buffer of each cell, in row-major order, if they are few and all inside.
fn places(tensor: &DLTensor, shape: &[i64], strides: &[i64]) -> Option<Vec<usize>> {
    if shape.contains(&0) {
        return Some(Vec::new());
    }
    let size = i128::from(tensor.dtype.bits / 8);
    let mut places = vec![i128::from(tensor.byte_offset)];
    for (&len, &stride) in shape.iter().zip(strides).rev() {
        (len > 0 && places.len() as i128 * i128::from(len) <= 1 << 14).then_some(())?;
        let stride = if tensor.strides.is_null() {
            places.len() as i128
        } else {
            stride.into()
        };
        let row = |index| {
            places
                .iter()
                .map(move |at| at + i128::from(index) * stride * size)
        };
        places = (0..len).flat_map(row).collect();
    }
    let inside = |at: i128| (at >= 0 && at + size <= BYTES as i128).then_some(at as usize);
    places.into_iter().map(inside).collect()
}

fn check_cells(managed: Managed, expected: &[u8], way: u8) {
    type Grid<B, L> = Tensor<u16, Shape![_, _], B, L>;
    let array: Option<AnyTensor> = match way % 4 {
        0 => Tensor::<u16, Shape![_, _]>::try_from(managed)
            .ok()
            .map(Into::into),
        1 => Grid::<Shared, Strided>::try_from(managed)
            .ok()
            .map(|grid| grid.to_dense().into()),
        2 => Some(managed.to_dense().unwrap().try_into().unwrap()),
        _ => {
            // SAFETY: it is our own export, whose cells exist.
            let again = unsafe { Managed::from_raw(managed.into_raw()) };
            Some(again.unwrap().try_into().unwrap())
        }
    };
    if let Some(array) = array.filter(|array| array.scalar_type() != ScalarType::Bf16) {
        let binary = futhark::to_binary(&array).unwrap();
        assert_eq!(&binary[7 + 8 * array.sizes().len()..], expected);
    }
}

fn run(input: &mut Unstructured) -> Result<()> {
    let mut memory: Vec<_> = (0..BYTES as u64 / 8)
        .map(|at| at.wrapping_mul(0x9e37_79b9_7f4a_7c15))
        .collect();
    let bytes: Vec<_> = memory.iter().flat_map(|word| word.to_ne_bytes()).collect();
    let [way, rare, flags, code, bits]: [u8; 5] = input.arbitrary()?;
    let (ndim, byte_offset) = (number(input)? as i32, number(input)? as u64);
    let ndim = ndim.min(200);
    let axes = (0..ndim).map(|_| Ok((number(input)?, number(input)?)));
    let (mut shape, mut strides): (Vec<_>, Vec<_>) = axes.collect::<Result<_>>()?;

    let is = |bit: u8| rare >> bit & 1 == 1;
    let or_null = |null, pointer: *mut i64| if null { ptr::null_mut() } else { pointer };
    let mut dl_tensor = DLTensor {
        data: or_null(is(0), memory.as_mut_ptr().cast()).cast(),
        device: DLDevice::HOST,
        ndim,
        dtype: DLDataType {
            code,
            bits,
            lanes: 1 + u16::from(is(1)),
        },
        shape: or_null(is(2), shape.as_mut_ptr()),
        strides: or_null(is(3), strides.as_mut_ptr()),
        byte_offset,
    };
    let places = places(&dl_tensor, &shape, &strides);
    if places.is_none() {
        dl_tensor.device.device_type = DLDevice::CUDA;
    }
    let deleted = Cell::new(0u32);
    let mut wrapper = DLManagedTensorVersioned {
        version: DLPackVersion {
            major: 1 + u32::from(is(4)),
            minor: 0,
        },
        manager_ctx: ptr::from_ref(&deleted).cast_mut().cast(),
        deleter: Some(delete),
        flags: flags.into(),
        dl_tensor,
    };
    // SAFETY: the arrays have `ndim` numbers, cells on the host lie in `memory`, and everything
    // outlives the tensor.
    match (unsafe { Managed::from_raw(&raw mut wrapper) }, places) {
        (Ok(managed), Some(places)) => {
            let cells = places
                .iter()
                .flat_map(|&at| &bytes[at..][..usize::from(bits / 8)]);
            let is_bool = managed.scalar_type() == ScalarType::Bool;
            let byte = |&byte: &u8| if is_bool { byte.min(1) } else { byte };
            check_cells(managed, &cells.map(byte).collect::<Vec<_>>(), way);
        }
        (Ok(managed), None) => assert!(AnyTensor::try_from(managed).is_err()),
        (Err(error), _) => assert!(!error.to_string().is_empty()),
    }
    assert_eq!(deleted.get(), 1);
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = run(&mut Unstructured::new(bytes));
});
