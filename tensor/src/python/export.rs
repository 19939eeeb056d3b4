//! From our tensors to Python's objects.

use super::capsule::{self, Form, PythonOwned};
use super::device::copy_to_device;
use crate::data::{Data, Sizes};
use crate::dlpack::{self, Managed, sys::DLDevice};
use crate::element::Element;
use crate::scalar::{ScalarType, with_scalar};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use pyo3::exceptions::PyBufferError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict, PyTuple};
use std::any::TypeId;

/// A tensor that Rust has given away. Pass it to the `from_dlpack` of any library.
#[pyclass(frozen, module = "tensor", name = "Tensor")]
struct Export(PythonOwned);

#[pymethods]
impl Export {
    /// The length of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.cells().sizes())
    }

    /// The scalar type as Rust names it, such as `f32`.
    #[getter]
    fn dtype(&self) -> &'static str {
        self.0.cells().scalar_type().name()
    }

    fn __repr__(&self) -> String {
        let (sizes, device) = (Sizes(self.0.cells().sizes()), self.__dlpack_device__());
        format!(
            "<tensor.Tensor {sizes}{} on device {device:?}>",
            self.dtype()
        )
    }

    /// The device's type and number.
    fn __dlpack_device__(&self) -> (i32, i32) {
        let device = self.0.cells().device();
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
        let form = match max_version {
            Some((1.., _)) => Form::Versioned,
            _ => Form::Legacy,
        };
        if copy == Some(true) || device != own {
            return capsule::wrap(py, copy_to_device(self.0.cells(), device)?, form);
        }
        self.0.capsule(py, form)
    }
}

/// Gives `managed` away, or a copy where Python could do harm with it: PyTorch writes to read-only
/// memory, and some versions abort on a negative stride.
pub(super) fn to_python(py: Python<'_>, mut managed: Managed) -> PyResult<Bound<'_, PyAny>> {
    if managed.is_read_only() || managed.strides().iter().any(|&stride| stride < 0) {
        let device = managed.device();
        managed = copy_to_device(&managed, (device.device_type, device.device_id))?;
    }
    Ok(Bound::new(py, Export(PythonOwned::new(managed)))?.into_any())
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
    if tensor.is_dense() || !is_scalar(TypeId::of::<T>()) {
        return columns_to_python(py, tensor.into_dlpack_columns()?);
    }
    match Managed::from_tensor(tensor) {
        Ok(shared) if shared.is_read_only() => to_python(py, shared.to_dense()?),
        Ok(owned) => to_python(py, owned),
        Err(view) => data_to_python(py, &view),
    }
}

/// One impl of pyo3's trait serves all elements, so the scalars are told apart at run time.
fn is_scalar(id: TypeId) -> bool {
    let matches = |scalar: ScalarType| with_scalar!(scalar, T => TypeId::of::<T>() == id);
    ScalarType::ALL.into_iter().any(matches)
}

/// Copies `value`.
pub fn data_to_python<'py>(py: Python<'py>, value: &impl Data) -> PyResult<Bound<'py, PyAny>> {
    columns_to_python(py, dlpack::to_columns(value)?)
}
