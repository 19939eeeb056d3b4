//! Values that stay on the server.

use super::Dialect;
use super::call::Output;
use super::description::Description;
use super::error::{Result, ServerError};
use super::session::{Session, Variable};
use super::values::Encode;
use crate::data::{Data, FromData, Value};
use crate::element::{Element, Kind};
use crate::shape::Shape;
use crate::tensor::Tensor;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, PoisonError};

/// A value of type `T` that stays on a [`Server`](super::Server), and is freed when this is dropped.
///
/// Pass it to later calls by reference. An entry point that consumes its argument then gets a copy.
/// Passed by value it needs none, unless it may share memory with another value, as the results
/// that Futhark does not mark with `*` may.
///
/// ```no_run
/// use tensor::futhark::{Remote, Server};
/// use tensor::prelude::*;
///
/// let server = Server::start("./grid")?;
/// let grid: Remote<Tensor<i64, Shape![_, _]>> = server.call("grid", (5i64,))?;
/// assert_eq!(grid.sizes()?, [2, 5]);
/// assert_eq!(grid.element([1, 3])?, grid.get()?[[1, 3]]);
/// assert_eq!(server.call::<i64>("total", (&grid,))?, 20);
/// # Ok::<(), tensor::futhark::ServerError>(())
/// ```
pub struct Remote<T: ?Sized> {
    pub(super) held: Held,
    ty: PhantomData<fn(&T)>,
}

/// A [`Remote`] with its type erased.
pub struct Held {
    pub(super) session: Arc<Session>,
    place: Mutex<Place>,
}

#[derive(Clone)]
pub(super) enum Place {
    /// It has not been sent, since only an entry point can tell the name of its type.
    Here(Arc<Value>),
    /// One variable, or one for each part of a tuple that an older server returned.
    There(Vec<Arc<Variable>>),
}

impl Held {
    pub(super) fn new(session: &Arc<Session>, place: Place) -> Self {
        Self {
            session: Arc::clone(session),
            place: Mutex::new(place),
        }
    }

    pub(super) fn place(&self) -> Place {
        self.place
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    pub(super) fn settle(&self, variable: Arc<Variable>) {
        *self.place.lock().unwrap_or_else(PoisonError::into_inner) = Place::There(vec![variable]);
    }

    pub(super) fn fetch<T: FromData>(&self) -> Result<T> {
        match self.place() {
            Place::Here(value) => Ok(Value::clone(&value).into_typed()?),
            Place::There(variables) => self.session.fetch(&variables),
        }
    }

    pub(super) fn describe(&self) -> Result<Description> {
        match self.place() {
            Place::Here(value) => Ok(Description::of(&crate::data::take_apart(&*value)?.0)),
            Place::There(all) => self
                .session
                .describe_all(all.iter().map(|one| one.type_name.as_str())),
        }
    }

    /// A field, if the server can take it out.
    pub(super) fn project(&self, name: &str) -> Result<Option<Self>> {
        let Place::There(variables) = self.place() else {
            return Ok(None);
        };
        let field = match &variables[..] {
            [record] => {
                // Projecting a field that does not exist would crash the server.
                let Some(fields) = self.session.fields(&record.type_name)? else {
                    return Ok(None);
                };
                let Some((_, type_name)) = fields.iter().find(|field| field.0 == name) else {
                    return Err(no_field(self.describe()?, name));
                };
                record.mark_aliased();
                self.session
                    .bind(&["project"], &[(type_name, true)], &[&record.name, name])?
            }
            parts => match (0usize..)
                .zip(parts)
                .find(|(index, _)| index.to_string() == name)
            {
                Some((_, part)) => vec![Arc::clone(part)],
                None => return Err(no_field(self.describe()?, name)),
            },
        };
        Ok(Some(Self::new(&self.session, Place::There(field))))
    }

    /// A field of `value`, which is this one's contents.
    pub(super) fn field_of(&self, value: Value, name: &str) -> Result<Self> {
        let missing = no_field(value.type_without_sizes(), name);
        let record = match value {
            Value::Record(record) => Some(record),
            Value::Array(array) => array.into_columns().ok(),
            _ => None,
        };
        let mut fields = record.into_iter().flat_map(|record| record.into_fields());
        let (_, field) = fields.find(|field| field.0 == name).ok_or(missing)?;
        Ok(Self::new(&self.session, Place::Here(Arc::new(field))))
    }

    /// The variable, if the newer dialect's commands on arrays apply to it.
    fn array(&self) -> Result<Option<Arc<Variable>>> {
        Ok(match self.place() {
            Place::There(mut all)
                if all.len() == 1 && self.session.dialect == Dialect::From0_26 =>
            {
                let is_array = matches!(self.describe()?, Description::Array(_));
                all.pop().filter(|_| is_array)
            }
            _ => None,
        })
    }

    /// At least the lengths of the value's own axes.
    fn sizes(&self) -> Result<Vec<usize>> {
        if let Some(array) = self.array()? {
            let lines = self.session.ask(&["shape", &array.name])?;
            let sizes: Result<_, _> = lines.iter().map(|line| line.parse()).collect();
            return sizes.map_err(|_| {
                self.session
                    .abandon(&format!("the server gave the shape {lines:?}"))
            });
        }
        match self.place() {
            Place::There(variables) => self.session.first_sizes(&variables),
            Place::Here(value) => Ok(value.encode(false)?.first_sizes()),
        }
    }
}

fn no_field(ty: impl fmt::Display, name: &str) -> ServerError {
    ServerError::mismatch(format!("a field of {ty}"), format!("{name:?}"))
}

impl<T: ?Sized> Remote<T> {
    pub(super) fn new(held: Held) -> Self {
        Self {
            held,
            ty: PhantomData,
        }
    }
}

impl<T: Data + ?Sized> Remote<T> {
    /// The length of each axis of an array, and none for any other value.
    ///
    /// Nothing is fetched, but a server from before 0.26 has to write the array to a file.
    ///
    /// # Errors
    ///
    /// If the server has stopped.
    pub fn sizes(&self) -> Result<Vec<usize>> {
        let ty = T::data_type();
        let rank = match ty.0 {
            Kind::AnyArray | Kind::AnyValue => self.held.describe()?,
            _ => Description::of(&ty),
        };
        let rank = rank.peeled().0;
        let mut sizes = if rank == 0 {
            Vec::new()
        } else {
            self.held.sizes()?
        };
        if !matches!(ty.0, Kind::AnyArray) {
            sizes.truncate(rank);
        }
        Ok(sizes)
    }
}

impl<T: FromData> Remote<T> {
    /// Fetches the value, which also stays on the server.
    ///
    /// # Errors
    ///
    /// If the server has stopped, or the value's lengths are not those of `T`.
    pub fn get(&self) -> Result<T> {
        self.held.fetch()
    }

    /// One field of a record or tuple, fetched or as another `Remote`. That of an array of records
    /// is an array, for which the whole value is fetched.
    ///
    /// # Errors
    ///
    /// If there is no such field, or it is not of the type `R`.
    ///
    /// ```no_run
    /// # use tensor::futhark::{Remote, Server};
    /// # let server = Server::start("./statistics")?;
    /// let summary: Remote<(f32, Vec<f32>)> = server.call("mean_and_rest", ([1.0f32, 3.0],))?;
    /// assert_eq!(summary.field::<f32>("0")?, 2.0);
    /// # Ok::<(), tensor::futhark::ServerError>(())
    /// ```
    pub fn field<R: Output>(&self, name: &str) -> Result<R> {
        let field = match self.held.project(name)? {
            Some(field) => field,
            None => self.held.field_of(Value::of(&self.get()?)?, name)?,
        };
        let receive = || {
            Description::of(&R::expected())
                .expect(&field.describe()?)
                .and_then(|()| R::receive(field))
        };
        receive().map_err(|error| error.within(format!("field `{name}`")))
    }
}

impl<T: Element + FromData, S: Shape> Remote<Tensor<T, S>> {
    /// Fetches one cell. From a server before 0.26, that takes fetching them all.
    ///
    /// # Errors
    ///
    /// If the index is out of bounds, or the server has stopped.
    pub fn element(&self, index: S::Index) -> Result<T> {
        let check =
            |sizes: &[usize]| match index.as_ref().iter().zip(sizes).all(|(at, len)| at < len) {
                true => Ok(()),
                false => Err(ServerError::mismatch(
                    format!("an index within {sizes:?}"),
                    format!("{index:?}"),
                )),
            };
        // The server needs an index for every axis, those within a cell too.
        let session = &self.held.session;
        match self.held.array()? {
            Some(array) if self.held.describe()?.peeled().0 == S::RANK => {
                check(&self.held.sizes()?)?;
                let type_name = session.property("elemtype", &array.type_name)?;
                let index: Vec<_> = index.as_ref().iter().map(usize::to_string).collect();
                let after: Vec<_> = [&array.name]
                    .into_iter()
                    .chain(&index)
                    .map(String::as_str)
                    .collect();
                session.fetch(&session.bind(&["index"], &[(&type_name, true)], &after)?)
            }
            _ => {
                let tensor = self.get()?;
                check(tensor.sizes().as_ref()).map(|()| tensor.get(index))
            }
        }
    }
}

impl<T: Data + ?Sized> fmt::Debug for Remote<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({})", Description::of(&T::data_type()))
    }
}
