//! The parameters and bounds of generated items.

use super::model::{Field, Input};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, Ident, Type, WherePredicate, parse_quote};

/// The user's generics, with `bound` on the type of each of `fields` that mentions a parameter.
///
/// Bounding the parameters would be wrong: in `Tensor<T, Shape![(B)]>` neither is `Data`.
pub fn bounded(
    input: &Input,
    fields: &[&Field],
    bound: impl Fn(&Field) -> TokenStream,
) -> Generics {
    let mut generics = input.generics.clone();
    for field in fields.iter().filter(|field| is_generic(input, field.ty)) {
        let (ty, bound) = (field.ty, bound(field));
        require(&mut generics, parse_quote!(#ty: #bound));
    }
    generics
}

/// Whether `ty` mentions a type or const parameter.
pub fn is_generic(input: &Input, ty: &Type) -> bool {
    let types = input.generics.type_params().map(|param| &param.ident);
    let consts = input.generics.const_params().map(|param| &param.ident);
    let params: Vec<_> = types.chain(consts).collect();
    mentions(ty.to_token_stream(), &params)
}

/// Looks at tokens, since a parameter may stand inside a macro such as `Shape![N]`.
pub fn mentions(tokens: TokenStream, params: &[&Ident]) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => params.contains(&&ident),
        TokenTree::Group(group) => mentions(group.stream(), params),
        _ => false,
    })
}

/// What `Element` asks of `Self`, behind a binder so that rustc does not check it in the impl.
pub fn element_supertraits() -> WherePredicate {
    let marker = quote!(::core::marker);
    parse_quote!(for<'__any> Self: #marker::Copy + #marker::Send + #marker::Sync + 'static)
}

pub fn require(generics: &mut Generics, predicate: WherePredicate) {
    generics.make_where_clause().predicates.push(predicate);
}

/// Lets more parameters follow, since those with defaults must come last.
pub fn remove_defaults(generics: &mut Generics) {
    for param in &mut generics.params {
        match param {
            GenericParam::Type(param) => (param.eq_token, param.default) = (None, None),
            GenericParam::Const(param) => (param.eq_token, param.default) = (None, None),
            GenericParam::Lifetime(_) => {}
        }
    }
}

/// `impl<..> path for Type<..> where .. { items }`.
pub fn implement(
    input: &Input,
    generics: &Generics,
    path: TokenStream,
    items: TokenStream,
) -> TokenStream {
    let ident = input.ident;
    let (_, arguments, _) = input.generics.split_for_impl();
    let (params, _, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #params #path for #ident #arguments #where_clause { #items }
    }
}
