//! Each rule on dense, strided and broadcast operands. `peer.rs` runs the same rows in PyTorch.

use crate::{Flat, check_slopes, flat};
use tensor::grad::Params;
use tensor::linalg::{self, Norm, Triangle};
use tensor::nn::Window;
use tensor::{einsum, prelude::*, random::Rng, reduce};

/// The cells of `a`, `b`, `x`, `w` and `m`, and as many again.
#[derive(Clone, Params)]
pub struct Cells(pub [Flat; 5]);

pub const SHAPES: [[usize; 4]; 5] = [
    [1, 1, 4, 6],
    [1, 1, 4, 6],
    [2, 2, 5, 6],
    [4, 2, 2, 3],
    [1, 2, 3, 3],
];

impl Cells {
    pub fn new(mut draw: impl FnMut(usize) -> Flat) -> Self {
        Self(SHAPES.map(|sizes| draw(2 * sizes.iter().product::<usize>())))
    }

    /// Values away from zero and one.
    pub fn smooth(row: &Row) -> Self {
        let mut rng = Rng::new(3);
        Self::new(|len| {
            let sizes = rng.uniform::<f64, _>(shape![_ = len]) * 0.7 + 0.15;
            rng.bernoulli(shape![_ = len], if row.is_positive { 1.0 } else { 0.5 })
                .select(&sizes, -&sizes)
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Order {
    Dense,
    Strided,
    Broadcast,
}

fn laid_out(
    cells: &Flat,
    [n, c, h, w]: [usize; 4],
    order: Order,
) -> View<'_, f64, Shape![_, _, _, _], Strided> {
    let shaped = |[n, c, h, w]: [usize; 4]| {
        cells
            .view()
            .slice::<0>(..n * c * h * w)
            .reshape_to(shape![_ = n, _ = c, _ = h, _ = w])
            .unwrap()
    };
    match order {
        Order::Dense => shaped([n, c, h, w]).into_strided(),
        _ => shaped([n, c, 2 * w, h])
            .step_by::<2>(2)
            .flip::<3>()
            .transpose(),
    }
}

pub struct Operands<'a> {
    a: View<'a, f64, Shape![4, 6], Strided>,
    b: View<'a, f64, Shape![4, 6], Strided>,
    x: View<'a, f64, Shape![2, 2, 5, 6], Strided>,
    w: View<'a, f64, Shape![4, 2, 2, 3], Strided>,
    m: View<'a, f64, Shape![2, 3, 3], Strided>,
}

pub struct Row {
    pub rust: &'static str,
    pub torch: &'static str,
    is_positive: bool,
    run: fn(Operands<'_>) -> Flat,
}

impl Row {
    pub fn run(&self, cells: &Cells, order: Order) -> Flat {
        let wholes = [0, 1, 2, 3, 4].map(|at| laid_out(&cells.0[at], SHAPES[at], order));
        let rows = wholes.map(|whole| whole.index_axis::<2>(1).unsqueeze::<2>());
        let [a, b, x, w, m] = [0, 1, 2, 3, 4].map(|at| match order {
            Order::Broadcast if at > 0 => rows[at].broadcast_to(wholes[at].shape()),
            _ => wholes[at],
        });
        let [a, b] = [a, b].map(|one| slice!(one, [0, 0, .., ..]).try_into_shape().unwrap());
        let (x, w, m) = (
            x.try_into_shape().unwrap(),
            w.try_into_shape().unwrap(),
            m.index_axis::<0>(0).try_into_shape().unwrap(),
        );
        (self.run)(Operands { a, b, x, w, m })
    }
}

macro_rules! rows {
    ($a:ident $b:ident $g:ident $x:ident $w:ident $m:ident; $($torch:literal $($positive:ident)? => $rust:expr;)*) => {
        pub const ROWS: &[Row] = &[$(Row {
            rust: stringify!($rust),
            torch: $torch,
            is_positive: !stringify!($($positive)?).is_empty(),
            #[allow(unused_variables)]
            run: |Operands { a: $a, b: $b, x: $x, w: $w, m: $m }| {
                let $g = $b.index_axis::<0>(2);
                flat($rust)
            },
        }),*];
    };
}

type Matrices = Tensor<f64, Shape![2, 3, 3]>;

/// Well conditioned, and positive definite in its lower triangle.
fn steady(m: View<'_, f64, Shape![2, 3, 3], Strided>) -> Matrices {
    m + Tensor::<f64, Shape![3, 3]>::eye() * 6.0
}

fn holes(a: View<'_, f64, Shape![4, 6], Strided>) -> Tensor<f64, Shape![4, 6]> {
    Tensor::<bool, Shape![4, 6]>::from_fn(|[i, j]| (i + j) % 3 == 0).select(f64::NAN, a)
}

// An empty string is a row that PyTorch has no twin of.
rows! { a b g x w m;
    "a + b" => a + b;
    "a - g" => a - g;
    "g - a" => g - a;
    "a * b" => a * b;
    "a[:, :1] * g" => slice!(a, [.., 0]).unsqueeze::<1>() * g;
    "a / b" => a / b;
    "2 / a - a * 3 + (1 - b)" => 2.0 / a - a * 3.0 + (1.0 - b);
    "a * b[1, 2] + b[0, 0] / a" => a * slice!(b, [1, 2]) + slice!(b, [0, 0]) / a;
    "-a" => -a;
    "a.fmod(b)" => a % b;
    "a.remainder(b)" => a.remainder(b);
    "a.pow(b)" positive => a.pow(b);
    "a.pow(2) + b.pow(3)" => a.pow(2.0) + b.pow(3.0);
    "a.maximum(b)" => a.maximum(b);
    "a.minimum(g)" => a.minimum(g);
    "a.clamp(-0.5, 1)" => a.clamp(-0.5, 1.0);
    "a.atan2(b)" => a.atan2(b);
    "a.hypot(b)" => a.hypot(b);
    "a.logaddexp(b)" => a.logaddexp(b);
    "a.copysign(b)" => a.copysign(b);
    "" => a.nextafter(b);
    "" => (a * 3.0).cost_derivative(b * 3.0);
    "a.floor() + a.ceil() + a.round() + a.trunc() + a.sign()" => a.floor() + a.ceil() + a.round() + a.trunc() + a.sign();
    "" => a.floor_divide(b) + a.relu_derivative();
    "a.abs()" => a.abs();
    "a.square()" => a.square();
    "a.sqrt()" positive => a.sqrt();
    "a.reciprocal()" => a.reciprocal();
    "a.exp()" => a.exp();
    "a.expm1()" => a.expm1();
    "a.log()" positive => a.ln();
    "a.log1p()" => a.log1p();
    "a.log2()" positive => a.log2();
    "a.log10()" positive => a.log10();
    "a.sin()" => a.sin();
    "a.cos()" => a.cos();
    "a.tan()" => a.tan();
    "a.asin()" => a.asin();
    "a.acos()" => a.acos();
    "a.atan()" => a.atan();
    "a.sinh()" => a.sinh();
    "a.cosh()" => a.cosh();
    "a.tanh()" => a.tanh();
    "a.asinh()" => a.asinh();
    "(a + 2).acosh()" => (a + 2.0).acosh();
    "a.atanh()" => a.atanh();
    "a.erf()" => a.erf();
    "a.relu()" => a.relu();
    "a.sigmoid()" => a.sigmoid();
    "F.gelu(a)" => a.gelu();
    "F.gelu(a, approximate='tanh')" => a.gelu_tanh();
    "F.silu(a)" => a.silu();
    "torch.where(b > 0, a, g)" => b.greater(0.0).select(a, g);
    "torch.where(a > 0, a, 2.0)" => a.greater(0.0).select(a, 2.0);

    "a" => a.to_dense().clone().into_shared().into_dense().astype::<f64>().into_strided().try_into_dense().unwrap();
    "a.T" => a.view().t().transpose().t();
    "x.permute(2, 0, 3, 1).flip(1)" => x.permute::<2, 0, 3, 1>().flip::<1>();
    "a[1:3, ::2]" => a.slice::<0>(1..3).step_by::<1>(2);
    "a[::3, 1:3]" => a.step_by_const::<0, 3>().narrow::<1>(1, Const::<2>).into_dyn::<0, ()>().try_into_shape::<Shape![2, 2]>().unwrap();
    "a[:, -1]" => slice!(a, [.., -1]).unsqueeze::<0>().squeeze::<0>();
    "a.unfold(1, 3, 1)" => a.windows::<1, 3>();
    "a.unfold(0, 2, 1)" => a.windows_const::<0, 2>();
    "g.expand(3, 6)" => g.broadcast_to(shape![3, 6]);
    "a.reshape(2, 12).T" => reshape!(a.to_dense().flatten().reshape::<Shape![24]>(), [2, 12]).t();
    "x.reshape(2, 2, 5, 3, 2).permute(0, 3, 1, 2, 4)" => rearrange!(x, "n c h (w p) -> n w c h p", p = 2);
    "x" => x.split_axis::<3, Shape![2, 3]>().to_dense().merge_axes::<3>().reshape_to(shape![_ = 120]).unwrap();
    "a[:1].exp() * a[1:]" => { let (top, rest) = a.to_dense().split_at::<0>(1); top.index_axis::<0>(0).exp() * rest };
    "a[:, 0] * a[:, 1]" => a.iter_axis::<1>().take(2).fold(Tensor::<f64, Shape![4]>::ones(), |all, column| all * column);
    "a[:, 2:4]" => a.chunks_exact::<1, 2>().0.nth(1).unwrap();
    "m.diagonal(0, 1, 2)" => m.diagonal();
    "a.diagonal(1)" => a.diagonal_at(1);
    "a.diag_embed()" => a.diag_embed();
    "x.tril(1) + 2 * x.triu(-1)" => x.tril(1) + x.triu(-1) * 2.0;
    "torch.cat([a, b[:, :2]], 1)" => a.concat::<1>(slice!(b, [.., ..2]));
    "torch.cat([torch.ones(4, 6), a])" => Tensor::<f64, Shape![4, 6]>::ones().concat_to::<0, 8>(a);
    "torch.cat([a, b, a], 1)" => [a, b, a].concat_all::<1>();
    "torch.stack([a, b], 2)" => [a, b].stack::<2>();
    "torch.stack([a, b], 1)" => [a, b].stack::<1>();
    "torch.fft.ifftshift(torch.fft.fftshift(x, 2), 3)" => x.fftshift::<2>().ifftshift::<3>();
    "a.roll(2, 1)" => a.roll::<1>(2);
    "F.pad(x, (0, 0, 1, 2), value=3)" => x.pad::<2>(1, 2, 3.0);
    "F.pad(a, (2, 0))" => a.pad_const::<1, 2, 0>(0.0);
    "a.tile(2, 3)" => a.tile::<0>(2).tile_const::<1, 3>();
    "a.repeat_interleave(2, 0).repeat_interleave(3, 1)" => a.repeat::<0>(2).repeat_const::<1, 3>();
    "a.repeat_interleave(torch.tensor([2, 0, 1, 3]), 0)" => a.repeat_each::<0>(tensor![2, 0, 1, 3]);
    "torch.stack(torch.meshgrid(g, a[:, 0], indexing='xy'))" => <[_; 2]>::from(g.meshgrid(slice!(a, [.., 0]))).stack::<0>();
    "a[torch.tensor([[3, 0], [-1, 3]])]" => a.take::<0>(tensor![[3i32, 0], [-1, 3]]);
    "x[:, :, [4, 4, 1]]" => x.take::<2>(tensor![4u8, 4, 1]);
    "a.gather(1, torch.tensor([[0, 0], [5, 1], [2, 3], [5, 5]]))" => a.take_along_axis::<1>(tensor![[0, 0], [5, 1], [2, 3], [-1, 5]]);
    "a[:, g > 0]" => a.compress::<1>(g.greater(0.0));
    "torch.zeros(4).double().index_add(0, torch.tensor([1, 3, 1, 0, 1, 3]), g)" => tensor![1, 3, 1, 0, 1, 3].bincount_weighted(g, 0);
    "a.sort(dim=0, stable=True)[0]" => a.sort::<0>();
    "a.sort(dim=1, descending=True, stable=True)[0]" => a.sort_descending::<1>();
    "a.sort(dim=1, descending=True, stable=True)[0][:, :2]" => a.top_k::<1, 2>().0;
    "a.sort(dim=0, descending=True, stable=True)[0][:3]" => a.top_k_dyn::<0>(3).0;
    "" => a.unique() + a.unique_all().values;

    "a.sum() * b.mean()" => a.sum_all() * b.mean_all();
    "x.sum(1)" => x.sum_axis::<1>();
    "x.sum(2, True) * x.mean(3, True)" => x.sum_keep::<2>() * x.mean_keep::<3>();
    "a.mean(0) + a.sum(0)" => a.mean_axis::<0>() + a.sum_axis_as::<0, f64>();
    "a.prod(0) + a.prod(1, True)" => a.prod_axis::<0>() + a.prod_keep::<1>();
    "a.var(0, False) + a.var(1, False, True)" => a.var_axis::<0>() + a.var_keep::<1>();
    "a.std(0, False) + a.std(1, False, True)" => a.std_axis::<0>() + a.std_keep::<1>();
    "a.var(1) + a.std(1)" => a.var_corrected_axis::<1>(1.0) + a.std_corrected_axis::<1>(1.0);
    "x.amax(2)" => x.max_axis::<2>();
    "a.amax(1, True) + a.amin(0) + b.amin(1, True)" => a.max_keep::<1>() + a.min_axis::<0>() + b.min_keep::<1>();
    "holes(a).nansum(0) + holes(b).nansum(1, True)" => holes(a).nansum_axis::<0>() + holes(b).nansum_keep::<1>();
    "holes(a).nanmean(0) + holes(b).nanmean(1, True)" => holes(a).nanmean_axis::<0>() + holes(b).nanmean_keep::<1>();
    "a.quantile(0.5, 0) + a.quantile(0.5, 1, True)" => a.median_axis::<0>() + a.median_keep::<1>();
    "a.quantile(0.3, 0) + a.quantile(1, 1, True)" => a.quantile_axis::<0>(0.3) + a.quantile_keep::<1>(1.0);
    "x.mean((0, 2))" => reduce!(x, "n c h w -> c w", mean);
    "x.amax((1, 3)).T" => reduce!(x, "n c h w -> h n", max);
    "x.cumsum(2)" => x.cumsum::<2>();
    "a.cumprod(0) + a.cumprod(1)" => a.cumprod::<0>() + a.cumprod::<1>();
    "a.diff(dim=1)" => a.diff::<1>();

    "a @ b.T" => a.matmul(b.t());
    "a.T @ b" => a.t().matmul(b);
    "a @ g" => a.matmul(g);
    "g @ a.T" => g.matmul(a.t());
    "g @ a[0]" => g.matmul(slice!(a, [0, ..]));
    "x @ a.T" => x.matmul(a.t());
    "x @ g" => x.matmul(g);
    "a @ x.mT" => a.matmul(x.t());
    "x[:, :1] @ x[0].mT" => slice!(x, [.., 0, .., ..]).unsqueeze::<1>().matmul(slice!(x, [0, .., .., ..]).t());
    "torch.einsum('nchw,iw->inh', x, a)" => einsum!("nchw,iw->inh", x, a);
    "torch.einsum('ij,ik,k->kj', a, b, g)" => einsum!("ij,ik,k->kj", a, b, g);
    "torch.einsum('bii,bij->jb', m, m)" => einsum!("bii,bij->jb", m, m);
    "torch.tensordot(w, m[:, :2], 3)" => w.tensordot::<3, _>(slice!(m, [.., ..2, ..]));

    "a.softmax(0) + a.softmax(1)" => a.softmax::<0>() + a.to_dense().softmax::<1>();
    "a.log_softmax(0) + a.log_softmax(1)" => a.log_softmax::<0>() + a.log_softmax::<1>();
    "x.logsumexp(2)" => x.logsumexp_axis::<2>();
    "F.cross_entropy(a, torch.tensor([5, 0, 2, 2]), reduction='none')" => a.cross_entropy(tensor![5u8, 0, 2, 2]);
    "F.layer_norm(a.T, [4], eps=0.01).T" => a.layer_norm::<0>(0.01);
    "F.layer_norm(x, [6], g, a[0])" => x.layer_norm_affine(g, slice!(a, [0, ..]), 1e-5);
    "F.rms_norm(x, [6], g, 0.01)" => x.rms_norm(g, 0.01);
    "F.conv2d(x, w, None, 1, 1)" => x.conv2d::<1, 1>(w);
    "F.conv2d(x, w, None, 2, 3)" => x.conv2d::<2, 3>(w);
    "F.conv2d(x, w, None, (1, 3), (2, 1), (3, 2))" => x.conv2d_with(w, Window::new().stride::<1, 3>().pad::<2, 1>().dilation::<3, 2>());
    "F.conv2d(x, w[:, :1], groups=2)" => x.conv2d_with(slice!(w, [.., ..1, .., ..]), Window::new().groups::<2>());
    "F.conv1d(x[:, :, 0], w[:, :, 0], None, 2, 1)" => x.index_axis::<2>(0).conv1d::<2, 1>(w.index_axis::<2>(0));
    "F.conv1d(x[:, :, 0], w[:, :, 0], dilation=2)" => x.index_axis::<2>(0).conv1d_with(w.index_axis::<2>(0), Window::new().dilation::<2, 2>());
    "F.max_pool2d(x, 2, 2)" => x.max_pool2d::<2, 2>();
    "F.max_pool2d(x, 3, (2, 1), 1)" => x.max_pool2d_with(shape![3, 3], Window::new().stride::<2, 1>().pad::<1, 1>());
    "F.avg_pool2d(x, 3, 1)" => x.avg_pool2d::<3, 1>();
    "F.avg_pool2d(x, (2, 3), 2, 1)" => x.avg_pool2d_with(shape![2, 3], Window::new().stride::<2, 2>().pad::<1, 1>());
    "attend(x, a, b[:, :3])" => x.attention(a, slice!(b, [.., ..3]));
    "attend(a, b, a, is_causal=True)" => a.causal_attention(b, a);
    "attend(a, x, x, x[0, 0, :, :4].T > 0)" => a.masked_attention(x, x, slice!(x, [0, 0, .., ..4]).t().greater(0.0));
    "attend(x, a, b, g[:4])" => x.biased_attention(a, b, slice!(g, [..4]));

    "L.solve(steady(m), a[:3])" => linalg::solve(steady(m), slice!(a, [..3, ..])).unwrap();
    "L.solve(steady(m), g[:3].expand(2, 3))" => linalg::solve(steady(m), slice!(g, [..3])).unwrap();
    "L.solve(steady(m)[0], m)" => linalg::solve(steady(m).index_axis::<0>(0), m).unwrap();
    "L.solve_triangular(steady(m), m, upper=False)" => linalg::solve_triangular(steady(m), m, Triangle::Lower).unwrap();
    "L.solve_triangular(steady(m), m, upper=True)" => linalg::solve_triangular(steady(m), m, Triangle::Upper).unwrap();
    "L.inv(steady(m))" => linalg::inv(steady(m)).unwrap();
    "L.cholesky(steady(m).tril() + m.tril(-1).mT)" => linalg::cholesky(steady(m)).unwrap();
    "determinant(m)" => linalg::det(m);
    "L.det(steady(m)[1])" => linalg::det(steady(m).index_axis::<0>(1));
    "L.slogdet(steady(m))[1]" => linalg::slogdet(steady(m)).1;
    "m.diagonal(0, 1, 2).sum(1)" => linalg::trace(m);
    "L.cross(m, g[:3].expand(2, 3, 3))" => linalg::cross(m, slice!(g, [..3]));
    "L.vector_norm(a, 2, 1) + L.vector_norm(b, 1, 1)" => linalg::vector_norm(a, 2.0) + linalg::vector_norm(b, 1.0);
    "L.vector_norm(a, 3, 1) + L.vector_norm(b, torch.inf, 1)" => linalg::vector_norm(a, 3.0) + linalg::vector_norm(b, f64::INFINITY);
    "L.matrix_norm(x)" => linalg::matrix_norm(x, Norm::Frobenius).unwrap();
}

#[test]
fn each_rule_matches_finite_differences() {
    for row in ROWS {
        for order in [Order::Dense, Order::Strided, Order::Broadcast] {
            check_slopes(
                &format!("{}, {order:?}", row.rust),
                &Cells::smooth(row),
                &|cells| row.run(cells, order),
            );
        }
    }
}
