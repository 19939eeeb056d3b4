//! Tensors through serde: JSON describes itself, and postcard does not.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt::Debug;
use tensor::{AnyTensor, bf16, f16, prelude::*};

type Matrix = Tensor<u8, Shape![_, _]>;

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

fn bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).unwrap()
}

#[track_caller]
fn assert_comes_back<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    assert_eq!(&serde_json::from_str::<T>(&json(value)).unwrap(), value);
    assert_eq!(&postcard::from_bytes::<T>(&bytes(value)).unwrap(), value);
    // This sorts the keys, which puts `data` first.
    let tree = serde_json::to_value(value).unwrap();
    assert_eq!(&serde_json::from_value::<T>(tree).unwrap(), value);
}

#[track_caller]
fn assert_refused<T: DeserializeOwned + Debug>(text: &str, message: &str) {
    let error = serde_json::from_str::<T>(text).unwrap_err().to_string();
    assert!(error.starts_with(message), "{error}");
}

/// A tensor of each type, in the order of the stored variants.
fn each_type(sizes: &[usize], cells: &[i8]) -> [AnyTensor; 13] {
    macro_rules! each {
        ($($cell:expr),*) => {
            [$(AnyTensor::from_vec(sizes, cells.iter().copied().map($cell).collect()).unwrap()),*]
        };
    }
    each![
        |x| x > 0,
        |x| x,
        i16::from,
        i32::from,
        i64::from,
        |x| x as u8,
        |x| x as u16,
        |x| x as u32,
        |x| x as u64,
        f16::from,
        bf16::from,
        f32::from,
        f64::from
    ]
}

#[test]
fn the_stored_form_is_fixed() {
    let x = tensor![[1u8, 2, 3], [4, 5, 6]];
    assert_eq!(json(&x), r#"{"shape":[2,3],"data":[1,2,3,4,5,6]}"#);
    assert_eq!(json(&x.t()), r#"{"shape":[3,2],"data":[1,4,2,5,3,6]}"#);
    assert_eq!(bytes(&x.t()), [2, 3, 2, 6, 1, 4, 2, 5, 3, 6]);
    assert_eq!(json(&x.to_array()), json(&x));
    assert_eq!(json(&tensor![f16::ONE]), r#"{"shape":[1],"data":[15360]}"#);

    let names = "bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64".split(' ');
    for ((index, name), any) in (0..).zip(names).zip(each_type(&[0], &[])) {
        let expected = format!(r#"{{"shape":[0],"data":{{"{name}":[]}}}}"#);
        assert_eq!((json(&any), bytes(&any)), (expected, vec![1, 0, index, 0]));
    }
}

#[test]
fn random_tensors_of_every_type_come_back() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..100 {
        let sizes: Vec<_> = (0..rng.usize(..5)).map(|_| rng.usize(..4)).collect();
        let cells: Vec<_> = (0..sizes.iter().product()).map(|_| rng.i8(..)).collect();
        each_type(&sizes, &cells).iter().for_each(assert_comes_back);

        let shape = shape![_ = rng.usize(..4), _ = rng.usize(..4)];
        assert_comes_back(&Matrix::from_fn_shaped(shape, |_| rng.u8(..)));
    }
}

#[test]
fn tensors_come_back_inside_other_types() {
    #[derive(Element, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    enum Kind {
        Dust,
        Planet { radius: f32 },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct World {
        kinds: Tensor<Kind, Shape![2]>,
        turn: Array<f32, Shape![2, 2]>,
        time: Tensor<bf16, Shape![], Shared>,
        none: Tensor<u8, Shape![_, 0, _]>,
    }
    assert_comes_back(&World {
        kinds: tensor![Kind::Planet { radius: 0.5 }, Kind::Dust],
        turn: Array::from([[0.0, -1.0], [1.0, 0.0]]),
        time: Tensor::full(bf16::PI).into_shared(),
        none: Tensor::zeros_shaped(shape![_ = 5, 0, _ = 7]),
    });
}

#[test]
fn the_shape_is_checked() {
    #[derive(Debug)]
    struct Side;
    let text = r#"{"data":[1,2],"shape":[1,2]}"#;
    assert!(serde_json::from_str::<Matrix>(text).is_ok());
    let wrong = |expected| format!("wrong shape: expected {expected}, found [1, 2]");
    assert_refused::<Tensor<u8, Shape![_]>>(text, &wrong("[_]"));
    assert_refused::<Array<u8, Shape![2, 1]>>(text, &wrong("[2, 1]"));
    assert_refused::<Tensor<u8, Shape![dyn Side, dyn Side]>>(text, &wrong("[dyn Side, dyn Side]"));

    let count = "expected 4 cells for the shape [2, 2], found 1";
    assert_refused::<Matrix>(r#"{"shape":[2,2],"data":[1]}"#, count);
    assert_refused::<AnyTensor>(r#"{"shape":[2,2],"data":{"u8":[1]}}"#, count);
    let huge = r#"{"shape":[4294967296,4294967296],"data":[]}"#;
    assert_refused::<Matrix>(huge, "expected a shape that fits in memory");
}

#[test]
fn the_fields_are_checked() {
    assert_refused::<Matrix>(r#"{"shape":[0,0]}"#, "missing field `data`");
    assert_refused::<Matrix>(r#"{"data":[],"data":[]}"#, "duplicate field `data`");
    assert_refused::<Matrix>(r#"{"strides":[]}"#, "unknown field `strides`");
    assert_refused::<Matrix>(r#"{"data":[256]}"#, "invalid value: integer `256`");
    assert_refused::<AnyTensor>(r#"{"data":{"c64":[]}}"#, "unknown variant `c64`");
}

#[test]
fn a_lying_length_costs_nothing() {
    let len = 1u64 << 60;
    let cut = postcard::Error::DeserializeUnexpectedEnd;
    let lie = bytes(&(&[len][..], len));
    let error = postcard::from_bytes::<Tensor<u8, Shape![_]>>(&lie);
    assert_eq!(error.unwrap_err(), cut);
    assert!(postcard::from_bytes::<Tensor<(), Shape![_]>>(&lie).is_err());
    for lie in [bytes(&len), bytes(&(&[len][..], 5u8, len))] {
        assert_eq!(postcard::from_bytes::<AnyTensor>(&lie).unwrap_err(), cut);
    }
}
