//! Futhark's types, as they are written.

use std::fmt::{self, Display};

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Literal(usize),
    /// The constant `four`.
    Named,
    /// Its name and the value that it has in the call.
    Parameter(char, usize),
    Anonymous,
    /// `n + m`.
    Computed,
    /// The parameter of an abbreviation.
    Hole,
}

pub const N: Size = Size::Parameter('n', 2);
pub const M: Size = Size::Parameter('m', 3);
pub const ZERO: Size = Size::Parameter('z', 0);
/// It is passed as `(q: i64)`.
pub const Q: Size = Size::Parameter('q', 6);

#[derive(Clone)]
pub enum Type {
    Scalar(&'static str),
    Unit,
    Array(Size, Box<Type>),
    Tuple(Vec<Type>),
    /// Fields and constructors are in Futhark's order.
    Record(Vec<(&'static str, Type)>),
    Sum(Vec<(&'static str, Vec<Type>)>),
    /// An abbreviation, or the abstract `t` of the module `name`.
    Named {
        name: String,
        is_abstract: bool,
        /// Its arguments.
        size: Option<Size>,
        item: Option<Box<Type>>,
        meaning: Box<Type>,
    },
    /// The type parameter of an abbreviation.
    Hole,
}

impl Size {
    pub fn value(self) -> usize {
        match self {
            Self::Literal(value) | Self::Parameter(_, value) => value,
            Self::Named => 4,
            Self::Anonymous => 2,
            Self::Computed => N.value() + M.value(),
            Self::Hole => unreachable!("a use fills each hole"),
        }
    }
}

impl Type {
    pub fn array(size: Size, item: Self) -> Self {
        Self::Array(size, Box::new(item))
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) | Self::Unit | Self::Hole => Vec::new(),
            Self::Array(_, inner) | Self::Named { meaning: inner, .. } => vec![inner],
            Self::Tuple(items) => items.iter().collect(),
            Self::Record(fields) => fields.iter().map(|(_, ty)| ty).collect(),
            Self::Sum(cases) => cases.iter().flat_map(|(_, payload)| payload).collect(),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.any(test))
    }

    pub fn has_array(&self) -> bool {
        self.any(&|ty| matches!(ty, Self::Array(..)))
    }

    pub fn has_size(&self, size: Size) -> bool {
        self.any(&|ty| matches!(ty, Self::Array(own, _) if *own == size))
    }

    /// The type with its holes filled.
    pub fn filled(&self, with: Size, inner: &Self) -> Self {
        let fill = |ty: &Self| ty.filled(with, inner);
        let all = |types: &[Self]| types.iter().map(fill).collect();
        let sized = |size: Size| if size == Size::Hole { with } else { size };
        match self {
            Self::Scalar(_) | Self::Unit => self.clone(),
            Self::Hole => inner.clone(),
            Self::Array(size, item) => Self::array(sized(*size), fill(item)),
            Self::Tuple(items) => Self::Tuple(all(items)),
            Self::Record(fields) => {
                Self::Record(fields.iter().map(|(name, ty)| (*name, fill(ty))).collect())
            }
            Self::Sum(cases) => Self::Sum(
                cases
                    .iter()
                    .map(|(name, types)| (*name, all(types)))
                    .collect(),
            ),
            Self::Named {
                name,
                is_abstract,
                size,
                item,
                meaning,
            } => Self::Named {
                name: name.clone(),
                is_abstract: *is_abstract,
                size: size.map(sized),
                item: item.as_deref().map(fill).map(Box::new),
                meaning: Box::new(fill(meaning)),
            },
        }
    }
}

pub fn joined<T>(
    items: impl IntoIterator<Item = T>,
    between: &str,
    text: impl FnMut(T) -> String,
) -> String {
    items
        .into_iter()
        .map(text)
        .collect::<Vec<_>>()
        .join(between)
}

impl Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "[{value}]"),
            Self::Named => write!(f, "[four]"),
            Self::Parameter(name, _) => write!(f, "[{name}]"),
            Self::Anonymous => write!(f, "[]"),
            Self::Computed => write!(f, "[n + m]"),
            Self::Hole => write!(f, "[s]"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |ty: &Self| match ty {
            Self::Array(..) => format!(" ({ty})"),
            _ => format!(" {ty}"),
        };
        f.write_str(&match self {
            Self::Scalar(name) => (*name).into(),
            Self::Unit => "()".into(),
            Self::Hole => "a".into(),
            Self::Array(size, item) => format!("{size}{item}"),
            Self::Tuple(items) => format!("({})", joined(items, ", ", Self::to_string)),
            Self::Record(fields) => format!(
                "{{{}}}",
                joined(fields, ", ", |(name, ty)| format!("{name}: {ty}"))
            ),
            Self::Sum(cases) => format!(
                "({})",
                joined(cases, " | ", |(name, types)| format!(
                    "#{name}{}",
                    joined(types, "", word)
                ))
            ),
            Self::Named {
                name,
                is_abstract,
                size,
                item,
                ..
            } => {
                let name = name.clone() + if *is_abstract { ".t" } else { "" };
                match joined(size, "", |size| format!(" {size}"))
                    + &joined(item.as_deref(), "", word)
                {
                    arguments if arguments.is_empty() => name,
                    arguments => format!("({name}{arguments})"),
                }
            }
        })
    }
}
