//! Each product against a plain loop, at every level.

use super::matmul;
use crate::kernels::DynView;
use crate::kernels::testing::{at_every_level, filled, whole_numbers};
use crate::kernels::tests::{index, layouts};
use crate::scalar::{Number, cast};
use half::{bf16, f16};

fn check_matmul<T: Number>(sizes @ [m, k, n]: [usize; 3], kinds: &[(usize, usize)]) {
    let (a, b) = (
        &whole_numbers::<T>(4 * m * k + 1, 1)[1..],
        &whole_numbers::<T>(4 * k * n + 1, 2)[1..],
    );
    for (x, y) in kinds
        .iter()
        .map(|&(x, y)| (layouts(m, k)[x], layouts(k, n)[y]))
    {
        let (left, right) = (
            DynView::strided(a, x.0, &[m, k], &x.1),
            DynView::strided(b, y.0, &[k, n], &y.1),
        );
        let found = filled(m * n, |c| matmul(c, &left, &right));
        for (i, j) in (0..m * n).map(|cell| (cell / n, cell % n)) {
            let terms = (0..k)
                .map(|p| cast::<T, f64>(a[index(x, i, p)]) * cast::<T, f64>(b[index(y, p, j)]));
            assert_eq!(
                found[i * n + j],
                cast(terms.sum::<f64>()),
                "{sizes:?} {x:?} {y:?} at {i}, {j}"
            );
        }
    }
}

#[test]
fn matmul_at_every_edge() {
    let kinds = [
        (0, 0),
        (1, 0),
        (0, 1),
        (1, 1),
        (2, 2),
        (3, 4),
        (4, 3),
        (5, 6),
        (6, 5),
    ];
    at_every_level(|| {
        for (m, n) in (0..15).flat_map(|m| (0..135).map(move |n| (m, n))) {
            check_matmul::<f32>([m, 3, n], &kinds[..3]);
            check_matmul::<f64>([m, 2, n], &kinds[..3]);
        }
        let deep = (0..70).map(|k| [2, k, 1]);
        for sizes in deep.chain([
            [1, 300, 70],
            [3, 131, 64],
            [40, 300, 1],
            [9, 50, 3],
            [5, 530, 19],
            [13, 270, 291],
            [17, 35, 70],
            [7, 256, 7],
            [35, 259, 53],
            [67, 257, 67],
        ]) {
            check_matmul::<f32>(sizes, &kinds);
            check_matmul::<f64>(sizes, &kinds);
        }
        for sizes in [[5, 70, 530], [2, 400, 9], [9, 33, 1], [3, 0, 9]] {
            check_matmul::<i32>(sizes, &kinds);
            check_matmul::<i64>(sizes, &kinds);
            check_matmul::<f16>(sizes, &kinds);
            check_matmul::<bf16>(sizes, &kinds);
        }
        check_matmul::<f16>([1030, 2, 1027], &kinds[..1]);
    });
}

fn check_batch<T: Number>() {
    let (a, b) = (whole_numbers::<T>(200, 1), whole_numbers::<T>(200, 2));
    for (n, [a_step, b_step]) in (1..6).flat_map(|n| [[n * n; 2], [0, 27]].map(|steps| (n, steps)))
    {
        let [left, right] = [(&a, a_step), (&b, b_step)].map(|(values, step)| {
            DynView::strided(values, 1, &[7, n, n], &[step as isize, n as isize, 1])
        });
        let found = filled(7 * n * n, |c| matmul(c, &left, &right));
        for (cell, &found) in found.iter().enumerate() {
            let (batch, i, j) = (cell / n / n, cell / n % n, cell % n);
            let (a, b) = (&a[1 + batch * a_step..], &b[1 + batch * b_step..]);
            let terms = (0..n).map(|p| cast::<T, f64>(a[i * n + p]) * cast::<T, f64>(b[p * n + j]));
            assert_eq!(
                found,
                cast(terms.sum::<f64>()),
                "cell {cell} with a side of {n}"
            );
        }
    }
}

#[test]
fn batches_of_small_squares() {
    at_every_level(|| {
        check_batch::<f32>();
        check_batch::<f64>();
        check_batch::<i32>();
    });
}
