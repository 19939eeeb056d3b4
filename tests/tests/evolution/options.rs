//! `prefix`, `strict` and `widen`.

use crate::{ALL, ARCHIVES, Format, NEW, New, OLD, Pair, STRICT, Settings, arrays};
use tensor::{AnyTensor, bf16, f16, npy::npz, prelude::*};

const WIDEN: Settings = Settings {
    prefix: "",
    strict: false,
    widen: true,
};

#[test]
fn a_prefix_names_the_value() {
    for format in ALL {
        let bytes = format.write(&[(1u8, (2u8, OLD[2]))]);
        for prefix in ["1", "1."] {
            let settings = Settings {
                prefix,
                ..Settings::default()
            };
            let inner: Vec<(u8, New)> = format.read_with(&bytes, settings).unwrap();
            assert_eq!(inner, [(2, NEW[2])]);
        }
        let settings = Settings {
            prefix: "0",
            ..Settings::default()
        };
        assert_eq!(format.read_with::<Vec<u8>>(&bytes, settings).unwrap(), [1]);
    }
    let bytes = npz::Options::new()
        .prefix("module.")
        .to_vec(&(OLD,))
        .unwrap();
    let settings = Settings {
        prefix: "module.0",
        ..STRICT
    };
    assert_eq!(
        Format::Npz.read_with::<[New; 3]>(&bytes, settings).unwrap(),
        NEW
    );
}

#[test]
fn strict_names_every_array_left_over_beside_other_faults() {
    let names = Vec::from_iter((0..15).map(|index| format!("x{index:02}")));
    let names = Vec::from_iter(["m.0"].into_iter().chain(names.iter().map(String::as_str)));
    for format in ARCHIVES {
        let settings = Settings {
            prefix: "m",
            ..STRICT
        };
        let error = format.read_with::<(Pair, Pair)>(&format.write(&arrays(&names)), settings);
        let error = error.unwrap_err();
        let expected = ["m.1"].into_iter().chain(names[1..].iter().copied());
        assert!(
            error.faults().map(|fault| fault.path()).eq(expected),
            "{error}"
        );
    }
}

/// A pair of types widens just if the extreme and the least values of the first survive.
#[test]
fn widen_converts_exactly_what_loses_nothing() {
    fn check<U: Scalar + FromData>(stored: &AnyTensor) {
        let exact = |any: &AnyTensor| match any.as_slice::<u64>() {
            Some(cells) => Vec::from_iter(cells.iter().map(|cell| format!("{cell}"))),
            None => match any.as_slice::<i64>() {
                Some(cells) => Vec::from_iter(cells.iter().map(|cell| format!("{cell}"))),
                None => {
                    let wide = any.astype::<f64>();
                    let text = |cell: &f64| match cell.fract() == 0.0 {
                        true => format!("{cell:.0}"),
                        false => format!("{cell:e}"),
                    };
                    wide.as_slice::<f64>().unwrap().iter().map(text).collect()
                }
            },
        };
        let converted = stored.astype::<U>();
        let expected = (exact(&converted) == exact(stored)).then_some(converted);
        let has_bf16 = stored.as_slice::<bf16>().is_some();
        for format in ALL
            .into_iter()
            .filter(|&it| !has_bf16 || it == Format::Safetensors)
        {
            let loaded = format.read_with::<Tensor<U, Shape![_]>>(&format.write(stored), WIDEN);
            assert_eq!(
                loaded.ok().map(AnyTensor::from),
                expected,
                "{stored:?} as {}",
                U::TYPE
            );
        }
    }
    macro_rules! all {
        ($($cells:expr),*) => {$(
            let stored = AnyTensor::from(Tensor::<_, Shape![3]>::from($cells));
            all!(@into stored: bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64);
        )*};
        (@into $stored:ident: $($U:ty)*) => { $(check::<$U>(&$stored);)* };
    }
    macro_rules! integers {
        ($($T:ty)*) => { all!($([<$T>::MIN, <$T>::MAX, <$T>::MAX - 1]),*) };
    }
    macro_rules! floats {
        ($($T:ty)*) => { all!($([<$T>::MIN, <$T>::from_bits(1), <$T>::EPSILON]),*) };
    }
    all!([false, true, true]);
    integers!(i8 i16 i32 i64 u8 u16 u32 u64);
    floats!(f16 bf16 f32 f64);
}

#[test]
fn a_long_array_is_widened_whole_and_tags_never() {
    let cells = Vec::from_iter(-10_000..10_000i32);
    for format in ALL {
        let wide: Vec<i64> = format.read_with(&format.write(&cells), WIDEN).unwrap();
        assert!(wide.into_iter().eq(-10_000..10_000));
        let tags = format.write(&[Some(()), None]);
        assert!(format.read_with::<Vec<u16>>(&tags, WIDEN).is_err());
        assert!(
            format
                .read_with::<Vec<Option<()>>>(&format.write(&[true]), WIDEN)
                .is_err()
        );
    }
}
