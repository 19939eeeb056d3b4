//! The expression by which a type describes itself to formats.

use super::{
    Derive, defaults,
    model::{Body, Field, Fields, Input, Role, Style, Variant},
};
use proc_macro2::TokenStream;
use quote::quote;
use syn::LitStr;

/// A `Type`. That of an element describes its columns, and marks those that files leave out.
pub fn describe(derive: Derive, input: &Input) -> TokenStream {
    let root = input.root();
    match &input.body {
        Body::Struct(fields) => record(derive, input, fields),
        Body::Enum(variants) => {
            let variants = variants.iter().map(|one| variant(derive, input, one));
            quote!(#root::Type::sum([#(#variants),*]))
        }
    }
}

fn variant(derive: Derive, input: &Input, variant: &Variant) -> TokenStream {
    let (root, ident, name) = (input.root(), variant.ident, &variant.name);
    let payload = record(derive, input, &variant.fields);
    let constructor = match variant.fields.style {
        Style::Tuple => quote!(spread),
        _ => quote!(new),
    };
    let aliases = aliases(&variant.aliases);
    let code =
        (input.code_type()).map(|ty| quote!(.code(Self::#ident {} as ::core::primitive::#ty)));
    quote!(#root::__private::Variant::#constructor(#name, #payload) #aliases #code)
}

fn record(derive: Derive, input: &Input, fields: &Fields) -> TokenStream {
    let root = input.root();
    let list = match derive {
        Derive::Element => fields.columns(),
        Derive::Data => fields.stored(),
    };
    if let ([only], Style::Newtype) = (&list[..], fields.style) {
        return type_of(derive, input, only);
    }
    let list = list.iter().enumerate().map(|(index, field)| {
        let name = match fields.are_named() {
            true => field.name.value(),
            false => index.to_string(),
        };
        let (ty, aliases) = (
            type_of(derive, input, field),
            aliases(&field.options.aliases),
        );
        let absence = match derive {
            Derive::Element => absence_of_cells(input, field, !fields.are_named()),
            Derive::Data => absence_of_data(input, field),
        };
        quote!(#root::__private::Field::new(#name, #ty) #aliases #absence)
    });
    quote!(#root::Type::record([#(#list),*]))
}

fn type_of(derive: Derive, input: &Input, field: &Field) -> TokenStream {
    let (root, ty) = (input.root(), field.ty);
    match derive {
        Derive::Element => quote!(<#ty as #root::Element>::element_type()),
        Derive::Data => {
            let writer = super::data::writer(input, field);
            quote!(<#ty as #writer>::data_type())
        }
    }
}

fn aliases(names: &[LitStr]) -> Option<TokenStream> {
    (!names.is_empty()).then(|| quote!(.aliases(&[#(#names),*])))
}

/// The call that says what a field of an element is when a file lacks it.
fn absence_of_cells(input: &Input, field: &Field, in_tuple: bool) -> Option<TokenStream> {
    let (root, ty, default) = (input.root(), field.ty, defaults::value(input, field)?);
    Some(match field.role {
        Role::Skipped => {
            quote!(.skip(#in_tuple, || #root::__private::cell_in_memory::<#ty>(#default)))
        }
        _ => quote!(.default_cell(|| #root::__private::stored_cell::<#ty>(#default))),
    })
}

/// The same for a field of other data.
fn absence_of_data(input: &Input, field: &Field) -> Option<TokenStream> {
    if field.role == Role::Optional {
        return Some(quote!(.optional()));
    }
    let default = defaults::value(input, field).filter(|_| input.options.write_only.is_none())?;
    let (root, ty) = (input.root(), field.ty);
    Some(quote!(.default_value(|| #root::__private::has_arrays::<#ty>(&#default))))
}
