//! Compares the type of a tensor with the arrays of its element's columns.

use super::matcher::Matcher;
use super::naming::has_no_arrays;
use super::plan::{ColumnPlan, Guard, Plan, Source, all};
use crate::data::{DataError, MAX_EMPTY_ITEMS, Sizes, columns, join, not_of_its_type};
use crate::element::{Absence, Axis, Field, Kind, Type, Variant};
use crate::scalar::ScalarType;
use crate::storage::memory;

/// The plan of the tensor called `name`, whose type `ty` has these `axes` and this `element`.
pub(super) fn plan(
    matcher: &mut Matcher,
    (ty, axes, element): (&Type, &[Axis], &Type),
    name: &str,
) -> Option<Plan> {
    let mut planner = Planner {
        matcher,
        axes: axes.into(),
        rank: axes.len(),
        guards: Vec::new(),
        // Most elements are scalars, and a first push would make room for four.
        columns: Vec::with_capacity(1),
        has_cells: false,
    };
    planner.part(element, name)?;
    let Some(sizes) = (planner.axes.iter().map(|axis| axis.fixed())).collect::<Option<Vec<_>>>()
    else {
        return planner.matcher.fault(has_no_arrays(ty, name));
    };
    // A length that no bytes of the input stand behind must not fill memory with defaults.
    let fills = |column: &ColumnPlan| matches!(column.source, Source::Constant { width: 1.., .. });
    if !planner.has_cells
        && axes.iter().any(|axis| axis.fixed().is_none())
        && columns::count(sizes.iter().copied()) > MAX_EMPTY_ITEMS
        && planner.columns.iter().any(fills)
    {
        let expected = format!("at most {MAX_EMPTY_ITEMS} cells that hold only defaults");
        let fault = DataError::unsupported(expected, Sizes(&sizes));
        return planner.matcher.fault(fault.within(name));
    }
    Some(Plan::Array(sizes, planner.columns))
}

/// A method gives `None` only after it has recorded a fault, or that memory ran out.
struct Planner<'m, 'e> {
    matcher: &'m mut Matcher<'e>,
    /// The `rank` axes of the tensor, then those of the arrays around the present part. The first
    /// column fixes the lengths that the others must have.
    axes: Vec<Axis>,
    rank: usize,
    guards: Vec<Guard>,
    columns: Vec<ColumnPlan>,
    /// Whether an array that is not empty has been found.
    has_cells: bool,
}

impl Planner<'_, '_> {
    fn part(&mut self, ty: &Type, name: &str) -> Option<()> {
        match &ty.0 {
            Kind::Scalar(scalar) => {
                let position = self.matcher.column(name, &self.axes, *scalar)?;
                self.found(position);
                self.push(*scalar, Source::Entry(position));
                Some(())
            }
            Kind::Record(fields) => {
                all(fields.iter().map(|field| self.field(field, name))).map(drop)
            }
            Kind::Sum(variants) => self.sum(variants, name),
            Kind::Array(axes, item) => {
                self.axes.extend(axes);
                let result = self.part(item, name);
                self.axes.truncate(self.axes.len() - axes.len());
                result
            }
            Kind::List(..) | Kind::AnyArray | Kind::AnyValue => not_of_its_type(),
        }
    }

    fn field(&mut self, field: &Field, outer: &str) -> Option<()> {
        match (self.matcher.find(outer, field.names()), field.absence) {
            (Some(name), _) => self.part(&field.ty, &name),
            (None, Absence::DefaultCell { columns }) => {
                self.constants(&field.ty, columns());
                Some(())
            }
            (None, _) => self.part(&field.ty, &join(outer, &field.name)),
        }
    }

    fn sum(&mut self, variants: &[Variant], name: &str) -> Option<()> {
        let (column, mut fits) = (self.columns.len(), true);
        // For each variant, the names that it has in the file, if the file records any.
        let mut stored = vec![None; variants.len()];
        match self.matcher.tags(name, &self.axes, variants) {
            Some((position, map)) => {
                if map.stored.is_some() {
                    let names = |tag| Some(map.names_of(Some(tag)).map(String::from).collect());
                    stored = (0..variants.len())
                        .map(names)
                        .collect::<Vec<Option<Vec<_>>>>();
                }
                for removed in map.names_of(None) {
                    self.matcher.excuse(&join(name, removed));
                }
                self.found(position);
                self.push(ScalarType::U8, Source::Tags(position, map));
            }
            None => fits = false,
        }
        for (tag, (variant, stored)) in variants.iter().zip(stored).enumerate() {
            self.guards.push(Guard { column, tag });
            fits &= self.payload(variant, stored.as_deref(), name).is_some();
            self.guards.pop();
        }
        fits.then_some(())
    }

    fn payload(&mut self, variant: &Variant, stored: Option<&[String]>, outer: &str) -> Option<()> {
        let ty = &variant.payload;
        match stored {
            None => self.part(ty, &self.matcher.payload_name(outer, variant)),
            // The variant is newer than the file, so no cell has it.
            Some([]) => {
                self.constants(ty, Vec::new());
                Some(())
            }
            Some([first, second, ..]) if !columns::of(ty, 1).is_empty() => {
                let expected = format!("one stored variant for `{}`", variant.name);
                let fault = DataError::unsupported(expected, format!("`{first}` and `{second}`"));
                let why = "in a tensor, only variants without fields can be merged";
                self.matcher.fault(fault.note(why).within(outer))
            }
            Some([name, ..]) => self.part(ty, &join(outer, name)),
        }
    }

    /// Adds the columns of `ty`, each with its pattern, or with zeros if there are none.
    fn constants(&mut self, ty: &Type, patterns: Vec<Vec<u8>>) {
        let repeats = columns::count(
            self.axes[self.rank..]
                .iter()
                .filter_map(|axis| axis.fixed()),
        );
        let mut patterns = patterns.into_iter();
        for (scalar, width) in columns::of(ty, repeats) {
            let pattern = patterns.next().unwrap_or_default();
            self.push(scalar, Source::Constant { pattern, width });
        }
    }

    fn found(&mut self, position: usize) {
        let sizes = self.matcher.entry(position).sizes();
        self.has_cells |= !sizes.contains(&0);
        for (axis, &size) in self.axes.iter_mut().zip(sizes) {
            *axis = Axis::Const(size);
        }
    }

    fn push(&mut self, scalar: ScalarType, source: Source) {
        let guards = self.guards.clone();
        let column = ColumnPlan {
            scalar,
            source,
            guards,
        };
        (self.matcher).afford(|| memory::push(&mut self.columns, column));
    }
}
