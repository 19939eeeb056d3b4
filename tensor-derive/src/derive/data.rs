//! Generates `Data` and `FromData`, which convert a value to and from a tree of nodes.

use super::{
    description::describe,
    generics::{bounded, implement},
    model::{Body, Fields, Input, Style},
};
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(input: &Input) -> TokenStream {
    let write = write(input);
    let read = input.options.write_only.is_none().then(|| read(input));
    quote!(#write #read)
}

fn write(input: &Input) -> TokenStream {
    let root = input.root();
    let description = describe(input, &|field| {
        let ty = field.ty;
        quote!(<#ty as #root::Data>::data_type())
    });
    let arms = match &input.body {
        Body::Struct(fields) => {
            let (value, node) = (fields.with_bindings(quote!(Self)), to_node(fields, &root));
            quote!(#value => #node)
        }
        Body::Enum(variants) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (value, payload) = (variant.with_bindings(), to_node(&variant.fields, &root));
                quote!(#value => #root::__private::Node::variant(#index, #payload))
            });
            quote!(#(#arms),*)
        }
    };
    let types = input.all_fields().into_iter().map(|field| field.ty);
    let items = quote! {
        const MUST_NOT_BE_RECURSIVE: () = {
            #(let () = <#types as #root::Data>::MUST_NOT_BE_RECURSIVE;)*
        };

        type Cell = ();

        fn data_type() -> #root::Type {
            #description
        }

        fn to_node(&self) -> #root::__private::Node<'_> {
            match self { #arms }
        }
    };
    let path = quote!(#root::Data);
    implement(input, &bounded(input, &path), path, items)
}

fn to_node(fields: &Fields, root: &TokenStream) -> TokenStream {
    let nodes = fields.list.iter().map(|field| {
        let (ty, binding) = (field.ty, &field.binding);
        quote!(<#ty as #root::Data>::to_node(#binding))
    });
    match fields.style {
        Style::Newtype => quote!(#(#nodes)*),
        _ => quote!(#root::__private::Node::record([#(#nodes),*])),
    }
}

fn read(input: &Input) -> TokenStream {
    let root = input.root();
    let body = match &input.body {
        Body::Struct(fields) => from_node(fields, quote!(Self), &root),
        Body::Enum(variants) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (ident, name) = (variant.ident, &variant.name);
                let value = from_node(&variant.fields, quote!(Self::#ident), &root);
                quote!((#index, __node) => #root::__private::within(#name, || { #value }))
            });
            quote! {
                match __node.into_variant() {
                    #(#arms,)*
                    _ => #root::__private::not_of_its_type(),
                }
            }
        }
    };
    let items = quote! {
        fn from_node(
            __node: #root::__private::Node<'_>,
        ) -> ::core::result::Result<Self, #root::DataError> {
            use #root::__private::AlreadyRefused as _;
            #body
        }
    };
    let path = quote!(#root::FromData);
    implement(input, &bounded(input, &path), path, items)
}

/// Statements that make `path { .. }` of `__node`.
fn from_node(fields: &Fields, path: TokenStream, root: &TokenStream) -> TokenStream {
    let bindings = fields.list.iter().map(|field| &field.binding);
    let split = match fields.style {
        Style::Newtype => quote!(let #(#bindings)* = __node;),
        _ => quote!(let [#(#bindings),*] = __node.into_fields();),
    };
    let values = fields.list.iter().map(|field| {
        let (member, name, ty, binding) = (&field.member, &field.name, field.ty, &field.binding);
        let value = quote!(#root::__private::IfAccepted::<#ty>::read::<#ty>(#binding));
        match fields.style {
            Style::Newtype => quote!(#member: #value?),
            _ => quote!(#member: #root::__private::within(#name, || #value)?),
        }
    });
    quote!(#split ::core::result::Result::Ok(#path { #(#values),* }))
}
