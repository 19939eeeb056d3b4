//! A complex number is a record of `re` and `im`, which a format may know by another name.

use super::{Field, Type};
use crate::scalar::ScalarType;

impl Type {
    pub(crate) fn complex(part: ScalarType) -> Self {
        let field = |name| Field {
            is_complex_part: true,
            ..Field::new(name, Self::scalar(part))
        };
        Self::record([field("re"), field("im")])
    }

    /// The type of each part, if this is a complex number and not just a record like one.
    #[cfg(feature = "npy")]
    pub(crate) fn complex_part(&self) -> Option<ScalarType> {
        use super::Kind::{Record, Scalar};
        let Record(fields) = &self.0 else { return None };
        match fields[..] {
            [
                Field {
                    is_complex_part: true,
                    ty: Self(Scalar(part)),
                    ..
                },
                _,
            ] => Some(part),
            _ => None,
        }
    }
}

#[cfg(feature = "complex")]
impl<T: crate::scalar::Real> super::Element for num_complex::Complex<T> {
    type Leaves = (T, T);

    const __MAY_BE_CONVERTED: bool = false;

    fn element_type() -> Type {
        Type::complex(T::TYPE)
    }

    #[inline(always)]
    fn into_leaves(self) -> (T, T) {
        (self.re, self.im)
    }

    #[inline(always)]
    fn from_leaves((re, im): (T, T)) -> Self {
        Self { re, im }
    }
}
