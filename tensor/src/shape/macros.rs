/// A shape type.
///
/// | Axis | Dimension |
/// |---|---|
/// | `2`, `N`, `{H * W}` | [`Const`](crate::Const) of a number, a constant or an expression |
/// | `dyn Batch` | [`Dyn<Batch>`](crate::Dyn), a run-time length with a name |
/// | `_` | `Dyn`, a run-time length with none |
/// | `One` | [`One`](crate::One), which broadcasts |
/// | `(D)` | the type `D`, for code that is generic over a [`Dim`](crate::Dim) |
///
/// ```
/// use tensor::prelude::*;
///
/// struct Batch;
/// let shape: Shape![dyn Batch, 3, {2 * 4}] = (Dyn::<Batch>::new(5), Const::<3>, Const::<8>);
/// assert_eq!(shape.sizes(), [5, 3, 8]);
/// ```
#[macro_export]
macro_rules! Shape {
    ($($head:tt $($name:path)?),* $(,)?) => { ($($crate::__dim!($head $($name)?),)*) };
}

/// A shape value. It is written like its [type](macro@crate::Shape), with `= length` after each
/// run-time axis. `(dim)` is an expression whose value is a dimension.
///
/// ```
/// use tensor::prelude::*;
///
/// struct Batch;
/// let (batch, ..) = shape![dyn Batch = 5, 3];
/// assert_eq!(shape![(batch), One, _ = 2 + 2].sizes(), [5, 1, 4]);
/// ```
#[macro_export]
macro_rules! shape {
    ($($head:tt $($name:path)? $(= $size:expr)?),* $(,)?) => {
        ($($crate::__dim!(@value $head $($name)? $(= $size)?),)*)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dim {
    (@value ($dim:expr)) => { $dim };
    (@value dyn $name:path = $size:expr) => { $crate::Dyn::<$name>::new($size) };
    (@value _ = $size:expr) => { $crate::Dyn::<()>::new($size) };
    (@value dyn $name:path) => { $crate::__dim!(@value _) };
    (@value _) => {
        ::core::compile_error!("a run-time axis needs its length: `_ = n` or `dyn Name = n`")
    };
    (@value One) => { $crate::One };
    (@value $size:tt) => { $crate::Const::<$size> };
    (dyn $name:path) => { $crate::Dyn<$name> };
    (_) => { $crate::Dyn };
    (One) => { $crate::One };
    (($dim:ty)) => { $dim };
    ($size:tt) => { $crate::Const<$size> };
}
