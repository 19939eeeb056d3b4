//! Any value as a type plus leaf arrays, which is all that a format sees.
//!
//! To write, a format walks the type beside the [`Node`] that [`take_apart`] gives. To read, it
//! builds a node of `T::data_type()` and calls [`put_together`]. Both check lengths.

mod any_tensor;
mod arrays;
mod cells;
pub(crate) mod columns;
mod compound;
mod convert;
mod elements;
mod entry;
mod error;
mod file;
mod lengths;
mod lists;
pub(crate) mod named;
mod node;
mod optional;
mod output;
mod rows;
pub(crate) mod sections;
#[cfg(feature = "npy")]
mod single;
mod stored;
mod tensors;
mod value;

use crate::element::{Element, Type};
use crate::storage::memory;

pub use any_tensor::AnyTensor;
pub(crate) use cells::{Cells, VariantNames};
#[cfg(feature = "safetensors")]
pub(crate) use convert::converted;
pub use elements::{element_from_node, element_to_node, element_type_as_data};
pub use entry::Entry;
pub use error::{DataError, DataErrorKind, within};
pub(crate) use error::{Position, Sizes, join};
pub(crate) use file::{SharedDraft, save};
pub(crate) use lengths::Lengths;
pub(crate) use lists::MAX_EMPTY_ITEMS;
pub(crate) use node::Content;
pub use node::{Node, not_of_its_type};
pub use optional::{FromOptional, Optional};
pub(crate) use output::to_vec;
#[cfg(feature = "npy")]
pub(crate) use single::as_one_element;
pub use stored::{cell_in_memory, stored_cell};
#[cfg(feature = "arrow")]
pub(crate) use tensors::take_apart_shared;
pub(crate) use tensors::try_owned_node;
pub use value::{AnyArray, AnyRecord, AnySum, Value};

/// A value that every format can write.
///
/// Elements, tensors, views, `Vec`, slices, strings and references are data, and so are arrays,
/// tuples and options of data. `#[derive(Data)]` adds your own structs and enums, and is the only
/// way to implement the trait.
///
/// Within one value, axes with the same `dyn` name must be equally long. `_` is exempt, and each
/// item of a list may choose its own length for a name that is not used outside the list.
///
/// ```
/// use tensor::{futhark, prelude::*};
///
/// #[derive(Data, Debug, PartialEq)]
/// struct Run {
///     name: String,
///     losses: Vec<f32>,
/// }
///
/// let run = Run { name: "first".into(), losses: vec![0.9, 0.4] };
/// let bytes = futhark::to_binary(&run)?;
/// assert_eq!(futhark::from_slice::<Run>(&bytes)?, run);
/// # Ok::<(), tensor::DataError>(())
/// ```
///
/// A type cannot contain itself, even through another:
///
/// ```compile_fail,E0391
/// #[derive(tensor::Data)]
/// struct Folder(Vec<Entry>);
///
/// #[derive(tensor::Data)]
/// struct Entry(Option<Folder>);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved or sent",
    label = "not `Data`",
    note = "add `#[derive(Data)]` to your own struct or enum, or `#[derive(Element)]` if it is `Copy`",
    note = "`usize`, `isize` and `char` have no portable form: use a type such as `u64`"
)]
pub trait Data {
    /// Whether the type is an element, so that a list of it is stored as columns. Stable Rust
    /// cannot ask that of a tuple's or an option's parts in any other way.
    #[doc(hidden)]
    const IS_ELEMENT: bool = false;

    /// Mentions the same constant of each part. Types that contain each other then fail to
    /// compile, where `data_type` would overflow the stack.
    #[doc(hidden)]
    const MUST_NOT_BE_RECURSIVE: () = ();

    /// The type itself if it is an element. Otherwise it is never used.
    #[doc(hidden)]
    type Cell: Element;

    /// Called only if `IS_ELEMENT`.
    #[doc(hidden)]
    fn to_cell(&self) -> Self::Cell {
        not_of_its_type()
    }

    #[doc(hidden)]
    fn data_type() -> Type;

    /// A node of the type `data_type()`. It borrows what is dense already, and marks a part that
    /// it has no memory to copy.
    #[doc(hidden)]
    #[track_caller]
    fn to_node(&self) -> Node<'_>;
}

/// [`Data`] that every format can also read, because it owns its contents.
///
/// Both derives implement it, unless the type has `#[tensor(write_only)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be loaded or received",
    label = "not `FromData`",
    note = "add `#[derive(Data)]` to your own struct or enum, or `#[derive(Element)]` if it is `Copy`",
    note = "views and references can only be written: read a `Tensor`, or add `#[tensor(write_only)]`"
)]
pub trait FromData: Data + Sized {
    /// Called only if `IS_ELEMENT`.
    #[doc(hidden)]
    fn from_cell(_: Self::Cell) -> Self {
        not_of_its_type()
    }

    /// `node` has the type `data_type()`. The columns that it owns are adopted, not copied.
    #[doc(hidden)]
    fn from_node(node: Node<'_>) -> Result<Self, DataError>;
}

/// About the memory that a format needs for each array, beside its cells.
pub(crate) const BYTES_TO_DESCRIBE_AN_ARRAY: usize = 512;

/// Whether a format with names would write anything for `value`.
pub fn has_arrays<T: Data + ?Sized>(value: &T) -> bool {
    value.to_node().columns() > 0
}

/// The type and the node of `value`, if they agree. Each `Value` in it has become its own type.
#[track_caller]
pub(crate) fn take_apart<T: Data + ?Sized>(value: &T) -> Result<(Type, Node<'_>), DataError> {
    let () = T::MUST_NOT_BE_RECURSIVE;
    let (mut ty, mut node) = (T::data_type(), value.to_node());
    value::resolve(&mut ty, &mut node)?;
    lengths::check(&ty, &node)?;
    memory::check_room_for_parts(node.columns(), BYTES_TO_DESCRIBE_AN_ARRAY)?;
    Ok((ty, node))
}

/// The value of `node`, if its lengths are those that `ty` allows. `ty` is `T::data_type()`.
pub(crate) fn put_together<T: FromData>(ty: &Type, node: Node<'_>) -> Result<T, DataError> {
    let () = T::MUST_NOT_BE_RECURSIVE;
    lengths::check(ty, &node)?;
    T::from_node(node)
}
