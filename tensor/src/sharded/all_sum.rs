//! The sum of a value over all ranks.

use super::exchange::{Column, Movement, zeroed};
use super::regions::Region;
use super::team::Team;
use super::values::{put_together, take_apart};
use crate::data::{Cells, Content, FromData, Node, not_of_its_type};
use crate::element::{Kind, Type};
use crate::scalar::{Number, ScalarType, for_types};
use crate::storage::Buffer;
use std::any::type_name;
use std::hash::{DefaultHasher, Hash, Hasher};

impl Team {
    /// Adds up each number in `value` over all ranks. It is collective.
    ///
    /// The ranks are added in their order, so every rank gets the same bits. Integers wrap. A field
    /// with `#[tensor(skip)]` becomes its default.
    ///
    /// # Panics
    ///
    /// If the ranks differ in a length, a `bool`, a string or a variant, or the type holds a
    /// [`Value`](crate::Value).
    ///
    /// ```
    /// # use tensor::{prelude::*, sharded::Team};
    /// Team::threads(3, |team| {
    ///     let own = (tensor![1.0, team.rank() as f32], 1);
    ///     assert_eq!(team.all_sum(own), (tensor![3.0, 3.0], 3));
    /// });
    /// ```
    #[track_caller]
    pub fn all_sum<V: FromData>(&self, value: V) -> V {
        let (ty, mut node) = take_apart("all_sum", &value);
        self.sum_node(type_name::<V>(), &ty, &mut node);
        put_together("all_sum", node)
    }

    #[track_caller]
    fn sum_node(&self, name: &str, ty: &Type, node: &mut Node<'_>) {
        let (mut columns, mut rest) = (Vec::new(), DefaultHasher::new());
        find_numbers(ty, node, &mut columns, &mut rest);
        let count: usize = columns.iter().map(|cells| cells.len()).sum();
        let call = format!(
            "`all_sum` of {name}, with {count} numbers, whose lengths, strings, bools and variants hash to {:016x}",
            rest.finish()
        );
        if count == 0 {
            self.agree(format_args!("{call}"), 0);
        }
        // All the numbers of one type travel together, however many tensors they are in.
        for scalar in ScalarType::ALL {
            let mut own: Vec<_> = columns
                .iter_mut()
                .filter(|cells| cells.scalar() == scalar && cells.len() > 0)
                .collect();
            if own.is_empty() {
                continue;
            }
            let joined = own
                .iter()
                .map(|cells| cells.bytes())
                .collect::<Vec<_>>()
                .concat();
            let sums = self.sum_scalars(&call, scalar, &joined);
            let mut left = &sums[..];
            for cells in &mut own {
                let mut bytes = zeroed(cells.bytes().len());
                let len = bytes.len();
                bytes.copy_from_slice(left.split_off(..len).unwrap_or_else(|| not_of_its_type()));
                ***cells = Cells::from_bytes(scalar, bytes);
            }
        }
    }

    /// Each rank adds up one block of everyone's scalars, and then all gather the blocks.
    #[track_caller]
    fn sum_scalars(&self, call: &str, scalar: ScalarType, source: &[u8]) -> Buffer<u8> {
        let (ranks, width) = (self.size(), scalar.size());
        let len = source.len() / width;
        // The table has a row for each rank.
        let (own, table) = (self.block(len, self.rank()).len(), [ranks, len]);
        let rows = self.moved_scalars(
            call,
            source,
            width,
            ranks * len,
            self.blocks(&table, 0),
            self.blocks(&table, 1),
        );
        let sums = add_rows(&Cells::from_bytes(scalar, rows), own);
        let whole = |_| Region::new(&[len], 0, 0..len);
        self.moved_scalars(
            call,
            sums.bytes(),
            width,
            ranks * len,
            self.blocks(&[len], 0),
            whole,
        )
    }

    /// This rank's region `to` of one column, of which `source` is its region `from`.
    #[track_caller]
    fn moved_scalars(
        &self,
        call: &str,
        source: &[u8],
        width: usize,
        cells: usize,
        from: impl Fn(usize) -> Region,
        to: impl Fn(usize) -> Region,
    ) -> Buffer<u8> {
        let count: usize = to(self.rank()).runs().map(|run| run.len()).sum();
        let mut column = [Column {
            source,
            target: zeroed(count * width),
            width,
        }];
        let (from, to) = (&from, &|rank| vec![to(rank)]);
        self.exchange(
            Movement {
                call: format_args!("{call}"),
                cells,
                from,
                to,
            },
            &mut column,
        );
        let [Column { target, .. }] = column;
        target
    }
}

/// The sum of rows of `len` numbers, from the first to the last.
fn add_rows(rows: &Cells<'_>, len: usize) -> Cells<'static> {
    fn typed<T: Number>(rows: &[T], len: usize) -> Cells<'static> {
        let mut sums = Buffer::copy_of(&rows[..len]).expect("one row fits where all do");
        for row in rows[len..].chunks(len.max(1)) {
            sums.iter_mut()
                .zip(row)
                .for_each(|(sum, &x)| *sum = T::plus(*sum, x));
        }
        Cells::Owned(sums.into())
    }
    macro_rules! each {
        ([$($T:ty,)*]) => {$(
            if let Some(rows) = rows.view().as_slice::<$T>() {
                return typed(rows, len);
            }
        )*};
    }
    for_types!(Number, each);
    not_of_its_type()
}

/// Collects the columns to add up, and hashes all else.
fn find_numbers<'n, 'a>(
    ty: &Type,
    node: &'n mut Node<'a>,
    numbers: &mut Vec<&'n mut Cells<'a>>,
    rest: &mut DefaultHasher,
) {
    match (&ty.0, &mut node.0) {
        (_, Content::Array(sizes, columns)) => {
            let mut are_tags = Vec::new();
            mark_tags(ty, &mut are_tags);
            sizes.hash(rest);
            for (cells, is_tag) in columns.iter_mut().zip(are_tags) {
                (cells.scalar(), cells.len()).hash(rest);
                if is_tag
                    || cells.scalar() == ScalarType::Bool
                    || matches!(cells, Cells::Codes(_) | Cells::Text(_))
                {
                    cells.bytes().hash(rest);
                } else {
                    numbers.push(cells);
                }
            }
        }
        (Kind::Record(fields), Content::Record(parts)) => {
            fields
                .iter()
                .zip(parts)
                .for_each(|(field, part)| find_numbers(&field.ty, part, numbers, rest));
        }
        (Kind::Sum(variants), Content::Variant(index, payload)) => {
            index.hash(rest);
            find_numbers(&variants[*index].payload, payload, numbers, rest);
        }
        (Kind::List(_, item), Content::List(items)) => {
            items.len().hash(rest);
            items
                .iter_mut()
                .for_each(|part| find_numbers(item, part, numbers, rest));
        }
        (_, Content::Absent) => usize::MAX.hash(rest),
        _ => not_of_its_type(),
    }
}

/// Whether each column of an array holds tags.
fn mark_tags(ty: &Type, marks: &mut Vec<bool>) {
    match ty.0 {
        Kind::Scalar(_) | Kind::AnyArray => marks.push(false),
        Kind::Sum(_) => marks.push(true),
        _ => {}
    }
    ty.parts()
        .into_iter()
        .for_each(|part| mark_tags(part, marks));
}
