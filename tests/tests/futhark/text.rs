//! Text that is accepted, and text that is written.

use crate::leaf;
use crate::random::{TYPES, array, assert_same, read_all};
use std::fmt::Debug;
use tensor::futhark::{self, Options};
use tensor::{FromData, prelude::*};

/// Reads `text` alone, and as the first, a middle and the last item, which take different paths.
#[track_caller]
fn scalar<T: Scalar + FromData + Debug>(text: &str) -> T {
    let alone: T = futhark::from_str(text).unwrap();
    let row: Vec<T> = futhark::from_str(&format!("[{text}, {text}, {text}]")).unwrap();
    assert_eq!(
        futhark::to_binary(&row).unwrap(),
        futhark::to_binary(&[alone; 3]).unwrap(),
        "{text}"
    );
    alone
}

#[test]
fn integers() {
    for (text, value) in [
        ("1_000", 1000),
        ("+7", 7),
        ("010", 10),
        ("1__0_i32", 10),
        ("-0x1_F", -31),
        ("0X1f", 31),
        ("0x1f32", 7986),
        ("0b101i32", 5),
        ("-2147483648", i32::MIN),
        ("4294967295i32", -1),
    ] {
        assert_eq!(scalar::<i32>(text), value, "{text}");
    }
    assert_eq!(scalar::<i8>("255i8"), -1);
    assert_eq!(scalar::<u32>("-271733879u32"), 4_023_233_417);
    assert_eq!(scalar::<u64>("18446744073709551615"), u64::MAX);
    assert_eq!(scalar::<i64>("-9223372036854775808"), i64::MIN);
    let wrapping = Options::new().wrapping(true);
    assert_eq!(
        wrapping
            .from_str::<[u64; 2]>("[18446744073709551617u64, -1]")
            .unwrap(),
        [1, u64::MAX]
    );
    assert_eq!(wrapping.from_str::<i32>("5000000000").unwrap(), 705_032_704);
}

#[test]
fn floats() {
    for (text, value) in [
        ("1", 1.0),
        ("2f32", 2.0),
        ("1_0.0_1", 10.01),
        ("1e1_0", 1e10),
        ("1.5E+3f32", 1500.0),
        (".5", 0.5),
        ("-0", -0.0),
        ("0x10", 16.0),
        ("1e999", f32::INFINITY),
        ("1e-999", 0.0),
        ("-f32.inf", f32::NEG_INFINITY),
        ("inf", f32::INFINITY),
        ("1.00000005960464477539062500001f32", 1.0 + f32::EPSILON),
    ] {
        assert_eq!(scalar::<f32>(text).to_bits(), value.to_bits(), "{text}");
    }
    assert!(scalar::<f64>("f64.nan").is_nan() && scalar::<f16>("f16.nan").is_nan());
    assert_eq!(scalar::<f16>("-0.0f16").to_bits(), 0x8000);
    assert_eq!(scalar::<f16>("0.3f16").to_bits(), 0x34cd);
    assert_eq!(scalar::<f16>("65520f16"), f16::INFINITY);
    assert_eq!(scalar::<f16>("65519.99999999999999999f16"), f16::MAX);
}

#[test]
fn halves_are_rounded_once() {
    for bits in (0..0x7bff).step_by(7) {
        let (low, high) = (f16::from_bits(bits), f16::from_bits(bits + 1));
        let tie = format!("{:.60}", (low.to_f64() + high.to_f64()) / 2.0);
        // The last digit of a tie is never zero, so this takes a hair off it.
        let (start, last) = tie.split_at(tie.rfind(|c| c != '0' && c != '.').unwrap());
        let below = format!(
            "{start}{}{}",
            last.as_bytes()[0] - b'1',
            last[1..].replace('0', "9")
        );
        assert_eq!(
            scalar::<f16>(&tie),
            if bits % 2 == 0 { low } else { high },
            "{tie}"
        );
        assert_eq!(scalar::<f16>(&format!("-{tie}1")), -high, "{tie}");
        assert_eq!(scalar::<f16>(&below), low, "{below}");
    }
}

#[test]
fn arrays_take_the_type_of_their_first_item() {
    for (text, expected) in [
        ("[7u8,]", leaf("u8", &[1], &[7])),
        (
            "[[1i8, 200], [3, 4,],]",
            leaf("i8", &[2, 2], &[1, 200, 3, 4]),
        ),
        (
            "[1.0, 2]",
            leaf(
                "f64",
                &[2],
                &[1f64.to_le_bytes(), 2f64.to_le_bytes()].concat(),
            ),
        ),
        ("1--c", leaf("i32", &[], &[1, 0, 0, 0])),
        ("[true,false]", leaf("bool", &[2], &[1, 0])),
        (
            "empty( [1099511627776] [0] f16 )",
            leaf("f16", &[1 << 40, 0], &[]),
        ),
        (
            "[empty([0][3]u8), empty([0][3]u8)]",
            leaf("u8", &[2, 0, 3], &[]),
        ),
        (
            r#"["é", "\233", [1, 2]]"#,
            leaf("u8", &[3, 2], &[0xc3, 0xa9, 0xc3, 0xa9, 1, 2]),
        ),
        (
            r#""--\n\"\65\&5\x41\o101\NUL\SO\SOH\^A\DEL""#,
            leaf("u8", &[13], b"--\n\"A5AA\0\x0e\x01\x01\x7f"),
        ),
    ] {
        assert_eq!(
            futhark::to_binary(&read_all(text.as_bytes())[0]).unwrap(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn bare_brackets_take_the_expected_type() {
    let none: Tensor<f32, Shape![_, 3]> = futhark::from_str("[]").unwrap();
    let rows: Tensor<f32, Shape![_, _]> = futhark::from_str("[[], []]").unwrap();
    assert_eq!((none.sizes(), rows.sizes()), ([0, 3], [2, 0]));
}

#[test]
fn files_as_people_save_them() {
    let clean = "-- weights, in €\n[[1, 2],\n [3, 4]]\n-- rate\n0.5\n";
    for text in [
        clean.into(),
        clean.trim_end().into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \t\n\n"),
        clean.replace("]]", ",],]"),
        format!("\u{feff}{clean}"),
    ] {
        let read: ([[u8; 2]; 2], f32) = futhark::from_str(&text).unwrap();
        assert_eq!(read, ([[1, 2], [3, 4]], 0.5), "{text:?}");
    }
}

#[test]
fn what_is_written() {
    let value = (
        tensor![[[1i8, -2]], [[3, 4]]].flip::<0>(),
        Tensor::<u16, Shape![2, 0]>::zeros(),
        [f32::NAN, f32::NEG_INFINITY, -0.0, 1e-7, 1.000_000_1],
        f16::from_bits(0x34cd),
        vec![None, Some(tensor![200u8, 1])],
    );
    let expected = "[[[3i8, 4i8]], [[1i8, -2i8]]]\nempty([2][0]u16)\n\
        [f32.nan, -f32.inf, -0.0f32, 1e-7f32, 1.0000001f32]\n0.30004883f16\n\
        [0i8, 1i8]\n[[0i8, 0i8], [-56i8, 1i8]]\n";
    assert_eq!(futhark::to_text(&value).unwrap(), expected);
    let row = futhark::to_text(&[1e-7f32, 1.000_000_1]).unwrap();
    assert_eq!(
        futhark::from_str::<[f32; 2]>(&row).unwrap(),
        [1e-7, 1.000_000_1]
    );
}

#[test]
fn text_gives_back_every_bit() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut binary: Vec<u8> = TYPES
        .repeat(40)
        .iter()
        .flat_map(|scalar| array(scalar, &mut rng))
        .collect();
    let halves: Vec<_> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    binary.extend(leaf("f16", &[1 << 16], &halves));
    binary.extend(leaf("u8", &[1; 127], &[9]));
    let arrays = read_all(&binary);
    let text: String = arrays
        .iter()
        .map(|array| futhark::to_text(array).unwrap())
        .collect();
    assert_same(&read_all(text.as_bytes()), &arrays, true, "random arrays");
}

#[test]
fn an_inline_array_is_stored_like_a_tensor() {
    let array = Array::from([[1u8, 2], [3, 4]]);
    assert_eq!(
        futhark::to_text(&array).unwrap(),
        "[[1u8, 2u8], [3u8, 4u8]]\n"
    );
    assert_eq!(futhark::from_str("[[1, 2], [3, 4]]").ok(), Some(array));
}
