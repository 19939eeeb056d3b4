//! Loops over slices and numbers. This folder alone names pulp.

pub(crate) mod copy;
pub(crate) mod walk;
