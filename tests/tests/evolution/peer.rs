//! Python reads files that record names, and writes tied weights.

use crate::{Format, NEW, New, OLD};
use tensor::{prelude::*, safetensors};

#[test]
#[ignore = "needs Python with NumPy, safetensors and PyTorch"]
fn python_ignores_the_names_and_we_follow_its_ties() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for (format, name) in [
        (Format::Npy, "states.npy"),
        (Format::Npz, "states.npz"),
        (Format::Safetensors, "states.safetensors"),
    ] {
        std::fs::write(folder.join(name), format.write(&OLD.map(|state| (state,)))).unwrap();
    }
    tests::run_python(|python| python.arg("peers/evolution.py").arg(folder));

    let copied: Vec<(New,)> = safetensors::load(folder.join("copied.safetensors")).unwrap();
    assert_eq!(copied, NEW.map(|state| (state,)));
    let renamed = safetensors::Options::new().prefix("1");
    let error = renamed
        .load::<Vec<New>>(folder.join("renamed.safetensors"))
        .unwrap_err();
    assert!(
        error.to_string().contains("was this one renamed?"),
        "{error}"
    );

    #[derive(Data, Debug, PartialEq)]
    struct Linear {
        weight: Tensor<f32, Shape![3, 2]>,
        #[tensor(optional)]
        bias: Option<Tensor<f32, Shape![3]>>,
    }
    let path = folder.join("tied.safetensors");
    assert_eq!(safetensors::list(&path).unwrap().len(), 2);
    let options = safetensors::Options::new().prefix("module.").strict(true);
    let [first, second]: [Linear; 2] = options.load(path).unwrap();
    assert_eq!(
        first,
        Linear {
            weight: Tensor::arange(),
            bias: None
        }
    );
    assert_eq!(
        second,
        Linear {
            weight: Tensor::arange(),
            bias: Some(Tensor::ones())
        }
    );
}
