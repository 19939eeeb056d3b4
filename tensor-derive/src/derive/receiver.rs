//! Spells out `Self`, which would mean another type, or none, in the items that are generated.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Data, DeriveInput, parse::Parse};

/// `item`, with its own name in place of `Self` in its bounds and in the types of its fields.
pub fn spelled_out(item: &DeriveInput) -> DeriveInput {
    let mut copy = item.clone();
    (copy.generics.params.iter_mut()).for_each(|param| rewrite(param, item));
    (copy.generics.where_clause.iter_mut()).for_each(|clause| rewrite(clause, item));
    let fields: Vec<_> = match &mut copy.data {
        Data::Struct(data) => data.fields.iter_mut().collect(),
        Data::Enum(data) => (data.variants.iter_mut().flat_map(|v| &mut v.fields)).collect(),
        Data::Union(_) => Vec::new(),
    };
    for field in fields {
        rewrite(&mut field.ty, item);
    }
    copy
}

fn rewrite<T: Parse + ToTokens>(syntax: &mut T, item: &DeriveInput) {
    if let Some(Ok(rewritten)) = replace(syntax.to_token_stream(), item).map(syn::parse2) {
        *syntax = rewritten;
    }
}

/// `None` if there is no `Self`. It looks at tokens, so that it sees into macros such as `Shape!`.
fn replace(tokens: TokenStream, item: &DeriveInput) -> Option<TokenStream> {
    let (mut output, mut changed) = (TokenStream::new(), false);
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let replacement = match &token {
            TokenTree::Ident(word) if word == "Self" => {
                let mut name = item.ident.clone();
                name.set_span(name.span().located_at(word.span()));
                let (_, arguments, _) = item.generics.split_for_impl();
                let turbofish = arguments.as_turbofish();
                Some(match tokens.peek() {
                    Some(TokenTree::Punct(next)) if next.as_char() == ':' => {
                        quote!(#name #turbofish)
                    }
                    _ => quote!(#name #arguments),
                })
            }
            TokenTree::Group(group) => replace(group.stream(), item).map(|inner| {
                let mut rewritten = Group::new(group.delimiter(), inner);
                rewritten.set_span(group.span());
                rewritten.into_token_stream()
            }),
            _ => None,
        };
        changed |= replacement.is_some();
        output.extend(replacement.unwrap_or_else(|| token.into()));
    }
    changed.then_some(output)
}
