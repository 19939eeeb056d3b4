//! Values to the server with one `restore`, and back with one `store`.

use super::Dialect;
use super::description::Description;
use super::error::{Result, ServerError, ServerErrorKind, file_error};
use super::session::{Parcel, Session, Variable};
use crate::data::{self, Data, DataError, DataErrorKind, FromData, Node, Sizes, Value};
use crate::element::{Kind, Type};
use crate::futhark::input::Input;
use crate::futhark::layout::{Layout, Slot};
use crate::futhark::leaf::{Incoming, Outgoing};
use crate::futhark::stream::Stream;
use crate::futhark::{binary, decode, encode};
use crate::scalar::ScalarType;
use std::cell::Cell;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::iter;
use std::sync::Arc;

/// Any `Data`, with its type erased.
pub trait Encode {
    fn encode(&self, lone_tags: bool) -> Result<Encoded<'_>, DataError>;
}

/// A value's type, and the leaves that Futhark stores for it.
pub struct Encoded<'a> {
    ty: Type,
    leaves: Vec<Outgoing<'a>>,
}

impl<T: Data> Encode for T {
    fn encode(&self, lone_tags: bool) -> Result<Encoded<'_>, DataError> {
        let (ty, node) = data::take_apart(self)?;
        let leaves = encode::encode(&ty, node, lone_tags)?;
        Ok(Encoded { ty, leaves })
    }
}

fn plain(scalar: ScalarType, rank: usize) -> Description {
    Description::Scalar(scalar).repeated(rank)
}

/// A scalar or an array of them must get exactly that, or the server exits.
fn check_plain(
    expected: &Description,
    mut leaves: impl ExactSizeIterator<Item = Description>,
) -> Result<()> {
    match (expected.peeled().1, leaves.len(), leaves.next()) {
        (Description::Scalar(_), 1, Some(leaf)) => expected.expect(&leaf),
        (Description::Scalar(_), count, _) => Err(ServerError::mismatch(
            expected,
            format!("a value of {count} arrays"),
        )),
        _ => Ok(()),
    }
}

impl Encoded<'_> {
    pub(super) fn first_sizes(&self) -> Vec<usize> {
        self.leaves
            .first()
            .map(Outgoing::final_sizes)
            .unwrap_or_default()
    }

    pub(super) fn check(&self, expected: &Description) -> Result<()> {
        expected.expect(&Description::of(&self.ty))?;
        check_plain(
            expected,
            self.leaves
                .iter()
                .map(|leaf| plain(leaf.scalar, leaf.sizes.len())),
        )
    }
}

fn has_lone_constructor(ty: &Type) -> bool {
    matches!(&ty.0, Kind::Sum(variants) if variants.len() == 1)
        || ty.parts().into_iter().any(has_lone_constructor)
}

impl Session {
    /// Whether a sum of one constructor is first tried with a tag. It lost that in 0.25.33, which
    /// no command reveals, so in the older dialect both layouts are tried.
    pub(super) fn lone_tags(&self) -> bool {
        self.dialect == Dialect::Before0_26
    }

    /// `encoded` is `value` with [`lone_tags`](Self::lone_tags), and has passed its check.
    pub(super) fn send(
        self: &Arc<Self>,
        value: &dyn Encode,
        encoded: &Encoded,
        type_name: &str,
    ) -> Result<Arc<Variable>> {
        let send = |encoded: &Encoded| {
            let parcel = self.pack(|file| {
                let mut writer = BufWriter::new(file);
                binary::write(&mut writer, &encoded.leaves)?;
                writer.flush().map_err(file_error)
            })?;
            self.restore_as(&parcel, type_name, &Description::of(&encoded.ty))
        };
        match send(encoded) {
            Err(error)
                if error.kind() == ServerErrorKind::Mismatch
                    && self.lone_tags()
                    && has_lone_constructor(&encoded.ty) =>
            {
                send(&value.encode(false)?)
            }
            sent => sent,
        }
    }

    /// The server says only that it failed, which means that the leaves are not the type's.
    fn restore_as(
        self: &Arc<Self>,
        parcel: &Parcel,
        type_name: &str,
        found: &Description,
    ) -> Result<Arc<Variable>> {
        self.restore(parcel, type_name)
            .map_err(|error| match error.kind() {
                ServerErrorKind::Failed => ServerError::mismatch(type_name, found),
                _ => error,
            })
    }

    /// An independent copy, under any name for the type. The server has no command for either.
    pub(super) fn copy(
        self: &Arc<Self>,
        variables: &[Arc<Variable>],
        type_name: &str,
    ) -> Result<Arc<Variable>> {
        let (parcel, expected) = (self.store(variables)?, self.describe(type_name)?);
        let renamed = !matches!(variables, [only] if only.type_name == type_name);
        if renamed && matches!(expected.peeled().1, Description::Scalar(_)) {
            check_plain(
                &expected,
                self.unpack(&parcel)?
                    .iter()
                    .map(|leaf| plain(leaf.scalar, leaf.sizes.len())),
            )?;
        }
        self.restore_as(
            &parcel,
            type_name,
            &self.describe_all(variables.iter().map(|one| one.type_name.as_str()))?,
        )
    }

    /// The type of one variable, or of the tuple that several stand for.
    pub(super) fn describe_all<'n>(
        &self,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Description> {
        let total = Cell::new(0);
        let mut all: Vec<_> = names
            .map(|name| self.describe(name)?.counted(&total))
            .collect::<Result<_>>()?;
        Ok(if all.len() == 1 {
            all.remove(0)
        } else {
            Description::tuple(all)
        })
    }

    /// A server that says it has stored a value, and has not, is stopped.
    fn reading<R>(
        &self,
        parcel: &Parcel,
        read: impl FnOnce(&mut Stream) -> Result<R, DataError>,
    ) -> Result<R> {
        let open = || File::open(&parcel.path).and_then(|file| Ok((file.metadata()?.len(), file)));
        let (len, file) = open()
            .map_err(|error| self.abandon(&format!("the server stored no value: {error}")))?;
        read(&mut Stream {
            input: &mut Input::buffered(file, len),
            wrapping: false,
        })
        .map_err(|error| match error.kind() {
            DataErrorKind::Io => error.into(),
            _ => self.abandon(&format!("the server stored a broken value: {error}")),
        })
    }

    fn unpack(&self, parcel: &Parcel) -> Result<Vec<Incoming>> {
        self.reading(parcel, |stream| {
            iter::from_fn(|| stream.next(None).transpose()).collect()
        })
    }

    /// The lengths of the first leaf, of which only the header is read.
    pub(super) fn first_sizes(&self, variables: &[Arc<Variable>]) -> Result<Vec<usize>> {
        self.reading(&self.store(variables)?, |stream| {
            Ok(binary::read_header(stream.input)?.sizes)
        })
    }

    pub(super) fn fetch<T: FromData>(&self, variables: &[Arc<Variable>]) -> Result<T> {
        let (ty, leaves) = (T::data_type(), self.unpack(&self.store(variables)?)?);
        if ty.contains(&Kind::AnyValue) {
            let description =
                self.describe_all(variables.iter().map(|one| one.type_name.as_str()))?;
            return Ok(self.value(&description, leaves)?.into_typed()?);
        }
        let layout = self.layout_of(&ty, &leaves, |slot, leaf| {
            slot.admits(leaf.scalar, &leaf.sizes)
        })?;
        Ok(data::put_together(&ty, decode::decode(&layout, leaves)?)?)
    }

    /// The layout, with or without lone tags, that has a slot for each of `leaves`.
    fn layout_of<'t>(
        &self,
        ty: &'t Type,
        leaves: &[Incoming],
        fits: fn(&Slot, &Incoming) -> bool,
    ) -> Result<Layout<'t>> {
        let attempt = |lone_tags| {
            let layout = Layout::of(ty, lone_tags)?;
            if let Some((slot, leaf)) = layout
                .slots
                .iter()
                .zip(leaves)
                .find(|(slot, leaf)| !fits(slot, leaf))
            {
                return Err(DataError::mismatch(
                    slot,
                    format!("{}{}", Sizes(&leaf.sizes), leaf.scalar),
                )
                .within(&slot.path));
            }
            if layout.slots.len() != leaves.len() {
                let expected = format!(
                    "the {} arrays of {}",
                    layout.slots.len(),
                    Description::of(ty)
                );
                return Err(DataError::mismatch(expected, leaves.len()));
            }
            Ok(layout)
        };
        Ok(attempt(self.lone_tags()).or_else(|error| attempt(false).map_err(|_| error))?)
    }

    /// A value with the server's names. If it hides any, the value is a tuple of the leaves.
    fn value(&self, description: &Description, leaves: Vec<Incoming>) -> Result<Value> {
        // An element's lengths are part of its type. So each axis first gets its own number as its
        // length, which shows in which leaves its real length stands.
        let mut lengths = Vec::new();
        let mut number = || {
            lengths.push(0);
            lengths.len() - 1
        };
        let Some(numbered) = description.to_element(&mut number) else {
            return Ok(Value::from_node(decode::untyped(leaves))?);
        };
        let layout = self.layout_of(&numbered, &leaves, |slot, leaf| {
            slot.scalar() == Some(leaf.scalar) && slot.axes.len() == leaf.sizes.len()
        })?;
        for (axis, &size) in layout
            .slots
            .iter()
            .zip(&leaves)
            .flat_map(|(slot, leaf)| slot.axes.iter().zip(&leaf.sizes))
        {
            lengths[axis.fixed().unwrap_or(0)] = size;
        }
        let mut lengths = lengths.into_iter();
        let element = description.to_element(&mut || lengths.next().unwrap_or(0));
        let ty = Type::tensor(Vec::new(), element.unwrap_or(numbered.clone()));
        let layout = self.layout_of(&ty, &leaves, |slot, leaf| {
            slot.admits(leaf.scalar, &leaf.sizes)
        })?;
        let node = decode::decode(&layout, leaves)?;
        Ok(Value::from_node(Node::typed(ty.clone(), node))?)
    }
}
