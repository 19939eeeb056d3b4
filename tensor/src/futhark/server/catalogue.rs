//! The types of a server, each of which is asked about once.

use super::connection::Connection;
use super::description::Description;
use super::dialect::{Dialect, Outline};
use super::error::{Result, ServerError};
use super::names::{self, MAX_DEPTH};
use crate::futhark::text::scalar_named;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

/// The most parts and bytes of names in a type. Each abbreviation can double them.
const MAX_SIZE: usize = 1 << 18;
/// The most levels in a type, with one for each axis.
const MAX_LEVELS: usize = 255;

pub(super) struct Catalogue {
    connection: Arc<Connection>,
    dialect: Dialect,
    /// Asking about any other name would make the server exit.
    names: HashSet<String>,
    outlines: Cache<Arc<Outline>>,
    descriptions: Cache<Description>,
}

impl Catalogue {
    pub(super) fn new(connection: Arc<Connection>, dialect: Dialect, names: Vec<String>) -> Self {
        Self {
            connection,
            dialect,
            names: names.into_iter().collect(),
            outlines: Cache(Mutex::default()),
            descriptions: Cache(Mutex::default()),
        }
    }

    /// The outermost level of a type, with the server's names for the parts.
    pub(super) fn outline(&self, name: &str) -> Result<Arc<Outline>> {
        if !self.names.contains(name) {
            return Ok(Arc::new(Outline::OnlyName));
        }
        let ask = || self.dialect.outline(&self.connection, name).map(Arc::new);
        self.outlines.get_or_insert(name, ask)
    }

    pub(super) fn describe(&self, name: &str) -> Result<Description> {
        self.describe_at(name, 0)
    }

    /// The type of one variable, or of the tuple that several variables stand for.
    pub(super) fn describe_all<'n>(
        &self,
        mut names: impl ExactSizeIterator<Item = &'n str>,
    ) -> Result<Description> {
        if names.len() == 1
            && let Some(only) = names.next()
        {
            return self.describe(only);
        }
        let budget = Budget::default();
        let parts = names.map(|name| budget.spend(self.describe(name)?));
        Ok(Description::tuple(parts.collect::<Result<Vec<_>>>()?))
    }

    fn describe_at(&self, name: &str, depth: usize) -> Result<Description> {
        self.descriptions.get_or_insert(name, || {
            let description = match scalar_named(name) {
                Some(scalar) => Some(Description::Scalar(scalar)),
                None if depth > MAX_DEPTH => None,
                None => self.describe_parts(name, depth)?,
            };
            Budget::default().spend(description.unwrap_or_else(|| Description::Opaque(name.into())))
        })
    }

    /// `None` for an opaque type.
    fn describe_parts(&self, name: &str, depth: usize) -> Result<Option<Description>> {
        let budget = Budget::default();
        let part_at = |name: &str, depth| budget.spend(self.describe_at(name, depth)?);
        let part = |name: &String| part_at(name, depth + 1);
        Ok(Some(match &*self.outline(name)? {
            Outline::Array { rank, element } => part(element)?.repeated(usize::from(*rank)),
            Outline::Record(fields) => {
                let field = |(name, ty): &(String, String)| Ok((name.clone(), part(ty)?));
                Description::Record(fields.iter().map(field).collect::<Result<_>>()?)
            }
            Outline::Sum(constructors) => {
                let constructor = |(name, payload): &(String, Vec<String>)| {
                    let payload = payload.iter().map(part).collect::<Result<_>>()?;
                    Ok((name.clone(), payload))
                };
                Description::Sum(
                    constructors
                        .iter()
                        .map(constructor)
                        .collect::<Result<_>>()?,
                )
            }
            Outline::OnlyName => return names::parse(name, depth, &part_at),
            Outline::Opaque => return Ok(None),
        }))
    }
}

struct Cache<T>(Mutex<HashMap<String, T>>);

impl<T: Clone> Cache<T> {
    /// The lock is not held while `make` runs, since a type's parts come from the same cache.
    fn get_or_insert(&self, name: &str, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = lock().get(name) {
            return Ok(known.clone());
        }
        let made = make()?;
        lock().insert(name.into(), made.clone());
        Ok(made)
    }
}

/// The size that the parts of one type have taken so far.
#[derive(Default)]
struct Budget(Cell<usize>);

impl Budget {
    /// Gives `part` back, unless the type would pass a limit with it.
    fn spend(&self, part: Description) -> Result<Description> {
        let (size, levels) = extent(&part);
        self.0.set(self.0.get() + size);
        let expected = if self.0.get() > MAX_SIZE {
            format!("a type of at most {MAX_SIZE} parts and bytes of names")
        } else if levels > MAX_LEVELS {
            format!("a type of at most {MAX_LEVELS} levels and axes")
        } else {
            return Ok(part);
        };
        Err(ServerError::mismatch(expected, "a larger one"))
    }
}

/// The parts and bytes of names that a type has when written out, and its levels.
fn extent(ty: &Description) -> (usize, usize) {
    let add = |(size, levels): (usize, usize), part: &Description| {
        let (part_size, part_levels) = extent(part);
        (size + part_size, levels.max(part_levels + 1))
    };
    match ty {
        Description::Scalar(_) => (1, 0),
        Description::Opaque(name) => (1 + name.len(), 0),
        Description::Array(item) => add((1, 0), item),
        Description::Record(fields) => (fields.iter())
            .fold((1, 0), |(size, levels), (name, ty)| {
                add((size + name.len(), levels), ty)
            }),
        Description::Sum(constructors) => {
            (constructors.iter()).fold((1, 0), |(size, levels), (name, payload)| {
                payload.iter().fold((size + 1 + name.len(), levels), add)
            })
        }
    }
}
