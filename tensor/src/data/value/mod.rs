//! Data of any type, which is known only at run time.

mod by_names;
mod convert;
mod fit;
mod parts;
mod typed;

use super::rows::RowIter;
use super::{AnyTensor, Content, Data, DataError, FromData, Node};
use super::{not_of_its_type, put_together, take_apart};
use crate::element::{Axis, Field, Kind, Type};
use crate::storage::{OutOfMemory, memory};
use std::collections::HashSet;
use typed::Typed;

pub use parts::{AnyArray, AnyRecord, AnySum};
pub(super) use typed::resolve;

/// Data whose type is known only at run time: a tree with an [`AnyTensor`] at each leaf.
///
/// Any [`Data`] converts to a value, which is written as the same bytes, and a value converts to
/// any [`FromData`] of its type. Records and sums nest at most [`MAX_DEPTH`](Self::MAX_DEPTH) deep.
///
/// Futhark's data files hold no names, so a value read from one is its only array, or else a tuple
/// of all its arrays. Inside other data a value can be written, and those in a list must have one
/// type.
///
/// ```
/// use tensor::{Value, prelude::*};
///
/// #[derive(Data, Debug, PartialEq)]
/// struct Run {
///     losses: Vec<f32>,
///     seed: Option<u64>,
/// }
///
/// let run = Run { losses: vec![0.9, 0.4], seed: None };
/// let value = Value::of(&run)?;
/// assert_eq!(value.type_with_sizes(), "{losses: [2]f32, seed: #none | #some u64}");
///
/// let Value::Record(fields) = &value else { panic!("not a record") };
/// assert!(matches!(fields.get("seed"), Some(Value::Sum(seed)) if seed.name() == "none"));
/// assert_eq!(value.into_typed::<Run>()?, run);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// An array of scalars, or one scalar.
    Tensor(AnyTensor),
    /// An array of records or of sums, or a list such as a `Vec` of tensors.
    Array(AnyArray),
    /// A struct, a tuple or `()`.
    Record(AnyRecord),
    /// One variant of an enum.
    Sum(AnySum),
}

impl Value {
    /// The most records, sums and lists that may lie inside each other.
    pub const MAX_DEPTH: usize = 64;

    /// Copies `data` into a value. See [`Value`] for an example.
    ///
    /// # Errors
    ///
    /// If axes of the same `dyn` name differ, the type nests too deeply, or memory runs out.
    pub fn of<T: Data + ?Sized>(data: &T) -> Result<Self, DataError> {
        let (ty, node) = take_apart(data)?;
        Self::checked(ty, node)
    }

    /// A record of `fields`, in their order. Those of a tuple are called `0`, `1` and so on.
    ///
    /// # Errors
    ///
    /// If a name is empty or repeated, or the record would nest too deeply.
    ///
    /// ```
    /// use tensor::Value;
    ///
    /// let point = Value::record([("x", Value::of(&1.5f32)?), ("id", Value::of(&7u8)?)])?;
    /// assert_eq!(point.type_with_sizes(), "{x: f32, id: u8}");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn record<N: Into<String>>(
        fields: impl IntoIterator<Item = (N, Self)>,
    ) -> Result<Self, DataError> {
        let fields = fields.into_iter().map(|(name, value)| (name.into(), value));
        let record = AnyRecord::new(fields.collect());
        within_depth(record.depth)?;
        let mut seen = HashSet::new();
        for (name, _) in record.iter() {
            if name.is_empty() || !seen.insert(name) {
                let expected = "a name of its own for each field";
                return Err(DataError::mismatch(expected, format!("{name:?}")));
            }
        }
        Ok(Self::Record(record))
    }

    /// Converts to a static type. Fields and variants are matched by name, in any order, and no
    /// scalar changes its type. A tensor takes over the cells of a tensor without a copy.
    ///
    /// Dotted names nest, as they do in a file. So a checkpoint can be loaded as a value, have its
    /// arrays renamed or dropped, and then be checked against a type.
    ///
    /// # Errors
    ///
    /// If a name, a scalar type or a shape differs from `T`'s, or a field is left over.
    ///
    /// ```
    /// use tensor::Value;
    ///
    /// let flat = Value::record([("0.0", Value::of(&7u8)?), ("0.1", Value::of(&[1i32, 2])?)])?;
    /// assert_eq!(flat.into_typed::<((u8, Vec<i32>),)>()?, ((7, vec![1, 2]),));
    ///
    /// let error = Value::of(&(7u8, [1i32, 2]))?.into_typed::<(u8, Vec<f32>)>().unwrap_err();
    /// assert_eq!(error.to_string(), "1: expected [_]f32, found [2]i32");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn into_typed<T: FromData>(self) -> Result<T, DataError> {
        let ty = T::data_type();
        put_together(&ty, self.into_node_of(&ty)?)
    }

    /// A value with the structure of `ty` is converted part by part. Any other goes by its arrays'
    /// dotted names, as through a file.
    fn into_node_of(self, ty: &Type) -> Result<Node<'static>, DataError> {
        let own = self.sized_type();
        let mismatch = fit::check(ty, &own).err();
        if mismatch.is_none() && !by_names::has_optional_fields(&own) {
            return convert::node(ty, self);
        }
        by_names::node(ty, self, mismatch)
    }

    /// The type in Futhark's notation, with the length of each axis. It is `_` where the items of
    /// a list differ, or where an absent variant leaves it open. See [`Value`] for an example.
    pub fn type_with_sizes(&self) -> String {
        self.sized_type().to_string()
    }

    /// The type in Futhark's notation, with no lengths.
    ///
    /// ```
    /// let value = tensor::Value::of(&[(1u8, [0.5f32; 3]); 2])?;
    /// assert_eq!(value.type_without_sizes(), "[](u8, []f32)");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn type_without_sizes(&self) -> String {
        self.sized_type().text(|_| "[]".into())
    }

    /// The items along the first axis, or `None` without one. Each is copied when it is reached.
    ///
    /// ```
    /// let value = tensor::Value::of(&[Some(4u8), None])?;
    /// let first = value.rows().unwrap().next().unwrap();
    /// assert_eq!(first.into_typed::<Option<u8>>()?, Some(4));
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn rows(&self) -> Option<impl DoubleEndedIterator<Item = Self> + ExactSizeIterator> {
        Some(RowIter {
            indices: 0..self.len()?,
            row: |index| self.row(index).unwrap_or_else(OutOfMemory::abort),
        })
    }

    /// The length of the first axis, if there is one.
    fn len(&self) -> Option<usize> {
        match self {
            Self::Tensor(tensor) => tensor.sizes().first().copied(),
            Self::Array(array) => Some(array.len()),
            Self::Record(_) | Self::Sum(_) => None,
        }
    }

    fn row(&self, index: usize) -> Result<Self, OutOfMemory> {
        match self {
            Self::Tensor(tensor) => tensor.row(index).map(Self::Tensor),
            Self::Array(array) => array.0.row(index),
            Self::Record(_) | Self::Sum(_) => not_of_its_type(),
        }
    }

    /// The value of a `node` whose lengths are checked, and in whose type no `Value` is left.
    fn checked(ty: Type, node: Node<'_>) -> Result<Self, DataError> {
        within_depth(typed::depth(&ty))?;
        let node = node.into_owned()?;
        memory::check_room_for_parts(node.columns(), 2 * size_of::<(String, Self)>())?;
        Ok(Typed::new(ty, node).into_value())
    }

    /// The type to write, and a node that borrows the cells.
    fn parts(&self) -> (Type, Node<'_>) {
        match self {
            Self::Tensor(tensor) => {
                let axes = vec![Axis::Any; tensor.sizes().len()];
                let ty = Type::tensor(axes, Type::scalar(tensor.scalar_type()));
                (ty, tensor.to_node())
            }
            Self::Array(AnyArray(typed)) | Self::Sum(AnySum(typed)) => {
                (typed.ty.clone(), typed.node.view())
            }
            Self::Record(record) => {
                let field = |(name, value): (&str, _)| {
                    let (ty, node) = Self::parts(value);
                    (Field::new(name.to_owned(), ty), node)
                };
                let (fields, nodes) = record.iter().map(field).unzip();
                (Type(Kind::Record(fields)), Node(Content::Record(nodes)))
            }
        }
    }

    /// Like [`parts`](Self::parts), but the node takes over the cells.
    fn into_parts(self) -> (Type, Node<'static>) {
        match self {
            Self::Tensor(tensor) => (Type(Kind::AnyArray), tensor.into_node()),
            Self::Array(AnyArray(typed)) | Self::Sum(AnySum(typed)) => (typed.ty, typed.node),
            Self::Record(record) => {
                let field = |(name, value): (String, Self)| {
                    let (ty, node) = value.into_parts();
                    (Field::new(name, ty), node)
                };
                let (fields, nodes) = record.into_fields().into_iter().map(field).unzip();
                (Type(Kind::Record(fields)), Node(Content::Record(nodes)))
            }
        }
    }

    fn sized_type(&self) -> Type {
        let (ty, node) = self.parts();
        fit::sized(&ty, &node)
    }

    fn depth(&self) -> usize {
        match self {
            Self::Tensor(_) => 0,
            Self::Array(AnyArray(typed)) | Self::Sum(AnySum(typed)) => typed::depth(&typed.ty),
            Self::Record(record) => record.depth,
        }
    }
}

fn within_depth(depth: usize) -> Result<(), DataError> {
    if depth > Value::MAX_DEPTH {
        let expected = format!("at most {} levels of nesting", Value::MAX_DEPTH);
        return Err(DataError::unsupported(expected, depth));
    }
    Ok(())
}

impl From<AnyTensor> for Value {
    fn from(tensor: AnyTensor) -> Self {
        Self::Tensor(tensor)
    }
}

#[diagnostic::do_not_recommend]
impl Data for Value {
    type Cell = ();

    fn data_type() -> Type {
        Type(Kind::AnyValue)
    }

    fn to_node(&self) -> Node<'_> {
        let (ty, node) = self.parts();
        Node::typed(ty, node)
    }
}

#[diagnostic::do_not_recommend]
impl FromData for Value {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        match node.0 {
            Content::Typed(typed) => Self::checked(typed.0, typed.1),
            Content::Value(value) => Ok(*value),
            _ => not_of_its_type(),
        }
    }
}
