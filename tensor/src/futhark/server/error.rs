use crate::data::DataError;
use std::error::Error;
use std::fmt::{self, Display};
use std::process::ExitStatus;

/// Why a server did not start, or a call failed.
///
/// ```
/// use tensor::futhark::{Server, ServerErrorKind};
///
/// let error = Server::start("no-such-program").unwrap_err();
/// assert_eq!(error.kind(), ServerErrorKind::Start);
/// assert!(error.to_string().contains("no-such-program"));
/// ```
#[derive(Clone)]
pub struct ServerError {
    kind: ServerErrorKind,
    message: String,
    status: Option<ExitStatus>,
}

/// The classes of [`ServerError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ServerErrorKind {
    /// The program could not be compiled or run, or is no server.
    Start,
    /// There is no such entry point, field or index, or a type differs. The server goes on.
    Mismatch,
    /// Futhark reported a failure, such as an index out of bounds. The server goes on.
    Failed,
    /// The server has exited, or was stopped. Every later call fails too.
    Stopped,
    /// The time limit passed, so the server was stopped. Every later call fails too.
    TimedOut,
    /// A value could not be written or read. The server goes on.
    Data,
}

pub(super) type Result<T, E = ServerError> = std::result::Result<T, E>;

impl ServerError {
    /// The class of the error.
    pub fn kind(&self) -> ServerErrorKind {
        self.kind
    }

    /// How the server's process ended, if it has.
    pub fn status(&self) -> Option<ExitStatus> {
        self.status
    }

    pub(super) fn new(kind: ServerErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            message: message.to_string(),
            status: None,
        }
    }

    pub(super) fn mismatch(expected: impl Display, found: impl Display) -> Self {
        Self::new(
            ServerErrorKind::Mismatch,
            format!("expected {expected}, found {found}"),
        )
    }

    pub(super) fn with_status(self, status: Option<ExitStatus>) -> Self {
        Self { status, ..self }
    }

    pub(super) fn with_kind(self, kind: ServerErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Adds a line of explanation.
    pub(super) fn note(self, note: impl Display) -> Self {
        Self {
            message: format!("{}\n{note}", self.message),
            ..self
        }
    }

    /// Puts the place of the fault in front.
    pub(super) fn within(self, place: impl Display) -> Self {
        Self {
            message: format!("{place}: {}", self.message),
            ..self
        }
    }
}

impl From<DataError> for ServerError {
    fn from(error: DataError) -> Self {
        match error.kind() {
            crate::data::DataErrorKind::Mismatch => Self::new(ServerErrorKind::Mismatch, error),
            _ => Self::new(ServerErrorKind::Data, error),
        }
    }
}

impl Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message, since this is what `unwrap` and a failed `main` show.
impl fmt::Debug for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({})", self.kind, self.message)
    }
}

impl Error for ServerError {}
