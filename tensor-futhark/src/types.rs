//! Futhark's types with their sizes, and the leaves that they are stored as.

use crate::signatures::Size;
use std::fmt::{self, Display};

pub(crate) const SCALARS: [&str; 12] = [
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32", "f64",
];

#[derive(Clone)]
pub(crate) enum Type {
    Scalar(&'static str),
    Unit,
    Array(Vec<Size>, Box<Type>),
    Compound(Compound),
}

/// A record, a tuple or a sum.
#[derive(Clone)]
pub(crate) struct Compound {
    /// The abbreviation that the program uses for it.
    pub(crate) name: Option<String>,
    pub(crate) is_sum: bool,
    /// Its place among the Rust types, once it has one. A Rust tuple has none.
    pub(crate) definition: Option<usize>,
    /// In Futhark's order: each field with its one type, or each constructor with its payload.
    pub(crate) parts: Vec<(String, Vec<Type>)>,
}

pub(crate) struct Leaf {
    /// `None` is `()`.
    pub(crate) scalar: Option<&'static str>,
    /// The position of each axis in the [`sizes`](Type::sizes) of the whole type.
    pub(crate) axes: Vec<usize>,
}

/// The name that the compiler uses inside, where every integer is signed.
pub(crate) fn internal_name(scalar: Option<&str>) -> String {
    scalar.map_or("unit".into(), |scalar| scalar.replace('u', "i"))
}

impl Size {
    /// The name in the source, if that is a plain one.
    pub(crate) fn source_name(variable: &str) -> Option<&str> {
        let (name, _) = variable.rsplit_once('_')?;
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || "_'".contains(c))
            .then_some(name)
    }
}

impl Type {
    pub(crate) fn children(&self) -> Vec<&Self> {
        match self {
            Self::Scalar(_) | Self::Unit => Vec::new(),
            Self::Array(_, item) => vec![item],
            Self::Compound(compound) => {
                compound.parts.iter().flat_map(|(_, types)| types).collect()
            }
        }
    }

    pub(crate) fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::Scalar(_) | Self::Unit => Vec::new(),
            Self::Array(_, item) => vec![item],
            Self::Compound(compound) => compound
                .parts
                .iter_mut()
                .flat_map(|(_, types)| types)
                .collect(),
        }
    }

    /// The size of each axis in the type, from left to right.
    pub(crate) fn sizes(&self) -> Vec<Size> {
        let own = if let Self::Array(sizes, _) = self {
            &sizes[..]
        } else {
            &[]
        };
        own.iter()
            .cloned()
            .chain(self.children().into_iter().flat_map(Self::sizes))
            .collect()
    }

    /// Replaces the [`sizes`](Self::sizes).
    pub(crate) fn set_sizes(&mut self, sizes: &mut dyn Iterator<Item = Size>) {
        if let Self::Array(own, _) = self {
            own.iter_mut()
                .zip(&mut *sizes)
                .for_each(|(own, size)| *own = size);
        }
        self.children_mut()
            .into_iter()
            .for_each(|child| child.set_sizes(sizes));
    }

    /// `lone_tags` gives a tag even to a sum of one constructor.
    pub(crate) fn leaves(&self, lone_tags: bool) -> Vec<Leaf> {
        self.leaves_from(&mut 0, lone_tags)
    }

    fn leaves_from(&self, next_axis: &mut usize, lone_tags: bool) -> Vec<Leaf> {
        let lone = |scalar| Leaf {
            scalar,
            axes: Vec::new(),
        };
        let mut all = |types: Vec<&Self>| -> Vec<_> {
            types
                .into_iter()
                .flat_map(|ty| ty.leaves_from(next_axis, lone_tags))
                .collect()
        };
        match self {
            Self::Scalar(scalar) => vec![lone(Some(scalar))],
            Self::Unit => vec![lone(None)],
            Self::Array(sizes, item) => {
                let own = *next_axis..*next_axis + sizes.len();
                *next_axis = own.end;
                let mut leaves = item.leaves_from(next_axis, lone_tags);
                leaves
                    .iter_mut()
                    .for_each(|leaf| leaf.axes = own.clone().chain(leaf.axes.drain(..)).collect());
                leaves
            }
            Self::Compound(Compound { is_sum: false, .. }) => all(self.children()),
            // A scalar takes the first slot of its type that its payload has not used. An array always
            // gets a new one.
            Self::Compound(Compound { parts, .. }) => {
                let mut slots: Vec<Leaf> = Vec::new();
                for (_, payload) in parts {
                    let mut free: Vec<_> = slots
                        .iter()
                        .filter(|slot| slot.axes.is_empty())
                        .map(|slot| internal_name(slot.scalar))
                        .collect();
                    for leaf in all(payload.iter().collect()) {
                        match free.iter().position(|name| {
                            leaf.axes.is_empty() && *name == internal_name(leaf.scalar)
                        }) {
                            Some(at) => drop(free.remove(at)),
                            None => slots.push(leaf),
                        }
                    }
                }
                (lone_tags || parts.len() > 1)
                    .then(|| lone(Some("i8")))
                    .into_iter()
                    .chain(slots)
                    .collect()
            }
        }
    }

    pub(crate) fn abbreviation(&self) -> Option<&String> {
        if let Self::Compound(compound) = self {
            compound.name.as_ref()
        } else {
            None
        }
    }

    /// The type with no abbreviation and no size.
    pub(crate) fn structure(&self) -> String {
        self.spelled_out(|_| String::new())
    }

    /// The type with no abbreviation, and with only the sizes that `size` shows.
    pub(crate) fn spelled_out(&self, size: fn(&Size) -> String) -> String {
        self.text(size, &|_| None)
    }

    fn text(
        &self,
        size: fn(&Size) -> String,
        name: &dyn Fn(&Compound) -> Option<String>,
    ) -> String {
        let inner = |ty: &Self| match ty.text(size, name) {
            text if text.starts_with('#') => format!("({text})"),
            text => text,
        };
        let compound = match self {
            Self::Scalar(scalar) => return (*scalar).into(),
            Self::Unit => return "()".into(),
            Self::Array(sizes, item) => {
                return sizes
                    .iter()
                    .map(|each| format!("[{}]", size(each)))
                    .chain([inner(item)])
                    .collect();
            }
            Self::Compound(compound) => compound,
        };
        let parts = |f: &dyn Fn(&str, &[Self]) -> String| {
            compound
                .parts
                .iter()
                .map(|(name, types)| f(name, types))
                .collect::<Vec<_>>()
        };
        if let Some(name) = name(compound) {
            name
        } else if compound.is_sum {
            parts(&|name, types| {
                types
                    .iter()
                    .fold(format!("#{name}"), |text, ty| text + " " + &inner(ty))
            })
            .join(" | ")
        } else if compound.is_tuple() && compound.parts.len() > 1 {
            format!("({})", parts(&|_, types| inner(&types[0])).join(", "))
        } else {
            format!(
                "{{{}}}",
                parts(&|name, types| format!("{name}: {}", inner(&types[0]))).join(", ")
            )
        }
    }

    /// The words by which `tensor` checks a user's own type: names, axes and scalars.
    pub(crate) fn outline(&self) -> Vec<String> {
        let mut words = Vec::new();
        match self {
            Self::Scalar(_) | Self::Unit => words.push(self.to_string()),
            Self::Array(sizes, item) => {
                words.extend(sizes.iter().map(|_| "[]".into()).chain(item.outline()))
            }
            Self::Compound(Compound { is_sum, parts, .. }) => {
                for (name, types) in parts {
                    if *is_sum {
                        words.push(format!("#{name}"));
                    } else if !name.bytes().all(|byte| byte.is_ascii_digit()) {
                        words.push(format!("{name}:"));
                    }
                    words.extend(types.iter().flat_map(Self::outline));
                }
                words.extend(is_sum.then(|| ";".into()));
            }
        }
        words
    }
}

impl Compound {
    pub(crate) fn is_tuple(&self) -> bool {
        !self.is_sum
            && self
                .parts
                .iter()
                .enumerate()
                .all(|(at, (name, _))| *name == at.to_string())
    }
}

/// Shows a size that is constant.
pub(crate) fn constant(size: &Size) -> String {
    if let Size::Const(size) = size {
        size.to_string()
    } else {
        String::new()
    }
}

/// As the program's author would write it.
impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |size: &Size| match size {
            Size::Variable(variable) => Size::source_name(variable).unwrap_or_default().into(),
            other => constant(other),
        };
        f.write_str(&self.text(size, &|compound| compound.name.clone()))
    }
}

/// The sizes that all uses of a type share. A variable is named by the first position that always agrees with it.
pub(crate) fn shared_sizes(uses: &[Vec<Size>]) -> Vec<Size> {
    let agree = |a: usize, b: usize| uses.iter().all(|sizes| sizes[a] == sizes[b]);
    let shared = |(at, size): (usize, &Size)| match size {
        Size::Const(_) | Size::Unknown if uses.iter().all(|sizes| sizes[at] == *size) => {
            size.clone()
        }
        _ => Size::Variable(
            (0..at)
                .find(|&earlier| agree(earlier, at))
                .unwrap_or(at)
                .to_string(),
        ),
    };
    uses[0].iter().enumerate().map(shared).collect()
}
