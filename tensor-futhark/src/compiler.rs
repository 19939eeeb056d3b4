//! Runs Futhark.

use crate::backend::Backend;
use crate::error::{Error, Result};
use crate::signatures;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The environment variable that names another compiler than `futhark`.
pub(crate) const VARIABLE: &str = "FUTHARK";

/// All that the bindings are made from.
#[derive(Serialize, Deserialize)]
pub(crate) struct Compiled {
    #[serde(skip)]
    pub(crate) c: String,
    /// The program, and each file that it imports.
    #[serde(skip)]
    pub(crate) sources: Vec<PathBuf>,
    pub(crate) manifest: serde_json::Value,
    pub(crate) signatures: Vec<String>,
    /// The comment above each entry point that has one.
    pub(crate) comments: BTreeMap<String, String>,
}

pub(crate) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(Error::at(path))
}

pub(crate) fn compile(source: &Path, backend: Backend) -> Result<Compiled> {
    let comments = comments(&read(source)?);
    let scratch = tempfile::tempdir().map_err(Error::at(&env::temp_dir()))?;
    let stem = scratch.path().join("program");
    // Otherwise Futhark would take the name for an option.
    let is_like_option = source.as_os_str().as_encoded_bytes().starts_with(b"-");
    let source = &if is_like_option {
        Path::new(".").join(source)
    } else {
        source.into()
    };

    run(
        &[
            backend.name().as_ref(),
            "-w".as_ref(),
            "--library".as_ref(),
            "-o".as_ref(),
            stem.as_ref(),
        ],
        source,
    )?;
    let manifest = stem.with_extension("json");
    // Without the signatures there are still bindings, with run-time sizes.
    let printed = run(&["dev", "-w", "-e"].map(OsStr::new), source).unwrap_or_default();
    Ok(Compiled {
        c: read(&stem.with_extension("c"))?,
        sources: run(&["imports".as_ref()], source)?
            .lines()
            .map(PathBuf::from)
            .collect(),
        manifest: serde_json::from_str(&read(&manifest)?).map_err(Error::at(&manifest))?,
        signatures: signatures::extract(&printed),
        comments,
    })
}

/// What Futhark prints, unless it fails.
fn run(arguments: &[&OsStr], source: &Path) -> Result<String> {
    let compiler = env::var_os(VARIABLE).unwrap_or_else(|| "futhark".into());
    // In another locale, Futhark cannot print the names of its own sizes.
    let output = Command::new(&compiler)
        .args(arguments)
        .arg(source)
        .env("LC_ALL", "C.UTF-8")
        .output();
    let output = output.map_err(|error| {
        Error::new(format!(
            "cannot run the Futhark compiler {compiler:?}: {error}\n\
             Install it, name it in the variable {VARIABLE}, or commit the output of `tensor-futhark generate`."
        ))
    })?;
    if !output.status.success() {
        let said =
            String::from_utf8_lossy(&output.stderr) + String::from_utf8_lossy(&output.stdout);
        // Futhark shows its warnings before an error, whatever it is told.
        let said = &said[said.find("\nError at ").map_or(0, |at| at + 1)..];
        return Err(Error::new(format!(
            "Futhark cannot compile {} ({}):\n{}",
            source.display(),
            output.status,
            said.trim_end()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The lines of comment that stand right above each `entry`, or above its attributes.
fn comments(source: &str) -> BTreeMap<String, String> {
    let (mut all, mut above) = (BTreeMap::new(), String::new());
    for line in source.lines().map(str::trim) {
        if line.starts_with("--") {
            above = above + line + "\n";
            continue;
        }
        if line.starts_with("#[") && line.ends_with(']') {
            continue;
        }
        let mut words = line
            .split(|c: char| c.is_whitespace() || "[(:={".contains(c))
            .filter(|word| !word.is_empty());
        if let (Some("entry"), Some(name), false) = (words.next(), words.next(), above.is_empty()) {
            all.insert(name.into(), above.clone());
        }
        above.clear();
    }
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_belongs_to_the_entry_below_it() {
        let source = "-- Größe\n#[noinline]\nentry a(x: i8) = x\n-- apart\n\nentry b = 1\n-- of c\ndef c = 1\nentry d = c";
        let found: Vec<_> = super::comments(source).into_iter().collect();
        assert_eq!(found, [("a".into(), "-- Größe\n".into())]);
    }
}
