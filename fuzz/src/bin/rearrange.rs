//! `rearrange!`: the first line is the pattern, and the rest its stated lengths.
#![no_main]

#[allow(dead_code, reason = "the other macros come along")]
#[path = "../../../tensor-derive/src/shape/mod.rs"]
mod shape;

#[allow(clippy::duplicate_mod, reason = "it is private to `shape`")]
#[path = "../../../tensor-derive/src/shape/pattern.rs"]
mod pattern;

use pattern::{Group, Pattern};
use proc_macro2::TokenStream;
use quote::quote;

fn side(groups: &[Group]) -> String {
    let group = |names: &Group| format!("({})", names.join(" "));
    groups.iter().map(group).collect()
}

/// Lengths such as `h=2` and `w=(n)`. Other expressions would only test syn.
fn lengths(text: &str) -> TokenStream {
    let length = |word: &str| {
        let (name, value) = word.split_once('=')?;
        let name: syn::Ident = syn::parse_str(name.get(..name.len().min(8))?).ok()?;
        Some(match value.parse::<usize>() {
            Ok(value) => quote!(, #name = #value),
            Err(_) => quote!(, #name = (n)),
        })
    };
    text.split_whitespace().filter_map(length).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (text, stated) = text.split_once('\n').unwrap_or((text, ""));
    if let Ok(parsed) = Pattern::parse(text, false) {
        let written = format!("{} -> {}", side(&parsed.from), side(&parsed.to));
        assert_eq!(Pattern::parse(&written, false), Ok(parsed));
    }
    let stated = lengths(stated);
    let output = shape::expand(
        quote!(tensor, (x), #text #stated),
        shape::rearrange::generate,
    );
    syn::parse2::<syn::Expr>(output).expect("an expansion or an error is an expression");
});
