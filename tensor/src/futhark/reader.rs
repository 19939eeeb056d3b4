use super::decode::any_array;
use super::input::Input;
use super::stream::Stream;
use crate::data::{AnyTensor, DataError, FromData};
use std::fmt;
use std::io::{BufReader, Read};
use std::iter::FusedIterator;

/// The arrays of a stream, one at a time, each of them text or binary.
///
/// It gives each array as soon as it has ended, so it suits a pipe that stays open. In text, an
/// array whose first number has no suffix is of `i32`, or of `f64` if that has a fraction or an
/// exponent. Nothing follows an error.
///
/// ```
/// use tensor::futhark::Reader;
///
/// let arrays = Reader::new("[1u8, 2] 0.5 -- two values".as_bytes());
/// let arrays = arrays.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(arrays[0].as_slice::<u8>(), Some(&[1, 2][..]));
/// assert_eq!(arrays[1].as_slice::<f64>(), Some(&[0.5][..]));
/// # Ok::<(), tensor::DataError>(())
/// ```
#[must_use = "iterators are lazy"]
pub struct Reader<R> {
    input: Input<BufReader<R>>,
    wrapping: bool,
    failed: bool,
}

impl<R: Read> Reader<R> {
    /// Reads from `reader`, which need not be buffered.
    pub fn new(reader: R) -> Self {
        Self {
            input: Input::buffered(reader, 0),
            wrapping: false,
            failed: false,
        }
    }

    /// See [`Options::wrapping`](super::Options::wrapping). It is off by default.
    ///
    /// ```
    /// let mut arrays = tensor::futhark::Reader::new("300i8".as_bytes()).wrapping(true);
    /// assert_eq!(arrays.next().unwrap()?.as_slice::<i8>(), Some(&[44][..]));
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn wrapping(self, wrapping: bool) -> Self {
        Self { wrapping, ..self }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<AnyTensor, DataError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        let mut stream = Stream {
            input: &mut self.input,
            wrapping: self.wrapping,
        };
        let leaf = stream.next(None).transpose()?;
        self.failed = leaf.is_err();
        Some(leaf.map(any_array).and_then(AnyTensor::from_node))
    }
}

impl<R: Read> FusedIterator for Reader<R> {}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("wrapping", &self.wrapping)
            .finish_non_exhaustive()
    }
}
