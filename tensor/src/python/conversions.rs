//! pyo3's two traits, for our types and for derived ones.

use super::export::{data_to_python, tensor_to_python, to_python};
use super::import::data_from_python;
use crate::data::{AnyTensor, Value};
use crate::dlpack::Managed;
use crate::element::Element;
use crate::scalar::Scalar;
use crate::shape::{Dense, Layout, Shape, StaticShape, Strided};
use crate::storage::{Owned, Shared, Storage};
use crate::tensor::{Array, Tensor};
use pyo3::prelude::*;

/// Both conversions of a type, by copying. Each applies only if the type is `Data` or `FromData`:
/// the binder keeps rustc from refusing a bound that does not hold.
#[doc(hidden)]
#[macro_export]
macro_rules! __python_conversions {
    ([$($params:tt)*] [$type:ty] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<'__py, $($params)*> $crate::__private::pyo3::IntoPyObject<'__py> for $type
        where
            for<'__any> Self: $crate::Data + ::core::marker::Sized,
            $($predicates)*
        {
            type Target = $crate::__private::pyo3::PyAny;
            type Output = $crate::__private::pyo3::Bound<'__py, Self::Target>;
            type Error = $crate::__private::pyo3::PyErr;

            fn into_pyobject(
                self,
                __py: $crate::__private::pyo3::Python<'__py>,
            ) -> $crate::__private::pyo3::PyResult<Self::Output> {
                $crate::__private::data_to_python(__py, &self)
            }
        }

        #[automatically_derived]
        impl<$($params)*> $crate::__private::pyo3::FromPyObject<'_, '_> for $type
        where
            for<'__any> Self: $crate::FromData,
            $($predicates)*
        {
            type Error = $crate::__private::pyo3::PyErr;

            fn extract(
                __object: $crate::__private::pyo3::Borrowed<'_, '_, $crate::__private::pyo3::PyAny>,
            ) -> $crate::__private::pyo3::PyResult<Self> {
                $crate::__private::data_from_python(&__object)
            }
        }
    };
}

__python_conversions!([T: Scalar, S: StaticShape] [Array<T, S>] []);
__python_conversions!([][Value][]);

macro_rules! arguments {
    ($([$($params:tt)*] $type:ty => $finish:expr;)*) => {$(
        impl<$($params)*> FromPyObject<'_, '_> for $type {
            type Error = PyErr;

            fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
                data_from_python(&object).map($finish)
            }
        }
    )*};
}

arguments! {
    [] AnyTensor => |any| any;
    [T: Element, S: Shape] Tensor<T, S> => |tensor| tensor;
    [T: Element, S: Shape] Tensor<T, S, Owned, Strided> => Tensor::<T, S>::into_strided;
    [T: Element, S: Shape] Tensor<T, S, Shared, Dense> => Tensor::<T, S>::into_shared;
    [T: Element, S: Shape] Tensor<T, S, Shared, Strided> =>
        |tensor: Tensor<T, S>| tensor.into_shared().into_strided();
}

macro_rules! results {
    ($([$($params:tt)*] $type:ty => |$py:ident, $value:ident| $body:expr;)*) => {$(
        impl<'py, $($params)*> IntoPyObject<'py> for $type {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;

            fn into_pyobject(self, $py: Python<'py>) -> PyResult<Self::Output> {
                let $value = self;
                $body
            }
        }
    )*};
}

results! {
    [] Managed => |py, managed| to_python(py, managed);
    [] AnyTensor => |py, any| to_python(py, any.into_dlpack());
    [T: Element, S: Shape, B: Storage, L: Layout] Tensor<T, S, B, L> =>
        |py, tensor| tensor_to_python(py, tensor);
    [T: Element, S: Shape, B: Storage, L: Layout] &Tensor<T, S, B, L> =>
        |py, tensor| data_to_python(py, tensor);
}
