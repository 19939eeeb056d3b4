//! Generates `Element`, by converting to a tree of pairs that is an element already.

use super::{
    Derive, defaults,
    description::describe,
    fields,
    generics::{self, implement, require},
    model::{Body, Fields, Input, Role, Variant},
    pairs, variants,
};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{Generics, parse_quote};

/// The tree of pairs that stands for a type, and the match arms that convert each way.
struct Conversion {
    tree: TokenStream,
    into_tree: TokenStream,
    from_tree: TokenStream,
}

pub fn expand(input: &Input) -> TokenStream {
    let root = input.root();
    let Conversion {
        tree,
        into_tree,
        from_tree,
    } = match &input.body {
        Body::Struct(fields) => convert_struct(fields),
        Body::Enum(variants) => convert_enum(variants, &root),
    };
    let generics = impl_generics(input, &tree);
    let description = describe(Derive::Element, input);
    let skips = (input.column_fields().iter()).any(|field| field.role == Role::Skipped);
    let may_be_converted = match skips || input.code_type().is_some() {
        true => quote!(true),
        false => quote!(<#tree as #root::Element>::__MAY_BE_CONVERTED),
    };
    let items = quote! {
        type Leaves = __Leaves;

        const __MAY_BE_CONVERTED: ::core::primitive::bool = #may_be_converted;

        fn element_type() -> #root::Type {
            #description
        }

        #[inline(always)]
        fn into_leaves(self) -> __Leaves {
            <#tree as #root::Element>::into_leaves(match self { #into_tree })
        }

        #[inline(always)]
        fn from_leaves(__leaves: __Leaves) -> Self {
            match <#tree as #root::Element>::from_leaves(__leaves) { #from_tree }
        }
    };
    let element = implement(input, &generics, quote!(#root::Element), items);
    let data = as_data(input, &generics);
    let parts = match &input.body {
        Body::Struct(list) if list.columns().is_empty() => TokenStream::new(),
        Body::Struct(list) => fields::expand(input, list, &generics),
        Body::Enum(list) => variants::expand(input, list, &generics),
    };
    let checks = checks(input, &tree);
    quote!(#checks #element #data #parts)
}

/// One error for each field that is no element, or else one if the type is not `Copy`. A type with
/// parameters is checked where it is used.
fn checks(input: &Input, tree: &TokenStream) -> TokenStream {
    let (root, ident) = (input.root(), input.ident);
    let copy = (input.generics.params.is_empty()).then(
        || quote!(#root::__private::IfAccepted::<#tree>::an_element_must_be_copy::<#ident>();),
    );
    // The definition of `XFields` checks the fields of a struct.
    let is_enum = matches!(input.body, Body::Enum(_));
    let types = input.column_fields().into_iter().map(|field| field.ty);
    let types = types.filter(|ty| is_enum && !generics::is_generic(input, ty));
    quote! {
        const _: fn() = || {
            use #root::__private::AlreadyRefused as _;
            #copy
            #(#root::__private::a_field_must_be_an_element::<#types>();)*
        };
    }
}

/// The leaves are named through a parameter. Spelling them out would leak the type of a private
/// field into a public impl, which is error E0446.
fn impl_generics(input: &Input, tree: &TokenStream) -> Generics {
    let root = input.root();
    let mut generics = input.generics.clone();
    // The binders stop rustc from checking these bounds in each impl. `checks` does it once.
    for ty in input.column_fields().into_iter().map(|field| field.ty) {
        require(&mut generics, parse_quote!(for<'__any> #ty: #root::Element));
    }
    defaults::require_for(input, &input.column_fields(), &mut generics);
    require(&mut generics, generics::element_supertraits());
    generics.params.push(parse_quote!(__Leaves: #root::Leaves));
    require(
        &mut generics,
        parse_quote!(for<'__any> #tree: #root::Element<Leaves = __Leaves>),
    );
    generics
}

fn convert_struct(fields: &Fields) -> Conversion {
    let (value, tree) = (
        fields.with_bindings(quote!(Self)),
        pairs::of_bindings(fields),
    );
    Conversion {
        tree: pairs::of_types(fields),
        into_tree: quote!(#value => #tree),
        from_tree: quote!(#tree => #value),
    }
}

/// An enum is its tag, then the payload of each variant that has one.
fn convert_enum(variants: &[Variant], root: &TokenStream) -> Conversion {
    let with_payload = || variants.iter().filter(|v| !v.fields.columns().is_empty());
    let payloads = |present: &Variant, absent: TokenStream| {
        pairs::nest(
            with_payload().map(|variant| match variant.ident == present.ident {
                true => pairs::of_bindings(&variant.fields),
                false => absent.clone(),
            }),
        )
    };

    let (mut into_tree, mut from_tree) = (TokenStream::new(), TokenStream::new());
    for (index, variant) in variants.iter().enumerate() {
        let (tag, value) = (Literal::usize_unsuffixed(index), variant.with_bindings());
        let filled = payloads(variant, quote!(#root::__private::filler()));
        into_tree.extend(quote!(#value => (#tag, #filled),));

        // Every tag must give some value, so the last variant takes those left over.
        let is_last = index + 1 == variants.len();
        let tag = if is_last { quote!(_) } else { quote!(#tag) };
        let picked = payloads(variant, quote!(_));
        from_tree.extend(quote!((#tag, #picked) => #value,));
    }
    let types = pairs::of_payloads(variants);
    let tree = quote!((::core::primitive::u8, #types));
    Conversion {
        tree,
        into_tree,
        from_tree,
    }
}

/// An element is written and read as a tensor of rank 0.
pub fn as_data(input: &Input, generics: &Generics) -> TokenStream {
    let root = input.root();
    let private = quote!(#root::__private);
    let write = quote!(#private::element_as_data!(););
    let read = quote!(#private::element_from_data!(););
    let write = implement(input, generics, quote!(#root::Data), write);
    let read = implement(input, generics, quote!(#root::FromData), read);
    quote!(#write #read)
}
