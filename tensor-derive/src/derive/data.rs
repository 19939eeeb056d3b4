//! Generates `Data` and `FromData`, which convert a value to and from a tree of nodes.

use super::{
    Derive, codes, defaults,
    description::describe,
    generics::{bounded, implement},
    model::{Body, Field, Fields, Input, Role, Style},
};
use proc_macro2::TokenStream;
use quote::quote;

pub fn expand(input: &Input) -> TokenStream {
    if let (Body::Enum(variants), Some(_)) = (&input.body, input.code_type()) {
        return codes::expand(input, variants);
    }
    let write = write(input);
    let read = input.options.write_only.is_none().then(|| read(input));
    quote!(#write #read)
}

/// The trait through which a stored field is described and written.
pub fn writer(input: &Input, field: &Field) -> TokenStream {
    let root = input.root();
    match field.role {
        Role::Optional => quote!(#root::__private::Optional),
        _ => quote!(#root::Data),
    }
}

fn write(input: &Input) -> TokenStream {
    let root = input.root();
    let description = describe(Derive::Data, input);
    let arms = match &input.body {
        Body::Struct(fields) => {
            let (value, node) = (fields.with_bindings(quote!(Self)), to_node(input, fields));
            quote!(#value => #node)
        }
        Body::Enum(variants) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (value, payload) = (variant.with_bindings(), to_node(input, &variant.fields));
                quote!(#value => #root::__private::Node::variant(#index, #payload))
            });
            quote!(#(#arms),*)
        }
    };
    let stored = input.stored_fields();
    let types = stored.iter().map(|field| field.ty);
    let writers = stored.iter().map(|field| writer(input, field));
    let items = quote! {
        const MUST_NOT_BE_RECURSIVE: () = {
            #(let () = <#types as #writers>::MUST_NOT_BE_RECURSIVE;)*
        };

        type Cell = ();

        fn data_type() -> #root::Type {
            #description
        }

        fn to_node(&self) -> #root::__private::Node<'_> {
            match self { #arms }
        }
    };
    let mut generics = bounded(input, &stored, |field| writer(input, field));
    if input.options.write_only.is_none() {
        defaults::require_for(input, &stored, &mut generics);
    }
    implement(input, &generics, quote!(#root::Data), items)
}

fn to_node(input: &Input, fields: &Fields) -> TokenStream {
    let root = input.root();
    let nodes = fields.stored().into_iter().map(|field| {
        let (ty, writer, binding) = (field.ty, writer(input, field), &field.binding);
        quote!(<#ty as #writer>::to_node(#binding))
    });
    match fields.style {
        Style::Newtype => quote!(#(#nodes)*),
        _ => quote!(#root::__private::Node::record([#(#nodes),*])),
    }
}

fn read(input: &Input) -> TokenStream {
    let root = input.root();
    let body = match &input.body {
        Body::Struct(fields) => from_node(input, fields, quote!(Self)),
        Body::Enum(variants) => {
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let (ident, name) = (variant.ident, &variant.name);
                let value = from_node(input, &variant.fields, quote!(Self::#ident));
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
    let mut generics = bounded(input, &input.stored_fields(), |field| match field.role {
        Role::Optional => quote!(#root::__private::FromOptional),
        _ => quote!(#root::FromData),
    });
    defaults::require_for(input, &input.column_fields(), &mut generics);
    implement(input, &generics, quote!(#root::FromData), items)
}

/// Statements that make `path { .. }` of `__node`.
fn from_node(input: &Input, fields: &Fields, path: TokenStream) -> TokenStream {
    let bindings = fields.stored().into_iter().map(|field| &field.binding);
    let split = match fields.style {
        Style::Newtype => quote!(let #(#bindings)* = __node;),
        _ => quote!(let [#(#bindings),*] = __node.into_fields();),
    };
    let members = fields.list.iter().map(|field| &field.member);
    let values = (fields.list.iter()).map(|field| value(input, field, fields.style));
    quote!(#split ::core::result::Result::Ok(#path { #(#members: #values),* }))
}

/// The value of a field. The node of one that is stored is in its binding.
fn value(input: &Input, field: &Field, style: Style) -> TokenStream {
    let (root, name, ty, binding) = (input.root(), &field.name, field.ty, &field.binding);
    let read = |function| {
        let value = quote!(#root::__private::IfAccepted::<#ty>::#function::<#ty>(#binding));
        match style {
            Style::Newtype => quote!(#value?),
            _ => quote!(#root::__private::within(#name, || #value)?),
        }
    };
    match (field.role, defaults::value(input, field)) {
        (Role::Marker, _) => quote!(::core::marker::PhantomData),
        (Role::Optional, _) => read(quote!(read_optional)),
        (Role::Skipped, default) => quote!(#default),
        (Role::Stored, None) => read(quote!(read)),
        (Role::Stored, Some(default)) => {
            let value = read(quote!(read));
            quote! {
                match #binding.present() {
                    ::core::option::Option::Some(#binding) => #value,
                    ::core::option::Option::None => #default,
                }
            }
        }
    }
}
