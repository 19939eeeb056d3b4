//! A value as arrays with dotted names, for formats that have names but no structure.
//!
//! [`flatten`] gives the names that `docs/files.md` lists. [`unflatten`] first compares the whole
//! type with a [`Catalog`], which gives a plan or all the faults, and only then reads.

mod catalog;
mod check;
mod elements;
mod flatten;
mod index;
mod leftovers;
mod matcher;
mod naming;
mod plan;
mod reader;
mod rules;
mod tags;
mod unflatten;
#[cfg(any(feature = "npy", feature = "safetensors"))]
pub(crate) mod variant_names;

pub(crate) use catalog::Catalog;
#[cfg(feature = "npy")]
pub(crate) use flatten::flatten_array;
pub(crate) use flatten::{Leaf, flatten};
#[cfg(feature = "npy")]
pub(crate) use naming::UNNAMED;
pub(crate) use naming::name_of_unnamed;
#[cfg(any(feature = "npy", feature = "parquet", feature = "safetensors"))]
pub(crate) use rules::conversion_methods;
#[cfg(any(feature = "npy", feature = "safetensors"))]
pub(crate) use rules::rule_methods;
pub(crate) use rules::{Leftovers, Rules};
pub(crate) use unflatten::unflatten;
