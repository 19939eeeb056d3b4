//! Device tensors as results of a `#[pyfunction]`, and their errors as exceptions.

use super::{DeviceError, DeviceErrorKind, DeviceTensor};
use crate::scalar::Scalar;
use crate::shape::Shape;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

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
