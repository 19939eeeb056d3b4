use crate::storage::OutOfMemory;
use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::slice;
use std::sync::Arc;

/// Why a value could not be read or written.
///
/// The message gives the file, the path of the field, what was expected and what was found.
/// An error may hold several [faults](Self::faults). The other methods then describe the first.
///
/// ```
/// use tensor::futhark;
///
/// let bytes = futhark::to_binary(&(7u8, [1i32, 2]))?;
/// let error = futhark::from_slice::<(u8, Vec<f32>)>(&bytes).unwrap_err();
/// assert_eq!(error.to_string(), "1: expected [_]f32, found [2]i32");
/// assert_eq!((error.path(), error.found()), ("1", Some("[2]i32")));
/// # Ok::<(), tensor::DataError>(())
/// ```
pub struct DataError(Box<Details>);

/// The classes of [`DataError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DataErrorKind {
    /// The operating system, or the reader or writer, failed. Or memory ran out, in
    /// which case [`io_error`](DataError::io_error) is of the kind [`io::ErrorKind::OutOfMemory`].
    Io,
    /// The input breaks the rules of its format, or is cut short.
    Malformed,
    /// The data has another type or shape than the one asked for, or its lengths disagree.
    Mismatch,
    /// The format has no form for the value, or the value is past a limit.
    Unsupported,
}

struct Details {
    kind: DataErrorKind,
    /// Shared, so that naming the file takes no memory for each fault.
    file: Option<Arc<Path>>,
    path: String,
    offset: Option<u64>,
    position: Option<Position>,
    cause: Cause,
    note: Option<String>,
}

/// A place in text. Both count from 1, and a column is a character.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

enum Cause {
    Io(io::Error),
    Unexpected {
        expected: String,
        found: String,
    },
    /// At least two errors of one fault each.
    Several(Vec<DataError>),
    /// The whole message of an error on another rank.
    Relayed(String),
}

impl DataError {
    /// The class of the error.
    pub fn kind(&self) -> DataErrorKind {
        self.0.kind
    }

    /// The file that was being loaded or saved.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The names and list positions that lead to the fault, such as `layers.0.weights`. It is
    /// empty for the value as a whole.
    pub fn path(&self) -> &str {
        &self.first().path
    }

    /// The number of bytes before the fault in the input.
    pub fn offset(&self) -> Option<u64> {
        self.first().offset
    }

    /// The line of the fault in text, counting from 1.
    pub fn line(&self) -> Option<u64> {
        Some(self.first().position?.line)
    }

    /// The column of the fault in text, counting characters from 1.
    pub fn column(&self) -> Option<u64> {
        Some(self.first().position?.column)
    }

    /// What should have been there, in the words of the message. An I/O error has none.
    pub fn expected(&self) -> Option<&str> {
        match &self.first().cause {
            Cause::Unexpected { expected, .. } => Some(expected),
            _ => None,
        }
    }

    /// What was there, in the words of the message. An I/O error has none.
    pub fn found(&self) -> Option<&str> {
        match &self.first().cause {
            Cause::Unexpected { found, .. } => Some(found),
            _ => None,
        }
    }

    /// The cause of an error of the kind [`Io`](DataErrorKind::Io). The message includes it.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.first().cause {
            Cause::Io(error) => Some(error),
            _ => None,
        }
    }

    /// Each fault as an error of its own. There is at least one.
    ///
    /// Formats that name their arrays report all that are missing or mismatched together. The
    /// message shows only the first ten.
    ///
    /// ```
    /// use tensor::dlpack;
    ///
    /// let columns = dlpack::to_columns(&(1u8, 2u8))?;
    /// let error = dlpack::from_columns::<(f32, u8, u8)>(columns).unwrap_err();
    /// assert!(error.faults().map(|fault| fault.path()).eq(["0", "2"]));
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn faults(&self) -> impl ExactSizeIterator<Item = &Self> {
        self.parts().iter()
    }

    fn parts(&self) -> &[Self] {
        match &self.0.cause {
            Cause::Several(faults) => faults,
            _ => slice::from_ref(self),
        }
    }

    fn first(&self) -> &Details {
        &self.parts()[0].0
    }

    /// Changes the details of the error, and of each of its faults.
    fn change(mut self, change: impl Fn(&mut Details)) -> Self {
        change(&mut self.0);
        if let Cause::Several(faults) = &mut self.0.cause {
            faults.iter_mut().for_each(|fault| change(&mut fault.0));
        }
        self
    }

    /// Fails with all of `faults`, if there are any. Each must be a single one.
    pub(crate) fn gather(mut faults: Vec<Self>) -> Result<(), Self> {
        match faults.len() {
            0 => Ok(()),
            1 => Err(faults.remove(0)),
            _ => Err(Self::new(faults[0].kind(), Cause::Several(faults))),
        }
    }

    fn new(kind: DataErrorKind, cause: Cause) -> Self {
        let path = String::new();
        Self(Box::new(Details {
            kind,
            file: None,
            path,
            offset: None,
            position: None,
            cause,
            note: None,
        }))
    }

    /// What another rank needs to make the same error with [`relayed`](Self::relayed).
    pub(crate) fn describe(&self) -> (u8, String) {
        (self.kind() as u8, self.to_string())
    }

    pub(crate) fn relayed(kind: u8, message: String) -> Self {
        use DataErrorKind::*;
        let known = [Malformed, Mismatch, Unsupported]
            .into_iter()
            .find(|&known| known as u8 == kind);
        Self::new(known.unwrap_or(Io), Cause::Relayed(message))
    }

    fn unexpected(kind: DataErrorKind, expected: impl Display, found: impl Display) -> Self {
        let (expected, found) = (expected.to_string(), found.to_string());
        Self::new(kind, Cause::Unexpected { expected, found })
    }

    pub(crate) fn mismatch(expected: impl Display, found: impl Display) -> Self {
        Self::unexpected(DataErrorKind::Mismatch, expected, found)
    }

    pub(crate) fn unsupported(expected: impl Display, found: impl Display) -> Self {
        Self::unexpected(DataErrorKind::Unsupported, expected, found)
    }

    /// Malformed input that is not a run of bytes.
    pub(crate) fn invalid(expected: impl Display, found: impl Display) -> Self {
        Self::unexpected(DataErrorKind::Malformed, expected, found)
    }

    pub(crate) fn malformed(offset: u64, expected: impl Display, found: impl Display) -> Self {
        let mut error = Self::invalid(expected, found);
        error.0.offset = Some(offset);
        error
    }

    /// Places the error in text, which its message then gives instead of the offset.
    pub(crate) fn at(mut self, offset: u64, position: Position) -> Self {
        (self.0.offset, self.0.position) = (Some(offset), Some(position));
        self
    }

    /// Adds the reason for the expectation, or the remedy.
    pub(crate) fn note(mut self, note: impl Display) -> Self {
        self.0.note = Some(note.to_string());
        self
    }

    /// Puts `outer` at the front of the path.
    pub(crate) fn within(self, outer: impl Display) -> Self {
        let outer = outer.to_string();
        self.change(|details| details.path = join(&outer, &details.path))
    }

    pub(crate) fn in_file(self, file: &Path) -> Self {
        let file = Arc::<Path>::from(file);
        self.change(|details| details.file = Some(file.clone()))
    }
}

/// Joins two paths, either of which may be empty.
pub(crate) fn join(outer: &str, inner: &str) -> String {
    let dot = if outer.is_empty() || inner.is_empty() {
        ""
    } else {
        "."
    };
    format!("{outer}{dot}{inner}")
}

/// Runs `f`, and places its error inside the field, variant or item called `name`.
pub fn within<T>(
    name: impl Display,
    f: impl FnOnce() -> Result<T, DataError>,
) -> Result<T, DataError> {
    f().map_err(|error| error.within(name))
}

impl From<io::Error> for DataError {
    fn from(error: io::Error) -> Self {
        Self::new(DataErrorKind::Io, Cause::Io(error))
    }
}

impl From<OutOfMemory> for io::Error {
    fn from(error: OutOfMemory) -> Self {
        Self::new(io::ErrorKind::OutOfMemory, error.to_string())
    }
}

#[doc(hidden)]
impl From<OutOfMemory> for DataError {
    fn from(error: OutOfMemory) -> Self {
        io::Error::from(error).into()
    }
}

impl Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{}: ", file.display())?;
        }
        self.0.fmt(f)
    }
}

/// The most faults that a message shows.
pub(super) const SHOWN_FAULTS: usize = 10;

fn write_faults(f: &mut fmt::Formatter<'_>, faults: &[DataError]) -> fmt::Result {
    write!(f, "{} faults:", faults.len())?;
    for fault in faults.iter().take(SHOWN_FAULTS) {
        write!(f, "\n  {}", fault.0)?;
    }
    match faults.len().saturating_sub(SHOWN_FAULTS) {
        0 => Ok(()),
        more => write!(f, "\n  and {more} more"),
    }
}

/// The message, without the file.
impl Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            offset,
            position,
            cause,
            note,
            ..
        } = self;
        let colon = if path.is_empty() { "" } else { ": " };
        match cause {
            Cause::Io(error) => write!(f, "{path}{colon}{error}")?,
            Cause::Unexpected { expected, found } => {
                write!(f, "{path}{colon}expected {expected}, found {found}")?
            }
            Cause::Several(faults) => write_faults(f, faults)?,
            Cause::Relayed(text) => f.write_str(text)?,
        }
        if let Some(Position { line, column }) = position {
            write!(f, " at line {line}, column {column}")?;
        } else if let Some(offset) = offset {
            write!(f, " at byte {offset}")?;
        }
        note.iter().try_for_each(|note| write!(f, " ({note})"))
    }
}

/// The message, since this is what `unwrap` and a failed `main` show.
impl fmt::Debug for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.cause {
            // Quoting would put the list on one line.
            Cause::Several(_) => write!(f, "{:?}({self})", self.kind()),
            _ => write!(f, "{:?}({:?})", self.kind(), self.to_string()),
        }
    }
}

impl Error for DataError {}

/// Prints lengths as messages give them: `[2][3]`.
pub(crate) struct Sizes<'a>(pub(crate) &'a [usize]);

impl Display for Sizes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|size| write!(f, "[{size}]"))
    }
}
