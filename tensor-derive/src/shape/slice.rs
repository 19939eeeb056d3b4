//! `slice!(x, [.., 16..240])`.

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Result};
use syn::{Error, Expr, RangeLimits, Token, UnOp};

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    let mut cut = super::tensor_argument(input)?;
    let mut axis = 0isize;
    for entry in input.parse_terminated(|input| input.parse::<Expr>(), Token![,])? {
        let Expr::Range(range) = ungrouped(&entry) else {
            let index = position(&entry)?;
            cut = quote!(#krate::__check!(#cut.__index::<#axis, { #index }>()));
            continue;
        };
        let start = range.start.as_deref().map(position).transpose()?;
        let end = range.end.as_deref().map(position).transpose()?;
        cut = match (start, end) {
            (None, None) => quote!(#cut.__whole::<#axis>()),
            (Some(start), None) => quote!(#cut.__from::<#axis, { #start }, _>()),
            (start, Some(end)) => {
                let start = start.unwrap_or_else(|| quote!(0));
                let end = match range.limits {
                    RangeLimits::HalfOpen(_) => end,
                    RangeLimits::Closed(_) => quote!(usize::saturating_add(#end, 1)),
                };
                let len = quote!(usize::saturating_sub(#end, #start));
                quote!(#krate::__check!(#cut.__range::<#axis, { #start }, { #end }, { #len }>()))
            }
        };
        axis += 1;
    }
    Ok(cut)
}

/// Looks through the invisible brackets around another macro's `$range:expr`.
fn ungrouped(entry: &Expr) -> &Expr {
    match entry {
        Expr::Group(group) => ungrouped(&group.expr),
        entry => entry,
    }
}

fn position(position: &Expr) -> Result<TokenStream> {
    match position {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => Err(Error::new_spanned(
            position,
            "positions in `slice!` count from the start; `flip` reverses an axis",
        )),
        _ if has_variable(position) => Err(Error::new_spanned(
            position,
            "positions in `slice!` are constants, with names in upper case; at run time, \
             use `x.slice::<AXIS>(a..b)`, `x.narrow::<AXIS>(a, dim)` or `x.index_axis::<AXIS>(i)`",
        )),
        _ => Ok(quote!(#position)),
    }
}

/// Whether arithmetic has a name in lower case. rustc would advise making that variable a constant.
fn has_variable(position: &Expr) -> bool {
    match ungrouped(position) {
        Expr::Path(name) => (name.path.get_ident())
            .is_some_and(|name| name.to_string().starts_with(char::is_lowercase)),
        Expr::Binary(both) => has_variable(&both.left) || has_variable(&both.right),
        Expr::Paren(inner) => has_variable(&inner.expr),
        _ => false,
    }
}
