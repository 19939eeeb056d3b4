//! Each operation at a usual size and at ten times that, for `docs/limits.md`.

use crate::harness::Suite;
use std::hint::black_box;
use tensor::{
    arrow, einsum, fft::Norm, linalg, parquet, prelude::*, random::Rng, sharded::Sharded,
    sharded::Team,
};

#[derive(Clone, Copy, Element)]
struct Row {
    id: i64,
    price: f64,
    size: Option<u16>,
}

const MILLION: usize = 1_000_000;

fn floats(len: usize) -> Tensor<f32, Shape![_]> {
    Rng::new(0).normal(shape![_ = len])
}

fn table(len: usize) -> Tensor<Row, Shape![_]> {
    floats(len).map(|x| Row {
        id: (x * 1e4) as i64,
        price: x.into(),
        size: (x > 0.0).then_some(1),
    })
}

pub fn rows(suite: &mut Suite) {
    // The inputs are made of `$n`, which is 1 and then 10.
    macro_rules! cases {
        ($n:ident; $($name:literal: $inputs:pat = $make:expr => $work:expr;)*) => {$(
            suite.growth_row(concat!("growth, ", $name), &|$n| {
                let $inputs = $make;
                Box::new(move || drop(black_box($work)))
            });
        )*};
    }
    let images = |n| Rng::new(0).normal::<f32, _>(shape![_ = 8 * n, 32, 56, 56]);
    let filters = || Tensor::<f32, Shape![32, 32, 3, 3]>::ones();
    let tokens = |n| Rng::new(0).normal::<f32, _>(shape![4, _ = 1000 * n, 64]);
    cases! { n;
        "sort": x = floats(MILLION * n) => x.sort::<0>();
        "argsort": x = floats(MILLION * n) => x.argsort::<0>();
        "top_k": x = floats(MILLION * n) => x.top_k::<0, 50>();
        "median": x = floats(MILLION * n) => Tensor::<f32, ()>::full(x.median());
        "unique": x = floats(MILLION * n) => x.unique_all();
        "isin": x = floats(MILLION * n) => x.isin(&x);
        "push": len = MILLION * n => (0..len).fold(floats(0), |mut x, at| { x.push(at as f32); x });
        "sort_by_key": x = table(MILLION * n) => x.sort_by_key(|row| (row.id, row.price));
        "compress": x = table(MILLION * n) => x.compress::<0>(x.fields().size.is_some());
        "Arrow, both ways": x = table(MILLION * n) => arrow::from_record_batch::<Tensor<Row, Shape![_]>>(&arrow::to_record_batch(&x).unwrap()).unwrap();
        "Parquet, save": x = table(MILLION * n) => parquet::to_vec(&x).unwrap();
        "Parquet, load": x = parquet::to_vec(&table(MILLION * n)).unwrap() => parquet::from_slice::<Tensor<Row, Shape![_]>>(&x).unwrap();
        "normal": len = MILLION * n => floats(len);
        "permutation": len = MILLION * n => Rng::new(0).permutation(shape![_ = len]);
        "rfft": x = floats(MILLION * n) => x.rfft::<0>(Norm::Backward);
        "solve": x = Rng::new(0).normal::<f64, _>(shape![_ = 10_000 * n, 8, 8]) => linalg::solve(&x, &x).unwrap();
        "lstsq": x = Rng::new(0).normal::<f64, _>(shape![_ = 20_000 * n, 20]) => linalg::lstsq(&x, x.view().index_axis::<1>(0)).unwrap();
        "einsum": x = tokens(n) => einsum!("hsd,hse->de", &x, &x);
        "conv2d": (x, w) = (images(n), filters()) => x.conv2d::<1, 1>(&w);
        "attention": x = tokens(n) => x.causal_attention(&x, &x);
        "sharded sort": x = floats(MILLION * n) => Team::threads(2, |team| Sharded::<f32, _, 0>::from_fn_shaped(team, x.shape(), |at| x[at]).sort::<0>().block());
    }
    #[cfg(feature = "grad")]
    {
        use tensor::grad::grad;
        cases! { n;
            "grad of conv2d": mut model = (images(n), filters()) => grad(&mut model, |(x, w)| x.conv2d::<1, 1>(&*w).sum_all());
            "grad of attention": mut x = tokens(n) => grad(&mut x, |x| x.causal_attention(&*x, &*x).sum_all());
            "grad of a loop": mut x = Rng::new(0).normal::<f32, _>(shape![_ = 10_000 * n, 8]) => grad(&mut x, |x| {
                x.view().iter_axis::<0>().fold(Tensor::<f32, Shape![8]>::zeros(), |state, row| (state + row).tanh()).sum_all()
            });
        }
    }
}
