//! Times `tensor` beside its peers: `cargo run --release -p benches [filter]`.

mod algebra;
mod checkpoints;
mod copy;
mod dlpack;
mod elementary;
mod elementwise;
mod fft;
mod futhark;
#[cfg(feature = "grad")]
mod gradients;
mod growth;
mod harness;
mod inputs;
mod layers;
mod limit;
#[cfg(feature = "linked")]
mod linked;
mod maths;
mod matmul;
mod models;
mod outcome;
mod python;
mod random;
mod records;
mod reduce;
mod server;
mod tables;
mod threads;
mod training;

use harness::Suite;
use std::process::ExitCode;

const TOPICS: &[fn(&mut Suite)] = &[
    elementwise::rows,
    maths::rows,
    elementary::rows,
    reduce::rows,
    copy::rows,
    matmul::rows,
    records::rows,
    tables::rows,
    random::rows,
    algebra::rows,
    fft::rows,
    training::rows,
    #[cfg(feature = "grad")]
    gradients::rows,
    layers::rows,
    models::rows,
    threads::rows,
    futhark::rows,
    checkpoints::rows,
    server::rows,
    #[cfg(feature = "linked")]
    linked::rows,
    dlpack::rows,
    growth::rows,
];

fn main() -> ExitCode {
    if cfg!(debug_assertions) {
        eprintln!("error: timings need an optimised build; add --release");
        return ExitCode::FAILURE;
    }
    // Only the rows on threads use more than this one.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread();
    pool.build_global().expect("nothing has used rayon yet");
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let mut suite = Suite::new(&words.join(" ".as_ref()).to_string_lossy());
    for topic in TOPICS {
        topic(&mut suite);
    }
    suite.finish()
}
