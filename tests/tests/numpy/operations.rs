//! Every operation beside NumPy or PyTorch, on seeded random inputs.

use crate::cases::{Cases, Input};
use fastrand::Rng;
use tensor::prelude::*;

macro_rules! cases {
    ($cases:ident, $a:ident, $b:ident; $($ulps:literal $expression:literal => $result:expr,)*) => {
        $($cases.add([$a, $b], f64::from($ulps), $expression, $result);)*
    };
}

fn one<T: Scalar>(value: T) -> Tensor<T, ()> {
    Tensor::full(value)
}

fn index([i, j]: [usize; 2]) -> Tensor<i64, Shape![2]> {
    tensor![i as i64, j as i64]
}

fn numbers<T: Number>(cases: &mut Cases, a: Input<T>, b: Input<T>) {
    let (row, other) = (a.index_axis::<0>(0), b.index_axis::<0>(0));
    cases! { cases, a, b;
        1 "a + b" => a + b,
        1 "a - b[0]" => a - other,
        1 "a * b" => a * b,
        0 "np.fmod(a, b)" => a % b,
        1 "a % b" => a.remainder(b),
        1 "a // b" => a.floor_divide(b),
        0 "np.sign(a)" => a.sign(),
        1 "np.diff(a, axis=0)" => a.diff::<0>(),
        8 "a[:3].cumprod(0)" => a.slice::<0>(..3).cumprod::<0>(),
        8 "a[:, :3].cumprod(1)" => a.slice::<1>(..3).cumprod::<1>(),
        0 "-a" => -a,
        0 "abs(a)" => a.abs(),
        1 "a * a" => a.square(),
        0 "np.roll(a, -7, 1)" => a.roll::<1>(-7),
        0 "np.pad(a, [(2, 1), (0, 0)], constant_values=1)" => a.pad::<0>(2, 1, T::ONE),
        0 "np.lib.stride_tricks.sliding_window_view(a, 3, 0)" => a.windows::<0, 3>().to_dense(),
        0 "a == b" => a.equal(b),
        0 "a != b" => a.not_equal(b),
        0 "a < b" => a.less(b),
        0 "a <= b" => a.less_equal(b),
        0 "a > b" => a.greater(b),
        0 "a >= b" => a.greater_equal(b),
        0 "np.maximum(a, b)" => a.maximum(b),
        0 "np.minimum(a, b)" => a.minimum(b),
        0 "np.clip(a, 0, 1)" => a.clamp(T::ZERO, T::ONE),
        0 "np.where(a < b, a, b[0])" => a.less(b).select(a, other),
        0 "np.where(a >= 0, a, 0)" => a.relu(),
        0 "np.where(a <= 0, 0, 1)" => a.relu_derivative(),
        1 "np.where((a >= b) & (b >= 1), 0, a - b)" => a.cost_derivative(b),
        0 "a.astype(bool)" => a.astype::<bool>(),
        1 "a.astype(np.float32)" => a.astype::<f32>(),
        0 "a.max()" => one(a.max()),
        0 "a.min()" => one(a.min()),
        0 "a.max(0)" => a.max_axis::<0>(),
        0 "a.min(1, keepdims=True)" => a.min_keep::<1>(),
        0 "np.unravel_index(a.argmax(), a.shape)" => index(a.argmax()),
        0 "np.unravel_index(a.argmin(), a.shape)" => index(a.argmin()),
        0 "a.argmax(1)" => a.argmax_axis::<1>(),
        0 "a.argmin(0, keepdims=True)" => a.argmin_keep::<0>(),
        8 "a[0, :3].prod()" => one(row.slice::<0>(..3).prod()),
        8 "a[:3].prod(0)" => a.slice::<0>(..3).prod_axis::<0>(),
    }
    // What cancels in a float sum is large beside the result, so these sum magnitudes.
    let (a, b) = (a.abs().into_strided(), b.abs().into_strided());
    let (a, b) = (a.view(), b.view());
    cases! { cases, a, b;
        4 "a.sum()" => one(a.sum()),
        4 "a.sum(0)" => a.sum_axis::<0>(),
        4 "a.sum(1, keepdims=True)" => a.sum_keep::<1>(),
        4 "a.cumsum(0)" => a.cumsum::<0>(),
        4 "a.cumsum(1)" => a.cumsum::<1>(),
        4 "a[0] @ b[1]" => one(a.index_axis::<0>(0).dot(b.index_axis::<0>(1))),
        8 "a @ b.T" => a.matmul(b.t()),
        8 "a.T @ b" => a.t().matmul(b),
        8 "a @ b[0]" => a.matmul(b.index_axis::<0>(0)),
    }
}

fn integers<T: Integer>(cases: &mut Cases, a: Input<T>, b: Input<T>) {
    numbers(cases, a, b);
    cases! { cases, a, b;
        0 "(a - np.fmod(a, b)) // b" => a / b,
        0 "a & b" => a & b,
        0 "a | b" => a | b,
        0 "a ^ b" => a ^ b,
        0 "~a" => !a,
        0 "a << b" => a << b,
        0 "a >> b" => a >> b,
        0 "a.astype(np.int16)" => a.astype::<i16>(),
    }
}

fn floats<T: Float>(cases: &mut Cases, a: Input<T>, b: Input<T>) {
    numbers(cases, a, b);
    cases! { cases, a, b;
        1 "a / b" => a / b,
        2 "a ** abs(b)" => a.pow(b.abs()),
        1 "np.sqrt(a)" => a.sqrt(),
        0 "np.floor(a)" => a.floor(),
        0 "np.ceil(a)" => a.ceil(),
        0 "np.round(a)" => a.round(),
        0 "np.trunc(a)" => a.trunc(),
        0 "np.copysign(a, b)" => a.copysign(b),
        0 "np.signbit(a)" => a.signbit(),
        3 "np.arctan2(a, b)" => a.atan2(b),
        3 "np.hypot(a, b)" => a.hypot(b),
        3 "np.logaddexp(a, b)" => a.logaddexp(b),
        8 "a.std(1)" => a.std_axis::<1>(),
        8 "a.var(0, ddof=1)" => a.var_corrected_axis::<0>(1.0),
        0 "np.isnan(a)" => a.is_nan(),
        0 "np.isinf(a)" => a.is_infinite(),
        0 "np.isfinite(a)" => a.is_finite(),
        3 "np.exp(a)" => a.exp(),
        3 "np.log(a)" => a.ln(),
        3 "np.tanh(a)" => a.tanh(),
        3 "np.sin(a)" => a.sin(),
        3 "np.cos(a)" => a.cos(),
        3 "t(a).erf()" => a.erf(),
        3 "t(a).sigmoid()" => a.sigmoid(),
        3 "np.where(np.isinf(a), np.maximum(a, 0), torch.nn.functional.gelu(t(a)))" => a.gelu(),
        4 "t(a).softmax(0)" => a.softmax::<0>(),
        4 "t(a).softmax(1)" => a.softmax::<1>(),
        8 "torch.layer_norm(t(a), a.shape[1:])" => a.layer_norm::<1>(1e-5),
        8 "torch.layer_norm(t(a.T), a.shape[:1]).T" => a.layer_norm::<0>(1e-5),
        4 "a.mean()" => one(a.mean()),
        4 "a.mean(0)" => a.mean_axis::<0>(),
        8 "a.var()" => one(a.var()),
        8 "a.var(0)" => a.var_axis::<0>(),
        8 "a.var(1, keepdims=True)" => a.var_keep::<1>(),
    }
}

fn bools(cases: &mut Cases, a: Input<bool>, b: Input<bool>) {
    let (both, either) = (a & b, a | b);
    cases! { cases, a, b;
        0 "a ^ ~b" => a ^ !b,
        0 "(a & b).any()" => one(both.any()),
        0 "(a | b).all()" => one(either.all()),
        0 "(a & b).any(0)" => both.any_axis::<0>(),
        0 "(a | b).all(0, keepdims=True)" => either.all_keep::<0>(),
        0 "np.count_nonzero(a)" => one(a.count_true() as u64),
    }
}

/// Runs `add` on dense and on transposed operands, whose values come from `draw`.
fn each_layout<T: Scalar, U: Scalar>(
    cases: &mut Cases,
    add: fn(&mut Cases, Input<T>, Input<T>),
    draw: fn(&mut Rng) -> U,
) {
    let mut rng = Rng::with_seed(5);
    for (rows, columns) in [(3, 3), (5, 70), (37, 19)] {
        let mut matrix = || {
            Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |_| draw(&mut rng)).astype::<T>()
        };
        let (a, b) = (matrix(), matrix());
        add(cases, a.view().into_strided(), b.view().into_strided());
        add(cases, a.t(), b.t().flip::<0>());
    }
}

#[test]
#[ignore = "needs NumPy and PyTorch"]
fn every_operation_agrees() {
    let cases = &mut Cases::default();
    let integer = |rng: &mut Rng| {
        if rng.bool() {
            rng.i64(..)
        } else {
            rng.i64(-3..10)
        }
    };
    let ordinary = |rng: &mut Rng| rng.f64() * 8.0 - 4.0;
    let special = |rng: &mut Rng| match rng.u8(0..200) {
        0 => f64::NAN,
        1 => f64::INFINITY,
        2 => f64::NEG_INFINITY,
        // Halves give ties, zeros, and cases that round to even.
        _ => f64::from(rng.i8(-6..7)) / 2.0,
    };
    macro_rules! types {
        ($add:ident, $draws:expr, $($T:ty)*) => {
            for draw in $draws {
                $(each_layout::<$T, _>(cases, $add, draw);)*
            }
        };
    }
    types!(integers, [integer], i8 i16 i32 i64 u8 u16 u32 u64);
    types!(floats, [ordinary, special], f16 bf16 f32 f64);
    types!(bools, [Rng::bool], bool);
    cases.judge();
}
