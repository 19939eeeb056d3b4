//! Generates `XVariant`, which names each variant of `X`, and the `Enum` impl.

use super::{
    generics::implement,
    model::{Input, Variant},
    pairs,
};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use syn::Generics;

pub fn expand(input: &Input, variants: &[Variant], impl_generics: &Generics) -> TokenStream {
    let root = input.root();
    let ident = format_ident!("{}Variant", input.ident, span = Span::call_site());
    let definition = define(input, variants, &ident);
    let payloads = pairs::of_payloads(variants);
    let byte = quote!(::core::primitive::u8);
    let names: Vec<_> = variants.iter().map(|variant| variant.ident).collect();
    let items = quote! {
        type Variant = #ident;

        const __VARIANTS: &'static [#ident] = &[#(#ident::#names),*];

        #[inline]
        fn variant(&self) -> #ident {
            match *self { #(Self::#names { .. } => #ident::#names),* }
        }

        #[inline]
        fn __tag(__variant: #ident) -> #byte {
            __variant as #byte
        }

        #[inline]
        fn __tags<__S: #root::Shape, __L: #root::Layout>(
            __cells: #root::View<'_, Self, __S, __L>,
        ) -> #root::View<'_, #byte, __S, __L> {
            #root::__private::tags::<#payloads, Self, _, _>(__cells)
        }
    };
    let implementation = implement(input, impl_generics, quote!(#root::Enum), items);
    quote!(#definition #implementation)
}

fn define(input: &Input, variants: &[Variant], ident: &syn::Ident) -> TokenStream {
    let names = variants.iter().map(|variant| {
        // At the user's span, each variant that no mask asks for would be reported as dead code.
        let mut name = variant.ident.clone();
        name.set_span(Span::call_site());
        let doc = format!("Any `{}::{name}`.", input.ident);
        quote!(#[doc = #doc] #name)
    });
    let doc = format!("A variant of [`{}`], without its payload.", input.ident);
    let non_exhaustive = input.non_exhaustive.then(|| quote!(#[non_exhaustive]));
    let visibility = input.visibility;
    quote! {
        #[doc = #doc]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        #[derive(::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash)]
        #non_exhaustive
        #visibility enum #ident { #(#names),* }
    }
}
