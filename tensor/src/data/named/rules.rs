//! The settings of a read, and the methods that each format's `Options` has for them.

use crate::scalar::ScalarType;

/// By default extra arrays are ignored, and no scalar is converted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rules {
    /// The name of the value as a whole, with no dot at its end.
    pub(crate) prefix: String,
    pub(crate) leftovers: Leftovers,
    /// Whether a scalar may be read as a type that holds all its values.
    pub(crate) widen: bool,
    /// Whether any float may be read as any other.
    pub(crate) convert_floats: bool,
}

/// What becomes of arrays that the type does not name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Leftovers {
    #[default]
    Ignored,
    /// Each is a fault.
    Refused,
    /// Each is a fault if there is no other.
    RefusedLast,
}

impl Rules {
    pub(crate) fn leftovers(leftovers: Leftovers) -> Self {
        Self {
            leftovers,
            ..Self::default()
        }
    }

    /// Whether cells of the type `stored` may be read as `wanted`.
    pub(crate) fn converts(&self, stored: ScalarType, wanted: ScalarType) -> bool {
        stored == wanted
            || self.widen && stored.widens_to(wanted)
            || self.convert_floats && stored.is_float() && wanted.is_float()
    }
}

/// The methods of an `Options` with the field `rules`. `$module` is the format's path in `tensor`.
#[cfg(any(feature = "npy", feature = "safetensors"))]
macro_rules! rule_methods {
    ($module:literal) => {
        /// The name that the value has in the file, such as `"module."`. The dot is optional.
        ///
        /// ```
        #[doc = concat!("use tensor::", $module, "::{Options, to_vec};")]
        ///
        /// let bytes = to_vec(&(0.5f32, (7u8, 8u8)))?;
        /// assert_eq!(Options::new().prefix("1.").from_slice::<(u8, u8)>(&bytes)?, (7, 8));
        /// # Ok::<(), tensor::DataError>(())
        /// ```
        pub fn prefix(mut self, prefix: impl AsRef<str>) -> Self {
            let prefix = prefix.as_ref();
            self.rules.prefix = prefix.strip_suffix('.').unwrap_or(prefix).into();
            self
        }

        /// Whether each array that the type leaves over is a fault, also outside the
        /// [`prefix`](Self::prefix).
        ///
        /// ```
        #[doc = concat!("use tensor::", $module, "::{Options, to_vec};")]
        ///
        /// let bytes = to_vec(&(1u8, 2u8, 3u8))?;
        /// let error = Options::new().strict(true).from_slice::<(u8,)>(&bytes).unwrap_err();
        /// assert!(error.faults().map(|fault| fault.path()).eq(["1", "2"]));
        /// # Ok::<(), tensor::DataError>(())
        /// ```
        pub fn strict(mut self, strict: bool) -> Self {
            use $crate::data::named::Leftovers::{Ignored, Refused};
            self.rules.leftovers = if strict { Refused } else { Ignored };
            self
        }

        $crate::data::named::conversion_methods!($module);
    };
}
#[cfg(any(feature = "npy", feature = "safetensors"))]
pub(crate) use rule_methods;

/// The part of those methods that converts scalars.
#[cfg(any(feature = "npy", feature = "parquet", feature = "safetensors"))]
macro_rules! conversion_methods {
    ($module:literal) => {
        /// Whether a scalar is read as a type that holds every value of its own: `i32` as `i64` or
        /// `f64`, but not as `f32` or `u64`.
        ///
        /// ```
        #[doc = concat!("use tensor::", $module, "::{Options, to_vec};")]
        ///
        /// let (bytes, options) = (to_vec(&vec![-7i32])?, Options::new().widen(true));
        /// assert_eq!(options.from_slice::<Vec<i64>>(&bytes)?, [-7]);
        /// assert!(options.from_slice::<Vec<f32>>(&bytes).is_err());
        /// # Ok::<(), tensor::DataError>(())
        /// ```
        pub fn widen(mut self, widen: bool) -> Self {
            self.rules.widen = widen;
            self
        }

        /// Whether `f16`, `bf16`, `f32` and `f64` in a file are read as whichever of them the type
        /// asks for. Values round to the nearest, and those that are too large become infinite.
        /// An `AnyTensor` or a `Value` keeps the file's type.
        ///
        /// ```
        #[doc = concat!("use tensor::", $module, "::{Options, from_slice, to_vec};")]
        ///
        /// let bytes = to_vec(&vec![1.5f64])?;
        /// assert!(from_slice::<Vec<f32>>(&bytes).is_err());
        /// assert_eq!(Options::new().convert_floats(true).from_slice::<Vec<f32>>(&bytes)?, [1.5]);
        /// # Ok::<(), tensor::DataError>(())
        /// ```
        pub fn convert_floats(mut self, convert_floats: bool) -> Self {
            self.rules.convert_floats = convert_floats;
            self
        }
    };
}
#[cfg(any(feature = "npy", feature = "parquet", feature = "safetensors"))]
pub(crate) use conversion_methods;
