use super::{decode, with_file};
use crate::data::named::{Rules, rule_methods};
use crate::data::{self, DataError, FromData};
use std::io::Read;
use std::path::Path;

/// Reads as this module's functions do, with other settings. The arrays that they speak of are the
/// fields of a structured array.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    rules: Rules,
}

// The methods have the names of the functions that they stand in for.
#[allow(clippy::wrong_self_convention)]
impl Options {
    /// The defaults: no prefix, nothing is converted, and fields may be left over.
    pub fn new() -> Self {
        Self::default()
    }

    rule_methods!("npy");

    /// [`load`](super::load) with these settings.
    pub fn load<T: FromData>(&self, path: impl AsRef<Path>) -> Result<T, DataError> {
        with_file(path.as_ref(), |mut file, len| self.read(&mut file, len))
    }

    /// [`from_slice`](super::from_slice) with these settings.
    pub fn from_slice<T: FromData>(&self, mut bytes: &[u8]) -> Result<T, DataError> {
        let len = bytes.len() as u64;
        self.read(&mut bytes, Some(len))
    }

    fn read<T: FromData>(&self, reader: &mut dyn Read, len: Option<u64>) -> Result<T, DataError> {
        let ty = T::data_type();
        data::put_together(&ty, decode::decode(&ty, reader, len, &self.rules)?)
    }
}
