//! The value of a field that a file does not hold.

use super::{
    attributes::Fallback,
    generics::{is_generic, require},
    model::{Body, Field, Input, Role, Style},
};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{ExprPath, Generics, parse_quote, spanned::Spanned};

/// Where a default comes from. Without a function, that is the trait `Default`.
enum Source<'a> {
    Field(Option<&'a ExprPath>),
    Struct(&'a Fallback),
}

fn source<'a>(input: &'a Input, field: &'a Field) -> Option<Source<'a>> {
    let of_struct = match (&input.body, field.role) {
        // A newtype's field has no name of its own that a file could lack.
        (Body::Struct(fields), Role::Stored) if fields.style == Style::Newtype => None,
        (Body::Struct(_), _) => input.options.default.as_ref(),
        (Body::Enum(_), _) => None,
    };
    match (field.role, &field.options.default, of_struct) {
        (Role::Optional | Role::Marker, ..) | (Role::Stored, None, None) => None,
        (_, Some(own), _) => Some(Source::Field(own.function.as_ref())),
        (_, None, Some(whole)) => Some(Source::Struct(whole)),
        (Role::Skipped, None, None) => Some(Source::Field(None)),
    }
}

/// An expression for the default of `field`, if it has one. A skipped field always does.
pub fn value(input: &Input, field: &Field) -> Option<TokenStream> {
    let (ty, member) = (field.ty, &field.member);
    Some(match source(input, field)? {
        Source::Field(Some(function)) => call(function, ty),
        Source::Field(None) => quote!(<#ty as ::core::default::Default>::default()),
        Source::Struct(Fallback { word, function }) => {
            let own = Ident::new("Self", word.span());
            let whole = match function {
                Some(function) => call(function, own),
                None => quote!(<#own as ::core::default::Default>::default()),
            };
            quote!(#whole.#member)
        }
    })
}

/// A result of another type gives the same error wherever this stands, so rustc shows only one.
fn call(function: &ExprPath, ty: impl ToTokens) -> TokenStream {
    let call = quote_spanned!(function.span()=> #function());
    quote!(({ let __default: #ty = #call; __default }))
}

/// Adds the bounds that the defaults of `fields` need.
pub fn require_for(input: &Input, fields: &[&Field], generics: &mut Generics) {
    for field in fields {
        let ty = match source(input, field) {
            Some(Source::Field(None)) if is_generic(input, field.ty) => field.ty.clone(),
            Some(Source::Struct(Fallback { function: None, .. }))
                if !input.generics.params.is_empty() =>
            {
                parse_quote!(Self)
            }
            _ => continue,
        };
        require(generics, parse_quote!(#ty: ::core::default::Default));
    }
}
