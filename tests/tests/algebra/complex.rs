//! Complex tensors beside num-complex's own arithmetic, and in files.

use tensor::{Complex, futhark, prelude::*, random::Rng};

type Z = Complex<f64>;

fn draw<S: Shape>(seed: u64, shape: S) -> Tensor<Z, S> {
    let mut rng = Rng::new(seed);
    Tensor::from_fields(Complex::new(rng.normal(shape), rng.normal(shape))).unwrap()
}

#[track_caller]
fn assert_near<S: Shape>(found: Tensor<Z, S>, expected: Tensor<Z, S>) {
    (found - expected).abs().assert_allclose(0.0, 0.0, 1e-13);
}

#[test]
fn arithmetic_agrees_cell_by_cell() {
    let (a, b, w) = (
        draw(1, shape![5, 9]),
        draw(2, shape![9, 5]),
        Z::new(0.5, -2.0),
    );
    let (b, row) = (b.t(), draw(3, shape![9]));
    assert_near(&a + b, zip((&a, b)).map(|a, b| a + b));
    assert_near(a.clone() - &row, zip((&a, &row)).map(|a, b| a - b));
    assert_near(&a * b.conj(), zip((&a, b)).map(|a, b| a * b.conj()));
    assert_near(&a / b, zip((&a, b)).map(|a, b| a / b));
    assert_near(w / -&a * w, a.map(|a| w / -a * w));
    assert_near(
        a.exp().scale(row.real()),
        zip((&a, &row)).map(|a, b| a.exp() * b.re),
    );
    a.abs().assert_allclose(a.map(Z::norm), 1e-15, 0.0);
    a.arg().assert_allclose(a.map(Z::arg), 1e-15, 0.0);
    let product = Tensor::from_fn(|[i, j]| (0..9).map(|k| a.get([i, k]) * b.get([j, k])).sum());
    assert_near(a.matmul(b.t()), product);
    let mut c = a.clone();
    c *= w;
    assert_near(c, a * w);
}

#[test]
fn no_step_overflows() {
    let z = tensor![Z::new(3e300, 4e300), Z::new(3e-300, -4e-300)];
    z.abs().assert_allclose(tensor![5e300, 5e-300], 1e-15, 0.0);
    assert_near(&z / &z, Tensor::full(Z::ONE));
    assert_eq!(
        (tensor![Z::new(1.0, -1.0)] / Z::ZERO).get([0]),
        Z::new(f64::INFINITY, f64::NEG_INFINITY)
    );
}

/// Each of these would be ambiguous beside a second impl, or a second inherent method.
#[test]
fn real_element_types_are_still_inferred() {
    let x = tensor![1u8, 2];
    let (negated, magnitudes): (Tensor<f32, _>, Tensor<i32, _>) = (-x.astype(), x.astype().abs());
    let sums: Tensor<f64, _> = x.astype() + x.astype() * 2.0;
    assert_eq!((negated[[1]], magnitudes[[1]], sums[[1]]), (-2.0, 2, 6.0));
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Mode {
    order: u8,
    amplitudes: [Complex<f32>; 2],
    pole: Option<Z>,
}

fn modes() -> Tensor<Mode, Shape![2]> {
    let amplitudes = [Complex::new(1.0, 2.0), Complex::new(3.0, 4.0)];
    tensor![
        Mode {
            order: 1,
            amplitudes,
            pole: None
        },
        Mode {
            order: 2,
            amplitudes,
            pole: Some(Z::I)
        }
    ]
}

#[test]
fn a_record_can_hold_them() {
    assert_eq!(
        modes().fields().amplitudes.unnest().sum(),
        Complex::new(8.0, 12.0)
    );
    assert_eq!(
        futhark::from_slice::<Tensor<Mode, Shape![2]>>(&futhark::to_binary(&modes()).unwrap())
            .unwrap(),
        modes()
    );
}

#[test]
#[cfg(feature = "npy")]
#[ignore = "needs NumPy"]
fn numpy_has_them_as_its_own() {
    use tensor::npy::{self, npz};

    #[derive(Data, Debug, PartialEq)]
    struct Both {
        z: Tensor<Z, Shape![2, 3]>,
        modes: Tensor<Mode, Shape![2]>,
    }
    const SCRIPT: &str = "
import numpy as np
z, modes, both = np.load('z.npy'), np.load('modes.npy'), np.load('both.npz')
assert z.dtype == 'c16' and (z == np.arange(6).reshape(2, 3) * (1 - 2j)).all()
assert (both['z'] == z).all() and (np.load('z.npz')['arr_0'] == z).all()
for amplitudes in modes['amplitudes'], both['modes.amplitudes']:
    assert amplitudes.dtype == 'c8' and (amplitudes == [1 + 2j, 3 + 4j]).all()
np.save('z.npy', np.asfortranarray(z.astype('>c16')))
np.savez_compressed('both.npz', z=z, modes=modes)
np.savez('z.npz', z)";
    let z = Tensor::<f64, Shape![2, 3]>::arange().to_complex() * Z::new(1.0, -2.0);
    let (both, folder) = (Both { z, modes: modes() }, tempfile::tempdir().unwrap());
    let path = |name| folder.path().join(name);
    npy::save(path("z.npy"), &both.z).unwrap();
    npy::save(path("modes.npy"), &both.modes).unwrap();
    npz::save(path("z.npz"), &both.z).unwrap();
    npz::save(path("both.npz"), &both).unwrap();
    assert_eq!(npz::load::<Both>(path("both.npz")).unwrap(), both);
    let value: tensor::Value = npy::load(path("z.npy")).unwrap();
    assert_eq!(npy::to_vec(&value).unwrap(), npy::to_vec(&both.z).unwrap());

    tests::run_python(|python| python.args(["-c", SCRIPT]).current_dir(&folder));
    assert_eq!(
        npy::load::<Tensor<Z, Shape![2, 3]>>(path("z.npy")).unwrap(),
        both.z
    );
    assert_eq!(
        npz::load::<Tensor<Z, Shape![2, 3]>>(path("z.npz")).unwrap(),
        both.z
    );
    assert_eq!(npz::load::<Both>(path("both.npz")).unwrap(), both);
}
