//! Attempts to reach undefined behaviour from safe code. Those that must not compile are in
//! `src/refused.rs`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use tensor::{__private as private, Owned, Storage, Type, futhark, prelude::*};
use tests::assert_panics;

struct Rows;

/// For hidden items, whose panics may be on any line.
#[track_caller]
fn assert_refused<R>(work: impl FnOnce() -> R) {
    assert!(catch_unwind(AssertUnwindSafe(work)).is_err());
}

#[test]
fn hidden_methods_check_their_lengths() {
    let x = tensor![1u8, 2, 3, 4];
    assert_refused(|| x.view().__reshape::<Shape![400]>());
    assert_refused(|| x.view().__range::<0, 0, 2, 400>());
    assert_refused(|| x.view().__range::<0, 0, 400, 400>());
    assert_refused(|| x.view().__index::<0, 4>());
}

#[test]
fn the_steps_of_rearrange_check_their_arguments() {
    let x = tensor![[1u8, 2], [3, 4]];
    assert_refused(|| private::reorder(x.view(), &[0, 0], shape![2, 2]));
    assert_refused(|| private::reorder(x.view(), &[0, 7], shape![2, 2]));
    assert_refused(|| private::reorder(x.view(), &[1, 0], shape![2, 9]));
    assert_refused(|| private::split(x.view(), &[], shape![2, 9]));
    assert_refused(|| private::split(x.view(), &[1, 1, 1], shape![2, 2, 9]));
    assert_refused(|| private::merge(x.view(), shape![5]));
}

#[test]
fn a_storage_made_from_nothing_owns_nothing() {
    fn forge<B: Storage>() -> bool {
        B::gather([]).select(0..usize::MAX).try_into_owned().is_ok()
    }
    assert!(forge::<Owned>());
    assert!(!forge::<tensor::Mut<'static>>());
}

#[test]
fn a_wrong_element_reaches_only_the_bytes_that_it_stores() {
    /// It stores one byte, and claims eight.
    #[derive(Clone, Copy)]
    struct Liar(u8);

    impl Element for Liar {
        type Leaves = u8;

        fn element_type() -> Type {
            u64::element_type()
        }
        fn into_leaves(self) -> u8 {
            self.0
        }
        fn from_leaves(byte: u8) -> Self {
            Self(byte)
        }
    }
    let bytes = futhark::to_binary(&tensor![1u64, 2]).unwrap();
    assert!(futhark::from_slice::<Tensor<Liar, Shape![2]>>(&bytes).is_err());
    // Writing may fail, but must not read the sixteen bytes that the description promises.
    let written = futhark::to_binary(&tensor![Liar(1), Liar(2)]).unwrap_or_default();
    assert!(written.len() <= bytes.len() - 14);
}

#[test]
fn a_panicking_closure_leaves_whole_cells() {
    assert_refused(|| Tensor::<(u8, bool), Shape![3]>::from_fn(|[i]| [(1, true); 2][i]));
    let mut x = tensor![(1u8, 1u8), (2, 2)];
    assert_refused(|| {
        x.for_each_mut(|cell| {
            cell.0 = 9;
            assert_eq!(cell.1, 1);
        })
    });
    assert_eq!(x.to_vec(), [(9, 1), (2, 2)]);
}

#[test]
fn pieces_outlive_their_dropped_or_forgotten_neighbours() {
    let mut rows = tensor![[(1u8, 2u8)], [(3, 4)], [(5, 6)]].iter_axis::<0>();
    std::mem::forget(rows.next());
    let (_, second) = private::unpair(rows.next().unwrap());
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
fn zero_sized_elements_touch_no_memory() {
    const LONGEST: usize = isize::MAX as usize;
    let units = Tensor::<(), _>::zeros_shaped(shape![_ = LONGEST]);
    assert_eq!(units.view().flip::<0>().to_dense().iter().len(), LONGEST);
    assert_panics("too large", || units.concat::<0>(&units));
    assert_panics("too large", || {
        Tensor::<[(); 2], _>::zeros_shaped(shape![_ = LONGEST]).unnest()
    });
    let mut hollow = Tensor::<[f32; 0], Shape![3]>::zeros();
    hollow.fill([]);
    assert_eq!(hollow.flip::<0>().unnest().to_dense().sizes(), [3, 0]);
}

#[test]
fn sizes_that_overflow_are_refused() {
    const HALF: usize = 1 << (usize::BITS / 2);
    let wraps_to_zero = shape![_ = HALF, _ = HALF];
    assert_panics("too large", || Tensor::<u8, _>::zeros_shaped(wraps_to_zero));
    assert_panics("too large", || {
        Tensor::<u64, _>::zeros_shaped(shape![_ = usize::MAX / 8 + 1])
    });
    assert_panics("too large", || {
        tensor![1u8].broadcast_to(wraps_to_zero).len()
    });
    assert!(View::<u8, _>::from_slice_shaped(wraps_to_zero, &[]).is_err());
    let empty = Tensor::<u8, _>::zeros_shaped(shape![_ = 0, _ = HALF, _ = HALF]);
    assert!(empty.view().reshape_to(wraps_to_zero).is_err());
    assert_panics("too large", || empty.view().merge_axes::<1>());
}

#[test]
fn a_stride_that_overflows_is_never_followed() {
    let x = tensor![[1u8, 2], [3, 4]];
    let row = x.view().step_by::<0>(usize::MAX / 4 + 1).flip::<0>();
    assert_eq!(row.to_vec(), [1, 2]);
    assert_eq!(row.to_dense().as_slice(), [1, 2]);
    assert_eq!(row.take::<0>(tensor![0, -1]).to_vec(), [1, 2, 1, 2]);
}

#[test]
fn one_name_with_two_lengths_is_compared_at_run_time() {
    let rows = |len| Tensor::<u8, _>::zeros_shaped(shape![dyn Rows = len, 2]);
    assert_panics("do not match", || rows(1).assign(rows(99)));
    assert_panics("do not match", || rows(99) + rows(1));
    assert_panics("cannot join", || rows(1).concat::<1>(rows(99)));
    assert_panics("cannot stack", || [rows(1), rows(99)].stack::<0>());
    assert_panics("cannot take", || rows(1).take_along_axis::<1>(rows(99)));
    assert!(private::pair(rows(99), rows(1)).is_err());
}
