//! Asks a Python object for its DLPack capsule.

use crate::dlpack::sys::DLDevice;
use pyo3::exceptions::PyTypeError;
use pyo3::types::{PyCapsule, PyDict};
use pyo3::{intern, prelude::*};

pub(super) fn capsule_of<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyCapsule>> {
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
        // We use the legacy default stream. Unless asked, PyTorch orders nothing before that stream.
        DLDevice::CUDA => keywords.set_item(intern!(py, "stream"), 1)?,
        // The host can read such memory only once the GPU's work is done. Asking for the CPU makes
        // the producer wait for that work.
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

pub(super) fn wrong_class(expected: &str, object: &Bound<'_, PyAny>) -> PyErr {
    match object.get_type().name() {
        Ok(class) => PyTypeError::new_err(format!("expected {expected}, found {class}")),
        Err(error) => error,
    }
}
