//! Tensors that live on a device chosen at run time.

#[cfg_attr(not(feature = "cuda"), path = "no_driver.rs")]
mod driver;
mod error;
mod gpu_memory;
mod host_memory;
#[cfg(feature = "cuda")]
mod libcuda;
mod tensor;
#[cfg(feature = "python")]
mod transfer;

pub use error::{DeviceError, DeviceErrorKind};
pub use tensor::{CopySource, DeviceTensor};
#[cfg(feature = "python")]
pub(crate) use transfer::transfer;

use std::fmt;

/// Where a [`DeviceTensor`] lives. Naming a device does not open it: the first use does.
///
/// ```
/// use tensor::Device;
///
/// assert_eq!(Device::cpu().to_string(), "cpu");
/// assert_eq!(Device::cuda(1).to_string(), "cuda:1");
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Device(Kind);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Kind {
    #[default]
    Cpu,
    Cuda(usize),
}

impl Device {
    /// The host's own memory, which is always there.
    #[must_use]
    pub const fn cpu() -> Self {
        Self(Kind::Cpu)
    }

    /// An NVIDIA GPU, numbered as its driver does. Using it needs the feature `cuda`.
    #[must_use]
    pub const fn cuda(index: usize) -> Self {
        Self(Kind::Cuda(index))
    }

    /// The `stream` to ask of a DLPack producer, for a tensor that will be imported here.
    ///
    /// ```
    /// use tensor::Device;
    ///
    /// assert_eq!(Device::cpu().dlpack_stream(), None);
    /// assert_eq!(Device::cuda(0).dlpack_stream(), Some(1)); // the legacy default stream
    /// ```
    #[must_use]
    pub const fn dlpack_stream(self) -> Option<i64> {
        match self.0 {
            Kind::Cpu => None,
            Kind::Cuda(_) => Some(1),
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Cpu => f.write_str("cpu"),
            Kind::Cuda(index) => write!(f, "cuda:{index}"),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
