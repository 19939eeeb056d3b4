//! The pattern of `einsum!`, with as many operands as it has.
#![no_main]

#[allow(dead_code, reason = "the other macros come along")]
#[path = "../../../tensor-derive/src/shape/mod.rs"]
mod shape;

#[allow(clippy::duplicate_mod, reason = "it is private to `shape`")]
#[path = "../../../tensor-derive/src/shape/subscripts.rs"]
mod subscripts;

use quote::quote;
use subscripts::Subscripts;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = Subscripts::parse(text);
    if let Ok(Subscripts { operands, result }) = &parsed {
        for (at, name) in result.iter().enumerate() {
            assert!(operands.concat().contains(name) && !result[..at].contains(name));
        }
    }
    let operands = vec![quote!(, x); parsed.as_ref().map_or(1, |parsed| parsed.operands.len())];
    let output = shape::expand(quote!(tensor, #text #(#operands)*), shape::einsum::generate);
    assert!(parsed.is_ok() || output.to_string().contains("compile_error"));
    syn::parse2::<syn::Expr>(output).expect("an expansion or an error is an expression");
});
