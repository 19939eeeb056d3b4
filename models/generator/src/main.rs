//! Prints a prompt, and then its continuation, token by token.

use generator::Generator;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use tensor::random::Rng;
use tokenizers::Result;

const USAGE: &str = "expected a folder and a prompt

usage: generator FOLDER PROMPT [TOKENS [SEED]]

It writes 50 tokens unless TOKENS says otherwise. With a SEED it samples them, and without one it takes
the likeliest. FOLDER holds the model, from
  hf download openai-community/gpt2 model.safetensors tokenizer.json --local-dir FOLDER";

fn number<T: std::str::FromStr>(text: &OsString) -> Result<T> {
    let text = text.to_string_lossy();
    Ok(text
        .parse()
        .map_err(|_| format!("expected a whole number that is not negative, found {text:?}"))?)
}

fn run(arguments: &[OsString]) -> Result<()> {
    let ([folder, prompt, numbers @ ..], ..=4) = (arguments, arguments.len()) else {
        return Err(USAGE.into());
    };
    let count = numbers.first().map_or(Ok(50), number)?;
    let rng = numbers.get(1).map(number).transpose()?.map(Rng::new);
    let (generator, prompt, mut output) = (
        Generator::load(folder.as_ref())?,
        prompt.to_string_lossy(),
        io::stdout(),
    );
    write!(output, "{prompt}")?;
    generator.write(&prompt, count, rng, &mut output)?;
    Ok(writeln!(output)?)
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let result = run(&arguments).inspect_err(|error| eprintln!("error: {error}"));
    ExitCode::from(u8::from(result.is_err()))
}
