//! Faults that other tensor libraries have shipped. Those that must not compile are in `ui-tests`.

use tensor::{futhark, prelude::*};

/// `.ci/run` also runs this with no optimisation.
#[test]
fn large_tensors_never_touch_the_stack() {
    type Large = Tensor<f32, Shape![2048, 2048]>;
    let work = || {
        let made = Large::from_fn(|[i, j]| (2 * i + j) as f32);
        let mapped = zip((&made.clone(),)).map(|x| x + 1.0);
        let mut turned = mapped.transpose().into_dense();
        turned[[0, 0]] = -1.0;
        let read: Large = futhark::from_slice(&futhark::to_binary(&turned).unwrap()).unwrap();
        (read[[0, 0]], read[[3, 2047]], Large::zeros().get([9, 9]))
    };
    let thread = std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(work)
        .unwrap();
    assert_eq!(thread.join().unwrap(), (-1.0, 4098.0, 0.0));
}

#[test]
fn stated_lengths_have_any_size() {
    let square = reshape!(Tensor::<u16, Shape![2, 128]>::arange(), [16, 16]);
    assert_eq!(square[[9, 1]], 145);
    let long = reshape!(Tensor::<u32, Shape![3, 50257]>::arange(), [150771]);
    assert_eq!(long[[150770]], 150770);
}

#[test]
fn a_transpose_reshapes_in_its_own_order() {
    let x = tensor![[1, 2, 3], [4, 5, 6]];
    assert_eq!(
        reshape!(x.transpose().into_dense(), [6]),
        tensor![1, 4, 2, 5, 3, 6]
    );
}
