//! A compiled Futhark program, driven through its server protocol.
//!
//! A call reads from top to bottom in `invoke`. Each row below builds on the rows after it.
//!
//! | Files | Job |
//! |---|---|
//! | `builder`, `call`, `remote` | the public API |
//! | `invoke`, `held` | a call, and a value that outlasts the call |
//! | `upload`, `fetch`, `stored` | values to and from files |
//! | `session`, `ownership` | variables, and which of them share memory |
//! | `catalogue`, `entry_point`, `dialect` | asking about types, in either version of the protocol |
//! | `compare`, `names`, `printing`, `description` | types, without any command |
//! | `connection`, `folder`, `process`, `group`, `pipes` | commands, and the process that runs them |

mod builder;
mod call;
mod catalogue;
mod compare;
mod connection;
mod description;
mod dialect;
mod entry_point;
mod error;
mod fetch;
mod folder;
mod group;
mod held;
mod invoke;
mod names;
mod ownership;
mod pipes;
mod printing;
mod process;
mod remote;
mod session;
mod stored;
mod upload;

use super::layout::refuse_optional;
use crate::data::{Data, Value};
use error::Result;
use held::{Held, Place};
use invoke::invoke;
use session::Session;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use builder::ServerBuilder;
pub use call::{Arguments, Output};
pub use dialect::Dialect;
pub use entry_point::EntryPoint;
pub use error::{ServerError, ServerErrorKind};
pub use remote::Remote;

/// A running Futhark program, whose entry points take and give Rust's own types.
///
/// Values travel through files in a private temporary folder. Dropping the server ends its process,
/// on Unix with all that the process started, and removes the files. Threads may share the server,
/// and their commands take turns.
///
/// ```no_run
/// use tensor::futhark::Server;
///
/// // entry dot (x: []f32) (y: []f32) = f32.sum (map2 (*) x y)
/// let server = Server::start("./dot")?;
/// let product: f32 = server.call("dot", ([1.0f32, 2.0], [3.0f32, 4.0]))?;
/// assert_eq!(product, 11.0);
/// assert_eq!(server.entry_points()[0].to_string(), "dot: []f32 -> []f32 -> f32");
/// # Ok::<(), tensor::futhark::ServerError>(())
/// ```
pub struct Server {
    session: Arc<Session>,
    entry_points: Vec<EntryPoint>,
    id: u32,
}

impl Server {
    /// Starts the program at `path`, which `futhark c --server` or another back end compiled.
    ///
    /// # Errors
    ///
    /// If it is missing, fails or is no server.
    pub fn start(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder(path).start()
    }

    /// [`start`](Self::start) with arguments, an environment or a time limit.
    pub fn builder(path: impl AsRef<Path>) -> ServerBuilder {
        ServerBuilder::new(path.as_ref(), false)
    }

    /// [`builder`](Self::builder) for a `.fut` file, which your `futhark` compiles first.
    pub fn source(path: impl AsRef<Path>) -> ServerBuilder {
        ServerBuilder::new(path.as_ref(), true)
    }

    /// Calls an entry point with a tuple of arguments. Ask for a [`Remote`] to leave the result, or
    /// a part of a tuple, on the server. What the program traces goes to standard error.
    ///
    /// # Errors
    ///
    /// If there is no such entry point, a type differs, the program fails, or the server stops.
    /// Types are checked before anything is sent, as far as the server tells them.
    pub fn call<R: Output>(&self, entry: &str, mut arguments: impl Arguments) -> Result<R> {
        let Some(entry) = self.entry_points.iter().find(|known| known.name() == entry) else {
            let names: Vec<_> = self.entry_points.iter().map(EntryPoint::name).collect();
            return Err(ServerError::mismatch(
                format!("an entry point ({})", names.join(", ")),
                format!("{entry:?}"),
            ));
        };
        let held = invoke(&self.session, entry, arguments.list(), &R::expected());
        let result = held.and_then(|held| R::receive(held).map_err(|error| error.within("result")));
        result.map_err(|error| error.within(format!("entry `{}`", entry.name())))
    }

    /// Makes `value` a [`Remote`], so that many calls need it sent only once. That happens in the
    /// first of them, since only an entry point can tell the server's name for its type.
    ///
    /// # Errors
    ///
    /// If axes of the same `dyn` name differ, or the type nests too deeply or has an optional field.
    ///
    /// ```no_run
    /// # let server = tensor::futhark::Server::start("./dot")?;
    /// let x = server.put(&vec![3.0f32, 4.0])?;
    /// assert_eq!(server.call::<f32>("dot", (&x, &x))?, 25.0);
    /// # Ok::<(), tensor::futhark::ServerError>(())
    /// ```
    pub fn put<T: Data + ?Sized>(&self, value: &T) -> Result<Remote<T>> {
        refuse_optional(&T::data_type())?;
        Ok(Remote::new(Held::new(
            &self.session,
            Place::Client(Arc::new(Value::of(value)?)),
        )))
    }

    /// The program's entry points.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.entry_points
    }

    /// The profiling report, as JSON. It has timings if the server has the argument `--profile`.
    ///
    /// # Errors
    ///
    /// If the server has stopped.
    pub fn report(&self) -> Result<String> {
        Ok(self.session.connection.ask(&["report"])?.join("\n"))
    }

    /// The version of the protocol that the program speaks.
    pub fn dialect(&self) -> Dialect {
        self.session.dialect
    }

    /// The operating system's number for the process.
    pub fn id(&self) -> u32 {
        self.id
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.session.connection.close();
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("id", &self.id)
            .field("dialect", &self.dialect())
            .finish_non_exhaustive()
    }
}
