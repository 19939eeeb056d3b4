use crate::data::{DataError, DataErrorKind};
use crate::storage::OutOfMemory;
use std::fmt::{self, Display};

/// Why a linked program did not start, or a call failed. After a call, the program is still usable.
#[derive(Clone)]
pub struct Error(Box<(ErrorKind, String)>);

/// The classes of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A setting was refused, or the program's constants or its GPU could not be set up.
    Start,
    /// A value is not of the program's type, or is held by another program.
    Mismatch,
    /// Futhark reported a failure: an index out of bounds, an assertion, or sizes that differ.
    Failed,
    /// A value could not be converted, or does not fit in memory.
    Data,
}

pub(super) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    #[cold]
    pub(super) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    pub(super) fn mismatch(expected: impl Display, found: impl Display) -> Self {
        Self::new(
            ErrorKind::Mismatch,
            format_args!("expected {expected}, found {found}"),
        )
    }

    /// Puts the place of the fault in front.
    #[cold]
    pub(super) fn within(self, place: impl Display) -> Self {
        Self::new(self.kind(), format_args!("{place}: {self}"))
    }

    pub(super) fn out_of_memory(error: OutOfMemory) -> Self {
        DataError::from(error).into()
    }
}

impl From<DataError> for Error {
    fn from(error: DataError) -> Self {
        match error.kind() {
            DataErrorKind::Mismatch => Self::new(ErrorKind::Mismatch, error),
            _ => Self::new(ErrorKind::Data, error),
        }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

/// The message, since this is what `unwrap` and a failed `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({self})", self.kind())
    }
}

impl std::error::Error for Error {}
