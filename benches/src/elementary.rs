//! The relatives of `exp`, `ln` and `sin`, beside NumPy and PyTorch.

use crate::harness::{Contender, Suite};
use crate::python;
use tensor::{prelude::*, random::Rng};

type Matrix = Tensor<f32, Shape![1024, 1024]>;

pub fn rows(suite: &mut Suite) {
    macro_rules! functions {
        ($($name:ident($($b:ident)?) $low:literal $high:literal,)*) => {
            [$((stringify!($name), stringify!(a, $($b)?), [$low, $high], (|_a, _b| _a.view().$name($(functions!(@second $b _b))?)) as fn(&Matrix, &Matrix) -> Matrix)),*]
        };
        (@second $b:ident $operand:ident) => { $operand };
    }
    // Each has arguments within its domain, since peers take slow paths outside it.
    let functions = functions! {
        expm1() -4.0 4.0, log1p() -0.5 8.0, log2() 0.5 8.0, log10() 0.5 8.0, tan() -4.0 4.0,
        asin() -1.0 1.0, acos() -1.0 1.0, atan() -4.0 4.0, sinh() -4.0 4.0, cosh() -4.0 4.0,
        asinh() -4.0 4.0, acosh() 1.0 8.0, atanh() -0.99 0.99,
        atan2(b) -4.0 4.0, hypot(b) -4.0 4.0, logaddexp(b) -4.0 4.0, copysign(b) -4.0 4.0,
    };
    for (function, arguments, [low, high], ours) in functions {
        let name = format!("elementary {function} 1024²");
        if suite.wants(&name) {
            let mut rng = Rng::new(1);
            let [a, b] =
                [(); 2].map(|()| rng.uniform::<f32, _>(shape![1024, 1024]) * (high - low) + low);
            let [numpy, torch] =
                ["np", "torch"].map(|library| format!("{library}.{function}({arguments})"));
            let peers = python::contenders(&(&a, &b), &numpy, &torch);
            suite.row(
                &name,
                1.0,
                Contender::fresh("tensor", || ours(&a, &b)),
                peers,
            );
        }
    }
}
