//! Compiling and starting a server.

use super::connection::Connection;
use super::error::{Result, ServerError, ServerErrorKind};
use super::folder::Folder;
use super::process::Process;
use super::session::Session;
use super::{Dialect, EntryPoint, Server};
use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

/// How to start a [`Server`]. [`Server::builder`] and [`Server::source`] make one.
///
/// ```no_run
/// use std::time::Duration;
/// use tensor::futhark::Server;
///
/// let server = Server::source("dot.fut").backend("multicore").arg("--num-threads=2");
/// let server = server.timeout(Duration::from_secs(10)).start()?;
/// assert_eq!(server.call::<f32>("dot", ([1.0f32, 2.0], [3.0f32, 4.0]))?, 11.0);
/// # Ok::<(), tensor::futhark::ServerError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing runs until `start`"]
pub struct ServerBuilder {
    path: PathBuf,
    is_source: bool,
    compiler: PathBuf,
    backend: String,
    arguments: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    timeout: Option<Duration>,
    dialect: Option<Dialect>,
}

fn cannot(what: impl Display, path: &Path, why: impl Display) -> ServerError {
    ServerError::new(
        ServerErrorKind::Start,
        format!("cannot {what} {}: {why}", path.display()),
    )
}

fn new_folder() -> Result<Folder> {
    Folder::new().map_err(|why| cannot("make a folder in", &std::env::temp_dir(), why))
}

impl ServerBuilder {
    pub(super) fn new(path: &Path, is_source: bool) -> Self {
        Self {
            path: path.into(),
            is_source,
            compiler: "futhark".into(),
            backend: "c".into(),
            arguments: Vec::new(),
            environment: Vec::new(),
            timeout: None,
            dialect: None,
        }
    }

    /// Adds an argument for the server, such as `--profile`.
    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.arguments.push(argument.as_ref().into());
        self
    }

    /// Sets a variable in the environment of the server, and of the compiler.
    pub fn env(mut self, key: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.environment
            .push((key.as_ref().into(), value.as_ref().into()));
        self
    }

    /// Limits the wait for any one reply. Futhark cannot be interrupted, so a server that passes
    /// it is stopped. There is no limit by default.
    pub fn timeout(self, limit: Duration) -> Self {
        Self {
            timeout: Some(limit),
            ..self
        }
    }

    /// States the dialect. Finding it out starts an older server twice, which is slow on a GPU.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self {
            dialect: Some(dialect),
            ..self
        }
    }

    /// The back end that compiles a source file. It is `c` by default.
    pub fn backend(self, backend: impl Into<String>) -> Self {
        Self {
            backend: backend.into(),
            ..self
        }
    }

    /// The compiler of a source file. It is `futhark` on the `PATH` by default.
    pub fn compiler(self, compiler: impl Into<PathBuf>) -> Self {
        Self {
            compiler: compiler.into(),
            ..self
        }
    }

    /// Compiles the program if it is a source file, starts it, and asks what it offers.
    ///
    /// # Errors
    ///
    /// If the program or the compiler is missing or fails, or the program is no server.
    pub fn start(self) -> Result<Server> {
        let start = |why| cannot("start", &self.path, why);
        let folder = new_folder()?;
        // An absolute path is never taken for an option, nor looked for on the `PATH`.
        let mut program = path::absolute(&self.path).map_err(start)?;
        if self.is_source {
            program = self.compile(&program, folder.path())?;
        }
        let directory = folder.must_be_current().then(|| folder.path().to_owned());
        let spawn = || {
            let mut command = Command::new(&program);
            command
                .args(&self.arguments)
                .envs(self.environment.iter().cloned());
            if let Some(directory) = &directory {
                command.current_dir(directory);
            }
            Process::spawn(command, self.timeout).map_err(start)
        };
        self.connect(spawn, folder)
    }

    /// For `fuzz/`: a server that has printed `replies`, and whose commands go to `commands`.
    #[cfg(fuzzing)]
    #[doc(hidden)]
    pub fn replay(
        self,
        replies: &[u8],
        commands: impl std::io::Write + Send + Clone + 'static,
    ) -> Result<Server> {
        let spawn = || Ok(Process::replay(replies, Box::new(commands.clone())));
        self.connect(spawn, new_folder()?)
    }

    fn compile(&self, source: &Path, folder: &Path) -> Result<PathBuf> {
        let program = folder.join("server");
        let mut command = Command::new(&self.compiler);
        command
            .args([&self.backend, "--server", "-o"])
            .args([&program, source]);
        let output = command
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null())
            .output();
        let output = output.map_err(|why| cannot("run the compiler", &self.compiler, why))?;
        if !output.status.success() {
            let said = [output.stderr, output.stdout].concat();
            return Err(cannot(
                "compile",
                &self.path,
                String::from_utf8_lossy(&said).trim(),
            ));
        }
        Ok(program)
    }

    fn connect(&self, spawn: impl Fn() -> Result<Process>, folder: Folder) -> Result<Server> {
        let failed = |error: ServerError, how: &str| {
            let error = error.within(format!("cannot start {}{how}", self.path.display()));
            match error.kind() {
                ServerErrorKind::TimedOut => error,
                _ => error.with_kind(ServerErrorKind::Start),
            }
        };
        let no_server = |error| failed(error, ", which must be compiled with `--server`");
        // The command goes out before the greeting is read, so a program that is no server, and
        // waits for its input, fails on it.
        let mut process = spawn()?;
        let names = process.ask(&["entry_points"]).map_err(no_server)?;

        let dialect = match self.dialect {
            Some(dialect) => dialect,
            None => Dialect::detect(&mut process, names.first(), spawn)?,
        };
        let wrong_dialect =
            |error| failed(error, &format!(" as a server of the dialect `{dialect:?}`"));
        let entry_points = (names.into_iter())
            .map(|name| EntryPoint::ask(&mut process, dialect, name))
            .collect::<Result<_>>()
            .map_err(wrong_dialect)?;
        let type_names = process.ask(&["types"]).map_err(wrong_dialect)?;
        let id = process.id();
        let session = Session::new(Connection::new(process, folder), dialect, type_names);
        Ok(Server {
            session: Arc::new(session),
            entry_points,
            id,
        })
    }
}
