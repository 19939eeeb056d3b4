//! A program of random entry points, and the code that calls each of them.

mod arguments;
mod driver;
mod entries;
mod random;
mod types;

use std::path::PathBuf;
use std::{env, fs};
use tensor_futhark::{Build, Error};

const SEED: u64 = 1;
const ENTRIES: usize = 220;

const REFUSED: &str = "entry too_many_axes (x: [][][][][][][][][]u8) = x\n";

pub fn build() -> Result<(), Error> {
    println!("cargo::rerun-if-env-changed=TENSOR_SEED");
    let seed = env::var("TENSOR_SEED").map_or(SEED, |seed| seed.parse().expect("a number"));
    let mut random = random::Random::new(seed);
    let entries: Vec<_> = (0..ENTRIES)
        .map(|number| entries::Entry::new(number, &mut random))
        .collect();
    let sources: String = entries.iter().map(|entry| entry.source.as_str()).collect();
    let program = random.declarations() + REFUSED + &sources;

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join("seeded.fut"), &program).unwrap();
    // Optimising so much C would take minutes.
    #[allow(unsafe_code)]
    // SAFETY: this script has no other thread.
    unsafe {
        env::set_var(
            "CFLAGS",
            env::var("CFLAGS").unwrap_or_default() + " -O0 -g0",
        );
    }
    Build::new(out.join("seeded.fut"))
        .require_sizes(true)
        .compile()?;
    let bindings = fs::read_to_string(out.join("futhark/seeded.rs")).unwrap();
    let driver = driver::write(&program, &entries, &bindings, &mut random.rng);
    fs::write(out.join("driver.rs"), driver).unwrap();
    Ok(())
}
