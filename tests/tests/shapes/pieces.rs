//! Pieces of one tensor are independent of it and of each other.

use tensor::prelude::*;

#[test]
fn interleaved_pieces_are_written_on_two_threads() {
    let mut x = Tensor::<u32, Shape![50, 2]>::zeros();
    std::thread::scope(|scope| {
        for (value, mut column) in (1..).zip(x.view_mut().iter_axis::<1>()) {
            scope.spawn(move || column.fill(value));
        }
    });
    assert_eq!(x.to_vec(), [1, 2].repeat(50));
}

#[test]
fn owned_pieces_outlive_each_other() {
    let x = Tensor::<(u8, i64), Shape![3, 2]>::from_fn(|[i, j]| (i as u8, j as i64));
    let mut rows: Vec<_> = x.iter_axis::<0>().collect();
    let mut last = rows.pop().unwrap();
    rows[1].fill((9, 9));
    drop(rows);
    last.set([0], (5, 5));
    assert_eq!(last, tensor![(5, 5), (2, 1)]);
}

#[test]
fn a_view_can_shorten_its_lifetime() {
    fn shorter<'a>(view: View<'static, u8, Shape![2]>, _: &'a ()) -> View<'a, u8, Shape![2]> {
        view
    }
    assert_eq!(
        shorter(View::from_slice(b"ab").unwrap(), &()).as_slice(),
        b"ab"
    );
}

#[test]
fn indices_of_any_rank_and_layout() {
    let table = tensor![[0, 1, 2], [10, 11, 12]];
    let ids = tensor![[2u64, 0], [1, 1]];
    assert_eq!(
        table.take::<1>(ids.t()),
        tensor![[[2, 1], [0, 1]], [[12, 11], [10, 11]]]
    );
    assert_eq!(table.take::<0>(1u8), tensor![10, 11, 12]);
    assert_eq!(table.take_along_axis::<-1>(&ids), tensor![[2, 0], [11, 11]]);
    assert_eq!(
        table.t().take_along_axis::<0>(tensor![[-1i8, 0]]),
        tensor![[2, 10]]
    );
}
