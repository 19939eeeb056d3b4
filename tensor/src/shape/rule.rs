//! Facts about lengths, checked by evaluating a constant.
//!
//! A method names `HOLDS` in its own body, so that the error cites its caller's line; that fires
//! at `cargo build`. A macro goes through `__check!`, which fires at `cargo check`.

use super::text::Text;
use super::{Dim, Shape};
use std::marker::PhantomData;

/// A fact about lengths.
pub trait Rule {
    /// What is wrong, if anything is.
    const ERROR: Option<Text>;
    /// Fails to evaluate if anything is.
    const HOLDS: () = if let Some(text) = &Self::ERROR {
        panic!("{}", text.as_str())
    };
}

/// The static axes of `S` and `R` hold equally many cells.
pub struct SameCount<S, R>(PhantomData<(S, R)>);

impl<S: Shape, R: Shape> Rule for SameCount<S, R> {
    const ERROR: Option<Text> = match (static_count(S::LENGTHS), static_count(R::LENGTHS)) {
        (from, to) if from == to => None,
        (from, to) => {
            let text = Text::new("cannot reshape ")
                .shape(S::LENGTHS)
                .str(" to ")
                .shape(R::LENGTHS);
            let text = text
                .str(": ")
                .number(from)
                .str(" elements would become ")
                .number(to);
            Some(text.str(if is_static(S::LENGTHS) {
                ""
            } else {
                ", beside the run-time axes"
            }))
        }
    };
}

/// The static lengths `I` multiply to `D`, if that is static too.
pub struct Splits<D, I>(PhantomData<(D, I)>);

impl<D: Dim, I: Shape> Rule for Splits<D, I> {
    const ERROR: Option<Text> = match (D::LENGTH, static_count(I::LENGTHS)) {
        (Some(length), product) if is_static(I::LENGTHS) && length != product => {
            let text = Text::new("cannot split an axis of ")
                .number(length)
                .str(" into ");
            Some(
                text.shape(I::LENGTHS)
                    .str(", whose product is ")
                    .number(product),
            )
        }
        _ => None,
    };
}

/// The static lengths `I` multiply to the `D` that is stated for them, if that is static too.
pub(crate) struct Merges<I, D>(PhantomData<(I, D)>);

impl<I: Shape, D: Dim> Rule for Merges<I, D> {
    const ERROR: Option<Text> = match (static_count(I::LENGTHS), D::LENGTH) {
        (product, Some(length)) if is_static(I::LENGTHS) && length != product => {
            let text = Text::new("the axes ").shape(I::LENGTHS).str(" merge to ");
            Some(text.number(product).str(", not ").number(length))
        }
        _ => None,
    };
}

/// The range `START..END` lies within `D`, if that is static.
pub struct Fits<D, const START: usize, const END: usize>(PhantomData<D>);

impl<D: Dim, const START: usize, const END: usize> Rule for Fits<D, START, END> {
    const ERROR: Option<Text> = {
        let text = Text::new("the range ").number(START).str("..").number(END);
        match D::LENGTH {
            _ if START > END => Some(text.str(" ends before it starts")),
            Some(length) if END > length => Some(
                text.str(" is out of bounds for an axis of length ")
                    .number(length),
            ),
            _ => None,
        }
    };
}

/// `INDEX` lies within `D`, if that is static.
pub struct Contains<D, const INDEX: usize>(PhantomData<D>);

impl<D: Dim, const INDEX: usize> Rule for Contains<D, INDEX> {
    const ERROR: Option<Text> = match D::LENGTH {
        Some(length) if INDEX >= length => {
            let text = Text::new("the index ").number(INDEX);
            Some(
                text.str(" is out of bounds for an axis of length ")
                    .number(length),
            )
        }
        _ => None,
    };
}

/// The range from `FROM` to `TO` positions before the end lies within `D`, if that is static.
pub struct FitsBack<D, const FROM: usize, const TO: usize>(PhantomData<D>);

impl<D: Dim, const FROM: usize, const TO: usize> Rule for FitsBack<D, FROM, TO> {
    const ERROR: Option<Text> = match D::LENGTH {
        _ if FROM < TO => {
            let text = Text::new("the range -").number(FROM).str("..-").number(TO);
            Some(text.str(" ends before it starts"))
        }
        Some(length) if FROM > length => {
            let text = Text::new("the position -").number(FROM);
            Some(
                text.str(" is out of bounds for an axis of length ")
                    .number(length),
            )
        }
        _ => None,
    };
}

/// The position `BACK` before the end lies within `D`.
pub struct ContainsBack<D, const BACK: usize>(PhantomData<D>);

impl<D: Dim, const BACK: usize> Rule for ContainsBack<D, BACK> {
    const ERROR: Option<Text> = match BACK {
        0 => Some(Text::new("the index -0 is past the end: the last is -1")),
        _ => FitsBack::<D, BACK, 0>::ERROR,
    };
}

/// `Part` is no longer than `D`, if both are static.
pub(crate) struct NoLonger<Part, D>(PhantomData<(Part, D)>);

impl<Part: Dim, D: Dim> Rule for NoLonger<Part, D> {
    const ERROR: Option<Text> = match (Part::LENGTH, D::LENGTH) {
        (Some(part), Some(length)) if part > length => {
            let text = Text::new("cannot cut a length of ").number(part);
            Some(text.str(" from an axis of length ").number(length))
        }
        _ => None,
    };
}

/// `N` is not zero.
pub(crate) struct ChunkLength<const N: usize>;

impl<const N: usize> Rule for ChunkLength<N> {
    const ERROR: Option<Text> = match N {
        0 => Some(Text::new("cannot cut an axis into chunks of length 0")),
        _ => None,
    };
}

/// `STEP` is not zero.
pub(crate) struct StepLength<const STEP: usize>;

impl<const STEP: usize> Rule for StepLength<STEP> {
    const ERROR: Option<Text> = match STEP {
        0 => Some(Text::new("cannot step along an axis by 0")),
        _ => None,
    };
}

/// `A` and `B` add up to `N`, if both are static.
pub(crate) struct AddsUp<A, B, const N: usize>(PhantomData<(A, B)>);

impl<A: Dim, B: Dim, const N: usize> Rule for AddsUp<A, B, N> {
    const ERROR: Option<Text> = match (A::LENGTH, B::LENGTH) {
        (Some(a), Some(b)) if a.saturating_add(b) != N => {
            let text = Text::new("axes of length ")
                .number(a)
                .str(" and ")
                .number(b);
            Some(
                text.str(" join to ")
                    .number(a.saturating_add(b))
                    .str(", not ")
                    .number(N),
            )
        }
        _ => None,
    };
}

/// Each static axis of `S` has length 1, or that of its counterpart in `R`.
pub(crate) struct Stretches<S, R>(PhantomData<(S, R)>);

impl<S: Shape, R: Shape> Rule for Stretches<S, R> {
    const ERROR: Option<Text> = if stretches(S::LENGTHS, R::LENGTHS) {
        None
    } else {
        let text = Text::new("cannot broadcast ")
            .shape(S::LENGTHS)
            .str(" to ")
            .shape(R::LENGTHS);
        Some(text.str(": counting from the last axis, each length must stay or be 1"))
    };
}

const fn stretches(from: &[Option<usize>], to: &[Option<usize>]) -> bool {
    match (from, to) {
        ([.., Some(from)], [.., Some(to)]) if *from != 1 && *from != *to => false,
        ([from @ .., _], [to @ .., _]) => stretches(from, to),
        _ => from.is_empty(),
    }
}

const fn static_count(lengths: &[Option<usize>]) -> usize {
    match lengths {
        [] => 1,
        [Some(length), rest @ ..] => length.saturating_mul(static_count(rest)),
        [None, rest @ ..] => static_count(rest),
    }
}

const fn is_static(lengths: &[Option<usize>]) -> bool {
    match lengths {
        [] => true,
        [length, rest @ ..] => length.is_some() && is_static(rest),
    }
}

/// Takes `(value, PhantomData<R>)`, checks the rule `R` at `cargo check`, and gives the value.
///
/// A constant used as a pattern is evaluated early, and inference supplies the `R` that a macro
/// cannot name. The constant is declared here because one in the library would never cite the
/// user's line. The compiler refuses a rule that mentions a generic parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __check {
    ($pair:expr) => {
        match $pair {
            (value, rule) => {
                #[derive(::core::cmp::PartialEq)]
                struct Lengths<P>(P);
                impl<R: $crate::__private::Rule> Lengths<::core::marker::PhantomData<R>> {
                    const AGREE: Self = match &R::ERROR {
                        ::core::option::Option::Some(text) => ::core::panic!("{}", text.as_str()),
                        _ => Self(::core::marker::PhantomData),
                    };
                }
                let Lengths::AGREE = Lengths(rule);
                value
            }
        }
    };
}
