//! Which exception a [`DataError`] becomes.

use crate::data::{DataError, DataErrorKind};
use crate::scalar::ScalarType;
use pyo3::PyErr;
use pyo3::exceptions::{PyTypeError, PyValueError};
use std::io;

/// A wrong or unsupported type is a `TypeError`, and other bad data a `ValueError`. A failure of the
/// system is an `OSError` or a `MemoryError`.
impl From<DataError> for PyErr {
    fn from(error: DataError) -> Self {
        let message = error.to_string();
        if let Some(cause) = error.io_error() {
            return io::Error::new(cause.kind(), message).into();
        }
        match (
            error.kind(),
            scalar(error.expected()),
            scalar(error.found()),
        ) {
            (DataErrorKind::Unsupported, ..) => PyTypeError::new_err(message),
            (_, Some(expected), Some(found)) if expected != found => PyTypeError::new_err(message),
            _ => PyValueError::new_err(message),
        }
    }
}

/// The scalar of an array type such as `[_][3]f32`.
fn scalar(ty: Option<&str>) -> Option<ScalarType> {
    ScalarType::from_name(ty?.rsplit(']').next()?)
}
