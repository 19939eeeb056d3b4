//! One axis of any elements as text, with a column for each field.

use super::Tensor;
use super::display::float;
use crate::element::{Element, Kind, Sink, Tree, Type};
use crate::scalar::Scalar;
use crate::shape::{Layout, OneAxis, Shape};
use crate::storage::Storage;
use std::fmt::{self, Display, Formatter};

/// A table with more rows than this shows only its edges.
const THRESHOLD: usize = 40;
const EDGE: usize = 5;

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// The cells as a table with headings, which is also what `{:?}` prints for structs.
    ///
    /// Fields and variants have the names that files give them. `{:.3}` sets the precision of floats.
    /// Above 40 rows the middle becomes `...`, unless you write `{:#}`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// #[derive(Element, Clone, Copy)]
    /// struct Trade { price: f32, size: Option<u32> }
    ///
    /// let trades = tensor![Trade { price: 9.5, size: Some(100) }, Trade { price: 10.25, size: None }];
    /// assert_eq!(format!("{:.2}", trades.table()), "   price  size
    /// 0   9.50   100
    /// 1  10.25  none
    /// [2 rows]");
    /// ```
    pub fn table(&self) -> impl Display
    where
        S: OneAxis,
    {
        struct Table<F>(F);
        impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Table<F> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                self.0(f)
            }
        }
        Table(|f: &mut Formatter<'_>| self.print_table(f))
    }

    /// There is one axis.
    pub(super) fn print_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        print(f, &T::element_type(), self.len(), &|row| {
            let (mut index, mut texts) = (S::Index::default(), Texts(Vec::new(), precision));
            index.as_mut()[0] = row;
            T::Leaves::pour(&self.detach().get(index).into_leaves(), 0, &mut texts);
            texts.0
        })
    }
}

/// Whether `ty` is a struct with named fields.
pub(super) fn has_headings(ty: &Type) -> bool {
    matches!(&ty.0, Kind::Record(fields) if fields.first().is_some_and(|field| field.name != "0"))
}

/// The leaves of one cell as text, and the precision for floats.
struct Texts(Vec<String>, Option<usize>);

impl Sink for Texts {
    fn put<T: Scalar>(&mut self, _: usize, scalar: T) {
        self.0
            .push(float(&scalar, self.1).unwrap_or_else(|| scalar.to_string()));
    }
}

fn print(
    f: &mut Formatter<'_>,
    ty: &Type,
    len: usize,
    leaves: &dyn Fn(usize) -> Vec<String>,
) -> fmt::Result {
    let mut columns = Vec::new();
    list_columns(ty, String::new(), &mut columns);
    let headings = columns.iter().map(|(heading, _)| heading.clone());
    let mut lines = vec![Vec::from_iter([String::new()].into_iter().chain(headings))];
    let line = |row: usize| {
        let mut leaves = leaves(row).into_iter();
        let cells = columns.iter().map(|(_, ty)| text(ty, &mut leaves));
        Vec::from_iter([row.to_string()].into_iter().chain(cells))
    };
    if len > THRESHOLD && !f.alternate() {
        lines.extend((0..EDGE).map(line));
        lines.push(vec!["...".into(); columns.len() + 1]);
        lines.extend((len - EDGE..len).map(line));
    } else {
        lines.extend((0..len).map(line));
    }

    let widest = |column: usize| {
        lines
            .iter()
            .map(|line| line[column].chars().count())
            .fold(0, usize::max)
    };
    let widths: Vec<_> = (0..=columns.len()).map(widest).collect();
    for line in &lines {
        let cells = line.iter().zip(&widths);
        let cells: Vec<_> = cells
            .map(|(cell, width)| " ".repeat(width - cell.chars().count()) + cell)
            .collect();
        writeln!(f, "{}", cells.join("  "))?;
    }
    write!(f, "[{len} {}]", if len == 1 { "row" } else { "rows" })
}

/// Gives each field of nested records its own column, under a dotted heading.
fn list_columns<'a>(ty: &'a Type, heading: String, columns: &mut Vec<(String, &'a Type)>) {
    match &ty.0 {
        Kind::Record(fields) => fields.iter().for_each(|field| {
            let dot = if heading.is_empty() { "" } else { "." };
            list_columns(&field.ty, format!("{heading}{dot}{}", field.name), columns);
        }),
        _ if heading.is_empty() => columns.push(("value".into(), ty)),
        _ => columns.push((heading, ty)),
    }
}

/// A value of `ty`, made of the next leaves.
fn text(ty: &Type, leaves: &mut dyn Iterator<Item = String>) -> String {
    match &ty.0 {
        Kind::Record(fields) => {
            let items = fields.iter().map(|field| match has_headings(ty) {
                true => format!("{}: {}", field.name, text(&field.ty, leaves)),
                false => text(&field.ty, leaves),
            });
            format!("({})", items.collect::<Vec<_>>().join(", "))
        }
        Kind::Sum(variants) => {
            let tag = leaves.next().and_then(|tag| tag.parse().ok()).unwrap_or(0);
            let payloads: Vec<_> = variants
                .iter()
                .map(|variant| text(&variant.payload, leaves))
                .collect();
            let Some((variant, payload)) = variants.iter().zip(payloads).nth(tag) else {
                return String::new();
            };
            match &variant.payload.0 {
                _ if tag == 1 && ty.option_item().is_some() => payload,
                Kind::Record(fields) if fields.is_empty() => variant.name.to_string(),
                Kind::Record(_) => format!("{}{payload}", variant.name),
                _ => format!("{}({payload})", variant.name),
            }
        }
        Kind::Array(axes, item) => {
            let count = axes.iter().filter_map(|axis| axis.fixed()).product();
            let mut items: Vec<_> = (0..count).map(|_| text(item, leaves)).collect();
            if count > 6 {
                items.splice(3..count - 1, ["...".into()]);
            }
            format!("[{}]", items.join(", "))
        }
        _ => leaves.next().unwrap_or_default(),
    }
}
