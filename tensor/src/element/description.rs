//! How a type describes itself to formats.

use super::{Field, Variant};
use crate::scalar::ScalarType;
use std::any::TypeId;
use std::{fmt, slice};

/// The structure of a type: its scalars, arrays, records and sums. Formats work from it.
///
/// It prints in Futhark's notation, with fields and variants in declaration order.
///
/// ```
/// use tensor::Element;
///
/// let description = <([f32; 3], Option<u8>)>::element_type();
/// assert_eq!(description.to_string(), "([3]f32, #none | #some u8)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Type(pub(crate) Kind);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Scalar(ScalarType),
    /// A tuple's fields are called `0`, `1` and so on, and `()` has none.
    Record(Vec<Field>),
    Sum(Vec<Variant>),
    /// Elements stored as columns. An element on its own is an array without axes.
    Array(Vec<Axis>, Box<Type>),
    /// Other data, stored item by item.
    List(Axis, Box<Type>),
    /// An array whose scalar type and rank only its value can tell.
    AnyArray,
    /// A `Value`, whose whole type only its node can tell.
    AnyValue,
}

/// What a type says of the length of an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Const(usize),
    /// As long as the other axes of this name.
    Named(TypeId, &'static str),
    Any,
}

impl Type {
    #[doc(hidden)]
    pub fn record<const N: usize>(fields: [Field; N]) -> Self {
        Self(Kind::Record(fields.into()))
    }

    #[doc(hidden)]
    pub fn sum<const N: usize>(variants: [Variant; N]) -> Self {
        Self(Kind::Sum(variants.into()))
    }

    pub(crate) fn scalar(scalar: ScalarType) -> Self {
        Self(Kind::Scalar(scalar))
    }

    pub(crate) fn array(len: usize, element: Self) -> Self {
        Self::tensor(vec![Axis::Const(len)], element)
    }

    pub(crate) fn tensor(axes: Vec<Axis>, element: Self) -> Self {
        Self(Kind::Array(axes, Box::new(element)))
    }

    pub(crate) fn list(axis: Axis, item: Self) -> Self {
        Self(Kind::List(axis, Box::new(item)))
    }

    pub(crate) fn tuple(items: Vec<Self>) -> Self {
        let field = |(index, ty): (usize, _)| Field::new(index.to_string(), ty);
        Self(Kind::Record(
            items.into_iter().enumerate().map(field).collect(),
        ))
    }

    pub(crate) fn option(item: Self) -> Self {
        Self::sum([
            Variant::spread("none", Self::record([])),
            Variant::new("some", item),
        ])
    }

    /// The `T` of an `Option<T>`.
    pub(crate) fn option_item(&self) -> Option<&Self> {
        let item = *self.parts().get(1)?;
        (*self == Self::option(item.clone())).then_some(item)
    }

    /// Whether this is the type of `Value`.
    pub(crate) fn is_any_value(&self) -> bool {
        self.0 == Kind::AnyValue
    }

    pub(crate) fn contains(&self, kind: &Kind) -> bool {
        self.any(&|ty| ty.0 == *kind)
    }

    /// Whether the type or a part of it, at any depth, passes `test`.
    pub(crate) fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// The axes of an array or a list. Other types have none.
    pub(crate) fn axes(&self) -> &[Axis] {
        match &self.0 {
            Kind::Array(axes, _) => axes,
            Kind::List(axis, _) => slice::from_ref(axis),
            _ => &[],
        }
    }

    pub(crate) fn axes_mut(&mut self) -> &mut [Axis] {
        match &mut self.0 {
            Kind::Array(axes, _) => axes,
            Kind::List(axis, _) => slice::from_mut(axis),
            _ => &mut [],
        }
    }

    /// The names of the fields or the variants.
    pub(crate) fn names(&self) -> Vec<&str> {
        match &self.0 {
            Kind::Record(fields) => fields.iter().map(|field| &*field.name).collect(),
            Kind::Sum(variants) => variants.iter().map(|variant| &*variant.name).collect(),
            _ => Vec::new(),
        }
    }

    /// The types of the fields, the payloads or the item.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &self.0 {
            Kind::Record(fields) => fields.iter().map(|field| &field.ty).collect(),
            Kind::Sum(variants) => variants.iter().map(|variant| &variant.payload).collect(),
            Kind::Array(_, item) | Kind::List(_, item) => vec![item],
            Kind::Scalar(_) | Kind::AnyArray | Kind::AnyValue => Vec::new(),
        }
    }

    pub(crate) fn parts_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.0 {
            Kind::Record(fields) => fields.iter_mut().map(|field| &mut field.ty).collect(),
            Kind::Sum(variants) => variants.iter_mut().map(|one| &mut one.payload).collect(),
            Kind::Array(_, item) | Kind::List(_, item) => vec![item],
            Kind::Scalar(_) | Kind::AnyArray | Kind::AnyValue => Vec::new(),
        }
    }

    /// Whether the type prints as one word or in brackets of its own.
    fn is_atom(&self) -> bool {
        match &self.0 {
            Kind::Array(axes, element) => axes.is_empty() && element.is_atom(),
            Kind::Sum(_) | Kind::List(..) => false,
            Kind::Scalar(_) | Kind::Record(_) | Kind::AnyArray | Kind::AnyValue => true,
        }
    }
}

impl Axis {
    /// The length, if the type fixes it.
    pub(crate) fn fixed(self) -> Option<usize> {
        match self {
            Self::Const(len) => Some(len),
            Self::Named(..) | Self::Any => None,
        }
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fixed() {
            Some(len) => write!(f, "[{len}]"),
            None => f.write_str("[_]"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text(|axis| axis.to_string()))
    }
}

/// How an axis is printed.
type Brackets = fn(Axis) -> String;

impl Type {
    /// The type in Futhark's notation.
    pub(crate) fn text(&self, brackets: Brackets) -> String {
        match &self.0 {
            Kind::Scalar(scalar) => scalar.to_string(),
            Kind::Record(fields) => record_text(fields, brackets),
            Kind::Sum(variants) => {
                let variants = variants.iter().map(|one| variant_text(one, brackets));
                variants.collect::<Vec<_>>().join(" | ")
            }
            Kind::Array(_, item) | Kind::List(_, item) => {
                let axes: String = self.axes().iter().copied().map(brackets).collect();
                if item.is_sum() && !axes.is_empty() {
                    format!("{axes}({})", item.text(brackets))
                } else {
                    axes + &item.text(brackets)
                }
            }
            Kind::AnyArray | Kind::AnyValue => "_".into(),
        }
    }

    /// Whether a format with names may keep tags under the value's own name.
    pub(crate) fn starts_with_tags(&self) -> bool {
        match &self.0 {
            Kind::Array(_, element) => element.starts_with_tags(),
            kind => matches!(kind, Kind::Sum(_) | Kind::AnyArray | Kind::AnyValue),
        }
    }

    fn is_sum(&self) -> bool {
        match &self.0 {
            Kind::Array(axes, element) => axes.is_empty() && element.is_sum(),
            kind => matches!(kind, Kind::Sum(_)),
        }
    }
}

fn record_text(fields: &[Field], brackets: Brackets) -> String {
    let numbered = (0usize..)
        .zip(fields)
        .all(|(index, field)| field.name == index.to_string());
    if numbered && fields.len() != 1 {
        let items: Vec<_> = fields.iter().map(|field| field.ty.text(brackets)).collect();
        format!("({})", items.join(", "))
    } else {
        let items: Vec<_> = fields
            .iter()
            .map(|Field { name, ty, .. }| format!("{name}: {}", ty.text(brackets)))
            .collect();
        format!("{{{}}}", items.join(", "))
    }
}

fn variant_text(variant: &Variant, brackets: Brackets) -> String {
    let argument = |ty: &Type| {
        if ty.is_atom() {
            format!(" {}", ty.text(brackets))
        } else {
            format!(" ({})", ty.text(brackets))
        }
    };
    let arguments: String = variant.arguments().into_iter().map(argument).collect();
    format!("#{}{arguments}", variant.name)
}
