//! One call, on leaves. This decides what is lent, copied and adopted.
#![allow(unsafe_code)]

use super::config::Config;
use super::context::{Array, Context};
use super::error::{Error, Result};
use super::leaves::{Input, Output};
use super::library::{Api, ArrayType, Leaf, Library};
use crate::data::Cells;
use crate::futhark::leaf::Bytes;
use std::sync::Arc;

/// A running program.
pub struct Runtime(pub(super) Arc<Context>);

impl Runtime {
    /// # Safety
    /// `api` must be a table that `tensor-futhark` generated, and `library` its description.
    pub unsafe fn new(
        api: &'static Api,
        library: &'static Library,
        config: &Config,
    ) -> Result<Self> {
        // SAFETY: these are that table and its description.
        Ok(Self(Arc::new(unsafe {
            Context::new(api, library, config)
        }?)))
    }

    /// Calls an entry point that takes and gives only scalars.
    ///
    /// # Safety
    /// The entry must have just so many leaves, and none of them be an array.
    #[inline(always)]
    pub unsafe fn call_on_scalars<const I: usize, const O: usize>(
        &self,
        entry: usize,
        inputs: [u64; I],
    ) -> Result<[u64; O]> {
        let mut outputs = [0; O];
        // SAFETY: there is a word for each leaf, and no array.
        match unsafe { self.0.call(entry, &mut outputs, &inputs) } {
            Ok(()) => Ok(outputs),
            Err(error) => Err(self.in_entry(entry, error)),
        }
    }

    #[cold]
    pub(super) fn in_entry(&self, entry: usize, error: Error) -> Error {
        error.within(format_args!(
            "entry `{}`",
            self.0.library.entries[entry].name
        ))
    }

    /// Calls an entry point with an input for each of its leaves.
    pub(super) fn invoke(
        &self,
        index: usize,
        inputs: Vec<(ArrayType, Input<'_>)>,
    ) -> Result<Vec<Output>> {
        let (context, entry) = (&self.0, &self.0.library.entries[index]);
        if inputs.len() != entry.inputs.len() {
            return Err(Error::mismatch(
                format_args!("{} leaves", entry.inputs.len()),
                inputs.len(),
            ));
        }
        // A result that stays in Futhark may be the memory of any input, and would outlive a loan.
        let may_lend =
            context.library.shares_memory && !entry.outputs.iter().any(|leaf| leaf.is_taken);
        // Declared first, so that the lent cells are dropped after every array.
        let mut lent: Vec<Cells<'_>> = Vec::new();
        let (mut arrays, mut words) = (Vec::new(), Vec::with_capacity(inputs.len()));
        for ((ty, input), leaf) in inputs.into_iter().zip(entry.inputs) {
            if !ty.is_like(leaf.ty()) {
                return Err(Error::mismatch(leaf.ty(), ty));
            }
            let array = match input {
                Input::Scalar(word) if leaf.axes.is_empty() => {
                    words.push(word);
                    continue;
                }
                Input::Borrowed(array) => {
                    check(context, leaf, array)?;
                    if !leaf.is_taken {
                        words.push(array.word());
                        continue;
                    }
                    copy(context, array)?
                }
                Input::Given(array) => {
                    check(context, leaf, &array)?;
                    if leaf.is_taken && !array.is_sole() {
                        copy(context, &array)?
                    } else {
                        array
                    }
                }
                Input::Scalar(_) => return Err(Error::mismatch(leaf.ty(), "a scalar")),
                Input::Cells(sizes, cells) => {
                    let is_ours = matches!(cells, Cells::Owned(_));
                    let (column, len) = (cells.view(), cells.bytes().len());
                    assert!(len == 0 || ArrayType(Some(cells.scalar()), ty.1).is_like(ty));
                    let (lend, start) = (
                        may_lend && len > 0 && (is_ours || !leaf.is_taken),
                        column.into_parts().0,
                    );
                    lent.push(cells);
                    // SAFETY: a column is aligned and valid, and `lent` keeps it until each result has
                    // been copied or freed. Futhark overwrites only what it takes, which we then own.
                    unsafe { Array::new(context, ty, &sizes, (start, len), lend) }?
                }
            };
            words.push(array.word());
            arrays.push(array);
        }

        let mut outputs = vec![0; entry.outputs.len()];
        // SAFETY: each array is of this context and of its leaf's type, by the tests above. One that is
        // taken is a fresh copy, a sole reference that we own, or cells that we own.
        unsafe { context.call(index, &mut outputs, &words) }?;
        let output = |(word, leaf): (u64, &Leaf)| match leaf.axes {
            [] => Output::Scalar(word),
            // SAFETY: the call has just made this array.
            _ => Output::Array(unsafe { Array::from_word(context, leaf.ty(), word) }),
        };
        let outputs: Vec<_> = outputs.into_iter().zip(entry.outputs).map(output).collect();
        // A result that is the same memory as a copied input is now its only reference.
        drop(arrays);
        receive(outputs, entry.outputs, lent)
    }
}

/// It is an error unless the array is of this context, and of the leaf's type.
fn check(context: &Arc<Context>, leaf: &Leaf, array: &Array) -> Result<()> {
    if !array.is_of(context) {
        return Err(Error::mismatch(
            "a value that this `Program` holds",
            "one of another",
        ));
    }
    match array.ty().is_like(leaf.ty()) {
        true => Ok(()),
        false => Err(Error::mismatch(leaf.ty(), array.ty())),
    }
}

fn copy(context: &Arc<Context>, array: &Array) -> Result<Array> {
    let bytes = if array.ty().size() > 0 {
        Some(array.read()?)
    } else {
        None
    };
    Array::copy_of(
        context,
        array.ty(),
        &array.sizes(),
        bytes.as_deref().unwrap_or_default(),
    )
}

/// Brings the outputs that do not stay in Futhark into Rust, while the `lent` cells are still alive.
fn receive(outputs: Vec<Output>, leaves: &[Leaf], lent: Vec<Cells<'_>>) -> Result<Vec<Output>> {
    let mut lent: Vec<_> = lent.into_iter().map(Some).collect();
    let mut received = Vec::with_capacity(outputs.len());
    for (output, leaf) in outputs.into_iter().zip(leaves) {
        received.push(match output {
            Output::Array(array) if !leaf.is_taken => {
                // Cells that we own, and that were updated in place, come back as they are. They stay
                // alive in `received`, for any later output that is the same memory.
                let (start, len) = (array.start(), array.byte_len()?);
                let is_it = |cells: &mut Cells<'_>| {
                    matches!(cells, Cells::Owned(_))
                        && start == Some(cells.view().into_parts().0)
                        && (cells.bytes().len(), cells.scalar().size()) == (len, array.ty().size())
                };
                match lent.iter_mut().find_map(|cells| cells.take_if(is_it)) {
                    Some(Cells::Owned(column)) => {
                        Output::Bytes(array.sizes(), Bytes::Adopted(column))
                    }
                    _ => Output::Bytes(array.sizes(), array.into_bytes()?),
                }
            }
            other => other,
        });
    }
    Ok(received)
}
