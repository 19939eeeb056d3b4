//! The fields of a record and the variants of a sum, with what their attributes say.

use super::{Kind, Type};
use crate::scalar::{Scalar, ScalarType};
use std::borrow::Cow;

/// One field of a record.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: Cow<'static, str>,
    pub(crate) ty: Type,
    /// The other names that it is read under.
    pub(crate) aliases: &'static [&'static str],
    pub(crate) absence: Absence,
    /// Only an element's own type has such a field. No format sees it.
    pub(crate) skip: Option<Skip>,
    /// Whether the record is a complex number.
    pub(crate) is_complex_part: bool,
}

/// Marks a field of an element that has columns in memory, but none in files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skip {
    /// Whether the other fields are numbered without it.
    pub(crate) in_tuple: bool,
    /// The bytes of one cell in each column that the default has in memory.
    pub(crate) columns: fn() -> Vec<Vec<u8>>,
}

/// What it means that a file has nothing under the name of a field.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Absence {
    Error,
    /// The field is `None`. Its type is that of the payload, and its node may be absent.
    Optional,
    /// The field is read as an absent node, for which the derive puts in the default.
    DefaultValue {
        /// Whether the default would be saved as at least one array.
        has_arrays: fn() -> bool,
    },
    /// The field is part of an element, and each cell has the default.
    DefaultCell {
        /// The bytes of one cell in each column of the default.
        columns: fn() -> Vec<Vec<u8>>,
    },
}

/// One variant of a sum.
#[derive(Clone, Debug)]
pub struct Variant {
    pub(crate) name: Cow<'static, str>,
    pub(crate) payload: Type,
    /// Whether the payload is a tuple that stands for its fields, as in `A(x, y)` and `A`, and
    /// not for itself, as in `A((x, y))` and `A(())`.
    pub(crate) spread: bool,
    /// The other names that it is read under.
    pub(crate) aliases: &'static [&'static str],
    /// The integer that is stored in its place, if the enum is stored so. No format sees it.
    pub(crate) code: Option<(ScalarType, i128)>,
}

impl Field {
    /// A field without attributes.
    pub fn new(name: impl Into<Cow<'static, str>>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            aliases: &[],
            absence: Absence::Error,
            skip: None,
            is_complex_part: false,
        }
    }

    /// `#[tensor(alias = "..")]`.
    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// `#[tensor(optional)]`.
    pub fn optional(self) -> Self {
        let absence = Absence::Optional;
        Self { absence, ..self }
    }

    /// `#[tensor(default)]` under `#[derive(Data)]`.
    pub fn default_value(self, has_arrays: fn() -> bool) -> Self {
        let absence = Absence::DefaultValue { has_arrays };
        Self { absence, ..self }
    }

    /// `#[tensor(default)]` under `#[derive(Element)]`.
    pub fn default_cell(self, columns: fn() -> Vec<Vec<u8>>) -> Self {
        let absence = Absence::DefaultCell { columns };
        Self { absence, ..self }
    }

    /// `#[tensor(skip)]` under `#[derive(Element)]`.
    pub fn skip(self, in_tuple: bool, columns: fn() -> Vec<Vec<u8>>) -> Self {
        let skip = Some(Skip { in_tuple, columns });
        Self { skip, ..self }
    }

    /// Its own name, then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name]
            .into_iter()
            .chain(self.aliases.iter().copied())
    }
}

impl Variant {
    /// A variant that holds one value.
    pub fn new(name: impl Into<Cow<'static, str>>, payload: Type) -> Self {
        Self {
            name: name.into(),
            payload,
            spread: false,
            code: None,
            aliases: &[],
        }
    }

    /// A variant that holds each field of `tuple`.
    pub fn spread(name: impl Into<Cow<'static, str>>, tuple: Type) -> Self {
        Self {
            spread: true,
            ..Self::new(name, tuple)
        }
    }

    /// `#[tensor(alias = "..")]`.
    pub fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    /// Its own name, then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&*self.name]
            .into_iter()
            .chain(self.aliases.iter().copied())
    }

    /// Its value under `#[tensor(discriminants)]`.
    pub fn code<T: Scalar + Into<i128>>(self, code: T) -> Self {
        let code = Some((T::TYPE, code.into()));
        Self { code, ..self }
    }

    /// The values that the variant holds.
    pub(crate) fn arguments(&self) -> Vec<&Type> {
        match &self.payload.0 {
            Kind::Record(fields) if self.spread => fields.iter().map(|field| &field.ty).collect(),
            _ => vec![&self.payload],
        }
    }
}

/// Attributes say how other data is read, and are no part of the structure.
impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.ty) == (&other.name, &other.ty)
    }
}

impl Eq for Field {}

impl PartialEq for Variant {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.payload, self.spread) == (&other.name, &other.payload, other.spread)
    }
}

impl Eq for Variant {}
