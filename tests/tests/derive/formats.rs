//! Checks that run in every format.

use std::fmt::Debug;
use tensor::{DataError, Value, dlpack, futhark, prelude::*};

/// What each format reads as a `T`, after it has written `value`.
pub fn through_each<T: FromData>(value: &impl Data) -> Vec<Result<T, DataError>> {
    vec![
        futhark::from_slice(&futhark::to_binary(value).unwrap()),
        futhark::from_str(&futhark::to_text(value).unwrap()),
        dlpack::from_columns(dlpack::to_columns(value).unwrap()),
        Value::of(value).unwrap().into_typed(),
        #[cfg(feature = "npy")]
        tensor::npy::npz::from_slice(&tensor::npy::npz::to_vec(value).unwrap()),
        #[cfg(feature = "safetensors")]
        tensor::safetensors::from_slice(&tensor::safetensors::to_vec(value).unwrap()),
    ]
}

/// Each format reads `value` as `expected`.
#[track_caller]
pub fn assert_read_as<T: FromData + Debug + PartialEq>(value: &impl Data, expected: &T) {
    for (format, found) in through_each::<T>(value).into_iter().enumerate() {
        assert_eq!(&found.unwrap(), expected, "format {format}");
    }
}

/// No format can tell `value` from `plain`, which has no attributes. It is read back as `loaded`.
#[track_caller]
pub fn assert_stored_as<T, P>(value: &T, plain: &P, loaded: &T)
where
    T: FromData + Debug + PartialEq,
    P: FromData + Debug + PartialEq,
{
    assert_eq!(
        futhark::type_of::<T>().unwrap(),
        futhark::type_of::<P>().unwrap()
    );
    assert_eq!(
        futhark::to_binary(value).unwrap(),
        futhark::to_binary(plain).unwrap()
    );
    assert_read_as(value, plain);
    assert_read_as(plain, loaded);
    #[cfg(feature = "npy")]
    {
        use tensor::npy;
        let bytes = npy::to_vec(plain).ok();
        assert_eq!(npy::to_vec(value).ok(), bytes);
        if let Some(bytes) = bytes {
            assert_eq!(&npy::from_slice::<T>(&bytes).unwrap(), loaded);
        }
    }
}
