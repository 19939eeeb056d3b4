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

#[test]
#[allow(clippy::unnecessary_cast)]
fn floats_saturate_at_the_edge_of_every_integer() {
    for bits in [7, 8, 15, 16, 31, 32, 63, 64] {
        let edge = 2f64.powi(bits);
        let below = f64::from((edge as f32).next_down());
        let near = [
            edge,
            edge.next_down(),
            edge.next_up(),
            below,
            edge - 1.0,
            edge + 1.0,
        ];
        check_pairs!(near; f32 f64 => [i8 u8 i16 u16 i32 u32 i64 u64]);
        check_pairs!(near.map(|x| -x); f32 f64 => [i8 u8 i16 u16 i32 u32 i64 u64]);
    }
}

macro_rules! like_half {
    ($($name:ident $T:ident;)*) => {$(
        /// Every value, and every tie with its neighbours. Flipped views take another path.
        #[test]
        fn $name() {
            let x = Tensor::<$T, Shape![65539]>::from_fn(|[i]| $T::from_bits(i as u16));
            for wide in [x.astype::<f32>(), x.view().flip::<0>().astype().flip::<0>().to_dense()] {
                assert!(wide.iter().map(f32::to_bits).eq(x.iter().map(|x| x.to_f32().to_bits())));
            }
            let x = Tensor::<f32, Shape![{ 3 << 20 | 5 }]>::from_fn(|[i]| {
                f32::from_bits((((i / 3) << 12) + i % 3).wrapping_sub(1) as u32)
            });
            for narrow in [x.astype::<$T>(), x.view().flip::<0>().astype().flip::<0>().to_dense()] {
                assert!(narrow.iter().map($T::to_bits).eq(x.iter().map(|x| $T::from_f32(x).to_bits())));
            }
        }
    )*};
}

like_half! {
    f16_converts_as_the_half_crate_does f16;
    bf16_converts_as_the_half_crate_does bf16;
}
