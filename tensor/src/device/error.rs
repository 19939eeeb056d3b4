use super::Device;
use crate::data::DataError;
use crate::dlpack::sys::DLDevice;
use std::error::Error;
use std::fmt::{self, Display};

/// A device that cannot be used, or a tensor that does not fit.
///
/// ```
/// use tensor::{Device, DeviceErrorKind, tensor};
///
/// let error = tensor![1.0f32].to_device(Device::cuda(999)).unwrap_err();
/// assert_eq!(error.kind(), DeviceErrorKind::Unavailable);
/// assert!(error.to_string().starts_with("cuda:999: "));
/// ```
#[derive(Clone, Debug)]
pub struct DeviceError {
    kind: DeviceErrorKind,
    message: String,
}

/// The class of a [`DeviceError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceErrorKind {
    /// The feature, the driver or the device is missing.
    Unavailable,
    /// The tensor is too large for the device.
    OutOfMemory,
    /// A tensor has another type, shape, layout or device than is needed.
    Mismatch,
    /// The driver reported any other failure.
    Driver,
}

impl DeviceError {
    /// Its class.
    pub fn kind(&self) -> DeviceErrorKind {
        self.kind
    }

    pub(super) fn new(kind: DeviceErrorKind, device: Device, problem: impl Display) -> Self {
        let message = format!("{device}: {problem}");
        Self { kind, message }
    }

    /// What another rank needs to make the same error with [`relayed`](Self::relayed).
    pub(crate) fn describe(&self) -> (u8, String) {
        (self.kind as u8, self.message.clone())
    }

    pub(crate) fn relayed(kind: u8, message: String) -> Self {
        use DeviceErrorKind::*;
        let known = [Unavailable, OutOfMemory, Mismatch]
            .into_iter()
            .find(|&known| known as u8 == kind);
        Self {
            kind: known.unwrap_or(Driver),
            message,
        }
    }

    pub(super) fn mismatch(problem: impl Display) -> Self {
        let (kind, message) = (DeviceErrorKind::Mismatch, problem.to_string());
        Self { kind, message }
    }

    pub(super) fn unexpected(expected: impl Display, found: impl Display) -> Self {
        Self::mismatch(DataError::mismatch(expected, found))
    }

    pub(super) fn unknown_device(device: DLDevice) -> Self {
        Self::unexpected(
            "memory on the CPU or a CUDA GPU",
            format!("memory on {device}"),
        )
    }
}

impl Display for DeviceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for DeviceError {}
