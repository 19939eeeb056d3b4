//! Steps bodies in a linked Futhark program, which holds them between calls, and checks where they end.
//!
//! Run it with `cargo run -p nbody -- --backend multicore`. Building it needs `futhark` and a C
//! compiler on the `PATH`. The back ends `opencl` and `cuda` also need the feature of that name.

use std::{array, env, error::Error, process::ExitCode};
use tensor::futhark::linked::{self, Held};
use tensor::prelude::*;

const USAGE: &str = "usage: nbody [--backend c|multicore|opencl|cuda]";
const STEPS: usize = 100;
const DT: f64 = 0.01;
const SOFTENING: f64 = 0.01;
/// Futhark may add in another order.
const TOLERANCE: f64 = 1e-9;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Anchor,
    Free,
    /// Slowed by this much drag.
    Dust(f64),
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    pos: [f64; 3],
    vel: [f64; 3],
    mass: f64,
    kind: Kind,
}

type Bodies = Tensor<Body, Shape![64]>;

/// A star, and a disc of planets and dust in orbit around it.
fn disc() -> Bodies {
    Bodies::from_fn(|[i]| {
        let (radius, mass, kind) = match i {
            0 => (0.0, 1.0, Kind::Anchor),
            1..8 => (1.0 + i as f64 / 4.0, 1e-3, Kind::Free),
            _ => (1.0 + i as f64 / 32.0, 1e-6, Kind::Dust(i as f64 / 500.0)),
        };
        let (sin, cos) = (i as f64).sin_cos();
        let speed = if i == 0 { 0.0 } else { radius.powf(-0.5) };
        Body {
            pos: [radius * cos, radius * sin, radius * sin * cos / 10.0],
            vel: [-speed * sin, speed * cos, 0.0],
            mass,
            kind,
        }
    })
}

/// What `advance` in `nbody.fut` does.
fn advance(body: Body, bodies: &[Body]) -> Body {
    let mut gravity = [0.0; 3];
    for other in bodies {
        let gap: [f64; 3] = array::from_fn(|i| other.pos[i] - body.pos[i]);
        let square = gap.iter().map(|x| x * x).sum::<f64>() + SOFTENING;
        gravity = array::from_fn(|i| gravity[i] + gap[i] * other.mass / (square * square.sqrt()));
    }
    let vel = array::from_fn(|i| match body.kind {
        Kind::Anchor => 0.0,
        Kind::Free => body.vel[i] + gravity[i] * DT,
        Kind::Dust(drag) => body.vel[i] + (gravity[i] - drag * body.vel[i]) * DT,
    });
    let pos = array::from_fn(|i| body.pos[i] + vel[i] * DT);
    Body { pos, vel, ..body }
}

/// Gives a back end a module, with the bindings that `build.rs` wrote for it.
macro_rules! backend {
    ($module:ident, $name:literal) => {
        mod $module {
            use super::*;

            tensor::futhark::include_program!($name);

            pub fn simulate(start: &Bodies) -> Result<(Bodies, f64), linked::Error> {
                let program = Program::new()?;
                let mut state: Held<Bodies> = program.hold(start)?;
                for step in 1..=STEPS {
                    state = program.step(DT, &state)?;
                    if step % 25 == 0 {
                        let energy = program.kinetic_energy(&state)?;
                        println!("step {step:3}: kinetic energy {energy:.6e}");
                    }
                }
                Ok((state.get()?, program.kinetic_energy(&state)?))
            }
        }
    };
}

backend!(c, "c");
backend!(multicore, "multicore");
#[cfg(feature = "opencl")]
backend!(opencl, "opencl");
#[cfg(feature = "cuda")]
backend!(cuda, "cuda");

/// The bodies at the end, and their kinetic energy.
fn simulate(backend: &str, start: &Bodies) -> Result<(Bodies, f64), Box<dyn Error>> {
    match backend {
        "c" => Ok(c::simulate(start)?),
        "multicore" => Ok(multicore::simulate(start)?),
        #[cfg(feature = "opencl")]
        "opencl" => Ok(opencl::simulate(start)?),
        #[cfg(feature = "cuda")]
        "cuda" => Ok(cuda::simulate(start)?),
        gpu if ["opencl", "cuda"].contains(&gpu) => {
            Err(format!("the back end {gpu} is not linked; build with `--features {gpu}`").into())
        }
        other => Err(format!("there is no back end {other:?}\n{USAGE}").into()),
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = env::args_os().skip(1).collect();
    let backend = match &words[..] {
        [] => "c".into(),
        [flag, name] if flag == "--backend" => name.to_string_lossy(),
        _ => return Err(format!("unexpected arguments {words:?}\n{USAGE}").into()),
    };
    let start = disc();
    let (found, energy) = simulate(&backend, &start)?;

    let expected = (0..STEPS).fold(start.to_vec(), |bodies, _| {
        bodies.iter().map(|&body| advance(body, &bodies)).collect()
    });
    let close = |a: [f64; 3], b: [f64; 3]| (0..3).all(|i| (a[i] - b[i]).abs() < TOLERANCE);
    for (a, b) in found.to_vec().iter().zip(&expected) {
        if !(close(a.pos, b.pos) && close(a.vel, b.vel) && (a.mass, a.kind) == (b.mass, b.kind)) {
            return Err(format!("Futhark gave {a:?}, and Rust {b:?}").into());
        }
    }
    let kinetic = |body: &Body| body.mass * body.vel.iter().map(|v| v * v).sum::<f64>() / 2.0;
    let total: f64 = expected.iter().map(kinetic).sum();
    if !(-TOLERANCE..TOLERANCE).contains(&(energy / total - 1.0)) {
        return Err(format!("Futhark gave the energy {energy:e}, and Rust {total:e}").into());
    }
    println!(
        "all {} bodies on {backend} agree with Rust to {TOLERANCE:e}",
        found.len()
    );
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
