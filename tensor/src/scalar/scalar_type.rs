use super::{scalar_table, with_scalar};
use std::fmt;

/// How a type's arithmetic rounds, which decides the kernel that it gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    /// Integers and `bool`.
    Exact,
    /// The 16-bit floats, which are computed in `f32`.
    Half,
    Single,
    Double,
}

macro_rules! scalar_type {
    ([]
        truth: { $(#[$truth_doc:meta])* $truth:ident: $_a:ty, $truth_name:literal $(, $_b:expr)*; }
        integers: {
            $($(#[$integer_doc:meta])* $integer:ident: $type:ty, $integer_name:literal $(, $_c:expr)*;)*
        }
        floats: {
            $($(#[$float_doc:meta])* $float:ident: $_d:ty, $float_name:literal, $_e:expr, $_f:expr,
                $precision:ident, $digits:literal, $exponent:literal;)*
        }) => {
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
            $(#[$truth_doc])* $truth,
            $($(#[$integer_doc])* $integer,)*
            $($(#[$float_doc])* $float,)*
        }

        impl ScalarType {
            /// Every scalar type.
            pub(crate) const ALL: [Self; [$truth_name, $($integer_name,)* $($float_name),*].len()] =
                [Self::$truth, $(Self::$integer,)* $(Self::$float),*];

            /// The name that Rust and Futhark give the type.
            ///
            /// ```
            /// assert_eq!(tensor::ScalarType::Bf16.name(), "bf16");
            /// ```
            pub const fn name(self) -> &'static str {
                match self {
                    Self::$truth => $truth_name,
                    $(Self::$integer => $integer_name,)*
                    $(Self::$float => $float_name,)*
                }
            }

            #[inline(always)]
            pub(crate) const fn precision(self) -> Precision {
                match self {
                    Self::$truth $(| Self::$integer)* => Precision::Exact,
                    $(Self::$float => Precision::$precision,)*
                }
            }

            /// Whether the type has a sign, its significant bits, and the bits of its exponent.
            fn bits(self) -> (bool, u32, u32) {
                match self {
                    Self::$truth => (false, 1, 0),
                    $(Self::$integer => (<$type>::MIN != 0, <$type>::MAX.count_ones(), 0),)*
                    $(Self::$float => (true, $digits, $exponent),)*
                }
            }
        }
    };
}
scalar_table!(scalar_type);

impl ScalarType {
    /// The bytes in one value.
    ///
    /// ```
    /// assert_eq!(tensor::ScalarType::F16.size(), 2);
    /// ```
    pub const fn size(self) -> usize {
        with_scalar!(self, T => size_of::<T>())
    }

    #[inline(always)]
    pub(crate) const fn is_float(self) -> bool {
        !self.has(Precision::Exact)
    }

    /// `==` on the precision, for constants.
    #[inline(always)]
    pub(crate) const fn has(self, precision: Precision) -> bool {
        self.precision() as u8 == precision as u8
    }

    /// Whether every value of this type is exactly a value of `other`.
    pub(crate) fn widens_to(self, other: Self) -> bool {
        let ((signed, digits, exponent), (more_signed, more_digits, more_exponent)) =
            (self.bits(), other.bits());
        signed <= more_signed && digits <= more_digits && exponent <= more_exponent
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
