//! Operators and selections, against plain loops in a wider type.

use tensor::prelude::*;

macro_rules! integers {
    ($($name:ident $T:ty;)*) => {$(
        #[test]
        fn $name() {
            let bits = i128::from(<$T>::BITS);
            let (min, max) = (i128::from(<$T>::MIN), i128::from(<$T>::MAX));
            let corners = [0, 1, 2, 7, -1, -7, 100, bits - 1, bits, bits + 1, min, max, 1 << 32];
            let a = Tensor::<$T, Shape![169]>::from_fn(|[i]| corners[i / 13] as $T);
            let b = Tensor::<$T, Shape![169]>::from_fn(|[i]| corners[i % 13] as $T);
            let check = |found: Tensor<$T, Shape![169]>, f: &dyn Fn(i128, i128) -> i128| {
                let pairs = a.iter().zip(b.iter());
                let expected: Vec<_> = pairs.map(|(a, b)| f(a.into(), b.into()) as $T).collect();
                assert_eq!(found.to_vec(), expected);
            };
            let count = |b: i128| if b < 0 { bits } else { b.min(bits) };
            check(&a + &b, &|a, b| a + b);
            check(&a - &b, &|a, b| a - b);
            check(&a * &b, &|a, b| a.wrapping_mul(b));
            check(&a / &b, &|a, b| a.checked_div(b).unwrap_or(0));
            check(&a % &b, &|a, b| a.checked_rem(b).unwrap_or(0));
            check(&a & &b, &|a, b| a & b);
            check(&a | &b, &|a, b| a | b);
            check(&a ^ &b, &|a, b| a ^ b);
            check(&a << &b, &|a, b| a << count(b));
            check(&a >> &b, &|a, b| a >> count(b));
            check(!&a, &|a, _| !a);
            check(-&a, &|a, _| -a);
            check(a.view().abs(), &|a, _| a.abs());
            check(a.view().maximum(&b), &|a, b| a.max(b));
            check(a.view().minimum(&b), &|a, b| a.min(b));
        }
    )*};
}

integers! {
    corners_of_i8 i8;
    corners_of_u16 u16;
    corners_of_i32 i32;
    corners_of_u64 u64;
}

#[test]
fn assigning_forms() {
    let mut x = tensor![13, -13];
    x %= 8;
    x <<= tensor![2, 1];
    x |= 1;
    x ^= 6;
    x >>= 1;
    x &= !2;
    assert_eq!(x, tensor![9, -8]);
}

#[test]
fn masks_combine_and_broadcast() {
    let row = tensor![false, true];
    let column = row.view().unsqueeze::<1>();
    assert_eq!(column & &row, tensor![[false, false], [false, true]]);
    assert_eq!(column | &row, tensor![[false, true], [true, true]]);
    assert_eq!(true ^ &row, !&row);
    assert_eq!(column.select(tensor![1u8, 2], 9), tensor![[9, 9], [1, 2]]);
    let x = tensor![[1.0f32, 2.0], [3.0, 4.0]];
    assert_eq!(row.select(x.t(), -&x), tensor![[-1.0, 3.0], [-3.0, 4.0]]);
}

#[test]
fn select_names_unequal_lengths() {
    let mask = Tensor::<bool, _>::zeros_shaped(shape![_ = 2]);
    let x = Tensor::<f32, _>::zeros_shaped(shape![_ = 3]);
    tests::assert_panics("[2] and [3]", || mask.select(0.0, &x));
}

fn float_corners<T: Float>() {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    let x = tensor![-2.5, -0.25, 0.0, 1.5, 4.0, inf, nan].astype::<T>();
    let (x, n) = (x.view(), T::from_f64);
    // As text, NaN equals NaN and the zeros differ.
    let check = |found: Tensor<T, Shape![7]>, expected: [f64; 7]| {
        assert_eq!(
            format!("{:?}", found.astype::<f64>().to_vec()),
            format!("{expected:?}")
        );
    };
    check(x / T::ZERO, [-inf, -inf, nan, inf, inf, inf, nan]);
    check(x % n(2.0), [-0.5, -0.25, 0.0, 1.5, 0.0, nan, nan]);
    check(x % T::ZERO, [nan; 7]);
    check(x.abs(), [2.5, 0.25, 0.0, 1.5, 4.0, inf, nan]);
    check((x * x).sqrt(), [2.5, 0.25, 0.0, 1.5, 4.0, inf, nan]);
    check(x.floor(), [-3.0, -1.0, 0.0, 1.0, 4.0, inf, nan]);
    check(x.ceil(), [-2.0, -0.0, 0.0, 2.0, 4.0, inf, nan]);
    check(x.round(), [-2.0, -0.0, 0.0, 2.0, 4.0, inf, nan]);
    check(x.maximum(T::ONE), [1.0, 1.0, 1.0, 1.5, 4.0, inf, nan]);
    check(x.minimum(T::ONE), [-2.5, -0.25, 0.0, 1.0, 1.0, 1.0, nan]);
    check(x.maximum(n(nan)), [nan; 7]);
    check(x.minimum(n(nan)), [nan; 7]);
    check(
        x.clamp(-T::ONE, T::ONE + T::ONE),
        [-1.0, -0.25, 0.0, 1.5, 2.0, 2.0, nan],
    );
    check(x.relu(), [0.0, 0.0, 0.0, 1.5, 4.0, inf, 0.0]);
    check(x.relu_derivative(), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]);
    check(
        x.cost_derivative(n(1.5)),
        [-4.0, -1.75, -1.5, 0.0, 0.0, 0.0, nan],
    );
    check(
        x.cost_derivative(n(0.5)),
        [-3.0, -0.75, -0.5, 1.0, 3.5, inf, nan],
    );
    check(x.cost_derivative(n(nan)), [nan; 7]);
    check(x.is_nan().astype(), [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
    check(
        (-x).is_infinite().astype(),
        [0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
    );
    check(x.is_finite().astype(), [1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn corners_of_every_float() {
    float_corners::<f16>();
    float_corners::<bf16>();
    float_corners::<f32>();
    float_corners::<f64>();
}
