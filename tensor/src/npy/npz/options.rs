use super::archive::{Archive, Source};
use super::write::Outgoing;
use crate::data::named::{Rules, rule_methods};
use crate::data::{self, Data, DataError, FromData};
use crate::npy::with_file;
use std::io::{BufReader, Cursor};
use std::path::Path;
use zip::CompressionMethod;

/// Reads and writes as this module's functions do, with other settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    rules: Rules,
}

// The methods have the names of the functions that they stand in for.
#[allow(clippy::wrong_self_convention)]
impl Options {
    /// The defaults: no prefix, nothing is converted, and arrays may be left over.
    pub fn new() -> Self {
        Self::default()
    }

    rule_methods!("npy::npz");

    /// [`load`](super::load) with these settings.
    pub fn load<T: FromData>(&self, path: impl AsRef<Path>) -> Result<T, DataError> {
        with_file(path.as_ref(), |file, _| {
            self.read(&mut BufReader::new(file))
        })
    }

    /// [`from_slice`](super::from_slice) with these settings.
    pub fn from_slice<T: FromData>(&self, bytes: &[u8]) -> Result<T, DataError> {
        self.read(&mut Cursor::new(bytes))
    }

    /// [`save`](super::save) under the [`prefix`](Self::prefix).
    #[track_caller]
    pub fn save<T: Data + ?Sized>(
        &self,
        path: impl AsRef<Path>,
        value: &T,
    ) -> Result<(), DataError> {
        self.save_as(path.as_ref(), value, CompressionMethod::Stored)
    }

    /// [`save_compressed`](super::save_compressed) under the [`prefix`](Self::prefix).
    #[track_caller]
    pub fn save_compressed<T: Data + ?Sized>(
        &self,
        path: impl AsRef<Path>,
        value: &T,
    ) -> Result<(), DataError> {
        self.save_as(path.as_ref(), value, CompressionMethod::Deflated)
    }

    /// [`to_vec`](super::to_vec) under the [`prefix`](Self::prefix).
    #[track_caller]
    pub fn to_vec<T: Data + ?Sized>(&self, value: &T) -> Result<Vec<u8>, DataError> {
        let outgoing = self.outgoing(value)?;
        data::to_vec(outgoing.most_len(), |bytes| {
            outgoing.write(CompressionMethod::Stored, bytes)
        })
    }

    fn read<T: FromData>(&self, reader: &mut dyn Source) -> Result<T, DataError> {
        let ty = T::data_type();
        data::put_together(&ty, Archive::open(reader)?.decode(&ty, &self.rules)?)
    }

    #[track_caller]
    fn outgoing<'a, T: Data + ?Sized>(&self, value: &'a T) -> Result<Outgoing<'a>, DataError> {
        let (ty, node) = data::take_apart(value)?;
        Outgoing::new(&ty, node, &self.rules.prefix)
    }

    #[track_caller]
    fn save_as<T: Data + ?Sized>(
        &self,
        path: &Path,
        value: &T,
        method: CompressionMethod,
    ) -> Result<(), DataError> {
        let save = |outgoing: Outgoing| {
            let len = outgoing.least_len(method);
            data::save(path, len, |file| outgoing.write(method, file))
        };
        (self.outgoing(value).and_then(save)).map_err(|error| error.in_file(path))
    }
}
