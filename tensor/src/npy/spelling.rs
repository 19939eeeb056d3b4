//! The many ways in which `numpy.dtype` lets a type be spelled.

use super::literal::Literal;
use std::ffi::c_long;

const ORDERS: [char; 4] = ['<', '>', '|', '='];
/// As in NumPy, the types that are named after C's have the host's sizes.
const LONG: usize = size_of::<c_long>();
const POINTER: usize = size_of::<usize>();

/// A kind, a size, and the letters and the names that stand for them.
const ALIASES: [(char, usize, &str, &str); 27] = [
    ('b', 1, "?", "bool bool_"),
    ('i', 1, "b", "int8 byte"),
    ('u', 1, "B", "uint8 ubyte"),
    ('i', 2, "h", "int16 short"),
    ('u', 2, "H", "uint16 ushort"),
    ('i', 4, "i", "int32 intc"),
    ('u', 4, "I", "uint32 uintc"),
    ('i', 8, "q", "int64 longlong"),
    ('u', 8, "Q", "uint64 ulonglong"),
    ('i', LONG, "l", "long"),
    ('u', LONG, "L", "ulong"),
    ('i', POINTER, "np", "int int_ intp"),
    ('u', POINTER, "NP", "uint uintp"),
    ('f', 2, "e", "float16 half"),
    ('f', 4, "f", "float32 single"),
    ('f', 8, "d", "float64 double float"),
    ('f', 16, "g", "float128 longdouble"),
    ('c', 8, "F", "complex64 csingle"),
    ('c', 16, "D", "complex128 cdouble complex"),
    ('c', 32, "G", "complex256 clongdouble"),
    ('M', 8, "M", "datetime64"),
    ('m', 8, "m", "timedelta64"),
    ('S', 0, "Sa", "bytes bytes_"),
    ('S', 1, "c", ""),
    ('U', 0, "U", "str str_ unicode"),
    ('V', 0, "V", "void"),
    ('O', 0, "OT", "object object_"),
];

/// The kind and the size of a type that has no parts: `('f', 8)` for `<f8`, `d` or `float64`.
pub(super) fn kind_and_size(text: &str) -> Option<(char, usize)> {
    /// The character whose code is NumPy's number for a type stands for that type too.
    const NUMBERED: &str = "?bBhHiIlLqQfdgFDGOSUVMme";
    let bare = text.strip_prefix(ORDERS).unwrap_or(text);
    // Only dates and durations have a unit, and only their names may have a byte order.
    let is_time = ["M8", "m8", "datetime64", "timedelta64"]
        .iter()
        .any(|name| bare.starts_with(name));
    let (text, bare) = match bare.split('[').next() {
        Some(name) if is_time => (name, name),
        _ => (text, bare),
    };
    let mut rest = bare.chars();
    let first = rest.next().filter(|_| bare.len() <= 32)?;
    let size = rest.as_str().trim_ascii_start().parse().ok();
    if let Some(size) = size {
        return Some((if first == 'a' { 'S' } else { first }, size));
    }
    let letter = NUMBERED.chars().nth(first as usize).unwrap_or(first);
    let alias = ALIASES
        .iter()
        .find(|(.., letters, names)| match rest.as_str() {
            "" => letters.contains(letter),
            _ => names.split(' ').any(|name| name == text),
        });
    alias.map(|&(kind, size, ..)| (kind, size))
}

/// Writes out the short forms of records and arrays in `descr`, such as `f4,i2` and `(2,3)f8`.
pub(super) fn expand(descr: &mut Literal) {
    match descr {
        Literal::Text(text) => {
            if let Some(expanded) = comma_string(text) {
                *descr = expanded;
            }
        }
        Literal::Tuple(parts) => expand_shaped(parts),
        Literal::List(fields) => {
            for field in fields {
                if let Literal::Tuple(parts) = field {
                    expand_shaped(parts.get_mut(1..).unwrap_or_default());
                }
            }
        }
        _ => {}
    }
}

/// A type and any shape, which may also be a list or one length.
fn expand_shaped(parts: &mut [Literal]) {
    if let [descr, shape] = parts {
        match (&mut *descr, &mut *shape) {
            // After a string that has no size, a number is its size.
            (Literal::Text(text), Literal::Number(size))
                if matches!(kind_and_size(text), Some(('S' | 'U' | 'V', 0))) =>
            {
                *text = String::from_iter(kind_and_size(text).map(|(kind, _)| kind)) + size;
                *shape = Literal::Tuple(Vec::new());
            }
            (_, Literal::Number(len)) => {
                *shape = Literal::Tuple(vec![Literal::Number(len.clone())])
            }
            (_, Literal::List(lengths)) => *shape = Literal::Tuple(std::mem::take(lengths)),
            _ => {}
        }
    }
    parts.iter_mut().take(1).for_each(expand);
}

/// Types with commas between them, which are the fields `f0`, `f1` and so on, or one with a shape.
fn comma_string(text: &str) -> Option<Literal> {
    let bare = text.strip_prefix(ORDERS).unwrap_or(text);
    if !(text.contains(',') || bare.starts_with("()") || bare.starts_with(char::is_numeric)) {
        return None;
    }
    let (mut fields, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let descr = shaped_type(&mut rest)?;
        rest = match rest.trim_start() {
            "" if fields.is_empty() => return Some(descr),
            "" => "",
            more => more.strip_prefix(',')?.trim_start(),
        };
        let name = Literal::Text(format!("f{}", fields.len()));
        fields.push(Literal::Tuple(vec![name, descr]));
    }
    Some(Literal::List(fields))
}

/// Takes one type from the front of `rest`. Its byte order may come before or after its shape.
fn shaped_type(rest: &mut &str) -> Option<Literal> {
    let before = take(rest, |next| ORDERS.contains(&next));
    let shape = take(rest, |next| next.is_ascii_digit() || "(), ".contains(next)).trim();
    let after = take(rest, |next| ORDERS.contains(&next));
    let name = take(rest, |next| {
        next.is_ascii_alphanumeric() || "?[]".contains(next)
    });

    let native = if cfg!(target_endian = "big") {
        ">"
    } else {
        "<"
    };
    let order = match [before, after].map(|order| if order == "=" { native } else { order }) {
        ["", order] | [order, ""] => order,
        [before, after] => (before == after).then_some(before)?,
    };
    let order = if order == native || order == "|" {
        ""
    } else {
        order
    };
    let text = format!("{order}{name}");
    kind_and_size(&text)?;
    if shape.is_empty() {
        return Some(Literal::Text(text));
    }
    let shape = match shape.starts_with('(') {
        true => shape.into(),
        false => format!("({shape})"),
    };
    let mut parts = vec![
        Literal::Text(text),
        super::literal::parse(&shape, &|_| 0).ok()?.0,
    ];
    expand_shaped(&mut parts);
    Some(Literal::Tuple(parts))
}

fn take<'t>(rest: &mut &'t str, wanted: impl Fn(char) -> bool) -> &'t str {
    let taken;
    (taken, *rest) = rest.split_at(rest.len() - rest.trim_start_matches(wanted).len());
    taken
}
