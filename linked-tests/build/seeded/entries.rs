//! Random entry points. Each gives a checksum of every leaf of its arguments, and most give those too.

use super::random::Random;
use super::types::{M, N, Q, Size, Type, ZERO, joined};

pub struct Entry {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    pub result: Type,
    pub source: String,
}

impl Entry {
    pub fn new(number: usize, random: &mut Random) -> Self {
        let sizes: &[Size] = match number % 5 {
            0 => &[N, M],
            1 => &[N, Size::Anonymous],
            2 => &[Q, N],
            3 => &[ZERO, M, M],
            _ => &[Size::Computed, N],
        };
        let mut parameters: Vec<_> = (0..random.rng.usize(1..3))
            .map(|at| (format!("p{at}"), random.any(2, sizes, true)))
            .collect();
        let uses = |parameters: &[(String, Type)], size| {
            parameters.iter().any(|(_, ty)| ty.has_size(size))
        };
        let mut results = vec![("h".to_string(), Type::Scalar("u64"))];
        results.extend(parameters.iter().cloned());
        let counts = |size| Type::array(size, Type::Scalar("i64"));
        if uses(&parameters, Size::Computed) {
            parameters.insert(
                0,
                (
                    "grid".into(),
                    Type::array(N, Type::array(M, Type::Scalar("bool"))),
                ),
            );
            results.push(("iota (n + m)".into(), counts(Size::Computed)));
        }
        if sizes.contains(&Q) {
            parameters.insert(0, ("q".into(), Type::Scalar("i64")));
            results.push(("iota q".into(), counts(Q)));
        }
        if number.is_multiple_of(7) {
            results.push(("iota (i64.u64 (h % 5))".into(), counts(Size::Anonymous)));
        }

        let (values, types): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let (value, result) = match random.rng.u8(..10) {
            0 if !sizes.contains(&Q) => (values[0].clone(), types[0].clone()),
            1 | 2 => {
                let names = ["r0", "r1", "r2", "r3", "r4"];
                let fields = joined(names.iter().zip(&values), ", ", |(name, value)| {
                    format!("{name} = {value}")
                });
                (
                    format!("{{{fields}}}"),
                    Type::Record(names.into_iter().zip(types).collect()),
                )
            }
            _ => (format!("({})", values.join(", ")), Type::Tuple(types)),
        };
        let name = format!("e{number}");
        let source = format!(
            "\nentry {name} {}{}{} =\n  let h = {number}u64\n{}  in {value}\n",
            joined(
                [N, M, ZERO]
                    .into_iter()
                    .filter(|&size| uses(&parameters, size)),
                "",
                |size| size.to_string()
            ),
            joined(&parameters, "", |(name, ty)| {
                let is_consumed = can_be_consumed(ty) && random.rng.u8(..4) == 0;
                format!(" ({name}: {}{ty})", if is_consumed { "*" } else { "" })
            }),
            if random.rng.bool() {
                format!(" : {result}")
            } else {
                String::new()
            },
            joined(&parameters, "", |(name, ty)| format!(
                "  {}\n",
                add(name, ty)
            )),
        );
        Self {
            name,
            parameters,
            result,
            source,
        }
    }
}

/// Futhark 0.25 can crash on a program that has both `*[]t` and `[]t`, unless `t` is a scalar.
fn can_be_consumed(ty: &Type) -> bool {
    match ty {
        Type::Array(_, item) => {
            matches!(**item, Type::Scalar(_))
                || matches!(**item, Type::Array(..)) && can_be_consumed(item)
        }
        _ => ty.has_array(),
    }
}

/// A binding that mixes `value` into `h`.
fn add(value: &str, ty: &Type) -> String {
    format!("let h = (let v = {value} in {}) ", checksum(ty))
}

/// An expression of the checksum `h` and the value `v`.
fn checksum(ty: &Type) -> String {
    match ty {
        Type::Scalar(name) => match name.strip_prefix('f') {
            Some(bits) => format!("h * 31 + u64.u{bits} ({name}.to_bits v)"),
            None => format!("h * 31 + u64.{name} v"),
        },
        Type::Unit | Type::Hole => "h + 1".into(),
        Type::Array(_, item) => format!("loop h for v in v do {}", checksum(item)),
        Type::Tuple(items) => {
            joined(items.iter().enumerate(), "", |(at, ty)| {
                add(&format!("v.{at}"), ty)
            }) + "in h"
        }
        Type::Record(fields) => {
            joined(fields, "", |(name, ty)| add(&format!("v.{name}"), ty)) + "in h"
        }
        Type::Sum(cases) => {
            let case = |(tag, (name, payload)): (usize, &(&str, Vec<Type>))| {
                format!(
                    "case #{name}{} -> (let h = h * 31 + {tag} {}in h)",
                    joined(0..payload.len(), "", |at| format!(" w{at}")),
                    joined(payload.iter().enumerate(), "", |(at, ty)| add(
                        &format!("w{at}"),
                        ty
                    ))
                )
            };
            format!("match v {}", joined(cases.iter().enumerate(), " ", case))
        }
        Type::Named {
            name,
            is_abstract: true,
            meaning,
            ..
        } => add(&format!("{name}.reveal v"), meaning) + "in h",
        Type::Named { meaning, .. } => checksum(meaning),
    }
}
