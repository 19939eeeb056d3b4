//! Values to the server, each with one `restore`.

use super::compare::Agreement;
use super::description::Description;
use super::error::{Result, ServerError, ServerErrorKind};
use super::folder::TempFile;
use super::ownership::Ownership;
use super::session::{Session, Variable};
use super::stored::Stored;
use crate::data::{self, Data, DataError};
use crate::element::{Kind, Type};
use crate::futhark::layout::LeafLayout;
use crate::futhark::leaf::Outgoing;
use crate::futhark::{binary, encode};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::Arc;

/// Any `Data`, with its type erased.
pub trait Encode {
    fn declared_type(&self) -> Type;
    fn encode(&self, lone_tags: bool) -> Result<Encoded<'_>, DataError>;
}

impl<T: Data> Encode for T {
    fn declared_type(&self) -> Type {
        T::data_type()
    }

    fn encode(&self, lone_tags: bool) -> Result<Encoded<'_>, DataError> {
        let (ty, node) = data::take_apart(self)?;
        let leaves = encode::encode(&ty, node, lone_tags)?;
        Ok(Encoded {
            ty,
            leaves,
            lone_tags,
        })
    }
}

/// A value's type, and the leaves that Futhark stores for the value.
pub struct Encoded<'a> {
    ty: Type,
    leaves: Vec<Outgoing<'a>>,
    /// Whether a sum of one constructor has a tag.
    lone_tags: bool,
}

impl Encoded<'_> {
    pub(super) fn first_sizes(&self) -> Vec<usize> {
        (self.leaves.first().map(Outgoing::final_sizes)).unwrap_or_default()
    }

    /// Says which length nothing in the value fixes, if there is such a length.
    fn open_length(&self) -> Option<Arc<str>> {
        let position = (self.leaves.iter()).position(|leaf| leaf.sizes.contains(&None))?;
        let (leaf, layout) = (
            &self.leaves[position],
            LeafLayout::of(&self.ty, self.lone_tags).ok()?,
        );
        let what = match leaf.sizes.contains(&Some(0)) {
            true => "an item of an empty list",
            false => "an absent payload",
        };
        let place = match layout.slots.get(position)?.path.as_str() {
            "" => String::new(),
            path => format!("`{path}`: "),
        };
        let note = format!(
            "{place}{what} has length 0, unless its Rust type gives the length: use an array such \
             as `[{}; 2]`, or one `dyn` name for the axes that are equally long",
            leaf.scalar
        );
        Some(note.into())
    }
}

/// A value that has been checked against a parameter's type, and is ready to be sent.
pub(super) struct Upload<'a> {
    value: &'a dyn Encode,
    encoded: Encoded<'a>,
    found: Description,
}

impl<'a> Upload<'a> {
    pub(super) fn check(
        session: &Session,
        value: &'a dyn Encode,
        expected: &Description,
    ) -> Result<Self> {
        let encoded = value.encode(session.dialect.may_tag_lone_constructors())?;
        let found = Description::of(&encoded.ty);
        (Agreement::Exact.check(expected, &found))
            .or_else(|_| Agreement::of(&value.declared_type()).check(expected, &found))?;
        let leaf_type =
            |leaf: &Outgoing| Description::Scalar(leaf.scalar).repeated(leaf.sizes.len());
        check_plain(expected, encoded.leaves.iter().map(leaf_type))?;
        Ok(Self {
            value,
            encoded,
            found,
        })
    }

    pub(super) fn send(&self, session: &Session, type_name: &str) -> Result<Variable> {
        let send = |encoded: &Encoded| {
            let file = write(session, &encoded.leaves)?;
            Ok::<_, ServerError>(Variable {
                open_length: encoded.open_length(),
                ..restore(session, &file, type_name, &self.found)?
            })
        };
        let may_lack_tags = || self.encoded.lone_tags && has_lone_constructor(&self.encoded.ty);
        match send(&self.encoded) {
            Err(error) if error.kind() == ServerErrorKind::Mismatch && may_lack_tags() => {
                send(&self.value.encode(false)?)
            }
            sent => sent,
        }
    }
}

/// An independent copy, under any name for the type. The server has no command for either.
pub(super) fn copy(session: &Session, variables: &[Variable], type_name: &str) -> Result<Variable> {
    let stored = Stored::new(session, variables)?;
    let expected = session.catalogue.describe(type_name)?;
    check_plain(&expected, stored.leaf_types()?.into_iter())?;
    Ok(Variable {
        open_length: variables.iter().find_map(|part| part.open_length.clone()),
        ..restore(
            session,
            &stored.file,
            type_name,
            &session.describe(variables)?,
        )?
    })
}

/// A scalar or an array of scalars must get exactly that leaf, or the server exits.
fn check_plain(
    expected: &Description,
    mut leaves: impl ExactSizeIterator<Item = Description>,
) -> Result<()> {
    if !expected.is_plain() {
        return Ok(());
    }
    match (leaves.len(), leaves.next()) {
        (1, Some(leaf)) => Agreement::Exact.check(expected, &leaf),
        (count, _) => Err(ServerError::mismatch(
            expected,
            format!("a value of {count} arrays"),
        )),
    }
}

fn has_lone_constructor(ty: &Type) -> bool {
    matches!(&ty.0, Kind::Sum(variants) if variants.len() == 1)
        || ty.parts().into_iter().any(has_lone_constructor)
}

fn write(session: &Session, leaves: &[Outgoing]) -> Result<TempFile> {
    let (connection, folder) = (&session.connection, &session.connection.folder);
    let file = folder.file();
    let mut writer = match File::create_new(&file.path) {
        Ok(created) => BufWriter::new(created),
        // The folder goes with the server, whose end is then the better explanation.
        Err(error) => return connection.ask(&["types"]).and(Err(folder.error(error))),
    };
    binary::write(&mut writer, leaves).map_err(|error| folder.error(error))?;
    writer.flush().map_err(|error| folder.error(error))?;
    Ok(file)
}

/// The server says only that it failed, which means that the leaves are not the type's.
fn restore(
    session: &Session,
    file: &TempFile,
    type_name: &str,
    found: &Description,
) -> Result<Variable> {
    match session.connection.restore(file, type_name) {
        Ok(binding) => Ok(Variable::new(binding, Ownership::fresh())),
        Err(error) if error.kind() == ServerErrorKind::Failed => {
            Err(ServerError::mismatch(type_name, found))
        }
        Err(error) => Err(error),
    }
}
