//! Prints how similar each pair of sentences is, from -1 to 1.

use encoder::{Encoder, MAX_TOKENS};
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;
use tokenizers::Result;

const USAGE: &str = "expected a folder and two or more sentences

usage: encoder FOLDER SENTENCE SENTENCE...

FOLDER holds the model, from
  hf download sentence-transformers/all-MiniLM-L6-v2 model.safetensors tokenizer.json --local-dir FOLDER";

fn run(arguments: &[OsString]) -> Result<()> {
    let [folder, sentences @ ..] = arguments else {
        return Err(USAGE.into());
    };
    if sentences.len() < 2 {
        return Err(USAGE.into());
    }
    let encoder = Encoder::load(folder.as_ref())?;

    let mut embedded = Vec::new();
    for (number, sentence) in (1..).zip(sentences) {
        let sentence = sentence.to_string_lossy();
        let tokens = encoder.tokenise(&sentence)?;
        if tokens.len() == MAX_TOKENS {
            eprintln!("warning: only the first {MAX_TOKENS} tokens of sentence {number} count");
        }
        embedded.push((sentence, encoder.model.embed(&tokens)));
    }

    for (i, (first, a)) in embedded.iter().enumerate() {
        for (second, b) in &embedded[i + 1..] {
            writeln!(io::stdout(), "{:6.3}  {first:?}  {second:?}", a.dot(b))?;
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let result = run(&arguments).inspect_err(|error| eprintln!("error: {error}"));
    ExitCode::from(u8::from(result.is_err()))
}
