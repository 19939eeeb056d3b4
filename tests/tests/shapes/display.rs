//! Tensors as text.

use std::fmt;
use tensor::prelude::*;

#[test]
fn columns_align_and_blocks_are_set_apart() {
    let x = tensor![[[1, -20], [300, 4]], [[5, 6], [7, 8]]];
    assert_eq!(
        x.to_string(),
        "[[[  1, -20],\n  [300,   4]],\n\n [[  5,   6],\n  [  7,   8]]]"
    );
    assert_eq!(
        format!("{:?}", tensor![[1], [2]]),
        "tensor([[1],\n        [2]], shape=[2, 1])"
    );
    assert_eq!(
        format!("{:?}", Array::from([1, 2])),
        "array([1, 2], shape=[2])"
    );
    assert_eq!(format!("{:3}", tensor![1, 2]), "[  1,   2]");
    assert_eq!(Tensor::<i8, ()>::full(-3).to_string(), "-3");
    assert_eq!(
        format!("{:?}", Tensor::<u8, Shape![2, 0]>::zeros()),
        "tensor([], shape=[2, 0])"
    );
}

#[test]
fn floats_align_at_the_point_and_take_a_precision() {
    let x = tensor![[1.0f32, 22.125], [f32::NAN, -0.5]];
    assert_eq!(x.to_string(), "[[  1.0  ,  22.125],\n [NaN    ,  -0.5  ]]");
    assert_eq!(
        format!("{:.2}", x.view().index_axis::<1>(1)),
        "[22.12, -0.50]"
    );
    assert_eq!(
        format!("{:.1?}", tensor![(0.26, 1)]),
        "tensor([(0.3, 1)], shape=[1])"
    );
    assert_eq!(format!("{:.1}", tensor![f16::from_f32(0.26)]), "[0.3]");
    assert_eq!(
        format!("{0:.1} {0:.1?}", tensor![true]),
        "[true] tensor([true], shape=[1])"
    );
    assert_eq!(tensor![1e-30f64].to_string(), "[1e-30]");
}

#[test]
fn large_tensors_show_their_edges() {
    let x = Tensor::<u16, Shape![100, 100]>::arange();
    let expected = "\
[[   0,    1,    2, ...,   97,   98,   99],
 [ 100,  101,  102, ...,  197,  198,  199],
 [ 200,  201,  202, ...,  297,  298,  299],
 ...,
 [9700, 9701, 9702, ..., 9797, 9798, 9799],
 [9800, 9801, 9802, ..., 9897, 9898, 9899],
 [9900, 9901, 9902, ..., 9997, 9998, 9999]]";
    assert_eq!(x.to_string(), expected);
    let whole = format!("{x:#}");
    assert_eq!(whole.split(',').count(), 10_000);
    assert!(whole.lines().all(|line| line.len() <= 80));
    let endless = tensor![7]
        .broadcast_to(shape![_ = isize::MAX as usize])
        .to_string();
    assert_eq!(endless, "[7, 7, 7, ..., 7, 7, 7]");
}

#[test]
fn elements_print_themselves() {
    #[derive(Element, Clone, Copy)]
    struct Lamp(bool);
    impl fmt::Display for Lamp {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(if self.0 { "●" } else { "off" })
        }
    }
    assert_eq!(tensor![Lamp(true), Lamp(false)].to_string(), "[  ●, off]");
}
