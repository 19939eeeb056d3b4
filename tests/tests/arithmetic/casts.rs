use tensor::{bf16, f16, prelude::*};

macro_rules! check_pairs {
    ($values:expr; $($from:ty)* => $to:tt) => { $(check_pairs!(@from $values, $from, $to);)* };
    (@from $values:expr, $from:ty, [$($to:ty)*]) => {{
        let values = $values.map(|x| x as $from);
        let x = Tensor::<$from, Shape![80]>::from_fn(|[i]| values[i % values.len()]);
        $(for (found, x) in x.astype::<$to>().iter().zip(x.iter()) {
            assert_eq!(found.to_string(), (x as $to).to_string(), "{x} as {}", stringify!($to));
        })*
    }};
}

#[test]
#[allow(clippy::unnecessary_cast)]
fn astype_means_as() {
    let integers = [
        0,
        1,
        -1,
        200,
        -129,
        70_000,
        (1 << 53) + (1 << 29) + 1,
        i64::MIN,
        i64::MAX,
    ];
    check_pairs!(integers; i8 u8 i16 u32 i64 u64 => [i8 u8 u16 i32 i64 u64 f32 f64]);
    let floats = [
        -0.0,
        0.9,
        -1.9,
        255.5,
        3e9,
        -1e30,
        1e300,
        f64::INFINITY,
        f64::NAN,
    ];
    check_pairs!(floats; f32 f64 => [i8 u8 u16 i32 i64 u64 f32 f64]);
}

#[test]
fn only_zero_is_false() {
    let mask = tensor![0.0, -0.0, 0.1, f32::NAN].astype::<bool>();
    assert_eq!(mask.to_vec(), [false, false, true, true]);
    assert_eq!(mask.astype::<f16>().astype::<u8>().to_vec(), [0, 0, 1, 1]);
}

#[test]
fn half_precision_is_rounded_once() {
    // Each is just above a tie that a detour through f32 would land on, and round down from.
    let double = tensor![1.0 + 1.0 / 2048.0 + 1e-12, 1e300, 1e-300].astype::<f16>();
    assert_eq!(double.to_vec(), [0x3c01, 0x7c00, 0].map(f16::from_bits));
    let integer = tensor![(1i64 << 60) + (1 << 52) + 1, -3].astype::<bf16>();
    assert_eq!(integer.to_vec(), [0x5d81, 0xc040].map(bf16::from_bits));
}
