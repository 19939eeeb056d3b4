//! The expression by which a type describes itself to formats.

use super::model::{Body, Field, Fields, Input, Style};
use proc_macro2::TokenStream;
use quote::quote;

/// A `Type`, given how to get each field's own.
pub fn describe(input: &Input, of_field: &impl Fn(&Field) -> TokenStream) -> TokenStream {
    let root = input.root();
    let record = |fields: &Fields| {
        let names = fields.list.iter().map(|field| &field.name);
        let types = fields.list.iter().map(of_field);
        match fields.style {
            Style::Newtype => quote!(#(#types)*),
            _ => quote!(#root::Type::record([#(#root::__private::Field::new(#names, #types)),*])),
        }
    };
    match &input.body {
        Body::Struct(fields) => record(fields),
        Body::Enum(variants) => {
            let variants = variants.iter().map(|variant| {
                let (name, payload) = (&variant.name, record(&variant.fields));
                match variant.fields.style {
                    Style::Tuple => quote!(#root::__private::Variant::spread(#name, #payload)),
                    _ => quote!(#root::__private::Variant::new(#name, #payload)),
                }
            });
            quote!(#root::Type::sum([#(#variants),*]))
        }
    }
}
