//! What a file says of an array.

use super::{Sizes, VariantNames};
use crate::scalar::ScalarType;
use std::fmt;

/// One array in a file, without its data. A format's `list` function gives these.
///
/// It prints as `name: [2][3]f32`, or as the type alone if the name is empty. A type that is not
/// one of this crate's scalars keeps the format's name for it: `scale: [4]F8_E4M3`.
#[derive(Clone, Debug)]
pub struct Entry {
    name: String,
    scalar: Result<ScalarType, String>,
    sizes: Vec<usize>,
    /// What the file records, if the array holds the tags of an enum.
    pub(crate) variants: Option<VariantNames>,
}

/// Equal in name, type and shape.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.scalar, &self.sizes) == (&other.name, &other.scalar, &other.sizes)
    }
}

impl Eq for Entry {}

impl Entry {
    /// `scalar` is `Err`, with the format's name for it, if the type is not one of ours.
    pub(crate) fn new(name: String, scalar: Result<ScalarType, String>, sizes: Vec<usize>) -> Self {
        Self {
            name,
            scalar,
            sizes,
            variants: None,
        }
    }

    /// The name of the array, such as `layers.0.weight`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type of the cells, or `None` if it is not one of this crate's scalars.
    pub fn scalar_type(&self) -> Option<ScalarType> {
        self.scalar.as_ref().ok().copied()
    }

    /// The length of each axis.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The type, such as `[2][3]f32`.
    pub(crate) fn type_text(&self) -> String {
        let scalar = match &self.scalar {
            Ok(scalar) => scalar.name(),
            Err(name) => name,
        };
        format!("{}{scalar}", Sizes(&self.sizes))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            "" => f.write_str(&self.type_text()),
            name => write!(f, "{name}: {}", self.type_text()),
        }
    }
}
