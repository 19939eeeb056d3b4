//! Linear algebra beside NumPy's, on matrices of many sizes.

use crate::cases::Cases;
use tensor::linalg::{self, Norm};
use tensor::{Real, prelude::*, random::Rng};

fn add<T: Real>(
    cases: &mut Cases,
    tolerance: f64,
    [m, n]: [usize; 2],
) -> Result<(), linalg::Error> {
    let mut rng = Rng::new((m * n) as u64);
    let (a, b) = (
        rng.normal::<T, _>(shape![_ = n, _ = m]),
        rng.normal::<T, _>(shape![_ = m, _ = 3]),
    );
    let (a, b) = (a.t(), b.view().into_strided());
    macro_rules! cases {
        ($($expression:literal => $result:expr,)*) => {
            $(cases.add_any([a, b], tolerance, concat!("np.linalg.", $expression), &$result.into());)*
        };
    }
    cases! {
        "svdvals(a)" => linalg::svdvals(a)?,
        "pinv(a)" => linalg::pinv(a)?,
        "lstsq(a, b)[0]" => linalg::lstsq(a, b)?,
        "lstsq(b @ b.T, a, 1e-5)[0]" => linalg::pinv_with(b.matmul(b.t()), 1e-5)?.matmul(a),
        "matrix_rank(b @ b.T)" => linalg::matrix_rank(b.matmul(b.t()))?,
        "norm(a, 1)" => linalg::matrix_norm(a, Norm::One)?,
        "norm(a, 2)" => linalg::matrix_norm(a, Norm::Two)?,
        "norm(a, np.inf)" => linalg::matrix_norm(a, Norm::Infinity)?,
        "norm(a, 'fro')" => linalg::matrix_norm(a, Norm::Frobenius)?,
        "norm(a, 0, 1)" => linalg::vector_norm(a, 0.0),
        "norm(a, 1, 1)" => linalg::vector_norm(a, 1.0),
        "norm(a, -2.5, 1)" => linalg::vector_norm(a, -2.5),
        "norm(a, -np.inf, 1)" => linalg::vector_norm(a, f64::NEG_INFINITY),
    }
    if m == n {
        cases! {
            "solve(a, b)" => linalg::solve(a, b)?,
            "inv(a)" => linalg::inv(a)?,
            "slogdet(a)[0]" => linalg::slogdet(a).0,
            "slogdet(a)[1]" => linalg::slogdet(a).1,
            "eigvalsh(a)" => linalg::eigvalsh(a)?,
            "matrix_power(a / 4, 5)" => linalg::matrix_power(a / T::from_f64(4.0), 5)?,
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs NumPy and PyTorch"]
fn each_function_agrees() -> Result<(), linalg::Error> {
    let cases = &mut Cases::default();
    for sizes in [
        [1, 1],
        [3, 3],
        [4, 4],
        [5, 2],
        [2, 7],
        [20, 20],
        [70, 9],
        [150, 150],
    ] {
        add::<f64>(cases, 1e-9, sizes)?;
        if sizes[0] < 100 {
            add::<f32>(cases, 1e-3, sizes)?;
        }
    }
    cases.judge();
    Ok(())
}
