//! The commands that make, store and free a server's variables, which threads send in turn.

use super::error::{Result, ServerError, ServerErrorKind};
use super::folder::{Folder, TempFile};
use super::process::Process;
use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// The capacity that a server's table of variables starts with.
const FIRST_CAPACITY: usize = 100;
const NULL_DEVICE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

pub(super) struct Connection {
    state: Mutex<State>,
    pub(super) folder: Folder,
}

struct State {
    process: Process,
    /// The number of names so far. None is used twice, since a failed command can leave its name
    /// bound to garbage.
    names: u64,
    /// The number of variables that the server has.
    live: usize,
    /// No more than the capacity of the server's table of variables.
    capacity: usize,
}

/// A name that is bound on the server, and is freed when this is dropped.
pub(super) struct Binding {
    pub(super) connection: Arc<Connection>,
    pub(super) name: String,
    pub(super) type_name: String,
}

/// Whether a command's work is over when the server replies.
#[derive(Clone, Copy)]
pub(super) enum Completion {
    Done,
    /// A device may write the new variables later.
    Queued,
}

impl Connection {
    pub(super) fn new(process: Process, folder: Folder) -> Self {
        let state = Mutex::new(State {
            process,
            names: 0,
            live: 0,
            capacity: FIRST_CAPACITY,
        });
        Self { state, folder }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The reply to a command that binds no name.
    pub(super) fn ask(&self, words: &[&str]) -> Result<Vec<String>> {
        self.lock().process.ask(words)
    }

    /// Stops a server that cannot be trusted any more.
    pub(super) fn abandon(&self, problem: &str) -> ServerError {
        let grace = Duration::from_secs(1);
        (self.lock().process).stop(ServerErrorKind::Stopped, problem, grace)
    }

    pub(super) fn close(&self) {
        self.lock().process.close();
        self.folder.remove();
    }

    /// Has the server write the leaves of the variables `names`. The server does not notice if a
    /// write fails.
    pub(super) fn store<'n>(&self, names: impl Iterator<Item = &'n str>) -> Result<TempFile> {
        let file = self.folder.file();
        let names: Vec<_> = names.collect();
        let words = [&["store", &file.word], &names[..]].concat();
        match self.ask(&words) {
            Ok(_) => Ok(file),
            Err(error) if error.kind() == ServerErrorKind::Failed => Err(self.folder.error(error)),
            Err(error) => Err(error),
        }
    }

    /// The file must suit the type if that is a scalar or an array of them, or the server exits.
    pub(super) fn restore(self: &Arc<Self>, file: &TempFile, type_name: &str) -> Result<Binding> {
        let name = self.lock().restore(file, type_name)?;
        Ok(self.binding(name, type_name))
    }

    /// Sends `command`, a new name for each of `type_names`, and then the `operands`.
    pub(super) fn bind(
        self: &Arc<Self>,
        command: &[&str],
        type_names: &[&str],
        operands: &[&str],
        completion: Completion,
    ) -> Result<Vec<Binding>> {
        let mut state = self.lock();
        state.reserve(type_names.len(), &self.folder)?;
        let names: Vec<_> = type_names.iter().map(|_| state.new_name()).collect();
        let new: Vec<_> = names.iter().map(String::as_str).collect();
        state.process.ask(&[command, &new, operands].concat())?;
        state.live += names.len();
        // A `restore` ends by waiting for the device, even if it binds nothing. The lock is kept
        // until then, since the device writes into the table, which another command could move.
        let waited = match completion {
            Completion::Done => Ok(()),
            Completion::Queued => state.process.ask(&["restore", NULL_DEVICE]).map(drop),
        };
        drop(state);
        let binding = |(name, type_name): (String, &&str)| self.binding(name, type_name);
        let bindings = names.into_iter().zip(type_names).map(binding).collect();
        waited.map(|()| bindings)
    }

    fn binding(self: &Arc<Self>, name: String, type_name: &str) -> Binding {
        Binding {
            connection: Arc::clone(self),
            name,
            type_name: type_name.into(),
        }
    }
}

impl State {
    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn restore(&mut self, file: &TempFile, type_name: &str) -> Result<String> {
        let name = self.new_name();
        let reply = self.process.ask(&["restore", &file.word, &name, type_name]);
        self.live += 1;
        if let Err(error) = reply {
            // A `restore` that fails on trailing data has bound the name.
            self.free(&name);
            return Err(error);
        }
        if self.live > self.capacity {
            self.capacity *= 2;
        }
        Ok(name)
    }

    fn free(&mut self, name: &str) {
        self.live -= 1;
        // If the server has gone, so has the variable.
        _ = self.process.tell(&["free", name]);
    }

    /// Grows the server's table until `count` more variables fit. A `call` that grew the table
    /// would use freed memory and give a wrong value, whereas a `restore` grows it safely.
    fn reserve(&mut self, count: usize, folder: &Folder) -> Result<()> {
        let needed = self.live + count;
        if needed <= self.capacity {
            return Ok(());
        }
        let file = folder.file();
        fs::write(&file.path, b"b\x02\x00bool\x00").map_err(|error| folder.error(error))?;
        let (mut fillers, mut outcome) = (Vec::new(), Ok(()));
        while needed > self.capacity && outcome.is_ok() {
            outcome = self.restore(&file, "bool").map(|name| fillers.push(name));
        }
        fillers.iter().for_each(|name| self.free(name));
        outcome
    }
}

impl Drop for Binding {
    fn drop(&mut self) {
        self.connection.lock().free(&self.name);
    }
}
