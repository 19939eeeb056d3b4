//! What allocates, and that all of it is freed.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::panic;
use tensor::prelude::*;

thread_local! {
    /// This thread's allocations and frees so far.
    static COUNTS: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it passes each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNTS.set((COUNTS.get().0 + 1, COUNTS.get().1));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        COUNTS.set((COUNTS.get().0, COUNTS.get().1 + 1));
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The allocations that `work` makes, all of which it must free.
#[track_caller]
fn allocations<R>(work: impl FnOnce() -> R) -> usize {
    let before = COUNTS.get();
    drop(black_box(work()));
    let (made, freed) = (COUNTS.get().0 - before.0, COUNTS.get().1 - before.1);
    assert_eq!(made, freed, "a leak");
    made
}

#[derive(Element, Clone, Copy)]
struct Body {
    position: [f32; 3],
    mass: f32,
    charge: Option<i8>,
}

#[test]
fn a_tensor_costs_one_allocation_for_each_column() {
    assert_eq!(allocations(Tensor::<f32, Shape![3, 3]>::ones), 1);
    assert_eq!(allocations(Tensor::<Body, Shape![5]>::zeros), 4);
    assert_eq!(allocations(Tensor::<(), Shape![5]>::zeros), 0);
    assert_eq!(
        allocations(|| Array::<f32, Shape![3, 3]>::eye().view().t().to_array()),
        0
    );
}

#[test]
fn views_and_shape_operations_allocate_nothing() {
    let mut x = Tensor::<Body, Shape![4, 6, 8]>::zeros();
    let views = || {
        let view = x.view();
        black_box(
            reshape!(view, [24, 8])
                .flatten()
                .unsqueeze::<0>()
                .squeeze::<0>(),
        );
        black_box(slice!(view, [1..3, 2, 4..]).flip::<0>().step_by::<1>(2));
        black_box(rearrange!(view, "a (b c) d -> d c a b", c = 2).narrow::<0>(1, Const::<2>));
        black_box(
            view.broadcast_to(shape![2, 4, 6, 8])
                .permute::<3, 2, 1, 0>(),
        );
        black_box(view.fields().position.unnest().iter().count());
        black_box(
            view.into_dyn::<0, ()>()
                .try_into_shape::<Shape![4, 6, 8]>()
                .is_ok(),
        );
        x.view_mut()
            .iter_axis::<1>()
            .for_each(|piece| _ = black_box(piece.split_at::<0>(1)));
    };
    assert_eq!(allocations(views), 0);

    let shared = x.into_shared();
    assert_eq!(
        allocations(|| shared.clone().transpose().split_at::<0>(1).1.into_fields()),
        0
    );
}

#[test]
fn pieces_free_the_columns_in_any_order() {
    let work = || {
        let fields = Tensor::<Body, Shape![4]>::zeros().into_fields();
        let rejoined = Tensor::<Body, _>::from_fields(fields).unwrap();
        let (first, second) = rejoined.split_at::<0>(2);
        (second.into_fields().charge, first.iter_axis::<0>().next())
    };
    assert!(allocations(work) >= 4);
}

#[test]
fn a_panic_halfway_through_from_fn_frees_the_columns() {
    let body = Body {
        position: [0.0; 3],
        mass: 1.0,
        charge: None,
    };
    let cell = |[i]: [usize; 1]| {
        if i < 50 {
            body
        } else {
            panic::resume_unwind(Box::new(()))
        }
    };
    let work = || assert!(panic::catch_unwind(|| Tensor::<_, Shape![100]>::from_fn(cell)).is_err());
    assert!(allocations(work) >= 4);
}

#[test]
#[cfg(feature = "algebra")]
fn linear_algebra_on_a_small_array_allocates_nothing() {
    use tensor::linalg::*;
    macro_rules! check {
        ($($n:literal)*) => {$(
            let a = Array::<f64, Shape![$n, $n]>::from_fn(|[i, j]| 1.0 / (1 + i.abs_diff(j)) as f64);
            let work = || {
                let systems = (solve(a, a).unwrap(), inv(a).unwrap(), lstsq(a, a).unwrap(), pinv(a).unwrap());
                let factors = (cholesky(a).unwrap(), qr(a).unwrap(), svd(a).unwrap(), eigh(a).unwrap());
                let more = (matrix_power(a, -3).unwrap(), solve_triangular(a, a, Triangle::Lower).unwrap());
                (systems, factors, more, det(a), trace(a), matrix_rank(a).unwrap(), vector_norm(a, 2.0))
            };
            // faer sets itself up on its first call.
            work();
            assert_eq!(allocations(work), 0, "at {}", $n);
        )*};
    }
    check!(3 8);
}
