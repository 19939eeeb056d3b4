//! Steps bodies in a Futhark program, which keeps them between calls, and checks where they end.
//!
//! Run it with `cargo run --example nbody`. It needs `futhark` and a C compiler on the `PATH`.

use std::{array, error::Error};
use tensor::futhark::{Remote, Server};
use tensor::prelude::*;

const PROGRAM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/nbody.fut");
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

fn main() -> Result<(), Box<dyn Error>> {
    let start = disc();

    let server = Server::source(PROGRAM).start()?;
    let mut state: Remote<Bodies> = server.put(&start)?;
    for step in 1..=STEPS {
        state = server.call("step", (DT, state))?;
        if step % 25 == 0 {
            let energy: f64 = server.call("kinetic_energy", (&state,))?;
            println!("step {step:3}: kinetic energy {energy:.6e}");
        }
    }
    let found = state.get()?.to_vec();

    let expected = (0..STEPS).fold(start.to_vec(), |bodies, _| {
        bodies.iter().map(|&body| advance(body, &bodies)).collect()
    });
    let close = |a: [f64; 3], b: [f64; 3]| (0..3).all(|i| (a[i] - b[i]).abs() < TOLERANCE);
    for (a, b) in found.iter().zip(&expected) {
        if !(close(a.pos, b.pos) && close(a.vel, b.vel) && (a.mass, a.kind) == (b.mass, b.kind)) {
            return Err(format!("Futhark gave {a:?}, and Rust {b:?}").into());
        }
    }
    println!(
        "all {} bodies agree with Rust to {TOLERANCE:e}",
        found.len()
    );
    Ok(())
}
