use std::fmt::{self, Display};

/// A failure to load or call compiled code. It names the file or function, and has TVM's own words.
/// [`Module::load`](super::Module::load) has an example.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// TVM's own libraries are missing, lack a function, or have an unknown version.
    Runtime,
    /// The module cannot be loaded.
    Load,
    /// The module has no function of that name.
    NoFunction,
    /// An argument cannot be passed, so the function did not run.
    Argument,
    /// The function refused its arguments, or failed.
    Raised,
}

impl Error {
    /// Its class.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(super) fn new(kind: ErrorKind, problem: impl Display) -> Self {
        let message = problem.to_string();
        Self { kind, message }
    }

    pub(super) fn within(self, place: impl Display) -> Self {
        Self::new(self.kind, format!("{place}: {self}"))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
