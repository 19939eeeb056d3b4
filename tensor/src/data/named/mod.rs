//! A value as arrays with dotted names, for formats that have names but no structure.
//!
//! | Part | Name |
//! |---|---|
//! | a field | `outer.field` |
//! | an item of a list that is not of elements | `outer.0` |
//! | the tag of an enum, a `u8` in declaration order | the enum's own |
//! | a variant's payload | `outer.variant` |
//!
//! The value as a whole has the empty name.

mod check;
mod flatten;
mod index;
mod naming;
mod unflatten;

pub(crate) use flatten::{Leaf, flatten};
pub(crate) use unflatten::{Rules, unflatten};
