//! Seeded arrays of every type, built without the crate.

use crate::leaf;
use fastrand::Rng;
use tensor::{AnyTensor, f16, futhark};

pub const TYPES: [&str; 12] = [
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64",
];

/// The binary form of an array of random shape and bits, with extreme values over-represented.
pub fn array(scalar: &str, rng: &mut Rng) -> Vec<u8> {
    let length = |rng: &mut Rng| if rng.u8(0..12) == 0 { 0 } else { rng.u64(1..6) };
    let sizes: Vec<_> = (0..rng.usize(0..5)).map(|_| length(rng)).collect();
    let bits: u32 = scalar[1..].parse().unwrap_or(8);
    let top = 1 << (bits - 1);
    let infinity = [0x7c00, 0x7f80_0000, 0, 0x7ff0 << 48][(bits as usize / 16).saturating_sub(1)];
    let mut elements = Vec::new();
    for _ in 0..sizes.iter().product() {
        let edges = [
            0,
            1,
            top,
            top - 1,
            u64::MAX,
            infinity,
            infinity | top,
            infinity - 1,
        ];
        let value = match rng.usize(0..32) {
            _ if scalar == "bool" => rng.u64(0..2),
            edge @ 0..8 => edges[edge],
            _ => rng.u64(..),
        };
        elements.extend(&value.to_le_bytes()[..bits as usize / 8]);
    }
    leaf(scalar, &sizes, &elements)
}

pub fn read_all(bytes: &[u8]) -> Vec<AnyTensor> {
    futhark::Reader::new(bytes)
        .collect::<Result<_, _>>()
        .unwrap()
}

/// The type, the shape and each element's bits, with all NaNs alike. Futhark reads `-0.0f16` as
/// `0.0f16`, so `zero_signs` says whether to tell those apart.
pub fn bits(array: &AnyTensor, zero_signs: bool) -> (String, Vec<u64>) {
    let float = |x: f64| if x.is_nan() { u64::MAX } else { x.to_bits() };
    let half = |x: &f16| {
        float(if zero_signs {
            x.to_f64()
        } else {
            x.to_f64() + 0.0
        })
    };
    let values = (array
        .as_slice::<f16>()
        .map(|all| all.iter().map(half).collect()))
    .or_else(|| {
        Some(
            array
                .as_slice::<f32>()?
                .iter()
                .map(|&x| float(x.into()))
                .collect(),
        )
    })
    .or_else(|| Some(array.as_slice::<f64>()?.iter().map(|&x| float(x)).collect()))
    .unwrap_or_else(|| {
        futhark::to_binary(array)
            .unwrap()
            .into_iter()
            .map(u64::from)
            .collect()
    });
    (
        format!("{:?}{}", array.sizes(), array.scalar_type()),
        values,
    )
}

#[track_caller]
pub fn assert_same(found: &[AnyTensor], expected: &[AnyTensor], zero_signs: bool, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(
            bits(found, zero_signs),
            bits(expected, zero_signs),
            "{what}"
        );
    }
}
