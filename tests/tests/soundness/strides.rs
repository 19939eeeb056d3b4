//! Every kernel on strides that repeat cells, overlap rows, run backwards or overflow.

use fastrand::Rng;
use tensor::{Number, Strided, prelude::*};

type Cube<'a, T> = View<'a, T, Shape![_, _, _], Strided>;

#[test]
fn a_stride_that_overflows_is_never_followed() {
    let x = tensor![[1u8, 2], [3, 4]];
    let row = x.view().step_by::<0>(usize::MAX / 4 + 1).flip::<0>();
    assert_eq!(row.to_vec(), [1, 2]);
    assert_eq!(row.to_dense().as_slice(), [1, 2]);
    assert_eq!(row.take::<0>(tensor![0, -1]).to_vec(), [1, 2, 1, 2]);
}

/// Small whole numbers, so that no sum depends on its order. Unlike a tensor's own column, the box
/// ends with its last cell, so a sanitizer sees a read that goes one further.
fn cells<T: Number>(rng: &mut Rng, count: usize) -> Box<[T]> {
    let values = Tensor::<u8, _>::from_fn_shaped(shape![_ = count], |_| rng.u8(..4));
    values.astype().as_slice().into()
}

/// Calls `f` with a view of these lengths and random strides.
fn with_cube<T: Number>(rng: &mut Rng, sizes: [usize; 3], f: impl FnOnce(&mut Rng, Cube<T>)) {
    let steps = sizes.map(|_| [0, 1, 1, 1, 1, 2][rng.usize(..6)]);
    let [a, b, c] = [0, 1, 2].map(|axis| match sizes[axis] {
        0 => 0,
        size => (size - 1) * steps[axis] + 1,
    });
    let cells = cells::<T>(rng, a * b * c);
    let stored = |a, b, c| View::from_slice_shaped(shape![_ = a, _ = b, _ = c], &cells).unwrap();
    let mut cube = match rng.u8(..4) {
        0 => stored(a, c, b).transpose(),
        1 => stored(c, b, a).permute::<2, 1, 0>(),
        _ => stored(a, b, c).into_strided(),
    };
    macro_rules! each_axis {
        ($($axis:literal)*) => {$(
            cube = cube.step_by::<$axis>(match cube.sizes()[$axis] {
                0 | 1 if rng.bool() => rng.usize(1..),
                _ => steps[$axis].max(1),
            });
            if rng.u8(..5) == 0 {
                cube = cube.flip::<$axis>();
            }
        )*};
    }
    each_axis!(0 1 2);
    f(
        rng,
        cube.broadcast_to(shape![_ = sizes[0], _ = sizes[1], _ = sizes[2]]),
    );
}

fn length(rng: &mut Rng) -> usize {
    rng.choice([0, 1, 1, 1, 2, 3, 4, 7, 16, 17, 33, 65])
        .unwrap()
}

/// A copy that no kernel has made.
fn plain<T: Number>(x: Cube<T>) -> Tensor<T, Shape![_, _, _]> {
    Tensor::from_fn_shaped(x.shape(), |index| x[index])
}

fn check_kernels<T: Number>(x: Cube<T>) {
    let dense = plain(x);
    let context = (x.sizes(), x.strides());
    assert_eq!(x.to_dense(), dense, "{context:?}");
    assert_eq!(x.to_vec(), dense.as_slice(), "{context:?}");
    assert_eq!(x + x, &dense + &dense, "{context:?}");
    assert_eq!(
        zip((x,)).map(|x| (x, true)).fields().0,
        dense,
        "{context:?}"
    );
    assert_eq!(x.sum(), dense.sum(), "{context:?}");
    assert_eq!(x.sum_axis::<0>(), dense.sum_axis::<0>(), "{context:?}");
    assert_eq!(x.sum_axis::<1>(), dense.sum_axis::<1>(), "{context:?}");
    assert_eq!(x.sum_axis::<2>(), dense.sum_axis::<2>(), "{context:?}");
    if !x.is_empty() {
        let ends = tensor![-1, 0];
        assert_eq!(x.argmax(), dense.argmax(), "{context:?}");
        assert_eq!(x.take::<1>(&ends), dense.take::<1>(&ends), "{context:?}");
    }
}

fn check_product<T: Number>(a: Cube<T>, b: Cube<T>) {
    let (product, context) = (
        a.matmul(b),
        (a.sizes(), a.strides(), b.sizes(), b.strides()),
    );
    assert_eq!(product, plain(a).matmul(plain(b)), "{context:?}");
}

fn check_random<T: Number>(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    for _ in 0..300 {
        let (batch, [m, k, n]) = (rng.usize(..4), [(); 3].map(|()| length(rng)));
        with_cube::<T>(rng, [batch, m, k], |rng, a| {
            check_kernels(a);
            with_cube(rng, [batch, k, n], |_, b| check_product(a, b));
        });
    }
}

#[test]
fn random_strides_give_what_dense_cells_give() {
    check_random::<u8>(1);
    check_random::<f32>(2);
    check_random::<f64>(3);
}

#[test]
fn large_products_stay_within_their_operands() {
    let rng = &mut Rng::with_seed(4);
    for [m, k, n] in [
        [1, 300, 67],
        [67, 300, 1],
        [3, 257, 41],
        [9, 259, 50],
        [1, 1, 66_000],
    ] {
        for _ in 0..12 {
            with_cube::<f32>(rng, [1, m, k], |rng, a| {
                with_cube(rng, [1, k, n], |_, b| check_product(a, b));
            });
        }
    }
}
