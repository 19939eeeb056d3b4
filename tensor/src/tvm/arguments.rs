//! What can be passed to a compiled function.

use super::runtime::Any;
use super::{Error, ErrorKind};
use crate::dlpack::sys::DLTensor;
use crate::dlpack::{Failure, Lease, Lend};
use half::{bf16, f16};

/// A scalar, a view, or a reference to a [`Tensor`](crate::Tensor) or
/// [`DeviceTensor`](crate::DeviceTensor) of scalars. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a TVM function",
    note = "pass a scalar, `&tensor` for an input, or `&mut tensor` for an output",
    note = "a tensor of records goes column by column, through `fields()`"
)]
pub trait Argument: Pass {}

/// A tuple of up to 16 [`Argument`]s. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of up to 16 arguments",
    note = "one argument is written `(&mut x,)`"
)]
pub trait Arguments: PassAll {}

pub enum Passed<'a> {
    Scalar(Any),
    Tensor(Lease<'a>),
}

impl Passed<'_> {
    pub(super) fn as_dl_tensor(&self) -> Option<DLTensor> {
        match self {
            Self::Scalar(_) => None,
            Self::Tensor(lease) => Some(lease.as_dl_tensor()),
        }
    }
}

pub trait Pass {
    fn pass(&mut self) -> Result<Passed<'_>, Failure>;
}

pub trait PassAll {
    fn pass(&mut self) -> Result<Vec<Passed<'_>>, Error>;
}

#[diagnostic::do_not_recommend]
impl<X: Lend> Argument for X {}

impl<X: Lend> Pass for X {
    fn pass(&mut self) -> Result<Passed<'_>, Failure> {
        self.lend().map(Passed::Tensor)
    }
}

macro_rules! scalars {
    ($($type:ty),* => $convert:expr) => {$(
        impl Argument for $type {}

        impl Pass for $type {
            fn pass(&mut self) -> Result<Passed<'_>, Failure> {
                $convert(*self).map(Passed::Scalar)
            }
        }
    )*};
}
scalars!(bool => |value| Ok(Any::bool(value)));
scalars!(i8, i16, i32, i64, u8, u16, u32, u64 => integer);
scalars!(f16, bf16, f32, f64 => float);

fn float(value: impl Into<f64>) -> Result<Any, Failure> {
    Ok(Any::float(value.into()))
}

fn integer(value: impl Into<i128>) -> Result<Any, Failure> {
    let value = value.into();
    match i64::try_from(value) {
        Ok(value) => Ok(Any::integer(value)),
        Err(_) => Err(format!("expected an integer that fits an i64, found {value}").into()),
    }
}

/// Arguments are numbered from 0, as in TVM's own messages.
fn pass_each<'a>(arguments: Vec<&'a mut dyn Pass>) -> Result<Vec<Passed<'a>>, Error> {
    let pass = |(index, argument): (usize, &'a mut dyn Pass)| {
        let refuse = |why| Error::new(ErrorKind::Argument, format!("argument #{index}: {why}"));
        argument.pass().map_err(refuse)
    };
    arguments.into_iter().enumerate().map(pass).collect()
}

macro_rules! tuples {
    (@one $($A:ident)*) => {
        impl<$($A: Argument),*> Arguments for ($($A,)*) {}

        #[allow(non_snake_case)]
        impl<$($A: Argument),*> PassAll for ($($A,)*) {
            fn pass(&mut self) -> Result<Vec<Passed<'_>>, Error> {
                let ($($A,)*) = self;
                pass_each(vec![$($A),*])
            }
        }
    };
    () => { tuples!(@one); };
    ($A:ident $($rest:ident)*) => {
        tuples!(@one $A $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L M N O P);
