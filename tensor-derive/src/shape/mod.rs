//! The macros over shapes. Each is called through a `macro_rules!` in `tensor`, which passes
//! `$crate` first, so they work under any name for the crate.

pub(crate) mod einsum;
pub(crate) mod lengths;
pub(crate) mod literal;
mod pattern;
pub(crate) mod rearrange;
pub(crate) mod slice;
mod subscripts;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::Token;
use syn::parse::{ParseStream, Parser, Result};

/// Runs a macro on what follows `$crate,`. A mistake becomes one error, in place of an expression.
pub(crate) fn expand(
    input: TokenStream,
    generate: fn(&TokenTree, ParseStream) -> Result<TokenStream>,
) -> TokenStream {
    let parse = |input: ParseStream| generate(&argument(input)?, input);
    parse
        .parse2(input)
        .unwrap_or_else(syn::Error::into_compile_error)
}

/// One token tree, and the comma after it.
fn argument(input: ParseStream) -> Result<TokenTree> {
    let tree = input.parse()?;
    input.parse::<Token![,]>()?;
    Ok(tree)
}

/// The tensor that a macro works on, out of the brackets that keep it in one piece.
fn tensor_argument(input: ParseStream) -> Result<TokenStream> {
    Ok(match argument(input)? {
        TokenTree::Group(group) => group.stream(),
        tree => tree.into(),
    })
}

/// A variable that the user's expressions cannot see.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}
