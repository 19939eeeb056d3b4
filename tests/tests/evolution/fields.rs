//! Fields that come and go.

use crate::{ALL, ARCHIVES, Format, Pair, STRICT, arrays};
use tensor::{Shared, npy::npz, prelude::*, safetensors};

#[derive(Data, Debug, PartialEq)]
struct Linear {
    #[tensor(alias = "w", alias = "kernel")]
    weight: Pair,
    #[tensor(optional)]
    bias: Option<Pair>,
}

#[test]
fn a_field_takes_the_first_of_its_names_that_is_there() {
    for format in ARCHIVES {
        let weight = |names: &[&str]| format.reload::<Linear>(&arrays(names)).unwrap().weight;
        assert_eq!(weight(&["x", "kernel"]), Pair::full(1.0));
        assert_eq!(weight(&["kernel", "x", "w"]), Pair::full(2.0));
        assert_eq!(weight(&["weight", "w"]), Pair::full(0.0));
        assert!(
            format
                .refusal::<Linear>(&arrays(&["x"]))
                .starts_with("weight: ")
        );
    }
}

#[test]
fn an_optional_field_is_there_by_its_name_alone() {
    let layer = |bias| Linear {
        weight: Pair::zeros(),
        bias,
    };
    let layers = vec![layer(Some(Pair::ones())), layer(None)];
    for format in ARCHIVES {
        let flat: tensor::Value = format.reload(&layers).unwrap();
        assert_eq!(
            flat.type_with_sizes(),
            "{0.bias: [2]f32, 0.weight: [2]f32, 1.weight: [2]f32}"
        );
        assert_eq!(format.reload::<Vec<Linear>>(&layers).unwrap(), layers);
    }
}

#[test]
fn adding_or_removing_optional_is_an_error() {
    #[derive(Data, Debug)]
    struct Tagged {
        weight: Pair,
        count: Option<u8>,
    }
    #[derive(Data, Debug)]
    struct Untagged {
        weight: Pair,
        #[tensor(optional)]
        count: Option<u8>,
    }
    for format in ARCHIVES {
        for count in [None, Some(7)] {
            let error = format.refusal::<Untagged>(&Tagged {
                weight: Pair::ones(),
                count,
            });
            assert!(
                error.ends_with("saved without `#[tensor(optional)]`)"),
                "{error}"
            );
            let error = format.reload::<Tagged>(&Untagged {
                weight: Pair::ones(),
                count,
            });
            assert!(error.unwrap_err().path().starts_with("count"));
        }
    }
}

fn seven() -> [Option<u8>; 2] {
    [Some(7), None]
}

#[test]
fn a_default_fills_each_cell() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Before {
        id: u16,
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct After {
        #[tensor(default = "seven")]
        marks: [Option<u8>; 2],
        id: u16,
    }
    let after = |id| After { marks: seven(), id };
    for format in ALL {
        let before = [Some([Before { id: 1 }, Before { id: 2 }]), None];
        let loaded: Vec<Option<[After; 2]>> = format.reload(&before).unwrap();
        assert_eq!(loaded, [Some([after(1), after(2)]), None]);
        let own = [After {
            marks: [None, Some(1)],
            id: 3,
        }];
        assert_eq!(format.reload::<Vec<After>>(&own).unwrap(), own);
    }
    // A length that costs the file nothing cannot ask for memory.
    #[derive(Element, Clone, Copy, Debug)]
    struct Hollow {
        nothing: [u8; 0],
        #[tensor(default)]
        id: u64,
    }
    let array = tensor::AnyTensor::from_vec::<u8>(&[1 << 40, 0], Vec::new()).unwrap();
    let hollow = tensor::Value::record([("nothing", array.into())]).unwrap();
    let error = Format::Safetensors.refusal::<Tensor<Hollow, Shape![_]>>(&hollow);
    assert!(error.starts_with("expected at most 65536 cells"), "{error}");
}

#[test]
fn a_default_does_not_hide_a_mismatch() {
    #[derive(Data, Debug, PartialEq)]
    struct Model {
        weight: Pair,
        #[tensor(default)]
        step: (u64, u64),
    }
    for format in ARCHIVES {
        assert_eq!(
            format.reload::<Model>(&arrays(&["weight"])).unwrap().step,
            (0, 0)
        );
        let error = format
            .reload::<Model>(&arrays(&["weight", "step.0"]))
            .unwrap_err();
        assert!(
            error
                .faults()
                .map(|fault| fault.path())
                .eq(["step.0", "step.1"])
        );
    }
}

#[test]
fn what_would_load_as_something_else_is_not_saved() {
    fn one() -> Vec<Pair> {
        vec![Pair::ones()]
    }
    #[derive(Data)]
    struct Model {
        #[tensor(default = "one")]
        layers: Vec<Pair>,
        #[tensor(optional)]
        heads: Option<Vec<Pair>>,
    }
    let path = |layers, heads| {
        Some(
            npz::to_vec(&Model { layers, heads })
                .err()?
                .path()
                .to_owned(),
        )
    };
    assert_eq!(path(one(), None), None);
    assert_eq!(path(Vec::new(), None).unwrap(), "layers");
    assert_eq!(path(one(), Some(Vec::new())).unwrap(), "heads");
}

#[test]
fn a_tied_weight_loads_into_both_fields() {
    #[derive(Data)]
    struct Tied<T> {
        #[tensor(rename = "wte.weight")]
        embedding: T,
        #[tensor(rename = "lm_head.weight", alias = "wte.weight")]
        head: T,
    }
    for format in ARCHIVES {
        let bytes = format.write(&arrays(&["wte.weight"]));
        let mut owned: Tied<Pair> = format.read_with(&bytes, STRICT).unwrap();
        owned.head += 1.0;
        assert_eq!((owned.embedding, owned.head), (Pair::zeros(), Pair::ones()));
        let shared: Tied<Tensor<f32, Shape![2], Shared>> = format.read(&bytes).unwrap();
        assert_eq!(
            shared.embedding.as_slice().as_ptr(),
            shared.head.as_slice().as_ptr()
        );
    }
    let options = safetensors::Options::new()
        .metadata("1", "0")
        .strict(true)
        .widen(true);
    let bytes = options.to_vec(&([3i8, 4],)).unwrap();
    let both: ([i8; 2], [f32; 2]) = options.from_slice(&bytes).unwrap();
    assert_eq!(both, ([3, 4], [3.0, 4.0]));
    let flat: tensor::Value = options.from_slice(&bytes).unwrap();
    assert_eq!(flat.type_with_sizes(), "{0: [2]i8}");
}
