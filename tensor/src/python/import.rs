//! From Python's objects to our tensors.
#![allow(unsafe_code)]

use super::capsule;
use crate::data::FromData;
use crate::dlpack::{self, Intake, Managed, sys::DLDevice};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::types::{PyCapsule, PyDict, PyMapping, PyString};
use pyo3::{intern, prelude::*};

/// Imports a Python tensor without copying it.
///
/// `T` is a tensor with [`Shared`](crate::Shared) storage, a
/// [`DeviceTensor`](crate::DeviceTensor), or [`Managed`] for any type and device. Only `bool` cells
/// are copied, since a foreign byte may be neither 0 nor 1. Any thread may drop the result: one
/// without the GIL leaves the producer's deleter for the next call into Rust.
///
/// # Safety
///
/// Until the result and everything that shares its memory are dropped, nothing may write the cells
/// or move them, as PyTorch's `resize_` does. Holding the GIL is not enough: NumPy and PyTorch
/// release it while they compute.
///
/// # Errors
///
/// `TypeError` for a wrong scalar type or an object that is no tensor, `ValueError` for a wrong
/// shape, layout or device, and whatever `__dlpack__` raises.
///
/// ```no_run
/// use pyo3::prelude::*;
/// use tensor::{Shared, Strided, prelude::*, python};
///
/// /// No other thread may write `x` meanwhile.
/// #[pyfunction]
/// fn total(x: &Bound<'_, PyAny>) -> PyResult<f32> {
///     // SAFETY: `x` is dropped before we return, and the caller answers for other threads.
///     let x: Tensor<f32, Shape![_, 3], Shared, Strided> = unsafe { python::share(x) }?;
///     Ok(x.sum())
/// }
/// ```
pub unsafe fn share<T>(object: &Bound<'_, PyAny>) -> PyResult<T>
where
    T: TryFrom<Managed, Error: Into<PyErr>>,
{
    // SAFETY: the caller's promise.
    let managed = unsafe { capsule::take(&capsule_of(object)?, Intake::Share) }?;
    managed.try_into().map_err(Into::into)
}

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

fn copy(object: &Bound<'_, PyAny>) -> PyResult<Managed> {
    // SAFETY: the cells are copied at once. Like any reader of Python's buffers, this trusts that
    // they stay put and unwritten from their export until then, as the module's docs say.
    unsafe { capsule::take(&capsule_of(object)?, Intake::Copy) }
}

fn capsule_of<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyCapsule>> {
    let py = object.py();
    if let Ok(capsule) = object.cast::<PyCapsule>() {
        return Ok(capsule.clone());
    }
    // PyTorch exports a lazily negated view without its sign. Other tensors resolve to themselves.
    let object = match object.getattr_opt(intern!(py, "resolve_neg"))? {
        Some(resolve) => resolve.call0()?,
        None => object.clone(),
    };
    let Some(export) = object.getattr_opt(intern!(py, "__dlpack__"))? else {
        return Err(wrong_class("a tensor with `__dlpack__`", &object));
    };
    let keywords = PyDict::new(py);
    match device_type(&object)? {
        // The legacy default stream, which ours is. Unless asked, PyTorch orders nothing before it.
        DLDevice::CUDA => keywords.set_item(intern!(py, "stream"), 1)?,
        // The host can read these only once the GPU's work is done, which this has the producer wait for.
        DLDevice::CUDA_MANAGED | DLDevice::CUDA_HOST | DLDevice::ROCM_HOST => {
            keywords.set_item(intern!(py, "dl_device"), (DLDevice::CPU, 0))?;
        }
        _ => {}
    }
    keywords.set_item(intern!(py, "max_version"), (1, 0))?;
    let capsule = match export.call((), Some(&keywords)) {
        // Producers older than DLPack 1.0 know only `stream`.
        Err(error) if error.is_instance_of::<PyTypeError>(py) => {
            for keyword in [intern!(py, "max_version"), intern!(py, "dl_device")] {
                keywords.call_method1(intern!(py, "pop"), (keyword, py.None()))?;
            }
            export.call((), Some(&keywords))
        }
        result => result,
    }?;
    capsule
        .cast_into()
        .map_err(|error| wrong_class("a capsule from `__dlpack__`", &error.into_inner()))
}

fn device_type(object: &Bound<'_, PyAny>) -> PyResult<i32> {
    let Some(device) = object.getattr_opt(intern!(object.py(), "__dlpack_device__"))? else {
        return Ok(DLDevice::CPU);
    };
    let (kind, _): (i32, Bound<PyAny>) = device.call0()?.extract()?;
    Ok(kind)
}

fn wrong_class(expected: &str, object: &Bound<'_, PyAny>) -> PyErr {
    match object.get_type().name() {
        Ok(class) => PyTypeError::new_err(format!("expected {expected}, found {class}")),
        Err(error) => error,
    }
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
