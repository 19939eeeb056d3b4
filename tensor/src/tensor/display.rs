//! Tensors as text, laid out the way NumPy does it.

use super::Tensor;
use crate::element::Element;
use crate::shape::{self, Layout, Shape};
use crate::storage::Storage;
use half::{bf16, f16};
use std::any::Any;
use std::fmt::{self, Debug, Display, Formatter};

/// A tensor with more cells than this shows only the edges of its long axes.
const THRESHOLD: usize = 1000;
const EDGE: usize = 3;
const LINE_WIDTH: usize = 80;

/// Columns are aligned, floats at their point, and `{:.3}` sets each cell's precision. Above
/// 1,000 cells the middle of each axis becomes `...`, unless you write `{:#}`.
///
/// ```
/// # use tensor::prelude::*;
/// let x = tensor![[1.0, -2.5], [30.25, 4.0]];
/// assert_eq!(format!("{x:.1}"), "[[ 1.0, -2.5],\n [30.2,  4.0]]");
/// ```
impl<T: Element + Display, S: Shape, B: Storage, L: Layout> Display for Tensor<T, S, B, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (precision, whole) = (f.precision(), f.alternate());
        // A precision would cut other types short: `true` to `tr`.
        let cell = |value: T| float(&value, precision).unwrap_or_else(|| value.to_string());
        self.print(f, 0, whole, &cell)
    }
}

/// Like `Display`, with the shape: `tensor([1, 2], shape=[2])`. One axis of structs is printed
/// as a [`table`](Tensor::table).
impl<T: Element + Debug, S: Shape, B: Storage, L: Layout> Debug for Tensor<T, S, B, L> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if S::RANK == 1 && super::table::has_headings(&T::element_type()) {
            return self.print_table(f);
        }
        self.debug("tensor", f)
    }
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    pub(super) fn debug(&self, name: &str, f: &mut Formatter<'_>) -> fmt::Result
    where
        T: Debug,
    {
        let precision = f.precision().filter(|_| !is::<T, bool>());
        let cell = |value: T| match precision {
            Some(precision) => format!("{value:.precision$?}"),
            None => format!("{value:?}"),
        };
        write!(f, "{name}(")?;
        self.print(f, name.len() + 1, false, &cell)?;
        write!(f, ", shape={:?})", self.sizes())
    }

    fn print(
        &self,
        f: &mut Formatter<'_>,
        indent: usize,
        whole: bool,
        cell: &dyn Fn(T) -> String,
    ) -> fmt::Result {
        let is_float = is::<T, f32>() || is::<T, f64>() || is::<T, f16>() || is::<T, bf16>();
        let cell = |position: &[usize]| {
            let mut index = S::Index::default();
            index.as_mut().copy_from_slice(position);
            cell(self.detach().get(index))
        };
        let sizes = self.sizes();
        let abridged = !whole && self.len() > THRESHOLD;
        Table {
            sizes: sizes.as_ref(),
            cell: &cell,
            is_float,
            abridged,
            indent,
        }
        .print(f)
    }
}

fn is<T: 'static, U: 'static>() -> bool {
    std::any::TypeId::of::<T>() == std::any::TypeId::of::<U>()
}

/// A float as `Debug` writes it, which unlike `Display` keeps `1.0` apart from `1` and has `1e-9`.
pub(super) fn float(value: &dyn Any, precision: Option<usize>) -> Option<String> {
    let value: &dyn Debug = (value.downcast_ref::<f32>().map(|value| value as _))
        .or_else(|| value.downcast_ref::<f64>().map(|value| value as _))
        .or_else(|| value.downcast_ref::<f16>().map(|value| value as _))
        .or_else(|| value.downcast_ref::<bf16>().map(|value| value as _))?;
    Some(match precision {
        Some(precision) => format!("{value:.precision$?}"),
        None => format!("{value:?}"),
    })
}

struct Table<'a> {
    sizes: &'a [usize],
    cell: &'a dyn Fn(&[usize]) -> String,
    is_float: bool,
    abridged: bool,
    /// The column of the first bracket.
    indent: usize,
}

/// The characters in a cell before its point, and from its point on.
type Widths = (usize, usize);

impl Table<'_> {
    fn print(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if shape::count(self.sizes) == 0 {
            return f.write_str("[]");
        }
        let (before, after) = self.widest(&mut Vec::new());
        let before = before.max(f.width().unwrap_or(0).saturating_sub(after));
        self.block(f, &mut Vec::new(), (before, after))
    }

    /// The positions to show along an axis. `None` stands for those left out.
    fn shown(&self, axis: usize) -> impl Iterator<Item = Option<usize>> {
        let size = self.sizes[axis];
        let gap = self.abridged && size > 2 * EDGE;
        let (head, tail) = if gap {
            (EDGE, size - EDGE)
        } else {
            (size, size)
        };
        (0..head)
            .map(Some)
            .chain(gap.then_some(None))
            .chain((tail..size).map(Some))
    }

    fn widths(&self, text: &str) -> Widths {
        let point = text.find(['.', 'e']).filter(|_| self.is_float);
        let (before, after) = text.split_at(point.unwrap_or(text.len()));
        (before.chars().count(), after.len())
    }

    fn widest(&self, index: &mut Vec<usize>) -> Widths {
        if index.len() == self.sizes.len() {
            return self.widths(&(self.cell)(index));
        }
        self.shown(index.len())
            .flatten()
            .fold((0, 0), |(before, after), position| {
                index.push(position);
                let widths = self.widest(index);
                index.pop();
                (before.max(widths.0), after.max(widths.1))
            })
    }

    fn block(&self, f: &mut Formatter<'_>, index: &mut Vec<usize>, widest: Widths) -> fmt::Result {
        let (axis, rank) = (index.len(), self.sizes.len());
        if axis == rank {
            let text = (self.cell)(index);
            let (before, after) = self.widths(&text);
            let (left, right) = (
                widest.0.saturating_sub(before),
                widest.1.saturating_sub(after),
            );
            return write!(f, "{:left$}{text}{:right$}", "", "");
        }
        let margin = self.indent + axis + 1;
        let per_line = (LINE_WIDTH.saturating_sub(margin) / (widest.0 + widest.1 + 2)).max(1);
        f.write_str("[")?;
        for (count, position) in self.shown(axis).enumerate() {
            // One line break between rows, two between matrices, and so on.
            let breaks = (rank - axis - 1).max(usize::from(count % per_line == 0));
            match (count, breaks) {
                (0, _) => {}
                (_, 0) => f.write_str(", ")?,
                _ => write!(f, ",{}{:margin$}", "\n".repeat(breaks), "")?,
            }
            let Some(position) = position else {
                f.write_str("...")?;
                continue;
            };
            index.push(position);
            self.block(f, index, widest)?;
            index.pop();
        }
        f.write_str("]")
    }
}
