//! What has no rule panics on the user's line, and what has no gradient to lose is allowed.

use tensor::grad::grad;
use tensor::linalg::{self, Norm};
use tensor::nn::{KeyValueCache, PackedConv2d, PackedLinear, Window};
use tensor::{Array, Complex, Device, futhark, prelude::*, random::Rng, safetensors};
use tests::assert_panics;

type Square = Tensor<f64, Shape![2, 2]>;

macro_rules! rows {
    ($($NAME:ident: |$x:ident, $v:ident, $plain:ident| $($code:expr;)*),*) => {$(
        pub const $NAME: &[(&str, fn(Square))] = &[$((stringify!($code), |x| {
            #[allow(unused_mut, unused_variables)]
            let ($v, mut $x, mut $plain) = (x.view().index_axis::<0>(0).to_dense(), x, Square::eye());
            let _ = $code;
        })),*];
    )*};
}

rows! {
    REFUSED: |x, v, plain|
    x.sum();
    x.t().mean();
    x.prod();
    x.var();
    x.std();
    x.var_corrected(1.0);
    x.std_corrected(1.0);
    x.max();
    x.min();
    x.nansum();
    x.nanmean();
    x.median();
    x.t().quantile(0.1);
    x.logsumexp();
    x.sum_as::<f32>();
    v.dot(&v);
    tensor![1.0, 2.0].dot(&v);
    x[[0, 0]];
    x.get([0, 0]);
    x.sum_all().item();
    x.as_slice();
    x.iter();
    x.indexed_iter();
    x.view().into_iter();
    x.to_vec();
    x.to_nested();
    x.to_array();
    x.map(|x| x);
    x.filter_map(Some);
    zip((&plain, &x)).map(|a, b| a + b);
    zip((&x,)).update(&mut plain, |a, b| a + b);
    zip((&plain,)).update(&mut x, |a, b| a + b);
    zip((&x,)).run(&Twice);
    x += 1.0;
    plain -= &x;
    plain *= x.sum_all();
    x[[0, 0]] = 1.0;
    x.set([0, 0], 1.0);
    x.view_mut().fill(0.0);
    x.for_each_mut(|x| *x = 0.0);
    x.as_mut_slice();
    x.assign(1.0);
    plain.assign(&x);
    x.assign_where(true, 0.0);
    plain.assign_where(true, &x);
    x.index_add::<0>(tensor![0], 1.0);
    plain.index_add::<0>(tensor![0, 0], &x);
    plain.put_along_axis::<0>(tensor![[0, 1], [1, 0]], &x);
    x.into_dyn::<0, ()>().push(tensor![1.0, 2.0]);
    plain.into_dyn::<0, ()>().extend(&x);
    x.nest::<2>();
    Tensor::<(f64, f64), _>::from_fields((x, plain));
    Array::<f64, Shape![2, 2]>::eye() + &x;
    Array::<f64, Shape![2, 2]>::eye().matmul(&x);
    linalg::solve(Array::<f64, Shape![2, 2]>::eye(), &v);
    linalg::lstsq(&x, &v);
    linalg::pinv(&x);
    linalg::pinv_with(&x, 0.1);
    linalg::matrix_power(&x, 2);
    linalg::matrix_norm(&x, Norm::Nuclear);
    linalg::qr(&x);
    linalg::qr_full(&x);
    linalg::svd(&x);
    linalg::svd_full(&x);
    linalg::svdvals(&x);
    linalg::eigh(&x);
    linalg::eigvalsh(&x);
    x.to_complex();
    plain.to_complex().scale(&x);
    x.rfft::<1>(Default::default());
    x.fft::<0>(Default::default());
    x.ifft::<0>(Default::default());
    x.fftn::<0>(Default::default());
    x.ifftn::<0>(Default::default());
    x.ihfft::<1>(Default::default());
    x.rfftn::<0>(Default::default());
    PackedLinear::new(&x);
    PackedLinear::new(&plain).bias(&v);
    PackedLinear::new(&plain).forward(&x);
    PackedConv2d::new(reshape!(x, [1, 1, 2, 2]), Window::new());
    KeyValueCache::new(Const::<1>, Const::<2>).append(reshape!(x, [1, 2, 2]), reshape!(plain, [1, 2, 2]));
    tensor![0.5].histogram_with_edges(v.sort::<0>());
    Rng::new(0).weighted(shape![1], &v);
    futhark::to_binary(&x);
    futhark::to_binary(&vec![x.t()]);
    x.into_dlpack();
    safetensors::to_vec(&(plain, [x]));
    x.into_shared().into_dlpack_columns();,

    CONSTANT: |x, v, plain|
    (x.len(), x.is_empty(), x.sizes(), x.shape(), x.strides());
    (x.equal(&v), x.not_equal(1.0), x.less(&x), x.less_equal(x.sum_all()), plain.greater(&x), x.greater_equal(0.0));
    (x.is_nan(), x.is_finite(), x.is_infinite(), x.signbit(), x.nonzero());
    (x.isclose(&v, 0.0, 0.0), x.allclose(&v, 0.0, 0.0), x.assert_allclose(&x, 0.0, 0.0), x == plain);
    (x.argmax(), x.argmin(), x.argmax_axis::<0>(), x.argmin_axis::<0>(), x.argmax_keep::<0>(), x.argmin_keep::<0>());
    (x.argsort::<0>(), x.argsort_descending::<0>(), v.searchsorted(&x), v.searchsorted_right(&x), x.isin(&v));
    (x.histogram(2, 0.0..=1.0), x.astype::<i32>(), x.sum_axis_as::<0, i64>(), linalg::matrix_rank(&x));
    x.to_device(Device::cpu());
    (format!("{x} {x:?} {}", v.table()), x.detach().sum());
}

struct Twice;

impl Kernel<f64, 1> for Twice {
    fn apply(&self, [x]: [Lanes<f64>; 1]) -> Lanes<f64> {
        x + x
    }
}

fn recording(work: fn(Square)) -> Square {
    let (_, gradient) = grad(&mut tensor![[2.0, 1.0], [1.0, 3.0]], |x| {
        work(&*x * 1.0);
        x.sum_all()
    });
    gradient
}

#[test]
fn an_operation_without_a_rule_panics_on_the_users_line() {
    let passes = |&&(_, work): &&(&str, fn(Square))| {
        work(tensor![[2.0, 1.0], [1.0, 3.0]]);
        std::panic::catch_unwind(|| assert_panics("this would lose a gradient", || recording(work)))
            .is_ok()
    };
    let failed = Vec::from_iter(REFUSED.iter().filter(|row| !passes(row)).map(|row| row.0));
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn what_has_no_gradient_is_allowed() {
    for &(code, work) in CONSTANT {
        assert_eq!(recording(work), Square::ones(), "{code}");
    }
}

#[test]
fn complex_parts_have_no_mark() {
    let z = Tensor::<Complex<f64>, Shape![2]>::full(Complex::new(3.0, 4.0));
    assert_eq!(
        grad(&mut tensor![1.0, 1.0], |x| (z.abs() * &*x).sum_all()).1,
        tensor![5.0, 5.0]
    );
}
