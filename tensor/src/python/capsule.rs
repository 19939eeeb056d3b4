//! The capsules in which DLPack's wrappers cross Python.
#![allow(unsafe_code)]

use crate::dlpack::sys::{DLManagedTensor, DLManagedTensorVersioned};
use crate::dlpack::{Intake, Managed};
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
    unsafe fn adopt(self, wrapper: *mut c_void, intake: Intake) -> PyResult<Managed> {
        // SAFETY: the caller's promise.
        Ok(unsafe {
            match self {
                Self::Versioned => Managed::import(wrapper.cast(), intake),
                Self::Legacy => Managed::import_legacy(wrapper.cast(), intake),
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
        // SAFETY: the caller's promise.
        unsafe {
            match self {
                Self::Versioned => call((*versioned).deleter, versioned),
                Self::Legacy => call((*legacy).deleter, legacy),
            }
        }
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

/// Takes the wrapper. If that is invalid, it is deleted and the capsule is used up all the same.
///
/// # Safety
///
/// Nothing writes or moves the cells while Rust can read them.
pub(super) unsafe fn take(capsule: &Bound<'_, PyCapsule>, intake: Intake) -> PyResult<Managed> {
    // Without a GIL, two threads could both see the name before either changed it.
    let Some((form, wrapper)) = with_critical_section(capsule, || claim(capsule))? else {
        let message = format!("expected a DLPack capsule that is not yet used, found {capsule}");
        return Err(PyValueError::new_err(message));
    };
    // SAFETY: by DLPack's protocol, whoever gives a capsule this name promises a valid wrapper of
    // this form, which no consumer can check. Renaming made it ours. The caller answers for the cells.
    let managed = unsafe { form.adopt(wrapper.as_ptr(), intake) }?;
    if intake == Intake::Copy {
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
    // SAFETY: it is a capsule, and the name, whose address Python keeps, is static.
    match unsafe { ffi::PyCapsule_SetName(capsule.as_ptr(), form.used_name().as_ptr()) } {
        0 => Ok(Some((form, wrapper))),
        _ => Err(PyErr::fetch(capsule.py())),
    }
}
