//! The tensors that a type asks for, each read into its own memory.

use super::header::Header;
use crate::data::named::{self, Rules};
use crate::data::{Cells, DataError, Node, not_of_its_type};
use crate::element::Type;
use crate::scalar::{Scalar, ScalarType, cast};
use crate::shape;
use crate::storage::Buffer;
use half::{bf16, f16};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// How many cells are converted at a time.
const PIECE: usize = 8192;

/// A file, or its bytes.
pub(super) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Runs `f` on the file at `path`, and names the file in any error.
pub(super) fn with_file<T>(
    path: &Path,
    f: impl FnOnce(&mut dyn Source) -> Result<T, DataError>,
) -> Result<T, DataError> {
    let run = || f(&mut File::open(path)?);
    run().map_err(|error| error.in_file(path))
}

pub(super) fn node(
    source: &mut dyn Source,
    ty: &Type,
    convert_floats: bool,
) -> Result<Node<'static>, DataError> {
    let Header {
        entries, starts, ..
    } = Header::read(source)?;
    let rules = Rules {
        convert_floats,
        float_remedy: Some("`safetensors::Options::convert_floats` converts it"),
        ..Rules::default()
    };
    named::unflatten(ty, &entries, rules, &mut |position, wanted| {
        let entry = &entries[position];
        let count = shape::count(entry.sizes());
        source.seek(SeekFrom::Start(starts[position]))?;
        Ok(match entry.scalar_type() {
            Some(stored) if stored != wanted => converted(source, stored, wanted, count)?,
            _ => cells(source, wanted, count)?,
        })
    })
}

/// The header has shown that the source holds this many.
fn cells(source: &mut dyn Source, scalar: ScalarType, count: usize) -> io::Result<Cells<'static>> {
    let mut bytes = Buffer::zeroed(count * scalar.size())?;
    source.read_exact(&mut bytes)?;
    scalar.swap_if_big_endian(&mut bytes);
    Ok(Cells::from_bytes(scalar, bytes))
}

/// Evaluates `$body` with `$T` as the float type that `$scalar` stands for.
macro_rules! with_float {
    ($scalar:expr, $T:ident => $body:expr) => {
        with_float!($scalar, $T, $body, F16 f16, Bf16 bf16, F32 f32, F64 f64)
    };
    ($scalar:expr, $T:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $scalar {
            $(ScalarType::$variant => {
                type $T = $type;
                $body
            })*
            _ => not_of_its_type(),
        }
    };
}

fn converted(
    source: &mut dyn Source,
    stored: ScalarType,
    wanted: ScalarType,
    count: usize,
) -> io::Result<Cells<'static>> {
    with_float!(wanted, U => {
        let mut result = Buffer::<U>::zeroed(count)?;
        for to in result.chunks_mut(PIECE) {
            let from = cells(source, stored, to.len())?;
            with_float!(stored, T => convert::<T, U>(&from, to));
        }
        Ok(Cells::Owned(result.into()))
    })
}

fn convert<T: Scalar, U: Scalar>(from: &Cells, to: &mut [U]) {
    let from: &[T] = from.view().as_slice().unwrap_or_else(|| not_of_its_type());
    for (to, &from) in to.iter_mut().zip(from) {
        *to = cast(from);
    }
}
