//! The one list of scalar types. All that has a case for each type is generated from it.
//!
//! A new type needs a row here. The compiler then asks for the rest: its impls in this folder, and
//! its name in each format.

/// Calls the macro `$each` with `$arguments`, and then with the rows.
///
/// A row is the variant of `ScalarType`, the Rust type, its name, zero and one. A float also has its
/// [`Precision`](super::Precision), its significant bits and the bits of its exponent.
macro_rules! scalar_table {
    ($($each:ident)::+ $(, $($arguments:tt)*)?) => {
        $($each)::+! {
            [$($($arguments)*)?]
            truth: {
                /// [`bool`], stored as one byte.
                Bool: bool, "bool", false, true;
            }
            integers: {
                /// [`i8`].
                I8: i8, "i8", 0, 1;
                /// [`i16`].
                I16: i16, "i16", 0, 1;
                /// [`i32`].
                I32: i32, "i32", 0, 1;
                /// [`i64`].
                I64: i64, "i64", 0, 1;
                /// [`u8`].
                U8: u8, "u8", 0, 1;
                /// [`u16`].
                U16: u16, "u16", 0, 1;
                /// [`u32`].
                U32: u32, "u32", 0, 1;
                /// [`u64`].
                U64: u64, "u64", 0, 1;
            }
            floats: {
                /// [`f16`](struct@crate::f16), IEEE 754 half precision.
                F16: half::f16, "f16", half::f16::ZERO, half::f16::ONE, Half, 11, 5;
                /// [`bf16`](crate::bf16), the upper half of an `f32`.
                Bf16: half::bf16, "bf16", half::bf16::ZERO, half::bf16::ONE, Half, 8, 8;
                /// [`f32`].
                F32: f32, "f32", 0.0, 1.0, Single, 24, 8;
                /// [`f64`].
                F64: f64, "f64", 0.0, 1.0, Double, 53, 11;
            }
        }
    };
}
pub(crate) use scalar_table;

/// Calls the macro `$each` with `$arguments`, and then a bracketed list of the types in a class.
macro_rules! for_types {
    ($Class:ident, $each:ident $(, $($arguments:tt)*)?) => {
        $crate::scalar::scalar_table!(crate::scalar::for_types, $Class $each [$($($arguments)*)?]);
    };
    ([$Class:ident $each:ident $arguments:tt]
        $($_group:ident: { $($(#[$_doc:meta])* $_variant:ident: $type:ty $(, $_rest:expr)*;)* })*) => {
        $crate::scalar::for_types!(@$Class $each $arguments $([$($type,)*])*);
    };
    (@Number $each:ident [$($arguments:tt)*] $truth:tt [$($integers:tt)*] [$($floats:tt)*]) => {
        $each!($($arguments)* [$($integers)* $($floats)*]);
    };
    (@Bitwise $each:ident [$($arguments:tt)*] [$($truth:tt)*] [$($integers:tt)*] $floats:tt) => {
        $each!($($arguments)* [$($truth)* $($integers)*]);
    };
    (@Integer $each:ident [$($arguments:tt)*] $truth:tt $integers:tt $floats:tt) => {
        $each!($($arguments)* $integers);
    };
}
pub(crate) use for_types;

/// Evaluates `$body` with `$T` standing for the Rust type that `$scalar_type` names.
macro_rules! with_scalar {
    ([$scalar_type:expr, $T:ident, $body:expr]
        $($_group:ident: { $($(#[$_doc:meta])* $variant:ident: $type:ty $(, $_rest:expr)*;)* })*) => {
        match $scalar_type {
            $($($crate::scalar::ScalarType::$variant => {
                type $T = $type;
                $body
            })*)*
        }
    };
    ($scalar_type:expr, $T:ident => $body:expr) => {
        $crate::scalar::scalar_table!(crate::scalar::with_scalar, $scalar_type, $T, $body)
    };
}
pub(crate) use with_scalar;

/// [`with_scalar`] for the floats. The other types give `$otherwise`.
macro_rules! with_float {
    ([$scalar_type:expr, $T:ident, $body:expr, $otherwise:expr]
        truth: { $(#[$_a:meta])* $truth:ident: $_b:ty $(, $_c:expr)*; }
        integers: { $($(#[$_d:meta])* $integer:ident: $_e:ty $(, $_f:expr)*;)* }
        floats: { $($(#[$_g:meta])* $float:ident: $type:ty $(, $_h:expr)*;)* }) => {
        match $scalar_type {
            $($crate::scalar::ScalarType::$float => {
                type $T = $type;
                $body
            })*
            $crate::scalar::ScalarType::$truth $(| $crate::scalar::ScalarType::$integer)* => $otherwise,
        }
    };
    ($scalar_type:expr, $T:ident => $body:expr, else $otherwise:expr) => {
        $crate::scalar::scalar_table!(crate::scalar::with_float, $scalar_type, $T, $body, $otherwise)
    };
}
pub(crate) use with_float;
