//! The Rust types that a call takes and gives.

use super::error::Result;
use super::held::Held;
use super::invoke::Passed;
use super::remote::Remote;
use crate::data::{Data, FromData};
use crate::element::Type;

/// The arguments of a call: a tuple of up to 64 values, each of them [`Data`](trait@Data), a
/// [`Remote`] or a reference to one. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of arguments",
    note = "write `(x,)` for one and `()` for none; each is `Data`, a `Remote` or a `&Remote`"
)]
pub trait Arguments: List {}

impl<T: List> Arguments for T {}

/// The result of a call: any [`FromData`], a [`Remote`], or a tuple of both. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the result of a call",
    note = "a result is `FromData`, a `Remote`, or a tuple of those"
)]
pub trait Output: Receive {}

#[diagnostic::do_not_recommend]
impl<T: Receive> Output for T {}

pub trait Argument {
    fn pass(&mut self) -> Passed<'_>;
}

impl<T: Data> Argument for T {
    fn pass(&mut self) -> Passed<'_> {
        Passed::Data(self)
    }
}

impl<T: Data + ?Sized> Argument for Remote<T> {
    fn pass(&mut self) -> Passed<'_> {
        Passed::Moved(&mut self.held, T::data_type())
    }
}

impl<T: Data + ?Sized> Argument for &Remote<T> {
    fn pass(&mut self) -> Passed<'_> {
        Passed::Borrowed(&self.held, T::data_type())
    }
}

pub trait List {
    fn list(&mut self) -> Vec<Passed<'_>>;
}

pub trait Receive: Sized {
    fn expected() -> Type;
    fn receive(held: Held) -> Result<Self>;
}

impl<T: FromData> Receive for T {
    fn expected() -> Type {
        T::data_type()
    }

    fn receive(held: Held) -> Result<T> {
        held.fetch()
    }
}

impl<T: Data> Receive for Remote<T> {
    fn expected() -> Type {
        T::data_type()
    }

    fn receive(held: Held) -> Result<Self> {
        Ok(Self::new(held))
    }
}

fn part<R: Receive>(tuple: &Held, index: usize) -> Result<R> {
    let name = index.to_string();
    let receive = || match tuple.project(&name)? {
        Some(part) => R::receive(part),
        None => R::receive(tuple.field_of(tuple.fetch()?, &name)?),
    };
    receive().map_err(|error| error.within(index))
}

// A tuple of `FromData` is covered above, so each other tuple is told apart by its first `Remote`.
macro_rules! tuples {
    (@mixed [$($before:ident)*]) => {};
    (@mixed [$($before:ident)*] $first:ident $($after:ident)*) => {
        impl<$($before: FromData,)* $first: Data, $($after: Receive),*> Receive for ($($before,)* Remote<$first>, $($after,)*) {
            fn expected() -> Type {
                Type::tuple(vec![$($before::data_type(),)* $first::data_type(), $($after::expected()),*])
            }

            fn receive(tuple: Held) -> Result<Self> {
                let mut indices = 0..;
                let mut next = || indices.next().unwrap_or(0);
                Ok(($(part::<$before>(&tuple, next())?,)* part(&tuple, next())?, $(part::<$after>(&tuple, next())?,)*))
            }
        }
        tuples!(@mixed [$($before)* $first] $($after)*);
    };
    (@list $($A:ident)*) => {
        #[allow(non_snake_case)]
        #[diagnostic::do_not_recommend]
        impl<$($A: Argument),*> List for ($($A,)*) {
            fn list(&mut self) -> Vec<Passed<'_>> {
                let ($($A,)*) = self;
                vec![$($A.pass()),*]
            }
        }
    };
    (@lists) => { tuples!(@list); };
    (@lists $first:ident $($rest:ident)*) => {
        tuples!(@list $first $($rest)*);
        tuples!(@lists $($rest)*);
    };
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@mixed [] $first $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);
tuples!(@lists
    A0 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 A11 A12 A13 A14 A15
    A16 A17 A18 A19 A20 A21 A22 A23 A24 A25 A26 A27 A28 A29 A30 A31
    A32 A33 A34 A35 A36 A37 A38 A39 A40 A41 A42 A43 A44 A45 A46 A47
    A48 A49 A50 A51 A52 A53 A54 A55 A56 A57 A58 A59 A60 A61 A62 A63
);
