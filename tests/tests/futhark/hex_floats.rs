//! Floats in hexadecimal.

use crate::peer::run;
use std::fs;
use std::process::Command;
use tensor::{AnyTensor, f16, futhark};

#[test]
fn the_forms_that_c_reads() {
    let read: AnyTensor = futhark::from_str("[0x1.4p2, -0x0.8p0f64]").unwrap();
    assert_eq!(read.as_slice::<f64>(), Some(&[5.0, -0.5][..]));
    let long = format!("0x1{}", "0".repeat(40));
    for (text, value) in [
        ("0X1.4P+2", 5.0),
        ("+0x.8", 0.5),
        ("0xA.", 10.0),
        ("0x1p-3f64", 0.125),
        ("0x_1._8p_1_f64", 3.0),
        ("0x1.f64", 1.0 + 3940.0 / 4096.0),
        ("0x1.8e1", 1.0 + 2273.0 / 4096.0),
        ("-0x0p0", -0.0),
        ("0x0p99999999999999999999", 0.0),
        ("0x1p99999999999999999999", f64::INFINITY),
        ("0x1p-99999999999999999999", 0.0),
        ("0x1p-1074", 5e-324),
        ("0x1p-1075", 0.0),
        ("0x1.00000000000000000001p-1075", 5e-324),
        ("0x1.fffffffffffff7ffffp1023", f64::MAX),
        ("0x1.fffffffffffff8p1023", f64::INFINITY),
        (&long, 1.461501637330903e48),
    ] {
        let row: Vec<f64> = futhark::from_str(&format!("[{text}, 1, {text}]")).unwrap();
        assert_eq!(
            [row[0], row[2]].map(f64::to_bits),
            [value.to_bits(); 2],
            "{text}"
        );
    }
    for text in [
        "0x.p1", "0x1p", "0x1p+", "0x1p1.5", "0x1p1i32", "0x1p1f", "0x1.8.1", "0x-1p1",
    ] {
        assert!(futhark::from_str::<AnyTensor>(text).is_err(), "{text}");
    }
    // This is 0xa808.808 times the least `f32`.
    let subnormal: f32 = futhark::from_str("0x0.a808808p-133").unwrap();
    assert_eq!(subnormal.to_bits(), 0xa809);
    assert!(futhark::from_str::<i32>("0x1p1").is_err());
    assert!(futhark::from_str::<f64>("0x1p1f32").is_err());
}

/// Just below, at and just above the middle between each `f16` and the next.
#[test]
fn every_half_is_rounded_once() {
    for bits in 0..f16::INFINITY.to_bits() {
        let (exponent, fraction) = (i32::from(bits >> 10), u32::from(bits & 0x3ff));
        let whole = fraction + if exponent > 0 { 0x400 } else { 0 };
        let power = exponent.max(1) - 25;
        let text = format!(
            "[0x{whole:x}.7ffffffffffffffffffp{power}f16, 0x{whole:x}.8p{power}, \
             0x{whole:x}.8000000000000000001p{power}]"
        );
        let read: [f16; 3] = futhark::from_str(&text).unwrap();
        assert_eq!(
            read.map(f16::to_bits),
            [bits, bits + bits % 2, bits + 1],
            "{text}"
        );
    }
}

#[test]
#[ignore = "needs Futhark"]
fn a_compiled_program_reads_the_same_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut list = |range: i32| {
        let number = |_| {
            let mut digits = |lens| -> String {
                let len = random.usize(lens);
                (0..len)
                    .map(|_| {
                        random
                            .choice(b"0000088ffF7a1")
                            .map(|&digit| char::from(digit))
                            .unwrap()
                    })
                    .collect()
            };
            let (whole, fraction) = (digits(1..4), digits(0..24));
            format!("0x{whole}.{fraction}p{}", random.i32(-range..range))
        };
        format!(
            "[{}, 0x.8, -0X1P+2, 0x1.8f32, 0x_1_p_1]\n",
            Vec::from_iter((0..20_000).map(number)).join(", ")
        )
    };
    let text = list(160) + &list(1090);

    let folder = tempfile::tempdir().unwrap();
    let file = |name| folder.path().join(name);
    fs::write(file("same.fut"), "def main (x: []f32) (y: []f64) = (x, y)").unwrap();
    fs::write(file("text"), &text).unwrap();
    run(
        Command::new("futhark").args(["c", "same.fut"]),
        folder.path(),
    );
    let mut program = Command::new(file("same"));
    let theirs = program
        .arg("-b")
        .stdin(fs::File::open(file("text")).unwrap())
        .output()
        .unwrap();
    let theirs: (Vec<f32>, Vec<f64>) = futhark::from_slice(&theirs.stdout).unwrap();
    let ours: (Vec<f32>, Vec<f64>) = futhark::from_str(&text).unwrap();
    assert_eq!(
        (ours.0.len(), ours.1.len()),
        (theirs.0.len(), theirs.1.len())
    );
    // glibc 2.36 rounds a few subnormals the wrong way.
    for (ours, theirs) in ours.0.into_iter().zip(theirs.0) {
        let apart = ours.to_bits().abs_diff(theirs.to_bits());
        assert!(apart <= ours.is_subnormal().into(), "{ours:e} {theirs:e}");
    }
    for (ours, theirs) in ours.1.into_iter().zip(theirs.1) {
        let apart = ours.to_bits().abs_diff(theirs.to_bits());
        assert!(apart <= ours.is_subnormal().into(), "{ours:e} {theirs:e}");
    }
}
