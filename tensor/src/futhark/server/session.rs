//! What a [`Server`](super::Server) and its [`Remote`](super::Remote)s share.

use super::catalogue::Catalogue;
use super::connection::{Binding, Connection};
use super::description::Description;
use super::dialect::Dialect;
use super::error::Result;
use super::ownership::Ownership;
use std::sync::Arc;

pub(super) struct Session {
    pub(super) connection: Arc<Connection>,
    pub(super) catalogue: Catalogue,
    pub(super) dialect: Dialect,
}

/// A value on the server. A clone is an alias, and the last to be dropped frees the value.
#[derive(Clone)]
pub(super) struct Variable {
    pub(super) binding: Arc<Binding>,
    pub(super) ownership: Ownership,
    /// Which length of an uploaded value was sent as 0, because nothing fixed it.
    pub(super) open_length: Option<Arc<str>>,
}

impl Session {
    pub(super) fn new(connection: Connection, dialect: Dialect, type_names: Vec<String>) -> Self {
        let connection = Arc::new(connection);
        Self {
            catalogue: Catalogue::new(Arc::clone(&connection), dialect, type_names),
            connection,
            dialect,
        }
    }

    /// The type of one variable, or of the tuple that several variables stand for.
    pub(super) fn describe(&self, variables: &[Variable]) -> Result<Description> {
        (self.catalogue).describe_all(variables.iter().map(Variable::type_name))
    }
}

impl Variable {
    pub(super) fn new(binding: Binding, ownership: Ownership) -> Self {
        Self {
            binding: Arc::new(binding),
            ownership,
            open_length: None,
        }
    }

    pub(super) fn name(&self) -> &str {
        &self.binding.name
    }

    pub(super) fn type_name(&self) -> &str {
        &self.binding.type_name
    }
}
