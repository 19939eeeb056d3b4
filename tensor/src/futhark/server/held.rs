//! The value behind a [`Remote`](super::Remote), with its Rust type erased.

use super::connection::Completion;
use super::description::Description;
use super::dialect::{ArrayCommands, Outline};
use super::error::{Result, ServerError};
use super::fetch::fetch;
use super::session::{Session, Variable};
use super::stored::Stored;
use super::upload::Encode;
use crate::data::{self, FromData, Value};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, mem};

pub struct Held {
    pub(super) session: Arc<Session>,
    place: Mutex<Place>,
}

#[derive(Clone)]
pub(super) enum Place {
    /// The value has not been sent, since only an entry point can tell the name of its type.
    Client(Arc<Value>),
    /// One variable, or one for each part of a tuple that an older server returned.
    Server(Vec<Variable>),
}

impl Held {
    pub(super) fn new(session: &Arc<Session>, place: Place) -> Self {
        Self {
            session: Arc::clone(session),
            place: Mutex::new(place),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Place> {
        self.place.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An alias of the value, which can therefore not be overwritten.
    pub(super) fn lend(&self) -> Place {
        self.lock().clone()
    }

    /// The value itself, out of a `Remote` that is about to be dropped.
    pub(super) fn take(&mut self) -> Place {
        mem::replace(&mut self.lock(), Place::Server(Vec::new()))
    }

    /// Notes that the value has been sent, and is now `variable`.
    pub(super) fn settle(&self, variable: Variable) {
        *self.lock() = Place::Server(vec![variable]);
    }

    pub(super) fn fetch<T: FromData>(&self) -> Result<T> {
        match self.lend() {
            Place::Client(value) => Ok(Value::clone(&value).into_typed()?),
            Place::Server(variables) => fetch(&self.session, &variables),
        }
    }

    pub(super) fn describe(&self) -> Result<Description> {
        match self.lend() {
            Place::Client(value) => Ok(Description::of(&data::take_apart(&*value)?.0)),
            Place::Server(variables) => self.session.describe(&variables),
        }
    }

    /// A field, if the server can take it out.
    pub(super) fn project(&self, name: &str) -> Result<Option<Self>> {
        let Place::Server(variables) = self.lend() else {
            return Ok(None);
        };
        let field = match &variables[..] {
            [record] => match &*self.session.catalogue.outline(record.type_name())? {
                // Projecting a field that does not exist would crash the server.
                Outline::Record(fields) => (fields.iter().find(|field| field.0 == name))
                    .map(|(_, type_name)| project(&self.session, record, name, type_name))
                    .transpose()?,
                _ => return Ok(None),
            },
            parts => (parts.iter().enumerate())
                .find(|(index, _)| index.to_string() == name)
                .map(|(_, part)| part.clone()),
        };
        match field {
            Some(field) => Ok(Some(Self::new(&self.session, Place::Server(vec![field])))),
            None => Err(no_field(self.describe()?, name)),
        }
    }

    /// A field of `value`, which has been fetched from here.
    pub(super) fn field_of(&self, value: Value, name: &str) -> Result<Self> {
        let missing = no_field(value.type_without_sizes(), name);
        let record = match value {
            Value::Record(record) => Some(record),
            Value::Array(array) => array.into_columns().ok(),
            _ => None,
        };
        let mut fields = record.into_iter().flat_map(|record| record.into_fields());
        let (_, field) = fields.find(|field| field.0 == name).ok_or(missing)?;
        Ok(Self::new(&self.session, Place::Client(Arc::new(field))))
    }

    /// At least the lengths of the value's own axes.
    pub(super) fn sizes(&self) -> Result<Vec<usize>> {
        if let Some((commands, array, _)) = self.array()? {
            return commands.shape(&array.binding);
        }
        match self.lend() {
            Place::Client(value) => Ok(value.encode(false)?.first_sizes()),
            Place::Server(variables) => Stored::new(&self.session, &variables)?.first_sizes(),
        }
    }

    /// One element, if the server can take it out. That needs an index for every axis, those
    /// within a cell too.
    pub(super) fn index(&self, index: &[usize]) -> Result<Option<Self>> {
        let array = self.array()?.filter(|(_, _, rank)| *rank == index.len());
        let Some((commands, array, _)) = array else {
            return Ok(None);
        };
        check_bounds(index, &commands.shape(&array.binding)?)?;
        let outline = self.session.catalogue.outline(array.type_name())?;
        let Outline::Array { element, .. } = &*outline else {
            return Ok(None);
        };
        let element = Variable::new(
            commands.index(&array.binding, index, element)?,
            array.ownership,
        );
        Ok(Some(Self::new(&self.session, Place::Server(vec![element]))))
    }

    /// The variable and its rank, if it is an array that the server's commands can look into.
    fn array(&self) -> Result<Option<(ArrayCommands, Variable, usize)>> {
        let (Some(commands), Place::Server(variables)) =
            (self.session.dialect.array_commands(), self.lend())
        else {
            return Ok(None);
        };
        Ok(
            match (
                &variables[..],
                self.session.describe(&variables)?.peeled().0,
            ) {
                ([array], rank @ 1..) => Some((commands, array.clone(), rank)),
                _ => None,
            },
        )
    }
}

fn project(session: &Session, record: &Variable, name: &str, type_name: &str) -> Result<Variable> {
    let arrays = session.catalogue.describe(type_name)?.arrays(None);
    let operands = [record.name(), name];
    let mut bound =
        session
            .connection
            .bind(&["project"], &[type_name], &operands, Completion::Done)?;
    Ok(Variable::new(
        bound.remove(0),
        record.ownership.of_field(arrays),
    ))
}

pub(super) fn check_bounds(index: &[usize], sizes: &[usize]) -> Result<()> {
    if index.iter().zip(sizes).all(|(at, len)| at < len) {
        return Ok(());
    }
    Err(ServerError::mismatch(
        format!("an index within {sizes:?}"),
        format!("{index:?}"),
    ))
}

fn no_field(ty: impl fmt::Display, name: &str) -> ServerError {
    ServerError::mismatch(format!("a field of {ty}"), format!("{name:?}"))
}
