//! Values that stay on the server.

use super::call::Output;
use super::compare::Agreement;
use super::description::Description;
use super::error::Result;
use super::held::{Held, check_bounds};
use crate::data::{Data, FromData, Value};
use crate::element::{Element, Kind};
use crate::futhark::layout::refuse_optional;
use crate::shape::Shape;
use crate::tensor::Tensor;
use std::fmt;
use std::marker::PhantomData;

/// A value of type `T` that stays on a [`Server`](super::Server), and is freed when this is dropped.
///
/// Pass it to later calls by reference. An entry point that consumes its argument then gets a copy.
/// Passed by value it needs none, unless it may share memory with another value. A result may do
/// so unless Futhark marks it with `*` and it holds only one array.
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
            let expected = R::expected();
            refuse_optional(&expected)?;
            Agreement::Exact.check(&Description::of(&expected), &field.describe()?)?;
            R::receive(field)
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
        if let Some(element) = self.held.index(index.as_ref())? {
            return element.fetch();
        }
        let tensor = self.get()?;
        check_bounds(index.as_ref(), tensor.sizes().as_ref())?;
        Ok(tensor.get(index))
    }
}

impl<T: Data + ?Sized> fmt::Debug for Remote<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({})", Description::of(&T::data_type()))
    }
}
