//! The traffic of each operation, against the model in the manual.

use super::threads::TRAFFIC;
use super::{Edge, Sharded, Team};
use crate::shape::Dyn;
use crate::tensor::Tensor;

const SIDE: usize = 128;
/// The bytes of the whole tensor.
const N: usize = SIDE * SIDE * 4;

type Square = Sharded<f32, (Dyn, Dyn), 0>;

/// The most agreements, messages and bytes of any rank.
fn traffic(ranks: usize, side: usize, operation: impl Fn(Square) + Sync) -> [usize; 3] {
    let each = Team::threads(ranks, |team| {
        operation(Square::full_shaped(
            team,
            (Dyn::new(side), Dyn::new(side)),
            1.0,
        ));
        TRAFFIC.get()
    });
    [0, 1, 2].map(|at| each.iter().map(|counts| counts[at]).max().unwrap())
}

#[test]
fn each_operation_sends_what_the_model_says() {
    let shape = |rows| (Dyn::<()>::new(rows), Dyn::<()>::new(SIDE * SIDE / rows));
    for p in [2, 4, 8, 32, 64] {
        let check = |name, expected, operation: &(dyn Fn(Square) + Sync)| {
            assert_eq!(traffic(p, SIDE, operation), expected, "{name} on {p} ranks")
        };
        check("operators", [0; 3], &|x| drop(&x * &x + 1.0));
        check("permute", [0; 3], &|x| drop(x.permute::<1, 0>()));
        check("local sums", [0; 3], &|x| drop(x.sum_axis::<1>()));
        check("rows by whole", [0; 3], &|x| {
            drop(x.matmul(Tensor::zeros_shaped(shape(SIDE))))
        });
        check("coinciding blocks", [2, 0, 0], &|x| {
            drop(x.reshape_to::<_, 0>(shape(2 * SIDE)))
        });
        check("resplit", [2, p - 1, N * (p - 1) / (p * p)], &|x| {
            drop(x.resplit::<1>())
        });
        check("sum", [1, p - 1, 16 * (p - 1)], &|x| _ = x.sum());
        check("gather", [1, 1, N / p], &|x| drop(x.gather(0)));
        check("all_gather", [1, p - 1, N * (p - 1) / p], &|x| {
            drop(x.all_gather())
        });
        check("ring product", [p - 1, p - 1, N * (p - 1) / p], &|x| {
            drop(x.matmul(&x))
        });
        check("halo", [1, 2.min(p - 1), 2 * 2 * SIDE * 4], &|x| {
            drop(x.halo(2, Edge::Wrap))
        });
        check("all_sum", [2, 2 * (p - 1), 2 * N * (p - 1) / p], &|x| {
            drop(
                x.team()
                    .all_sum(Tensor::<f32, _>::zeros_shaped(shape(SIDE))),
            )
        });
        let [_, _, bytes] = traffic(p, SIDE, |x| drop(x.reshape_to::<_, 1>(shape(2))));
        assert!(
            0 < bytes && bytes <= N / p,
            "a reshape on {p} ranks sent {bytes}"
        );
    }
}

#[test]
fn a_large_resplit_goes_in_rounds() {
    // Each rank sends 4 MiB, in rounds of 1 MiB.
    assert_eq!(
        traffic(2, 2048, |x| drop(x.resplit::<1>())),
        [2, 4, 4 << 20]
    );
}
