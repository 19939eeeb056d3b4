//! A [`Description`] in Futhark's syntax.

use super::description::Description;
use std::fmt;

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(items) = self.items() {
            return write!(f, "({})", join(items.map(Self::to_string), ", "));
        }
        match self {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Array(item) if matches!(**item, Self::Sum(_)) => write!(f, "[]({item})"),
            Self::Array(item) => write!(f, "[]{item}"),
            Self::Record(fields) => write!(f, "{{{}}}", join(fields.iter().map(field), ", ")),
            Self::Sum(all) => f.write_str(&join(all.iter().map(constructor), " | ")),
            Self::Opaque(name) => f.write_str(name),
        }
    }
}

pub(super) fn field((name, ty): &(String, Description)) -> String {
    format!("{name}: {ty}")
}

pub(super) fn constructor((name, payload): &(String, Vec<Description>)) -> String {
    let argument = |ty: &Description| match ty {
        Description::Array(_) | Description::Sum(_) => format!(" ({ty})"),
        _ => format!(" {ty}"),
    };
    format!("#{name}{}", join(payload.iter().map(argument), ""))
}

pub(super) fn join(items: impl Iterator<Item = String>, separator: &str) -> String {
    items.collect::<Vec<_>>().join(separator)
}
