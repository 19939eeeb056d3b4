//! Through a `Value`.

use crate::{ALL, ARCHIVES, Format, NEW, New, OLD, Old, Pair, arrays};
use tensor::{Value, prelude::*, safetensors};

#[test]
fn a_value_keeps_the_names_from_format_to_format() {
    for first in ALL {
        let value: Value = first
            .reload(&[(1u8, OLD[0]), (2, OLD[1]), (3, OLD[2])])
            .unwrap();
        let expected = [(1u8, NEW[0]), (2, NEW[1]), (3, NEW[2])];
        for second in ALL
            .into_iter()
            .filter(|&it| it != Format::Npy || first == Format::Npy)
        {
            let loaded: Vec<(u8, New)> = second.reload(&value.clone()).unwrap();
            assert_eq!(loaded, expected, "{first:?} to {second:?}");
        }
        assert_eq!(
            value.into_typed::<Vec<(u8, New)>>().unwrap(),
            expected,
            "{first:?}"
        );

        let whole: Value = first.reload(&OLD).unwrap();
        assert_eq!(first.reload::<[New; 3]>(&whole).unwrap(), NEW, "{first:?}");
        assert_eq!(whole.into_typed::<[New; 3]>().unwrap(), NEW, "{first:?}");
        assert_eq!(
            first.reload::<[New; 3]>(&Value::of(&OLD).unwrap()).unwrap(),
            NEW
        );
    }
    assert_eq!(
        Value::of(&OLD).unwrap().into_typed::<[New; 3]>().unwrap(),
        NEW
    );
    assert_eq!(
        Value::of(&OLD[2]).unwrap().into_typed::<New>().unwrap(),
        NEW[2]
    );
}

#[test]
#[allow(unsafe_code)]
fn renamed_and_mapped_tags_keep_their_names() {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    safetensors::save(&path, &(OLD,)).unwrap();
    // SAFETY: nothing writes to the file.
    let Value::Record(record) = unsafe { safetensors::load_mapped(&path) }.unwrap() else {
        panic!("not a record")
    };
    let renamed = |(name, array): (String, _)| (name.replacen('0', "1", 1), array);
    let value = Value::record(record.into_fields().into_iter().map(renamed)).unwrap();
    assert_eq!(Format::Npz.reload::<((), [New; 3])>(&value).unwrap().1, NEW);
    let error = value.into_typed::<((), [Option<()>; 3])>().unwrap_err();
    assert!(error.to_string().contains("`idle` in cell 0"), "{error}");
}

#[derive(Data, Debug, PartialEq)]
struct Layer {
    weight: Pair,
    #[tensor(optional)]
    bias: Option<Pair>,
}

#[derive(Data, Debug, PartialEq)]
struct Model {
    layers: Vec<Layer>,
    #[tensor(default)]
    step: u64,
}

#[test]
fn into_typed_nests_dotted_names_without_a_copy() {
    let value = arrays(&["layers.0.weight", "layers.1.bias", "layers.1.weight"]);
    let Value::Record(record) = &value else {
        panic!("not a record")
    };
    let Some(Value::Tensor(first)) = record.get("layers.0.weight") else {
        panic!("no tensor")
    };
    let address = first.as_slice::<f32>().unwrap().as_ptr();
    let model: Model = value.into_typed().unwrap();
    assert_eq!(model.layers[0].weight.as_slice().as_ptr(), address);
    assert_eq!(
        model.layers[1],
        Layer {
            weight: Pair::full(2.0),
            bias: Some(Pair::ones())
        }
    );

    // The items of this list differ in their fields.
    assert_eq!(
        Value::of(&model).unwrap().into_typed::<Model>().unwrap(),
        model
    );
    let error = arrays(&["layers.0.weight", "extra"])
        .into_typed::<Model>()
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "extra: expected no array of this name, found [2]f32"
    );
}

#[test]
fn any_file_loads_through_a_value_as_it_does_directly() {
    type Whole = (Vec<Pair>, Option<String>, Vec<Vec<Pair>>, Old);
    let whole: Whole = (vec![Pair::ones(); 12], Some("hi".into()), vec![], OLD[1]);
    for format in ARCHIVES {
        assert_eq!(
            format
                .reload::<Value>(&whole)
                .unwrap()
                .into_typed::<Whole>()
                .unwrap(),
            whole
        );
        let list: Value = format.reload(&whole.0).unwrap();
        assert_eq!(list.into_typed::<Vec<Pair>>().unwrap(), whole.0);
    }
}
