//! Shapes as types, and the traits that compute with them.
//!
//! Concrete code needs none of the traits here. They are the vocabulary of code that is generic
//! over a rank or an axis, and the names that appear in compile errors.

mod arithmetic;
mod axis;
mod broadcast;
mod dim;
mod error;
mod fixed;
mod layout;
mod macros;
mod matmul;
mod matrices;
mod nested;
pub(crate) mod permutation;
mod resize;
pub(crate) mod rule;
mod text;
mod tuple;

pub use arithmetic::{
    Concatenate, DimAdd, DimDiv, DimMin, DimMul, DimProd, DimQuot, DimSub, DimSum, Flatten, Merge,
};
pub use axis::{Along, Grow, OneAxis, SameOtherAxes, Squeeze};
pub use axis::{
    Axis, Cut, DimAt, Insert, Inserted, Join, Joined, Splice, Spliced, Transpose, With, Without,
};
pub use broadcast::{Absorb, Broadcast, BroadcastDim, Broadcasted};
pub use dim::{Const, Dim, Dyn, One, StaticDim};
pub use error::ShapeError;
pub use fixed::StaticShape;
pub use layout::{Dense, IsDense, Layout, Strided};
pub use matmul::{Contract, Inner, Matmul};
pub use matrices::{Matrices, Square};
pub use nested::Nested;
pub use resize::{Diff, Pad, Repeat, StepBy, Windows};
pub use tuple::{PerAxis, Reshape, Shape};

pub(crate) use arithmetic::{DividesInto, Number, ToNumber};
pub(crate) use broadcast::{broadcast_shapes, stretch_strides};
pub(crate) use dim::Name;
pub(crate) use error::Pattern;
pub(crate) use layout::{dense_strides, is_dense};
pub(crate) use matrices::side;
pub(crate) use nested::Depth;
pub(crate) use resize::Trim;
pub(crate) use resize::{Formula, RoundsUp, Through};
pub(crate) use tuple::{
    MAX_RANK, Same, around, checked_count, count, fit, from_sizes, least_sizes, ranks, resized,
};
