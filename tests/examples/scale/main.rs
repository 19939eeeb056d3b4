//! Measures how time and memory grow with the input, on Linux. `docs/limits.md` has the results.
//!
//! `scale bytes`, `scale parts` and `scale refusals` each print a table. `scale huge` checks a
//! tensor of more than 2³² cells. Files go to `TMPDIR`.

mod cases;
mod huge;
mod meter;
mod refusals;

use cases::{BYTES, Case, PARTS};
use meter::measure;
use refusals::REFUSALS;
use std::env;
use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use tensor::futhark::Server;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bytes"] => table(BYTES, &[10_000_000, 100_000_000, 1_000_000_000]),
        ["parts"] => table(PARTS, &[5_000, 50_000, 500_000]),
        ["refusals"] => table(REFUSALS, &[1_000_000_000]),
        ["huge"] => huge::check(&tempfile::tempdir()?.path().join("file")),
        [name, step, size, file] => {
            let mut cases = BYTES.iter().chain(PARTS).chain(REFUSALS);
            let case = cases.find(|case| case.0 == name).ok_or("no such case")?;
            case.1[step.parse::<usize>()?](size.parse()?, Path::new(file))
        }
        _ => Err("usage: scale bytes | parts | refusals | huge".into()),
    }
}

/// Runs each step in a process of its own, so that none inherits another's memory.
fn table(cases: &[Case], sizes: &[usize]) -> Result {
    let folder = tempfile::tempdir()?;
    let sizes: Vec<_> = sizes.iter().map(usize::to_string).collect();
    println!("| | {} |", sizes.join(" | "));
    for (name, steps) in cases {
        for step in 0..steps.len() {
            let verb = if steps.len() > 1 {
                [", save", ", load"][step]
            } else {
                ""
            };
            print!("| {name}{verb} |");
            for size in &sizes {
                let mut command = Command::new(env::current_exe()?);
                command
                    .args([*name, &step.to_string(), size])
                    .arg(folder.path().join(size));
                let output = command.stderr(Stdio::inherit()).output()?;
                if !output.status.success() {
                    return Err(format!("{name} at {size}: {}", output.status).into());
                }
                print!(" {} |", String::from_utf8(output.stdout)?.trim());
            }
            println!();
        }
    }
    Ok(())
}

/// The tests' stand-in for a Futhark server, with the fault of this name.
fn stand_in(fault: &str) -> Result<Server> {
    let examples = env::current_exe()?.with_file_name("");
    let program = examples.join("../scripted-server");
    Ok(Server::builder(program).arg(fault).start()?)
}
