//! From Python's objects to our tensors.

use super::capsule::copy;
use super::protocol::wrong_class;
use crate::data::FromData;
use crate::dlpack::{self, Managed};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString};

/// Copies a tensor, or a mapping from names to columns.
pub fn data_from_python<T: FromData>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    Ok(dlpack::from_columns(copy_columns(object)?)?)
}

fn copy_columns<'py>(object: &Bound<'py, PyAny>) -> PyResult<Vec<(String, Managed)>> {
    let Ok(mapping) = object.cast::<PyMapping>() else {
        return Ok(vec![(String::new(), copy(object)?)]);
    };
    let column = |item: Bound<'py, PyAny>| {
        let (key, value): (Bound<PyAny>, Bound<PyAny>) = item.extract()?;
        if !key.is_instance_of::<PyString>() {
            return Err(wrong_class("a str as the name of a column", &key));
        }
        let name: String = key.extract()?;
        let column = copy(&value).map_err(|error| in_column(object.py(), &name, error))?;
        Ok((name, column))
    };
    mapping.items()?.into_iter().map(column).collect()
}

/// Puts the column's name before the message. A class of the producer's own is left as it is, since
/// its constructor may want more than a message.
fn in_column(py: Python<'_>, name: &str, error: PyErr) -> PyErr {
    let class = error.get_type(py);
    let ours = [
        py.get_type::<PyTypeError>(),
        py.get_type::<PyValueError>(),
        py.get_type::<PyBufferError>(),
    ];
    if name.is_empty() || !ours.iter().any(|known| known.is(&class)) {
        return error;
    }
    PyErr::from_type(class, format!("{name}: {}", error.value(py)))
}
