//! The arguments and results of a call.

use super::EntryPoint;
use super::description::Description;
use super::error::{Result, ServerError};
use super::remote::{Held, Place, Remote};
use super::session::{Session, Variable};
use super::values::Encode;
use crate::data::{Data, FromData, Value};
use crate::element::Type;
use std::sync::Arc;

/// The arguments of a call: a tuple of up to twelve values, each of them [`Data`](trait@Data), a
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

pub enum Passed<'a> {
    Data(&'a dyn Encode),
    Remote {
        held: &'a Held,
        ty: Type,
        given_up: bool,
    },
}

pub trait Argument {
    fn pass(&self) -> Passed<'_>;
}

impl<T: Data> Argument for T {
    fn pass(&self) -> Passed<'_> {
        Passed::Data(self)
    }
}

impl<T: Data + ?Sized> Argument for Remote<T> {
    fn pass(&self) -> Passed<'_> {
        Passed::Remote {
            held: &self.held,
            ty: T::data_type(),
            given_up: true,
        }
    }
}

impl<T: Data + ?Sized> Argument for &Remote<T> {
    fn pass(&self) -> Passed<'_> {
        Passed::Remote {
            held: &self.held,
            ty: T::data_type(),
            given_up: false,
        }
    }
}

pub trait List {
    fn list(&self) -> Vec<Passed<'_>>;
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
            fn list(&self) -> Vec<Passed<'_>> {
                let ($($A,)*) = self;
                vec![$($A.pass()),*]
            }
        }
    };
    () => { tuples!(@list); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@list $first $($rest)*);
        tuples!(@mixed [] $first $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L);

/// A type's name, and whether it has the `*` of a consumed argument or an unshared result.
fn starred(name: &str) -> (&str, bool) {
    name.strip_prefix('*')
        .map_or((name, false), |name| (name, true))
}

/// Sends an argument that has been checked.
type Sender<'a> = Box<dyn FnOnce() -> Result<Arc<Variable>> + 'a>;

impl Session {
    /// Checks the arguments and the type of the result, and only then sends anything.
    pub(super) fn call(
        self: &Arc<Self>,
        entry: &EntryPoint,
        arguments: Vec<Passed>,
        expected: &Type,
    ) -> Result<Held> {
        if arguments.len() != entry.inputs.len() {
            return Err(ServerError::mismatch(
                format!("the {} arguments of `{entry}`", entry.inputs.len()),
                arguments.len(),
            ));
        }
        let at = |index: usize| {
            move |error: ServerError| error.within(format!("argument {}", index + 1))
        };
        let mut senders = Vec::new();
        for (index, (argument, parameter)) in arguments.into_iter().zip(&entry.inputs).enumerate() {
            senders.push(self.prepare(argument, parameter).map_err(at(index))?);
        }
        // What shares memory with an argument or a constant of the program must not be consumed.
        let outputs: Vec<_> = entry
            .outputs
            .iter()
            .map(|name| starred(name))
            .map(|(name, unique)| (name, !unique))
            .collect();
        let found = self.describe_all(outputs.iter().map(|output| output.0))?;
        Description::of(expected)
            .expect(&found)
            .map_err(|error| error.within("result"))?;

        let inputs = senders
            .into_iter()
            .enumerate()
            .map(|(index, send)| send().map_err(at(index)));
        let inputs: Vec<_> = inputs.collect::<Result<_>>()?;
        if outputs.iter().any(|output| output.1) {
            inputs.iter().for_each(|input| input.mark_aliased());
        }
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        let results = self.bind(&["call", &entry.name], &outputs, &names)?;
        // An older server has no variable for a result of `()`.
        let place = if results.is_empty() {
            Place::Here(Arc::new(Value::of(&())?))
        } else {
            Place::There(results)
        };
        Ok(Held::new(self, place))
    }

    fn prepare<'a>(
        self: &'a Arc<Self>,
        argument: Passed<'a>,
        parameter: &'a str,
    ) -> Result<Sender<'a>> {
        let (type_name, consumed) = starred(parameter);
        let expected = self.describe(type_name)?;
        let (held, given_up) = match argument {
            Passed::Data(value) => {
                let encoded = value.encode(self.lone_tags())?;
                encoded.check(&expected)?;
                return Ok(Box::new(move || self.send(value, &encoded, type_name)));
            }
            Passed::Remote { held, .. } if !Arc::ptr_eq(&held.session, self) => {
                return Err(ServerError::mismatch(
                    "a `Remote` of this server",
                    "one of another",
                ));
            }
            Passed::Remote { held, ty, given_up } => {
                expected.expect(&Description::of(&ty))?;
                expected.expect(&held.describe()?)?;
                (held, given_up)
            }
        };
        Ok(Box::new(move || match held.place() {
            Place::Here(value) => {
                let encoded = value.encode(self.lone_tags())?;
                encoded.check(&expected)?;
                let variable = self.send(&*value, &encoded, type_name)?;
                if !consumed {
                    held.settle(Arc::clone(&variable));
                }
                Ok(variable)
            }
            Place::There(variables) => match &variables[..] {
                // The `Remote` has one count and this list another. A third is a tuple's.
                [only]
                    if only.type_name == type_name
                        && (!consumed
                            || given_up && !only.is_aliased() && Arc::strong_count(only) == 2) =>
                {
                    Ok(Arc::clone(only))
                }
                // The server compares names, and one type can have several.
                _ => self.copy(&variables, type_name),
            },
        }))
    }
}
