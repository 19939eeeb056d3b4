//! The columns that an element's type stands for.

use super::{Cells, DataError};
use crate::element::{Kind, Type};
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory};

/// The product of `sizes`, or `usize::MAX`. A zero excuses any other length.
pub(super) fn count(sizes: impl IntoIterator<Item = usize>) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

/// Shows `f` the type and the length of each column of `cells` elements, until it says no.
pub(super) fn all(ty: &Type, cells: usize, f: &mut impl FnMut(ScalarType, usize) -> bool) -> bool {
    match &ty.0 {
        Kind::Scalar(scalar) => f(*scalar, cells),
        Kind::Record(fields) => fields.iter().all(|field| all(&field.ty, cells, f)),
        Kind::Sum(variants) => {
            f(ScalarType::U8, cells) && variants.iter().all(|one| all(&one.payload, cells, f))
        }
        Kind::Array(axes, item) => {
            let width = count(axes.iter().filter_map(|axis| axis.fixed()));
            all(item, cells.saturating_mul(width), f)
        }
        Kind::List(..) | Kind::AnyArray | Kind::AnyValue => false,
    }
}

/// The type and the length of each column of `cells` elements.
pub(crate) fn of(element: &Type, cells: usize) -> Vec<(ScalarType, usize)> {
    let mut columns = Vec::new();
    all(element, cells, &mut |scalar, len| {
        columns.push((scalar, len));
        true
    });
    columns
}

/// The columns of `cells` elements that are all zeros.
pub(super) fn zeros(element: &Type, cells: usize) -> Result<Vec<Cells<'static>>, OutOfMemory> {
    let column = |(scalar, len): (ScalarType, usize)| {
        let bytes = Buffer::zeroed(len.saturating_mul(scalar.size()))?;
        Ok(Cells::from_bytes(scalar, bytes))
    };
    of(element, cells).into_iter().map(column).collect()
}

/// Formats take their headers from `element` and their bytes from `columns`. Only an `Element`
/// that is not derived can make the two differ.
pub(super) fn check(element: &Type, sizes: &[usize], columns: &[Cells]) -> Result<(), DataError> {
    let mut rest = columns.iter();
    let mut matches = |scalar, len| {
        rest.next()
            .is_some_and(|cells| cells.scalar() == scalar && cells.len() == len)
    };
    if all(element, count(sizes.iter().copied()), &mut matches) && rest.next().is_none() {
        Ok(())
    } else {
        Err(misdescribed(element))
    }
}

pub(super) fn misdescribed(element: &Type) -> DataError {
    DataError::mismatch(format!("the leaves of {element}"), "other leaves")
        .note("`Element::element_type` must list the scalars of `Element::Leaves`, in order")
}
