//! Functions that panic while cells are being written.

use crate::assert_refused;
use tensor::{Kernel, Lanes, Type, prelude::*};

/// Enough cells of `u32` to be shared among threads, with the feature `rayon`.
type Large = Shape![1024, 513];

#[test]
fn a_panicking_closure_leaves_whole_cells() {
    assert_refused("the index is 2", || {
        Tensor::<(u8, bool), Shape![3]>::from_fn(|[i]| [(1, true); 2][i])
    });
    let mut x = tensor![(1u8, 1u8), (2, 2)];
    assert_refused("left: 2", || {
        x.for_each_mut(|cell| {
            cell.0 = 9;
            assert_eq!(cell.1, 1);
        })
    });
    assert_eq!(x.to_vec(), [(9, 1), (2, 2)]);
}

#[test]
fn a_panic_on_any_thread_ends_the_work_before_the_result_is_freed() {
    let x = Tensor::<u32, Large>::arange();
    for fatal in [0, 300_000, x.len() as u32 - 1] {
        let checked = |value: u32| {
            assert_ne!(value, fatal);
            value
        };
        let message = format!("left: {fatal}\n");
        assert_refused(&message, || zip((&x,)).map(checked));
        assert_refused(&message, || {
            zip((x.t(),)).map(|value| (true, checked(value)))
        });
    }
}

#[test]
fn a_panic_in_an_update_leaves_each_cell_old_or_new() {
    let numbers = Tensor::<u32, Large>::arange();
    let mut target = Tensor::<u32, Large>::ones();
    assert_refused("left: 300000", || {
        zip((numbers.t(),)).update(&mut target.view_mut().transpose(), |old, number| {
            assert_ne!(number, 300_000);
            old + 1
        })
    });
    assert_eq!((target.min(), target.max()), (1, 2));
}

#[test]
fn a_kernel_may_panic_in_the_tail_of_a_row() {
    struct RefusesPadding;

    impl Kernel<u32, 1> for RefusesPadding {
        fn apply(&self, [x]: [Lanes<u32>; 1]) -> Lanes<u32> {
            assert_eq!(x, Lanes::splat(7), "a padded lane");
            x
        }
    }
    assert_refused("a padded lane", || {
        zip((Tensor::<u32, Shape![65]>::full(7),)).run(&RefusesPadding)
    });
}

#[test]
fn an_element_may_panic_as_it_is_read_or_written() {
    /// It cannot be read as 3, nor written as 4.
    #[derive(Clone, Copy)]
    struct Brittle(u8);

    impl Element for Brittle {
        type Leaves = (u8, bool);

        fn element_type() -> Type {
            <(u8, bool)>::element_type()
        }
        fn into_leaves(self) -> (u8, bool) {
            assert_ne!(self.0, 4);
            (self.0, true)
        }
        fn from_leaves((value, _): (u8, bool)) -> Self {
            assert_ne!(value, 3);
            Self(value)
        }
    }
    let mut x = tensor![Brittle(1), Brittle(2), Brittle(3)];
    assert_refused("left: 3", || x.to_vec());
    assert_refused("left: 3", || x.take_along_axis::<0>(tensor![0, 2]));
    assert_refused("left: 4", || {
        Tensor::<_, Shape![2]>::from_vec(vec![Brittle(1), Brittle(4)])
    });
    assert_refused("left: 4", || x.for_each_mut(|cell| cell.0 *= 2));
    assert_eq!((x.get([0]).0, x.get([1]).0), (2, 2));
}
