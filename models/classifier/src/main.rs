//! Prints the five likeliest classes of a photograph.

use classifier::{Result, load_labels, load_model, load_photograph};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "expected a folder and a JPEG or PNG file

usage: classifier FOLDER PHOTOGRAPH

FOLDER holds the model and the names of its classes, from
  hf download timm/resnet18.a1_in1k model.safetensors --local-dir FOLDER
  hf download microsoft/resnet-50 config.json --local-dir FOLDER";

fn run(arguments: &[OsString]) -> Result<()> {
    let [folder, photograph] = arguments else {
        return Err(USAGE.into());
    };
    let (model, labels) = (load_model(folder.as_ref())?, load_labels(folder.as_ref())?);
    let scores = model
        .forward(&load_photograph(photograph.as_ref())?)
        .squeeze::<0>();
    let (shares, classes) = scores.softmax::<0>().top_k::<0, 5>();
    for (share, class) in shares.iter().zip(classes.iter()) {
        writeln!(
            io::stdout(),
            "{:5.1}%  {}",
            100.0 * share,
            labels[class as usize]
        )?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let result = run(&arguments).inspect_err(|error| eprintln!("error: {error}"));
    ExitCode::from(u8::from(result.is_err()))
}
