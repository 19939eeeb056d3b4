//! Enforces the manual's table of accuracy on hostile lanes, at each SIMD level and in each layout.

mod families;
mod reference;

use crate::kernels::testing::at_every_level;
use crate::scalar::{Float, Scalar, cast};
use families::{Columns, Family, in_each_layout, limits};
use fastrand::Rng;
use half::{bf16, f16};
use reference::{Precise, moments, sum};

/// The results that are within an error bound of an exact one.
#[derive(Clone, Copy, Debug)]
struct Allowed {
    least: f64,
    most: f64,
}

impl Allowed {
    /// Within `epsilons × scale`, and `underflows` of the least positive value, of the type that `T`
    /// adds in. Then rounded to `T`, which may overflow.
    fn around<T: Float>(exact: Precise, epsilons: f64, scale: Precise, underflows: f64) -> Self {
        let [epsilon, least, _] = limits(T::Wide::TYPE);
        let error = Precise::of(epsilons * epsilon) * scale.abs() + Precise::of(underflows * least);
        let [least, most] = [exact - error, exact + error].map(|x| cast(cast::<_, T>(x.rounded())));
        Self { least, most }
    }

    #[track_caller]
    fn check<T: Float>(self, found: impl IntoIterator<Item = T>, what: &str, case: &str) {
        for x in found.into_iter().map(cast::<T, f64>) {
            let Self { least, most } = self;
            assert!(
                least <= x && x <= most,
                "{what} of {case}: {x:e} is not in {least:e}..={most:e}"
            );
        }
    }
}

/// A lane, and its name for a failure.
struct Case<T> {
    values: Vec<T>,
    exact: Vec<Precise>,
    name: String,
}

impl<T: Float> Case<T> {
    fn new(family: Family, len: usize) -> Self {
        let values = family.lane(len, &mut Rng::with_seed(len as u64));
        Self {
            exact: values.iter().map(|&x| Precise::of(cast(x))).collect(),
            name: format!("{len} {} {family:?}", T::TYPE),
            values,
        }
    }

    fn everywhere(&self, test: impl Fn(Columns<'_, T>, &str)) {
        in_each_layout(&self.values, |x, layout| {
            at_every_level(|| test(x, &format!("{}, {layout}", self.name)));
        });
    }

    fn reductions(&self) {
        let (terms, len) = (self.exact.iter().copied(), self.exact.len() as f64);
        let (size, [mean, variance]) = (sum(terms.clone().map(Precise::abs)), moments(&self.exact));
        let total = Allowed::around::<T>(sum(terms.clone()), 50.0, size, 0.0);
        let mean = Allowed::around::<T>(mean, 50.0, size.over(Precise::of(len)), 1.0);
        let variance =
            Allowed::around::<T>(variance, 80.0, variance, variance.is_positive().into());
        let product = terms.fold(Precise::of(1.0), |product, x| product * x);
        let epsilons = len / 2.0 * f64::EPSILON / limits(T::Wide::TYPE)[0];
        let product = Allowed::around::<T>(product, epsilons, product, 0.0);
        let extremes = self
            .values
            .iter()
            .fold([self.values[0]; 2], |[least, most], &x| {
                [
                    if x < least { x } else { least },
                    if x > most { x } else { most },
                ]
            });
        let places = extremes.map(|x| self.values.iter().position(|&y| y == x).unwrap() as i64);
        self.everywhere(|x, case| {
            let lane = x.index_axis::<1>(0);
            total.check(x.sum_axis::<0>().iter().chain([lane.sum()]), "sum", case);
            mean.check(x.mean_axis::<0>().iter().chain([x.mean()]), "mean", case);
            variance.check(x.var_axis::<0>().iter().chain([x.var()]), "var", case);
            product.check(x.prod_axis::<0>().iter().chain([lane.prod()]), "prod", case);
            assert!([x.min_axis::<0>().get([0]), x.max()] == extremes, "{case}");
            assert_eq!(
                [x.argmin_axis::<0>(), x.argmax_axis::<0>()].map(|at| at.get([0])),
                places,
                "{case}"
            );
        });
    }

    fn products(&self) {
        let (terms, len) = (self.exact.iter().copied(), self.exact.len());
        let (total, size) = (sum(terms.clone()), sum(terms.clone().map(Precise::abs)));
        let squares = sum(terms.map(|x| x * x));
        let [dot, matmul] = [80.0, 300.0].map(|epsilons| {
            [(total, size), (squares, squares)]
                .map(|(exact, size)| Allowed::around::<T>(exact, epsilons, size, len as f64))
        });
        let ones = crate::tensor::Tensor::full_shaped((crate::shape::Dyn::new(len),), T::ONE);
        self.everywhere(|x, case| {
            let lane = x.index_axis::<1>(0);
            dot[0].check([lane.dot(&ones)], "dot with ones", case);
            dot[1].check([lane.dot(lane)], "dot with itself", case);
            matmul[0].check(ones.matmul(x).iter(), "ones times matrix", case);
            matmul[0].check(x.t().matmul(&ones).iter(), "matrix times ones", case);
            matmul[1].check(x.t().matmul(x).iter(), "matrix times itself", case);
        });
    }

    /// Checks each lane that `results` gives against `allowed`, cell by cell.
    fn each_cell<R: Iterator<Item = T>>(
        &self,
        what: &str,
        allowed: impl Iterator<Item = Allowed>,
        results: impl Fn(Columns<'_, T>) -> [R; 2],
    ) {
        let allowed: Vec<_> = allowed.collect();
        self.everywhere(|x, case| {
            for found in results(x) {
                assert_eq!(
                    allowed
                        .iter()
                        .zip(found)
                        .map(|(allowed, x)| allowed.check([x], what, case))
                        .count(),
                    allowed.len()
                );
            }
        });
    }

    fn lanewise(&self) {
        /// The last lane of an operation along the first axis, and along the last.
        macro_rules! both_ways {
            ($operation:ident($($argument:expr)?)) => {
                |x| {
                    let last = x.sizes()[1] - 1;
                    let down = x.$operation::<0>($($argument)?).index_axis::<1>(last).to_vec();
                    let along = x.transpose().$operation::<1>($($argument)?).index_axis::<0>(last).to_vec();
                    [down, along].map(Vec::into_iter)
                }
            };
        }
        let terms = self.exact.iter().copied();
        let sums = terms.clone().scan([Precise::ZERO; 2], |[total, size], x| {
            (*total, *size) = (*total + x, *size + x.abs());
            Some(Allowed::around::<T>(*total, 1.0, *size, 0.0))
        });
        self.each_cell("cumsum", sums, both_ways!(cumsum()));

        let [mean, variance] = moments(&self.exact);
        for epsilon in [0.0, 1e-12] {
            let deviation = (variance + Precise::of(epsilon)).sqrt();
            let allowed = terms.clone().map(|x| {
                if !variance.is_positive() {
                    return Allowed {
                        least: 0.0,
                        most: 0.0,
                    };
                }
                let (y, typical) = ((x - mean).over(deviation), variance.sqrt().over(deviation));
                // The mean of subnormal values is itself rounded, and `1 / √epsilon` magnifies that.
                let underflows = if epsilon > 0.0 {
                    epsilon.sqrt().recip()
                } else {
                    1.0
                };
                Allowed::around::<T>(y, 50.0, y.abs() + typical, underflows)
            });
            self.each_cell("layer_norm", allowed, both_ways!(layer_norm(epsilon)));
        }

        let scores = self.values.iter().map(|&x| cast::<T, f64>(x));
        let greatest = scores.clone().fold(f64::MIN, f64::max);
        let gaps = scores.map(|x| (greatest - x).min(1e4));
        let total = sum(gaps.clone().map(|gap| Precise::of((-gap).exp())));
        let allowed = gaps.map(|gap| {
            let y = Precise::of((-gap).exp()).over(total);
            Allowed::around::<T>(y, 12.0 + gap, y, 2.0)
        });
        self.each_cell("softmax", allowed, both_ways!(softmax()));
    }
}

/// Runs a method of [`Case`] on each family and type, and on some up to a length of ten million.
macro_rules! hostile {
    ($($test:ident: $method:ident, $longest:expr;)*) => {$(
        #[test]
        fn $test() {
            for family in Family::ALL {
                for len in [1, 2, 3, 10, 56, 131, 320, 1025, 4099, 70_001] {
                    Case::<f32>::new(family, len).$method();
                    Case::<f64>::new(family, len).$method();
                    if len < 5000 {
                        Case::<f16>::new(family, len).$method();
                        Case::<bf16>::new(family, len).$method();
                    }
                }
            }
            Case::<f32>::new($longest[0], 10_000_000).$method();
            Case::<f64>::new($longest[1], 1_000_003).$method();
        }
    )*};
}

hostile! {
    reductions_keep_their_bounds: reductions, [Family::Offset, Family::Constant];
    products_keep_their_bounds: products, [Family::Constant, Family::Offset];
    scans_and_normalisations_keep_their_bounds: lanewise, [Family::Outlier, Family::Constant];
}
