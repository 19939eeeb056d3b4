//! The table of lengths that the compiler can compute with.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

/// Calls the macro `callback` with `length number,` for each length, where `number` is its
/// typenum type. Each entry costs every user build time, so beyond 1024 only round ones are here.
pub(crate) fn table(callback: &Ident) -> TokenStream {
    let lengths: BTreeSet<u32> = (0..=1024)
        .chain((0..=2048).step_by(8))
        .chain((0..=16384).step_by(128))
        .chain((0..=30).map(|exponent| 1 << exponent))
        // Half the spectrum of a power of two.
        .chain((10..=24).map(|exponent| (1 << exponent) + 1))
        .chain((0..=9).map(|exponent| 10u32.pow(exponent)))
        .collect();
    let entries = lengths.into_iter().map(|length| {
        let (literal, number) = (Literal::u32_unsuffixed(length), binary(length));
        quote!(#literal #number,)
    });
    quote!(#callback! { #(#entries)* })
}

fn binary(number: u32) -> TokenStream {
    if number == 0 {
        return quote!(UTerm);
    }
    let high = binary(number / 2);
    let low = if number % 2 == 1 {
        quote!(B1)
    } else {
        quote!(B0)
    };
    quote!(UInt<#high, #low>)
}
