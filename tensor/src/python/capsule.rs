//! The capsules in which DLPack's wrappers cross Python.
#![allow(unsafe_code)]

use super::protocol::capsule_of;
use crate::dlpack::sys::{DLManagedTensor, DLManagedTensorVersioned};
use crate::dlpack::{ImportMode, Managed};
use pyo3::exceptions::PyValueError;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyCapsule;
use pyo3::{ffi, prelude::*};
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

/// Which wrapper a capsule holds. Only its name tells.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Versioned,
    Legacy,
}

impl Form {
    const ALL: [Self; 2] = [Self::Versioned, Self::Legacy];

    fn name(self) -> &'static CStr {
        match self {
            Self::Versioned => c"dltensor_versioned",
            Self::Legacy => c"dltensor",
        }
    }

    /// The name after a consumer has taken the wrapper.
    fn used_name(self) -> &'static CStr {
        match self {
            Self::Versioned => c"used_dltensor_versioned",
            Self::Legacy => c"used_dltensor",
        }
    }

    /// # Safety
    ///
    /// `wrapper` has this form, and meets the contract of [`Managed::from_raw`].
    unsafe fn adopt(self, wrapper: *mut c_void, mode: ImportMode) -> PyResult<Managed> {
        // SAFETY: each cast is to the wrapper of this form, which is valid and ours to consume.
        Ok(unsafe {
            match self {
                Self::Versioned => Managed::import(wrapper.cast(), mode),
                Self::Legacy => Managed::import_legacy(wrapper.cast(), mode),
            }
        }?)
    }

    /// # Safety
    ///
    /// `wrapper` has this form, comes from [`wrap`], and is not used again.
    unsafe fn delete(self, wrapper: *mut c_void) {
        unsafe fn call<T>(deleter: Option<unsafe extern "C" fn(*mut T)>, wrapper: *mut T) {
            // SAFETY: a wrapper's deleter takes that wrapper, once.
            deleter.inspect(|deleter| unsafe { deleter(wrapper) });
        }
        let versioned = wrapper.cast::<DLManagedTensorVersioned>();
        let legacy = wrapper.cast::<DLManagedTensor>();
        // SAFETY: only the wrapper of this form is read, and it is alive until its deleter runs.
        unsafe {
            match self {
                Self::Versioned => call((*versioned).deleter, versioned),
                Self::Legacy => call((*legacy).deleter, legacy),
            }
        }
    }
}

/// Cells that Python may write. Only a capsule leads from them back to a Rust tensor.
pub(super) struct PythonOwned(Managed);

impl PythonOwned {
    pub(super) fn new(cells: Managed) -> Self {
        Self(cells)
    }

    /// A borrow can describe and copy the cells, but not share them.
    pub(super) fn cells(&self) -> &Managed {
        &self.0
    }

    /// One more capsule of the same memory.
    pub(super) fn capsule<'py>(
        &self,
        py: Python<'py>,
        form: Form,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        let (descriptor, owners) = (self.0.descriptor().clone(), self.0.owners().clone());
        // SAFETY: the owners keep the same cells alive. Unless those are read-only, no Rust tensor
        // could read them when `new` took them, and only Python has been given them since.
        let alias = unsafe { Managed::from_parts(descriptor, owners, self.0.is_read_only()) };
        wrap(py, alias, form)
    }
}

/// A capsule that drops `managed` unless a consumer takes it.
pub(super) fn wrap(py: Python<'_>, managed: Managed, form: Form) -> PyResult<Bound<'_, PyCapsule>> {
    let wrapper: *mut c_void = match form {
        Form::Versioned => managed.into_raw().cast(),
        Form::Legacy => managed.into_raw_legacy()?.cast(),
    };
    let pointer = NonNull::new(wrapper).expect("a wrapper is allocated");
    // SAFETY: the name says which wrapper it is, and `destroy` may run on any thread.
    unsafe { PyCapsule::new_with_pointer_and_destructor(py, pointer, form.name(), Some(destroy)) }
        // SAFETY: no capsule was made, so the wrapper is still ours.
        .inspect_err(|_| unsafe { form.delete(wrapper) })
}

unsafe extern "C" fn destroy(capsule: *mut ffi::PyObject) {
    for form in Form::ALL {
        let name = form.name().as_ptr();
        // SAFETY: Python passes a capsule from `wrap`, which owns the wrapper until it is renamed.
        unsafe {
            if ffi::PyCapsule_IsValid(capsule, name) != 0 {
                form.delete(ffi::PyCapsule_GetPointer(capsule, name));
            }
        }
    }
}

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
    // SAFETY: the caller keeps the cells unwritten and in place while the result lives.
    let managed = unsafe { take(&capsule_of(object)?, ImportMode::Share) }?;
    managed.try_into().map_err(Into::into)
}

/// Copies a Python tensor.
pub(super) fn copy(object: &Bound<'_, PyAny>) -> PyResult<Managed> {
    // SAFETY: the cells are copied at once. Like any reader of Python's buffers, this trusts that
    // they stay put and unwritten from their export until then, as the module's docs say.
    unsafe { take(&capsule_of(object)?, ImportMode::Copy) }
}

/// Takes the wrapper. If that is invalid, it is deleted and the capsule is used up all the same.
///
/// # Safety
///
/// Nothing writes or moves the cells while Rust can read them.
unsafe fn take(capsule: &Bound<'_, PyCapsule>, mode: ImportMode) -> PyResult<Managed> {
    // Without a GIL, two threads could both see the name before either changed it.
    let Some((form, wrapper)) = with_critical_section(capsule, || claim(capsule))? else {
        let message = format!("expected a DLPack capsule that is not yet used, found {capsule}");
        return Err(PyValueError::new_err(message));
    };
    // SAFETY: by DLPack's protocol, whoever gives a capsule this name promises a valid wrapper of
    // this form, which no consumer can check. Renaming made it ours. The caller answers for the cells.
    let managed = unsafe { form.adopt(wrapper.as_ptr(), mode) }?;
    if mode == ImportMode::Copy {
        return Ok(managed);
    }
    // NumPy's and PyTorch's deleters wait for the GIL, whose holder may be waiting for the thread
    // that drops the tensor. pyo3 puts off the drop of a `Py` until a thread has the GIL.
    let hold = |owners| {
        PyCapsule::new_with_value(capsule.py(), owners, c"tensor.import").map(Bound::unbind)
    };
    // SAFETY: the new capsule owns the owners, and Python never sees it.
    unsafe { managed.wrap_owners(hold) }
}

/// Marks the capsule as used, and gives its wrapper, unless it has none to give.
fn claim(capsule: &Bound<'_, PyCapsule>) -> PyResult<Option<(Form, NonNull<c_void>)>> {
    let named = |form: &Form| capsule.is_valid_checked(Some(form.name()));
    let Some(form) = Form::ALL.into_iter().find(named) else {
        return Ok(None);
    };
    let wrapper = capsule.pointer_checked(Some(form.name()))?;
    // SAFETY: the object is a capsule, and the name, whose address Python keeps, is static.
    match unsafe { ffi::PyCapsule_SetName(capsule.as_ptr(), form.used_name().as_ptr()) } {
        0 => Ok(Some((form, wrapper))),
        _ => Err(PyErr::fetch(capsule.py())),
    }
}
