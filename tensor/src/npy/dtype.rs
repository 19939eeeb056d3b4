//! A header's `descr`: where each column lies within one item of the array.

use super::literal::Literal;
use super::spelling;
use crate::data::{DataError, VariantNames, join, within};
use crate::element::{Field, Kind, Type};
use crate::scalar::ScalarType;
use crate::shape;
use std::collections::HashSet;

/// NumPy's own limit.
const MAX_RANK: usize = 64;
/// Each column repeats the names of the records around it, so long ones would multiply.
const MAX_NAME: usize = 1024;
/// The most that the fields of one header may [weigh](weight).
pub(super) const MAX_WEIGHT: usize = 16 << 20;

const NATIVE: char = if cfg!(target_endian = "big") {
    '>'
} else {
    '<'
};

pub(super) struct Dtype {
    /// The bytes in one item.
    pub(super) size: usize,
    /// The type of one item, if every column is of one of our scalars.
    pub(super) element: Type,
    pub(super) columns: Vec<ColumnSpec>,
    /// Whether the data is a pickle and not a run of items.
    pub(super) pickled: bool,
}

/// Where one column lies within an item.
pub(super) struct ColumnSpec {
    /// The dotted name. A plain array's only column has the empty one.
    pub(super) name: String,
    /// The scalar type, or a description of a type that this crate lacks.
    pub(super) scalar: Result<ScalarType, String>,
    /// Whether its byte order is not the host's.
    pub(super) swapped: bool,
    pub(super) offset: usize,
    /// The length and the stride in bytes of each axis within one item, outermost first.
    pub(super) axes: Vec<(usize, usize)>,
    /// What the header's comment records, if the column holds tags.
    pub(super) variants: Option<VariantNames>,
}

impl ColumnSpec {
    /// The bytes that it takes from each item, which are none unless it can be read.
    pub(super) fn width(&self) -> usize {
        let size = self.scalar.as_ref().map_or(0, |scalar| scalar.size());
        (self.axes.iter()).fold(size, |width, axis| width.saturating_mul(axis.0))
    }
}

/// The kind and the size that NumPy gives a scalar, such as `('f', 4)`.
fn code(scalar: ScalarType) -> Option<(char, usize)> {
    use ScalarType::*;
    let kind = match scalar {
        Bool => 'b',
        I8 | I16 | I32 | I64 => 'i',
        U8 | U16 | U32 | U64 => 'u',
        F16 | F32 | F64 => 'f',
        Bf16 => return None,
    };
    Some((kind, scalar.size()))
}

/// [`code`] for complex numbers with such parts.
fn complex_code(part: ScalarType) -> Option<(char, usize)> {
    matches!(part, ScalarType::F32 | ScalarType::F64).then_some(('c', 2 * part.size()))
}

fn is_swapped(descr: &str) -> bool {
    descr.starts_with(['<', '>']) && !descr.starts_with(NATIVE)
}

/// The `descr` of a complex number in the host's byte order, if `ty` is one.
pub(super) fn describe_complex(ty: &Type) -> Option<String> {
    let (kind, size) = complex_code(ty.complex_part()?)?;
    Some(format!("'{NATIVE}{kind}{size}'"))
}

/// The `descr` of a scalar in the host's byte order.
pub(super) fn describe(scalar: ScalarType) -> Result<String, DataError> {
    let order = if scalar.size() == 1 { '|' } else { NATIVE };
    let (kind, size) = code(scalar).ok_or_else(|| {
        DataError::unsupported("a type that NumPy has", scalar)
            .note("convert it with `astype::<f32>()`, or save it as safetensors")
    })?;
    Ok(format!("'{order}{kind}{size}'"))
}

/// The lengths in a shape.
pub(super) fn lengths(shape: &Literal) -> Result<Vec<usize>, DataError> {
    let length = |item: &Literal| {
        match item {
            Literal::Number(number) => number.parse::<isize>().ok(),
            _ => None,
        }
        .and_then(|len| usize::try_from(len).ok())
        .ok_or_else(|| DataError::invalid("the length of an axis", item))
    };
    match shape {
        Literal::Tuple(items) => within_rank(items.len()).and(items.iter().map(length).collect()),
        _ => Err(DataError::invalid("a tuple of lengths", shape)),
    }
}

fn within_rank(rank: usize) -> Result<(), DataError> {
    match rank {
        0..=MAX_RANK => Ok(()),
        _ => Err(DataError::unsupported(
            format!("at most {MAX_RANK} axes"),
            rank,
        )),
    }
}

pub(super) fn check_name(name: &str) -> Result<(), DataError> {
    if name.len() > MAX_NAME {
        let expected = format!("at most {MAX_NAME} bytes in a field's dotted name");
        return Err(DataError::unsupported(expected, name.len()));
    }
    Ok(())
}

/// What the fields in `descr` take when each is written out with its dotted name and all its axes.
///
/// The record around the fields has a name of `name` bytes, and `rank` axes. Each field repeats both,
/// so a short header can weigh a lot.
pub(super) fn weight(descr: &Literal, name: usize, rank: usize) -> usize {
    /// For a field, and for each of its axes.
    const EACH: usize = 64;
    let axes = |shape: Option<&Literal>| match shape {
        Some(Literal::Tuple(lengths)) => lengths.len().min(MAX_RANK),
        _ => 0,
    };
    match descr {
        Literal::List(items) => {
            let one = |(own, descr, shape): (&str, _, _)| {
                let (name, rank) = (name + own.len(), rank + axes(shape));
                weight(descr, name + 1, rank).saturating_add(name + EACH * (1 + rank))
            };
            let weights = items.iter().filter_map(field).map(one);
            weights.fold(0, usize::saturating_add)
        }
        Literal::Tuple(parts) if parts.len() == 2 => {
            let own = axes(parts.last());
            weight(&parts[0], name, rank + own).saturating_add(EACH * own)
        }
        _ => 0,
    }
}

pub(super) fn check_weight(weight: usize, most: usize) -> Result<(), DataError> {
    if weight > most {
        let expected = format!("fields that take at most {most} bytes to describe");
        return Err(DataError::unsupported(expected, "more"));
    }
    Ok(())
}

fn too_large() -> DataError {
    DataError::invalid("an item that fits in memory", "a larger one")
}

impl Dtype {
    pub(super) fn parse(descr: &Literal) -> Result<Self, DataError> {
        let mut dtype = Self::any(descr, "", 0)?;
        let mut seen = HashSet::new();
        if let Some(again) = dtype.columns.iter().find(|one| !seen.insert(&one.name)) {
            return Err(DataError::invalid("one field of this name", "two").within(&again.name));
        }
        for column in dtype.columns.iter_mut().filter(|_| dtype.pickled) {
            if let Ok(scalar) = column.scalar {
                column.scalar = Err(format!("{scalar} (pickled with Python objects)"));
            }
        }
        Ok(dtype)
    }

    /// The part called `name`, which lies within `rank` axes of the item.
    fn any(descr: &Literal, name: &str, rank: usize) -> Result<Self, DataError> {
        match descr {
            Literal::Text(text) => within(name, || Self::scalar(text, name)),
            Literal::List(fields) => Self::record(fields, name, rank),
            Literal::Tuple(parts) if parts.len() == 2 => {
                Self::array(&parts[0], &parts[1], name, rank)
            }
            _ => Err(DataError::invalid("a type or a list of fields", descr).within(name)),
        }
    }

    fn scalar(text: &str, name: &str) -> Result<Self, DataError> {
        let unknown = || DataError::unsupported("a NumPy type", Literal::Text(text.into()));
        let (kind, size) = spelling::kind_and_size(text).ok_or_else(unknown)?;
        if let Some(part) = ScalarType::ALL
            .into_iter()
            .find(|&part| complex_code(part) == Some((kind, size)))
        {
            return Ok(Self::complex(part, is_swapped(text), name));
        }
        let ours = |&scalar: &ScalarType| code(scalar) == Some((kind, size));
        let (scalar, size) = match ScalarType::ALL.into_iter().find(ours) {
            Some(scalar) => (Ok(scalar), size),
            None => {
                let (what, size) = foreign(kind, size).ok_or_else(unknown)?;
                (Err(format!("{} ({what})", text.escape_debug())), size)
            }
        };
        Ok(Self {
            size,
            element: scalar
                .as_ref()
                .map_or(Type::record([]), |&ours| Type::scalar(ours)),
            columns: vec![ColumnSpec {
                name: name.into(),
                scalar,
                swapped: is_swapped(text),
                offset: 0,
                axes: Vec::new(),
                variants: None,
            }],
            pickled: kind == 'O',
        })
    }

    fn complex(part: ScalarType, swapped: bool, name: &str) -> Self {
        let column = |(own, offset)| ColumnSpec {
            name: join(name, own),
            scalar: Ok(part),
            swapped,
            offset,
            axes: Vec::new(),
            variants: None,
        };
        Self {
            size: 2 * part.size(),
            element: Type::complex(part),
            columns: [("re", 0), ("im", part.size())].map(column).into(),
            pickled: false,
        }
    }

    fn array(item: &Literal, shape: &Literal, name: &str, rank: usize) -> Result<Self, DataError> {
        let sizes = match shape {
            // Some versions of NumPy put a type's metadata here.
            Literal::Dict(_) => Vec::new(),
            _ => within(name, || lengths(shape))?,
        };
        within(name, || within_rank(rank + sizes.len()))?;
        let mut dtype = Self::any(item, name, rank + sizes.len())?;
        for &len in sizes.iter().rev() {
            for column in &mut dtype.columns {
                column.axes.insert(0, (len, dtype.size));
            }
            let size = shape::checked_count(&[len, dtype.size]);
            dtype.size = size.ok_or_else(|| too_large().within(name))?;
            dtype.element = Type::array(len, dtype.element);
        }
        Ok(dtype)
    }

    fn record(items: &[Literal], outer: &str, rank: usize) -> Result<Self, DataError> {
        let (mut size, mut pickled) = (0usize, false);
        let (mut fields, mut columns) = (Vec::new(), Vec::new());
        for item in items {
            let (name, descr, shape) = field(item).ok_or_else(|| {
                DataError::invalid("a field's name and type in a tuple", item).within(outer)
            })?;
            let path = join(outer, name);
            check_name(&path)?;
            let part = match shape {
                Some(shape) => Self::array(descr, shape, &path, rank)?,
                None => Self::any(descr, &path, rank)?,
            };
            let start = size;
            size = size.checked_add(part.size).ok_or_else(too_large)?;
            pickled |= part.pickled;
            let is_padding =
                name.is_empty() && matches!(descr, Literal::Text(text) if text.contains('V'));
            if !is_padding {
                columns.extend(part.columns.into_iter().map(|column| ColumnSpec {
                    offset: start + column.offset,
                    ..column
                }));
                fields.push(Field::new(name.to_owned(), part.element));
            }
        }
        Ok(Self {
            size,
            element: Type(Kind::Record(fields)),
            columns,
            pickled,
        })
    }
}

/// The name, the type and any shape of a field. A title is dropped.
fn field(item: &Literal) -> Option<(&str, &Literal, Option<&Literal>)> {
    let Literal::Tuple(parts) = item else {
        return None;
    };
    let ([name, descr] | [name, descr, _]) = &parts[..] else {
        return None;
    };
    let name = match name {
        Literal::Tuple(titled) if titled.len() == 2 => &titled[1],
        name => name,
    };
    match name {
        Literal::Text(name) => Some((name, descr, parts.get(2))),
        _ => None,
    }
}

/// What a type that is not ours holds, and its size, so that the fields after it can be read.
fn foreign(kind: char, size: usize) -> Option<(&'static str, usize)> {
    Some(match kind {
        'O' => ("pickled Python objects", 0),
        'U' => ("strings", size.checked_mul(4)?),
        'S' => ("byte strings", size),
        'c' => ("complex numbers of another width", size),
        'M' => ("dates", size),
        'm' => ("durations", size),
        'f' => ("floats of another width", size),
        'V' if size == 2 => ("raw bytes, which is how NumPy saves bfloat16", 2),
        'V' => ("raw bytes", size),
        _ => return None,
    })
}
