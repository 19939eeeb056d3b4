//! Byte for byte what the real Futhark stored, both ways. Each type is in `layouts/NAME.fut`.

use crate::assert_stored;
use std::fmt::Debug;
use tensor::{f16, futhark, prelude::*};

macro_rules! stored {
    ($name:literal) => {
        include_bytes!(concat!("layouts/", $name, ".bin"))
    };
}

/// Defines the types twice, since each derive has a path of its own through the format.
macro_rules! with_both_derives {
    ($($(#[$attribute:meta])* $keyword:ident $name:ident $body:tt)* ; $($test:item)*) => {
        pub mod element {
            use super::*;
            $(#[derive(Element, Clone, Copy, Debug, PartialEq)] $(#[$attribute])* pub $keyword $name $body)*
            $($test)*
        }
        mod data {
            use super::*;
            $(#[derive(Data, Debug, PartialEq)] $(#[$attribute])* $keyword $name $body)*
            $($test)*
        }
    };
}

/// The same, for the file of an array whose length is left to the data.
fn assert_stored_list<T: FromData + PartialEq + Debug, const N: usize>(
    items: [T; N],
    bytes: &[u8],
) {
    assert_stored(&items, bytes);
    assert_stored(&Vec::from(items), bytes);
}

with_both_derives! {
    struct Point { pub y: u16, pub x: f32 }
    struct Keyed { pub v: [f32; 3], pub k: u8 }
    struct Mixed { pub v: [u8; 3], pub s: Option<u64>, pub k: u32 }
    enum Figure { Rect(f32, u32), Circle(f32), None }
    enum Colour { Red, Green, Blue, #[tensor(rename = "Black")] Black }
    struct Scalars {
        pub f_u64: u64, pub f_i8: i8, pub f_f16: f16, pub f_u8: u8, pub f_bool: bool, pub f_i64: i64,
        pub f_f32: f32, pub f_u16: u16, pub f_i16: i16, pub f_f64: f64, pub f_u32: u32, pub f_i32: i32,
    }
    struct Order { pub zeta: i32, pub alpha: f64, #[tensor(rename = "Mid")] pub mid: u8, pub _low: bool, pub a10: i16, pub a9: u64 }
    struct Inner { pub k: i64, pub j: f64 }
    struct Nested { pub pos: Point, pub id: u32, pub extra: (bool, Inner) }
    struct Numeric {
        pub b: i8,
        #[tensor(rename = "10")] pub ten: i16,
        #[tensor(rename = "2")] pub two: i32,
        #[tensor(rename = "A")] pub a: i64,
        #[tensor(rename = "0")] pub zero: u8,
    }
    struct Arrays { pub w: [[f32; 3]; 2], pub bias: [u8; 2], pub n: i64, pub none: [i32; 0] }
    struct WithUnit { pub b: i32, pub a: () }
    enum Payloads { B([i32; 2], i32), A([i32; 2]), C(i32, [u8; 3]) }
    enum Answer { No, Yes(f32) }
    enum Wrapper { Outer(Answer), Byte(u8, f32) }
    enum Place { At { y: u16, x: f32 }, Span(Point, Point), Nowhere }
    enum Signless { C(u32, i32, u8), A(i32), B(i8, u32), D(bool, f32) }
    enum Single { Only(u16, f64) }
    ;

    #[test]
    fn arrays_of_records() {
        let points = [(14, -1.5), (65531, -7.75), (65528, 4.75)].map(|(y, x)| Point { y, x });
        assert_stored_list(points, stored!("array_of_records"));
        assert_stored_list::<Keyed, 0>([], stored!("array_of_records_empty"));
        let mixed = [
            Mixed { v: [248, 37, 255], s: None, k: 85 },
            Mixed { v: [82, 251, 253], s: Some(u64::MAX - 3), k: 3 },
        ];
        assert_stored_list(mixed, stored!("array_of_records_with_array_and_sum"));
    }

    #[test]
    fn arrays_of_sums() {
        let figures = [Figure::Rect(-3.5, 2), Figure::Circle(-5.0), Figure::None, Figure::Rect(-2.5, 3)];
        assert_stored_list(figures, stored!("array_of_sums"));
    }

    #[test]
    fn fields_are_sorted() {
        let scalars = Scalars {
            f_u64: u64::MAX - 1, f_i8: -69, f_f16: f16::from_f32(5.75), f_u8: 248, f_bool: true, f_i64: -46,
            f_f32: -7.0, f_u16: 65535, f_i16: 11, f_f64: 9.25, f_u32: u32::MAX, f_i32: -31,
        };
        assert_stored(&scalars, stored!("record_all_scalars"));
        let order = Order { zeta: -1, alpha: 3.25, mid: 251, _low: true, a10: -22, a9: 62 };
        assert_stored(&order, stored!("record_field_order"));
        let numeric = Numeric { b: -39, ten: 52, two: 40, a: -66, zero: 48 };
        assert_stored(&numeric, stored!("record_numeric_names"));
    }

    #[test]
    fn records_nest() {
        let nested = Nested { pos: Point { y: 31, x: 2.5 }, id: 62, extra: (true, Inner { k: 3, j: 7.5 }) };
        assert_stored(&nested, stored!("record_nested"));
        let arrays = Arrays { w: [[9.75, -2.0, 1.25], [6.75, -9.25, 4.75]], bias: [32, 250], n: -36, none: [] };
        assert_stored(&arrays, stored!("record_with_arrays"));
        assert_stored(&WithUnit { b: 47, a: () }, stored!("record_with_unit"));
    }

    #[test]
    fn constructors_are_sorted() {
        let colours = (Colour::Red, Colour::Green, Colour::Blue, Colour::Black);
        assert_stored(&colours, stored!("enum_no_payload"));
    }

    #[test]
    fn scalars_share_slots() {
        let figures = (Figure::Rect(-2.75, 48), Figure::Circle(-4.0), Figure::None);
        assert_stored(&figures, stored!("sum_shared_slots"));
        let signless = (
            Signless::C(u32::MAX - 5, -64, 255), Signless::A(29),
            Signless::B(19, u32::MAX - 1), Signless::D(true, 9.5),
        );
        assert_stored(&signless, stored!("sum_signless_slots"));
        let span = Place::Span(Point { y: 74, x: 4.75 }, Point { y: 63, x: -9.0 });
        assert_stored(&(Place::At { y: 65535, x: 5.25 }, span, Place::Nowhere), stored!("sum_record_payload"));
        assert_stored(&(Wrapper::Outer(Answer::Yes(-1.5)), Wrapper::Byte(247, -5.5)), stored!("sum_nested"));
    }

    #[test]
    fn arrays_share_no_slot() {
        let payloads = (Payloads::B([16, 44], 20), Payloads::A([16, 31]), Payloads::C(51, [253, 81, 58]));
        assert_stored(&payloads, stored!("sum_array_payloads"));
    }

    #[test]
    fn a_lone_constructor_had_a_tag() {
        let older = futhark::Options::new().single_constructor_tags(true);
        let (only, bytes) = (Single::Only(34, -2.75), stored!("sum_single_constructor"));
        assert_eq!(older.to_binary(&only).unwrap(), bytes);
        assert_eq!(older.from_slice::<Single>(bytes).unwrap(), only);
        assert_eq!(older.to_binary(&tensor::Value::of(&only).unwrap()).unwrap(), bytes);

        let wrong = [&crate::leaf("i8", &[], &[1]), &bytes[8..]].concat();
        assert_eq!(older.from_slice::<Single>(&wrong).unwrap_err().found(), Some("tag 1"));
    }

    #[test]
    fn a_lone_constructor_has_no_tag() {
        let old_tag = crate::leaf("i8", &[], &[0]);
        let bytes = stored!("sum_single_constructor").strip_prefix(&old_tag[..]).unwrap();
        assert_stored(&Single::Only(34, -2.75), bytes);
    }
}

#[test]
fn a_long_tuple_keeps_its_order() {
    let tuple = (
        -85i8,
        254u8,
        -56i16,
        65531u16,
        56i32,
        28u32,
        11i64,
        u64::MAX - 6,
        7.25f32,
        4.0f64,
        true,
        f16::from_f32(-9.0),
    );
    assert_stored(&tuple, stored!("tuple_twelve"));
}

#[test]
fn a_tensor_of_records_is_an_array_of_records() {
    #[derive(Element, Clone, Copy)]
    struct Point {
        y: u16,
        x: f32,
    }
    let bytes = stored!("array_of_records");
    let points: Tensor<Point, Shape![3]> = futhark::from_slice(bytes).unwrap();
    assert_eq!(points.fields().x.to_vec(), [-1.5, -7.75, 4.75]);
    assert_eq!(points.fields().y.to_vec(), [14, 65531, 65528]);
    assert_eq!(futhark::to_binary(&points).unwrap(), bytes);
}
