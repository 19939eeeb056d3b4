//! Device tensors as results of a `#[pyfunction]`, their copies, and their errors.

use crate::device::{Device, DeviceError, DeviceErrorKind, DeviceTensor, transfer};
use crate::dlpack::{Managed, sys::DLDevice};
use crate::scalar::Scalar;
use crate::shape::Shape;
use pyo3::exceptions::{PyBufferError, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::fmt::Display;

/// The tensor stays on its device.
impl<'py, T: Scalar, S: Shape> IntoPyObject<'py> for DeviceTensor<T, S> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.into_dlpack().into_pyobject(py)
    }
}

/// A mismatch is a `ValueError`, a full device a `MemoryError`, and the rest a `RuntimeError`.
impl From<DeviceError> for PyErr {
    fn from(error: DeviceError) -> Self {
        let message = error.to_string();
        match error.kind() {
            DeviceErrorKind::Mismatch => PyValueError::new_err(message),
            DeviceErrorKind::OutOfMemory => PyMemoryError::new_err(message),
            DeviceErrorKind::Unavailable | DeviceErrorKind::Driver => {
                PyRuntimeError::new_err(message)
            }
        }
    }
}

/// A writable dense copy of `managed` on the device `to`, which is a DLPack type and number.
pub(super) fn copy_to_device(managed: &Managed, to: (i32, i32)) -> PyResult<Managed> {
    let DLDevice {
        device_type,
        device_id,
    } = managed.device();
    let refuse = |why: &dyn Display| {
        let from = (device_type, device_id);
        PyBufferError::new_err(format!(
            "cannot copy a tensor from device {from:?} to {to:?}: {why}"
        ))
    };
    let device = match to {
        (DLDevice::CUDA, index @ 0..) => Device::cuda(index as usize),
        _ if to == (DLDevice::CPU, 0)
            || to == (device_type, device_id) && managed.device().is_host() =>
        {
            Device::cpu()
        }
        _ => return Err(refuse(&"only the CPU and CUDA GPUs are supported")),
    };
    transfer(managed, device).map_err(|error| refuse(&error))
}
