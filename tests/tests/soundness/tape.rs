//! Ways round the gate of `grad`, and ways to leave its tape with a block that has gone.

use crate::assert_refused;
use std::thread;
use tensor::grad::{Params, custom, grad};
use tensor::sharded::{Sharded, Team};
use tensor::{__private as private, Device, prelude::*};

type Row = Tensor<f64, Shape![_]>;

const LOST: &str = "would lose a gradient";

fn row(values: &[f64]) -> Row {
    Tensor::from_iter(values.iter().copied())
}

/// Runs `attempt` on a tensor whose cells a rule reads later.
fn attempt_on_kept_cells(attempt: impl FnOnce(Row)) {
    let (_, gradient) = grad(&mut row(&[1.0, 2.0]), |x| {
        let kept = &*x * 1.0;
        let loss = kept.view().square().sum_all();
        attempt(kept);
        loss
    });
    assert_eq!(gradient.as_slice(), [2.0, 4.0]);
}

#[test]
fn a_device_tensor_on_the_host_keeps_the_mark() {
    let (_, gradient) = grad(&mut row(&[1.0, 2.0]), |x| {
        let mut device = x.to_device(Device::cpu()).unwrap();
        let loss = device.to_host().unwrap().square().sum_all();
        assert_refused(LOST, || device.copy_from(&row(&[0.0, 0.0])));
        assert_refused(LOST, || device.into_dlpack());
        loss
    });
    assert_eq!(gradient.as_slice(), [2.0, 4.0]);
}

#[test]
fn no_piece_of_kept_cells_is_writable() {
    let writers: [fn(Row); 7] = [
        |x| x.iter_axis::<0>().next_back().unwrap().fill(9.0),
        |mut x| x.view_mut().iter_axis::<0>().nth(1).unwrap().fill(9.0),
        |x| x.flip::<0>().fill(9.0),
        |x| x.split_at::<0>(1).1.push(9.0),
        |x| x.split_at::<0>(0).0.push(9.0),
        |x| x.into_shared().into_dense().fill(9.0),
        |x| drop(private::pair(row(&[0.0, 0.0]), x)),
    ];
    for write in writers {
        attempt_on_kept_cells(|kept| assert_refused(LOST, || write(kept)));
    }
}

#[cfg(feature = "ndarray")]
#[test]
fn ndarray_is_lent_no_kept_cells() {
    use ndarray::{Array1, ArrayView1, ArrayViewMut1};

    attempt_on_kept_cells(|mut kept| {
        assert_refused(LOST, || ArrayViewMut1::from(kept.view_mut()).fill(9.0));
        assert_refused(LOST, || ArrayView1::from(kept.view()).sum());
        assert_refused(LOST, || Array1::from(kept));
    });
}

#[cfg(feature = "ndarray")]
#[test]
fn the_tape_keeps_a_parameter_that_came_from_ndarray() {
    let mut model = vec![
        row(&[1.0, 1.0]),
        Row::try_from(ndarray::arr1(&[3.0, 4.0])).unwrap(),
    ];
    let (_, gradient) = grad(&mut model, |model| {
        (model.pop().unwrap() * &model[0]).sum_all()
    });
    assert_eq!(gradient, [row(&[3.0, 4.0])]);
}

#[cfg(feature = "parquet")]
#[test]
fn arrow_is_lent_no_kept_cells() {
    attempt_on_kept_cells(|kept| assert_refused(LOST, || tensor::arrow::into_record_batch(kept)));
}

#[test]
fn a_sharded_tensor_takes_no_gradient_away() {
    Team::threads(1, |team| {
        attempt_on_kept_cells(|kept| {
            assert_refused(LOST, || {
                let whole = Sharded::<f64, Shape![_], 0>::scatter(team, 0, Some(kept.view()));
                whole.all_gather().sum()
            });
        });
    });
}

#[test]
fn a_block_that_serves_several_nodes_in_turn_gives_each_its_own_cells() {
    let (_, gradient) = grad(&mut row(&[1.0, 2.0, 3.0]), |x| {
        // Each sum writes over its operand, and the last piece is the only way to the block.
        let (_, last) = (&*x + 1.0 + 1.0).split_at::<0>(1);
        let loss = (last + 1.0).square().sum_all();
        drop(row(&[9.0; 3]));
        loss
    });
    assert_eq!(gradient.as_slice(), [0.0, 10.0, 12.0]);
}

#[test]
fn parameters_in_one_block_outlive_each_other() {
    let (front, back) = row(&[1.0, 2.0, 3.0, 4.0]).split_at::<0>(2);
    let (_, gradient) = grad(&mut vec![front, back], |model| {
        let back = model.pop().unwrap();
        let loss = (&model[0] * &back).sum_all();
        drop(back * 0.0);
        loss
    });
    assert_eq!(gradient, [row(&[3.0, 4.0])]);
}

#[test]
fn another_thread_may_drop_its_share_while_the_tape_takes_one() {
    let (_, gradient) = grad(&mut row(&[1.0, 2.0]), |x| {
        let ours = (&*x * 1.0).into_shared();
        let theirs = ours.clone();
        thread::scope(|scope| {
            scope.spawn(move || (0..50).for_each(|_| drop(theirs.clone())));
            ours.square().sum_all()
        })
    });
    assert_eq!(gradient.as_slice(), [2.0, 4.0]);
}

#[test]
fn a_rule_cannot_have_kept_cells_added_to() {
    let mut x = row(&[0.0, 0.0]);
    assert_refused(LOST, || {
        grad(&mut x, |x| {
            let kept = x.view().exp();
            let first = kept.sum_all();
            // The rule's result becomes the total of `x`, to which the rule of `exp` then adds.
            first + custom((&*x,), |(x,)| x.to_dense(), move |_, _| (kept,)).sum_all()
        })
    });
    x.fill(1.0);
}

#[test]
fn a_rule_that_is_dropped_with_the_tape_cannot_write_either() {
    struct Writes(Row);

    impl Drop for Writes {
        fn drop(&mut self) {
            assert_refused(LOST, || self.0.fill(9.0));
        }
    }

    let (_, gradient) = grad(&mut row(&[0.0, 0.0]), |x| {
        let writes = Writes(x.view().exp());
        let loss = writes.0.sum_all();
        let unreached = move |g| {
            drop(writes);
            (g,)
        };
        drop(custom(
            (&*x,),
            |(x,)| x.to_dense(),
            move |_, g| unreached(g),
        ));
        loss
    });
    assert_eq!(gradient.as_slice(), [1.0, 1.0]);
}

#[test]
fn a_constant_that_is_watched_late_is_kept_like_a_parameter() {
    let (_, gradient) = grad(&mut row(&[1.0, 1.0]), |x| {
        let mut late = row(&[3.0, 4.0]);
        Params::<f64>::__visit_mut(&mut late, &mut |param| assert!(param.watch()));
        let loss = (&*x * &late).sum_all();
        assert_refused(LOST, || late.fill(0.0));
        loss
    });
    assert_eq!(gradient.as_slice(), [3.0, 4.0]);
}

#[test]
fn a_constant_with_any_strides_is_copied_whole() {
    let constant = row(&[1.0, 0.0, 2.0, 0.0, 3.0]);
    let pairs = constant.view().flip::<0>().step_by::<0>(2);
    let pairs = pairs.windows::<0, 2>();
    let (_, gradient) = grad(&mut tensor![1.0, 1.0], |x| (pairs * &*x).sum_all());
    assert_eq!(gradient, tensor![5.0, 3.0]);
}

#[test]
fn the_hidden_steps_of_einsum_check_their_names() {
    attempt_on_kept_cells(|kept| {
        let term = |names| [private::term(kept.view(), names)];
        assert_refused("not a permutation", || {
            private::einsum(&term(&["i"]), &["i", "i"], kept.shape())
        });
        assert_refused("not a permutation", || {
            private::einsum(&term(&[]), &[], kept.shape())
        });
    });
}

#[test]
fn an_operand_that_is_too_large_to_keep_leaves_nothing_on_the_tape() {
    const LONG: usize = 1 << 15;
    let cells = Row::zeros_shaped(shape![_ = 110_000]);
    let huge = cells.view().windows::<0, LONG>().windows::<0, LONG>();
    let huge = huge.windows::<0, LONG>().windows::<0, 4>();
    let gradient = |fails: bool| {
        let (_, gradient) = grad(&mut tensor![1.0, 2.0, 4.0, 8.0], |x| {
            let normed = x.view().layer_norm::<0>(1e-5);
            if fails {
                assert_refused("too large", || x.view().maximum(huge));
            }
            (normed * tensor![1.0, 0.0, 0.0, 0.0]).sum_all()
        });
        gradient
    };
    assert_eq!(gradient(true), gradient(false));
}
