//! A foreign library in miniature, which counts the calls of its deleter.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use tensor::dlpack::{Managed, sys::*};
use tensor::{DataError, Scalar};

#[repr(C)]
pub struct Foreign {
    pub wrapper: DLManagedTensorVersioned,
    pub shape: Vec<i64>,
    strides: Vec<i64>,
    /// Words, so that it is aligned for every scalar.
    memory: Vec<u64>,
    deleted: Deletions,
}

#[derive(Clone, Default)]
pub struct Deletions(Arc<AtomicUsize>);

impl Deletions {
    pub fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

unsafe extern "C" fn delete(wrapper: *mut DLManagedTensorVersioned) {
    // SAFETY: the wrapper is the start of the box that `import` leaked.
    let foreign = unsafe { Box::from_raw(wrapper.cast::<Foreign>()) };
    foreign.deleted.0.fetch_add(1, Ordering::SeqCst);
}

impl Foreign {
    /// An empty `shape` or `strides` is a null pointer.
    pub fn new<T: Scalar>(values: &[T], shape: &[i64], strides: &[i64]) -> Self {
        let (mut shape, mut strides) = (shape.to_vec(), strides.to_vec());
        let mut memory = vec![0u64; size_of_val(values).div_ceil(8)];
        let data = memory.as_mut_ptr();
        // SAFETY: the memory has room for the values.
        unsafe { data.cast::<T>().copy_from(values.as_ptr(), values.len()) };
        let or_null = |axes: &mut Vec<i64>| {
            if axes.is_empty() {
                ptr::null_mut()
            } else {
                axes.as_mut_ptr()
            }
        };
        let dl_tensor = DLTensor {
            data: if values.is_empty() {
                ptr::null_mut()
            } else {
                data.cast()
            },
            device: DLDevice::HOST,
            ndim: shape.len() as i32,
            dtype: T::TYPE.into(),
            shape: or_null(&mut shape),
            strides: or_null(&mut strides),
            byte_offset: 0,
        };
        let version = DLPackVersion {
            major: 1,
            minor: 99,
        };
        let wrapper = DLManagedTensorVersioned {
            version,
            manager_ctx: ptr::null_mut(),
            deleter: Some(delete),
            flags: 0,
            dl_tensor,
        };
        Self {
            wrapper,
            shape,
            strides,
            memory,
            deleted: Deletions::default(),
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut DLTensor)) -> Self {
        change(&mut self.wrapper.dl_tensor);
        self
    }

    pub fn flagged(mut self, flags: u64) -> Self {
        self.wrapper.flags = flags;
        self
    }

    pub fn address<T>(&self) -> *const T {
        self.memory.as_ptr().cast()
    }

    pub fn deletions(&self) -> Deletions {
        self.deleted.clone()
    }

    pub fn import(self) -> Result<Managed, DataError> {
        // SAFETY: the tests describe only cells that exist, or descriptors that must be refused.
        unsafe { Managed::from_raw(Box::into_raw(Box::new(self)).cast()) }
    }

    pub fn to<T: TryFrom<Managed, Error = DataError>>(self) -> T {
        self.import().unwrap().try_into().unwrap()
    }

    /// The error of an import as `T`, which must have run the deleter once.
    #[track_caller]
    pub fn refusal<T: TryFrom<Managed, Error = DataError>>(self) -> String {
        let deletions = self.deletions();
        let error = self
            .import()
            .and_then(T::try_from)
            .err()
            .expect("it was accepted");
        assert_eq!(deletions.count(), 1, "{error}");
        error.to_string()
    }
}
