//! What a server tells of its types, and the same view of ours, to compare.

use super::Dialect;
use super::error::{Result, ServerError, ServerErrorKind};
use super::names;
use super::session::Session;
use crate::element::{Axis, Field, Kind, Type, Variant};
use crate::futhark::text::scalar_named;
use crate::scalar::ScalarType;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// A type nests no deeper than this, or the rest counts as opaque.
pub(super) const MAX_DEPTH: usize = 64;
/// The most parts and bytes of names in a type. Each abbreviation can double them.
const MAX_SIZE: usize = 1 << 18;
/// The most levels in a type, with one for each axis.
const MAX_LEVELS: usize = 255;

/// A type without sizes. Fields and constructors are in any order. Clones share their parts.
#[derive(Clone, Debug)]
pub(super) enum Description {
    Scalar(ScalarType),
    Array(Arc<Self>),
    Record(Arc<[(String, Self)]>),
    Sum(Arc<[(String, Vec<Self>)]>),
    /// Only its name is known, or only a value could tell.
    Opaque(String),
}

impl Description {
    pub(super) fn of(ty: &Type) -> Self {
        match &ty.0 {
            Kind::Scalar(scalar) => Self::Scalar(*scalar),
            Kind::Record(fields) => Self::Record(
                fields
                    .iter()
                    .map(|field| (field.name.to_string(), Self::of(&field.ty)))
                    .collect(),
            ),
            Kind::Sum(variants) => {
                let payload =
                    |variant: &Variant| variant.arguments().into_iter().map(Self::of).collect();
                Self::Sum(
                    variants
                        .iter()
                        .map(|variant| (variant.name.to_string(), payload(variant)))
                        .collect(),
                )
            }
            Kind::Array(_, item) | Kind::List(_, item) => Self::of(item).repeated(ty.axes().len()),
            Kind::AnyArray | Kind::AnyValue => Self::Opaque("_".into()),
        }
    }

    pub(super) fn repeated(self, rank: usize) -> Self {
        (0..rank).fold(self, |item, _| Self::Array(Arc::new(item)))
    }

    pub(super) fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Record(
            (0usize..)
                .map(|index| index.to_string())
                .zip(items)
                .collect(),
        )
    }

    /// The rank, and the type within all the axes.
    pub(super) fn peeled(&self) -> (usize, &Self) {
        let (mut rank, mut item) = (0, self);
        while let Self::Array(inner) = item {
            (rank, item) = (rank + 1, inner);
        }
        (rank, item)
    }

    /// The parts and bytes of names that it has when written out, and its levels.
    fn extent(&self) -> (usize, usize) {
        let add = |(size, levels): (usize, usize), part: &Self| {
            let extent = part.extent();
            (size + extent.0, levels.max(extent.1 + 1))
        };
        match self {
            Self::Scalar(_) => (1, 0),
            Self::Opaque(name) => (1 + name.len(), 0),
            Self::Array(item) => add((1, 0), item),
            Self::Record(fields) => (fields.iter()).fold((1, 0), |(size, levels), (name, ty)| {
                add((size + name.len(), levels), ty)
            }),
            Self::Sum(constructors) => {
                (constructors.iter()).fold((1, 0), |(size, levels), (name, payload)| {
                    payload.iter().fold((size + 1 + name.len(), levels), add)
                })
            }
        }
    }

    /// Adds it to the `total` size of the parts of one type, unless that passes a limit.
    pub(super) fn counted(self, total: &Cell<usize>) -> Result<Self> {
        let (size, levels) = self.extent();
        total.set(total.get() + size);
        let expected = if total.get() > MAX_SIZE {
            format!("a type of at most {MAX_SIZE} parts and bytes of names")
        } else if levels > MAX_LEVELS {
            format!("a type of at most {MAX_LEVELS} levels and axes")
        } else {
            return Ok(self);
        };
        Err(ServerError::mismatch(expected, "a larger one"))
    }

    /// Whether the two may be one type, as far as they are known.
    pub(super) fn admits(&self, other: &Self) -> bool {
        fn same<T>(a: &[(String, T)], b: &[(String, T)], agree: impl Fn(&T, &T) -> bool) -> bool {
            let by_name: HashMap<_, _> = b.iter().map(|(name, b)| (name, b)).collect();
            a.len() == b.len()
                && (a.iter()).all(|(name, a)| by_name.get(name).is_some_and(|b| agree(a, b)))
        }
        match (self, other) {
            (Self::Opaque(_), _) | (_, Self::Opaque(_)) => true,
            (Self::Scalar(a), Self::Scalar(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a.admits(b),
            (Self::Record(a), Self::Record(b)) => same(a, b, Self::admits),
            (Self::Sum(a), Self::Sum(b)) => same(a, b, |a, b| {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.admits(b))
            }),
            _ => false,
        }
    }

    /// An error with both types, unless `found` may be this one.
    pub(super) fn expect(&self, found: &Self) -> Result<()> {
        if self.admits(found) {
            Ok(())
        } else {
            Err(ServerError::mismatch(self, found))
        }
    }

    /// The type of an element, unless a part is opaque. `length` gives each axis's, in turn.
    pub(super) fn to_element(&self, length: &mut dyn FnMut() -> usize) -> Option<Type> {
        Some(Type(match self {
            Self::Scalar(scalar) => Kind::Scalar(*scalar),
            Self::Array(item) => Kind::Array(
                vec![Axis::Const(length())],
                Box::new(item.to_element(length)?),
            ),
            Self::Record(fields) => {
                let field = |(name, ty): &(String, Self)| {
                    Some(Field {
                        name: name.clone().into(),
                        ty: ty.to_element(length)?,
                    })
                };
                Kind::Record(fields.iter().map(field).collect::<Option<_>>()?)
            }
            Self::Sum(constructors) => {
                let variant = |(name, payload): &(String, Vec<Self>)| {
                    let mut payload: Vec<_> = payload
                        .iter()
                        .map(|ty| ty.to_element(length))
                        .collect::<Option<_>>()?;
                    let spread = payload.len() != 1;
                    let payload = if spread {
                        Type::tuple(payload)
                    } else {
                        payload.pop()?
                    };
                    Some(Variant {
                        name: name.clone().into(),
                        payload,
                        spread,
                    })
                };
                Kind::Sum(
                    constructors
                        .iter()
                        .map(variant)
                        .collect::<Option<Vec<_>>>()
                        .filter(|all| !all.is_empty())?,
                )
            }
            Self::Opaque(_) => return None,
        }))
    }
}

/// Futhark's syntax.
impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let atom = |ty: &Self| {
            if matches!(ty, Self::Sum(_)) {
                format!("({ty})")
            } else {
                ty.to_string()
            }
        };
        let list =
            |items: &mut dyn Iterator<Item = String>, gap| items.collect::<Vec<_>>().join(gap);
        match self {
            Self::Scalar(scalar) => write!(f, "{scalar}"),
            Self::Array(item) => write!(f, "[]{}", atom(item)),
            Self::Record(fields)
                if fields.len() != 1
                    && (0usize..)
                        .zip(fields.iter())
                        .all(|(index, field)| field.0 == index.to_string()) =>
            {
                write!(
                    f,
                    "({})",
                    list(&mut fields.iter().map(|field| field.1.to_string()), ", ")
                )
            }
            Self::Record(fields) => write!(
                f,
                "{{{}}}",
                list(
                    &mut fields.iter().map(|(name, ty)| format!("{name}: {ty}")),
                    ", "
                )
            ),
            Self::Sum(constructors) => {
                let argument = |ty: &Self| {
                    if matches!(ty, Self::Array(_)) {
                        format!(" ({ty})")
                    } else {
                        format!(" {}", atom(ty))
                    }
                };
                let constructor = |(name, payload): &(String, Vec<Self>)| {
                    format!(
                        "#{name}{}",
                        payload.iter().map(argument).collect::<String>()
                    )
                };
                f.write_str(&list(&mut constructors.iter().map(constructor), " | "))
            }
            Self::Opaque(name) => f.write_str(name),
        }
    }
}

/// The names of a server's types, and those that have been described.
pub(super) struct Catalogue {
    /// Asking about any other name would make the server exit.
    names: HashSet<String>,
    described: Mutex<HashMap<String, Description>>,
}

impl Catalogue {
    pub(super) fn new(names: Vec<String>) -> Self {
        Self {
            names: names.into_iter().collect(),
            described: Mutex::default(),
        }
    }

    fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

impl Session {
    pub(super) fn describe(&self, name: &str) -> Result<Description> {
        self.describe_within(name, 0)
    }

    fn describe_within(&self, name: &str, depth: usize) -> Result<Description> {
        let described = || {
            self.catalogue
                .described
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(known) = described().get(name) {
            return Ok(known.clone());
        }
        let total = Cell::new(0);
        let part_at = |name: &str, depth| self.describe_within(name, depth)?.counted(&total);
        let part = |name: &str| part_at(name, depth + 1);
        let description = match scalar_named(name) {
            Some(scalar) => Some(Description::Scalar(scalar)),
            None if depth > MAX_DEPTH => None,
            None if self.dialect == Dialect::From0_26 && self.catalogue.has(name) => {
                self.inspect(name, &part)?
            }
            None => match self.fields(name)? {
                Some(fields) => Some(record(fields, &part)?),
                None => names::parse(name, depth, &part_at)?,
            },
        };
        let description = description.unwrap_or_else(|| Description::Opaque(name.into()));
        let description = description.counted(&Cell::new(0))?;
        described().insert(name.into(), description.clone());
        Ok(description)
    }

    /// The name and the type's name of each field, if the type is a record.
    pub(super) fn fields(&self, name: &str) -> Result<Option<Vec<(String, String)>>> {
        // Older compilers list the item of `[][]t` as a record called `[]t`.
        if !self.catalogue.has(name) || name.starts_with("[]") {
            return Ok(None);
        }
        let field = |line: &String| {
            line.split_once(' ')
                .map(|(name, ty)| (name.into(), ty.into()))
        };
        match self.ask(&["fields", name]) {
            Ok(lines) => Ok(lines.iter().map(field).collect()),
            Err(error) if error.kind() == ServerErrorKind::Failed => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The one line that a command of the newer dialect gives for a type.
    pub(super) fn property(&self, command: &str, name: &str) -> Result<String> {
        Ok(self.ask(&[command, name])?.pop().unwrap_or_default())
    }

    fn inspect(
        &self,
        name: &str,
        part: &dyn Fn(&str) -> Result<Description>,
    ) -> Result<Option<Description>> {
        Ok(match self.property("kind", name)?.as_str() {
            "array" => {
                let (rank, item) = (
                    self.property("rank", name)?.parse::<u8>(),
                    part(&self.property("elemtype", name)?)?,
                );
                rank.ok().map(|rank| item.repeated(rank.into()))
            }
            "record" => self
                .fields(name)?
                .map(|fields| record(fields, part))
                .transpose()?,
            "sum" => {
                let mut constructors = Vec::<(String, Vec<_>)>::new();
                for line in self.ask(&["variants", name])? {
                    match (line.strip_prefix("- "), constructors.last_mut()) {
                        (Some(ty), Some((_, payload))) => payload.push(part(ty)?),
                        _ => constructors.push((line, Vec::new())),
                    }
                }
                Some(Description::Sum(constructors.into()))
            }
            _ => None,
        })
    }
}

fn record(
    fields: Vec<(String, String)>,
    part: &dyn Fn(&str) -> Result<Description>,
) -> Result<Description> {
    let field = |(name, ty): (String, String)| Ok((name, part(&ty)?));
    Ok(Description::Record(
        fields.into_iter().map(field).collect::<Result<_>>()?,
    ))
}
