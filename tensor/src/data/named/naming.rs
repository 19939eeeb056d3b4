//! The names of an element's columns.

use crate::data::{DataError, join, not_of_its_type};
use crate::element::{Kind, Type};
use crate::scalar::ScalarType;

/// What an element's type says of one of its columns.
pub(super) struct Slot {
    pub(super) name: String,
    pub(super) scalar: ScalarType,
    /// The axes within one cell.
    pub(super) inner: Vec<usize>,
    /// If it is a tag, the number of variants.
    pub(super) variants: Option<usize>,
}

pub(super) fn slots(ty: &Type, name: &str, inner: &[usize]) -> Vec<Slot> {
    let slot = |scalar, variants| Slot {
        name: name.into(),
        scalar,
        inner: inner.into(),
        variants,
    };
    let part = |part: &str, ty| slots(ty, &join(name, part), inner);
    match &ty.0 {
        Kind::Scalar(scalar) => vec![slot(*scalar, None)],
        Kind::Record(fields) => fields
            .iter()
            .flat_map(|field| part(&field.name, &field.ty))
            .collect(),
        Kind::Sum(variants) => {
            let payloads = variants
                .iter()
                .flat_map(|variant| part(&variant.name, &variant.payload));
            [slot(ScalarType::U8, Some(variants.len()))]
                .into_iter()
                .chain(payloads)
                .collect()
        }
        Kind::Array(axes, item) => {
            let lengths = axes.iter().filter_map(|axis| axis.fixed());
            slots(
                item,
                name,
                &inner.iter().copied().chain(lengths).collect::<Vec<_>>(),
            )
        }
        Kind::List(..) | Kind::AnyArray | Kind::AnyValue => not_of_its_type(),
    }
}

pub(super) fn has_no_arrays(ty: &Type, name: &str) -> DataError {
    let error = DataError::unsupported("a constant length, or items that hold data", ty);
    error
        .note("there is no array to keep the length")
        .within(name)
}

pub(super) fn repeated(name: &str) -> DataError {
    DataError::mismatch("one array of this name", "two").within(name)
}
