//! What is written is read back.

use crate::{record, samples};
use std::fs;
use tensor::safetensors::{self, Options};
use tensor::{DataErrorKind, Value, prelude::*};

#[test]
fn random_records_come_back() {
    let mut rng = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        let value = record((0..rng.usize(..6)).map(|index| {
            let sizes: Vec<_> = (0..rng.usize(..5)).map(|_| rng.usize(..4)).collect();
            let letters = ['a', '.', '"', '\\', '\n', '\0', 'é', '🦀', '0'];
            let name: String = (0..3).filter_map(|_| rng.choice(letters)).collect();
            let tensor = rng.choice(samples(&sizes)).unwrap();
            (format!("{name}{index}"), tensor)
        }));
        let bytes = safetensors::to_vec(&value).unwrap();
        let unaligned = [&[0][..], &bytes].concat();
        let back: Value = safetensors::from_slice(&unaligned[1..]).unwrap();
        assert_eq!(back, value);
    }
}

#[test]
fn records_enums_and_lists_come_back() {
    #[derive(Data, Debug, PartialEq)]
    struct Run {
        name: String,
        cells: Tensor<(Option<u8>, [f32; 2]), Shape![_]>,
        rows: Vec<Option<Tensor<i16, Shape![_]>>>,
    }
    let row = |len| (len % 3 > 0).then(|| Tensor::ones_shaped(shape![_ = len]));
    let run = Run {
        name: "naïve".into(),
        cells: Tensor::from_iter([(Some(1), [2.0, 3.0]), (None, [4.0, 5.0])]),
        rows: (0..12).map(row).collect(),
    };
    let bytes = safetensors::to_vec(&run).unwrap();
    assert_eq!(safetensors::from_slice::<Run>(&bytes).unwrap(), run);
}

#[test]
fn a_view_is_written_in_row_major_order() {
    let x = tensor![[1u8, 2, 3], [4, 5, 6]];
    let bytes = safetensors::to_vec(&x.t().flip::<0>()).unwrap();
    assert!(bytes.ends_with(&[3, 6, 2, 5, 1, 4]));
    let back: Tensor<u8, Shape![3, 2]> = safetensors::from_slice(&bytes).unwrap();
    assert_eq!(back, x.t().flip::<0>());
}

#[test]
fn the_order_of_metadata_leaves_no_trace() {
    let forwards = Options::new().metadata("a", "1").metadata("b", "2");
    let backwards = Options::new().metadata("b", "2").metadata("a", "1");
    assert_eq!(
        forwards.to_vec(&1u8).unwrap(),
        backwards.to_vec(&1u8).unwrap()
    );
}

#[test]
fn a_failed_save_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    let error = safetensors::load::<u8>(&path).unwrap_err();
    assert_eq!(
        (error.kind(), error.file()),
        (DataErrorKind::Io, Some(&*path))
    );

    safetensors::save(&path, &7u8).unwrap();
    safetensors::save(&path, &vec![(); 3]).unwrap_err();
    assert_eq!(safetensors::load::<u8>(&path).unwrap(), 7);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
