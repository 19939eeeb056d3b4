//! Constructors, conversions and the copy modes.

use tensor::prelude::*;

#[test]
fn columns_start_on_a_cache_line() {
    for len in 1..100 {
        let x = Tensor::<u8, _>::ones_shaped(shape![_ = len]);
        let y = Tensor::from_vec_shaped(x.shape(), vec![1.0f64; len]).unwrap();
        assert_eq!(
            (
                x.as_slice().as_ptr().addr() % 64,
                y.as_slice().as_ptr().addr() % 64
            ),
            (0, 0)
        );
    }
}

#[test]
fn an_empty_tensor_may_have_axes_whose_product_overflows() {
    let huge = usize::MAX / 4;
    let x = Tensor::<f64, _>::zeros_shaped(shape![_ = huge, _ = huge, 0]);
    assert_eq!(
        (x.len(), x.iter().count(), x.to_string()),
        (0, 0, "[]".into())
    );
    let turned = x.view().permute::<2, 1, 0>().flip::<1>().to_dense();
    assert_eq!(turned.sizes(), [0, huge, huge]);
    assert_eq!(x.take::<1>(tensor![7]).sizes(), [huge, 1, 0]);
    assert!(Tensor::from_fn_shaped(x.shape(), |_| 1u8).is_empty());
}

#[test]
fn rank_zero_has_one_cell() {
    let x = Tensor::<i32, ()>::from_fn(|[]| 7);
    assert_eq!(
        (x.len(), x[[]], x.to_nested(), x.to_vec()),
        (1, 7, 7, vec![7])
    );
}

#[test]
fn the_three_copy_modes() {
    let start = |x: &Tensor<i32, Shape![2, 2]>| x.as_slice().as_ptr();
    let x = tensor![[1, 2], [3, 4]];
    let first = start(&x);
    assert_ne!(start(&x.to_dense()), first);
    assert_ne!(start(&x.view().into_dense()), first);

    let handed_back = x.transpose().try_into_dense().unwrap_err();
    let x = handed_back.transpose().into_dense();
    assert_eq!(start(&x), first);

    let shared = x.into_shared();
    let mut copy = shared.clone().into_dense();
    copy.fill(0);
    assert_eq!(shared, tensor![[1, 2], [3, 4]]);
    assert_eq!(
        start(&shared.into_dense()),
        first,
        "the last holder takes the memory back"
    );
}

#[test]
fn a_clone_owns_its_cells() {
    let x = tensor![[1, 2], [3, 4]].transpose();
    let mut y = x.clone();
    y[[0, 1]] = 0;
    assert_eq!(
        (x.to_vec(), y.to_vec()),
        (vec![1, 3, 2, 4], vec![1, 0, 2, 4])
    );
}

#[test]
fn nested_vecs() {
    let rows = vec![
        vec![vec![(1, true), (2, false)]],
        vec![vec![(3, true), (4, true)]],
    ];
    let x = Tensor::<(u8, bool), Shape![_, 1, _]>::try_from(rows.clone()).unwrap();
    assert_eq!((x.sizes(), x.get([1, 0, 0])), ([2, 1, 2], (3, true)));
    assert_eq!(x.to_nested(), rows);
    let none = Tensor::<u8, Shape![_, 3, _]>::try_from(Vec::new()).unwrap();
    assert_eq!(none.sizes(), [0, 3, 0]);
}

#[test]
fn arrays_are_inline() {
    fn copy<T: Copy + Send + Sync>(value: &T) -> T {
        *value
    }
    let mut a = Array::from([[1.0f32, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(size_of_val(&a), 24);
    let before = copy(&a);
    a[[1, 2]] = 0.0;
    assert_eq!(<[[f32; 3]; 2]>::from(a), [[1.0, 2.0, 3.0], [4.0, 5.0, 0.0]]);
    assert_eq!(
        before.view().t().to_array(),
        Array::from([[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]])
    );
    assert_eq!([a, before].stack::<0>()[[1, 1, 2]], 6.0);
    assert_eq!(
        Tensor::from(Array::<u8, Shape![2, 0]>::ones()).sizes(),
        [2, 0]
    );
}
