//! Lists the arrays in a file, or translates it to another format.
//!
//! ```sh
//! cargo run --features npy,parquet,safetensors --example convert -- weights.npz
//! cargo run --features npy,parquet,safetensors --example convert -- weights.npz weights.safetensors
//! ```

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use tensor::{Value, futhark, npy, npy::npz, parquet, safetensors};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: convert IN       lists the names, shapes and types in a file
       convert IN OUT   translates it

The extension gives the format: .npy, .npz, .parquet, .safetensors, or for Futhark .txt to write
text and .data, .bin, .in or .out to write binary. Any other input is read as Futhark's too.";

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Npy,
    Npz,
    Parquet,
    Safetensors,
    FutharkText,
    FutharkBinary,
}

fn format(path: &Path) -> Option<Format> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "npy" => Some(Format::Npy),
        "npz" => Some(Format::Npz),
        "parquet" => Some(Format::Parquet),
        "safetensors" => Some(Format::Safetensors),
        "txt" => Some(Format::FutharkText),
        "data" | "bin" | "in" | "out" => Some(Format::FutharkBinary),
        _ => None,
    }
}

fn main() -> ExitCode {
    let paths: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    match run(&paths, &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Does what the arguments ask, and prints to `out`.
pub fn run(paths: &[PathBuf], out: &mut dyn Write) -> Result<()> {
    let lines = match paths {
        [flag] if flag == Path::new("--help") || flag == Path::new("-h") => vec![USAGE.into()],
        [input] => list(input)?,
        [input, output] => translate(input, output)?,
        _ => return Err(USAGE.into()),
    };
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

fn list(path: &Path) -> Result<Vec<String>> {
    let entries = match format(path) {
        Some(Format::Npy) => npy::list(path)?,
        Some(Format::Npz) => npz::list(path)?,
        Some(Format::Parquet) => parquet::list(path)?,
        Some(Format::Safetensors) => safetensors::list(path)?,
        _ => return list_futhark(path).map_err(|error| in_file(path, error)),
    };
    Ok(entries.iter().map(ToString::to_string).collect())
}

/// Futhark's arrays have no names, so they are numbered.
fn list_futhark(path: &Path) -> Result<Vec<String>> {
    let arrays = futhark::Reader::new(File::open(path)?).zip(0u64..);
    (arrays.map(|(array, index)| Ok(format!("{index}: {}", array?.type_with_sizes())))).collect()
}

/// Gives a note on each thing that the new format has no place for.
fn translate(input: &Path, output: &Path) -> Result<Vec<String>> {
    let unknown = || in_file(output, format!("the extension names no format\n\n{USAGE}"));
    let (from, to) = (format(input), format(output).ok_or_else(unknown)?);
    let value: Value = match from {
        Some(Format::Npy) => npy::load(input)?,
        Some(Format::Npz) => npz::load(input)?,
        Some(Format::Parquet) => parquet::load(input)?,
        Some(Format::Safetensors) => safetensors::load(input)?,
        _ => futhark::load(input)?,
    };

    let (mut notes, mut options) = (Vec::new(), safetensors::Options::new());
    if from == Some(Format::Safetensors) {
        for (key, text) in safetensors::metadata(input)? {
            if to != Format::Safetensors {
                notes.push(format!("the metadata `{key}` is left out"));
            }
            options = options.metadata(key, text);
        }
    }

    if from == Some(Format::Parquet) {
        let kept = tensor::arrow::to_record_batch(&value).map_err(|error| in_file(input, error))?;
        let columns = parquet::list(input)?.into_iter();
        let lost = columns.filter(|column| kept.column_by_name(column.name()).is_none());
        notes.extend(lost.map(|column| format!("the column `{column}` is left out")));
    }

    match to {
        Format::Npy if matches!(from, Some(Format::Npy | Format::Parquet)) => {
            npy::save(output, &value)?
        }
        Format::Npy => match &without_names(value, &mut notes)[..] {
            [array] => npy::save(output, array)?,
            arrays => {
                let fault = format!("holds one array, not {}: use .npz", arrays.len());
                return Err(in_file(output, fault));
            }
        },
        Format::Npz => npz::save(output, &value)?,
        Format::Parquet => parquet::save(output, &value)?,
        Format::Safetensors => options.save(output, &value)?,
        Format::FutharkText | Format::FutharkBinary => {
            let arrays = without_names(value, &mut notes);
            if arrays.is_empty() {
                return Err(in_file(input, "holds no arrays"));
            }
            let tuple = Value::record((0u64..).map(|index| index.to_string()).zip(arrays))?;
            if to == Format::FutharkBinary {
                futhark::save(output, &tuple)?;
            } else {
                let text = futhark::to_text(&tuple).map_err(|error| in_file(output, error))?;
                fs::write(output, text).map_err(|error| in_file(output, error))?;
            }
        }
    }
    Ok(notes)
}

/// The arrays in the order that Futhark gives fields: numbers first, then names.
fn without_names(value: Value, notes: &mut Vec<String>) -> Vec<Value> {
    let mut arrays = flatten("", value);
    arrays.sort_by_cached_key(|(name, _)| {
        let part = |part: &str| part.parse::<u64>().map_err(|_| part.to_owned());
        name.split('.').map(part).collect::<Vec<_>>()
    });
    for (index, (name, _)) in arrays.iter().enumerate() {
        if !name.is_empty() && *name != index.to_string() {
            notes.push(format!("`{name}` loses its name, and is array {index}"));
        }
    }
    arrays.into_iter().map(|(_, array)| array).collect()
}

/// Each plain array in `value`, with its dotted name.
fn flatten(name: &str, value: Value) -> Vec<(String, Value)> {
    let record = match value {
        Value::Record(record) => Ok(record),
        Value::Array(array) => array.into_columns().map_err(Value::Array),
        plain => Err(plain),
    };
    let dot = if name.is_empty() { "" } else { "." };
    let field = |(field, value)| flatten(&format!("{name}{dot}{field}"), value);
    match record {
        Ok(record) => record.into_fields().into_iter().flat_map(field).collect(),
        Err(plain) => vec![(name.into(), plain)],
    }
}

fn in_file(path: &Path, error: impl std::fmt::Display) -> Box<dyn Error> {
    format!("{}: {error}", path.display()).into()
}
