//! How an operation is recorded for `grad`.
//!
//! An operation with a rule starts a [`Step`] with [`step!`], computes on detached operands, and gives
//! its result to [`Step::finish`]. Any other meets the gate in `storage/mark.rs`.

#[cfg(feature = "grad")]
mod cells;
#[cfg_attr(not(feature = "grad"), allow(dead_code))]
mod op;
#[cfg(feature = "grad")]
mod tape;

#[cfg(feature = "grad")]
pub(crate) use cells::{Kept, Traced};
#[cfg(feature = "linalg")]
pub(crate) use op::Matrix;
pub(crate) use op::{Attention, Binary, Op, Reduction, Unary};
#[cfg(feature = "grad")]
pub(crate) use tape::{Entry, Input, Place, Recording, Step};

/// Starts the record of `op` on these tensors or erased views, if any of them is marked.
#[cfg(feature = "grad")]
macro_rules! step {
    ($op:expr, each of $operands:expr) => {
        match $operands.iter().any(|operand| operand.as_view().is_marked()) {
            true => $crate::tensor::trace::Step::start(&$op, &Vec::from_iter($operands.iter().map(|operand| operand.as_view().traced()))),
            false => $crate::tensor::trace::Step::NONE,
        }
    };
    ($op:expr, $($operand:expr),+) => {
        match $($operand.is_marked())|+ {
            true => $crate::tensor::trace::Step::start(&$op, &[$($operand.view().traced()),+]),
            false => $crate::tensor::trace::Step::NONE,
        }
    };
}

#[cfg(not(feature = "grad"))]
macro_rules! step {
    ($op:expr, each of $operands:expr) => {
        $crate::tensor::trace::step!($op, $operands)
    };
    ($op:expr, $($operand:expr),+) => {{
        if false {
            let _ = (&$op, $(&$operand),+);
        }
        $crate::tensor::trace::Step::NONE
    }};
}
pub(crate) use step;

#[cfg(not(feature = "grad"))]
pub struct Step(());

#[cfg(not(feature = "grad"))]
impl Step {
    pub(crate) const NONE: Self = Self(());

    #[inline(always)]
    pub(crate) fn finish<R>(self, result: R) -> R {
        result
    }

    #[cfg(feature = "linalg")]
    #[inline(always)]
    pub(crate) fn refuse<R>(self, result: R) -> R {
        result
    }
}
