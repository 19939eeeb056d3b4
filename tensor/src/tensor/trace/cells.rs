//! Cells whose scalar type is known only at run time: as an operation sees them, and as the tape keeps them.
#![allow(unsafe_code)]

use crate::element::{Element, Tree};
use crate::kernels::DynView;
use crate::kernels::geometry::Geometry;
use crate::scalar::{Scalar, ScalarType, cast, with_scalar};
use crate::shape::{self, Dyn, Layout, MAX_RANK, Shape};
use crate::storage::{Mark, Owners, WeakOwner};
use crate::tensor::{Tensor, View};
use std::marker::PhantomData;

/// Scalars that can be read for `'a`, and their mark. If that is live, they lie in the block of its node.
#[derive(Clone, Copy)]
pub struct Traced<'a> {
    pub(super) mark: Mark,
    pub(super) first: *mut u8,
    pub(super) scalar: ScalarType,
    pub(super) geometry: Geometry,
    borrow: PhantomData<&'a ()>,
}

impl<'a> Traced<'a> {
    /// The arguments are those of one view.
    #[cold]
    #[inline(never)]
    fn new(
        mark: Mark,
        (first, scalar): (*mut u8, Option<ScalarType>),
        sizes: &[usize],
        strides: &[isize],
    ) -> Self {
        let scalar = scalar.expect("only scalars meet a marked operand");
        Self {
            mark,
            first,
            scalar,
            geometry: Geometry::new(sizes, strides),
            borrow: PhantomData,
        }
    }

    /// # Safety
    ///
    /// The cells are `T`s, or `T` is an unsigned integer of their size.
    unsafe fn cells<T: Scalar>(&self, geometry: Geometry) -> DynView<'a, T> {
        // SAFETY: the callers pass the geometry of all or some of the cells, which are values of `T`.
        unsafe { DynView::new(self.first.cast(), geometry, geometry.dense_len()) }
    }
}

#[inline(always)]
pub(super) fn only_column<T: Element>(
    mut pointers: <T::Leaves as Tree>::Pointers,
) -> (*mut u8, Option<ScalarType>) {
    let mut first = std::ptr::null_mut();
    T::Leaves::visit(&mut pointers, 1, &mut |_, pointer| first = *pointer);
    (first, T::Leaves::SCALAR)
}

impl<'a, T: Element, S: Shape, L: Layout> View<'a, T, S, L> {
    #[inline(always)]
    pub(crate) fn traced(self) -> Traced<'a> {
        Traced::new(
            self.mark(),
            only_column::<T>(self.detach().pointers()),
            self.sizes().as_ref(),
            self.strides().as_ref(),
        )
    }
}

impl<'a, T: Element> DynView<'a, T> {
    /// So that `step!` takes it as it takes a tensor.
    pub(crate) fn view(&self) -> &Self {
        self
    }

    pub(crate) fn traced(&self) -> Traced<'a> {
        Traced::new(
            self.mark(),
            only_column::<T>(self.first()),
            self.sizes(),
            self.strides(),
        )
    }
}

/// Cells that a rule will read. Only the tape holds one, and it lends it only while its marks are live.
///
/// The cells are a copy, or those of a marked tensor, which the gate keeps from being written.
pub(crate) struct Kept {
    first: *mut u8,
    scalar: ScalarType,
    geometry: Geometry,
    _owner: Owners,
}

impl Kept {
    /// # Safety
    ///
    /// The cells lie in `block`, which is alive, and nothing writes them while the tape lives.
    pub(super) unsafe fn shared(
        first: *mut u8,
        scalar: ScalarType,
        geometry: Geometry,
        block: WeakOwner,
    ) -> Self {
        Self {
            first,
            scalar,
            geometry,
            // SAFETY: the block is alive.
            _owner: unsafe { block.upgrade() },
        }
    }

    /// A copy, in which an axis that repeats one cell still does.
    pub(super) fn copied(source: &Traced<'_>) -> Self {
        let (mut distinct, sizes) = (source.geometry, source.geometry.sizes());
        let repeats = |&axis: &usize| source.geometry.strides()[axis] == 0 && sizes[axis] > 1;
        (0..sizes.len())
            .filter(repeats)
            .for_each(|axis| distinct.narrow(axis, 0..1));
        let mut strides = [0; MAX_RANK];
        shape::dense_strides(distinct.sizes(), &mut strides);
        (0..sizes.len())
            .filter(repeats)
            .for_each(|axis| strides[axis] = 0);
        let geometry = Geometry::new(sizes, &strides[..sizes.len()]);
        // SAFETY: each type is an unsigned integer of the cells' size.
        let copy = unsafe {
            match source.scalar.size() {
                1 => Self::owning(Tensor::copy_of(&source.cells::<u8>(distinct)), geometry),
                2 => Self::owning(Tensor::copy_of(&source.cells::<u16>(distinct)), geometry),
                4 => Self::owning(Tensor::copy_of(&source.cells::<u32>(distinct)), geometry),
                _ => Self::owning(Tensor::copy_of(&source.cells::<u64>(distinct)), geometry),
            }
        };
        Self {
            scalar: source.scalar,
            ..copy
        }
    }

    /// # Safety
    ///
    /// `geometry` reaches only `cells`.
    unsafe fn owning<T: Scalar>(cells: Tensor<T, (Dyn,)>, geometry: Geometry) -> Self {
        let (first, _, _, storage) = cells.into_parts();
        Self {
            first: first.cast(),
            scalar: T::TYPE,
            geometry,
            _owner: storage.0,
        }
    }

    /// Makes 16-bit floats `f32`, and integers `i64`, so that the rules know few types.
    pub(super) fn widen(&mut self) {
        fn converted<T: Scalar, U: Scalar>(kept: &Kept) -> Kept {
            let mut values = kept.view::<T>().values().map(cast::<T, U>);
            let cells = Tensor::generate((Dyn::new(values.len()),), |_| {
                values.next().expect("it has a value for each cell")
            });
            // SAFETY: these are the cells in row-major order.
            unsafe { Kept::owning(cells, Geometry::dense(kept.geometry.sizes())) }
        }
        with_scalar!(self.scalar, T => match const { T::TYPE } {
            ScalarType::Bool | ScalarType::I64 | ScalarType::F32 | ScalarType::F64 => {}
            _ if const { T::TYPE.is_float() } => *self = converted::<T, f32>(self),
            _ => *self = converted::<T, i64>(self),
        });
    }

    /// It panics unless the cells are `T`s.
    pub(crate) fn view<T: Scalar>(&self) -> DynView<'_, T> {
        assert_eq!(self.scalar, T::TYPE);
        // SAFETY: the owner keeps the cells alive, and nothing writes them while the tape lends `self`.
        unsafe { DynView::new(self.first.cast(), self.geometry, self.geometry.dense_len()) }
    }
}
