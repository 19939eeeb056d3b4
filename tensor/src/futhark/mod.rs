//! Values in the text and binary data formats of the [Futhark](https://futhark-lang.org) language.
//!
//! Any [`Data`](trait@crate::Data) can be written, and any [`FromData`](crate::FromData) read.
//! The bytes are those that a Futhark
//! program stores for the matching type: one array for each scalar in it, with the fields of a
//! record and the constructors of a sum in Futhark's order, whatever their order in Rust.
//!
//! | Rust | Futhark |
//! |---|---|
//! | `struct P { x: f32, y: f32 }` | `{x: f32, y: f32}` |
//! | a tuple or tuple struct | a tuple; a newtype is its content |
//! | `enum K { Dust, RedGiant(f32, u16) }` | `#dust \| #red_giant f32 u16` |
//! | `Option<T>` | `#none \| #some t` |
//! | `[T; 3]`, `Tensor<T, Shape![_, 3]>`, `Vec<T>`, `String` | `[3]t`, `[][3]t`, `[]t`, `[]u8` |
//!
//! Sums are laid out as Futhark 0.25.33 and later do it. [`Options`] serves earlier
//! versions. Readers take text, binary or a mix, and [`Reader`] streams arrays of unknown types.
//! A program that takes the same values can be [`linked`] into yours, or run as a [`Server`].
//!
//! # Limits
//!
//! Futhark has no `bf16`, no array whose rows differ in shape, no rank above 127 and no sum of
//! more than 255 constructors. One read makes at most 65,536 list items from arrays that hold no
//! bytes, and a number in text has at most 4,096 characters. Each of these is an error.
//!
//! ```
//! use tensor::{futhark, prelude::*};
//!
//! struct Rows;
//!
//! #[derive(Data, Debug)]
//! struct Points {
//!     positions: Tensor<f32, Shape![dyn Rows, 2]>,
//!     weights: Tensor<f32, Shape![dyn Rows]>,
//! }
//!
//! let bytes = futhark::to_binary(&([[0.0f32, 1.0], [2.0, 3.0]], [0.5f32; 3]))?;
//! assert_eq!(
//!     futhark::from_slice::<Points>(&bytes).unwrap_err().to_string(),
//!     "weights: expected [2]f32, found [3]f32 (`Rows` is 2 in `positions`)",
//! );
//! # Ok::<(), tensor::DataError>(())
//! ```

mod binary;
mod decode;
mod encode;
mod functions;
mod input;
mod layout;
mod leaf;
pub mod linked;
mod options;
mod reader;
pub(crate) mod sections;
mod select;
mod server;
mod stream;
mod syntax;
mod text;

pub use functions::{
    from_reader, from_slice, from_str, load, save, to_binary, to_text, write_binary, write_text,
};
pub use linked::include_program;
pub use options::Options;
pub use reader::Reader;
pub use server::{Arguments, Dialect, EntryPoint, Output, Remote, Server, ServerBuilder};
pub use server::{ServerError, ServerErrorKind};
pub use syntax::type_of;
