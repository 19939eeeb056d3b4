//! What precedes the data: the magic string, a version, a length and a Python dictionary.
//!
//! npyz is passed over: it reads records one by one into a struct, and a tensor needs whole columns.

use super::dtype::{self, Dtype};
use super::literal::{self, Lengths, Literal};
use super::spelling;
use crate::data::named::variant_names;
use crate::data::sections::Slab;
use crate::data::{DataError, Entry, Sizes, join};
use crate::shape;
use std::io::Read;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_TEXT: usize = 1 << 20;
/// The data starts at a multiple of this.
const ALIGN: usize = 64;

pub(super) struct Header {
    pub(super) dtype: Dtype,
    pub(super) shape: Vec<usize>,
    pub(super) column_major: bool,
    /// The number of items.
    pub(super) count: usize,
    /// The bytes before the data.
    pub(super) start: u64,
    /// The [weight](dtype::weight) of its fields.
    pub(super) weight: usize,
}

/// The next `len` bytes, or as many as there are.
pub(super) fn up_to(len: usize, reader: &mut dyn Read) -> Result<Vec<u8>, DataError> {
    let mut bytes = Vec::new();
    reader.take(len as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The error for a file whose first bytes are not those that were `expected`.
pub(super) fn other_format(expected: &str, first: &[u8]) -> DataError {
    let found = match first {
        [] => "no data".into(),
        [b'P', b'K', ..] => "a zip archive, which `npz` reads".into(),
        [0x80, 2..=5, ..] => "a Python pickle".into(),
        MAGIC => "a single array, which `npy` reads".into(),
        _ => format!("\"{}\"", first.escape_ascii()),
    };
    DataError::malformed(0, expected, found)
}

impl Header {
    /// `stated` is the length of the whole file, if anything gives it. The header must agree.
    pub(super) fn read(reader: &mut dyn Read, stated: Option<u64>) -> Result<Self, DataError> {
        let magic = up_to(MAGIC.len(), reader)?;
        if magic != MAGIC {
            return Err(other_format("an npy file", &magic));
        }
        let mut end = MAGIC.len() as u64;
        let mut next = |len| {
            let bytes = up_to(len, reader)?;
            end += bytes.len() as u64;
            match bytes.len() == len {
                true => Ok(bytes),
                false => Err(DataError::malformed(
                    end,
                    "the rest of the header",
                    "the end of the data",
                )),
            }
        };
        let (width, is_utf8) = match next(2)?[..] {
            [1, 0] => (2, false),
            [2, 0] => (4, false),
            [3, 0] => (4, true),
            ref other => {
                let found = format!("version {}.{}", other[0], other[1]);
                return Err(DataError::unsupported("version 1.0, 2.0 or 3.0", found));
            }
        };
        let len = (next(width)?.iter()).rfold(0, |len, &byte| len << 8 | usize::from(byte));
        if len > MAX_TEXT {
            let expected = format!("a header of at most {MAX_TEXT} bytes");
            return Err(DataError::unsupported(expected, len));
        }
        let bytes = next(len)?;
        let (mut literal, comment) = parse(bytes, is_utf8, end - len as u64)?;
        let mut header = Self::new(&mut literal, end)?;
        if variant_names::is_ours(&comment) {
            header.name_variants(&comment)?;
        }
        if let Some(stated) = stated.filter(|_| !header.dtype.pickled) {
            header.check_len(stated.saturating_sub(end))?;
        }
        Ok(header)
    }

    fn new(literal: &mut Literal, start: u64) -> Result<Self, DataError> {
        const KEYS: &str = "the keys 'descr', 'fortran_order' and 'shape', once each";
        let Literal::Dict(pairs) = literal else {
            return Err(DataError::invalid("a dictionary as the header", literal));
        };
        for (key, value) in pairs.iter_mut() {
            if matches!(key, Literal::Text(key) if key == "descr") {
                spelling::expand(value);
            }
        }
        let [descr, order, shape] = ["descr", "fortran_order", "shape"].map(|name| {
            let named = |(key, _): &&_| matches!(key, Literal::Text(key) if key == name);
            let value = pairs.iter().find(named).map(|(_, value)| value);
            value.ok_or_else(|| DataError::invalid(KEYS, format!("no '{name}'")))
        });
        let (descr, order, shape) = (descr?, order?, dtype::lengths(shape?)?);
        if pairs.len() > 3 {
            return Err(DataError::invalid(KEYS, format!("{} keys", pairs.len())));
        }
        let &Literal::Bool(column_major) = order else {
            return Err(DataError::invalid(
                "True or False for 'fortran_order'",
                order,
            ));
        };
        let weight = dtype::weight(descr, 0, shape.len());
        dtype::check_weight(weight, dtype::MAX_WEIGHT)?;
        let dtype = Dtype::parse(descr)?;
        let count = shape::checked_count(&shape)
            .filter(|&count| shape::checked_count(&[count, dtype.size]).is_some())
            .ok_or_else(|| DataError::invalid("an array that fits in memory", Sizes(&shape)))?;
        Ok(Self {
            dtype,
            shape,
            column_major,
            count,
            start,
            weight,
        })
    }

    fn name_variants(&mut self, text: &str) -> Result<(), DataError> {
        /// About the memory that the names take, for each byte of their text.
        const WEIGHT_PER_BYTE: usize = 16;
        let mut entries = self.entries("");
        variant_names::attach(text, &mut entries)?;
        for (column, entry) in self.dtype.columns.iter_mut().zip(entries) {
            column.variants = entry.variants;
        }
        self.weight += WEIGHT_PER_BYTE * text.len();
        Ok(())
    }

    /// Makes it the header of a part of the array.
    pub(super) fn resize(&mut self, Slab { axis, len }: Slab) {
        self.shape[axis] = len;
        self.count = shape::count(&self.shape);
    }

    /// The bytes of data.
    pub(super) fn len(&self) -> usize {
        self.count * self.dtype.size
    }

    /// Fails unless `found` bytes are just those of the data.
    pub(super) fn check_len(&self, found: u64) -> Result<(), DataError> {
        let len = self.len() as u64;
        if found < len {
            let expected = format!("{len} bytes of {}", self.type_text());
            let error = DataError::malformed(self.start, expected, format!("only {found}"));
            Err(error.note("the data is cut short"))
        } else if found > len {
            let error = DataError::malformed(self.start + len, "the end of the data", "more");
            Err(error.note("a file holds one array"))
        } else {
            Ok(())
        }
    }

    /// Whether the items have named fields.
    pub(super) fn is_structured(&self) -> bool {
        !matches!(&self.dtype.columns[..], [only] if only.name.is_empty())
    }

    /// Each column as an array, with its name below `outer`.
    pub(super) fn entries(&self, outer: &str) -> Vec<Entry> {
        let entry = |column: &dtype::ColumnSpec| {
            let inner = column.axes.iter().map(|&(len, _)| len);
            let sizes = self.shape.iter().copied().chain(inner).collect();
            let mut entry = Entry::new(join(outer, &column.name), column.scalar.clone(), sizes);
            entry.variants.clone_from(&column.variants);
            entry
        };
        self.dtype.columns.iter().map(entry).collect()
    }

    /// The type, for messages. It names only the first few fields.
    pub(super) fn type_text(&self) -> String {
        const SHOWN: usize = 8;
        if !self.is_structured() {
            return self.entries("")[0].type_text();
        }
        let names = self.dtype.columns.iter().map(|column| &*column.name);
        let more = (names.len() > SHOWN).then_some("...");
        let names: Vec<_> = names.take(SHOWN).chain(more).collect();
        format!("{}{{{}}}", Sizes(&self.shape), names.join(", "))
    }
}

/// The literal and the comment in `bytes`, which are at `start` in the file. Before version 3 they
/// are Latin-1.
fn parse(bytes: Vec<u8>, is_utf8: bool, start: u64) -> Result<(Literal, String), DataError> {
    if !is_utf8 {
        let text: String = bytes.into_iter().map(char::from).collect();
        return literal::parse(&text, &|before| start + before.chars().count() as u64);
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let found = format!("the byte {:#04x}", error.as_bytes()[at]);
        DataError::malformed(start + at as u64, "UTF-8 text", found)
    })?;
    literal::parse(&text, &|before| start + before.len() as u64)
}

/// The header of a row-major array, laid out as NumPy does it, with a `comment` of one line.
pub(super) fn to_bytes(descr: &str, shape: &[usize], comment: Option<String>) -> Vec<u8> {
    /// There is room for the first length to grow to this many digits, so that rows can be added.
    const DIGITS: usize = 21;
    let comment = comment.map_or(String::new(), |comment| format!(" # {comment}"));
    let text = format!(
        "{{'descr': {descr}, 'fortran_order': False, 'shape': {}, }}{comment}",
        Lengths(shape)
    );
    let room = shape
        .first()
        .map_or(0, |len| DIGITS - len.to_string().len());
    let padded = |width: usize| {
        let prefix = MAGIC.len() + 2 + width;
        (prefix + text.len() + room + 2).next_multiple_of(ALIGN) - prefix
    };
    let (version, width) = if padded(2) <= u16::MAX.into() {
        (1, 2)
    } else {
        (2, 4)
    };
    let len = padded(width);
    let mut bytes = [
        MAGIC,
        &[version, 0],
        &len.to_le_bytes()[..width],
        text.as_bytes(),
    ]
    .concat();
    bytes.resize(bytes.len() + len - text.len() - 1, b' ');
    bytes.push(b'\n');
    bytes
}
