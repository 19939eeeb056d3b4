//! Cells that two tensors might reach, while one of them writes.

use std::thread;
use tensor::{__private as private, AnyTensor, Device, DeviceTensor, Shared, prelude::*};

#[test]
fn a_piece_outlives_its_neighbours_and_their_other_columns() {
    let mut rows = tensor![[(1u8, 2u8)], [(3, 4)], [(5, 6)]].iter_axis::<0>();
    let (_, second) = private::unpair(rows.nth(1).unwrap());
    drop(rows);
    assert_eq!(second.to_vec(), [4]);
}

#[test]
fn one_shared_column_in_two_fields_is_copied_before_a_write() {
    let column = tensor![1u8, 2].into_shared();
    let mut both = private::pair(column.clone(), column).unwrap().into_dense();
    both.set([0], (7, 8));
    assert_eq!(both.to_vec(), [(7, 8), (2, 2)]);
}

#[test]
fn a_forgotten_piece_is_not_given_out_again() {
    let mut x = tensor![[1u8], [2], [3]];
    let mut rows = x.view_mut().iter_axis::<0>();
    #[expect(
        clippy::forget_non_drop,
        reason = "the test is that nothing needs a drop"
    )]
    std::mem::forget((rows.next(), rows.next_back()));
    rows.for_each(|mut row| row.fill(0));
    assert_eq!(x, tensor![[1], [0], [3]]);
}

#[test]
fn no_way_to_write_a_shared_tensor_reaches_its_clone() {
    type Cells = Tensor<u8, Shape![2], Shared>;
    let writers: [fn(Cells); 6] = [
        |x| x.into_dense().fill(9),
        |x| drop(x + 9),
        |x| drop(9 - x),
        |x| x.split_at::<0>(1).1.into_dense().fill(9),
        |x| {
            Tensor::<u8, Shape![2]>::try_from(x.into_dlpack())
                .unwrap()
                .fill(9)
        },
        |x| {
            let mut device = DeviceTensor::<u8, Shape![2]>::try_from(x.into_dlpack()).unwrap();
            assert_eq!(device.device(), Device::cpu());
            device.copy_from(&tensor![9, 9]).unwrap();
        },
    ];
    let original = tensor![1u8, 2].into_shared();
    for write in writers {
        write(original.clone());
        assert_eq!(original.as_slice(), [1, 2]);
    }

    let any = AnyTensor::try_from(original.clone().into_dlpack()).unwrap();
    Tensor::<u8, Shape![2]>::try_from(any).unwrap().fill(9);
    assert_eq!(original.as_slice(), [1, 2]);
}

#[test]
fn halves_of_one_column_can_be_the_fields_of_one_tensor() {
    let (front, back) = tensor![1u8, 2, 3, 4].split_at::<0>(2);
    let mut both = private::pair(back, front).unwrap();
    both.for_each_mut(|(a, b)| std::mem::swap(a, b));
    assert_eq!(both.to_vec(), [(1, 3), (2, 4)]);
}

#[test]
fn interleaved_pieces_are_written_and_freed_on_their_own_threads() {
    let columns = Tensor::<(u8, u64), Shape![300, 4]>::zeros().iter_axis::<1>();
    let workers = Vec::from_iter((1..).zip(columns).map(|(number, mut column)| {
        thread::spawn(move || {
            column.fill((number, 0));
            column.for_each_mut(|cell| cell.1 += u64::from(cell.0));
            column.into_fields().1.sum()
        })
    }));
    let sums = workers.into_iter().map(|worker| worker.join().unwrap());
    assert!(sums.eq([300, 600, 900, 1200]));
}
