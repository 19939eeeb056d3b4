//! A call as the generated methods make it: each argument in turn, then each result.

use super::error::{Error, Result};
use super::held::{Held, HeldLeaf};
use super::invoke::Runtime;
use super::leaves::{self, Input, Output, Word};
use super::library::{ArrayType, Leaf, Size};
use crate::data::{self, Cells, Data, FromData, Node, Sizes};
use crate::element::{Element, Type};
use crate::futhark::leaf::Outgoing;
use crate::scalar::Scalar;
use crate::shape::{self, Dim, Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;
use std::collections::BTreeMap;
use std::iter::Zip;
use std::{slice, vec};

/// The arguments so far.
pub struct Call<'a> {
    runtime: &'a Runtime,
    entry: usize,
    /// The first error is kept for `run`.
    arguments: Result<Vec<(ArrayType, Argument<'a>)>>,
}

enum Argument<'a> {
    Ready(Input<'a>),
    /// Its open lengths wait for the other arguments.
    Encoded(Outgoing<'a>),
}

impl Runtime {
    pub fn call(&self, entry: usize) -> Call<'_> {
        let arguments = Ok(Vec::with_capacity(
            self.0.library.entries[entry].inputs.len(),
        ));
        Call {
            runtime: self,
            entry,
            arguments,
        }
    }

    /// Checks a user's type against the Futhark type `name`, which is `source`.
    pub fn check_type<T: Data>(name: &str, outline: &str, source: &str) -> Result<()> {
        leaves::check_type::<T>(name, outline, source)
    }
}

impl<'a> Call<'a> {
    fn push(&mut self, ty: ArrayType, input: Input<'a>) {
        if let Ok(arguments) = &mut self.arguments {
            arguments.push((ty, Argument::Ready(input)));
        }
    }

    fn push_node(&mut self, name: &str, parts: Result<(Type, Node<'a>)>) {
        let lone_tags = self.runtime.0.library.lone_tags;
        match (
            &mut self.arguments,
            parts.and_then(|(ty, node)| leaves::take_apart(&ty, node, lone_tags)),
        ) {
            (Ok(arguments), Ok(leaves)) => arguments.extend(
                leaves
                    .into_iter()
                    .map(|(ty, leaf)| (ty, Argument::Encoded(leaf))),
            ),
            (Ok(_), Err(error)) => {
                self.arguments = Err(error.within(format_args!("argument `{name}`")))
            }
            (Err(_), _) => {}
        }
    }

    pub fn scalar<T: Word>(&mut self, value: T) {
        self.push(ArrayType(Some(T::TYPE), 0), Input::Scalar(value.to_word()));
    }

    pub fn size(&mut self, name: &str, size: impl Dim) {
        match i64::try_from(size.size()) {
            Ok(size) => self.scalar(size),
            Err(_) => self.push_node(name, Err(Error::mismatch("a size below 2^63", size.size()))),
        }
    }

    pub fn data<T: Data + ?Sized>(&mut self, name: &str, value: &'a T) {
        self.push_node(name, data::take_apart(value).map_err(Error::from));
    }

    /// [`data`](Self::data), without the description of a type.
    pub fn scalars<T: Scalar, S: Shape>(
        &mut self,
        name: &str,
        tensor: &'a Tensor<T, S, impl Storage, impl Layout>,
    ) {
        match tensor.dense_slice() {
            Some(values) => {
                let input = Input::Cells(tensor.sizes().as_ref().into(), Cells::from_slice(values));
                self.push(ArrayType(Some(T::TYPE), S::RANK), input);
            }
            None => self.data(name, tensor),
        }
    }

    /// A tensor that Futhark may update in place.
    pub fn give<T: Element, S: Shape>(
        &mut self,
        name: &str,
        tensor: Tensor<T, S, impl Storage, impl Layout>,
    ) {
        let owned = tensor
            .try_into_owned()
            .or_else(|tensor| tensor.try_to_dense());
        let node = owned
            .and_then(data::try_owned_node)
            .map_err(Error::out_of_memory);
        self.push_node(name, node.map(|node| (Tensor::<T, S>::data_type(), node)));
    }

    pub fn held<T>(&mut self, value: &'a Held<T>) {
        for (ty, leaf) in &value.leaves {
            self.push(
                *ty,
                match leaf {
                    HeldLeaf::Scalar(word) => Input::Scalar(*word),
                    HeldLeaf::Array(array) => Input::Borrowed(array),
                },
            );
        }
    }

    pub fn give_held<T>(&mut self, value: Held<T>) {
        for (ty, leaf) in value.leaves {
            self.push(
                ty,
                match leaf {
                    HeldLeaf::Scalar(word) => Input::Scalar(word),
                    HeldLeaf::Array(array) => Input::Given(array),
                },
            );
        }
    }

    pub fn run(self) -> Result<Results<'a>> {
        let Self {
            runtime,
            entry,
            arguments,
        } = self;
        let described = &runtime.0.library.entries[entry];
        let outputs = arguments.and_then(|mut arguments| {
            close_lengths(&mut arguments, described.inputs);
            let input = |(ty, argument)| match argument {
                Argument::Ready(input) => Ok((ty, input)),
                Argument::Encoded(leaf) => Ok((ty, leaves::to_input(ty, leaf)?)),
            };
            runtime.invoke(
                entry,
                arguments.into_iter().map(input).collect::<Result<_>>()?,
            )
        });
        let outputs = outputs.map_err(|error| runtime.in_entry(entry, error))?;
        Ok(Results {
            runtime,
            entry,
            outputs: described.outputs.iter().zip(outputs),
        })
    }
}

/// Futhark checks the lengths of an absent variant's arrays, and of the items of an empty list. They
/// are given those that the signature and the other arguments ask for.
fn close_lengths(arguments: &mut [(ArrayType, Argument<'_>)], leaves: &[Leaf]) {
    let is_open = |argument: &Argument<'_>| matches!(argument, Argument::Encoded(leaf) if leaf.sizes.contains(&None));
    if !arguments.iter().any(|(_, argument)| is_open(argument)) {
        return;
    }
    let mut known = BTreeMap::new();
    for ((_, argument), leaf) in arguments.iter().zip(leaves) {
        let closed = |sizes: Vec<usize>| sizes.into_iter().map(Some).collect();
        let sizes: Vec<_> = match argument {
            Argument::Encoded(encoded) => encoded.sizes.clone(),
            Argument::Ready(Input::Cells(sizes, _)) => closed(sizes.clone()),
            Argument::Ready(Input::Borrowed(array)) => closed(array.sizes()),
            Argument::Ready(Input::Given(array)) => closed(array.sizes()),
            Argument::Ready(Input::Scalar(word)) => {
                known.extend(
                    leaf.defines
                        .zip(usize::try_from(i64::from_word(*word)).ok()),
                );
                continue;
            }
        };
        for pair in leaf.axes.iter().zip(sizes) {
            if let (Size::Variable(variable), Some(size)) = pair {
                known.insert(*variable, size);
            }
        }
    }
    for ((_, argument), leaf) in arguments.iter_mut().zip(leaves) {
        if let Argument::Encoded(encoded) = argument {
            for (size, axis) in encoded.sizes.iter_mut().zip(leaf.axes) {
                *size = size.or(match axis {
                    Size::Const(size) => Some(*size),
                    Size::Variable(variable) => known.get(variable).copied(),
                    Size::Unknown => None,
                });
            }
        }
    }
}

/// The results that are left.
pub struct Results<'a> {
    runtime: &'a Runtime,
    entry: usize,
    outputs: Zip<slice::Iter<'static, Leaf>, vec::IntoIter<Output>>,
}

impl Results<'_> {
    fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.runtime.in_entry(self.entry, error.within("result")))
    }

    pub fn scalar<T: Word>(&mut self) -> T {
        match self.outputs.next() {
            Some((_, Output::Scalar(word))) => T::from_word(word),
            _ => unreachable!("the bindings follow the entry's leaves"),
        }
    }

    pub fn data<T: FromData>(&mut self) -> Result<T> {
        let mut outputs = self
            .outputs
            .by_ref()
            .map(|(leaf, output)| Ok((leaf.ty(), output)));
        let value = leaves::put_together(&mut outputs, self.runtime.0.library.lone_tags);
        self.placed(value)
    }

    /// [`data`](Self::data), without the description of a type.
    pub fn scalars<T: Scalar, S: Shape>(&mut self) -> Result<Tensor<T, S>> {
        let Some((_, Output::Bytes(sizes, bytes))) = self.outputs.next() else {
            unreachable!("the bindings follow the entry's leaves")
        };
        let tensor = (bytes
            .into_cells(T::TYPE)
            .into_owned()
            .map_err(Error::out_of_memory))
        .and_then(|column| {
            let tensor = shape::fit::<S>(&sizes)
                .ok()
                .and_then(|shape| Tensor::from_columns(shape, vec![column]));
            tensor.ok_or_else(|| Error::mismatch(shape::Pattern::of::<S>(), Sizes(&sizes)))
        });
        self.placed(tensor)
    }

    /// The value of so many leaves, which stay in Futhark.
    pub fn held<T>(&mut self, leaves: usize) -> Held<T> {
        let held = |(leaf, output): (&Leaf, Output)| match output {
            Output::Scalar(word) => (leaf.ty(), HeldLeaf::Scalar(word)),
            Output::Array(array) => (leaf.ty(), HeldLeaf::Array(array)),
            Output::Bytes(..) => unreachable!("the bindings follow the entry's leaves"),
        };
        Held::new(
            self.runtime,
            self.outputs.by_ref().take(leaves).map(held).collect(),
        )
    }
}
