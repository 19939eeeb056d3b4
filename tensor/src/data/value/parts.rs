//! The compound forms of a value.

use super::{Typed, Value};
use crate::data::{Content, not_of_its_type};
use crate::element::Kind;
use std::fmt;

/// The fields of a [`Value`], in their order.
///
/// ```
/// use tensor::Value;
///
/// let Value::Record(pair) = Value::of(&(1u8, "two"))? else { panic!("not a record") };
/// assert_eq!(pair.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["0", "1"]);
/// assert_eq!(pair.get("1").unwrap().type_with_sizes(), "[3]u8");
/// assert_eq!(pair.into_fields().remove(0).1.into_typed::<u8>()?, 1);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone)]
pub struct AnyRecord {
    fields: Vec<(String, Value)>,
    pub(super) depth: usize,
}

impl AnyRecord {
    pub(super) fn new(fields: Vec<(String, Value)>) -> Self {
        let deepest = fields.iter().map(|(_, value)| value.depth()).max();
        let depth = 1 + deepest.unwrap_or(0);
        Self { fields, depth }
    }

    /// The field called `name`.
    pub fn get(&self, name: &str) -> Option<&Value> {
        Some(self.iter().find(|field| field.0 == name)?.1)
    }

    /// Each field with its name.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&str, &Value)> + ExactSizeIterator {
        self.fields.iter().map(|(name, value)| (&**name, value))
    }

    /// Each field with its name, without a copy.
    pub fn into_fields(self) -> Vec<(String, Value)> {
        self.fields
    }
}

impl PartialEq for AnyRecord {
    fn eq(&self, other: &Self) -> bool {
        self.fields == other.fields
    }
}

impl fmt::Debug for AnyRecord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// One variant of an enum in a [`Value`]. It keeps the types of the others, which formats store.
///
/// ```
/// use tensor::Value;
///
/// let Value::Sum(sum) = Value::of(&Some(7u8))? else { panic!("not a sum") };
/// assert_eq!(sum.name(), "some");
/// assert_eq!(sum.into_payload().into_typed::<u8>()?, 7);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct AnySum(pub(super) Box<Typed>);

impl AnySum {
    /// The name of the variant that is present.
    pub fn name(&self) -> &str {
        match (&self.0.ty.0, &self.0.node.0) {
            (Kind::Sum(variants), Content::Variant(index, _)) => &variants[*index].name,
            _ => not_of_its_type(),
        }
    }

    /// What the variant holds, without a copy: its only unnamed field, or a record of them all.
    pub fn into_payload(self) -> Value {
        self.0.into_payload()
    }
}

impl fmt::Debug for AnySum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{} of {}", self.name(), self.0.sized_type())
    }
}

/// An array in a [`Value`] whose items are not scalars. [`Value::rows`] gives the items.
///
/// ```
/// use tensor::Value;
///
/// let Value::Array(pairs) = Value::of(&[(1u8, true), (2, false)])? else { panic!("no array") };
/// assert_eq!((pairs.len(), pairs.is_empty()), (2, false));
/// let (_, numbers) = pairs.into_columns().unwrap().into_fields().remove(0);
/// assert_eq!(numbers.into_typed::<Vec<u8>>()?, [1, 2]);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct AnyArray(pub(super) Box<Typed>);

impl AnyArray {
    /// The length of the first axis.
    pub fn len(&self) -> usize {
        match &self.0.node.0 {
            Content::Array(sizes, _) => sizes[0],
            Content::List(items) => items.len(),
            _ => not_of_its_type(),
        }
    }

    /// Whether the first axis has length 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An array of records as a record of arrays, without a copy.
    ///
    /// # Errors
    ///
    /// Gives the array back if it holds sums, or is a list and so has no columns.
    pub fn into_columns(self) -> Result<AnyRecord, Self> {
        match &self.0.ty.0 {
            Kind::Array(_, element) if matches!(element.0, Kind::Record(_)) => {
                Ok(AnyRecord::new(self.0.into_columns().1))
            }
            _ => Err(self),
        }
    }
}

impl fmt::Debug for AnyArray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.sized_type())
    }
}
