//! Values to and from the leaves that a call takes and gives.

use super::context::Array;
use super::error::{Error, Result};
use super::library::ArrayType;
use crate::data::{self, Cells, Data, FromData, Node};
use crate::element::Type;
use crate::futhark::layout::{Form, Label, LeafLayout, Slot};
use crate::futhark::leaf::{Bytes, Incoming, Outgoing, Piece};
use crate::futhark::{decode, encode};
use crate::scalar::{Scalar, for_types};
use crate::storage::Buffer;

pub(super) enum Input<'a> {
    Scalar(u64),
    Cells(Vec<usize>, Cells<'a>),
    Borrowed(&'a Array),
    Given(Array),
}

pub(super) enum Output {
    Scalar(u64),
    Bytes(Vec<usize>, Bytes),
    /// It is still in Futhark.
    Array(Array),
}

/// A scalar in the first bytes of a word.
pub trait Word: Scalar {
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

#[inline(always)]
pub(super) fn word(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    u64::from_ne_bytes(word)
}

macro_rules! words {
    ([$($type:ty,)*]) => {$(
        impl Word for $type {
            #[inline(always)]
            fn to_word(self) -> u64 {
                word(&self.to_ne_bytes())
            }
            #[inline(always)]
            fn from_word(word: u64) -> Self {
                Self::from_ne_bytes(*word.to_ne_bytes().first_chunk().expect("a scalar fits a word"))
            }
        }
    )*};
}
for_types!(Number, words);

impl Word for bool {
    #[inline(always)]
    fn to_word(self) -> u64 {
        u8::from(self).to_word()
    }
    #[inline(always)]
    fn from_word(word: u64) -> Self {
        u8::from_word(word) != 0
    }
}

fn type_of_slot(slot: &Slot) -> ArrayType {
    ArrayType(
        slot.scalar().filter(|_| slot.label != Label::Unit),
        slot.axes.len(),
    )
}

/// The leaves of a value. The length of an unused slot or an empty list may still be open.
pub(super) fn take_apart<'a>(
    ty: &Type,
    node: Node<'a>,
    lone_tags: bool,
) -> Result<Vec<(ArrayType, Outgoing<'a>)>> {
    let slots = LeafLayout::of(ty, lone_tags)?.slots;
    let leaves = slots.iter().zip(encode::encode(ty, node, lone_tags)?);
    let typed = |(slot, leaf): (&Slot, Outgoing<'a>)| match slot.label {
        Label::Any => (ArrayType(Some(leaf.scalar), leaf.sizes.len()), leaf),
        Label::Scalar(_) | Label::Unit => (type_of_slot(slot), leaf),
    };
    Ok(leaves.map(typed).collect())
}

/// A leaf in one piece. Lengths that are still open become zero.
pub(super) fn to_input(ty: ArrayType, mut leaf: Outgoing<'_>) -> Result<Input<'_>> {
    let (sizes, len) = (
        leaf.final_sizes(),
        if ty.size() == 0 { 0 } else { leaf.byte_len()? },
    );
    let cells = match (leaf.pieces.pop(), leaf.pieces.is_empty()) {
        (Some(Piece::Cells(cells)), true) if len > 0 => cells.without_variants(),
        (last, _) => {
            let (mut bytes, mut at) = (Buffer::zeroed(len).map_err(Error::out_of_memory)?, 0);
            for piece in leaf.pieces.iter().chain(&last).filter(|_| len > 0) {
                at += match piece {
                    Piece::Zeros { bytes } => *bytes,
                    Piece::Cells(cells) => {
                        bytes[at..][..cells.bytes().len()].copy_from_slice(cells.bytes());
                        cells.bytes().len()
                    }
                };
            }
            Cells::from_bytes(leaf.scalar, bytes)
        }
    };
    Ok(match sizes.is_empty() {
        true => Input::Scalar(word(cells.bytes())),
        false => Input::Cells(sizes, cells),
    })
}

/// The value of the next outputs, each of which comes with its type.
pub(super) fn put_together<T: FromData>(
    outputs: &mut dyn Iterator<Item = Result<(ArrayType, Output)>>,
    lone_tags: bool,
) -> Result<T> {
    let ty = T::data_type();
    Ok(data::put_together(&ty, node(&ty, outputs, lone_tags)?)?)
}

fn node(
    ty: &Type,
    outputs: &mut dyn Iterator<Item = Result<(ArrayType, Output)>>,
    lone_tags: bool,
) -> Result<Node<'static>> {
    let (layout, mut leaves) = (LeafLayout::of(ty, lone_tags)?, Vec::new());
    for slot in &layout.slots {
        let (found, output) = outputs
            .next()
            .unwrap_or_else(|| Err(Error::mismatch(slot, "no more results")))?;
        let Some(scalar) = slot.scalar().filter(|_| found.is_like(type_of_slot(slot))) else {
            return Err(Error::mismatch(slot, found));
        };
        let (sizes, bytes) = match output {
            Output::Scalar(word) => {
                let bytes = Buffer::copy_of(&word.to_ne_bytes()[..scalar.size()]);
                (
                    Vec::new(),
                    Bytes::Read(bytes.map_err(Error::out_of_memory)?),
                )
            }
            Output::Bytes(sizes, bytes) => (sizes, bytes),
            Output::Array(array) => (array.sizes(), array.into_bytes()?),
        };
        if !slot.admits(scalar, &sizes) {
            return Err(Error::mismatch(
                slot,
                format_args!("{}{scalar}", data::Sizes(&sizes)),
            ));
        }
        leaves.push(Incoming {
            scalar,
            sizes,
            bytes,
        });
    }
    Ok(decode::decode(&layout, leaves)?)
}

/// Checks a user's type against the `outline` of the Futhark type `name`.
pub(super) fn check_type<T: Data>(name: &str, outline: &str, source: &str) -> Result<()> {
    let (ty, mut words) = (T::data_type(), Vec::new());
    write_outline(&LeafLayout::of(&ty, true)?, &mut words);
    if words.join(" ") == outline {
        return Ok(());
    }
    let place = format!(
        "`{}`, the `rust_type` of `{name}`",
        std::any::type_name::<T>()
    );
    Err(Error::mismatch(source, crate::futhark::type_of::<T>()?).within(place))
}

/// The names, axes and scalars of a type, in Futhark's order. It leaves out the sizes, and the
/// positions in a tuple, so that a newtype is the same as its content.
fn write_outline(layout: &LeafLayout<'_>, words: &mut Vec<String>) {
    match &layout.form {
        Form::Scalar(scalar) => words.push(scalar.name().into()),
        Form::Unit => words.push("()".into()),
        Form::AnyArray => words.push("?".into()),
        Form::Record(parts) => {
            for part in parts {
                if !part.name.bytes().all(|byte| byte.is_ascii_digit()) {
                    words.push(format!("{}:", part.name));
                }
                write_outline(&part.layout, words);
            }
        }
        Form::Sum(sum) => {
            for constructor in &sum.constructors {
                words.push(format!("#{}", constructor.part.name));
                write_outline(&constructor.part.layout, words);
            }
            words.push(";".into());
        }
        Form::Array(axes, item) => {
            words.extend(axes.iter().map(|_| "[]".into()));
            write_outline(item, words);
        }
        Form::List(_, item) => {
            words.push("[]".into());
            write_outline(item, words);
        }
    }
}
