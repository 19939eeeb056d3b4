use super::input::{Input, Source};
use super::layout::LeafLayout;
use super::leaf::Outgoing;
use super::stream::Stream;
use super::{binary, decode, encode, text};
use crate::data::{self, Data, DataError, FromData};
use crate::storage::memory;
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::iter;
use std::path::Path;

/// Reads and writes as this module's functions do, with other settings.
///
/// ```
/// use tensor::futhark::{self, Options};
///
/// assert!(futhark::from_str::<u8>("32767u8").is_err());
/// assert_eq!(Options::new().wrapping(true).from_str::<u8>("32767u8")?, 255);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Options {
    wrapping: bool,
    single_constructor_tags: bool,
}

// The methods have the names of the functions that they stand in for.
#[allow(clippy::wrong_self_convention)]
impl Options {
    /// The defaults, in which every setting is off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether an integer in text that is too wide for its type keeps its low bits, as it does in
    /// Futhark. Otherwise it is an error, unless it has a suffix and fits as signed or unsigned.
    pub fn wrapping(self, wrapping: bool) -> Self {
        Self { wrapping, ..self }
    }

    /// Whether an enum of one variant has a tag, as it does before Futhark 0.25.33.
    ///
    /// ```
    /// use tensor::{Element, futhark::Options};
    ///
    /// #[derive(Element, Clone, Copy)]
    /// enum Only {
    ///     One(f32),
    /// }
    ///
    /// let old = Options::new().single_constructor_tags(true);
    /// assert_eq!(old.to_text(&Only::One(2.5))?, "0i8\n2.5f32\n");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn single_constructor_tags(self, single_constructor_tags: bool) -> Self {
        Self {
            single_constructor_tags,
            ..self
        }
    }

    /// [`load`](super::load) with these settings.
    pub fn load<T: FromData>(self, path: impl AsRef<Path>) -> Result<T, DataError> {
        let path = path.as_ref();
        let load = || {
            let file = File::open(path)?;
            let len = file.metadata()?.len();
            self.read(&mut Input::buffered(file, len))
        };
        load().map_err(|error| error.in_file(path))
    }

    /// [`from_slice`](super::from_slice) with these settings.
    pub fn from_slice<T: FromData>(self, bytes: &[u8]) -> Result<T, DataError> {
        self.read(&mut Input::new(bytes, bytes.len() as u64))
    }

    /// [`from_str`](super::from_str) with these settings.
    pub fn from_str<T: FromData>(self, text: &str) -> Result<T, DataError> {
        self.from_slice(text.as_bytes())
    }

    /// [`from_reader`](super::from_reader) with these settings.
    pub fn from_reader<T: FromData>(self, reader: impl Read) -> Result<T, DataError> {
        self.read(&mut Input::buffered(reader, 0))
    }

    /// [`save`](super::save) with these settings.
    #[track_caller]
    pub fn save<T: Data + ?Sized>(
        self,
        path: impl AsRef<Path>,
        value: &T,
    ) -> Result<(), DataError> {
        let path = path.as_ref();
        let save = |leaves: Vec<_>| {
            data::save(path, binary::written_len(&leaves), |file| {
                binary::write(file, &leaves)
            })
        };
        self.leaves(value)
            .and_then(save)
            .map_err(|error| error.in_file(path))
    }

    /// [`write_binary`](super::write_binary) with these settings.
    #[track_caller]
    pub fn write_binary<T: Data + ?Sized>(
        self,
        writer: impl Write,
        value: &T,
    ) -> Result<(), DataError> {
        let mut writer = BufWriter::new(writer);
        binary::write(&mut writer, &self.leaves(value)?)?;
        Ok(writer.flush()?)
    }

    /// [`write_text`](super::write_text) with these settings.
    #[track_caller]
    pub fn write_text<T: Data + ?Sized>(
        self,
        mut writer: impl Write,
        value: &T,
    ) -> Result<(), DataError> {
        text::write(&mut writer, &self.leaves(value)?)?;
        Ok(writer.flush()?)
    }

    /// [`to_binary`](super::to_binary) with these settings.
    #[track_caller]
    pub fn to_binary<T: Data + ?Sized>(self, value: &T) -> Result<Vec<u8>, DataError> {
        let leaves = self.leaves(value)?;
        data::to_vec(binary::written_len(&leaves), |bytes| {
            binary::write(bytes, &leaves)
        })
    }

    /// [`to_text`](super::to_text) with these settings.
    #[track_caller]
    pub fn to_text<T: Data + ?Sized>(self, value: &T) -> Result<String, DataError> {
        let leaves = self.leaves(value)?;
        let bytes = data::to_vec(binary::written_len(&leaves), |bytes| {
            text::write(bytes, &leaves)
        })?;
        Ok(String::from_utf8(bytes).expect("the text is ASCII"))
    }

    #[track_caller]
    fn leaves<T: Data + ?Sized>(self, value: &T) -> Result<Vec<Outgoing<'_>>, DataError> {
        let (ty, node) = data::take_apart(value)?;
        encode::encode(&ty, node, self.single_constructor_tags)
    }

    fn read<T: FromData>(self, input: &mut Source) -> Result<T, DataError> {
        let (ty, wrapping) = (T::data_type(), self.wrapping);
        let mut stream = Stream { input, wrapping };
        let node = if ty.is_any_value() {
            let leaves = iter::from_fn(|| stream.next(None).transpose());
            let leaves = memory::collect(leaves)?;
            memory::check_room_for_parts(leaves.len(), data::BYTES_TO_DESCRIBE_AN_ARRAY)?;
            decode::untyped(leaves)
        } else {
            let layout = LeafLayout::of(&ty, self.single_constructor_tags)?;
            let leaves = stream.fill(&layout.slots)?;
            stream.end()?;
            decode::decode(&layout, leaves)?
        };
        data::put_together(&ty, node)
    }
}
