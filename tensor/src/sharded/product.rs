//! Matrix products.

use super::moves::Plan;
use super::regions::Region;
use super::tensor::Sharded;
use crate::element::Element;
use crate::kernels::matmul::matmul;
use crate::scalar::Number;
use crate::shape::{self, Dim, Dyn, Layout, Matmul, Shape};
use crate::storage::Storage;
use crate::tensor::{Tensor, View};

/// A sharded matrix that can be multiplied by `R`. The trait is sealed.
///
/// | Left, split by | Right | Result | Communication |
/// |---|---|---|---|
/// | rows | a whole matrix or vector | split by rows | none |
/// | rows | split by rows | split by rows | the right's blocks go round a ring |
/// | columns | split by rows | whole, on every rank | the partial products are added up |
///
/// In the last two, each block's product is rounded to the element type before it is added, and may
/// overflow there.
#[diagnostic::on_unimplemented(
    message = "cannot multiply `{Self}` by `{R}`",
    label = "the inner lengths must agree, and the splits be rows × whole, rows × rows or columns × rows",
    note = "`resplit` changes the axis that is split"
)]
pub trait Product<R>: Multiply<R> {
    /// The product.
    type Output;

    #[doc(hidden)]
    #[track_caller]
    fn __multiply(&self, right: R) -> Self::Output;
}

pub trait Multiply<R> {}

/// The block as a matrix of run-time lengths, so that one product serves all shapes.
fn matrix<T: Number>(cells: &Tensor<T, (Dyn,)>, sizes: [usize; 2]) -> View<'_, T, (Dyn, Dyn)> {
    cells
        .view()
        .with_shape(shape::from_sizes(&sizes))
        .expect("the cells are the block")
}

/// The rows and the columns of a matrix, or of a vector as a column.
#[track_caller]
fn check_inner(left: [usize; 2], right: &[usize]) -> [usize; 2] {
    assert!(
        left[1] == right[0],
        "cannot multiply {left:?} by {right:?} as matrices: their run-time lengths differ"
    );
    [right[0], right.get(1).map_or(1, |&columns| columns)]
}

/// The shape of the product of `left` and `right`.
fn product_shape<O: Shape>(left: [usize; 2], columns: usize) -> O {
    shape::from_sizes(&[left[0], columns][..O::RANK])
}

/// A matrix or a vector, which is all that the right side may be.
pub trait Factor: Shape {}

impl<K: Dim> Factor for (K,) {}
impl<K: Dim, N: Dim> Factor for (K, N) {}

macro_rules! products {
    ($($and:tt)?) => {
        products!(@impl [B: Storage, L: Layout] 0, $($and)? Tensor<T, R, B, L> => Sharded<T, <(M, K) as Matmul<R>>::Output, 0>, rows_by_whole);
        products!(@impl [] 0, $($and)? Sharded<T, R, 0> => Sharded<T, <(M, K) as Matmul<R>>::Output, 0>, rows_by_rows);
        products!(@impl [] 1, $($and)? Sharded<T, R, 0> => Tensor<T, <(M, K) as Matmul<R>>::Output>, columns_by_rows);
    };
    (@impl [$($generics:tt)*] $split:literal, $Right:ty => $Output:ty, $f:ident) => {
        impl<T: Number, M: Dim, K: Dim, R: Factor, $($generics)*> Multiply<$Right> for Sharded<T, (M, K), $split> {}

        #[diagnostic::do_not_recommend]
        impl<T: Number, M: Dim, K: Dim, R: Factor, $($generics)*> Product<$Right> for Sharded<T, (M, K), $split>
        where
            (M, K): Matmul<R>,
        {
            type Output = $Output;

            #[allow(clippy::needless_borrow)]
            fn __multiply(&self, right: $Right) -> $Output {
                $f(self, &right)
            }
        }
    };
}
products!();
products!(&);

#[track_caller]
fn rows_by_whole<T: Number, M: Dim, K: Dim, R: Shape, O: Shape>(
    left: &Sharded<T, (M, K), 0>,
    right: &Tensor<T, R, impl Storage, impl Layout>,
) -> Sharded<T, O, 0> {
    let sizes = left.shape.sizes();
    let [_, columns] = check_inner(sizes, right.sizes().as_ref());
    let shape = (Dyn::<()>::new(left.block().len()), Dyn::<()>::new(columns));
    let local = Tensor::from_kernel(shape, |c| {
        matmul(c, &left.local().erased(), &right.erased())
    });
    Sharded::new(&left.team, product_shape(sizes, columns), local)
}

/// Each rank holds one block of the right side at a time, and passes it on to the rank before.
#[track_caller]
fn rows_by_rows<T: Number, M: Dim, K: Dim, R: Shape, O: Shape>(
    left: &Sharded<T, (M, K), 0>,
    right: &Sharded<T, R, 0>,
) -> Sharded<T, O, 0> {
    let (team, sizes) = (&left.team, left.shape.sizes());
    team.check_is(&right.team);
    let whole @ [inner, columns] = check_inner(sizes, right.shape.sizes().as_ref());
    let held = |rank: usize, step: usize| team.block(inner, (rank + step) % team.size());
    let rows = matrix(&left.cells, [left.block().len(), inner]);
    let partial = |step, cells: &Tensor<T, (Dyn,)>| {
        let positions = held(team.rank(), step);
        rows.slice::<1>(positions.clone())
            .matmul(matrix(cells, [positions.len(), columns]))
    };
    let (mut sums, mut passed) = (partial(0, &right.cells), None::<Tensor<T, (Dyn,)>>);
    for step in 1..team.size() {
        let plan = Plan {
            call: format_args!("step {step} of `matmul` of {sizes:?} by {whole:?}"),
            cells: inner * columns,
            from: &|rank| Region::new(&whole, 0, held(rank, step - 1)),
            to: &|rank| vec![Region::new(&whole, 0, held(rank, step))],
            fill: None,
        };
        let shape = (Dyn::new(held(team.rank(), step).len() * columns),);
        let next = team.moved(passed.as_ref().unwrap_or(&right.cells).view(), shape, plan);
        sums += partial(step, passed.insert(next));
    }
    Sharded::new(team, product_shape(sizes, columns), sums)
}

#[track_caller]
fn columns_by_rows<T: Number, M: Dim, K: Dim, R: Shape, O: Shape>(
    left: &Sharded<T, (M, K), 1>,
    right: &Sharded<T, R, 0>,
) -> Tensor<T, O> {
    let (sizes, own) = (left.shape.sizes(), left.block().len());
    left.team.check_is(&right.team);
    let whole @ [_, columns] = check_inner(sizes, right.shape.sizes().as_ref());
    left.team.agree(
        format_args!("`matmul` of the columns of {sizes:?} by {whole:?}"),
        0,
    );
    let partial = matrix(&left.cells, [sizes[0], own]).matmul(matrix(&right.cells, [own, columns]));
    left.team
        .all_sum(partial)
        .with_shape(product_shape(sizes, columns))
        .expect("these are the cells of the product")
}

impl<T: Element, S: Shape, const A: isize> Sharded<T, S, A> {
    /// The matrix product. It is collective if the right side is sharded too. [`Product`] lists the
    /// splits that go together.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::*};
    /// Team::threads(2, |team| {
    ///     let x = Sharded::<i32, Shape![3, 2], 0>::from_fn(team, |[i, j]| (2 * i + j) as i32);
    ///     assert_eq!(x.matmul(tensor![1, 10]).all_gather(), tensor![10, 32, 54]);
    ///     assert_eq!(x.clone().permute::<1, 0>().matmul(&x), tensor![[20, 26], [26, 35]]);
    /// });
    /// ```
    #[must_use]
    #[track_caller]
    pub fn matmul<R>(&self, right: R) -> <Self as Product<R>>::Output
    where
        Self: Product<R>,
    {
        self.__multiply(right)
    }
}
