//! Asks for the pyo3 conversions. Only the library knows whether its feature `python` is on.

use super::{generics::remove_defaults, model::Input};
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(input: &Input) -> Option<TokenStream> {
    let (root, ident) = (input.root(), input.ident);
    let mut generics = input.generics.clone();
    remove_defaults(&mut generics);
    let (_, arguments, clause) = generics.split_for_impl();
    let (params, predicates) = (&generics.params, clause.map(|clause| &clause.predicates));
    let call = quote! {
        #root::__private::python_conversions!([#params] [#ident #arguments] [#predicates]);
    };
    input.options.no_python.is_none().then_some(call)
}
