use super::checkpoint::{Checkpoint, with_checkpoint};
use super::mapping::Unchanging;
use super::write::Outgoing;
use super::{index, read};
use crate::data::named::{Rules, rule_methods};
use crate::data::{self, Data, DataError, FromData};
use std::collections::BTreeMap;
use std::path::Path;

/// Reads and writes as this module's functions do, with other settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    rules: Rules,
    metadata: BTreeMap<String, String>,
}

// The methods have the names of the functions that they stand in for.
#[allow(clippy::wrong_self_convention)]
impl Options {
    /// The defaults: no prefix, nothing is converted, tensors may be left over, and no metadata is
    /// written.
    pub fn new() -> Self {
        Self::default()
    }

    rule_methods!("safetensors");

    /// Adds a text to the `__metadata__` of what is written, in place of any under the same key.
    /// The loaders of Hugging Face look for `"format"`.
    ///
    /// ```
    /// use tensor::safetensors::{self, Options};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("model.safetensors");
    /// Options::new().metadata("format", "pt").save(&path, &(0.5f32,))?;
    /// assert_eq!(safetensors::metadata(&path)?["format"], "pt");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// [`load`](super::load) with these settings.
    pub fn load<T: FromData>(&self, path: impl AsRef<Path>) -> Result<T, DataError> {
        self.load_with(path.as_ref(), None)
    }

    /// [`from_slice`](super::from_slice) with these settings.
    pub fn from_slice<T: FromData>(&self, bytes: &[u8]) -> Result<T, DataError> {
        self.read(&Checkpoint::of_slice(bytes)?, None)
    }

    /// [`save`](super::save) with these settings.
    #[track_caller]
    pub fn save<T: Data + ?Sized>(
        &self,
        path: impl AsRef<Path>,
        value: &T,
    ) -> Result<(), DataError> {
        let path = path.as_ref();
        index::check_replaceable(path)
            .and_then(|()| self.outgoing(value))
            .and_then(|outgoing| data::save(path, outgoing.len(), |file| Ok(outgoing.write(file)?)))
            .map_err(|error| error.in_file(path))
    }

    /// [`to_vec`](super::to_vec) with these settings.
    #[track_caller]
    pub fn to_vec<T: Data + ?Sized>(&self, value: &T) -> Result<Vec<u8>, DataError> {
        let outgoing = self.outgoing(value)?;
        data::to_vec(outgoing.len(), |bytes| Ok(outgoing.write(bytes)?))
    }

    #[track_caller]
    fn outgoing<'a, T: Data + ?Sized>(&self, value: &'a T) -> Result<Outgoing<'a>, DataError> {
        let (ty, node) = data::take_apart(value)?;
        Outgoing::new(&ty, node, &self.rules.prefix, &self.metadata)
    }

    pub(super) fn load_with<T: FromData>(
        &self,
        path: &Path,
        promise: Option<Unchanging>,
    ) -> Result<T, DataError> {
        with_checkpoint(path, |checkpoint| self.read(&checkpoint, promise))
    }

    fn read<T: FromData>(
        &self,
        checkpoint: &Checkpoint,
        promise: Option<Unchanging>,
    ) -> Result<T, DataError> {
        let ty = T::data_type();
        data::put_together(&ty, read::node(checkpoint, &ty, &self.rules, promise)?)
    }
}
