//! Impls for a type that was refused, so that its uses cause no further errors. They never run,
//! since a compile error comes with them.

use super::{
    Derive, element,
    generics::{element_supertraits, implement, require},
    model::Input,
};
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(derive: Derive, input: &Input) -> TokenStream {
    match derive {
        Derive::Element => element(input),
        Derive::Data => data(input),
    }
}

fn element(input: &Input) -> TokenStream {
    let root = input.root();
    let mut generics = input.generics.clone();
    require(&mut generics, element_supertraits());
    let items = quote! {
        type Leaves = ();
        fn element_type() -> #root::Type { ::core::unreachable!() }
        fn into_leaves(self) {}
        fn from_leaves(_: ()) -> Self { ::core::unreachable!() }
    };
    let element = implement(input, &generics, quote!(#root::Element), items);
    let data = element::as_data(input, &generics);
    quote!(#element #data)
}

fn data(input: &Input) -> TokenStream {
    let root = input.root();
    let write = quote! {
        type Cell = ();
        fn data_type() -> #root::Type { ::core::unreachable!() }
        fn to_node(&self) -> #root::__private::Node<'_> { ::core::unreachable!() }
    };
    let read = quote! {
        fn from_node(_: #root::__private::Node<'_>) -> ::core::result::Result<Self, #root::DataError> {
            ::core::unreachable!()
        }
    };
    let write = implement(input, input.generics, quote!(#root::Data), write);
    let read = implement(input, input.generics, quote!(#root::FromData), read);
    quote!(#write #read)
}
