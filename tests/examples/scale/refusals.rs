//! Input far past each limit. The size is that of a stream, or what a header claims.

use crate::cases::{Case, npy_header};
use crate::{Result, measure, stand_in};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{Read, Write, repeat};
use std::path::Path;
use tensor::futhark::{self, Remote};
use tensor::npy::{self, npz};
use tensor::{Value, prelude::*, safetensors};

/// About as much as fits in an npy header.
const NPY_TEXT: usize = (1 << 20) - 2000;

pub const REFUSALS: &[Case] = &[
    (
        "Futhark text, axes",
        &[|size, _| stream("127 axes", b"", b'[', size)],
    ),
    (
        "Futhark text, a number",
        &[|size, _| stream("4096 characters", b"", b'1', size)],
    ),
    (
        "Futhark binary, axes",
        &[|size, _| stream("127 axes", b"b\x02\xff  u8", 0, size)],
    ),
    (
        "Futhark, items without data",
        &[|size, _| {
            let text = format!("empty([{0}][{0}][0]u8)", size.isqrt());
            refused("65536 items", || {
                futhark::from_str::<Vec<Vec<Vec<u8>>>>(&text)
            })
        }],
    ),
    (
        "npy, a header's length",
        &[|size, file| {
            let prefix = [b"\x93NUMPY\x02\x00", &(size as u32).to_le_bytes()[..]].concat();
            sparse(file, &prefix, size)?;
            refused("1048576 bytes", || npy::load::<Value>(file))
        }],
    ),
    (
        "npy, brackets",
        &[|_, _| header("64 nested", &"[".repeat(NPY_TEXT), "()")],
    ),
    (
        "npy, axes",
        &[|_, _| {
            header(
                "64 axes",
                "'u1'",
                &format!("({})", "1,".repeat(NPY_TEXT / 2)),
            )
        }],
    ),
    (
        "npy, a name",
        &[|_, _| {
            header(
                "1024 bytes",
                &format!("[('{}','u1')]", "n".repeat(NPY_TEXT)),
                "()",
            )
        }],
    ),
    (
        "npy, all fields",
        &[|_, _| header("to describe", &repetitive(NPY_TEXT / 16), "()")],
    ),
    (
        "npz, all fields",
        &[|_, file| {
            let member = npy_header(&repetitive(100), "False", "(0,)");
            archive(file, &member, 5000)?;
            refused("to describe", || npz::load::<Value>(file))
        }],
    ),
    (
        "safetensors, a header's length",
        &[|size, file| {
            sparse(file, &(size as u64).to_le_bytes(), size)?;
            refused("100000000 bytes", || safetensors::load::<Value>(file))
        }],
    ),
    (
        "safetensors, axes",
        &[|_, file| {
            let shape = "1,".repeat(49_999_900);
            let text =
                format!(r#"{{"a":{{"dtype":"U8","shape":[{shape}1],"data_offsets":[0,0]}}}}"#);
            fs::write(
                file,
                [&(text.len() as u64).to_le_bytes(), text.as_bytes()].concat(),
            )?;
            refused("127 axes", || safetensors::load::<Value>(file))
        }],
    ),
    (
        "serde, cells without data",
        &[|size, _| {
            let bytes = postcard::to_allocvec(&(vec![size], size))?;
            // postcard drops the message of such an error.
            refused("Serde Deserialization Error", || {
                postcard::from_bytes::<Tensor<(), Shape![_]>>(&bytes)
            })
        }],
    ),
    ("server, endless lines", &[|_, _| report("reports-lines")]),
    (
        "server, one endless line",
        &[|_, _| report("reports-one-line")],
    ),
    (
        "server, a command's words",
        &[|_, _| call("999 words", "has-many-results")],
    ),
    (
        "server, a type's size",
        &[|_, _| call("262144 parts", "has-a-doubling-type")],
    ),
    (
        "server, a type's levels",
        &[|_, _| call("255 levels", "has-a-deep-type")],
    ),
];

/// Measures `work`, whose error must name the `limit`.
fn refused<T, E: Display>(limit: &str, work: impl FnOnce() -> std::result::Result<T, E>) -> Result {
    let message = measure(work)?.err().ok_or("it is not refused")?.to_string();
    Ok(message.contains(limit).then_some(()).ok_or(message)?)
}

fn stream(limit: &str, start: &[u8], byte: u8, len: usize) -> Result {
    let input = start.chain(repeat(byte).take(len as u64));
    refused(limit, || futhark::from_reader::<Value>(input))
}

fn sparse(file: &Path, start: &[u8], zeros: usize) -> Result {
    let mut file = File::create(file)?;
    file.write_all(start)?;
    Ok(file.set_len((start.len() + zeros) as u64)?)
}

fn header(limit: &str, descr: &str, shape: &str) -> Result {
    let bytes = npy_header(descr, "False", shape);
    refused(limit, || npy::from_slice::<Value>(&bytes))
}

/// Fields within a record that has a long name and many axes.
fn repetitive(fields: usize) -> String {
    let fields: String = (0..fields).map(|at| format!("('{at}','u1'),")).collect();
    format!(
        "[('{}',[{fields}],({}))]",
        "n".repeat(1000),
        "1,".repeat(60)
    )
}

fn archive(file: &Path, member: &[u8], copies: usize) -> Result {
    let mut zip = zip::ZipWriter::new(File::create(file)?);
    for index in 0..copies {
        zip.start_file(
            format!("{index}.npy"),
            zip::write::SimpleFileOptions::default(),
        )?;
        zip.write_all(member)?;
    }
    Ok(zip.finish().map(drop)?)
}

fn report(fault: &str) -> Result {
    let server = stand_in(fault)?;
    refused("67108864 bytes", || server.report())
}

fn call(limit: &str, fault: &str) -> Result {
    let server = stand_in(fault)?;
    refused(limit, || server.call::<Remote<Value>>("wrap", (vec![1],)))
}
