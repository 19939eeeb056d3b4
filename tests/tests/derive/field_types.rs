//! `Self`, `PhantomData` and `Array` in the types of fields.

use crate::formats::assert_stored_as;
use std::marker::PhantomData;
use tensor::{Array, futhark, prelude::*};

#[test]
fn a_type_may_name_its_own_constants() {
    trait Weighted {
        type Weight;
    }

    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Point([f32; Self::N], <Self as Weighted>::Weight);
    impl Point {
        const N: usize = 2;
    }
    impl Weighted for Point {
        type Weight = u8;
    }

    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Figure {
        Line([u8; Self::ENDS]),
    }
    impl Figure {
        const ENDS: usize = 2;
    }

    #[derive(Data, Debug, PartialEq)]
    struct Table(Tensor<u8, Shape![dyn Self, { Self::WIDTH }]>);
    impl Table {
        const WIDTH: usize = 3;
    }

    let points = tensor![Point([1.0, 2.0], 3)];
    assert_eq!(points.fields().1.sum(), 3);
    assert_stored_as(&points, &tensor![([1f32, 2.0], 3u8)], &points);
    assert_eq!(Figure::element_type().to_string(), "#line ([2]u8)");
    assert_eq!(futhark::type_of::<Table>().unwrap(), "[][3]u8");
}

#[test]
fn a_marker_has_no_column() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Metre;
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Length<U>(f32, PhantomData<U>);
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Only<U>(PhantomData<U>);

    let marker = PhantomData::<Metre>;
    let lengths = Tensor::<Length<_>, _>::from_fields(LengthFields(tensor![1.0, 2.0], marker));
    let lengths = lengths.unwrap();
    assert_eq!(lengths.fields().0.sum(), 3.0);
    assert_stored_as(&lengths, &tensor![1f32, 2.0], &lengths);
    assert_eq!(futhark::type_of::<Only<Metre>>().unwrap(), "()");
}

#[test]
fn a_marker_asks_nothing_of_its_parameter() {
    #[derive(Data, Debug, PartialEq)]
    enum Tagged<'a, T: ?Sized> {
        Empty(PhantomData<&'a T>),
        Full {
            marker: core::marker::PhantomData<Self>,
            text: String,
        },
    }
    #[derive(Data, Debug, PartialEq)]
    enum Plain {
        Empty,
        Full { text: String },
    }

    let (marker, text) = (PhantomData, String::from("a"));
    let plain = Plain::Full { text: text.clone() };
    let full: Tagged<[usize]> = Tagged::Full { marker, text };
    assert_stored_as(&full, &plain, &full);
}

#[test]
fn an_array_has_the_columns_of_nested_rust_arrays() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Pose<const N: usize>(Array<f32, Shape![2, N]>, Option<Array<u8, Shape![2]>>);

    let rows = [[1f32, 2.0, 3.0], [4.0, 5.0, 6.0]];
    let poses = tensor![Pose(rows.into(), Some([7, 8].into()))];
    assert_eq!(poses.fields().0.get([0])[[1, 2]], 6.0);
    assert_stored_as(&poses, &tensor![(rows, Some([7u8, 8]))], &poses);
}
