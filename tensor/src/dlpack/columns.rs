//! Records and other data, as one tensor for each scalar in them.

use super::Managed;
use crate::data::named::{self, Catalog, Leaf, Leftovers, Rules};
use crate::data::{self, Cells, Data, DataError, Entry, FromData, Node, within};
use crate::element::{Element, Type};
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use crate::tensor::Tensor;

/// Copies `value` into one tensor for each scalar in its type, in declaration order.
///
/// | Part | Name |
/// |---|---|
/// | a field | `outer.field`, or `outer.0` in a tuple |
/// | an item of a list that is not of elements | `outer.0` |
/// | the tag of an enum, a `u8` in declaration order | the enum's own |
/// | a variant's payload | `outer.variant` |
///
/// The value as a whole has the empty name. [`Tensor::into_dlpack_columns`] needs no copy.
///
/// # Errors
///
/// If axes of one `dyn` name differ, two names collide, a length has no array to keep it, or
/// memory runs out.
///
/// ```
/// use tensor::dlpack;
///
/// let columns = dlpack::to_columns(&(0.5f32, vec![Some(7u8), None]))?;
/// assert!(columns.iter().map(|(name, _)| name).eq(["0", "1", "1.some"]));
/// assert_eq!(dlpack::from_columns::<(f32, Vec<Option<u8>>)>(columns)?.1, [Some(7), None]);
/// # Ok::<(), tensor::DataError>(())
/// ```
pub fn to_columns<T: Data + ?Sized>(value: &T) -> Result<Vec<(String, Managed)>, DataError> {
    let (ty, node) = data::take_apart(value)?;
    export(&ty, node)
}

/// Undoes [`to_columns`], which has an example. The columns may come in any order.
///
/// Each is copied as its tensor would be by `try_into`, and also if it is not in row-major order.
///
/// # Errors
///
/// If a column is missing, left over, off the host or of another type or shape, or a tag is unknown.
pub fn from_columns<T: FromData>(
    columns: impl IntoIterator<Item = (String, Managed)>,
) -> Result<T, DataError> {
    let (mut entries, mut arrays) = (Vec::new(), Vec::new());
    for (name, managed) in columns {
        let sizes = managed.sizes().into();
        let cells = within(&name, || managed.into_cells())?;
        entries.push(Entry::new(name, Ok(cells.scalar()), sizes));
        arrays.push(Some(cells));
    }
    let (catalog, rules) = (
        Catalog::new(&entries),
        Rules::leftovers(Leftovers::RefusedLast),
    );
    let mut take = |index: usize, _| Ok(arrays[index].take().expect("each is read once"));
    let ty = T::data_type();
    data::put_together(&ty, named::unflatten(&ty, &catalog, &rules, &mut take)?)
}

impl<T: Element, S: Shape, B: Storage, L: Layout> Tensor<T, S, B, L> {
    /// [`to_columns`] without a copy, if the tensor is owned and dense.
    ///
    /// # Errors
    ///
    /// Those of `to_columns`.
    ///
    /// ```
    /// # use tensor::prelude::*;
    /// let pairs = tensor![(1u8, 0.5f32), (2, 1.5)];
    /// let address = pairs.fields().1.as_slice().as_ptr();
    /// assert_eq!(pairs.into_dlpack_columns()?[1].1.data(), address.cast());
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    #[track_caller]
    pub fn into_dlpack_columns(self) -> Result<Vec<(String, Managed)>, DataError> {
        let dense = self.try_into_owned().or_else(|this| this.try_to_dense())?;
        let (ty, _) = data::take_apart(&dense)?;
        export(&ty, data::try_owned_node(dense)?)
    }
}

fn export(ty: &Type, node: Node<'_>) -> Result<Vec<(String, Managed)>, DataError> {
    let column = |Leaf {
                      name, sizes, cells, ..
                  }| {
        let managed = within(&name, || {
            Ok(Managed::from_cells(sizes, Cells::without_variants(cells))?)
        })?;
        Ok((name, managed))
    };
    named::flatten(ty, node, "")?
        .into_iter()
        .map(column)
        .collect()
}
