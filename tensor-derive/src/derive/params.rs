//! Generates `Params`, which visits the tensors that learn.

use super::{
    Errors,
    generics::{is_generic, remove_defaults, require},
    model::{Body, Field, Fields, Input},
    receiver,
};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{DeriveInput, parse_quote, spanned::Spanned};

pub fn expand(item: &DeriveInput) -> TokenStream {
    let (item, mut errors) = (&receiver::spelled_out(item), Errors::default());
    let input = Input::parse(item, &mut errors);
    if let syn::Data::Union(data) = &item.data {
        errors.at(
            data.union_token,
            "a union does not know which field it holds; use an enum",
        );
    }
    let (root, ident, output) = (
        input.root(),
        input.ident,
        errors.0.into_iter().map(syn::Error::into_compile_error),
    );
    let (params, private) = (quote!(#root::grad::Params<__T>), quote!(#root::__private));

    let mut generics = input.generics.clone();
    remove_defaults(&mut generics);
    generics.params.push(parse_quote!(__T: #root::Float));
    for field @ Field { ty, .. } in input.column_fields() {
        if learns(field) {
            require(&mut generics, parse_quote!(#ty: #params));
        } else if is_generic(&input, ty) {
            require(&mut generics, parse_quote!(#ty: ::core::clone::Clone));
        }
    }
    let visit = |method: TokenStream| {
        arms(&input, |fields, _| {
            let calls = fields.columns().into_iter().filter(|field| learns(field));
            let calls = calls
                .map(|Field { ty, binding, .. }| quote!(<#ty as #params>::#method(#binding, __f);));
            quote!({ #(#calls)* })
        })
    };
    let rebuild = arms(&input, |fields, value| {
        let parts = fields.columns().into_iter().map(|field @ Field { ty, binding, .. }| match learns(field) {
            true => quote!(let #binding = <#ty as #params>::__rebuild(#binding, __f);),
            false => quote_spanned!(ty.span()=> let #binding = <#ty as ::core::clone::Clone>::clone(#binding);),
        });
        quote!({ #(#parts)* #value })
    });
    let (visit, visit_mut) = (visit(quote!(__visit)), visit(quote!(__visit_mut)));
    let ((_, arguments, _), (parameters, _, bounds)) =
        (input.generics.split_for_impl(), generics.split_for_impl());
    quote! {
        #(#output)*
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters #params for #ident #arguments #bounds {
            fn __visit<'__a>(&'__a self, __f: &mut #private::Visit<'_, '__a, __T>) { #visit }
            fn __visit_mut<'__a>(&'__a mut self, __f: &mut #private::VisitMut<'_, '__a, __T>) { #visit_mut }
            fn __rebuild(&self, __f: &mut #private::Rebuild<'_, __T>) -> Self { #rebuild }
        }
    }
}

fn learns(field: &Field) -> bool {
    field.options.frozen.is_none()
}

/// A `match` on `self`. `body` takes the fields of the struct or of a variant, and the pattern that binds them.
fn arms(input: &Input, body: impl Fn(&Fields, &TokenStream) -> TokenStream) -> TokenStream {
    let records = match &input.body {
        Body::Struct(fields) => vec![(fields, fields.with_bindings(quote!(Self)))],
        Body::Enum(variants) if variants.is_empty() => return quote!(::core::unreachable!()),
        Body::Enum(variants) => variants
            .iter()
            .map(|variant| (&variant.fields, variant.with_bindings()))
            .collect(),
    };
    let arms = records.iter().map(|(fields, pattern)| {
        let body = body(fields, pattern);
        quote!(#pattern => #body)
    });
    quote!(match self { #(#arms)* })
}
