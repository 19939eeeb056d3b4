//! Where Futhark puts each part of a compound value.
//!
//! A stored value is a run of plain arrays, its leaves. A [`Slot`] is what a type says of one.

use crate::data::{DataError, join, within};
use crate::element::{Absence, Axis, Field, Kind, Type, Variant};
use crate::scalar::ScalarType;
use std::collections::HashMap;
use std::fmt;

/// The Futhark compiler refuses a sum with more.
const MAX_CONSTRUCTORS: usize = 255;

/// How a value of the type `ty` is spread over leaves.
pub(super) struct LeafLayout<'t> {
    pub(super) ty: &'t Type,
    pub(super) form: Form<'t>,
    pub(super) slots: Vec<Slot>,
    /// The number of columns in a tensor of this type, if it is an element.
    pub(super) columns: usize,
}

pub(super) enum Form<'t> {
    Scalar(ScalarType),
    Unit,
    Record(Vec<Part<'t>>),
    Sum(Sum<'t>),
    Array(&'t [Axis], Box<LeafLayout<'t>>),
    List(Axis, Box<LeafLayout<'t>>),
    AnyArray,
}

/// A field or a variant. They are listed in Futhark's order.
pub(super) struct Part<'t> {
    /// The position in the Rust declaration.
    pub(super) index: usize,
    pub(super) name: &'t str,
    pub(super) layout: LeafLayout<'t>,
}

pub(super) struct Sum<'t> {
    /// Whether the first slot holds the position of the constructor.
    pub(super) tagged: bool,
    pub(super) constructors: Vec<Constructor<'t>>,
}

pub(super) struct Constructor<'t> {
    pub(super) part: Part<'t>,
    /// For each leaf of the payload, the slot of the sum that holds it.
    pub(super) places: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub(super) label: Label,
    pub(super) axes: Vec<Axis>,
    /// The field that errors name. A shared slot has that of its first user.
    pub(super) path: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Label {
    Scalar(ScalarType),
    /// Stored as `bool`, with arbitrary bytes. It shares no slot with a real `bool`.
    Unit,
    /// Any scalar type, and any number of further axes.
    Any,
}

impl<'t> LeafLayout<'t> {
    /// `lone_tags` gives a tag even to a sum of one constructor, as Futhark did before 0.25.33.
    pub(super) fn of(ty: &'t Type, lone_tags: bool) -> Result<Self, DataError> {
        let leaf = |form, label, columns| Self {
            ty,
            form,
            slots: vec![Slot::new(label)],
            columns,
        };
        Ok(match &ty.0 {
            Kind::Scalar(scalar) => {
                leaf(Form::Scalar(*scalar), Label::Scalar(storable(*scalar)?), 1)
            }
            Kind::AnyArray => leaf(Form::AnyArray, Label::Any, 0),
            Kind::AnyValue => {
                let error = DataError::unsupported("a static type or an `AnyTensor`", "a `Value`");
                return Err(error.note("without a type, Futhark's data does not show its extent"));
            }
            Kind::Record(fields) if fields.is_empty() => leaf(Form::Unit, Label::Unit, 0),
            Kind::Record(fields) => Self::record(ty, fields, lone_tags)?,
            Kind::Sum(variants) => Self::sum(ty, variants, lone_tags)?,
            Kind::Array(axes, item) => {
                Self::of(item, lone_tags)?.repeated(ty, axes, |item| Form::Array(axes, item))
            }
            Kind::List(axis, item) => {
                Self::of(item, lone_tags)?.repeated(ty, &[*axis], |item| Form::List(*axis, item))
            }
        })
    }

    /// An array has the leaves of its item, each with the array's axes in front.
    fn repeated(
        self,
        ty: &'t Type,
        axes: &[Axis],
        form: impl FnOnce(Box<Self>) -> Form<'t>,
    ) -> Self {
        let mut slots = self.slots.clone();
        for slot in &mut slots {
            slot.axes = [axes, &slot.axes].concat();
        }
        Self {
            ty,
            slots,
            columns: self.columns,
            form: form(Box::new(self)),
        }
    }

    /// A record has the leaves of its fields.
    fn record(ty: &'t Type, fields: &'t [Field], lone_tags: bool) -> Result<Self, DataError> {
        let mut parts = Vec::new();
        for (index, field @ Field { name, ty, .. }) in fields.iter().enumerate() {
            require_presence(field)?;
            parts.push(Part {
                index,
                name,
                layout: within(name, || Self::of(ty, lone_tags))?,
            });
        }
        parts.sort_by_key(|part| field_order(part.name));
        let slots = parts.iter().flat_map(Part::slots).collect();
        let columns = parts.iter().map(|part| part.layout.columns).sum();
        Ok(Self {
            ty,
            form: Form::Record(parts),
            slots,
            columns,
        })
    }

    /// A sum has a tag, if it needs one, and then slots for every payload.
    fn sum(ty: &'t Type, variants: &'t [Variant], lone_tags: bool) -> Result<Self, DataError> {
        if variants.len() > MAX_CONSTRUCTORS {
            let expected = format!("at most {MAX_CONSTRUCTORS} variants");
            return Err(DataError::unsupported(expected, variants.len()));
        }
        let mut parts = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let name = &variant.name;
            parts.push(Part {
                index,
                name,
                layout: within(name, || Self::payload(variant, lone_tags))?,
            });
        }
        parts.sort_unstable_by_key(|part| part.name);
        let columns = 1 + parts.iter().map(|part| part.layout.columns).sum::<usize>();

        let tagged = lone_tags || parts.len() > 1;
        let tags = usize::from(tagged);
        let mut slots = vec![Slot::new(Label::Scalar(ScalarType::I8)); tags];
        let mut constructors = Vec::new();
        for part in parts {
            let places = place(&part, &mut slots, tags)?;
            constructors.push(Constructor { part, places });
        }
        Ok(Self {
            ty,
            form: Form::Sum(Sum {
                tagged,
                constructors,
            }),
            slots,
            columns,
        })
    }

    /// A constructor without arguments has no leaves, whereas `()` has one.
    fn payload(variant: &'t Variant, lone_tags: bool) -> Result<Self, DataError> {
        if variant.arguments().is_empty() {
            Self::record(&variant.payload, &[], lone_tags)
        } else {
            Self::of(&variant.payload, lone_tags)
        }
    }
}

/// Refuses a type with an optional field, as [`LeafLayout::of`] does. This one allows a `Value`.
pub(super) fn refuse_optional(ty: &Type) -> Result<(), DataError> {
    if let Kind::Record(fields) = &ty.0 {
        fields.iter().try_for_each(require_presence)?;
    }
    // The item of an array or a list has no name.
    let names = ty.names().into_iter().chain([""]);
    (names.zip(ty.parts())).try_for_each(|(name, part)| within(name, || refuse_optional(part)))
}

fn require_presence(field: &Field) -> Result<(), DataError> {
    if !matches!(field.absence, Absence::Optional) {
        return Ok(());
    }
    let error = DataError::unsupported("a field that is always present", "an optional one");
    let why = "Futhark's data has no names to show what is absent; without `#[tensor(optional)]`, \
               an `Option` is stored with a tag";
    Err(error.note(why).within(&field.name))
}

/// Finds slots for a payload, past the first `tags`. A scalar takes the first slot of its type
/// that this payload has not used. An array always gets a new one.
fn place(part: &Part, slots: &mut Vec<Slot>, tags: usize) -> Result<Vec<usize>, DataError> {
    // The place after the last that this payload took, for each label.
    let (mut places, mut next) = (Vec::new(), HashMap::new());
    for mut slot in part.slots() {
        slot.label = match slot.label {
            Label::Scalar(scalar) => Label::Scalar(signed(scalar)),
            Label::Unit => Label::Unit,
            Label::Any => {
                let error = DataError::unsupported("a tensor of a static type", "an `AnyTensor`");
                let why = "Futhark stores every variant of an enum, present or not";
                return Err(error.note(why).within(slot.path));
            }
        };
        let mut free = None;
        if slot.axes.is_empty() {
            let next = next.entry(slot.label).or_insert(tags);
            let fits = |other: &Slot| other.label == slot.label && other.axes.is_empty();
            free = (*next..slots.len()).find(|&at| fits(&slots[at]));
            *next = free.unwrap_or(slots.len()) + 1;
        }
        places.push(free.unwrap_or_else(|| {
            slots.push(slot);
            slots.len() - 1
        }));
    }
    Ok(places)
}

impl Part<'_> {
    fn slots(&self) -> impl Iterator<Item = Slot> {
        let inside = |slot: &Slot| Slot {
            path: join(self.name, &slot.path),
            ..slot.clone()
        };
        self.layout.slots.iter().map(inside)
    }
}

impl Slot {
    fn new(label: Label) -> Self {
        Self {
            label,
            axes: Vec::new(),
            path: String::new(),
        }
    }

    /// The type in a header, unless any will do.
    pub(super) fn scalar(&self) -> Option<ScalarType> {
        match self.label {
            Label::Scalar(scalar) => Some(scalar),
            Label::Unit => Some(ScalarType::Bool),
            Label::Any => None,
        }
    }

    /// Whether an array of this type and shape may fill the slot.
    pub(super) fn admits(&self, scalar: ScalarType, sizes: &[usize]) -> bool {
        let of_its_type = match self.scalar() {
            Some(expected) => expected == scalar && sizes.len() == self.axes.len(),
            None => sizes.len() >= self.axes.len(),
        };
        let fits = |(axis, size): (&Axis, &usize)| axis.fixed().is_none_or(|len| len == *size);
        of_its_type && self.axes.iter().zip(sizes).all(fits)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.axes.iter().try_for_each(|axis| write!(f, "{axis}"))?;
        match self.scalar() {
            Some(scalar) => write!(f, "{scalar}"),
            None if self.axes.is_empty() => f.write_str("a value"),
            None => f.write_str("_"),
        }
    }
}

/// Numbers come first, by value. Other names follow, by code point.
fn field_order(name: &str) -> (usize, &str) {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        let digits = name.trim_start_matches('0');
        (digits.len(), digits)
    } else {
        (usize::MAX, name)
    }
}

/// Inside a sum, Futhark labels every integer as signed.
fn signed(scalar: ScalarType) -> ScalarType {
    use ScalarType::*;
    match scalar {
        U8 => I8,
        U16 => I16,
        U32 => I32,
        U64 => I64,
        Bool | I8 | I16 | I32 | I64 | F16 | Bf16 | F32 | F64 => scalar,
    }
}

/// Whether Futhark has this type, under the same name.
pub(super) fn is_storable(scalar: ScalarType) -> bool {
    use ScalarType::*;
    match scalar {
        Bool | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 | F16 | F32 | F64 => true,
        Bf16 => false,
    }
}

pub(super) fn storable(scalar: ScalarType) -> Result<ScalarType, DataError> {
    if !is_storable(scalar) {
        let error = DataError::unsupported("a scalar type that Futhark has", scalar);
        return Err(error.note("`astype::<f32>()` converts a tensor without loss"));
    }
    Ok(scalar)
}
