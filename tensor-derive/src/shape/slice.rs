//! `slice!(x, [.., 16..240])`.

use Position::{FromEnd, FromStart};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Result};
use syn::{Error, Expr, ExprRange, RangeLimits, Token, UnOp};

/// A constant position along an axis.
enum Position {
    FromStart(TokenStream),
    /// What follows the minus sign.
    FromEnd(TokenStream),
}

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    let mut cut = super::tensor_argument(input)?;
    let mut axis = 0isize;
    for entry in input.parse_terminated(|input| input.parse::<Expr>(), Token![,])? {
        if let Expr::Range(range) = ungrouped(&entry) {
            cut = keep_range(krate, &cut, axis, range)?;
            axis += 1;
            continue;
        }
        cut = match position(&entry)? {
            FromStart(index) => quote!(#krate::__check!(#cut.__index::<#axis, { #index }>())),
            FromEnd(back) => quote!(#krate::__check!(#cut.__index_back::<#axis, { #back }>())),
        };
    }
    Ok(cut)
}

fn keep_range(
    krate: &TokenTree,
    cut: &TokenStream,
    axis: isize,
    range: &ExprRange,
) -> Result<TokenStream> {
    let start = range.start.as_deref().map(position).transpose()?;
    let end = range.end.as_deref().map(position).transpose()?;
    let end = match (end, range.limits) {
        (Some(FromStart(last)), RangeLimits::Closed(_)) => {
            Some(FromStart(quote!(usize::saturating_add(#last, 1))))
        }
        (Some(FromEnd(last)), RangeLimits::Closed(_)) => Some(FromEnd(quote!(
            usize::checked_sub(#last, 1).expect("the index -0 is past the end: the last is -1")
        ))),
        (end, _) => end,
    };
    let (start, end) = match (start, end) {
        (None, None) => return Ok(quote!(#cut.__whole::<#axis>())),
        (Some(FromStart(start)), None) => return Ok(quote!(#cut.__from::<#axis, { #start }, _>())),
        (start, end) => (
            start.unwrap_or_else(|| FromStart(quote!(0))),
            end.unwrap_or_else(|| FromEnd(quote!(0))),
        ),
    };
    Ok(match (start, end) {
        (FromStart(start), FromStart(end)) => {
            let len = quote!(usize::saturating_sub(#end, #start));
            quote!(#krate::__check!(#cut.__range::<#axis, { #start }, { #end }, { #len }>()))
        }
        (FromStart(start), FromEnd(back)) => {
            quote!(#cut.__trim::<#axis, { #start }, { #back }, _>())
        }
        (FromEnd(from), FromEnd(to)) => {
            let len = quote!(usize::saturating_sub(#from, #to));
            quote!(#krate::__check!(#cut.__range_back::<#axis, { #from }, { #to }, { #len }>()))
        }
        (FromEnd(_), FromStart(_)) => {
            let message = "a range that starts with a minus sign counts its end from the back too: \
                           write `-3..-1` or `-3..`";
            return Err(Error::new_spanned(range, message));
        }
    })
}

/// Looks through the invisible brackets around another macro's `$range:expr`.
fn ungrouped(entry: &Expr) -> &Expr {
    match entry {
        Expr::Group(group) => ungrouped(&group.expr),
        entry => entry,
    }
}

fn position(position: &Expr) -> Result<Position> {
    if has_variable(position) {
        return Err(Error::new_spanned(
            position,
            "positions in `slice!` are constants, with names in upper case; at run time, \
             use `x.slice::<AXIS>(a..b)`, `x.narrow::<AXIS>(a, dim)` or `x.index_axis::<AXIS>(i)`",
        ));
    }
    Ok(match ungrouped(position) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => FromEnd(match &*unary.expr {
            // The brackets of `-(N + 1)` would be reported as needless without the sign.
            Expr::Paren(back) => back.expr.to_token_stream(),
            back => back.to_token_stream(),
        }),
        _ => FromStart(position.to_token_stream()),
    })
}

/// Whether arithmetic has a name in lower case. rustc would advise making that variable a constant.
fn has_variable(position: &Expr) -> bool {
    match ungrouped(position) {
        Expr::Path(name) => (name.path.get_ident())
            .is_some_and(|name| name.to_string().starts_with(char::is_lowercase)),
        Expr::Binary(both) => has_variable(&both.left) || has_variable(&both.right),
        Expr::Unary(inner) => has_variable(&inner.expr),
        Expr::Paren(inner) => has_variable(&inner.expr),
        _ => false,
    }
}
