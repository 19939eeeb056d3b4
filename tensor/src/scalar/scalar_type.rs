use std::fmt;

/// A [`Scalar`](crate::Scalar) type as a run-time value.
///
/// ```
/// use tensor::{Scalar, ScalarType};
///
/// assert_eq!(f32::TYPE, ScalarType::F32);
/// assert_eq!(f32::TYPE.to_string(), "f32");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ScalarType {
    /// [`bool`], stored as one byte.
    Bool,
    /// [`i8`].
    I8,
    /// [`i16`].
    I16,
    /// [`i32`].
    I32,
    /// [`i64`].
    I64,
    /// [`u8`].
    U8,
    /// [`u16`].
    U16,
    /// [`u32`].
    U32,
    /// [`u64`].
    U64,
    /// [`f16`](struct@crate::f16), IEEE 754 half precision.
    F16,
    /// [`bf16`](crate::bf16), the upper half of an `f32`.
    Bf16,
    /// [`f32`].
    F32,
    /// [`f64`].
    F64,
}

/// Evaluates `$body` with `$T` standing for the Rust type that `$scalar_type` names.
macro_rules! with_scalar {
    ($scalar_type:expr, $T:ident => $body:expr) => {
        $crate::scalar::with_scalar!(@match $scalar_type, $T, $body,
            Bool bool, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64,
            F16 half::f16, Bf16 half::bf16, F32 f32, F64 f64)
    };
    (@match $scalar_type:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $scalar_type {
            $($crate::scalar::ScalarType::$variant => {
                type $T = $type;
                $body
            })*
        }
    };
}
pub(crate) use with_scalar;

/// [`with_scalar`] for the floats. The other types give `$otherwise`.
macro_rules! with_float {
    ($scalar_type:expr, $T:ident => $body:expr, else $otherwise:expr) => {{
        use $crate::scalar::ScalarType::*;
        match $scalar_type {
            F16 => {
                type $T = half::f16;
                $body
            }
            Bf16 => {
                type $T = half::bf16;
                $body
            }
            F32 => {
                type $T = f32;
                $body
            }
            F64 => {
                type $T = f64;
                $body
            }
            Bool | I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 => $otherwise,
        }
    }};
}
pub(crate) use with_float;

impl ScalarType {
    /// Every scalar type.
    pub(crate) const ALL: [Self; 13] = {
        use ScalarType::*;
        [
            Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, Bf16, F32, F64,
        ]
    };

    /// The name that Rust and Futhark give the type.
    ///
    /// ```
    /// assert_eq!(tensor::ScalarType::Bf16.name(), "bf16");
    /// ```
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I8 => "i8",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::F16 => "f16",
            Self::Bf16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    /// The bytes in one value.
    ///
    /// ```
    /// assert_eq!(tensor::ScalarType::F16.size(), 2);
    /// ```
    pub const fn size(self) -> usize {
        with_scalar!(self, T => size_of::<T>())
    }

    pub(crate) const fn is_float(self) -> bool {
        with_float!(self, _T => true, else false)
    }

    /// Whether every value of this type is exactly a value of `other`.
    pub(crate) fn widens_to(self, other: Self) -> bool {
        let ((signed, digits, exponent), (more_signed, more_digits, more_exponent)) =
            (self.precision(), other.precision());
        signed <= more_signed && digits <= more_digits && exponent <= more_exponent
    }

    /// Whether the type has a sign, its significant bits, and the bits of its exponent.
    fn precision(self) -> (bool, usize, usize) {
        let bits = 8 * self.size();
        match self {
            Self::Bool => (false, 1, 0),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => (false, bits, 0),
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => (true, bits - 1, 0),
            Self::F16 => (true, 11, 5),
            Self::Bf16 => (true, 8, 8),
            Self::F32 => (true, 24, 8),
            Self::F64 => (true, 53, 11),
        }
    }

    /// The type that has this [`name`](Self::name).
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let mut all = Self::ALL.into_iter();
        all.find(|scalar| scalar.name() == name)
    }

    /// Converts values of this type between the host's byte order and little-endian.
    pub(crate) fn swap_if_big_endian(self, bytes: &mut [u8]) {
        if cfg!(target_endian = "big") {
            let values = bytes.chunks_exact_mut(self.size());
            values.for_each(<[u8]>::reverse);
        }
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
