//! Both sides of each row in `docs/numpy.md` and `docs/pytorch.md`. `build.rs` writes the rows as code.

use crate::cases::Cases;
use tensor::fft::{
    self,
    Norm::{Backward, Ortho},
};
use tensor::linalg::{self, Norm, Triangle};
use tensor::nn::{Activation, PackedConv2d, PackedLinear, Window};
use tensor::{AnyTensor, Complex, einsum, prelude::*, reduce};

/// What a row's Rust side can give.
trait Outcome {
    fn outcome(self) -> AnyTensor;
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Outcome for Tensor<T, S, B, L> {
    fn outcome(self) -> AnyTensor {
        self.to_dense().into()
    }
}

/// [`Outcome`] for complex values, which the script lays out in the same way.
trait Pairs {
    fn outcome(self) -> AnyTensor;
}

impl<S: Shape> Pairs for Tensor<Complex<f32>, S> {
    fn outcome(self) -> AnyTensor {
        let cells = self.iter().map(|z| [z.re, z.im]);
        Tensor::<_, Shape![_]>::from_iter(cells).unnest().into()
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
fn each_row_agrees() -> Result<(), linalg::Error> {
    let mut cases = Cases::default();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut matrix = || Tensor::<f32, Shape![4, 6]>::from_fn(|_| rng.f32() * 8.0 - 4.0);
    let (x, y) = (matrix(), matrix());
    for (a, b) in [(x.view(), y.view()), (x.view(), x.view())] {
        let inputs = [a, b].map(|x| x.into_strided().try_into_shape().unwrap());
        let (s, v) = (
            a.matmul(a.t()) + Tensor::<f32, Shape![4, 4]>::eye() * 9.0,
            b.index_axis::<1>(0),
        );
        let (s, z) = (s.view(), a.to_complex() + b.to_complex() * Complex::I);
        let z = z.view();
        let mut row = |numpy: &str, result: AnyTensor| cases.add_any(inputs, 1e-5, numpy, &result);
        include!(concat!(env!("OUT_DIR"), "/rows.rs"));
    }
    cases.judge();
    Ok(())
}

#[test]
#[ignore = "needs NumPy and PyTorch"]
fn each_row_from_pytorch_agrees() {
    let mut cases = Cases::default();
    let mut rng = fastrand::Rng::with_seed(10);
    let mut matrix = || Tensor::<f32, Shape![4, 6]>::from_fn(|_| rng.f32() * 8.0 - 4.0);
    let (a, b) = (matrix(), matrix());
    let (a, b) = (a.view(), b.view());
    let (g, x, w) = (
        b.index_axis::<0>(0),
        reshape!(a, [1, 2, 3, 4]),
        reshape!(b, [3, 2, 2, 2]),
    );
    let inputs = [a, b].map(|x| x.into_strided().try_into_shape().unwrap());
    let mut row = |torch: &str, result: AnyTensor| {
        let names = "t(a), t(b), t(b[0]), t(a).view(1, 2, 3, 4), t(b).view(3, 2, 2, 2)";
        let call = format!("(lambda a, b, g, x, w, F: {torch})({names}, torch.nn.functional)");
        cases.add_any(inputs, 1e-5, &call, &result);
    };
    include!(concat!(env!("OUT_DIR"), "/pytorch_rows.rs"));
    cases.judge();
}

#[test]
#[ignore = "needs array-api-strict"]
fn the_page_names_every_function_of_the_standard() {
    const SCRIPT: &str = "
import array_api_strict as xp, inspect
for module in xp, xp.linalg, xp.fft:
    print(*(name for name in module.__all__ if inspect.isfunction(getattr(module, name))))";
    let names = tests::run_python(|python| python.args(["-c", SCRIPT]));
    let names = Vec::from_iter(
        names
            .split_whitespace()
            .filter(|name| !name.contains("array_")),
    );
    let page = include_str!("../../../docs/numpy.md");
    let words = Vec::from_iter(page.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let missing = Vec::from_iter(names.iter().filter(|name| !words.contains(name)));
    assert!(
        names.len() >= 135 + 23 + 14 && missing.is_empty(),
        "{missing:?} of {}",
        names.len()
    );
}
