//! Sums of products over named axes, as a chain of matrix products.

use super::apply::binary;
use super::reduce_axes::{Grouped, over_axes, with_groups};
use crate::element::Element;
use crate::kernels::DynView;
use crate::scalar::{Number, Scalar};
use crate::shape::{self, Contract, Dyn, Layout, MAX_RANK, Shape};
use crate::storage::Storage;
use crate::tensor::trace::{Binary, Op};
use crate::tensor::{Operand, Tensor, View};

/// Multiplies tensors and sums over the axes that the pattern leaves out of the result.
///
/// Each operand's axes are named in order, and commas part the operands. A name is one letter, as in
/// NumPy. If some operand or the result has a space between two names, all names are words, as in
/// [`rearrange!`](crate::rearrange). A name that comes twice in an operand takes its diagonal.
///
/// Axes of one name must be equal, and none broadcasts. A wrong rank or length is caught at
/// `cargo check`. Operands are borrowed, and may have any strides. Each pair becomes one
/// [`matmul`](crate::Tensor::matmul), and the pair with the smallest product goes first.
///
/// # Panics
///
/// If run-time lengths differ, or if every order needs a step with more than eight axes.
///
/// ```
/// use tensor::{einsum, prelude::*};
///
/// let (a, v) = (tensor![[1, 2], [3, 4]], tensor![1, 10]);
/// assert_eq!(einsum!("ij,jk->ik", a, a), tensor![[7, 10], [15, 22]]);
/// assert_eq!(einsum!("i,ij,j->", v, a, v).item(), 451);
/// assert_eq!(einsum!("row column, column -> row", a, v), tensor![21, 43]);
/// assert_eq!(einsum!("ii->i", a), tensor![1, 4]);
/// ```
#[macro_export]
macro_rules! einsum {
    ($($pattern_and_operands:tt)*) => {
        $crate::__private::einsum!($crate, $($pattern_and_operands)*)
    };
}

/// An axis's name.
type Name = &'static str;

/// An operand, with a name for each axis.
pub struct Term<'a, T: Element> {
    cells: DynView<'a, T>,
    names: &'a [Name],
}

/// Borrows an operand of `einsum!`.
#[inline(always)]
pub fn operand<T: Element, X: Operand<T>>(x: &X) -> View<'_, T, X::Shape, X::Layout> {
    x.as_view()
}

/// Names the axes of an operand of `einsum!`.
#[inline(always)]
pub fn term<'a, T: Element>(
    view: View<'a, T, impl Shape, impl Layout>,
    names: &'a [Name],
) -> Term<'a, T> {
    Term {
        cells: view.into_marked_erased(),
        names,
    }
}

/// The result of `einsum!`, whose axes have these names and this shape.
#[track_caller]
pub fn einsum<T: Number, R: Shape>(
    terms: &[Term<'_, T>],
    names: &[Name],
    shape: R,
) -> Tensor<T, R> {
    let cells = evaluate(terms, names).with_shape(shape);
    cells.expect("the shape is that of the names")
}

/// A term whose names differ, or a result on the way.
struct Factor<'a, T: Element> {
    cells: Cells<'a, T>,
    axes: Vec<(Name, usize)>,
}

enum Cells<'a, T: Element> {
    Borrowed(DynView<'a, T>),
    Owned(Tensor<T, (Dyn,)>),
}

impl<'a, T: Number> Factor<'a, T> {
    /// Takes the diagonal of the axes that share a name.
    fn of(term: &Term<'a, T>) -> Self {
        let (mut cells, mut axes) = (term.cells, Vec::<(Name, usize)>::new());
        for (&name, &len) in term.names.iter().zip(term.cells.sizes()) {
            match axes.iter().position(|axis| axis.0 == name) {
                Some(first) => cells = cells.diagonal(first, axes.len()),
                None => axes.push((name, len)),
            }
        }
        Self {
            cells: Cells::Borrowed(cells),
            axes,
        }
    }

    fn view(&self) -> DynView<'_, T> {
        match &self.cells {
            Cells::Borrowed(cells) => *cells,
            Cells::Owned(cells) => cells
                .view()
                .into_marked_erased()
                .reshaped(&Vec::from_iter(self.axes.iter().map(|axis| axis.1))),
        }
    }

    fn place(&self, name: Name) -> Option<usize> {
        self.axes.iter().position(|axis| axis.0 == name)
    }

    fn places(&self, axes: &[(Name, usize)]) -> Vec<usize> {
        axes.iter().filter_map(|axis| self.place(axis.0)).collect()
    }

    fn axes_where(&self, test: impl Fn(Name) -> bool) -> Vec<(Name, usize)> {
        self.axes
            .iter()
            .copied()
            .filter(|axis| test(axis.0))
            .collect()
    }

    /// Sums over the axes that are not `needed`.
    #[track_caller]
    fn summed(self, needed: impl Fn(Name) -> bool) -> Self {
        let dropped = self.places(&self.axes_where(|name| !needed(name)));
        if dropped.is_empty() {
            return self;
        }
        let sums = over_axes(&self.view(), &dropped, |cells| cells.sum_axis::<1>());
        Self {
            cells: Cells::Owned(sums.into_flat()),
            axes: self.axes_where(needed),
        }
    }

    /// The axes of [`times`](Self::times): those of both, those of `self` and those of `other`.
    fn product_axes(&self, other: &Self, needed: impl Fn(Name) -> bool) -> [Vec<(Name, usize)>; 3] {
        [
            self.axes_where(|name| other.place(name).is_some() && needed(name)),
            self.axes_where(|name| other.place(name).is_none()),
            other.axes_where(|name| self.place(name).is_none()),
        ]
    }

    /// The product, summed over the shared axes that are not `needed`.
    #[track_caller]
    fn times(&self, other: &Self, needed: impl Fn(Name) -> bool) -> Self {
        let inner = self.axes_where(|name| other.place(name).is_some() && !needed(name));
        let [batch, rows, columns] = self.product_axes(other, needed);
        let left = [&batch, &rows, &inner].map(|axes| self.places(axes));
        let right = [&batch, &inner, &columns].map(|axes| other.places(axes));
        let product = with_groups(&self.view(), left.each_ref().map(Vec::as_slice), |a| {
            with_groups(&other.view(), right.each_ref().map(Vec::as_slice), |b| {
                multiply(a, b)
            })
        });
        Self {
            cells: Cells::Owned(product.into_flat()),
            axes: [batch, rows, columns].concat(),
        }
    }
}

#[track_caller]
fn multiply<T: Number>(a: Grouped<'_, T>, b: Grouped<'_, T>) -> Tensor<T, (Dyn, Dyn, Dyn)> {
    let ((batch, rows, inner), (_, _, columns)) = (a.shape(), b.shape());
    if inner != Dyn::new(1) {
        return a.matmul(b);
    }
    // With nothing to sum, a product of cells is faster than many small ones of matrices.
    let shape = (batch, rows, columns);
    binary(
        &Op::Binary(Binary::Mul),
        a.stretch(shape),
        b.stretch(shape),
        T::times,
    )
}

#[track_caller]
fn evaluate<T: Number>(terms: &[Term<'_, T>], result: &[Name]) -> Tensor<T, (Dyn,)> {
    check_lengths(terms);
    let own = |(at, term)| {
        let elsewhere = |name| {
            (terms.iter().enumerate())
                .any(|(other, term)| other != at && term.names.contains(&name))
        };
        Factor::of(term).summed(|name| result.contains(&name) || elsewhere(name))
    };
    let mut factors = Vec::from_iter(terms.iter().enumerate().map(own));
    while factors.len() > 1 {
        let needed = |pair: [usize; 2], name| {
            let mut others = factors
                .iter()
                .enumerate()
                .filter(|(at, _)| !pair.contains(at));
            result.contains(&name) || others.any(|(_, factor)| factor.place(name).is_some())
        };
        let cost = |&pair @ [i, j]: &[usize; 2]| {
            let axes = factors[i]
                .product_axes(&factors[j], |name| needed(pair, name))
                .concat();
            let cells = axes
                .iter()
                .fold(1usize, |cells, axis| cells.saturating_mul(axis.1));
            (axes.len() > MAX_RANK, cells)
        };
        let pairs = (1..factors.len()).flat_map(|j| (0..j).map(move |i| [i, j]));
        let pair @ [i, j] = pairs.min_by_key(cost).expect("two factors make a pair");
        assert!(
            !cost(&pair).0,
            "`einsum!` needs a step with more than {MAX_RANK} axes"
        );
        factors[i] = factors[i].times(&factors[j], |name| needed(pair, name));
        factors.remove(j);
    }
    let last = factors.pop().expect("`einsum!` has an operand");
    let order = Vec::from_iter(result.iter().filter_map(|name| last.place(name)));
    match last.cells {
        Cells::Owned(cells) if order.is_sorted() => cells,
        _ => Tensor::copy_of(&last.view().permute(&order)),
    }
}

#[track_caller]
fn check_lengths<T: Element>(terms: &[Term<'_, T>]) {
    let axes = (1..).zip(terms).flat_map(|(number, term)| {
        (term.names.iter().zip(term.cells.sizes())).map(move |(name, len)| (name, len, number))
    });
    for (name, len, number) in axes.clone() {
        if let Some((_, other, at)) = axes.clone().find(|axis| axis.0 == name && axis.1 != len) {
            panic!(
                "the axis `{name}` has length {len} in operand {number} of `einsum!`, but {other} in operand {at}"
            );
        }
    }
}

impl<T: Scalar, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// Multiplies by `other`, and sums over the last `N` axes of `self` and the first `N` of `other`.
    /// With `N` of 0 it is the outer product. [`einsum!`](crate::einsum) pairs any axes.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let x = Tensor::<i32, Shape![2, 2, 2]>::arange();
    /// assert_eq!(x.tensordot::<2, _>(tensor![[1, 0], [0, 1]]), tensor![3, 11]);
    /// assert_eq!(tensor![1, 2].tensordot::<0, _>(tensor![3, 4]), tensor![[3, 4], [6, 8]]);
    /// ```
    #[must_use]
    #[track_caller]
    #[doc(alias = "outer")]
    pub fn tensordot<const N: usize, R: Shape>(
        &self,
        other: impl Operand<T, Shape = R>,
    ) -> Tensor<T, S::Contracted>
    where
        T: Number,
        S: Contract<N, R>,
    {
        let other = other.as_view();
        let (cells, sizes) = contract(
            &self.view().into_marked_erased(),
            &other.into_marked_erased(),
            N,
        );
        cells
            .with_shape(shape::from_sizes(&sizes))
            .expect("the axes are only split")
    }
}

#[track_caller]
fn contract<T: Number>(
    a: &DynView<'_, T>,
    b: &DynView<'_, T>,
    count: usize,
) -> (Tensor<T, (Dyn, Dyn, Dyn)>, Vec<usize>) {
    let (left, right, kept) = (a.sizes(), b.sizes(), a.sizes().len() - count);
    assert!(
        left[kept..] == right[..count],
        "the last {count} axes of {left:?} are not the first {count} of {right:?}"
    );
    let axes: [usize; MAX_RANK] = std::array::from_fn(|axis| axis);
    let product = with_groups(a, [&[], &axes[..kept], &axes[kept..left.len()]], |a| {
        with_groups(b, [&[], &axes[..count], &axes[count..right.len()]], |b| {
            multiply(a, b)
        })
    });
    (product, [&left[..kept], &right[count..]].concat())
}
