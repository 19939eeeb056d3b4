//! Both ways with NumPy. `peers/npy_exchange.py` makes the same arrays by the same rules.

use crate::types::{NAMES, Particle, of_each_type, particle};
use std::path::Path;
use tensor::{AnyTensor, Value, npy, npy::npz, prelude::*};

fn numpy(verb: &str, folder: &Path) {
    tests::run_python(|python| python.args(["peers/npy_exchange.py", verb]).arg(folder));
}

/// Each type at ranks 0 to 10, empty, and larger than a chunk.
fn plain() -> Vec<(String, AnyTensor)> {
    const LENGTHS: [usize; 10] = [3, 2, 4, 1, 2, 3, 2, 2, 3, 2];
    let shapes = (0..=10).map(|rank| &LENGTHS[..rank]);
    let shapes = shapes.chain([&[0][..], &[2, 0, 3], &[301, 127]]);
    let arrays = shapes.enumerate().flat_map(|(number, sizes)| {
        let cells = (0..sizes.iter().product()).map(|at: usize| ((at * 37 + 11) % 101) as u8);
        let named = move |array: AnyTensor| (format!("{}_{number}", array.scalar_type()), array);
        of_each_type(sizes, &Vec::from_iter(cells))
            .into_iter()
            .map(named)
    });
    let mut arrays: Vec<_> = arrays.collect();
    arrays.sort_by(|a, b| a.0.cmp(&b.0));
    arrays
}

fn all_plain() -> Value {
    Value::record(
        plain()
            .into_iter()
            .map(|(name, array)| (name, array.into())),
    )
    .unwrap()
}

fn particles() -> Tensor<Particle, Shape![90, 100]> {
    Tensor::from_fn(|[row, column]| particle(100 * row + column))
}

#[test]
#[ignore = "needs NumPy"]
fn we_read_what_numpy_writes() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    numpy("write", folder.path());
    for form in 0..4 {
        for (name, array) in plain() {
            let read: AnyTensor = npy::load(path(&format!("{name}_{form}.npy"))).unwrap();
            assert_eq!(read, array, "{name}, form {form}");
        }
        let read: Tensor<Particle, Shape![90, 100]> =
            npy::load(path(&format!("particles_{form}.npy"))).unwrap();
        assert!(read == particles(), "form {form}");
    }
    for name in ["stored.npz", "deflated.npz"] {
        assert_eq!(npz::load::<Value>(path(name)).unwrap(), all_plain());
    }
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_reads_what_we_write() -> Result<(), tensor::DataError> {
    let folder = tempfile::tempdir()?;
    let path = |name: &str| folder.path().join(name);
    for (name, array) in plain() {
        npy::save(path(&format!("{name}.npy")), &array)?;
    }
    npz::save(path("stored.npz"), &all_plain())?;
    npz::save_compressed(path("deflated.npz"), &all_plain())?;

    let grid = Tensor::<i32, Shape![4, 6]>::from_fn(|[row, column]| (6 * row + column) as i32);
    npy::save(path("transposed.npy"), &grid.t())?;
    npy::save(path("sliced.npy"), &slice!(grid.view(), [1..3, 2..5]))?;
    npz::save(path("lone.npz"), &grid.t())?;

    npy::save(path("particles.npy"), &particles())?;
    npz::save(path("particles.npz"), &particles())?;
    npy::save(path("options.npy"), &[Some(7i16), None])?;
    npy::save(path("names.npy"), &NAMES)?;
    npz::save(path("names.npz"), &NAMES)?;
    numpy("check", folder.path());
    Ok(())
}
