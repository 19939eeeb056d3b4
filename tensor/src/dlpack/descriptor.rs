//! Where a tensor's cells are, checked as far as DLPack allows.

use super::sys::{DLDataType, DLDevice, DLTensor};
use crate::data::{Data, DataError, Sizes};
use crate::element::Element;
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{self, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use std::ops::Deref;
use std::{io, ptr};

/// As many as any other format here has, and more than any library.
const MAX_RANK: usize = 127;

/// Our own copy of a `DLTensor`, since PyTorch changes the original when its tensor changes.
///
/// The count of the cells and their span in bytes each fit an `isize`. If there is no cell, the
/// other lengths need not. On the host, `data` is aligned and `byte_offset` is zero.
#[derive(Clone, Debug)]
pub(crate) struct Descriptor {
    pub(crate) data: *mut u8,
    pub(crate) byte_offset: u64,
    pub(crate) device: DLDevice,
    pub(crate) scalar: ScalarType,
    pub(crate) sizes: Vec<usize>,
    pub(crate) strides: Vec<isize>,
}

/// A `DLTensor` with the arrays that it points to.
pub(crate) struct OwnedDLTensor {
    tensor: DLTensor,
    _axes: Vec<i64>,
}

impl Deref for OwnedDLTensor {
    type Target = DLTensor;

    fn deref(&self) -> &DLTensor {
        &self.tensor
    }
}

impl Descriptor {
    /// The cells of a tensor, for as long as the tensor keeps them.
    #[track_caller]
    pub(crate) fn of<T: Scalar, S: Shape, B: Storage, L: Layout>(
        tensor: &Tensor<T, S, B, L>,
    ) -> Self {
        Self::of_column(tensor, T::TYPE, tensor.pointers().cast())
    }

    /// The scalars at `data`, which lie as the cells of `tensor` do.
    pub(super) fn of_column<T: Element, S: Shape, B: Storage, L: Layout>(
        tensor: &Tensor<T, S, B, L>,
        scalar: ScalarType,
        data: *mut u8,
    ) -> Self {
        let mut descriptor = Self::dense(data, scalar, tensor.sizes().as_ref().into());
        if !tensor.is_dense() {
            descriptor.set_strides(tensor.strides().as_ref());
        }
        descriptor
    }

    /// Row-major cells on the host. An empty tensor gets a null pointer, as TVM needs.
    pub(crate) fn dense(data: *mut u8, scalar: ScalarType, sizes: Vec<usize>) -> Self {
        let mut strides = vec![0; sizes.len()];
        shape::dense_strides(&sizes, &mut strides);
        let data = if sizes.contains(&0) {
            ptr::null_mut()
        } else {
            data
        };
        Self {
            data,
            byte_offset: 0,
            device: DLDevice::HOST,
            scalar,
            sizes,
            strides,
        }
    }

    /// An axis of length 1 keeps its row-major stride, since its own may be anything.
    fn set_strides(&mut self, strides: &[isize]) {
        for axis in (0..strides.len()).filter(|&axis| self.sizes[axis] > 1) {
            self.strides[axis] = strides[axis];
        }
    }

    /// The rank of a foreign tensor, which says how long its arrays of lengths and strides are.
    pub(super) fn rank_of(tensor: &DLTensor) -> Result<usize, DataError> {
        match usize::try_from(tensor.ndim) {
            Ok(rank @ 1..=MAX_RANK) if tensor.shape.is_null() => Err(DataError::invalid(
                format!("the lengths of {rank} axes"),
                "a null pointer",
            )),
            Ok(rank @ ..=MAX_RANK) => Ok(rank),
            _ => Err(DataError::unsupported(
                format!("0 to {MAX_RANK} axes"),
                tensor.ndim,
            )),
        }
    }

    /// Checks all of a foreign tensor but its [alignment](Self::check_alignment). `lengths` and
    /// `strides` are copies of its arrays, and no strides mean row-major order.
    pub(super) fn parse(
        tensor: &DLTensor,
        lengths: &[i64],
        strides: &[i64],
    ) -> Result<Self, DataError> {
        let scalar = scalar_type(tensor.dtype)?;
        let sizes: Option<Vec<_>> = lengths
            .iter()
            .map(|&len| usize::try_from(len).ok())
            .collect();
        let sizes = sizes
            .filter(|sizes| shape::checked_count(sizes).is_some())
            .ok_or_else(|| {
                DataError::invalid(
                    "lengths that are not negative, and whose product fits an isize",
                    format!("{lengths:?}"),
                )
            })?;

        let mut this = Self {
            device: tensor.device,
            ..Self::dense(tensor.data.cast(), scalar, sizes)
        };
        if this.len() == 0 {
            return Ok(this);
        }
        if this.data.is_null() {
            return Err(DataError::invalid(
                format!("the cells of {}", this.type_text()),
                "a null pointer",
            ));
        }
        // A stride that saturates fails the test of the span.
        let narrow = |&stride: &i64| isize::try_from(stride).unwrap_or(isize::MAX);
        this.set_strides(&strides.iter().map(narrow).collect::<Vec<_>>());
        this.place(tensor.byte_offset)?;
        Ok(this)
    }

    /// Checks that the cells lie within the address space.
    fn place(&mut self, byte_offset: u64) -> Result<(), DataError> {
        let size = self.scalar.size();
        // The lengths add up to less than 2^63, so these sums stay below 2^126.
        let reaches = self
            .sizes
            .iter()
            .zip(&self.strides)
            .map(|(&len, &stride)| (len as i128 - 1) * stride as i128);
        let (low, high) = reaches.fold((0, 1), |(low, high), reach| {
            (low + reach.min(0), high + reach.max(0))
        });
        let start = self.data.addr() as i128 + i128::from(byte_offset);
        let fits = high - low <= (isize::MAX as usize / size) as i128
            && start + low * size as i128 > 0
            && start + high * size as i128 <= usize::MAX as i128;
        if !fits {
            let found = format!(
                "an overflow in {} with strides {:?} and offset {byte_offset}",
                self.type_text(),
                self.strides
            );
            return Err(DataError::invalid(
                "cells that fit the address space",
                found,
            ));
        }
        if !self.device.is_host() {
            // There `data` may be a handle, to which nothing can be added.
            self.byte_offset = byte_offset;
            return Ok(());
        }
        self.data = self.data.wrapping_add(byte_offset as usize);
        Ok(())
    }

    pub(super) fn check_alignment(&self) -> Result<(), DataError> {
        let size = self.scalar.size();
        if self.device.is_host() && !self.data.addr().is_multiple_of(size) {
            let expected = format!("{} data aligned to {size} bytes", self.scalar);
            return Err(DataError::invalid(
                expected,
                format!("the misaligned address {:p}", self.data),
            ));
        }
        Ok(())
    }

    /// The bytes of the same cells, along one more axis.
    pub(super) fn to_bytes(&self) -> Result<Self, DataError> {
        let size = self.scalar.size();
        if self.len() > isize::MAX as usize / size {
            return Err(io::Error::from(io::ErrorKind::OutOfMemory).into());
        }
        let strides = self.strides.iter().map(|stride| stride * size as isize);
        Ok(Self {
            scalar: ScalarType::U8,
            sizes: [&self.sizes[..], &[size]].concat(),
            strides: strides.chain([1]).collect(),
            ..*self
        })
    }

    /// Where the first cell is, on a device whose `data` is an address.
    pub(crate) fn address(&self) -> u64 {
        self.data.addr() as u64 + self.byte_offset
    }

    pub(crate) fn len(&self) -> usize {
        shape::count(&self.sizes)
    }

    pub(crate) fn is_dense(&self) -> bool {
        shape::is_dense(&self.sizes, &self.strides)
    }

    /// False only if no two cells are the same: each stride then passes all the smaller ones' reach.
    pub(crate) fn may_overlap(&self) -> bool {
        let axes = self
            .strides
            .iter()
            .map(|stride| stride.unsigned_abs())
            .zip(&self.sizes);
        let mut axes: Vec<_> = axes
            .filter(|&(_, &len)| len > 1 && self.len() > 0)
            .collect();
        axes.sort_unstable();
        let reach = |reach: usize, (stride, len): (usize, &usize)| {
            (stride > reach).then(|| reach + stride * (len - 1))
        };
        axes.into_iter().try_fold(0, reach).is_none()
    }

    pub(crate) fn type_text(&self) -> String {
        format!("{}{}", Sizes(&self.sizes), self.scalar)
    }

    /// The shape, if the cells are of type `T` and the lengths fit `S`.
    pub(crate) fn check<T: Scalar, S: Shape>(&self) -> Result<S, DataError> {
        let mismatch = || DataError::mismatch(Tensor::<T, S>::data_type(), self.type_text());
        match shape::fit(&self.sizes) {
            _ if self.scalar != T::TYPE => Err(mismatch()),
            Ok(_) if shape::checked_count(&self.sizes).is_none() => Err(DataError::unsupported(
                "lengths of at most `isize::MAX`",
                Sizes(&self.sizes),
            )),
            Ok(shape) => Ok(shape),
            Err(_) if S::with_sizes(&self.sizes).is_some() => {
                Err(mismatch().note("axes of one name must be equally long"))
            }
            Err(_) => Err(mismatch()),
        }
    }

    /// The strides are never null, which DLPack forbids from version 1.2 on.
    pub(crate) fn to_dl_tensor(&self) -> OwnedDLTensor {
        let sizes = self.sizes.iter().map(|&len| len as i64);
        let mut axes: Vec<_> = sizes
            .chain(self.strides.iter().map(|&stride| stride as i64))
            .collect();
        let tensor = DLTensor {
            data: self.data.cast(),
            device: self.device,
            ndim: self.sizes.len() as i32,
            dtype: self.scalar.into(),
            shape: axes.as_mut_ptr(),
            strides: axes.as_mut_ptr().wrapping_add(self.sizes.len()),
            byte_offset: self.byte_offset,
        };
        OwnedDLTensor {
            tensor,
            _axes: axes,
        }
    }
}

fn scalar_type(dtype: DLDataType) -> Result<ScalarType, DataError> {
    let DLDataType { code, bits, lanes } = dtype;
    if lanes != 1 {
        return Err(DataError::unsupported(
            "cells of one lane",
            format!("{lanes} lanes"),
        ));
    }
    ScalarType::ALL
        .into_iter()
        .find(|&scalar| dtype == scalar.into())
        .ok_or_else(|| {
            let expected = "bool, an integer of 8 to 64 bits, f16, bf16, f32 or f64";
            DataError::unsupported(
                expected,
                format!("DLPack's type code {code} with {bits} bits"),
            )
        })
}
