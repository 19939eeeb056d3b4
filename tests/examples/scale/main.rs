//! Measures how time and memory grow with the input, on Linux. `docs/limits.md` has the results.
//!
//! `scale bytes` and `scale parts` each print a table. `scale huge` checks a tensor of more than
//! 2³² cells. Files go to `TMPDIR`.

mod cases;
mod huge;

use cases::{BYTES, Case, PARTS};
use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["bytes"] => table(BYTES, [10_000_000, 100_000_000, 1_000_000_000]),
        ["parts"] => table(PARTS, [5_000, 50_000, 500_000]),
        ["huge"] => huge::check(&tempfile::tempdir()?.path().join("file")),
        [name, step, size, file] => {
            let mut cases = BYTES.iter().chain(PARTS);
            let case = cases.find(|case| case.0 == name).ok_or("no such case")?;
            case.1[step.parse::<usize>()?](size.parse()?, Path::new(file))
        }
        _ => Err("usage: scale bytes | parts | huge".into()),
    }
}

/// Runs each step in a process of its own, so that none inherits another's memory.
fn table(cases: &[Case], sizes: [usize; 3]) -> Result {
    let folder = tempfile::tempdir()?;
    println!("| | {} | {} | {} |", sizes[0], sizes[1], sizes[2]);
    for (name, steps) in cases {
        for step in 0..steps.len() {
            let verb = if steps.len() > 1 {
                [", save", ", load"][step]
            } else {
                ""
            };
            print!("| {name}{verb} |");
            for size in sizes.map(|size| size.to_string()) {
                let mut command = Command::new(env::current_exe()?);
                command
                    .args([*name, &step.to_string(), &size])
                    .arg(folder.path().join(&size));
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

/// Prints the time of `work`, and the most resident memory that it added.
fn measure<T>(work: impl FnOnce() -> T) -> Result<T> {
    // This lowers the peak to what is resident now.
    fs::write("/proc/self/clear_refs", "5")?;
    let (before, start) = (peak_megabytes()?, Instant::now());
    let result = std::hint::black_box(work());
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let added = (peak_megabytes()? - before).max(0.0);
    println!("{milliseconds:.0} ms, {added:.0} MB");
    Ok(result)
}

fn peak_megabytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kibibytes = line.and_then(|line| line.split_whitespace().next());
    Ok(kibibytes.ok_or("no peak")?.parse::<f64>()? * 1024e-6)
}
