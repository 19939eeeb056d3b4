//! All that differs between the versions of the protocol. No other file tells them apart.

use super::connection::{Binding, Completion, Connection};
use super::error::{Result, ServerError, ServerErrorKind};
use super::process::Process;

/// A version of the server protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// That of Futhark 0.25, in which a tuple of results is several variables.
    Before0_26,
    /// That of Futhark 0.26.1 and later. It is untested against such a compiler.
    From0_26,
}

/// The outermost level of a type. Its parts are given by the server's names for their types.
pub(super) enum Outline {
    Array {
        rank: u8,
        element: String,
    },
    Record(Vec<(String, String)>),
    Sum(Vec<(String, Vec<String>)>),
    /// No command tells more, but the name may spell the type out.
    OnlyName,
    Opaque,
}

impl Dialect {
    /// Asks about `entry`. Each of `output` and `outputs` makes a C server of the other dialect
    /// exit, in which case `respawn` replaces the process.
    pub(super) fn detect(
        process: &mut Process,
        entry: Option<&String>,
        respawn: impl FnOnce() -> Result<Process>,
    ) -> Result<Self> {
        match entry.map(|entry| process.ask(&["output", entry])) {
            Some(Ok(_)) => return Ok(Self::From0_26),
            Some(Err(error)) if error.kind() != ServerErrorKind::Failed => *process = respawn()?,
            _ => {}
        }
        Ok(Self::Before0_26)
    }

    /// The command that lists the types of an entry point's results.
    pub(super) fn results_command(self) -> &'static str {
        match self {
            Self::Before0_26 => "outputs",
            Self::From0_26 => "output",
        }
    }

    /// Whether a sum of one constructor may have a tag. Futhark dropped that tag in 0.25.33, which
    /// no command reveals, so in the older dialect both layouts are tried.
    pub(super) fn may_tag_lone_constructors(self) -> bool {
        self == Self::Before0_26
    }

    /// The commands that look into an array without storing it, if the dialect has them.
    pub(super) fn array_commands(self) -> Option<ArrayCommands> {
        (self == Self::From0_26).then_some(ArrayCommands(()))
    }

    /// `name` must be one of the server's `types`.
    pub(super) fn outline(self, connection: &Connection, name: &str) -> Result<Outline> {
        let ask = |command| connection.ask(&[command, name]).map_err(lacking(command));
        let line = |command| Ok::<_, ServerError>(ask(command)?.pop().unwrap_or_default());
        Ok(match self {
            // These compilers list the item of `[][]t` as a record called `[]t`.
            Self::Before0_26 if name.starts_with("[]") => Outline::OnlyName,
            Self::Before0_26 => record(connection, name)?.unwrap_or(Outline::OnlyName),
            Self::From0_26 => match line("kind")?.as_str() {
                "array" => match (line("rank")?.parse(), line("elemtype")?) {
                    (Ok(rank), element) => Outline::Array { rank, element },
                    (Err(_), _) => Outline::Opaque,
                },
                "record" => record(connection, name)?.unwrap_or(Outline::Opaque),
                "sum" => sum(ask("variants")?),
                _ => Outline::Opaque,
            },
        })
    }
}

/// `None` if the type is no record.
fn record(connection: &Connection, name: &str) -> Result<Option<Outline>> {
    let field = |line: &String| {
        let (name, ty) = line.split_once(' ')?;
        Some((name.into(), ty.into()))
    };
    match connection.ask(&["fields", name]) {
        Ok(lines) => Ok((lines.iter().map(field).collect::<Option<_>>()).map(Outline::Record)),
        Err(error) if error.kind() == ServerErrorKind::Failed => Ok(None),
        Err(error) => Err(error),
    }
}

/// Each constructor's name is followed by a line `- TYPE` for each value of its payload.
fn sum(lines: Vec<String>) -> Outline {
    let mut constructors = Vec::<(String, Vec<String>)>::new();
    for line in lines {
        match (line.strip_prefix("- "), constructors.last_mut()) {
            (Some(ty), Some((_, payload))) => payload.push(ty.into()),
            _ => constructors.push((line, Vec::new())),
        }
    }
    Outline::Sum(constructors)
}

/// Shows that the server's dialect has `shape` and `index`.
#[derive(Clone, Copy)]
pub(super) struct ArrayCommands(());

impl ArrayCommands {
    pub(super) fn shape(self, array: &Binding) -> Result<Vec<usize>> {
        let connection = &array.connection;
        let lines = connection
            .ask(&["shape", &array.name])
            .map_err(lacking("shape"))?;
        let sizes: Result<_, _> = lines.iter().map(|line| line.parse()).collect();
        sizes.map_err(|_| connection.abandon(&format!("the server gave the shape {lines:?}")))
    }

    /// The element at `index`, whose type has the name `element`.
    pub(super) fn index(self, array: &Binding, index: &[usize], element: &str) -> Result<Binding> {
        let index: Vec<_> = index.iter().map(usize::to_string).collect();
        let operands: Vec<_> = [&array.name]
            .into_iter()
            .chain(&index)
            .map(String::as_str)
            .collect();
        // On a GPU, `index` only queues a copy from the device.
        let bound = array
            .connection
            .bind(&["index"], &[element], &operands, Completion::Queued);
        Ok(bound.map_err(lacking("index"))?.remove(0))
    }
}

/// Explains the failure with which a Python server answers a command that it does not have.
fn lacking(command: &str) -> impl FnOnce(ServerError) -> ServerError {
    move |error| match error.kind() {
        ServerErrorKind::Failed if error.to_string().starts_with("Unknown command") => {
            let problem = format!(
                "the server lacks the command `{command}`, as those of Futhark's Python back ends \
                 do; compile the program with another back end, such as `c` or `opencl`"
            );
            ServerError::new(ServerErrorKind::Failed, problem)
        }
        _ => error,
    }
}
