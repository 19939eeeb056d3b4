//! The elementary functions and softmax, against the C library and mpmath.
#![allow(unsafe_code)]

use std::f64::consts::{FRAC_PI_2, SQRT_2};
use std::io::{Seek, Write};
use std::process::Command;
use tensor::{math, prelude::*};

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
    safe fn asinh(x: f64) -> f64;
    safe fn acosh(x: f64) -> f64;
    safe fn atanh(x: f64) -> f64;
}

type Vector<T> = Tensor<T, Shape![_]>;

fn vector<T: Scalar>(values: Vec<T>) -> Vector<T> {
    Tensor::from_vec_shaped(shape![_ = values.len()], values).unwrap()
}

struct Case<T: Float> {
    name: &'static str,
    method: fn(Vector<T>) -> Vector<T>,
    scalar: fn(T) -> T,
    reference: fn(f64) -> f64,
    /// The bound in the docs.
    ulps: f64,
}

fn cases<T: Float>() -> [Case<T>; 21] {
    macro_rules! cases {
        ($($name:ident $ulps:literal $reference:expr;)*) => {[$(Case {
            name: stringify!($name),
            method: Tensor::$name,
            scalar: math::$name,
            reference: $reference,
            ulps: $ulps,
        }),*]};
    }
    cases! {
        exp 2.0 f64::exp;
        ln 2.0 f64::ln;
        tanh 3.0 f64::tanh;
        erf 2.0 |x| erf(x);
        sin 3.0 f64::sin;
        cos 3.0 f64::cos;
        tan 4.0 f64::tan;
        expm1 3.0 f64::exp_m1;
        log1p 2.0 f64::ln_1p;
        log2 3.0 f64::log2;
        log10 3.0 f64::log10;
        sinh 3.0 f64::sinh;
        cosh 2.0 f64::cosh;
        asin 3.0 f64::asin;
        acos 2.0 f64::acos;
        atan 3.0 f64::atan;
        asinh 3.0 |x| asinh(x);
        acosh 3.0 |x| acosh(x);
        atanh 3.0 |x| atanh(x);
        sigmoid 3.0 |x| x.min(0.0).exp() / (1.0 + (-x.abs()).exp());
        gelu 8.0 |x| x.clamp(-40.0, f64::INFINITY) * (0.5 * erfc(-x / SQRT_2));
    }
}

impl<T: Float> Case<T> {
    /// The results of the method, and of the scalar function.
    fn results(&self, x: &Vector<T>) -> [Vector<f64>; 2] {
        let scalar = vector(x.iter().map(self.scalar).collect());
        [(self.method)(x.clone()).astype(), scalar.astype()]
    }

    /// The greatest error, in a type with so many digits and this least positive value.
    fn worst(&self, x: &Vector<T>, digits: u32, least: f64) -> (f64, f64) {
        let x64 = x.astype::<f64>();
        let exact = vector(x64.iter().map(self.reference).collect());
        let rounded = exact.astype::<T>().astype::<f64>();
        let mut worst = (0.0, 0.0);
        for found in self.results(x) {
            for (((x, found), exact), rounded) in x64
                .iter()
                .zip(found.iter())
                .zip(exact.iter())
                .zip(rounded.iter())
            {
                let right = match rounded {
                    _ if rounded.is_nan() => found.is_nan(),
                    _ if x == 0.0 || rounded.is_infinite() => found.to_bits() == rounded.to_bits(),
                    _ => found.is_finite(),
                };
                assert!(
                    right,
                    "{}({x:e}) in {} is {found:e}, not {exact:e}",
                    self.name,
                    T::TYPE
                );
                let error = (found - exact).abs() / ulp(exact, digits, least);
                if rounded.is_finite() && error > worst.0 {
                    worst = (error, x);
                }
            }
        }
        worst
    }
}

fn ulp(x: f64, digits: u32, least: f64) -> f64 {
    let power = f64::from_bits(x.abs().to_bits() >> 52 << 52);
    (power / 2f64.powi(digits as i32 - 1)).max(least)
}

/// Corners, `count` values at each of several scales, and multiples of π/2. Huge angles take
/// another path, so the second vector has none.
fn samples(count: usize) -> [Vector<f64>; 2] {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut x = vec![
        0.0, 5e-324, 1e-310, 1e-45, 1e-40, 1.0, 88.72, 88.73, 103.9, 709.78, 709.79, 89.41, 89.42,
        710.47, 710.48, 745.1,
    ];
    x.extend([
        1e5,
        1e6,
        1e22,
        f32::MAX.into(),
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ]);
    for scale in [0.1, 1.0, 2.0, 6.0, 15.0, 40.0, 110.0, 750.0, 1e5, 1e6] {
        x.extend((0..count).map(|_| rng.f64() * scale));
    }
    x.extend((0..count).map(|_| f64::from(rng.u16(..)) * FRAC_PI_2));
    x.extend((0..count).map(|_| f64::from(f32::from_bits(rng.u32(..)))));
    x.extend((0..count).map(|_| f64::from_bits(rng.u64(..))));
    let x: Vec<f64> = x.iter().flat_map(|&x| [x, -x]).collect();
    let near = x
        .iter()
        .copied()
        .filter(|x| x.is_nan() || x.abs() <= 1e5)
        .collect();
    [vector(x), vector(near)]
}

fn check<T: Float>(x: &Vector<T>, digits: u32, least: f64, allowed: impl Fn(&Case<T>) -> f64) {
    let worst = cases::<T>().map(|case| {
        let (error, at) = case.worst(x, digits, least);
        println!("{} {}: {error:.2} ulp at {at:e}", case.name, T::TYPE);
        error <= allowed(&case)
    });
    assert_eq!(worst, [true; 21]);
}

#[test]
fn bounds_hold_in_f32() {
    for x in samples(5000) {
        check::<f32>(&x.astype(), 24, f32::from_bits(1).into(), |case| case.ulps);
    }
}

#[test]
fn bounds_hold_for_every_16_bit_float() {
    let every = || 0..=u16::MAX;
    check(
        &vector(every().map(f16::from_bits).collect()),
        11,
        f16::from_bits(1).into(),
        |_| 0.51,
    );
    check(
        &vector(every().map(bf16::from_bits).collect()),
        8,
        bf16::from_bits(1).into(),
        |_| 0.51,
    );
}

/// The reference has errors of its own here. That of `gelu` grows with x², from rounding x / √2.
#[test]
fn bounds_hold_in_f64_but_for_the_reference() {
    for x in samples(2000) {
        check(&x, 53, 5e-324, |case| {
            if case.name == "gelu" {
                3000.0
            } else {
                case.ulps + 2.0
            }
        });
    }
}

#[test]
#[ignore = "takes ten seconds"]
fn survey_of_every_61st_f32() {
    let values = (0..=u32::MAX).step_by(61).map(f32::from_bits);
    // Past a million every function but `ln` has reached its limit, or calls the standard library.
    let x = vector(values.filter(|x| (1e-6..1e6).contains(&x.abs())).collect());
    check(&x, 24, f32::from_bits(1).into(), |case| case.ulps);
}

#[test]
#[ignore = "needs Python with mpmath"]
fn survey_of_f64_with_mpmath() {
    let x = vector(samples(600)[0].iter().filter(|x| x.abs() <= 1e6).collect());
    let mut lines = tempfile::tempfile().unwrap();
    for case in cases::<f64>() {
        let [method, scalar] = case.results(&x);
        let rows = x
            .iter()
            .zip(method.iter())
            .zip(scalar.iter())
            .filter(|(_, y)| y.is_finite());
        let text: String = rows
            .map(|((x, a), b)| format!("{} {} {x:e} {a:e} {b:e}\n", case.name, case.ulps))
            .collect();
        lines.write_all(text.as_bytes()).unwrap();
    }
    lines.rewind().unwrap();
    tests::run_python(|python| python.args(["-c", include_str!("ulps.py")]).stdin(lines));
}

#[test]
fn an_angle_gives_the_same_whatever_lies_beside_it() {
    let mut x = Vector::from_fn_shaped(shape![_ = 999], |[i]| i as f32 * 0.37);
    let before = x.view().flip::<0>().sin().to_vec();
    x[[0]] = 1e30;
    assert_eq!(x.flip::<0>().sin().to_vec()[..998], before[..998]);
}

fn check_softmax<T: Float>(digits: u32, least: f64) {
    let mut rng = fastrand::Rng::with_seed(2);
    let rows = (0..12)
        .chain([33, 127, 128, 129, 1000])
        .map(|len| (600.min(9000 / (len + 1)), len, 1));
    for (outer, len, inner) in rows.chain([
        (70, 7, 3),
        (3, 5, 35),
        (1, 5000, 9),
        (1, 50_000, 1),
        (2, 3, 0),
    ]) {
        let shape = shape![_ = outer, _ = len, _ = inner];
        // Sixteenths, whose differences are exact.
        let x = Tensor::from_fn_shaped(shape, |_| T::from_f64(f64::from(rng.i16(-80..80)) / 16.0));
        let found = x.view().softmax::<1>();
        assert_eq!(x.clone().softmax::<1>(), found);
        let (x, found) = (x.astype::<f64>(), found.astype::<f64>());
        for (i, k) in (0..outer).flat_map(|i| (0..inner).map(move |k| (i, k))) {
            // Each term splits into a whole number of 2⁻³⁰ths, which add exactly, and a rest.
            let terms = (0..len).map(|j| x[[i, j, k]].exp() * 2f64.powi(30));
            let total = terms.clone().map(f64::trunc).sum::<f64>()
                + terms.clone().map(f64::fract).sum::<f64>();
            for (j, term) in terms.enumerate() {
                let error =
                    (found[[i, j, k]] - term / total).abs() / ulp(term / total, digits, least);
                assert!(error <= 12.0, "{error} ulp in {} at {len}×{inner}", T::TYPE);
            }
        }
    }
}

#[test]
fn softmax_agrees_with_a_plain_loop() {
    check_softmax::<f16>(11, f16::from_bits(1).into());
    check_softmax::<bf16>(8, 0.0);
    check_softmax::<f32>(24, 0.0);
    check_softmax::<f64>(53, 0.0);
}

#[test]
fn softmax_keeps_a_bad_score_to_its_lane() {
    for len in [2, 3, 4, 9, 40, 300] {
        for at in 0..len {
            let x = Tensor::from_fn_shaped(shape![4, _ = len], |[i, j]| match (i, j == at) {
                (0, true) => f32::NAN,
                (1, true) => f32::INFINITY,
                (0 | 1, _) | (3, true) => 1e30,
                _ => f32::NEG_INFINITY,
            });
            for y in [x.view().softmax::<1>(), x.t().softmax::<0>().t().to_dense()] {
                let (bad, good) = y.as_slice().split_at(3 * len);
                assert!(bad.iter().all(|y| y.is_nan()));
                assert!((0..len).all(|j| good[j] == f32::from(j == at)));
            }
        }
    }
}

/// The level is chosen once in a process, so the narrower ones need a child each.
#[test]
fn narrower_levels_pass_too() {
    let levels = [
        ("scalar", tensor::SimdLevel::Scalar),
        ("avx2", tensor::SimdLevel::Avx2),
    ];
    for (name, _) in levels
        .into_iter()
        .filter(|&(_, level)| level < tensor::SimdLevel::current())
    {
        let output = Command::new(std::env::current_exe().unwrap())
            .args([
                "functions::",
                "operators::",
                "casts::",
                "--skip",
                "narrower_levels",
            ])
            .env("TENSOR_SIMD", name)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
    }
}
