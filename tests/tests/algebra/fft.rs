//! The transforms beside the sum that defines them. `tests/numpy` compares with NumPy.

use std::f64::consts::TAU;
use tensor::{Complex, Real, fft::Norm, prelude::*, random::Rng};
use tests::assert_panics;

type Cube<T> = Tensor<Complex<T>, Shape![_, _, _]>;

/// Along the middle axis.
fn by_definition<T: Real>(x: &Cube<T>, sign: f64, scale: f64) -> Cube<f64> {
    let (len, re, im) = (
        x.sizes()[1],
        x.real().astype::<f64>(),
        x.imag().astype::<f64>(),
    );
    Tensor::from_fn_shaped(x.shape(), |[i, k, j]| {
        let term = |t: usize| {
            Complex::new(re[[i, t, j]], im[[i, t, j]])
                * Complex::cis(sign * TAU * (k * t % len) as f64 / len as f64)
        };
        (0..len).map(term).sum::<Complex<f64>>() * scale
    })
}

fn check<T: Real>(tolerance: f64) {
    let mut rng = Rng::new(1);
    let assert_near = |found: Cube<T>, expected: View<Complex<f64>, Shape![_, _, _], Strided>| {
        found
            .real()
            .astype::<f64>()
            .assert_allclose(expected.real(), 0.0, tolerance);
        found
            .imag()
            .astype::<f64>()
            .assert_allclose(expected.imag(), 0.0, tolerance);
    };
    for (round, len) in (1..20).chain([31, 64, 97, 100]).enumerate() {
        let shape = shape![_ = 1 + round % 2, _ = len, _ = 1 + round % 3];
        let x: Cube<T> =
            Tensor::from_fields(Complex::new(rng.normal(shape), rng.normal(shape))).unwrap();
        let (real, n) = (x.real().flip::<1>(), len as f64);
        let (norm, forward) = [
            (Norm::Backward, 1.0),
            (Norm::Ortho, n.sqrt().recip()),
            (Norm::Forward, 1.0 / n),
        ][round / 2 % 3];
        let backward = 1.0 / n / forward;
        assert_near(
            x.fft::<1>(norm),
            by_definition(&x, -1.0, forward).view().into_strided(),
        );
        assert_near(
            x.ifft::<1>(norm),
            by_definition(&x, 1.0, backward).view().into_strided(),
        );
        let spectrum = by_definition(&real.to_complex(), -1.0, forward);
        assert_near(real.fft::<1>(norm), spectrum.view().into_strided());
        assert_near(
            real.rfft::<1>(norm),
            spectrum.view().slice::<1>(..len / 2 + 1),
        );
        assert_near(
            real.ihfft::<1>(norm),
            by_definition(&real.to_complex(), 1.0, backward)
                .view()
                .slice::<1>(..len / 2 + 1),
        );
        let whole = Dyn::<()>::new(len);
        real.rfft::<1>(norm)
            .irfft_to::<1, _>(whole, norm)
            .assert_allclose(real, 0.0, tolerance);
        real.ihfft::<1>(norm)
            .hfft_to::<1, _>(whole, norm)
            .assert_allclose(real, 0.0, tolerance);
        real.t()
            .rfftn::<0>(norm)
            .irfftn_to::<0, _>(whole, norm)
            .assert_allclose(real.t(), 0.0, tolerance);
        x.fftn::<1>(norm)
            .ifft::<2>(norm)
            .ifft::<1>(norm)
            .imag()
            .assert_allclose(x.imag(), 0.0, tolerance);
    }
}

#[test]
fn each_length_norm_and_direction_agrees() {
    check::<f32>(3e-5);
    check::<f64>(2e-13);
}

#[test]
fn lengths_are_in_the_type() {
    let spectrum: Tensor<Complex<f32>, Shape![2, 2049]> =
        Tensor::<f32, Shape![2, 4096]>::ones().rfft::<1>(Norm::Forward);
    let signal: Tensor<f32, Shape![2, 4096]> = spectrum.irfft::<1>(Norm::Forward);
    signal.assert_allclose(1.0, 1e-6, 0.0);
    let none = Tensor::<f64, _>::zeros_shaped(shape![2, _ = 0]);
    assert_eq!(
        (
            none.fft::<0>(Norm::Ortho).sizes(),
            none.fft::<1>(Norm::Ortho).sizes()
        ),
        ([2, 0], [2, 0])
    );
    assert_eq!(
        none.rfft::<1>(Norm::Ortho).irfft::<1>(Norm::Ortho).sizes(),
        [2, 0]
    );
    assert_panics(
        "a signal of length 7 needs 4 values along axis 1, found 2049",
        || spectrum.irfft_to::<1, _>(Const::<7>, Norm::Ortho),
    );
}
