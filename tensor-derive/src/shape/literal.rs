//! `tensor![[1, 2], [3, 4]]`.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser, Result};
use syn::{Error, Expr, Token};

const MAX_RANK: usize = 8;

/// One axis's length: counted, or the `N` of `[value; N]`.
enum Length {
    Known(usize),
    Expression(TokenStream),
}

pub(crate) fn generate(krate: &TokenTree, input: ParseStream) -> Result<TokenStream> {
    let rows: TokenStream = input.parse()?;
    let lengths = measure(rows.clone(), 1)?
        .into_iter()
        .map(|length| match length {
            Length::Known(length) => quote!(#length),
            Length::Expression(length) => quote!({ #length }),
        });
    Ok(quote! {
        <#krate::Tensor<_, (#(#krate::Const<#lengths>,)*)> as ::core::convert::From<_>>::from([#rows])
    })
}

/// The lengths of what stands between a pair of brackets.
fn measure(inside: TokenStream, depth: usize) -> Result<Vec<Length>> {
    let (items, length) = items.parse2(inside)?;
    let mut lengths = vec![length];
    for (index, item) in items.iter().enumerate() {
        let inner = match row(item) {
            Some(_) if depth == MAX_RANK => {
                return Err(Error::new_spanned(item, "a tensor has at most eight axes"));
            }
            Some(inside) => measure(inside, depth + 1)?,
            None => Vec::new(),
        };
        if index == 0 {
            lengths.extend(inner);
        } else if !agree(&lengths[1..], &inner) {
            let (first, this) = (describe(&lengths[1..]), describe(&inner));
            let message = format!("this tensor is ragged: item {index} {this}, but item 0 {first}");
            return Err(Error::new_spanned(item, message));
        }
    }
    Ok(lengths)
}

fn items(input: ParseStream) -> Result<(Vec<Expr>, Length)> {
    let mut items = Vec::new();
    while !input.is_empty() {
        items.push(input.parse()?);
        if items.len() == 1 && input.parse::<Option<Token![;]>>()?.is_some() {
            let length: TokenStream = input.parse()?;
            let known = syn::parse2::<syn::LitInt>(length.clone()).and_then(|n| n.base10_parse());
            return Ok((
                items,
                known.map_or(Length::Expression(length), Length::Known),
            ));
        }
        if !input.is_empty() {
            input.parse::<Token![,]>()?;
        }
    }
    let length = Length::Known(items.len());
    Ok((items, length))
}

/// What is inside the item, if it is a pair of brackets.
fn row(item: &Expr) -> Option<TokenStream> {
    if let Expr::Group(group) = item {
        return row(&group.expr);
    }
    let mut trees = item.to_token_stream().into_iter();
    match (trees.next()?, trees.next()) {
        (TokenTree::Group(group), None) if group.delimiter() == Delimiter::Bracket => {
            Some(group.stream())
        }
        _ => None,
    }
}

/// Lengths that are expressions are left for the compiler to compare.
fn agree(first: &[Length], other: &[Length]) -> bool {
    let differ = |pair| matches!(pair, (&Length::Known(a), &Length::Known(b)) if a != b);
    first.len() == other.len() && !first.iter().zip(other).any(differ)
}

fn describe(lengths: &[Length]) -> String {
    let each = lengths.iter().map(|length| match length {
        Length::Known(length) => length.to_string(),
        Length::Expression(length) => length.to_string(),
    });
    match &each.collect::<Vec<_>>()[..] {
        [] => "is a single value".into(),
        [length] => format!("has length {length}"),
        lengths => format!("has the shape [{}]", lengths.join(", ")),
    }
}
