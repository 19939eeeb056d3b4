//! What writing and reading share of the dotted names.

use crate::data::DataError;
use crate::element::{Kind, Type};

/// NumPy calls the arrays that it is given without names `arr_0`, `arr_1` and so on.
pub(crate) const UNNAMED: &str = "arr_";

/// The name that `ty` has for the array called `name`, if that is one of NumPy's unnamed ones.
pub(crate) fn name_of_unnamed<'n>(ty: &Type, name: &'n str) -> Option<&'n str> {
    let number = name.strip_prefix(UNNAMED).filter(|rest| is_number(rest))?;
    match &ty.0 {
        Kind::Array(..) | Kind::AnyArray | Kind::Sum(_) => (number == "0").then_some(""),
        Kind::List(..) => Some(number),
        Kind::Record(_) => ty.names().contains(&number).then_some(number),
        Kind::Scalar(_) | Kind::AnyValue => None,
    }
}

/// Whether one part of a name could be the position of an item in a list.
pub(super) fn is_number(part: &str) -> bool {
    !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit())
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
