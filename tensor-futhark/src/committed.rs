//! The folder that `generate` writes, from which a build needs no Futhark.
//!
//! For a program `demo` it has Futhark's `demo.c`, and `demo.json` with the rest of what Futhark said.
//! A build writes the bindings from those two, so they follow this crate's version. `demo.rs` shows
//! them to a reader.

use crate::build::Options;
use crate::compiler::{Compiled, read};
use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

const FORMAT: u32 = 1;
const REMEDY: &str = "run `tensor-futhark generate` again";

#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    /// The hash of the C, and of each source, by its path from the folder.
    hashes: BTreeMap<String, String>,
    options: Options,
    compiled: Compiled,
}

/// Git may change the ends of lines, which is no change to the program.
pub(crate) fn hash(text: &str) -> String {
    format!("{:x}", Sha256::digest(text.replace("\r\n", "\n")))
}

pub(crate) fn write(path: &Path, text: &str) -> Result<()> {
    fs::write(path, text).map_err(Error::at(path))
}

pub(crate) fn save(
    folder: &Path,
    name: &str,
    compiled: Compiled,
    options: Options,
    rust: &str,
) -> Result<()> {
    fs::create_dir_all(folder).map_err(Error::at(folder))?;
    let mut hashes = BTreeMap::from([(format!("{name}.c"), hash(&compiled.c))]);
    for source in &compiled.sources {
        hashes.insert(path_from(folder, source)?, hash(&read(source)?));
    }
    write(&folder.join(format!("{name}.c")), &compiled.c)?;
    write(&folder.join(format!("{name}.rs")), rust)?;
    let record = serde_json::to_string_pretty(&Record {
        format: FORMAT,
        hashes,
        options,
        compiled,
    });
    write(
        &folder.join(format!("{name}.json")),
        &(record.map_err(Error::new)? + "\n"),
    )
}

/// The names of the programs in the folder.
pub(crate) fn names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::at(folder))? {
        let path = entry.map_err(Error::at(folder))?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "json")
            && path.with_extension("c").exists()
        {
            names.extend(
                path.file_stem()
                    .map(|stem| stem.to_string_lossy().into_owned()),
            );
        }
    }
    if names.is_empty() {
        return Err(Error::at(folder)(
            "expected the output of `tensor-futhark generate`, found no program",
        ));
    }
    names.sort();
    Ok(names)
}

/// It refuses output whose sources have changed. A package may leave all of those out.
pub(crate) fn load(folder: &Path, name: &str) -> Result<(Compiled, Options)> {
    let (path, c_file) = (folder.join(format!("{name}.json")), format!("{name}.c"));
    let Record {
        format,
        hashes,
        options,
        mut compiled,
    } = serde_json::from_str(&read(&path)?)
        .map_err(|error| Error::at(&path)(format!("{error}; {REMEDY}")))?;
    if format != FORMAT {
        return Err(Error::at(&path)(format!(
            "expected format {FORMAT}, found {format}; update tensor-futhark"
        )));
    }
    let has_sources = hashes
        .keys()
        .any(|file| *file != c_file && folder.join(file).exists());
    for (file, expected) in hashes
        .iter()
        .filter(|(file, _)| has_sources || **file == c_file)
    {
        let source = folder.join(file);
        if !read(&source).is_ok_and(|text| hash(&text) == *expected) {
            return Err(Error::at(&path)(format!(
                "this is stale, since {} has changed; {REMEDY}",
                source.display()
            )));
        }
        compiled.sources.push(source);
    }
    compiled.c = read(&folder.join(c_file))?;
    compiled.sources.push(path);
    Ok((compiled, options))
}

/// The way from `folder` to `file`, with `/` between its parts on every system.
fn path_from(folder: &Path, file: &Path) -> Result<String> {
    let whole = |path: &Path| -> Result<PathBuf> { path.canonicalize().map_err(Error::at(path)) };
    let (folder, file) = (whole(folder)?, whole(file)?);
    let shared = folder
        .components()
        .zip(file.components())
        .take_while(|(a, b)| a == b)
        .count();
    let parts = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(file.components().skip(shared));
    Ok(parts
        .map(|part| part.as_os_str().to_string_lossy())
        .collect::<Vec<_>>()
        .join("/"))
}
