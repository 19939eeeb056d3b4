//! Prints each row's name, a tab and its best time in milliseconds. `compare.py` launches it.

use mpi::traits::{Communicator, CommunicatorCollectives};
use std::hint::black_box;
use std::time::Instant;
use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

const SIDE: usize = 4096;

type Square = Sharded<f32, Shape![4096, 4096], 0>;

/// The most memory that the process has held, in bytes.
fn peak() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("VmHWM:"))
        .unwrap();
    1024.0
        * line
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<f64>()
            .unwrap()
}

fn main() {
    let universe = mpi::initialize().unwrap();
    let world = universe.world();
    let team = Team::on(&world);
    let report = |name: &str, figure: f64| {
        if world.rank() == 0 {
            println!("{name}\t{figure}");
        }
    };
    let square = || Square::from_fn(&team, |[i, j]| ((i + 2 * j) % 7) as f32);
    let shard = SIDE * SIDE / team.size();

    let before = peak();
    black_box(square().resplit::<1>());
    report("peak", (peak() - before) / (4 * shard) as f64);

    // Making the input is not timed.
    let time = |name: &str, runs: usize, work: &mut dyn FnMut(Square)| {
        let mut once = || {
            let input = square();
            world.barrier();
            let start = Instant::now();
            work(input);
            world.barrier();
            start.elapsed().as_secs_f64() * 1e3
        };
        report(name, (0..runs).map(|_| once()).fold(f64::MAX, f64::min));
    };
    // What a row returns is freed later, as it is for the peer.
    let mut kept: Vec<Box<dyn std::any::Any>> = Vec::new();
    let mut row =
        |name: &str, runs: usize, work: &mut dyn FnMut(Square) -> Box<dyn std::any::Any>| {
            time(name, runs, &mut |input| kept.push(work(input)));
            kept.clear();
        };
    let mut received = vec![0f32; shard];
    row("all-to-all", 9, &mut |x| {
        world.all_to_all_into(x.local().as_slice(), &mut received[..]);
        Box::new(x)
    });
    row("all-to-all into new memory", 9, &mut |x| {
        let mut new = Tensor::<f32, _>::zeros_shaped(shape![_ = shard]);
        world.all_to_all_into(x.local().as_slice(), new.as_mut_slice());
        Box::new(new)
    });
    row("resplit", 9, &mut |x| Box::new(x.resplit::<1>()));
    row("reshape that moves cells", 9, &mut |x| {
        Box::new(x.reshape::<Shape![2048, 8192], 1>())
    });
    row("reshape whose blocks coincide", 9, &mut |x| {
        Box::new(x.reshape::<Shape![2048, 8192], 0>())
    });
    row("sum", 9, &mut |x| Box::new((x.sum(), x)));
    row("matmul", 3, &mut |x| Box::new((x.matmul(&x), x)));
}
