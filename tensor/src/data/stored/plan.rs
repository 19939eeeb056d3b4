//! What becomes of each column that an element has in memory.

use super::codes::Codes;
use super::is_renumbered;
use crate::data::{columns, join};
use crate::element::{Field, Kind, Type, Variant};
use crate::scalar::ScalarType;

pub(super) enum Step {
    Keep,
    /// The column holds tags, and files hold their codes.
    Code(Codes),
    /// Files lack the column. Each cell is read as `default`, `repeats` times over.
    Skip {
        scalar: ScalarType,
        default: Vec<u8>,
        repeats: usize,
    },
}

/// Where a part lies in an element.
#[derive(Clone, Default)]
pub(super) struct Place {
    /// The names that lead to it in files.
    pub(super) path: String,
    /// The lengths of the arrays around it.
    pub(super) inner: Vec<usize>,
    /// The variants around it.
    guards: Vec<Guard>,
}

#[derive(Clone, Copy)]
struct Guard {
    /// The column of the enum's tags.
    column: usize,
    tag: usize,
    /// The scalars that the part has for each tag.
    width: usize,
}

impl Place {
    /// Whether scalar `at` of the part belongs to a value, and is not filler for an absent variant.
    pub(super) fn is_live(&self, at: usize, columns: &[&[u8]]) -> bool {
        self.guards.iter().all(|guard| {
            let tag = (at.checked_div(guard.width)).and_then(|at| columns[guard.column].get(at));
            tag.is_some_and(|&tag| usize::from(tag) == guard.tag)
        })
    }

    fn within(&self, name: &str) -> Self {
        Self {
            path: join(&self.path, name),
            ..self.clone()
        }
    }
}

/// One step for each column of `element`.
pub(super) fn of(element: &Type) -> Vec<Step> {
    let mut steps = Vec::new();
    push(element, Place::default(), &mut steps);
    steps
}

fn push(ty: &Type, mut place: Place, steps: &mut Vec<Step>) {
    match &ty.0 {
        Kind::Record(fields) => push_fields(fields, &place, steps),
        Kind::Sum(variants) => push_variants(variants, place, steps),
        Kind::Array(axes, item) => {
            for len in axes.iter().filter_map(|axis| axis.fixed()) {
                place.inner.push(len);
                for guard in &mut place.guards {
                    guard.width = guard.width.saturating_mul(len);
                }
            }
            push(item, place, steps);
        }
        _ => steps.push(Step::Keep),
    }
}

fn push_fields(fields: &[Field], place: &Place, steps: &mut Vec<Step>) {
    let stored = fields.iter().filter(|field| field.skip.is_none()).count();
    let (renumber, mut number) = (is_renumbered(fields), 0);
    for field in fields {
        if let Some(skip) = field.skip {
            let repeats = columns::count(place.inner.iter().copied());
            let defaults = columns::of(&field.ty, 1).into_iter().zip((skip.columns)());
            steps.extend(defaults.map(|((scalar, _), default)| Step::Skip {
                scalar,
                default,
                repeats,
            }));
            continue;
        }
        let place = match (renumber, stored) {
            (false, _) => place.within(&field.name),
            (true, 1) => place.clone(),
            (true, _) => place.within(&number.to_string()),
        };
        push(&field.ty, place, steps);
        number += 1;
    }
}

fn push_variants(variants: &[Variant], place: Place, steps: &mut Vec<Step>) {
    if let Some((scalar, _)) = variants.first().and_then(|variant| variant.code) {
        let values = variants
            .iter()
            .filter_map(|one| Some(one.code?.1))
            .collect();
        return steps.push(Step::Code(Codes {
            scalar,
            values,
            place,
        }));
    }
    let column = steps.len();
    steps.push(Step::Keep);
    for (tag, variant) in variants.iter().enumerate() {
        let mut place = place.within(&variant.name);
        place.guards.push(Guard {
            column,
            tag,
            width: 1,
        });
        push(&variant.payload, place, steps);
    }
}
