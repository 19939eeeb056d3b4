//! Generated code needs no import, and survives awkward names.

use tensor::{Element, Shape, Tensor, futhark};

mod hostile {
    #![no_implicit_prelude]
    #![allow(dead_code, non_camel_case_types)]

    use ::tensor as renamed;

    struct Result;
    struct Ok;
    struct Option;
    struct Tensor;
    struct u8;
    struct bool;

    #[derive(renamed::Element, Clone, Copy)]
    enum Private {
        Cell,
        Leaves(i8),
        Fields,
    }

    #[derive(renamed::Element, Clone, Copy)]
    #[tensor(crate = "renamed")]
    pub struct Awkward<S, B> {
        pub len: S,
        pub shape: B,
        pub index: i8,
        pub ctx: i8,
        pub r#type: i8,
        open: Private,
    }

    #[derive(renamed::Data)]
    #[tensor(crate = "renamed")]
    pub enum Message {
        Cell { node: i8, r#type: i16 },
        Ok,
    }

    #[derive(renamed::Data)]
    #[tensor(crate = "renamed", discriminants)]
    #[repr(u8)]
    enum Coded {
        Cell = 3,
    }

    #[derive(renamed::Element, Clone, Copy, Default)]
    #[tensor(crate = "renamed", default)]
    struct Sparse {
        #[tensor(alias = "old")]
        default: i8,
        #[tensor(skip)]
        skip: i8,
        marker: ::core::marker::PhantomData<i8>,
    }

    #[derive(renamed::Data)]
    #[tensor(crate = "renamed")]
    struct Lacking {
        #[tensor(default)]
        present: Sparse,
        #[tensor(optional)]
        absent: ::core::option::Option<Coded>,
    }

    pub const AWKWARD: Awkward<i8, i8> = Awkward {
        len: 1,
        shape: 2,
        index: 3,
        ctx: 4,
        r#type: 5,
        open: Private::Leaves(6),
    };
}

use hostile::{AWKWARD, Awkward, Message};

#[test]
fn a_raw_name_loses_its_prefix() {
    assert_eq!(
        Awkward::<i8, i8>::element_type().to_string(),
        "{len: i8, shape: i8, index: i8, ctx: i8, type: i8, open: #cell | #leaves i8 | #fields}",
    );
    assert_eq!(
        Tensor::<_, Shape![1]>::full(AWKWARD)
            .fields()
            .r#type
            .as_slice(),
        [5]
    );
}

#[test]
fn futhark_keywords_may_name_fields() {
    let bytes = futhark::to_binary(&(AWKWARD, Message::Cell { node: 7, r#type: 8 })).unwrap();
    let (awkward, message): (Awkward<i8, i8>, Message) = futhark::from_slice(&bytes).unwrap();
    assert_eq!(awkward.into_leaves(), AWKWARD.into_leaves());
    assert!(matches!(message, Message::Cell { node: 7, r#type: 8 }));
}
