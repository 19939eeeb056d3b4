//! `einsum!` beside a plain loop over every name.

use tensor::{einsum, prelude::*};
use tests::assert_panics;

/// An operand's lengths, and its cells in row-major order.
type Plain = (Vec<usize>, Vec<i64>);

fn plain<S: Shape>(x: &Tensor<i64, S, impl Storage, impl Layout>) -> Plain {
    (x.sizes().as_ref().into(), x.to_vec())
}

fn by_loops(pattern: &str, operands: &[Plain]) -> Plain {
    let (inputs, output) = pattern.split_once("->").unwrap();
    let mut lengths = [1; 26];
    for (names, (sizes, _)) in inputs.split(',').zip(operands) {
        names
            .bytes()
            .zip(sizes)
            .for_each(|(name, &len)| lengths[usize::from(name - b'a')] = len);
    }
    let sizes = Vec::from_iter(output.bytes().map(|name| lengths[usize::from(name - b'a')]));
    let mut cells = vec![0; sizes.iter().product()];
    for mut number in 0..lengths.iter().product() {
        let index = lengths.map(|len| {
            let rest = number / len;
            std::mem::replace(&mut number, rest) % len
        });
        let place = |names: &str| {
            names
                .bytes()
                .map(|name| usize::from(name - b'a'))
                .fold(0, |at, name| at * lengths[name] + index[name])
        };
        cells[place(output)] += inputs
            .split(',')
            .zip(operands)
            .map(|(names, (_, cells))| cells[place(names)])
            .product::<i64>();
    }
    (sizes, cells)
}

#[test]
fn every_kind_of_pattern_agrees() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..12 {
        let n = [3, 1, 0, 2][round % 4];
        let mut cube = || Tensor::from_fn_shaped(shape![_ = n, _ = n, _ = 4], |_| rng.i64(-9..10));
        let (a, b) = (cube(), cube());
        let (a, b) = match round % 3 {
            0 => (a.view().into_strided(), b.view().into_strided()),
            1 => (a.view().permute::<1, 0, 2>(), b.view().flip::<2>()),
            _ => (a.view().step_by::<2>(2), b.view().slice::<2>(1..3)),
        };
        let (m, v) = (a.sum_axis::<2>(), b.sum_axis::<0>().sum_axis::<0>());
        macro_rules! check {
            ($($pattern:literal $($operand:ident)*;)*) => {$(
                assert_eq!(plain(&einsum!($pattern, $($operand),*)), by_loops($pattern, &[$(plain(&$operand)),*]), $pattern);
            )*};
        }
        check! {
            "ijk->kij" a; "ijk->j" a; "ijk->" a; "iik->ki" a; "ii->" m; "ijk->ki" a;
            "ij,jkl->ikl" m a; "bik,bjk->bij" a b; "ijk,jik->" a b; "ijk,ijk->ijk" a b; "ijk,ijk->j" a b;
            "k,ij->jki" v m; "ijk,lmk->mjli" a b; "iik,jlm->lk" a b; "ijk,k->" a v;
            "ij,jk,kl->il" m m m; "ijk,k,ij->i" a v m; "k,ijk,jlm,m->il" v a b v; "ij,ij,ij->j" m m m;
        }
        assert_eq!(
            plain(&a.tensordot::<1, _>(&v)),
            by_loops("ijk,k->ij", &[plain(&a), plain(&v)])
        );
        assert_eq!(
            plain(&m.tensordot::<2, _>(b)),
            by_loops("ij,ijk->k", &[plain(&m), plain(&b)])
        );
    }
}

#[test]
fn generic_lengths_words_arrays_and_scalars() {
    fn scores<B: Dim, const D: usize>(
        q: View<f32, Shape![(B), D]>,
    ) -> Tensor<f32, Shape![(B), (B)]> {
        einsum!("query depth, key depth, -> query key", q, q, 0.5)
    }
    assert_eq!(
        scores(tensor![[1.0, 2.0], [3.0, 4.0]].view()),
        tensor![[2.5, 5.5], [5.5, 12.5]]
    );
    assert_eq!(
        einsum!("i,i->", Array::from([1, 2]), &tensor![3, 4]).item(),
        11
    );
}

/// From the left, the first product would have 10¹² cells.
#[test]
fn the_smallest_product_goes_first() {
    let v = Tensor::<i32, Shape![1_000_000]>::ones();
    assert_eq!(einsum!("i,j,j->i", v, v, v)[[7]], 1_000_000);
}

#[test]
fn run_time_lengths_are_compared() {
    let x = crate::Matrix::<f32>::zeros_shaped(shape![_ = 2, _ = 3]);
    assert_panics(
        "the axis `j` has length 3 in operand 1 of `einsum!`, but 2 in operand 2",
        || einsum!("ij,jk->ik", x, x),
    );
}
