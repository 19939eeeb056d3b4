//! The JSON that Futhark writes beside a library. It has the types of the entry points, without sizes.

use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(crate) struct Manifest {
    pub(crate) backend: String,
    version: String,
    pub(crate) entry_points: BTreeMap<String, EntryPoint>,
    pub(crate) types: BTreeMap<String, Described>,
}

impl Manifest {
    /// The compiler's version, such as `[0, 25, 27]`.
    pub(crate) fn version(&self) -> Vec<u32> {
        let numbers = self.version.split(|c: char| !c.is_ascii_digit());
        numbers
            .take(3)
            .map_while(|number| number.parse().ok())
            .collect()
    }
}

#[derive(Deserialize)]
pub(crate) struct EntryPoint {
    pub(crate) cfun: String,
    pub(crate) inputs: Vec<Value>,
    /// Up to Futhark 0.25, which takes a tuple apart.
    #[serde(default)]
    pub(crate) outputs: Vec<Value>,
    pub(crate) output: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Value {
    #[serde(default)]
    pub(crate) name: String,
    #[serde(rename = "type")]
    pub(crate) ty: String,
    #[serde(default)]
    pub(crate) unique: bool,
}

/// An array of scalars has `elemtype` and `rank` itself. `()` has nothing but its C names.
#[derive(Deserialize)]
pub(crate) struct Described {
    pub(crate) ctype: String,
    pub(crate) ops: Operations,
    pub(crate) elemtype: Option<String>,
    pub(crate) rank: Option<usize>,
    pub(crate) record: Option<Record>,
    pub(crate) sum: Option<Sum>,
    pub(crate) record_array: Option<Array>,
    pub(crate) opaque_array: Option<Array>,
}

#[derive(Deserialize)]
pub(crate) struct Operations {
    pub(crate) free: String,
}

#[derive(Deserialize)]
pub(crate) struct Record {
    pub(crate) fields: Vec<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Sum {
    pub(crate) variants: Vec<Variant>,
}

#[derive(Deserialize)]
pub(crate) struct Variant {
    pub(crate) name: String,
    pub(crate) payload: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Array {
    pub(crate) elemtype: String,
    pub(crate) rank: usize,
}
