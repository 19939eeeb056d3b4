//! The form that an element has in files, which is all that a format sees of it.
//!
//! It differs from the form in memory in two ways. A skipped field has no columns, and an enum
//! with `#[tensor(discriminants)]` has a column of its codes in place of its tags.

mod codes;
mod plan;

use super::{Cells, DataError, MAX_EMPTY_ITEMS, Sizes, columns};
use crate::element::{Element, Field, Kind, Sink, Tree, Type};
use crate::scalar::{Scalar, ScalarType};
use crate::storage::{Buffer, OutOfMemory};
use crate::tensor::Column;
use plan::Step;

/// The type of `T` in files.
pub(super) fn type_of<T: Element>() -> Type {
    let mut ty = T::element_type();
    if T::__MAY_BE_CONVERTED {
        make_stored(&mut ty);
    }
    ty
}

fn make_stored(ty: &mut Type) {
    ty.parts_mut().into_iter().for_each(make_stored);
    match &mut ty.0 {
        Kind::Sum(variants) => {
            if let Some((scalar, _)) = variants.first().and_then(|variant| variant.code) {
                *ty = Type::scalar(scalar);
            }
        }
        Kind::Record(fields) => {
            let renumber = is_renumbered(fields);
            fields.retain(|field| field.skip.is_none());
            match &mut fields[..] {
                _ if !renumber => {}
                [only] => *ty = only.ty.clone(),
                all => (0usize..).zip(all).for_each(|(number, field)| {
                    field.name = number.to_string().into();
                }),
            }
        }
        _ => {}
    }
}

/// Whether `fields` are those of a tuple that skips one.
fn is_renumbered(fields: &[Field]) -> bool {
    (fields.iter()).any(|field| field.skip.is_some_and(|skip| skip.in_tuple))
}

/// Turns the columns of a tensor into those of [`type_of`] its element. Only codes are copied.
pub(super) fn to_stored<'a>(
    element: &Type,
    sizes: &[usize],
    columns: Vec<Cells<'a>>,
) -> Result<Vec<Cells<'a>>, OutOfMemory> {
    // `take_apart` reports an `Element` that describes itself wrongly.
    if columns::check(element, sizes, &columns).is_err() {
        return Ok(columns);
    }
    let steps = plan::of(element);
    let tags: Vec<_> = columns.iter().map(Cells::bytes).collect();
    let mut coded = Vec::new();
    for (step, own) in steps.iter().zip(&tags) {
        if let Step::Code(codes) = step {
            let mut bytes = Buffer::zeroed(own.len().saturating_mul(codes.scalar.size()))?;
            codes.encode(own, &tags, &mut bytes);
            coded.push(Cells::Codes(Column::from_bytes(codes.scalar, bytes)));
        }
    }
    let mut coded = coded.into_iter();
    let stored = |(step, cells)| match step {
        Step::Keep => Some(cells),
        Step::Code(_) => coded.next(),
        Step::Skip { .. } => None,
    };
    Ok(steps.into_iter().zip(columns).filter_map(stored).collect())
}

/// Undoes [`to_stored`]. The columns have been checked against the stored type.
pub(super) fn from_stored<'a>(
    element: &Type,
    sizes: &[usize],
    stored: Vec<Cells<'a>>,
) -> Result<Vec<Cells<'a>>, DataError> {
    let (mut stored, mut all) = (stored.into_iter(), Vec::new());
    let mut next = || stored.next().ok_or_else(|| columns::misdescribed(element));
    for step in plan::of(element) {
        all.push(match step {
            Step::Keep => next()?,
            Step::Code(codes) => {
                let before: Vec<_> = all.iter().map(Cells::bytes).collect();
                codes.decode(&next()?, &before, sizes)?
            }
            Step::Skip {
                scalar,
                default,
                repeats,
            } => {
                let count = columns::count(sizes.iter().copied().chain([repeats]));
                repeated(scalar, &default, count)?
            }
        });
    }
    Ok(all)
}

/// A length that no bytes of the input stand behind must not fill memory with defaults.
pub(super) fn check_backed(
    element: &Type,
    sizes: &[usize],
    stored: &[Cells],
) -> Result<(), DataError> {
    let fills = |step: &Step| matches!(step, Step::Skip { default, .. } if !default.is_empty());
    if columns::count(sizes.iter().copied()) > MAX_EMPTY_ITEMS
        && stored.iter().all(|cells| cells.bytes().is_empty())
        && plan::of(element).iter().any(fills)
    {
        let expected = format!("at most {MAX_EMPTY_ITEMS} cells whose data is all skipped");
        return Err(DataError::unsupported(expected, Sizes(sizes)));
    }
    Ok(())
}

fn repeated(scalar: ScalarType, cell: &[u8], count: usize) -> Result<Cells<'static>, OutOfMemory> {
    let mut bytes = Buffer::zeroed(count.saturating_mul(cell.len()))?;
    if cell.iter().any(|&byte| byte != 0) {
        (bytes.chunks_exact_mut(cell.len())).for_each(|place| place.copy_from_slice(cell));
    }
    Ok(Cells::from_bytes(scalar, bytes))
}

/// The bytes of `value` in each column that it has in memory, in the host's order.
pub fn cell_in_memory<T: Element>(value: T) -> Vec<Vec<u8>> {
    struct Bytes(Vec<Vec<u8>>);

    impl Sink for Bytes {
        fn put<T: Scalar>(&mut self, column: usize, scalar: T) {
            self.0[column].extend_from_slice(Cells::from_slice(&[scalar]).bytes());
        }
    }

    let mut bytes = Bytes(vec![Vec::new(); T::Leaves::COLUMNS]);
    Tree::pour(&value.into_leaves(), 0, &mut bytes);
    bytes.0
}

/// The bytes of `value` in each column that it has in files, in the host's order.
pub fn stored_cell<T: Element>(value: T) -> Vec<Vec<u8>> {
    let cell = cell_in_memory(value);
    let tags: Vec<_> = cell.iter().map(Vec::as_slice).collect();
    let stored = |(step, own): (Step, &Vec<u8>)| match step {
        Step::Keep => Some(own.clone()),
        Step::Code(codes) => {
            let mut bytes = vec![0; own.len() * codes.scalar.size()];
            codes.encode(own, &tags, &mut bytes);
            Some(bytes)
        }
        Step::Skip { .. } => None,
    };
    let steps = plan::of(&T::element_type());
    steps.into_iter().zip(&cell).filter_map(stored).collect()
}
