//! Hands results to NumPy, with the expressions that should give them.

use std::fs;
use tensor::{AnyTensor, ScalarType, futhark, prelude::*};

pub type Input<'a, T> = View<'a, T, Shape![_, _], Strided>;

/// What `peers/arithmetic.py` is to judge.
#[derive(Default)]
pub struct Cases {
    lines: String,
    arrays: Vec<u8>,
}

impl Cases {
    /// `ulps` is the tolerance, in units of `T`'s precision.
    #[inline(never)]
    pub fn add<T: Scalar, U: Scalar, S: Shape>(
        &mut self,
        [a, b]: [Input<T>; 2],
        ulps: f64,
        expression: &str,
        result: Tensor<U, S>,
    ) {
        let precision = |scalar| match scalar {
            ScalarType::Bf16 => bf16::EPSILON.to_f64(),
            ScalarType::F16 => f16::EPSILON.to_f64(),
            ScalarType::F32 => f32::EPSILON.into(),
            _ => f64::EPSILON,
        };
        let tolerance = ulps * precision(T::TYPE).max(precision(U::TYPE));
        self.add_any([a, b], tolerance, expression, &result.into());
    }

    pub fn add_any<T: Scalar>(
        &mut self,
        [a, b]: [Input<T>; 2],
        tolerance: f64,
        expression: &str,
        result: &AnyTensor,
    ) {
        self.lines += &format!("{}\t{tolerance:e}\t{expression}\n", T::TYPE);
        for x in [&a.to_dense().into(), &b.to_dense().into(), result] {
            // Futhark's format has no `bf16`.
            let widened = (x.scalar_type() == ScalarType::Bf16).then(|| x.astype::<f32>());
            futhark::write_binary(&mut self.arrays, widened.as_ref().unwrap_or(x)).unwrap();
        }
    }

    /// Panics unless the peer agrees with every case.
    pub fn judge(&self) {
        assert!(!self.lines.is_empty());
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("cases"), &self.lines).unwrap();
        fs::write(folder.path().join("arrays"), &self.arrays).unwrap();
        let printed =
            tests::run_python(|python| python.arg("peers/arithmetic.py").arg(folder.path()));
        assert!(
            printed == format!("{} agree\n", self.lines.lines().count()),
            "{printed}"
        );
    }
}
