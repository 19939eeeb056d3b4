use std::error::Error;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// Why a value could not be read or written.
///
/// The message gives the file, the path of the field, what was expected and what was found.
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
    /// The operating system, or the reader or writer, failed.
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
    file: Option<PathBuf>,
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
    Unexpected { expected: String, found: String },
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
        &self.0.path
    }

    /// The number of bytes before the fault in the input.
    pub fn offset(&self) -> Option<u64> {
        self.0.offset
    }

    /// The line of the fault in text, counting from 1.
    pub fn line(&self) -> Option<u64> {
        Some(self.0.position?.line)
    }

    /// The column of the fault in text, counting characters from 1.
    pub fn column(&self) -> Option<u64> {
        Some(self.0.position?.column)
    }

    /// What should have been there, in the words of the message. An I/O error has none.
    pub fn expected(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::Unexpected { expected, .. } => Some(expected),
            Cause::Io(_) => None,
        }
    }

    /// What was there, in the words of the message. An I/O error has none.
    pub fn found(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::Unexpected { found, .. } => Some(found),
            Cause::Io(_) => None,
        }
    }

    /// The cause of an error of the kind [`Io`](DataErrorKind::Io). The message includes it.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0.cause {
            Cause::Io(error) => Some(error),
            Cause::Unexpected { .. } => None,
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
    pub(crate) fn within(mut self, outer: impl Display) -> Self {
        self.0.path = join(&outer.to_string(), &self.0.path);
        self
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.into());
        self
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

impl Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            file,
            path,
            offset,
            position,
            cause,
            note,
            ..
        } = &*self.0;
        if let Some(file) = file {
            write!(f, "{}: ", file.display())?;
        }
        if !path.is_empty() {
            write!(f, "{path}: ")?;
        }
        match cause {
            Cause::Io(error) => write!(f, "{error}")?,
            Cause::Unexpected { expected, found } => {
                write!(f, "expected {expected}, found {found}")?
            }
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
        write!(f, "{:?}({:?})", self.kind(), self.to_string())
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
