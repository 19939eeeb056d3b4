//! Reads a column as another scalar type.

use super::{Cells, not_of_its_type};
use crate::scalar::{Scalar, ScalarType, cast, with_float, with_scalar};
use crate::storage::{Buffer, OutOfMemory};
use std::ops::Range;

/// How many cells are converted at a time.
const PIECE: usize = 8192;

/// A column of `count` cells of the type `wanted`. `piece` gives those of each range in turn, as
/// floats if `wanted` is one, or as any type that widens to it.
pub(crate) fn converted<'a, E: From<OutOfMemory>>(
    wanted: ScalarType,
    count: usize,
    piece: &mut dyn FnMut(Range<usize>) -> Result<Cells<'a>, E>,
) -> Result<Cells<'static>, E> {
    with_scalar!(wanted, U => {
        let mut result = Buffer::<U>::zeroed(count)?;
        for (index, to) in result.chunks_mut(PIECE).enumerate() {
            convert(&piece(index * PIECE..index * PIECE + to.len())?, to);
        }
        Ok(Cells::Owned(result.into()))
    })
}

/// Integers go by way of `i64`, which holds all that widen, and saves a loop for each pair.
fn convert<U: Scalar>(from: &Cells, to: &mut [U]) {
    if const { U::TYPE.is_float() } {
        with_float!(from.scalar(), T => return cast_all::<T, U>(slice(from), to), else {});
    }
    let mut wide = vec![0i64; to.len()];
    with_scalar!(from.scalar(), T => cast_all::<T, i64>(slice(from), &mut wide));
    cast_all(&wide, to);
}

fn slice<'a, T: Scalar>(cells: &'a Cells) -> &'a [T] {
    cells.view().as_slice().unwrap_or_else(|| not_of_its_type())
}

#[inline(never)]
fn cast_all<T: Scalar, U: Scalar>(from: &[T], to: &mut [U]) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = cast(from);
    }
}

impl Cells<'_> {
    /// See [`converted`].
    pub(crate) fn to_scalar(&self, wanted: ScalarType) -> Result<Cells<'static>, OutOfMemory> {
        with_scalar!(self.scalar(), T => {
            let all = slice::<T>(self);
            converted(wanted, all.len(), &mut |range| Ok(Cells::from_slice(&all[range])))
        })
    }
}
