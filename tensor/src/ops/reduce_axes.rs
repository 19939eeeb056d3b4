//! Reductions over several axes, as one over an axis that they are merged into.

use crate::element::Element;
use crate::kernels::DynView;
use crate::kernels::geometry::too_large;
use crate::shape::{self, Dyn, Layout, Shape, Strided};
use crate::storage::Storage;
use crate::tensor::{Tensor, View};

/// Reduces over the axes that an [einops](https://einops.rocks) pattern drops.
///
/// The pattern and the lengths are those of [`rearrange!`](crate::rearrange), and a `1` on the right
/// makes the result broadcast. The reduction is the name of any method that has an `_axis` form, with
/// its arguments if it has some: `sum`, `max`, `all`, `std_corrected(1.0)`, `quantile(0.9)`.
///
/// It borrows the tensor, and copies it first only if the dropped axes do not lie together in memory.
///
/// ```
/// use tensor::{prelude::*, reduce};
///
/// let images = Tensor::<f32, Shape![2, 3, 4, 4]>::arange();
/// let means: Tensor<f32, Shape![3]> = reduce!(images, "n c h w -> c", mean);
/// assert_eq!(means, tensor![31.5, 47.5, 63.5]);
///
/// let pooled = reduce!(tensor![[1, 5, 2, 0], [3, 4, 9, 1]], "h (w p) -> w", max, p = 2);
/// assert_eq!(pooled, tensor![5, 9]);
/// ```
#[macro_export]
macro_rules! reduce {
    ($tensor:expr, $($pattern_and_more:tt)*) => {
        $crate::__private::reduce!($crate, ($tensor), $($pattern_and_more)*)
    };
}

/// A view whose axes have been merged into three.
pub(super) type Grouped<'a, T> = View<'a, T, (Dyn, Dyn, Dyn), Strided>;

/// Shows `f` the cells with each group of axes as one. They are copied unless the strides allow that.
#[track_caller]
pub(super) fn with_groups<T: Element, R>(
    cells: &DynView<'_, T>,
    groups: [&[usize]; 3],
    f: impl FnOnce(Grouped<'_, T>) -> R,
) -> R {
    let ordered = cells.permute(&groups.concat());
    let copy;
    let merged = match ordered.merged(&groups.map(<[usize]>::len)) {
        Some(merged) => merged,
        None => {
            let length = |group: &[usize]| {
                shape::checked_count(&Vec::from_iter(
                    group.iter().map(|&axis| cells.sizes()[axis]),
                ))
            };
            let [Some(a), Some(b), Some(c)] = groups.map(length) else {
                too_large(cells.sizes())
            };
            copy = Tensor::copy_of(&ordered);
            copy.view().into_marked_erased().reshaped(&[a, b, c])
        }
    };
    f(View::from_erased(&merged))
}

/// Has `reduce` remove the middle of three axes, which is made of the `dropped` ones.
#[track_caller]
pub(super) fn over_axes<T: Element, U: Element>(
    cells: &DynView<'_, T>,
    dropped: &[usize],
    reduce: impl FnOnce(Grouped<'_, T>) -> Tensor<U, (Dyn, Dyn)>,
) -> Tensor<U, (Dyn, Dyn)> {
    let kept = Vec::from_iter((0..cells.sizes().len()).filter(|axis| !dropped.contains(axis)));
    let (before, after) = kept.split_at(kept.partition_point(|axis| Some(axis) < dropped.last()));
    with_groups(cells, [before, dropped, after], reduce)
}

/// The step of `reduce!` that leaves the axes `kept`.
#[track_caller]
pub fn reduce_axes<T: Element, U: Element, R: Shape>(
    tensor: View<'_, T, impl Shape, impl Layout>,
    dropped: &[usize],
    kept: R,
    reduce: impl FnOnce(Grouped<'_, T>) -> Tensor<U, (Dyn, Dyn)>,
) -> Tensor<U, R> {
    let reduced = over_axes(&tensor.into_marked_erased(), dropped, reduce);
    reduced
        .with_shape(kept)
        .expect("a reduction keeps the other axes")
}

/// The last step of `reduce!`, whose result is dense whatever the pattern.
#[track_caller]
pub fn owned<T: Element, S: Shape>(
    tensor: Tensor<T, S, impl Storage, impl Layout>,
) -> Tensor<T, S> {
    tensor.into_dense()
}
