//! Every refusal that needs more than one attribute to see. The generators assume good input.

use super::{
    Derive, Errors,
    generics::mentions,
    model::{Body, Fields, Input, Role, Style, Variant},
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
    discriminants(input)?;
    no_recursion(input)?;
    no_borrowing(derive, input)
}

/// A code is all that is stored, so it needs a scalar type and must be the whole value.
fn discriminants(input: &Input) -> Result<()> {
    let Some(word) = &input.options.discriminants else {
        return Ok(());
    };
    let Body::Enum(variants) = &input.body else {
        let message = "only an enum has discriminants; remove `discriminants`";
        return Err(Error::new_spanned(word, message));
    };
    if let Some(variant) = variants.iter().find(|v| !v.fields.list.is_empty()) {
        let message = "`discriminants` stores one integer, which leaves no room for this variant's \
                       fields; remove the fields or the attribute";
        return Err(Error::new_spanned(variant.ident, message));
    }
    if let Some(extra) = variants.get(MAX_VARIANTS) {
        let message =
            format!("`discriminants` takes at most {MAX_VARIANTS} variants; store an integer");
        return Err(Error::new_spanned(extra.ident, message));
    }
    match &input.repr {
        None => Err(Error::new_spanned(
            word,
            "`discriminants` needs the type of the integers; add one, as in `#[repr(u16)]`",
        )),
        Some(repr) if matches!(&repr.to_string()[1..], "8" | "16" | "32" | "64") => Ok(()),
        Some(repr) => Err(Error::new_spanned(
            repr,
            format!("files have no `{repr}`; use an integer of 8, 16, 32 or 64 bits"),
        )),
    }
}

/// Formats lay a value out from its type alone, so the type must be finite.
fn no_recursion(input: &Input) -> Result<()> {
    let mut types = input.stored_fields().into_iter().map(|field| field.ty);
    match types.find_map(|ty| find_type(ty.to_token_stream(), input.ident)) {
        Some(mention) => Err(Error::new_spanned(
            mention,
            "a recursive type has no fixed layout; keep the nodes in a list and link them by index",
        )),
        None => Ok(()),
    }
}

/// Finds `name`, but not in a longer path such as `other::Name`, `Name::LEN` or `<Name as T>::X`.
fn find_type(tokens: TokenStream, name: &Ident) -> Option<Ident> {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_colon = |at| matches!(tokens.get(at), Some(TokenTree::Punct(p)) if p.as_char() == ':');
    tokens
        .iter()
        .enumerate()
        .find_map(|(at, token)| match token {
            TokenTree::Group(group) => find_type(group.stream(), name),
            TokenTree::Ident(ident) if ident == name => {
                let in_path =
                    is_colon(at.wrapping_sub(1)) || is_colon(at + 1) || is_qualifier(&tokens, at);
                // In `Shape![dyn Name]` the type only names a length.
                let is_label =
                    matches!(&tokens[..at], [.., TokenTree::Ident(word)] if word == "dyn");
                (!in_path && !is_label).then(|| ident.clone())
            }
            _ => None,
        })
}

/// Whether the type that starts at `at` is the `T` of `<T>::X` or of `<T as Trait>::X`.
fn is_qualifier(tokens: &[TokenTree], at: usize) -> bool {
    let is =
        |token: &TokenTree, symbol| matches!(token, TokenTree::Punct(p) if p.as_char() == symbol);
    // A `<` that follows a name opens that name's arguments.
    match &tokens[..at] {
        [.., TokenTree::Ident(_), _] => false,
        [.., before, open] => is(open, '<') && !is(before, ':'),
        [open] => is(open, '<'),
        [] => false,
    }
}

/// What is read from a file or a tensor has nothing to borrow from.
fn no_borrowing(derive: Derive, input: &Input) -> Result<()> {
    let stored = input.stored_fields();
    let is_stored =
        |name| (stored.iter()).any(|field| mentions(field.ty.to_token_stream(), &[name]));
    let mut lifetimes = input.generics.lifetimes();
    let borrowed =
        lifetimes.find(|one| derive == Derive::Element || is_stored(&one.lifetime.ident));
    let Some(lifetime) = borrowed else {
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
    if let Some(default) = &input.options.default {
        match &input.body {
            Body::Enum(_) => errors.at(
                &default.word,
                "`default` fills in a struct's fields; put it on the field that holds this enum",
            ),
            Body::Struct(fields)
                if fields.style == Style::Newtype && fields.columns().len() == 1 =>
            {
                errors.at(&default.word, nameless("default"));
            }
            Body::Struct(_) => {}
        }
    }
    for fields in input.records() {
        absences(derive, fields, errors);
    }
}

/// A field that a file lacks has one meaning, and needs a name to be lacking under.
fn absences(derive: Derive, fields: &Fields, errors: &mut Errors) {
    let is_newtype = fields.style == Style::Newtype;
    for field in &fields.list {
        let options = &field.options;
        match (&options.optional, &options.default) {
            (Some(word), _) if derive == Derive::Element => errors.at(
                word,
                "all cells of a tensor have the same columns, so none is `optional`; remove it, \
                 and the `Option` is stored with a tag",
            ),
            (Some(word), _) if options.skip.is_some() => errors.at(
                word,
                "a skipped field is never in a file; remove `optional` or `skip`",
            ),
            (Some(word), Some(_)) => errors.at(
                word,
                "an optional field that a file lacks is `None`; remove `optional` or `default`",
            ),
            (Some(word), None) if is_newtype => errors.at(word, nameless("optional")),
            (None, Some(default)) if is_newtype && field.role == Role::Stored => {
                errors.at(&default.word, nameless("default"));
            }
            _ => {}
        }
    }
}

fn nameless(word: &str) -> String {
    format!(
        "a newtype's only field has no name for a file to lack; name the field, or remove `{word}`"
    )
}

/// Formats tell fields and variants apart by their outside names alone.
pub fn names(input: &Input, errors: &mut Errors) {
    match &input.body {
        Body::Struct(fields) => field_names(fields, errors),
        Body::Enum(variants) => {
            distinct("variant", variants.iter().map(|v| &v.name), errors);
            variant_aliases(variants, errors);
            for variant in variants {
                field_names(&variant.fields, errors);
            }
        }
    }
}

/// A stored name must lead to one variant. Two fields may well share an array.
fn variant_aliases(variants: &[Variant], errors: &mut Errors) {
    for (index, variant) in variants.iter().enumerate() {
        for alias in &variant.aliases {
            let name = alias.value();
            let has_it = |&(at, other): &(usize, &Variant)| {
                (at != index && other.name.value() == name)
                    || (at < index && other.aliases.iter().any(|one| one.value() == name))
            };
            if let Some((_, other)) = variants.iter().enumerate().find(has_it) {
                let other = other.ident;
                errors.at(
                    alias,
                    format!("`{name}` already means the variant `{other}`; remove this alias"),
                );
            }
        }
    }
}

fn field_names(fields: &Fields, errors: &mut Errors) {
    distinct(
        "field",
        fields.stored().into_iter().map(|f| &f.name),
        errors,
    );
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
