use super::rows::RowIter;
use super::{Cells, Content, Data, DataError, FromData, Node, Sizes, VariantNames};
use super::{columns, put_together};
use crate::element::{Kind, Type};
use crate::scalar::{Scalar, ScalarType, with_scalar};
use crate::shape::{Dyn, Shape};
use crate::storage::{OutOfMemory, Shared};
use crate::tensor::{Column, Tensor, View};
use std::fmt;

/// A dense tensor whose scalar type and rank are known only at run time.
///
/// Clones share their cells. It converts from a [`Tensor`] without a copy, and back without one
/// unless the cells are still shared. One that was read from the tags of an enum keeps the names of
/// the variants, and is saved with them.
///
/// ```
/// use tensor::{AnyTensor, futhark, prelude::*};
///
/// let any: AnyTensor = futhark::from_slice(&futhark::to_binary(&[[1u8, 2, 3], [4, 5, 6]])?)?;
/// assert_eq!((any.scalar_type().name(), any.sizes()), ("u8", &[2, 3][..]));
///
/// let typed: Tensor<u8, Shape![_, 3]> = any.try_into()?;
/// assert_eq!(typed.get([1, 0]), 4);
/// # Ok::<(), tensor::DataError>(())
/// ```
#[derive(Clone)]
pub struct AnyTensor {
    /// Their product is the column's length.
    sizes: Vec<usize>,
    column: Column<Shared>,
    variants: Option<VariantNames>,
}

impl AnyTensor {
    /// Copies `cells`, which are in row-major order. No `sizes` at all make a scalar.
    ///
    /// # Errors
    ///
    /// If the number of cells is not the product of `sizes`, or memory runs out.
    ///
    /// ```
    /// let any = tensor::AnyTensor::from_vec(&[2, 3], vec![0.5f32; 6])?;
    /// assert_eq!(any.type_with_sizes(), "[2][3]f32");
    /// assert_eq!(any.type_without_sizes(), "[][]f32");
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn from_vec<T: Scalar>(sizes: &[usize], cells: Vec<T>) -> Result<Self, DataError> {
        if columns::count(sizes.iter().copied()) != cells.len() {
            let expected = format!("{}{}", Sizes(sizes), T::TYPE);
            return Err(DataError::mismatch(
                expected,
                format!("[{}]{}", cells.len(), T::TYPE),
            ));
        }
        Ok(Self::of(sizes.into(), Cells::from_slice(&cells))?)
    }

    /// The type as Futhark writes it, such as `[2][3]f32`.
    pub fn type_with_sizes(&self) -> String {
        format!("{}{}", Sizes(&self.sizes), self.scalar_type())
    }

    /// The type as Futhark writes it, such as `[][]f32`.
    pub fn type_without_sizes(&self) -> String {
        "[]".repeat(self.sizes.len()) + self.scalar_type().name()
    }

    /// The items along the first axis, or `None` for a scalar. Each is copied when it is reached.
    ///
    /// ```
    /// let any = tensor::AnyTensor::from_vec(&[2, 2], vec![1u8, 2, 3, 4])?;
    /// let last = any.rows().unwrap().last().unwrap();
    /// assert_eq!(last.as_slice::<u8>(), Some(&[3, 4][..]));
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    pub fn rows(&self) -> Option<impl DoubleEndedIterator<Item = Self> + ExactSizeIterator> {
        Some(RowIter {
            indices: 0..*self.sizes.first()?,
            row: |index| self.row(index).unwrap_or_else(OutOfMemory::abort),
        })
    }

    /// The type of the cells.
    pub fn scalar_type(&self) -> ScalarType {
        self.column.scalar_type()
    }

    /// The length of each axis.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The cells in row-major order, if they are of type `T`.
    ///
    /// ```
    /// use tensor::{AnyTensor, prelude::*};
    ///
    /// let any = AnyTensor::from(Tensor::<i32, Shape![2]>::full(7));
    /// assert_eq!(any.as_slice::<i32>(), Some(&[7, 7][..]));
    /// assert_eq!(any.as_slice::<f32>(), None);
    /// ```
    pub fn as_slice<T: Scalar>(&self) -> Option<&[T]> {
        self.column.view().as_slice()
    }

    /// Converts each cell as [`Tensor::astype`] does, so that a file of any scalar type can be read
    /// as one.
    ///
    /// ```
    /// use tensor::{AnyTensor, futhark, prelude::*};
    ///
    /// let any: AnyTensor = futhark::from_str("[1u8, 2]")?;
    /// assert_eq!(Tensor::try_from(any.astype::<f32>())?, tensor![1.0f32, 2.0]);
    /// # Ok::<(), tensor::DataError>(())
    /// ```
    #[must_use]
    pub fn astype<U: Scalar>(&self) -> Self {
        let cells = with_scalar!(self.scalar_type(), T => {
            let cells = self.as_slice::<T>().expect("`T` is its scalar type");
            let flat = View::from_slice_shaped((Dyn::<()>::new(cells.len()),), cells);
            flat.expect("the length is its own").astype::<U>()
        });
        Self {
            sizes: self.sizes.clone(),
            column: cells.into_shared().into_columns().remove(0),
            variants: None,
        }
    }

    pub(super) fn row(&self, index: usize) -> Result<Self, OutOfMemory> {
        let cells = self.cells().part(index, self.sizes[0])?;
        Self::of(self.sizes[1..].into(), cells)
    }

    pub(crate) fn into_node(self) -> Node<'static> {
        let cells = Cells::Shared(self.column).with_variants(self.variants.as_ref());
        Node(Content::Array(self.sizes, vec![cells]))
    }

    /// `node` borrows nothing, so nothing is copied.
    pub(crate) fn new(node: Node<'static>) -> Self {
        let (sizes, mut columns) = node.into_array();
        Self::of(sizes, columns.remove(0)).unwrap_or_else(OutOfMemory::abort)
    }

    fn of(sizes: Vec<usize>, cells: Cells) -> Result<Self, OutOfMemory> {
        Ok(Self {
            sizes,
            variants: cells.variants().cloned(),
            column: cells.into_shared()?,
        })
    }

    fn cells(&self) -> Cells<'_> {
        Cells::Borrowed(self.column.view()).with_variants(self.variants.as_ref())
    }
}

impl<T: Scalar, S: Shape> From<Tensor<T, S>> for AnyTensor {
    fn from(tensor: Tensor<T, S>) -> Self {
        Self::new(super::tensors::owned_node(tensor))
    }
}

/// Fails unless the scalar type and the shape are those asked for. It never converts a cell.
impl<T: Scalar, S: Shape> TryFrom<AnyTensor> for Tensor<T, S> {
    type Error = DataError;

    fn try_from(AnyTensor { sizes, column, .. }: AnyTensor) -> Result<Self, DataError> {
        let (ty, scalar) = (Self::data_type(), column.scalar_type());
        if scalar != T::TYPE {
            return Err(DataError::mismatch(
                ty,
                format!("{}{scalar}", Sizes(&sizes)),
            ));
        }
        put_together(
            &ty,
            Node(Content::Array(sizes, vec![Cells::Shared(column)])),
        )
    }
}

#[diagnostic::do_not_recommend]
impl Data for AnyTensor {
    type Cell = ();

    fn data_type() -> Type {
        Type(Kind::AnyArray)
    }

    fn to_node(&self) -> Node<'_> {
        Node(Content::Array(self.sizes.clone(), vec![self.cells()]))
    }
}

#[diagnostic::do_not_recommend]
impl FromData for AnyTensor {
    fn from_node(node: Node<'_>) -> Result<Self, DataError> {
        let (sizes, mut columns) = node.into_array();
        Ok(Self::of(sizes, columns.remove(0))?)
    }
}

/// Equal in type, in shape and in every cell, so one that holds a NaN equals nothing.
impl PartialEq for AnyTensor {
    fn eq(&self, other: &Self) -> bool {
        self.sizes == other.sizes
            && with_scalar!(self.scalar_type(), T => self.as_slice::<T>() == other.as_slice::<T>())
    }
}

/// The type and the first eight cells: `AnyTensor([2][1]u8: 1, 2)`.
impl fmt::Debug for AnyTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        write!(f, "AnyTensor({}", self.type_with_sizes())?;
        with_scalar!(self.scalar_type(), T => {
            let cells = self.as_slice::<T>().unwrap_or_default();
            for (index, cell) in cells.iter().take(SHOWN).enumerate() {
                write!(f, "{} {cell:?}", if index == 0 { ':' } else { ',' })?;
            }
            f.write_str(if cells.len() > SHOWN { ", ...)" } else { ")" })
        })
    }
}
