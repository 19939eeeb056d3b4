//! A column that batches are appended to.

use super::memory;
use super::picks::Picks;
use crate::data::Cells;
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory};
use arrow_array::{Array, cast::AsArray};

pub(super) struct Sink {
    scalar: ScalarType,
    /// The size of the column when it is complete.
    bytes: usize,
    /// The whole column, if one of Arrow's buffers holds it as it is.
    whole: Option<arrow_buffer::Buffer>,
    built: Option<Buffer<u8>>,
}

impl Sink {
    pub(super) fn new(scalar: ScalarType, len: usize) -> Self {
        Self {
            scalar,
            bytes: len.saturating_mul(scalar.size()),
            whole: None,
            built: None,
        }
    }

    fn built(&mut self) -> Result<&mut Buffer<u8>, OutOfMemory> {
        let built = (self.built.take()).map_or_else(|| Buffer::with_capacity(self.bytes), Ok)?;
        Ok(self.built.insert(built))
    }

    pub(super) fn extend(&mut self, bytes: impl Iterator<Item = u8>) -> Result<(), OutOfMemory> {
        let (built, mut bytes, mut chunk) = (self.built()?, bytes, Vec::new());
        loop {
            chunk.clear();
            chunk.extend(bytes.by_ref().take(1 << 14));
            if chunk.is_empty() {
                return Ok(());
            }
            built.extend_from_slice(&chunk)?;
        }
    }

    /// `array` has scalars of the type `stored`, which are converted to this column's.
    pub(super) fn pick_scalars(
        &mut self,
        stored: ScalarType,
        array: &dyn Array,
        picks: &Picks,
    ) -> Result<(), OutOfMemory> {
        if stored != self.scalar {
            let mut own = Self::new(stored, picks.len());
            own.pick_scalars(stored, array, picks)?;
            let converted = own.finish()?.to_scalar(self.scalar)?;
            self.built()?.extend_from_slice(converted.bytes())
        } else if let Some(bits) = array.as_boolean_opt() {
            self.extend(
                picks
                    .iter()
                    .map(|at| u8::from(at.is_some_and(|at| bits.value(at)))),
            )
        } else {
            self.pick_numbers(array, picks)
        }
    }

    fn pick_numbers(&mut self, array: &dyn Array, picks: &Picks) -> Result<(), OutOfMemory> {
        let (data, size) = (array.to_data(), self.scalar.size());
        let numbers = data.buffers()[0].slice(data.offset() * size);
        let Some(run) = picks.as_run() else {
            let pick = match size {
                1 => pick::<1>,
                2 => pick::<2>,
                4 => pick::<4>,
                _ => pick::<8>,
            };
            return pick(self.built()?, &numbers, picks);
        };
        let numbers = numbers.slice_with_length(run.start * size, run.len() * size);
        if numbers.len() == self.bytes && self.bytes > 0 {
            self.whole = Some(numbers);
            return Ok(());
        }
        self.built()?.extend_from_slice(&numbers)
    }

    pub(super) fn finish(self) -> Result<Cells<'static>, OutOfMemory> {
        Ok(match (self.whole, self.built) {
            (Some(whole), _) => Cells::Shared(memory::adopt(self.scalar, whole)),
            (None, Some(built)) => Cells::from_bytes(self.scalar, built),
            (None, None) => Cells::from_bytes(self.scalar, Buffer::zeroed(0)?),
        })
    }
}

fn pick<const SIZE: usize>(
    built: &mut Buffer<u8>,
    numbers: &[u8],
    picks: &Picks,
) -> Result<(), OutOfMemory> {
    let numbers = numbers.as_chunks::<SIZE>().0;
    (picks.iter())
        .try_for_each(|at| built.extend_from_slice(&at.map_or([0; SIZE], |at| numbers[at])))
}
