//! What a tensor can hold: any value that converts to and from a tree of scalars.

mod builtin;
#[cfg(any(feature = "complex", feature = "npy"))]
mod complex;
mod description;
mod leaves;
mod members;
mod tag;

pub use description::Type;
pub(crate) use description::{Axis, Kind};
pub use leaves::Leaves;
pub(crate) use leaves::{Sink, Tree};
pub(crate) use members::Absence;
pub use members::{Field, Variant};
pub use tag::{Coded, Tag};

/// One pointer for each column of a tensor of `T`.
pub(crate) type Pointers<T> = <<T as Element>::Leaves as Tree>::Pointers;

/// A type that can be the cell of a tensor.
///
/// A tensor stores its elements as columns, one for each scalar in the type, so a loop over one
/// field reads nothing else. Scalars, `()`, arrays, `Array`, tuples of up to twelve and `Option`
/// are elements, and `#[derive(Element)]` adds your own structs and enums.
///
/// The trait is safe: it only converts values, so a wrong implementation gives wrong values and
/// never undefined behaviour.
///
/// ```
/// use tensor::Element;
///
/// assert_eq!(Some(2.5f32).into_leaves(), (1, 2.5));
/// assert_eq!(Option::<f32>::from_leaves((0, 0.0)), None);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the element of a tensor",
    label = "not an element",
    note = "elements are scalars, arrays, tuples, `Option` and types with `#[derive(Element)]`",
    note = "for a type that holds a `String`, a `Vec` or a tensor, use `#[derive(Data)]`",
    note = "`usize`, `isize` and `char` are not scalars: use a type of fixed width, such as `u64`"
)]
pub trait Element: Copy + Send + Sync + 'static {
    /// The scalars of one value, as a tree of pairs and arrays.
    type Leaves: Leaves;

    /// False if files surely hold the columns as they are, which saves a look at the description.
    #[doc(hidden)]
    const __MAY_BE_CONVERTED: bool = true;

    /// The description that file formats work from. Its scalars are those of
    /// [`Leaves`](Self::Leaves), in the same order. So it lists a skipped field, and shows an enum
    /// that is stored as its discriminants by its variants.
    fn element_type() -> Type;

    /// Takes the value apart.
    fn into_leaves(self) -> Self::Leaves;

    /// Puts a value together. It must accept any leaves: an unknown tag gives the last variant.
    fn from_leaves(leaves: Self::Leaves) -> Self;
}

/// The value whose leaves are all zero, which fills the columns of an enum's absent variants.
#[inline(always)]
pub fn filler<T: Element>() -> T {
    T::from_leaves(T::Leaves::ZEROED)
}
