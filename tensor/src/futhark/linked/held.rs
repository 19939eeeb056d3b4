use super::context::Array;
use super::error::Result;
use super::invoke::Runtime;
use super::leaves::{self, Input, Output};
use super::library::ArrayType;
use crate::data::{self, Content, Data, DataError, FromData, Node, Value};
use crate::element::Type;
use crate::futhark::leaf::Bytes;
use std::fmt;
use std::marker::PhantomData;

/// A value of type `T` that stays in Futhark between calls, and is freed when this is dropped.
///
/// `Build::hold` chooses the types that are held. An entry point gives one, or `Program::hold` makes
/// one. An entry point that consumes its argument takes it by value, so it cannot be used again.
/// Futhark then updates it in place, but for any array that another value shares, which is copied.
pub struct Held<T> {
    pub(super) leaves: Vec<(ArrayType, HeldLeaf)>,
    lone_tags: bool,
    ty: PhantomData<fn() -> T>,
}

pub(super) enum HeldLeaf {
    Scalar(u64),
    Array(Array),
}

impl<T> Held<T> {
    pub(super) fn new(runtime: &Runtime, leaves: Vec<(ArrayType, HeldLeaf)>) -> Self {
        Self {
            leaves,
            lone_tags: runtime.0.library.lone_tags,
            ty: PhantomData,
        }
    }
}

impl<T: FromData> Held<T> {
    /// A copy of the value, which also stays in Futhark.
    ///
    /// # Errors
    ///
    /// If the copy does not fit in memory, or the value's lengths are not those of `T`.
    pub fn get(&self) -> Result<T> {
        let mut outputs = self.leaves.iter().map(|(ty, leaf)| {
            Ok(match leaf {
                HeldLeaf::Scalar(word) => (*ty, Output::Scalar(*word)),
                HeldLeaf::Array(array) => (
                    *ty,
                    Output::Bytes(array.sizes(), Bytes::Read(array.read()?)),
                ),
            })
        });
        leaves::put_together(&mut outputs, self.lone_tags)
    }
}

/// Saving it copies the value out of Futhark, and writes what saving a `T` would.
#[diagnostic::do_not_recommend]
impl<T: FromData> Data for Held<T> {
    type Cell = ();

    // The type comes with the node, which is the one place where a failure can be reported.
    fn data_type() -> Type {
        Value::data_type()
    }

    fn to_node(&self) -> Node<'_> {
        let fetch = || -> Result<_> {
            let value = self.get()?;
            let (ty, node) = data::take_apart(&value)?;
            Ok(Node::typed(ty, node.into_owned().map_err(DataError::from)?))
        };
        fetch().unwrap_or_else(|error| Node(Content::Failed(error.to_string())))
    }
}

impl Runtime {
    /// Copies `value` into Futhark.
    pub fn hold<T: Data>(&self, value: &T) -> Result<Held<T>> {
        let ((ty, node), mut held) = (data::take_apart(value)?, Vec::new());
        for (ty, leaf) in leaves::take_apart(&ty, node, self.0.library.lone_tags)? {
            held.push(match leaves::to_input(ty, leaf)? {
                Input::Scalar(word) => (ty, HeldLeaf::Scalar(word)),
                Input::Cells(sizes, cells) => (
                    ty,
                    HeldLeaf::Array(Array::copy_of(&self.0, ty, &sizes, cells.bytes())?),
                ),
                Input::Borrowed(_) | Input::Given(_) => {
                    unreachable!("a Rust value has no array of Futhark's")
                }
            });
        }
        Ok(Held::new(self, held))
    }
}

impl<T> fmt::Debug for Held<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Held<{}>", std::any::type_name::<T>())
    }
}
