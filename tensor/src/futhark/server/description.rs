//! A type as far as a server tells it, and the same view of a Rust type.

use crate::element::{Kind, Type, Variant};
use crate::scalar::ScalarType;
use std::sync::Arc;

/// A type without sizes. Fields and constructors are in any order. Clones share their parts.
#[derive(Clone, Debug)]
pub(super) enum Description {
    Scalar(ScalarType),
    Array(Arc<Self>),
    Record(Arc<[(String, Self)]>),
    Sum(Arc<[(String, Vec<Self>)]>),
    /// The server tells only the name, or on our side only a value could tell the type.
    Opaque(String),
}

impl Description {
    pub(super) fn of(ty: &Type) -> Self {
        match &ty.0 {
            Kind::Scalar(scalar) => Self::Scalar(*scalar),
            Kind::Record(fields) => Self::Record(
                fields
                    .iter()
                    .map(|field| (field.name.to_string(), Self::of(&field.ty)))
                    .collect(),
            ),
            Kind::Sum(variants) => {
                let payload =
                    |variant: &Variant| variant.arguments().into_iter().map(Self::of).collect();
                Self::Sum(
                    variants
                        .iter()
                        .map(|variant| (variant.name.to_string(), payload(variant)))
                        .collect(),
                )
            }
            Kind::Array(_, item) | Kind::List(_, item) => Self::of(item).repeated(ty.axes().len()),
            Kind::AnyArray | Kind::AnyValue => Self::Opaque("_".into()),
        }
    }

    pub(super) fn repeated(self, rank: usize) -> Self {
        (0..rank).fold(self, |item, _| Self::Array(Arc::new(item)))
    }

    pub(super) fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(
            (0usize..)
                .map(|index| index.to_string())
                .zip(items)
                .collect(),
        )
    }

    /// The rank, and the type within all the axes.
    pub(super) fn peeled(&self) -> (usize, &Self) {
        let (mut rank, mut item) = (0, self);
        while let Self::Array(inner) = item {
            (rank, item) = (rank + 1, inner);
        }
        (rank, item)
    }

    /// Whether the type is a scalar or an array of scalars, which is stored as one leaf.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self.peeled().1, Self::Scalar(_))
    }

    /// The items, if the type is a tuple.
    pub(super) fn items(&self) -> Option<impl Iterator<Item = &Self>> {
        let Self::Record(fields) = self else {
            return None;
        };
        let numbered = |(index, field): (usize, &(String, Self))| field.0 == index.to_string();
        (fields.len() != 1 && fields.iter().enumerate().all(numbered))
            .then(|| fields.iter().map(|field| &field.1))
    }

    /// The type of a record's field.
    pub(super) fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else {
            return None;
        };
        let (_, ty) = fields.iter().find(|field| field.0 == name)?;
        Some(ty)
    }

    /// Whether any part is opaque.
    pub(super) fn hides_a_part(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::Array(item) => item.hides_a_part(),
            Self::Record(fields) => fields.iter().any(|field| field.1.hides_a_part()),
            Self::Sum(constructors) => (constructors.iter())
                .flat_map(|constructor| &constructor.1)
                .any(Self::hides_a_part),
            Self::Opaque(_) => true,
        }
    }

    /// The number of outermost arrays, each of which Futhark's source can mark with `*` by itself.
    ///
    /// An opaque part is an array or a sum. The caller's `declared` type stands in for that part,
    /// if it is either there. Otherwise the number is unknown.
    pub(super) fn arrays(&self, declared: Option<&Self>) -> Option<usize> {
        match self {
            Self::Scalar(_) => Some(0),
            Self::Array(_) => Some(1),
            Self::Record(fields) => (fields.iter())
                .map(|(name, ty)| ty.arrays(declared.and_then(|record| record.field(name))))
                .sum(),
            Self::Sum(constructors) => (constructors.iter())
                .flat_map(|constructor| &constructor.1)
                .map(|ty| ty.arrays(None))
                .sum(),
            Self::Opaque(_) => declared
                .filter(|declared| matches!(declared, Self::Array(_) | Self::Sum(_)))?
                .arrays(None),
        }
    }

    /// A lower bound on the number of leaves that a value is stored as.
    pub(super) fn fewest_leaves(&self) -> usize {
        match self {
            Self::Scalar(_) => 1,
            Self::Array(item) => item.fewest_leaves(),
            Self::Record(fields) if fields.is_empty() => 1,
            Self::Record(fields) => fields.iter().map(|field| field.1.fewest_leaves()).sum(),
            Self::Sum(constructors) => {
                let payloads = (constructors.iter())
                    .map(|constructor| constructor.1.iter().map(Self::fewest_leaves).sum());
                usize::from(constructors.len() > 1) + payloads.max().unwrap_or(0)
            }
            Self::Opaque(_) => 0,
        }
    }
}
