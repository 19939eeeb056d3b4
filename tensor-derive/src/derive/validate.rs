//! Every refusal that needs more than one attribute to see. The generators assume good input.

use super::{
    Derive, Errors,
    model::{Body, Fields, Input},
};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::HashSet;
use syn::{DeriveInput, Error, Ident, LitStr, Result};

/// An element's tag is one byte.
const MAX_VARIANTS: usize = 256;

/// Refuses the types for which no impl can be written.
pub fn structure(derive: Derive, item: &DeriveInput, input: &Input) -> Result<()> {
    if let syn::Data::Union(data) = &item.data {
        let message = "a union does not know which field it holds; use an enum";
        return Err(Error::new_spanned(data.union_token, message));
    }
    if let Body::Enum(variants) = &input.body {
        if variants.is_empty() {
            let message = "an enum without variants has no value to store; add a variant";
            return Err(Error::new_spanned(input.ident, message));
        }
        if let (Derive::Element, Some(extra)) = (derive, variants.get(MAX_VARIANTS)) {
            let message = format!("an element has at most {MAX_VARIANTS} variants; nest two enums");
            return Err(Error::new_spanned(extra.ident, message));
        }
    }
    no_recursion(input)?;
    no_borrowing(derive, input)
}

/// Formats lay a value out from its type alone, so the type must be finite.
fn no_recursion(input: &Input) -> Result<()> {
    let mut types = input.all_fields().into_iter().map(|field| field.ty);
    match types.find_map(|ty| find_type(ty.to_token_stream(), input.ident)) {
        Some(mention) => Err(Error::new_spanned(
            mention,
            "a recursive type has no fixed layout; keep the nodes in a list and link them by index",
        )),
        None => Ok(()),
    }
}

/// Finds `name` or `Self`, but not in a longer path: `other::Name` and `Self::LEN` are not it.
fn find_type(tokens: TokenStream, name: &Ident) -> Option<Ident> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_colon = |at| matches!(tokens.get(at), Some(TokenTree::Punct(p)) if p.as_char() == ':');
    tokens
        .iter()
        .enumerate()
        .find_map(|(at, token)| match token {
            TokenTree::Group(group) => find_type(group.stream(), name),
            TokenTree::Ident(ident) if ident == name || ident == "Self" => {
                let in_path = is_colon(at.wrapping_sub(1)) || is_colon(at + 1);
                // In `Shape![dyn Name]` the type only names a length.
                let is_label =
                    matches!(&tokens[..at], [.., TokenTree::Ident(word)] if word == "dyn");
                (!in_path && !is_label).then(|| ident.clone())
            }
            _ => None,
        })
}

/// What is read from a file or a tensor has nothing to borrow from.
fn no_borrowing(derive: Derive, input: &Input) -> Result<()> {
    let Some(lifetime) = input.generics.lifetimes().next() else {
        return Ok(());
    };
    let message = match derive {
        Derive::Data if input.options.write_only.is_some() => return Ok(()),
        Derive::Data => "a type that borrows cannot be read; add `#[tensor(write_only)]`",
        Derive::Element => "an element cannot borrow; store the value, or an index to it",
    };
    Err(Error::new_spanned(lifetime, message))
}

pub fn options(derive: Derive, input: &Input, errors: &mut Errors) {
    if let (Derive::Element, Some(word)) = (derive, &input.options.write_only) {
        errors.at(word, "every element can be read; remove `write_only`");
    }
}

/// Formats tell fields and variants apart by their outside names alone.
pub fn names(input: &Input, errors: &mut Errors) {
    match &input.body {
        Body::Struct(fields) => field_names(fields, errors),
        Body::Enum(variants) => {
            distinct("variant", variants.iter().map(|v| &v.name), errors);
            for variant in variants {
                field_names(&variant.fields, errors);
            }
        }
    }
}

fn field_names(fields: &Fields, errors: &mut Errors) {
    distinct("field", fields.list.iter().map(|f| &f.name), errors);
}

fn distinct<'a>(what: &str, names: impl Iterator<Item = &'a LitStr>, errors: &mut Errors) {
    let remedy = "give it another with `#[tensor(rename = \"..\")]`";
    let mut seen = HashSet::new();
    for token in names {
        let name = token.value();
        if name.is_empty() {
            errors.at(token, format!("this {what} has an empty name; {remedy}"));
        } else if let Some(name) = seen.replace(name) {
            errors.at(
                token,
                format!("an earlier {what} has the name `{name}`; {remedy}"),
            );
        }
    }
}
