//! Properties of random arrays.

use crate::file;
use crate::types::{NAMES, Names, Particle, of_each_type, particle};
use fastrand::Rng;
use tensor::{AnyTensor, Value, npy, npy::npz, prelude::*};

#[test]
fn what_is_written_is_read() {
    let mut random = Rng::with_seed(1);
    for _ in 0..60 {
        let sizes: Vec<_> = (0..random.usize(..=8))
            .map(|_| random.usize(..=12).div_ceil(4))
            .collect();
        let numbers: Vec<_> = (0..sizes.iter().product())
            .map(|_: usize| random.u8(..))
            .collect();
        let arrays = of_each_type(&sizes, &numbers);
        for array in &arrays {
            assert_eq!(
                &npy::from_slice::<AnyTensor>(&npy::to_vec(array).unwrap()).unwrap(),
                array
            );
        }
        assert_eq!(
            npz::from_slice::<Vec<AnyTensor>>(&npz::to_vec(&arrays).unwrap()).unwrap(),
            arrays
        );
    }
}

#[test]
fn fortran_order_agrees_with_a_plain_loop() {
    let mut random = Rng::with_seed(2);
    let mut shapes = vec![vec![2; 16], vec![130, 67]];
    shapes.extend((0..40).map(|case| (0..case % 11).map(|_| random.usize(1..=3)).collect()));
    for sizes in shapes {
        let count: usize = sizes.iter().product();
        let stored: Vec<_> = (0..count as u32).flat_map(u32::to_be_bytes).collect();
        let place = |mut index: usize| {
            sizes.iter().rev().fold(0, |place, size| {
                let along = index % size;
                index /= size;
                place * size + along
            }) as u32
        };
        let shape: String = sizes.iter().map(|size| format!("{size},")).collect();
        let header = format!("{{'descr': '>u4', 'fortran_order': True, 'shape': ({shape})}}");
        let expected = AnyTensor::from_vec(&sizes, (0..count).map(place).collect()).unwrap();
        assert_eq!(
            npy::from_slice::<AnyTensor>(&file(&header, &stored)).unwrap(),
            expected
        );
    }
}

#[test]
fn a_view_is_written_as_its_cells() {
    let grid = tensor![[1u8, 2, 3], [4, 5, 6]];
    assert!(
        npy::to_vec(&grid.t())
            .unwrap()
            .ends_with(&[1, 4, 2, 5, 3, 6])
    );
    let read: [[u8; 2]; 3] = npz::from_slice(&npz::to_vec(&grid.t()).unwrap()).unwrap();
    assert_eq!(read, [[1, 4], [2, 5], [3, 6]]);
}

#[test]
fn records_and_enums_of_any_length() {
    for len in [0, 1, 2850, 7001] {
        let particles: Vec<_> = (0..len).map(particle).collect();
        let bytes = npy::to_vec(&particles).unwrap();
        assert_eq!(npy::from_slice::<Vec<Particle>>(&bytes).unwrap(), particles);
        // The names are the same in both formats.
        let columns = npz::to_vec(&npy::from_slice::<Value>(&bytes).unwrap()).unwrap();
        assert_eq!(columns, npz::to_vec(&particles).unwrap());
        assert_eq!(
            npz::from_slice::<Vec<Particle>>(&columns).unwrap(),
            particles
        );
    }
    let options = vec![[Some(7i16), None], [None, Some(-1)]];
    assert_eq!(
        npy::from_slice::<Vec<[Option<i16>; 2]>>(&npy::to_vec(&options).unwrap()).unwrap(),
        options
    );
    assert_eq!(
        npz::from_slice::<Vec<[Option<i16>; 2]>>(&npz::to_vec(&options).unwrap()).unwrap(),
        options
    );
}

#[test]
fn names_stay_text() {
    assert_eq!(
        npy::from_slice::<Names>(&npy::to_vec(&NAMES).unwrap()).unwrap(),
        NAMES
    );
    assert_eq!(
        npz::from_slice::<Names>(&npz::to_vec(&NAMES).unwrap()).unwrap(),
        NAMES
    );
}

#[test]
fn a_long_header_takes_version_two() {
    let fields: String = (0..5000)
        .map(|at| format!("('field{at}', '|u1'),"))
        .collect();
    let wide: Value =
        npy::from_slice(&crate::array(&format!("[{fields}]"), "(1,)", &[9; 5000])).unwrap();
    let bytes = npy::to_vec(&wide).unwrap();
    assert_eq!((bytes[6], (bytes.len() - 5000) % 64), (2, 0));
    assert_eq!(npy::from_slice::<Value>(&bytes).unwrap(), wide);
}
