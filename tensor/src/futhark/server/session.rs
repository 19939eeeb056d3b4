//! A running server's variables, and the files that values travel through.

use super::Dialect;
use super::description::Catalogue;
use super::error::{Result, ServerErrorKind, file_error};
use super::process::Process;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::TempDir;

/// What a [`Server`](super::Server) and its [`Remote`](super::Remote)s share.
pub(super) struct Session {
    state: Mutex<State>,
    pub(super) catalogue: Catalogue,
    pub(super) dialect: Dialect,
    folder: PathBuf,
    /// How the server names the folder: its path, or `.` if that cannot be sent.
    folder_word: String,
    /// No name is used twice, since a failed command can leave one bound to garbage.
    names: AtomicU64,
}

struct State {
    process: Process,
    folder: Option<TempDir>,
    /// No fewer than the server's live variables.
    live: usize,
    /// No more than the room in the server's table of them.
    capacity: usize,
}

/// A value on the server, which is freed when this is dropped.
pub(super) struct Variable {
    session: Arc<Session>,
    pub(super) name: String,
    pub(super) type_name: String,
    /// Whether it may share memory with anything else, so that it must not be consumed.
    aliased: AtomicBool,
}

/// A temporary file, which is removed when this is dropped.
pub(super) struct Parcel {
    pub(super) path: PathBuf,
    word: String,
}

impl Session {
    pub(super) fn new(
        process: Process,
        folder: TempDir,
        folder_word: String,
        dialect: Dialect,
        catalogue: Catalogue,
    ) -> Arc<Self> {
        let path = folder.path().to_owned();
        let state = Mutex::new(State {
            process,
            folder: Some(folder),
            live: 0,
            capacity: 100,
        });
        Arc::new(Self {
            state,
            catalogue,
            dialect,
            folder: path,
            folder_word,
            names: AtomicU64::new(0),
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn ask(&self, words: &[&str]) -> Result<Vec<String>> {
        self.lock().process.ask(words)
    }

    /// Stops a server that cannot be trusted any more.
    pub(super) fn abandon(&self, problem: &str) -> super::ServerError {
        self.lock()
            .process
            .stop(ServerErrorKind::Stopped, problem, Duration::from_secs(1))
    }

    pub(super) fn close(&self) {
        let mut state = self.lock();
        state.process.close();
        state.folder = None;
    }

    fn fresh(&self) -> String {
        format!("v{}", self.names.fetch_add(1, Relaxed))
    }

    fn parcel(&self) -> Parcel {
        let name = self.fresh();
        Parcel {
            path: self.folder.join(&name),
            word: format!("{}/{name}", self.folder_word),
        }
    }

    /// A file with what `write` puts in it.
    pub(super) fn pack(&self, write: impl FnOnce(&File) -> Result<()>) -> Result<Parcel> {
        let parcel = self.parcel();
        match File::create_new(&parcel.path) {
            Ok(file) => write(&file).map(|()| parcel),
            // The folder goes with the server, whose end is then the better explanation.
            Err(error) => self.ask(&["types"]).and(Err(file_error(error))),
        }
    }

    /// A file with the leaves of `variables`.
    pub(super) fn store(&self, variables: &[Arc<Variable>]) -> Result<Parcel> {
        let parcel = self.parcel();
        let names = variables.iter().map(|variable| variable.name.as_str());
        self.ask(
            &["store", &parcel.word]
                .into_iter()
                .chain(names)
                .collect::<Vec<_>>(),
        )?;
        Ok(parcel)
    }

    /// The file must suit the type if that is a scalar or an array of them, or the server exits.
    pub(super) fn restore(
        self: &Arc<Self>,
        parcel: &Parcel,
        type_name: &str,
    ) -> Result<Arc<Variable>> {
        // A failed `restore` may have bound the name, so the variable is freed either way.
        let variable = self.variable(self.fresh(), type_name, false);
        let mut state = self.lock();
        state.live += 1;
        let reply = state
            .process
            .ask(&["restore", &parcel.word, &variable.name, type_name]);
        drop(state);
        reply.map(|_| variable)
    }

    /// Runs a command whose new variables stand between `before` and `after`. Each is given by its
    /// type's name, and whether it is aliased.
    pub(super) fn bind(
        self: &Arc<Self>,
        before: &[&str],
        new: &[(&str, bool)],
        after: &[&str],
    ) -> Result<Vec<Arc<Variable>>> {
        let names: Vec<_> = new.iter().map(|_| self.fresh()).collect();
        let words = [
            before,
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
            after,
        ]
        .concat();
        let mut state = self.lock();
        while state.live + new.len() > state.capacity {
            self.grow(&mut state)?;
        }
        state.process.ask(&words)?;
        state.live += new.len();
        drop(state);
        let variable = |(name, &(type_name, aliased))| self.variable(name, type_name, aliased);
        Ok(names.into_iter().zip(new).map(variable).collect())
    }

    /// Doubles the server's table of variables. If a `call` did that, it would use freed memory
    /// and give a wrong value, whereas a `restore` does it safely.
    fn grow(&self, state: &mut State) -> Result<()> {
        const BATCH: usize = 400;
        // `live` may be too high, so enough are made to overflow the table by themselves.
        let dummies: Vec<_> = (0..=state.capacity).map(|_| self.fresh()).collect();
        for batch in dummies.chunks(BATCH) {
            let parcel = self.parcel();
            fs::write(&parcel.path, b"b\x02\x00bool\x00".repeat(batch.len()))
                .map_err(file_error)?;
            let pairs = batch.iter().flat_map(|name| [name.as_str(), "bool"]);
            state.process.ask(
                &["restore", &parcel.word]
                    .into_iter()
                    .chain(pairs)
                    .collect::<Vec<_>>(),
            )?;
        }
        for batch in dummies.chunks(BATCH) {
            state.process.ask(
                &["free"]
                    .into_iter()
                    .chain(batch.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            )?;
        }
        state.capacity *= 2;
        Ok(())
    }

    fn variable(self: &Arc<Self>, name: String, type_name: &str, aliased: bool) -> Arc<Variable> {
        Arc::new(Variable {
            session: Arc::clone(self),
            name,
            type_name: type_name.into(),
            aliased: aliased.into(),
        })
    }
}

impl Variable {
    pub(super) fn is_aliased(&self) -> bool {
        self.aliased.load(Relaxed)
    }

    pub(super) fn mark_aliased(&self) {
        self.aliased.store(true, Relaxed);
    }
}

impl Drop for Variable {
    fn drop(&mut self) {
        let mut state = self.session.lock();
        state.live -= 1;
        // If the server has gone, so has the variable.
        _ = state.process.tell(&["free", &self.name]);
    }
}

impl Drop for Parcel {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// A folder that only this user can enter.
pub(super) fn private_folder() -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
        .prefix("futhark-server-")
        .tempdir_in(std::path::absolute(std::env::temp_dir())?)
}
