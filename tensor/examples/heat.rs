//! Solves the heat equation on a square plate, of which each rank holds some rows.
//!
//! ```sh
//! cargo build --release --example heat --features mpi,npy
//! mpirun -n 2 target/release/examples/heat [FILE [SIDE [STEPS]]]
//! ```

use std::{env, error::Error, time::Instant};
use tensor::prelude::*;
use tensor::sharded::{Edge, Sharded, Team};

type Plate = Sharded<f32, Shape![_, _], 0>;

/// The diffusivity, times the time step, over the square of the spacing. Above 0.25 it is unstable.
const RATE: f32 = 0.2;

/// One explicit step. All beyond the plate stays at zero, and so do its first and last columns.
fn step(plate: &mut Plate) {
    let old = plate.halo(1, Edge::Fill(0.0));
    let [rows, side] = plate.local().sizes();
    let shifted = |i: usize, j: usize| {
        old.view()
            .slice::<0>(i..i + rows)
            .slice::<1>(j..j + side - 2)
    };
    let neighbours = (shifted(0, 1), shifted(2, 1), shifted(1, 0), shifted(1, 2));
    let mut inside = plate.local_mut().slice::<0>(..).slice::<1>(1..side - 1);
    zip(neighbours).update(&mut inside, |own, up, down, left, right| {
        own + RATE * (up + down + left + right - 4.0 * own)
    });
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args().nth(1).unwrap_or("heat.npy".into());
    let number = |at, usual| {
        env::args().nth(at).map_or(Ok(usual), |text| {
            text.parse::<usize>()
                .map_err(|_| format!("expected a count, found {text:?}"))
        })
    };
    let (side, steps) = (number(2, 1024)?, number(3, 1000)?);
    if side < 3 {
        return Err(format!("expected a side of at least 3, found {side}").into());
    }

    Ok(Team::run(|team| {
        let is_hot = |at: usize| (side / 3..2 * side / 3).contains(&at);
        let mut plate = Plate::from_fn_shaped(team, shape![_ = side, _ = side], |[i, j]| {
            if is_hot(i) && is_hot(j) { 100.0 } else { 0.0 }
        });
        let start = Instant::now();
        for done in 1..=steps {
            step(&mut plate);
            if done % steps.div_ceil(5) == 0 {
                // Every rank must join in a reduction, though only one prints it.
                let spread = plate.var().sqrt();
                if team.rank() == 0 {
                    println!(
                        "step {done}: standard deviation {spread:.4}, {:.2?} on {} ranks",
                        start.elapsed(),
                        team.size()
                    );
                }
            }
        }
        plate.save_npy(&path)
    })?)
}
