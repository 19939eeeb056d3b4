//! Moves bytes between the order of a file and that of a column.

use crate::kernels::copy::reverse_axes;
use crate::scalar::ScalarType;
use crate::storage::{Buffer, OutOfMemory};

/// Copies the first `run` bytes of each step of `from` to the start of each step of `to`.
pub(super) fn copy_runs(
    run: usize,
    (to, to_step): (&mut [u8], usize),
    (from, from_step): (&[u8], usize),
) {
    let steps = to.chunks_mut(to_step).zip(from.chunks(from_step));
    // A constant length makes each copy a move or two, and not a call.
    macro_rules! by_length {
        ($($len:literal)*) => {
            match run {
                $($len => steps.for_each(|(to, from)| to[..$len].copy_from_slice(&from[..$len])),)*
                _ => steps.for_each(|(to, from)| to[..run].copy_from_slice(&from[..run])),
            }
        };
    }
    by_length!(1 2 3 4 8 12 16 24);
}

/// Reverses the bytes of each scalar.
pub(super) fn swap_bytes(bytes: &mut [u8], scalar: ScalarType) {
    use ScalarType::*;
    macro_rules! swap {
        ($integer:ty) => {
            for value in bytes.as_chunks_mut().0 {
                *value = <$integer>::from_le_bytes(*value).to_be_bytes();
            }
        };
    }
    match scalar {
        Bool | I8 | U8 => {}
        I16 | U16 | F16 | Bf16 => swap!(u16),
        I32 | U32 | F32 => swap!(u32),
        I64 | U64 | F64 => swap!(u64),
    }
}

/// Puts the cells of an array of `shape` from column-major order into row-major order.
pub(super) fn to_row_major(
    mut bytes: Buffer<u8>,
    shape: &[usize],
) -> Result<Buffer<u8>, OutOfMemory> {
    /// The kernel walks eight axes, and one stands for all those that a later pass moves.
    const AT_ONCE: usize = 7;
    let mut sizes: Vec<_> = shape.iter().copied().filter(|&size| size != 1).collect();
    while sizes.len() > 1 && !bytes.is_empty() {
        let moved = sizes.split_off(sizes.len().saturating_sub(AT_ONCE));
        let pass = [&[sizes.iter().product()], &moved[..]].concat();
        let mut reversed = Buffer::zeroed(bytes.len())?;
        reverse_axes(&mut reversed, &bytes, &pass);
        bytes = reversed;
    }
    Ok(bytes)
}
