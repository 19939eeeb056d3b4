use super::{Axis, Broadcast, Broadcasted, Dim, Join, Joined, Same, Shape};

/// The last dimension of a product's left side is `K`, the inner one of its right side.
#[diagnostic::on_unimplemented(
    message = "cannot multiply these matrices: the left has `{Self}` columns, but the right has `{K}` rows",
    label = "the two lengths must be equal",
    note = "`t()` swaps the rows and columns of either side",
    note = "`concat`, `pad` and `slice` give a `Dyn` with no name: `into_dyn::<AXIS, Name>()` names it"
)]
pub trait Inner<K>: Dim {}

#[diagnostic::do_not_recommend]
impl<K: Dim> Inner<K> for K {}

/// The shape can be multiplied by `R` as a matrix.
///
/// | Left          | Right         | Result                      |
/// |---------------|---------------|-----------------------------|
/// | `[.., K]`     | `[K]`         | `[..]`                      |
/// | `[.., K]`     | `[K, N]`      | `[.., N]`                   |
/// | `[a.., M, K]` | `[b.., K, N]` | `[broadcast(a, b).., M, N]` |
#[diagnostic::on_unimplemented(
    message = "cannot multiply `{Self}` by `{R}` as matrices",
    note = "`*` multiplies by a scalar, or element by element"
)]
pub trait Matmul<R>: Shape {
    /// The shape of the product.
    type Output: Shape;
}

impl<S: Axis<-1, Dim: Inner<K>>, K> Matmul<(K,)> for S {
    type Output = S::Without;
}

impl<S: Axis<-1, Dim: Inner<K>>, K, N: Dim> Matmul<(K, N)> for S {
    type Output = S::With<N>;
}

macro_rules! batched {
    () => {};
    ($first:ident $($B:ident)*) => {
        impl<S, $first, $($B,)* K, N, M, Batch> Matmul<($first, $($B,)* K, N)> for S
        where
            S: Axis<-1, Dim: Inner<K>, Without: Axis<-1, Dim = M, Without = Batch>>,
            Batch: Broadcast<($first, $($B,)*), Output: Join<(M, N)>>,
        {
            type Output = Joined<Broadcasted<Batch, ($first, $($B,)*)>, (M, N)>;
        }
        batched!($($B)*);
    };
}
batched!(B0 B1 B2 B3 B4 B5);

/// The last `N` axes of the shape are the first `N` of `R`, so `tensordot` can sum over them.
#[diagnostic::on_unimplemented(
    message = "the last {N} axes of `{Self}` are not the first {N} of `{R}`",
    label = "those must be equal, and the result have at most eight axes",
    note = "`einsum!` sums over any axes"
)]
pub trait Contract<const N: usize, R>: Shape {
    /// The other axes of both.
    type Contracted: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Join<R>, R> Contract<0, R> for S {
    type Contracted = Joined<S, R>;
}

macro_rules! contractions {
    ($($n:literal $axis:literal $fewer:literal,)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<S, R: Axis<0>, O: Shape> Contract<$n, R> for S
        where
            S: Axis<$axis, Dim: Same<R::Dim>, Without: Contract<$fewer, R::Without, Contracted = O>>,
        {
            type Contracted = O;
        }
    )*};
}
contractions!(1 -1 0, 2 -2 1, 3 -3 2, 4 -4 3, 5 -5 4, 6 -6 5, 7 -7 6, 8 -8 7,);
