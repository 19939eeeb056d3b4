//! Between the tags of an enum and its own values.

use super::plan::Place;
use crate::data::{Cells, DataError};
use crate::scalar::ScalarType;
use crate::storage::Buffer;

/// One enum with `#[tensor(discriminants)]` in an element.
pub(super) struct Codes {
    pub(super) scalar: ScalarType,
    /// The code of each tag.
    pub(super) values: Vec<i128>,
    pub(super) place: Place,
}

/// Runs `$body` with `$T` as the integer type that `$scalar` names.
macro_rules! with_integer {
    ($scalar:expr, $T:ident => $body:expr) => {
        with_integer!($scalar, $T, $body, I8 i8 I16 i16 I32 i32 I64 i64 U8 u8 U16 u16 U32 u32 U64 u64)
    };
    ($scalar:expr, $T:ident, $body:expr, $($name:ident $type:ident)*) => {
        match $scalar {
            $(ScalarType::$name => {
                type $T = $type;
                $body
            })*
            ScalarType::Bool
            | ScalarType::F16
            | ScalarType::Bf16
            | ScalarType::F32
            | ScalarType::F64 => $crate::data::not_of_its_type(),
        }
    };
}

impl Codes {
    /// Writes the code of each of `tags` into `bytes`, which are zeros and stay so for filler.
    /// `columns` are those of the element in memory.
    pub(super) fn encode(&self, tags: &[u8], columns: &[&[u8]], bytes: &mut [u8]) {
        let last = self.values.len() - 1;
        with_integer!(self.scalar, T => {
            let cells = bytes.chunks_exact_mut(size_of::<T>()).zip(tags).enumerate();
            for (_, (bytes, &tag)) in cells.filter(|(at, _)| self.place.is_live(*at, columns)) {
                let code = self.values[last.min(tag.into())] as T;
                bytes.copy_from_slice(&code.to_ne_bytes());
            }
        });
    }

    /// The tags of `codes`, in a tensor of `sizes` whose earlier columns in memory are `columns`.
    pub(super) fn decode(
        &self,
        codes: &Cells,
        columns: &[&[u8]],
        sizes: &[usize],
    ) -> Result<Cells<'static>, DataError> {
        if codes.variants().is_some_and(|names| !names.is_empty()) {
            let error = DataError::mismatch("the enum's own values", "the positions of variants");
            let why = "it was saved without `#[tensor(discriminants)]`";
            return Err(error.note(why).within(&self.place.path));
        }
        let mut tags = Buffer::zeroed(codes.len())?;
        let mut known: Vec<_> = self.values.iter().copied().zip(0..=u8::MAX).collect();
        known.sort_unstable();
        with_integer!(self.scalar, T => {
            let codes = codes.view().as_slice::<T>().unwrap_or_default();
            for (at, (tag, code)) in tags.iter_mut().zip(codes).enumerate() {
                match known.binary_search_by_key(code, |&(code, _)| code as T) {
                    Ok(found) => *tag = known[found].1,
                    Err(_) if !self.place.is_live(at, columns) => {}
                    Err(_) => return Err(self.unknown((*code).into(), at, sizes)),
                }
            }
        });
        Ok(Cells::from_bytes(ScalarType::U8, tags))
    }

    #[cold]
    fn unknown(&self, code: i128, mut at: usize, sizes: &[usize]) -> DataError {
        const SHOWN: usize = 16;
        let shown: Vec<_> = self
            .values
            .iter()
            .take(SHOWN)
            .map(i128::to_string)
            .collect();
        let expected = match self.values.len() - shown.len() {
            0 => format!("one of the codes {}", shown.join(", ")),
            more => format!("one of the codes {} and {more} more", shown.join(", ")),
        };
        let mut index = [sizes, &self.place.inner].concat();
        for len in index.iter_mut().rev() {
            (*len, at) = (at % *len, at / *len);
        }
        let found = match index.is_empty() {
            true => code.to_string(),
            false => format!("{code} in cell {index:?}"),
        };
        DataError::mismatch(expected, found).within(&self.place.path)
    }
}
