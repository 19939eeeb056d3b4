//! The signature of an entry point.

use super::dialect::Dialect;
use super::error::Result;
use super::process::Process;
use std::fmt;

/// An entry point, with the server's names for its types. It prints as its signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    name: String,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

/// The type of a parameter or a result.
#[derive(Clone, Copy)]
pub(super) struct Starred<'a> {
    pub(super) type_name: &'a str,
    /// Whether the parameter is consumed, or some array in the result is unique.
    pub(super) is_starred: bool,
}

impl<'a> Starred<'a> {
    fn new(line: &'a str) -> Self {
        let unstarred = line.strip_prefix('*');
        Self {
            type_name: unstarred.unwrap_or(line),
            is_starred: unstarred.is_some(),
        }
    }
}

impl EntryPoint {
    pub(super) fn ask(process: &mut Process, dialect: Dialect, name: String) -> Result<Self> {
        Ok(Self {
            inputs: process.ask(&["inputs", &name])?,
            outputs: process.ask(&[dialect.results_command(), &name])?,
            name,
        })
    }

    pub(super) fn parameters(&self) -> impl Iterator<Item = Starred<'_>> {
        self.inputs.iter().map(|line| Starred::new(line))
    }

    pub(super) fn results(&self) -> impl Iterator<Item = Starred<'_>> {
        self.outputs.iter().map(|line| Starred::new(line))
    }

    /// The name to call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of each parameter. One that is consumed starts with `*`.
    pub fn inputs(&self) -> &[String] {
        &self.inputs
    }

    /// The type of the result. A server from before 0.26 lists the parts of a tuple.
    pub fn outputs(&self) -> &[String] {
        &self.outputs
    }
}

impl fmt::Display for EntryPoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.name)?;
        self.inputs
            .iter()
            .try_for_each(|input| write!(f, "{input} -> "))?;
        match &self.outputs[..] {
            [output] => f.write_str(output),
            outputs => write!(f, "({})", outputs.join(", ")),
        }
    }
}
