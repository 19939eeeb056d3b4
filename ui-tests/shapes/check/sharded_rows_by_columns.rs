use tensor::prelude::*;
use tensor::sharded::{Sharded, Team};

fn main() {
    Team::threads(2, |team| {
        let x = Sharded::<f32, Shape![4, 4], 0>::zeros(team);
        let _ = x.matmul(x.clone().resplit::<1>());
    });
}
