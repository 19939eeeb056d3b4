//! Generates `Data` and `FromData` for `#[tensor(discriminants)]` under `#[derive(Data)]`.
//!
//! The enum passes for an element, its tag, so that a list of it is one array of integers.

use super::{
    Derive,
    description::describe,
    generics::implement,
    model::{Input, Variant},
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

pub fn expand(input: &Input, variants: &[Variant]) -> TokenStream {
    let root = input.root();
    let private = quote!(#root::__private);
    let implement = |path, items| implement(input, input.generics, path, items);
    let values: Vec<_> = variants.iter().map(Variant::with_bindings).collect();
    let tags: Vec<_> = (0..values.len()).map(Literal::usize_unsuffixed).collect();

    let description = describe(Derive::Data, input);
    let coded = quote! {
        fn description() -> #root::Type {
            #description
        }
    };
    let write = quote! {
        const IS_ELEMENT: ::core::primitive::bool = true;

        type Cell = #private::Tag<Self>;

        fn to_cell(&self) -> #private::Tag<Self> {
            #root::Element::from_leaves(match self { #(#values => #tags),* })
        }

        fn data_type() -> #root::Type {
            #private::element_type_as_data::<#private::Tag<Self>>()
        }

        fn to_node(&self) -> #private::Node<'_> {
            #private::element_to_node(#root::Data::to_cell(self))
        }
    };
    let read = quote! {
        fn from_cell(__cell: #private::Tag<Self>) -> Self {
            match ::core::convert::Into::<::core::primitive::usize>::into(#root::Element::into_leaves(__cell)) {
                #(#tags => #values,)*
                _ => #private::not_of_its_type(),
            }
        }

        fn from_node(__node: #private::Node<'_>) -> ::core::result::Result<Self, #root::DataError> {
            #private::element_from_node(__node).map(<Self as #root::FromData>::from_cell)
        }
    };
    let coded = implement(quote!(#private::Coded), coded);
    let write = implement(quote!(#root::Data), write);
    let read =
        (input.options.write_only.is_none()).then(|| implement(quote!(#root::FromData), read));
    quote!(#coded #write #read)
}
