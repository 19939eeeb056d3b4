//! Loops over slices and numbers. This folder alone names pulp.
