//! Whether two descriptions may be one type, and if not, where they differ.

use super::description::Description::{self, Array, Opaque, Record, Scalar, Sum};
use super::error::{Result, ServerError};
use super::printing;
use crate::element::{Kind, Type};
use std::collections::HashMap;

/// How closely a type must agree with the expected type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Agreement {
    /// In every part that is known.
    Exact,
    /// The tuple of a value's leaves may also stand for a type with an opaque part, as in a
    /// fetched `Value`. The server then checks each leaf.
    OrLeaves,
}

impl Agreement {
    /// What is asked of an argument whose Rust type is `declared`.
    pub(super) fn of(declared: &Type) -> Self {
        if declared.contains(&Kind::AnyValue) {
            Self::OrLeaves
        } else {
            Self::Exact
        }
    }

    /// An error that names the innermost place where the types differ, if they do.
    pub(super) fn check(self, expected: &Description, found: &Description) -> Result<()> {
        if self.admits(expected, found) {
            Ok(())
        } else {
            Err(self.difference(expected, found))
        }
    }

    fn admits(self, expected: &Description, found: &Description) -> bool {
        let in_every_part = match (expected, found) {
            (Opaque(_), _) | (_, Opaque(_)) => true,
            (Scalar(a), Scalar(b)) => a == b,
            (Array(a), Array(b)) => self.admits(a, b),
            (Record(a), Record(b)) => agree_by_name(a, b, |a, b| self.admits(a, b)),
            (Sum(a), Sum(b)) => agree_by_name(a, b, |a, b| self.admits_payload(a, b)),
            _ => false,
        };
        in_every_part || self == Self::OrLeaves && may_be_leaves_of(expected, found)
    }

    fn admits_payload(self, expected: &[Description], found: &[Description]) -> bool {
        expected.len() == found.len() && expected.iter().zip(found).all(|(a, b)| self.admits(a, b))
    }

    fn difference(self, expected: &Description, found: &Description) -> ServerError {
        self.inner_difference(expected, found)
            .unwrap_or_else(|| ServerError::mismatch(expected, found))
    }

    /// The field or constructor at fault, unless the whole types say it better.
    fn inner_difference(self, expected: &Description, found: &Description) -> Option<ServerError> {
        match (expected, found) {
            (Array(a), Array(b)) => self.inner_difference(a, b),
            (Record(a), Record(b)) => {
                if a.len() != b.len() && expected.items().is_some() {
                    return None;
                }
                let pairs = pairs(a, b)?;
                misnamed("field", a, b, printing::field).or_else(|| {
                    let (a, b) = pairs.into_iter().find(|(a, b)| !self.admits(&a.1, &b.1))?;
                    let place = format!("field `{}`", a.0);
                    Some(self.difference(&a.1, &b.1).within(place))
                })
            }
            (Sum(a), Sum(b)) => {
                let (pairs, is_short) = (pairs(a, b)?, a.len() <= 2);
                misnamed("constructor", a, b, printing::constructor).or_else(|| {
                    let mut pairs = pairs.into_iter();
                    let (a, b) = pairs.find(|(a, b)| !self.admits_payload(&a.1, &b.1))?;
                    let part = a.1.iter().zip(&b.1).find(|(a, b)| !self.admits(a, b));
                    match part.and_then(|(a, b)| self.inner_difference(a, b)) {
                        Some(error) => Some(error.within(format!("constructor `#{}`", a.0))),
                        None if is_short => None,
                        None => Some(ServerError::mismatch(
                            printing::constructor(a),
                            printing::constructor(b),
                        )),
                    }
                })
            }
            _ => None,
        }
    }
}

fn may_be_leaves_of(expected: &Description, found: &Description) -> bool {
    let leaves = found.items().map_or_else(|| vec![found], Vec::from_iter);
    let rank = expected.peeled().0;
    expected.hides_a_part()
        && leaves.len() >= expected.fewest_leaves().max(1)
        && (leaves.iter()).all(|leaf| leaf.is_plain() && leaf.peeled().0 >= rank)
}

/// A field or a constructor.
type Named<T> = (String, T);

fn by_name<T>(parts: &[Named<T>]) -> HashMap<&String, &Named<T>> {
    parts.iter().map(|part| (&part.0, part)).collect()
}

fn agree_by_name<T>(a: &[Named<T>], b: &[Named<T>], agree: impl Fn(&T, &T) -> bool) -> bool {
    let others = by_name(b);
    a.len() == b.len()
        && (a.iter()).all(|(name, a)| others.get(name).is_some_and(|b| agree(a, &b.1)))
}

/// The parts that have the same name on both sides, unless there are none.
fn pairs<'t, T>(a: &'t [Named<T>], b: &'t [Named<T>]) -> Option<Vec<(&'t Named<T>, &'t Named<T>)>> {
    let others = by_name(b);
    let pair = |part: &'t Named<T>| Some((part, *others.get(&part.0)?));
    Some(a.iter().filter_map(pair).collect::<Vec<_>>()).filter(|pairs| !pairs.is_empty())
}

/// An error with the parts whose names only one side has, if there are any.
fn misnamed<T>(
    noun: &str,
    expected: &[Named<T>],
    found: &[Named<T>],
    print: fn(&Named<T>) -> String,
) -> Option<ServerError> {
    let only_in = |parts: &[Named<T>], others| {
        let others = by_name(others);
        let unpaired = parts.iter().filter(|part| !others.contains_key(&part.0));
        printing::join(unpaired.map(|part| format!("`{}`", print(part))), " and ")
    };
    let (missing, surplus) = (only_in(expected, found), only_in(found, expected));
    let (expected, found) = match (missing.is_empty(), surplus.is_empty()) {
        (true, true) => return None,
        (true, false) => (format!("no further {noun}"), surplus),
        (false, true) => (format!("the {noun} {missing}"), format!("no such {noun}")),
        (false, false) => (format!("the {noun} {missing}"), surplus),
    };
    Some(ServerError::mismatch(expected, found))
}
