//! Both sides of each row in `docs/numpy.md`. `build.rs` writes the rows as code.

use crate::cases::Cases;
use tensor::{AnyTensor, prelude::*};

/// What a row's Rust side can give.
trait Outcome {
    fn outcome(self) -> AnyTensor;
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Outcome for Tensor<T, S, B, L> {
    fn outcome(self) -> AnyTensor {
        self.to_dense().into()
    }
}

macro_rules! outcomes {
    ($($T:ty: |$x:ident| $tensor:expr,)*) => {$(
        impl Outcome for $T {
            fn outcome(self) -> AnyTensor {
                let $x = self;
                $tensor.into()
            }
        }
    )*};
}

outcomes! {
    f32: |x| Tensor::<_, ()>::full(x),
    bool: |x| Tensor::<_, ()>::full(x),
    usize: |x| Tensor::<_, ()>::full(x as u64),
    [usize; 2]: |x| tensor![x[0] as u64, x[1] as u64],
}

#[test]
#[ignore = "needs NumPy and PyTorch"]
fn each_row_agrees() {
    let mut cases = Cases::default();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut matrix = || Tensor::<f32, Shape![4, 6]>::from_fn(|_| rng.f32() * 8.0 - 4.0);
    let (x, y) = (matrix(), matrix());
    for (a, b) in [(x.view(), y.view()), (x.view(), x.view())] {
        let inputs = [a, b].map(|x| x.into_strided().try_into_shape().unwrap());
        let mut row = |numpy: &str, result: AnyTensor| cases.add_any(inputs, 1e-5, numpy, &result);
        include!(concat!(env!("OUT_DIR"), "/rows.rs"));
    }
    cases.judge();
}
