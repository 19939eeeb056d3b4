use super::{Shape, StaticDim, ranks};

/// A [`Shape`] whose lengths are all known at compile time.
#[diagnostic::on_unimplemented(
    message = "the shape `{Self}` has a length that is known only at run time",
    label = "this needs a static shape",
    note = "the `_shaped` constructors take the lengths: `zeros_shaped(shape![_ = n, 3])`"
)]
pub trait StaticShape: Shape + Default {
    /// Nested Rust arrays of this shape.
    #[doc(hidden)]
    type Array<T: Copy + Send + Sync>: Copy + Send + Sync;
}

macro_rules! array {
    () => { T };
    ($D:ident $($rest:ident)*) => { $D::Array<array!($($rest)*)> };
}

macro_rules! static_shape {
    ($($D:ident $_:ident)*) => {
        #[diagnostic::do_not_recommend]
        impl<$($D: StaticDim),*> StaticShape for ($($D,)*) {
            type Array<T: Copy + Send + Sync> = array!($($D)*);
        }
    };
}
static_shape!();
ranks!(static_shape);
