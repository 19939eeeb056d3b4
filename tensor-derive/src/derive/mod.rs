//! The derives of `Element`, `Data` and `Params`: parse into a model, validate, generate.

mod attributes;
mod codes;
mod data;
mod defaults;
mod description;
mod element;
mod fallback;
mod fields;
mod generics;
mod model;
mod pairs;
pub mod params;
mod python;
mod receiver;
mod validate;
mod variants;

use model::Input;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use std::fmt::Display;
use syn::DeriveInput;

/// Which derive is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Derive {
    Element,
    Data,
}

pub fn expand(derive: Derive, item: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let item = &receiver::spelled_out(item);
    let input = Input::parse(item, &mut errors);
    validate::names(&input, &mut errors);
    validate::options(derive, &input, &mut errors);

    // A slip in a name or an attribute still gets the real impls, so it causes no second error.
    let output = match (validate::structure(derive, item, &input), derive) {
        (Ok(()), Derive::Element) => element::expand(&input),
        (Ok(()), Derive::Data) => data::expand(&input),
        (Err(error), _) => {
            errors.push(error);
            fallback::expand(derive, &input)
        }
    };
    let python = errors.0.is_empty().then(|| python::expand(&input));
    let errors = errors.0.into_iter().map(syn::Error::into_compile_error);
    quote!(#(#errors)* #output #python)
}

/// Gathers mistakes, so that one compilation reports them all.
#[derive(Default)]
struct Errors(Vec<syn::Error>);

impl Errors {
    fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    fn at(&mut self, tokens: impl ToTokens, message: impl Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }
}

#[cfg(test)]
mod tests;
