//! Tensors to and from ndarray, whose own indexing gives the expected cells.

use ndarray::{Array2, Array3, ArrayD, ArrayView0, ArrayView2, ArrayView3, ArrayViewD};
use ndarray::{ArrayViewMut2, ArrayViewMut3, Axis, ShapeBuilder, Slice, arr0, array, s};
use tensor::prelude::*;
use tests::assert_panics;

type Any3 = Shape![_, _, _];

/// An owned array with stepped, reversed and swapped axes, some of them empty.
fn scrambled(rng: &mut fastrand::Rng) -> Array3<i32> {
    let sizes = [(); 3].map(|()| rng.usize(1..6)).set_f(rng.bool());
    let mut array = Array3::from_shape_simple_fn(sizes, || rng.i32(..1000));
    for axis in (0..3).map(Axis) {
        let step = rng.choice([1, 1, 2, 3, -1, -2]).unwrap();
        array.slice_axis_inplace(axis, Slice::new(rng.isize(0..2), None, step));
    }
    array.swap_axes(rng.usize(..3), rng.usize(..3));
    array
}

fn cells(array: &Array3<i32>) -> Vec<i32> {
    array.iter().copied().collect()
}

#[test]
fn views_go_both_ways_without_a_copy() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let array = scrambled(&mut rng);
        let view = View::<i32, Any3, Strided>::try_from(array.view()).unwrap();
        assert_eq!(view.sizes(), array.shape());
        assert_eq!(view.to_vec(), cells(&array));

        let back = ArrayView3::from(view);
        assert_eq!(back, array);
        assert!(back.iter().zip(&array).all(|(a, b)| std::ptr::eq(a, b)));
        assert_eq!(Array3::from(view), array);

        let dense = View::<i32, Any3>::try_from(array.view());
        assert_eq!(dense.is_ok(), array.is_standard_layout());
    }
}

#[test]
fn writes_go_through_mutable_views() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..500 {
        let mut array = scrambled(&mut rng);
        let expected = array.mapv(|x| x - 1) - array.slice(s![..;-1, .., ..]);
        let before = array.clone();
        let mut view = ViewMut::<i32, Any3, Strided>::try_from(array.view_mut()).unwrap();
        view.for_each_mut(|x| *x -= 1);
        let mut flipped = ArrayViewMut3::from(view.flip::<0>());
        flipped -= &before;
        assert_eq!(array, expected);
    }
}

#[test]
fn an_owned_array_is_adopted_where_its_layout_allows() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let array = scrambled(&mut rng);
        let (copy, expected, address) = (array.clone(), cells(&array), array.as_ptr());
        let strided = Tensor::<i32, Any3, Owned, Strided>::try_from(array).unwrap();
        assert_eq!(strided.to_vec(), expected);
        assert!(expected.is_empty() || ArrayView3::from(strided.view()).as_ptr() == address);

        let (standard, address) = (copy.is_standard_layout(), copy.as_ptr());
        let mut dense = Tensor::<i32, Any3>::try_from(copy).unwrap();
        assert_eq!(dense.as_slice(), expected);
        assert!(expected.is_empty() || standard == (dense.as_slice().as_ptr() == address));
        dense.fill(7);
        assert_eq!(dense.into_shared().to_vec(), vec![7; expected.len()]);
    }
}

#[test]
fn zero_strides_go_both_ways() {
    let row = array![1, 2, 3];
    let repeated = row.broadcast((2, 3)).unwrap();
    let view = View::<i32, Shape![2, 3], Strided>::try_from(repeated).unwrap();
    assert_eq!(
        (view.strides(), view.to_vec()),
        ([0, 1], vec![1, 2, 3, 1, 2, 3])
    );
    assert_eq!(ArrayView2::from(view).strides(), [0, 1]);
    assert_eq!(ArrayView2::from(view), repeated);
}

#[test]
fn our_own_tensors_convert() {
    let mut x = tensor![[1, 2, 3], [4, 5, 6]];
    assert_eq!(ArrayView2::from(x.t()), array![[1, 4], [2, 5], [3, 6]]);
    ArrayViewMut2::from(x.view_mut()).column_mut(1).fill(0);
    assert_eq!(Array2::from(x), array![[1, 0, 3], [4, 0, 6]]);

    let scalar = Tensor::<i32, Shape![]>::try_from(arr0(5)).unwrap();
    assert_eq!(ArrayView0::from(scalar.view()), arr0(5));
}

#[test]
fn high_ranks_go_through_dynamic_dimensions() {
    type Eight = Shape![2, 1, 2, 1, 2, 1, 2, 3];
    let x = Tensor::<i32, Eight>::arange();
    let view = ArrayViewD::from(x.view());
    assert_eq!(view[[1, 0, 0, 0, 1, 0, 0, 2]], 24 + 6 + 2);
    let seven = view.index_axis(Axis(0), 1);
    let seven = View::<i32, Shape![1, 2, 1, 2, 1, 2, 3]>::try_from(seven).unwrap();
    assert_eq!(seven.as_slice(), &x.as_slice()[24..]);

    let back = Tensor::<i32, Eight>::try_from(ArrayD::from(x.view())).unwrap();
    assert_eq!(back.as_slice(), x.as_slice());
}

#[test]
fn a_wrong_shape_or_layout_is_an_error() {
    struct Side;
    let array = Array2::<i32>::zeros((2, 3));
    let errors = [
        View::<i32, Shape![3, _]>::try_from(array.view()).err(),
        View::<i32, Shape![dyn Side, dyn Side]>::try_from(array.view()).err(),
        View::<i32, Shape![_]>::try_from(array.view().into_dyn()).err(),
        View::<i32, Shape![3, 2]>::try_from(array.t()).err(),
        Tensor::<i32, Shape![2, 3]>::try_from(array.reversed_axes()).err(),
    ];
    assert_eq!(
        errors.map(|error| error.unwrap().to_string()),
        [
            "wrong shape: expected [3, _], found [2, 3]",
            "wrong shape: expected [dyn Side, dyn Side], found [2, 3]",
            "wrong shape: expected [_], found [2, 3]",
            "a view of these cells must be `Strided`: expected row-major order, \
             found the strides [1, 3] for the shape [3, 2]",
            "wrong shape: expected [2, 3], found [3, 2]",
        ]
    );
}

#[test]
fn an_empty_shape_that_ndarray_cannot_hold_panics() {
    let x = Tensor::<i32, Any3>::zeros_shaped(shape![_ = 1 << 40, _ = 1 << 40, _ = 0]);
    assert_panics("too large for ndarray", || ArrayView3::from(x.view()));
}
