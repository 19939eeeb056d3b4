//! Attempts to write or free what the tape reads, from safe code. `.ci/sanitize` runs them too.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread;
use tensor::grad::{Params, custom, grad};
use tensor::prelude::*;
use tests::assert_panics;

type Pair = Tensor<f64, Shape![2]>;

fn fails<R>(work: impl FnOnce() -> R) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

fn squares(x: &mut Pair) -> Tensor<f64, ()> {
    x.view().square().sum_all()
}

#[test]
fn a_panic_leaves_the_model_and_the_thread_usable() {
    let mut x = tensor![1.0, 2.0];
    assert!(fails(|| grad(&mut x, |x| x
        .take::<0>(tensor![5])
        .sum_all())));
    assert!(fails(|| grad(&mut x, |x| custom(
        (&*x,),
        |(x,)| x.exp(),
        |_, _| panic!("in the rule")
    )
    .sum_all())));
    x[[0]] += 2.0;
    assert_eq!(grad(&mut x, squares), (13.0, tensor![6.0, 4.0]));
}

#[test]
fn an_operation_that_panics_inside_the_closure_opens_no_gate() {
    let (_, gradient) = grad(&mut tensor![1.0, 2.0], |x| {
        let (long, short) = (x.tile::<0>(2), x.tile::<0>(1));
        assert!(fails(|| &long * &short) && fails(|| long.matmul(&short)));
        assert!(fails(|| x.sum()) && fails(|| x.fill(0.0)));
        squares(x)
    });
    assert_eq!(gradient, tensor![2.0, 4.0]);
}

#[test]
fn kept_cells_outlive_their_tensor_and_are_not_reused() {
    let (_, gradient) = grad(&mut tensor![1.0, 2.0], |x| {
        let (kept, mut constant) = (&*x * 2.0, tensor![3.0, 3.0]);
        let loss = (kept.view().square() * &constant).sum_all();
        constant.fill(0.0);
        // Each of these would write over `kept`, if the tape did not hold it.
        let (first, second) = kept.into_shared().into_dense().split_at::<0>(1);
        drop((first.exp(), (second * 0.0).softmax::<0>(), Pair::full(9.0)));
        loss
    });
    assert_eq!(gradient, tensor![24.0, 48.0]);
}

#[test]
fn a_piece_that_is_not_a_parameter_stays_writable() {
    let (mut param, mut other) = tensor![1.0, 2.0, 3.0].split_at::<0>(2);
    let (_, gradient) = grad(&mut param, |x| {
        let loss = x.view().square().sum_all();
        other.fill(0.0);
        other.push(5.0);
        assert!(fails(|| x.push(1.0)));
        loss
    });
    assert_eq!(
        (gradient.as_slice(), other.as_slice()),
        (&[2.0, 4.0][..], &[0.0, 5.0][..])
    );
}

#[test]
fn a_mark_that_outlives_its_tape_means_nothing() {
    let mut escaped = Vec::new();
    grad(&mut tensor![1.0, 2.0], |x| {
        escaped.extend([&*x * 2.0, &*x * 3.0]);
        squares(x)
    });
    escaped[0][[0]] = 5.0;
    assert_eq!(
        grad(&mut tensor![1.0, 1.0], |x| (&*x * &escaped[1]).sum_all()).1,
        tensor![3.0, 6.0]
    );
    assert_eq!(grad(&mut escaped[0], squares).1, tensor![10.0, 8.0]);
}

#[test]
fn another_thread_can_only_read_a_detached_view() {
    let (_, gradient) = grad(&mut tensor![1.0, 2.0], |x| {
        let loss = squares(x);
        thread::scope(|scope| {
            scope.spawn(|| {
                assert_eq!(x.detach().sum(), 3.0);
                assert_panics("another call of `grad`", || &*x * 2.0);
                assert_panics("would lose a gradient", || x.fill(0.0));
                assert_panics("no second derivatives", || grad(x, squares));
                assert_panics("would lose a gradient", || x.fill(0.0));
            });
        });
        loss
    });
    assert_eq!(gradient, tensor![2.0, 4.0]);
}

#[test]
fn a_tensor_that_has_moved_to_another_thread_is_writable_only_when_the_tape_has_ended() {
    let (send, receive) = mpsc::channel::<Pair>();
    let writer = thread::spawn(move || {
        let mut kept = receive.recv().unwrap();
        assert!(fails(|| kept.fill(0.0)));
        (kept, receive)
    });
    let mut back = None;
    let (_, gradient) = grad(&mut tensor![0.0, 0.0], |x| {
        let kept = x.view().exp();
        let loss = kept.sum_all();
        send.send(kept).unwrap();
        back = Some(writer.join().unwrap().0);
        loss
    });
    back.unwrap().fill(0.0);
    assert_eq!(gradient, tensor![1.0, 1.0]);
}

#[test]
fn a_rule_cannot_write_what_a_later_rule_reads() {
    let (_, gradient) = grad(&mut tensor![0.0, 0.0], |x| {
        let mut kept = x.view().exp();
        let doubled = &kept * 2.0;
        let rule = move |g: Pair| {
            assert!(fails(|| kept.fill(7.0)) && fails(|| grad(&mut kept, squares)));
            // A call of its own is fine.
            (g * grad(&mut tensor![1.0, 2.0], squares).1,)
        };
        custom((doubled,), |(x,)| x.to_dense(), move |_, g| { rule }(g)).sum_all()
    });
    assert_eq!(gradient, tensor![4.0, 8.0]);
}

#[test]
fn calls_nest_on_separate_models() {
    let (_, gradient) = grad(&mut tensor![1.0, 2.0], |x| {
        let before = squares(x);
        let inner = grad(&mut x.detach().to_dense(), squares).1;
        assert_panics("another call of `grad`", || {
            grad(&mut tensor![1.0, 1.0], |y| (&*y * &*x).sum_all())
        });
        assert_panics("no second derivatives", || grad(&mut x.clone(), squares));
        before + (&*x * inner).sum_all()
    });
    assert_eq!(gradient, tensor![4.0, 8.0]);
}

#[test]
fn parameters_may_move_but_not_be_replaced() {
    let mut model = [tensor![1.0, 2.0], tensor![3.0, 4.0]];
    let (_, gradient) = grad(&mut model, |model| {
        let loss = squares(&mut model[0]);
        model.swap(0, 1);
        loss
    });
    assert_eq!(gradient, [tensor![0.0, 0.0], tensor![2.0, 4.0]]);
    assert_panics("replaced a parameter", || {
        grad(&mut model, |[x, _]| std::mem::take(x).exp().sum_all())
    });
    assert_panics("depends on no parameter", || {
        grad(&mut model, |[x, _]| x.detach().sum_all())
    });
    assert_panics("would lose a gradient", || {
        grad(&mut model, |model| {
            model.params_mut()[0].fill(0.0);
            squares(&mut model[0])
        })
    });
}

#[test]
fn the_hidden_methods_cannot_lift_a_live_mark() {
    grad(&mut tensor![1.0, 2.0], |x| {
        let loss = squares(x);
        Params::<f64>::__visit_mut(x, &mut |param| {
            param.forget_ended_mark();
            assert!(!param.watch() && fails(|| param.cells().fill(0.0)));
        });
        let kept = x.view().exp();
        assert!(fails(|| tensor::__private::cast::<f64, f64, _, _, _>(kept)));
        loss
    });
}

#[test]
fn threads_train_side_by_side() {
    thread::scope(|scope| {
        for start in 0..4 {
            scope.spawn(move || {
                for step in 0..200 {
                    let x = f64::from(start * step);
                    assert_eq!(grad(&mut tensor![x, 1.0], squares).1, tensor![2.0 * x, 2.0]);
                }
            });
        }
    });
}
