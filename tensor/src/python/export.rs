//! From our tensors to Python's objects.
#![allow(unsafe_code)]

use super::capsule::{self, Form};
use super::device::copy_to_device;
use crate::data::{Data, Sizes};
use crate::dlpack::{self, Descriptor, Managed, sys::DLDevice};
use crate::element::{Element, Tree};
use crate::scalar::{ScalarType, with_scalar};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyTuple};
use std::any::TypeId;

/// A tensor that Rust has given away. Pass it to the `from_dlpack` of any library.
// No Rust tensor can reach its cells, so Python may write them.
#[pyclass(frozen, module = "tensor", name = "Tensor")]
struct Export(Managed);

#[pymethods]
impl Export {
    /// The length of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.sizes())
    }

    /// The scalar type as Rust names it, such as `f32`.
    #[getter]
    fn dtype(&self) -> &'static str {
        self.0.scalar_type().name()
    }

    fn __repr__(&self) -> String {
        let (sizes, device) = (Sizes(self.0.sizes()), self.__dlpack_device__());
        format!(
            "<tensor.Tensor {sizes}{} on device {device:?}>",
            self.dtype()
        )
    }

    /// The device's type and number.
    fn __dlpack_device__(&self) -> (i32, i32) {
        let device = self.0.device();
        (device.device_type, device.device_id)
    }

    /// A DLPack capsule. All capsules share the same memory, unless `copy` is true or `dl_device` is
    /// another device.
    #[pyo3(signature = (*, stream = None, max_version = None, dl_device = None, copy = None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<Bound<'py, PyAny>>,
        max_version: Option<(u32, u32)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let own = self.__dlpack_device__();
        let device = dl_device.unwrap_or(own);
        if device != own && copy == Some(false) {
            let message =
                format!("cannot move a tensor from device {own:?} to {device:?} without a copy");
            return Err(PyBufferError::new_err(message));
        }
        // On other devices our work is finished, so no stream has anything to wait for.
        if let Some(stream) = stream.filter(|_| device.0 == DLDevice::CPU) {
            let message = format!("expected no stream for a tensor on the CPU, found {stream}");
            return Err(PyBufferError::new_err(message));
        }
        let managed = if copy == Some(true) || device != own {
            copy_to_device(&self.0, device)?
        } else {
            let (descriptor, owners) = (self.0.descriptor().clone(), self.0.owners().clone());
            // SAFETY: the owners keep the same cells alive, and only Python can reach them.
            unsafe { Managed::from_parts(descriptor, owners, false) }
        };
        let form = match max_version {
            Some((1.., _)) => Form::Versioned,
            _ => Form::Legacy,
        };
        capsule::wrap(py, managed, form)
    }
}

/// Gives `managed` away, or a copy where Python could do harm with it: PyTorch writes to read-only
/// memory, and some versions abort on a negative stride.
pub(super) fn to_python(py: Python<'_>, mut managed: Managed) -> PyResult<Bound<'_, PyAny>> {
    if managed.is_read_only() || managed.strides().iter().any(|&stride| stride < 0) {
        let device = managed.device();
        managed = copy_to_device(&managed, (device.device_type, device.device_id))?;
    }
    Ok(Bound::new(py, Export(managed))?.into_any())
}

/// A `dict` of the columns, or the one column that has no name.
fn columns_to_python(
    py: Python<'_>,
    mut columns: Vec<(String, Managed)>,
) -> PyResult<Bound<'_, PyAny>> {
    if matches!(&columns[..], [(name, _)] if name.is_empty()) {
        return to_python(py, columns.remove(0).1);
    }
    let dict = PyDict::new(py);
    for (name, column) in columns {
        dict.set_item(name, to_python(py, column)?)?;
    }
    Ok(dict.into_any())
}

/// Gives away what the tensor owns alone, and copies the rest. Strided records are copied too.
pub(super) fn tensor_to_python<T: Element, S: Shape, B: Storage, L: Layout>(
    py: Python<'_>,
    tensor: Tensor<T, S, B, L>,
) -> PyResult<Bound<'_, PyAny>> {
    let Some(scalar) = scalar_of(TypeId::of::<T>()).filter(|_| !tensor.is_dense()) else {
        return columns_to_python(py, tensor.into_dlpack_columns()?);
    };
    let mut data = std::ptr::null_mut();
    let pointers = tensor.pointers();
    T::Leaves::zip(pointers, pointers, 1, &mut |_, column, _| data = column);
    let descriptor = Descriptor::of_column(&tensor, scalar, data);
    let (_, shape, strides, storage) = tensor.into_parts();
    match storage.try_into_owned() {
        // SAFETY: these are the tensor's cells and their owner, which nothing else reaches.
        Ok(owned) => to_python(py, unsafe {
            Managed::from_parts(descriptor, owned.0, false)
        }),
        Err(storage) => {
            // SAFETY: these are the parts that the tensor was just taken apart into.
            let tensor =
                unsafe { Tensor::<T, S, B, L>::from_parts(pointers, shape, strides, storage) };
            data_to_python(py, &tensor)
        }
    }
}

/// One impl of pyo3's trait serves all elements, so it tells the scalars apart at run time.
fn scalar_of(id: TypeId) -> Option<ScalarType> {
    let matches = |&scalar: &ScalarType| with_scalar!(scalar, T => TypeId::of::<T>() == id);
    ScalarType::ALL.into_iter().find(matches)
}

/// Copies `value`.
pub fn data_to_python<'py>(py: Python<'py>, value: &impl Data) -> PyResult<Bound<'py, PyAny>> {
    columns_to_python(py, dlpack::to_columns(value)?)
}
