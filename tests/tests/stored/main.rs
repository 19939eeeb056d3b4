//! Files that a release wrote, which every later version must read. Never edit or remove one.

mod values;

use std::path::{Path, PathBuf};
use std::{fmt::Debug, fs};
use tensor::futhark;
use values::{bodies, kinds, matrix, world};

/// Checks that the stored file holds `value`, and that so does a new one from `save`.
///
/// A file that is not stored yet is left in the target folder, to be reviewed and committed.
#[track_caller]
fn check<T: Debug + PartialEq, E: Debug, F: Debug>(
    name: &str,
    value: &T,
    save: impl Fn(PathBuf, &T) -> Result<(), E>,
    load: impl Fn(PathBuf) -> Result<T, F>,
) {
    let new = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(new.parent().unwrap()).unwrap();
    save(new.clone(), value).unwrap();
    for path in [new, Path::new("tests/stored").join(name)] {
        assert_eq!(load(path.clone()).unwrap(), *value, "{path:?}");
    }
}

/// Stores each value under its function's name, with the extension. The folder `v2` has the files
/// that record the names of variants.
macro_rules! stored {
    ($extension:literal, $save:expr, $load:expr; $($value:ident)*) => {
        stored!("v1/", $extension, $save, $load; $($value)*)
    };
    ($folder:literal, $extension:literal, $save:expr, $load:expr; $($value:ident)*) => {$(
        check(concat!($folder, stringify!($value), $extension), &$value(), $save, $load);
    )*};
}

#[test]
fn futhark_binary() {
    stored!(".bin", futhark::save, futhark::load; matrix kinds bodies world);
}

#[test]
fn futhark_text() {
    fn save(path: PathBuf, value: &impl tensor::Data) -> Result<(), tensor::DataError> {
        futhark::write_text(fs::File::create(path).unwrap(), value)
    }
    stored!(".txt", save, futhark::load; matrix kinds bodies world);
}

#[test]
#[cfg(feature = "npy")]
fn npy_and_npz() {
    use tensor::npy::{self, npz};
    stored!(".npy", npy::save, npy::load; matrix kinds bodies);
    stored!(".npz", npz::save, npz::load; matrix kinds bodies world);
    stored!(".deflated.npz", npz::save_compressed, npz::load; world);
    stored!("v2/", ".npy", npy::save, npy::load; kinds bodies);
    stored!("v2/", ".npz", npz::save, npz::load; kinds bodies world);
}

#[test]
#[cfg(feature = "safetensors")]
fn safetensors() {
    use tensor::safetensors::{load, save};
    let brain_floats = || tensor::tensor![1.0f32, -3e38].astype::<tensor::bf16>();
    stored!(".safetensors", save, load; matrix kinds bodies world brain_floats);
    stored!("v2/", ".safetensors", save, load; kinds bodies world);
}

#[test]
#[cfg(feature = "parquet")]
fn parquet() {
    use tensor::parquet::{load, save};
    stored!("v2/", ".parquet", save, load; matrix kinds bodies);
}

#[test]
#[cfg(feature = "serde")]
fn serde() {
    use tensor::{AnyTensor, bf16, f16, tensor};
    // The index of each variant is part of the stored form.
    let every_type = || {
        macro_rules! any {
            ($($T:ty)*) => { vec![$(AnyTensor::from(tensor![1u8, 0].astype::<$T>())),*] };
        }
        any!(bool i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64)
    };
    stored!(
        ".json",
        |path, value| fs::write(path, serde_json::to_vec(value).unwrap()),
        |path| serde_json::from_slice(&fs::read(path).unwrap());
        matrix world every_type
    );
    stored!(
        ".postcard",
        |path, value| fs::write(path, postcard::to_allocvec(value).unwrap()),
        |path| postcard::from_bytes(&fs::read(path).unwrap());
        matrix world every_type
    );
}

#[test]
#[cfg(all(feature = "npy", feature = "safetensors"))]
fn codes_and_optional_fields() {
    use tensor::{npy::npz, safetensors};
    use values::station;
    stored!("v2/", ".npz", npz::save, npz::load; station);
    stored!("v2/", ".safetensors", safetensors::save, safetensors::load; station);
}

#[test]
#[cfg(all(
    feature = "algebra",
    feature = "npy",
    feature = "parquet",
    feature = "safetensors"
))]
fn complex_numbers() {
    use tensor::{npy, parquet, safetensors};
    use values::waves;
    stored!("v2/", ".bin", futhark::save, futhark::load; waves);
    stored!("v2/", ".npy", npy::save, npy::load; waves);
    stored!("v2/", ".parquet", parquet::save, parquet::load; waves);
    stored!("v2/", ".safetensors", safetensors::save, safetensors::load; waves);
}

#[test]
#[cfg(feature = "gradients")]
fn a_run_with_its_optimisers_and_generator() {
    use values::run;
    stored!("v2/", ".bin", futhark::save, futhark::load; run);
    stored!("v2/", ".safetensors", tensor::safetensors::save, tensor::safetensors::load; run);
}
