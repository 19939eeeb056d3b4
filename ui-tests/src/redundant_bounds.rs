//! Each operation under bounds that repeat what other bounds imply.
//!
//! With `T: Element + Float`, rustc no longer sees that the leaves of `T` are `T`. Its optimiser has
//! crashed on that while inlining a closure of ours. It optimises these functions although nothing
//! calls them, since the workspace builds this package at `opt-level = 3`.

use tensor::prelude::*;
use tensor::{Bitwise, Element, Float, Integer, Kernel, Lanes, Number, Real, Scalar};

type Matrix<T> = Tensor<T, Shape![4, 4]>;

macro_rules! under {
    ($bounds:tt |$x:ident| $($name:ident: $body:expr;)*) => {$(under!(@one $bounds $x $name $body);)*};
    (@one [$($bounds:tt)*] $x:ident $name:ident $body:expr) => {
        #[allow(missing_docs, unused_mut, unused_variables)]
        pub fn $name<T: $($bounds)*>(mut $x: Matrix<T>) {
            let _ = std::hint::black_box($body);
        }
    };
}

struct Sum;

impl<T: Element + Number> Kernel<T, 2> for Sum {
    fn apply(&self, [a, b]: [Lanes<T>; 2]) -> Lanes<T> {
        a + b
    }
}

under! { [Element + Scalar + Number + Float] |x|
    constructors: (Matrix::<T>::zeros(), Matrix::<T>::ones(), Matrix::<T>::eye(), Matrix::<T>::arange());
    from_values: (Matrix::full(T::ONE), Matrix::from_fn(|index| x[index]), Matrix::from_vec(x.to_vec()));
    from_slices: (View::<T, Shape![16]>::from_slice(x.as_slice()).is_ok(), x.as_mut_slice().len());
    totals: (x.sum_all(), x.mean_all(), x.detach().len());
    cells: (x.get([0, 0]), x.set([0, 1], T::ONE), x.iter().count(), x.indexed_iter().last());
    updates: (x.fill(T::ONE), x.for_each_mut(|cell| *cell += T::ONE), x.assign(T::ZERO));
    copies: (x.t().to_dense(), x.clone(), x.to_array(), x.to_nested(), x.into_shared().into_dense());
    cuts: (x.view().flip::<0>().step_by::<1>(2).to_vec(), x.view().windows::<0, 2>().to_vec());
    pieces: (x.view().iter_axis::<0>().count(), x.view().chunks_exact::<0, 2>().0.count());
    joins: (x.concat::<0>(&x), [&x, &x].stack::<0>(), x.roll::<0>(1), x.pad::<0>(1, 1, T::ONE));
    picks: (x.take::<0>(tensor![0i64]), x.take_along_axis::<0>(x.argmax_keep::<0>().to_dense()));
    nesting: x.nest::<4>().unnest();
    borrowed_operators: (&x + &x, &x - x.t(), &x * T::ONE, &x / x.t(), &x % &x, -&x);
    owned_operators: (x.clone() + &x, &x * x.clone(), -x);
    assigning_operators: { x += T::ONE; x *= Matrix::<T>::ones(); x };
    comparisons: (x.less(&x), x.equal(T::ONE), x.is_nan(), x.is_finite(), x.is_infinite(), x == x.t());
    choices: (x.is_nan().select(&x, T::ONE), x.view().maximum(&x), x.clamp(T::ZERO, T::ONE));
    functions: x.view().exp().ln().sqrt().abs().square().tanh().erf().floor().ceil().round();
    angles: (x.view().sin(), x.t().cos(), x.pow(T::ONE));
    activations: x.view().relu().sigmoid().gelu().relu_derivative().cost_derivative(&x);
    softmax: (x.view().softmax::<0>(), x.softmax::<1>());
    layer_norm: x.view().layer_norm::<1>(1e-5);
    conversions: (x.astype::<f32>().astype::<T>(), x.astype::<T>());
    whole_reductions: (x.sum(), x.prod(), x.mean(), x.var(), x.max(), x.min(), x.argmax(), x.argmin());
    axis_reductions: (x.sum_axis::<0>(), x.prod_axis::<0>(), x.var_keep::<1>(), x.min_axis::<1>());
    scans: x.cumsum::<0>();
    products: (x.matmul(&x), x.view().unsqueeze::<0>().matmul(x.t()), x.sum_axis::<0>().dot(x.sum_axis::<1>()));
    arrays: (x.to_array().matmul(&x), x.to_array() + T::ONE, Tensor::from(x.to_array()));
    maps: (x.map(|cell| (cell, cell)).into_fields(), zip((&x, &x)).map(|a, b| a + b));
    in_place_maps: zip((x.clone(),)).update(&mut x, |a, b| a + b);
    kernels: zip((&x, &x)).run(&Sum);
    sorts: (x.sort::<0>(), x.argsort_descending::<1>(), x.top_k::<0, 2>(), x.median(), x.quantile_axis::<0>(0.5));
    groups: (x.unique_all(), x.isin(&x), x.sum_axis::<0>().searchsorted(&x), x.histogram(2, 0.0..=1.0));
    masks: (x.compress::<0>(tensor![true, false, true, true]), x.nonzero(), x.assign_where(x.is_nan(), T::ONE));
    scatters: (x.index_add::<0>(tensor![0], T::ONE), x.put_along_axis::<0>(x.argmax_keep::<0>(), T::ONE));
    other_sums: (x.nansum(), x.nanmean_axis::<0>(), x.sum_as::<f64>(), x.map(Some).mean_some());
    growing: { let mut y = [&x].concat_all::<0>(); y.push(x.sum_axis::<0>()); y.extend(&x); y };
    more_functions: (x.view().log1p().tan().asinh().sign().trunc(), x.view().atan2(&x), x.view().nextafter(&x), x.signbit());
    floored: (x.view().floor_divide(&x), x.view().remainder(&x), x.allclose(&x, 0.0, 0.0), x.assert_allclose(&x, 0.0, 0.0));
    deviations: (x.std(), x.std_corrected_axis::<0>(1.0), x.cumprod::<0>(), x.diff::<1>());
    bands: (x.tril(0), x.diag_embed(), x.tile::<0>(2), x.repeat_each::<0>(tensor![1, 0, 2, 1]), x.diagonal());
    grids: Tensor::<T, Shape![3]>::linspace(T::ZERO, T::ONE).meshgrid(x.sum_axis::<0>());
    contractions: (tensor::einsum!("ij,jk->ki", x, x), tensor::reduce!(x, "i j ->", max), x.tensordot::<2, _>(&x));
    draws: { let mut rng = tensor::random::Rng::new(0); (rng.normal::<T, _>(x.shape()), rng.weighted(x.shape(), x.flatten())) };
    scores: (x.log_softmax::<0>(), x.logsumexp(), x.logsumexp_axis::<1>(), x.cross_entropy(tensor![0, 1, 2, 3]));
    norms: (x.layer_norm_affine(x.sum_axis::<0>(), x.sum_axis::<0>(), 0.0), x.rms_norm(x.sum_axis::<0>(), 0.0), x.silu().gelu_tanh());
    pools: (x.max_pool2d::<2, 2>(), x.avg_pool2d::<3, 1>());
    exchange: (tensor::futhark::to_binary(&x).is_ok(), x.to_string(), x.into_dlpack());
}

under! { [Element + Scalar + Number + Bitwise + Integer] |x|
    bits: (&x & x.t(), &x | T::ONE, x.clone() ^ &x, !&x, &x << &x, &x >> T::ONE);
    integer_products: (x.matmul(&x), x.sum_axis::<0>(), x.cumsum::<1>());
    bins: (x.bincount(0), x.bincount_weighted(&x, 0));
    as_indices: (x.take::<0>(&x), x.take_along_axis::<0>(&x));
}

under! { [Element + Scalar + Number + Float + Real] |x|
    convolutions: { let x = reshape!(x, [1, 1, 4, 4]); (x.conv2d::<1, 1>(&x), x.view().index_axis::<0>(0).conv1d::<1, 0>(x.view().index_axis::<0>(0))) };
    attention: (x.attention(&x, &x), x.causal_attention(&x, &x), x.masked_attention(&x, &x, x.is_nan()));
}
