//! The `rayon` feature: two threads beside one.

use crate::harness::{Contender, Suite};
use crate::inputs::{matrix, vector};
use crate::outcome::Outcome;
use rayon::ThreadPoolBuilder;

fn row<R: Outcome + Send>(suite: &mut Suite, name: &str, target: f64, work: impl Fn() -> R + Sync) {
    let name = format!("two threads, {name}");
    if suite.wants(&name) {
        let pools = [1, 2].map(|threads| {
            ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
        });
        let [one, two] = pools
            .each_ref()
            .map(|pool| Contender::fresh("one thread", || pool.install(&work)));
        suite.row(&name, target, two, [one]);
    }
}

pub fn rows(suite: &mut Suite) {
    let (x, _) = matrix(1024, 1024, 1);
    row(suite, "matmul 1024", 1.7, || x.matmul(&x));
    row(suite, "exp 1024x1024", 1.7, || x.view().exp());
    row(suite, "softmax 1024x1024", 1.7, || x.view().softmax::<1>());
    row(suite, "transpose 1024", 1.7, || x.t().to_dense());
    // These wait on memory, so they have only to lose nothing.
    let (long, _) = vector(1 << 22, 2);
    row(suite, "sum 4M", 1.0, || long.sum());
    row(suite, "a+a 4M", 1.0, || &long + &long);
}
