//! `tensor-futhark generate` writes a compiled program to commit, so that a build needs no Futhark.

use std::error::Error;
use std::process::ExitCode;
use tensor_futhark::Build;

const USAGE: &str = "\
usage: tensor-futhark generate PROGRAM.fut --out FOLDER [OPTIONS]

Writes what `Build::generated(FOLDER).compile()` needs in a `build.rs`.

  --backend NAME         c (the default), multicore, opencl or cuda
  --name NAME            the name for `include_program!`
  --hold TYPE            keep the values of this type in Futhark
  --rust-type TYPE=PATH  use your own struct or enum
  --require-sizes        fail if the sizes of an entry point cannot be read";

fn generate(words: &[String]) -> Result<(), Box<dyn Error>> {
    let mut words = match words {
        [command, rest @ ..] if command == "generate" => rest.iter(),
        _ => return Err(format!("expected the command `generate`\n\n{USAGE}").into()),
    };
    let (mut programs, mut options) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        match word.split_once('=') {
            _ if !word.starts_with("--") => programs.push(word),
            _ if word == "--require-sizes" => options.push((word.as_str(), "")),
            Some(("--require-sizes", _)) => return Err("--require-sizes takes no value".into()),
            Some(option) => options.push(option),
            None if !USAGE.split_whitespace().any(|known| known == word) => {
                options.push((word, ""))
            }
            None => options.push((
                word,
                words
                    .next()
                    .ok_or(format!("expected a value after {word}"))?,
            )),
        }
    }
    let [program] = programs[..] else {
        return Err(format!("expected one program, found {programs:?}").into());
    };
    let (mut build, mut folder) = (Build::new(program), None);
    for (option, value) in options {
        match option {
            "--out" => folder = Some(value),
            "--backend" => build = build.backend(value.parse()?),
            "--name" => build = build.name(value),
            "--hold" => build = build.hold(value),
            "--require-sizes" => build = build.require_sizes(true),
            "--rust-type" => {
                let (name, path) = value
                    .split_once('=')
                    .ok_or(format!("expected TYPE=PATH, found {value:?}"))?;
                build = build.rust_type(name, path);
            }
            _ => return Err(format!("there is no option {option}\n\n{USAGE}").into()),
        }
    }
    for warning in build.generate(folder.ok_or("expected --out FOLDER")?)? {
        eprintln!("warning: {warning}");
    }
    Ok(())
}

fn main() -> ExitCode {
    let words: Result<Vec<_>, _> = std::env::args_os()
        .skip(1)
        .map(|word| word.into_string())
        .collect();
    let result = match words {
        Ok(words) if words.iter().any(|word| word == "--help" || word == "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        Ok(words) => generate(&words),
        Err(word) => Err(format!("expected UTF-8, found {word:?}").into()),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
