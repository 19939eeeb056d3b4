//! The attributes that are about names, in Futhark's formats, which have none.

use tensor::{DataError, DataErrorKind, futhark, prelude::*};

#[test]
fn an_alias_changes_neither_order_nor_type() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Kind {
        #[tensor(alias = "z", alias = "y")]
        A,
        B,
    }
    #[derive(Data, Debug, PartialEq)]
    struct Tied {
        #[tensor(alias = "z", alias = "kind")]
        count: u8,
        kind: Kind,
    }

    let ty = futhark::type_of::<Tied>().unwrap();
    assert_eq!(ty, "{count: u8, kind: #a | #b}");
    let (count, kind) = (7, Kind::B);
    let tied: Tied = futhark::from_str("7u8 1i8").unwrap();
    assert_eq!(tied, Tied { count, kind });
}

#[test]
fn a_field_with_a_default_must_be_there() {
    #[derive(Data, Debug, PartialEq)]
    struct Run<T> {
        a: u8,
        #[tensor(default)]
        b: T,
    }
    #[derive(Element, Clone, Copy, Debug, Default, PartialEq)]
    #[tensor(default)]
    struct Cell<T> {
        a: u8,
        b: T,
    }

    let (run, cell) = (Run { a: 1, b: 2u8 }, Cell { a: 1, b: 2u8 });
    assert_eq!(futhark::from_str::<Run<u8>>("1u8 2u8").unwrap(), run);
    assert_eq!(futhark::from_str::<Cell<u8>>("1u8 2u8").unwrap(), cell);
    assert!(futhark::from_str::<Run<u8>>("1u8").is_err());
    assert!(futhark::from_str::<Cell<u8>>("1u8").is_err());
}

#[test]
fn an_optional_field_is_refused() {
    type Maybe<T> = Option<T>;

    #[derive(Data, Debug)]
    struct Layer<T> {
        weight: f32,
        #[tensor(optional)]
        bias: Maybe<T>,
    }
    #[derive(Data)]
    #[tensor(write_only)]
    struct Borrowed<'a> {
        #[tensor(optional)]
        bias: &'a Option<f32>,
    }

    #[track_caller]
    fn refused<T>(result: Result<T, DataError>) {
        let error = result.err().expect("an error");
        assert_eq!(error.kind(), DataErrorKind::Unsupported, "{error}");
        assert_eq!(error.path(), "bias");
        assert!(error.to_string().contains("#[tensor(optional)]"), "{error}");
    }

    for bias in [None, Some(2f32)] {
        refused(futhark::to_binary(&Layer { weight: 1.0, bias }));
        refused(futhark::to_text(&Borrowed { bias: &bias }));
    }
    refused(futhark::to_binary(&Vec::<Layer<f32>>::new()));
    refused(futhark::from_str::<Layer<f32>>("1f32 2f32"));
    refused(futhark::type_of::<Layer<f32>>());
}
