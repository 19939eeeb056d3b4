//! Generates `XFields`, which has a tensor for each field of `X`, and the `Record` impl.

use super::{
    generics::{bounded, implement, remove_defaults},
    model::{Field, Fields, Input, Role},
    pairs,
};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{format_ident, quote};
use syn::{GenericParam, Generics, Ident, Type, parse_quote, spanned::Spanned};

pub fn expand(input: &Input, fields: &Fields, impl_generics: &Generics) -> TokenStream {
    let root = input.root();
    let ident = format_ident!("{}Fields", input.ident, span = Span::call_site());
    let definition = define(input, fields, &ident);

    let arguments = input
        .generics
        .params
        .iter()
        .filter_map(|param| match param {
            GenericParam::Type(param) => Some(&param.ident),
            GenericParam::Const(param) => Some(&param.ident),
            GenericParam::Lifetime(_) => None,
        });
    let params = quote!(<__S: #root::Shape, __B: #root::Storage, __L: #root::Layout>);
    let tensor = quote!(#root::Tensor<Self, __S, __B, __L>);
    let (tree, value) = (pairs::of_types(fields), fields.with_bindings(&ident));
    let split = split(&fields.columns(), &root);
    let joined = join(&fields.columns(), &root);

    let items = quote! {
        type Fields #params = #ident<#(#arguments,)* __S, __B, __L>;

        #[inline]
        fn into_fields #params(__tensor: #tensor) -> Self::Fields<__S, __B, __L> {
            let __rest = #root::__private::cast::<#tree, Self, _, _, _>(__tensor);
            #split
            #value
        }

        fn from_fields #params(
            #value: Self::Fields<__S, __B, __L>,
        ) -> ::core::result::Result<#tensor, #root::ShapeError> {
            ::core::result::Result::Ok(#root::__private::cast::<Self, #tree, _, _, _>(#joined))
        }
    };
    let record = implement(input, impl_generics, quote!(#root::Record), items);
    quote!(#definition #record)
}

fn define(input: &Input, fields: &Fields, ident: &Ident) -> TokenStream {
    let root = input.root();
    let mut generics = bounded(input, &fields.columns(), |_| quote!(#root::Element));
    remove_defaults(&mut generics);
    generics.params.extend::<[GenericParam; 3]>([
        parse_quote!(__S: #root::Shape),
        parse_quote!(__B: #root::Storage = #root::Owned),
        parse_quote!(__L: #root::Layout = #root::Dense),
    ]);
    let where_clause = &generics.where_clause;

    let list = fields.list.iter().map(|field| {
        let Field {
            visibility,
            member,
            ty,
            ..
        } = field;
        let doc = format!("The `{}` of every cell.", quote!(#member));
        let name = fields.are_named().then(|| generated(quote!(#member:)));
        if field.role == Role::Marker {
            return quote!(#[doc = "A marker, which has no column."] #visibility #name #ty);
        }
        let tensor = located_at(ty, quote!(#root::Tensor<#ty, __S, __B, __L>));
        quote!(#[doc = #doc] #visibility #name #tensor)
    });
    let body = match fields.are_named() {
        true => quote!(#where_clause { #(#list),* }),
        false => quote!((#(#list),*) #where_clause;),
    };

    let doc = format!("A tensor of [`{}`], as one tensor per field.", input.ident);
    let non_exhaustive = input.non_exhaustive.then(|| quote!(#[non_exhaustive]));
    // The bounds name the types of fields, which may be private.
    let allow = where_clause
        .is_some()
        .then(|| quote!(#[allow(private_bounds)]));
    let visibility = input.visibility;
    quote! {
        #[doc = #doc]
        #non_exhaustive
        #allow
        #visibility struct #ident #generics #body
    }
}

/// Marks the user's tokens as the macro's, so that a lint allowed on `X` is silent on `XFields`.
fn generated(tokens: TokenStream) -> TokenStream {
    let mark = |mut token: TokenTree| {
        token.set_span(token.span().resolved_at(Span::call_site()));
        token
    };
    tokens.into_iter().map(mark).collect()
}

/// Makes errors in `tokens` point at the user's `ty`.
fn located_at(ty: &Type, tokens: TokenStream) -> TokenStream {
    let relocate = |mut token: TokenTree| {
        token.set_span(token.span().located_at(ty.span()));
        token
    };
    tokens.into_iter().map(relocate).collect()
}

/// Statements that take the tensor of pairs in `__rest` apart into the fields' bindings.
fn split(fields: &[&Field], root: &TokenStream) -> TokenStream {
    if let [Field { binding, .. }] = fields {
        return quote!(let #binding = __rest;);
    }
    let (left, right) = pairs::halves(fields);
    // The right half waits under the name of its first field.
    let waiting = &right[0].binding;
    let types = half_types(fields);
    let (left, right) = (split(left, root), split(right, root));
    quote! {
        let (__rest, #waiting) = #root::__private::unpair::<#types, _, _, _>(__rest);
        #left
        let __rest = #waiting;
        #right
    }
}

/// An expression that joins the fields' bindings into a tensor of pairs.
fn join(fields: &[&Field], root: &TokenStream) -> TokenStream {
    if let [Field { binding, .. }] = fields {
        return quote!(#binding);
    }
    let (left, right) = pairs::halves(fields);
    let (types, left, right) = (half_types(fields), join(left, root), join(right, root));
    quote!(#root::__private::pair::<#types, _, _, _>(#left, #right)?)
}

/// Left to itself, rustc would infer each pair to be the one in the impl's where-clause.
fn half_types(fields: &[&Field]) -> TokenStream {
    let (left, right) = pairs::halves(fields);
    let [left, right] = [left, right].map(|half| pairs::nest(half.iter().map(|field| field.ty)));
    quote!(#left, #right)
}
