//! Text that both of Futhark's readers take, and that gives back every bit but a NaN's.

use crate::data::{DataError, Sizes};
use crate::futhark::leaf::{Outgoing, Piece};
use crate::scalar::ScalarType;
use crate::storage::memory;
use half::f16;
use std::io::{self, Write};

/// Text is gathered to this size before each write.
const CHUNK: usize = 1 << 15;

/// Writes each leaf on a line of its own. They must have passed [`Outgoing::check`].
pub(in crate::futhark) fn write(
    writer: &mut dyn Write,
    leaves: &[Outgoing],
) -> Result<(), DataError> {
    let mut text = Vec::new();
    for leaf in leaves {
        if text.len() >= CHUNK {
            writer.write_all(&text)?;
            text.clear();
        }
        let (sizes, bytes) = (leaf.final_sizes(), leaf.byte_len()?);
        if bytes == 0 {
            writeln!(text, "empty({}{})", Sizes(&sizes), leaf.scalar)?;
            continue;
        }
        // Room for a chunk and the scalar that ends it, unless the text is short.
        memory::reserve(&mut text, bytes.min(CHUNK + 1024))?;
        text.resize(text.len() + sizes.len(), b'[');
        let mut array = ArrayWriter {
            writer,
            text: &mut text,
            left: sizes.clone(),
            sizes,
        };
        if leaf.pieces.is_empty() {
            array.piece(leaf.scalar, &Piece::Zeros { bytes })?;
        }
        leaf.pieces
            .iter()
            .try_for_each(|piece| array.piece(leaf.scalar, piece))?;
        text.push(b'\n');
    }
    Ok(writer.write_all(&text)?)
}

/// Puts the brackets and commas after each scalar.
struct ArrayWriter<'a> {
    writer: &'a mut dyn Write,
    text: &'a mut Vec<u8>,
    sizes: Vec<usize>,
    /// The items that have yet to end in each open row.
    left: Vec<usize>,
}

impl ArrayWriter<'_> {
    fn piece(&mut self, scalar: ScalarType, piece: &Piece) -> io::Result<()> {
        const ZEROS: [u8; 1024] = [0; 1024];
        match piece {
            Piece::Cells(cells) => self.bytes(scalar, cells.bytes()),
            Piece::Zeros { bytes } => (0..*bytes)
                .step_by(ZEROS.len())
                .try_for_each(|start| self.bytes(scalar, &ZEROS[..ZEROS.len().min(bytes - start)])),
        }
    }

    fn bytes(&mut self, scalar: ScalarType, bytes: &[u8]) -> io::Result<()> {
        macro_rules! integers {
            ($T:ty) => {
                self.each(bytes, |text, value| {
                    text.extend_from_slice(
                        itoa::Buffer::new()
                            .format(<$T>::from_ne_bytes(value))
                            .as_bytes(),
                    );
                    text.extend_from_slice(stringify!($T).as_bytes());
                })
            };
        }
        match scalar {
            ScalarType::I8 => integers!(i8),
            ScalarType::I16 => integers!(i16),
            ScalarType::I32 => integers!(i32),
            ScalarType::I64 => integers!(i64),
            ScalarType::U8 => integers!(u8),
            ScalarType::U16 => integers!(u16),
            ScalarType::U32 => integers!(u32),
            ScalarType::U64 => integers!(u64),
            // Futhark's C reader rounds an `f16` towards zero, so it needs the digits of an `f32`.
            ScalarType::F16 => self.each(bytes, |text, value| {
                float(text, f16::from_ne_bytes(value).to_f32(), b"f16")
            }),
            ScalarType::F32 => {
                self.each(bytes, |text, value| single(text, f32::from_ne_bytes(value)))
            }
            ScalarType::F64 => self.each(bytes, |text, value| {
                float(text, f64::from_ne_bytes(value), b"f64")
            }),
            ScalarType::Bool => self.each(bytes, |text, [value]| {
                text.extend_from_slice(if value == 0 { b"false" } else { b"true" })
            }),
            ScalarType::Bf16 => unreachable!("no leaf is of a type that Futhark lacks"),
        }
    }

    #[inline(never)]
    fn each<const N: usize>(
        &mut self,
        bytes: &[u8],
        put: impl Fn(&mut Vec<u8>, [u8; N]),
    ) -> io::Result<()> {
        for &value in bytes.as_chunks().0 {
            put(self.text, value);
            match self.left.last_mut() {
                Some(left @ 2..) => {
                    *left -= 1;
                    self.text.extend_from_slice(b", ");
                }
                _ => self.end_rows(),
            }
            if self.text.len() >= CHUNK {
                self.writer.write_all(self.text)?;
                self.text.clear();
            }
        }
        Ok(())
    }

    /// Closes each row that has just had its last item, and opens the next ones.
    fn end_rows(&mut self) {
        let ended = self
            .left
            .iter()
            .rev()
            .take_while(|&&left| left == 1)
            .count();
        let open = self.left.len() - ended;
        self.text.resize(self.text.len() + ended, b']');
        if let Some(left) = self.left[..open].last_mut() {
            *left -= 1;
            self.left[open..].copy_from_slice(&self.sizes[open..]);
            self.text.extend_from_slice(b", ");
            self.text.resize(self.text.len() + ended, b'[');
        }
    }
}

/// Futhark's Haskell reader rounds an `f32` twice, by way of `f64`. The shortest digits of this
/// one are known to come out wrong that way.
const ROUNDS_TWICE: u32 = 0x15ae_43fd;

#[inline(always)]
fn single(text: &mut Vec<u8>, value: f32) {
    match value.abs().to_bits() {
        ROUNDS_TWICE => float(text, f64::from(value), b"f32"),
        _ => float(text, value, b"f32"),
    }
}

#[inline(always)]
fn float(text: &mut Vec<u8>, value: impl zmij::Float + Into<f64> + Copy, name: &[u8; 3]) {
    let wide: f64 = value.into();
    if wide.is_finite() {
        text.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
        text.extend_from_slice(name);
    } else {
        text.extend((wide < 0.0).then_some(b'-'));
        text.extend_from_slice(name);
        text.extend_from_slice(if wide.is_nan() { b".nan" } else { b".inf" });
    }
}
