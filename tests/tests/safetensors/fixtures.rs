//! Files that Python wrote.

use crate::{fixture, record, samples};
use std::fs;
use tensor::safetensors::{self, Options};
use tensor::{DataErrorKind, ScalarType, Value, bf16, f16, prelude::*};

#[derive(Data)]
struct Affine<T: Scalar, S: Shape> {
    weight: Tensor<T, S>,
    bias: Tensor<T, Shape![2]>,
}

#[derive(Data)]
struct Layer<T: Scalar> {
    #[tensor(rename = "attention.self")]
    attention: Attention<T>,
    #[tensor(rename = "LayerNorm")]
    norm: Affine<T, Shape![2]>,
}

#[derive(Data)]
struct Attention<T: Scalar> {
    query: Affine<T, Shape![2, 3]>,
}

#[derive(Data)]
struct Model<Layers> {
    #[tensor(rename = "encoder.layer")]
    layers: Layers,
}

#[test]
fn every_type_is_read_and_written_as_python_does() {
    let value = record(samples(&[2, 3]).map(|x| (x.scalar_type().name(), x)));
    assert_eq!(safetensors::load::<Value>(fixture("types")).unwrap(), value);
    let bytes = Options::new().metadata("format", "pt").to_vec(&value);
    assert_eq!(bytes.unwrap(), fs::read(fixture("types")).unwrap());

    let metadata = |name| Vec::from_iter(safetensors::metadata(fixture(name)).unwrap());
    assert_eq!(metadata("types"), [("format".into(), "pt".into())]);
    assert!(metadata("bare").is_empty());
}

#[test]
fn a_bare_tensor_has_the_empty_name() {
    let x = tensor![1.5f32, -2.0];
    let bytes = fs::read(fixture("bare")).unwrap();
    assert_eq!(safetensors::to_vec(&x).unwrap(), bytes);
    assert_eq!(
        safetensors::from_slice::<Value>(&bytes).unwrap(),
        Value::of(&x).unwrap()
    );
    let error = safetensors::load::<Vec<f32>>(fixture("types"))
        .err()
        .unwrap();
    assert_eq!(error.found(), Some("no array without a name"));
}

#[test]
fn a_state_dict_fills_nested_structs() {
    let model: Model<[Layer<bf16>; 2]> = safetensors::load(fixture("model")).unwrap();
    let weight = &model.layers[1].attention.query.weight;
    let expected = [-11.5, -2.25, 7.0, -9.0, 0.25, 9.5];
    assert_eq!(weight.to_vec(), expected.map(bf16::from_f32));

    let listed: Model<Vec<Layer<bf16>>> = safetensors::load(fixture("model")).unwrap();
    assert_eq!(listed.layers.len(), 2);
    assert_eq!(&listed.layers[1].attention.query.weight, weight);
}

#[test]
fn floats_are_converted_only_on_request() {
    let error = safetensors::load::<Model<Vec<Layer<f32>>>>(fixture("model"))
        .err()
        .unwrap();
    assert_eq!(error.faults().len(), 8);
    assert_eq!(
        error.faults().next().unwrap().to_string(),
        format!(
            "{}: encoder.layer.0.attention.self.query.weight: expected [2][3]f32, found \
             [2][3]bf16 (`safetensors::Options::convert_floats` converts it)",
            fixture("model").display()
        )
    );
    let converting = Options::new().convert_floats(true);
    let model: Model<Vec<Layer<f32>>> = converting.load(fixture("model")).unwrap();
    assert_eq!(model.layers[0].norm.bias, tensor![-12.5, -3.25]);

    // Integers of the same width are neither reinterpreted nor converted.
    let error = converting.load::<Model<Vec<Layer<u16>>>>(fixture("model"));
    assert!(!error.err().unwrap().to_string().contains("convert"));
}

#[test]
fn each_float_type_converts_to_each() {
    #[derive(Data)]
    struct Floats<T: Scalar> {
        f16: Tensor<T, Shape![2, 3]>,
        bf16: Tensor<T, Shape![2, 3]>,
        f32: Tensor<T, Shape![2, 3]>,
        f64: Tensor<T, Shape![2, 3]>,
    }
    fn check<T: Scalar>(from: fn(f32) -> T) {
        let options = Options::new().convert_floats(true);
        let all: Floats<T> = options.load(fixture("types")).unwrap();
        for x in [all.f16, all.bf16, all.f32, all.f64] {
            let expected = [-12.5, -3.25, 6.0, -10.0, -0.75, 8.5];
            assert_eq!(x.as_slice(), expected.map(from));
        }
    }
    check(f16::from_f32);
    check(bf16::from_f32);
    check(f32::from);
    check(f64::from);
}

#[test]
fn types_that_we_lack_are_listed_but_not_read() {
    let entries = safetensors::list(fixture("model")).unwrap();
    let (first, last) = (&entries[0], &entries[9]);
    assert_eq!(first.to_string(), "phase: [1]C64");
    assert_eq!(last.to_string(), "scale: [4]F8_E4M3");
    assert_eq!((last.name(), last.sizes()), ("scale", &[4][..]));
    assert_eq!(last.scalar_type(), None);
    assert_eq!(entries[1].scalar_type(), Some(ScalarType::Bf16));

    let error = safetensors::load::<Value>(fixture("model")).err().unwrap();
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
    assert!(error.faults().map(|f| f.path()).eq(["phase", "scale"]));
}
