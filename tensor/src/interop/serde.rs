//! Tensors as a struct of `shape` and `data`.
//!
//! Stored files depend on the names and the order of the fields and variants here.

use crate::data::{AnyTensor, MAX_EMPTY_ITEMS};
use crate::element::Element;
use crate::scalar::{Scalar, ScalarType};
use crate::shape::{self, Layout, Shape, StaticShape};
use crate::storage::{Shared, Storage, memory};
use crate::tensor::{Array, Tensor, View};
use half::{bf16, f16};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

#[derive(Deserialize, Serialize)]
#[serde(rename = "Tensor", deny_unknown_fields)]
#[serde(expecting = "a tensor's `shape` and `data`")]
struct Form<S, D> {
    shape: S,
    data: D,
}

/// A struct of `shape`, the lengths, and `data`, the cells in row-major order. Storage and layout
/// leave no trace. In JSON: `{"shape":[1,2],"data":[3,4]}`.
impl<T: Element + Serialize, S: Shape, B: Storage, L: Layout> Serialize for Tensor<T, S, B, L> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let sizes = self.sizes();
        let (shape, data) = (sizes.as_ref(), RowMajor(self.view()));
        Form { shape, data }.serialize(serializer)
    }
}

/// Fails unless the lengths are those that `S` allows, and there is one value for each cell.
impl<'de, T: Element + Deserialize<'de>, S: Shape> Deserialize<'de> for Tensor<T, S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let Form {
            shape: Fitted::<S>(shape),
            data: Values(values),
        } = Form::deserialize(deserializer)?;
        check_count(shape.sizes().as_ref(), values.len())?;
        Self::try_generate(shape, |at| values[at]).map_err(Error::custom)
    }
}

/// As for an owned tensor.
impl<'de, T: Element + Deserialize<'de>, S: Shape> Deserialize<'de> for Tensor<T, S, Shared> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        Tensor::<T, S>::deserialize(deserializer).map(Tensor::into_shared)
    }
}

/// The form of a [`Tensor`].
impl<T: Scalar + Serialize, S: StaticShape> Serialize for Array<T, S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        self.view().serialize(serializer)
    }
}

/// As for a [`Tensor`].
impl<'de, T: Scalar + Deserialize<'de>, S: StaticShape> Deserialize<'de> for Array<T, S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        Ok(Tensor::<T, S>::deserialize(deserializer)?.to_array())
    }
}

struct RowMajor<'a, T: Element, S: Shape, L: Layout>(View<'a, T, S, L>);

impl<T: Element + Serialize, S: Shape, L: Layout> Serialize for RowMajor<'_, T, S, L> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        check_empty_cells::<T>(self.0.len()).map_err(serde::ser::Error::custom)?;
        // A broadcast view can stand for more cells than any disk or reader has room for.
        if !self.0.is_dense() {
            let bytes = self.0.len().saturating_mul(size_of::<T>());
            memory::check_machine_holds(bytes).map_err(serde::ser::Error::custom)?;
        }
        serializer.collect_seq(self.0)
    }
}

/// A shape that is checked as soon as it is read, and so usually before the cells.
struct Fitted<S>(S);

impl<'de, S: Shape> Deserialize<'de> for Fitted<S> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let Lengths(sizes) = Lengths::deserialize(deserializer)?;
        shape::fit(&sizes).map(Self).map_err(Error::custom)
    }
}

/// The length of each axis.
struct Lengths(Vec<usize>);

impl<'de> Deserialize<'de> for Lengths {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let lengths = deserializer.deserialize_seq(ValuesVisitor("a sequence", PhantomData))?;
        Ok(Self(lengths.0))
    }
}

/// A sequence whose stated length is not trusted, and which may not fit in memory.
struct Values<T>(Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Values<T> {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        deserializer.deserialize_seq(ValuesVisitor("a flat sequence of cells", PhantomData))
    }
}

/// The string names what the sequence should hold, for errors.
struct ValuesVisitor<T>(&'static str, PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ValuesVisitor<T> {
    type Value = Values<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut cells: A) -> Result<Values<T>, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = cells.next_element()? {
            memory::reserve(&mut values, 1).map_err(Error::custom)?;
            values.push(value);
            check_empty_cells::<T>(values.len()).map_err(Error::custom)?;
        }
        Ok(Values(values))
    }
}

/// Cells without data take no input, so a few bytes could otherwise ask for years of work.
fn check_empty_cells<T>(len: usize) -> Result<(), String> {
    if size_of::<T>() == 0 && len > MAX_EMPTY_ITEMS {
        return Err(format!(
            "expected at most {MAX_EMPTY_ITEMS} cells that hold no data, found more"
        ));
    }
    Ok(())
}

fn check_count<E: Error>(sizes: &[usize], found: usize) -> Result<(), E> {
    match shape::checked_count(sizes) {
        Some(count) if count == found => Ok(()),
        Some(count) => Err(E::custom(format_args!(
            "expected {count} cells for the shape {sizes:?}, found {found}"
        ))),
        None => Err(E::custom(format_args!(
            "expected a shape that fits in memory, found {sizes:?}"
        ))),
    }
}

macro_rules! any_cells {
    ($($variant:ident $type:ty),*) => {
        /// Naming the type around the cells, and not beside them, lets keys come in any order
        /// without a buffer, which only self-describing formats could fill.
        #[derive(Serialize)]
        #[serde(rename = "Cells", rename_all = "lowercase")]
        enum AnyCells<'a> {
            $($variant(&'a [$type]),)*
        }

        /// [`AnyCells`] as they are read.
        #[derive(Deserialize)]
        #[serde(rename = "Cells", rename_all = "lowercase")]
        enum AnyValues {
            $($variant(Values<$type>),)*
        }

        impl<'a> AnyCells<'a> {
            fn of(tensor: &'a AnyTensor) -> Self {
                match tensor.scalar_type() {
                    $(ScalarType::$variant => {
                        Self::$variant(tensor.as_slice().unwrap_or_default())
                    })*
                }
            }
        }

        impl AnyValues {
            fn into_tensor<E: Error>(self, sizes: &[usize]) -> Result<AnyTensor, E> {
                match self {
                    $(Self::$variant(Values(cells)) => {
                        check_count(sizes, cells.len())?;
                        AnyTensor::from_vec(sizes, cells).map_err(E::custom)
                    })*
                }
            }
        }
    };
}

any_cells!(
    Bool bool, I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64,
    F16 f16, Bf16 bf16, F32 f32, F64 f64
);

/// The form of a [`Tensor`], but `data` is an enum with a variant for each scalar type. In JSON:
/// `{"shape":[2],"data":{"f32":[0.5,1.0]}}`.
impl Serialize for AnyTensor {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (shape, data) = (self.sizes(), AnyCells::of(self));
        Form { shape, data }.serialize(serializer)
    }
}

/// Fails unless there is one value for each cell.
impl<'de> Deserialize<'de> for AnyTensor {
    fn deserialize<R: Deserializer<'de>>(deserializer: R) -> Result<Self, R::Error> {
        let Form { shape, data } = Form::<Lengths, AnyValues>::deserialize(deserializer)?;
        data.into_tensor(&shape.0)
    }
}
