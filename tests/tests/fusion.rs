//! `zip` over records, explicit kernels, inline arrays, and threads.

use std::thread;
use tensor::prelude::*;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    position: [f32; 2],
    charge: Option<i16>,
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Metres(f32);

fn bodies(rows: usize, columns: usize) -> Tensor<Body, Shape![_, _]> {
    Tensor::from_fn_shaped(shape![_ = rows, _ = columns], |[i, j]| Body {
        position: [i as f32, j as f32],
        charge: (j % 3 == 0).then_some((i + j) as i16),
    })
}

#[test]
fn zip_reads_and_writes_records_in_any_layout() {
    let moved = |body: Body, Metres(step)| Body {
        position: [body.position[0] + step, body.position[1]],
        charge: body.charge.map(|charge| -charge),
    };
    for (rows, columns) in [(0, 3), (1, 1), (3, 67), (67, 3)] {
        let steps = Tensor::from_fn_shaped(shape![_ = columns], |[j]| Metres(j as f32));
        let (dense, turned) = (bodies(rows, columns), bodies(columns, rows));
        for x in [
            dense.view().into_strided(),
            dense.view().flip::<1>(),
            turned.t(),
        ] {
            let expected =
                Tensor::from_fn_shaped(x.shape(), |[i, j]| moved(x.get([i, j]), steps.get([j])));
            assert_eq!(zip((x, &steps)).map(moved), expected);

            let mut target = x.flip::<0>().to_dense().flip::<0>();
            zip((&steps,)).update(&mut target, moved);
            assert_eq!(target, expected);

            let charged = zip((x,)).map(|body| body.charge.is_some());
            assert!(
                charged
                    .iter()
                    .eq(x.iter().map(|body| body.charge.is_some()))
            );
        }
        let doubled = zip((&steps,)).map(|Metres(step)| Metres(2.0 * step));
        assert!(
            doubled
                .iter()
                .eq((0..columns).map(|j| Metres(2.0 * j as f32)))
        );
    }
}

struct Blend<T>(T);

impl<T: Number> Kernel<T, 3> for Blend<T> {
    #[inline(always)]
    fn apply(&self, [a, b, c]: [Lanes<T>; 3]) -> Lanes<T> {
        (a.less(b) ^ c.equal(self.0)).select(a * self.0 + b, (-a / b).maximum(c))
    }
}

/// `.ci/run` repeats this at each SIMD level.
#[test]
fn a_kernel_agrees_with_a_plain_loop() {
    let mut rng = fastrand::Rng::with_seed(2);
    for len in (0..70).chain([1031]) {
        let mut draw =
            |rows| Tensor::from_fn_shaped(shape![_ = rows, _ = len + 1], |_| rng.i32(-4..5));
        let (a, b, c) = (draw(2), draw(4), draw(1));
        let a = a.slice::<1>(1..);
        let b = b.step_by::<0>(2).slice::<1>(1..).flip::<1>();
        let c = c.index_axis::<0>(0).slice::<0>(1..);
        let inputs = |[i, j]: [usize; 2]| (a[[i, j]], b[[i, j]], c[[j]]);

        let expected = Tensor::from_fn_shaped(a.shape(), |index| match inputs(index) {
            (a, b, c) if (a < b) != (c == 3) => a * 3 + b,
            (a, b, c) => (-a).checked_div(b).unwrap_or(0).max(c),
        });
        assert_eq!(zip((&a, &b, &c)).run(&Blend(3)), expected);

        let (x, y, z) = (a.astype::<f32>(), b.astype::<f32>(), c.astype::<f32>());
        let found = zip((&x, &y, &z)).run(&Blend(3.0));
        let expected = Tensor::from_fn_shaped(a.shape(), |index| match inputs(index) {
            (a, b, c) if (a < b) != (c == 3) => (a * 3 + b) as f32,
            (0, 0, _) => f32::NAN,
            (a, b, c) => (-a as f32 / b as f32).max(c as f32),
        });
        assert!(
            found
                .iter()
                .zip(&expected)
                .all(|(a, b)| a == b || a.is_nan() && b.is_nan()),
            "{found}\n{expected}"
        );
    }
}

#[test]
fn arrays_have_arithmetic() {
    let mut a = Array::from([[1i8, 2], [3, 127]]);
    assert_eq!(a + a.view().t(), Array::from([[2, 5], [5, -2]]));
    assert_eq!(12 / a - 1, Array::from([[11, 5], [3, -1]]));
    a *= tensor![1, 0].unsqueeze::<1>();
    assert_eq!(-a, Array::from([[-1, -2], [0, 0]]));
}

/// Large enough for the `rayon` feature to split, with which `.ci/run` repeats it.
#[test]
fn large_work_agrees_with_a_plain_loop() {
    let x = Tensor::<u32, Shape![3, 517, 1031]>::arange();
    let turned = x.view().permute::<2, 0, 1>().flip::<0>();
    let expected = Tensor::<u32, Shape![1031, 3, 517]>::from_fn(|[k, i, j]| x[[i, j, 1030 - k]]);
    assert!(turned.to_dense() == expected && x.clone() == x);
    assert!(
        (turned + &expected)
            .iter()
            .eq(expected.iter().map(|x| 2 * x))
    );
    assert!((x.clone() + 1).iter().eq(1..=x.len() as u32));
    assert!(
        zip((turned,))
            .map(|x| (x, x % 2 == 0))
            .iter()
            .eq(expected.iter().map(|x| (x, x % 2 == 0)))
    );
}

#[test]
fn small_work_stays_on_its_thread() {
    let caller = thread::current().id();
    let here =
        zip((Tensor::<f32, Shape![50_000]>::zeros(),)).map(|_| thread::current().id() == caller);
    assert_eq!(here.count_true(), 50_000);
}

#[cfg(feature = "rayon")]
#[test]
fn large_work_reaches_another_thread() {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::{Duration, Instant};

    // Each thread waits in its first cell for the other, so the test does not depend on timing.
    let (seen, start) = (AtomicUsize::new(0), Instant::now());
    let meet = |_| {
        seen.fetch_or(1 << rayon::current_thread_index().unwrap(), Relaxed);
        while seen.load(Relaxed) != 0b11 {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "one thread has all the work"
            );
            thread::yield_now();
        }
        true
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build()
        .unwrap();
    let met = pool.install(|| zip((Tensor::<f64, Shape![500_000]>::zeros(),)).map(meet));
    assert_eq!(met.count_true(), 500_000);
}
