//! The structs in Futhark's C. The shim fills those of compound values itself, since the public
//! functions cannot make every value, and copy those that they can.

use crate::types::{Leaf, SCALARS, internal_name};
use std::collections::HashMap;

/// The fields of each struct, by its name.
pub(crate) struct Structs<'a>(HashMap<&'a str, Vec<&'a str>>);

/// A type of arrays that the C has functions for.
pub(crate) struct ArrayType {
    /// Such as `f32_2d`.
    pub(crate) name: String,
    /// `None` is `()`.
    pub(crate) scalar: Option<&'static str>,
    pub(crate) rank: usize,
}

impl ArrayType {
    fn parse(name: &str) -> Option<Self> {
        let name = name.strip_prefix("futhark_")?;
        let (scalar, rank) = name.strip_suffix('d')?.split_once('_')?;
        let known = SCALARS.into_iter().find(|known| *known == scalar);
        (known.is_some() || scalar == "unit").then_some(Self {
            name: name.into(),
            scalar: known,
            rank: rank.parse().ok()?,
        })
    }
}

/// The type in which the C functions pass a scalar.
pub(crate) fn c_scalar(scalar: Option<&str>) -> String {
    match scalar {
        None | Some("bool") => "bool".into(),
        Some("f16") => "uint16_t".into(),
        Some("f32") => "float".into(),
        Some("f64") => "double".into(),
        Some(integer) => format!("{}_t", integer.replace('i', "int").replace('u', "uint")),
    }
}

impl<'a> Structs<'a> {
    pub(crate) fn of(c: &'a str) -> Self {
        let definition = |text: &'a str| {
            let (name, rest) = text.split_once('\n')?;
            let name = name.trim_end().strip_suffix(" {")?;
            let fields = rest
                .lines()
                .map(str::trim)
                .take_while(|line| !line.starts_with('}'));
            Some((
                name,
                fields.filter_map(|line| line.strip_suffix(';')).collect(),
            ))
        };
        Self(c.split("\nstruct ").filter_map(definition).collect())
    }

    /// In the order of their names.
    pub(crate) fn arrays(&self) -> Vec<ArrayType> {
        let mut arrays: Vec<_> = self
            .0
            .keys()
            .filter_map(|name| ArrayType::parse(name))
            .collect();
        arrays.sort_by(|a, b| a.name.cmp(&b.name));
        arrays
    }

    /// Whether the struct behind `ctype` has just the fields `v0`, `v1` and so on for these leaves.
    pub(crate) fn holds(&self, ctype: &str, leaves: &[Leaf]) -> bool {
        let name = ctype
            .trim_start_matches("struct ")
            .trim_end_matches([' ', '*']);
        let fits = |(at, (field, leaf)): (usize, (&&str, &Leaf))| {
            let Some(ty) = field.strip_suffix(&format!("v{at}")) else {
                return false;
            };
            match ty
                .strip_prefix("struct ")
                .and_then(|ty| ArrayType::parse(ty.trim_end_matches([' ', '*'])))
            {
                Some(array) => {
                    (array.rank, internal_name(array.scalar))
                        == (leaf.axes.len(), internal_name(leaf.scalar))
                }
                None => {
                    leaf.axes.is_empty()
                        && ty.trim().trim_start_matches('u')
                            == c_scalar(leaf.scalar).trim_start_matches('u')
                }
            }
        };
        (self.0.get(name)).is_some_and(|fields| {
            (leaves.is_empty() || fields.len() == leaves.len())
                && fields.iter().zip(leaves).enumerate().all(fits)
        })
    }
}
