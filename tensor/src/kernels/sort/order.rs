//! The stable order of rows, by one or several columns of keys.

use super::Direction;
use super::keys::Key;
use crate::element::{Element, Sink, Tree};
use crate::kernels::DynView;
use crate::scalar::Scalar;
use pulp::bytemuck::cast_slice_mut;

/// Puts the rows `0..order.len()` in the order of `key(0, row)`, then of `key(1, row)`, and so on.
pub(super) fn order_rows(order: &mut [i64], columns: usize, key: impl Fn(usize, usize) -> i64) {
    order
        .iter_mut()
        .zip(0..)
        .for_each(|(row, number)| *row = number);
    let row_bits = usize::BITS - order.len().saturating_sub(1).leading_zeros();
    Sorter {
        columns,
        key,
        row_bits,
    }
    .refine(order, 0);
}

struct Sorter<F> {
    columns: usize,
    key: F,
    row_bits: u32,
}

/// The bits for a key and its row together.
const PACKED_BITS: u32 = 62;
/// Adding it makes those bits an ordinary positive `f64`, which AVX2 sorts faster than an integer.
const BIAS: i64 = 1 << 61;

impl<F: Fn(usize, usize) -> i64> Sorter<F> {
    /// Sorts `rows`, which ascend and tie on the columns before `column`.
    fn refine(&self, rows: &mut [i64], mut column: usize) {
        if rows.len() <= 12 {
            let keys = |row: i64| {
                (column..self.columns).map(move |column| (self.key)(column, row as usize))
            };
            return rows.sort_by(|&a, &b| keys(a).cmp(keys(b)));
        }
        let (least, range) = loop {
            if column == self.columns {
                return;
            }
            match extent(rows.iter().map(|&row| (self.key)(column, row as usize))) {
                (_, 0) => column += 1,
                extent => break extent,
            }
        };
        // Low bits that leave no room for the row are dropped, and then decide among the ties.
        let dropped =
            (u64::BITS - range.leading_zeros() + self.row_bits).saturating_sub(PACKED_BITS);
        for row in &mut *rows {
            let key = (self.key)(column, *row as usize).wrapping_sub(least) as u64 >> dropped;
            *row += BIAS + (key << self.row_bits) as i64;
        }
        f64::sort(cast_slice_mut(rows));

        let (next, row_mask) = (column + usize::from(dropped == 0), (1 << self.row_bits) - 1);
        if next == self.columns {
            return rows.iter_mut().for_each(|row| *row &= row_mask);
        }
        for ties in rows.chunk_by_mut(|a, b| a ^ b <= row_mask) {
            ties.iter_mut().for_each(|row| *row &= row_mask);
            if ties.len() > 1 {
                self.refine(ties, next);
            }
        }
    }
}

/// The least of some keys, and how far the greatest is above it.
#[inline]
pub(super) fn extent(keys: impl Iterator<Item = i64>) -> (i64, u64) {
    let (least, most) = keys.fold((i64::MAX, i64::MIN), |(least, most), key| {
        (least.min(key), most.max(key))
    });
    (least, most.abs_diff(least))
}

/// A column of keys for each leaf of some tensors, which all have a cell for each row.
pub struct KeyColumns {
    pub(super) rows: usize,
    pub(super) columns: Vec<Vec<i64>>,
}

impl KeyColumns {
    pub(crate) fn new(rows: usize) -> Self {
        Self {
            rows,
            columns: Vec::new(),
        }
    }

    /// Adds the leaves of `cells`, to decide where those before tie.
    #[track_caller]
    pub(crate) fn push<T: Element>(&mut self, cells: &DynView<'_, T>, direction: Direction) {
        let (rows, len) = (self.rows, cells.len());
        assert!(
            len == rows,
            "cannot sort {rows} rows by a key of length {len}"
        );
        let (first, mut pointers) = (self.columns.len(), T::Leaves::NULL);
        T::Leaves::visit(&mut pointers, 1, &mut |column, _| {
            self.columns
                .extend((0..column.width).map(|_| vec![0; rows]));
        });
        let columns = &mut self.columns[first..];
        // Going through the element clears whatever lies in the columns of absent variants.
        cells.values().fold(0, |row, value| {
            let mut sink = Row {
                columns: columns.iter_mut(),
                row,
                flip: direction.flip(),
            };
            T::Leaves::pour(&value.into_leaves(), 0, &mut sink);
            row + 1
        });
    }

    /// Writes the rows in their stable order.
    pub(crate) fn order(&self, order: &mut [i64]) {
        assert!(order.len() == self.rows);
        order_rows(order, self.columns.len(), |column, row| {
            self.columns[column][row]
        });
    }
}

struct Row<'a> {
    columns: std::slice::IterMut<'a, Vec<i64>>,
    row: usize,
    flip: i64,
}

impl Sink for Row<'_> {
    #[inline(always)]
    fn put<T: Scalar>(&mut self, _: usize, scalar: T) {
        let column = self.columns.next().expect("a column for each leaf");
        column[self.row] = i64::of(scalar) ^ self.flip;
    }
}
